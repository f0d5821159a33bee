//! A top-level folder that the description of the layout leaves out. One that it names but that
//! is gone is a `stale-path`.

use super::layout::{has_layout_word, is_cited, top_folders};
use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;
use crate::sys::words::{has_word, listed};

pub const CHECK: Check = Check {
    name: "layout-drift",
    severity: Severity::Advice,
    run,
};

/// Their names say what they hold.
const SELF_EVIDENT: &str = "doc docs test tests spec examples assets images img public static licenses \
    config tmp log changelogs";
const MAX_LEFT_OUT: usize = 3;

fn run(audit: &Audit<'_>, found: &mut Found) {
    let Some(main) = audit.main_document().filter(|_| audit.config.layout_drift) else {
        return;
    };
    let mut folders = top_folders(audit);
    let is_described = folders.iter().any(|(folder, _)| is_cited(audit, folder))
        && audit.starting_documents().any(has_layout_word);
    let total = folders.len();
    let texts: Vec<String> = audit
        .starting_documents()
        .map(|one| one.text.to_lowercase())
        .collect();
    folders.retain(|(folder, files)| {
        let name = folder.to_lowercase();
        let has_own_file = audit
            .instruction_documents()
            .any(|document| document.scope == *folder);
        let is_known = has_own_file
            || listed(SELF_EVIDENT, &name)
            || texts.iter().any(|text| has_word(text, &name));
        *files >= audit.config.drift_min_files.max(1) && !is_known
    });
    // A description that leaves out much never tried to be complete.
    if !is_described || folders.len() > MAX_LEFT_OUT || folders.len() * 2 > total {
        return;
    }
    for (folder, files) in folders {
        let message = format!("`{folder}/` has {files} files, but the layout leaves it out");
        found
            .at(&main.file, 1, &format!("{folder}/"), message)
            .remedy("Add a line on it to the layout.");
    }
}
