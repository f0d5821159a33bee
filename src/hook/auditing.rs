//! The audit's steps. A result that is not ready by the deadline is owed to the conversation, and
//! goes with its next prompt or tool result.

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
struct Owed {
    /// An audit that finishes after this time, in milliseconds, is to be delivered.
    since: Option<i64>,
    /// SessionStart has dealt with the compaction that is under way.
    refilled: bool,
}

impl Record for Owed {
    const NAME: &str = "audit";
}

pub fn session_start(call: &mut Call<'_>) {
    if !audit::applies(&call.store.project) {
        return;
    }
    let since = clock::now().timestamp_millis();
    let latest = Latest::promptly(call.store, call.state);
    let owed = Owed {
        since: latest.is_none().then_some(since),
        refilled: call.payload.source == "compact",
    };
    let memory = call.conversation_memory();
    let must_note = owed.since.is_some() || owed.refilled || memory.read::<Owed>().since.is_some();
    let is_noted = must_note && memory.update(|own| *own = owed).saved;
    match latest {
        Some(latest) => tell(call, latest.briefing),
        None if is_noted && latest::hand_over(call.store) => call.answer.tell_model(UNFINISHED),
        None => call.answer.tell_model(FAILED),
    }
}

pub fn deliver_pending(call: &mut Call<'_>) {
    let memory = call.conversation_memory();
    let Some(since) = memory
        .read::<Owed>()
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
    let taken = memory.update(|owed: &mut Owed| owed.since.take());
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
    let is_owed = call.conversation_memory().update(|owed: &mut Owed| {
        let is_owed = !std::mem::take(&mut owed.refilled);
        if is_owed {
            owed.since = Some(clock::now().timestamp_millis());
        }
        is_owed
    });
    if is_owed.outcome && is_owed.saved && Latest::promptly(call.store, call.state).is_none() {
        latest::hand_over(call.store);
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
