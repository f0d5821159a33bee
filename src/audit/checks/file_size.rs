//! Too much text in every conversation.

use super::{Check, Found};
use crate::agent::Host;
use crate::audit::Audit;
use crate::sys::finding::Severity;
use crate::sys::text;

pub const CHECK: Check = Check {
    name: "file-size",
    severity: Severity::Advice,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let documents: Vec<_> = audit.starting_documents().collect();
    let Some(largest) = documents.iter().max_by_key(|document| document.text.len()) else {
        return;
    };
    let kilobytes = documents
        .iter()
        .map(|document| document.text.len())
        .sum::<usize>() as f64
        / 1024.0;
    let tokens: usize = documents
        .iter()
        .map(|document| text::tokens(&document.text))
        .sum();
    let (severity, limit) = match &audit.config {
        config if kilobytes > config.file_recommend_kb => {
            (Severity::Warning, config.file_recommend_kb)
        }
        config if kilobytes > config.file_warn_kb => (Severity::Advice, config.file_warn_kb),
        _ => return,
    };
    let what = match documents.len() - 1 {
        0 => format!("{} is", largest.file),
        others => format!(
            "{} and {} come to",
            largest.file,
            text::count(others, "other file")
        ),
    };
    let message = format!(
        "{what} {kilobytes:.1} KB, about {tokens} tokens in every conversation; the limit is {limit} KB"
    );
    found
        .at(&largest.file, 1, &largest.file, message)
        .severity(severity)
        .remedy(match Host::current() {
            Host::Codex => "Move what only some work needs into a skill.",
            _ => {
                "Move what only some work needs into .claude/rules with `paths:`, or into a skill."
            }
        });
}
