//! A file or folder that is cited but is not there.

mod drawings;
mod mentions;

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::fix::Edit;
use crate::audit::reading::paths::is_source;
use crate::history;
use crate::history::Deletion;
use crate::history::moves;
use crate::history::moves::Move;
use crate::sys::finding::Finding;
use crate::sys::finding::Severity;
use crate::sys::relative::seen_from;
use crate::sys::relative::{file_name, folders_above, parent};
use crate::tree::path_set::Entry;
use crate::tree::search;

pub const CHECK: Check = Check {
    name: "stale-path",
    severity: Severity::Error,
    run,
};

/// Two paths this near each other are taken to be in one sentence.
const REACH_BYTES: usize = 240;
const MOVED: &str = " moved to ";
const GONE: &str = " is gone.";

/// A mention that the tree contradicts.
struct Suspect<'a> {
    document: &'a Document,
    passage: usize,
    span: Range<usize>,
    /// What it names, from the root.
    path: String,
    /// Its deletion; `None` if it was never there.
    gone: Option<&'a Entry<Deletion>>,
    /// The folder that it counts from, if it can be rewritten where it stands.
    base: Option<String>,
    /// A program may make it as it runs, and would then name it.
    may_be_made: bool,
}

/// Whether the finding's remedy names a move or a deleted folder, which may explain many findings at once.
pub fn has_common_cause(finding: &Finding) -> bool {
    finding
        .remedy
        .as_ref()
        .is_some_and(|remedy| remedy.contains(MOVED) || remedy.contains(GONE))
}

fn run(audit: &Audit<'_>, found: &mut Found) {
    if !audit.tree.is_complete {
        return;
    }
    let mut suspects = Vec::new();
    for document in &audit.documents {
        suspects.extend(mentions::suspects(audit, document));
        suspects.extend(drawings::suspects(audit, document));
    }
    suspects.retain(|one| one.document.severity_without_proof().is_some() || is_proven(audit, one));
    let unsure = suspects.iter().filter(|suspect| suspect.may_be_made);
    let traces: Vec<String> = unsure.flat_map(traces_in_code).collect();
    let absent = search::absent(&audit.tree, traces.iter().map(String::as_str));
    let mut traced: FxHashMap<&str, Option<Move>> = FxHashMap::default();
    let mut subjects: FxHashMap<(&str, &str), &str> = FxHashMap::default();
    for suspect in &suspects {
        if suspect.may_be_made
            && !traces_in_code(suspect)
                .iter()
                .all(|trace| absent.contains(trace.as_str()))
        {
            continue;
        }
        let Suspect { document, span, .. } = suspect;
        let trace = || moves::trace(audit.history()?, &audit.tree, suspect.gone?);
        let moved = traced.entry(&suspect.path).or_insert_with(trace).as_ref();
        if moved.is_some_and(|moved| names_both(suspect, &moved.to)) {
            continue;
        }
        audit.depend_on_content(&suspect.path);
        // However a path is spelled, it is one fault.
        let written = &document.text[span.clone()];
        let subject = *subjects
            .entry((&document.file, &suspect.path))
            .or_insert(written);
        let (message, remedy) = describe(audit, suspect, subject, moved);
        let certain = moved.filter(|moved| moved.is_certain && is_safe_to_rewrite(audit, suspect));
        found
            .stale(
                document,
                span.start,
                subject,
                message,
                is_proven(audit, suspect),
            )
            .remedy(remedy)
            .fix(certain.and_then(|moved| repair(suspect, &moved.to)));
    }
}

fn was_said_before(audit: &Audit<'_>, suspect: &Suspect<'_>, words: &str) -> bool {
    let history = audit.history().zip(suspect.gone);
    history.is_some_and(|(history, gone)| history.said_before(gone, &suspect.document.file, words))
}

/// A text that may be general must have named the path while it was there.
fn is_proven(audit: &Audit<'_>, suspect: &Suspect<'_>) -> bool {
    let document = suspect.document;
    match document.severity_without_proof().is_some() || document.is_memory() {
        true => suspect.gone.is_some(),
        false => was_said_before(audit, suspect, &document.text[suspect.span.clone()]),
    }
}

/// Whether the passage gives the new place as well, and so is about the move itself.
fn names_both(suspect: &Suspect<'_>, to: &str) -> bool {
    let ends_with = |path: &str, ending: &str| Path::new(path).ends_with(ending);
    let is_new_place = |named: &str| {
        [
            (to, suspect.path.as_str()),
            (parent(to), parent(&suspect.path)),
        ]
        .iter()
        .any(|(new, old)| ends_with(new, named) && !ends_with(old, named))
    };
    let near = suspect.document.reading().paths_in(suspect.passage).iter();
    near.filter(|other| other.span.start.abs_diff(suspect.span.start) < REACH_BYTES)
        .any(|other| other.span != suspect.span && is_new_place(&other.path))
}

