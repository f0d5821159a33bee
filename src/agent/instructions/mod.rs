//! Which instruction files the current agent loads, and when.

mod front_matter;
mod hosts;
pub mod imports;
mod main_file;
pub mod memory;
mod nested;
mod options;
mod resolver;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use self::front_matter::FrontMatter;
use self::imports::Import;
pub use self::main_file::{main_file, preamble};
pub use self::options::ask_for_version;
use self::resolver::Resolver;
use super::Host;
use crate::sys::problem::Problem;
use crate::sys::{paths, text};

pub const CLAUDE_FILES: [&str; 2] = ["CLAUDE.md", ".claude/CLAUDE.md"];
pub const LOCAL_FILE: &str = "CLAUDE.local.md";
pub const AGENTS_FILES: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];
pub const RULES_FOLDER: &str = ".claude/rules";
const CODEX_FILES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
/// Copilot CLI reads these as well as CLAUDE.md.
const COPILOT_FILES: [&str; 3] = [".github/copilot-instructions.md", "AGENTS.md", "GEMINI.md"];
const COPILOT_RULES_FOLDER: &str = ".github/instructions";
/// Names that look as if they would load, each with the one that does.
pub const WRONG_NAMES: [(&str, &str); 3] = [
    (".claude.local.md", LOCAL_FILE),
    (".claude/CLAUDE.local.md", LOCAL_FILE),
    ("AGENTS.local.md", LOCAL_FILE),
];
/// Claude Code skips a larger file.
pub const MAX_BYTES: u64 = 4 << 20;
pub const MAX_IMPORT_HOPS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Managed,
    User,
    /// In a folder above the project.
    Parent,
    Project,
    /// CLAUDE.local.md and what it imports: in the project, but one person's.
    Local,
    /// The notes that the model keeps for itself.
    Memory,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "when", content = "detail")]
pub enum Loads {
    AtStart,
    /// Once a file in this folder is touched.
    InFolder(String),
    /// Once a file that matches is touched. The globs count from `folder`.
    OnPaths {
        folder: String,
        globs: Vec<String>,
    },
    /// An import from outside the working folder, which the user must allow.
    IfApproved,
    Never(Obstacle),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// An AGENTS.md gives way to this file.
    ShadowedBy(String),
    /// The name that would load.
    ShouldBe(String),
    TooLarge,
    TooManyHops,
    /// An import of an image or other binary file.
    NotText,
    /// By the `claudeMdExcludes` setting.
    Excluded,
    /// By the settings of Claude Code's built-in plugin for AGENTS.md.
    SwitchedOff,
    /// This version of Claude Code does not know AGENTS.md.
    OldClient(String),
    ForAnotherAgent,
    /// Codex loads nothing from beneath the folder in which it starts.
    StartedAbove,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = Host::current().name();
        match self {
            Self::ShadowedBy(other) => write!(out, "{other} takes its place"),
            Self::ShouldBe(name) => write!(out, "{host} reads {name}"),
            Self::TooLarge => write!(out, "it is over {} MiB", MAX_BYTES >> 20),
            Self::TooManyHops => write!(out, "it is more than {MAX_IMPORT_HOPS} imports away"),
            Self::NotText => write!(out, "it is not UTF-8 text"),
            Self::Excluded => write!(out, "it is in claudeMdExcludes"),
            Self::SwitchedOff => write!(out, "the settings switch it off"),
            Self::OldClient(version) => write!(out, "{host} {version} does not read AGENTS.md"),
            Self::ForAnotherAgent => write!(out, "{host} does not read it"),
            Self::StartedAbove => write!(out, "{host} reads it only when started in its folder"),
        }
    }
}

#[derive(Debug, Clone)]
pub struct File {
    pub path: PathBuf,
    /// `path` as it is shown to people.
    pub name: String,
    /// Where its bytes are, from the project's root; `None` if that is outside the project.
    pub source: Option<String>,
    pub scope: Scope,
    pub loads: Loads,
    pub bytes: u64,
    /// `None` when it was not read: too large, not text, or reached by leaving the project.
    pub text: Option<String>,
    /// How many imports lead to it.
    pub hops: usize,
    /// The imports that name no file.
    pub broken_imports: Vec<Import>,
    /// For a file in `.claude/rules`.
    pub front_matter: Option<FrontMatter>,
    /// The agent sends no more bytes of it than this.
    limit: usize,
}

impl File {
    fn new(root: &Path, path: &Path, scope: Scope, loads: Loads, bytes: u64) -> Self {
        Self {
            path: path.to_owned(),
            name: paths::display(root, path),
            source: None,
            scope,
            loads,
            bytes,
            text: None,
            hops: 0,
            broken_imports: Vec::new(),
            front_matter: None,
            limit: usize::MAX,
        }
    }

    /// The text before any limit. Claude Code strips comments and front matter, so they are free.
    fn sent_text(&self) -> String {
        let text = self.text.as_deref().unwrap_or_default();
        let (_, body) = crate::markdown::FrontMatter::split(text);
        match Host::current() {
            Host::Claude => imports::without_comments(body).trim_start().to_owned(),
            Host::Codex | Host::Copilot => text.to_owned(),
        }
    }

    /// What it costs once loaded.
    pub fn tokens(&self) -> usize {
        match self.text {
            Some(_) => text::tokens(text::head(&self.sent_text(), self.limit)),
            None => self.bytes as usize / 4,
        }
    }

    /// Whether the agent leaves out its end.
    pub fn is_cut(&self) -> bool {
        self.limit < self.sent_text().len()
    }

    pub fn ever_loads(&self) -> bool {
        !matches!(self.loads, Loads::Never(_))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Instructions {
    /// In the order in which they load, each followed by its imports.
    pub files: Vec<File>,
    /// Every place that was looked at: while these stay as they are, so does the rest.
    pub consulted: Vec<PathBuf>,
    pub problems: Vec<Problem>,
}

impl Instructions {
    /// The files of a conversation that starts in `launch`, in the project at `root`. Nested files
    /// are looked for among `listing`, the project's paths from its root, which may be empty.
    pub fn resolve<'a>(
        root: &Path,
        launch: &Path,
        listing: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut resolver = Resolver::new(root, launch);
        resolver.add_starting_files();
        resolver.add_nested_files(listing);
        resolver.finish()
    }

    /// Whether the project has any instruction file at its root. This reads none.
    pub fn exist_in(root: &Path) -> bool {
        let own: &[&str] = match Host::current() {
            Host::Claude => &[LOCAL_FILE, RULES_FOLDER, "claude.md", "Claude.md"],
            Host::Codex => &CODEX_FILES,
            Host::Copilot => &[
                COPILOT_FILES[0],
                COPILOT_FILES[2],
                COPILOT_RULES_FOLDER,
                RULES_FOLDER,
            ],
        };
        let usual = CLAUDE_FILES.into_iter().chain(AGENTS_FILES);
        usual
            .chain(own.iter().copied())
            .chain(WRONG_NAMES.map(|(wrong, _)| wrong))
            .any(|name| root.join(name).symlink_metadata().is_ok())
    }

    /// The files that lie in the project.
    pub fn own(&self) -> impl Iterator<Item = &File> {
        let is_own = |file: &&File| {
            matches!(file.scope, Scope::Project | Scope::Local) && file.source.is_some()
        };
        self.files.iter().filter(is_own)
    }
}

/// A blank file takes the place of no other.
fn is_filled(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}
