//! Packs: a folder with a `chuck-pack.json`, its domains' files, and optionally `rules.md` and
//! `commands/`. The built-in ones are such folders, carried in the binary.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use serde_json::Value;

use super::item::Kind;
use super::native;
use super::survey::{self, Survey};
use super::writer::Writer;
use crate::store::{COMMANDS, DOMAINS, MANIFEST, Project, RULES, Rule, rules_file};
use crate::sys::fields::Fields;
use crate::sys::json::{self, Object};
use crate::sys::{paths, text};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/packs");
const DESCRIPTOR: &str = "chuck-pack.json";
const PACKAGE_PREFIX: &str = "chuck-pack-";
/// The manifest's list of the packs that have been added.
pub const ADDED: &str = "packs";
const MAX_DOMAINS: usize = 200;

pub struct PackDomain {
    pub name: String,
    pub entry: Object,
    pub text: String,
}

pub struct Pack {
    pub name: String,
    pub description: String,
    pub domains: Vec<PackDomain>,
    rules: Vec<Rule>,
    commands: Vec<(String, String)>,
    /// Dependencies and files that show the pack's subject in use.
    packages: Vec<String>,
    files: Vec<String>,
    /// The subfolder that holds such code, where there is one.
    pub folder: Option<String>,
}

impl Pack {
    pub fn built_in() -> Result<Vec<Self>> {
        let load = |folder: &Dir<'_>| {
            let read = |name: &str| {
                let file = BUILT_IN.get_file(folder.path().join(name));
                // A checkout on Windows may have given the files CRLF.
                Ok(file.and_then(|file| Some(file.contents_utf8()?.replace("\r\n", "\n"))))
            };
            Self::parse(folder.path(), read)
        };
        BUILT_IN.dirs().map(load).collect()
    }

    /// The pack that `typed` names: a built-in one, a folder, or an npm package already installed.
    pub fn find(typed: &str, project: &Project) -> Result<Self> {
        let mut built_in = Self::built_in()?;
        if let Some(index) = built_in
            .iter()
            .position(|pack| pack.name.eq_ignore_ascii_case(typed.trim()))
        {
            return Ok(built_in.swap_remove(index));
        }
        let given = project.cwd.join(typed.trim_end_matches(DESCRIPTOR));
        let installed = paths::inside(
            &project.root,
            format!("node_modules/{PACKAGE_PREFIX}{typed}"),
        );
        match [given]
            .into_iter()
            .chain(installed)
            .find(|folder| folder.join(DESCRIPTOR).exists())
        {
            Some(folder) => Self::in_folder(&paths::normalize(&folder)),
            None => {
                let names: Vec<&str> = built_in.iter().map(|pack| pack.name.as_str()).collect();
                bail!(
                    "\"{typed}\" is neither a pack nor a folder with a {DESCRIPTOR}. The packs are {}",
                    names.join(", ")
                )
            }
        }
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        let read = |name: &str| {
            let file = paths::inside(folder, name).ok();
            Ok(text::read(&file.with_context(|| {
                format!("\"{name}\" leads out of the pack")
            })?)?)
        };
        let mut pack = Self::parse(folder, read)?;
        let entries = std::fs::read_dir(folder.join(COMMANDS))
            .into_iter()
            .flatten()
            .flatten();
        let names: BTreeSet<String> = entries
            .flat_map(|entry| entry.file_name().into_string())
            .collect();
        for name in names
            .iter()
            .filter_map(|name| name.strip_suffix(".md"))
            .filter(|name| is_plain(name))
        {
            let text = read(&format!("{COMMANDS}/{name}.md"))?;
            pack.commands
                .extend(text.map(|text| (name.to_owned(), text)));
        }
        Ok(pack)
    }

    /// Reads the whole pack, so that a faulty one is refused before any of it is added.
    fn parse(folder: &Path, read: impl Fn(&str) -> Result<Option<String>>) -> Result<Self> {
        let file = folder.join(DESCRIPTOR);
        let descriptor = json::parse(&file, &read(DESCRIPTOR)?.unwrap_or_default())?;
        let problems = RefCell::default();
        let fields = Fields::new(&descriptor, &file, &problems);
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut domains = Vec::new();
        for (name, entry) in fields
            .nested(DOMAINS)
            .into_iter()
            .flat_map(|domains| domains.object)
        {
            ensure!(
                domains.len() < MAX_DOMAINS,
                "a pack may have at most {MAX_DOMAINS} domains"
            );
            ensure!(
                is_plain(name),
                "{}: \"{name}\" cannot be a domain's name",
                file.display()
            );
            let entry = entry
                .as_object()
                .with_context(|| format!("{}: domain {name} must be an object", file.display()))?;
            let usual = format!("{DOMAINS}/{name}.md");
            let written = entry
                .get("rules_file")
                .and_then(Value::as_str)
                .unwrap_or(&usual);
            // A pack for Chuck names its files from the project that it is installed in.
            let installed = written.split_once(&format!("node_modules/{folder_name}/"));
            let text = read(installed.map_or(written, |(_, own)| own))?;
            domains.push(PackDomain {
                name: name.clone(),
                entry: entry.clone(),
                text: text.with_context(|| {
                    format!(
                        "{}: domain {name}: there is no file \"{written}\"",
                        file.display()
                    )
                })?,
            });
        }
        let (rules, faults) =
            rules_file::parse(&folder.join(RULES), &read(RULES)?.unwrap_or_default());
        let detect = fields.nested("detect");
        let pack = Self {
            name: fields
                .text("name")
                .unwrap_or(&folder_name)
                .trim_start_matches(PACKAGE_PREFIX)
                .to_owned(),
            description: fields.text("description").unwrap_or_default().to_owned(),
            domains,
            rules,
            commands: Vec::new(),
            packages: detect
                .map(|detect| detect.list("packages"))
                .unwrap_or_default(),
            files: detect
                .map(|detect| detect.list("files"))
                .unwrap_or_default(),
            folder: detect
                .and_then(|detect| detect.text("folder"))
                .map(str::to_owned),
        };
        if let Some(problem) = problems.take().into_iter().chain(faults).next() {
            return Err(problem).context("the pack is faulty, so none of it was added");
        }
        ensure!(
            !pack.domains.is_empty() || !pack.rules.is_empty(),
            "{} has no domains, and the pack no rules",
            file.display()
        );
        Ok(pack)
    }

    /// The folders whose manifests show the pack's subject in use.
    pub fn homes<'a>(&'a self, survey: &'a Survey) -> BTreeSet<&'a str> {
        let manifests = self
            .packages
            .iter()
            .flat_map(|package| survey.users_of(package));
        let by_file = self.files.iter().flat_map(|file| survey.folders_with(file));
        manifests
            .map(|manifest| survey::split(manifest).0)
            .chain(by_file)
            .collect()
    }

    /// Adds what the store lacks. A pack that was added before is left alone unless `restore`,
    /// since what is missing from it was taken out on purpose.
    pub fn add(&self, writer: &mut Writer<'_>, placing: Placing<'_>, restore: bool) -> Result<()> {
        if !restore && self.is_among(&writer.manifest()?) {
            let note = format!(
                "added before; `precept add {} --restore` brings back what was removed",
                self.name
            );
            let manifest: PathBuf = writer.layer.path(MANIFEST)?;
            writer.keep(Kind::Pack, &self.name, &manifest, Some(note));
            return Ok(());
        }
        for domain in &self.domains {
            match placing {
                Placing::Native(survey) => native::add(writer, self, domain, survey)?,
                Placing::Store => {
                    writer.add_domain(&domain.name, domain.entry.clone(), &domain.text)?
                }
            }
        }
        writer.add_rules_that_fit(&self.rules)?;
        for (name, text) in &self.commands {
            writer.add_command(name, text)?;
        }
        writer.edit_manifest(|manifest| {
            if !self.is_among(manifest) {
                let added = manifest
                    .entry(ADDED)
                    .or_insert(Value::Array(Vec::new()))
                    .as_array_mut();
                added
                    .with_context(|| format!("\"{ADDED}\" is not a list"))?
                    .push(self.name.as_str().into());
            }
            Ok(())
        })
    }

    /// Whether `manifest` records that the pack was added.
    pub fn is_among(&self, manifest: &Object) -> bool {
        let added = manifest.get(ADDED).and_then(Value::as_array);
        added.is_some_and(|added| added.iter().any(|name| *name == *self.name))
    }
}

/// Where a pack's domains go.
#[derive(Clone, Copy)]
pub enum Placing<'a> {
    Store,
    /// In the instruction files of the folders that use its subject.
    Native(&'a Survey),
}

/// Safe as a file's name and inside a Markdown comment.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.len() <= 80
        && name
            .chars()
            .all(|own| own.is_alphanumeric() || "-_. ".contains(own))
}
