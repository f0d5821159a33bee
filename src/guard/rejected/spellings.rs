//! Turns the name of a rejected option into the packages, symbols, programs and files that it stands for.

use super::known::{self, Entry, OwnName};
use super::name::{Name, Reach};
use super::option::Rejected;
use super::scope::Scope;
use super::symbol::{BUILT_IN, Form, Symbol};
use crate::sys::words::{is_capitalised, listed, squeeze};

/// Methods and functions that people name without brackets.
pub const CALLS: &str = "unwrap expect";
const FILE_ENDINGS: &str = "txt toml cfg ini lock yml";
/// Programs that every machine has. Running one says nothing about a library of the same name.
const UTILITIES: &str = "openssl curl wget git sed awk grep find ssh tar zip gzip diff sort less \
    patch tree watch rsync sqlite3 psql mysql jq bash sh";
const SHELL_WORDS: &str =
    "echo printf eval exec cd set export source read true false sleep wait kill cat install";

impl Rejected {
    pub(super) fn add_word(&mut self, word: &str, is_code: bool, scope: &Scope) {
        let lower = word.to_lowercase();
        let ending = lower.rsplit_once('.').map_or("", |(_, ending)| ending);
        if word == "!!" {
            self.constructs.push("_ ~! ~!".into());
        } else if let Some(keyword) = ["try", "as"]
            .iter()
            .find(|&&keyword| word.strip_suffix('!') == Some(keyword))
        {
            self.constructs.push(format!("{keyword} ~!"));
        } else if listed(FILE_ENDINGS, ending) || listed("setup.py pom.xml package-lock.json", word)
        {
            self.files.push(word.to_owned());
        } else if listed(BUILT_IN, &lower) || listed(CALLS, &lower) {
            self.symbols.push(Symbol {
                path: vec![lower],
                form: if listed(CALLS, word) {
                    Form::Call
                } else {
                    Form::Function
                },
            });
        } else if word.contains(['(', '!'])
            || word.starts_with(['.', '$'])
            || word.starts_with('@') && is_capitalised(&word[1..])
        {
            self.symbols.extend(Symbol::parse(word));
        } else {
            if looks_like_code(word) && ending != "js" || is_code && is_capitalised(word) {
                self.symbols.extend(Symbol::parse(word));
            } else if is_capitalised(word) {
                self.symbols.push(Symbol {
                    path: vec![word.to_owned()],
                    form: Form::PlatformClass,
                });
            }
            if !is_code || !scope.mentions(&squeeze(word)) {
                self.add_name(word, scope);
            }
            let stem = [".js", "js", ".rs", ".py", ".rb"]
                .iter()
                .find_map(|ending| lower.strip_suffix(ending));
            let stem = stem
                .or_else(|| lower.strip_prefix("python-"))
                .filter(|stem| stem.len() > 2 && !word.contains('/'));
            if let Some(stem) = stem.filter(|stem| !self.add_known(&squeeze(stem), scope)) {
                self.add_name(stem, scope);
            }
        }
    }

    /// A package of this name and the program of this name.
    pub(super) fn add_name(&mut self, typed: &str, scope: &Scope) {
        let mut name = Name::new(typed);
        let key = name.key.clone();
        if key.len() < 2 || !typed.is_ascii() {
            return;
        }
        // Under "Use Redux Toolkit", rejecting "Redux" cannot mean all that carries its name.
        if scope.mentions(&key) {
            name.reach = Reach::Exact;
        }
        if name.reach == Reach::Wide || name.reach == Reach::Near && key.len() == 2 {
            let is_utility = listed(UTILITIES, &key) && !scope.ecosystems.is_empty();
            if !is_utility && !listed(SHELL_WORDS, &key) && !listed("db io os fs", &key) {
                self.programs.push(key.clone());
            }
        }
        self.names.push(name);
    }

    /// Adds what the table has under this key, and says whether it had anything.
    pub(super) fn add_known(&mut self, key: &str, scope: &Scope) -> bool {
        let Some(entry): Option<&Entry> = known::entry(key) else {
            return false;
        };
        match entry.reach {
            Some(OwnName::None) => {}
            Some(OwnName::Exact) => {
                self.names.push(Name {
                    reach: Reach::Exact,
                    ..Name::new(key)
                });
            }
            None => self.add_name(key, scope),
        }
        self.names
            .extend(entry.packages.split_whitespace().map(
                |package| match package.strip_prefix('=') {
                    Some(exact) => Name {
                        reach: Reach::Exact,
                        ..Name::new(exact)
                    },
                    None => Name::new(package),
                },
            ));
        self.except
            .extend(entry.except.split_whitespace().map(squeeze));
        self.symbols
            .extend(entry.symbols.split_whitespace().filter_map(Symbol::parse));
        self.constructs.extend(entry.code.iter().cloned());
        self.only.extend(&entry.only);
        self.programs.extend(entry.programs.iter().cloned());
        self.files
            .extend(entry.files.split_whitespace().map(str::to_owned));
        true
    }
}

/// `os.environ`, `var_dump` and `FlatList`, but not `Redux`, `SWR` or `react-redux`.
pub fn looks_like_code(word: &str) -> bool {
    let has_inner_capital = word.chars().skip(1).any(|c| c.is_ascii_uppercase())
        && word.chars().any(|c| c.is_ascii_lowercase());
    !word.contains('-')
        && (has_inner_capital || word.contains(['.', '_', '(', ':', '\\', '#', '!', '@']))
}
