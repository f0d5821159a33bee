//! A regex as people type it. One that looks like a slip may be meant as it stands, so it is kept.

use super::{QUOTES, quoted_items};
use crate::store::rule::Key;

pub fn read(key: Key, typed: &str, faults: &mut Vec<String>) -> Vec<String> {
    let regexes = match quoted_items(key, typed, faults) {
        Some(items) if typed.contains("` or `") => vec![items.join("|")],
        Some(items) => items.into_iter().map(str::to_owned).collect(),
        None if key == Key::Subject && typed.to_lowercase().starts_with("conventional") => {
            vec!["conventional".into()]
        }
        None => {
            faults.extend(likely_meant(typed).map(|(what, meant)| {
                format!("{key}: {what}; write `{meant}`, or put backticks around the regex to keep it as it is")
            }));
            vec![typed.to_owned()]
        }
    };
    for regex in regexes.iter().filter(|regex| has_plain_brackets(regex)) {
        faults.push(format!(
            "{key}: in a regex, brackets need a backslash; write `{}`",
            regex_syntax::escape(regex)
        ));
    }
    regexes
}

/// What looks like a slip in a regex that has no backticks, and the regex without it.
fn likely_meant(typed: &str) -> Option<(&'static str, String)> {
    let in_quotes = |&(open, close): &(char, char)| {
        let inner = typed.strip_prefix(open)?.strip_suffix(close)?;
        (!inner.contains([open, close]))
            .then(|| ("its quotes are taken as part of it", inner.to_owned()))
    };
    let in_slashes = || {
        let (inner, flags) = typed.strip_prefix('/')?.rsplit_once('/')?;
        let case = if flags.contains('i') { "(?i)" } else { "" };
        let are_flags = flags.len() <= 3 && flags.chars().all(|flag| "gimsu".contains(flag));
        (are_flags && !inner.is_empty()).then(|| {
            (
                "its slashes are taken as part of it",
                format!("{case}{inner}"),
            )
        })
    };
    let remarked = || {
        let is_remark = |(_, remark): &(&str, &str)| {
            !remark.contains(['\\', '|', '[', '*', '?', '+', '$'])
                && (!typed.contains(" (") || remark.contains(' '))
        };
        let marks = [" # ", "  // ", " — ", " ("].into_iter();
        let (pattern, _) = marks
            .filter_map(|mark| typed.split_once(mark))
            .find(is_remark)?;
        Some((
            "the remark after it is taken as part of it",
            pattern.trim_end().to_owned(),
        ))
    };
    let respelled = |what, pairs: &[(&str, &str)]| {
        let is_there = |(slip, _): &&(&str, &str)| {
            typed
                .match_indices(slip)
                .any(|(at, _)| !typed[..at].ends_with('\\'))
        };
        let mend = |text: String, (slip, meant): &(&str, &str)| text.replace(slip, meant);
        let meant = pairs.iter().filter(is_there).fold(typed.to_owned(), mend);
        (meant != typed).then_some((what, meant))
    };
    let listed = || {
        let is_plain = !typed.replace("\\(", "").contains(['(', '[', '{', '|']);
        respelled(
            "it is one regex, and no list",
            &[(", ", "|"), (" or ", "|")],
        )
        .filter(|_| is_plain)
    };
    let mangled = [
        (r"\s_", r"\s*"),
        (r"\S_", r"\S*"),
        (r"\s\*", r"\s*"),
        (r"\S\*", r"\S*"),
        (r".\*", ".*"),
        (r"]\*", "]*"),
        ("._", ".*"),
    ];
    let escaped = [
        (r"\\.", r"\."),
        (r"\\s", r"\s"),
        (r"\\b", r"\b"),
        (r"\\w", r"\w"),
        (r"\\d", r"\d"),
    ];
    (QUOTES.iter().find_map(in_quotes))
        .or_else(in_slashes)
        .or_else(remarked)
        .or_else(|| respelled("a Markdown formatter seems to have changed it", &mangled))
        .or_else(|| respelled("its backslashes are doubled", &escaped))
        .or_else(listed)
}

/// Code that was pasted as it stands, such as `exit(1)` or `#[allow(dead_code)]`, which a regex reads
/// as a group or a class.
fn has_plain_brackets(regex: &str) -> bool {
    let follows_name = |open: char| {
        let (before, after) = regex.split_once(open).unwrap_or_default();
        before.ends_with(|last: char| last.is_alphanumeric() || last == '#')
            && !after.starts_with(')')
    };
    let is_pasted = !regex.contains(['\\', '|', '?', '*', '+', '{', '^', '$']);
    is_pasted
        && (follows_name('(')
            || regex.contains("#[") && !regex.contains('-') && regex.contains(['(', '_']))
}
