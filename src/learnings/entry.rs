//! One bullet of the log, read forgivingly: `- 2026-05-02 — **tag** — what. Why: reason.`

use std::ops::Range;

use chrono::NaiveDate;

use super::Zone;
use crate::markdown::blocks;
use crate::sys::text::one_line;

pub const MAX_BODY_CHARS: usize = 200;
const DATE_BYTES: usize = "2026-05-02".len();
pub const STRIKE: &str = "~~";

/// An entry's date, tag and words.
pub type Identity<'a> = (Option<&'a str>, Option<String>, String);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry<'a> {
    /// Its whole lines in the file, with the last one's ending.
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    pub zone: Zone,
    /// The bytes of `span`.
    pub source: &'a str,
    /// What stands in the date's place, if it looks like one.
    pub written_date: Option<&'a str>,
    /// `None` unless it is a real date written as YYYY-MM-DD.
    pub date: Option<NaiveDate>,
    /// As written, which need not be kebab-case.
    pub tag: Option<&'a str>,
    /// All that follows the date and the tag, as written.
    pub body: &'a str,
    /// Struck through: the date alone, the whole line, the tag and body, or the body.
    pub struck: bool,
    /// A dash follows both the date and the tag.
    pub dashed: bool,
}

impl<'a> Entry<'a> {
    /// Reads the bullet at `span` of `text`.
    pub fn read(text: &'a str, span: Range<usize>, line: usize, zone: Zone) -> Self {
        let source = &text[span.clone()];
        let content = blocks::after_marker(source).unwrap_or_default();
        let (opened, rest) = without_strike(content);
        let (written_date, rest) = split_date(rest);
        let (dash_after_date, rest) = after_separator(without_strike(rest).1);
        let (tag_struck, unstruck) = without_strike(rest);
        let (tag, dash_after_tag, body) = match split_tag(unstruck) {
            Some((tag, dashed, body)) => (Some(tag), dashed, body),
            None => (None, true, rest),
        };
        Self {
            span,
            line,
            zone,
            source,
            written_date,
            date: written_date.and_then(parse_date),
            tag,
            body,
            struck: match written_date {
                Some(_) => opened || (tag_struck && tag.is_some()) || is_struck_out(body),
                None => is_struck_out(content),
            },
            dashed: dash_after_date && dash_after_tag,
        }
    }

    /// The body on one line, without the marks that strike the whole entry.
    pub fn text(&self) -> String {
        match self.struck {
            true => one_line(&self.body.replace(STRIKE, "")),
            false => one_line(self.body),
        }
    }

    /// The whole entry's length, which `mega_entry_chars` limits.
    pub fn chars(&self) -> usize {
        self.source.trim().chars().count()
    }

    /// The tag in the form in which tags are compared.
    pub fn topic(&self) -> Option<String> {
        self.tag.map(kebab_case).filter(|tag| !tag.is_empty())
    }

    /// Whether it only says that its topic has graduated or been promoted.
    pub fn is_pointer(&self) -> bool {
        let (verb, rest) = self.body.split_once(' ').unwrap_or_default();
        ["graduated", "promoted"]
            .iter()
            .any(|known| verb.eq_ignore_ascii_case(known))
            && ["→", "->"].iter().any(|arrow| rest.starts_with(arrow))
    }

    /// Whether it still says something of its own.
    pub fn is_live(&self) -> bool {
        !self.struck && !self.is_pointer()
    }

    /// Equal for two copies of one entry, however each is wrapped, marked or struck.
    pub fn identity(&self) -> Identity<'a> {
        let words = one_line(&self.body.replace(STRIKE, ""));
        (self.written_date, self.topic(), words)
    }
}

/// A real date, written exactly as YYYY-MM-DD.
pub fn parse_date(text: &str) -> Option<NaiveDate> {
    let shaped = text.len() == DATE_BYTES
        && text.bytes().enumerate().all(|(at, byte)| match at {
            4 | 7 => byte == b'-',
            _ => byte.is_ascii_digit(),
        });
    let number = |range: Range<usize>| text[range].parse::<u32>().ok();
    shaped.then(|| NaiveDate::from_ymd_opt(number(0..4)? as i32, number(5..7)?, number(8..10)?))?
}

