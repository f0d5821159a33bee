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

pub const CHECK: Check = Check {
    name: "stale-command",
    severity: Severity::Error,
    run,
};

const MAX_FILES: usize = 2000;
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
                    found
                        .in_text(
                            document,
                            call.span.start,
                            subject,
                            format!("`{subject}` {message}"),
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
    let folder = audit.tree.folder_after(&document.scope, &call.moves)?;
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
            peer.moves == call.moves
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
    let is_plain =
        call.command.doubt <= Doubt::Framed && !call.may_be_program && !is_placeholder(call.name);
    let is_file = call.runner == Runner::Make
        && audit
            .tree
            .paths
            .ending_with(call.name)
            .any(|own| !own.is_folder);
    (!is_file && (is_plain || once_worked(audit, document, call, file))).then(|| {
        let likeness = |name: &&String| (strsim::jaro_winkler(name, call.name) * 1000.0) as u32;
        let closest = defined.names.iter().max_by_key(likeness);
        match closest.filter(|name| strsim::jaro_winkler(name, call.name) >= LIKENESS) {
            Some(name) => format!("is not defined in {file}, which has `{name}`"),
            None => format!("is not defined in {file}"),
        }
    })
}

/// Whether `file` defined the name when this line was written.
fn once_worked(audit: &Audit<'_>, document: &Document, call: &Call<'_>, file: &str) -> bool {
    audit.history().is_some_and(|history| {
        let written = history.first_saying(&document.file, document.line_around(call.span.start));
        written.is_some_and(|commit| {
            let read = |path: &str| history.text_at(commit, path).as_deref().map(str::to_owned);
            call.runner.read(file, read).names.contains(call.name)
        })
    })
}
