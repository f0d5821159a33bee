//! No word on where things are, in a project with many folders.

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::paths::is_program;
use crate::sys::finding::Severity;
use crate::sys::words::{has_word, listed};
use crate::tree::Presence;

pub const CHECK: Check = Check {
    name: "layout",
    severity: Severity::Advice,
    run,
};

pub(super) const LAYOUT_WORDS: [&str; 9] = [
    "architecture",
    "layout",
    "structure",
    "directory",
    "directories",
    "modules",
    "components",
    "the shape",
    "how it fits",
];
const BUILD_FOLDERS: &str = "target build dist out vendor venv";

fn run(audit: &Audit<'_>, found: &mut Found) {
    let folders = top_folders(audit);
    if audit.config.coverage
        && folders.len() >= audit.config.layout_min_dirs
        && let Some(main) = audit.main_document()
        && !audit.starting_documents().any(has_layout_word)
        && folders
            .iter()
            .filter(|(folder, _)| {
                audit
                    .starting_documents()
                    .any(|one| cites(&one.text, folder))
            })
            .count()
            < 2
    {
        let message = format!(
            "the project has {} top-level folders, but the instructions say nothing of its layout",
            folders.len()
        );
        found
            .at(&main.file, 1, "layout", message)
            .remedy("Add a few lines on what lives where.");
    }
}

fn has_layout_word(document: &Document) -> bool {
    let lower = document.reading().outline.prose.to_lowercase();
    LAYOUT_WORDS.iter().any(|word| lower.contains(word)) || !document.reading().drawings.is_empty()
}

/// Whether `text` gives `folder` as a path.
pub(super) fn cites(text: &str, folder: &str) -> bool {
    text.contains(&format!("{folder}/")) && has_word(text, folder)
}

/// The visible top-level folders, each with the number of committed source files in it.
pub(super) fn top_folders<'a>(audit: &'a Audit<'_>) -> Vec<(&'a str, usize)> {
    let mut folders = std::collections::BTreeMap::new();
    for entry in audit.tree.paths.iter().filter(|entry| !entry.is_folder) {
        if let Some((top, _)) = entry.path.split_once('/') {
            *folders.entry(top).or_default() +=
                usize::from(entry.value == Presence::Committed && is_program(&entry.path));
        }
    }
    folders.retain(|top: &&str, _| !top.starts_with('.') && !listed(BUILD_FOLDERS, top));
    folders.into_iter().collect()
}
