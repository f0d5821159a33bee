//! What a turn has been about so far. It is kept between hooks, so it holds no text: only the
//! hashes of those terms that the store has too.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::index::Texts;
use super::postings::Posting;
use super::weights::Features;
use crate::remind::guidance::{Cause, Key};
use crate::remind::step::Step;
use crate::remind::term::{self, Term};
use crate::remind::words::{Found, Vocabulary};
use crate::sys::text;

/// Only the start of a long text is read.
const MAX_TEXT_BYTES: usize = 6000;
/// A long turn moves on, so its oldest terms are dropped.
const MAX_TERMS: usize = 250;
/// Added to a bag's length, so that one shared word in three is not yet a sure sign.
const LENGTH_PRIOR: f32 = 20.0;
/// Added to the number of items when their mean is taken, so that the only item can match.
const ITEMS_PRIOR: f32 = 0.8;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Sort {
    Prompt,
    /// Edited paths, commands and what the model says that they are for.
    Actions,
    Written,
    Pairs,
    Files,
}

impl Sort {
    const ALL: [Self; 5] = [
        Self::Prompt,
        Self::Actions,
        Self::Written,
        Self::Pairs,
        Self::Files,
    ];

    /// The places in `Features` of a match in the text, and of one in the title.
    fn features(self) -> (usize, Option<usize>) {
        match self {
            Self::Prompt => (0, Some(1)),
            Self::Actions => (2, Some(3)),
            Self::Written => (4, None),
            Self::Pairs => (5, None),
            Self::Files => (6, None),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Bag {
    terms: Vec<Term>,
    /// With the terms that the store does not have.
    length: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    bags: [Bag; Sort::ALL.len()],
    /// What the turn has called for already, or its prompt has ruled out.
    pub settled: Vec<Key>,
    /// The prompt opted out of topics.
    pub is_off: bool,
    /// The terms that this process has seen, with where `vocabulary` has their words.
    #[serde(skip)]
    seen: FxHashMap<Term, Found>,
    #[serde(skip)]
    vocabulary: Vocabulary,
    #[serde(skip)]
    file_names: Vec<(Term, String)>,
    /// Those of the terms in the bags, in order.
    #[serde(skip)]
    postings: Vec<Posting>,
}

impl Work {
    /// Returns whether the step brought any new term that the store has.
    pub fn add(&mut self, step: &Step, texts: &Texts) -> bool {
        let mut found: [Vec<Term>; Sort::ALL.len()] = Default::default();
        for (sort, text) in [
            (Some(Sort::Prompt), &step.prompt),
            (Some(Sort::Actions), &step.actions),
            (Some(Sort::Written), &step.written),
            // The model reads far more than it works on, so the single words of a path mislead.
            (None, &step.read),
        ] {
            let text = text::head(text, MAX_TEXT_BYTES);
            let terms = self.vocabulary.terms(text);
            let words = sort.map(|sort| (sort, terms.words));
            for (sort, terms) in words.into_iter().chain([(Sort::Pairs, terms.pairs)]) {
                found[sort as usize].extend(terms.iter().map(|own| own.term));
                self.seen
                    .extend(terms.into_iter().map(|own| (own.term, own)));
            }
            if sort != Some(Sort::Written) {
                for (term, name) in term::files(text) {
                    found[Sort::Files as usize].push(term);
                    self.file_names.push((term, name.to_owned()));
                }
            }
        }
        let old = self.bags.iter().map(|bag| &bag.terms);
        let all = Vec::from_iter(found.iter().chain(old).flatten().copied());
        self.postings = texts.postings.find(&in_order(all));
        self.postings
            .retain(|own| usize::from(own.item) < texts.keys.len());
        let mut has_grown = false;
        for (bag, terms) in self.bags.iter_mut().zip(found) {
            let (mut known, old) = (in_order(terms), in_order(bag.terms.clone()));
            known.retain(|term| old.binary_search(term).is_err());
            bag.length += known.len();
            known.retain(|term| postings_of(&self.postings, *term).next().is_some());
            has_grown |= !known.is_empty();
            let excess = (bag.terms.len() + known.len()).saturating_sub(MAX_TERMS);
            let dropped = excess.min(bag.terms.len());
            bag.length -= bag.length * dropped / (bag.terms.len() + known.len()).max(1);
            bag.terms.drain(..dropped);
            bag.terms.extend(known);
        }
        has_grown
    }

    /// For each item, how much more it has in common with the work than the average item has.
    pub fn features(&self, texts: &Texts) -> Vec<Features> {
        let mut items = vec![Features::default(); texts.keys.len()];
        for (sort, bag) in Sort::ALL.into_iter().zip(&self.bags) {
            let ((in_text, in_title), scale) = (sort.features(), bag.scale(sort));
            for posting in bag
                .terms
                .iter()
                .flat_map(|term| postings_of(&self.postings, *term))
            {
                let item = &mut items[posting.item as usize];
                item[in_text] += f32::from(posting.text) * scale;
                if let Some(in_title) = in_title {
                    item[in_title] += f32::from(posting.title) * scale;
                }
            }
        }
        let (mut mean, count) = (Features::default(), items.len() as f32 + ITEMS_PRIOR);
        for item in &mut items {
            let files = &mut item[Sort::Files.features().0];
            *files = files.ln_1p();
            (mean.iter_mut().zip(*item)).for_each(|(mean, value)| *mean += value / count);
        }
        for item in &mut items {
            (item.iter_mut().zip(mean)).for_each(|(value, mean)| *value -= mean);
        }
        items
    }

    /// The terms that speak for an item, the weightiest first. Those of an earlier hook are unknown.
    pub fn causes(&self, item: usize) -> Vec<Cause> {
        let mut causes: Vec<(u32, Cause)> = Vec::new();
        for (sort, bag) in Sort::ALL.into_iter().zip(&self.bags) {
            causes.extend(bag.terms.iter().filter_map(|term| {
                let posting =
                    postings_of(&self.postings, *term).find(|own| own.item as usize == item)?;
                let word = match self.file_names.iter().find(|own| own.0 == *term) {
                    Some((_, name)) => name.clone(),
                    None => self.vocabulary.spelling(self.seen.get(term)?),
                };
                let via = match sort {
                    Sort::Files => "cited file",
                    _ if posting.title > 0 => "title",
                    _ => "text",
                };
                let weight = u32::from(posting.text) + u32::from(posting.title);
                Some((weight, Cause::new(&word, via)))
            }));
        }
        causes.sort_by(|one, other| other.0.cmp(&one.0).then(one.1.word.cmp(&other.1.word)));
        causes.dedup();
        causes.into_iter().map(|(_, cause)| cause).collect()
    }

    /// Each term with how surely it shows the topic.
    pub fn terms(&self) -> FxHashMap<Term, f32> {
        let seen = self.seen.keys().map(|term| (*term, 1.0));
        let mut terms: FxHashMap<Term, f32> = seen.collect();
        for (sort, weight) in [
            (Sort::Written, 0.4),
            (Sort::Actions, 0.7),
            (Sort::Pairs, 0.7),
            (Sort::Prompt, 1.0),
        ] {
            let own = self.bags[sort as usize].terms.iter();
            terms.extend(own.map(|term| (*term, weight)));
        }
        terms
    }
}

impl Bag {
    /// From a posting's weight to its part in a feature. A long paste shares words with everything.
    fn scale(&self, sort: Sort) -> f32 {
        match sort {
            Sort::Files => 1.0 / 255.0,
            _ => 1.0 / 255.0 / (self.length as f32 + LENGTH_PRIOR).sqrt(),
        }
    }
}

fn in_order(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn postings_of(all: &[Posting], term: Term) -> impl Iterator<Item = &Posting> {
    let rest = &all[all.partition_point(|own| own.term < term)..];
    rest.iter().take_while(move |own| own.term == term)
}
