//! A class, function, variable or flag that the code no longer has.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::paths;
use crate::audit::reading::paths::{Role, is_placeholder, is_program};
use crate::audit::reading::wording::{Doubt, Position, Wording};
use crate::history::History;
use crate::manifest;
use crate::sys::finding::Severity;
use crate::sys::git::Id;
use crate::sys::relative::{file_name, join, parent};
use crate::sys::text::{head, span_of, tail};
use crate::sys::words::{self, listed};
use crate::tree::search;

pub const CHECK: Check = Check {
    name: "stale-symbol",
    severity: Severity::Error,
    run,
};

const REMEDY: &str = "Correct or remove the name.";
const MAX_NAME_BYTES: usize = 80;
/// How many old files are searched for definitions.
const MAX_OLD_FILES: usize = 20_000;
const DEFINERS: &str = "class struct enum interface type trait fn def defp defmodule func function \
    fun const let var val module record object protocol static #define macro_rules!";
const MODIFIERS: &str = "public private protected internal static async override func pub readonly";
/// A class named for one of these roles is the project's own, if the project has a folder of them.
const ROLES: &str = "job worker mailer controller service repository";
const PACKAGE_FLAGS: &str = "-p --package --bin --filter -F -w --workspace workspace";
const MIN_FAMILY: usize = 3;

struct Mention<'a> {
    document: &'a Document,
    /// All that is in the backticks, such as `Store::open()`.
    span: Range<usize>,
    /// Its last name, such as `open`.
    name: &'a str,
    wording: Wording,
    /// The one program of the project that its command or passage names.
    script: Option<&'a str>,
    /// The list or table in which it leads an item.
    group: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Definition {
    Declared,
    /// A field, a key or a whole string, which may be a library's option too.
    Listed,
}

fn run(audit: &Audit<'_>, found: &mut Found) {
    let mut mentions = Vec::new();
    for document in &audit.documents {
        mentions.extend(mentions_in(document));
        if document.severity_without_proof().is_some() {
            check_test_names(audit, document, found);
        }
    }
    let spellings: Vec<Vec<String>> = mentions.iter().map(|one| spellings_of(one.name)).collect();
    let absent = search::absent(&audit.tree, spellings.iter().flatten().map(String::as_str));
    let mut are_absent = spellings
        .iter()
        .map(|all| all.iter().all(|one| absent.contains(one.as_str())));
    // For each list, how many more of its items name real code than do not.
    let mut leads: FxHashMap<(&str, Option<usize>), i64> = FxHashMap::default();
    mentions.retain(|one| {
        let is_absent = are_absent.next() == Some(true)
            && audit.tree.paths.resembling(one.name).next().is_none();
        *leads.entry((&one.document.file, one.group)).or_default() +=
            if is_absent { -1 } else { 1 };
        is_absent
    });
    let is_in_true_list = |one: &Mention<'_>| {
        one.group.is_some() && leads[&(one.document.file.as_str(), one.group)] > 0
    };
    if mentions.is_empty() {
        return;
    }
    let homes = audit
        .history()
        .map(|history| old_homes(history, &mentions))
        .unwrap_or_default();
    let roles = roles_with_a_folder(audit);
    for (place, mention) in mentions.iter().enumerate() {
        let subject = &mention.document.text[mention.span.clone()];
        let home = homes.get(&place);
        let file = home.or_else(|| deleted_namesake(audit, mention));
        let is_proven =
            home.is_some() || file.is_some() && mention.document.severity_without_proof().is_some();
        let message = match file {
            Some(file) => format!("`{subject}` is no longer in the code; it was in {file}"),
            None if is_invented(mention, &roles, is_in_true_list(mention))
                || is_unknown_flag(audit, mention) =>
            {
                format!("`{subject}` is nowhere in the code")
            }
            None => continue,
        };
        found
            .stale(
                mention.document,
                mention.span.start,
                subject,
                message,
                is_proven,
            )
            .remedy(REMEDY);
    }
}

