//! What a Markdown text says: its passages, the paths, drawings and commands in them, and how
//! firmly each is stated. Nothing here touches the disk, and the cost is linear in the text.

mod cues;
pub mod drawing;
pub mod passages;
pub mod paths;
pub mod shell;
pub mod wording;

use std::ops::Range;

use self::drawing::Drawing;
use self::passages::{Kind, Outline, Passage};
use self::paths::PathMention;
use self::shell::Invocation;
use self::wording::{Doubt, Wording};

/// How much of a heading or lead-in is searched for the folder that a passage is about.
const SURROUNDING_BYTES: usize = 400;
const MAX_ENCLOSING: usize = 8;

#[derive(Debug, Default)]
pub struct Reading {
    pub outline: Outline,
    pub paths: Vec<PathMention>,
    pub drawings: Vec<Drawing>,
    pub commands: Vec<Invocation>,
    /// For each passage, the doubt that its headings and lead-in cast on it.
    frames: Vec<Doubt>,
}

impl Reading {
    pub fn of(text: &str) -> Self {
        let outline = Outline::of(text);
        let mut reading = Self {
            frames: wording::frames(&outline),
            outline,
            ..Self::default()
        };
        reading.drawings = drawing::find(text, &reading);
        reading.commands = shell::find(text, &reading);
        reading.paths = paths::find(text, &reading);
        reading
    }

    pub fn passages(&self) -> impl Iterator<Item = (usize, &Passage)> {
        self.outline.passages.iter().enumerate()
    }

    /// The passages that are not code blocks.
    pub fn prose(&self) -> impl Iterator<Item = (usize, &Passage)> {
        let is_prose = |(_, passage): &(usize, &Passage)| !matches!(passage.kind, Kind::Code(_));
        self.passages().filter(is_prose)
    }

    /// How the words around `span`, which lies in a passage of prose, treat it.
    pub fn wording(&self, passage: usize, span: &Range<usize>) -> Wording {
        let mut wording = Wording::around(&self.outline, passage, span);
        wording.doubt = wording.doubt.max(self.frames[passage]);
        wording
    }

    pub fn frame(&self, passage: usize) -> Doubt {
        self.frames[passage]
    }

    /// The headings and lead-ins above a passage, in lower case.
    pub fn surroundings(&self, text: &str, passage: usize) -> String {
        let passages = &self.outline.passages;
        let above = |place: &usize| passages[*place].lead_in.or(passages[*place].heading);
        let enclosing = std::iter::successors(above(&passage), above).take(MAX_ENCLOSING);
        let mut words = String::new();
        for place in enclosing {
            let own = &text[passages[place].span.clone()];
            words.push_str(&head(own, SURROUNDING_BYTES).to_lowercase());
            words.push('\n');
        }
        words
    }
}

/// At most the first `bytes` of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rfind(|end| text.is_char_boundary(*end));
    &text[..end.unwrap_or(0)]
}

/// At most the last `bytes` of `text`.
pub fn tail(text: &str, bytes: usize) -> &str {
    let start = (text.len().saturating_sub(bytes)..).find(|start| text.is_char_boundary(*start));
    &text[start.unwrap_or(text.len())..]
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn span_of(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// Whether `word` is one of `list`, whose words are separated by single spaces.
pub fn is_among(word: &str, list: &str) -> bool {
    let stands_alone = |(at, _): (usize, &str)| {
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| *byte == b' ');
        let bytes = list.as_bytes();
        is_edge(bytes[..at].last()) && is_edge(bytes.get(at + word.len()))
    };
    !word.is_empty() && list.match_indices(word).any(stands_alone)
}

/// Whether `text` has `word` with no letter or digit on either side.
pub fn has_word(text: &str, word: &str) -> bool {
    let joins = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins)
        })
}
