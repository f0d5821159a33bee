//! Scores guidance against a prompt by the words that were written to be matched, and related terms.

mod document;
mod index;
mod query;
mod weights;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub use self::document::Document;
use self::document::Field;
pub use self::index::Index;
use self::index::Posting;
use self::query::{Mention, Query};
pub use self::weights::FEATURES;
use self::weights::Features;
use super::guidance::{Cause, Kind};
use super::lexicon;
use super::model::logistic;
use super::term::Term;
use super::topics::MIN_STRENGTH;
use super::words::Word;

/// A word that this many entries of one kind share says nothing about any of them.
const MAX_POSTINGS_FOLLOWED: usize = 400;

pub struct Scored {
    pub document: usize,
    pub features: [f32; 10],
    pub strength: f32,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Copy, PartialEq)]
enum Route {
    Word(Field),
    Concept(u16),
}

struct Clue<'a> {
    term: Term,
    typed: &'a str,
    route: Route,
    worth: f32,
}

#[derive(Default)]
struct Candidate<'a> {
    clues: Vec<Clue<'a>>,
    rejected: f32,
}

type Candidates<'a> = BTreeMap<u32, Candidate<'a>>;

impl Index {
    /// The documents that `prompt` bears on, in their own order.
    pub fn score(&self, prompt: &str) -> Vec<Scored> {
        let query = Query::new(self, prompt);
        let mut candidates = Candidates::new();
        let mut words_found: FxHashMap<u32, u16> = FxHashMap::default();
        let postings: Vec<Vec<Posting>> = query
            .terms
            .keys()
            .map(|term| self.postings.get(*term))
            .collect();
        for posting in postings.iter().flatten() {
            if !posting.compound && posting.entry.length > 1 {
                *words_found.entry(posting.entry.number).or_default() += 1;
            }
        }
        for ((term, mention), postings) in query.terms.iter().zip(&postings) {
            self.follow_word(*term, mention, postings, &words_found, &mut candidates);
        }
        for (concept, cues) in &query.cues {
            self.follow_concept(*concept, cues, &mut candidates);
        }
        let features = self.compare(&query, &mut candidates);
        let scored =
            candidates
                .into_iter()
                .zip(features)
                .map(|((document, candidate), features)| {
                    let features = features.values();
                    let strength =
                        logistic(weights::model(self.kind(document)).log_odds(&features));
                    let clues = candidate.clues.iter().filter(|_| strength >= MIN_STRENGTH);
                    Scored {
                        document: document as usize,
                        features,
                        strength,
                        causes: clues.map(|clue| self.cause(clue)).collect(),
                    }
                });
        scored.collect()
    }

    pub fn respelled(&self, typed: Word) -> Word {
        query::read(self, typed, true).word
    }

    fn kind(&self, document: u32) -> Kind {
        self.kinds[document as usize]
    }

