//! A topic of the log that has settled into a rule.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::clock;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "graduate",
    severity: Severity::Advice,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    for (document, log) in audit.logs() {
        for topic in log.ready_to_graduate(&audit.config, clock::today()) {
            let line = topic.entries.first().map_or(1, |entry| entry.line);
            let message = format!(
                "the topic {} has {} settled entries, and is ready to graduate",
                topic.tag,
                topic.entries.len()
            );
            found
                .at(&document.file, line, &topic.tag, message)
                .remedy("Sum the entries up in one line under Conventions or Gotchas.");
        }
    }
}
