//! The parts of a pack, and the copy of each that a store holds.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Pack, PackDomain, is_plain};
use crate::agent::settings::section;
use crate::guard::authoring::Revision;
use crate::setup::item::Kind;
use crate::setup::native;
use crate::setup::writer::Writer;
use crate::store::{COMMANDS, DECISIONS, DOMAINS, Decision, MANIFEST, RULES, Rule};
use crate::sys::json::Object;
use crate::sys::{files, text};

#[derive(Clone, Copy)]
pub enum Part<'p> {
    Domain(&'p PackDomain),
    /// A domain's entry in the manifest, which is edited apart from its text.
    Trigger(&'p PackDomain),
    Rule(&'p Rule),
    Decision(&'p Decision),
    Command(&'p str, &'p str),
}

/// What tells a part from the others, in a pack and in a store.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub kind: Kind,
    pub name: String,
}

const KINDS: [(Kind, &str); 5] = [
    (Kind::Domain, "domain"),
    (Kind::Trigger, "trigger"),
    (Kind::Rule, "rule"),
    (Kind::Decision, "decision"),
    (Kind::Command, "command"),
];

impl Key {
    pub fn parse(written: &str) -> Option<Self> {
        let (word, name) = written.split_once(' ')?;
        let &(kind, _) = KINDS.iter().find(|(_, own)| *own == word)?;
        let name = name.to_owned();
        (kind == Kind::Rule || is_plain(&name)).then_some(Self { kind, name })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = KINDS.iter().find(|(kind, _)| *kind == self.kind);
        write!(out, "{} {}", word.map_or("", |(_, word)| word), self.name)
    }
}

impl Pack {
    pub(super) fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let domains = self.domains.iter();
        (domains.flat_map(|domain| [Part::Domain(domain), Part::Trigger(domain)]))
            .chain(self.rules.iter().map(Part::Rule))
            .chain(self.decisions.iter().map(Part::Decision))
            .chain(
                self.commands
                    .iter()
                    .map(|(name, text)| Part::Command(name, text)),
            )
    }
}

impl Part<'_> {
    pub fn key(self) -> Key {
        let (kind, name) = match self {
            Self::Domain(domain) => (Kind::Domain, domain.name.clone()),
            Self::Trigger(domain) => (Kind::Trigger, domain.name.clone()),
            Self::Rule(rule) => (Kind::Rule, rule.name()),
            Self::Decision(decision) => (Kind::Decision, decision.id.clone()),
            Self::Command(name, _) => (Kind::Command, name.to_owned()),
        };
        Key { kind, name }
    }

    /// What is written to the store, or with `is_native` to an instruction file.
    pub fn text(self, is_native: bool) -> Result<String> {
        Ok(match self {
            Self::Domain(domain) if is_native => native::body(domain),
            Self::Domain(domain) => domain.text.clone(),
            Self::Trigger(domain) => trigger_text(&domain.entry),
            Self::Rule(rule) => rule.render(),
            Self::Decision(decision) => serde_json::to_string_pretty(decision)? + "\n",
            Self::Command(_, text) => text.to_owned(),
        })
    }
}

fn trigger_text(entry: &Object) -> String {
    let mut entry = entry.clone();
    entry.shift_remove("rules_file");
    let mut entry = Value::Object(entry);
    entry.sort_all_objects();
    entry.to_string()
}

/// The place of a part in a store, and what is there.
pub struct Copy {
    pub key: Key,
    /// What people call it.
    pub label: String,
    pub file: PathBuf,
    /// In the form of `Part::text`. `None` if the store lacks it.
    pub text: Option<String>,
    is_native: bool,
}

