//! Keywords and aliases to remove.

use std::collections::BTreeMap;

use super::{Basis, Idea, Ideas};
use crate::learn::eval::CaseResult;
use crate::learn::improve::change::Action;
use crate::learn::suggest;
use crate::remind::words::{self, Word};
use crate::remind::{Key, Kind, Match, lexicon};
use crate::sys::text::{clip, count};

const MIN_NOISY_PROMPTS: usize = 10;

impl Ideas<'_> {
    /// Triggers that only call their guidance up wrongly, or that alone do so in a third of all prompts.
    pub(super) fn noise(&self, results: &[CaseResult]) -> Vec<Idea> {
        let mut wrong: BTreeMap<(Key, String), Vec<&CaseResult>> = BTreeMap::new();
        for result in results {
            for found in result
                .matches
                .iter()
                .filter(|found| result.extra.contains(&found.key))
            {
                if let Some(trigger) = self.trigger_of(found) {
                    wrong
                        .entry((found.key.clone(), trigger))
                        .or_default()
                        .push(result);
                }
            }
        }
        let mut alone: BTreeMap<(Key, String), Vec<_>> = BTreeMap::new();
        for (prompt, matches) in &self.evidence.prompts {
            for found in matches.iter().filter(|found| found.causes.len() == 1) {
                if let Some(trigger) = self.trigger_of(found) {
                    let sentence = words::sentence_with(&prompt.text, &trigger);
                    alone
                        .entry((found.key.clone(), trigger))
                        .or_default()
                        .push((*prompt, sentence));
                }
            }
        }
        let is_useless =
            |key: &Key, trigger: &str| self.evidence.votes(&Word::new(trigger).stem, key).0 == 0;
        let wrong = wrong.into_iter().filter(|((key, trigger), cases)| {
            let is_plain = lexicon::rarity(&Word::new(trigger).stem) <= lexicon::EVERYDAY;
            is_useless(key, trigger) && (cases.len() > 1 || is_plain)
        });
        let wrong = wrong.map(|((key, trigger), cases)| {
            let why = format!(
                "It calls this up wrongly in {}, such as \"{}\".",
                count(cases.len(), "case"),
                clip(&cases[0].name, 80)
            );
            Idea::new(Action::Remove, key, vec![trigger], Basis::Store, why)
        });
        let total = self.evidence.prompts.len();
        alone.retain(|_, prompts| prompts.len() >= MIN_NOISY_PROMPTS.max(total / 3));
        let constant = alone.into_iter().map(|((key, trigger), prompts)| {
            let why = format!(
                "With nothing else on the subject, it called this up in {} of your {total} \
                 prompts:",
                prompts.len()
            );
            Idea {
                evidence: suggest::Evidence::of(prompts).quotes,
                ..Idea::new(Action::Remove, key, vec![trigger], Basis::Use, why)
            }
        });
        wrong.chain(constant).collect()
    }

    /// The keyword or alias that is the main cause of a match.
    fn trigger_of(&self, found: &Match) -> Option<String> {
        let (store, id) = (self.bench.store, &found.key.id);
        let cause = Word::new(
            &found
                .causes
                .first()
                .filter(|_| self.targets.contains_key(&found.key))?
                .word,
        );
        let triggers = match found.key.kind {
            Kind::Domain => {
                &store
                    .domains()
                    .iter()
                    .find(|own| own.name == *id)?
                    .trigger
                    .keywords
            }
            _ => &store.decisions().iter().find(|own| own.id == *id)?.aliases,
        };
        triggers
            .iter()
            .find(|own| words::words(own).iter().any(|word| word.stem == cause.stem))
            .cloned()
    }
}
