//! Corrections that the user keeps repeating or asked to have remembered, each as a rule or a decision to adopt.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::directive::Directive;
use super::request::Request;
use super::{Evidence, MAX_CORRECTIONS, check};
use crate::agent::history::{History, Prompt};
use crate::remind::{lexicon, words};
use crate::store::Store;

/// These keep grouping linear: a sentence is compared with only so many wordings of so many groups.
const MAX_WORDINGS: usize = 6;
const MAX_GROUPS_A_STEM: usize = 20;
const MIN_PROMPTS: usize = 2;
const MAX_TAG_WORDS: usize = 3;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Proposal {
    Decision { rejected: Vec<String> },
    Rule { tag: String },
}

#[derive(Debug, Serialize)]
pub struct Correction {
    /// One of the user's sentences, whole.
    pub text: String,
    #[serde(flatten)]
    pub proposal: Proposal,
    /// What the sentences turn down between them.
    #[serde(skip)]
    pub rejected: Vec<String>,
    /// The rule, domain or decision that already says so.
    pub covered_by: Option<String>,
    /// The user asked for it to be remembered.
    pub requested: bool,
    /// The line that adopts it, quoted for a POSIX shell.
    pub command: Option<String>,
    #[serde(flatten)]
    pub evidence: Evidence,
}

struct Said<'a> {
    prompt: &'a Prompt,
    sentence: &'a str,
    directive: Directive,
    is_requested: bool,
}

impl<'a> Said<'a> {
    fn in_prompt(prompt: &'a Prompt) -> Vec<Self> {
        let requests: Vec<_> = prompt
            .text
            .lines()
            .map(|own| (own, Request::of(own)))
            .collect();
        let refers = |place: usize| {
            requests
                .get(place)
                .is_some_and(|own| own.1 == Some(Request::Refers))
        };
        let said = requests
            .iter()
            .enumerate()
            .filter_map(|(place, (sentence, request))| {
                let is_meant = (place.saturating_sub(1)..=place + 2).any(refers);
                let directive = match request {
                    Some(Request::States(statement)) => Directive::stated(statement),
                    _ => Directive::of(sentence, is_meant),
                };
                Some(Self {
                    prompt,
                    sentence,
                    directive: directive?,
                    is_requested: is_meant || request.is_some(),
                })
            });
        said.collect()
    }
}

#[derive(Default)]
struct Group<'a> {
    wordings: Vec<&'a Directive>,
    members: Vec<&'a Said<'a>>,
}

/// Those that the store lacks come first, and among them the most repeated.
pub fn all(store: &Store, history: &History) -> Vec<Correction> {
    let mut said: Vec<Said<'_>> = history
        .prompts
        .par_iter()
        .flat_map_iter(Said::in_prompt)
        .collect();
    // One that names both sides can draw in those that name either, so it goes first.
    said.sort_by_key(|said| {
        (
            said.directive.rejected.is_empty() || !said.directive.is_choice,
            said.directive.sides.len(),
        )
    });
    let mut corrections: Vec<(Correction, &Directive)> =
        groups(&said).iter().filter_map(Group::correction).collect();
    corrections.sort_by_key(|(own, _)| Reverse((own.evidence.conversations, own.evidence.prompts)));
    let guidance = if corrections.is_empty() {
        Vec::new()
    } else {
        statements(store)
    };
    let with_cover = |(correction, directive): (Correction, &Directive)| Correction {
        covered_by: guidance
            .iter()
            .find(|own| own.covers(directive))
            .map(|own| own.id.clone()),
        ..correction
    };
    let mut corrections: Vec<Correction> = corrections.into_iter().map(with_cover).collect();
    corrections.sort_by_key(|own| own.covered_by.is_some());
    corrections.truncate(MAX_CORRECTIONS);
    for own in corrections
        .iter_mut()
        .filter(|own| own.covered_by.is_none())
    {
        own.command = own.adopting(store);
    }
    corrections
}

impl Correction {
    fn adopting(&self, store: &Store) -> Option<String> {
        let (text, options) = (self.text.as_str(), self.rejected.join(", "));
        let flags;
        let words = match &self.proposal {
            Proposal::Decision { .. } if options.is_empty() => vec!["precept", "decide", text],
            Proposal::Decision { .. } => vec!["precept", "decide", text, "--rejected", &options],
            Proposal::Rule { tag } => {
                flags = check::flags_for(&store.project, text);
                let words = ["precept", "rule", "add", tag, text].into_iter();
                words.chain(flags.iter().map(String::as_str)).collect()
            }
        };
        shlex::try_join(words).ok()
    }
}

