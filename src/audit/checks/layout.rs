//! No word on where things are, in a project with many folders.

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::sys::finding::Severity;
use crate::sys::words::{has_word, listed};
use crate::tree::Presence;

pub const CHECK: Check = Check {
    name: "layout",
    severity: Severity::Advice,
    run,
};

const LAYOUT_WORDS: [&str; 9] = [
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
            .filter(|(folder, _)| is_cited(audit, folder))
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

pub(super) fn has_layout_word(document: &Document) -> bool {
    let lower = document.reading().outline.prose.to_lowercase();
    LAYOUT_WORDS.iter().any(|word| lower.contains(word)) || !document.reading().drawings.is_empty()
}

/// Whether the instructions give `folder` as a path.
pub(super) fn is_cited(audit: &Audit<'_>, folder: &str) -> bool {
    let cites = |document: &Document| {
        let mut places = document.text.match_indices(folder);
        places.any(|(at, _)| document.text[at + folder.len()..].starts_with('/'))
            && has_word(&document.text, folder)
    };
    audit.starting_documents().any(cites)
}

/// The visible top-level folders, each with the number of committed files in it.
pub(super) fn top_folders<'a>(audit: &'a Audit<'_>) -> Vec<(&'a str, usize)> {
    let mut folders = std::collections::BTreeMap::new();
    for entry in audit.tree.paths.iter().filter(|entry| !entry.is_folder) {
        if let Some((top, _)) = entry.path.split_once('/') {
            *folders.entry(top).or_default() += usize::from(entry.value == Presence::Committed);
        }
    }
    folders.retain(|top: &&str, _| !top.starts_with('.') && !listed(BUILD_FOLDERS, top));
    folders.into_iter().collect()
}
