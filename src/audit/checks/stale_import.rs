//! An `@path` import that loads nothing.

use super::{Check, Found};
use crate::agent::Host;
use crate::agent::instructions::{File, imports};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::fix::Edit;
use crate::audit::reading::paths::{has_file_name, is_placeholder};
use crate::history::moves;
use crate::sys::finding::Severity;
use crate::sys::paths;
use crate::sys::relative::{extension, parent};
use crate::sys::relative::{join, seen_from};
use crate::sys::text::head;

pub const CHECK: Check = Check {
    name: "stale-import",
    severity: Severity::Error,
    run,
};

const MAX_PATH_BYTES: usize = 300;

fn run(audit: &Audit<'_>, found: &mut Found) {
    let tree = &audit.tree;
    let has_imports = |file: &&File| file.ever_loads() && Host::current() != Host::Codex;
    for file in audit.instructions.own().filter(has_imports) {
        let mut documents = audit.instruction_documents();
        let Some(document) = documents.find(|one| Some(&one.file) == file.source.as_ref()) else {
            continue;
        };
        let folder = parent(&document.file);
        let miswritten = report_miswritten(audit, document, found);
        for import in file
            .broken_imports
            .iter()
            .filter(|one| !miswritten.contains(&one.span.start))
        {
            let target = import.target.as_str();
            // What lies outside the project differs from one machine to the next.
            let is_outside = target.starts_with('~') || paths::from_client(target).has_root();
            let Some(path) = join(folder, target).filter(|_| !is_outside) else {
                continue;
            };
            if tree.may_have(&path) || tree.is_ignored(&path) {
                continue;
            }
            let history = audit.history();
            let gone = history.and_then(|history| history.deleted().get(&path));
            // `@types/node`, `@Override` and `@alice` are not imports.
            let is_document = extension(target).is_some_and(|own| own.starts_with("md"));
            let is_rooted =
                target.starts_with('.') || tree.has_folder(parent(&path)) && target.contains('/');
            let is_file = has_file_name(target) && (is_document || is_rooted);
            let is_meant = gone.is_some_and(|gone| !gone.is_folder)
                || is_file && !is_placeholder(parent(target));
            if !is_meant {
                continue;
            }
            let moved = history
                .zip(gone)
                .and_then(|(history, gone)| moves::trace(history, tree, gone));
            let from_root = join("", target).filter(|path| tree.paths.get(path).is_some());
            let certain = moved
                .iter()
                .filter(|moved| moved.is_certain)
                .map(|moved| &moved.to)
                .next();
            let cause = match (&moved, &from_root) {
                (Some(moved), _) => format!("the file is now `{}`", moved.to),
                (None, Some(_)) => format!("an import counts from its own folder, {folder}/"),
                (None, None) => "there is no such file".to_owned(),
            };
            let repair = certain
                .or(from_root.as_ref())
                .map(|to| seen_from(folder, to));
            let message = format!("`@{target}` imports nothing: {cause}");
            found
                .in_text(
                    document,
                    import.span.start,
                    &document.text[import.span.clone()],
                    message,
                )
                .remedy("Correct or remove the import.")
                .fix(repair.and_then(|new| Edit::new(document, &import.span, new)));
        }
    }
}

/// Reports each `@page.md` that the client does not take for an import of that page, and returns
/// where they start.
fn report_miswritten(audit: &Audit<'_>, document: &Document, found: &mut Found) -> Vec<usize> {
    let (text, tree) = (&document.text, &audit.tree);
    let read = imports::find(text);
    let mut starts = Vec::new();
    for sign in imports::signs(text) {
        let (start, rest) = (
            sign.rest.start,
            head(&text[sign.rest.clone()], MAX_PATH_BYTES),
        );
        let Some(written) = rest.find(".md").map(|at| &rest[..at + ".md".len()]) else {
            continue;
        };
        let target = written.trim_start_matches(['"', '\'']);
        let Some(path) = join(parent(&document.file), target) else {
            continue;
        };
        let is_read = (read.binary_search_by_key(&start, |import| import.span.start))
            .is_ok_and(|at| read[at].target == written.replace("\\ ", " "));
        let is_word = text[..start - 1]
            .ends_with(|last: char| last.is_ascii_alphanumeric() || "/\\".contains(last))
            || rest[written.len()..].starts_with(|next: char| next.is_ascii_alphanumeric());
        let is_loaded = || {
            audit
                .instructions
                .own()
                .any(|file| file.ever_loads() && file.name == path)
        };
        let exists = tree.paths.get(&path).is_some();
        // With a blank in it, only the file shows that it is one path.
        let is_meant = exists
            || !sign.starts_word
                && !target.contains(char::is_whitespace)
                && target.contains('/')
                && tree.has_folder(parent(&path))
                && !is_placeholder(target)
                && !tree.is_ignored(&path);
        if is_read || is_word || !is_meant || is_loaded() {
            continue;
        }
        let (cause, remedy) = match () {
            _ if !exists => ("there is no such file", "Correct or remove the import."),
            _ if !sign.starts_word => ("no blank comes before the `@`", "Put a blank before it."),
            _ if target.contains(' ') => (
                "a blank ends the path",
                "Write `\\ ` for each blank, with no quotes.",
            ),
            _ if !written
                .starts_with(|first: char| first.is_ascii_alphanumeric() || first == '.') =>
            {
                (
                    "no import starts with that character",
                    "Start the path with `./`, with no quotes.",
                )
            }
            _ => (
                "what follows is read as part of the path",
                "Put a blank after it.",
            ),
        };
        // In brackets it may be meant only as a pointer, which still leads to the file.
        let severity = if exists && !sign.starts_word {
            Severity::Warning
        } else {
            Severity::Error
        };
        found
            .in_text(
                document,
                start,
                written,
                format!("`@{written}` imports nothing: {cause}"),
            )
            .severity(severity)
            .remedy(remedy);
        starts.push(start);
    }
    starts
}
