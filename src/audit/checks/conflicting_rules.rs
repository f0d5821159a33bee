//! Two decisions, or two rules, that cannot both be kept.

use super::{Check, Found};
use crate::audit::Audit;
use crate::shell::Phrase;
use crate::store::conflict;
use crate::store::rule::{Clause, Key};
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "conflicting-rules",
    severity: Severity::Warning,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let store = audit.store;
    for conflict in conflict::among(store.decisions()) {
        let (chooser, objector) = (conflict.chooser, conflict.objector);
        let file = store.project.display(&chooser.file);
        found
            .at(&file, 1, &objector.id, conflict.describe())
            .rule(&chooser.id)
            .remedy("Retire one with `precept decide:supersede`.");
    }
    let everywhere = store
        .rules()
        .iter()
        .filter(|rule| rule.branches.is_empty() && rule.paths.is_empty());
    let bans: Vec<_> = everywhere.filter(|rule| rule.has(Key::Forbid)).collect();
    for rule in store.rules() {
        for required in &rule.require {
            let covers = |clause: &Clause| Phrase::new(&clause.value).is_in(&required.value);
            let mut bans = bans.iter().filter(|ban| !ban.except.iter().any(covers));
            if let Some(ban) = bans.find(|ban| ban.commands(Key::Forbid).any(covers)) {
                let message = format!(
                    "{} requires `{}`, which {} forbids",
                    rule.label(),
                    required.value,
                    ban.label()
                );
                found
                    .at(
                        &store.project.display(&rule.file),
                        required.line,
                        &required.value,
                        message,
                    )
                    .rule(&rule.label())
                    .remedy("Add an `Except:` line, or change one of the rules.");
            }
        }
    }
}
