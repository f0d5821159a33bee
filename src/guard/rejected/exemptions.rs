//! Places that a decision leaves alone, read from sentences such as "tests are exempt".

use serde::{Deserialize, Serialize};

use super::scope::terms;
use crate::store::Decision;
use crate::sys::glob;
use crate::sys::words;
use crate::sys::words::{listed, singular, squeeze};

/// In `exempt`, this stands for test files wherever they are.
const TESTS: &str = "tests";
/// After one of these, the places named are exempt.
const EXCEPTING: &str = "except excluding outside unless besides";
/// With one of these, every place in the sentence is.
const PERMITTING: &str = "exempt exempted exception exceptions allowed permitted fine ok okay \
    acceptable excluded grandfathered tolerated";
/// These permit only before a word such as "use": "tests can run offline" exempts nothing.
const MODALS: &str = "may can still";
const USING: &str = "use uses keep stay call import remain continue still depend";
const NEGATING: &str = "no not never even including nor cannot";
const TEST_WORDS: &str = "test testing spec fixture unittest e2e";
/// Words for kinds of code that have a folder or a file of that name.
const PLACES: &str = "script migration example benchmark tool legacy notebook story seed cli \
    generated doc demo sample preview playground vendor main build bin cmd task config debug";
const AFTER_A_PLACE: &str = "module package folder directory dir app service crate target project";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Exemption {
    pub tests: bool,
    /// The option is rejected in tests alone.
    all_but_tests: bool,
    /// Names of folders or files, in the singular.
    places: Vec<String>,
    globs: Vec<String>,
    /// The places in `rejected` of the options that it is about; empty for all.
    options: Vec<usize>,
}

impl Exemption {
    pub fn covers(&self, path: &str) -> bool {
        let is_place = |word: &str| self.places.iter().any(|own| own == place(word));
        // Maven's `src/main` is not a program's `main`.
        let lower = path.to_lowercase().replace("src/main/", "");
        let is_within = |pattern: &String| {
            glob::matches_path(pattern, path) || glob::matches_path(&format!("**/{pattern}"), path)
        };
        let is_spared_by_kind = if is_test_file(path) {
            self.tests
        } else {
            self.all_but_tests
        };
        is_spared_by_kind
            || lower.split(['/', '.', '_', '-']).any(is_place)
            || self.globs.iter().any(is_within)
    }

    /// The places, for a person to read.
    pub fn describe(&self) -> Vec<String> {
        let kinds = [(self.tests, TESTS), (self.all_but_tests, "all but tests")];
        let kinds = kinds.into_iter().filter(|(is_set, _)| *is_set);
        let places = self
            .places
            .iter()
            .map(|name| format!("paths with \"{name}\""));
        kinds
            .map(|(_, name)| name.to_owned())
            .chain(places)
            .chain(self.globs.iter().cloned())
            .collect()
    }

    pub fn is_about(&self, option: usize) -> bool {
        self.options.is_empty() || self.options.contains(&option)
    }
}

/// The file's `exempt`, or else what its constraints, title and options say.
pub fn read(decision: &Decision) -> Vec<Exemption> {
    let mut exemptions = decision.exempt.as_ref().map_or_else(
        || inferred(decision),
        |stated| stated.iter().map(|place| stated_as(place)).collect(),
    );
    exemptions.retain(|exemption| !exemption.describe().is_empty());
    exemptions
}

fn stated_as(place: &str) -> Exemption {
    let tests = place.eq_ignore_ascii_case(TESTS);
    Exemption {
        tests,
        globs: Vec::from_iter((!tests).then(|| place.to_owned())),
        ..Exemption::default()
    }
}

fn inferred(decision: &Decision) -> Vec<Exemption> {
    let names: Vec<String> = decision
        .rejected
        .iter()
        .map(|option| squeeze(option))
        .collect();
    let sentences = decision
        .constraints
        .iter()
        .chain([&decision.title])
        .flat_map(|text| text.split("; "));
    let general = sentences.filter_map(|sentence| {
        let named = |(_, option): &(usize, &String)| {
            let key = squeeze(option);
            key.len() > 2 && terms(sentence).any(|word| squeeze(word) == key)
        };
        let options = decision
            .rejected
            .iter()
            .enumerate()
            .filter(named)
            .map(|(index, _)| index)
            .collect();
        Some(Exemption {
            options,
            ..in_sentence(sentence, sentence != decision.title, &names)?
        })
    });
    let own = decision.rejected.iter().enumerate();
    let own = own.filter_map(|(index, typed)| {
        Some(Exemption {
            options: vec![index],
            ..in_option(typed)?
        })
    });
    general.chain(own).collect()
}

