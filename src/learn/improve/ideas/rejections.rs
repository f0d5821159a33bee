//! Further rejected options for decisions.

use super::{Basis, Idea, Ideas};
use crate::agent::history::History;
use crate::learn::improve::change::Action;
use crate::learn::suggest;
use crate::remind::{Key, Kind};
use crate::store::stance::Statement;
use crate::sys::text::count;

impl Ideas<'_> {
    /// Options that the user's corrections, or a decision's own title, turn down.
    pub(super) fn rejections(&self, history: &History) -> Vec<Idea> {
        let store = self.bench.store;
        let corrected = suggest::corrections(store, history, 1)
            .into_iter()
            .filter_map(|correction| {
                let why = format!(
                    "You turned this down in {}:",
                    count(correction.evidence.prompts, "prompt")
                );
                let idea = Idea::new(
                    Action::Reject,
                    Key::new(Kind::Decision, correction.covered_by?),
                    correction.rejected,
                    Basis::Use,
                    why,
                );
                matches!(correction.proposal, suggest::Proposal::Decision { .. }).then_some(Idea {
                    evidence: correction.evidence.quotes,
                    ..idea
                })
            });
        let titled = store
            .active_decisions()
            .filter(|own| own.rejected.is_empty())
            .map(|own| {
                let why = "Its title turns this down, but the guard reads only the list.";
                Idea::new(
                    Action::Reject,
                    Key::new(Kind::Decision, &own.id),
                    Statement::of(&own.title).rejected(),
                    Basis::Use,
                    why,
                )
            });
        corrected
            .chain(titled)
            .filter(|idea| {
                !idea.change.terms.is_empty() && self.targets.contains_key(&idea.change.target)
            })
            .collect()
    }
}
