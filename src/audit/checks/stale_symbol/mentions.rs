//! The names of code in a text: in backticks, and among the arguments of its commands.

use std::ops::Range;

use crate::audit::document::Document;
use crate::audit::reading::Reading;
use crate::audit::reading::paths::{self, PathMention, Role, is_program};
use crate::audit::reading::wording::{Doubt, Position, Wording};
use crate::sys::words::{self, listed};

pub const MAX_NAME_BYTES: usize = 80;
const PACKAGE_MANAGERS: &str = "cargo npm pnpm yarn turbo";
const PACKAGE_FLAGS: &str = "-p --package --bin --filter -F -w --workspace workspace";
/// These take the flags after a file for themselves.
const TEST_RUNNERS: &str = "pytest rspec";

pub struct Mention<'a> {
    pub document: &'a Document,
    /// All that is in the backticks, such as `Store::open()`.
    pub span: Range<usize>,
    /// Its last name, such as `open`.
    pub name: &'a str,
    pub wording: Wording,
    /// For a flag, the one program of the project that its command or passage names.
    pub script: Option<&'a str>,
    /// The list or table in which it leads an item.
    pub group: Option<usize>,
}

pub fn find(document: &Document) -> Vec<Mention<'_>> {
    let (reading, text) = (document.reading(), &document.text);
    let mut mentions = Vec::new();
    let mut add = |span: &Range<usize>, wording: Wording, script, group| {
        let name = symbol_in(&text[span.clone()]).filter(|_| wording.doubt != Doubt::Strong);
        mentions.extend(name.map(|name| Mention {
            document,
            span: span.clone(),
            name,
            wording,
            script,
            group,
        }));
    };
    for (place, passage) in reading.prose() {
        let script = only_program(reading, place, |_| true).map(|one| one.path.as_str());
        for span in passage
            .code
            .iter()
            .filter(|span| symbol_in(&text[(*span).clone()]).is_some())
        {
            let wording = reading.wording(place, span);
            // A log entry that names code tells how that code was on the day.
            if !wording.is_change && (!wording.is_record || wording.doubt == Doubt::None) {
                add(
                    span,
                    wording,
                    script,
                    (wording.position == Position::Leads).then_some(passage.group),
                );
            }
        }
    }
    for (index, command) in reading.commands.iter().enumerate() {
        let word = |span: &Range<usize>| &text[span.clone()];
        let program = word(&command.words[0]);
        let wording = Wording {
            doubt: command.doubt,
            ..Wording::default()
        };
        let is_run = |one: &PathMention| one.command == Some(index) && one.role == Role::Input;
        for pair in command.words.windows(2) {
            if listed(PACKAGE_MANAGERS, program) && listed(PACKAGE_FLAGS, word(&pair[0])) {
                add(&pair[1], wording, None, None);
            } else if word(&pair[1]).starts_with("--")
                && !listed(TEST_RUNNERS, program)
                && let Some(script) = only_program(reading, command.passage, is_run)
                && script.span.end <= pair[1].start
            {
                add(&pair[1], wording, Some(&script.path), None);
            }
        }
    }
    mentions
}

fn only_program(
    reading: &Reading,
    passage: usize,
    counts: impl Fn(&PathMention) -> bool,
) -> Option<&PathMention> {
    let mut programs = reading
        .paths_in(passage)
        .iter()
        .filter(|one| counts(one) && is_program(&one.path));
    programs.next().filter(|_| programs.next().is_none())
}

/// The last name of `Type.member()`, `a::b` or `--flag`, if no ordinary word could look like it.
fn symbol_in(code: &str) -> Option<&str> {
    if let Some(flag) = code.strip_prefix("--") {
        let flag = flag.split([' ', '=']).next()?;
        let is_flag = (4..MAX_NAME_BYTES).contains(&flag.len())
            && flag.starts_with(char::is_alphabetic)
            && flag
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        return is_flag.then(|| &code[..flag.len() + 2]);
    }
    if code.len() > MAX_NAME_BYTES || paths::has_file_name(code) {
        return None;
    }
    let path = code
        .split('(')
        .next()?
        .trim_start_matches('<')
        .trim_end_matches([' ', '/', '>', '!']);
    let is_plain = path
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.:#-@/".contains(&byte));
    let name = path.rsplit(['.', ':', '#']).next()?;
    // Only a package's name has a slash.
    let is_plain = is_plain
        && path.contains('/') == path.starts_with('@')
        && !name.ends_with('-')
        && !name.starts_with('-');
    let is_compound = name.len() > 4 && words::split(name).len() > 1;
    (is_plain && is_compound && name.starts_with(|first: char| !first.is_ascii_digit()))
        .then_some(name)
}

/// The ways in which code may hold `name`. Libraries make `--dry-run` of `dry_run` and `dryRun`.
pub fn spellings_of(name: &str) -> Vec<String> {
    let Some(flag) = name.strip_prefix("--") else {
        return vec![name.to_owned()];
    };
    let spell = |flag: &str| {
        let parts: Vec<&str> = flag.split('-').filter(|part| !part.is_empty()).collect();
        let capitals: String = parts
            .iter()
            .map(|part| part[..1].to_uppercase() + &part[1..])
            .collect();
        let camel = capitals.get(..1).unwrap_or_default().to_lowercase()
            + capitals.get(1..).unwrap_or_default();
        // A bare word is in every comment.
        let quoted = ["--", "\"", "'"].map(|opening| format!("{opening}{flag}"));
        [parts.join("_"), capitals, camel]
            .into_iter()
            .chain(quoted)
            .filter(|one| !one.is_empty())
    };
    spell(flag)
        .chain(spell(flag.trim_start_matches("no-")))
        .collect()
}
