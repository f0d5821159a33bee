//! What the event log says: whether the hooks fire, and what did not fit the budget.

use std::collections::BTreeMap;

use crate::setup::install::health::Check;
use crate::state::State;
use crate::state::events::{Kind, Logged, Subject};
use crate::store::{MANIFEST, Part, Store};
use crate::sys::clock::{self, DAY_SECONDS};
use crate::sys::text;

const RECENT_DAYS: usize = 7;
const MAX_NAMED: usize = 8;

pub fn checks(store: &Store, state: &State) -> Vec<Check> {
    if !store.exists() || !store.settings.enables(Part::Remind) {
        return Vec::new();
    }
    let now = clock::now().timestamp();
    let mut latest = None;
    let mut left_out: BTreeMap<(&str, String), usize> = BTreeMap::new();
    for file in state.event_files().iter().rev().take(RECENT_DAYS) {
        let log = std::fs::read_to_string(file).unwrap_or_default();
        for Logged { time, event, .. } in log.lines().filter_map(Logged::parse) {
            latest = latest.max(Some(time));
            if event.kind == Kind::LeftOut && now - time < RECENT_DAYS as i64 * DAY_SECONDS {
                let kind = if event.subject == Subject::None {
                    "item"
                } else {
                    event.subject.name()
                };
                *left_out.entry((kind, event.id.into_owned())).or_default() += 1;
            }
        }
    }
    [firing(latest.map(|time| now - time))]
        .into_iter()
        .chain(crowded_out(store, left_out))
        .collect()
}

fn firing(age: Option<i64>) -> Check {
    let Some(seconds) = age.map(|age| age.max(0) as usize) else {
        return Check::warning(
            "firing",
            "No conversation has used this store yet.".into(),
            "Start a new conversation here and send a prompt. If this stays, look for Precept under /hooks in your agent.",
        );
    };
    let span = match seconds / 60 {
        0 => "under a minute".to_owned(),
        minutes @ ..120 => text::count(minutes, "minute"),
        minutes @ ..2880 => text::count(minutes / 60, "hour"),
        minutes => text::count(minutes / 1440, "day"),
    };
    Check::ok("firing", format!("A hook last ran here {span} ago."))
}

fn crowded_out(store: &Store, left_out: BTreeMap<(&str, String), usize>) -> Option<Check> {
    let mut often: Vec<_> = left_out.into_iter().collect();
    often.sort_by_key(|(_, times)| std::cmp::Reverse(*times));
    let mut named: Vec<String> = (often.iter().take(MAX_NAMED))
        .map(|((kind, id), times)| format!("{kind} {id} ({})", text::count(*times, "time")))
        .collect();
    if often.len() > MAX_NAMED {
        named.push(format!("and {} more", often.len() - MAX_NAMED));
    }
    let remedy = format!(
        "Shorten them (`precept list` gives their sizes), or raise \"token_budget\" in {MANIFEST} from {}.",
        store.settings.token_budget
    );
    (!named.is_empty()).then(|| {
        Check::warning(
            "left-out",
            format!(
                "In the last {RECENT_DAYS} days there was no room for {}.",
                named.join(", ")
            ),
            &remedy,
        )
    })
}