/// A line that is newer than the move may tell of it, unless its words show that it does not.
fn is_safe_to_rewrite(audit: &Audit<'_>, suspect: &Suspect<'_>) -> bool {
    let Suspect { document, span, .. } = suspect;
    let reading = document.reading();
    if reading.outline.passages[suspect.passage].is_code() {
        return true;
    }
    let wording = reading.wording(suspect.passage, span);
    let is_old = || was_said_before(audit, suspect, document.line_around(span.start));
    !wording.is_change && !wording.is_record && (!wording.is_foreign || is_old())
}

/// What code that makes or looks for the path would hold. Comments name pages too, but not in quotes.
fn traces_in_code(suspect: &Suspect<'_>) -> Vec<String> {
    let name = file_name(&suspect.path);
    let is_bare_folder = suspect.gone.is_none()
        && !name.contains('.')
        && !suspect.document.text[suspect.span.clone()].ends_with('/');
    if is_bare_folder {
        // An import or a route.
        return vec![format!("{}/{name}", file_name(parent(&suspect.path)))];
    }
    match name.contains('.') && !is_source(name) {
        true => vec![name.to_owned()],
        false => ['"', '\'', '/'].map(|end| format!("{name}{end}")).into(),
    }
}

fn describe(
    audit: &Audit<'_>,
    suspect: &Suspect<'_>,
    subject: &str,
    moved: Option<&Move>,
) -> (String, String) {
    let correct = "Correct or remove the mention.".to_owned();
    match (moved, suspect.gone.map(|gone| gone.value)) {
        (Some(Move { to, is_certain }), _) => {
            let hedge = if *is_certain { "" } else { "probably " };
            (
                format!("`{subject}` is {hedge}now `{to}`"),
                cause(&suspect.path, to),
            )
        }
        (None, Some(Some(commit))) => (
            format!("`{subject}` was deleted in {}", history::short(commit)),
            deleted_folder(audit, suspect).map_or(correct, |folder| {
                format!("`{folder}/`{GONE} Correct or remove each mention.")
            }),
        ),
        (None, Some(None)) => (format!("`{subject}` has been deleted"), correct),
        (None, None) => {
            let mut namesakes = audit.tree.named(file_name(&suspect.path));
            let hint = match (namesakes.next(), namesakes.next()) {
                (Some(only), None) => format!("; the one file of that name is `{only}`"),
                _ => String::new(),
            };
            (format!("`{subject}` does not exist{hint}"), correct)
        }
    }
}

/// The widest folder that is gone, so that its files share a remedy.
fn deleted_folder<'a>(audit: &Audit<'_>, suspect: &'a Suspect<'_>) -> Option<&'a str> {
    let own = suspect
        .gone
        .filter(|gone| gone.is_folder)
        .map(|_| suspect.path.as_str());
    let folders = own.into_iter().chain(folders_above(&suspect.path));
    folders
        .take_while(|folder| !audit.tree.has_folder(folder))
        .last()
}

/// The widest move that explains this one, so that the files of a moved folder share a remedy.
fn cause<'a>(mut from: &'a str, mut to: &'a str) -> String {
    while file_name(from) == file_name(to) && from.contains('/') && to.contains('/') {
        (from, to) = (parent(from), parent(to));
    }
    format!("`{from}`{MOVED}`{to}`. Update each mention.")
}

/// The mention with the new place in it, spelled as before as far as that is possible.
fn repair(suspect: &Suspect<'_>, to: &str) -> Option<Edit> {
    let written = &suspect.document.text[suspect.span.clone()];
    let base = suspect.base.as_deref()?;
    let bare = written.trim_start_matches("./").trim_matches('/');
    let lead = &written[..written.find(bare)?];
    let is_module = suspect.path.ends_with(".py") && !bare.ends_with(".py");
    if is_module || bare.contains(['*', '{', '<']) || written.starts_with('@') {
        return None;
    }
    let is_renamed_in_place = !bare.contains(['/', '\\']) && parent(to) == parent(&suspect.path);
    let new = match is_renamed_in_place {
        true => file_name(to).to_owned(),
        false => seen_from(base, to),
    };
    let trail = &written[lead.len() + bare.len()..];
    let lead = if new.starts_with("../") { "" } else { lead };
    Edit::new(
        suspect.document,
        &suspect.span,
        format!("{lead}{new}{trail}"),
    )
}
