//! A file's code, with its comments and the insides of its strings blanked out byte for byte.

use super::Language;
use super::lexer::{self, Kind};
use crate::sys::relative::is_document;
use crate::sys::words::listed;

/// What stands for each byte of a string. It is neither a letter nor a space.
const FILLER: u8 = 0x1a;

/// The comments and strings of a language that has no lexer here.
struct Syntax {
    endings: &'static str,
    /// Each opening with its closing.
    comments: &'static [(&'static str, &'static str)],
    quotes: &'static [u8],
}

const SLASHES: &[(&str, &str)] = &[("//", "\n"), ("/*", "*/")];
const HASH: &[(&str, &str)] = &[("#", "\n")];
const SYNTAXES: &[Syntax] = &[
    Syntax {
        endings: "c h cc cpp cxx hpp hh m mm cu zig sol proto glsl hlsl wgsl gleam prisma scss less",
        comments: SLASHES,
        quotes: b"\"'",
    },
    Syntax {
        endings: "css",
        comments: &[("/*", "*/")],
        quotes: b"\"'",
    },
    Syntax {
        endings: "sh bash zsh fish ps1 pl pm r jl ex exs nim nix gd tf hcl cmake",
        comments: HASH,
        quotes: b"\"'",
    },
    // In settings, what is quoted is the content.
    Syntax {
        endings: "yml yaml toml ini cfg mk makefile dockerfile",
        comments: HASH,
        quotes: b"",
    },
    Syntax {
        endings: "sql",
        comments: &[("--", "\n"), ("/*", "*/")],
        quotes: b"'",
    },
    Syntax {
        endings: "lua hs elm",
        comments: &[("--[[", "]]"), ("{-", "-}"), ("--", "\n")],
        quotes: b"\"",
    },
    Syntax {
        endings: "html htm xml xaml svg vue svelte astro erb",
        comments: &[("<!--", "-->"), ("<%#", "%>"), ("/*", "*/"), ("//", "\n")],
        quotes: b"",
    },
];

fn ending(path: &str) -> String {
    path.rsplit(['/', '.'])
        .next()
        .unwrap_or(path)
        .to_lowercase()
}

pub fn is_known(path: &str) -> bool {
    let ending = ending(path);
    let mut lists = SYNTAXES.iter().map(|own| own.endings).chain(["json"]);
    is_document(path)
        || Language::of(&ending).is_some()
        || lists.any(|endings| listed(endings, &ending))
}

/// `text` stays as it is if its language is not known.
pub fn code(path: &str, text: &str) -> String {
    let ending = ending(path);
    let mut code = text.as_bytes().to_vec();
    if let Some(language) = Language::of(&ending) {
        by_tokens(language, text, &mut code);
    } else if let Some(syntax) = SYNTAXES.iter().find(|own| listed(own.endings, &ending)) {
        by_syntax(syntax.comments, syntax.quotes, &mut code);
    }
    String::from_utf8(code).unwrap_or_else(|_| text.to_owned())
}

fn by_tokens(language: Language, text: &str, code: &mut [u8]) {
    let comments: &[_] = match language {
        Language::Python => HASH,
        Language::Ruby => &[("#", "\n"), ("=begin", "\n=end")],
        Language::Php => &[("#", "\n"), ("//", "\n"), ("/*", "*/")],
        _ => SLASHES,
    };
    // What lies between tokens is comments, quotes, and such text as a heredoc or JSX holds.
    let between = |code: &mut [u8], from: usize, to: usize| {
        let gap = &mut code[from.min(to)..to];
        let quotes = gap.iter().take_while(|byte| b"\"'`".contains(byte)).count();
        by_syntax(comments, b"", &mut gap[quotes..]);
        if matches!(
            language,
            Language::JavaScript | Language::Ruby | Language::Php
        ) {
            let mut in_closing_tag = false;
            for byte in gap {
                in_closing_tag = *byte == b'<' || in_closing_tag && *byte != b'>';
                if !in_closing_tag && (byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
                    *byte = FILLER;
                }
            }
        }
    };
    let mut end = 0;
    for token in lexer::tokens(language, text) {
        if token.text.is_empty() {
            continue;
        }
        let place = crate::sys::text::span_of(text, token.text);
        between(code, end, place.start);
        match token.kind {
            Kind::Text => blank(&mut code[place.clone()], FILLER),
            _ => code[place.clone()].copy_from_slice(token.text.as_bytes()),
        }
        end = end.max(place.end);
    }
    between(code, end, text.len());
}

fn by_syntax(comments: &[(&str, &str)], quotes: &[u8], code: &mut [u8]) {
    let mut at = 0;
    while at < code.len() {
        let (before, rest) = code.split_at_mut(at);
        // Neither `$#` nor the `//` of a URL starts a comment.
        let is_glued = |opening: &str| match (opening, before.last()) {
            ("#", Some(last)) => !last.is_ascii_whitespace(),
            ("//" | "/*", Some(last)) => {
                b":/*".contains(last) || opening == "/*" && last.is_ascii_alphanumeric()
            }
            _ => false,
        };
        let opens = |(opening, _): &&(&str, &str)| {
            rest.starts_with(opening.as_bytes()) && !is_glued(opening)
        };
        at += if let Some((opening, closing)) = comments.iter().find(opens) {
            let inside = memchr::memmem::find(&rest[opening.len()..], closing.as_bytes());
            let length = inside.map_or(rest.len(), |inside| opening.len() + inside + closing.len());
            blank(&mut rest[..length], b' ');
            length
        } else if let Some(length) = quotes
            .contains(&rest[0])
            .then(|| string_length(rest))
            .flatten()
        {
            blank(&mut rest[1..length - 1], FILLER);
            length
        } else {
            1
        };
    }
}

/// With its quotes, if it ends on its line: a lone quote is an apostrophe.
fn string_length(rest: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        match *rest.get(length)? {
            b'\n' => return None,
            b'\\' => length += 2,
            byte if byte == rest[0] => return Some(length + 1),
            _ => length += 1,
        }
    }
}

fn blank(bytes: &mut [u8], with: u8) {
    for byte in bytes.iter_mut().filter(|byte| **byte != b'\n') {
        *byte = with;
    }
}
