//! A file's code, with its comments and the insides of its strings blanked out byte for byte.

use std::ops::Range;

use super::lexer::{self, Skipped};
use super::syntax::{Quirks, Syntax};

/// What stands for each byte of a string. It is neither a letter nor a space.
const FILLER: u8 = 0x1a;

pub fn is_known(path: &str) -> bool {
    Syntax::of(path, "").is_some()
}

/// `text` stays as it is if its language is not known.
pub fn code(path: &str, text: &str) -> String {
    let mut code = text.as_bytes().to_vec();
    let Some(syntax) = Syntax::of(path, text) else {
        return text.to_owned();
    };
    let mut blank = |syntax, place: Range<usize>| {
        for (what, inner) in lexer::skipped(syntax, &text[place.clone()]) {
            let bytes = code[place.clone()].get_mut(inner).unwrap_or_default();
            for byte in bytes.iter_mut().filter(|byte| **byte != b'\n') {
                *byte = if what == Skipped::Comment {
                    b' '
                } else {
                    FILLER
                };
            }
        }
    };
    let mut done = 0;
    if syntax.quirks == Quirks::Page {
        for (ending, place) in blocks(text) {
            blank(syntax, done..place.start);
            done = place.end;
            blank(Syntax::of(ending, "").unwrap_or(syntax), place);
        }
    }
    blank(syntax, done..text.len());
    String::from_utf8(code).unwrap_or_else(|_| text.to_owned())
}

/// The scripts and styles of a page, in order, each with the ending of its language.
fn blocks(page: &str) -> Vec<(&'static str, Range<usize>)> {
    let find = |from: usize, mark: &str| page[from..].find(mark).map(|at| from + at);
    let front = page.starts_with("---").then(|| find(3, "\n---")).flatten();
    let mut blocks = Vec::from_iter(front.map(|end| ("ts", 3..end)));
    let mut at = front.unwrap_or(0);
    while let Some(tag) = find(at, "<") {
        let (ending, closing) = match &page[tag..] {
            rest if rest.starts_with("<script") => ("ts", "</script"),
            rest if rest.starts_with("<style") => ("scss", "</style"),
            rest if rest.starts_with("<!--") => ("", "-->"),
            _ => ("", ""),
        };
        at = find(tag + 1, closing).unwrap_or(page.len());
        if !ending.is_empty() {
            let start = page[tag..at].find('>').map_or(at, |end| tag + end + 1);
            blocks.push((ending, start..at));
        }
    }
    blocks
}
