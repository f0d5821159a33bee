//! Commits and their files, read in this process. Paths count from one folder of the work tree.
#![expect(clippy::disallowed_types, reason = "this is the door to git2")]

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Once;

use git2::{ObjectType, Sort};

use super::trees::{self, Change, Differ};
use super::{Checkout, Id};
use crate::sys::{paths, text};

const MAX_BLOB_BYTES: usize = 2 << 20;

pub struct Repository {
    inner: git2::Repository,
    /// The folder that paths count from, as seen from the top of the work tree.
    prefix: String,
    differ: RefCell<Differ>,
}

pub struct Commit {
    pub message: String,
    /// In seconds since 1970.
    pub time: i64,
    pub parents: Vec<Id>,
}

/// A commit's top folder and its parent's, from which any thread can tell what it changed.
#[derive(Clone, Copy)]
pub struct Step {
    pub commit: Id,
    /// `None` for a merge, which repeats the commits that it brings in.
    trees: Option<(Option<Id>, Id)>,
}

impl Repository {
    /// `None` for a format that git2 cannot read.
    pub fn open(checkout: &Checkout, folder: &Path) -> Option<Self> {
        // Git does not hash each object that it reads either, and `Differ` keeps the trees that it needs.
        static CONFIGURED: Once = Once::new();
        #[expect(unsafe_code, reason = "no thread uses git2 before this has run")]
        CONFIGURED.call_once(|| unsafe {
            git2::opts::strict_hash_verification(false);
            let _ = git2::opts::set_cache_object_limit(ObjectType::Tree, 0);
        });
        Self::at(&checkout.root, paths::relative(&checkout.root, folder)?)
    }

    fn at(path: &Path, prefix: String) -> Option<Self> {
        Some(Self {
            inner: git2::Repository::open(path).ok()?,
            prefix,
            differ: RefCell::default(),
        })
    }

    /// Opens it again, since each thread needs its own.
    pub fn opener(&self) -> impl Fn() -> Option<Self> + Sync + use<> {
        let (path, prefix) = (PathBuf::from(self.inner.path()), self.prefix.clone());
        move || Self::at(&path, prefix.clone())
    }

    pub fn is_shallow(&self) -> bool {
        self.inner.is_shallow()
    }

