//! Reads a rejected option as a person typed it: "the uuid package", "moment.js", "unwrap() outside tests".

use super::known::{self, LANGUAGES, is_library};
use super::name::{Name, Reach};
use super::option::Rejected;
use super::scope::Scope;
use super::spellings::{CALLS, looks_like_code};
use super::symbol::{BUILT_IN, Symbol};
use crate::shell::has_subcommands;
use crate::store::stance::without_remark;
use crate::sys::words;
use crate::sys::words::{is_capitalised, listed, singular, squeeze};

/// Longer text is a sentence, not the name of anything.
const MAX_TYPED_CHARS: usize = 300;
const LEADING: &str = "the a an plain raw bare direct directly vanilla classic old legacy full \
    standard stdlib built-in builtin native using use calling importing adding all its our";
const TRAILING: &str = "package packages library libraries lib libs crate crates gem gems module \
    modules framework frameworks sdk plugin pod dependency client cli tool server agent orm \
    bundler ecosystem directly npm nuget pub runner";
/// These say that the word before them is a name in code.
const CODE_NOUNS: &str = "api apis class classes function functions method methods macro macros \
    call calls statement statements annotation annotations decorator decorators hook hooks \
    widget widgets component type types operator keyword block blocks helper helpers";
/// A language or a framework stands before a name in the same way.
pub const VENDORS: &str = "google apache square microsoft facebook uber jetbrains apple go";
/// What follows one of these says where or why, not what.
const QUALIFIERS: &str =
    "for in as on inside outside within everywhere except when because by via from at to";
/// Things with many uses, of which "X for Y" rejects only one. For others, "for Y" just names the topic.
const MANY_PURPOSES: &str = "redis postgres postgresql mysql mongodb sqlite s3 kafka \
    localstorage sessionstorage asyncstorage userdefaults sharedpreferences useeffect usestate \
    mathrandom random mathrand md5 sha1 uuid regex json";

/// The ways in which the option can show up. It has none if it is an idea rather than a thing.
pub fn option(index: usize, typed: &str, scope: &Scope) -> Rejected {
    let mut option = Rejected {
        index,
        ..Rejected::default()
    };
    if typed.len() > MAX_TYPED_CHARS {
        return option;
    }
    for alternative in alternatives(typed) {
        if option.add_known(&squeeze(&alternative), scope) {
            continue;
        }
        let words: Vec<&str> = alternative.split_whitespace().collect();
        let end = words
            .iter()
            .skip(1)
            .position(|word| is_in(QUALIFIERS, word));
        let (head, tail) = words.split_at(end.map_or(words.len(), |end| end + 1));
        option.add_phrase(head, scope);
        if head
            .iter()
            .any(|word| listed(MANY_PURPOSES, &squeeze(word)))
        {
            option.purpose.extend(purpose(tail));
        }
    }
    option
}

fn is_in(list: &str, word: &str) -> bool {
    listed(list, &word.to_lowercase().replace(['\'', '’'], ""))
}

fn is_call(word: &str) -> bool {
    is_in(BUILT_IN, word) || is_in(CALLS, word) || word.ends_with([')', '!'])
}

/// "Redux/MobX", "pip or Poetry" and "CSS-in-JS (Emotion, styled-components)" each name several things.
fn alternatives(typed: &str) -> Vec<String> {
    let typed = typed.replace(['`', '"', '“', '”'], "");
    let outside = without_remark(&typed);
    let remark = typed.split_once(" (").map_or("", |(_, remark)| remark);
    let listed_items = remark.strip_suffix(')').unwrap_or(remark).split(", ");
    let examples = listed_items
        .map(|item| {
            item.trim_start_matches("e.g. ")
                .trim_start_matches("incl. ")
        })
        .filter(|item| {
            let is_name = looks_like_code(item) || is_library(item) && !has_subcommands(item);
            is_name && !item.contains(' ') && !LANGUAGES.contains_key(squeeze(item).as_str())
        });
    let joints = [" or ", " and ", " / ", " & ", " + ", "; "];
    let separated = joints
        .iter()
        .fold(outside.to_owned(), |text, joint| text.replace(joint, ", "));
    let mut alternatives = Vec::new();
    for part in separated.split(", ").chain(examples) {
        let part = part.trim().trim_end_matches(['.', ',']);
        let is_whole = |name: &str| is_capitalised(name) || is_library(name) || is_call(name);
        let is_list = !part.starts_with('@') && part.split('/').all(is_whole);
        alternatives.extend(part.split(|sign| is_list && sign == '/').map(str::to_owned));
    }
    alternatives
}

