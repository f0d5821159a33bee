//! A class, function, variable or flag that the code no longer has.

mod definitions;
mod mentions;

use rustc_hash::FxHashMap;

use self::definitions::{Definition, definition_at};
use self::mentions::{MAX_NAME_BYTES, Mention, spellings_of};
use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::paths::{is_placeholder, is_program};
use crate::audit::reading::wording::{Doubt, Position};
use crate::sys::finding::Severity;
use crate::sys::relative::{file_name, join, parent};
use crate::sys::text::{head, span_of};
use crate::sys::words::{self, listed};
use crate::tree::search;

pub const CHECK: Check = Check {
    name: "stale-symbol",
    severity: Severity::Error,
    run,
};

const REMEDY: &str = "Correct or remove the name.";
/// A class named for one of these roles is the project's own, if the project has a folder of them.
const ROLES: &str = "job worker mailer controller service repository";
const MIN_FAMILY: usize = 3;

fn run(audit: &Audit<'_>, found: &mut Found) {
    let mut mentions = Vec::new();
    for document in &audit.documents {
        mentions.extend(mentions::find(document));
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
    let old_files = definitions::old_files(audit, &mentions);
    let roles = roles_with_a_folder(audit);
    for (mention, old_file) in mentions.iter().zip(&old_files) {
        let subject = &mention.document.text[mention.span.clone()];
        let file = old_file
            .as_ref()
            .or_else(|| deleted_namesake(audit, mention));
        let is_proven = old_file.is_some()
            || file.is_some() && mention.document.severity_without_proof().is_some();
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
