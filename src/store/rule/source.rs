//! `Source`: the sentence in an instruction file that a rule enforces.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::sys::relative;
use crate::sys::{paths, text};

const QUOTES: [(char, char); 4] = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// From the folder that holds the store.
    pub file: String,
    pub phrase: String,
    /// Set for a rule that was read from the sentence itself, which needs no lookup.
    known: Option<Quote>,
}

/// A sentence and its place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    pub file: String,
    pub line: usize,
    pub sentence: String,
}

impl Source {
    /// The source of a rule that was read from `sentence`. `file` is as people should see it.
    pub fn at(file: &str, line: usize, sentence: &str) -> Self {
        Self {
            file: file.to_owned(),
            phrase: sentence.to_owned(),
            known: Some(Quote {
                file: file.to_owned(),
                line,
                sentence: sentence.to_owned(),
            }),
        }
    }

    /// Reads `CLAUDE.md "a phrase"`. A line number after the file is passed over: lines move.
    pub(super) fn parse(value: &str) -> Option<Self> {
        let split = |&(open, close): &(char, char)| {
            let (file, rest) = value.split_once(open)?;
            Some((file, rest.trim_end_matches('.').strip_suffix(close)?))
        };
        let (file, phrase) = QUOTES
            .iter()
            .filter_map(split)
            .min_by_key(|(file, _)| file.len())?;
        let file = file.trim().trim_end_matches([':', ',']).trim_matches('`');
        let numbered = file
            .rsplit_once(':')
            .filter(|(_, line)| line.parse::<usize>().is_ok());
        let file = numbered.map_or(file, |(file, _)| file);
        (!file.is_empty() && phrase.chars().any(char::is_alphanumeric)).then(|| Self {
            file: file.replace('\\', "/"),
            phrase: phrase.replace("\\\"", "\""),
            known: None,
        })
    }

    pub(super) fn value(&self) -> String {
        format!("{} \"{}\"", self.file, self.phrase)
    }

    /// The quote of a rule that was read on sight.
    pub fn known(&self) -> Option<&Quote> {
        self.known.as_ref()
    }

    /// The sentence that holds the phrase, in the file as it now is beneath `root`.
    pub fn find(&self, root: &Path) -> Option<Quote> {
        if self.known.is_some() {
            return self.known.clone();
        }
        let is_users = || paths::home().is_some_and(|home| home == root);
        // A rule may quote only documents, or a file such as `.cursorrules`: never `.env` or a key.
        let is_document = relative::is_document(&self.file) || self.file.ends_with("rules");
        let file = match self.file.trim_start_matches("~/") {
            _ if !is_document => return None,
            file if is_users() => root.join(file),
            _ => paths::inside(root, &self.file).ok()?,
        };
        self.find_in(&text::read(&file).ok()??)
    }

    /// As `find`, in this text of the file.
    pub fn find_in(&self, document: &str) -> Option<Quote> {
        let place = self.place_in(document)?;
        Some(Quote {
            file: self.file.clone(),
            line: text::line_at(document, place.start),
            sentence: sentence_around(document, place),
        })
    }

    /// Where the phrase is. Only its words count, so rewrapping, emphasis and links change nothing,
    /// and `...` stands for words that are left out.
    pub fn place_in(&self, document: &str) -> Option<Range<usize>> {
        let (letters, offsets) = letters_of(document);
        let mut found: Option<Range<usize>> = None;
        let mut from = 0;
        for part in self.phrase.replace('…', "...").split("...") {
            let wanted = letters_of(part).0;
            if wanted.is_empty() {
                continue;
            }
            let span = |at: usize| {
                let last = offsets[at + wanted.len() - 1];
                offsets[at]..last + document[last..].chars().next().map_or(0, char::len_utf8)
            };
            let in_word = |letter: char| letter.is_ascii_alphanumeric();
            let at = letters[from..]
                .match_indices(&wanted)
                .map(|(at, _)| from + at)
                .find(|&at| {
                    let span = span(at);
                    !document[..span.start].ends_with(in_word)
                        && !document[span.end..].starts_with(in_word)
                })?;
            found = Some(found.map_or(span(at).start, |found| found.start)..span(at).end);
            from = at + wanted.len();
        }
        found
    }
}

/// The letters and digits that a reader sees, in lower case, and for each of their bytes its offset in `text`.
fn letters_of(text: &str) -> (String, Vec<usize>) {
    const UNSEEN: [(&str, &str); 3] = [("<!--", "-->"), ("](", ")"), ("~~", "~~")];
    let (mut letters, mut offsets) = (String::new(), Vec::new());
    let mut seen_from = 0;
    for (at, sign) in text.char_indices() {
        if at < seen_from {
            continue;
        }
        if sign.is_alphanumeric() {
            letters.extend(sign.to_lowercase());
            offsets.resize(letters.len(), at);
        } else if !text[..at].ends_with(['`', '~']) {
            let skipped = UNSEEN.iter().find_map(|(open, close)| {
                let inner = text[at..].strip_prefix(open)?;
                let length = inner.find(close).filter(|_| !inner.starts_with('~'))?;
                (*open == "<!--" || !inner[..length].contains('\n'))
                    .then(|| open.len() + length + close.len())
            });
            seen_from = at + skipped.unwrap_or(0);
        }
    }
    (letters, offsets)
}

/// The whole of the sentences that `place` touches, within its paragraph or list item.
fn sentence_around(document: &str, place: Range<usize>) -> String {
    let stands_alone = |line: &str| {
        let line = line.trim();
        line.is_empty() || line.starts_with(['#', '|']) || line.starts_with("```")
    };
    let starts_block = |line: &str| stands_alone(line) || without_bullet(line) != line.trim_start();
    let is_break = |at: usize| match document.as_bytes()[at] {
        b'\n' => {
            stands_alone(document[..at].rsplit('\n').next().unwrap_or(""))
                || document[at + 1..].lines().next().is_none_or(starts_block)
                || ends_sentence(&document[..at])
        }
        b' ' => ends_sentence(&document[..at]),
        _ => false,
    };
    let start = (0..place.start).rfind(|&at| is_break(at));
    let end = (place.end..document.len()).find(|&at| is_break(at));
    let sentence = &document[start.map_or(0, |at| at + 1)..end.unwrap_or(document.len())];
    let lines = without_bullet(sentence)
        .lines()
        .map(|line| line.trim_start_matches(['>', ' ']));
    text::one_line(&lines.collect::<Vec<_>>().join(" "))
}

fn ends_sentence(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or("");
    let word = line.rsplit([' ', '(']).next().unwrap_or("");
    let word = word.trim_end_matches(['*', '_', '\r']);
    word.ends_with(['.', '!', '?'])
        && word.contains(|sign: char| sign.is_alphabetic() || sign == '`')
        && !text::ends_in_abbreviation(word)
        && line.matches('`').count().is_multiple_of(2)
}

fn without_bullet(line: &str) -> &str {
    crate::store::rules_file::strip_bullet(line.trim_start()).1
}
