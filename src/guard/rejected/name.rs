//! Whether a package or module is a rejected one, or one of its companions.

use serde::{Deserialize, Serialize};

use crate::store::ecosystem::Ecosystem;
use crate::sys::words;
use crate::sys::words::{is_capitalised, listed, squeeze};

/// Words that many unrelated packages have in their names: `time` says nothing about `web-time`.
const ORDINARY: &str = "api app async auth branch cache chart cli client color colors combine \
    config context core cron crypto css data date datetime day db debug env error errors event \
    events fetch file flag form forms fs get hash html http https image io json jwt log logger \
    math mock net next node orm os path print provider query queue quick random regex \
    request rest room router server session sql state store string sync table test text \
    three time toml types url util utils uuid video web xml yaml vector stack optional calendar \
    timer thread float double decimal";
/// Words that a package adds to its name to say what it is for or which part it is.
const PLATFORM: &str = "go golang js node py python rs rust rb ruby php dart flutter swift java \
    kotlin kt ktx net dotnet android androidx types stubs sys core macros derive ext promise \
    runtime compiler generator annotation lib package com org io dev";
/// Words that mark a project's own module, or a package that exists to get rid of another.
const NOT_A_COMPANION: &str = "util utils helper helpers legacy wrapper service old no without \
    free codemod codemods migrate migration replacement alternative alternatives";
const MAX_SEGMENTS: usize = 12;
const CODE_HOSTS: &str = "github.com gitlab.com bitbucket.org codeberg.org";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// The package of this name alone.
    Exact,
    /// Also with a platform's word or an owner added: `go-uuid`, `@types/uuid`.
    Near,
    /// Also any package that has it among its words: `react-redux`, `moment-timezone`.
    Wide,
    /// A path, found anywhere in a module's path: `gorilla/mux`, `lodash/fp`.
    Path,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    pub typed: String,
    /// The name, squeezed.
    pub key: String,
    /// The words of a name typed with spaces, which may stand apart in a package's name.
    pub apart: Vec<String>,
    pub reach: Reach,
}

impl Name {
    pub fn new(typed: &str) -> Self {
        let key = squeeze(typed);
        let is_path = typed.contains(['/', ':', '\\'])
            || typed.contains('.') && !typed.to_lowercase().ends_with(".js");
        let reach = match () {
            () if is_path => Reach::Path,
            // "Polling" and "logging" are things to do.
            () if key.len() > "spring".len()
                && key.ends_with("ing")
                && !typed.contains([' ', '-']) =>
            {
                Reach::Near
            }
            () if listed(ORDINARY, &key) || key.len() < 3 => Reach::Near,
            () => Reach::Wide,
        };
        let apart = if typed.contains(' ') {
            typed.split(' ').map(squeeze).collect()
        } else {
            Vec::new()
        };
        Self {
            typed: typed.to_lowercase(),
            key,
            apart,
            reach,
        }
    }

    /// Squeezed text that any mention holds.
    pub fn needle(&self) -> &str {
        self.apart
            .iter()
            .max_by_key(|word| word.len())
            .unwrap_or(&self.key)
    }

    /// `chosen` is the squeezed name of what the decision picked instead.
    pub fn matches(&self, package: &Package, chosen: &str) -> bool {
        let is_its_name = squeeze(package.name) == self.key
            && (self.reach == Reach::Wide || !package.has_foreign_scope());
        if is_its_name || squeeze(package.whole) == self.key {
            return true;
        }
        if self.reach == Reach::Exact
            || package.is_standard && self.reach != Reach::Path && self.apart.is_empty()
        {
            return false;
        }
        let whole = words::split(package.whole);
        let (name, owner) = (words::split(package.name), words::split(package.owner));
        let found = match self.reach {
            Reach::Exact => false,
            Reach::Path => {
                let starts = package
                    .whole
                    .match_indices(['/', '.', ':', '\\'])
                    .map(|(at, _)| at)
                    .chain([0]);
                let mut tails = starts
                    .take(MAX_SEGMENTS)
                    .map(|at| words::split(&package.whole[at..]));
                tails.any(|tail| find_run(&tail, &self.key, false) == Some(0))
                    && !package.is_under_standard(&self.key)
            }
            Reach::Near => {
                let is_bare = |words: &[String]| {
                    let kept = words
                        .iter()
                        .filter(|word| **word == self.key || !listed(PLATFORM, word));
                    kept.map(String::as_str).collect::<String>() == self.key
                };
                is_bare(&name) && !package.has_foreign_scope()
                    || is_bare(&owner) && self.key.len() > 2
            }
            Reach::Wide => {
                let head = [owner, name.clone()].concat();
                let is_other = |word: &String| {
                    listed(NOT_A_COMPANION, word) && !self.key.contains(word.as_str())
                };
                let is_own = name.iter().any(is_other) && package.owner.is_empty();
                find_run(&head, &self.key, true).is_some() && !is_own
                    || self.stands_apart_in(&whole)
                    || package.adapts(&self.key)
            }
        };
        // `lodash-es`, `dagger.hilt` and `log4j-to-slf4j` lead from the rejected to the chosen.
        let start = find_run(&whole, &self.key, true).unwrap_or(0);
        found && (self.key.contains(chosen) || find_run(&whole[start..], chosen, false).is_none())
    }

