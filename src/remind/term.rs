//! Stems and phrases as the numbers that the index files them under.

use serde::{Deserialize, Serialize};

use crate::sys;

/// The most words in a phrase of the lexicon.
const MAX_PHRASE_WORDS: usize = 4;

/// The hash of a stem or a phrase.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(u32);

impl Term {
    pub fn of(stem: &str) -> Self {
        Self(sys::hash(stem) as u32)
    }

    pub fn phrase(terms: impl IntoIterator<Item = Self>) -> Option<Self> {
        terms.into_iter().reduce(Self::then)
    }

    pub fn then(self, next: Self) -> Self {
        Self(self.0.rotate_left(7).wrapping_mul(0x9e37_79b1) ^ next.0)
    }
}

impl From<Term> for u32 {
    fn from(term: Term) -> Self {
        term.0
    }
}

/// Every word and short phrase in `terms`, with the places that it spans.
pub fn phrases(terms: &[Term]) -> impl Iterator<Item = (std::ops::Range<usize>, Term)> {
    (0..terms.len()).flat_map(move |start| {
        let mut phrase: Option<Term> = None;
        (start..terms.len().min(start + MAX_PHRASE_WORDS)).map(move |last| {
            let grown = phrase.map_or(terms[last], |phrase| phrase.then(terms[last]));
            (start..last + 1, *phrase.insert(grown))
        })
    })
}

/// The file names in `text`, each also with its folder.
pub fn files(text: &str) -> impl Iterator<Item = (Term, &str)> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && !"_.@/-".contains(letter);
    let paths = text.split(is_gap).map(|word| word.trim_end_matches('.'));
    let paths = paths.filter(|path| {
        path.rsplit_once('.').is_some_and(|(stem, extension)| {
            stem.ends_with(char::is_alphanumeric)
                && extension.starts_with(char::is_alphabetic)
                && extension.chars().all(char::is_alphanumeric)
        })
    });
    paths.flat_map(|path| {
        let starts = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        let names = starts.take(2).map(|start| &path[start..]);
        names.map(|name| (Term::of(&name.to_lowercase()), name))
    })
}

impl From<u32> for Term {
    fn from(hash: u32) -> Self {
        Self(hash)
    }
}
