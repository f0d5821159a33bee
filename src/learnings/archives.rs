//! The quarterly archives, read so that an archived entry can be sent when its topic comes up.

use std::fmt;
use std::path::Path;

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use super::archive_entries;
use crate::store::Fingerprint;
use crate::sys::problem::Problem;
use crate::sys::relative::file_name;
use crate::sys::{paths, text};

pub const ARCHIVE_FOLDER: &str = "docs/decisions";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quarter {
    year: i32,
    number: u32,
}

impl Quarter {
    /// The length of `2026-Q1`.
    pub const WRITTEN_BYTES: usize = 7;

    pub fn of(date: NaiveDate) -> Self {
        Self {
            year: date.year(),
            number: date.month0() / 3 + 1,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        match text.as_bytes() {
            [
                b'0'..=b'9',
                _,
                _,
                _,
                b'-',
                b'Q' | b'q',
                number @ b'1'..=b'4',
            ] => Some(Self {
                year: text[..4].parse().ok()?,
                number: u32::from(number - b'0'),
            }),
            _ => None,
        }
    }

    /// The last day of the quarter before this one.
    pub fn eve(self) -> Option<NaiveDate> {
        NaiveDate::from_ymd_opt(self.year, self.number * 3 - 2, 1)?.pred_opt()
    }

    /// Its archive, from the project's root.
    pub fn file(self) -> String {
        format!("{ARCHIVE_FOLDER}/{self}.md")
    }
}

impl fmt::Display for Quarter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:04}-Q{}", self.year, self.number)
    }
}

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
        let names = paths::children(&root.join(ARCHIVE_FOLDER))
            .filter_map(|path| paths::relative(root, &path));
        let is_archive = |file: &String| {
            file_name(file)
                .strip_suffix(".md")
                .and_then(Quarter::parse)
                .is_some()
        };
        let mut files: Vec<String> = names.filter(is_archive).collect();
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
