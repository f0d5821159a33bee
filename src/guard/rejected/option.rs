//! One rejected option, and its uses in code, manifests and commands.

use serde::{Deserialize, Serialize};

use super::name::{Name, Package, Reach};
use super::symbol::{self, Symbol};
use crate::manifest::installs;
use crate::shell::{Command, Phrase, family};
use crate::source::{Code, Import, Language, Reference};
use crate::store::ecosystem::Ecosystem;
use crate::sys::glob;
use crate::sys::words;
use crate::sys::words::{is_capitalised, listed, squeeze, squeezes_to};

/// Subcommands that only look, and so bring nothing in.
const QUERIES: &str = "help version view info show list ls why search outdated whoami freeze";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rejected {
    /// Its place in the decision's `rejected`.
    pub index: usize,
    pub names: Vec<Name>,
    /// Squeezed starts of package names that do not count.
    pub except: Vec<String>,
    pub symbols: Vec<Symbol>,
    pub constructs: Vec<String>,
    /// The languages in which symbols and constructs apply; empty for all.
    pub only: Vec<Language>,
    /// Commands that run it: a squeezed program, or a program and its subcommands.
    pub programs: Vec<String>,
    /// Globs for the names of files that set it up.
    pub files: Vec<String>,
    /// When there are any, a file must have one of these words: "Redis for sessions" leaves caching alone.
    pub purpose: Vec<String>,
}

/// One use in source code.
pub struct Mention {
    pub line: usize,
    pub subject: String,
    /// The place of the import that it is, or goes through.
    pub import: Option<usize>,
}

impl Rejected {
    /// Squeezed texts, one of which is in anything that uses the option. An empty one is in everything.
    pub fn needles(&self) -> impl Iterator<Item = String> {
        let longest = |text: &String| {
            text.split([' ', '*'])
                .map(squeeze)
                .max_by_key(String::len)
                .unwrap_or_default()
        };
        let names = self.names.iter().map(|name| name.needle().to_owned());
        let programs = self
            .programs
            .iter()
            .map(|program| squeeze(program.split(' ').next().unwrap_or("")));
        names
            .chain(self.symbols.iter().map(Symbol::needle))
            .chain(programs)
            .chain(self.constructs.iter().chain(&self.files).map(longest))
    }

    pub fn is_package(&self, ecosystem: Option<Ecosystem>, written: &str, chosen: &str) -> bool {
        let squeezed = squeeze(written);
        !self
            .except
            .iter()
            .any(|except| squeezed.starts_with(except))
            && self.names.iter().any(|name| {
                squeezed.contains(name.needle())
                    && name.matches(&Package::new(ecosystem, written), chosen)
            })
    }

    /// Whether a file of this lower-case name sets the option up.
    pub fn is_file(&self, name: &str) -> bool {
        let is_settings = |program: &String| match name.strip_prefix('.') {
            Some(hidden) => hidden.strip_prefix(program).is_some_and(|rest| {
                matches!(rest, "" | "rc" | ".toml" | ".yml") || rest.starts_with("rc.")
            }),
            None => name
                .strip_prefix(program)
                .is_some_and(|rest| rest == ".lock" || rest.starts_with(".config.")),
        };
        // Other package managers read `.npmrc` too.
        name != ".npmrc" && self.programs.iter().any(is_settings) || self.names_file(name)
    }

    fn names_file(&self, name: &str) -> bool {
        let mut patterns = self.files.iter();
        patterns.any(|pattern| glob::matches_name(&pattern.to_lowercase(), name))
    }

    pub fn is_run_by(&self, command: &Command, chosen: &str) -> bool {
        let is_this = |program: &String| match program.contains(' ') {
            true => Phrase::new(program).ends_at(std::slice::from_ref(command), 0),
            false => [command.program(), family(command.program())]
                .iter()
                .any(|name| squeezes_to(name, &squeeze(program))),
        };
        if !self.programs.iter().any(is_this) {
            return false;
        }
        let arguments = command.arguments();
        let only_looks = match arguments.subcommand() {
            Some(subcommand) => listed(QUERIES, subcommand) || arguments.has("help"),
            None => arguments.has("version help v V h"),
        };
        // `npm install -g pnpm` is how the chosen tool arrives.
        let fetches_chosen = installs::packages(command).is_some_and(|(ecosystem, names)| {
            matches!(names[..], [name] if squeezes_to(installs::package_name(ecosystem, name), chosen))
        });
        !only_looks && !fetches_chosen
    }

