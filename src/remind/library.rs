//! The guidance of one store, read as it is asked for.

use std::path::PathBuf;

use once_cell::unsync::{Lazy, OnceCell};

use super::archive;
use super::catalog::Catalog;
use super::fulltext::Work;
use super::guidance::{self, Guidance, Key, Kind};
use super::prompt::Literal;
use super::step::Step;
use super::triggers::{self, Scoped};
use crate::state::State;
use crate::store::rule::Remind;
use crate::store::{Domain, Part, Rule, Store};

pub struct Library<'a> {
    pub store: &'a Store,
    pub(super) state: State,
    catalog: OnceCell<Catalog>,
}

/// The stores, other than the conversation's, that apply to `files`.
pub fn packages(store: &Store, files: &[PathBuf]) -> Vec<Store> {
    let mut folders: Vec<_> = files.iter().filter_map(|file| file.parent()).collect();
    folders.retain(|folder| *folder != store.project.cwd);
    folders.dedup();
    let mut stores: Vec<Store> = Vec::new();
    for found in folders.into_iter().filter_map(|folder| store.at(folder)) {
        if found.project.own_layer().is_some()
            && found.settings.enables(Part::Remind)
            && !stores.iter().any(|own| own.project.is_same(&found.project))
        {
            stores.push(found);
        }
    }
    stores
}

impl<'a> Library<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self::with_state(store, State::of(&store.project))
    }

    pub fn with_state(store: &'a Store, state: State) -> Self {
        let catalog = OnceCell::new();
        Self {
            store,
            state,
            catalog,
        }
    }

    pub(super) fn catalog(&self) -> &Catalog {
        self.catalog
            .get_or_init(|| Catalog::load(self.store, &self.state))
    }

    pub(super) fn loaded_catalog(&self) -> Option<&Catalog> {
        self.catalog.get()
    }

    /// A part of the catalog with this `version`, if that is enough for `step` and is still cached.
    pub(super) fn catalog_for_call(&self, version: u64, step: &Step) -> Option<Catalog> {
        if !step.request.is_empty() {
            return None;
        }
        let scoped = match step.files.is_empty() {
            true => Scoped::default(),
            false => Scoped::load(self.store, &self.state),
        };
        Catalog::for_call(&self.state, version, scoped)
    }

    pub(super) fn standing_rules(&self) -> impl Iterator<Item = &'a Rule> + use<'a> {
        rules(self.store, Remind::Always)
    }

    /// The rules that are sent with their paths, and have one of `files` among them.
    pub(super) fn rules_for(&self, files: &[PathBuf]) -> Vec<&'a Rule> {
        if files.is_empty() {
            return Vec::new();
        }
        let covers = |rule: &&Rule| {
            let from_base = |file: &PathBuf| self.store.project.path_for(&rule.file, file);
            files
                .iter()
                .filter_map(from_base)
                .any(|path| rule.covers_path(&path))
        };
        rules(self.store, Remind::Paths).filter(covers).collect()
    }

    /// GLOBAL and the `always_on` domains, less those that `prompt` rules out.
    pub(super) fn standing_domains(&self, prompt: Option<&Literal<'_>>) -> Vec<Guidance> {
        let is_vetoed = |domain| prompt.is_some_and(|prompt| triggers::is_vetoed(domain, prompt));
        let mut domains: Vec<&Domain> = triggers::sendable(self.store)
            .filter(|domain| domain.is_standing() && !is_vetoed(domain))
            .collect();
        domains.sort_by_key(|domain| (!domain.is_global(), domain.priority));
        domains
            .into_iter()
            .filter_map(Guidance::of_domain)
            .collect()
    }

    /// The domain, decision or archived entry that `key` names, as the files have it now.
    pub(super) fn guidance(&self, key: &Key) -> Option<Guidance> {
        match key.kind {
            Kind::Domain => Guidance::of_domain(self.domain(key)?),
            Kind::Decision => {
                let position = self.catalog().item(key)?.position;
                Some(Guidance::of_decision(&self.store.decision_at(position)?))
            }
            Kind::Archive => {
                let entries = archive::entries(&self.store.project).0.into_iter();
                entries
                    .map(|entry| entry.guidance)
                    .find(|own| own.key == *key)
            }
            _ => None,
        }
    }

    /// A document becomes its best sections. A domain with triggers does so only if it must.
    pub(super) fn shortened(&self, whole: Guidance, work: &Work) -> Guidance {
        let Some(domain) = self.domain(&whole.key) else {
            return whole;
        };
        let file = domain.file().map(|file| self.store.project.display(&file));
        let lead = format!(
            "{}, in part. All of it is in {}:",
            guidance::heading_of(domain),
            file.unwrap_or_default()
        );
        let excerpt = whole.excerpt(
            &lead,
            domain.text().unwrap_or_default(),
            &work.terms(),
            &self.state,
        );
        match domain.is_document() {
            true => excerpt,
            false => Guidance {
                shorter: Some(Box::new(excerpt)),
                ..whole
            },
        }
    }

    fn domain(&self, key: &Key) -> Option<&'a Domain> {
        let mut domains = triggers::sendable(self.store);
        domains.find(|domain| key.kind == Kind::Domain && domain.name == key.id)
    }
}

/// The rules that apply on this branch, and are sent at this `moment`.
fn rules(store: &Store, moment: Remind) -> impl Iterator<Item = &Rule> {
    let branch = Lazy::new(|| store.project.branch());
    let rules = store.rules().iter();
    rules.filter(move |rule| rule.reminding() == moment && rule.covers_branch(|| branch.clone()))
}
