//! What Precept remembers: ids, counts and times, never what anyone typed.
//!
//! It lives outside the work tree, is private to the user and is safe to delete. Nothing here
//! fails loudly: with no home folder or a full disk, callers carry on without it.

pub mod cache;
pub mod events;
pub mod memory;
pub mod packed;
mod prune;
pub mod usage;

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use crate::store::Project;
use crate::sys::{self, paths};

const PROJECTS: &str = "projects";
const MAX_NAME_CHARS: usize = 40;

#[derive(Debug, Clone)]
pub struct State {
    /// Shared by a repository's work trees. It is created by the first write.
    folder: Option<PathBuf>,
    /// Tells this work tree's caches from those of the others.
    worktree: u64,
}

impl State {
    pub fn of(project: &Project) -> Self {
        Self::beneath(paths::state_folder().as_deref(), project)
    }

    /// The state of `project` under `base`, in place of the user's state folder.
    pub fn beneath(base: Option<&Path>, project: &Project) -> Self {
        let (anchor, within) = match &project.checkout {
            Some(checkout) => (
                &checkout.common_dir,
                paths::relative(&checkout.root, &project.root),
            ),
            None => (&project.root, None),
        };
        let anchor = paths::real(anchor);
        let named = if anchor.ends_with(".git") {
            anchor.parent()
        } else {
            Some(anchor.as_path())
        };
        let name = named
            .and_then(Path::file_name)
            .unwrap_or_default()
            .to_string_lossy();
        let name: String = name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(MAX_NAME_CHARS)
            .collect();
        let identity = sys::hash(format!(
            "{}\0{}",
            anchor.display(),
            within.unwrap_or_default()
        ));
        Self {
            folder: base.map(|base| base.join(PROJECTS).join(format!("{name}-{identity:016x}"))),
            worktree: sys::hash_path(&project.root),
        }
    }

    /// The same state, with caches of their own for the project whose root is `root`.
    pub fn for_folder(&self, root: &Path) -> Self {
        Self {
            folder: self.folder.clone(),
            worktree: sys::hash_path(root),
        }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn path(&self, area: &str, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(area).join(name))
    }
}

/// Opens a state file, creating it and its folders for the user alone.
fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    match options.create(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            create_private_folder(path.parent().ok_or(error)?)?;
            options.open(path)
        }
        other => other,
    }
}

fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
