//! A new entry, from what somebody typed.

use anyhow::{Result, bail, ensure};
use chrono::NaiveDate;

use super::entry::{self, Entry, MAX_BODY_CHARS};
use super::fault::{self, MAX_TAG_CHARS};

#[derive(Debug, Clone)]
pub struct Draft {
    pub date: NaiveDate,
    pub tag: String,
    pub body: String,
}

impl Draft {
    /// An entry that the lint would pass, or the reason why there can be none.
    pub fn new(
        (date, today): (NaiveDate, NaiveDate),
        tag: &str,
        what: &str,
        why: Option<&str>,
        see: Option<&str>,
    ) -> Result<Self> {
        if let Some(fault) = fault::of_date(date, today) {
            bail!("{fault}");
        }
        let tag = entry::kebab_case(&printable(tag));
        ensure!(
            tag.contains(char::is_alphanumeric) && tag.chars().count() <= MAX_TAG_CHARS,
            "the tag must be a word or two, such as `build`; it goes before the text"
        );
        let mut body = printable(what);
        ensure!(!body.is_empty(), "the entry has no text");
        if let Some(why) = why.map(printable).filter(|why| !why.is_empty()) {
            let why = why.strip_prefix("Why:").unwrap_or(&why).trim_start();
            body = format!("{} Why: {}", sentence(&body), sentence(why));
        }
        if let Some(see) = see.map(printable).filter(|see| !see.is_empty()) {
            body = format!("{body} [see → {see}]");
        }
        let chars = body.chars().count();
        ensure!(
            chars <= MAX_BODY_CHARS,
            "the entry is {chars} characters, over the limit of {MAX_BODY_CHARS}; \
             shorten it, and link the detail with `--see {}`",
            detail_file(date, &tag)
        );
        Ok(Self { date, tag, body })
    }

    pub fn line(&self) -> String {
        format!("- {} — **{}** — {}", self.date, self.tag, self.body)
    }

    /// Whether `entry` is this one, and still stands.
    pub fn is_said_by(&self, entry: &Entry<'_>) -> bool {
        entry.date == Some(self.date)
            && !entry.struck
            && entry.topic().as_ref() == Some(&self.tag)
            && entry.text() == self.body
    }
}

/// Where the detail of a long entry goes.
pub fn detail_file(date: NaiveDate, tag: &str) -> String {
    format!("{}/{date}-{tag}.md", super::quarter::ARCHIVE_FOLDER)
}

fn printable(text: &str) -> String {
    crate::sys::text::one_line(&text.replace(|c: char| c.is_control() || c == '\u{feff}', " "))
}

fn sentence(text: &str) -> String {
    let ended = text.ends_with(['.', '!', '?', '…', '。', '！', '？']);
    format!("{text}{}", if ended { "" } else { "." })
}
