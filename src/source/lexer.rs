//! Splits source text into tokens, dropping comments and folding each string into one token.
//!
//! It is one pass with no grammar, so it costs little and reads a half-written file as well as a
//! finished one. Code inside a string's holes is lexed; the text between JSX tags is not.

use super::Language;
use super::quotes::{self, Quote};
use crate::sys::words::listed;

/// Holes and JSX elements are followed this deep. The rest of a deeper file is not read.
pub const MAX_NESTING: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// A string, without its quotes.
    Text,
    /// A number, a regex or a Ruby symbol.
    Literal,
    /// What joins the parts of a path: `.`, `?.`, `::`, and PHP's `->` and `\`.
    Dot,
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: usize,
    /// Nothing stands between it and the token before.
    pub glued: bool,
}

impl Token<'_> {
    /// Whether this is the given keyword or sign, rather than a string that spells it.
    pub fn is(&self, text: &str) -> bool {
        self.text == text && self.kind != Kind::Text
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Name
    }

    pub fn ends_value(&self) -> bool {
        match self.kind {
            Kind::Name => !listed(BEFORE_A_VALUE, self.text),
            Kind::Mark => matches!(self.text, ")" | "]" | "}"),
            Kind::Dot => false,
            Kind::Text | Kind::Literal => true,
        }
    }
}

const BEFORE_A_VALUE: &str = "return typeof case in of yield await throw default else do when if \
    unless and or not while then";

pub fn tokens(language: Language, text: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer {
        language,
        text,
        at: 0,
        counted: (0, 1),
        last_end: usize::MAX,
        depth: 0,
        heredocs: Vec::new(),
        tokens: Vec::with_capacity(text.len() / 6),
    };
    if language == Language::Php && text.contains("<?") {
        lexer.skip_past("<?");
    }
    lexer.code(None);
    lexer.tokens
}

pub(super) struct Lexer<'a> {
    language: Language,
    text: &'a str,
    pub at: usize,
    /// A place, and its line.
    counted: (usize, usize),
    last_end: usize,
    pub depth: usize,
    /// The names that will end the heredocs opened on this line.
    heredocs: Vec<&'a str>,
    tokens: Vec<Token<'a>>,
}

impl<'a> Lexer<'a> {
    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Takes the next `length` bytes as a token.
    pub fn push(&mut self, kind: Kind, length: usize) {
        let (start, end) = (self.at, (self.at + length).min(self.text.len()));
        let passed = self
            .text
            .as_bytes()
            .get(self.counted.0..start)
            .unwrap_or_default();
        self.counted = (
            start,
            self.counted.1 + passed.iter().filter(|&&byte| byte == b'\n').count(),
        );
        let text = self.text.get(start..end).unwrap_or("");
        self.tokens.push(Token {
            kind,
            text,
            line: self.counted.1,
            glued: self.last_end == start,
        });
        (self.at, self.last_end) = (end, end);
    }

    pub fn skip_past(&mut self, ending: &str) {
        let found = memchr::memmem::find(self.rest(), ending.as_bytes());
        self.at = found.map_or(self.text.len(), |offset| self.at + offset + ending.len());
    }

    fn skip_line(&mut self) {
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
    }

