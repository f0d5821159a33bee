//! Looks for many words at once in the project's code.

use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Tree;
use crate::store::project::STORE_NAMES;
use crate::sys::relative::extension;
use crate::sys::words::listed;

/// Only so much of one file is searched.
const MAX_FILE_BYTES: u64 = 2 << 20;
/// Documents repeat each other's stale words, so they are no evidence.
const NOT_CODE: &str = "md mdx mdc markdown rst adoc jsonl log png jpg jpeg gif webp ico pdf zip gz \
    woff woff2 ttf mp3 mp4 mov wasm jar bin db sqlite map";

pub fn is_code(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    !STORE_NAMES.contains(&top)
        && !extension(path).is_some_and(|extension| listed(NOT_CODE, extension))
}

/// Those of `words` that no code holds. Empty when not all the code can be searched.
pub fn absent<'a>(tree: &Tree, words: impl IntoIterator<Item = &'a str>) -> FxHashSet<&'a str> {
    let words: Vec<&str> = FxHashSet::from_iter(words).into_iter().collect();
    let searcher = AhoCorasick::new(&words).ok();
    let Some(searcher) = searcher.filter(|_| tree.is_complete && !tree.is_sparse) else {
        return FxHashSet::default();
    };
    let found: Vec<AtomicBool> = words.iter().map(|_| AtomicBool::new(false)).collect();
    let left = AtomicUsize::new(words.len());
    let files: Vec<&str> = tree.files().filter(|file| is_code(file)).collect();
    let root = &tree.root;
    files
        .par_iter()
        .try_for_each_init(Vec::new, |content, file| {
            (left.load(Relaxed) > 0).then_some(())?;
            content.clear();
            // What cannot be read holds nothing.
            let _ = read_into(content, &root.join(file));
            for hit in searcher.find_overlapping_iter(content.as_slice()) {
                if stands_alone(content, hit.range())
                    && !found[hit.pattern().as_usize()].swap(true, Relaxed)
                {
                    left.fetch_sub(1, Relaxed);
                }
            }
            Some(())
        });
    let unfound = words
        .into_iter()
        .zip(found)
        .filter(|(_, found)| !found.load(Relaxed));
    unfound.map(|(word, _)| word).collect()
}

fn stands_alone(content: &[u8], span: std::ops::Range<usize>) -> bool {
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
