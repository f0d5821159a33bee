//! Reads the quarterly archives, so that an archived entry can be sent when its topic comes up.

use std::path::Path;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::parse::archive_entries;
use super::quarter::{ARCHIVE_FOLDER, Quarter};
use crate::store::Fingerprint;
use crate::sys::problem::Problem;
use crate::sys::{paths, text};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArchivedEntry {
    pub date: NaiveDate,
    /// In kebab-case, and empty if it has none.
    pub tag: String,
    /// The body, on one line.
    pub text: String,
    /// From the project's root.
    pub file: String,
    pub line: usize,
}

/// A project's archive files.
#[derive(Debug)]
pub struct Archives<'a> {
    root: &'a Path,
    /// From the root, oldest first.
    pub files: Vec<String>,
}

impl<'a> Archives<'a> {
    /// Lists one folder. Without that folder it costs one failed open.
    pub fn of(root: &'a Path) -> Self {
        let listing = std::fs::read_dir(root.join(ARCHIVE_FOLDER));
        let archive = |entry: std::fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            Quarter::parse(name.strip_suffix(".md")?)?;
            Some(format!("{ARCHIVE_FOLDER}/{name}"))
        };
        let listed = listing.into_iter().flatten().flatten();
        let mut files: Vec<String> = listed.filter_map(archive).collect();
        files.sort_unstable();
        Self { root, files }
    }

    /// Changes whenever an archive does. It costs one `stat` a file.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        for file in &self.files {
            fingerprint.add_file(&self.root.join(file));
        }
        fingerprint
    }

    /// The entries that are not struck, oldest quarter first, and the files that could not be read.
    pub fn entries(&self) -> (Vec<ArchivedEntry>, Vec<Problem>) {
        let (mut entries, mut problems) = (Vec::new(), Vec::new());
        for file in &self.files {
            let read = paths::inside(self.root, file).and_then(|path| text::read(&path));
            let source = read.unwrap_or_else(|problem| {
                problems.push(problem);
                None
            });
            let live = archive_entries(source.as_deref().unwrap_or_default());
            entries.extend(live.filter(|entry| entry.is_live()).filter_map(|entry| {
                Some(ArchivedEntry {
                    date: entry.date?,
                    tag: entry.topic().unwrap_or_default(),
                    text: entry.text(),
                    file: file.clone(),
                    line: entry.line,
                })
            }));
        }
        (entries, problems)
    }
}
