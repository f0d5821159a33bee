//! The triggers that hold or do not, with no score: exact keywords, paths and branches.

use std::path::{Path, PathBuf};

use once_cell::unsync::Lazy;
use serde::{Deserialize, Serialize};

use super::guidance::{Cause, Key, Kind};
use super::prompt::Literal;
use super::topics::Match;
use super::{lexicon, words};
use crate::state::State;
use crate::store::stance::{Statement, without_remark};
use crate::store::{Decision, Domain, Store};
use crate::sys::glob;
use crate::sys::words::{is_capitalised, squeeze, squeezes_to};

/// The id, file and globs of each active decision that has `paths`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scoped(Vec<(String, PathBuf, Vec<String>)>);

impl Scoped {
    pub fn of(store: &Store) -> Self {
        let scoped = store.active_decisions().filter(|own| !own.paths.is_empty());
        let entry = |own: &Decision| (own.id.clone(), own.file.clone(), own.paths.clone());
        Self(scoped.map(entry).collect())
    }

    /// Kept apart from the catalog, which is far larger, because every file touched needs it.
    pub fn load(store: &Store, state: &State) -> Self {
        state.cached("scoped", store.decisions_fingerprint(), || Self::of(store))
    }
}

/// The domains that the settings let through.
pub fn sendable(store: &Store) -> impl Iterator<Item = &Domain> {
    store
        .domains()
        .iter()
        .filter(|domain| domain.active && (domain.is_global() || !store.settings.decisions_only))
}

/// Whether the manifest asks for its keywords to be taken as they stand.
pub fn is_literal(domain: &Domain) -> bool {
    domain.trigger.needs_all || !domain.trigger.fuzzy
}

pub fn is_vetoed(domain: &Domain, prompt: &Literal<'_>) -> bool {
    domain
        .exclude_keywords
        .iter()
        .any(|phrase| prompt.has(phrase, false))
}

/// The guidance whose paths cover `file`, which is absolute.
pub fn of_path(store: &Store, scoped: &Scoped, file: &Path) -> Vec<Match> {
    let decisions = scoped.0.iter();
    let decisions = decisions.map(|(id, home, globs)| (Kind::Decision, id, home, globs));
    let domains = has_triggers(store)
        .then(|| sendable(store))
        .into_iter()
        .flatten();
    let domains = domains.filter(|domain| !domain.is_standing());
    let domains = domains.map(|own| {
        (
            Kind::Domain,
            &own.name,
            &own.layer.folder,
            &own.trigger.paths,
        )
    });
    let all = decisions
        .chain(domains)
        .filter(|(.., globs)| !globs.is_empty());
    let covering = all.filter_map(|(kind, id, home, globs)| {
        let path = store.project.path_for(home, file)?;
        glob::selects_path(globs, &path).then(|| certain(Key::new(kind, id), [&*path], "path"))
    });
    covering.collect()
}

/// Far cheaper than reading the domains, when there are many.
fn has_triggers(store: &Store) -> bool {
    let manifests = store.manifests.iter();
    let domains = manifests.filter_map(|own| own.object.as_ref()?.get("domains")?.as_object());
    domains
        .flatten()
        .any(|(_, entry)| entry.get("trigger").is_some())
}

/// The domains whose exact keywords `literal` has, or whose branch this is.
pub fn of_request(store: &Store, literal: &Literal<'_>) -> Vec<Match> {
    let branch = Lazy::new(|| store.project.branch());
    let mut matches: Vec<Match> = Vec::new();
    for domain in sendable(store).filter(|domain| !domain.is_standing()) {
        let (trigger, key) = (&domain.trigger, || Key::new(Kind::Domain, &domain.name));
        let keywords = trigger.keywords.iter().map(String::as_str);
        let found: Vec<&str> = keywords
            .filter(|keyword| is_literal(domain) && literal.has(keyword, trigger.fuzzy))
            .collect();
        if !found.is_empty() && (!trigger.needs_all || found.len() == trigger.keywords.len()) {
            matches.push(certain(key(), found, "keyword"));
        } else if !trigger.branches.is_empty()
            && let Some(branch) = branch
                .as_deref()
                .filter(|branch| glob::selects_name(&trigger.branches, branch))
        {
            matches.push(certain(key(), [branch], "branch"));
        }
    }
    matches
}

/// The decisions with a rejected option that `plan` names, other than to refuse it.
pub fn against_plan(store: &Store, plan: &str) -> Vec<Match> {
    let whole = Literal::new(plan);
    let is_proposed = |option: &str| {
        let words = words::words(option);
        // "At the moment" proposes no package.
        let is_ordinary =
            matches!(&words[..], [only] if lexicon::rarity(&only.stem) < lexicon::RARE);
        let is_marked = |sentence: &str| {
            sentence.contains(&format!("`{option}"))
                || sentence
                    .split(' ')
                    .skip(1)
                    .any(|word| is_capitalised(word) && squeezes_to(word, &squeeze(option)))
        };
        let mut sentences = plan.lines().flat_map(|line| line.split(". "));
        sentences.any(|sentence| {
            let has = |text| Literal::new(text).has(option, false);
            has(sentence)
                && (!is_ordinary || is_marked(sentence))
                && !Statement::of(sentence)
                    .refusals
                    .iter()
                    .any(|own| has(own.text))
        })
    };
    let named = store.active_decisions().filter_map(|decision| {
        let mut options = decision.rejected.iter().map(|own| without_remark(own));
        let option = options.find(|own| whole.has(own, false) && is_proposed(own))?;
        Some(certain(
            Key::new(Kind::Decision, &decision.id),
            [option],
            "rejected",
        ))
    });
    named.collect()
}

fn certain<'a>(key: Key, words: impl IntoIterator<Item = &'a str>, via: &str) -> Match {
    let causes = words.into_iter().map(|word| Cause::new(word, via));
    Match {
        key,
        strength: 100,
        chosen: true,
        causes: causes.collect(),
    }
}
