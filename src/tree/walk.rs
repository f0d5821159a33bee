//! The one walk over a project's folders. It follows no link, and enters no other repository.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use super::MAX_ENTRIES;
use super::ignored::Ignored;
use crate::sys::git::Checkout;
use crate::sys::paths;
use crate::sys::relative::{folders_above, join};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    File,
    Folder,
    /// Or any other special file.
    Link,
    /// A folder, already given as one, that turns out to be a submodule or another clone.
    Repository,
    Ignored,
}

/// Gives each path from the root.
pub struct Walk {
    root: PathBuf,
    pub ignored: Ignored,
    unopened: Vec<String>,
    ready: Vec<(String, Kind)>,
}

impl Walk {
    pub fn beneath(root: &Path, folder: &str) -> Self {
        let mut ignored = Ignored::above(root);
        folders_above(folder).for_each(|outer| ignored.enter(outer));
        let is_open =
            paths::inside(root, folder).is_ok() && !folder.split('/').any(Ignored::always);
        Self {
            root: root.to_owned(),
            ignored,
            unopened: join("", folder).filter(|_| is_open).into_iter().collect(),
            ready: Vec::new(),
        }
    }

    fn open(&mut self, folder: String) {
        let named = |entry: DirEntry| {
            Some((
                entry.file_name().into_string().ok()?,
                entry.file_type().ok()?,
            ))
        };
        let listing = std::fs::read_dir(self.root.join(&folder));
        let is_file = listing.is_err() && self.root.join(&folder).is_file();
        let entries: Vec<_> = listing
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(named)
            .collect();
        let holds = |name: &str| entries.iter().any(|(own, _)| own == name);
        if is_file {
            return self.ready.push((folder, Kind::File));
        } else if holds(".git") && !folder.is_empty() {
            return self.ready.push((folder, Kind::Repository));
        } else if holds(".gitignore") {
            self.ignored.enter(&folder);
        }
        for (name, kind) in entries {
            let path = if folder.is_empty() {
                name
            } else {
                format!("{folder}/{name}")
            };
            let kind = match kind {
                _ if self.ignored.name(&path, kind.is_dir()) => Kind::Ignored,
                _ if kind.is_file() => Kind::File,
                _ if kind.is_dir() => Kind::Folder,
                _ => Kind::Link,
            };
            self.unopened
                .extend((kind == Kind::Folder).then(|| path.clone()));
            self.ready.push((path, kind));
        }
    }
}

impl Iterator for Walk {
    type Item = (String, Kind);

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let folder = self.unopened.pop()?;
            self.open(folder);
        }
        self.ready.pop()
    }
}

/// The files at or beneath `folder` that git does not ignore, as paths from `root`.
pub fn files_under(root: &Path, folder: &str) -> impl Iterator<Item = String> + use<> {
    let files = Walk::beneath(root, folder).filter(|(_, kind)| *kind == Kind::File);
    files.map(|(path, _)| path).take(MAX_ENTRIES)
}

/// The files that a commit could hold: those that git does not ignore, and those that it tracks anyway.
pub fn all_files(root: &Path) -> Vec<String> {
    let mut files: Vec<String> = files_under(root, "").collect();
    if let Some(checkout) = Checkout::around(root) {
        let forced = checkout
            .tracked_but_ignored()
            .into_iter()
            .map(|path| checkout.root.join(path));
        let on_disk = forced.filter(|path| path.symlink_metadata().is_ok_and(|own| own.is_file()));
        files.extend(on_disk.filter_map(|path| paths::relative(root, &path)));
    }
    files.sort_unstable();
    files.dedup();
    files
}
