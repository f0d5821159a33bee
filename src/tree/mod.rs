//! The files of the project as they stand.

pub mod ignored;
pub mod path_set;
pub mod search;
mod walk;

use std::path::PathBuf;

use crate::store::Project;
use crate::sys::git::Repository;
use crate::sys::relative::{file_name, folders_above, is_beneath, join};
use crate::sys::text;
use crate::sys::words::listed;
use crate::tree::ignored::Ignored;
use crate::tree::path_set::PathSet;
use crate::tree::walk::Kind;
pub use crate::tree::walk::{Walk, all_files, files_under};

/// Past this many files and folders, the audit does not judge what is absent.
pub const MAX_ENTRIES: usize = 1_000_000;
/// Folders of sample projects and copied code, which do not speak for this project.
const SIDE_FOLDERS: &str = "test tests __tests__ testdata fixtures __fixtures__ examples example \
    samples templates vendor third_party node_modules archive";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// In the last commit, and on disk or left out by a sparse checkout.
    Committed,
    Uncommitted,
}

#[derive(Debug)]
pub struct Tree {
    pub root: PathBuf,
    pub paths: PathSet<Presence>,
    /// In the last commit, but deleted since.
    pub deleted: Vec<String>,
    /// Submodules, other repositories and linked folders: what they hold is not known.
    pub opaque: Vec<String>,
    /// Some committed files are not on disk, so their content cannot be searched.
    pub is_sparse: bool,
    /// Every path is known.
    pub is_complete: bool,
    /// Markdown files that git ignores, such as CLAUDE.local.md.
    pub private_pages: Vec<String>,
    ignored: Ignored,
}

impl Tree {
    pub fn of(project: &Project, repository: Option<&Repository>) -> Self {
        let checkout = project.checkout.as_ref();
        let is_sparse = match repository {
            Some(repository) => repository.is_sparse(),
            None => checkout.is_some_and(|own| own.git_dir.join("info/sparse-checkout").exists()),
        };
        let mut walk = Walk::beneath(&project.root, "");
        let mut on_disk: Vec<_> = walk.by_ref().take(MAX_ENTRIES).collect();
        on_disk.sort_unstable();
        let mut committed = repository
            .and_then(|repository| Some(repository.changes_between(None, repository.head()?)))
            .unwrap_or_default();
        committed.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        let mut tree = Self {
            root: project.root.clone(),
            paths: PathSet::default(),
            deleted: Vec::new(),
            opaque: Vec::new(),
            is_sparse,
            is_complete: on_disk.len() < MAX_ENTRIES && !(is_sparse && committed.is_empty()),
            private_pages: Vec::new(),
            ignored: walk.ignored,
        };
        for file in committed {
            let is_listed = on_disk
                .binary_search_by(|(own, _)| own.cmp(&file.path))
                .is_ok();
            if is_listed || is_sparse || file.is_submodule || tree.is_on_disk(&file.path) {
                tree.paths
                    .insert(&file.path, file.is_submodule, Presence::Committed);
                tree.opaque.extend(file.is_submodule.then_some(file.path));
            } else {
                tree.deleted.push(file.path);
            }
        }
        for (path, kind) in on_disk {
            match kind {
                Kind::Ignored => tree
                    .private_pages
                    .extend(path.ends_with(".md").then_some(path)),
                Kind::Repository => tree.opaque.push(path),
                Kind::Link if !tree.root.join(&path).is_file() => {
                    tree.paths.insert(&path, true, Presence::Uncommitted);
                    tree.opaque.push(path);
                }
                _ => tree
                    .paths
                    .insert(&path, kind == Kind::Folder, Presence::Uncommitted),
            }
        }
        tree
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        let files = self.paths.iter().filter(|entry| !entry.is_folder);
        files.map(|entry| entry.path.as_str())
    }

    /// The files called `name`, in any folder.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let files = self
            .paths
            .ending_with(name)
            .filter(|entry| !entry.is_folder);
        files.map(|entry| entry.path.as_str())
    }

    pub fn has_folder(&self, path: &str) -> bool {
        path.is_empty() || self.paths.get(path).is_some_and(|entry| entry.is_folder)
    }

    /// Where a run of `cd` commands ends, begun in `scope`; `None` if that is not in the project.
    /// Examples often begin each `cd` afresh, so a step may also count from `scope` or the root.
    pub fn folder_after(&self, scope: &str, moves: &[String]) -> Option<String> {
        moves.iter().try_fold(scope.to_owned(), |folder, step| {
            let bases = [folder.as_str(), scope, ""];
            let mut reached = bases.into_iter().filter_map(|base| join(base, step));
            reached.find(|path| !step.starts_with('/') && self.has_folder(path))
        })
    }

    /// Whether `path` exists, ignored or not, or may for all that is known.
    pub fn may_have(&self, path: &str) -> bool {
        path.is_empty()
            || self.paths.get(path).is_some()
            || self.opaque.iter().any(|folder| is_beneath(path, folder))
            || self.is_on_disk(path)
    }

    fn is_on_disk(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// The text of a file, if it can be read without leaving the project.
    pub fn read(&self, path: &str) -> Option<String> {
        text::read_inside(&self.root, path)
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        self.ignored.cover(path)
    }

    /// As `is_ignored`, for a path that may count from any folder.
    pub fn is_ignored_anywhere(&self, path: &str) -> bool {
        self.ignored.cover_anywhere(path)
    }
}

/// Whether `path` lies among fixtures, samples or copied code.
pub fn is_aside(path: &str) -> bool {
    folders_above(path).any(|folder| listed(SIDE_FOLDERS, file_name(folder)))
}
