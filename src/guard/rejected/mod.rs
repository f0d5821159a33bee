//! Decisions as checks: what each one's rejected options look like in a project.

mod exemptions;
pub mod index;
mod known;
mod name;
mod naming;
mod needles;
mod option;
pub mod outside;
mod own_modules;
mod parse;
mod reading;
mod scope;
mod spellings;
mod symbol;
mod tally;
pub mod uses;
pub mod weakened;

pub use self::known::is_library;
use serde::{Deserialize, Serialize};

use self::exemptions::Exemption;
pub use self::naming::package_named_by;
use self::option::Rejected;
pub use self::reading::Reading;
use self::scope::Scope;
pub use self::tally::uses_in_tree;
use crate::manifest::format::Format;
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
    spares_java: bool,
    chosen: String,
    options: Vec<Rejected>,
    exemptions: Vec<Exemption>,
}

impl Watch {
    pub fn of(decision: &Decision) -> Self {
        let scope = Scope::of(decision);
        let options = decision
            .rejected
            .iter()
            .enumerate()
            .filter(|(_, text)| decision.enforces(text))
            .map(|(index, text)| parse::option(index, text, &scope));
        Self {
            id: decision.id.clone(),
            position: decision.position,
            enforce: decision.enforcement(),
            paths: decision.paths.clone(),
            options: options
                .filter(|option| option.needles().next().is_some())
                .collect(),
            exemptions: exemptions::read(decision),
            spares_java: scope.spares_java,
            ecosystems: scope.ecosystems,
            chosen: scope.chosen,
        }
    }

    fn covers(&self, ecosystem: Ecosystem) -> bool {
        self.ecosystems.is_empty() || self.ecosystems.contains(&ecosystem)
    }

    fn reads(&self, language: Language) -> bool {
        self.covers(language.ecosystem()) && !(self.spares_java && language == Language::Java)
    }

    /// A manifest may list packages of any ecosystem.
    fn reads_format(&self, format: Format) -> bool {
        format.manifest.is_some() || format.language.is_none_or(|own| self.reads(own))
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

    /// Whether it stops whatever `other` does, in a file that the `paths` of both cover.
    pub fn reaches_as_far_as(&self, other: &Self) -> bool {
        let exempt_for = |watch: &Self, option: &Rejected| -> Vec<String> {
            let own = watch
                .exemptions
                .iter()
                .filter(|own| own.is_about(option.index));
            own.flat_map(Exemption::describe).collect()
        };
        let is_kept = |old: &Rejected| {
            self.options.iter().any(|new| {
                let spared = exempt_for(other, old);
                *old == Rejected {
                    index: old.index,
                    ..new.clone()
                } && exempt_for(self, new)
                    .iter()
                    .all(|place| spared.contains(place))
            })
        };
        let has_ecosystems = self.ecosystems.is_empty()
            || !other.ecosystems.is_empty() && other.ecosystems.iter().all(|&one| self.covers(one));
        // A package that carries the choice's name is let through.
        let has_choice = self.chosen.is_empty() || self.chosen == other.chosen;
        other.options.is_empty()
            || has_ecosystems
                && has_choice
                && (other.spares_java || !self.spares_java)
                && other.options.iter().all(is_kept)
    }
}
