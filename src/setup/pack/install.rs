//! Adding a pack to a store, and bringing its later changes in.
//!
//! The store keeps a hash of each part as it came. A part that only the pack has changed since is
//! replaced, one that only the store has changed is kept, and one that both have changed is a conflict.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde_json::Value;

use super::part::{Copy, Key, Part};
use super::{ADDED, Pack};
use crate::guard::sight;
use crate::setup::item::{Effect, Kind};
use crate::setup::native;
use crate::setup::survey::Survey;
use crate::setup::writer::Writer;
use crate::store::{MANIFEST, PACKS};
use crate::sys::json::{self, Object};

/// Where a pack's domains go.
#[derive(Clone, Copy)]
pub enum Placing<'a> {
    Store,
    /// In the instruction files of the folders that use its subject.
    Native(&'a Survey),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A pack that was added before is left alone: what it lacks was taken out on purpose.
    Add,
    /// Adds what the store lacks.
    Restore,
    /// With the side that wins a conflict.
    Update(Option<Side>),
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Side {
    /// Take the pack's version, and lose your edit
    Pack,
    /// Keep your version, until the pack changes that part again
    Local,
}

/// The hashes of one part: as it was added, as the store has it, and as the pack has it.
struct Versions<'a> {
    added: Option<&'a str>,
    local: Option<&'a str>,
    pack: Option<&'a str>,
}

impl Versions<'_> {
    /// What becomes of the store's copy, and a note on that. `None` if there is nothing to say.
    fn outcome(&self, mode: Mode) -> Option<(Effect, Option<&'static str>)> {
        let taken = match (self.local, self.pack) {
            (None, _) => Effect::Added,
            (_, None) => Effect::Removed,
            _ => Effect::Updated,
        };
        let is_same = self.local == self.pack;
        let Mode::Update(side) = mode else {
            self.pack?;
            let note = Some("the store has its own version").filter(|_| !is_same);
            return Some(self.local.map_or((taken, None), |_| (Effect::Kept, note)));
        };
        Some(match side {
            _ if is_same || self.pack == self.added => return None,
            _ if self.local == self.added => (taken, None),
            Some(Side::Pack) => (taken, None),
            Some(Side::Local) => (Effect::Kept, Some("your version stays")),
            None => (
                Effect::Conflict,
                Some(match taken {
                    Effect::Added => "conflict: the pack has a version that the store lacks",
                    Effect::Removed => "conflict: edited here, and removed from the pack",
                    _ => "conflict: changed both here and in the pack",
                }),
            ),
        })
    }
}

impl Pack {
    /// The packs that the store has, as far as their names find them.
    pub fn added(writer: &mut Writer<'_>) -> Result<Vec<Self>> {
        let (manifest, file) = (writer.manifest()?, writer.layer.path(MANIFEST)?);
        let names = manifest.get(ADDED).and_then(Value::as_array);
        let names = names.filter(|names| !names.is_empty());
        let mut packs = Vec::new();
        for name in names
            .context("no pack has been added")?
            .iter()
            .filter_map(Value::as_str)
        {
            match Self::named(name, writer.project)? {
                Some(pack) => packs.push(pack),
                None => {
                    let note = "name its folder: `precept add FOLDER --update`".to_owned();
                    writer.report(Effect::Skipped, Kind::Pack, name, &file, Some(note));
                }
            }
        }
        Ok(packs)
    }

    pub fn add(&self, writer: &mut Writer<'_>, placing: Placing<'_>, mode: Mode) -> Result<()> {
        let (manifest, reported) = (writer.layer.path(MANIFEST)?, writer.items.len());
        let mode = match (self.is_among(&writer.manifest()?), mode) {
            (false, _) => Mode::Restore,
            (true, Mode::Add) => {
                let note =
                    "added before; --update brings in its changes, and --restore what was removed";
                writer.keep(Kind::Pack, &self.name, &manifest, Some(note.into()));
                return Ok(());
            }
            (true, mode) => mode,
        };
        let record = writer.layer.path(PACKS)?;
        let records = json::read(&record).context("nothing was changed")?;
        let (changes, hashes) = self.plan(writer, placing, mode, &records.unwrap_or_default())?;
        if writer.items.len() == reported {
            writer.keep(Kind::Pack, &self.name, &manifest, Some("up to date".into()));
        }
        if writer.dry_run {
            return Ok(());
        }
        for (copy, part) in changes {
            copy.set(writer, part)?;
        }
        json::update(&record, |records| {
            records.insert(self.name.clone(), hashes.into());
            Ok(())
        })?;
        writer.edit_manifest(|manifest| {
            if !self.is_among(manifest) {
                let added = manifest.entry(ADDED).or_insert(Value::Array(Vec::new()));
                let added = added.as_array_mut();
                let added = added.with_context(|| format!("\"{ADDED}\" is not a list"))?;
                added.push(self.name.as_str().into());
            }
            Ok(())
        })?;
        writer.reopen();
        Ok(())
    }

