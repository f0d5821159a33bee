//! Both sides of an unfinished merge, which the model reads as instructions.

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Origin;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "conflict-markers",
    severity: Severity::Error,
    run,
};

const OPENING: &str = "<<<<<<< ";

fn run(audit: &Audit<'_>, found: &mut Found) {
    // The store reports its rules and decisions itself.
    for document in audit
        .documents
        .iter()
        .filter(|one| one.origin != Origin::Store || !one.is_drawn())
    {
        let (text, passages) = (&document.text, &document.reading().outline.passages);
        // A code block may show what a conflict looks like.
        let is_marker = |at: &usize| {
            let shown = passages
                .iter()
                .any(|own| own.is_code() && own.span.contains(at));
            !shown && text[*at..].contains("\n>>>>>>> ")
        };
        let starts = text.match_indices(OPENING).map(|(at, _)| at);
        let mut markers = starts
            .filter(|at| *at == 0 || text[..*at].ends_with('\n'))
            .take(100);
        if let Some(at) = markers.find(is_marker) {
            found
                .in_text(
                    document,
                    at,
                    OPENING.trim(),
                    "this file holds a merge conflict".to_owned(),
                )
                .remedy("Keep what should stay of each side, and delete the markers.");
        }
    }
}
