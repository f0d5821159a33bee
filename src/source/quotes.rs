//! How each language opens and closes a string.

use super::Language;

pub struct Quote {
    /// The bytes before the content.
    pub opening: usize,
    pub closing: Vec<u8>,
    pub escapes: bool,
    pub multiline: bool,
    /// What starts code inside the string; empty if nothing does.
    pub hole: &'static [u8],
    /// A bracket that nests, as in Ruby's `%w(a (b))`.
    pub nests: Option<u8>,
}

impl Quote {
    fn new(opening: usize, closing: &[u8]) -> Self {
        Self {
            opening,
            closing: closing.to_vec(),
            escapes: true,
            multiline: false,
            hole: b"",
            nests: None,
        }
    }
}

/// No language puts more letters and signs than this before a quote.
const MAX_PREFIX: usize = 8;

/// The string that starts at the head of `rest`, if one does.
pub fn opening(language: Language, rest: &[u8]) -> Option<Quote> {
    let signs: &[u8] = match language {
        Language::Python => b"rbfutRBFUT",
        Language::Rust => b"brc#",
        Language::Dart => b"r",
        Language::CSharp => b"$@",
        Language::Swift => b"#",
        _ => b"",
    };
    let length = rest
        .iter()
        .take(MAX_PREFIX)
        .take_while(|byte| signs.contains(byte))
        .count();
    let (prefix, body) = rest.split_at(length);
    let mark = *body
        .first()
        .filter(|mark| matches!(mark, b'"' | b'\'' | b'`'))?;
    let has = |sign: u8| prefix.iter().any(|byte| byte.eq_ignore_ascii_case(&sign));
    let hashes = prefix.iter().filter(|&&byte| byte == b'#').count();
    let allows_triple = !language.is_script()
        && !matches!(
            language,
            Language::Rust | Language::Go | Language::Ruby | Language::Php
        );
    let is_triple = allows_triple && mark != b'`' && body.starts_with(&[mark; 3]);
    let width = if is_triple { 3 } else { 1 };
    let mut quote = Quote {
        multiline: is_triple,
        ..Quote::new(length + width, &body[..width])
    };
    quote.closing.extend(std::iter::repeat_n(b'#', hashes));
    match (language, mark) {
        (Language::JavaScript | Language::TypeScript, b'`') => {
            (quote.multiline, quote.hole) = (true, b"${")
        }
        (Language::Go, b'`') => (quote.multiline, quote.escapes) = (true, false),
        (Language::Python, _) if length > 2 => return None,
        (Language::Python, _) if has(b'f') || has(b't') => quote.hole = b"{",
        (Language::Rust, b'\'') if !is_character(body) => return None,
        (Language::Rust, b'"') => (quote.multiline, quote.escapes) = (true, !has(b'r')),
        (Language::Kotlin, b'"') => (quote.escapes, quote.hole) = (!is_triple, b"${"),
        (Language::Groovy, b'"') => quote.hole = b"${",
        (Language::Dart, _) if has(b'r') => quote.escapes = false,
        (Language::Dart, _) => quote.hole = b"${",
        (Language::CSharp, b'"') => {
            if is_triple && has(b'@') {
                quote = Quote::new(length + 1, b"\"");
            }
            quote.escapes = !is_triple && !has(b'@');
            quote.multiline |= has(b'@');
            quote.hole = if has(b'$') && !is_triple { b"{" } else { b"" };
        }
        (Language::Swift, b'"') if hashes > 0 => quote.escapes = false,
        (Language::Swift, b'"') => quote.hole = b"\\(",
        (Language::Ruby, b'"' | b'`') => (quote.multiline, quote.hole) = (true, b"#{"),
        (Language::Ruby | Language::Php, _) => quote.multiline = true,
        _ => {}
    }
    Some(quote)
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
pub fn percent_literal(rest: &[u8]) -> Option<Quote> {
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
    Some(Quote {
        multiline: true,
        nests,
        ..Quote::new(opening, &[closing])
    })
}

/// The length of the `<<~NAME` or `<<<NAME` at the head of `rest`, and the name.
pub fn heredoc(language: Language, rest: &str) -> Option<(usize, &str)> {
    let after = match language {
        Language::Ruby => rest.strip_prefix("<<")?.trim_start_matches(['~', '-']),
        Language::Php => rest.strip_prefix("<<<")?.trim_start_matches(' '),
        _ => return None,
    };
    let bare = after.strip_prefix(['\'', '"']).unwrap_or(after);
    let length = bare
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count();
    let is_quoted = bare.len() < after.len();
    let is_marked = is_quoted || rest.len() - after.len() > 2;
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
