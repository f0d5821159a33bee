//! A log with too many lines or entries.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "log-size",
    severity: Severity::Advice,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let config = &audit.config;
    for (document, log) in audit.logs() {
        let line = log.sections.first().map_or(1, |section| section.line);
        for (unit, count, warn, recommend) in [
            (
                "lines",
                log.lines(),
                config.lines_warn,
                config.lines_recommend,
            ),
            (
                "entries",
                log.entries.len(),
                config.entries_warn,
                config.entries_recommend,
            ),
        ] {
            let (severity, limit) = match count {
                _ if count > recommend => (Severity::Warning, recommend),
                _ if count > warn => (Severity::Advice, warn),
                _ => continue,
            };
            found
                .at(
                    &document.file,
                    line,
                    unit,
                    format!("the log has {count} {unit}; the limit is {limit}"),
                )
                .severity(severity)
                .remedy("`precept log plan` shows what to strike, merge or archive.");
        }
    }
}
