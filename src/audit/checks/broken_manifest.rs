//! A manifest that does not parse, so that nothing can be held against it.

use super::{Check, Found};
use crate::audit::Audit;
use crate::manifest::{self, Package};
use crate::sys::finding::Severity;
use crate::sys::relative::parent;

pub const CHECK: Check = Check {
    name: "broken-manifest",
    severity: Severity::Warning,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let is_described = |file: &&str| {
        audit
            .instruction_documents()
            .any(|one| one.scope == parent(file))
    };
    let manifests = audit
        .tree
        .files()
        .filter(|file| Package::of(file).is_some());
    for file in manifests.filter(is_described) {
        if let Some(Err(error)) = audit
            .read(file)
            .and_then(|text| manifest::read(file, &text))
        {
            let message = format!("{file} does not parse: {}", error.message);
            found
                .at(file, error.line, file, message)
                .remedy("Mend it. Until then, its scripts and versions are not checked.");
        }
    }
}
