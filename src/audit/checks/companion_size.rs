//! A large instruction file that loads later, or on its own.

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Origin;
use crate::sys::finding::Severity;
use crate::tree;

pub const CHECK: Check = Check {
    name: "companion-size",
    severity: Severity::Advice,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let limit = audit.config.file_warn_kb;
    for document in audit
        .instruction_documents()
        .filter(|_| audit.config.nested)
    {
        let is_companion = document.origin == Origin::Later
            || document.origin == Origin::Dormant && !document.is_shared;
        let kilobytes = document.text.len() as f64 / 1024.0;
        if is_companion && kilobytes > limit && !tree::is_aside(&document.file) {
            let message = format!(
                "{} is {kilobytes:.1} KB; the limit is {limit} KB",
                document.file
            );
            found
                .at(&document.file, 1, &document.file, message)
                .remedy("Shorten it, or split it by topic.");
        }
    }
}
