//! The uses of rejected options that a tree already has.

use std::time::{Duration, Instant};

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

use super::index::{Index, watches};
use super::uses;
use crate::guard::change::{Change, Content};
use crate::manifest::format::Format;
use crate::store::{Decision, Project};
use crate::sys::words::squeeze;
use crate::tree;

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
    let mut watches = watches(&Vec::from_iter(decisions.iter().enumerate().map(enforced)));
    watches.retain(|watch| !watch.options.is_empty());
    if watches.is_empty() {
        return (Vec::new(), true);
    }
    // For a few names, this turns a file away far sooner than the index does.
    let options = watches.iter().flat_map(|watch| &watch.options);
    let names = AhoCorasick::new(options.flat_map(|own| own.needles())).ok();
    let has_name = |text: &str| {
        names
            .as_ref()
            .is_none_or(|own| own.is_match(&squeeze(text)))
    };
    let index = Index::of_watches(watches.clone());
    let in_file = |path: String| {
        // A file with no extension may be a script.
        let format = Format::of(&path, "#!/bin/sh");
        let is_wanted = |format: Format| {
            format.has_content() && watches.iter().any(|own| own.reads_format(format))
        };
        let content = match format.is_some_and(is_wanted) {
            true => Content::read(&project.root.join(&path)),
            false => Content::Text(String::new()),
        };
        if !has_name(&path) && !content.as_text().is_some_and(has_name) {
            return Vec::new();
        }
        let change = Change::between(&project.root, &path, Content::Absent, content);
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
    let mut is_complete = true;
    let in_time = |_: &String| {
        is_complete = patience.is_none_or(|limit| start.elapsed() < limit);
        is_complete
    };
    let files = tree::files_under(&project.root, "").take_while(in_time);
    let mut found: Vec<UseInTree> = files.par_bridge().flat_map_iter(in_file).collect();
    found.sort_unstable();
    found.dedup();
    (found, is_complete)
}
