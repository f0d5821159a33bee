//! The uses of rejected options that a tree already has.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::index::Index;
use super::uses;
use crate::guard::change::{Change, Content};
use crate::manifest::format::Format;
use crate::store::{Decision, Project};
use crate::tree;

const BATCH: usize = 64;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UseInTree {
    pub file: String,
    pub line: usize,
    /// Its place among the decisions that were asked about.
    pub decision: usize,
    /// Its place in that decision's `rejected`.
    pub option: usize,
}

/// Every use, in order, whatever the status or level of each decision. It stops reading after
/// `patience`, and says whether it got to the end.
pub fn uses_in_tree(
    project: &Project,
    decisions: &[&Decision],
    patience: Option<Duration>,
) -> (Vec<UseInTree>, bool) {
    let start = Instant::now();
    let enforced = |(position, own): (usize, &&Decision)| Decision {
        position,
        enforce: None,
        ..(*own).clone()
    };
    let index = Index::of_rejections(&Vec::from_iter(decisions.iter().enumerate().map(enforced)));
    if index.is_empty() {
        return (Vec::new(), true);
    }
    let in_file = |path: &String| {
        // A file with no extension may be a script.
        let content = match Format::of(path, "#!/bin/sh").is_some_and(Format::has_content) {
            true => Content::read(&project.root.join(path)),
            false => Content::Text(String::new()),
        };
        let change = Change::between(&project.root, path, Content::Absent, content);
        let mut found = Vec::new();
        for usage in uses::in_change(&index, &project.root, &change) {
            found.extend(usage.added.iter().map(|used| UseInTree {
                file: path.clone(),
                line: used.line,
                decision: usage.watch.position,
                option: used.option,
            }));
        }
        found
    };
    let mut files = tree::files_under(&project.root, "").peekable();
    let mut found = Vec::new();
    while files.peek().is_some() && patience.is_none_or(|limit| start.elapsed() < limit) {
        let batch: Vec<String> = files.by_ref().take(BATCH).collect();
        found.par_extend(batch.par_iter().flat_map_iter(in_file));
    }
    found.sort_unstable();
    found.dedup();
    (found, files.peek().is_none())
}
