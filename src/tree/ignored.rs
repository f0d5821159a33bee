//! What git would ignore, whether or not it exists.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};
use rustc_hash::FxHashMap;

use crate::sys::git::Checkout;
use crate::sys::relative::{file_name, folders_above, join};
use crate::sys::words::listed;
use crate::sys::{paths, text};

/// Other people's code and caches, whether or not a .gitignore says so.
const ALWAYS: &str = ".git node_modules .venv __pycache__";
const MAX_LIST_BYTES: usize = 256 << 10;

#[derive(Debug)]
pub struct Ignored {
    top: PathBuf,
    /// The project's folder, from the top of the repository.
    prefix: String,
    /// By their folder, from the top of the repository.
    lists: FxHashMap<String, Gitignore>,
    /// The clone's own list.
    excluded: Option<Gitignore>,
}

impl Ignored {
    /// The lists that hold above the project. Its own are added as its folders are listed.
    pub fn above(root: &Path) -> Self {
        let checkout = Checkout::around(root);
        let top = checkout.as_ref().map_or(root, |checkout| &checkout.root);
        let mut ignored = Self {
            top: top.to_owned(),
            prefix: paths::relative(top, root).unwrap_or_default(),
            lists: FxHashMap::default(),
            excluded: checkout.and_then(|checkout| read(&checkout.common_dir, "info/exclude")),
        };
        for folder in folders_above(&ignored.prefix.clone()) {
            ignored.add(folder);
        }
        ignored
    }

    pub fn always(name: &str) -> bool {
        listed(ALWAYS, name)
    }

    /// Takes in the .gitignore of one of the project's folders.
    pub fn enter(&mut self, folder: &str) {
        self.add(&join(&self.prefix, folder).unwrap_or_default());
    }

    fn add(&mut self, folder: &str) {
        let list = join(folder, ".gitignore").and_then(|file| read(&self.top, &file));
        self.lists
            .extend(list.map(|list| (folder.to_owned(), list)));
    }

    /// Whether a pattern names `path` itself, leaving aside the folders above it.
    pub fn name(&self, path: &str, is_folder: bool) -> bool {
        let path = join(&self.prefix, path).unwrap_or_default();
        let lists =
            folders_above(&path).filter_map(|folder| Some((folder, self.lists.get(folder)?)));
        let mut verdicts = lists
            .chain(self.excluded.iter().map(|list| ("", list)))
            .map(|(folder, list)| {
                list.matched(path[folder.len()..].trim_start_matches('/'), is_folder)
            });
        Self::always(file_name(&path))
            || verdicts
                .find(|verdict| !verdict.is_none())
                .is_some_and(|verdict| verdict.is_ignore())
    }

    pub fn cover(&self, path: &str) -> bool {
        std::iter::once(path)
            .chain(folders_above(path))
            .any(|step| !step.is_empty() && self.name(step, true))
    }

    /// As `cover`, for a path that may count from any folder.
    pub fn cover_anywhere(&self, path: &str) -> bool {
        let Some(path) = join("", path) else {
            return false;
        };
        let is_specific = |glob: &&Glob| glob.original().contains(char::is_alphanumeric);
        self.cover(&path)
            || self.lists.values().any(|list| {
                let verdict = list.matched_path_or_any_parents(&path, true);
                verdict.is_ignore() && verdict.inner().is_some_and(is_specific)
            })
    }
}

/// The library's own reader would follow a link out of the project.
fn read(boundary: &Path, file: &str) -> Option<Gitignore> {
    let text = text::read_inside(boundary, file)?;
    let mut builder = GitignoreBuilder::new("");
    for line in text::head(&text, MAX_LIST_BYTES).lines() {
        // Git skips a pattern that it cannot read, too.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}
