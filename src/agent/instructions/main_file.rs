//! Where to write instructions so that they load, and so that the others still do.

use std::path::{Path, PathBuf};

use super::{AGENTS_FILES, CLAUDE_FILES, LOCAL_FILE, is_filled};
use crate::agent::Host;
use crate::sys::paths;
use crate::sys::problem::Problem;

/// The shared instruction file of `folder`: CLAUDE.md, else .claude/CLAUDE.md, else AGENTS.md
/// (which a new CLAUDE.md would switch off), else a CLAUDE.md that is yet to be written.
/// For Codex, AGENTS.md comes first.
pub fn main_file(folder: &Path) -> Result<PathBuf, Problem> {
    let usual = match Host::current() {
        Host::Codex => AGENTS_FILES[0],
        Host::Claude | Host::Copilot => CLAUDE_FILES[0],
    };
    let mut names = [usual].into_iter().chain(CLAUDE_FILES).chain(AGENTS_FILES);
    let name = names.find(|name| is_filled(&folder.join(name)));
    paths::inside(folder, name.unwrap_or(usual))
}

/// What a new CLAUDE.md or CLAUDE.local.md in `folder` must start with: an import of each
/// AGENTS.md that it would otherwise switch off. Ask before creating the file.
pub fn preamble(folder: &Path) -> String {
    let mut rivals = CLAUDE_FILES.into_iter().chain([LOCAL_FILE]);
    if rivals.any(|name| is_filled(&folder.join(name))) {
        return String::new();
    }
    AGENTS_FILES
        .into_iter()
        .filter(|name| is_filled(&folder.join(name)))
        .map(|name| format!("@{name}\n\n"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_agents_file_is_the_main_one_and_is_kept_loading() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        assert_eq!(main_file(root).unwrap(), root.join("CLAUDE.md"));
        assert_eq!(preamble(root), "");

        std::fs::write(root.join("AGENTS.md"), "# Notes\n").unwrap();
        assert_eq!(main_file(root).unwrap(), root.join("AGENTS.md"));
        assert_eq!(preamble(root), "@AGENTS.md\n\n");

        std::fs::write(root.join("CLAUDE.md"), "# Mine\n").unwrap();
        assert_eq!(main_file(root).unwrap(), root.join("CLAUDE.md"));
        assert_eq!(preamble(root), "");
    }
}
