//! What a prompt or a call asks for: by exact triggers, by keywords and by whole texts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::catalog::Catalog;
use super::fulltext::{MODEL, Work};
use super::guidance::{Cause, Key, Kind};
use super::model::logistic;
use super::prompt::Literal;
use super::step::Step;
use super::triggers;
use crate::store::Store;

pub const SEND_AT: u32 = 50;
/// Weaker than this is not even a near miss.
pub const MIN_STRENGTH: f32 = 0.1;
/// Of the items that only their text speaks for, at one step.
pub const MAX_BY_TEXT: usize = 3;
const MAX_NEAR_BY_TEXT: usize = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Match {
    pub key: Key,
    /// From 0 to 100.
    pub strength: u32,
    /// False for a near miss.
    pub chosen: bool,
    #[serde(skip_deserializing)]
    pub causes: Vec<Cause>,
}

/// What `prompt` calls for at the start of a turn, in the order of sending, and then what it nearly did.
pub fn topics(store: &Store, catalog: &Catalog, prompt: &str) -> Vec<Match> {
    let step = Step::of_prompt(&store.project, prompt);
    of_step(store, catalog, &step, &mut Work::default())
}

/// The same for all the steps of a turn.
pub fn of_turn(store: &Store, catalog: &Catalog, steps: &[Step]) -> Vec<Match> {
    let (mut matches, mut work) = (Vec::new(), Work::default());
    for step in steps {
        merge(&mut matches, of_step(store, catalog, step, &mut work));
    }
    matches
}

/// The same for any step, which joins `work`.
pub fn of_step(store: &Store, catalog: &Catalog, step: &Step, work: &mut Work) -> Vec<Match> {
    let mut matches = Vec::new();
    let request = Literal::new(&step.request);
    if let Some(typed) = &step.typed {
        work.is_off = opt_out(store, typed).is_some();
        if work.is_off {
            return matches;
        }
    }
    let mut vetoed = Vec::new();
    if !step.request.is_empty() && !work.is_off {
        let literal = Literal::new(step.typed.as_ref().unwrap_or(&step.request));
        let domains = triggers::sendable(store).filter(|own| triggers::is_vetoed(own, &literal));
        vetoed.extend(domains.map(|domain| Key::new(Kind::Domain, &domain.name)));
        work.settled.extend(vetoed.iter().cloned());
        matches = triggers::of_request(store, &request);
    }
    for file in &step.files {
        merge(
            &mut matches,
            triggers::of_path(store, &catalog.scoped, file),
        );
    }
    if !work.is_off {
        merge(&mut matches, catalog.by_keywords(&step.request));
        merge(
            &mut matches,
            catalog.by_text(step, work, &store.settings.boost),
        );
    }
    let domain_of = |key: &Key| {
        triggers::sendable(store).find(|domain| key.kind == Kind::Domain && domain.name == key.id)
    };
    matches.retain(|found| {
        found.key.kind != Kind::Domain
            || !store.settings.decisions_only && !vetoed.contains(&found.key)
    });
    matches.sort_by_cached_key(|found| {
        let priority = || domain_of(&found.key).map(|domain| domain.priority);
        let rank = found.chosen.then(|| (found.key.kind, priority()));
        (!found.chosen, rank, Reverse(found.strength))
    });
    for found in matches.iter().filter(|found| found.chosen) {
        if !work.settled.contains(&found.key) {
            work.settled.push(found.key.clone());
        }
    }
    matches
}

/// Keeps the better match for each item.
pub fn merge(matches: &mut Vec<Match>, more: Vec<Match>) {
    for new in more {
        match matches.iter_mut().find(|old| old.key == new.key) {
            Some(old) if (old.chosen, old.strength) >= (new.chosen, new.strength) => {}
            Some(old) => *old = new,
            None => matches.push(new),
        }
    }
}

impl Catalog {
    /// What a search for `text` finds, the strongest first, near misses included.
    pub fn rank(&self, text: &str) -> Vec<Match> {
        let mut matches = self.by_keywords(text);
        let mut step = Step::default();
        step.prompt.push_str(text);
        merge(
            &mut matches,
            self.by_text(&step, &mut Work::default(), &BTreeMap::new()),
        );
        matches.sort_by_key(|found| Reverse(found.strength));
        matches
    }

    fn by_keywords(&self, request: &str) -> Vec<Match> {
        let Some(index) = self.keywords.as_ref().filter(|_| !request.is_empty()) else {
            return Vec::new();
        };
        let mut scored = index.score(request);
        scored.retain(|own| own.strength >= MIN_STRENGTH);
        scored.sort_by(|one, other| other.strength.total_cmp(&one.strength));
        let mut counts = [0; Kind::COUNT];
        let matches = scored.into_iter().filter_map(|scored| {
            let key = self.items.get(scored.document)?.key;
            let strength = (scored.strength * 100.0) as u32;
            let most = match key.kind {
                Kind::Domain => 8,
                Kind::Archive => 3,
                _ => 5,
            };
            counts[key.kind as usize] += 1;
            Some(Match {
                chosen: strength >= SEND_AT && counts[key.kind as usize] <= most,
                key,
                strength,
                causes: scored.causes,
            })
        });
        matches.collect()
    }

    fn by_text(&self, step: &Step, work: &mut Work, boosts: &BTreeMap<String, f32>) -> Vec<Match> {
        if !work.add(step, &self.texts) {
            return Vec::new();
        }
        let features = work.features(&self.texts);
        // A boost stands in for the evidence that a short prompt lacks, and that calls bring.
        let share = if step.prompt.is_empty() { 0.5 } else { 1.0 };
        let boost = |item: usize| boosts.get(&self.texts.keys.get(item)?.id).copied();
        let strengths = features.iter().enumerate().map(|(item, own)| {
            let boost = if boosts.is_empty() { None } else { boost(item) };
            (
                item,
                logistic(MODEL.log_odds(own) + share * boost.unwrap_or(0.0)),
            )
        });
        let mut strong: Vec<(usize, f32)> = strengths.collect();
        strong.retain(|(_, strength)| *strength >= MIN_STRENGTH);
        strong.sort_by(|one, other| other.1.total_cmp(&one.1));
        let open = strong.into_iter().filter_map(|(item, strength)| {
            let key = self.texts.keys.get(item)?;
            (!work.settled.contains(&key)).then_some((item, key, (strength * 100.0) as u32))
        });
        let matches = open.take(MAX_NEAR_BY_TEXT).enumerate();
        let matches = matches.map(|(rank, (item, key, strength))| Match {
            key,
            strength,
            chosen: strength >= SEND_AT && rank < MAX_BY_TEXT,
            causes: work.causes(item),
        });
        matches.collect()
    }
}

/// The phrase of `global_exclude` that switches matching off for `typed`.
pub fn opt_out<'a>(store: &'a Store, typed: &str) -> Option<&'a str> {
    // Most prompts have none of the words, and need not be split to show it.
    let lowered = typed.to_lowercase();
    let possible = |phrase: &&String| {
        !phrase.is_ascii()
            || phrase
                .split(|gap: char| !gap.is_alphanumeric())
                .all(|word| lowered.contains(&word.to_lowercase()))
    };
    let literal = Literal::new(typed);
    let phrases = store.settings.global_exclude.iter().filter(possible);
    phrases
        .map(String::as_str)
        .find(|phrase| literal.has(phrase, false))
}
