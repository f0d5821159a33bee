//! What was meant as a check, and does nothing where or as it stands.

use super::marks::{inner_keys, split_key};
use crate::sys::glob;

use crate::store::rule::{Audience, Check, Key, Rule};
use crate::sys::words::listed;

/// Other words for a key. Any of them may have a second word, as in `Deny-text`.
const SYNONYMS: [(&str, Key); 10] = [
    (
        "forbidden deny denied block blocked ban banned disallow disallowed prohibit prohibited",
        Key::Forbid,
    ),
    (
        "allow allowed exception exceptions unless exclude",
        Key::Except,
    ),
    ("required must-run needs", Key::Require),
    ("protected readonly read-only", Key::Protect),
    ("frozen", Key::Freeze),
    ("files glob globs applies-to", Key::Paths),
    ("level severity enforcement", Key::Enforce),
    ("pattern regex forbid-pattern forbid-regex", Key::ForbidText),
    ("match matches", Key::Matching),
    ("max-files", Key::Limit),
];

/// What is wrong with a line that is read as text. `is_nested` if it is indented under a rule.
pub fn in_text(line: &str, is_nested: bool, follows_rule: bool) -> Option<String> {
    let misspelt = || {
        let (name, _) = split_key(line).filter(|_| follows_rule)?;
        Some(format!(
            "\"{name}\" is not a key; did you mean \"{}\"?",
            likely_key(name)?
        ))
    };
    key_in_sentence(line)
        .or_else(misspelt)
        .or_else(|| without_colon(line, is_nested))
}

pub fn key_in_sentence(text: &str) -> Option<String> {
    let is_apart = |head: &str| head.ends_with(['.', '!', ';', ',', ')', '(', '|', '-', '—', '`']);
    let is_check = |key: Key| !matches!(key, Key::Why | Key::For | Key::Source);
    let (_, key, _) = inner_keys(text).find(|(head, key, _)| {
        is_check(*key) && (is_apart(head) || key.name().starts_with("Forbid"))
    })?;
    Some(format!(
        "\"{key}:\" is inside a sentence, so it is only text; put it on a line of its own"
    ))
}

fn likely_key(name: &str) -> Option<Key> {
    let spelled = name.replace(['_', ' '], "-").to_lowercase();
    let synonym = |word: &str| {
        SYNONYMS
            .iter()
            .find(|(words, _)| listed(words, word))
            .map(|(_, key)| *key)
    };
    let nearest = |spelled: &str| {
        let distances = Key::ALL
            .iter()
            .map(|key| (strsim::osa_distance(&key.flag(), spelled), *key));
        let (off, key) = distances.min_by_key(|near| near.0)?;
        let starts_alike = key.flag().get(..1) == spelled.get(..1);
        (off <= 2 && off * 3 < key.name().len() && starts_alike).then_some(key)
    };
    synonym(&spelled).or_else(|| nearest(&spelled)).or_else(|| {
        let (first, second) = spelled.split_once('-').filter(|_| !name.contains(' '))?;
        let key = synonym(first).or_else(|| Key::named(first))?;
        nearest(&format!("{}-{second}", key.flag())).or(Some(key))
    })
}

/// `Forbid git stash`. A sentence may start with such a word too, as in `Before a release, ask.`
fn without_colon(line: &str, is_nested: bool) -> Option<String> {
    let (name, value) = line.split_once([' ', '=', '\t'])?;
    let key = Key::named(name).filter(|key| !matches!(key, Key::Why | Key::For))?;
    let value = value.trim_start_matches([' ', '=', '-']);
    let is_plain_word = name.chars().all(char::is_alphabetic) && key != Key::Forbid;
    let is_sentence =
        value.ends_with(['.', '!', ':']) || value.split(' ').count() > 4 || value.contains(", ");
    let is_marked =
        value.contains(['`', '*', '/']) || line[name.len()..].trim_start().starts_with('=');
    let is_meant = !is_sentence && (is_marked || is_nested && name == key.name() || !is_plain_word);
    is_meant
        .then(|| format!("\"{name}\" has no colon, so it is only text; write \"{key}: {value}\""))
}