/// The words of "for sessions" or "as the broker" that a file must have.
fn purpose(tail: &[&str]) -> Vec<String> {
    const VAGUE: &str =
        "the a an our all any new code production general anything everything app use data";
    let is_purpose = tail.first().is_some_and(|word| listed("for as", word));
    let words = tail
        .iter()
        .skip(1)
        .filter(|_| is_purpose)
        .flat_map(|word| words::split(word));
    let stem = |word: String| singular(word.trim_end_matches("ing")).to_owned();
    words
        .filter(|word| !listed(VAGUE, word) && !LANGUAGES.contains_key(word.as_str()))
        .map(stem)
        .collect()
}

/// The phrase without one word that adds nothing to the name, and whether that word marks it as code.
fn shorter<'p, 'w>(words: &'p [&'w str], scope: &Scope) -> Option<(&'p [&'w str], bool)> {
    let ([first, after @ ..], [before @ .., last]) = (words, words) else {
        return None;
    };
    let head = squeeze(&before.concat());
    // "Django ORM" is not all of Django.
    let is_part =
        is_capitalised(last) && (scope.mentions(&head) || LANGUAGES.contains_key(head.as_str()));
    let names_code = |word: &&str| {
        looks_like_code(word)
            || is_capitalised(word)
            || is_call(word)
            || known::entry(word).is_some()
    };
    let owner = squeeze(first.split(['\'', '’']).next().unwrap_or(first));
    let is_vendor = (listed(VENDORS, &owner) || LANGUAGES.contains_key(owner.as_str()))
        && (first.contains(['\'', '’'])
            || first.eq_ignore_ascii_case("apache")
                && Name::new(&after.join(" ")).reach != Reach::Near
            || matches!(after, [word] if looks_like_code(word) || is_library(word)));
    match () {
        () if after.is_empty() => None,
        () if is_in(LEADING, first) || is_vendor => Some((after, false)),
        () if is_in(TRAILING, last) && !is_part => Some((before, false)),
        () if is_in(CODE_NOUNS, last) && (before.len() > 1 || before.iter().all(names_code)) => {
            Some((before, true))
        }
        () => None,
    }
}

impl Rejected {
    fn add_phrase(&mut self, mut words: &[&str], scope: &Scope) {
        let mut is_code = false;
        while !self.add_known(&squeeze(&words.concat()), scope) {
            match shorter(words, scope) {
                Some((rest, marks_code)) => (words, is_code) = (rest, is_code || marks_code),
                None => return self.add_bare(words, is_code, scope),
            }
        }
    }

    fn add_bare(&mut self, words: &[&str], is_code: bool, scope: &Scope) {
        let is_version = |word: &str| {
            word.trim_start_matches('v')
                .starts_with(|first: char| first.is_ascii_digit())
        };
        match words {
            [] => {}
            [.., setting]
                if setting.contains('=')
                    && setting.split('=').all(|part| Symbol::parse(part).is_some()) =>
            {
                self.constructs.push(setting.replace('=', " = "));
            }
            [word] => self.add_word(word, is_code, scope),
            [name @ .., version] if is_version(version) => {
                self.names.push(Name::new(&words.join("/")));
                if !scope.mentions(&squeeze(&name.concat())) {
                    self.add_phrase(name, scope);
                }
            }
            ["new", class] => self
                .constructs
                .push(format!("new {} (", class.trim_end_matches("()"))),
            [owner, member]
                if looks_like_code(member) && (is_capitalised(owner) || owner.ends_with("'s")) =>
            {
                self.names.push(Name::new(&words.join(" ")));
                self.symbols.extend(Symbol::parse(member));
            }
            [program, ..] if has_subcommands(program) => self.programs.push(words.join(" ")),
            _ => {
                let annotations = words
                    .iter()
                    .filter(|word| word.strip_prefix('@').is_some_and(is_capitalised));
                self.symbols
                    .extend(annotations.filter_map(|word| Symbol::parse(word)));
                self.add_name(&words.join(" "), scope);
            }
        }
    }
}
