//! Running eval cases through the matcher and the guard that the hooks use.

mod calls;
pub mod case;
mod examples;
mod prompts;
pub mod seed;

use rayon::prelude::*;
use serde::Serialize;

pub use self::case::{Case, Test};
pub use self::prompts::Names;
use crate::guard::Guards;
use crate::remind::{Catalog, Key, Kind, Match};
use crate::store::Store;

/// Of the domains and decisions that prompts called up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Score {
    pub hits: usize,
    pub extra: usize,
    pub missed: usize,
    /// Each is `None` while there is nothing to divide by.
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    pub passed: usize,
    pub failed: usize,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct CaseResult {
    pub file: String,
    /// Its description, or else what it tries.
    pub name: String,
    pub passed: bool,
    /// Why it failed.
    pub faults: Vec<String>,
    pub hits: Vec<Key>,
    pub missed: Vec<Key>,
    pub extra: Vec<Key>,
    /// With the near misses.
    pub matches: Vec<Match>,
    /// What the guard said of a tool call.
    pub objections: Vec<String>,
}

impl Score {
    pub fn new(hits: usize, extra: usize, missed: usize) -> Self {
        let ratio = |part: usize, rest: usize| {
            (part + rest > 0).then(|| part as f64 / (part + rest) as f64)
        };
        Self {
            hits,
            extra,
            missed,
            precision: ratio(hits, extra),
            recall: ratio(hits, missed),
            f1: ratio(2 * hits, extra + missed),
            ..Self::default()
        }
    }

    pub fn of(results: &[CaseResult]) -> Self {
        let sum = |count: fn(&CaseResult) -> usize| results.iter().map(count).sum();
        Self {
            passed: sum(|own| usize::from(own.passed)),
            failed: sum(|own| usize::from(!own.passed)),
            ..Self::new(
                sum(|own| own.hits.len()),
                sum(|own| own.extra.len()),
                sum(|own| own.missed.len()),
            )
        }
    }
}

/// Judges cases against one store.
pub struct Bench<'a> {
    pub store: &'a Store,
    pub catalog: Catalog,
    pub names: Names<'a>,
}

impl<'a> Bench<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self {
            store,
            catalog: Catalog::build(store),
            names: Names::of(store),
        }
    }

    /// What is matched by its text, and not by keywords: documents and imported decisions.
    pub fn documents(&self) -> Vec<Key> {
        let domains = self.store.domains().iter().filter(|own| own.is_document());
        let decisions = self
            .store
            .active_decisions()
            .filter(|own| own.source_file().is_some());
        (domains.map(|own| Key::new(Kind::Domain, &own.name)))
            .chain(decisions.map(|own| Key::new(Kind::Decision, &own.id)))
            .collect()
    }

    /// A result for each case, in their order.
    pub fn run_all(&self, cases: &[Case]) -> Vec<CaseResult> {
        let books = calls::rulebooks(self.store, cases.iter().map(|case| &case.test));
        let guards = books.guards();
        cases
            .par_iter()
            .map(|case| self.run(case, &guards))
            .collect()
    }

    fn run(&self, case: &Case, guards: &Guards) -> CaseResult {
        let (result, subject) = match &case.test {
            Test::Prompt(test) => (prompts::judge(self, test), test.prompt.clone()),
            Test::Call(test) => (calls::judge(self.store, guards, test), test.summary()),
            Test::Example(test) => (
                calls::judge_example(self, test),
                format!("{} {}", test.rule, test.example),
            ),
        };
        CaseResult {
            file: self.store.project.display(&case.file),
            name: if case.description.is_empty() {
                subject
            } else {
                case.description.clone()
            },
            passed: result.faults.is_empty(),
            ..result
        }
    }
}
