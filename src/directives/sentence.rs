//! An instruction file as sentences, each with a plain shape that forms are matched against.

use std::ops::Range;

use crate::markdown::{CODE, Kind, Outline, Passage};
use crate::sys::text;
use crate::sys::text::one_line;

const OFF_SWITCH: &str = "precept: off";
/// No rule is this long, and a pasted line can be far longer.
const MAX_BYTES: usize = 1200;

#[derive(Debug, Clone, Default)]
pub struct Sentence {
    /// Counted from 1.
    pub line: usize,
    pub span: Range<usize>,
    /// As it is quoted: on one line, without emphasis or the addresses of links.
    pub text: String,
    /// Its place in the outline.
    pub(super) passage: usize,
    /// In lower-case ASCII, with a backtick and a place in `code` for each piece of inline code.
    pub(super) shape: String,
    pub(super) code: Vec<String>,
    /// For a comment in a shell block, the commands that it describes.
    pub(super) commands: Vec<String>,
}

pub struct Document<'t> {
    pub(super) text: &'t str,
    pub(super) outline: Outline,
    /// In the order of the text, without those on a line that is switched off.
    pub sentences: Vec<Sentence>,
}

/// One command of a shell block.
pub(super) struct ShellLine<'t> {
    pub command: &'t str,
    /// The comment beside it, or else the nearest above it.
    pub comment: &'t str,
}

impl<'t> Document<'t> {
    pub fn of(text: &'t str) -> Self {
        let mut document = Self {
            text,
            outline: Outline::of(text),
            sentences: Vec::new(),
        };
        let mut sentences = Vec::new();
        for (place, passage) in document.outline.passages.iter().enumerate() {
            let own = match passage.is_code() {
                true => document.comments(passage),
                false => document.prose(passage),
            };
            let (mut line, mut counted) = (passage.line, passage.whole.start);
            for mut sentence in own {
                line += text[counted..sentence.span.start].matches('\n').count();
                counted = sentence.span.start;
                (sentence.line, sentence.passage) = (line, place);
                if sentence.text.contains(char::is_alphanumeric) && !document.is_off(&sentence) {
                    sentences.push(sentence);
                }
            }
        }
        document.sentences = sentences;
        document
    }

    /// The words of the heading that a sentence stands under.
    pub fn heading_of(&self, sentence: &Sentence) -> Option<String> {
        let heading = self.passage(sentence).heading?;
        Some(self.outline.passages[heading].plain())
    }

    pub(super) fn passage(&self, sentence: &Sentence) -> &Passage {
        &self.outline.passages[sentence.passage]
    }

    pub(super) fn sentences_of(&self, passage: usize) -> &[Sentence] {
        let start = self.sentences.partition_point(|own| own.passage < passage);
        let rest = &self.sentences[start..];
        &rest[..rest.partition_point(|own| own.passage == passage)]
    }

    /// The last sentence of each lead-in and heading above a sentence, nearest first.
    pub(super) fn above(&self, sentence: &Sentence) -> impl Iterator<Item = &Sentence> {
        let enclosing = self.outline.enclosing(sentence.passage);
        enclosing.filter_map(|place| self.sentences_of(place).last())
    }

    /// A first heading names the project, and so confines nothing.
    pub(super) fn is_title(&self, sentence: &Sentence) -> bool {
        sentence.passage == 0 && self.passage(sentence).kind == Kind::Heading(1)
    }

