//! The files whose text a command prints or searches.

use super::{Command, family};
use crate::sys::words::listed;

/// Programs that print their operands, whole or in part.
const PRINTERS: &str = "cat bat batcat tac nl head tail less more most view strings xxd od hexdump \
    base64 sort uniq cut paste column fold rev diff cmp comm zcat pr Get-Content gc";
/// Programs whose first operand is a pattern or a script, unless an option gives that.
const FILTERS: &str = "sed awk jq yq";
const SEARCHERS: &str = "grep rg ag ack ugrep";
/// With these, a search prints names or counts, and no text.
const NAMES_ONLY: &str = "l L c q quiet count files files-with-matches files-without-match";

/// A quick look, to spare a parse: false only when the line prints no file.
pub fn are_possible(line: &str) -> bool {
    let mut words = line.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '-');
    line.contains('<') || words.any(|word| is_reader(family(word)))
}

fn is_reader(program: &str) -> bool {
    [PRINTERS, FILTERS, SEARCHERS, "git dd"]
        .iter()
        .any(|list| listed(list, program))
}

/// The paths as they are written. A search may name a folder.
pub fn of(command: &Command) -> Vec<&str> {
    let program = family(command.program());
    if !is_reader(program) && !listed("tee tr xargs", program) {
        return Vec::new();
    }
    let given = command.arguments();
    let operands = given.leading();
    let after_pattern = |operands: &[_]| {
        let is_given = given.has("e f regexp expression file");
        usize::from(!is_given).min(operands.len())
    };
    let is_search =
        listed(SEARCHERS, program) || program == "git" && operands.first() == Some(&"grep");
    let mut paths: Vec<&str> = match (program, &operands[..]) {
        _ if is_search && given.has(NAMES_ONLY) => return Vec::new(),
        ("sed" | "yq", _) if given.has("i in-place inplace") => return Vec::new(),
        ("git", ["grep", rest @ ..]) => rest[after_pattern(rest)..].to_vec(),
        ("git", ["show" | "cat-file", objects @ ..]) => {
            let files = objects.iter().filter_map(|object| object.split_once(':'));
            files.map(|(_, path)| path).collect()
        }
        ("git", ["blame", .., path]) => vec![path],
        ("git", ["diff" | "log", rest @ ..]) if operands[0] == "diff" || given.has("p patch") => {
            match given.has("stat numstat name-only name-status quiet") {
                true => Vec::new(),
                false => rest.to_vec(),
            }
        }
        ("dd", _) if !operands.iter().any(|word| word.starts_with("of=")) => {
            let inputs = operands.iter().filter_map(|word| word.strip_prefix("if="));
            inputs.collect()
        }
        ("git" | "dd" | "tee" | "tr" | "xargs", _) => Vec::new(),
        (_, all) if listed(PRINTERS, program) => all.to_vec(),
        (_, all) => all[after_pattern(all)..].to_vec(),
    };
    paths.extend(command.input_file.iter().map(|file| file.text.as_str()));
    paths.retain(|path| !matches!(*path, "" | "-"));
    paths
}

/// A search that prints the lines that it finds beneath some folders, in files of any name.
pub struct Sweep<'a> {
    pub regex: String,
    pub folders: Vec<&'a str>,
    /// ripgrep passes over hidden files and those that git ignores, unless it is told not to.
    pub sees_hidden: bool,
    pub sees_ignored: bool,
}

pub fn sweep(command: &Command) -> Option<Sweep<'_>> {
    let program = family(command.program());
    let given = listed("grep rg", program).then(|| command.arguments())?;
    let is_grep = program == "grep";
    let is_filtered = given.has("include exclude exclude-dir g glob iglob t type f file");
    if is_filtered || given.has(NAMES_ONLY) || is_grep && !given.has("r R recursive") {
        return None;
    }
    let mut folders = given.leading();
    let mut patterns: Vec<&str> = given.values("e regexp").collect();
    if patterns.is_empty() && !folders.is_empty() {
        patterns.push(folders.remove(0));
    }
    if folders.is_empty() && (is_grep || command.fed_by.is_empty()) {
        folders.push(".");
    }
    let case = if given.has("i ignore-case") {
        "(?i)"
    } else {
        ""
    };
    let unrestricted = given.options.iter().filter(|flag| flag.name == "u").count();
    Some(Sweep {
        regex: format!("{case}{}", patterns.join("|").replace("\\|", "|")),
        folders,
        sees_hidden: is_grep || given.has("hidden .") || unrestricted > 1,
        sees_ignored: is_grep || given.has("no-ignore") || unrestricted > 0,
    })
}
