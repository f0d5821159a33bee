//! A prompt as the terms and concepts that it brings up.

use std::collections::BTreeMap;

use super::index::{Index, MIN_TYPO_LETTERS, Sense};
use super::weights;
use crate::remind::term::{self, Term};
use crate::remind::words::{Vocabulary, Word};

/// Past this many distinct words a prompt is a paste, and its odd words are no typing mistakes.
const MAX_REPAIRED_WORDS: usize = 400;
/// Paths into other people's code, of which only the package's name means anything.
const VENDOR_FOLDERS: [&str; 4] = ["node_modules/", "site-packages/", "/gems/", "/pkg/mod/"];

pub(super) struct Mention {
    /// As the prompt has it.
    pub typed: String,
    /// 1, or less for a word that is only in a stack trace or is a stop word.
    pub weight: f32,
}

#[derive(Default)]
pub(super) struct Query {
    pub terms: BTreeMap<Term, Mention>,
    /// For each concept, the cues that the prompt has, with their sureness as weight.
    pub cues: BTreeMap<u16, BTreeMap<Term, Mention>>,
    pub has_aside: bool,
    pub content_words: usize,
}

pub(super) struct Reading {
    pub word: Word,
    typed: String,
    term: Term,
    stop: bool,
}

impl Query {
    pub fn new(index: &Index, prompt: &str) -> Self {
        let mut vocabulary = Vocabulary::default();
        let mut lines = Vec::new();
        for line in prompt.lines() {
            let weight = if is_stack_frame(line) {
                weights::STACK_FRAME
            } else {
                1.0
            };
            lines.push((vocabulary.split(&without_vendor_paths(line)), weight));
        }
        let repairs = vocabulary.words.len() <= MAX_REPAIRED_WORDS;
        let readings: Vec<Reading> = vocabulary
            .words
            .into_iter()
            .map(|word| read(index, word, repairs))
            .collect();
        let mut query = Self::default();
        for (split, weight) in lines {
            let line: Vec<&Reading> = split.words.iter().map(|place| &readings[*place]).collect();
            query.add_line(index, &line, weight);
            for compound in split.compounds.iter().map(|place| &readings[*place]) {
                query.add_word(index, compound.term, &compound.typed, weight);
            }
        }
        query
    }

    fn add_line(&mut self, index: &Index, line: &[&Reading], weight: f32) {
        let terms: Vec<Term> = line.iter().map(|reading| reading.term).collect();
        let typed = |span: &std::ops::Range<usize>| {
            line[span.clone()]
                .iter()
                .map(|reading| reading.typed.as_str())
                .collect::<Vec<&str>>()
                .join(" ")
        };
        let known = term::phrases(&terms).map(|(span, term)| (span, term, index.senses.get(term)));
        let known: Vec<_> = known.filter(|(_, _, senses)| !senses.is_empty()).collect();
        let mut hidden = vec![false; line.len()];
        for (span, _, senses) in &known {
            if senses.iter().any(|sense| matches!(sense, Sense::Aside)) {
                self.has_aside = true;
                hidden[span.start..span.end]
                    .iter_mut()
                    .for_each(|hidden| *hidden |= span.len() > 1);
            }
            hidden[span.end - 1] |= senses.iter().any(|sense| matches!(sense, Sense::Idiom));
        }
        for (span, term, senses) in known.iter().filter(|(span, ..)| !hidden[span.start]) {
            self.add_cues(senses, *term, || typed(span), weight);
            for sense in senses {
                if let Sense::Translation(place) = sense
                    && let Some(english) = index.english.get(usize::from(*place))
                {
                    let english = Word::new(&english);
                    self.add_word(index, Term::of(&english.stem), &typed(span), weight);
                }
            }
        }
        for (place, reading) in line.iter().enumerate().filter(|(place, _)| !hidden[*place]) {
            self.content_words += usize::from(!reading.stop);
            let weight = if reading.stop {
                weight * weights::STOP_WORD
            } else {
                weight
            };
            if index.postings.contains(reading.term) {
                mention(
                    &mut self.terms,
                    reading.term,
                    || reading.typed.clone(),
                    weight,
                );
            }
            // "rate limit" finds the tag "ratelimit".
            if let Some(next) = line
                .get(place + 1)
                .filter(|next| !reading.stop && next.word.text.len() > 1)
            {
                let joined = Term::of(&[reading.word.text.as_str(), &next.word.stem].concat());
                if index.postings.contains(joined) {
                    mention(
                        &mut self.terms,
                        joined,
                        || typed(&(place..place + 2)),
                        weight,
                    );
                }
            }
        }
    }

