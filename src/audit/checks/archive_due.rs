//! Log entries from quarters that are over.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::clock;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "archive-due",
    severity: Severity::Advice,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    for (document, log) in audit.logs() {
        if let Some(due) = log.archive_due(&audit.config, clock::today()) {
            let message = format!(
                "an archive is due: {} log entries date from {} or earlier",
                due.entries, due.cutoff
            );
            found
                .at(&document.file, due.line, &due.cutoff.to_string(), message)
                .remedy(format!(
                    "Run `precept log archive --cutoff {} --apply`.",
                    due.cutoff
                ));
        }
    }
}