    fn stands_apart_in(&self, whole: &[String]) -> bool {
        let mut rest = whole;
        !self.apart.is_empty()
            && self.apart.iter().all(|word| {
                let is_framework = |own: &String| own.strip_suffix("framework") == Some(word);
                let at = find_run(rest, word, true).or_else(|| rest.iter().position(is_framework));
                at.inspect(|at| rest = &rest[at + 1..]).is_some()
            })
    }
}

/// Where a run of words spells `key`; with `loosely`, also as in `reduxjs`, `pymongo` and `log4j2`.
fn find_run(words: &[String], key: &str, loosely: bool) -> Option<usize> {
    let spells = |run: &str| {
        let after = |run: &str| {
            run.strip_prefix(key).map(|rest| {
                listed("js rs go py lib search client sdk framework", rest)
                    || rest.bytes().all(|byte| byte.is_ascii_digit())
            })
        };
        run == key
            || loosely
                && key.len() > 3
                && (after(run) == Some(true)
                    || run
                        .strip_suffix(key)
                        .is_some_and(|head| listed("py go lib", head)))
    };
    (0..words.len()).find(|&start| {
        let mut run = String::new();
        let mut runs = words[start..].iter().map_while(|word| {
            run.push_str(word);
            (run.len() <= key.len() + "framework".len()).then(|| spells(&run))
        });
        !key.is_empty() && runs.any(|found| found)
    })
}

/// A package or module path, with the parts that say which package it is.
pub struct Package<'a> {
    ecosystem: Option<Ecosystem>,
    pub whole: &'a str,
    /// Its scope, vendor or group.
    owner: &'a str,
    name: &'a str,
    /// It is in Go's or .NET's standard library, where `log/slog` is no companion of `log`.
    is_standard: bool,
}

impl<'a> Package<'a> {
    pub fn new(ecosystem: Option<Ecosystem>, whole: &'a str) -> Self {
        let part =
            |text: &'a str, signs: &[char], index| text.split(signs).nth(index).unwrap_or("");
        let slash = |index| part(whole, &['/'], index);
        let mut is_standard = false;
        let (owner, name) = match ecosystem {
            Some(Ecosystem::JavaScript) if whole.starts_with('@') => (slash(0), slash(1)),
            Some(Ecosystem::Python) => ("", part(whole, &['.'], 0)),
            Some(Ecosystem::Rust) => ("", part(whole, &[':'], 0)),
            Some(Ecosystem::Swift) => ("", part(whole, &['.'], 0)),
            Some(Ecosystem::Go) if listed(CODE_HOSTS, slash(0)) => (slash(1), slash(2)),
            Some(Ecosystem::Go) if slash(1) == "x" => ("", slash(2)),
            Some(Ecosystem::Go) if slash(0).contains('.') => (slash(0), part(slash(1), &['.'], 0)),
            Some(Ecosystem::Go) => {
                is_standard = true;
                ("", whole.rsplit('/').next().unwrap_or(whole))
            }
            Some(Ecosystem::Jvm) => whole.split_once(':').unwrap_or_else(|| {
                let classes = whole
                    .match_indices('.')
                    .find(|(at, _)| is_capitalised(&whole[at + 1..]));
                let package = &whole[..classes.map_or(whole.len(), |(at, _)| at)];
                is_standard = listed("java javax kotlin android", part(package, &['.'], 0));
                if is_standard {
                    ("", package)
                } else {
                    package.rsplit_once('.').unwrap_or(("", package))
                }
            }),
            Some(Ecosystem::Php) if whole.contains('/') => (slash(0), slash(1)),
            Some(Ecosystem::Php) => whole
                .rsplit_once('\\')
                .map_or(("", whole), |(namespace, _)| {
                    namespace.split_once('\\').unwrap_or(("", namespace))
                }),
            Some(Ecosystem::DotNet) => {
                is_standard = part(whole, &['.'], 0) == "System";
                ("", whole)
            }
            _ => ("", slash(0)),
        };
        Self {
            ecosystem,
            whole,
            owner,
            name,
            is_standard,
        }
    }

    /// `@shop/uuid` is not the `uuid` package, though `github.com/google/uuid` is.
    fn has_foreign_scope(&self) -> bool {
        match self.ecosystem {
            Some(Ecosystem::JavaScript) => !self.owner.is_empty() && self.owner != "@types",
            Some(Ecosystem::Jvm) => self.owner.split('.').count() > 1 && !self.whole.contains(':'),
            Some(Ecosystem::Php) => self.whole.contains('\\') && !self.owner.is_empty(),
            _ => false,
        }
    }

    /// `@hookform/resolvers/yup` is of no use without yup.
    fn adapts(&self, key: &str) -> bool {
        self.whole.starts_with('@') && self.whole.split('/').nth(2) == Some(key)
    }

    /// In Go, `math/rand/v2` is another package than `math/rand`.
    fn is_under_standard(&self, key: &str) -> bool {
        self.is_standard
            && self.ecosystem == Some(Ecosystem::Go)
            && !squeeze(self.whole).ends_with(key)
    }
}
