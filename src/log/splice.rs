//! Changes to a few lines of a file, refused if they would change how any other line reads.

use std::ops::Range;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use crate::markdown::blocks::{self, Block, Kind};

pub struct Splice<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Splice<'a> {
    pub fn of(text: &'a str) -> Self {
        let edits = Vec::new();
        Self { text, edits }
    }

    pub fn remove(&mut self, span: Range<usize>) {
        self.replace(span, String::new());
    }

    pub fn replace(&mut self, span: Range<usize>, lines: String) {
        self.edits.push((span, lines));
    }

    /// Puts `lines` at the start of a line, or at the file's end, after any put there before.
    pub fn insert(&mut self, at: usize, lines: &str) {
        let mut lines = lines.to_owned();
        if !lines.ends_with(['\n', '\r']) {
            lines.push('\n');
        }
        let ending = self.ending_near(at);
        if !lines.contains('\r') && ending != "\n" {
            lines = lines.replace('\n', ending);
        }
        self.replace(at..at, lines);
    }

    pub fn apply(mut self) -> Result<String> {
        self.edits.sort_by_key(|(span, _)| (span.start, span.end));
        let mut new = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (index, (span, lines)) in self.edits.iter().enumerate() {
            new.push_str(&self.text[copied..span.start]);
            if !lines.is_empty() && !new.is_empty() && !new.ends_with(['\n', '\r']) {
                new.push_str(self.ending_near(span.start));
            }
            new.push_str(lines);
            copied = span.end;
            let next = self
                .edits
                .get(index + 1)
                .map_or(self.text.len(), |(own, _)| own.start);
            if !lines.is_empty() || next == copied {
                continue;
            }
            let rest = &self.text[copied..];
            if !ends_in_text(&new) {
                copied = next.min(copied + gap_before_bullet(rest));
            } else if rest.starts_with("---") {
                // Right under prose, a rule would turn that prose into a heading.
                new.push_str(self.ending_near(copied));
            }
        }
        new.push_str(&self.text[copied..]);
        self.verify(&new)?;
        Ok(new)
    }

    /// The ending of the last whole line before `at`, for a file that mixes them.
    fn ending_near(&self, at: usize) -> &'static str {
        let before = &self.text[..at];
        match before.rfind(['\n', '\r']).map(|end| &before[..=end]) {
            Some(lines) if lines.ends_with("\r\n") => "\r\n",
            Some(lines) if lines.ends_with('\r') => "\r",
            _ => "\n",
        }
    }

    /// The new text must have the blocks that were left alone and those put in, and no others.
    fn verify(&self, new: &str) -> Result<()> {
        let mut unclaimed: FxHashMap<&str, usize> = FxHashMap::default();
        for block in blocks::of(new) {
            *unclaimed.entry(new[block.span].trim()).or_default() += 1;
        }
        let mut claim = |text: &str, block: &Block<'_>| {
            let count = unclaimed.get_mut(text[block.span.clone()].trim());
            count.filter(|left| **left > 0).map(|left| *left -= 1)
        };
        let old = blocks::of(self.text);
        let is_kept = |block: &&Block<'_>| {
            let next = (self.edits).partition_point(|(span, _)| span.end <= block.span.start);
            (self.edits.get(next)).is_none_or(|(span, _)| span.start >= block.span.end)
        };
        if let Some(changed) = (old.iter().filter(is_kept)).find(|b| claim(self.text, b).is_none())
        {
            bail!(
                "this would change how line {} reads; put a blank line around it, or align its indentation",
                changed.line
            );
        }
        let all_arrived = self.edits.iter().all(|(_, lines)| {
            let blocks = blocks::of(lines);
            blocks.iter().all(|block| claim(lines, block).is_some())
        });
        if all_arrived && unclaimed.values().all(|left| *left == 0) {
            return Ok(());
        }
        match old.iter().find(|block| block.kind == Kind::Unclosed) {
            Some(open) => bail!(
                "the code fence or comment at line {} is never closed, so it would hide the change",
                open.line
            ),
            None => bail!(
                "this would run an entry into the text beside it; put a blank line between them"
            ),
        }
    }
}

/// The length of the blank line that parts two bullets of a spaced list, if `text` starts with it.
fn gap_before_bullet(text: &str) -> usize {
    let gap = blank_line(text);
    let next = text[gap..].split(['\n', '\r']).next().unwrap_or_default();
    blocks::after_marker(next).map_or(0, |_| gap)
}

/// The length of the first line of `text` if that is empty, else 0.
pub fn blank_line(text: &str) -> usize {
    let ending = ["\r\n", "\n"].into_iter().find(|own| text.starts_with(own));
    ending.map_or(0, str::len)
}

/// Whether the last line of `text` has anything on it.
pub fn ends_in_text(text: &str) -> bool {
    let unended = text.strip_suffix('\n').unwrap_or(text);
    let unended = unended.strip_suffix('\r').unwrap_or(unended);
    let last = unended.rsplit(['\n', '\r']).next().unwrap_or_default();
    !last.trim().is_empty()
}

/// The blanks before a bullet's marker.
pub fn margin(bullet: &str) -> &str {
    &bullet[..bullet.len() - bullet.trim_start_matches(' ').len()]
}

/// `bullet` moved sideways to start at `new_margin`, so that it neither nests nor is nested in.
pub fn at_margin(bullet: &str, new_margin: &str) -> String {
    let old_margin = margin(bullet);
    let shift = |line: &str| match line.strip_prefix(old_margin) {
        Some(rest) if !rest.trim().is_empty() => format!("{new_margin}{rest}"),
        _ => line.to_owned(),
    };
    bullet.split_inclusive(['\n', '\r']).map(shift).collect()
}
