//! What the evals and the history show about each word.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::agent::history::{History, Prompt};
use crate::learn::eval::{Bench, Case, Test};
use crate::remind::words::{self, Word};
use crate::remind::{self, Key, Match, lexicon};

/// Of the history, only this many of the newest prompts are weighed.
const MAX_PROMPTS: usize = 5_000;
/// Rare in prompts, yet never their subject.
const CALENDAR: &str = "monday tuesday wednesday thursday friday saturday sunday january february march april june july august september october november december";

#[derive(Default)]
pub struct Uses {
    /// As it was first typed.
    pub text: String,
    /// Places in `Evidence::labels`.
    pub cases: Vec<usize>,
    /// Places in `Evidence::prompts`.
    pub prompts: Vec<usize>,
}

/// What a case says of its prompt.
#[derive(Default)]
pub struct Label {
    pub wanted: Vec<Key>,
    pub tolerated: Vec<Key>,
}

pub struct Evidence<'a> {
    /// By stem, for the words that can name a subject.
    pub words: BTreeMap<String, Uses>,
    /// One for each case.
    pub labels: Vec<Label>,
    /// Each prompt of the history, and what it calls up.
    pub prompts: Vec<(&'a Prompt, Vec<Match>)>,
}

impl<'a> Evidence<'a> {
    pub fn gather(bench: &Bench<'_>, cases: &[Case], history: &'a History) -> Self {
        let matched = |prompt: &'a Prompt| {
            let mut matches = remind::topics(bench.store, &bench.catalog, &prompt.text);
            matches.retain(|found| found.chosen);
            (prompt, matches)
        };
        let prompts: Vec<_> = history
            .prompts
            .par_iter()
            .take(MAX_PROMPTS)
            .map(matched)
            .collect();
        let (mut words, mut labels) = (BTreeMap::<String, Uses>::new(), Vec::new());
        let mut note = |text: &str, record: &dyn Fn(&mut Uses)| {
            for word in subjects(text) {
                record(words.entry(word.stem).or_insert_with(|| Uses {
                    text: word.text,
                    ..Uses::default()
                }));
            }
        };
        for (place, case) in cases.iter().enumerate() {
            let Test::Prompt(case) = &case.test else {
                labels.push(Label::default());
                continue;
            };
            note(&case.prompt, &|uses| uses.cases.push(place));
            labels.push(Label {
                wanted: bench
                    .names
                    .keys(&case.expected_domains, &case.expected_decisions),
                tolerated: bench.names.keys(&case.acceptable, &case.acceptable),
            });
        }
        for (place, (prompt, _)) in prompts.iter().enumerate() {
            note(&prompt.text, &|uses| uses.prompts.push(place));
        }
        Self {
            words,
            labels,
            prompts,
        }
    }

    /// How many cases with the word want `key`, and how many do not.
    pub fn votes(&self, stem: &str, key: &Key) -> (usize, usize) {
        let labels = || {
            self.words
                .get(stem)
                .into_iter()
                .flat_map(|uses| &uses.cases)
                .map(|place| &self.labels[*place])
        };
        let against =
            labels().filter(|label| !label.wanted.contains(key) && !label.tolerated.contains(key));
        (
            labels().filter(|label| label.wanted.contains(key)).count(),
            against.count(),
        )
    }

    /// How many prompts of the history with the word call up each key.
    pub fn company(&self, uses: &Uses) -> FxHashMap<&Key, usize> {
        let mut counts = FxHashMap::default();
        for found in uses
            .prompts
            .iter()
            .flat_map(|place| &self.prompts[*place].1)
        {
            *counts.entry(&found.key).or_default() += 1;
        }
        counts
    }
}

/// The distinct words of `text` that could serve as a keyword.
pub fn subjects(text: &str) -> Vec<Word> {
    let mut found = words::content_words(&text.replace("[redacted]", ""));
    found.retain(|word| {
        let lettered = word.text.starts_with(char::is_alphabetic)
            && word.text.bytes().filter(u8::is_ascii_digit).count() <= 2;
        lettered
            && !CALENDAR.split(' ').any(|name| name == word.text)
            && word.text.len() > 2
            && lexicon::rarity(&word.stem) > lexicon::EVERYDAY
    });
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|word| seen.insert(word.stem.clone()));
    found
}
