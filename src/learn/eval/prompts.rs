//! Judging what a prompt calls up.

use rustc_hash::FxHashMap;

use super::case::PromptCase;
use super::{Bench, CaseResult};
use crate::remind::{self, Key, Kind};
use crate::store::Store;
use crate::store::decision::id;

/// Domains and decisions by the names that a case may give them: in any case, with or without `dec_`.
pub struct Names<'a> {
    domains: FxHashMap<String, &'a str>,
    decisions: FxHashMap<String, &'a str>,
}

impl<'a> Names<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self {
            domains: store
                .domains()
                .iter()
                .map(|own| (own.name.to_lowercase(), own.name.as_str()))
                .collect(),
            decisions: store
                .decisions()
                .iter()
                .map(|own| (id::bare(&own.id), own.id.as_str()))
                .collect(),
        }
    }

    pub fn key(&self, kind: Kind, name: &str) -> Option<Key> {
        let id = match kind {
            Kind::Domain => self.domains.get(&name.to_lowercase()),
            _ => self.decisions.get(&id::bare(name)),
        };
        Some(Key::new(kind, *id?))
    }

    /// The keys of those that exist.
    pub fn keys(&self, domains: &[String], decisions: &[String]) -> Vec<Key> {
        let mut keys: Vec<Key> = named(domains, decisions)
            .filter_map(|(kind, name)| self.key(kind, name))
            .collect();
        keys.sort();
        keys.dedup();
        keys
    }
}

fn named<'a>(
    domains: &'a [String],
    decisions: &'a [String],
) -> impl Iterator<Item = (Kind, &'a String)> {
    domains
        .iter()
        .map(|name| (Kind::Domain, name))
        .chain(decisions.iter().map(|id| (Kind::Decision, id)))
}

pub(super) fn judge(bench: &Bench<'_>, case: &PromptCase) -> CaseResult {
    let Bench {
        store,
        catalog,
        names,
        ..
    } = bench;
    let mut matches = remind::topics::of_turn(store, catalog, &case.steps(&store.project));
    matches.retain(|found| matches!(found.key.kind, Kind::Domain | Kind::Decision));
    let chosen: Vec<&Key> = matches
        .iter()
        .filter(|found| found.chosen)
        .map(|found| &found.key)
        .collect();
    let always_sent = |key: &Key| {
        key.kind == Kind::Domain
            && remind::sendable(store).any(|domain| domain.is_standing() && domain.name == key.id)
    };
    let expected = names.keys(&case.expected_domains, &case.expected_decisions);
    let unexpected = names.keys(&case.unexpected_domains, &case.unexpected_decisions);
    let acceptable = names.keys(&case.acceptable, &case.acceptable);
    let others = chosen.iter().filter(|key| {
        !expected.contains(key) && (!acceptable.contains(key) || unexpected.contains(key))
    });
    let extra: Vec<Key> = others.map(|key| (*key).clone()).collect();
    let (hits, missed): (Vec<Key>, Vec<Key>) = expected
        .into_iter()
        .partition(|key| chosen.contains(&key) || always_sent(key));

    let wanted = || named(&case.expected_domains, &case.expected_decisions);
    let unwanted = || named(&case.unexpected_domains, &case.unexpected_decisions);
    // A misspelt name would otherwise pass for ever as something that must not match.
    let unknown = wanted()
        .chain(unwanted())
        .filter(|(kind, name)| names.key(*kind, name).is_none());
    let mut faults: Vec<String> = unknown
        .map(|(kind, name)| format!("the store has no {} \"{name}\"", kind.name()))
        .collect();
    faults.extend(
        missed
            .iter()
            .map(|key| format!("{} did not match{}", key.id, why_not(store, key))),
    );
    let expects_silence = wanted().chain(unwanted()).next().is_none();
    let wrong = extra
        .iter()
        .filter(|key| expects_silence || unexpected.contains(key));
    faults.extend(wrong.map(|key| format!("{} matched, and must not", key.id)));
    CaseResult {
        faults,
        hits,
        missed,
        extra,
        matches,
        ..CaseResult::default()
    }
}

fn why_not(store: &Store, key: &Key) -> String {
    let decision = store
        .decisions()
        .iter()
        .find(|own| key.kind == Kind::Decision && own.id == key.id);
    match decision {
        Some(decision) if !decision.is_active() => format!(": it is {}", decision.status.name()),
        None if remind::sendable(store).all(|domain| domain.name != key.id) => {
            ": the manifest switches it off".into()
        }
        _ => String::new(),
    }
}
