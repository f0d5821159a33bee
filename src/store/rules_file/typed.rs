//! A key's value as people type it: quoted, listed, with a remark after it, or mangled by a formatter.

use super::marks::split_span;
use crate::store::rule::{Key, Value};
use crate::sys::glob;
use crate::sys::words::{is_capitalised, listed};

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
/// What stands between the items of a list.
const JOINERS: [&str; 5] = [", ", "; ", " or ", " and ", " / "];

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
        Value::Regex => regexes(key, typed, &mut faults),
        Value::Command => commands(key, typed, &mut faults),
        Value::Globs => globs(key, typed, &mut faults),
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
            faults.extend(damage(plain).filter(|_| !typed.starts_with('`')));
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
    let starts = [
        " (", " # ", " // ", " - ", " — ", " – ", " → ", " -> ", " ← ",
    ];
    let start = starts
        .iter()
        .filter_map(|mark| typed.find(mark))
        .filter(is_unquoted)
        .min();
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

fn regexes(key: Key, typed: &str, faults: &mut Vec<String>) -> Vec<String> {
    if let Some(items) = quoted_items(key, typed, faults) {
        return match items[..] {
            [_, _, ..] if typed.contains("` or `") => vec![items.join("|")],
            _ => items.into_iter().map(str::to_owned).collect(),
        };
    }
    // Any of these may be meant as it stands, so it is kept, and the backticks would settle it.
    let in_quotes = |&(open, close): &(char, char)| {
        let inner = typed.strip_prefix(open)?.strip_suffix(close)?;
        (!inner.contains([open, close])).then(|| ("its quotes are", inner.to_owned()))
    };
    let in_slashes = || {
        let (inner, flags) = typed.strip_prefix('/')?.rsplit_once('/')?;
        let case = if flags.contains('i') { "(?i)" } else { "" };
        let are_flags = flags.len() <= 3 && flags.chars().all(|flag| "gimsu".contains(flag));
        (are_flags && !inner.is_empty()).then(|| ("its slashes are", format!("{case}{inner}")))
    };
    let remarked = || {
        let is_remark =
            |(_, remark): &(&str, &str)| !remark.contains(['\\', '|', '[', '*', '?', '+', '$']);
        let marks = [" # ", "  // ", " — ", " ("].into_iter();
        let ends_well = |(_, remark): &(&str, &str)| !typed.contains(" (") || remark.contains(' ');
        let (pattern, _) = marks
            .filter_map(|mark| typed.split_once(mark))
            .filter(is_remark)
            .find(ends_well)?;
        Some(("the remark after it is", pattern.trim_end().to_owned()))
    };
    let misread = QUOTES
        .iter()
        .find_map(in_quotes)
        .or_else(in_slashes)
        .or_else(remarked);
    faults.extend(misread.map(|(what, meant)| {
        format!("{key}: {what} taken as part of the regex; write `{meant}`, or put backticks around all of it to keep it so")
    }));
    let is_mangled = |mark: &&str| {
        typed
            .match_indices(mark)
            .any(|(at, _)| !typed[..at].ends_with('\\'))
    };
    let mangled = [r"\s_", r"\S_", r"\s\*", r"\S\*", r".\*", r"]\*", "._"]
        .into_iter()
        .find(is_mangled);
    faults.extend(mangled.map(|mark| {
        let meant = format!("{}*", mark.trim_end_matches(['_', '*', '\\']));
        format!("{key}: `{mark}` looks like `{meant}` after a Markdown formatter; mend it, and put the regex in backticks")
    }));
    match key {
        Key::Subject if typed.to_lowercase().starts_with("conventional") => {
            vec!["conventional".into()]
        }
        _ => vec![typed.to_owned()],
    }
}

fn commands(key: Key, typed: &str, faults: &mut Vec<String>) -> Vec<String> {
    if key == Key::Require && typed.contains(" or ") && !typed.contains(['"', '\'']) {
        faults.push("Require: each of these must succeed, whatever \"or\" says; name one".into());
    }
    let unlisted = typed
        .strip_prefix('[')
        .and_then(|inner| inner.strip_suffix(']'));
    let items = quoted_items(key, typed, faults);
    let items = items.unwrap_or_else(|| vec![without_remark(unlisted.unwrap_or(typed))]);
    let mut commands = Vec::new();
    for item in items.into_iter().flat_map(split_commands) {
        let command = plain_command(item, !typed.starts_with('`'));
        match dead_command(&command) {
            _ if command.is_empty() => {}
            Some(advice) => faults.push(format!(
                "{key}: `{command}` matches no command, so it is ignored; {advice}"
            )),
            None => commands.push(command),
        }
    }
    if commands.is_empty() && faults.is_empty() {
        faults.push(format!("{key} has no value, so it is ignored"));
    }
    commands
}

fn split_commands(list: &str) -> Vec<&str> {
    if list.contains(['"', '\'']) {
        return vec![list];
    }
    // With no space after it, a comma may be part of an argument: `--features a,b`.
    let program = list.split(' ').next().unwrap_or(list);
    let is_tight_list = !list.contains(' ') || list.contains(&format!(",{program} "));
    let split = |sign| sign == ';' || sign == ',' && is_tight_list;
    split_joined(list)
        .into_iter()
        .flat_map(|item| item.split(split))
        .collect()
}

