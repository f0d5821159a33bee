//! Keywords and aliases to add.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Basis, Idea, Ideas};
use crate::learn::eval::{Case, CaseResult, Test};
use crate::learn::improve::change::Action;
use crate::learn::improve::evidence::subjects;
use crate::learn::suggest;
use crate::remind::words::{self, Word};
use crate::remind::{self, Key, Kind, Match, lexicon};
use crate::sys::text::clip;

const MAX_RELATED: usize = 12;
const MAX_ALTERNATIVES: usize = 3;
/// By how many points of strength a word must favour one domain over the next.
const MIN_LEAD: u32 = 20;
const LEAD_OF_A_CASE: u32 = 10;
/// What a rare word scores with nothing else for it. That is enough only in a terse prompt.
const BARE_FIT: f32 = lexicon::RARE;
const SUPPORTED_FIT: f32 = 1.25;
const TERSE_SUBJECTS: usize = 3;
const MIN_SHARED_PROMPTS: usize = 3;

impl Ideas<'_> {
    /// Whether `word` is new to `key`, no case speaks against it, and it is not in every other prompt.
    fn may_add(&self, word: &Word, key: &Key) -> bool {
        let is_everywhere = self.evidence.words.get(&word.stem).is_some_and(|uses| {
            let elsewhere =
                uses.prompts.len() - self.evidence.company(uses).get(key).copied().unwrap_or(0);
            elsewhere > (self.evidence.prompts.len() / 10).max(5)
        });
        self.targets
            .get(key)
            .is_some_and(|known| !known.contains(&word.stem))
            && self.evidence.votes(&word.stem, key).1 == 0
            && !is_everywhere
    }

    /// How strongly `word` alone already points to each piece of guidance, the strongest first.
    fn leanings(&self, word: &Word) -> Vec<Match> {
        self.bench.catalog.rank(&word.text)
    }

    /// For each domain, the project's words that point to it and to no other, but too faintly.
    pub(super) fn related(&self) -> Vec<Idea> {
        let store = self.bench.store;
        let domains = remind::sendable(store)
            .flat_map(|own| [own.description.as_str(), own.text().unwrap_or_default()]);
        let decisions = store
            .active_decisions()
            .flat_map(|own| own.tags.iter().chain([&own.title]))
            .map(String::as_str);
        // A word typed once may be a slip of the finger.
        let typed = self
            .evidence
            .words
            .values()
            .filter(|uses| uses.prompts.len().max(uses.cases.len()) > 1);
        let typed = typed.map(|uses| uses.text.as_str());
        let mut seen = BTreeSet::new();
        let mut found: BTreeMap<Key, Vec<(u32, String)>> = BTreeMap::new();
        for word in domains
            .chain(decisions)
            .chain(typed)
            .flat_map(subjects)
            .filter(|word| seen.insert(word.stem.clone()))
        {
            let mut leanings = self
                .leanings(&word)
                .into_iter()
                .filter(|own| own.key.kind == Kind::Domain);
            let Some(best) = leanings.next() else {
                continue;
            };
            let lead = best.strength - leanings.next().map_or(0, |second| second.strength);
            let lead = lead + LEAD_OF_A_CASE * self.evidence.votes(&word.stem, &best.key).0 as u32;

            if lead >= MIN_LEAD && self.may_add(&word, &best.key) {
                found.entry(best.key).or_default().push((lead, word.text));
            }
        }
        let idea = |(key, mut terms): (Key, Vec<(u32, String)>)| {
            terms.sort_by_key(|(lead, _)| Reverse(*lead));
            let terms = terms
                .into_iter()
                .take(MAX_RELATED)
                .map(|(_, term)| term)
                .collect();
            let why = "These words of the project point to this domain and no other, but too faintly to send it.";
            Idea::new(Action::Add, key, terms, Basis::Store, why)
        };
        found.into_iter().map(idea).collect()
    }

    /// For each miss, the words of its prompt that are likeliest to be about what was missed.
    pub(super) fn for_misses(&self, cases: &[Case], results: &[CaseResult]) -> Vec<Idea> {
        let mut ideas = Vec::new();
        for (place, (case, result)) in cases.iter().zip(results).enumerate() {
            let Test::Prompt(case) = &case.test else {
                continue;
            };
            let respelled = |word| self.bench.catalog.respelled(word);
            let subjects: Vec<Word> = subjects(&case.prompt).into_iter().map(respelled).collect();
            let needed = if subjects.len() <= TERSE_SUBJECTS {
                BARE_FIT
            } else {
                SUPPORTED_FIT
            };
            for key in &result.missed {
                let mut fits: Vec<(f32, String)> = subjects
                    .iter()
                    .filter(|word| self.may_add(word, key))
                    .map(|word| (self.fit(word, key), word.text.clone()))
                    .collect();
                fits.retain(|(fit, _)| *fit >= needed);
                fits.sort_by(|one, other| {
                    other
                        .0
                        .total_cmp(&one.0)
                        .then(other.1.len().cmp(&one.1.len()))
                });
                let terms: Vec<String> = fits
                    .into_iter()
                    .take(MAX_ALTERNATIVES)
                    .map(|(_, term)| term)
                    .collect();
                let why = format!("The case \"{}\" expects it.", clip(&result.name, 80));
                ideas.extend(
                    (!terms.is_empty()).then(|| {
                        Idea::new(Action::Add, key.clone(), terms, Basis::Case(place), why)
                    }),
                );
            }
        }
        ideas
    }

    /// Rare words fit best, and then those that other cases or the matcher tie to `key`.
    fn fit(&self, word: &Word, key: &Key) -> f32 {
        let leanings = self.leanings(word);
        let strength = |own: bool| {
            let those = leanings
                .iter()
                .filter(|found| found.key.kind == key.kind && (found.key == *key) == own);
            those
                .map(|found| found.strength as f32 / 100.0)
                .fold(0.0, f32::max)
        };
        let further_cases = self.evidence.votes(&word.stem, key).0.saturating_sub(1);
        lexicon::rarity(&word.stem) + 0.3 * further_cases as f32 + 2.0 * strength(true)
            - strength(false)
    }

    /// Words that the user mostly types along with a piece of guidance, and sometimes without.
    pub(super) fn companions(&self) -> Vec<Idea> {
        let mut ideas: Vec<(usize, Idea)> = Vec::new();
        for (_, uses) in self
            .evidence
            .words
            .iter()
            .filter(|(_, uses)| uses.prompts.len() > MIN_SHARED_PROMPTS)
        {
            let word = Word::new(&uses.text);
            let company = self.evidence.company(uses).into_iter();
            let Some((key, shared)) = company.max_by_key(|(key, shared)| (*shared, *key)) else {
                continue;
            };
            let prompts = uses
                .prompts
                .iter()
                .map(|place| &self.evidence.prompts[*place]);
            let unserved =
                prompts.filter(|(_, matches)| matches.iter().all(|found| found.key != *key));
            let unserved = suggest::Evidence::of(
                unserved
                    .map(|(prompt, _)| (*prompt, words::sentence_with(&prompt.text, &word.text))),
            );
            if shared >= MIN_SHARED_PROMPTS
                && shared * 5 >= uses.prompts.len() * 3
                && unserved.prompts > 0
                && self.may_add(&word, key)
            {
                let why = format!(
                    "It was called up in {shared} of your {} prompts with this word, but not in these:",
                    uses.prompts.len()
                );
                let idea = Idea::new(Action::Add, key.clone(), vec![word.text], Basis::Use, why);
                ideas.push((
                    unserved.prompts,
                    Idea {
                        evidence: unserved.quotes,
                        ..idea
                    },
                ));
            }
        }
        ideas.sort_by_key(|(unserved, _)| Reverse(*unserved));
        ideas.into_iter().map(|(_, idea)| idea).collect()
    }
}
