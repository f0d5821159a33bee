//! Splits source text into tokens, dropping comments and folding each string into one token.
//!
//! It is one pass with no grammar, so it costs little and reads a half-written file as well as a
//! finished one. Code inside a string's holes is lexed; the text between JSX tags is not.

use std::ops::Range;

use super::Language;
use super::quotes::{self, Opening};
use super::syntax::{Quirks, Syntax};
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

/// Text that is not code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skipped {
    Comment,
    /// The inside of a string, a regex or a heredoc, or the prose between tags.
    Text,
}

pub fn tokens(language: Language, text: &str) -> Vec<Token<'_>> {
    Lexer::run(&language.descriptor().syntax, text).tokens
}

pub(super) fn skipped(syntax: &'static Syntax, text: &str) -> Vec<(Skipped, Range<usize>)> {
    Lexer::run(syntax, text).skipped
}

pub(super) struct Lexer<'a> {
    syntax: &'static Syntax,
    text: &'a str,
    pub at: usize,
    /// A place, and its line.
    counted: (usize, usize),
    last_end: usize,
    pub depth: usize,
    /// The names that will end the heredocs opened on this line.
    heredocs: Vec<&'a str>,
    tokens: Vec<Token<'a>>,
    skipped: Vec<(Skipped, Range<usize>)>,
}

impl<'a> Lexer<'a> {
    fn run(syntax: &'static Syntax, text: &'a str) -> Self {
        let mut lexer = Self {
            syntax,
            text,
            at: 0,
            counted: (0, 1),
            last_end: usize::MAX,
            depth: 0,
            heredocs: Vec::new(),
            tokens: Vec::with_capacity(text.len() / 6),
            skipped: Vec::new(),
        };
        if syntax.quirks == Quirks::Php && text.contains("<?") {
            lexer.skip_text_to("<?");
        }
        lexer.code(None);
        lexer
    }

    /// Notes that the text from `start` to here is not code.
    pub fn note(&mut self, what: Skipped, start: usize) {
        self.skipped
            .push((what, start..self.at.min(self.text.len())));
    }

    /// Skips text, and the `ending` that is not part of it.
    pub fn skip_text_to(&mut self, ending: &str) {
        let start = self.at;
        self.at +=
            memchr::memmem::find(self.rest(), ending.as_bytes()).unwrap_or(self.rest().len());
        self.note(Skipped::Text, start);
        self.at = self.text.len().min(self.at + ending.len());
    }

