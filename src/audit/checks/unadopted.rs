//! Learnings kept by hand, where a log would keep them dated and pruned.

use super::{Check, Found};
use crate::audit::Audit;
use crate::markdown::blocks::{self, Kind};
use crate::sys::finding::Severity;
use crate::sys::words::has_word;

pub const CHECK: Check = Check {
    name: "unadopted",
    severity: Severity::Advice,
    run,
};

const TOPICS: [&str; 6] = [
    "gotchas",
    "gotcha",
    "learnings",
    "lessons",
    "decisions",
    "pitfalls",
];
const MIN_BULLETS: usize = 3;

fn run(audit: &Audit<'_>, found: &mut Found) {
    let has_entries = audit
        .logs()
        .any(|(_, log)| !log.entries.is_empty() || !log.teasers.is_empty());
    if !audit.config.adoption_check || has_entries {
        return;
    }
    for document in audit
        .starting_documents()
        .filter(|document| document.is_shared)
    {
        let blocks = blocks::of(&document.text);
        for section in blocks.chunk_by(|_, next| !matches!(next.kind, Kind::Heading { .. })) {
            let bullets = section
                .iter()
                .filter(|block| block.kind == Kind::Bullet)
                .count();
            if let Kind::Heading { title, .. } = section[0].kind
                && bullets >= MIN_BULLETS
                && TOPICS
                    .iter()
                    .any(|topic| has_word(&title.to_lowercase(), topic))
            {
                let message = format!(
                    "\"{title}\" has {bullets} notes kept by hand, and there are no log entries"
                );
                found
                    .at(&document.file, section[0].line, title, message)
                    .remedy("`/precept:evolve` can move them into a Decisions & Learnings log.");
            }
        }
    }
}