/// Lower case, with a hyphen for each run of blanks and ASCII punctuation. Any script will do.
pub fn kebab_case(tag: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || (c.is_ascii() && !c.is_ascii_alphanumeric());
    let words: Vec<&str> = tag.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase()
}

/// "1 entry", "2 entries".
pub fn count(entries: usize) -> String {
    format!(
        "{entries} {}",
        if entries == 1 { "entry" } else { "entries" }
    )
}

/// A body as its statement and what follows `Why:`.
pub fn split_why(body: &str) -> (&str, Option<&str>) {
    let label = ["**Why:**", "**Why**:", "Why:", "why:", "WHY:"]
        .iter()
        .find_map(|label| body.split_once(label));
    label.map_or((body, None), |(what, why)| {
        (what.trim_end(), Some(why.trim()))
    })
}

fn without_strike(text: &str) -> (bool, &str) {
    text.strip_prefix(STRIKE)
        .map_or((false, text), |rest| (true, rest.trim_start()))
}

/// `~~all of it~~ (reversed)` is struck out; `~~npm~~ pnpm installs everything` is a correction.
fn is_struck_out(text: &str) -> bool {
    let struck = text
        .strip_prefix(STRIKE)
        .and_then(|rest| rest.split_once(STRIKE));
    struck.is_some_and(|(inside, after)| {
        inside.len() > after.len() || inside.ends_with('.') || after.trim_start().starts_with('(')
    })
}

/// Takes a leading `2026-05-02`, or an attempt at one: `2026/5/2`, `2026-05-XX`, `**02.05.2026**`.
fn split_date(text: &str) -> (Option<&str>, &str) {
    let inner = text.trim_start_matches(['*', '[', '`', '(']);
    let is_part = |c: char| c.is_ascii_digit() || "-/.xX?".contains(c);
    let run = inner.split(|c| !is_part(c)).next().unwrap_or_default();
    let date = run.trim_end_matches(['-', '.']);
    let parts = || date.split(['-', '/', '.']);
    let has_year = parts().any(|part| part.len() == 4 && part.starts_with(['1', '2']));
    if !has_year || !(2..=3).contains(&parts().count()) {
        return (None, text);
    }
    let rest = &inner[date.len()..];
    match inner.len() < text.len() {
        true => (Some(date), rest.trim_start_matches(['*', ']', '`', ')'])),
        false => (Some(date), rest),
    }
}

/// Whether `text` opens with a dash, and what follows that or a colon.
fn after_separator(text: &str) -> (bool, &str) {
    let text = text.trim_start();
    let after_hyphens = text.trim_start_matches('-');
    if let Some(rest) = text.strip_prefix(['—', '–']) {
        (true, rest.trim_start())
    } else if after_hyphens.len() < text.len()
        && after_hyphens.chars().next().is_none_or(char::is_whitespace)
    {
        (true, after_hyphens.trim_start())
    } else {
        (false, text.strip_prefix(':').unwrap_or(text).trim_start())
    }
}

/// A leading tag, whether a dash follows it, and the rest. Without bold it is one word and a dash.
fn split_tag(text: &str) -> Option<(&str, bool, &str)> {
    let bold = ["**", "__"]
        .iter()
        .find_map(|mark| text.strip_prefix(mark)?.split_once(mark));
    let (tag, rest) = bold.unwrap_or_else(|| {
        let end = text.find(|c: char| c.is_whitespace() || matches!(c, '—' | '–'));
        text.split_at(end.unwrap_or(text.len()))
    });
    let (dashed, body) = after_separator(without_strike(rest).1);
    let tag = tag.trim().trim_matches(['`', '~', ':', '[', ']']);
    let plausible = tag.contains(char::is_alphanumeric) && !tag.contains(['\n', '\r']);
    (plausible && (dashed || bold.is_some())).then_some((tag, dashed, body))
}
