//! Bringing other tools' rules and decisions into the store. Their own files stay as they are.

pub mod adr;
pub mod hookify;
mod markdown;
pub mod old_tools;
pub mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use serde_json::json;

use self::hookify::Converted;
use self::sources::{Format, Source};
use super::item::Item;
use super::survey::Survey;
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
        let layer = Writer::new(project, global, dry_run)?.layer;
        found = sources::discover(project, &Survey::for_layer(project, &layer));
        found.retain(|source| source.personal || !global);
    }
    let mut items = Vec::new();
    for personal in [true, false] {
        let mut writer = Writer::new(project, personal, dry_run)?;
        for source in found
            .iter()
            .filter(|source| (source.personal || global) == personal)
        {
            import(&mut writer, source)?;
        }
        items.append(&mut writer.items);
    }
    Ok(items)
}

fn import(writer: &mut Writer<'_>, source: &Source) -> Result<()> {
    let mut records = Vec::new();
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
            Format::Records if !sources::is_markdown(file) => {
                writer.skip(file, "only Markdown records are read")
            }
            Format::Records => match adr::read(
                &file.file_name().unwrap_or_default().to_string_lossy(),
                &text,
            ) {
                Ok(record) => records.push((file.clone(), record)),
                Err(why) => writer.skip(file, why),
            },
        }
    }
    adr::import(writer, records)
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
        Ok(Converted::Rule(rule, uncovered)) => {
            writer.add_rules(&[*rule])?;
            if !uncovered.is_empty() {
                writer.skip(
                    file,
                    format!(
                        "no check covers `{}`, so the rule stays with hookify too",
                        uncovered.join("`, `")
                    ),
                );
            }
        }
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
