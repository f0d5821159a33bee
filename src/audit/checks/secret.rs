//! A credential in a file that teammates get.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;
use crate::sys::{secrets, text};

pub const CHECK: Check = Check {
    name: "secret",
    severity: Severity::Error,
    run,
};

/// Enough to tell two keys apart by their kind, and too little to use.
const SHOWN_CHARS: usize = 5;

fn run(audit: &Audit<'_>, found: &mut Found) {
    for document in audit.shared_documents() {
        let saved = document.saved();
        let (mut line, mut counted) = (1, 0);
        for secret in secrets::find(saved)
            .into_iter()
            .filter(|secret| secret.certain)
        {
            let start = secret.range.start.max(counted);
            line += text::line_at(&saved[counted..], start - counted) - 1;
            counted = start;
            let subject = format!(
                "{} (line {line})",
                text::clip(&saved[secret.range], SHOWN_CHARS)
            );
            found
                .at(
                    &document.file,
                    line,
                    &subject,
                    format!("this shared file holds {}", secret.kind),
                )
                .remedy("Revoke it, and name the variable that holds it instead.");
        }
    }
}
