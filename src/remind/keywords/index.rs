//! Everything that matching needs from the store and the lexicon, worked out ahead of the prompt.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::document::{Document, Field};
use super::weights;
use crate::remind::guidance::Kind;
use crate::remind::lexicon;
use crate::remind::term::{self, Term};
use crate::remind::words::{Split, Vocabulary};
use crate::state::packed::{PackedList, Table};

/// Only the start of a long text is evidence of its subject.
const MAX_ENTRY_WORDS: usize = 400;
pub(super) const MIN_TYPO_LETTERS: usize = 5;

/// One keyword, tag, title or the like.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Entry {
    pub number: u32,
    pub document: u32,
    pub field: Field,
    /// Its distinct words.
    pub length: u16,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Posting {
    pub entry: Entry,
    /// The term is a camelCase word of the entry, whole.
    pub compound: bool,
}

/// What the lexicon says of a word or phrase.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Sense {
    Everyday,
    Common,
    /// It brings up a concept, this surely (in percent).
    Cue {
        concept: u16,
        sureness: u8,
    },
    Aside,
    Idiom,
    /// A place in `Index::english`.
    Translation(u16),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Index {
    pub(super) kinds: Vec<Kind>,
    pub(super) postings: Table<Posting>,
    pub(super) senses: Table<Sense>,
    /// For each concept, its first name and its documents with how firmly they belong (in percent).
    pub(super) concepts: PackedList<(String, Vec<(u32, u8)>)>,
    /// Decisions, each with a domain whose keyword is its tag.
    pub(super) links: Vec<(u32, u32)>,
    pub(super) english: PackedList<String>,
    /// What a typing mistake can be repaired to: for each first letter, words between spaces.
    pub(super) spellings: Vec<(char, String)>,
}

impl Index {
    pub fn build(documents: &[Document<'_>]) -> Self {
        let mut builder = Builder::default();
        builder.add_concepts();
        for (number, document) in documents.iter().enumerate() {
            for (field, text) in &document.entries {
                builder.add_entry(number as u32, document.kind, *field, text);
            }
        }
        builder.finish(documents)
    }

    pub(super) fn rarity(&self, term: Term) -> f32 {
        let listed = self.senses.get(term).iter().find_map(|sense| match sense {
            Sense::Everyday => Some(lexicon::EVERYDAY),
            Sense::Common => Some(lexicon::COMMON),
            _ => None,
        });
        listed.unwrap_or(lexicon::RARE)
    }

    /// Whether the lexicon has it as a technical term.
    pub(super) fn is_cue(&self, term: Term) -> bool {
        self.senses
            .get(term)
            .iter()
            .any(|sense| matches!(sense, Sense::Cue { .. }))
    }
}

#[derive(Default)]
struct Builder {
    vocabulary: Vocabulary,
    entries: u32,
    postings: Vec<(Term, Posting)>,
    senses: Vec<(Term, Sense)>,
    /// The concepts that a phrase puts guidance in, each with whether it is a name of theirs.
    memberships: FxHashMap<Term, Vec<(usize, bool)>>,
    concepts: Vec<(String, FxHashMap<u32, f32>)>,
    /// Keywords of domains, and tags of decisions.
    keywords: FxHashMap<Term, Vec<u32>>,
    tags: Vec<(Term, u32)>,
    /// The words and phrases by which the store names its subjects.
    subjects: FxHashSet<Term>,
    spellings: FxHashSet<usize>,
}

impl Builder {
    fn term(&self, place: usize) -> Term {
        self.vocabulary.words[place].term
    }

    fn phrase(&mut self, text: &str) -> Option<(Term, Split)> {
        let split = self.vocabulary.split(text);
        Some((
            Term::phrase(split.words.iter().map(|place| self.term(*place)))?,
            split,
        ))
    }

    fn add_concepts(&mut self) {
        for (number, concept) in lexicon::concepts().enumerate() {
            let names = concept.names.iter().map(|name| (*name, true, false));
            for (text, is_name, ambiguous) in names.chain(
                concept
                    .cues
                    .iter()
                    .map(|(cue, ambiguous)| (*cue, false, *ambiguous)),
            ) {
                let Some((term, split)) = self.phrase(text) else {
                    continue;
                };
                let sureness = match split.words[..] {
                    _ if ambiguous => weights::AMBIGUOUS_CUE,
                    [only] if is_name => lexicon::rarity(&self.vocabulary.words[only].stem),
                    _ => 1.0,
                };
                self.senses.push((
                    term,
                    Sense::Cue {
                        concept: number as u16,
                        sureness: percent(sureness),
                    },
                ));
                self.spellings.extend(&split.words);
                if !ambiguous {
                    self.memberships
                        .entry(term)
                        .or_default()
                        .push((number, is_name));
                }
            }
            self.concepts
                .push((concept.names[0].to_owned(), FxHashMap::default()));
        }
    }