/// The ways in which code may hold `name`. Libraries make `--dry-run` of `dry_run` and `dryRun`.
fn spellings_of(name: &str) -> Vec<String> {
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

/// Whether the flag is given to a script of the project that reads its own flags, and spells them out.
fn is_unknown_flag(audit: &Audit<'_>, mention: &Mention<'_>) -> bool {
    let is_flag = mention.name.starts_with("--") && !listed("--help --version", mention.name);
    let script = mention
        .script
        .filter(|_| is_flag && mention.wording.doubt == Doubt::None);
    let code = script.and_then(|path| audit.read(&join(&mention.document.scope, path)?));
    code.is_some_and(|code| {
        let passes_them_on = ["$@", "$*", "+=(", "parse_known", "REMAINDER"]
            .iter()
            .any(|sign| code.contains(sign));
        let defines = |(at, _): (usize, &str)| {
            let name = code[at..]
                .split(|letter: char| !letter.is_ascii_lowercase() && letter != '-')
                .next()
                .unwrap_or_default();
            name.len() > 3
                && definition_at(&code, at..at + name.len()) == Some(Definition::Declared)
        };
        !passes_them_on && code.match_indices("--").any(defines)
    })
}

fn mentions_in(document: &Document) -> impl Iterator<Item = Mention<'_>> {
    let reading = document.reading();
    let spans = reading
        .prose()
        .flat_map(|(place, passage)| passage.code.iter().map(move |span| (place, span)));
    let script_in = move |place: usize, command: Option<usize>| {
        let first = reading.paths.partition_point(|one| one.passage < place);
        let near = reading.paths[first..]
            .iter()
            .take_while(|one| one.passage == place);
        let is_run = |one: &&paths::PathMention| {
            command.is_none() || one.command == command && one.role == Role::Input
        };
        let mut scripts = near.filter(is_run).filter(|one| is_program(&one.path));
        scripts
            .next()
            .filter(|_| scripts.next().is_none())
            .map(|one| one.path.as_str())
    };
    let flags = reading
        .commands
        .iter()
        .enumerate()
        .flat_map(move |(index, command)| {
            let is_flag = |span: &&Range<usize>| document.text[(*span).clone()].starts_with("--");
            // A test runner takes the flags after a file for itself.
            let is_runner = listed("pytest rspec", &document.text[command.words[0].clone()]);
            command
                .words
                .iter()
                .filter(is_flag)
                .filter(move |_| !is_runner)
                .filter_map(move |span| {
                    let name = symbol_in(&document.text[span.clone()])?;
                    let script = script_in(command.passage, Some(index))?;
                    let is_after = document.text[command.words[0].start..span.start]
                        .contains(file_name(script));
                    (is_after && command.doubt != Doubt::Strong).then(|| Mention {
                        document,
                        span: span.start..span.start + name.len(),
                        name,
                        wording: Wording {
                            doubt: command.doubt,
                            ..Wording::default()
                        },
                        script: Some(script),
                        group: None,
                    })
                })
        });
    let packages = reading.commands.iter().flat_map(move |command| {
        let word = |span: &Range<usize>| &document.text[span.clone()];
        let selects = listed("cargo npm pnpm yarn turbo", word(&command.words[0]))
            && command.doubt != Doubt::Strong;
        let pairs = command
            .words
            .windows(2)
            .filter(move |pair| selects && listed(PACKAGE_FLAGS, word(&pair[0])));
        pairs.filter_map(move |pair| {
            Some(Mention {
                document,
                span: pair[1].clone(),
                name: symbol_in(word(&pair[1]))?,
                wording: Wording {
                    doubt: command.doubt,
                    ..Wording::default()
                },
                script: None,
                group: None,
            })
        })
    });
    let names = spans.filter_map(move |(place, span)| {
        let name = symbol_in(&document.text[span.clone()])?;
        let wording = reading.wording(place, span);
        // A log entry that names code tells how that code was on the day.
        let is_current = wording.doubt != Doubt::Strong
            && !wording.is_change
            && !(wording.is_record && wording.doubt != Doubt::None);
        is_current.then(|| Mention {
            document,
            span: span.clone(),
            name,
            wording,
            script: name
                .starts_with('-')
                .then(|| script_in(place, None))
                .flatten(),
            group: (wording.position == Position::Leads)
                .then_some(reading.outline.passages[place].group),
        })
    });
    names.chain(flags).chain(packages)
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

/// For each mention whose name the project itself defined when it was written, the file that did.
/// A library's names come and go too, but the project never defined those.
fn old_homes(history: &History<'_>, mentions: &[Mention<'_>]) -> FxHashMap<usize, String> {
    let mut by_commit: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
    for (place, mention) in mentions.iter().enumerate() {
        let Mention { document, span, .. } = mention;
        let words = match mention.wording.doubt {
            Doubt::None | Doubt::Framed => &document.text[span.clone()],
            _ => document.line_around(span.start),
        };
        if let Some(commit) = history.first_saying(&document.file, words) {
            by_commit.entry(commit).or_default().push(place);
        }
    }
    let names = FxHashSet::from_iter(mentions.iter().map(|one| one.name));
    let Some(finder) = search::Finder::of(&names).filter(|_| !by_commit.is_empty()) else {
        return FxHashMap::default();
    };
    let defined_in = |text: String| {
        let hits = finder.find(text.as_bytes());
        hits.filter_map(|(name, span)| Some((name, definition_at(&text, span)?)))
            .collect()
    };
    let dirty = history.repository.changed_on_disk();
    let mut defined: FxHashMap<Id, Vec<(&str, Definition)>> = FxHashMap::default();
    let mut homes = FxHashMap::default();
    for (commit, places) in by_commit {
        let changed = history
            .changes_since(commit)
            .into_iter()
            .filter_map(|change| Some((change.old?, change.path)));
        let edited = dirty
            .iter()
            .filter_map(|path| Some((history.repository.id_at(commit, path)?, path.clone())));
        for (blob, path) in changed.chain(edited).filter(|(_, path)| {
            (is_program(path) || is_environment(path) || manifest::is_manifest(path))
                && search::is_code(path)
        }) {
            if defined.len() == MAX_OLD_FILES {
                return homes;
            }
            let own = defined.entry(blob).or_insert_with(|| {
                history
                    .repository
                    .text(blob)
                    .map(defined_in)
                    .unwrap_or_default()
            });
            let is_defined = |place: &&usize| {
                let Mention { name, wording, .. } = &mentions[**place];
                let is_described = matches!(wording.position, Position::Leads | Position::Labelled)
                    && !wording.is_advice;
                // A project goes on being known by an old name.
                let is_projects = manifest::is_manifest(&path) && !path.contains('/');
                match own.contains(&(name, Definition::Declared)) {
                    true => !is_projects,
                    false => is_described && own.contains(&(name, Definition::Listed)),
                }
            };
            for place in places.iter().filter(is_defined) {
                homes.entry(*place).or_insert_with(|| path.clone());
            }
        }
    }
    homes
}