    pub fn mentions(&self, code: &Code, chosen: &str) -> Vec<Mention> {
        let applies = self.only.is_empty() || self.only.contains(&code.language);
        let symbols = if applies { &self.symbols[..] } else { &[] };
        // Hilt is `dagger.hilt`, and a file that uses it must import from `dagger` too.
        let is_beneath = |import: &Import| {
            let mut parts = import.module.split('.');
            parts.next().is_some_and(|root| {
                self.names
                    .iter()
                    .any(|name| name.key == root && root != chosen)
            }) && parts.any(|part| part == chosen)
        };
        if code.language.ecosystem() == Ecosystem::Jvm && code.imports.iter().any(is_beneath) {
            return Vec::new();
        }
        let is_use = |import: &Import| {
            if import.is_local {
                // `import "./card.module.css"` uses CSS Modules.
                self.names_file(import.module.rsplit('/').next().unwrap_or_default())
            } else {
                self.is_imported_by(code.language, import, symbols, chosen)
            }
        };
        let rejected: Vec<bool> = code.imports.iter().map(is_use).collect();
        let imports = code
            .imports
            .iter()
            .enumerate()
            .filter(|(index, _)| rejected[*index]);
        let mut mentions: Vec<Mention> = imports
            .map(|(index, import)| {
                let is_symbol = symbols
                    .iter()
                    .any(|symbol| symbol.path.last().map(String::as_str) == import.item);
                let subject = import
                    .item
                    .filter(|_| is_symbol)
                    .unwrap_or(&import.module)
                    .to_owned();
                Mention {
                    line: import.line,
                    subject,
                    import: Some(index),
                }
            })
            .collect();
        let is_open = code
            .imports
            .iter()
            .zip(&rejected)
            .any(|(import, &rejected)| rejected && import.is_wildcard);
        for &reference in &code.references {
            let import = code.origin(reference);
            let is_chosen = || {
                import.is_some_and(|index| {
                    chosen.len() > 3 && squeeze(&code.imports[index].module).contains(chosen)
                })
            };
            let end = match import {
                Some(index) if rejected[index] => Some(reference.last),
                None if self.is_root_of(code, reference, chosen)
                    || is_open && self.is_named_in(code, reference) =>
                {
                    Some(reference.last)
                }
                _ => symbols.iter().find_map(|symbol| {
                    symbol
                        .used_by(code, reference)
                        .filter(|_| symbol.path.len() > 1 || !is_chosen())
                }),
            };
            if let Some(end) = end {
                let import = import.filter(|&index| rejected[index]);
                mentions.push(Mention {
                    line: code.tokens[end].line,
                    subject: code.written(reference, end),
                    import,
                });
            }
        }
        for pattern in self.constructs.iter().filter(|_| applies) {
            mentions.extend(symbol::constructs(code, pattern).map(|(first, last)| {
                let spaced = code.tokens[first..=last]
                    .iter()
                    .flat_map(|token| [if token.glued { "" } else { " " }, token.text]);
                Mention {
                    line: code.tokens[first].line,
                    subject: spaced.collect::<String>().trim().to_owned(),
                    import: None,
                }
            }));
        }
        mentions
    }

    fn is_imported_by(
        &self,
        language: Language,
        import: &Import,
        symbols: &[Symbol],
        chosen: &str,
    ) -> bool {
        let ecosystem = Some(language.ecosystem());
        let is_package = match import.item.filter(|_| language == Language::Python) {
            Some(item) => self.is_package(ecosystem, &format!("{}.{item}", import.module), chosen),
            None => self.is_package(ecosystem, &import.module, chosen),
        };
        let is_chosen = || chosen.len() > 3 && squeeze(&import.module).contains(chosen);
        is_package
            || symbols.iter().any(|symbol| {
                symbol.is_imported_by(import) && (symbol.path.len() > 1 || !is_chosen())
            })
    }

    /// With all of a library's names in scope, a type that starts with its name is its own: `BlocBuilder`.
    fn is_named_in(&self, code: &Code, reference: Reference) -> bool {
        let root = code.tokens[reference.first].text;
        !reference.is_member
            && is_capitalised(root)
            && !code.defines(root)
            && symbol::is_type_in_use(code, reference.first)
            && words::split(root)
                .first()
                .is_some_and(|first| self.names.iter().any(|name| name.key == *first))
    }

    /// Whether a reference starts from the library without an import: `jest.fn()`, `chrono::Utc`, `HTTParty.get`.
    fn is_root_of(&self, code: &Code, reference: Reference, chosen: &str) -> bool {
        let root = code.tokens[reference.first].text;
        let Some(next) = code
            .tokens
            .get(reference.first + 1)
            .filter(|_| !reference.is_member)
        else {
            return false;
        };
        let ecosystem = Some(code.language.ecosystem());
        let is_path = reference.last > reference.first;
        let is_named = |reach: &[Reach]| {
            self.names
                .iter()
                .any(|name| reach.contains(&name.reach) && squeezes_to(root, &name.key))
        };
        match code.language {
            Language::Rust if next.is("::") => {
                !is_capitalised(root) && self.is_package(ecosystem, root, chosen)
            }
            Language::Rust => next.is("!") && next.glued && is_named(&[Reach::Wide]),
            Language::Php if next.is("\\") => {
                self.is_package(ecosystem, &code.written(reference, reference.last), chosen)
                    && root != "App"
            }
            Language::Java | Language::Kotlin | Language::Groovy
                if listed("com org io net", root) =>
            {
                is_path
                    && self.is_package(
                        ecosystem,
                        &code.written(reference, reference.last.min(reference.first + 4)),
                        chosen,
                    )
            }
            _ if !is_named(&[Reach::Wide]) || code.may_own(root) => false,
            Language::JavaScript | Language::TypeScript => {
                !root.starts_with(['_', '$'])
                    && (is_path && next.glued || next.is("(") && !is_capitalised(root))
            }
            Language::Python | Language::Go => {
                is_path && !is_capitalised(root) && !root.starts_with('_')
            }
            _ => is_capitalised(root) && symbol::is_type_in_use(code, reference.first),
        }
    }
}
