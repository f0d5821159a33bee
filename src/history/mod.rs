//! What git remembers. History is what tells a reference that rotted from one that was only ever
//! an example.

pub mod moves;
pub mod walk;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::history::walk::Summary;
use crate::state::State;
use crate::sys::git::{Change, Id, Repository};
use crate::sys::relative::{file_name, join, parent};
use crate::tree::Tree;
use crate::tree::path_set::{Entry, PathSet};

/// Of a document that has changed more often, the oldest versions are not read.
const MAX_VERSIONS: usize = 300;
/// Projects move their instructions from one of these to the other.
const TWINS: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];

/// The commit that deleted a path; `None` if the deletion is not yet committed.
pub type Deletion = Option<Id>;

/// A document's text, and the commit that gave it that.
type Version = (Id, Rc<str>);

pub struct History<'a> {
    pub repository: &'a Repository,
    pub head: Id,
    pub commits: usize,
    /// The newest deletion first. A folder is listed once any file in it has been deleted.
    deleted: PathSet<Deletion>,
    /// For each document, the commits that changed it, each with its place in the history.
    edits: FxHashMap<String, Vec<(usize, Id)>>,
    versions: RefCell<FxHashMap<String, Vec<Version>>>,
    texts: RefCell<FxHashMap<Id, Option<Rc<str>>>>,
    changes: RefCell<FxHashMap<Id, Rc<[Change]>>>,
}

impl<'a> History<'a> {
    /// `None` before the first commit.
    pub fn of(repository: &'a Repository, tree: &Tree, state: &State) -> Option<Self> {
        let head = repository.head()?;
        let summary = Summary::up_to(head, repository, state)?;
        let mut deleted = PathSet::default();
        let uncommitted = tree.deleted.iter().map(|path| (path, None));
        let committed = summary
            .deletions
            .iter()
            .map(|(path, by)| (path, by.parse().ok()));
        for (path, deletion) in uncommitted.chain(committed) {
            if tree.paths.get(path).is_none() {
                deleted.insert(path, false, deletion);
            }
        }
        let mut edits: FxHashMap<String, Vec<(usize, Id)>> = FxHashMap::default();
        for (age, (path, commit)) in summary.edits.into_iter().enumerate() {
            edits
                .entry(path)
                .or_default()
                .push((age, commit.parse().ok()?));
        }
        Some(Self {
            repository,
            head,
            commits: summary.commits,
            deleted,
            edits,
            versions: RefCell::default(),
            texts: RefCell::default(),
            changes: RefCell::default(),
        })
    }

    pub fn deleted(&self) -> &PathSet<Deletion> {
        &self.deleted
    }

    /// The last commit that had a deleted path.
    fn last_with(&self, gone: &Entry<Deletion>) -> Option<Id> {
        match gone.value {
            Some(commit) => self.repository.commit(commit)?.parents.first().copied(),
            None => Some(self.head),
        }
    }

    /// Whether `document` already had `words` while the path still existed.
    pub fn said_before(&self, gone: &Entry<Deletion>, document: &str, words: &str) -> bool {
        self.last_with(gone).is_some_and(|commit| {
            let mut texts = names_of(document).filter_map(|name| self.text_at(commit, &name));
            texts.any(|text| text.contains(words))
        })
    }

    /// The commit in which `document` first had `words`.
    pub fn first_saying(&self, document: &str, words: &str) -> Option<Id> {
        let mut versions = self.versions.borrow_mut();
        let list = || self.versions_of(document);
        let versions = versions.entry(document.to_owned()).or_insert_with(list);
        let first = versions.iter().rfind(|(_, text)| text.contains(words));
        first.map(|(commit, _)| *commit)
    }

    /// The newest first.
    fn versions_of(&self, document: &str) -> Vec<Version> {
        let commits = names_of(document).flat_map(|name| {
            let edits = self.edits.get(&name).into_iter().flatten();
            edits
                .take(MAX_VERSIONS)
                .map(move |edit| (*edit, name.clone()))
        });
        let mut commits: Vec<((usize, Id), String)> = commits.collect();
        commits.sort_unstable();
        let version =
            |((_, commit), name): (_, String)| Some((commit, self.text_at(commit, &name)?));
        commits.into_iter().filter_map(version).collect()
    }

    pub fn text_at(&self, commit: Id, path: &str) -> Option<Rc<str>> {
        let blob = self.repository.id_at(commit, path)?;
        let mut texts = self.texts.borrow_mut();
        let read = || self.repository.text(blob).map(Rc::from);
        texts.entry(blob).or_insert_with(read).clone()
    }

    pub fn changes_in(&self, commit: Id) -> Rc<[Change]> {
        let list = || self.repository.changes_in(commit).into();
        Rc::clone(self.changes.borrow_mut().entry(commit).or_insert_with(list))
    }

    /// The files that differ between `commit` and the last one.
    pub fn changes_since(&self, commit: Id) -> Vec<Change> {
        self.repository.changes_between(Some(commit), self.head)
    }
}

/// The names that `document` may have had.
fn names_of(document: &str) -> impl Iterator<Item = String> {
    let name = file_name(document);
    let twins = TWINS
        .into_iter()
        .filter(move |twin| TWINS.contains(&name) && *twin != name);
    let twins = twins.filter_map(move |twin| join(parent(document), twin));
    std::iter::once(document.to_owned()).chain(twins)
}

/// A commit as people name it.
pub fn short(commit: Id) -> String {
    format!("{commit:.7}")
}
