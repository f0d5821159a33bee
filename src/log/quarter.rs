//! The calendar quarter by which entries are archived.

use std::fmt;

use chrono::{Datelike, NaiveDate};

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
