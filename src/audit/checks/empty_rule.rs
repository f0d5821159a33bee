//! A domain whose file says nothing.

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "empty-rule",
    severity: Severity::Warning,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    for (domain, file) in audit.own_domains() {
        if domain.text().is_ok_and(str::is_empty) {
            found
                .at(
                    &file,
                    1,
                    &domain.name,
                    format!("the domain {} is empty", domain.name),
                )
                .remedy("Write its rules, or remove it.");
        }
    }
}
