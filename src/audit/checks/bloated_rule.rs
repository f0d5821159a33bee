//! Guidance so long that it crowds the rest out of a prompt's budget.

use super::{Check, Found};
use crate::audit::Audit;
use crate::store::RULES;
use crate::sys::finding::Severity;
use crate::sys::text;

pub const CHECK: Check = Check {
    name: "bloated-rule",
    severity: Severity::Warning,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    let store = audit.store;
    let budget = store.settings.token_budget;
    let mut standing: usize = store
        .rules()
        .iter()
        .map(|rule| text::tokens(&rule.text))
        .sum();
    let mut place = store
        .project
        .own_layer()
        .map(|layer| store.project.display(&layer.folder.join(RULES)));
    for (domain, file) in audit.own_domains() {
        let tokens = domain.text().map_or(0, text::tokens);
        if tokens * 2 > budget {
            let message = format!(
                "the domain {} takes {tokens} tokens, over half the budget of {budget}",
                domain.name
            );
            found
                .at(&file, 1, &domain.name, message)
                .remedy("Shorten it, or split it by topic.");
        }
        if domain.is_standing() {
            place = if tokens > standing { Some(file) } else { place };
            standing += tokens;
        }
    }
    if let Some(file) = place.filter(|_| standing > budget) {
        let message = format!(
            "what goes with every prompt takes {standing} tokens, over the budget of {budget}"
        );
        found
            .at(&file, 1, "standing rules", message)
            .remedy("Move rules on one topic into a domain, which is sent only when it comes up.");
    }
}