/// Whether the file declares the variables that the project reads.
fn is_environment(path: &str) -> bool {
    file_name(path).starts_with(".env") || file_name(path).starts_with("Dockerfile")
}

fn definition_at(code: &str, span: Range<usize>) -> Option<Definition> {
    let joins = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let before = tail(&code[..span.start], 120)
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let (name, after) = (&code[span.clone()], head(&code[span.end..], 40));
    if before.ends_with(joins) || after.starts_with(joins) {
        return None;
    }
    let mut words = before.split_whitespace();
    let (first, last) = (
        words.clone().next().unwrap_or_default(),
        words.next_back().unwrap_or_default(),
    );
    let context = before.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| context.contains(word));
    let rest = after.split('\n').next().unwrap_or_default().trim();
    let leads = before
        .split_whitespace()
        .all(|word| listed(MODIFIERS, word));
    let is_declared = if name.starts_with('-') {
        // A library's option, a test of the arguments, or a branch of a shell's `case`.
        let is_branch = rest.starts_with([')', '|']) && !before.trim().contains(' ');
        has(&[
            "option",
            "add_argument",
            "flag",
            "argv",
            "args.includes",
            "case ",
        ]) || is_branch
    } else if !name.contains(char::is_lowercase)
        && (has(&["env"]) || first == "ARG" || before.is_empty() && rest.starts_with('='))
    {
        true
    } else {
        let is_method = after.starts_with('(')
            && !before.contains(['=', '.'])
            && (listed(MODIFIERS, first) || leads && rest.ends_with(") {"));
        let is_package =
            ["name = \"", "\"name\": \""].contains(&before.trim_start()) && after.starts_with('"');
        listed(DEFINERS, last) && first != "import" || is_method || is_package
    };
    let is_field =
        leads && (rest.starts_with(": ") || rest.starts_with("?:") || rest.starts_with("= "));
    let is_string = before.ends_with(['"', '\''])
        && after.starts_with(['"', '\''])
        && (!name.contains('-') || after.starts_with("\":"));
    match is_declared {
        true => Some(Definition::Declared),
        false => (is_field || is_string).then_some(Definition::Listed),
    }
}

