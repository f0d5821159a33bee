//! The headings and top-level bullets of a file as whole lines, for changing them in place.
//!
//! `Outline` says what a text means under CommonMark. This says which lines move together, and goes by
//! what the author meant: `##Title` is a heading, and an `@import` is never part of the bullet above it.

use std::iter::Peekable;
use std::ops::Range;

const CODE_INDENT: usize = 4;
const NESTED_INDENT: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind<'a> {
    Heading {
        level: usize,
        title: &'a str,
    },
    /// With the lines that continue it and whatever is nested in it.
    Bullet,
    /// The first line of a fence or comment that is never closed.
    Unclosed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block<'a> {
    pub kind: Kind<'a>,
    /// Whole lines, with the last one's ending.
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: usize,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    end: usize,
    number: usize,
    indent: usize,
    /// Without the blanks around it.
    text: &'a str,
}

pub fn of(text: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lines = lines_of(text).peekable();
    // The line before, if it was a paragraph's first: an underline would make it a heading.
    let mut title: Option<Line<'_>> = None;
    let mut in_paragraph = false;
    while let Some(line) = lines.next() {
        let (before, was_in_paragraph) = (title.take(), std::mem::take(&mut in_paragraph));
        let mut found = |kind, first: Line<'_>, end| {
            let (span, line) = (first.start..end, first.number);
            blocks.push(Block { kind, span, line });
        };
        if line.text.is_empty() || line.indent >= CODE_INDENT {
            continue;
        }
        if let Some(heading) = heading(line.text) {
            found(heading, line, line.end);
        } else if let Some((before, level)) = before.zip(underline_level(line.text)) {
            let title = before.text;
            found(Kind::Heading { level, title }, before, line.end);
        } else if let Some(fence) = fence(line.text) {
            if !lines.any(|line| closes(fence, line.text)) {
                found(Kind::Unclosed, line, line.end);
            }
        } else if line.text.starts_with("<!--") {
            if !line.text.contains("-->") && !lines.any(|line| line.text.contains("-->")) {
                found(Kind::Unclosed, line, line.end);
            }
        } else if after_marker(line.text).is_some() {
            found(Kind::Bullet, line, bullet_end(line, &mut lines));
        } else if !is_rule(line.text) {
            title = (!was_in_paragraph).then_some(line);
            in_paragraph = true;
        }
    }
    blocks
}

/// What follows a bullet's `-`, `*` or `+`.
pub fn after_marker(bullet: &str) -> Option<&str> {
    let bullet = bullet.trim_start_matches(is_padding);
    let rest = bullet.strip_prefix(['-', '*', '+'])?;
    (rest.starts_with([' ', '\t', '\u{a0}']) && !is_rule(bullet.trim_end())).then(|| rest.trim())
}

/// Where a bullet's text starts, after its marker.
pub fn content_start(bullet: &str) -> usize {
    bullet.trim_end().len() - after_marker(bullet).unwrap_or_default().len()
}

/// The bytes of a bullet's text before any blank line, nested list or fence.
pub fn paragraph_length(content: &str) -> usize {
    let runs_on = |line: &Line<'_>| !line.text.is_empty() && is_wrapped_prose(line.text);
    let last = lines_of(content)
        .take_while(|line| line.start == 0 || runs_on(line))
        .last();
    last.map_or(0, |line| content[..line.end].trim_end().len())
}

fn is_padding(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn lines_of(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    (1..).map_while(move |number| {
        let (start, rest) = (end, &text[end..]);
        end += match memchr::memchr2(b'\n', b'\r', rest.as_bytes()) {
            Some(at) if rest[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None => rest.len(),
        };
        let widths = rest.bytes().map_while(|byte| match byte {
            b' ' => Some(1),
            b'\t' => Some(CODE_INDENT),
            _ => None,
        });
        (start < end).then(|| Line {
            start,
            end,
            number,
            indent: widths.sum(),
            text: text[start..end].trim_matches(is_padding),
        })
    })
}

/// Takes the lines that belong to the bullet that opens with `first`.
fn bullet_end<'a>(first: Line<'a>, lines: &mut Peekable<impl Iterator<Item = Line<'a>>>) -> usize {
    let mut end = first.end;
    let mut open_fence = None;
    let mut belongs = |line: &Line<'a>, end: usize| {
        if line.text.is_empty() {
            return true;
        }
        if line.indent < first.indent + NESTED_INDENT {
            return line.start == end && open_fence.is_none() && is_wrapped_prose(line.text);
        }
        open_fence = match open_fence {
            Some(open) => (!closes(open, line.text)).then_some(open),
            None => fence(line.text),
        };
        true
    };
    while let Some(line) = lines.next_if(|line| belongs(line, end)) {
        if !line.text.is_empty() {
            end = line.end;
        }
    }
    end
}

/// Markdown lets a bullet's text run on without indentation. An import is never part of one here.
fn is_wrapped_prose(text: &str) -> bool {
    let numbered = text.trim_start_matches(|character: char| character.is_ascii_digit());
    !(text.starts_with(['>', '<', '|', '@', '='])
        || (numbered.len() < text.len() && numbered.starts_with(". "))
        || matches!(text, "-" | "*" | "+")
        || after_marker(text).is_some()
        || heading(text).is_some()
        || fence(text).is_some()
        || is_rule(text))
}

fn heading(text: &str) -> Option<Kind<'_>> {
    let rest = text.trim_start_matches('#');
    let level = text.len() - rest.len();
    let spaced = rest.is_empty() || rest.starts_with(char::is_whitespace);
    // `##Title` is not Markdown, but its author meant a heading; `#12` is an issue.
    let unspaced = level > 1 && rest.starts_with(char::is_alphabetic);
    ((1..=6).contains(&level) && (spaced || unspaced)).then(|| Kind::Heading {
        level,
        title: rest.trim_end_matches('#').trim(),
    })
}

fn underline_level(text: &str) -> Option<usize> {
    let all = |mark: u8| text.len() > 1 && text.bytes().all(|byte| byte == mark);
    [b'=', b'-'].into_iter().position(all).map(|at| at + 1)
}

pub fn is_rule(text: &str) -> bool {
    [b'-', b'*', b'_'].into_iter().any(|mark| {
        text.bytes().all(|byte| byte == mark || byte == b' ')
            && text.bytes().filter(|byte| *byte == mark).count() >= 3
    })
}

/// The run of backticks or tildes that opens a fence.
fn fence(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    let run = &text[..text.len() - info.len()];
    (run.len() >= 3 && !(mark == '`' && info.contains('`'))).then_some(run)
}

fn closes(opening: &str, text: &str) -> bool {
    text.starts_with(opening) && fence(text) == Some(text)
}
