//! One pass over the commits, for what was deleted and when each document changed.

use git2::{Oid, Repository, Sort};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::changes::Differ;
use crate::state::State;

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
    /// Each change to a Markdown file, and its commit.
    pub edits: Vec<(String, String)>,
}

impl Summary {
    /// The history of `head`. Only the commits made since the last call are read.
    pub fn up_to(head: Oid, repository: &Repository, prefix: &str, state: &State) -> Option<Self> {
        let key = u64::from(repository.is_shallow());
        let known = state.load::<Self>(CACHE, key).and_then(|summary| {
            let tip = summary.head.parse().ok()?;
            let leads_here = tip == head || repository.graph_descendant_of(head, tip).ok()?;
            leads_here.then_some((tip, summary))
        });
        let mut commits = repository.revwalk().ok()?;
        commits.set_sorting(Sort::TIME | Sort::TOPOLOGICAL).ok()?;
        commits.push(head).ok()?;
        let older = match known {
            Some((tip, summary)) if tip == head => return Some(summary),
            Some((tip, summary)) => commits.hide(tip).ok().map(|()| summary)?,
            None => Self::default(),
        };
        let commits: Vec<Oid> = commits.map_while(Result::ok).take(MAX_COMMITS).collect();
        let folder = repository.path();
        let runs: Vec<Self> = commits
            .par_chunks(COMMITS_A_RUN)
            .map(|run| Some(Self::of_run(&Repository::open(folder).ok()?, run, prefix)))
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

    fn of_run(repository: &Repository, commits: &[Oid], prefix: &str) -> Self {
        let mut summary = Self {
            commits: commits.len(),
            ..Self::default()
        };
        let mut differ = Differ::new(repository);
        for commit in commits
            .iter()
            .filter_map(|id| repository.find_commit(*id).ok())
        {
            // A merge repeats the changes of the commits that it brings in.
            if commit.parent_count() > 1 {
                continue;
            }
            for change in differ.changes_in(&commit, prefix) {
                if change.new.is_none() {
                    summary
                        .deletions
                        .push((change.path, commit.id().to_string()));
                } else if change.path.ends_with(".md") {
                    summary.edits.push((change.path, commit.id().to_string()));
                }
            }
        }
        summary
    }
}
