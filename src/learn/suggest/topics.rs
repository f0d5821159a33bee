//! Subjects that keep coming up in prompts for which there is no guidance.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Evidence;
use crate::agent::history::{History, Prompt};
use crate::guard::is_library;
use crate::remind::words::{self, Word};
use crate::remind::{self, Catalog, lexicon};
use crate::store::Store;
use crate::sys::words::listed;

const MIN_PROMPTS: usize = 3;
/// Guidance that only just matched may be about something else in the prompt.
const SURE_STRENGTH: u32 = 70;
const MAX_KEYWORDS: usize = 5;
const MAX_TOPICS: usize = 10;
/// Only this many of the most frequent words are weighed as topics.
const MAX_CANDIDATES: usize = 300;

#[derive(Debug, Serialize)]
pub struct Topic {
    /// The first names it; the others come with it.
    pub keywords: Vec<String>,
    #[serde(flatten)]
    pub evidence: Evidence,
}

#[derive(Default)]
struct Term {
    /// As it was first typed.
    text: String,
    /// Places in the history of the prompts that have it and got no guidance.
    unguided: Vec<u32>,
    guided: usize,
}

/// The most frequent first. Words of `settled`, which is proposed already, name no topic.
pub fn topics(store: &Store, catalog: &Catalog, history: &History, settled: &str) -> Vec<Topic> {
    let standing = store
        .domains()
        .iter()
        .filter(|domain| domain.active && domain.is_standing());
    let texts = standing
        .filter_map(|domain| domain.text().ok())
        .chain(store.rules().iter().map(|rule| rule.text.as_str()));
    let known: FxHashSet<String> = texts
        .chain([settled])
        .flat_map(words::content_words)
        .map(|word| word.stem)
        .collect();
    let mut terms: Vec<(String, Term)> = terms(store, catalog, history).into_iter().collect();
    terms.retain(|(stem, term)| {
        term.unguided.len() >= MIN_PROMPTS.max(term.guided)
            && !known.contains(stem)
            && !catalog.texts.knows(&Word::new(&term.text))
    });
    terms.sort_by_cached_key(|(stem, term)| (Reverse(term.unguided.len()), stem.clone()));
    terms.truncate(MAX_CANDIDATES);
    let mut explained: FxHashSet<u32> = FxHashSet::default();
    let mut topics = Vec::new();
    for (stem, term) in terms.iter().filter(|(stem, _)| is_subject(stem)) {
        let fresh = term
            .unguided
            .iter()
            .filter(|place| !explained.contains(place))
            .count();
        let prompts = term
            .unguided
            .iter()
            .map(|place| &history.prompts[*place as usize]);
        let as_thing = prompts
            .clone()
            .filter(|prompt| is_thing_in(&prompt.text, &term.text));
        if as_thing.count() * 4 < term.unguided.len() && !is_library(&term.text) {
            continue;
        }
        if fresh < MIN_PROMPTS || fresh * 2 < term.unguided.len() || topics.len() == MAX_TOPICS {
            continue;
        }
        let evidence = Evidence::of(
            prompts.map(|prompt| (prompt, words::sentence_with(&prompt.text, &term.text))),
        );
        // The same words sent again and again are a habit, and one conversation is one task.
        if evidence.quotes.len() < 2 || evidence.conversations < history.conversations.min(2) {
            continue;
        }
        explained.extend(&term.unguided);
        let goes_with = |other: &Term| {
            let shared = other
                .unguided
                .iter()
                .filter(|place| term.unguided.binary_search(place).is_ok())
                .count();
            shared * 2 > other.unguided.len()
        };
        let companions = terms
            .iter()
            .filter(|(own, other)| own != stem && goes_with(other))
            .map(|(_, other)| other);
        let keywords = [term]
            .into_iter()
            .chain(companions)
            .take(MAX_KEYWORDS)
            .map(|own| own.text.clone());
        topics.push(Topic {
            keywords: keywords.collect(),
            evidence,
        });
    }
    topics
}

/// Without addresses and paths, whose parts recur and are no topics.
fn prose(text: &str) -> String {
    let words = text.split_inclusive(char::is_whitespace);
    words
        .filter(|word| !word.contains('/') && !word.contains("[redacted]"))
        .collect()
}

/// "Essentially" and "proceed" recur too, but never after an article.
fn is_thing_in(text: &str, word: &str) -> bool {
    let text = text.to_lowercase();
    let mut before = text
        .match_indices(word)
        .filter_map(|(at, _)| text[..at].split_whitespace().next_back());
    before.any(|before| listed("a an the our my for with in on", before))
}

fn is_subject(stem: &str) -> bool {
    lexicon::rarity(stem) >= lexicon::RARE
}

fn terms(store: &Store, catalog: &Catalog, history: &History) -> FxHashMap<String, Term> {
    const BATCH: usize = 512;
    let read = |prompt: &Prompt| {
        let mut matches = remind::topics(store, catalog, &prompt.text);
        matches.retain(|found| found.chosen);
        let is_sure = matches.iter().any(|found| found.strength >= SURE_STRENGTH);
        let is_cause = |word: &Word| {
            matches
                .iter()
                .flat_map(|found| &found.causes)
                .any(|cause| cause.word == word.text)
        };
        let telling = words::content_words(&prose(&prompt.text))
            .into_iter()
            .filter(|word| {
                lexicon::rarity(&word.stem) > lexicon::EVERYDAY
                    && word.text.chars().count() > 2
                    && word.text.contains(char::is_alphabetic)
            });
        telling
            .map(|word| (word.stem.clone(), (is_sure || is_cause(&word), word.text)))
            .collect::<BTreeMap<String, (bool, String)>>()
    };
    let mut terms: FxHashMap<String, Term> = FxHashMap::default();
    let prompts = history
        .prompts
        .chunks(BATCH)
        .flat_map(|batch| batch.par_iter().map(read).collect::<Vec<_>>());
    for (place, words) in (0..).zip(prompts) {
        for (stem, (guided, text)) in words {
            let term = terms.entry(stem).or_insert_with(|| Term {
                text,
                ..Term::default()
            });
            if guided {
                term.guided += 1;
            } else {
                term.unguided.push(place);
            }
        }
    }
    terms
}