    fn add_word(&mut self, index: &Index, term: Term, typed: &str, weight: f32) {
        mention(&mut self.terms, term, || typed.to_owned(), weight);
        self.add_cues(&index.senses.get(term), term, || typed.to_owned(), weight);
    }

    fn add_cues(&mut self, senses: &[Sense], term: Term, typed: impl Fn() -> String, weight: f32) {
        for sense in senses.iter().filter(|_| weight > weights::STACK_FRAME) {
            if let Sense::Cue { concept, sureness } = sense {
                mention(
                    self.cues.entry(*concept).or_default(),
                    term,
                    &typed,
                    f32::from(*sureness) / 100.0,
                );
            }
        }
    }
}

fn mention(
    mentions: &mut BTreeMap<Term, Mention>,
    term: Term,
    typed: impl FnOnce() -> String,
    weight: f32,
) {
    let mention = mentions.entry(term).or_insert_with(|| Mention {
        typed: typed(),
        weight,
    });
    mention.weight = mention.weight.max(weight);
}

pub(super) fn read(index: &Index, word: Word, repairs: bool) -> Reading {
    let (term, stop) = (Term::of(&word.stem), word.is_stop());
    let unknown = || !index.postings.contains(term) && !index.senses.contains(term);
    let repaired = (repairs && !stop && word.text.len() >= MIN_TYPO_LETTERS && unknown())
        .then(|| repair(index, &word.text));
    match repaired.flatten() {
        Some(meant) => Reading {
            term: Term::of(&meant.stem),
            word: meant,
            typed: word.text,
            stop,
        },
        None => Reading {
            typed: word.text.clone(),
            word,
            term,
            stop,
        },
    }
}

/// The word that `typed` is one slip away from: the store's if it has one, else the lexicon's.
fn repair(index: &Index, typed: &str) -> Option<Word> {
    let (_, group) = index
        .spellings
        .iter()
        .find(|(letter, _)| typed.starts_with(*letter))?;
    let singular = typed
        .strip_suffix('s')
        .filter(|singular| singular.len() > MIN_TYPO_LETTERS);
    let near = group.split(' ').filter(|meant| {
        is_slip(typed, meant) || singular.is_some_and(|typed| is_slip(typed, meant))
    });
    near.map(Word::new)
        .min_by_key(|meant| !index.postings.contains(Term::of(&meant.stem)))
}

/// Two letters swapped or one left out; in a longer word, where the result is unlikely to be
/// another real word, also one added or wrong. A letter added at the end makes another word.
fn is_slip(typed: &str, meant: &str) -> bool {
    let (typed, meant) = (typed.as_bytes(), meant.as_bytes());
    if typed.len().abs_diff(meant.len()) > 1 {
        return false;
    }
    let same = typed
        .iter()
        .zip(meant)
        .take_while(|(one, other)| one == other)
        .count();
    let long = typed.len() >= 8;
    match (&typed[same..], &meant[same..]) {
        ([a, b, rest @ ..], [c, d, other @ ..]) if a == d && b == c && rest == other => true,
        (rest, [_, other @ ..]) if rest == other => long || !rest.is_empty(),
        ([_, rest @ ..], other) if rest == other => typed.len() >= 7 && !rest.is_empty(),
        ([_, rest @ ..], [_, other @ ..]) => long && rest == other,
        _ => false,
    }
}

fn is_stack_frame(line: &str) -> bool {
    let trimmed = line.trim_start();
    trimmed.len() < line.len()
        && ["at ", "in ", "from ", "File \""]
            .iter()
            .any(|start| trimmed.starts_with(start))
}

fn without_vendor_paths(line: &str) -> std::borrow::Cow<'_, str> {
    if !VENDOR_FOLDERS.iter().any(|folder| line.contains(folder)) {
        return line.into();
    }
    let shortened = line.split(' ').map(|word| {
        let within = VENDOR_FOLDERS
            .iter()
            .find_map(|folder| word.rsplit_once(folder));
        within
            .and_then(|(_, path)| path.split('/').next())
            .unwrap_or(word)
    });
    shortened.collect::<Vec<&str>>().join(" ").into()
}
