//! What git remembers. History is what tells a reference that rotted from one that was only ever
//! an example.

pub mod changes;
pub mod moves;
pub mod walk;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use git2::{Oid, Repository};
use rustc_hash::FxHashMap;

use crate::history::changes::{Change, Differ};
use crate::history::walk::Summary;
use crate::state::State;
use crate::store::Project;
use crate::sys::relative::join;
use crate::sys::relative::{file_name, parent};
use crate::sys::text;
use crate::tree;
use crate::tree::Tree;
use crate::tree::path_set::{Entry, PathSet};

/// Of a document that has changed more often, the oldest versions are not read.
const MAX_VERSIONS: usize = 300;
const MAX_BLOB_BYTES: usize = 2 << 20;
/// Projects move their instructions from one of these to the other.
const TWINS: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];

/// The commit that deleted a path; `None` if the deletion is not yet committed.
pub type Deletion = Option<Oid>;

/// A document's text, and the commit that gave it that.
type Version = (Oid, Rc<str>);

pub struct History<'a> {
    repository: &'a Repository,
    prefix: String,
    pub head: Oid,
    pub commits: usize,
    /// The newest deletion first. A folder is listed once any file in it has been deleted.
    deleted: PathSet<Deletion>,
    /// For each document, the commits that changed it, each with its place in the history.
    edits: FxHashMap<String, Vec<(usize, Oid)>>,
    versions: RefCell<FxHashMap<String, Vec<Version>>>,
    texts: RefCell<FxHashMap<Oid, Option<Rc<str>>>>,
    changes: RefCell<FxHashMap<Oid, Rc<[Change]>>>,
}

impl<'a> History<'a> {
    /// `None` before the first commit.
    pub fn of(
        project: &Project,
        repository: &'a Repository,
        tree: &Tree,
        state: &State,
    ) -> Option<Self> {
        let head = repository.head().ok()?.peel_to_commit().ok()?.id();
        let prefix = tree::prefix(project);
        let summary = Summary::up_to(head, repository, &prefix, state)?;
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
        let mut edits: FxHashMap<String, Vec<(usize, Oid)>> = FxHashMap::default();
        for (age, (path, commit)) in summary.edits.into_iter().enumerate() {
            edits
                .entry(path)
                .or_default()
                .push((age, commit.parse().ok()?));
        }
        Some(Self {
            repository,
            prefix,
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
    pub fn last_with(&self, gone: &Entry<Deletion>) -> Option<Oid> {
        match gone.value {
            Some(commit) => self.repository.find_commit(commit).ok()?.parent_id(0).ok(),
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
    pub fn first_saying(&self, document: &str, words: &str) -> Option<Oid> {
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
        let mut commits: Vec<((usize, Oid), String)> = commits.collect();
        commits.sort_unstable();
        let version =
            |((_, commit), name): (_, String)| Some((commit, self.text_at(commit, &name)?));
        commits.into_iter().filter_map(version).collect()
    }

    pub fn text_at(&self, commit: Oid, path: &str) -> Option<Rc<str>> {
        let blob = self.blob_at(commit, path)?;
        let mut texts = self.texts.borrow_mut();
        let read = || self.text_of(blob).map(Rc::from);
        texts.entry(blob).or_insert_with(read).clone()
    }

    pub fn blob_at(&self, commit: Oid, path: &str) -> Option<Oid> {
        Some(self.tree_of(commit)?.get_path(Path::new(path)).ok()?.id())
    }

    /// `None` for a blob that is large, is not text, or is missing from a partial clone.
    pub fn text_of(&self, blob: Oid) -> Option<String> {
        let (size, _) = self.repository.odb().ok()?.read_header(blob).ok()?;
        let blob = (size <= MAX_BLOB_BYTES).then(|| self.repository.find_blob(blob).ok())??;
        Some(text::decode(Path::new(""), blob.content()).ok()?.0)
    }

    pub fn changes_in(&self, commit: Oid) -> Rc<[Change]> {
        let list = || match self.repository.find_commit(commit) {
            Ok(commit) => Differ::new(self.repository)
                .changes_in(&commit, &self.prefix)
                .into(),
            Err(_) => Rc::default(),
        };
        Rc::clone(self.changes.borrow_mut().entry(commit).or_insert_with(list))
    }

    /// The files that differ between `commit` and the last one.
    pub fn changes_since(&self, commit: Oid) -> Vec<Change> {
        let id = |commit| self.tree_of(commit).map(|tree| tree.id());
        Differ::new(self.repository).changes_between(id(commit), id(self.head))
    }

    /// The committed files that have been changed on disk.
    pub fn changed_on_disk(&self) -> Vec<String> {
        let head = self
            .repository
            .find_commit(self.head)
            .and_then(|head| head.tree());
        let diff = head.and_then(|head| {
            self.repository
                .diff_tree_to_workdir_with_index(Some(&head), None)
        });
        let within = |delta: git2::DiffDelta<'_>| {
            crate::sys::paths::relative(Path::new(&self.prefix), delta.old_file().path()?)
        };
        diff.iter()
            .flat_map(git2::Diff::deltas)
            .filter_map(within)
            .collect()
    }

    fn tree_of(&self, commit: Oid) -> Option<git2::Tree<'a>> {
        let commit = self.repository.find_commit(commit).ok()?;
        tree::subtree(self.repository, &commit, &self.prefix)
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
pub fn short(commit: Oid) -> String {
    format!("{commit:.7}")
}
