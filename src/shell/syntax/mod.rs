//! Bash text as a tree, in one pass.
//!
//! It reads whatever bash accepts, and passes over most of what zsh adds. It does not validate:
//! a token that is out of place is noted and skipped, so that it hides nothing after it.

mod commands;
mod words;

use std::cell::OnceCell;
use std::rc::Rc;

use super::MAX_DEPTH;

pub type List = Vec<Statement>;

/// Stages joined by `&&`, `||` and `|`.
pub struct Statement {
    pub stages: Vec<Stage>,
    pub is_in_background: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    And,
    Or,
    Pipe,
}

pub struct Stage {
    /// How it joins the stage before it.
    pub joint: Joint,
    pub is_negated: bool,
    /// Counted from 1.
    pub line: usize,
    pub body: Body,
    pub redirects: Vec<Redirection>,
}

pub enum Body {
    /// Assignments, then a program and its arguments.
    Simple(Vec<Written>),
    Group(List),
    Subshell(List),
    /// The arms of an `if`, a `case` or a loop: each a condition, and what runs if that succeeds.
    Arms(Vec<(List, List)>),
    For(Loop),
    Function(String, Box<Stage>),
    /// Words that are expanded and not run, as in `[[ ]]` and `(( ))`.
    Test(Vec<Written>),
}

pub struct Loop {
    pub variable: String,
    pub values: Vec<Written>,
    pub body: List,
    /// The length of the body's text.
    pub bytes: usize,
}

pub struct Redirection {
    /// The number before the operator, if there is one.
    pub descriptor: Option<u8>,
    pub operator: &'static str,
    /// A heredoc's text is filled in when its line ends.
    pub target: Rc<OnceCell<Written>>,
}

/// One word as it is written.
pub type Written = Vec<Part>;

pub enum Part {
    Bare(String),
    /// Text in single quotes, in a heredoc or behind a backslash.
    Literal(String),
    Quotes(Written),
    /// Its text, and what it is.
    Expansion(String, Expansion),
}

pub enum Expansion {
    Variable,
    Output(List),
    /// `<(…)` or `>(…)`.
    Pipe(List),
    /// Arithmetic, or a variable with an operator. Either may hold substitutions.
    Other(Written),
}

pub struct Parsed {
    pub statements: List,
    /// The first line that has something out of place, or left open.
    pub broken_line: Option<usize>,
    pub is_too_deep: bool,
}

/// `text` starts on `line`, and is `depth` levels inside other shell text.
pub fn parse(text: &str, line: usize, depth: usize) -> Parsed {
    let mut parser = Parser::new(text, line, depth);
    let statements = parser.script();
    Parsed {
        statements,
        broken_line: parser.broken_line,
        is_too_deep: parser.is_too_deep,
    }
}

/// Signs that end a word.
const SEPARATORS: [char; 10] = [' ', '\t', '\n', ';', '&', '|', '<', '>', '(', ')'];

struct Parser<'t> {
    rest: &'t str,
    line: usize,
    depth: usize,
    /// The heredocs that were opened on this line.
    heredocs: Vec<words::Heredoc>,
    broken_line: Option<usize>,
    /// The text ended inside a quote or a group.
    is_unclosed: bool,
    is_too_deep: bool,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, line: usize, depth: usize) -> Self {
        Self {
            rest: text,
            line,
            depth,
            heredocs: Vec::new(),
            broken_line: None,
            is_unclosed: false,
            is_too_deep: false,
        }
    }

    fn take(&mut self, length: usize) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += memchr::memchr_iter(b'\n', taken.as_bytes()).count();
        taken
    }

    /// Takes text up to the first sign that `ends` it.
    fn take_until(&mut self, ends: impl FnMut(char) -> bool) -> &'t str {
        self.take(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.starts_with(sign) && !self.take(sign.len()).is_empty()
    }

    /// The next word, as far as it could be a reserved one.
    fn peek(&mut self) -> &'t str {
        self.skip_blanks();
        let mut signs = self.rest.char_indices().take("function ".len());
        let end = signs.find(|(_, sign)| SEPARATORS.contains(sign));
        &self.rest[..end.map_or(self.rest.len(), |(end, _)| end)]
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.peek() == word && self.eat(word)
    }

    /// Skips to the next token of this line.
    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.take_until(|sign| sign == '\n');
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.fill_heredocs();
            self.skip_blanks();
        }
    }

    /// Notes that what comes next is not what must.
    fn note_fault(&mut self) {
        match self.rest.is_empty() {
            true => self.is_unclosed = true,
            false => self.broken_line = self.broken_line.or(Some(self.line)),
        }
    }

    /// Reads one level deeper. Past the limit, the rest of the text goes unread.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= 2 * MAX_DEPTH {
            (self.rest, self.is_too_deep) = ("", true);
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Reads text that the shell parses only when it gets there, so that a fault in it stays there.
    fn apart<T>(&mut self, text: &str, line: usize, read: impl FnOnce(&mut Parser) -> T) -> T {
        let mut inner = Parser::new(text, line, self.depth);
        let value = inner.nested(|inner| read(inner));
        self.is_too_deep |= inner.is_too_deep;
        value
    }
}
