//! One self-contained page on the project's guidance: its cost, its record and its faults.

mod charts;
mod decisions;
mod page;
mod rules;

use serde::Serialize;

pub use self::page::GENERATOR;
use super::health::Health;
use super::stats::Stats;
use crate::audit;
use crate::guard::sight::{self, Directive};
use crate::learn::context::Context;
use crate::state::State;
use crate::state::usage::Usage;
use crate::store::{Decision, Store};
use crate::sys::clock;
use crate::sys::finding::Finding;

#[derive(Serialize)]
pub struct Report<'a> {
    pub project: String,
    pub date: String,
    pub context: Context,
    pub stats: Stats,
    pub rules: Vec<rules::RuleRecord>,
    /// Of the files that the team shares: a report gets passed around.
    pub directives: Vec<Directive>,
    pub health: Vec<Health>,
    /// Whatever their status.
    pub decisions: &'a [Decision],
    pub findings: Vec<Finding>,
    /// What the audit could not judge.
    pub limits: Vec<String>,
}

impl<'a> Report<'a> {
    pub fn of(store: &'a Store, usage: &Usage) -> Self {
        let audit = audit::run(store, &State::of(&store.project));
        let mut directives = sight::directives(store);
        directives.retain(|own| !own.is_personal);
        Self {
            project: store
                .project
                .root
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            date: clock::today().to_string(),
            context: Context::of(store),
            stats: Stats::of(usage),
            rules: rules::records(store, &directives, usage),
            directives,
            health: Health::of_all(store, usage),
            decisions: store.decisions(),
            findings: audit.findings,
            limits: audit.limits,
        }
    }
}
