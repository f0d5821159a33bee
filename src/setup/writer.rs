//! Adds to one store without overwriting anything, and keeps an account. A dry run keeps only
//! the account.

use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::item::{Effect, Item, Kind};
use crate::agent::settings::section;
use crate::guard::authoring;
use crate::ledger::{self, Ledger};
use crate::store::rule::{Check, Key};
use crate::store::{
    DECISIONS, DOMAINS, Decision, Layer, MANIFEST, Project, RULES, Rule, Status, Store,
};
use crate::sys::json::{self, Object};
use crate::sys::{files, paths};

pub struct Writer<'a> {
    pub project: &'a Project,
    pub layer: Layer,
    pub dry_run: bool,
    /// That one layer, as it was when it was last opened.
    pub store: Store,
    pub items: Vec<Item>,
    /// The wording of each rule in the store, by its name.
    rules: FxHashMap<String, String>,
    ledger: Option<Ledger>,
}

impl<'a> Writer<'a> {
    /// For the user's store if `global`, else for the project's.
    pub fn new(project: &'a Project, global: bool, dry_run: bool) -> Result<Self> {
        let at_home =
            paths::home().is_some_and(|home| paths::real(&home) == paths::real(&project.root));
        let layer = match global || at_home {
            true => Layer::user()?,
            false => project.writable_layer(),
        };
        let mut writer = Self {
            project,
            store: Store::open(Project {
                layers: vec![layer.clone()],
                ..project.clone()
            }),
            layer,
            dry_run,
            rules: FxHashMap::default(),
            items: Vec::new(),
            ledger: None,
        };
        writer.reopen();
        Ok(writer)
    }

    /// Takes in what has been written to the store by other means.
    pub fn reopen(&mut self) {
        self.store = Store::open(self.store.project.clone());
        let rules = self.store.rules().iter();
        self.rules = rules.map(|rule| (rule.name(), wording(rule))).collect();
    }

    /// The manifest as it is now. A broken one is an error.
    pub fn manifest(&self) -> Result<Object> {
        let manifest = json::read(&self.layer.path(MANIFEST)?);
        Ok(manifest.context("nothing was changed")?.unwrap_or_default())
    }

    pub fn edit_manifest(&self, edit: impl FnOnce(&mut Object) -> Result<()>) -> Result<()> {
        if self.dry_run {
            return Ok(());
        }
        let file = self.layer.path(MANIFEST)?;
        // With a manifest, a Chuck store uses only the domains that it lists.
        let unlisted = if file.exists() {
            &[]
        } else {
            self.store.domains()
        };
        json::update(&file, |manifest| {
            for domain in unlisted {
                section(manifest, DOMAINS)?.insert(
                    domain.name.clone(),
                    json!({"rules_file": domain.rules_file}),
                );
            }
            edit(manifest)
        })
        .with_context(|| format!("cannot add to {}", self.project.display(&file)))?;
        Ok(())
    }

    /// `entry` is the domain's entry in the manifest, but for its `rules_file`.
    pub fn add_domain(&mut self, name: &str, mut entry: Object, text: &str) -> Result<()> {
        let rules_file = format!("{DOMAINS}/{}.md", name.to_lowercase());
        let file = self.layer.path(&rules_file)?;
        let known = self
            .store
            .domains()
            .iter()
            .find(|known| known.name.eq_ignore_ascii_case(name));
        if let Some(known) = known
            .map(|known| known.file())
            .transpose()?
            .filter(|known| known.exists())
        {
            self.keep(Kind::Domain, name, &known, None);
            return Ok(());
        }
        entry.insert("rules_file".into(), rules_file.into());
        self.edit_manifest(|manifest| {
            section(manifest, DOMAINS)?
                .entry(name)
                .or_insert(Value::Object(entry));
            Ok(())
        })?;
        self.create(Kind::Domain, name, &file, text)
    }

    /// Adds each rule whose tag is free.
    pub fn add_rules(&mut self, rules: &[Rule]) -> Result<()> {
        let file = self.layer.path(RULES)?;
        let mut new = Vec::new();
        for rule in rules {
            let name = rule
                .tag
                .as_ref()
                .map_or_else(|| rule.text.clone(), |tag| format!("[{tag}]"));
            match self.rules.get(&rule.name()) {
                Some(text) => {
                    let note = (*text != wording(rule))
                        .then(|| "the store words this rule differently".to_owned());
                    self.keep(Kind::Rule, &name, &file, note);
                }
                None => {
                    self.rules.insert(rule.name(), wording(rule));
                    self.report(Effect::Added, Kind::Rule, &name, &file, None);
                    new.push(rule.clone());
                }
            }
        }
        if !self.dry_run && !new.is_empty() {
            authoring::append(&self.layer, &new)?;
        }
        Ok(())
    }