    /// Empty for any other passage than a block of shell.
    pub(super) fn shell_lines(&self, passage: &Passage) -> Vec<ShellLine<'t>> {
        if !passage.may_be_shell() {
            return Vec::new();
        }
        let (mut lines, mut above, mut is_continued) = (Vec::new(), "", false);
        for line in self.text[passage.span.clone()].lines().map(str::trim) {
            let (command, beside) = line.split_once(" #").unwrap_or((line, ""));
            if line.is_empty() || line.starts_with('#') {
                above = line.trim_start_matches(['#', ' ']);
            } else if !is_continued && !line.contains(OFF_SWITCH) {
                lines.push(ShellLine {
                    command: command
                        .trim_start_matches("$ ")
                        .trim_end_matches([' ', '\\']),
                    comment: if beside.is_empty() {
                        above
                    } else {
                        beside.trim()
                    },
                });
            }
            is_continued = line.ends_with('\\');
        }
        lines
    }

    fn comments(&self, passage: &Passage) -> Vec<Sentence> {
        let lines = self.shell_lines(passage);
        let runs = lines.chunk_by(|one, next| std::ptr::eq(one.comment, next.comment));
        let mut comments: Vec<Sentence> = runs
            .filter(|run| (1..MAX_BYTES).contains(&run[0].comment.len()))
            .map(|run| Sentence {
                span: crate::sys::text::span_of(self.text, run[0].comment),
                text: format!("{} # {}", run[0].command, run[0].comment),
                shape: shape_of(run[0].comment),
                commands: run.iter().map(|line| line.command.to_owned()).collect(),
                ..Sentence::default()
            })
            .collect();
        comments.sort_by_key(|comment| comment.span.start);
        comments
    }

    fn prose(&self, passage: &Passage) -> Vec<Sentence> {
        let words = &self.outline.prose[passage.span.clone()];
        let mut ends: Vec<usize> = match passage.kind {
            Kind::Row | Kind::Heading(_) => Vec::new(),
            _ => (words.char_indices())
                .map(|(at, sign)| at + sign.len_utf8())
                .filter(|&at| ends_sentence(&words[..at], &words[at..]))
                .collect(),
        };
        ends.push(words.len());
        let mut start = 0;
        let spans = ends.into_iter().map(|end| {
            let own = &words[std::mem::replace(&mut start, end)..end];
            crate::sys::text::span_of(&self.outline.prose, own.trim())
        });
        let spans = spans.filter(|span| (1..MAX_BYTES).contains(&span.len()));
        spans.map(|span| self.sentence(passage, span)).collect()
    }

    fn sentence(&self, passage: &Passage, span: Range<usize>) -> Sentence {
        let (mut sentence, mut shape, mut at) = (Sentence::default(), String::new(), span.start);
        while at < span.end {
            let rest = &self.outline.prose[at..span.end];
            let is_masked = rest.starts_with(CODE);
            let length = rest.find(|sign| (sign == CODE) != is_masked);
            let run = at..at + length.unwrap_or(rest.len());
            let written = &self.text[run.clone()];
            let first = passage.code.partition_point(|code| code.start < run.start);
            match passage.code.get(first).filter(|code| code.end <= run.end) {
                Some(code) => {
                    shape += &format!("`{}", sentence.code.len());
                    sentence.code.push(one_line(&self.text[code.clone()]));
                    sentence.text += written;
                }
                None if is_masked => {
                    let words = written.trim_start_matches(['[', '!']).split(']').next();
                    let words = words.unwrap_or_default().replace(['`', '*'], "");
                    shape += &words;
                    sentence.text += &words;
                }
                None => {
                    // Markup is blanked in the prose, and would leave a gap before a comma.
                    let signs = self.outline.prose[run.clone()].char_indices();
                    let is_markup = |place: usize| b"*_".contains(&written.as_bytes()[place]);
                    let kept = signs.filter(|&(place, sign)| sign != ' ' || !is_markup(place));
                    let words: String = kept.map(|(_, sign)| sign).collect();
                    shape += &words.replace('`', "'");
                    sentence.text += &words;
                }
            }
            at = run.end;
        }
        Sentence {
            text: one_line(sentence.text.trim_end_matches('|')),
            shape: shape_of(&shape),
            span,
            ..sentence
        }
    }

    fn is_off(&self, sentence: &Sentence) -> bool {
        let html = &self.outline.html;
        let switches = html.iter().filter(|own| {
            let comment = self.text[(*own).clone()].replace("precept:off", OFF_SWITCH);
            own.len() < MAX_BYTES && comment.contains(OFF_SWITCH)
        });
        let between = |from: usize, to: usize| self.text.get(from..to).unwrap_or_default();
        { switches }.any(|switch| {
            !between(sentence.span.end, switch.start).contains('\n')
                && !between(switch.end, sentence.span.start).contains('\n')
        })
    }
}

impl Sentence {
    /// The inline code in a part of its shape.
    pub(super) fn code_in<'s>(&'s self, part: &str) -> impl Iterator<Item = &'s str> {
        part.split('`').skip(1).filter_map(|rest| {
            let digits = rest.split(|sign: char| !sign.is_ascii_digit()).next()?;
            Some(self.code.get(digits.parse::<usize>().ok()?)?.as_str())
        })
    }
}

fn ends_sentence(before: &str, after: &str) -> bool {
    match before.chars().next_back() {
        Some('。') => true,
        Some('.' | '!' | '?') if after.starts_with([' ', '\n']) => {
            !text::ends_in_abbreviation(before) && !before.ends_with(" ...")
        }
        // People also write one rule a line, with no full stop.
        Some('\n') => {
            let is_open = before.trim_end().ends_with([',', ':', '(']);
            let is_new = |sign: char| !sign.is_ascii() && !sign.is_alphabetic();
            let mut next = after.trim_start_matches(' ').chars();
            let (first, second) = (next.next().unwrap_or(' '), next.next().unwrap_or(' '));
            let is_short = before.trim_end().rsplit('\n').next().unwrap_or("").len() < 60;
            !is_open && (is_new(first) || is_short && first.is_uppercase() && second != CODE)
        }
        _ => false,
    }
}

pub(super) fn shape_of(words: &str) -> String {
    let mut shape = String::with_capacity(words.len());
    for sign in words.chars() {
        match sign {
            '’' | '‘' => shape.push('\''),
            '—' | '–' | '→' => shape += " - ",
            '‑' => shape.push('-'),
            '≤' => shape += "<=",
            '（' => shape += " (",
            '）' => shape += ") ",
            '：' => shape += ": ",
            '❌' | '🚫' | '⛔' | '✗' if shape.trim().is_empty() => shape += "never: ",
            '"' => {}
            _ if sign.is_ascii() => shape.push(sign.to_ascii_lowercase()),
            _ if sign.is_alphabetic() => shape.push('?'),
            _ => shape.push(' '),
        }
    }
    let shape = one_line(&shape);
    let shape = shape.trim_start_matches("[ ] ").trim_start_matches("[x] ");
    let shape = shape.trim_end_matches(['.', '!', ':', ' ', '|']);
    shape.replace(" & ", " and ")
}
