//! A key's value as people type it: quoted, listed, with a remark after it, or mangled by a formatter.

mod commands;
mod globs;
mod regexes;

use super::marks::split_span;
use crate::store::rule::{Key, Value};
use crate::sys::words::listed;

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
/// What stands between the items of a list.
const JOINERS: [&str; 4] = [", ", "; ", " or ", " and "];

/// The values that `typed` stands for, and what is wrong with it.
pub fn values(key: Key, typed: &str) -> (Vec<String>, Vec<String>) {
    let mut faults = Vec::new();
    let typed = typed
        .replace(['\u{a0}', '\u{202f}'], " ")
        .replace(['\u{200b}', '\u{feff}'], "");
    let typed = match typed.rfind(" <!--").filter(|_| typed.ends_with("-->")) {
        Some(comment) => typed[..comment].trim_end(),
        None => &typed,
    };
    let values = match key.value() {
        Value::Text => {
            faults.extend(super::faults::key_in_sentence(typed));
            vec![typed.to_owned()]
        }
        Value::Regex => regexes::read(key, typed, &mut faults),
        Value::Command => commands::read(key, typed, &mut faults),
        Value::Globs => globs::read(key, typed, &mut faults),
        Value::Other(_) if key == Key::Source => {
            let whole = split_span(typed).filter(|(_, after)| after.is_empty());
            let inner = whole
                .map(|(inner, _)| inner)
                .or_else(|| typed.strip_prefix('`')?.strip_suffix('`'));
            vec![inner.unwrap_or(typed).to_owned()]
        }
        Value::Other(_) => {
            let plain = without_remark(typed)
                .replace(['`', '"', '\''], "")
                .replace(" and ", ", ");
            let plain = plain.trim_end_matches('.').trim_end_matches(" lines");
            faults.extend(globs::damage(plain).filter(|_| !typed.starts_with('`')));
            let counted = plain.split_once(' ').filter(|_| key == Key::Limit);
            faults.extend(counted.and_then(|(_, glob)| globs::fault(key, glob.trim(), true)));
            vec![unescaped(plain)]
        }
    };
    (values, faults)
}

/// The items of a list in which each is quoted or a code span. `None` if `typed` is not such a list.
fn quoted_items<'t>(key: Key, typed: &'t str, faults: &mut Vec<String>) -> Option<Vec<&'t str>> {
    let split = |text: &'t str| {
        let quoted = |&(open, close): &(char, char)| text.strip_prefix(open)?.split_once(close);
        let by_quotes = || {
            QUOTES
                .iter()
                .find_map(quoted)
                .filter(|_| key.value() != Value::Regex)
        };
        split_span(text).or_else(by_quotes)
    };
    let bracketed = typed
        .strip_prefix('[')
        .and_then(|inner| inner.strip_suffix(']'));
    let (first, mut rest) = split(
        bracketed
            .filter(|_| key.value() != Value::Regex)
            .unwrap_or(typed),
    )?;
    let mut items = vec![first];
    loop {
        let next = rest.trim_start_matches([' ', ',', ';', '/', '|']);
        let next = ["or ", "and "]
            .iter()
            .find_map(|word| next.strip_prefix(word))
            .unwrap_or(next);
        let Some((item, after)) = split(next) else {
            break;
        };
        items.push(item);
        rest = after;
    }
    if key.value() == Value::Regex && !rest.is_empty() && !rest.starts_with([' ', '.', ',']) {
        return None;
    }
    if without_remark(rest).contains(char::is_alphanumeric) {
        faults.push(format!(
            "{key}: \"{}\" is not read; give it a key of its own, or move it to Why",
            rest.trim()
        ));
    }
    Some(items)
}

/// Without a remark in brackets, or after a `#` or a dash.
fn without_remark(typed: &str) -> &str {
    let is_unquoted = |at: &usize| {
        ['"', '\'']
            .iter()
            .all(|quote| typed[..*at].matches(*quote).count() % 2 == 0)
    };
    // `git (stash|reset)` is no remark.
    let is_choice = |at: &usize| {
        typed[*at..]
            .split(')')
            .next()
            .is_some_and(|inner| inner.starts_with(" (") && inner.contains('|'))
    };
    let marks = [
        " (", " # ", " // ", " - ", " — ", " – ", " → ", " -> ", " ← ",
    ];
    let starts = marks.iter().filter_map(|mark| typed.find(mark));
    let start = starts.filter(|at| is_unquoted(at) && !is_choice(at)).min();
    typed[..start.unwrap_or(typed.len())].trim_end()
}

/// A full stop ends the sentence, unless it is a path, as in `git add .` or `./...`.
fn without_full_stop(item: &str) -> &str {
    let rest = item.trim_end_matches([',', ';']);
    let word = rest
        .strip_suffix('.')
        .filter(|rest| !rest.ends_with([' ', '.', '/']) && !rest.is_empty());
    word.unwrap_or(rest).trim()
}

fn split_joined(list: &str) -> Vec<&str> {
    let items = vec![list];
    JOINERS.iter().fold(items, |items, joiner| {
        items
            .into_iter()
            .flat_map(|item| item.split(joiner))
            .collect()
    })
}

/// `Bash(git stash:*)`, as Claude Code's permissions have it: the tool, and what is in the brackets.
fn permission(item: &str) -> Option<(&str, &str)> {
    let (tool, inner) = item.strip_suffix(')')?.split_once('(')?;
    listed("Bash Read Edit Write MultiEdit WebFetch", tool).then_some((tool, inner))
}

/// Without the backslashes that formatters put before Markdown's signs. One in a Windows path stays.
fn unescaped(text: &str) -> String {
    let is_windows_path = !text.contains('/')
        && text
            .split('\\')
            .skip(1)
            .any(|part| part.starts_with(char::is_alphanumeric) || part.starts_with("**"));
    match is_windows_path {
        true => text.to_owned(),
        false => text.replace("\\*", "*").replace("\\_", "_"),
    }
}
