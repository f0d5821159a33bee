//! The values of shell words: braces, substitutions and the variables that the line itself sets.

use super::syntax::{Expansion, Part};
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
    pub(super) fn words(&mut self, written: &'t [Part]) -> Vec<Word> {
        let word = self.word(written);
        match written {
            [Part::Expansion(..)] if !word.unknown => {
                word.text.split_whitespace().map(Word::known).collect()
            }
            [Part::Bare(text)] => expand_braces(text).into_iter().map(Word::known).collect(),
            _ => vec![word],
        }
    }

    /// The value of a word, walking the commands that it substitutes.
    pub(super) fn word(&mut self, written: &'t [Part]) -> Word {
        let mut word = Word::default();
        for part in written {
            match part {
                Part::Bare(text) | Part::Literal(text) => word.text.push_str(text),
                Part::Quotes(inner) => word.push(&self.word(inner)),
                Part::Expansion(text, expansion) => {
                    let value = self
                        .value(text, expansion)
                        .filter(|_| !self.shared.exhausted());
                    self.shared.work += value.as_ref().map_or(0, String::len);
                    word.unknown |= value.is_none();
                    word.text.push_str(value.as_ref().unwrap_or(text));
                }
            }
        }
        word
    }

    fn value(&mut self, text: &str, expansion: &'t Expansion) -> Option<String> {
        match expansion {
            Expansion::Variable => match text.trim_matches(['$', '{', '}']) {
                name if self.variables.contains_key(name) => {
                    return self.variables.get(name).cloned();
                }
                "PWD" => return self.shared.working_folder(),
                // These are resolved where the project is known.
                "HOME" | "CLAUDE_PROJECT_DIR" => return Some(text.to_owned()),
                _ => {}
            },
            Expansion::Output(list) => {
                return Some(
                    self.substitution(list)
                        .output?
                        .trim_end_matches('\n')
                        .to_owned(),
                );
            }
            Expansion::Pipe(list) => drop(self.substitution(list)),
            Expansion::Other(inner) => drop(self.word(inner)),
        }
        None
    }

    /// `setting` is `NAME=value`.
    pub(super) fn assign(&mut self, setting: &Word) {
        let Some((name, value)) = setting.text.split_once('=') else {
            return;
        };
        let is_plain = !name.ends_with(['+', ']']) && !value.starts_with('(');
        if is_plain && !setting.unknown && value.len() <= MAX_VALUE_BYTES {
            self.variables.insert(name.to_owned(), value.to_owned());
        } else {
            self.variables
                .remove(name.split(['+', '[']).next().unwrap_or(name));
        }
    }
}

/// Whether the word has the form `NAME=`, `NAME+=` or `NAME[`.
pub fn is_assignment(written: &[Part]) -> bool {
    let Some(Part::Bare(text)) = written.first() else {
        return false;
    };
    let rest = text.trim_start_matches(|sign: char| sign.is_ascii_alphanumeric() || sign == '_');
    rest.len() < text.len() && (rest.starts_with(['=', '[']) || rest.starts_with("+="))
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
