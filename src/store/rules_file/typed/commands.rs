//! Commands as people type them.

use super::{permission, quoted_items, split_joined, unescaped, without_full_stop, without_remark};
use crate::store::rule::Key;
use crate::sys::words::listed;

const TOOLS: &str =
    "Bash Read Edit Write Grep Glob Task Agent WebFetch WebSearch NotebookEdit MultiEdit";
const GIT_VERBS: &str = "push pull commit stash rebase checkout reset";
const SCRIPT_ENDINGS: &str = "sh bash zsh fish py js mjs cjs ts rb pl php ps1 bat cmd exe phar";
/// What a sentence starts with, and what joins its parts.
const OPENING_WORDS: &str = "never no not don't do any all the use using run force true yes";
const JOINING_WORDS: &str = "on in to from for with without when if but unless except instead";
/// What the output of a command is usually piped into.
const READERS: &str = "sh bash zsh sudo python python3 node xargs tee head tail grep psql mysql";

pub fn read(key: Key, typed: &str, faults: &mut Vec<String>) -> Vec<String> {
    if key == Key::Require && typed.contains(" or ") && !typed.contains(['"', '\'']) {
        faults.push("Require: each of these must succeed, whatever \"or\" says; name one".into());
    }
    let is_bare = !typed.starts_with('`');
    let wrappers = [("[", "]"), ("**", "**"), ("*", "*"), ("_", "_")].into_iter();
    let inner = wrappers
        .filter_map(|(open, close)| typed.strip_prefix(open)?.strip_suffix(close))
        .next();
    let typed = inner
        .filter(|inner| {
            inner.starts_with(|first: char| first.is_alphabetic() || "`\"'".contains(first))
        })
        .unwrap_or(typed);
    let items = quoted_items(key, typed, faults).unwrap_or_else(|| vec![without_remark(typed)]);
    let mut commands = Vec::new();
    for item in items.into_iter().flat_map(split) {
        let command = plain(item, is_bare);
        match advice(&command, is_bare) {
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

fn split(list: &str) -> Vec<&str> {
    if list.contains(['"', '\'']) {
        return vec![list];
    }
    // With no space after it, a comma may be part of an argument: `--features a,b`.
    let program = list.split(' ').next().unwrap_or(list);
    let is_tight_list = !list.contains(' ') || list.contains(&format!(",{program} "));
    let is_comma = |sign| sign == ';' || sign == ',' && is_tight_list;
    // In `find / -delete`, the slash is a folder.
    let slash = if list.contains(" / -") { "\n" } else { " / " };
    let items = split_joined(list)
        .into_iter()
        .flat_map(|item| item.split(is_comma));
    items.flat_map(|item| item.split(slash)).collect()
}

fn plain(item: &str, is_bare: bool) -> String {
    let item = without_full_stop(item.trim().trim_matches('`'));
    let item = item
        .strip_prefix("$ ")
        .unwrap_or(item)
        .trim_end_matches(['!', '。']);
    let inner = permission(item)
        .filter(|(tool, _)| *tool == "Bash")
        .map(|(_, inner)| inner);
    let mut text = inner.unwrap_or(item).replace('\t', " ");
    if is_bare {
        text = unescaped(&text);
    }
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
    let is_filler = |word: &&str| {
        let is_optional = word.starts_with('[') && word.ends_with(']');
        !text.contains(['"', '\''])
            && (matches!(*word, "" | "..." | "…") || is_optional || *word == "*" && !is_literal)
    };
    let with_hyphens = |word: &str| match word.strip_prefix(['—', '–']) {
        Some(flag) => format!("{}{flag}", if flag.len() > 2 { "--" } else { "-" }),
        None => word.to_owned(),
    };
    // A last `:*` is a permission's, unless backticks say that it is meant, as in `rake db:*`.
    let is_meant = !is_bare && inner.is_none() && text.contains(' ');
    let whole = if is_meant {
        &text
    } else {
        text.trim_end_matches(":*")
    };
    let words = whole.split(' ').filter(|word| !is_filler(word));
    let mut words: Vec<String> = words.map(with_hyphens).collect();
    let is_sentence_case = |word: &&mut String| {
        word.len() > 1
            && word.starts_with(|first: char| first.is_ascii_uppercase())
            && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
            && !listed("Rscript Xvfb Xorg", word)
            && !listed(TOOLS, word)
    };
    for word in words.iter_mut().take(2).take_while(is_sentence_case) {
        word.make_ascii_lowercase();
    }
    words.join(" ")
}

/// Why no shell line could match the command, with what was likely meant.
fn advice(command: &str, is_bare: bool) -> Option<&'static str> {
    let unquoted = command.split(['"', '\'']).next().unwrap_or(command);
    let words = unquoted
        .split(' ')
        .skip_while(|word| word.contains('=') && !word.starts_with('-'));
    let words: Vec<&str> = words.collect();
    let (&program, rest) = words.split_first()?;
    let has_any = |marks: &[&str]| marks.iter().any(|mark| unquoted.contains(mark));
    let is_member = program.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.chars().all(char::is_alphabetic)
            && !listed(SCRIPT_ENDINGS, ending)
            && rest.is_empty()
            && !program.contains('/')
    });
    let is_choice = unquoted.split_once('|').is_some_and(|(before, after)| {
        let next = after.split_whitespace().next().unwrap_or("");
        next == program || next.starts_with('-') || !before.ends_with(' ') && !listed(READERS, next)
    });
    // A regex has a dot before each of its stars, and `v*.*-rc` has not.
    let has_wildcard = unquoted.matches('*').count() > unquoted.matches(".*").count();
    let name = program.rsplit('/').next().unwrap_or(program);
    let is_file_glob = program.contains("**")
        || program.contains('*')
            && rest.is_empty()
            && !program.starts_with("./")
            && (name.starts_with('.')
                || name.split('.').next() == Some("*")
                || name
                    .rsplit_once('.')
                    .is_some_and(|(_, ending)| ending != "*" && !listed(SCRIPT_ENDINGS, ending)));
    let is_regex = has_any(&[r"\s", r"\b", r"\w", r"\d", r"\.", " .* ", ".+", "(?"])
        || !has_wildcard && (has_any(&[".*-"]) || program.contains(".*") && name == program)
        || program.starts_with(['^', '('])
        || unquoted.ends_with('$');
    let is_prose = listed(OPENING_WORDS, program)
        || program.len() > 5 && program.ends_with("ing") && !program.contains(['/', '-'])
        || is_bare
            && rest
                .iter()
                .rev()
                .skip(1)
                .any(|word| listed(JOINING_WORDS, word))
        || is_bare && unquoted.contains(|sign: char| !sign.is_ascii() && !sign.is_alphanumeric());
    let is_slashed = |word: &&str| {
        word.starts_with("--") && has_any(&[&format!("{word} / -")])
            || word.starts_with('-') && word.contains("/-")
    };
    Some(if program.starts_with('-') {
        "start it with its program, as in `git commit --no-verify`"
    } else if program.starts_with("mcp__") || listed(TOOLS, program) {
        "a tool takes Forbid-tool"
    } else if let Some((tool, _)) = permission(command) {
        match tool {
            "Read" => "reading a file takes Forbid-read",
            "WebFetch" => "write \"Forbid-tool: WebFetch\", with the domain in Matching",
            _ => "changing a file takes Protect",
        }
    } else if is_regex {
        "it takes words and no regex: name the program here, and put the regex in Matching"
    } else if is_choice || rest.iter().any(is_slashed) || has_any(&[" {"]) && has_any(&[","]) {
        "give each choice a line of its own, in full"
    } else if is_file_glob || program.contains(['(', '{']) || program.ends_with('/') || is_member {
        "files take Protect, and text in a file takes Forbid-text"
    } else if has_any(&[" > ", " >> "]) || program.starts_with('>') {
        "writing to a file takes Protect"
    } else if program.len() > 1 && program.bytes().all(|byte| byte.is_ascii_uppercase()) {
        "name the program here, such as `psql`, and put these words in Matching"
    } else if is_prose || program.starts_with(['<', '[', ':']) {
        "write only the command, as it would be typed"
    } else if listed(GIT_VERBS, program.trim_start_matches("git-")) && command != "reset" {
        "start it with its program, such as `git`, and a space"
    } else if program == "git"
        && rest
            .iter()
            .any(|word| listed("-force -hard -amend -no-verify", word))
    {
        "a long flag takes two hyphens"
    } else {
        return None;
    })
}
