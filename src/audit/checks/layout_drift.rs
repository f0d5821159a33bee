//! A top-level folder that the description of the layout leaves out. One that it names but that
//! is gone is a `stale-path`.

use super::layout::{LAYOUT_WORDS, cites, top_folders};
use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::markdown::Kind;
use crate::sys::finding::Severity;
use crate::sys::words::{has_word, listed};

pub const CHECK: Check = Check {
    name: "layout-drift",
    severity: Severity::Advice,
    run,
};

/// Their names say what they hold.
const SELF_EVIDENT: &str = "doc docs test tests spec examples assets images img public static licenses \
    config scripts tmp log changelogs";
const MAX_LEFT_OUT: usize = 3;

fn run(audit: &Audit<'_>, found: &mut Found) {
    let mut folders = top_folders(audit);
    let mut sections = audit
        .starting_documents()
        .filter_map(|one| Some((one, layout_section(one, &folders)?)));
    let Some((document, line)) = sections.next().filter(|_| audit.config.layout_drift) else {
        return;
    };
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
    if folders.len() > MAX_LEFT_OUT || folders.len() * 2 > total {
        return;
    }
    for (folder, files) in folders {
        let message = format!("`{folder}/` has {files} source files, but the layout leaves it out");
        found
            .at(&document.file, line, &format!("{folder}/"), message)
            .remedy("Add a line on it to the layout.");
    }
}

/// The line of a section on the layout that names at least two of the top-level `folders`.
fn layout_section(document: &Document, folders: &[(&str, usize)]) -> Option<usize> {
    let reading = document.reading();
    reading.passages().find_map(|(place, heading)| {
        let title = heading.text.to_lowercase();
        let is_on_layout = LAYOUT_WORDS.iter().any(|word| title.contains(word))
            || reading
                .drawings
                .iter()
                .any(|one| reading.outline.passages[one.passage].heading == Some(place));
        (matches!(heading.kind, Kind::Heading(_)) && is_on_layout).then_some(())?;
        let text =
            &document.text[heading.whole.start..reading.outline.section(place).last()?.whole.end];
        let mut named = folders.iter().filter(|(folder, _)| cites(text, folder));
        named.nth(1).map(|_| heading.line)
    })
}
