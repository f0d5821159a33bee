//! One pass over the commits, for what was deleted and when each document changed.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::state::State;
use crate::sys::git::{Id, Repository, Step};

/// Older commits are not read.
pub const MAX_COMMITS: usize = 50_000;
/// Neighbouring commits share most of their objects, so each thread takes a long run.
const COMMITS_A_RUN: usize = 2000;
const CACHE: &str = "history";

/// What is kept of the history. Each list has the newest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    head: String,
    pub commits: usize,
    /// Each file that was ever deleted, and the last commit that did so.
    pub deletions: Vec<(String, String)>,
    /// Each change to a file that may hold instructions, and its commit.
    pub edits: Vec<(String, String)>,
}

impl Summary {
    /// The history of `head`. Only the commits made since the last call are read.
    pub fn up_to(head: Id, repository: &Repository, state: &State) -> Option<Self> {
        let key = u64::from(repository.is_shallow());
        let known = state.load::<Self>(CACHE, key).and_then(|summary| {
            let tip = summary.head.parse().ok()?;
            repository.leads_to(tip, head).then_some((tip, summary))
        });
        let (tip, older) = match known {
            Some((tip, summary)) if tip == head => return Some(summary),
            Some((tip, summary)) => (Some(tip), summary),
            None => (None, Self::default()),
        };
        let commits: Vec<Step> = repository.commits(head, tip)?.take(MAX_COMMITS).collect();
        let open = repository.opener();
        let runs: Vec<Self> = commits
            .par_chunks(COMMITS_A_RUN)
            .map(|run| Some(Self::of_run(&open()?, run)))
            .collect::<Option<_>>()?;
        let mut summary = Self {
            head: head.to_string(),
            ..Self::default()
        };
        let mut seen = FxHashSet::default();
        for run in runs.into_iter().chain([older]) {
            summary.commits += run.commits;
            summary.edits.extend(run.edits);
            let deletions = run.deletions.into_iter();
            summary
                .deletions
                .extend(deletions.filter(|(path, _)| seen.insert(path.clone())));
        }
        state.save(CACHE, key, &summary);
        Some(summary)
    }

    fn of_run(repository: &Repository, commits: &[Step]) -> Self {
        let mut summary = Self {
            commits: commits.len(),
            ..Self::default()
        };
        for step @ Step { commit, .. } in commits {
            for change in repository.changes_of(*step) {
                if change.new.is_none() {
                    summary.deletions.push((change.path, commit.to_string()));
                } else if [".md", ".mdc", "rules", "settings.json"]
                    .iter()
                    .any(|end| change.path.ends_with(end))
                {
                    summary.edits.push((change.path, commit.to_string()));
                }
            }
        }
        summary
    }
}
