//! The table of libraries in `known.toml`. It is read only when decisions are compiled.

use std::collections::BTreeMap;

use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::source::Language;
use crate::store::ecosystem::Ecosystem;
use crate::sys::words::squeeze;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    names: String,
    pub packages: String,
    pub except: String,
    pub symbols: String,
    pub code: Vec<String>,
    pub only: Vec<Language>,
    pub programs: Vec<String>,
    pub files: String,
    pub reach: Option<OwnName>,
}

impl Entry {
    /// False for a class, a function or a construct of a language.
    pub fn is_package(&self) -> bool {
        self.reach != Some(OwnName::None) || !self.packages.is_empty() || !self.programs.is_empty()
    }
}

/// What the option's own name matches among packages, where that is less than usual.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OwnName {
    None,
    Exact,
}

#[derive(Default, Deserialize)]
struct File {
    languages: BTreeMap<Ecosystem, String>,
    hints: BTreeMap<Ecosystem, String>,
    libraries: BTreeMap<Ecosystem, String>,
    option: Vec<Entry>,
}

pub type Words = FxHashMap<&'static str, Ecosystem>;

static FILE: Lazy<File> =
    Lazy::new(|| toml::from_str(include_str!("known.toml")).unwrap_or_default());
static ENTRIES: Lazy<FxHashMap<&str, &Entry>> = Lazy::new(|| {
    let named = |entry: &'static Entry| entry.names.split(' ').map(move |name| (name, entry));
    FILE.option.iter().flat_map(named).collect()
});
pub static LANGUAGES: Lazy<Words> = Lazy::new(|| by_word(&FILE.languages));
pub static HINTS: Lazy<Words> = Lazy::new(|| by_word(&FILE.hints));
pub static LIBRARIES: Lazy<Words> = Lazy::new(|| by_word(&FILE.libraries));

fn by_word(lists: &'static BTreeMap<Ecosystem, String>) -> Words {
    lists
        .iter()
        .flat_map(|(ecosystem, list)| list.split_whitespace().map(|word| (word, *ecosystem)))
        .collect()
}

pub fn is_library(word: &str) -> bool {
    LIBRARIES.contains_key(squeeze(word).as_str())
}

/// `key` is a squeezed name.
pub fn entry(key: &str) -> Option<&'static Entry> {
    ENTRIES.get(key).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_parses_and_names_each_option_once() {
        let file: File = toml::from_str(include_str!("known.toml")).unwrap();
        let names = file.option.iter().flat_map(|entry| entry.names.split(' '));
        assert_eq!(names.count(), ENTRIES.len());
    }
}