    fn add_entry(&mut self, document: u32, kind: Kind, field: Field, text: &str) {
        let mut split = self.vocabulary.split(text);
        split.words.truncate(MAX_ENTRY_WORDS);
        let mut content: Vec<usize> = split
            .words
            .iter()
            .copied()
            .filter(|place| !self.vocabulary.words[*place].is_stop())
            .collect();
        if content.is_empty() && field.is_trigger() {
            content.clone_from(&split.words);
        }
        let terms: BTreeSet<Term> = content.iter().map(|place| self.term(*place)).collect();
        let compounds: BTreeSet<Term> = split
            .compounds
            .iter()
            .map(|place| self.term(*place))
            .collect();
        let entry = Entry {
            number: self.entries,
            document,
            field,
            length: terms.len() as u16,
        };
        self.entries += 1;
        self.postings.extend(terms.iter().map(|term| {
            (
                *term,
                Posting {
                    entry,
                    compound: false,
                },
            )
        }));
        self.postings.extend(compounds.iter().map(|term| {
            (
                *term,
                Posting {
                    entry,
                    compound: true,
                },
            )
        }));
        if field != Field::Body {
            self.spellings
                .extend(content.iter().chain(&split.compounds));
        }
        let sequence: Vec<Term> = split.words.iter().map(|place| self.term(*place)).collect();
        match (Term::phrase(sequence.iter().copied()), field) {
            (Some(whole), Field::Name | Field::Keyword) => {
                self.keywords.entry(whole).or_default().push(document)
            }
            (Some(whole), Field::Tag) if kind == Kind::Decision => {
                self.tags.push((whole, document))
            }
            _ => {}
        }
        let phrases =
            term::phrases(&sequence).map(|(span, term)| (span.len() >= terms.len(), term));
        for (is_whole, term) in phrases.chain(compounds.iter().map(|term| (true, *term))) {
            if field != Field::Body {
                self.subjects.insert(term);
            }
            for (concept, is_name) in self.memberships.get(&term).into_iter().flatten() {
                let firmness = weights::membership(kind, field, *is_name, is_whole);
                if firmness > 0.0 {
                    let best = self.concepts[*concept].1.entry(document).or_default();
                    *best = best.max(firmness);
                }
            }
        }
    }

    fn finish(mut self, documents: &[Document<'_>]) -> Index {
        let stems = self
            .vocabulary
            .words
            .iter()
            .map(|word| word.stem.as_str())
            .chain(lexicon::ordinary_stems());
        for stem in stems.collect::<FxHashSet<&str>>() {
            match lexicon::rarity(stem) {
                lexicon::EVERYDAY => self.senses.push((Term::of(stem), Sense::Everyday)),
                lexicon::COMMON => self.senses.push((Term::of(stem), Sense::Common)),
                _ => {}
            }
        }
        let spellings = self.spellings_by_letter();
        let asides = lexicon::asides().map(|aside| (aside, Sense::Aside));
        for (text, sense) in asides.chain(lexicon::idioms().map(|idiom| (idiom, Sense::Idiom))) {
            let foreign = self
                .phrase(text)
                .filter(|(term, _)| !self.subjects.contains(term));
            self.senses.extend(foreign.map(|(term, _)| (term, sense)));
        }
        let mut english: Vec<String> = Vec::new();
        for (foreign, word) in lexicon::translations() {
            if english.last().is_none_or(|last| last != word) {
                english.push(word.to_owned());
            }
            let term = self
                .phrase(foreign)
                .map(|(term, _)| (term, Sense::Translation(english.len() as u16 - 1)));
            self.senses.extend(term);
        }
        let domains_of = |tag: &Term| self.keywords.get(tag).into_iter().flatten();
        let links = self
            .tags
            .iter()
            .flat_map(|(tag, decision)| domains_of(tag).map(|domain| (*decision, *domain)));
        let members = |members: FxHashMap<u32, f32>| {
            members
                .into_iter()
                .map(|(document, firmness)| (document, percent(firmness)))
                .collect()
        };
        Index {
            kinds: documents.iter().map(|document| document.kind).collect(),
            links: links
                .collect::<BTreeSet<(u32, u32)>>()
                .into_iter()
                .collect(),
            postings: self.postings.into_iter().collect(),
            senses: self.senses.into_iter().collect(),
            concepts: self
                .concepts
                .into_iter()
                .map(|(name, documents)| (name, members(documents)))
                .collect(),
            english: english.into_iter().collect(),
            spellings,
        }
    }

    fn spellings_by_letter(&self) -> Vec<(char, String)> {
        let words = self
            .spellings
            .iter()
            .map(|place| &self.vocabulary.words[*place]);
        let usable = words.filter(|word| {
            word.text.len() >= MIN_TYPO_LETTERS && word.text.is_ascii() && !word.is_stop()
        });
        let mut groups: Vec<(char, String)> = Vec::new();
        for word in usable
            .map(|word| word.text.as_str())
            .collect::<BTreeSet<&str>>()
        {
            match groups.last_mut() {
                Some((letter, group)) if word.starts_with(*letter) => group.extend([" ", word]),
                _ => groups.extend(word.chars().next().map(|letter| (letter, word.to_owned()))),
            }
        }
        groups
    }
}

fn percent(share: f32) -> u8 {
    (share * 100.0).round() as u8
}
