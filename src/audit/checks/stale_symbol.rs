//! A class, function, variable or flag that the code no longer has.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::paths;
use crate::audit::reading::paths::{is_placeholder, is_program, words_in};
use crate::audit::reading::wording::{Doubt, Position, Wording};
use crate::history::History;
use crate::sys::finding::Severity;
use crate::sys::git::Id;
use crate::sys::relative::{file_name, parent};
use crate::sys::text::{head, span_of, tail};
use crate::sys::words::listed;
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
const MODIFIERS: &str = "public private protected internal static async override func";
/// A class named for one of these roles is the project's own, if the project has a folder of them.
const ROLES: &str = "job worker mailer controller service repository";
const MIN_FAMILY: usize = 3;

struct Mention<'a> {
    document: &'a Document,
    /// All that is in the backticks, such as `Store::open()`.
    span: Range<usize>,
    /// Its last name, such as `open`.
    name: &'a str,
    wording: Wording,
}

fn run(audit: &Audit<'_>, found: &mut Found) {
    let mut mentions = Vec::new();
    for document in &audit.documents {
        mentions.extend(mentions_in(document));
        check_test_names(audit, document, found);
    }
    let absent = search::absent(
        &audit.tree,
        mentions.iter().map(|one| one.name.trim_start_matches('-')),
    );
    mentions.retain(|one| {
        absent.contains(one.name.trim_start_matches('-'))
            && audit.tree.paths.resembling(one.name).next().is_none()
    });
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
        let message = match homes
            .get(&place)
            .or_else(|| deleted_namesake(audit, mention))
        {
            Some(file) => format!("`{subject}` is no longer in the code; it was in {file}"),
            None if is_invented(mention, &roles) => format!("`{subject}` is nowhere in the code"),
            None => continue,
        };
        found
            .in_text(mention.document, mention.span.start, subject, message)
            .remedy(REMEDY);
    }
}

fn mentions_in(document: &Document) -> impl Iterator<Item = Mention<'_>> {
    let reading = document.reading();
    let spans = reading
        .prose()
        .flat_map(|(place, passage)| passage.code.iter().map(move |span| (place, span)));
    spans.filter_map(move |(place, span)| {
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
        })
    })
}

/// The last name of `Type.member()`, `a::b` or `--flag`, if no ordinary word could look like it.
fn symbol_in(code: &str) -> Option<&str> {
    if code.len() > MAX_NAME_BYTES || paths::has_file_name(code) {
        return None;
    }
    if let Some(flag) = code.strip_prefix("--") {
        let is_flag = flag.len() > 3
            && flag
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        return is_flag.then_some(code);
    }
    let path = code
        .split('(')
        .next()?
        .trim_start_matches('<')
        .trim_end_matches([' ', '/', '>', '!']);
    let is_plain = path
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.:#".contains(&byte));
    let name = path.rsplit(['.', ':', '#']).next()?;
    let is_compound = name.len() > 4 && words_in(name).nth(1).is_some();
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
    let names: Vec<&str> = FxHashSet::from_iter(mentions.iter().map(|one| one.name))
        .into_iter()
        .collect();
    let Some(searcher) = AhoCorasick::new(&names)
        .ok()
        .filter(|_| !by_commit.is_empty())
    else {
        return FxHashMap::default();
    };
    let defined_in = |text: String| {
        let hits = searcher
            .find_overlapping_iter(&text)
            .filter(|hit| is_definition(&text, hit.range()));
        hits.map(|hit| names[hit.pattern()]).collect()
    };
    let dirty = history.repository.changed_on_disk();
    let mut defined: FxHashMap<Id, Vec<&str>> = FxHashMap::default();
    let mut homes = FxHashMap::default();
    for (commit, places) in by_commit {
        let changed = history
            .changes_since(commit)
            .into_iter()
            .filter_map(|change| Some((change.old?, change.path)));
        let edited = dirty
            .iter()
            .filter_map(|path| Some((history.repository.id_at(commit, path)?, path.clone())));
        for (blob, path) in changed
            .chain(edited)
            .filter(|(_, path)| is_program(path) && search::is_code(path))
        {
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
            for place in places
                .iter()
                .filter(|place| own.contains(&mentions[**place].name))
            {
                homes.entry(*place).or_insert_with(|| path.clone());
            }
        }
    }
    homes
}

fn is_definition(code: &str, span: Range<usize>) -> bool {
    let joins = |letter: char| letter.is_alphanumeric() || letter == '_';
    let before = tail(&code[..span.start], 120)
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let (name, after) = (&code[span.clone()], head(&code[span.end..], 40));
    if before.ends_with(joins) || after.starts_with(joins) {
        return false;
    }
    let mut words = before.split_whitespace();
    let (first, last) = (
        words.clone().next().unwrap_or_default(),
        words.next_back().unwrap_or_default(),
    );
    let context = before.to_lowercase();
    if name.starts_with('-') {
        return ["option", "add_argument", "flag"]
            .iter()
            .any(|word| context.contains(word));
    }
    let is_constant = !name.contains(char::is_lowercase);
    listed(DEFINERS, last) && first != "import"
        || listed(MODIFIERS, first) && after.starts_with('(') && !before.contains(['=', '.'])
        || is_constant
            && (context.contains("env") || before.is_empty() && after.trim_start().starts_with('='))
}

/// The deleted file that was named after a class, as `UserStore.java` or `user_store.rb` is.
fn deleted_namesake<'a>(audit: &'a Audit<'_>, mention: &Mention<'_>) -> Option<&'a String> {
    let is_class =
        mention.name.starts_with(char::is_uppercase) && mention.name.contains(char::is_lowercase);
    let history = audit.history().filter(|_| {
        is_class && mention.wording.doubt == Doubt::None && !is_placeholder(mention.name)
    })?;
    let snake_case = words_in(mention.name).collect::<Vec<String>>().join("_");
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

fn is_invented(mention: &Mention<'_>, roles: &[&str]) -> bool {
    let Mention { name, wording, .. } = mention;
    wording.doubt == Doubt::None
        && matches!(wording.position, Position::Leads | Position::Labelled)
        && !wording.is_advice
        && mention.span.len() == name.len()
        && name.starts_with(char::is_uppercase)
        && !is_placeholder(name)
        && words_in(name)
            .last()
            .is_some_and(|role| roles.contains(&role.as_str()))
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
                || words_in(name).any(|word| listed("class method function func case", &word))
        };
        if let Some(name) = names
            .split("::")
            .find(|name| !code.contains(name))
            .filter(|name| !is_made_up(name))
        {
            let message = format!("`{name}` is not in {}", mention.path);
            found
                .in_text(document, span_of(&document.text, name).start, name, message)
                .remedy(REMEDY);
        }
    }
}
