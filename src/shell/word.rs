//! Shell words: quoting, escapes, braces and the variables that the line itself sets.

use tree_sitter::Node;

use super::chain::children;
use super::walk::Walker;

/// Longer values are treated as unknown, so that `a=$a$a` cannot grow without bound.
const MAX_VALUE_BYTES: usize = 4096;
const MAX_BRACE_WORDS: usize = 64;

/// One argument after quotes are removed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Word {
    /// An expansion whose value is unknown stays as it was written.
    pub text: String,
    /// True when part of the text is such an expansion.
    pub unknown: bool,
}

impl Word {
    pub fn known(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            unknown: false,
        }
    }

    fn push(&mut self, other: &Word) {
        self.text.push_str(&other.text);
        self.unknown |= other.unknown;
    }
}

impl<'t> Walker<'t, '_> {
    /// The arguments that one written word becomes.
    pub(super) fn words(&mut self, node: Node<'t>) -> Vec<Word> {
        let word = self.word(node);
        match node.kind() {
            "simple_expansion" | "expansion" | "command_substitution" if !word.unknown => {
                word.text.split_whitespace().map(Word::known).collect()
            }
            "concatenation" if !self.source(node).contains(['"', '\'', '$']) => {
                expand_braces(&word.text)
                    .into_iter()
                    .map(Word::known)
                    .collect()
            }
            _ => vec![word],
        }
    }

    /// The value of a word, walking the commands that it substitutes.
    pub(super) fn word(&mut self, node: Node<'t>) -> Word {
        let source = self.source(node);
        let unknown = || Word {
            text: shortened(source),
            unknown: true,
        };
        match node.kind() {
            "word" => Word::known(unescape(source, |_| true)),
            "raw_string" => Word::known(inside(source, 1)),
            "ansi_c_string" => Word::known(super::output::interpret_escapes(inside(source, 2))),
            "string" => self.quoted(node),
            "concatenation" | "command_name" | "translated_string" => {
                let mut word = Word::default();
                for part in children(node) {
                    word.push(&self.word(part));
                }
                word
            }
            "simple_expansion" | "expansion" => {
                let name = source.trim_start_matches(['$', '{']).trim_end_matches('}');
                let value = self.variables.get(name).cloned();
                value.map(Word::known).unwrap_or_else(|| {
                    self.substitutions(node);
                    unknown()
                })
            }
            "command_substitution" => match self.subshell(node).output {
                Some(output) => Word::known(output.trim_end_matches('\n')),
                None => unknown(),
            },
            "process_substitution" => {
                self.subshell(node);
                unknown()
            }
            _ if node.named_child_count() == 0 => Word::known(source),
            _ => {
                self.substitutions(node);
                unknown()
            }
        }
    }

    /// A word in double quotes.
    fn quoted(&mut self, node: Node<'t>) -> Word {
        let mut word = Word::default();
        let mut from = node.start_byte() + 1;
        let text = self.text;
        let plain = |range| {
            Word::known(unescape(text.get(range).unwrap_or(""), |next| {
                "$`\"\\".contains(next)
            }))
        };
        for part in children(node) {
            if part.kind().ends_with("expansion") || part.kind() == "command_substitution" {
                // The grammar counts blanks before an expansion as part of it.
                let start = part.end_byte() - self.source(part).len();
                word.push(&plain(from..start));
                word.push(&self.word(part));
                from = part.end_byte();
            }
        }
        word.push(&plain(from..node.end_byte().saturating_sub(1)));
        word
    }

    pub(super) fn assign(&mut self, assignment: Node<'t>) {
        let Some(name) = assignment.child_by_field_name("name") else {
            return;
        };
        let value = assignment
            .child_by_field_name("value")
            .map(|value| self.word(value));
        let (name, value) = (self.source(name), value.unwrap_or_default());
        let appends = self.source(assignment)[name.len()..].starts_with('+');
        if value.unknown || appends || value.text.len() > MAX_VALUE_BYTES {
            self.variables.remove(name);
        } else {
            self.variables.insert(name.to_owned(), value.text);
        }
    }

    /// Walks the commands substituted anywhere under a node that runs nothing itself.
    pub(super) fn substitutions(&mut self, node: Node<'t>) {
        let mut pending = children(node);
        pending.reverse();
        while let Some(node) = pending.pop() {
            match node.kind() {
                "command_substitution" | "process_substitution" => drop(self.subshell(node)),
                _ => pending.extend(children(node).into_iter().rev()),
            }
        }
    }
}

/// Keeps nested substitutions from being copied whole at every level.
fn shortened(source: &str) -> String {
    source.chars().take(MAX_VALUE_BYTES).collect()
}

fn inside(quoted: &str, opening: usize) -> &str {
    quoted
        .get(opening..quoted.len().saturating_sub(1))
        .unwrap_or("")
}

fn unescape(text: &str, escapable: impl Fn(char) -> bool) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        match characters.next() {
            Some('\n') => {}
            Some(next) if escapable(next) => plain.push(next),
            next => plain.extend(std::iter::once('\\').chain(next)),
        }
    }
    plain
}

/// `src/{a,b}.ts` is two words. Only the first, unnested pair of braces is expanded.
fn expand_braces(text: &str) -> Vec<String> {
    let parts = text
        .split_once('{')
        .and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    match parts {
        Some((head, (list, tail))) if list.contains(',') && !list.contains('{') => {
            let items = list.split(',').take(MAX_BRACE_WORDS);
            items.map(|item| format!("{head}{item}{tail}")).collect()
        }
        _ => vec![text.to_owned()],
    }
}
