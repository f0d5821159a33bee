//! A list of globs as people type it.

use super::{permission, quoted_items, split_joined, unescaped, without_full_stop, without_remark};
use crate::store::rule::Key;
use crate::sys::glob;
use crate::sys::words::listed;

pub fn read(key: Key, typed: &str, faults: &mut Vec<String>) -> Vec<String> {
    let is_bare = !typed.starts_with('`');
    let unlisted = typed
        .strip_prefix('[')
        .and_then(|inner| inner.strip_suffix(']'));
    let unlisted = unlisted.filter(|inner| !inner.contains(['[', ']']) && inner.len() > 3);
    let lists = quoted_items(key, typed, faults);
    let lists = lists.unwrap_or_else(|| split_joined(without_remark(unlisted.unwrap_or(typed))));
    let mut globs: Vec<String> = Vec::new();
    // A comma between braces is part of its glob.
    let list = lists.join(",").replace(", ", ",");
    for item in glob::split_list(&if is_bare { unescaped(&list) } else { list }) {
        let item = without_full_stop(&item);
        let item = permission(item)
            .filter(|_| key != Key::ForbidTool)
            .map_or(item, |(_, inner)| inner);
        // A name may have a space in it: `docs/my notes.md`.
        let is_glob =
            |word: &str| word.contains(['*', '/']) || word.contains('.') && !item.contains('/');
        let are_several =
            matches!(key, Key::Branches | Key::ForbidTool) || item.split(' ').all(is_glob);
        match are_several {
            true => globs.extend(item.split_whitespace().map(str::to_owned)),
            false => globs.push(item.to_owned()),
        }
    }
    for own in &mut globs {
        if key == Key::Branches {
            *own = own.replace("refs/heads/", "");
        }
        faults.extend(damage(own).filter(|_| is_bare));
        faults.extend(fault(key, own, is_bare));
    }
    vec![globs.join(", ")]
}

/// Why the glob could match nothing. One in backticks may have any words in its names.
pub fn fault(key: Key, typed: &str, is_bare: bool) -> Option<String> {
    let glob = typed.trim_start_matches('!');
    let is_regex =
        glob.starts_with('^') || glob.ends_with('$') || glob.contains('|') || glob.contains(".*/.");
    let is_absolute = ["/home/", "/Users/", "../", "$"]
        .iter()
        .any(|start| glob.starts_with(start))
        || glob.get(1..3) == Some(":/")
        || glob.starts_with("~/") && !matches!(key, Key::Protect | Key::ForbidRead);
    let is_word = |word: &str| {
        word.bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    };
    let words = || glob.split(' ');
    let is_prose = glob.contains(' ')
        && (words().filter(|word| is_word(word)).count() > 1
            || glob.contains('*') && words().any(is_word));
    let advice = match key {
        _ if is_regex => "it takes globs and no regex, as in `src/**/*.{ts,tsx}`",
        Key::Branches if glob.starts_with("origin/") => "name the branch without its remote",
        Key::Branches
            if is_bare && listed("not except only all any main/master master/main", glob) =>
        {
            "write names alone, with commas between them and `!` before one that is left out"
        }
        Key::ForbidTool if glob.contains('(') => {
            "name the tool alone, and put the rest in Matching; a command takes Forbid"
        }
        Key::Branches | Key::ForbidTool => return None,
        _ if is_absolute => "globs start at the folder that holds the store",
        _ if is_bare && is_prose => {
            "write globs alone, with commas between them and `!` before one that is left out"
        }
        _ => return None,
    };
    Some(format!("{key}: `{typed}` matches nothing; {advice}"))
}

/// Formatters read a pair of `*` as emphasis and write it as `_`, and a pair of `__` as `**`.
pub fn damage(glob: &str) -> Option<String> {
    let mend = |part: &str| {
        let (sign, name) = part.split_at(usize::from(part.starts_with('!')));
        let bold = name
            .strip_prefix("**")
            .and_then(|rest| rest.split_once("**"));
        let name = match bold.filter(|(inner, _)| !inner.is_empty()) {
            Some((inner, rest)) => format!("__{inner}__{rest}"),
            None if name.contains("__") => name.to_owned(),
            None => {
                let name = name.replace("_.", "*.");
                name.strip_suffix('_')
                    .map_or(name.clone(), |stem| format!("{stem}*"))
            }
        };
        format!("{sign}{name}")
    };
    let meant = glob.split('/').map(mend).collect::<Vec<_>>().join("/");
    (meant != glob).then(|| format!("`{glob}` looks like `{meant}` after a Markdown formatter; mend it, and put it in backticks"))
}
