//! A script, target or recipe that the project does not define.

mod calls;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::calls::Call;
use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::paths::is_placeholder;
use crate::audit::reading::wording::Doubt;
use crate::manifest::tasks::{Defined, Runner};
use crate::sys::finding::Severity;
use crate::sys::relative::is_beneath;
use crate::sys::relative::{file_name, parent};
use crate::sys::words::has_word;
use crate::tree::search;

pub const CHECK: Check = Check {
    name: "stale-command",
    severity: Severity::Error,
    run,
};

const MAX_FILES: usize = 2000;
const MAX_OLD_FILES: usize = 100;
/// How alike two names must be for one to be offered in place of the other.
const LIKENESS: f64 = 0.85;

/// Each file of a runner and what it defines, the nearest to the root first.
type Files = Rc<[(String, Defined)]>;

fn run(audit: &Audit<'_>, found: &mut Found) {
    if audit.tree.is_sparse {
        return;
    }
    let mut known: FxHashMap<Runner, Files> = FxHashMap::default();
    for document in &audit.documents {
        let calls = calls::find(document);
        for block in calls.chunk_by(|one, next| one.group == next.group) {
            for call in block
                .iter()
                .filter(|call| call.command.doubt != Doubt::Strong)
            {
                let files = known
                    .entry(call.runner)
                    .or_insert_with(|| files_of(audit, call.runner));
                if let Some(message) = judge(audit, document, call, block, files) {
                    let subject = &document.text[call.span.clone()];
                    let is_proven = document.severity_without_proof() != Some(Severity::Error)
                        && once_worked(audit, document, call, files);
                    found
                        .stale(
                            document,
                            call.span.start,
                            subject,
                            format!("`{subject}` {message}"),
                            is_proven,
                        )
                        .remedy("Correct or remove the command.");
                }
            }
        }
    }
}

fn files_of(audit: &Audit<'_>, runner: Runner) -> Files {
    let mut files: Vec<&str> = audit
        .tree
        .files()
        .filter(|file| runner.has_file(file))
        .collect();
    files.sort_by_key(|file| file.matches('/').count());
    let defined = |file: &str| (file.to_owned(), runner.read(file, |path| audit.read(path)));
    files.into_iter().take(MAX_FILES).map(defined).collect()
}

fn judge(
    audit: &Audit<'_>,
    document: &Document,
    call: &Call<'_>,
    block: &[Call<'_>],
    files: &Files,
) -> Option<String> {
    let folder = audit
        .tree
        .folder_after(&document.scope, &call.command.moves)?;
    // Rake and Gradle gather their tasks from many files, and from libraries.
    if matches!(call.runner, Runner::Rake | Runner::Gradle) {
        let is_closed = files.iter().all(|(_, own)| !own.may_have(call.name));
        let is_gone = || {
            let last = call.name.rsplit(':').next().unwrap_or(call.name);
            // A plugin of the project's own may have taken it over.
            once_worked(audit, document, call, files)
                && (call.runner == Runner::Rake || !search::absent(&audit.tree, [last]).is_empty())
        };
        let (file, _) = files.first()?;
        let is_defined = files.iter().any(|(_, own)| own.names.contains(call.name));
        return (!is_defined && (is_closed && is_plain(call) || is_gone()))
            .then(|| format!("is not defined in {file} or the other task files"));
    }
    let above = files
        .iter()
        .filter(|(file, _)| parent(file) == folder || is_beneath(&folder, parent(file)));
    let nearest = above.max_by_key(|(file, _)| file.len());
    if nearest.is_some_and(|(_, defined)| defined.may_have(call.name)) {
        return None;
    }
    let others: Vec<&(String, Defined)> = files
        .iter()
        .filter(|(_, own)| own.names.contains(call.name))
        .collect();
    if let Some((other, _)) = others.first() {
        let (file, here) = nearest?;
        let comments = call
            .command
            .comments
            .iter()
            .map(|span| document.text[span.clone()].to_lowercase());
        let mut nearby = document
            .reading()
            .surroundings(&document.text, call.command.passage);
        nearby.extend(comments.chain([document.line_around(call.span.start).to_lowercase()]));
        let is_named = |(file, _): &&(String, Defined)| {
            parent(file).is_empty() || has_word(&nearby, &file_name(parent(file)).to_lowercase())
        };
        // Its neighbours show which folder the block is run from.
        let runs_here = |peer: &Call<'_>| {
            peer.command.moves == call.command.moves
                && here.names.contains(peer.name)
                && !others
                    .iter()
                    .any(|(_, there)| there.names.contains(peer.name))
        };
        let is_misplaced = !call.is_anywhere
            && !call.may_be_program
            && call.command.doubt == Doubt::None
            && !others.iter().any(is_named)
            && block.iter().take(100).any(runs_here);
        return is_misplaced.then(|| format!("is not defined in {file}, but in {other}"));
    }
    let (file, defined) = nearest.or(files.first())?;
    if nearest.is_none() && files.iter().any(|(_, own)| own.may_have(call.name)) {
        return None;
    }
    // Make builds files, and "the `deploy` script" may be one.
    let is_file = match call.command.words.is_empty() {
        true => audit.tree.paths.resembling(call.name).next().is_some(),
        false => call.runner == Runner::Make && audit.tree.named(call.name).next().is_some(),
    };
    (!is_file && (is_plain(call) || once_worked(audit, document, call, files))).then(|| {
        let likeness = |name: &&String| (strsim::jaro_winkler(name, call.name) * 1000.0) as u32;
        let closest = defined.names.iter().max_by_key(likeness);
        match closest.filter(|name| strsim::jaro_winkler(name, call.name) >= LIKENESS) {
            Some(name) => format!("is not defined in {file}, which has `{name}`"),
            None => format!("is not defined in {file}"),
        }
    })
}

fn is_plain(call: &Call<'_>) -> bool {
    call.command.doubt <= Doubt::Framed && !call.may_be_program && !is_placeholder(call.name)
}

/// Whether the project defined the name when this was written. Doubtful words count as part of the
/// claim: they may have been added to say that it is gone.
fn once_worked(audit: &Audit<'_>, document: &Document, call: &Call<'_>, files: &Files) -> bool {
    let words = match call.command.doubt <= Doubt::Framed && !call.command.words.is_empty() {
        true => &document.text[call.span.clone()],
        false => document.line_around(call.span.start),
    };
    let Some((history, commit)) = audit
        .history()
        .and_then(|history| Some((history, history.first_saying(&document.file, words)?)))
    else {
        return false;
    };
    let deleted = history.deleted().iter().map(|entry| &entry.path);
    let deleted = deleted.filter(|path| call.runner.has_file(path));
    let read = |path: &str| history.text_at(commit, path).as_deref().map(str::to_owned);
    let mut then = files
        .iter()
        .map(|(file, _)| file)
        .chain(deleted)
        .take(MAX_OLD_FILES);
    then.any(|file| call.runner.read(file, read).names.contains(call.name))
}
