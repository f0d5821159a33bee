//! What git says of the work: the latest commits, and what is not committed yet.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{MAX_AREAS, Shown, short};
use crate::store::project::STORE_NAMES;
use crate::sys::git::Checkout;

const MAX_COMMITS: usize = 8;
const MAX_STAT_FILES: usize = 10;
const MAX_UNCOMMITTED: usize = 15;
/// `src/billing`, not `src/billing/tax/rates`.
const FOLDER_DEPTH: usize = 2;

#[derive(Debug, Default, Serialize)]
pub struct History {
    pub commits: Vec<String>,
    /// Where the commits and the uncommitted work are, the busiest first.
    pub folders: Vec<String>,
    pub last_commit: Shown<FileStat>,
    pub lines_added: u64,
    pub lines_removed: u64,
    /// Lines of `git status --short`. `None` outside git.
    pub uncommitted: Option<Shown<String>>,
}

#[derive(Debug, Default, Serialize)]
pub struct FileStat {
    pub file: String,
    pub added: u64,
    pub removed: u64,
}

impl History {
    pub fn of(checkout: &Checkout) -> Self {
        let log = |count: usize, listing: &str| {
            let options = [
                "--format=%x01%h %as %s",
                "-z",
                "--no-renames",
                "--no-show-signature",
                "--no-textconv",
            ];
            let count = format!("--max-count={count}");
            // A repository with no commit has no log.
            checkout
                .run(
                    [
                        &["log", &count, listing, "--first-parent", "-m"],
                        &options[..],
                    ]
                    .concat(),
                )
                .unwrap_or_default()
        };
        // Counting lines reads every changed file, so only the last commit gets it.
        let ((recent, latest), changes) = rayon::join(
            || (log(MAX_COMMITS, "--name-only"), log(1, "--numstat")),
            || checkout.status(&[]).ok(),
        );
        let commits = || {
            recent
                .split('\u{1}')
                .skip(1)
                .map(|record| record.split('\0'))
        };
        let committed = commits()
            .flat_map(|parts| parts.skip(1))
            .map(str::trim_start);
        let folders =
            busiest(committed.chain(changes.iter().flatten().filter_map(|line| line.get(3..))));
        let mut last: Vec<FileStat> = latest.split('\0').skip(1).filter_map(file_stat).collect();
        last.sort_by_key(|stat| Reverse(stat.added + stat.removed));
        Self {
            commits: commits()
                .filter_map(|mut parts| parts.next())
                .map(short)
                .collect(),
            folders,
            lines_added: last.iter().map(|stat| stat.added).sum(),
            lines_removed: last.iter().map(|stat| stat.removed).sum(),
            last_commit: Shown::first(MAX_STAT_FILES, last),
            uncommitted: changes
                .map(|lines| Shown::first(MAX_UNCOMMITTED, lines.iter().map(|line| short(line)))),
        }
    }
}

fn file_stat(line: &str) -> Option<FileStat> {
    let mut fields = line.trim_start().splitn(3, '\t');
    // A binary file has dashes for its counts.
    let mut number = || Some(fields.next()?.parse().unwrap_or(0));
    Some(FileStat {
        added: number()?,
        removed: number()?,
        file: short(fields.next()?),
    })
}

fn busiest<'a>(files: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let is_store = |file: &&str| file.split('/').any(|name| STORE_NAMES.contains(&name));
    for file in files.filter(|file| !is_store(file)) {
        if let Some((end, _)) = file.match_indices('/').take(FOLDER_DEPTH).last() {
            *counts.entry(&file[..=end]).or_default() += 1;
        }
    }
    let mut folders: Vec<(&str, usize)> = counts.into_iter().collect();
    folders.sort_by_key(|(_, count)| Reverse(*count));
    folders
        .iter()
        .take(MAX_AREAS)
        .map(|(folder, _)| short(folder))
        .collect()
}