    pub fn skip_comment_past(&mut self, ending: &str) {
        let start = self.at;
        self.skip_past(ending);
        self.note(Skipped::Comment, start);
    }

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
                _ if !byte.is_ascii_alphanumeric() && self.comment(closer.is_some()) => {}
                // Lua's `[[`.
                b'[' if quotes::opening(self.syntax, self.rest()).is_some() => self.token(byte),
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
                self.skip_text_to("\n");
            }
        }
    }

    /// Skips the comment here, if there is one. In a hole, `#` is part of a format.
    fn comment(&mut self, in_hole: bool) -> bool {
        let (syntax, start, rest) = (self.syntax, self.at, self.rest());
        let opens = |mark: &str| mark.as_bytes()[0] == rest[0] && rest.starts_with(mark.as_bytes());
        if let Some(&(opening, closing)) =
            syntax.block_comments.iter().find(|(mark, _)| opens(mark))
        {
            self.block_comment(opening, closing);
        } else if syntax.line_comments.iter().any(|mark| opens(mark)) || start == 0 && opens("#!/")
        {
            let before = self.text.as_bytes()[..start].last();
            let is_in_word =
                syntax.has_bare_words && before.is_some_and(|byte| !b" \t\n;".contains(byte));
            let is_attribute = syntax.quirks == Quirks::Php && opens("#[");
            if is_in_word || is_attribute || in_hole && opens("#") && !syntax.has_bare_words {
                return false;
            }
            self.skip_line();
        } else {
            return false;
        }
        self.note(Skipped::Comment, start);
        true
    }

    fn block_comment(&mut self, opening: &str, closing: &str) {
        self.at += opening.len();
        if !self.syntax.comments_nest {
            return self.skip_past(closing);
        }
        let mut depth = 1usize;
        while depth > 0 && !self.rest().is_empty() {
            (depth, self.at) = match self.rest() {
                rest if rest.starts_with(closing.as_bytes()) => {
                    (depth - 1, self.at + closing.len())
                }
                rest if rest.starts_with(opening.as_bytes()) => {
                    (depth + 1, self.at + opening.len())
                }
                _ => (depth, self.at + 1),
            };
        }
    }

    fn token(&mut self, byte: u8) {
        let (rest, syntax) = (self.rest(), self.syntax);
        if let Some(quote) = quotes::opening(syntax, rest) {
            return self.string(&quote);
        }
        if is_name_byte(byte) {
            return self.name();
        }
        let (is_ruby, is_php) = (syntax.quirks == Quirks::Ruby, syntax.quirks == Quirks::Php);
        let has_regexes = matches!(syntax.quirks, Quirks::Ruby | Quirks::Regexes | Quirks::Jsx);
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
            [b'\\', b'"' | b'\'', ..] => self.push(Kind::Literal, 2),
            [b'?', b'>', ..] if is_php => self.skip_text_to("<?"),
            [b'=', b'b', b'e', b'g', b'i', b'n', ..] if is_ruby && starts_line => {
                self.skip_comment_past("\n=end")
            }
            [b'!' | b'=', b'=', ..] | [b'=' | b'-', b'>', ..] => self.push(Kind::Mark, 2),
            [b':', b'a'..=b'z', ..]
                if is_ruby && (self.last_end != self.at || self.expects_value()) =>
            {
                self.push(Kind::Literal, 1 + name_length(&rest[1..]));
            }
            [b'?', b'"' | b'\'', b' ' | b'\n' | b')', ..] if is_ruby => self.push(Kind::Literal, 2),
            [b'/', ..] if has_regexes && self.expects_value() => self.regex(),
            [b'%', ..] if is_ruby && self.expects_value() => match quotes::percent_literal(rest) {
                Some(quote) => self.string(&quote),
                None => self.push(Kind::Mark, 1),
            },
            [b'<', b'<', ..] => match self
                .text
                .get(self.at..)
                .and_then(|rest| quotes::heredoc(syntax, rest))
            {
                Some((length, name)) => {
                    self.heredocs.push(name);
                    self.push(Kind::Literal, length);
                }
                None => self.push(Kind::Mark, 2),
            },
            [b'<', ..]
                if syntax.quirks == Quirks::Jsx && self.expects_value() && self.opens_element() =>
            {
                self.element();
            }
            _ => self.push(Kind::Mark, 1),
        }
    }

    fn name(&mut self) {
        let rest = self.rest();
        let mut length = name_length(rest);
        if self.syntax.quirks == Quirks::Ruby {
            match rest {
                [b'$', b'\'' | b'"' | b'`' | b'/', ..] => length = 2,
                _ if rest.starts_with(b"__END__") => return self.skip_text_to("\0"),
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
        let is_argument = self.syntax.quirks == Quirks::Ruby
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
        let start = self.at;
        self.push(Kind::Literal, length);
        let is_closed = length > 1 && rest.get(length - 1) == Some(&b'/');
        self.skipped
            .push((Skipped::Text, start + 1..self.at - usize::from(is_closed)));
    }

    fn string(&mut self, opening: &Opening) {
        let Opening { quote, closing, .. } = opening;
        let (glued, hole) = (self.last_end == self.at, quote.hole.as_bytes());
        self.at += opening.length;
        let (start, index) = (self.at, self.tokens.len());
        self.push(Kind::Text, 0);
        let (mut nested, mut text_start) = (0usize, start);
        let closing = loop {
            match self.rest() {
                [] => break 0,
                [b'\n', ..] if !quote.multiline => break 0,
                [b'{', b'{', ..] if hole == b"{" => self.at += 2,
                rest if hole.first() == rest.first() && rest.starts_with(hole) => {
                    self.note(Skipped::Text, text_start);
                    self.at += hole.len() - 1;
                    self.push(Kind::Mark, 1);
                    self.code(Some(if hole.ends_with(b"(") { b')' } else { b'}' }));
                    text_start = self.at;
                }
                [b'\\', _, ..] if quote.escapes => self.at += 2,
                // Where nothing escapes, a quote is written twice.
                [one, two, ..] if !quote.escapes && one == two && closing[..] == [*one] => {
                    self.at += 2
                }
                rest if rest[0] == closing[0] && rest.starts_with(closing) => {
                    match nested.checked_sub(1) {
                        Some(fewer) => (nested, self.at) = (fewer, self.at + 1),
                        None => break closing.len(),
                    }
                }
                [byte, ..] => {
                    nested += usize::from(opening.nests == Some(*byte));
                    self.at += 1;
                }
            }
        };
        self.note(Skipped::Text, text_start);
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