/// Keys that need another. `stated` also counts a key whose value has been reported already.
pub fn among_keys(rule: &Rule, stated: impl Fn(Key) -> bool) -> impl Iterator<Item = &'static str> {
    use Key::*;
    let any = |keys: &[Key]| keys.iter().any(|key| stated(*key));
    let has_messages = any(&[Subject, RequireMessage, ForbidMessage]);
    let is_lifted = has_messages || any(&[Forbid, Before, Protect, Freeze, NewFiles, ForbidRead]);
    let checks_nothing = !is_lifted
        && !any(&[
            ForbidTool,
            After,
            AlsoChange,
            Limit,
            ForbidText,
            ForbidCode,
            RequireText,
            MaxLines,
            Require,
        ]);
    let is_repeated = |check: &Check| {
        let mut commands = rule.require.iter();
        commands.any(|required| check.key() == Forbid && required.value == check.value())
    };
    [
        (any(&[Before, After]) && !stated(Require), "has Before or After but no Require, so that check does nothing"),
        (stated(Require) && !any(&[Before, After]), "has Require but no Before or After, so that check does nothing; add \"Before: git commit\" or the like"),
        (stated(Except) && !is_lifted, "has Except but no Forbid, so it lifts nothing; to leave files out, write \"Paths: !GLOB\""),
        (stated(Matching) && !any(&[Forbid, Before, ForbidTool]), "has Matching but no Forbid, Before or Forbid-tool for it to narrow; text in a file takes Forbid-text"),
        (stated(IfChanged) && !any(&[Require, AlsoChange]), "has If-changed but no Require or Also-change, so it does nothing"),
        (rule.audiences.contains(&Audience::PullRequest) && !has_messages, "has \"For: pr\" but no Subject, Require-message or Forbid-message; a pull request is gated by \"Before: gh pr create\""),
        (rule.remind == Some(crate::store::rule::Remind::Paths) && !stated(Paths), "has \"Remind: paths\" but no Paths"),
        (rule.enforce > Some(crate::store::Enforce::Off) && checks_nothing, "has Enforce but no check to enforce, such as Forbid or Protect"),
        (rule.matching.is_empty() && rule.except.is_empty() && rule.checks.iter().any(is_repeated), "forbids the command that it requires"),
    ]
    .into_iter()
    .filter_map(|(found, fault)| found.then_some(fault))
}

/// Why a check could never fire, or always would, with its line.
pub fn in_check(rule: &Rule, check: &Check) -> Option<(usize, String)> {
    let (key, value) = (check.key(), check.value());
    let fault = match check {
        Check::ForbidText(pattern) | Check::ForbidCode(pattern) | Check::ForbidMessage(pattern)
            if pattern.matches_anything() =>
        {
            "matches every line, even an empty one"
        }
        Check::ForbidCode(_) if needs_hidden_text(rule, &value) => {
            "needs a comment or the inside of a string, which it does not see; use Forbid-text"
        }
        Check::Protect(globs)
        | Check::Freeze(globs)
        | Check::After(globs)
        | Check::ForbidRead(globs)
            if !glob::lists_meet(globs, &rule.paths) =>
        {
            "lies outside the rule's Paths, so it never applies; remove Paths"
        }
        _ => return None,
    };
    let line = check.pattern().map_or(rule.line, |pattern| pattern.line);
    Some((line, format!("{key}: `{value}` {fault}")))
}

fn needs_hidden_text(rule: &Rule, regex: &str) -> bool {
    let opens_word = |(at, _): (usize, &str)| {
        let rest = regex[at + 1..].trim_start_matches([']', '"', '\'', '`']);
        let is_negated = regex[..at].trim_end_matches(['"', '\'']).ends_with("[^");
        !is_negated
            && rest.starts_with(|next: char| next.is_alphabetic() || next == '@')
            && rest.contains(&regex[at..=at])
    };
    let shows_strings = |glob: &String| {
        let mut endings = glob.split(['.', '{', ',', '}']);
        endings.any(|ending| listed("json yml yaml toml html xml vue svelte erb", ending))
    };
    let start = regex
        .trim_start_matches("(?i)")
        .trim_start_matches('^')
        .trim_start_matches(r"\s*");
    ["//", r"\/\/", r"/\*", "# ", r"#\s*TODO", "<!--"]
        .iter()
        .any(|mark| start.starts_with(mark))
        || regex.match_indices(['"', '\'']).any(opens_word) && !rule.paths.iter().any(shows_strings)
}