fn plain_command(item: &str, is_bare: bool) -> String {
    let item = without_full_stop(item.trim().trim_matches('`'));
    let item = item.strip_prefix("$ ").unwrap_or(item);
    let inner = permission(item)
        .filter(|(tool, _)| *tool == "Bash")
        .map(|(_, inner)| inner);
    let mut text = inner.unwrap_or(item).replace('\t', " ");
    if is_bare {
        text = unescaped(&text);
    }
    let mut words: Vec<String> = text
        .trim_end_matches(":*")
        .split(' ')
        .map(str::to_owned)
        .collect();
    // Where the operands are files, a last `*` is the shell's own.
    let takes_files = [
        "rm ",
        "chmod ",
        "chown ",
        "git add ",
        "git rm ",
        "git checkout ",
        "git restore ",
    ];
    let is_literal = inner.is_none() && takes_files.iter().any(|start| text.starts_with(start));
    let is_filler = |word: &String| {
        matches!(word.as_str(), "..." | "…")
            || word.starts_with('[') && word.ends_with(']')
            || word == "*" && !is_literal
    };
    if !text.contains(['"', '\'']) {
        words.retain(|word| !word.is_empty() && !is_filler(word));
    }
    for word in &mut words {
        if let Some(flag) = word.strip_prefix(['—', '–']) {
            *word = format!("{}{flag}", if flag.len() > 2 { "--" } else { "-" });
        }
    }
    if let Some(program) = words.first_mut() {
        let is_sentence_case = is_capitalised(program)
            && program
                .chars()
                .skip(1)
                .all(|sign| sign.is_ascii_lowercase());
        if is_sentence_case
            && program.len() > 1
            && !listed("Rscript Xvfb Xorg", program)
            && !listed(TOOLS, program)
        {
            program.make_ascii_lowercase();
        }
    }
    words.join(" ")
}

const TOOLS: &str =
    "Bash Read Edit Write Grep Glob Task Agent WebFetch WebSearch NotebookEdit MultiEdit";

/// Why no shell line could match the command, with what was likely meant.
fn dead_command(command: &str) -> Option<&'static str> {
    let unquoted = command.split(['"', '\'']).next().unwrap_or(command);
    let mut words = unquoted
        .split(' ')
        .skip_while(|word| word.contains('=') && !word.starts_with('-'));
    let (program, next) = (words.next()?, words.next().unwrap_or(""));
    let has_any = |marks: &[&str]| marks.iter().any(|mark| unquoted.contains(mark));
    let is_file = |ending| {
        !listed(
            "sh bash py js mjs ts rb pl php ps1 bat cmd exe phar",
            ending,
        )
    };
    let is_member = program.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.chars().all(char::is_alphabetic)
            && is_file(ending)
            && next.is_empty()
            && !program.starts_with("./")
    });
    Some(
        if program.starts_with('-') || has_any(&["|-", "| -", "/--", "/-f"]) {
            "give each flag a line of its own, after its program, as in `git commit --no-verify`"
        } else if program.starts_with("mcp__") || listed(TOOLS, program) {
            "a tool takes Forbid-tool"
        } else if let Some((tool, _)) = permission(command) {
            match tool {
                "Read" => "reading a file takes Forbid-read",
                "WebFetch" => "write \"Forbid-tool: WebFetch\", with the domain in Matching",
                _ => "changing a file takes Protect",
            }
        } else if has_any(&[r"\s", r"\b", r"\w", r"\d", r"\.", " .* ", ".*-", ".+", "(?"])
            || program.starts_with(['^', '('])
            || program.contains(".*")
            || unquoted.ends_with('$')
            || has_any(&[" ("]) && has_any(&["|"])
        {
            "it takes words and no regex: name the program here, and put the regex in Matching"
        } else if program.contains(['*', '(', '{']) || program.ends_with('/') || is_member {
            "files take Protect, and text in a file takes Forbid-text"
        } else if has_any(&[" > ", " >> "]) || program.starts_with('>') {
            "writing to a file takes Protect"
        } else if program.len() > 1 && program.bytes().all(|byte| byte.is_ascii_uppercase()) {
            "name the program here, such as `psql`, and put these words in Matching"
        } else if listed(
            "never no not don't do any all the use using run running force",
            program,
        ) || has_any(&[" instead", " without ", " unless ", " except ", " to main"])
        {
            "write only the command, as it would be typed"
        } else if listed("push pull commit stash rebase checkout", program)
            || program == "reset" && !next.is_empty()
        {
            "start it with its program, such as `git`"
        } else {
            return None;
        },
    )
}

fn globs(key: Key, typed: &str, faults: &mut Vec<String>) -> Vec<String> {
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
        faults.extend(
            dead_glob(key, own).map(|advice| format!("{key}: `{own}` matches nothing; {advice}")),
        );
    }
    vec![globs.join(", ")]
}

fn dead_glob(key: Key, glob: &str) -> Option<&'static str> {
    let glob = glob.trim_start_matches('!');
    let is_regex =
        glob.starts_with('^') || glob.ends_with('$') || glob.contains('|') || glob.contains(".*/.");
    let is_absolute = ["/home/", "/Users/", "../", "$"]
        .iter()
        .any(|start| glob.starts_with(start))
        || glob.get(1..3) == Some(":/")
        || glob.starts_with("~/") && !matches!(key, Key::Protect | Key::ForbidRead);
    Some(match key {
        _ if is_regex => "it takes globs and no regex, as in `src/**/*.{ts,tsx}`",
        Key::Branches if glob.starts_with("origin/") => "name the branch without its remote",
        Key::ForbidTool if glob.contains('(') => {
            "name the tool alone, and put the rest in Matching; a command takes Forbid"
        }
        Key::Branches | Key::ForbidTool => return None,
        _ if is_absolute => "globs start at the folder that holds the store",
        _ if glob.contains("* ") || glob.contains(" *") || glob.contains("/ ") => {
            "write globs alone, with commas between them and `!` before one that is left out"
        }
        _ => return None,
    })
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

/// Formatters read a pair of `*` as emphasis and write it as `_`, and a pair of `__` as `**`.
fn damage(glob: &str) -> Option<String> {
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
