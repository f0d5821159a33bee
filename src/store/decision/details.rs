//! The flags that every command that records a decision takes.

use anyhow::Result;
use clap::Args;

use super::draft::split_list;
use super::{Decision, has_item};
use crate::store::Enforce;
use crate::store::ecosystem::Ecosystem;
use crate::sys::glob;

#[derive(Args, Clone, Default, PartialEq)]
pub struct Details {
    /// The options that were turned down; the guard stops their use
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub rejected: Vec<String>,
    /// Why it was decided
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub reason: Option<String>,
    /// The conditions under which it holds
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub constraints: Vec<String>,
    /// Its topics
    #[arg(long, value_name = "A,B")]
    pub tags: Vec<String>,
    /// Other words for the subject, so that paraphrases match
    #[arg(long, value_name = "A,B")]
    pub aliases: Vec<String>,
    /// The files that it is limited to
    #[arg(long, value_name = "GLOBS")]
    pub paths: Vec<String>,
    /// What was chosen, if the text does not make that plain
    #[arg(long, value_name = "NAME")]
    pub chosen: Option<String>,
    /// Where its options are rejected, such as javascript,python or all; inferred if left out
    #[arg(long, value_name = "A,B")]
    pub ecosystems: Vec<String>,
    /// Where they may still be used: globs, tests or none; read from the constraints if left out
    #[arg(long, value_name = "GLOBS")]
    pub exempt: Vec<String>,
    /// Rejected options that the guard should not stop
    #[arg(long, value_name = "A,B")]
    pub remind_only: Vec<String>,
    /// How hard it is enforced: off, warn, confirm (the default), ask or deny
    #[arg(long, value_name = "LEVEL")]
    pub enforce: Option<Enforce>,
    /// The name of the project that it belongs to
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
}

impl Details {
    /// Sets what was given. A list replaces the old one, unless `adding`. A blank value clears.
    pub fn apply(&self, decision: &mut Decision, adding: bool) -> Result<()> {
        let set = |list: &mut Vec<String>, typed: &[String], split: fn(&str) -> Vec<String>| {
            if !typed.is_empty() && !adding {
                list.clear();
            }
            list.extend(typed.iter().flat_map(|items| split(items)));
        };
        set(&mut decision.rejected, &self.rejected, split_list);
        if !self.rejected.is_empty() && decision.rejected.is_empty() {
            // See `draft::completed`.
            decision.rejected.push(String::new());
        }
        if adding {
            let added = Vec::from_iter(self.rejected.iter().flat_map(|items| split_list(items)));
            decision.remind_only.retain(|own| !has_item(&added, own));
        }
        set(&mut decision.remind_only, &self.remind_only, split_list);
        for option in self.remind_only.iter().flat_map(|items| split_list(items)) {
            if !has_item(&decision.rejected, &option) {
                decision.rejected.push(option);
            }
        }
        set(&mut decision.constraints, &self.constraints, split_list);
        set(&mut decision.tags, &self.tags, split_list);
        set(&mut decision.aliases, &self.aliases, split_list);
        set(&mut decision.paths, &self.paths, glob::split_list);
        if !self.exempt.is_empty() {
            let mut places = decision.exempt.take().unwrap_or_default();
            set(&mut places, &self.exempt, glob::split_list);
            let is_stated = !places.is_empty();
            places.retain(|place| place != "none");
            decision.exempt = is_stated.then_some(places);
        }
        if !self.ecosystems.is_empty() {
            let stated = decision.ecosystems.iter().flatten();
            let mut names = stated.map(|own| own.name().to_owned()).collect();
            set(&mut names, &self.ecosystems, split_list);
            let parsed = Ecosystem::parse_all(&names).map_err(anyhow::Error::msg)?;
            decision.ecosystems = (!names.is_empty()).then_some(parsed);
        }
        if let Some(reason) = &self.reason {
            decision.reason.clone_from(reason);
        }
        for (typed, field) in [
            (&self.chosen, &mut decision.chosen),
            (&self.project, &mut decision.project),
        ] {
            if let Some(name) = typed {
                *field = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
            }
        }
        decision.enforce = self.enforce.or(decision.enforce);
        Ok(())
    }
}
