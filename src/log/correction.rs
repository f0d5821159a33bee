//! What can be wrong with one entry, and the line that it should have been.

use std::fmt;

use chrono::{Datelike, NaiveDate};

use super::add::{Draft, detail_file};
use crate::learnings::entry::{self, Entry, MAX_BODY_CHARS};
use crate::markdown::blocks;
use crate::sys::text;
use crate::sys::words::listed;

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

pub fn faults_of(entry: &Entry<'_>, today: NaiveDate) -> Vec<Fault> {
    let shown = |written: &str| text::clip(written, MAX_TAG_CHARS + 1).into_owned();
    let date = match (entry.written_date, entry.date) {
        (None, _) => Some(Fault::NoDate),
        (Some(written), None) => Some(Fault::NotADate(shown(written))),
        (_, Some(date)) => date_fault(date, today),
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

pub fn date_fault(date: NaiveDate, today: NaiveDate) -> Option<Fault> {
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

/// Stands in for a tag that cannot be worked out.
const PLACEHOLDER_TAG: &str = "topic";
const MAX_TAG_WORDS: usize = 3;
const MAX_DATE_WORDS: usize = 4;
const TIME_WORDS: &str = "today yesterday tomorrow now recently earlier last this a few ago \
    day days week weeks month months year night morning yyyy mm dd";
const DATE_FORMATS: [&str; 9] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%d %B %Y",
    "%d-%B-%Y",
    "%Y%m%d",
];

/// A bullet with no date, without the words that stand in for one: "yesterday", "3 May 2026".
pub struct Reworded {
    pub when: String,
    pub bullet: String,
}

pub fn without_worded_date(entry: &Entry<'_>) -> Option<Reworded> {
    let content = blocks::after_marker(entry.source).filter(|_| entry.written_date.is_none())?;
    let (at, separator) = ["—", "–", " - ", ": "]
        .into_iter()
        .filter_map(|separator| Some((content.find(separator)?, separator)))
        .min()?;
    let when = content[..at].trim_matches(['*', ' ']).to_lowercase();
    let words: Vec<&str> = (when.split([' ', ',', '-', '/']))
        .filter(|word| !word.is_empty())
        .collect();
    let is_time = |word: &&str| {
        listed(TIME_WORDS, word)
            || word.parse::<u32>().is_ok()
            || word.parse::<chrono::Weekday>().is_ok()
            || word.parse::<chrono::Month>().is_ok()
    };
    let rest = content[at + separator.len()..].trim_start();
    let bullet = format!("- {rest}");
    // In `- **404** — text`, what looks like a date is the tag.
    let is_tag = words.len() == 1
        && entry.tag.is_some()
        && !rest.starts_with("**")
        && content.starts_with("**");
    (!is_tag && (1..=MAX_DATE_WORDS).contains(&words.len()) && words.iter().all(is_time))
        .then_some(Reworded { when, bullet })
}

/// `entry` without `faults`. `when` is its worded date, and `tags` are the likeliest first.
pub fn corrected(
    entry: &Entry<'_>,
    when: Option<&str>,
    faults: &[Fault],
    (former, tags): (Option<&Entry<'_>>, &[String]),
    today: NaiveDate,
) -> String {
    let is_usable = |date: &NaiveDate| date_fault(*date, today).is_none();
    let date = (entry.written_date.or(when))
        .and_then(|written| read_date(written, today))
        .filter(is_usable)
        .or_else(|| former?.date.filter(is_usable))
        .unwrap_or(today);
    let mut body = entry.text();
    let is_short = |tag: &String| tag.chars().count() <= MAX_TAG_CHARS;
    if let Some(sentence) = entry.tag.filter(|tag| !is_short(&(*tag).to_owned())) {
        body = format!("{sentence} {body}");
    }
    let mut tag = entry.topic().filter(is_short);
    if let Some((words, rest)) = body.clone().split_once(" — ")
        && entry.tag.is_none()
        && words.split(' ').count() <= MAX_TAG_WORDS
    {
        tag = Some(entry::kebab_case(words))
            .filter(|own| is_short(own) && own.contains(char::is_alphanumeric));
        body = if tag.is_some() { rest.to_owned() } else { body };
    }
    let named = || {
        let words = format!(
            "-{}-",
            entry::kebab_case(&text::clip(&body, MAX_BODY_CHARS))
        );
        tags.iter()
            .find(|tag| words.contains(&format!("-{tag}-")))
            .cloned()
    };
    let tag = tag
        .or_else(|| former?.topic().filter(is_short))
        .or_else(named)
        .unwrap_or_else(|| PLACEHOLDER_TAG.to_owned());
    let was_long = entry.text().chars().count() > MAX_BODY_CHARS;
    let may_stay_long = was_long && !faults.iter().any(|own| matches!(own, Fault::TooLong(_)));
    if body.is_empty() {
        body = "what. Why: reason.".to_owned();
    } else if body.chars().count() > MAX_BODY_CHARS && !may_stay_long {
        body = shortened(&body, &format!(" [see → {}]", detail_file(date, &tag)));
    }
    Draft { date, tag, body }.line()
}

fn read_date(written: &str, today: NaiveDate) -> Option<NaiveDate> {
    if written == "yesterday" {
        return today.pred_opt();
    }
    (DATE_FORMATS.iter()).find_map(|format| NaiveDate::parse_from_str(written, format).ok())
}

/// The start of the statement and of its reason, then `pointer`, within the limit.
fn shortened(body: &str, pointer: &str) -> String {
    const LABEL: &str = " Why: ";
    let room = MAX_BODY_CHARS.saturating_sub(pointer.chars().count());
    let (what, Some(why)) = entry::split_why(body) else {
        return cut(body, room) + pointer;
    };
    let room = room.saturating_sub(LABEL.len());
    let why = cut(
        why,
        (room / 2).max(room.saturating_sub(what.chars().count())),
    );
    let what = cut(what, room - why.chars().count());
    format!("{what}{LABEL}{why}{pointer}")
}

/// At most `limit` characters of `text`: whole sentences if it can, else whole words.
fn cut(text: &str, limit: usize) -> String {
    let clipped = text::clip(text, limit);
    if clipped == text {
        return text.to_owned();
    }
    match (clipped.rfind(". "), clipped.rfind(' ')) {
        (Some(end), _) => clipped[..=end].to_owned(),
        (None, Some(end)) if end > clipped.len() / 2 => format!("{}…", &clipped[..end]),
        _ => clipped.into_owned(),
    }
}
