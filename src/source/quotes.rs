//! The kinds of strings, and where one starts.

use super::syntax::{Quirks, Syntax};

#[derive(Clone, Copy)]
pub struct Quote {
    opening: &'static str,
    closing: &'static str,
    /// One of these must be among the letters and signs before it, if there are any here.
    prefixes: &'static str,
    pub escapes: bool,
    pub multiline: bool,
    /// What starts code inside the string; empty if nothing does.
    pub hole: &'static str,
    is_character: bool,
}

pub const DOUBLE: Quote = Quote::of("\"");
pub const SINGLE: Quote = Quote::of("'");
pub const TRIPLE: Quote = Quote::of("\"\"\"").lines();
pub const TRIPLE_SINGLE: Quote = Quote::of("'''").lines();

impl Quote {
    /// One character in single quotes. Any other `'` opens nothing.
    pub const CHARACTER: Self = Self {
        is_character: true,
        ..SINGLE
    };

    /// A string between two `mark`s, on one line, with backslash escapes.
    pub const fn of(mark: &'static str) -> Self {
        Self {
            opening: mark,
            closing: mark,
            prefixes: "",
            escapes: true,
            multiline: false,
            hole: "",
            is_character: false,
        }
    }

    pub const fn to(self, closing: &'static str) -> Self {
        Self { closing, ..self }
    }

    pub const fn after(self, prefixes: &'static str) -> Self {
        Self { prefixes, ..self }
    }

    pub const fn lines(self) -> Self {
        Self {
            multiline: true,
            ..self
        }
    }

    pub const fn raw(self) -> Self {
        Self {
            escapes: false,
            ..self
        }
    }

    pub const fn holes(self, hole: &'static str) -> Self {
        Self { hole, ..self }
    }
}

/// A string that starts in a text.
pub struct Opening {
    pub quote: Quote,
    /// The bytes before the content.
    pub length: usize,
    pub closing: Vec<u8>,
    /// A bracket that nests, as in Ruby's `%w(a (b))`.
    pub nests: Option<u8>,
}

/// No language puts more letters and signs than this before a quote.
const MAX_PREFIX: usize = 8;

/// The string that starts at the head of `rest`, if one does.
pub fn opening(syntax: &Syntax, rest: &[u8]) -> Option<Opening> {
    let is_prefix = |byte: &&u8| syntax.prefixes.as_bytes().contains(byte);
    let (prefix, body) = rest.split_at(rest.iter().take(MAX_PREFIX).take_while(is_prefix).count());
    // Most tokens are names, and every opening ends in a sign.
    if body.first()?.is_ascii_alphanumeric() {
        return None;
    }
    let length = |quote: &Quote| {
        let opens = |text: &[u8]| {
            text.first() == quote.opening.as_bytes().first()
                && text.starts_with(quote.opening.as_bytes())
        };
        let is_marked = |byte: &u8| {
            quote
                .prefixes
                .as_bytes()
                .contains(&byte.to_ascii_lowercase())
        };
        let before = if opens(body) {
            prefix.len()
        } else {
            opens(rest).then_some(0)?
        };
        let fits = (quote.prefixes.is_empty() || prefix.iter().any(is_marked))
            && (!quote.is_character || is_character(body));
        fits.then_some(before + quote.opening.len())
    };
    let (quote, length) =
        (syntax.quotes.iter()).find_map(|quote| Some((*quote, length(quote)?)))?;
    let hashes = prefix.iter().copied().filter(|&byte| byte == b'#');
    let closing = quote.closing.bytes().chain(hashes).collect();
    Some(Opening {
        quote,
        length,
        closing,
        nests: None,
    })
}

/// Tells Rust's `'a'` from the lifetime `'a`.
fn is_character(body: &[u8]) -> bool {
    let continuation = body
        .iter()
        .skip(2)
        .take_while(|&&byte| byte & 0xc0 == 0x80)
        .count();
    body.get(1) == Some(&b'\\') || body.get(2 + continuation) == Some(&b'\'')
}

/// Ruby's `%w[a b]`, `%q(text)` and the like.
pub fn percent_literal(rest: &[u8]) -> Option<Opening> {
    let typed = rest.get(1).is_some_and(|kind| b"qQwWiIrsx".contains(kind));
    let opening = 2 + usize::from(typed);
    let mark = *rest.get(opening - 1)?;
    let closing = match mark {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        b'|' | b'!' | b'/' | b'"' | b'\'' => mark,
        _ => return None,
    };
    let nests = (closing != mark).then_some(mark);
    Some(Opening {
        quote: DOUBLE.lines(),
        length: opening,
        closing: vec![closing],
        nests,
    })
}

/// The length of the `<<~NAME` or `<<<NAME` at the head of `rest`, and the name.
pub fn heredoc<'t>(syntax: &Syntax, rest: &'t str) -> Option<(usize, &'t str)> {
    let after = rest
        .strip_prefix(syntax.heredoc)
        .filter(|_| !syntax.heredoc.is_empty())?;
    let mut after = after.trim_start_matches(['~', '-']);
    // In Ruby, `<< NAME` appends a constant.
    if syntax.quirks != Quirks::Ruby {
        after = after.trim_start_matches(' ');
    }
    let bare = after.strip_prefix(['\'', '"']).unwrap_or(after);
    let length = bare
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count();
    let is_quoted = bare.len() < after.len();
    let is_marked = is_quoted || rest[2..].starts_with(['~', '-', '<']);
    let is_name = bare.starts_with(|first: char| {
        first.is_ascii_uppercase() || is_marked && first.is_ascii_alphabetic()
    });
    let is_closed = !is_quoted || bare[length..].starts_with(['\'', '"']);
    (is_name && is_closed).then(|| {
        (
            rest.len() - bare.len() + length + usize::from(is_quoted),
            &bare[..length],
        )
    })
}
