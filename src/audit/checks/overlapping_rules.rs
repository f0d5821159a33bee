//! Two domains that the same prompts call for, or one rule written twice.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Check, Found};
use crate::audit::Audit;
use crate::store::{Domain, MANIFEST};
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "overlapping-rules",
    severity: Severity::Advice,
    run,
};

/// A keyword that more domains share than this is compared among the first of them only.
const MAX_SHARERS: usize = 20;

fn run(audit: &Audit<'_>, found: &mut Found) {
    check_domains(audit, found);
    let store = audit.store;
    let rules = store
        .rules()
        .iter()
        .map(|rule| (&rule.text, &rule.paths, rule.label(), &rule.file, rule.line));
    let decisions = store
        .active_decisions()
        .map(|one| (&one.title, &one.paths, one.id.clone(), &one.file, 1));
    let mut firsts = FxHashMap::default();
    for (text, paths, label, file, line) in rules.chain(decisions) {
        let is_own = store
            .project
            .own_layer()
            .is_some_and(|layer| file.starts_with(&layer.folder));
        let words = text.trim_end_matches('.').to_lowercase();
        let first = firsts
            .entry((words, paths))
            .or_insert_with(|| label.clone());
        if is_own && *first != label && !text.is_empty() {
            found
                .at(
                    &store.project.display(file),
                    line,
                    &label,
                    format!("{label} says the same as {first}"),
                )
                .rule(&label)
                .remedy("Keep one of them.");
        }
    }
}

fn check_domains(audit: &Audit<'_>, found: &mut Found) {
    let domains = audit.own_domains().map(|(domain, _)| domain);
    let domains: Vec<&Domain> = domains
        .filter(|one| !one.is_standing() && !one.trigger.needs_all)
        .collect();
    let mut owners: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut shared: BTreeMap<(usize, usize), Vec<String>> = BTreeMap::new();
    for (place, domain) in domains.iter().enumerate() {
        let keywords: BTreeSet<String> = domain
            .trigger
            .keywords
            .iter()
            .map(|word| word.to_lowercase())
            .collect();
        for keyword in keywords {
            let earlier = owners.entry(keyword.clone()).or_default();
            for other in earlier.iter().take(MAX_SHARERS) {
                shared
                    .entry((*other, place))
                    .or_default()
                    .push(keyword.clone());
            }
            earlier.push(place);
        }
    }
    for ((one, other), keywords) in shared {
        let (one, other) = (domains[one], domains[other]);
        if keywords.len() * 3 >= one.trigger.keywords.len().min(other.trigger.keywords.len()) {
            let file = audit
                .store
                .project
                .display(&other.layer.folder.join(MANIFEST));
            let message = format!(
                "the domains {} and {} share the keywords {}",
                one.name,
                other.name,
                keywords.join(", ")
            );
            found
                .at(
                    &file,
                    1,
                    &format!("{} and {}", one.name, other.name),
                    message,
                )
                .remedy("Merge them, or leave each keyword to one.");
        }
    }
}
