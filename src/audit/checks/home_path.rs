//! One person's home folder in a file that teammates get.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;
use crate::sys::words::listed;

pub const CHECK: Check = Check {
    name: "home-path",
    severity: Severity::Warning,
    run,
};

const HOMES: [&str; 3] = ["/Users/", "/home/", ":\\Users\\"];
/// Placeholders, and the accounts of containers and build machines.
const NOBODY: &str = "user username you yourname your-name your_name name me dev developer example \
    alice bob john jane foo runner node app appuser ubuntu vscode linuxbrew deploy shared public admin claude";

fn run(audit: &Audit<'_>, found: &mut Found) {
    for document in audit.shared_documents() {
        let text = &document.text;
        for (at, home) in HOMES.iter().flat_map(|home| text.match_indices(home)) {
            let rest = &text[at + home.len()..];
            let is_name = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
            let (name, after) =
                rest.split_at(rest.find(|letter| !is_name(letter)).unwrap_or(rest.len()));
            // `src/home/page` and `example.com/home/x` are no one's home.
            let is_absolute =
                home.starts_with(':') || !text[..at].ends_with(|last| is_name(last) || last == '/');
            let is_person = name.len() > 1
                && name.starts_with(char::is_alphabetic)
                && !listed(NOBODY, &name.to_lowercase());
            if is_absolute && is_person && after.starts_with(['/', '\\']) {
                let subject = format!("{}{name}", home.trim_start_matches(':'));
                found
                    .in_text(
                        document,
                        at,
                        &subject,
                        format!("`{subject}` exists on one machine, but this file is shared"),
                    )
                    .remedy(
                        "Use a path from the project's root, or move the note to CLAUDE.local.md.",
                    );
            }
        }
    }
}
