//! The files of the project as they stand.

pub mod ignored;
pub mod path_set;
pub mod search;

use std::path::{Path, PathBuf};

use git2::{ObjectType, Repository, TreeWalkMode, TreeWalkResult};

use crate::store::Project;
use crate::sys::relative::{file_name, folders_above};
use crate::sys::relative::{is_beneath, join};
use crate::sys::words::listed;
use crate::sys::{paths, text};
use crate::tree::ignored::Ignored;
use crate::tree::path_set::PathSet;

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
        let config = repository.and_then(|repository| repository.config().ok());
        let is_sparse = match config {
            Some(config) => config.get_bool("core.sparseCheckout").unwrap_or(false),
            None => checkout.is_some_and(|own| own.git_dir.join("info/sparse-checkout").exists()),
        };
        let mut tree = Self {
            root: project.root.clone(),
            paths: PathSet::default(),
            deleted: Vec::new(),
            opaque: Vec::new(),
            is_sparse,
            is_complete: true,
            private_pages: Vec::new(),
            ignored: Ignored::above(project),
        };
        let on_disk = tree.list_disk();
        let committed = repository.and_then(|repository| committed(project, repository));
        tree.is_complete &= committed.is_some() || !is_sparse;
        for (path, is_submodule) in committed.unwrap_or_default() {
            let is_listed = on_disk.binary_search_by(|(own, _)| own.cmp(&path)).is_ok();
            if is_listed || is_sparse || is_submodule || tree.is_on_disk(&path) {
                tree.paths.insert(&path, is_submodule, Presence::Committed);
                tree.opaque.extend(is_submodule.then_some(path));
            } else {
                tree.deleted.push(path);
            }
        }
        for (path, is_folder) in on_disk {
            tree.paths.insert(&path, is_folder, Presence::Uncommitted);
        }
        tree
    }

    /// What git does not ignore, in order, and whether each is a folder.
    fn list_disk(&mut self) -> Vec<(String, bool)> {
        let mut listing = Vec::new();
        let mut open = vec![String::new()];
        while let Some(folder) = open.pop().filter(|_| listing.len() < MAX_ENTRIES) {
            let entries = std::fs::read_dir(self.root.join(&folder))
                .into_iter()
                .flatten()
                .flatten();
            let named = |entry: std::fs::DirEntry| {
                Some((
                    entry.file_name().into_string().ok()?,
                    entry.file_type().ok()?,
                ))
            };
            let entries: Vec<_> = entries.filter_map(named).collect();
            let holds = |name: &str| entries.iter().any(|(own, _)| own == name);
            if holds(".git") && !folder.is_empty() {
                self.opaque.push(folder);
                continue;
            }
            if holds(".gitignore") {
                self.ignored.enter(&folder);
            }
            for (name, kind) in entries {
                let path = if folder.is_empty() {
                    name
                } else {
                    format!("{folder}/{name}")
                };
                if self.ignored.name(&path, kind.is_dir()) {
                    self.private_pages
                        .extend(path.ends_with(".md").then_some(path));
                    continue;
                }
                let is_linked_folder = kind.is_symlink() && !self.root.join(&path).is_file();
                self.opaque.extend(is_linked_folder.then(|| path.clone()));
                open.extend(kind.is_dir().then(|| path.clone()));
                listing.push((path, kind.is_dir() || is_linked_folder));
            }
        }
        self.is_complete = listing.len() < MAX_ENTRIES;
        listing.sort_unstable();
        listing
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
        text::read(&paths::inside(&self.root, path).ok()?).ok()?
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

/// The project's folder within its repository; empty when it is the whole.
pub fn prefix(project: &Project) -> String {
    let top = project.checkout.as_ref().map(|checkout| &checkout.root);
    top.and_then(|top| paths::relative(top, &project.root))
        .unwrap_or_default()
}

/// The project's part of a commit.
pub fn subtree<'a>(
    repository: &'a Repository,
    commit: &git2::Commit<'a>,
    prefix: &str,
) -> Option<git2::Tree<'a>> {
    let top = commit.tree().ok()?;
    match prefix {
        "" => Some(top),
        _ => repository
            .find_tree(top.get_path(Path::new(prefix)).ok()?.id())
            .ok(),
    }
}

/// The files of the last commit, and whether each is a submodule.
fn committed(project: &Project, repository: &Repository) -> Option<Vec<(String, bool)>> {
    let head = repository.head().ok()?.peel_to_commit().ok()?;
    let mut files = Vec::new();
    let list = |folder: &str, entry: &git2::TreeEntry<'_>| {
        if entry.kind() != Some(ObjectType::Tree) {
            let path = format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
            files.push((path, entry.kind() == Some(ObjectType::Commit)));
        }
        match files.len() < MAX_ENTRIES {
            true => TreeWalkResult::Ok,
            false => TreeWalkResult::Abort,
        }
    };
    let tree = subtree(repository, &head, &prefix(project))?;
    tree.walk(TreeWalkMode::PreOrder, list).ok()?;
    Some(files)
}
