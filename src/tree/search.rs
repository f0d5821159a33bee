//! Looks for many words at once in the project's code.

use std::io::Read;
use std::iter::successors;
use std::ops::Range;
use std::path::Path;

use aho_corasick::{AhoCorasick, Input, MatchKind};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Tree;
use crate::store::project::STORE_NAMES;
use crate::sys::relative::extension;
use crate::sys::words::listed;

/// Only so much of one file is searched.
const MAX_FILE_BYTES: u64 = 2 << 20;
const ROUNDS: usize = 16;
/// Documents repeat each other's stale words, so they are no evidence.
const NOT_CODE: &str = "md mdx mdc markdown rst adoc jsonl log png jpg jpeg gif webp ico pdf zip gz \
    woff woff2 ttf mp3 mp4 mov wasm jar bin db sqlite map";

pub fn is_code(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    !STORE_NAMES.contains(&top)
        && !extension(path).is_some_and(|extension| listed(NOT_CODE, extension))
}

/// Finds every place where any of some words starts, even inside another.
pub struct Finder<'a> {
    /// A search for the leftmost match can use vector instructions; one for overlapping matches cannot.
    longest: AhoCorasick,
    /// For each word, those that it starts with, itself among them.
    starts: Vec<Vec<&'a str>>,
}

impl<'a> Finder<'a> {
    pub fn of(words: &FxHashSet<&'a str>) -> Option<Self> {
        let starts = |word: &&str| {
            let ends = 1..=word.len();
            ends.filter_map(|end| words.get(word.get(..end)?).copied())
                .collect()
        };
        let mut builder = AhoCorasick::builder();
        Some(Self {
            longest: builder
                .match_kind(MatchKind::LeftmostLongest)
                .build(words)
                .ok()?,
            starts: words.iter().map(starts).collect(),
        })
    }

    pub fn find(&self, text: &[u8]) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let from = move |at: usize| {
            (at < text.len()).then(|| self.longest.find(Input::new(text).range(at..)))?
        };
        let hits = successors(from(0), move |last| from(last.start() + 1));
        hits.flat_map(|hit| {
            let words = self.starts[hit.pattern()].iter();
            words.map(move |word| (*word, hit.start()..hit.start() + word.len()))
        })
    }
}

/// Those of `words` that no code holds. Empty when not all the code can be searched.
pub fn absent<'a>(tree: &Tree, words: impl IntoIterator<Item = &'a str>) -> FxHashSet<&'a str> {
    let mut absent = FxHashSet::from_iter(
        words
            .into_iter()
            .filter(|_| tree.is_complete && !tree.is_sparse),
    );
    let files: Vec<&str> = tree.files().filter(|file| is_code(file)).collect();
    // Most words turn up early, and the fewer that are left, the faster the search. Each round takes
    // files from all over the tree.
    for round in 0..ROUNDS {
        let Some(finder) = Finder::of(&absent).filter(|_| !absent.is_empty()) else {
            return FxHashSet::default();
        };
        let root = &tree.root;
        let search = |content: &mut Vec<u8>, file: &&str| {
            content.clear();
            // What cannot be read holds nothing.
            let _ = read_into(content, &root.join(file));
            let hits = finder
                .find(content)
                .filter(|(_, span)| stands_alone(content, span));
            FxHashSet::from_iter(hits.map(|(word, _)| word))
        };
        let share = files.par_iter().skip(round).step_by(ROUNDS);
        let found: Vec<&str> = share.map_init(Vec::new, search).flatten_iter().collect();
        for word in found {
            absent.remove(word);
        }
    }
    absent
}

fn stands_alone(content: &[u8], span: &Range<usize>) -> bool {
    let joins = |at: usize| content.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let runs_on = |inner: usize, outer: usize| joins(inner) && joins(outer);
    !runs_on(span.start, span.start.wrapping_sub(1)) && !runs_on(span.end - 1, span.end)
}

fn read_into(content: &mut Vec<u8>, path: &Path) -> std::io::Result<()> {
    if path.symlink_metadata()?.is_file() {
        std::fs::File::open(path)?
            .take(MAX_FILE_BYTES)
            .read_to_end(content)?;
    }
    Ok(())
}
