//! A file of the store, the settings or the instructions that cannot be used.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "broken-file",
    severity: Severity::Error,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    for problem in &audit.problems {
        let file = audit.store.project.display(&problem.file);
        found.at(
            &file,
            problem.line.unwrap_or(1),
            &problem.message,
            problem.message.clone(),
        );
    }
}
