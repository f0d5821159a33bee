//! Claude Code's `claudeMdExcludes` setting.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agent::settings;
use crate::sys::{glob, json};

pub struct Excludes {
    patterns: Vec<String>,
    pub files: Vec<PathBuf>,
}

impl Excludes {
    /// The lists of the user's settings and the project's, which add up.
    pub fn read(root: &Path, launch: &Path) -> Self {
        let files = settings::files_from(root, launch);
        let patterns = files
            .iter()
            .filter_map(|file| json::read(file).ok()??.remove("claudeMdExcludes"))
            .filter_map(|list: Value| serde_json::from_value::<Vec<String>>(list).ok())
            .flatten()
            .collect();
        Self { patterns, files }
    }

    pub fn cover(&self, path: &Path) -> bool {
        let path = path.to_string_lossy().replace('\\', "/");
        let mut patterns = self.patterns.iter();
        patterns.any(|pattern| glob::matches_name(pattern, &path))
    }
}