    pub fn decisions(&self) -> &[Decision] {
        self.ledger
            .as_ref()
            .map_or_else(|| self.store.decisions(), Ledger::decisions)
    }

    /// Returns the decision's id, unless this is a dry run.
    pub fn add_decision(&mut self, draft: Decision, note: Option<&str>) -> Result<Option<String>> {
        let (title, status) = (draft.title.clone(), draft.status);
        let note = note
            .or((status == Status::Superseded).then_some("as superseded"))
            .map(str::to_owned);
        let effect = if status == Status::Proposed {
            Effect::Proposed
        } else {
            Effect::Added
        };
        if self.dry_run {
            self.report(
                effect,
                Kind::Decision,
                &title,
                &self.layer.path(DECISIONS)?,
                note,
            );
            return Ok(None);
        }
        let recorded = self.ledger()?.record(draft)?;
        let effect = if recorded.effect == ledger::Effect::Unchanged {
            Effect::Kept
        } else {
            effect
        };
        self.report(
            effect,
            Kind::Decision,
            &title,
            &recorded.decision.file,
            note,
        );
        if let Some(item) = self.items.last_mut() {
            item.id = Some(recorded.decision.id.clone());
        }
        Ok(Some(recorded.decision.id))
    }

    /// Links a superseded decision that names no successor to `new`.
    pub fn link_successor(&mut self, old: &str, new: &str) -> Result<()> {
        let find = |id: &str| self.decisions().iter().find(|decision| decision.id == id);
        let unlinked = find(old)
            .is_some_and(|old| old.status == Status::Superseded && old.superseded_by.is_none());
        // Records that name each other in a ring keep the links made so far.
        let successors =
            std::iter::successors(find(new), |next| find(next.superseded_by.as_deref()?));
        let is_ring = successors
            .take(self.decisions().len())
            .any(|next| next.id == old);
        if unlinked && !is_ring && !self.dry_run {
            self.ledger()?.supersede(old, Some(new))?;
        }
        Ok(())
    }

    pub fn keep(&mut self, kind: Kind, name: &str, file: &Path, note: Option<String>) {
        self.report(Effect::Kept, kind, name, file, note);
    }

    pub fn skip(&mut self, file: &Path, why: impl Into<String>) {
        let name = self.project.display(file);
        self.report(Effect::Skipped, Kind::File, &name, file, Some(why.into()));
    }

    pub fn report(
        &mut self,
        effect: Effect,
        kind: Kind,
        name: &str,
        file: &Path,
        note: Option<String>,
    ) {
        self.items.push(Item {
            effect,
            kind,
            name: name.to_owned(),
            file: self.project.display(file),
            id: None,
            note,
        });
    }

    fn create(&mut self, kind: Kind, name: &str, file: &Path, text: &str) -> Result<()> {
        let is_new =
            file.symlink_metadata().is_err() && (self.dry_run || files::create(file, text)?);
        self.report(
            if is_new { Effect::Added } else { Effect::Kept },
            kind,
            name,
            file,
            None,
        );
        Ok(())
    }

    fn ledger(&mut self) -> Result<&mut Ledger> {
        let ledger = match self.ledger.take() {
            Some(ledger) => ledger,
            None => Ledger::create(self.project, self.layer.clone())?,
        };
        Ok(self.ledger.insert(ledger))
    }
}

/// Whether `store` has `rule`, under its tag, in its words and with each of its checks.
pub fn has_rule(store: &Store, rule: &Rule) -> bool {
    let is_same = |own: &Rule| {
        let mut keys = rule.checks.iter().map(Check::key).chain([Key::Matching]);
        own.name() == rule.name()
            && wording(own) == wording(rule)
            && keys.all(|key| own.values(key) == rule.values(key))
    };
    store.rules().iter().any(is_same)
}

fn wording(rule: &Rule) -> String {
    rule.text.split_whitespace().collect::<Vec<_>>().join(" ")
}
