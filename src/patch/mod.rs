//! Reads a patch, in Codex's format or as a unified diff, and works out the text that it leaves.

mod codex;
mod hunk;
mod unified;

pub use self::hunk::{Hunk, Line, apply};

/// What a patch does to one file. Paths are as the patch names them, less a diff's prefixes.
#[derive(Debug, Clone, PartialEq)]
pub enum FilePatch {
    Add {
        path: String,
        text: String,
    },
    Delete {
        path: String,
    },
    Update {
        path: String,
        moved_to: Option<String>,
        hunks: Vec<Hunk>,
    },
    /// Changed in a way that the patch does not spell out, as a binary file is.
    Opaque {
        path: String,
    },
}

/// The files of a patch in either format; none if `text` is not a patch. `strip` is the `-p` of
/// `patch` and `git apply`. Without it, git's `a/` and `b/` are dropped where they are found.
pub fn parse(text: &str, strip: Option<usize>) -> Vec<FilePatch> {
    let text = text.trim_start_matches('\u{feff}');
    match is_codex(text) {
        true => codex::parse(text),
        false => unified::parse(text, strip),
    }
}

/// Whether `text` opens as a patch in Codex's format, which may still be inside its heredoc.
pub fn is_codex(text: &str) -> bool {
    let mut lines = text.trim_start().lines().map(str::trim);
    match lines.next() {
        Some(first) if first.starts_with("<<") => lines.next() == Some(codex::BEGIN),
        first => first == Some(codex::BEGIN),
    }
}

fn added_text(hunks: &[Hunk]) -> String {
    hunks.iter().map(Hunk::after).collect()
}
