//! The audit's steps. A result that is not ready by the deadline goes with the conversation's next
//! prompt or tool result.

use serde::{Deserialize, Serialize};

use super::call::Call;
use crate::audit;
use crate::audit::briefing::{Briefing, Given};
use crate::audit::latest;
use crate::audit::latest::Latest;
use crate::state::events::{Event, Kind, Subject};
use crate::state::memory::Record;
use crate::sys::{self, clock, text};

const UNFINISHED: &str =
    "Precept's audit of this project's instructions is still running; any findings will follow.";
const FAILED: &str =
    "Precept's audit of this project's instructions did not finish; `precept audit` runs it.";
/// After this long, the process that had the audit is taken for dead.
const PATIENCE_MILLIS: i64 = 5 * 60 * 1000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Pending {
    /// An audit that finishes after this time, in milliseconds, is to be delivered.
    since: Option<i64>,
    /// SessionStart has dealt with the compaction that is under way.
    refilled: bool,
}

impl Record for Pending {
    const NAME: &str = "audit";
}

pub fn session_start(call: &mut Call<'_>) {
    if !audit::applies(&call.store.project) {
        return;
    }
    let since = clock::now().timestamp_millis();
    let latest = Latest::promptly(call.store, call.state);
    let pending = Pending {
        since: latest.is_none().then_some(since),
        refilled: call.payload.source == "compact",
    };
    let memory = call.conversation_memory();
    let must_note =
        pending.since.is_some() || pending.refilled || memory.read::<Pending>().since.is_some();
    let is_noted = must_note && memory.update(|own| *own = pending).saved;
    match latest {
        Some(latest) => tell(call, latest.briefing),
        None if is_noted && latest::hand_over(call.store, call.state) => {
            call.answer.tell_model(UNFINISHED)
        }
        None => call.answer.tell_model(FAILED),
    }
}

pub fn deliver_pending(call: &mut Call<'_>) {
    let memory = call.conversation_memory();
    let Some(since) = memory
        .read::<Pending>()
        .since
        .filter(|_| call.payload.agent_id.is_none())
    else {
        return;
    };
    let latest = Latest::load(call.state);
    let latest = latest.filter(|latest| latest.finished >= since || latest.still_holds(call.store));
    let is_overdue = clock::now().timestamp_millis() - since > PATIENCE_MILLIS;
    if latest.is_none() && !is_overdue {
        return;
    }
    // Of tool calls that end side by side, only one delivers it.
    let taken = memory.update(|pending: &mut Pending| pending.since.take());
    match latest {
        _ if taken.outcome.is_none() || !taken.saved => {}
        Some(latest) => tell(call, latest.briefing),
        None => call.answer.tell_model(FAILED),
    }
}

/// Nothing that this event prints reaches the model, so the result waits for the next one.
pub fn after_compaction(call: &mut Call<'_>) {
    if !audit::applies(&call.store.project) {
        return;
    }
    let is_due = call.conversation_memory().update(|pending: &mut Pending| {
        let is_due = !std::mem::take(&mut pending.refilled);
        if is_due {
            pending.since = Some(clock::now().timestamp_millis());
        }
        is_due
    });
    if is_due.outcome && is_due.saved && Latest::promptly(call.store, call.state).is_none() {
        latest::hand_over(call.store, call.state);
    }
}

fn tell(call: &mut Call<'_>, mut briefing: Briefing) {
    call.problems.append(&mut briefing.problems);
    if briefing.is_empty() {
        return;
    }
    let (conversation, now) = (
        sys::hash(&call.payload.session_id),
        clock::now().timestamp(),
    );
    let memory = call.state.project_memory();
    let told = memory.update(|given: &mut Given| briefing.tell(given, conversation, now));
    if let Some(told) = told.outcome {
        call.events.push(Event {
            tokens: text::tokens(&told),
            ..Event::new(Kind::Send, Subject::Audit, "")
        });
        call.answer.tell_model(told);
    }
}
