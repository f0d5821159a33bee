//! What "never use `name`" forbids in source code: a construct, a library or a symbol.

use super::Reading;
use super::bans::Name;
use super::wording::mentions;
use crate::directives::Checks;
use crate::source::Language;
use crate::store::rule::Key;
use crate::sys::words::listed;

const TYPED: &str = "*.{ts,tsx,mts,cts,vue,svelte}";
const SCRIPTS: &str = "*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,vue,svelte}";
/// Rules on code are seldom meant for these, and the sentence would have to say so.
const NOT_THE_PRODUCT: &str =
    "!{test,tests,__tests__,spec,e2e,scripts,examples,benches,docs}, !*{.,_}{test,spec}.*, !test_*";
const NOT_PROSE: &str = "!*.{md,rst,txt}";
/// Names that are also common words, with the key and regex that find the construct, and its files.
#[rustfmt::skip]
const CONSTRUCTS: [(&str, Key, &str, &str); 14] = [
    ("any", Key::ForbidCode, r"(:|\bas|[<,|])\s*any\b\s*([^:.(\s]|$)", TYPED),
    ("as any", Key::ForbidCode, r"\bas\s+any\b", TYPED),
    ("enum", Key::ForbidCode, r"\benum\s+\w+\s*\{", TYPED),
    ("@ts-ignore", Key::ForbidText, r"(//|/\*)\s*@ts-ignore", SCRIPTS),
    ("@ts-nocheck", Key::ForbidText, r"(//|/\*)\s*@ts-nocheck", SCRIPTS),
    ("@ts-expect-error", Key::ForbidText, r"(//|/\*)\s*@ts-expect-error", SCRIPTS),
    ("export *", Key::ForbidCode, r"^\s*export\s+\*", SCRIPTS),
    ("import *", Key::ForbidCode, r"\bimport\s+\*", ""),
    ("var", Key::ForbidCode, r"(^|[;{(])\s*var\s+\w", SCRIPTS),
    ("!important", Key::ForbidCode, r"!important\b", "*.{css,scss,sass,less}"),
    ("print", Key::ForbidCode, r"(^|[^\w.])print\(", "*.{py,dart,swift}"),
    ("eval", Key::ForbidCode, r"(^|[^\w.])eval\(", ""),
    ("unwrap", Key::ForbidCode, r"\.unwrap\(\)", "*.rs"),
    ("unsafe", Key::ForbidCode, r"\bunsafe\s*(\{|fn\b|impl\b)", "*.rs"),
];
/// Words in a heading or label that confine a rule on code to a part which no path names.
const PARTS: &str = "test|tests|testing|mock|mocks|mocking|migration|migrations|server|client|component|components|\
    hooks|handlers|routes|api|scripts|cli|performance|hot|async|examples|docs|documentation";

/// `verbs` is "no" where the sentence has none, and may only describe. `folder` confines the ban.
pub fn forbid(reading: Reading, name: &Name, verbs: &str, folder: Option<&str>) -> Option<Checks> {
    let label = reading
        .sentence
        .shape
        .split_once(": ")
        .map_or("", |(label, _)| label);
    let above = reading.document.above(reading.sentence);
    let above = above.filter(|own| !reading.document.is_title(own));
    let mut context = above.map(|own| own.shape.as_str()).chain([label]);
    let is_confined = folder.is_none()
        && !is_library(reading, name)
        && context.any(|shape| mentions(shape, PARTS));
    if is_confined || folder.is_some_and(|own| !reading.surroundings.folder.join(own).is_dir()) {
        return None;
    }
    let word = name.text.trim_start_matches('.').trim_end_matches("()");
    let is_marked = name.is_code || mentions(name.words, "type|types|keyword|statements");
    let construct = CONSTRUCTS
        .iter()
        .find(|(own, ..)| *own == word && is_marked);
    let (mut checks, files) = match construct {
        Some((_, key, pattern, files)) => (vec![(*key, (*pattern).to_owned())], *files),
        None if verbs == "no" && !word.starts_with("console.") => return None,
        None if is_library(reading, name) => (library(&name.text.to_lowercase()), ""),
        None if mentions(verbs, "add|install|introduce|pass") && !word.contains(['.', '#']) => {
            return None;
        }
        None => (vec![(Key::ForbidCode, symbol(name)?)], ""),
    };
    let files = match (folder.map(|own| own.trim_matches('/')), files) {
        (Some(folder), "") => format!("{folder}/**"),
        (Some(folder), files) => format!("{folder}/**/{files}"),
        (None, files) => files.to_owned(),
    };
    let is_everywhere = checks.len() > 1 || ["!important", "any", "as any", "var"].contains(&word);
    let paths = [
        files.as_str(),
        if checks.len() > 1 { NOT_PROSE } else { "" },
        if is_everywhere { "" } else { NOT_THE_PRODUCT },
    ];
    let paths: Vec<&str> = paths.into_iter().filter(|own| !own.is_empty()).collect();
    if folder.is_some() {
        checks.retain(|(key, _)| *key != Key::Forbid);
    }
    checks.extend((!paths.is_empty()).then(|| (Key::Paths, paths.join(", "))));
    Some(checks)
}

