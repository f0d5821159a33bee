//! Changes that the eval cases suggest.

use std::collections::BTreeMap;

use super::change::{Action, Boosts, Terms};
use crate::learn::eval::{Bench, Case, CaseResult, Test};
use crate::remind::words::{self, Word};
use crate::remind::{self, Key, Kind, lexicon};
use crate::store::Store;
use crate::sys::text::{clip, count};

/// Each idea costs a run of all the evals.
const MAX_IDEAS: usize = 40;
/// With fewer expected items than this, how often each is expected is chance.
const MIN_EXPECTED: usize = 6;
/// What a case that merely accepts an item counts for, beside one that expects it.
const ACCEPTED_SHARE: f32 = 0.25;
const BOOST_SCALE: f32 = 2.0;
/// Every item is tried a little higher: the cases then show which of them can bear it.
const BOOST_LEAD: f32 = 0.5;
/// Beyond this an item would be sent with hardly any evidence, or never.
const MAX_BOOST: f32 = 3.0;
/// In a longer prompt, a word needs a second case or a hint from the matcher.
const MAX_TERSE_WORDS: usize = 3;

/// What a case says of its prompt.
struct Label {
    words: Vec<Word>,
    wanted: Vec<Key>,
    accepted: Vec<Key>,
}

pub struct Ideas<'a> {
    bench: Bench<'a>,
    results: &'a [CaseResult],
    /// One for each case of a prompt, with its place.
    labels: Vec<(usize, Label)>,
}

impl<'a> Ideas<'a> {
    pub fn of(store: &'a Store, cases: &[Case], results: &'a [CaseResult]) -> Self {
        let bench = Bench::new(store);
        let labels = cases.iter().enumerate().filter_map(|(place, case)| {
            let Test::Prompt(case) = &case.test else {
                return None;
            };
            let words = words::content_words(&case.prompt).into_iter();
            let label = Label {
                words: words.map(|word| bench.catalog.respelled(word)).collect(),
                wanted: bench
                    .names
                    .keys(&case.expected_domains, &case.expected_decisions),
                accepted: bench.names.keys(&case.acceptable, &case.acceptable),
            };
            Some((place, label))
        });
        let labels = labels.collect();
        Self {
            bench,
            results,
            labels,
        }
    }

    /// For each item, the log of how much more often than the average item the cases need it.
    pub fn boosts(&self) -> Option<Boosts> {
        let labels = || self.labels.iter().map(|(_, label)| label);
        if labels().map(|label| label.wanted.len()).sum::<usize>() < MIN_EXPECTED {
            return None;
        }
        let need = |key: Key| {
            let wanted = labels().filter(|label| label.wanted.contains(&key)).count();
            let accepted = labels()
                .filter(|label| label.accepted.contains(&key))
                .count();
            (
                key.id,
                1.0 + wanted as f32 + ACCEPTED_SHARE * accepted as f32,
            )
        };
        let keys = self.bench.catalog.texts.keys.iter();
        let needs: Vec<(String, f32)> = keys
            .filter(|key| key.kind != Kind::Archive)
            .map(need)
            .collect();
        let mean = needs.iter().map(|own| own.1).sum::<f32>() / needs.len() as f32;
        let tenths = |need: f32| {
            let boost =
                (BOOST_LEAD + BOOST_SCALE * (need / mean).ln()).clamp(-MAX_BOOST, MAX_BOOST);
            (10.0 * boost).round() as i32
        };
        Some(
            needs
                .into_iter()
                .map(|(id, need)| (id, tenths(need)))
                .collect(),
        )
    }