fn in_option(typed: &str) -> Option<Exemption> {
    let all_but_tests = [" in tests", " in unit tests", " in specs"]
        .iter()
        .any(|ending| typed.ends_with(ending));
    in_sentence(typed, false, &[]).or(all_but_tests.then(|| Exemption {
        all_but_tests,
        ..Exemption::default()
    }))
}

/// `options` are the squeezed names of the rejected options.
fn in_sentence(sentence: &str, may_permit: bool, options: &[String]) -> Option<Exemption> {
    let typed: Vec<&str> = terms(sentence).collect();
    let lower: Vec<String> = typed.iter().map(|word| word.to_lowercase()).collect();
    let has = |list| lower.iter().any(|word| listed(list, word));
    let says = |phrase: &str| lower.join(" ").contains(phrase);
    let is_lifted =
        says("not apply") || says("n't apply") || says("not enforced") || says("not covered");
    let is_for_shipped_code = [
        "production code",
        "library code",
        "non-test",
        "app code",
        "application code",
    ]
    .iter()
    .any(|phrase| says(phrase));
    let is_option =
        |word: &str| word.len() > 2 && options.iter().any(|option| option.contains(&squeeze(word)));
    let is_permitted = |pair: &[String]| {
        listed(MODALS, &pair[0]) && (listed(USING, &pair[1]) || is_option(&pair[1]))
            || listed("keep keeps", &pair[0]) && is_option(&pair[1])
    };
    let permits = (has(PERMITTING) || lower.windows(2).any(is_permitted)) && !has(NEGATING);
    let start = match lower.iter().position(|word| listed(EXCEPTING, word)) {
        Some(at) => at + 1,
        None if may_permit && (is_lifted || permits) => 0,
        None if is_for_shipped_code && !has(TEST_WORDS) && !has("tests") => {
            let programs = ["main", "bin", "cmd", "example"].map(str::to_owned);
            return Some(Exemption {
                tests: true,
                places: programs.into_iter().filter(|_| says("library")).collect(),
                ..Exemption::default()
            });
        }
        None => return None,
    };
    let mut exemption = Exemption::default();
    for (at, word) in lower.iter().enumerate().skip(start) {
        let is_file = crate::source::Language::of(word).is_some()
            && word.contains('.')
            && !word.ends_with(".js");
        if word.contains("cfg")
            || listed(
                TEST_WORDS,
                singular(word.trim_matches(['/', '[', ']', '#'])),
            )
        {
            exemption.tests = true;
        } else if word.contains(['/', '*']) || is_file {
            exemption.globs.push(typed[at].to_owned());
        } else if listed(PLACES, place(word))
            || lower
                .get(at + 1)
                .is_some_and(|next| listed(AFTER_A_PLACE, singular(next)))
                && word.len() > 3
        {
            exemption.places.push(place(word).to_owned());
        }
    }
    // In "scripts under tools/", the path is the place.
    if exemption.globs.iter().any(|glob| glob.contains('/')) {
        exemption.places.clear();
    }
    Some(exemption)
}

/// Whether a path is a test by the habits of any of the covered languages.
pub fn is_test_file(path: &str) -> bool {
    let is_test_word = |word: &String| {
        listed(
            "test spec e2e fixture mock conftest testing testdata",
            singular(word),
        )
    };
    let mut names = path.split('/').rev();
    let file = words::split(
        names
            .next()
            .and_then(|name| name.rsplit_once('.'))
            .map_or("", |(stem, _)| stem),
    );
    [file.first(), file.last()]
        .into_iter()
        .flatten()
        .any(is_test_word)
        || names.any(|folder| words::split(folder).last().is_some_and(is_test_word))
}

/// One name for a kind of place, however it is spelled.
fn place(word: &str) -> &str {
    match singular(word) {
        "bench" | "benche" => "benchmark",
        "migrate" => "migration",
        "storie" => "story",
        "tooling" => "tool",
        other => other,
    }
}