fn is_library(reading: Reading, name: &Name) -> bool {
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "@/_-".contains(sign);
    let is_called_one = mentions(name.words, "library|package|crate")
        || name.text.starts_with('@') && name.text.contains('/');
    // "Never import `x` directly" keeps the library, behind a module of the project's own.
    let is_wrapped = mentions(&reading.sentence.shape, "directly|direct");
    name.text.chars().all(is_plain)
        && !is_wrapped
        && (name.is_code && is_called_one
            || (reading.surroundings.is_library)(&name.text.to_lowercase()))
}

fn library(name: &str) -> Checks {
    let module = regex::escape(name).replace(r"\-", "[-_]");
    let import = format!(
        r#"(?i)^\s*(import|from|use|using)\s+{module}([.:;]|\s+(import|as)\b|\s*$)|^\s*([^\s/*#].*)?\b(from|import|require)[ (]['"]{module}['"/]"#
    );
    let installers = [
        "npm install",
        "pnpm add",
        "yarn add",
        "bun add",
        "pip install",
        "uv add",
        "poetry add",
        "cargo add",
        "bundle add",
    ];
    // Some libraries are also tools, such as a formatter or a test runner.
    let commands = installers
        .into_iter()
        .chain((!name.contains('/')).then_some(name));
    let installs = commands.map(|command| (Key::Forbid, command.to_owned()));
    let named = format!(r"(?i)(^|\s){module}(-rails)?([@=<>\[\s]|$)");
    [
        vec![(Key::ForbidText, import), (Key::Matching, named)],
        installs.collect(),
    ]
    .concat()
}

/// The regex for a name that can only be a symbol, such as `current_user` or `Thread.sleep()`.
fn symbol(name: &Name) -> Option<String> {
    let word = name.text.trim_end_matches("()").trim_end_matches("(...)");
    let is_attribute = word.starts_with("#[") && word.ends_with(']');
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "_.:!@".contains(sign);
    let has_hump = word
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_call = word.len() < name.text.len();
    let is_symbol = is_call || has_hump || word.contains(['_', '.', '!']) || word.contains("::");
    let extension = word.rsplit_once('.').map_or("", |(_, last)| last);
    let is_file = !is_call
        && (Language::of(word).is_some()
            || listed("json yaml yml toml md txt env lock xml", extension));
    let is_sure = (name.is_code || word.starts_with("console."))
        && word.len() > 3
        && word.contains(char::is_lowercase);
    if !(is_sure && (is_attribute || word.chars().all(is_plain) && is_symbol && !is_file)) {
        return None;
    }
    let start = match word.starts_with(|first: char| first.is_alphanumeric()) {
        // A bare name is another thing when it is some object's member.
        true if !word.contains(['.', ':']) && is_call => r"(^|[^\w.])",
        true => r"\b",
        false => "",
    };
    let end = match word.ends_with(|last: char| last.is_alphanumeric()) {
        true if is_call => r"\s*\(",
        true => r"\b",
        false => "",
    };
    Some(format!("{start}{}{end}", regex::escape(word)))
}
