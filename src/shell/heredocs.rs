//! Lifts heredocs out of shell text before the grammar sees it.
//!
//! The grammar ends a heredoc at any line that merely starts with its delimiter, and rejects much of
//! what may follow `<<EOF` on its line. Each heredoc becomes a plain redirect from a numbered name, and
//! its lines become blank ones.

use super::Word;
use super::walk::Walker;

/// A private-use character, which starts the name that stands for a heredoc.
const MARK: char = '\u{e000}';

#[derive(Debug, Default)]
pub struct Heredoc {
    text: String,
    /// Its delimiter is unquoted, so the shell expands variables and commands in it.
    expands: bool,
    delimiter: String,
    strips_tabs: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    Brackets,
    Quotes,
    Arithmetic,
}

/// The text without its heredocs, and the heredocs in order.
pub fn lift(text: &str) -> (String, Vec<Heredoc>) {
    let (mut kept, mut heredocs) = (String::with_capacity(text.len()), Vec::<Heredoc>::new());
    let (mut rest, mut open, mut filled) = (text, Vec::new(), 0);
    while let Some(first) = rest.chars().next() {
        let inside = open.last().copied().unwrap_or(Inside::Brackets);
        if inside == Inside::Brackets
            && let Some((heredoc, after)) = opening(rest)
        {
            kept.push_str(&format!("<{MARK}{} ", heredocs.len()));
            heredocs.push(heredoc);
            rest = after;
            continue;
        }
        let starts_word = kept
            .chars()
            .next_back()
            .is_none_or(|last| " \t\n;&|(".contains(last));
        let (piece, after) = rest.split_at(piece_length(rest, &mut open, starts_word));
        kept.push_str(piece);
        rest = after;
        if first == '\n' && inside == Inside::Brackets {
            for heredoc in &mut heredocs[filled..] {
                rest = heredoc.fill(rest, &mut kept);
            }
            filled = heredocs.len();
        }
    }
    (kept, heredocs)
}

/// The length of the next piece that is copied whole, such as a quoted word. Notes what it opens or closes.
fn piece_length(rest: &str, open: &mut Vec<Inside>, starts_word: bool) -> usize {
    let character = |at: usize| rest[at..].chars().next().map_or(0, char::len_utf8);
    let through = |from: usize, end: char| {
        rest[from..]
            .find(end)
            .map_or(rest.len(), |at| from + at + 1)
    };
    let inside = open.last().copied().unwrap_or(Inside::Brackets);
    let (opened, length) = match (rest.as_bytes(), inside) {
        ([b'\\', ..], _) => return 1 + character(1),
        ([b'"', ..], Inside::Quotes) | ([b')', ..], Inside::Brackets | Inside::Arithmetic) => {
            open.pop();
            return 1;
        }
        ([b'$', b'(', ..], _) if inside != Inside::Arithmetic => (Inside::Brackets, 2),
        (_, Inside::Quotes) => return character(0),
        ([b'"', ..], _) => (Inside::Quotes, 1),
        ([b'(', ..], Inside::Arithmetic) => (Inside::Arithmetic, 1),
        ([b'(', ..], _) => (Inside::Brackets, 1),
        ([b'\'', ..], _) => return through(1, '\''),
        ([b'$', b'\'', inner @ ..], _) => {
            let mut is_escaped = false;
            let end = inner.iter().position(|&byte| {
                let closes = byte == b'\'' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            });
            return end.map_or(rest.len(), |end| end + 3);
        }
        ([b'#', ..], _) if starts_word => return rest.find('\n').unwrap_or(rest.len()),
        ([b'<', b'<', b'<', ..], _) => return 3,
        _ => return character(0),
    };
    let is_arithmetic = opened == Inside::Brackets && rest[length..].starts_with('(');
    open.push(if is_arithmetic {
        Inside::Arithmetic
    } else {
        opened
    });
    length
}

