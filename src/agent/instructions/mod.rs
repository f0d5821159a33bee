//! Which instruction files Claude Code loads, and when.

mod excludes;
mod front_matter;
pub mod imports;
mod main_file;
mod nested;
mod resolver;

use std::path::{Path, PathBuf};

use serde::Serialize;

pub use self::front_matter::FrontMatter;
use self::imports::Import;
pub use self::main_file::{main_file, preamble};
use self::resolver::Resolver;
use crate::sys::problem::Problem;
use crate::sys::text;

pub const CLAUDE_FILES: [&str; 2] = ["CLAUDE.md", ".claude/CLAUDE.md"];
pub const LOCAL_FILE: &str = "CLAUDE.local.md";
pub const AGENTS_FILES: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];
pub const RULES_FOLDER: &str = ".claude/rules";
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
}

impl File {
    /// What it costs once loaded. Comments and front matter are stripped, and so are free.
    pub fn tokens(&self) -> usize {
        let Some(text) = &self.text else {
            return self.bytes as usize / 4;
        };
        let (_, body) = crate::markdown::FrontMatter::split(text);
        text::tokens(&imports::without_comments(body))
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
        let usual = CLAUDE_FILES.into_iter().chain(AGENTS_FILES);
        usual
            .chain([LOCAL_FILE, RULES_FOLDER, "claude.md", "Claude.md"])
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

/// The file in `folder` that keeps AGENTS.md from loading. A blank one does not.
fn claude_file_in(folder: &Path) -> Option<PathBuf> {
    let names = CLAUDE_FILES.into_iter().chain([LOCAL_FILE]);
    names
        .map(|name| folder.join(name))
        .find(|path| is_filled(path))
}

fn is_filled(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}
