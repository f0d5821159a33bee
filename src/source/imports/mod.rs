//! The imports of a source file, and the names that they bind.

pub mod paths;
pub mod quoted;
pub mod script;

use super::Language;
use super::lexer::{Kind, Token};
use crate::store::ecosystem::Ecosystem;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Import<'a> {
    /// As written: `@scope/name`, `os.path`, `java.util.Date`, `github.com/pkg/errors`.
    pub module: String,
    /// What is taken from the module, where the language names that apart.
    pub item: Option<&'a str>,
    /// What the file calls it.
    pub binding: Option<&'a str>,
    /// Every name in the module comes into scope.
    pub is_wildcard: bool,
    /// It names the project's own code.
    pub is_local: bool,
    pub line: usize,
}

/// Reads the import that a keyword starts, if it starts one. The cursor is just past that keyword.
pub type Reader = for<'a> fn(&str, &mut Cursor<'_, 'a>, &mut Vec<Import<'a>>);
/// Marks the imports that name the project's own code.
pub type Marker = fn(&[Token], &mut [Import]);

/// Reads tokens forward from one place.
#[derive(Clone, Copy)]
pub struct Cursor<'c, 'a> {
    pub tokens: &'c [Token<'a>],
    pub at: usize,
    /// The first token of the import, which may come before its keyword.
    pub start: usize,
}

impl<'a> Cursor<'_, 'a> {
    pub fn peek(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.at)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is_some_and(|token| token.is(text));
        self.at += usize::from(found);
        found
    }

    pub fn take(&mut self, kind: Kind) -> Option<&'a str> {
        let text = self.peek().filter(|token| token.kind == kind)?.text;
        self.at += 1;
        Some(text)
    }

    pub fn line(&self) -> usize {
        self.tokens
            .get(self.at.saturating_sub(1))
            .map_or(1, |token| token.line)
    }

    /// The name after `as`, if that comes next.
    pub fn alias(&mut self) -> Option<&'a str> {
        self.eat("as").then(|| self.take(Kind::Name))?
    }
}

/// The imports, and for each token whether it is part of one.
pub fn read<'a>(language: Language, tokens: &[Token<'a>]) -> (Vec<Import<'a>>, Vec<bool>) {
    let (mut imports, mut taken) = (Vec::new(), vec![false; tokens.len()]);
    let (descriptor, mut at) = (language.descriptor(), 0);
    while let Some(keyword) = tokens.get(at) {
        let mut cursor = Cursor {
            tokens,
            at: at + 1,
            start: at,
        };
        let follows_dot = at > 0 && tokens[at - 1].kind == Kind::Dot;
        let is_call = keyword.text == "import_module"
            || keyword.text == "require" && language.ecosystem() == Ecosystem::JavaScript;
        if keyword.is_name() && (!follows_dot || is_call) {
            let count = imports.len();
            (descriptor.read_import)(keyword.text, &mut cursor, &mut imports);
            if imports.len() > count {
                taken[cursor.start..cursor.at].fill(true);
            }
        }
        at = cursor.at;
    }
    if let Some(mark_local) = descriptor.mark_local {
        mark_local(tokens, &mut imports);
    }
    (imports, taken)
}
