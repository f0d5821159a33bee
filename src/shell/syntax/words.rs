//! Words, quotes, expansions, redirects and heredocs.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Expansion, Parser, Part, Redirection, SEPARATORS, Written};
use crate::shell::output::interpret_escapes;

/// Each comes before any that it starts with.
const OPERATORS: [&str; 12] = [
    "<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">&", ">|", ">",
];
/// Of an expansion, this much text is kept, so that nested ones are not copied whole at each level.
const MAX_EXPANSION_CHARACTERS: usize = 4096;

/// What is being read, which says where it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Within {
    Word,
    /// From `(` through its `)`: arithmetic, an array or a pattern.
    Brackets,
    /// After `${`.
    Braces,
    Quotes,
    Heredoc,
}

pub struct Heredoc {
    delimiter: String,
    /// Its delimiter is unquoted, so the shell expands variables and commands in it.
    expands: bool,
    strips_tabs: bool,
    text: Rc<OnceCell<Written>>,
}

impl Parser<'_> {
    pub(super) fn word(&mut self) -> Option<Written> {
        self.skip_blanks();
        Some(self.parts(Within::Word)).filter(|parts| !parts.is_empty())
    }

    pub(super) fn parts(&mut self, within: Within) -> Written {
        let is_quoted = matches!(within, Within::Quotes | Within::Heredoc);
        let (mut parts, mut open) = (Written::new(), 0usize);
        while let Some(sign) = self.rest.chars().next() {
            let after = &self.rest[sign.len_utf8()..];
            let part = match (sign, within) {
                ('"', Within::Quotes) | ('}', Within::Braces) => {
                    self.take(1);
                    return parts;
                }
                ('\\', _) => match after.chars().next() {
                    Some('\n') => {
                        self.take(2);
                        continue;
                    }
                    Some('"') if within == Within::Heredoc => {
                        Part::Literal(self.take(2).to_owned())
                    }
                    Some(next) if !is_quoted || "$`\"\\".contains(next) => {
                        Part::Literal(self.take(1 + next.len_utf8())[1..].to_owned())
                    }
                    _ => Part::Literal(self.take(1).to_owned()),
                },
                ('$', _) if !is_quoted && after.starts_with(['\'', '"']) => self.dollar_quotes(),
                ('$' | '`', _) => self.expansion(),
                _ if is_quoted => Part::Literal(self.run(sign, &['"', '\\', '$', '`'])),
                ('"', _) => {
                    self.take(1);
                    Part::Quotes(self.nested(|parser| parser.parts(Within::Quotes)))
                }
                ('\'', _) if within != Within::Braces || after.contains('\'') => {
                    self.take(1);
                    let text = self.take_until(|sign| sign == '\'');
                    self.is_unclosed |= !self.eat("'");
                    Part::Literal(text.to_owned())
                }
                ('<' | '>', Within::Word) if after.starts_with('(') => self.expansion(),
                (_, Within::Braces) => {
                    Part::Bare(self.run(sign, &['}', '"', '\'', '\\', '$', '`']))
                }
                // Empty brackets follow the name of a function, or make an empty array.
                ('(', Within::Word)
                    if open == 0
                        && after.trim_start_matches(' ').starts_with(')')
                        && !ends_with(&parts, &['=']) =>
                {
                    return parts;
                }
                ('(', _) => {
                    open += 1;
                    Part::Bare(self.take(1).to_owned())
                }
                (')', _) if open > 0 => {
                    open -= 1;
                    parts.push(Part::Bare(self.take(1).to_owned()));
                    match within {
                        Within::Brackets if open == 0 => return parts,
                        _ => continue,
                    }
                }
                ('#', _) if ends_with(&parts, &[' ', '\t', '\n']) => {
                    self.take_until(|sign| sign == '\n');
                    continue;
                }
                _ if SEPARATORS.contains(&sign) && open == 0 => return parts,
                _ if SEPARATORS.contains(&sign) => Part::Bare(self.take(1).to_owned()),
                _ => {
                    let ends = |sign| SEPARATORS.contains(&sign) || "\"'\\$`".contains(sign);
                    Part::Bare(self.take_until(ends).to_owned())
                }
            };
            parts.push(part);
        }
        self.is_unclosed |= open > 0 || !matches!(within, Within::Word | Within::Heredoc);
        parts
    }

    /// Takes `first`, and what follows it up to one of `ends`.
    fn run(&mut self, first: char, ends: &[char]) -> String {
        self.take(first.len_utf8()).to_owned() + self.take_until(|sign| ends.contains(&sign))
    }

    /// Takes text through the next `closer` that has no backslash before it.
    fn take_escaped(&mut self, closer: char) -> String {
        let mut is_escaped = false;
        let text = self.take_until(|sign| {
            let closes = sign == closer && !is_escaped;
            is_escaped = sign == '\\' && !is_escaped;
            closes
        });
        self.is_unclosed |= !self.eat(&closer.to_string());
        text.to_owned()
    }

    /// `$'…'`, or the `$` of `$"…"`.
    fn dollar_quotes(&mut self) -> Part {
        self.take(1);
        Part::Literal(match self.eat("'") {
            true => interpret_escapes(&self.take_escaped('\'')),
            false => String::new(),
        })
    }

    fn expansion(&mut self) -> Part {
        let (start, line) = (self.rest, self.line);
        let is_name = |sign: char| sign.is_ascii_alphanumeric() || sign == '_';
        let expansion = if self.is_at_arithmetic("$") {
            self.take(1);
            Expansion::Other(self.nested(|parser| parser.parts(Within::Brackets)))
        } else if self.eat("`") {
            let text = self
                .take_escaped('`')
                .replace("\\`", "`")
                .replace("\\$", "$");
            Expansion::Output(self.apart(&text, line, |inner| inner.script()))
        } else if start[1..].starts_with('(') {
            self.take(2);
            let outer = std::mem::take(&mut self.heredocs);
            let list = self.list_through(")");
            self.heredocs.splice(..0, outer);
            match start.starts_with('$') {
                true => Expansion::Output(list),
                false => Expansion::Pipe(list),
            }
        } else if self.eat("${") {
            match self.nested(|parser| parser.parts(Within::Braces)) {
                inner if matches!(&inner[..], [Part::Bare(name)] if name.chars().all(is_name)) => {
                    Expansion::Variable
                }
                inner => Expansion::Other(inner),
            }
        } else if start[1..].starts_with(['$', '#', '?', '!', '@', '*', '-']) {
            self.take(2);
            Expansion::Variable
        } else {
            self.take(1);
            if self.take_until(|sign| !is_name(sign)).is_empty() {
                return Part::Literal("$".to_owned());
            }
            Expansion::Variable
        };
        let text = start[..start.len() - self.rest.len()].chars();
        Part::Expansion(text.take(MAX_EXPANSION_CHARACTERS).collect(), expansion)
    }

    /// Tells `((a + b))` from `((a) | b)`, a subshell in a subshell.
    pub(super) fn is_at_arithmetic(&self, prefix: &str) -> bool {
        let inside = self
            .rest
            .strip_prefix(prefix)
            .and_then(|rest| rest.strip_prefix("(("));
        inside.is_some_and(|inside| {
            let mut open = 1;
            let mut bytes = inside.bytes().take(MAX_EXPANSION_CHARACTERS);
            bytes.any(|byte| {
                open += i32::from(byte == b'(') - i32::from(byte == b')');
                open == 0
            }) && bytes.next() == Some(b')')
        })
    }

    pub(super) fn redirection(&mut self) -> Option<Redirection> {
        self.skip_blanks();
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let (number, rest) = self.rest.split_at(digits);
        let operator = *OPERATORS
            .iter()
            .find(|operator| rest.starts_with(**operator))?;
        if rest[1..].starts_with('(') || digits > 0 && operator.starts_with('&') {
            return None;
        }
        self.take(digits + operator.len());
        self.skip_blanks();
        let start = self.rest;
        let word = self.word().unwrap_or_else(|| {
            self.note_fault();
            Written::new()
        });
        let target = Rc::new(OnceCell::new());
        if matches!(operator, "<<" | "<<-") {
            let written = &start[..start.len() - self.rest.len()];
            let delimiter = written.replace(['\'', '"', '\\'], "");
            self.heredocs.push(Heredoc {
                expands: delimiter == written,
                delimiter,
                strips_tabs: operator == "<<-",
                text: Rc::clone(&target),
            });
        } else {
            target.get_or_init(|| word);
        }
        Some(Redirection {
            descriptor: number.parse().ok(),
            operator,
            target,
        })
    }

    /// Reads the heredocs of the line that has just ended.
    pub(super) fn fill_heredocs(&mut self) {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let (mut text, first_line) = (String::new(), self.line);
            while !self.rest.is_empty() {
                self.take_until(|sign| sign != '\t' || !heredoc.strips_tabs);
                // Bash also lets the bracket of `$(` follow on the same line.
                let after = self.rest.strip_prefix(&heredoc.delimiter);
                if after.is_some_and(|after| {
                    after.is_empty()
                        || after.starts_with('\n')
                        || self.depth > 0 && after.starts_with(')')
                }) {
                    self.take(heredoc.delimiter.len());
                    self.eat("\n");
                    break;
                }
                text.extend([self.take_until(|sign| sign == '\n'), "\n"]);
                self.eat("\n");
            }
            heredoc.text.get_or_init(|| match heredoc.expands {
                true => self.apart(&text, first_line, |inner| inner.parts(Within::Heredoc)),
                false => vec![Part::Literal(text)],
            });
        }
    }
}

fn ends_with(parts: &[Part], signs: &[char]) -> bool {
    matches!(parts.last(), Some(Part::Bare(text)) if text.ends_with(signs))
}
