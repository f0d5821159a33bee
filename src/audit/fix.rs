//! The repairs that `audit --fix` makes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::document::Document;
use crate::sys::{files, paths};

/// One replacement within a line.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Edit {
    pub file: String,
    pub line: usize,
    /// In bytes, from the start of the line.
    #[serde(skip)]
    column: usize,
    pub old: String,
    pub new: String,
}

impl Edit {
    /// `None` where the text is not the file's own, or `new` could not stand in its place as it is.
    pub fn new(document: &Document, span: &Range<usize>, new: String) -> Option<Self> {
        let (line, column) = document.place_of(span.start);
        let is_plain = |letter: char| letter.is_alphanumeric() || "/._-@+".contains(letter);
        (document.is_verbatim() && !document.is_memory() && new.chars().all(is_plain)).then(|| {
            Self {
                file: document.file.clone(),
                line,
                column,
                old: document.text[span.clone()].to_owned(),
                new,
            }
        })
    }
}

/// Makes `edits`, and returns those that it made. One whose line has changed since is left out.
pub fn apply(root: &Path, edits: &[Edit]) -> Result<Vec<Edit>> {
    let mut by_file: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
    for edit in edits {
        by_file.entry(&edit.file).or_default().push(edit);
    }
    let mut made = Vec::new();
    for (file, mut edits) in by_file {
        edits.sort_unstable();
        files::update(&paths::inside(root, file)?, |text| {
            let text = text.with_context(|| format!("{file} is gone"))?;
            Ok(edited(text, &edits, &mut made))
        })?;
    }
    Ok(made)
}

fn edited(text: &str, edits: &[&Edit], made: &mut Vec<Edit>) -> String {
    let ends_line = |(at, end): &(usize, &str)| *end == "\n" || !text[at + 1..].starts_with('\n');
    let breaks = text.match_indices(['\n', '\r']).filter(ends_line);
    let starts: Vec<usize> = std::iter::once(0)
        .chain(breaks.map(|(at, _)| at + 1))
        .collect();
    let (mut result, mut from) = (String::new(), 0);
    for edit in edits {
        let Some(start) = starts.get(edit.line - 1).map(|line| line + edit.column) else {
            continue;
        };
        let end = start + edit.old.len();
        if start >= from && text.get(start..end) == Some(&edit.old) {
            result.extend([&text[from..start], &edit.new]);
            from = end;
            made.push((*edit).clone());
        }
    }
    result + &text[from..]
}
