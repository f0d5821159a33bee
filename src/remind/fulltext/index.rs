//! For each word, pair of words and file name, the items that it is typical of.

use rustc_hash::FxHashMap;

use super::postings::{Posting, Postings};
use crate::remind::guidance::Key;
use crate::remind::lexicon;
use crate::remind::term::{self, Term};
use crate::remind::words::{Vocabulary, Word};
use crate::state::State;
use crate::state::packed::PackedList;
use crate::sys::text;

const KEYS_CACHE: &str = "text-keys";
const POSTINGS_CACHE: &str = "text-postings";
/// An item is filed under its most typical terms of each sort. More add size and no accuracy.
const MAX_TERMS: usize = 150;
const MAX_TEXT_BYTES: usize = 256 << 10;
/// A word of the title counts as this many in the text.
const TITLE_COUNT: f32 = 2.0;
/// Below 1, so that repeats add less and less.
const COUNT_POWER: f32 = 0.6;
/// What a word is worth that all items use alike, beside 1 for a word that only one has.
const SHARED_WORTH: f32 = 0.15;
/// Added to each item's length, so that a very short one does not own all of its words.
const LENGTH_PRIOR: f32 = 100.0;
/// The count at which a pair of words is half as good as it can be.
const PAIR_SATURATION: f32 = 3.0;

/// An item as it is indexed.
pub struct Source {
    pub key: Key,
    /// With its name and keywords, one a line.
    pub title: String,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Texts {
    pub keys: PackedList<Key>,
    pub(super) postings: Postings,
}

type Weights = FxHashMap<Term, f32>;

/// How often one item has each term.
#[derive(Default)]
struct Counts {
    title: Weights,
    words: Weights,
    pairs: Weights,
    files: Weights,
}

impl Texts {
    /// Whether the word is typical of any item.
    pub fn knows(&self, word: &Word) -> bool {
        !self.postings.find(&[word.term]).is_empty()
    }

    pub fn load(state: &State, version: u64) -> Option<Self> {
        let (file, length) = state.open_bytes(POSTINGS_CACHE, version)?;
        Some(Self {
            keys: state.load(KEYS_CACHE, version)?,
            postings: Postings::Cached(file, length),
        })
    }

    pub fn save(&self, state: &State, version: u64) {
        if let Postings::Built(bytes) = &self.postings {
            state.save_bytes(POSTINGS_CACHE, version, bytes);
            state.save(KEYS_CACHE, version, &self.keys);
        }
    }

    pub fn build(sources: Vec<Source>) -> Self {
        let mut vocabulary = Vocabulary::default();
        let items: Vec<Counts> = sources
            .iter()
            .map(|source| Counts::of(source, &mut vocabulary))
            .collect();
        let word_shares = shares(items.iter().map(|item| &item.words));
        let pair_shares = shares(items.iter().map(|item| &item.pairs));
        let worth = worth_of_words(&word_shares, &vocabulary);
        let citing = sum(items.iter().map(|item| &item.files));
        let mut postings: Vec<Posting> = Vec::new();
        for (number, (item, shares)) in (0..=u16::MAX).zip(items.iter().zip(&pair_shares)) {
            let title = unit(map(&item.title, |term, _| worth[&term]));
            let words = map(&item.words, |term, count| {
                count.powf(COUNT_POWER) * worth[&term]
            });
            let pairs = map(&item.pairs, |term, count| {
                f32::from(count > 1.0) * shares[&term] * count / (count + PAIR_SATURATION)
            });
            let files = map(&item.files, |term, _| citing[&term].recip());
            let mut text: Weights = [unit(words), pairs, files]
                .into_iter()
                .flat_map(heaviest)
                .collect();
            for term in title.keys() {
                text.entry(*term).or_default();
            }
            let byte = |weight: f32| (weight * 255.0).round() as u8;
            postings.extend(text.into_iter().map(|(term, weight)| Posting {
                term,
                item: number,
                text: byte(weight),
                title: title.get(&term).copied().map_or(0, byte),
            }));
        }
        Self {
            keys: sources.into_iter().map(|source| source.key).collect(),
            postings: Postings::of(postings),
        }
    }
}

impl Counts {
    fn of(source: &Source, vocabulary: &mut Vocabulary) -> Self {
        let mut counts = Self::default();
        let body = text::head(&source.text, MAX_TEXT_BYTES);
        let title = vocabulary.terms(&source.title);
        for (terms, counts, count) in [
            (&title.words, &mut counts.words, TITLE_COUNT),
            (&title.pairs, &mut counts.pairs, TITLE_COUNT),
        ] {
            counts.extend(terms.iter().map(|found| (found.term, count)));
        }
        counts.title.clone_from(&counts.words);
        let text = vocabulary.terms(body);
        for (terms, counts) in [
            (text.words, &mut counts.words),
            (text.pairs, &mut counts.pairs),
        ] {
            for found in terms {
                *counts.entry(found.term).or_default() += 1.0;
            }
        }
        counts.files = term::files(body).map(|(term, _)| (term, 1.0)).collect();
        counts
    }
}

fn map(weights: &Weights, weigh: impl Fn(Term, f32) -> f32) -> Weights {
    let pairs = weights.iter();
    pairs
        .map(|(term, old)| (*term, weigh(*term, *old)))
        .collect()
}

fn sum<'a>(items: impl Iterator<Item = &'a Weights>) -> Weights {
    let mut totals = Weights::default();
    for (term, weight) in items.flatten() {
        *totals.entry(*term).or_default() += weight;
    }
    totals
}

/// Each item's share in the use of each of its terms, allowing for its length.
fn shares<'a>(items: impl Iterator<Item = &'a Weights>) -> Vec<Weights> {
    let rates = items.map(|counts| {
        let length = counts.values().sum::<f32>() + LENGTH_PRIOR;
        map(counts, |_, count| count / length)
    });
    let rates: Vec<Weights> = rates.collect();
    let totals = sum(rates.iter());
    let share = |rates| map(rates, |term, rate| rate / totals[&term]);
    rates.iter().map(share).collect()
}

/// A word is worth less the more evenly the items use it, and the more ordinary it is.
fn worth_of_words(shares: &[Weights], vocabulary: &Vocabulary) -> Weights {
    let mut worth = Weights::default();
    let most_entropy = (shares.len() as f32).ln_1p();
    for (term, share) in shares.iter().flatten() {
        *worth.entry(*term).or_insert(1.0 + SHARED_WORTH) += share * share.ln() / most_entropy;
    }
    let rarities: Weights = (vocabulary.words.iter())
        .map(|word| (word.term, lexicon::rarity(&word.stem)))
        .collect();
    map(&worth, |term, worth| worth * rarities[&term].sqrt())
}

/// Scaled to length 1.
fn unit(weights: Weights) -> Weights {
    let length = weights.values().map(|own| own * own).sum::<f32>().sqrt();
    map(&weights, |_, weight| weight / length)
}

fn heaviest(weights: Weights) -> Vec<(Term, f32)> {
    let mut kept: Vec<(Term, f32)> = weights.into_iter().filter(|own| own.1 > 0.0).collect();
    kept.sort_unstable_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
    kept.truncate(MAX_TERMS);
    kept
}
