//! A decision's choice as the guard compares it, and the ecosystems in which it holds.

use super::known::{self, Words};
use crate::store::Decision;
use crate::store::ecosystem::Ecosystem;
use crate::store::stance::{Stance, is_name_like};
use crate::sys::words::{listed, squeeze};

pub struct Scope {
    /// The squeezed name of what was picked; empty if the title does not say.
    pub chosen: String,
    /// Empty when nothing narrows it.
    pub ecosystems: Vec<Ecosystem>,
    /// It names Kotlin and not Java, whose code could not use what it chose.
    pub spares_java: bool,
    /// The squeezed words of the title, without what it turns down.
    kept: Vec<String>,
}

impl Scope {
    pub fn of(decision: &Decision) -> Self {
        let stance = Stance::of(decision);
        let choice = || stance.choice.into_iter().flat_map(terms);
        let chosen = choice()
            .find(|word| known::is_library(word))
            .or_else(|| choice().find(|word| is_name_like(word)))
            .or_else(|| choice().next());
        let chosen = chosen.map(squeeze).unwrap_or_default();
        let stated = decision.chosen.iter().flat_map(|own| terms(own));
        let kept: Vec<String> = stance.statement.kept().chain(stated).map(squeeze).collect();
        let mut labels = kept.iter().chain(&decision.tags);
        Self {
            spares_java: decision.ecosystems.is_none()
                && kept.iter().any(|word| word == "kotlin")
                && !labels.any(|word| listed("java jvm", &word.to_lowercase())),
            ecosystems: (decision.ecosystems.clone())
                .unwrap_or_else(|| ecosystems(decision, &chosen)),
            chosen,
            kept,
        }
    }

    /// Whether the title speaks of this squeezed name other than to turn it down.
    pub fn mentions(&self, key: &str) -> bool {
        self.kept.iter().any(|word| word == key)
            || self.kept.windows(2).any(|pair| pair.concat() == key)
    }

    pub fn words(&self) -> &[String] {
        &self.kept
    }
}

/// The words of a text, with the dots, dashes and slashes inside them.
pub fn terms(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|sign: char| sign.is_whitespace() || ",;()`\"".contains(sign));
    words
        .map(|word| word.trim_end_matches(['.', ':', '!']))
        .filter(|word| !word.is_empty())
}

/// The strongest evidence wins: a language named outright, then known libraries, then hints, then the reason.
fn ecosystems(decision: &Decision, chosen: &str) -> Vec<Ecosystem> {
    let title = std::slice::from_ref(&decision.title);
    let headline = [title, &decision.tags].concat();
    let rest = [
        std::slice::from_ref(&decision.reason),
        &decision.constraints,
    ]
    .concat();
    let library = |texts: &[String]| found(texts, &known::LIBRARIES);
    let evidence: [&dyn Fn() -> Vec<Ecosystem>; 8] = [
        &|| languages(&headline),
        &|| library(&[chosen.to_owned()]),
        &|| languages(&decision.rejected),
        &|| library(&headline),
        &|| library(&decision.rejected),
        &|| found(&headline, &known::HINTS),
        &|| languages(&rest),
        &|| [library(&rest), found(&rest, &known::HINTS)].concat(),
    ];
    let mut ecosystems = evidence
        .iter()
        .map(|look| look())
        .find(|found| !found.is_empty())
        .unwrap_or_default();
    ecosystems.sort_unstable();
    ecosystems.dedup();
    ecosystems
}

fn found(texts: &[String], table: &Words) -> Vec<Ecosystem> {
    let words = texts
        .iter()
        .flat_map(|text| terms(text).chain([text.as_str()]));
    words
        .filter_map(|word| {
            table
                .get(squeeze(word.trim_end_matches("'s")).as_str())
                .copied()
        })
        .collect()
}

fn languages(texts: &[String]) -> Vec<Ecosystem> {
    let mut ecosystems = found(texts, &known::LANGUAGES);
    for text in texts {
        for (place, word) in terms(text).enumerate() {
            let lower = word.to_lowercase();
            // "Go" is also a verb, and may start a sentence as one.
            let is_verb = place == 0
                && terms(text)
                    .nth(1)
                    .is_some_and(|next| listed("with for back to through", next));
            if text.trim().eq_ignore_ascii_case("go") || listed("Go Go's", word) && !is_verb {
                ecosystems.push(Ecosystem::Go);
            } else if listed("c# f# .net", &lower) {
                ecosystems.push(Ecosystem::DotNet);
            } else if lower.ends_with(".js") {
                ecosystems.push(Ecosystem::JavaScript);
            }
        }
    }
    ecosystems
}
