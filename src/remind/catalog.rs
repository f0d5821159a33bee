//! The guidance that a topic can call up, and which of it a prompt does.

use serde::{Deserialize, Serialize};

use super::guidance::{Guidance, Key, Kind};
use super::matcher::{Cause, Document, Index};
use super::prompt::Literal;
use super::words::Word;
use super::{archive, triggers};
use crate::agent::history::typed::is_machine_made;
use crate::learnings::archives::Archives;
use crate::state::State;
use crate::state::packed::{Numbers, PackedList};
use crate::store::{Decision, Domain, Store};
use crate::sys;
use crate::sys::problem::Problem;

const SEND_AT: u32 = 50;

#[derive(Debug, Clone, Serialize)]
pub struct Match {
    pub key: Key,
    /// From 0 to 100.
    pub strength: u32,
    /// False for a near miss.
    pub chosen: bool,
    pub causes: Vec<Cause>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Item {
    pub key: Key,
    /// For a decision, what `Store::decision_at` takes, and its title.
    pub position: usize,
    pub title: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Catalog {
    /// The index's documents: domains, then decisions from the newest, then archived entries.
    pub(super) items: PackedList<Item>,
    /// The hash of each item's id.
    ids: Numbers,
    index: Index,
    /// Decisions that have `paths`, with them.
    pub(super) scoped: triggers::Scoped,
    /// What sending every domain and decision would cost.
    pub tokens: usize,
    pub problems: Vec<Problem>,
}

impl Catalog {
    /// From the cache, unless a file has changed.
    pub fn load(store: &Store, state: &State) -> Self {
        let mut inputs = store.fingerprint();
        inputs.absorb(Archives::of(&store.project.root).fingerprint());
        state.cached("catalog", inputs, || Self::build(store))
    }

    pub fn build(store: &Store) -> Self {
        let (archived, unreadable) = archive::entries(&store.project);
        let catalog = Self::assemble(store.domains(), store.decisions(), &archived);
        Self {
            problems: [store.guidance_problems(), unreadable].concat(),
            ..catalog
        }
    }

    /// Of guidance that need not be on disk.
    pub fn from_parts(domains: &[Domain], decisions: &[Decision]) -> Self {
        Self::assemble(domains, decisions, &[])
    }

    fn assemble(domains: &[Domain], decisions: &[Decision], archived: &[archive::Entry]) -> Self {
        let mut decisions: Vec<&Decision> = decisions
            .iter()
            .filter(|decision| decision.is_active())
            .collect();
        decisions.sort_by(|one, other| other.date.cmp(&one.date));
        let active = || domains.iter().filter(|domain| domain.active);
        let item = |kind: Kind, id: &str| Item {
            key: Key::new(kind, id),
            position: 0,
            title: String::new(),
        };
        let scored_domains =
            active().filter(|domain| !domain.is_standing() && !triggers::is_literal(domain));
        let (items, documents): (Vec<Item>, Vec<Document<'_>>) = scored_domains
            .map(|domain| {
                (
                    item(Kind::Domain, &domain.name),
                    Document::of_domain(domain),
                )
            })
            .chain(decisions.iter().map(|decision| {
                (
                    Item {
                        position: decision.position,
                        title: decision.title.clone(),
                        ..item(Kind::Decision, &decision.id)
                    },
                    Document::of_decision(decision),
                )
            }))
            .chain(archived.iter().map(|entry| {
                (
                    item(Kind::Archive, &entry.guidance.key.id),
                    Document::of_archived(&entry.archived.tag, &entry.archived.text),
                )
            }))
            .unzip();
        let all = active().filter_map(Guidance::of_domain).chain(
            decisions
                .iter()
                .map(|decision| Guidance::of_decision(decision)),
        );
        Self {
            ids: items.iter().map(|item| hash_of(&item.key)).collect(),
            items: items.into_iter().collect(),
            index: Index::build(&documents),
            scoped: triggers::Scoped::of(decisions.iter().copied()),
            tokens: all.map(|guidance| guidance.tokens()).sum(),
            problems: Vec::new(),
        }
    }

    /// What the words of `prompt` bear on, the strongest first, near misses included. `topics` adds
    /// the manifest's exact triggers and vetoes.
    pub fn rank(&self, prompt: &str) -> Vec<Match> {
        if self.items.is_empty() {
            return Vec::new();
        }
        let mut scored = self.index.score(prompt);
        scored.sort_by(|one, other| other.strength.total_cmp(&one.strength));
        let mut chosen_so_far = [0; Kind::COUNT];
        let matches = scored.into_iter().filter_map(|scored| {
            let key = self.items.get(scored.document)?.key;
            let strength = (scored.strength * 100.0) as u32;
            chosen_so_far[key.kind as usize] += 1;
            let chosen =
                strength >= SEND_AT && chosen_so_far[key.kind as usize] <= most_chosen(key.kind);
            Some(Match {
                key,
                strength,
                chosen,
                causes: scored.causes,
            })
        });
        matches.collect()
    }

    /// The word that the matcher takes `typed` for.
    pub fn respelled(&self, typed: Word) -> Word {
        self.index.respelled(typed)
    }

    /// The decision or archived entry that `key` names, as the files have it now.
    pub fn guidance(&self, store: &Store, key: &Key) -> Option<Guidance> {
        match key.kind {
            Kind::Decision => {
                let wanted = hash_of(key);
                let places = self.ids.iter().enumerate().filter(|(_, id)| *id == wanted);
                let mut items = places.filter_map(|(place, _)| self.items.get(place));
                let item = items.find(|item| item.key == *key)?;
                Some(Guidance::of_decision(&store.decision_at(item.position)?))
            }
            Kind::Archive => archive::entries(&store.project)
                .0
                .into_iter()
                .map(|entry| entry.guidance)
                .find(|guidance| guidance.key == *key),
            _ => None,
        }
    }
}

fn hash_of(key: &Key) -> u32 {
    sys::hash(&key.id) as u32
}

fn most_chosen(kind: Kind) -> usize {
    match kind {
        Kind::Domain => 8,
        Kind::Archive => 3,
        _ => 5,
    }
}

/// The phrase of `global_exclude` that switches matching off for `prompt`.
pub fn opt_out<'a>(store: &'a Store, prompt: &str) -> Option<&'a str> {
    // Most prompts have none of the words, and need not be split to show it.
    let lowered = prompt.to_lowercase();
    let possible = |phrase: &&String| {
        !phrase.is_ascii()
            || phrase
                .split(|gap: char| !gap.is_alphanumeric())
                .all(|word| lowered.contains(&word.to_lowercase()))
    };
    let literal = Literal::new(prompt);
    store
        .settings
        .global_exclude
        .iter()
        .filter(possible)
        .map(String::as_str)
        .find(|phrase| literal.has(phrase, false))
}

/// What `prompt` calls for, in the order of sending, and then what it nearly did.
pub fn topics(store: &Store, catalog: &Catalog, prompt: &str) -> Vec<Match> {
    if is_machine_made(prompt) || opt_out(store, prompt).is_some() {
        return Vec::new();
    }
    let literal = Literal::new(prompt);
    let mut matches = triggers::of_prompt(store, &catalog.scoped, prompt, &literal);
    for scored in catalog.rank(prompt) {
        if !matches.iter().any(|exact| exact.key == scored.key) {
            matches.push(scored);
        }
    }
    let domain_of = |key: &Key| {
        triggers::sendable(store).find(|domain| key.kind == Kind::Domain && domain.name == key.id)
    };
    matches.retain(|found| {
        found.key.kind != Kind::Domain
            || domain_of(&found.key).is_some_and(|domain| !triggers::is_vetoed(domain, &literal))
    });
    matches.sort_by_cached_key(|found| {
        let rank = found.chosen.then(|| {
            (
                found.key.kind,
                domain_of(&found.key).map(|domain| domain.priority),
            )
        });
        (!found.chosen, rank, std::cmp::Reverse(found.strength))
    });
    matches
}
