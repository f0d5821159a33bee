//! Proposing changes to what calls guidance up, each tried against the evals before it is offered.

mod change;
mod ideas;

use anyhow::{Context, Result};
use serde::Serialize;

pub use self::change::Change;
use self::change::{Action, Boosts, Terms};
use self::ideas::Ideas;
use super::eval::{Bench, Case, CaseResult, Names, Score};
use crate::remind::{Key, Kind};
use crate::store::Store;
use crate::store::decision::id;

/// How many tenths a boost that breaks a case is taken back by, each round.
const BOOST_STEP: i32 = 3;

#[derive(Debug, Serialize)]
pub struct Proposal {
    /// The same from run to run for the same change.
    pub id: String,
    #[serde(flatten)]
    pub change: Change,
    pub why: String,
    pub before: Score,
    pub after: Score,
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
    ideas: std::vec::IntoIter<(Change, String)>,
    /// The user gave the terms, so it is enough that the evals do not lose.
    is_asked: bool,
}

impl<'a> Improver<'a> {
    pub fn new(store: &Store, cases: &'a [Case]) -> Self {
        let current = Trial::of_copy(store, cases);
        let ideas = Ideas::of(store, cases, &current.results);
        let why = "The cases need some guidance far more often than the rest.";
        let boosts = ideas.boosts().map(|own| (Change::Boost(own), why.into()));
        let terms = ideas.additions().into_iter().chain(ideas.removals());
        let terms = terms.map(|(terms, why)| (Change::Terms(terms), why));
        Self {
            ideas: Vec::from_iter(boosts.into_iter().chain(terms)).into_iter(),
            cases,
            current,
            is_asked: false,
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
            let decision =
                || id::find(store.decisions(), name).map(|own| Key::new(Kind::Decision, &own.id));
            let target = names.key(Kind::Domain, name).map_or_else(decision, Ok);
            let target = target.with_context(|| format!("no domain is named \"{name}\""))?;
            let why = "These are the terms given that no eval case speaks against.";
            Ok((
                Change::Terms(Terms::new(Action::Add, target, terms.clone())),
                why.into(),
            ))
        };
        Ok(Self {
            cases,
            ideas: lists
                .iter()
                .map(idea)
                .collect::<Result<Vec<_>>>()?
                .into_iter(),
            current: Trial::of_copy(store, cases),
            is_asked: true,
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

    fn weigh(&self, mut change: Change, why: String) -> Option<Proposal> {
        match &mut change {
            Change::Boost(boosts) => self.temper(boosts),
            Change::Terms(own) if self.is_asked => {
                let whole = own.clone();
                own.terms.retain(|term| {
                    let single = Terms {
                        terms: vec![term.clone()],
                        ..whole.clone()
                    };
                    self.trial(&Change::Terms(single))
                        .is_some_and(|own| self.is_harmless(&own))
                });
            }
            Change::Terms(_) => {}
        }
        let trial = self.trial(&change)?;
        let (before, after) = (self.score(), Score::of(&trial.results));
        let gains = after.f1 > before.f1 || after.passed > before.passed;
        (self.is_harmless(&trial) && (gains || self.is_asked)).then(|| Proposal {
            id: change.id(),
            change,
            why,
            before,
            after,
            trial,
        })
    }

    /// Takes each boost that breaks a passing case back towards what it was, until none does.
    fn temper(&self, boosts: &mut Boosts) {
        let old = |id: &String| {
            let boost = self.current.store.settings.boost.get(id);
            boost.map_or(0, |boost| (boost * 10.0).round() as i32)
        };
        while let Some(trial) = self.trial(&Change::Boost(boosts.clone())) {
            let blamed: Vec<&String> = (self.broken(&trial))
                .flat_map(|result| result.missed.iter().chain(&result.extra))
                .map(|key| &key.id)
                .collect();
            let before = boosts.clone();
            for (id, boost) in boosts.iter_mut().filter(|(id, _)| blamed.contains(id)) {
                *boost += (old(id) - *boost).clamp(-BOOST_STEP, BOOST_STEP);
            }
            if *boosts == before {
                break;
            }
        }
        boosts.retain(|id, boost| *boost != old(id));
    }

    fn trial(&self, change: &Change) -> Option<Trial> {
        Some(Trial::of(
            change.applied_to(&self.current.store)?,
            self.cases,
        ))
    }

    /// The cases that pass now, and fail in `trial`.
    fn broken<'t>(&'t self, trial: &'t Trial) -> impl Iterator<Item = &'t CaseResult> {
        let pairs = self.current.results.iter().zip(&trial.results);
        pairs.filter_map(|(before, after)| (before.passed && !after.passed).then_some(after))
    }

    fn is_harmless(&self, trial: &Trial) -> bool {
        Score::of(&trial.results).f1 >= self.score().f1 && self.broken(trial).next().is_none()
    }
}

impl Iterator for Improver<'_> {
    type Item = Proposal;

    fn next(&mut self) -> Option<Proposal> {
        loop {
            let (change, why) = self.ideas.next()?;
            if let Some(proposal) = self.weigh(change, why) {
                return Some(proposal);
            }
        }
    }
}

impl Trial {
    fn of_copy(store: &Store, cases: &[Case]) -> Self {
        let copy = store.with(store.domains().to_vec(), store.decisions().to_vec());
        Self::of(copy, cases)
    }

    fn of(store: Store, cases: &[Case]) -> Self {
        let results = Bench::new(&store).run_all(cases);
        Self { store, results }
    }
}
