//! Bringing other tools' rules and decisions into the store. Their own files stay as they are.

pub mod adr;
mod gist;
pub mod hookify;
pub mod old_tools;
pub mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use serde_json::json;

use self::hookify::Converted;
use self::sources::{Format, Source};
use super::item::Item;
use super::writer::Writer;
use crate::store::{Project, Rule, rules_file};
use crate::sys::json::Object;
use crate::sys::problem::Problem;
use crate::sys::text;

/// Imports `paths`, or with none, whatever is found in the usual places.
pub fn run(project: &Project, paths: &[PathBuf], global: bool, dry_run: bool) -> Result<Vec<Item>> {
    let mut found = Vec::new();
    for path in paths {
        let named = sources::named(project, path)?;
        ensure!(
            !named.is_empty(),
            "{} has no rules file, hookify rule or decision record",
            path.display()
        );
        found.extend(named);
    }
    if paths.is_empty() {
        found = sources::discover(project);
        found.retain(|source| source.personal || !global);
    }
    let mut items = Vec::new();
    for personal in [true, false] {
        let mut writer = Writer::new(project, personal, dry_run)?;
        let mut collections = Vec::new();
        for source in found
            .iter()
            .filter(|source| (source.personal || global) == personal)
        {
            collections.push(import(&mut writer, source)?);
        }
        adr::import(&mut writer, collections)?;
        items.append(&mut writer.items);
    }
    Ok(items)
}

/// Returns the source's decision records, which are added together with those of the others.
fn import(writer: &mut Writer<'_>, source: &Source) -> Result<Vec<adr::Record>> {
    let mut records = Vec::new();
    if source.format == Format::Samples {
        let records = text::count(source.files.len(), "record");
        writer.skip(
            &source.path,
            format!("{records} among tests or samples; name the folder to import them"),
        );
        return Ok(Vec::new());
    }
    for file in &source.files {
        let text = match text::read(file) {
            Ok(text) => text.unwrap_or_default(),
            Err(problem) => {
                writer.skip(file, problem.message);
                continue;
            }
        };
        match source.format {
            Format::Rules => standing_rules(writer, file, &text)?,
            Format::Hookify => hookify_rule(writer, file, &text)?,
            Format::Records | Format::Samples => match adr::read(file, &text) {
                Ok(record) => records.push(record),
                Err(why) => writer.skip(file, why),
            },
        }
    }
    Ok(records)
}

fn standing_rules(writer: &mut Writer<'_>, file: &Path, text: &str) -> Result<()> {
    let (rules, problems) = rules_in(file, text);
    for problem in problems {
        writer.skip(
            file,
            format!("line {}: {}", problem.line.unwrap_or(1), problem.message),
        );
    }
    if rules.is_empty() {
        writer.skip(file, "it has no rules");
    }
    writer.add_rules(&rules)
}

/// The store has one rule a tag, so those that share a tag are joined.
fn rules_in(file: &Path, text: &str) -> (Vec<Rule>, Vec<Problem>) {
    let (parsed, problems) = rules_file::parse(file, text);
    let mut rules: Vec<Rule> = Vec::new();
    let mut places: FxHashMap<String, usize> = FxHashMap::default();
    for rule in parsed {
        let plain_tag = rule.tag.as_ref().filter(|_| rule.checks.is_empty());
        let place = plain_tag.map(|tag| *places.entry(tag.to_uppercase()).or_insert(rules.len()));
        match place.and_then(|place| rules.get_mut(place)) {
            Some(first) => {
                first.text.extend([" ", &rule.text]);
                first.why.extend([" ", &rule.why]);
            }
            None => rules.push(rule),
        }
    }
    (rules, problems)
}

fn hookify_rule(writer: &mut Writer<'_>, file: &Path, text: &str) -> Result<()> {
    match hookify::convert(file, text) {
        Ok(_) if !hookify::is_enabled(text) => writer.skip(file, "it is switched off"),
        Ok(Converted::Rule(rule)) => writer.add_rules(&[*rule])?,
        Ok(Converted::Domain {
            name,
            keywords,
            text,
        }) => {
            let entry = Object::from_iter([("trigger".into(), json!({"keywords": keywords}))]);
            writer.add_domain(&name, entry, &text)?;
        }
        Err(why) => writer.skip(file, format!("{why}; it stays with hookify")),
    }
    Ok(())
}
