//! A rule that quotes a sentence which is gone.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "orphaned-rule",
    severity: Severity::Warning,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let project = &audit.store.project;
    for rule in audit.store.rules().iter().filter(|rule| rule.is_orphaned()) {
        let (Some(source), label) = (&rule.source, rule.label()) else {
            continue;
        };
        let message = format!(
            "{label} only warns now: {} no longer says \"{}\"",
            source.file, source.phrase
        );
        found
            .at(&project.display(&rule.file), rule.line, &label, message)
            .rule(&label)
            .remedy("Quote the new wording in its `Source:` line, or remove the rule.");
    }
}
