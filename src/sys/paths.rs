//! Where things are, and what lies inside what.

use std::path::{Component, Path, PathBuf};

use etcetera::BaseStrategy;

use super::problem::Problem;
use super::wsl;

pub fn home() -> Option<PathBuf> {
    etcetera::home_dir().ok().filter(|home| home.is_absolute())
}

/// Precept's folder for state and caches.
pub fn state_folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    let folder = base
        .state_dir()
        .unwrap_or_else(|| base.cache_dir())
        .join("precept");
    folder.is_absolute().then_some(folder)
}

/// Precept's folder for the installed plugin.
pub fn data_folder() -> Option<PathBuf> {
    let folder = etcetera::choose_base_strategy()
        .ok()?
        .data_dir()
        .join("precept");
    folder.is_absolute().then_some(folder)
}

/// Claude Code's folder for the user's settings, instructions and transcripts.
pub fn claude_folder() -> Option<PathBuf> {
    from_variable("CLAUDE_CONFIG_DIR").or_else(|| Some(home()?.join(".claude")))
}

/// The folder in which Claude Code started. Hooks and the MCP server are told; commands are not.
pub fn launch_folder() -> Option<PathBuf> {
    from_variable("CLAUDE_PROJECT_DIR")
}

pub fn from_variable(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(
        value
            .to_str()
            .map_or_else(|| PathBuf::from(&value), from_client),
    )
}

/// A path from Claude Code as this system names it: under WSL, `C:\p` is `/mnt/c/p`, and on
/// Windows, Git Bash's `/c/p` is `C:/p`.
pub fn from_client(path: &str) -> PathBuf {
    let mapped = if cfg!(windows) {
        from_git_bash(path)
    } else if wsl::is_windows_path(path) {
        wsl::Drives::mounted().to_linux(path)
    } else {
        None
    };
    mapped.unwrap_or_else(|| path.into())
}

fn from_git_bash(path: &str) -> Option<PathBuf> {
    let rooted = path.strip_prefix('/')?;
    let (drive, rest) = rooted.split_once('/').unwrap_or((rooted, ""));
    matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        .then(|| format!("{}:/{rest}", drive.to_ascii_uppercase()).into())
}

/// `path` without `.` and `..`, worked out without the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            Component::ParentDir if normal.has_root() => {}
            other => normal.push(other),
        }
    }
    normal
}

/// `path` with its symlinks resolved, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|ancestor| {
        let rest = path.strip_prefix(ancestor).ok()?;
        Some(dunce::canonicalize(ancestor).ok()?.join(rest))
    });
    normalize(resolved.as_deref().unwrap_or(path))
}

/// `path` from `root` with forward slashes, or `None` if it is not beneath `root` as written.
pub fn relative(root: &Path, path: &Path) -> Option<String> {
    let rest = path.strip_prefix(root).ok()?.to_string_lossy();
    Some(if cfg!(windows) {
        rest.replace('\\', "/")
    } else {
        rest.into_owned()
    })
}

/// What is in `folder`, in no order; nothing if it cannot be read.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// `path` for people: from `root`, else from `~`, else whole.
pub fn display(root: &Path, path: &Path) -> String {
    relative(root, path)
        .or_else(|| Some(format!("~/{}", relative(&home()?, path)?)))
        .unwrap_or_else(|| path.display().to_string())
}

/// `path` (absolute, or from `root`) if reading or writing it stays inside `root`, symlinks
/// included. It need not exist.
pub fn inside(root: &Path, path: impl AsRef<Path>) -> Result<PathBuf, Problem> {
    let path = normalize(&root.join(path));
    let linked = || {
        path.ancestors()
            .take_while(|step| *step != root)
            .any(Path::is_symlink)
    };
    if path.starts_with(root) && (!linked() || real(&path).starts_with(real(root))) {
        Ok(path)
    } else {
        Err(Problem::new(
            &path,
            None,
            "refused, because it leads out of the project",
        ))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn git_bash_names_a_drive_as_a_folder() {
        assert_eq!(
            from_git_bash("/c/my app/a.ts"),
            Some("C:/my app/a.ts".into())
        );
        assert_eq!(from_git_bash("/d"), Some("D:/".into()));
        assert_eq!(
            [from_git_bash("/tmp/a"), from_git_bash("c/a")],
            [None, None]
        );
    }

    #[test]
    fn inside_refuses_every_way_out() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("project");
        std::fs::create_dir_all(root.join("docs")).unwrap();
        std::os::unix::fs::symlink(folder.path(), root.join("out")).unwrap();
        std::os::unix::fs::symlink("docs", root.join("in")).unwrap();
        for path in [
            "../secret",
            "/etc/passwd",
            "out/new/file",
            "docs/../../secret",
        ] {
            assert!(inside(&root, path).is_err(), "{path}");
        }
        assert_eq!(inside(&root, "in/new.md").unwrap(), root.join("in/new.md"));
    }
}
