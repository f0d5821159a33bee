//! One change to what calls guidance up.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::ledger::Ledger;
use crate::remind::{Key, Kind};
use crate::store::{Domain, MANIFEST, Store};
use crate::sys::{self, json};

const MAX_BOOSTS_SHOWN: usize = 5;

/// The manifest's `boost`, in tenths.
pub type Boosts = BTreeMap<String, i32>;

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Change {
    Terms(Terms),
    #[serde(serialize_with = "boost_as_json")]
    Boost(Boosts),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Add,
    Remove,
}

/// Keywords of a domain, or aliases of a decision.
#[derive(Debug, Clone, Serialize)]
pub struct Terms {
    pub action: Action,
    pub target: Key,
    pub terms: Vec<String>,
}

impl Change {
    pub fn id(&self) -> String {
        format!("{:08x}", sys::hash(json!(self).to_string()) as u32)
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Terms(Terms {
                action,
                target,
                terms,
            }) => {
                let verb = if *action == Action::Add {
                    "Add to"
                } else {
                    "Remove from"
                };
                let list = if target.kind == Kind::Domain {
                    "keywords"
                } else {
                    "aliases"
                };
                format!("{verb} the {list} of {}: {}", target.id, terms.join(", "))
            }
            Self::Boost(boosts) => {
                let mut largest = Vec::from_iter(numbers(boosts));
                largest.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
                let shown = largest.iter().take(MAX_BOOSTS_SHOWN);
                let shown = Vec::from_iter(shown.map(|(id, boost)| format!("{id} {boost:+}")));
                let count = sys::text::count(boosts.len(), "item");
                format!(
                    "Set the boost of {count}, the largest being {}",
                    shown.join(", ")
                )
            }
        }
    }

    /// A copy of `store`, in memory, with this change. `None` if it changes nothing.
    pub(super) fn applied_to(&self, store: &Store) -> Option<Store> {
        let (mut domains, mut decisions) = (store.domains().to_vec(), store.decisions().to_vec());
        let mut settings = store.settings.clone();
        let has_changed = match self {
            Self::Terms(own) if own.target.kind == Kind::Domain => {
                let domain = domains
                    .iter_mut()
                    .find(|domain| domain.name == own.target.id)?;
                own.edit(&mut domain.trigger.keywords)
            }
            Self::Terms(own) => {
                let decision = decisions
                    .iter_mut()
                    .find(|decision| decision.id == own.target.id)?;
                own.edit(&mut decision.aliases)
            }
            Self::Boost(boosts) => {
                let boosts = numbers(boosts).map(|(id, boost)| (id.clone(), boost as f32));
                settings.boost.extend(boosts);
                settings.boost != store.settings.boost
            }
        };
        let mut changed = store.with(domains, decisions);
        changed.settings = settings;
        has_changed.then_some(changed)
    }

    /// Edits the file as it is now, so that what anyone changed meanwhile is kept.
    pub fn save(&self, store: &Store) -> Result<()> {
        match self {
            Self::Terms(own) if own.target.kind == Kind::Domain => {
                let domain = store
                    .domains()
                    .iter()
                    .find(|domain| domain.name == own.target.id);
                own.save_keywords(domain.context("the domain is gone")?)
            }
            Self::Terms(own) => Ledger::open(&store.project)?
                .change(&own.target.id, |decision| {
                    _ = own.edit(&mut decision.aliases)
                })
                .map(drop),
            Self::Boost(boosts) => {
                let file = store.project.writable_layer().path(MANIFEST)?;
                let written = json::update(&file, |manifest| {
                    let boosts = numbers(boosts).map(|(id, boost)| (id.clone(), json!(boost)));
                    child(manifest, "boost").map(|object| object.extend(boosts))
                });
                written.map(drop)
            }
        }
    }
}

impl Terms {
    pub fn new(action: Action, target: Key, terms: Vec<String>) -> Self {
        Self {
            action,
            target,
            terms,
        }
    }

    fn save_keywords(&self, domain: &Domain) -> Result<()> {
        let written = json::update(&domain.layer.path(MANIFEST)?, |manifest| {
            let entry = child(manifest, "domains")?
                .entry(&domain.name)
                .or_insert_with(|| json!({"rules_file": domain.rules_file}));
            let entry = entry
                .as_object_mut()
                .context("the domain's entry is not an object")?;
            let keywords = child(entry, "trigger")?
                .entry("keywords")
                .or_insert(Value::Null);
            let mut list: Vec<String> = serde_json::from_value(keywords.clone())
                .unwrap_or_else(|_| domain.trigger.keywords.clone());
            self.edit(&mut list);
            *keywords = json!(list);
            Ok(())
        });
        written.map(drop)
    }

    /// Returns whether that changed it.
    fn edit(&self, list: &mut Vec<String>) -> bool {
        let before = list.len();
        for term in &self.terms {
            let is_term = |own: &String| own.trim().to_lowercase() == term.trim().to_lowercase();
            match self.action {
                Action::Remove => list.retain(|own| !is_term(own)),
                Action::Add if list.iter().any(is_term) => {}
                Action::Add => list.push(term.clone()),
            }
        }
        list.len() != before
    }
}

fn numbers(boosts: &Boosts) -> impl Iterator<Item = (&String, f64)> {
    boosts
        .iter()
        .map(|(id, tenths)| (id, f64::from(*tenths) / 10.0))
}

fn boost_as_json<S: Serializer>(boosts: &Boosts, serializer: S) -> Result<S::Ok, S::Error> {
    json!({"action": "boost", "boost": BTreeMap::from_iter(numbers(boosts))}).serialize(serializer)
}

fn child<'a>(object: &'a mut json::Object, key: &str) -> Result<&'a mut json::Object> {
    let value = object.entry(key).or_insert(Value::Null);
    if value.is_null() {
        *value = json!({});
    }
    value
        .as_object_mut()
        .with_context(|| format!("\"{key}\" in the manifest is not an object"))
}
