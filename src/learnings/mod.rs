//! Reads the Decisions & Learnings log of an instruction file: its sections, entries and teasers.

pub mod archives;
pub mod entry;
pub mod pruning;

use std::ops::Range;

use serde::Serialize;

pub use self::archives::Quarter;
pub use self::entry::Entry;
use crate::markdown::blocks::{self, Block, Kind};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Zone {
    Recent,
    Historic,
}

/// One heading of the log and what lies under it, as far as the next heading of any level.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section {
    pub zone: Zone,
    pub level: usize,
    /// The heading's line, counted from 1.
    pub line: usize,
    pub span: Range<usize>,
    /// Where the heading ends.
    pub body_start: usize,
    /// A subheading of the author's own, whose undated bullets need not be entries.
    pub loose: bool,
}

/// The line that an archive leaves behind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Teaser {
    pub quarter: Quarter,
    /// The number of entries that it claims, if it is in one of the two usual forms.
    pub count: Option<usize>,
    pub span: Range<usize>,
    pub line: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Log<'a> {
    pub text: &'a str,
    /// Empty when the file has no log.
    pub sections: Vec<Section>,
    /// The bullets that open with a date or an attempt at one, struck or not, in the file's order.
    pub entries: Vec<Entry<'a>>,
    /// The other bullets, apart from teasers and those in loose sections.
    pub undated: Vec<Entry<'a>>,
    pub teasers: Vec<Teaser>,
    /// The line of a fence or comment that is never closed, and so hides the rest of the file.
    pub unclosed: Option<usize>,
}

impl<'a> Log<'a> {
    /// Any text parses, in time linear in its length.
    pub fn parse(text: &'a str) -> Self {
        let mut log = Self {
            text,
            ..Self::default()
        };
        // The level and zone of each heading of the log that the scan is still beneath.
        let mut enclosing: Vec<(usize, Zone)> = Vec::new();
        for block in blocks::of(text) {
            match block.kind {
                Kind::Heading { level, title } => {
                    enclosing.retain(|(outer, _)| *outer < level);
                    log.start_section(&block, level, title, &mut enclosing);
                }
                Kind::Bullet if !enclosing.is_empty() => log.add_bullet(block),
                Kind::Bullet => {}
                Kind::Unclosed => log.unclosed = Some(block.line),
            }
        }
        log
    }

    pub fn exists(&self) -> bool {
        !self.sections.is_empty()
    }

    /// The lines of all its sections, headings included, but not the blank ones that end each.
    pub fn lines(&self) -> usize {
        let lines = |section: &Section| self.text[section.span.clone()].trim_end().lines().count();
        self.sections.iter().map(lines).sum()
    }

    pub fn entries_in(&self, section: &Section) -> &[Entry<'a>] {
        let before = |offset| self.entries.partition_point(|e| e.span.start < offset);
        &self.entries[before(section.span.start)..before(section.span.end)]
    }

    fn start_section(
        &mut self,
        heading: &Block<'_>,
        level: usize,
        title: &str,
        enclosing: &mut Vec<(usize, Zone)>,
    ) {
        if let Some(last) = self.sections.last_mut() {
            last.span.end = last.span.end.min(heading.span.start);
        }
        let title = title.to_lowercase().replace("&amp;", "&");
        let words: Vec<&str> = title
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty() && *word != "and")
            .collect();
        let named = match words[..] {
            ["decisions", "learnings", "historic", ..] => Some(Zone::Historic),
            ["decisions", "learnings", ..] => Some(Zone::Recent),
            ["historic", ..] if self.exists() => Some(Zone::Historic),
            ["recent", ..] if !enclosing.is_empty() => Some(Zone::Recent),
            _ => None,
        };
        let Some(zone) = named.or(enclosing.last().map(|(_, zone)| *zone)) else {
            return;
        };
        enclosing.push((level, zone));
        self.sections.push(Section {
            zone,
            level,
            line: heading.line,
            span: heading.span.start..self.text.len(),
            body_start: heading.span.end,
            loose: named.is_none(),
        });
    }

    fn add_bullet(&mut self, Block { span, line, .. }: Block<'_>) {
        let Some(section) = self.sections.last() else {
            return;
        };
        if let Some((quarter, count)) = read_teaser(&self.text[span.clone()]) {
            return self.teasers.push(Teaser {
                quarter,
                count,
                span,
                line,
            });
        }
        let entry = Entry::read(self.text, span, line, section.zone);
        if entry.written_date.is_some() {
            self.entries.push(entry);
        } else if !section.loose {
            self.undated.push(entry);
        }
    }
}

/// The entries of an archive file, where every dated bullet is one.
pub fn archive_entries(text: &str) -> impl Iterator<Item = Entry<'_>> {
    blocks::of(text)
        .into_iter()
        .filter(|block| block.kind == Kind::Bullet)
        .map(|block| Entry::read(text, block.span, block.line, Zone::Historic))
        .filter(|entry| entry.date.is_some())
}

/// `- 2026-Q1 — **archived** — 4 entries → path` or `- 2026-Q1 — 4 entries archived → path`.
fn read_teaser(bullet: &str) -> Option<(Quarter, Option<usize>)> {
    let content = blocks::after_marker(bullet)?.trim_start_matches('*');
    let (quarter, rest) = content.split_at_checked(Quarter::WRITTEN_BYTES)?;
    let quarter = Quarter::parse(quarter)?;
    let file = quarter.file();
    let words: Vec<&str> = rest
        .split_whitespace()
        .map(|word| word.trim_matches(['*', '.', '`', '—', '–', '-', '→', '>']))
        .filter(|word| !word.is_empty() && *word != "archived")
        .collect();
    let count = match words[..] {
        [count, "entry" | "entries", path] if path == file => count.parse().ok(),
        _ => None,
    };
    (rest.contains(".md") || rest.to_lowercase().contains("archive")).then_some((quarter, count))
}