impl Copy {
    pub fn in_store(writer: &Writer<'_>, key: &Key, part: Option<Part>) -> Result<Self> {
        let (name, store) = (&key.name, &writer.store);
        let (label, file, text) = match key.kind {
            Kind::Rule => {
                let own = store.rules().iter().find(|rule| rule.name() == *name);
                let named = if let Some(Part::Rule(rule)) = part {
                    Some(rule)
                } else {
                    own
                };
                let label = named
                    .filter(|rule| rule.tag.is_none())
                    .map(|rule| rule.text.clone());
                (
                    label.unwrap_or(format!("[{name}]")),
                    writer.layer.path(RULES)?,
                    own.map(Rule::render),
                )
            }
            Kind::Decision => {
                let is_twin = |own: &&Decision| match part {
                    Some(Part::Decision(new)) => {
                        own.title.eq_ignore_ascii_case(&new.title) && own.paths == new.paths
                    }
                    _ => false,
                };
                let all = || store.decisions().iter();
                let own = all()
                    .find(|own| own.id == *name)
                    .or_else(|| all().find(is_twin));
                let usual = writer.layer.path(format!("{DECISIONS}/{name}.json"))?;
                let text = match own {
                    Some(own) => Some(Part::Decision(own).text(false)?),
                    // A file that is broken, or has another id, is still somebody's.
                    None => text::read(&usual)?,
                };
                (
                    name.clone(),
                    own.map_or(usual, |own| own.file.clone()),
                    text,
                )
            }
            Kind::Trigger => {
                let manifest = writer.manifest()?;
                let entry = manifest
                    .get(DOMAINS)
                    .and_then(|all| all.get(name)?.as_object());
                (
                    format!("the entry of {name}"),
                    writer.layer.path(MANIFEST)?,
                    entry.map(trigger_text),
                )
            }
            Kind::Domain => {
                let own = store
                    .domains()
                    .iter()
                    .find(|own| own.name.eq_ignore_ascii_case(name));
                let file = match own {
                    Some(own) => own.file()?,
                    None => writer.layer.path(domain_file(name))?,
                };
                (name.clone(), file.clone(), text::read(&file)?)
            }
            _ => {
                let file = writer.layer.path(format!("{COMMANDS}/{name}.md"))?;
                (format!("*{name}"), file.clone(), text::read(&file)?)
            }
        };
        Ok(Self {
            key: key.clone(),
            label,
            file,
            text,
            is_native: false,
        })
    }

    /// A domain's section of an instruction file.
    pub fn native(key: &Key, file: &Path) -> Result<Self> {
        let whole = text::read(file)?.unwrap_or_default();
        Ok(Self {
            key: key.clone(),
            label: key.name.clone(),
            file: file.to_owned(),
            text: native::section(&whole, &key.name).map(str::to_owned),
            is_native: true,
        })
    }

    /// Makes it the same as `part`, or removes it.
    pub fn set(&self, writer: &Writer<'_>, part: Option<Part>) -> Result<()> {
        let name = &self.key.name;
        let text = part.map(|part| part.text(self.is_native)).transpose()?;
        match (self.key.kind, part) {
            _ if self.is_native => {
                let change = |old: Option<&str>| {
                    Ok(native::with_section(
                        old.unwrap_or(""),
                        name,
                        text.as_deref(),
                    ))
                };
                files::update(&self.file, change).map(drop)
            }
            (_, Some(Part::Rule(rule))) => {
                Revision::replacing(writer.layer.clone(), rule.clone()).save()
            }
            (Kind::Rule, _) => {
                let mut own = writer
                    .store
                    .rules()
                    .iter()
                    .filter(|rule| rule.name() == *name);
                own.try_for_each(|rule| {
                    Revision::removing(writer.layer.clone(), rule.clone()).save()
                })
            }
            (Kind::Trigger, _) => writer.edit_manifest(|manifest| {
                let domains = section(manifest, DOMAINS)?;
                if let Some(Part::Trigger(domain)) = part {
                    let known = domains
                        .get(name)
                        .and_then(|old| old.get("rules_file"))
                        .cloned();
                    let mut entry = domain.entry.clone();
                    entry.insert(
                        "rules_file".into(),
                        known.unwrap_or(domain_file(name).into()),
                    );
                    domains.insert(name.clone(), entry.into());
                } else {
                    domains.shift_remove(name);
                }
                Ok(())
            }),
            _ => match text {
                Some(text) => files::update(&self.file, |_| Ok(text)).map(drop),
                None => Ok(fs_err::remove_file(&self.file)?),
            },
        }
    }
}

fn domain_file(name: &str) -> String {
    format!("{DOMAINS}/{}.md", name.to_lowercase())
}
