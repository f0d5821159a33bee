//! Decisions as checks: what each one's rejected options look like in a project.

mod exemptions;
pub mod index;
mod known;
mod name;
mod needles;
mod option;
pub mod outside;
mod own;
mod scope;
mod spellings;
mod symbol;
mod typed;
pub mod uses;

use serde::{Deserialize, Serialize};

use self::exemptions::Exemption;
use self::option::Rejected;
use self::scope::Subject;
use crate::source::Language;
use crate::store::ecosystem::Ecosystem;
use crate::store::{Decision, Enforce};
use crate::sys::glob;
use crate::sys::words::squeezes_to;

/// One decision, compiled.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Watch {
    pub id: String,
    /// Its `Decision::position`.
    pub position: usize,
    pub enforce: Enforce,
    pub paths: Vec<String>,
    /// Empty for all.
    ecosystems: Vec<Ecosystem>,
    /// It names Kotlin and not Java, whose code could not use what it chose.
    spares_java: bool,
    chosen: String,
    options: Vec<Rejected>,
    exemptions: Vec<Exemption>,
}

impl Watch {
    pub fn of(decision: &Decision) -> Self {
        let subject = Subject::of(decision);
        let options = decision
            .rejected
            .iter()
            .enumerate()
            .map(|(index, text)| typed::read(index, text, &subject));
        Self {
            id: decision.id.clone(),
            position: decision.position,
            enforce: decision.enforcement(),
            paths: decision.paths.clone(),
            options: options
                .filter(|option| option.needles().next().is_some())
                .collect(),
            exemptions: exemptions::read(decision),
            spares_java: subject.spares_java,
            ecosystems: subject.ecosystems,
            chosen: subject.chosen,
        }
    }

    /// Whether any of the rejected options is a thing that can be looked for.
    pub fn checks_anything(&self) -> bool {
        self.enforce != Enforce::Off && !self.options.is_empty()
    }

    fn covers(&self, ecosystem: Ecosystem) -> bool {
        self.ecosystems.is_empty() || self.ecosystems.contains(&ecosystem)
    }

    fn reads(&self, language: Language) -> bool {
        self.covers(language.ecosystem()) && !(self.spares_java && language == Language::Java)
    }

    fn exempts(&self, option: &Rejected, path: &str) -> bool {
        self.exemptions
            .iter()
            .any(|exemption| exemption.is_about(option.index) && exemption.covers(path))
    }

    fn is_chosen(&self, module: &str) -> bool {
        let mut parts = module.split(['/', '.', ':', '\\']).chain([module]);
        self.chosen.len() > 1 && parts.any(|part| squeezes_to(part, &self.chosen))
    }

    pub fn covers_path(&self, path: &str) -> bool {
        glob::selects_path(&self.paths, path)
    }

    /// Whether it covers the other's ecosystems, and exempts no place that the other does not.
    pub fn reaches_as_far_as(&self, other: &Self) -> bool {
        (self.ecosystems.is_empty()
            || !other.ecosystems.is_empty() && other.ecosystems.iter().all(|&one| self.covers(one)))
            && self
                .exemptions
                .iter()
                .all(|exemption| other.exemptions.contains(exemption))
    }
}
