//! What fired, what it cost, and what was violated.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::Serialize;

use crate::state::events::Subject;
use crate::state::usage::{self, Tally, Usage};
use crate::sys::clock;

#[derive(Debug, Serialize)]
pub struct Stats {
    pub events: u64,
    /// The day of the first event.
    pub since: Option<NaiveDate>,
    pub conversations: usize,
    pub prompts: u64,
    pub tokens: Tokens,
    /// The most fired first.
    pub fired: Vec<Fired>,
    /// The Monday of every week from the first event until now.
    pub weeks: Vec<NaiveDate>,
    /// The most violated first.
    pub violations: Vec<Violated>,
}

#[derive(Debug, Serialize)]
pub struct Tokens {
    pub sent: u64,
    /// The cost of sending the whole store with every prompt.
    pub everything_every_turn: u64,
    /// Below zero when a small store is outweighed by the digest, refreshes and subagents.
    pub saved: i64,
    pub sent_by_kind: BTreeMap<&'static str, u64>,
}

#[derive(Debug, Serialize)]
pub struct Fired {
    pub kind: &'static str,
    pub id: String,
    pub fires: u64,
    /// The mean, from 0 to 100.
    pub strength: Option<u64>,
    pub sends: u64,
    pub tokens: u64,
    pub left_out: u64,
}

#[derive(Debug, Serialize)]
pub struct Violated {
    /// A rule's `[TAG]` or a decision's id.
    pub id: String,
    pub violations: u64,
    pub overrides: u64,

    /// One count for each of `Stats::weeks`.
    pub by_week: Vec<u64>,
}

impl Stats {
    pub fn of(usage: &Usage) -> Self {
        let this_week = usage::week_of(clock::now().timestamp());
        let mondays = usage
            .first_event
            .map(|first| usage::week_of(first).min(this_week).iter_weeks());
        let weeks: Vec<NaiveDate> = mondays
            .into_iter()
            .flatten()
            .take_while(|week| *week <= this_week)
            .collect();
        let mut tallies: Vec<(&(Subject, String), &Tally)> = usage.tallies.iter().collect();
        tallies.sort_by_key(|((subject, id), tally)| {
            (Reverse((tally.fires, tally.sends)), subject.name(), id)
        });
        let topical = tallies.iter().filter(|((subject, _), tally)| {
            tally.fires + tally.left_out > 0 || *subject == Subject::Command
        });
        let fired = topical.map(|((subject, id), tally)| Fired {
            kind: subject.name(),
            id: id.clone(),
            fires: tally.fires,
            strength: tally.strength(),
            sends: tally.sends,
            tokens: tally.tokens,
            left_out: tally.left_out,
        });
        let broken = tallies.iter().filter(|(_, tally)| tally.violations > 0);
        let mut violations: Vec<Violated> = broken
            .map(|((_, id), tally)| Violated {
                id: id.clone(),
                violations: tally.violations,
                overrides: tally.overrides,

                by_week: weeks
                    .iter()
                    .map(|week| tally.weeks.get(week).copied().unwrap_or(0))
                    .collect(),
            })
            .collect();
        violations.sort_by_key(|violated| Reverse(violated.violations));
        Self {
            events: usage.events,
            since: usage.first_event.map(usage::day_of),
            conversations: usage.conversations.len(),
            prompts: usage.prompts,
            tokens: Tokens::of(usage),
            fired: fired.collect(),
            weeks,
            violations,
        }
    }
}

impl Tokens {
    fn of(usage: &Usage) -> Self {
        let mut sent_by_kind: BTreeMap<&str, u64> = BTreeMap::new();
        for ((subject, _), tally) in usage.tallies.iter().filter(|(_, tally)| tally.tokens > 0) {
            let total = sent_by_kind.entry(subject.name()).or_default();
            *total = total.saturating_add(tally.tokens);
        }
        let sent = sent_by_kind.values().copied().fold(0, u64::saturating_add);
        Self {
            sent,
            everything_every_turn: usage.tokens_for_everything,
            saved: (usage.tokens_for_everything as i64).saturating_sub_unsigned(sent),
            sent_by_kind,
        }
    }
}

/// 1,234,567
pub fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    for at in (first_digit + 1..text.len().saturating_sub(2))
        .rev()
        .step_by(3)
    {
        text.insert(at, ',');
    }
    text
}