    /// For each miss, the word of its prompt that is likeliest to be about what was missed.
    pub fn additions(&self) -> Vec<(Terms, String)> {
        let misses = self.labels.iter().flat_map(|(place, label)| {
            let result = &self.results[*place];
            result.missed.iter().map(move |key| (result, label, key))
        });
        let ideas = misses.filter_map(|(result, label, key)| {
            self.triggers(key)?;
            let is_subject = |word: &&Word| {
                word.text.len() > 2 && lexicon::rarity(&word.stem) > lexicon::EVERYDAY
            };
            let subjects: Vec<&Word> = label.words.iter().filter(is_subject).collect();
            let fits = subjects.iter().filter_map(|word| {
                let (wanted, unwanted) = self.votes(word, key);
                let mut leanings = self.bench.catalog.rank(&word.text).into_iter();
                let hint = leanings
                    .find(|own| own.key == *key)
                    .map_or(0, |own| own.strength);
                let is_rare = lexicon::rarity(&word.stem) == lexicon::RARE;
                let is_sure =
                    wanted > 1 || hint > 0 || is_rare && subjects.len() <= MAX_TERSE_WORDS;
                (unwanted == 0 && is_sure).then_some(((wanted, hint, is_rare), word))
            });
            let (_, word) = fits.rev().max_by_key(|(fit, _)| *fit)?;
            let why = format!("The case \"{}\" expects it.", clip(&result.name, 80));
            Some((
                Terms::new(Action::Add, key.clone(), vec![word.text.clone()]),
                why,
            ))
        });
        ideas.take(MAX_IDEAS).collect()
    }

    /// Keywords and aliases that call their guidance up wrongly, and never rightly.
    pub fn removals(&self) -> Vec<(Terms, String)> {
        let mut wrong: BTreeMap<(&Key, &String), Vec<&str>> = BTreeMap::new();
        for result in self.results {
            for found in result
                .matches
                .iter()
                .filter(|own| result.extra.contains(&own.key))
            {
                let Some(cause) = found.causes.first().map(|cause| Word::new(&cause.word)) else {
                    continue;
                };
                let mut triggers = self.triggers(&found.key).into_iter().flatten();
                let trigger = triggers.find(|own| Word::new(own).stem == cause.stem);
                if let Some(trigger) = trigger.filter(|_| self.votes(&cause, &found.key).0 == 0) {
                    wrong
                        .entry((&found.key, trigger))
                        .or_default()
                        .push(&result.name);
                }
            }
        }
        wrong.retain(|_, cases| cases.len() > 1);
        let ideas = wrong.into_iter().map(|((key, trigger), cases)| {
            let why = format!(
                "It calls this up wrongly in {}, such as \"{}\".",
                count(cases.len(), "case"),
                clip(cases[0], 80)
            );
            (
                Terms::new(Action::Remove, key.clone(), vec![trigger.clone()]),
                why,
            )
        });
        ideas.take(MAX_IDEAS).collect()
    }

    /// How many cases with the word want `key`, and how many do not.
    fn votes(&self, word: &Word, key: &Key) -> (usize, usize) {
        let labels = self.labels.iter().map(|(_, label)| label);
        let labels = labels.filter(|label| label.words.iter().any(|own| own.stem == word.stem));
        let counted = labels.filter(|label| !label.accepted.contains(key));
        let (wanted, unwanted): (Vec<_>, Vec<_>) =
            counted.partition(|own| own.wanted.contains(key));
        (wanted.len(), unwanted.len())
    }

    /// The keywords or aliases of `key`. `None` for the user's store, which their other projects
    /// share, and for a document, which one word from one case would call up far too often.
    fn triggers(&self, key: &Key) -> Option<&'a [String]> {
        let store = self.bench.store;
        let nearest = &store.project.layers.first()?.folder;
        if key.kind == Kind::Domain {
            let own = remind::sendable(store).find(|own| own.name == key.id)?;
            let is_open = !own.is_document() && !own.trigger.needs_all;
            return (is_open && own.layer.folder == *nearest).then_some(&own.trigger.keywords);
        }
        let own = store.active_decisions().find(|own| own.id == key.id)?;
        (own.source_file().is_none() && own.file.starts_with(nearest)).then_some(&own.aliases)
    }
}
