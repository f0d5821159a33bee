//! What a source file imports and refers to, without its comments and strings.

pub mod embedded;
mod imports;
mod jsx;
mod language;
pub mod lexer;
pub mod mask;
mod quotes;
mod syntax;

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::imports::Import;
pub use self::language::Language;
use self::lexer::{Kind, Token};
use crate::sys::words::{is_capitalised, listed};

/// Keywords that are followed by the name that they define.
const DEFINERS: &str = "class struct enum interface trait module object record protocol typealias \
    type void def function fn func fun let const var val";

pub struct Code<'a> {
    pub language: Language,
    pub tokens: Vec<Token<'a>>,
    pub imports: Vec<Import<'a>>,
    pub references: Vec<Reference>,
    /// The import that each name comes from.
    bindings: FxHashMap<&'a str, usize>,
    /// Names that the file defines.
    defined: FxHashSet<&'a str>,
    /// Names that somewhere stand alone, as a variable or parameter does.
    bare: FxHashSet<&'a str>,
}

/// A run of names joined by dots, such as `os.path.join`.
#[derive(Debug, Clone, Copy)]
pub struct Reference {
    /// The places of its first and last names among the tokens.
    pub first: usize,
    pub last: usize,
    /// It goes on from an expression, as in `f().name`.
    pub is_member: bool,
}

impl<'a> Code<'a> {
    pub fn read(language: Language, text: &'a str) -> Self {
        let tokens = lexer::tokens(language, text);
        let (imports, taken) = imports::read(language, &tokens);
        let bound = imports
            .iter()
            .enumerate()
            .filter_map(|(at, import)| Some((import.binding?, at)));
        let mut code = Self {
            language,
            bindings: bound.collect(),
            tokens,
            imports,
            references: Vec::new(),
            defined: FxHashSet::default(),
            bare: FxHashSet::default(),
        };
        let mut at = 0;
        while at < taken.len() {
            if code.tokens[at].is_name() && !taken[at] {
                at = code.add_reference(at);
            }
            at += 1;
        }
        code
    }

    /// Reads the reference that starts at `first`, and returns its last place.
    fn add_reference(&mut self, first: usize) -> usize {
        let mut last = first;
        while let Some([dot, name]) = self.tokens.get(last + 1..last + 3)
            && dot.kind == Kind::Dot
            && name.is_name()
        {
            last += 2;
        }
        let Token {
            text: name, line, ..
        } = self.tokens[first];
        let sign = |token: &Token<'a>| {
            if token.kind == Kind::Text {
                "\""
            } else {
                token.text
            }
        };
        let before = self.tokens[..first]
            .last()
            .filter(|before| before.line == line)
            .map_or("", sign);
        let after = self.tokens.get(last + 1).map_or("", sign);
        let is_member = self.goes_on_from_value(first);
        let is_alone = first == last && !is_member;
        if matches!(before, "package" | "namespace") {
            return last;
        }
        if is_alone && listed(DEFINERS, before) {
            self.defined.insert(name);
            return last;
        }
        if is_alone && !matches!(after, "(" | "!") && (!is_capitalised(name) || after == "=") {
            self.bare.insert(name);
        }
        let is_key =
            is_alone && matches!(after, ":" | "=") && matches!(before, "" | "{" | "," | "(" | ";");
        if !is_key {
            self.references.push(Reference {
                first,
                last,
                is_member,
            });
        }
        last
    }

    /// A leading `::` or `\` starts from the top; any other dot goes on from a value.
    fn goes_on_from_value(&self, first: usize) -> bool {
        match &self.tokens[..first] {
            [.., sigil] if sigil.is("@") => self.language == Language::Ruby,
            [earlier @ .., dot] if dot.is("::") || dot.is("\\") => {
                dot.glued
                    && earlier
                        .last()
                        .is_some_and(|value| value.ends_value() || value.is(">"))
            }
            [.., dot] => dot.kind == Kind::Dot,
            [] => false,
        }
    }

    pub fn names(&self, reference: Reference) -> impl Iterator<Item = &'a str> {
        self.tokens[reference.first..=reference.last]
            .iter()
            .step_by(2)
            .map(|token| token.text)
    }

    /// The reference as written, through the name at token `last`.
    pub fn written(&self, reference: Reference, last: usize) -> String {
        self.tokens[reference.first..=last]
            .iter()
            .map(|token| token.text)
            .collect()
    }

    /// The place among the imports of the one that the reference starts from.
    pub fn origin(&self, reference: Reference) -> Option<usize> {
        let root = self.tokens[reference.first].text;
        // A Go package never stands alone, so a name that does is a variable that hides it.
        let is_hidden = || self.language == Language::Go && self.may_own(root);
        self.bindings
            .get(root)
            .copied()
            .filter(|_| !reference.is_member && !is_hidden())
    }

    pub fn defines(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    /// Whether the name may be one of the file's own types, functions or variables.
    pub fn may_own(&self, name: &str) -> bool {
        self.defines(name) || self.bare.contains(name)
    }

    /// The lines of Rust's `#[test]` and `#[cfg(test)]` items.
    pub fn test_lines(&self) -> Vec<RangeInclusive<usize>> {
        let mut ranges = Vec::new();
        let mut rest = self.tokens.iter();
        while self.language == Language::Rust
            && let Some(start) = rest.find(|token| token.is("#"))
        {
            let attribute: Vec<&Token> = rest.by_ref().take_while(|token| !token.is("]")).collect();
            let has = |name| attribute.iter().any(|token| token.is(name));
            if !(has("test") || has("rstest") || has("bench")) || has("not") || has("cfg_attr") {
                continue;
            }
            let mut depth = 0isize;
            let end = rest.find(|token| {
                depth += isize::from(token.is("{")) - isize::from(token.is("}"));
                !has("!") && depth <= 0 && (token.is("}") || token.is(";"))
            });
            ranges.push(start.line..=end.map_or(usize::MAX, |end| end.line));
        }
        ranges
    }
}