    fn follow_word<'a>(
        &self,
        term: Term,
        mention: &'a Mention,
        postings: &[Posting],
        words_found: &FxHashMap<u32, u16>,
        candidates: &mut Candidates<'a>,
    ) {
        struct Claim {
            document: u32,
            weight: f32,
            field: Field,
            rarity: f32,
            rejected: f32,
        }
        let (rarity, technical) = (self.rarity(term), self.is_cue(term));
        let mut claims: Vec<Claim> = Vec::new();
        for posting in postings {
            let entry = &posting.entry;
            let whole = posting.compound
                || entry.length == 1
                || !entry.field.is_term()
                || words_found.get(&entry.number) == Some(&entry.length);
            if postings.len() > MAX_POSTINGS_FOLLOWED && !(whole && entry.field.is_trigger()) {
                continue;
            }
            if claims
                .last()
                .is_none_or(|claim| claim.document != entry.document)
            {
                claims.push(Claim {
                    document: entry.document,
                    weight: 0.0,
                    field: entry.field,
                    rarity,
                    rejected: 0.0,
                });
            }
            let Some(claim) = claims.last_mut() else {
                continue;
            };
            let weight = weights::field(entry.field, technical)
                * if whole { 1.0 } else { weights::PART_OF_TERM };
            if weight > claim.weight {
                claim.field = entry.field;
            }
            claim.weight += weight;
            if whole && entry.field.is_trigger() {
                claim.rarity = rarity.max(lexicon::COMMON);
            }
            if whole && entry.field == Field::Rejected {
                claim.rejected = claim.rejected.max(if entry.length > 1 {
                    1.0
                } else {
                    rarity * rarity
                });
            }
        }
        let totals = self.totals(claims.iter().map(|claim| (claim.document, claim.weight)));
        for claim in &claims {
            let kind = self.kind(claim.document);
            let worth = match claim.field {
                Field::Body => rarity * rarity / claims.len() as f32,
                _ => {
                    let exclusivity =
                        weights::exclusivity(kind, claim.weight / totals[kind as usize]);
                    claim.rarity * exclusivity * claim.weight / (claim.weight + weights::SATURATION)
                }
            };
            let candidate = candidates.entry(claim.document).or_default();
            candidate.rejected = candidate.rejected.max(claim.rejected * mention.weight);
            candidate.clues.push(Clue {
                term,
                typed: &mention.typed,
                route: Route::Word(claim.field),
                worth: worth * mention.weight,
            });
        }
    }

    fn follow_concept<'a>(
        &self,
        concept: u16,
        cues: &'a BTreeMap<Term, Mention>,
        candidates: &mut Candidates<'a>,
    ) {
        let (_, members) = self.concepts.get(concept.into()).unwrap_or_default();
        let members = members
            .iter()
            .map(|(document, firmness)| (*document, f32::from(*firmness) / 100.0));
        let totals = self.totals(members.clone());
        let mut cues: Vec<(&Term, &Mention)> = cues.iter().collect();
        cues.sort_by(|one, other| other.1.weight.total_cmp(&one.1.weight));
        for (document, firmness) in members {
            let share = firmness / totals[self.kind(document) as usize];
            if share * (MAX_POSTINGS_FOLLOWED as f32) < 10.0 {
                continue;
            }
            let clues = &mut candidates.entry(document).or_default().clues;
            let counted = |term: Term| {
                clues.iter().any(|clue| {
                    clue.term == term
                        && matches!(clue.route, Route::Word(field) if field != Field::Body)
                })
            };
            let mut fresh = cues.iter().filter(|(term, _)| !counted(**term));
            let Some((term, best)) = fresh.next() else {
                continue;
            };
            let sureness =
                best.weight + fresh.next().map_or(0.0, |(_, second)| second.weight / 2.0);
            clues.push(Clue {
                term: **term,
                typed: &best.typed,
                route: Route::Concept(concept),
                worth: sureness * firmness * weights::exclusivity(self.kind(document), share),
            });
        }
    }

    /// The sum of `weights` for each kind of document.
    fn totals(&self, weights: impl Iterator<Item = (u32, f32)>) -> [f32; Kind::COUNT] {
        let mut totals = [0.0; Kind::COUNT];
        for (document, weight) in weights {
            totals[self.kind(document) as usize] += weight;
        }
        totals
    }

    /// Each candidate's own evidence, and how it stands against the others'.
    fn compare(&self, query: &Query, candidates: &mut Candidates<'_>) -> Vec<Features> {
        let mut all: Vec<Features> = candidates.values_mut().map(Candidate::features).collect();
        let mut best = [0.0_f32; Kind::COUNT];
        let mut best_with: FxHashMap<(Kind, Term), f32> = FxHashMap::default();
        let mut linked: FxHashMap<u32, f32> = FxHashMap::default();
        for ((document, candidate), features) in candidates.iter().zip(&all) {
            let kind = self.kind(*document);
            let raise = |best: &mut f32| *best = best.max(features.evidence());
            raise(&mut best[kind as usize]);
            for clue in candidate
                .clues
                .iter()
                .filter(|clue| clue.route != Route::Word(Field::Body))
            {
                raise(best_with.entry((kind, clue.term)).or_default());
            }
            let links = &self.links[self
                .links
                .partition_point(|(decision, _)| decision < document)..];
            for (_, domain) in links
                .iter()
                .take_while(|(decision, _)| decision == document)
            {
                raise(linked.entry(*domain).or_default());
            }
        }
        for ((document, candidate), features) in candidates.iter().zip(&mut all) {
            let (kind, own) = (self.kind(*document), features.evidence());
            let rival = candidate
                .clues
                .first()
                .and_then(|clue| best_with.get(&(kind, clue.term)));
            features.gap = (best[kind as usize] - own).min(1.0);
            features.rival = rival.map_or(0.0, |rival| (rival - own).clamp(0.0, 1.0));
            features.linked = linked.get(document).map_or(0.0, |linked| linked.min(1.0));
            let doubtful = candidate.clues.first().is_none_or(|clue| {
                self.rarity(clue.term) < lexicon::RARE || matches!(clue.route, Route::Concept(_))
            });
            let is_short = query.content_words <= weights::LONG_PROMPT_WORDS;
            features.aside = f32::from(query.has_aside && doubtful && is_short);
            features.length = (query.content_words.min(weights::LONG_PROMPT_WORDS) as f32).ln_1p();
        }
        all
    }

    fn cause(&self, clue: &Clue<'_>) -> Cause {
        let via = match clue.route {
            Route::Word(field) => field.label().to_owned(),
            Route::Concept(concept) => {
                let (name, _) = self.concepts.get(concept.into()).unwrap_or_default();
                format!("related to {name}")
            }
        };
        Cause {
            word: clue.typed.to_owned(),
            via,
        }
    }
}

impl Candidate<'_> {
    /// Also puts the clues in order, the best first.
    fn features(&mut self) -> Features {
        let rank = |clue: &Clue<'_>| match clue.route {
            Route::Word(Field::Body) => 0.0,
            Route::Word(_) => clue.worth,
            Route::Concept(_) => 0.6 * clue.worth,
        };
        self.clues
            .sort_by(|one, other| rank(other).total_cmp(&rank(one)));
        let mut features = Features {
            rejected: self.rejected,
            ..Features::default()
        };
        let mut concept_shares = [1.0, 0.5].into_iter();
        for Clue { route, worth, .. } in &self.clues {
            match route {
                Route::Word(Field::Body) => features.body = (features.body + worth).min(1.5),
                Route::Word(_) if features.best_word == 0.0 => features.best_word = *worth,
                Route::Word(_) => features.other_words = (features.other_words + worth).min(1.0),
                Route::Concept(_) => {
                    features.concepts =
                        (features.concepts + worth * concept_shares.next().unwrap_or(0.0)).min(1.5)
                }
            }
        }
        features
    }
}