fn groups<'a>(all: &'a [Said<'a>]) -> Vec<Group<'a>> {
    let mut groups: Vec<Group<'a>> = Vec::new();
    let mut by_stem: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for said in all {
        let directive = &said.directive;
        let known = directive
            .sides
            .keys()
            .filter_map(|stem| by_stem.get(stem.as_str()));
        let mut near = known
            .flat_map(|places| places.iter().rev().take(MAX_GROUPS_A_STEM))
            .copied();
        let place = near
            .find(|place| groups[*place].admits(directive))
            .unwrap_or(groups.len());
        if place == groups.len() {
            groups.push(Group::default());
            for stem in directive.sides.keys() {
                by_stem.entry(stem).or_default().push(place);
            }
        }
        let group = &mut groups[place];
        if group.wordings.len() < MAX_WORDINGS
            && group
                .wordings
                .iter()
                .all(|own| own.sides != directive.sides)
        {
            group.wordings.push(directive);
        }
        group.members.push(said);
    }
    groups
}

impl<'a> Group<'a> {
    fn admits(&self, directive: &Directive) -> bool {
        let opposes = |own: &&Directive| {
            own.sides
                .iter()
                .any(|(stem, side)| directive.sides.get(stem) == Some(&!side))
        };
        self.wordings.iter().any(|own| own.agrees_with(directive))
            && !self.wordings.iter().any(opposes)
    }

    fn correction(&self) -> Option<(Correction, &'a Directive)> {
        let mut members = self.members.clone();
        members.sort_by_key(|said| Reverse(said.prompt.date));
        let evidence = Evidence::of(members.iter().map(|said| (said.prompt, said.sentence)));
        let requested = members.iter().any(|said| said.is_requested);
        let lead = *self
            .wordings
            .first()
            .filter(|_| requested || evidence.prompts >= MIN_PROMPTS)?;
        let mut seen = FxHashSet::default();
        let options = self.wordings.iter().flat_map(|own| &own.rejected);
        let rejected: Vec<String> = options
            .filter(|option| seen.insert(option.to_lowercase()))
            .cloned()
            .collect();
        let proposal = match lead.is_choice {
            true => Proposal::Decision {
                rejected: rejected.clone(),
            },
            false => Proposal::Rule { tag: tag_of(lead) },
        };
        let text = lead.statement.clone();
        Some((
            Correction {
                text,
                proposal,
                rejected,
                covered_by: None,
                requested,
                command: None,
                evidence,
            },
            lead,
        ))
    }
}

fn tag_of(directive: &Directive) -> String {
    let words = words::words(&directive.statement)
        .into_iter()
        .filter(|word| {
            directive.sides.contains_key(&word.stem) || directive.sides.contains_key(&word.text)
        });
    let words: Vec<String> = words
        .take(MAX_TAG_WORDS)
        .map(|word| word.text.to_uppercase())
        .collect();
    let ban = if directive.is_negative() && !directive.statement.starts_with("Always") {
        "NO-"
    } else {
        ""
    };
    format!(
        "{ban}{}",
        if words.is_empty() {
            "RULE".into()
        } else {
            words.join("-")
        }
    )
}

/// One thing that the store already says.
struct Statement {
    id: String,
    stems: FxHashSet<String>,
    /// What a decision rejects.
    against: FxHashSet<String>,
}

impl Statement {
    fn new(id: &str, text: &str, rejected: &[String]) -> Self {
        let stems = |text: &str| {
            words::content_words(text)
                .into_iter()
                .map(|word| word.stem)
                .collect()
        };
        Self {
            id: id.to_owned(),
            stems: stems(text),
            against: stems(&rejected.join(" ")),
        }
    }

    /// A decision for pnpm covers "pnpm, not bun" even if it has yet to reject bun.
    fn covers(&self, directive: &Directive) -> bool {
        let (mut found, mut all) = (0.0, 0.0);
        for (stem, is_for) in directive
            .sides
            .iter()
            .filter(|(_, is_for)| **is_for || !directive.is_choice)
        {
            all += lexicon::rarity(stem);
            if self.stems.contains(stem) || !is_for && self.against.contains(stem) {
                found += lexicon::rarity(stem);
            }
        }
        let reversed = directive.sides.iter().any(|(stem, is_for)| {
            *is_for && self.against.contains(stem) && !self.stems.contains(stem)
        });
        found >= 0.7 * all && !reversed
    }
}

fn statements(store: &Store) -> Vec<Statement> {
    let decisions = store
        .active_decisions()
        .map(|own| Statement::new(&own.id, &own.title, &own.rejected));
    let rules = store
        .rules()
        .iter()
        .map(|rule| Statement::new(&rule.label(), &rule.text, &[]));
    let domains = store
        .domains()
        .iter()
        .filter(|domain| domain.active)
        .flat_map(|domain| {
            let lines = domain
                .text()
                .unwrap_or_default()
                .lines()
                .filter(|line| !line.starts_with('#'));
            lines.map(|line| Statement::new(&domain.name, line, &[]))
        });
    decisions.chain(rules).chain(domains).collect()
}
