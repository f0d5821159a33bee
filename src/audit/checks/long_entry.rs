//! A log entry that has grown into a document.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "long-entry",
    severity: Severity::Advice,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    for (document, log) in audit.logs() {
        for entry in log.oversized(&audit.config) {
            let subject = [entry.written_date, entry.tag]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" ");
            let message = format!(
                "the entry {subject} has {} characters; the limit is {}",
                entry.chars(),
                audit.config.mega_entry_chars
            );
            found
                .at(&document.file, entry.line, &subject, message)
                .remedy("Move the detail to docs/decisions and link to it; `precept log plan` shows how.");
        }
    }
}