/// The heredoc that `<<` opens at the head of `rest`, and what follows its delimiter.
fn opening(rest: &str) -> Option<(Heredoc, &str)> {
    let after = rest.strip_prefix("<<")?;
    let word = after
        .strip_prefix('-')
        .unwrap_or(after)
        .trim_start_matches([' ', '\t']);
    let mut quote = None;
    let end = word.find(|next: char| {
        match (quote, next) {
            (None, '\'' | '"') => quote = Some(next),
            (Some(open), _) if open == next => quote = None,
            _ => {}
        }
        next == '\n' || quote.is_none() && " \t;&|<>()".contains(next)
    });
    let (word, tail) = word.split_at(end.unwrap_or(word.len()));
    let delimiter = word.replace(['\'', '"', '\\'], "");
    let heredoc = Heredoc {
        expands: delimiter == word,
        delimiter,
        strips_tabs: after.starts_with('-'),
        text: String::new(),
    };
    (!word.is_empty() && quote.is_none()).then_some((heredoc, tail))
}

impl Heredoc {
    /// Takes its lines from the head of `rest`, and leaves their line breaks in `kept`.
    fn fill<'t>(&mut self, mut rest: &'t str, kept: &mut String) -> &'t str {
        while !rest.is_empty() {
            if self.strips_tabs {
                rest = rest.trim_start_matches('\t');
            }
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            match line.strip_prefix(&self.delimiter) {
                // Bash also lets the bracket of `$(` follow on the same line.
                Some(")" | ")\"") => return &rest[self.delimiter.len()..],
                Some("") => {
                    kept.push('\n');
                    return after;
                }
                _ => self.text.extend([line, "\n"]),
            }
            kept.push('\n');
            rest = after;
        }
        rest
    }
}

impl Walker<'_, '_> {
    /// The text that a redirect from `source` feeds to its command, if that stands for a heredoc.
    pub(super) fn heredoc(&mut self, source: &Word, row: usize) -> Option<String> {
        let heredocs = self.heredocs;
        let heredoc = heredocs.get(source.text.strip_prefix(MARK)?.parse::<usize>().ok()?)?;
        let (mut text, mut rest) = (String::new(), heredoc.text.as_str());
        while let Some(at) = rest.find(['\\', '$', '`']).filter(|_| heredoc.expands) {
            text.push_str(&rest[..at]);
            let (value, length) = self.expansion(&rest[at..], row);
            text.push_str(value.as_deref().unwrap_or(&rest[at..at + length]));
            rest = &rest[at + length..];
        }
        Some(text + rest)
    }

    /// The value of the escape or expansion at the head of `rest`, if known, and its length.
    fn expansion(&mut self, rest: &str, row: usize) -> (Option<String>, usize) {
        let (command, length) = match rest.as_bytes() {
            [b'\\', b'\n', ..] => return (Some(String::new()), 2),
            [b'\\', b'\\' | b'$' | b'`', ..] => return (Some(rest[1..2].to_owned()), 2),
            [b'$', b'(', b'(', ..] | [b'\\', ..] => return (None, 1),
            [b'`', ..] => (1, rest[1..].find('`').map(|end| end + 2)),
            [b'$', b'(', ..] => {
                let mut depth = 0isize;
                let end = rest.find(|next| {
                    depth += isize::from(next == '(') - isize::from(next == ')');
                    next == ')' && depth == 0
                });
                (2, end.map(|end| end + 1))
            }
            _ => {
                let braces = usize::from(rest.starts_with("${"));
                let name = rest[1 + braces..]
                    .split(|next: char| !next.is_ascii_alphanumeric() && next != '_')
                    .next()
                    .unwrap_or("");
                let is_whole = braces == 0 || rest[2 + name.len()..].starts_with('}');
                let value = self
                    .variables
                    .get(name)
                    .filter(|_| is_whole && !self.shared.exhausted())
                    .cloned();
                self.shared.work += value.as_ref().map_or(0, String::len);
                return value.map_or((None, 1), |value| {
                    (Some(value), 1 + name.len() + 2 * braces)
                });
            }
        };
        if let Some(length) = length {
            self.nested(&rest[command..length - 1], row);
        }
        (None, length.unwrap_or(rest.len()))
    }
}
