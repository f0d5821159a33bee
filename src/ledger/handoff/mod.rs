//! The brief that lets a new conversation, or a colleague, pick up the work.

mod history;
mod markdown;
mod notes;

use std::cmp::Reverse;

use serde::Serialize;

use self::history::History;
pub use self::notes::{is_brief, renewed, with_notes};
use crate::state::State;
use crate::state::events::Subject;
use crate::state::usage::Usage;
use crate::store::{Decision, Store};
use crate::sys::text::flat;
use crate::sys::{clock, text};

/// Where `precept handoff --save` writes, in the store.
pub const FILE: &str = "handoff.md";
const MAX_AREAS: usize = 6;
const MAX_DOMAINS: usize = 30;
/// With the other limits, this keeps a brief under about 2,500 tokens.
const DECISION_CHARS: usize = 5_500;
/// Past this much, a decision gets its title alone.
const DETAILED_CHARS: usize = 3_500;
const MAX_LINE_CHARS: usize = 120;

/// The first of a longer list.
#[derive(Debug, Default, Serialize)]
pub struct Shown<T> {
    pub items: Vec<T>,
    pub left_out: usize,
}

impl<T> Shown<T> {
    fn first(limit: usize, all: impl IntoIterator<Item = T>) -> Self {
        let mut all = all.into_iter();
        Self {
            items: all.by_ref().take(limit).collect(),
            left_out: all.count(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Area {
    pub domain: String,
    pub fires: u64,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub id: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct Brief {
    pub project: String,
    pub branch: Option<String>,
    pub date: String,
    /// How many conversations `areas` comes from.
    pub conversations: usize,
    pub areas: Vec<Area>,
    /// Those used lately, then the newest.
    pub decisions: Shown<Summary>,
    pub domains: Shown<String>,
    #[serde(flatten)]
    pub history: History,
}

impl Brief {
    pub fn of(store: &Store, state: &State, conversations: usize) -> Self {
        let project = &store.project;
        std::thread::scope(|scope| {
            let history = project
                .checkout
                .as_ref()
                .map(|checkout| scope.spawn(|| History::of(checkout)));
            let usage = Usage::of_latest(state, conversations);
            let topical = || {
                store
                    .domains()
                    .iter()
                    .filter(|domain| domain.active && !domain.is_standing())
            };
            let area = |name: &str| Area {
                domain: short(name),
                fires: usage.tally(Subject::Domain, name).fires,
            };
            let mut areas: Vec<Area> = topical()
                .map(|domain| area(&domain.name))
                .filter(|area| area.fires > 0)
                .collect();
            areas.sort_by_key(|area| Reverse(area.fires));
            areas.truncate(MAX_AREAS);
            Self {
                project: short(
                    &project
                        .root
                        .file_name()
                        .unwrap_or_default()
                        .to_string_lossy(),
                ),
                branch: project.branch(),
                date: clock::today().to_string(),
                conversations: usage.conversations.len(),
                areas,
                decisions: decisions(store, &usage),
                domains: Shown::first(
                    MAX_DOMAINS,
                    topical().map(|domain| text::clip(&domain.name, 30).into_owned()),
                ),
                history: history
                    .and_then(|thread| thread.join().ok())
                    .unwrap_or_default(),
            }
        })
    }
}

fn decisions(store: &Store, usage: &Usage) -> Shown<Summary> {
    let mut active: Vec<&Decision> = store.active_decisions().collect();
    active.sort_by_cached_key(|decision| {
        let tally = usage.tally(Subject::Decision, &decision.id);
        Reverse((tally.fires + tally.violations, &decision.date))
    });
    let mut spent = 0;
    let summaries = active.iter().map_while(|decision| {
        let summary = summary(decision, spent < DETAILED_CHARS);
        spent += summary.id.len() + summary.text.len();
        (spent <= DECISION_CHARS).then_some(summary)
    });
    let items: Vec<Summary> = summaries.collect();
    Shown {
        left_out: active.len() - items.len(),
        items,
    }
}

fn summary(decision: &Decision, detailed: bool) -> Summary {
    let mut text = format!("{}.", short(decision.title.trim_end_matches('.')));
    for (label, detail) in [
        ("Rejected", decision.rejected.join(", ")),
        ("Why", decision.reason.clone()),
        ("Constraints", decision.constraints.join("; ")),
        ("In", decision.paths.join(", ")),
    ] {
        if detailed && !detail.is_empty() {
            text += &format!(" {label}: {}.", short(detail.trim_end_matches('.')));
        }
    }
    Summary {
        id: short(&decision.id),
        text: text.replace("….", "…"),
    }
}

fn short(line: &str) -> String {
    flat(&text::clip(line, MAX_LINE_CHARS))
}
