//! A log with no entries, in a project that has plainly learned things.

use super::docs_recurrence::docs;
use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "empty-log",
    severity: Severity::Advice,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let logs: Vec<_> = audit.logs().collect();
    let is_empty = logs
        .iter()
        .all(|(_, log)| log.entries.is_empty() && log.teasers.is_empty());
    let Some((document, log)) = logs.first().filter(|_| is_empty) else {
        return;
    };
    let size = |file: &str| Some(audit.tree.root.join(file).symlink_metadata().ok()?.len());
    let written: u64 = docs(audit).filter_map(size).sum();
    if written as f64 >= audit.config.empty_log_docs_ratio * document.text.len() as f64
        && let Some(history) = audit.history()
        && history.commits >= audit.config.empty_log_commits
    {
        let message = format!(
            "the log is empty after {} commits, while docs/ has grown to {} KB",
            history.commits,
            written / 1024
        );
        found
            .at(
                &document.file,
                log.sections.first().map_or(1, |section| section.line),
                "log",
                message,
            )
            .remedy("Record what every conversation should know with `precept log add`.");
    }
}