    pub fn is_sparse(&self) -> bool {
        let config = self.inner.config();
        config.is_ok_and(|config| config.get_bool("core.sparseCheckout").unwrap_or(false))
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<Id> {
        self.inner.refname_to_id("HEAD").ok()
    }

    /// The name and tip of the branch that work is merged into: the remote's own choice, or else the
    /// first of the usual names. The remote's copy comes first, since the local one may be behind.
    pub fn default_branch(&self) -> Option<(String, Id)> {
        let usual = ["main", "master", "trunk", "develop"].into_iter();
        let usual = usual.flat_map(|name| [format!("origin/{name}"), name.to_owned()]);
        let mut names = std::iter::once("origin/HEAD".to_owned()).chain(usual);
        names.find_map(|name| {
            let found = self.inner.resolve_reference_from_short_name(&name).ok()?;
            let name = String::from_utf8_lossy(found.shorthand_bytes()).into_owned();
            Some((name, found.target()?))
        })
    }

    pub fn commit(&self, id: Id) -> Option<Commit> {
        let commit = self.inner.find_commit(id).ok()?;
        Some(Commit {
            message: String::from_utf8_lossy(commit.message_bytes()).into_owned(),
            time: commit.time().seconds(),
            parents: commit.parent_ids().collect(),
        })
    }

    pub fn leads_to(&self, ancestor: Id, commit: Id) -> bool {
        ancestor == commit
            || self
                .inner
                .graph_descendant_of(commit, ancestor)
                .unwrap_or(false)
    }

    /// The commits that lead to `tip` but not to `known`, the newest first.
    pub fn commits(&self, tip: Id, known: Option<Id>) -> Option<impl Iterator<Item = Step>> {
        let mut walk = self.inner.revwalk().ok()?;
        walk.set_sorting(Sort::TIME | Sort::TOPOLOGICAL).ok()?;
        walk.push(tip).ok()?;
        known.map_or(Ok(()), |known| walk.hide(known)).ok()?;
        Some(walk.map_while(Result::ok).map(|commit| self.step(commit)))
    }

    fn step(&self, commit: Id) -> Step {
        let trees = self
            .top_and_parents(commit)
            .and_then(|(top, parents)| match parents[..] {
                [] => Some((None, top)),
                // The oldest commit of a shallow clone names a parent that is not there.
                [parent] => Some((self.top_and_parents(parent).map(|(top, _)| top), top)),
                _ => None,
            });
        Step { commit, trees }
    }

    /// Reads a commit's first lines alone: `tree ID`, then each `parent ID`.
    fn top_and_parents(&self, commit: Id) -> Option<(Id, Vec<Id>)> {
        let objects = self.inner.odb().ok()?;
        let stored = objects.read(commit).ok()?;
        let mut lines = stored.data().split(|byte| *byte == b'\n');
        let mut next = |key: &[u8]| {
            str::from_utf8(lines.next()?.strip_prefix(key)?)
                .ok()?
                .parse()
                .ok()
        };
        Some((
            next(b"tree ")?,
            std::iter::from_fn(|| next(b"parent ")).collect(),
        ))
    }

    /// What `commit` changed. A merge changes nothing.
    pub fn changes_in(&self, commit: Id) -> Vec<Change> {
        self.changes_of(self.step(commit))
    }

    pub fn changes_of(&self, step: Step) -> Vec<Change> {
        let changes = step.trees.and_then(|(old, new)| self.differences(old, new));
        changes.unwrap_or_default()
    }

    /// The files that differ between two commits. With no `old`, every file of `new`.
    pub fn changes_between(&self, old: Option<Id>, new: Id) -> Vec<Change> {
        let top = |commit| Some(self.top_and_parents(commit)?.0);
        let changes = top(new).and_then(|new| self.differences(old.and_then(top), new));
        changes.unwrap_or_default()
    }

    fn differences(&self, old: Option<Id>, new: Id) -> Option<Vec<Change>> {
        let (old, new) = (
            old.and_then(|old| self.id_in(old, "")),
            self.id_in(new, "")?,
        );
        Some(
            self.differ
                .borrow_mut()
                .changes(&self.inner.odb().ok()?, old, Some(new)),
        )
    }

    /// The commit that a branch, a tag or the like names.
    pub fn resolve(&self, revision: &str) -> Option<Id> {
        let object = self.inner.revparse_single(revision).ok()?;
        Some(object.peel_to_commit().ok()?.id())
    }

    /// The file or folder at `path` in `commit`.
    pub fn id_at(&self, commit: Id, path: &str) -> Option<Id> {
        self.id_in(self.top_and_parents(commit)?.0, path)
    }

    fn id_in(&self, top: Id, path: &str) -> Option<Id> {
        let mut names = self.prefix.split('/').chain(path.split('/'));
        names.try_fold(top, |folder, name| match name {
            "" => Some(folder),
            _ => trees::find(self.inner.odb().ok()?.read(folder).ok()?, name),
        })
    }

    /// `None` for a file that is large, is not text, or is missing from a partial clone.
    pub fn text(&self, file: Id) -> Option<String> {
        let (size, _) = self.inner.odb().ok()?.read_header(file).ok()?;
        let blob = (size <= MAX_BLOB_BYTES).then(|| self.inner.find_blob(file).ok())??;
        Some(text::decode(Path::new(""), blob.content()).ok()?.0)
    }

    /// The committed files that have been changed on disk.
    pub fn changed_on_disk(&self) -> Vec<String> {
        let head = self.inner.head().and_then(|head| head.peel_to_tree());
        let diff = head.and_then(|head| {
            self.inner
                .diff_tree_to_workdir_with_index(Some(&head), None)
        });
        let deltas = diff.iter().flat_map(git2::Diff::deltas);
        deltas
            .filter_map(|delta| paths::relative(Path::new(&self.prefix), delta.old_file().path()?))
            .collect()
    }
}