/// The deleted file that was named after a class, as `UserStore.java` or `user_store.rb` is.
fn deleted_namesake<'a>(audit: &'a Audit<'_>, mention: &Mention<'_>) -> Option<&'a String> {
    let is_class =
        mention.name.starts_with(char::is_uppercase) && mention.name.contains(char::is_lowercase);
    let history = audit.history().filter(|_| {
        is_class && mention.wording.doubt == Doubt::None && !is_placeholder(mention.name)
    })?;
    let snake_case = words::split(mention.name).join("_");
    let files = [mention.name, &snake_case].map(|name| {
        history
            .deleted()
            .resembling(name)
            .find(|file| is_program(&file.path))
    });
    files.into_iter().flatten().map(|file| &file.path).next()
}

fn roles_with_a_folder(audit: &Audit<'_>) -> Vec<&'static str> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for file in audit.tree.files() {
        let folder = file_name(parent(file));
        let is_own = |role: &&str| {
            folder.starts_with(&role[..role.len() - usize::from(role.ends_with('y'))])
                && file_name(file).to_lowercase().contains(&format!("{role}."))
        };
        if let Some(role) = ROLES.split(' ').find(is_own) {
            *counts.entry(role).or_default() += 1;
        }
    }
    counts
        .into_iter()
        .filter(|(_, count)| *count >= MIN_FAMILY)
        .map(|(role, _)| role)
        .collect()
}

fn is_invented(mention: &Mention<'_>, roles: &[&str], is_in_true_list: bool) -> bool {
    let Mention { name, wording, .. } = mention;
    let written = &mention.document.text[mention.span.clone()];
    let is_class = written == *name
        && name.starts_with(char::is_uppercase)
        && name.contains(char::is_lowercase)
        && !name.contains(['-', '_']);
    let is_call = written
        .strip_prefix(name)
        .is_some_and(|rest| rest.starts_with('('));
    wording.doubt == Doubt::None
        && matches!(wording.position, Position::Leads | Position::Labelled)
        && !wording.is_advice
        && !is_placeholder(name)
        && (is_class
            && words::split(name)
                .last()
                .is_some_and(|role| roles.contains(&role.as_str()))
            || is_in_true_list && (is_class || is_call))
}

/// `tests/x.py::TestA::test_b` names what that one file must hold.
fn check_test_names(audit: &Audit<'_>, document: &Document, found: &mut Found) {
    for mention in document
        .reading()
        .paths
        .iter()
        .filter(|one| one.doubt != Doubt::Strong)
    {
        let Some(rest) = document.text[mention.span.end..].strip_prefix("::") else {
            continue;
        };
        let is_name = |letter: char| letter.is_ascii_alphanumeric() || "_:".contains(letter);
        let names = head(rest, 2 * MAX_NAME_BYTES)
            .split(|letter| !is_name(letter))
            .next()
            .unwrap_or_default();
        let Some(code) = audit
            .tree
            .paths
            .get(&mention.path)
            .and_then(|file| audit.read(&file.path))
        else {
            continue;
        };
        let is_made_up = |name: &str| {
            is_placeholder(name)
                || words::split(name)
                    .iter()
                    .any(|word| listed("class method function func case", word))
        };
        if let Some(name) = names
            .split("::")
            .find(|name| !code.contains(name))
            .filter(|name| !is_made_up(name))
        {
            let message = format!("`{name}` is not in {}", mention.path);
            found
                .stale(
                    document,
                    span_of(&document.text, name).start,
                    name,
                    message,
                    false,
                )
                .remedy(REMEDY);
        }
    }
}
