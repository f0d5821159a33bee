//! Proposing changes to what triggers guidance, each tried against the evals before it is offered.

mod change;
mod evidence;
mod ideas;

use std::collections::VecDeque;

use anyhow::{Context, Result};
use serde::Serialize;

pub use self::change::{Action, Change};
use self::ideas::{Basis, Idea};
use super::eval::{Bench, Case, CaseResult, Names, Score};
use super::suggest::Quote;
use crate::agent::history::History;
use crate::ledger::id;
use crate::remind::words::{self, Word};
use crate::remind::{Key, Kind};
use crate::store::Store;

/// Each round takes out the terms that the evals blame, and tries the rest again.
const PRUNING_ROUNDS: usize = 3;

#[derive(Debug, Serialize)]
pub struct Proposal {
    /// The same from run to run for the same change.
    pub id: String,
    #[serde(flatten)]
    pub change: Change,
    pub why: String,
    pub evidence: Vec<Quote>,
    pub before: Score,
    pub after: Score,
    /// It raises the score, and so `--auto` applies it.
    pub gains: bool,
    #[serde(skip)]
    trial: Trial,
}

/// A store, perhaps only in memory, and how the cases fare on it.
#[derive(Debug)]
struct Trial {
    store: Store,
    results: Vec<CaseResult>,
}

/// Yields proposals one at a time, each measured against the store with those accepted so far.
pub struct Improver<'a> {
    cases: &'a [Case],
    current: Trial,
    ideas: VecDeque<Idea>,
}

impl<'a> Improver<'a> {
    pub fn new(store: &Store, cases: &'a [Case], history: &History) -> Self {
        let current = Trial::of_copy(store, cases);
        let ideas = ideas::all(
            &Bench::new(&current.store),
            cases,
            &current.results,
            history,
        )
        .into();
        Self {
            cases,
            current,
            ideas,
        }
    }

    /// Weighs only the given terms, each list for the domain or decision that it names.
    pub fn of_terms(
        store: &Store,
        cases: &'a [Case],
        lists: &[(String, Vec<String>)],
    ) -> Result<Self> {
        let names = Names::of(store);
        let idea = |(name, terms): &(String, Vec<String>)| {
            let decision = || {
                anyhow::Ok(Key::new(
                    Kind::Decision,
                    &id::find(store.decisions(), name)?.id,
                ))
            };
            let target = names.key(Kind::Domain, name).map_or_else(decision, Ok);
            let target = target.with_context(|| format!("no domain is named \"{name}\""))?;
            Ok(Idea::new(
                Action::Add,
                target,
                terms.clone(),
                Basis::Use,
                "These are the terms given that no eval case speaks against.",
            ))
        };
        Ok(Self {
            cases,
            ideas: lists.iter().map(idea).collect::<Result<_>>()?,
            current: Trial::of_copy(store, cases),
        })
    }

    pub fn score(&self) -> Score {
        Score::of(&self.current.results)
    }

    /// Writes the change to the store's files.
    pub fn accept(&mut self, proposal: Proposal) -> Result<()> {
        proposal.change.save(&self.current.store)?;
        self.current = proposal.trial;
        Ok(())
    }

    fn weigh(&self, idea: Idea) -> Option<Proposal> {
        let change = idea.change.without_what_is_done(&self.current.store)?;
        let (change, trial) = match idea.basis {
            Basis::Case(place) if !self.current.results[place].missed.contains(&change.target) => {
                return None;
            }
            Basis::Case(_) => {
                let singles = change.terms.iter().map(|term| Change {
                    terms: vec![term.clone()],
                    ..change.clone()
                });
                singles
                    .map(|single| (self.trial(&single), single))
                    .find(|(trial, _)| self.gains(trial))
                    .map(|(trial, single)| (single, trial))?
            }
            Basis::Store | Basis::Use => self.pruned(change)?,
        };
        let gains = self.gains(&trial);
        let worth_asking = gains || idea.basis == Basis::Use && self.is_harmless(&trial);
        worth_asking.then(|| Proposal {
            id: change.id(),
            change,
            why: idea.why,
            evidence: idea.evidence,
            before: self.score(),
            after: Score::of(&trial.results),
            gains,
            trial,
        })
    }

    fn trial(&self, change: &Change) -> Trial {
        Trial::of(change.applied_to(&self.current.store), self.cases)
    }

    /// `change` without the terms that call its target up where a case does not want it.
    fn pruned(&self, mut change: Change) -> Option<(Change, Trial)> {
        for _ in 0..PRUNING_ROUNDS {
            let trial = self.trial(&change);
            let is_extra = |result: &CaseResult| result.extra.contains(&change.target);
            let spoiled = self
                .paired(&trial)
                .filter(|(before, after)| is_extra(after) && !is_extra(before));
            let matches = spoiled
                .flat_map(|(_, after)| &after.matches)
                .filter(|found| found.key == change.target);
            let blamed: Vec<String> = matches
                .flat_map(|found| &found.causes)
                .map(|cause| Word::new(&cause.word).stem)
                .collect();
            let count = change.terms.len();
            change.terms.retain(|term| {
                !words::words(term)
                    .iter()
                    .all(|word| blamed.contains(&word.stem))
            });
            match change.terms.len() {
                0 => return None,
                left if left == count => return Some((change, trial)),
                _ => {}
            }
        }
        None
    }

    fn paired<'t>(
        &'t self,
        trial: &'t Trial,
    ) -> impl Iterator<Item = (&'t CaseResult, &'t CaseResult)> {
        self.current.results.iter().zip(&trial.results)
    }

    fn is_harmless(&self, trial: &Trial) -> bool {
        Score::of(&trial.results).f1 >= self.score().f1
            && self
                .paired(trial)
                .all(|(before, after)| after.passed || !before.passed)
    }

    fn gains(&self, trial: &Trial) -> bool {
        let (before, after) = (self.score(), Score::of(&trial.results));
        self.is_harmless(trial) && (after.f1 > before.f1 || after.passed > before.passed)
    }
}

impl Iterator for Improver<'_> {
    type Item = Proposal;

    fn next(&mut self) -> Option<Proposal> {
        loop {
            let idea = self.ideas.pop_front()?;
            if let Some(proposal) = self.weigh(idea) {
                return Some(proposal);
            }
        }
    }
}

impl Trial {
    fn of_copy(store: &Store, cases: &[Case]) -> Self {
        Self::of(
            store.with(store.domains().to_vec(), store.decisions().to_vec()),
            cases,
        )
    }

    fn of(store: Store, cases: &[Case]) -> Self {
        let results = Bench::new(&store).run_all(cases);
        Self { store, results }
    }
}
