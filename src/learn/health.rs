//! Whether each decision comes up, and whether it holds when it does.

use std::cmp::Reverse;

use chrono::NaiveDate;
use serde::Serialize;

use crate::state::events::Subject;
use crate::state::usage::{self, Tally, Usage};
use crate::store::{Decision, Store};

/// Chuck's thresholds.
const WEAK_BELOW: u64 = 80;
const FIRES_THAT_WANT_REJECTED: u64 = 4;
pub const CONVERSATIONS_TO_JUDGE: usize = 3;
const OVERRIDES_TO_JUDGE: u64 = 2;

/// The most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flag {
    Weak,
    Overridden,
    Drift,
    NoRejected,
    Silent,
}

impl Flag {
    pub fn name(self) -> &'static str {
        match self {
            Self::Weak => "weak",
            Self::Overridden => "overridden",
            Self::Drift => "drift",
            Self::NoRejected => "no-rejected",
            Self::Silent => "silent",
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Weak => {
                "It holds in under 80% of the calls that bear on it. Give it a clearer reason, or aliases so that it arrives earlier."
            }
            Self::Overridden => {
                "Half or more of its stops were overridden. Narrow it with --paths, harden it with --enforce deny, or supersede it."
            }
            Self::Drift => "It mostly holds, but has been violated.",
            Self::NoRejected => {
                "It comes up often but rejects nothing, so the guard has nothing to stop. Add --rejected."
            }
            Self::Silent => {
                "It has not come up. Add --aliases in the words that your prompts use, or supersede it if it is obsolete."
            }
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Health {
    pub id: String,
    pub decision: String,
    pub fires: u64,
    pub last_fire: Option<NaiveDate>,
    /// Tool calls that bore on it and kept to it.
    pub held: u64,
    pub violations: u64,
    pub overrides: u64,
    /// A percentage. `None` until a tool call has borne on it.
    pub hold_rate: Option<u64>,
    /// Conversations since it was decided.
    pub conversations: usize,
    pub flags: Vec<Flag>,
}

impl Health {
    /// Of every active decision, those in most need of attention first.
    pub fn of_all(store: &Store, usage: &Usage) -> Vec<Self> {
        let mut days: Vec<NaiveDate> = usage
            .conversations
            .values()
            .map(|time| usage::day_of(*time))
            .collect();
        days.sort_unstable();
        let of = |decision: &Decision| {
            let decided: Option<NaiveDate> =
                decision.date.get(..10).and_then(|date| date.parse().ok());
            let earlier = days.partition_point(|day| Some(*day) < decided);
            Self::of(
                decision,
                &usage.tally(Subject::Decision, &decision.id),
                days.len() - earlier,
            )
        };
        let mut all: Vec<Self> = store.active_decisions().map(of).collect();
        all.sort_by_key(|health| {
            let pressing = health
                .flags
                .first()
                .copied()
                .filter(|flag| *flag != Flag::Silent);
            (
                pressing.is_none(),
                pressing,
                Reverse(health.violations),
                Reverse(health.fires),
            )
        });
        all
    }

    fn of(decision: &Decision, tally: &Tally, conversations: usize) -> Self {
        let weak = tally.hold_rate().is_some_and(|rate| rate < WEAK_BELOW);
        let unused = tally.fires + tally.held + tally.violations == 0;
        let flags = [
            (Flag::Weak, weak),
            (Flag::Overridden, is_overridden(tally)),
            (Flag::Drift, tally.violations > 0 && !weak),
            (
                Flag::NoRejected,
                tally.fires >= FIRES_THAT_WANT_REJECTED && decision.rejected.is_empty(),
            ),
            (
                Flag::Silent,
                unused && conversations >= CONVERSATIONS_TO_JUDGE,
            ),
        ];
        Self {
            id: decision.id.clone(),
            decision: decision.title.clone(),
            fires: tally.fires,
            last_fire: tally.last_fire.map(usage::day_of),
            held: tally.held,
            violations: tally.violations,
            overrides: tally.overrides,
            hold_rate: tally.hold_rate(),
            conversations,
            flags: flags
                .into_iter()
                .filter_map(|(flag, raised)| raised.then_some(flag))
                .collect(),
        }
    }

    pub fn is_unused(&self) -> bool {
        self.fires + self.held + self.violations == 0
    }

    /// Each flag that any of `all` has, once.
    pub fn flags_among(all: &[Self]) -> Vec<Flag> {
        let flags = all.iter().flat_map(|health| health.flags.iter().copied());
        flags
            .collect::<std::collections::BTreeSet<Flag>>()
            .into_iter()
            .collect()
    }
}

pub fn is_overridden(tally: &Tally) -> bool {
    tally.overrides >= OVERRIDES_TO_JUDGE && tally.overrides * 2 >= tally.violations
}
