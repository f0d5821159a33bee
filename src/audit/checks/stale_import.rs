//! An `@path` import that loads nothing.

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::fix::Edit;
use crate::audit::reading::paths::{has_file_name, is_placeholder};
use crate::history::moves;
use crate::sys::finding::Severity;
use crate::sys::paths;
use crate::sys::relative::{extension, parent};
use crate::sys::relative::{join, seen_from};

pub const CHECK: Check = Check {
    name: "stale-import",
    severity: Severity::Error,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let tree = &audit.tree;
    for file in audit
        .instructions
        .own()
        .filter(|file| !file.broken_imports.is_empty())
    {
        let mut documents = audit.instruction_documents();
        let Some(document) = documents.find(|one| Some(&one.file) == file.source.as_ref()) else {
            continue;
        };
        let folder = parent(&document.file);
        for import in &file.broken_imports {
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