    /// Reports on each part. Returns the copies that are to change, and the pack's new record.
    fn plan(
        &self,
        writer: &mut Writer<'_>,
        placing: Placing<'_>,
        mode: Mode,
        records: &Object,
    ) -> Result<(Changes<'_>, Object)> {
        let record = records.get(&self.name).and_then(Value::as_object);
        let mut parts: Vec<_> = self.parts().map(|part| (part.key(), Some(part))).collect();
        let mut hashes = record.cloned().unwrap_or_default();
        for key in hashes.keys().filter_map(|key| Key::parse(key)) {
            if parts.iter().all(|(own, _)| *own != key) {
                parts.push((key, None));
            }
        }
        let contradicted = self.contradicted(writer);
        let (mut changes, mut needed_domains) = (Changes::new(), Vec::new());
        for (key, part) in parts {
            let (name, is_native) = (key.to_string(), matches!(placing, Placing::Native(_)));
            let copies = match (key.kind, placing) {
                (Kind::Trigger, Placing::Native(_)) => continue,
                (Kind::Domain, Placing::Native(survey)) => {
                    let files = native::targets(writer, self, survey)?;
                    files
                        .iter()
                        .map(|file| Copy::native(&key, file))
                        .collect::<Result<_>>()?
                }
                _ => vec![Copy::in_store(writer, &key, part)?],
            };
            let pack = part
                .map(|part| part.text(is_native))
                .transpose()?
                .map(|text| hash(&text));
            let added = match record {
                Some(record) => record.get(&name).and_then(Value::as_str),
                // Added before hashes were kept: what is missing may be new, or may have been removed.
                None => Some("").filter(|_| key.kind != Kind::Decision),
            };
            let mut others = records.iter().filter(|(pack, _)| **pack != self.name);
            let is_needed = part.is_none()
                && (others.any(|(_, parts)| parts.get(&name).is_some())
                    || key.kind == Kind::Trigger && needed_domains.contains(&key.name));
            let mut is_settled = matches!(mode, Mode::Update(_)) || !hashes.contains_key(&name);
            for copy in copies.into_iter().filter(|_| !is_needed) {
                let local = copy.text.as_deref().map(hash);
                let versions = Versions {
                    added,
                    local: local.as_deref(),
                    pack: pack.as_deref(),
                };
                let Some((mut effect, note)) = versions.outcome(mode) else {
                    continue;
                };
                let mut note = note.map(str::to_owned);
                if let Some(place) = contradicted.get(&key).filter(|_| effect != Effect::Kept) {
                    (effect, note) = (
                        Effect::Skipped,
                        Some(format!("{place} asks for what it forbids")),
                    );
                }
                // A new domain is one item, not two.
                if key.kind != Kind::Trigger || matches!(effect, Effect::Updated | Effect::Conflict)
                {
                    writer.report(effect, key.kind, &copy.label, &copy.file, note);
                }
                match effect {
                    Effect::Added | Effect::Updated | Effect::Removed => {
                        is_settled |= effect == Effect::Added;
                        changes.push((copy, part));
                    }
                    _ => {
                        is_settled &= effect != Effect::Conflict;
                        needed_domains.extend((key.kind == Kind::Domain).then(|| key.name.clone()));
                    }
                }
            }
            match (pack, is_settled) {
                (Some(hash), true) => hashes.insert(name, hash.into()),
                (None, true) => hashes.shift_remove(&name),
                (_, false) => added.and_then(|hash| hashes.insert(name, hash.into())),
            };
        }
        Ok((changes, hashes))
    }

    /// The rules that the project's own instructions contradict, each with the line that does.
    fn contradicted(&self, writer: &Writer<'_>) -> BTreeMap<Key, String> {
        let places = sight::contradictions(writer.project, &self.rules);
        let rules = self
            .rules
            .iter()
            .zip(places)
            .filter(|_| !writer.layer.is_users());
        rules
            .filter_map(|(rule, place)| Some((Part::Rule(rule).key(), place?)))
            .collect()
    }
}

/// Each copy with what takes its place, if anything does.
type Changes<'p> = Vec<(Copy, Option<Part<'p>>)>;

/// What a formatter changes does not count: spacing, escapes, and the signs of lists and emphasis.
fn hash(text: &str) -> String {
    let kept = text
        .chars()
        .filter(|sign| !sign.is_whitespace() && *sign != '\\');
    let plain: String = kept
        .map(|sign| if "*_".contains(sign) { '-' } else { sign })
        .collect();
    format!("{:016x}", crate::sys::hash(plain))
}