    /// Goes one level deeper, or gives up on the rest of the file.
    pub fn descend(&mut self) {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            self.at = self.text.len();
        }
    }

    /// Lexes to the end, or through the `closer` that ends a hole.
    pub fn code(&mut self, closer: Option<u8>) {
        self.descend();
        let mut open = 0usize;
        while let Some(&byte) = self.rest().first() {
            match byte {
                b'\n' => self.new_line(),
                b' ' | b'\t' | b'\r' => self.at += 1,
                b')' | b']' | b'}' if open == 0 && closer == Some(byte) => {
                    self.push(Kind::Mark, 1);
                    break;
                }
                b'(' | b'[' | b'{' | b')' | b']' | b'}' => {
                    open = if b"([{".contains(&byte) {
                        open + 1
                    } else {
                        open.saturating_sub(1)
                    };
                    self.push(Kind::Mark, 1);
                }
                b'/' | b'#' if self.comment(closer.is_some()) => {}
                _ => self.token(byte),
            }
        }
        self.depth -= 1;
    }

    fn new_line(&mut self) {
        self.at += 1;
        for name in std::mem::take(&mut self.heredocs) {
            while !self.rest().is_empty() {
                self.at += self
                    .rest()
                    .iter()
                    .take_while(|byte| b" \t".contains(byte))
                    .count();
                let after = self.rest().strip_prefix(name.as_bytes());
                if after.is_some_and(|after| !after.first().is_some_and(|&next| is_name_byte(next)))
                {
                    self.at += name.len();
                    break;
                }
                self.skip_past("\n");
            }
        }
    }

    /// Skips the comment here, if there is one. In a Python hole, `#` is part of a format.
    fn comment(&mut self, in_hole: bool) -> bool {
        use Language::{CSharp, Dart, Kotlin, Php, Python, Ruby, Rust, Swift};
        match (self.rest(), self.language) {
            ([b'#', ..], Python) if in_hole => return false,
            ([b'#', b'[', ..], Php) | ([b'/', ..], Python | Ruby) => return false,
            ([b'#', ..], Python | Ruby | Php | CSharp) | ([b'/', b'/', ..], _) => self.skip_line(),
            ([b'#', b'!', b'/', ..], _) => self.skip_line(),
            ([b'/', b'*', ..], Rust | Kotlin | Swift | Dart) => self.nested_comment(),
            ([b'/', b'*', ..], _) => {
                self.at += 2;
                self.skip_past("*/");
            }
            _ => return false,
        }
        true
    }

    fn nested_comment(&mut self) {
        let mut depth = 0usize;
        loop {
            match self.rest() {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [_, ..] => self.at += 1,
                [] => return,
            }
            if depth == 0 {
                return;
            }
        }
    }

    fn token(&mut self, byte: u8) {
        let (rest, language) = (self.rest(), self.language);
        if let Some(quote) = quotes::opening(language, rest) {
            return self.string(&quote);
        }
        if is_name_byte(byte) {
            return self.name();
        }
        let (is_ruby, is_php) = (language == Language::Ruby, language == Language::Php);
        let starts_line = self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n';
        match rest {
            [b'.', b'.', ..] => self.push(
                Kind::Mark,
                rest.iter().take_while(|&&dot| dot == b'.').count(),
            ),
            [b'.', ..] if !is_php => self.push(Kind::Dot, 1),
            [b':', b':', ..] | [b'?' | b'&', b'.', b'A'..=b'z', ..] => self.push(Kind::Dot, 2),
            [b'-', b'>', ..] if is_php => self.push(Kind::Dot, 2),
            [b'\\', ..] if is_php => self.push(Kind::Dot, 1),
            [b'?', b'>', ..] if is_php => self.skip_past("<?"),
            [b'=', b'b', b'e', b'g', b'i', b'n', ..] if is_ruby && starts_line => {
                self.skip_past("\n=end")
            }
            [b'!' | b'=', b'=', ..] | [b'=' | b'-', b'>', ..] => self.push(Kind::Mark, 2),
            [b':', b'a'..=b'z', ..]
                if is_ruby && (self.last_end != self.at || self.expects_value()) =>
            {
                self.push(Kind::Literal, 1 + name_length(&rest[1..]));
            }
            [b'?', b'"' | b'\'', b' ' | b'\n' | b')', ..] if is_ruby => self.push(Kind::Literal, 2),
            [b'/', ..] if (is_ruby || language.is_script()) && self.expects_value() => self.regex(),
            [b'%', ..] if is_ruby && self.expects_value() => match quotes::percent_literal(rest) {
                Some(quote) => self.string(&quote),
                None => self.push(Kind::Mark, 1),
            },
            [b'<', b'<', ..] => match self
                .text
                .get(self.at..)
                .and_then(|rest| quotes::heredoc(language, rest))
            {
                Some((length, name)) => {
                    self.heredocs.push(name);
                    self.push(Kind::Literal, length);
                }
                None => self.push(Kind::Mark, 2),
            },
            [b'<', ..]
                if language == Language::JavaScript
                    && self.expects_value()
                    && self.opens_element() =>
            {
                self.element();
            }
            _ => self.push(Kind::Mark, 1),
        }
    }

    fn name(&mut self) {
        let rest = self.rest();
        let mut length = name_length(rest);
        if self.language == Language::Ruby {
            match rest {
                [b'$', b'\'' | b'"' | b'`' | b'/', ..] => length = 2,
                _ if rest.starts_with(b"__END__") => return self.at = self.text.len(),
                _ => {}
            }
        }
        self.push(
            if rest[0].is_ascii_digit() {
                Kind::Literal
            } else {
                Kind::Name
            },
            length,
        );
    }

    /// Whether `/`, `%` or `<` here starts a value rather than being an operator.
    fn expects_value(&self) -> bool {
        let Some(last) = self.tokens.last() else {
            return true;
        };
        let is_argument = self.language == Language::Ruby
            && (last.is_name()
                || self.text.as_bytes()[self.last_end.min(self.at)..self.at].contains(&b'\n'))
            && self.last_end != self.at
            && !matches!(self.rest().get(1), Some(b' ' | b'='));
        let is_postfix = last.glued && matches!(last.text, "!" | "+" | "-");
        is_argument || !last.ends_value() && !is_postfix
    }

    fn regex(&mut self) {
        let (rest, mut length, mut in_class) = (self.rest(), 1, false);
        while let Some(&byte) = rest.get(length).filter(|&&byte| byte != b'\n') {
            length += if byte == b'\\' { 2 } else { 1 };
            match byte {
                b'[' | b']' => in_class = byte == b'[',
                b'/' if !in_class => break,
                _ => {}
            }
        }
        self.push(Kind::Literal, length);
    }

    pub fn string(&mut self, quote: &Quote) {
        let glued = self.last_end == self.at;
        self.at += quote.opening;
        let (start, index) = (self.at, self.tokens.len());
        self.push(Kind::Text, 0);
        let mut nested = 0usize;
        let closing = loop {
            match self.rest() {
                [] => break 0,
                [b'\n', ..] if !quote.multiline => break 0,
                [b'{', b'{', ..] if quote.hole == b"{" => self.at += 2,
                rest if !quote.hole.is_empty() && rest.starts_with(quote.hole) => {
                    self.at += quote.hole.len() - 1;
                    let closer = if quote.hole.ends_with(b"(") {
                        b')'
                    } else {
                        b'}'
                    };
                    self.push(Kind::Mark, 1);
                    self.code(Some(closer));
                }
                [b'\\', _, ..] if quote.escapes => self.at += 2,
                [b'"', b'"', ..]
                    if self.language == Language::CSharp
                        && !quote.escapes
                        && quote.closing.len() == 1 =>
                {
                    self.at += 2
                }
                rest if rest[0] == quote.closing[0] && rest.starts_with(&quote.closing) => {
                    match nested.checked_sub(1) {
                        Some(fewer) => (nested, self.at) = (fewer, self.at + 1),
                        None => break quote.closing.len(),
                    }
                }
                [byte, ..] => {
                    nested += usize::from(quote.nests == Some(*byte));
                    self.at += 1;
                }
            }
        };
        self.tokens[index].text = self.text.get(start..self.at).unwrap_or("");
        self.tokens[index].glued = glued;
        self.at += closing;
        self.last_end = self.at;
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || byte >= 0x80
}

pub(super) fn name_length(rest: &[u8]) -> usize {
    rest.iter().take_while(|&&byte| is_name_byte(byte)).count()
}
