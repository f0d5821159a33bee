//! What can be wrong with one entry.

use std::fmt;

use chrono::{Datelike, NaiveDate};

use super::entry::{self, Entry, MAX_BODY_CHARS};
use crate::sys::text;

pub const MAX_TAG_CHARS: usize = 60;
const EARLIEST_YEAR: i32 = 1970;
/// A teammate's time zone can be this far ahead.
const DAYS_AHEAD: i64 = 1;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    NoDate,
    /// As written.
    NotADate(String),
    FutureDate(NaiveDate),
    NoTag,
    /// As written.
    NotKebab(String),
    NoDash,
    NoBody,
    /// The body's length.
    TooLong(usize),
}

impl Fault {
    /// Whether an entry that had `old` is no worse for having this.
    pub fn is_excused_by(&self, old: &Self) -> bool {
        match (self, old) {
            (Self::TooLong(now), Self::TooLong(before)) => now <= before,
            (Self::NoDash, Self::NoDate | Self::NoTag) => true,
            (now, before) => now == before,
        }
    }
}

pub fn of_entry(entry: &Entry<'_>, today: NaiveDate) -> Vec<Fault> {
    let shown = |written: &str| text::clip(written, MAX_TAG_CHARS + 1).into_owned();
    let date = match (entry.written_date, entry.date) {
        (None, _) => Some(Fault::NoDate),
        (Some(written), None) => Some(Fault::NotADate(shown(written))),
        (_, Some(date)) => of_date(date, today),
    };
    let tag = match entry.tag {
        None => Some(Fault::NoTag),
        Some(tag) if entry::kebab_case(tag) != tag || tag.chars().count() > MAX_TAG_CHARS => {
            Some(Fault::NotKebab(shown(tag)))
        }
        Some(_) => None,
    };
    let body = match entry.text().chars().count() {
        0 => Some(Fault::NoBody),
        chars if chars > MAX_BODY_CHARS => Some(Fault::TooLong(chars)),
        _ => None,
    };
    let dash = entry.written_date.is_some() && entry.tag.is_some() && !entry.dashed;
    let dash = (dash && body != Some(Fault::NoBody)).then_some(Fault::NoDash);
    [date, tag, dash, body].into_iter().flatten().collect()
}

pub fn of_date(date: NaiveDate, today: NaiveDate) -> Option<Fault> {
    if date.year() < EARLIEST_YEAR {
        return Some(Fault::NotADate(date.to_string()));
    }
    ((date - today).num_days() > DAYS_AHEAD).then_some(Fault::FutureDate(date))
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDate => write!(out, "it does not start with a YYYY-MM-DD date"),
            Self::NotADate(written) => write!(out, "{written} is not a real YYYY-MM-DD date"),
            Self::FutureDate(date) => write!(out, "{date} is in the future"),
            Self::NoTag => write!(out, "it has no topic tag"),
            Self::NotKebab(tag) => write!(out, "the tag \"{tag}\" is not short kebab-case"),
            Self::NoDash => write!(out, "a dash must follow the date and the tag"),
            Self::NoBody => write!(out, "it has no text"),
            Self::TooLong(chars) => {
                write!(
                    out,
                    "its text is {chars} characters, over the limit of {MAX_BODY_CHARS}"
                )
            }
        }
    }
}
