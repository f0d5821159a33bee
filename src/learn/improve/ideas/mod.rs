//! Changes that may be worth trying, from the evals, the history and the store's own text.

mod noise;
mod rejections;
mod triggers;

use std::collections::BTreeMap;

use super::change::{Action, Change};
use super::evidence::Evidence;
use crate::agent::history::History;
use crate::learn::eval::{Bench, Case, CaseResult};
use crate::learn::suggest::Quote;
use crate::remind::words::Word;
use crate::remind::{self, Key, Kind};

/// Each idea costs a run of all the evals, so each source gives only its best.
const MAX_IDEAS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// The terms are alternatives, of which one should mend the case at this place.
    Case(usize),
    /// Worth offering only if the evals gain.
    Store,
    /// The history or the user speaks for it, so it is worth offering unless the evals lose.
    Use,
}

pub struct Idea {
    pub change: Change,
    pub basis: Basis,
    pub why: String,
    pub evidence: Vec<Quote>,
}

struct Ideas<'a> {
    bench: &'a Bench<'a>,
    evidence: Evidence<'a>,
    /// What may be changed, each with the stems that trigger it already.
    targets: BTreeMap<Key, Vec<String>>,
}

/// The broad changes come first, since they often mend a case without a word of its own.
pub fn all<'a>(
    bench: &'a Bench<'a>,
    cases: &[Case],
    results: &[CaseResult],
    history: &'a History,
) -> Vec<Idea> {
    let ideas = Ideas {
        bench,
        evidence: Evidence::gather(bench, cases, history),
        targets: targets(bench),
    };
    let sources = [
        ideas.related(),
        ideas.for_misses(cases, results),
        ideas.companions(),
        ideas.rejections(history),
        ideas.noise(results),
    ];
    sources
        .into_iter()
        .flat_map(|source| source.into_iter().take(MAX_IDEAS))
        .collect()
}

/// One project's history must not rewrite the store that the user's other projects share.
fn targets(bench: &Bench<'_>) -> BTreeMap<Key, Vec<String>> {
    let store = bench.store;
    let is_own = |file: &std::path::Path| {
        store
            .project
            .layers
            .first()
            .is_some_and(|layer| file.starts_with(&layer.folder))
    };
    let stems = |terms: &[String]| {
        terms
            .iter()
            .map(|term| Word::new(term).stem)
            .collect::<Vec<String>>()
    };
    let domains = remind::sendable(store)
        .filter(|own| !own.is_standing() && !own.trigger.needs_all && is_own(&own.layer.folder));
    let domains = domains.map(|own| {
        (
            Key::new(Kind::Domain, &own.name),
            [
                stems(&own.trigger.keywords),
                vec![Word::new(&own.name).stem],
            ]
            .concat(),
        )
    });
    let decisions = store.active_decisions().filter(|own| is_own(&own.file));
    domains
        .chain(decisions.map(|own| (Key::new(Kind::Decision, &own.id), stems(&own.aliases))))
        .collect()
}

impl Idea {
    pub fn new(
        action: Action,
        target: Key,
        terms: Vec<String>,
        basis: Basis,
        why: impl Into<String>,
    ) -> Self {
        Self {
            change: Change {
                action,
                target,
                terms,
            },
            basis,
            why: why.into(),
            evidence: Vec::new(),
        }
    }
}
