//! Packs: a folder with a `chuck-pack.json`, its domains' files, and optionally `rules.md`,
//! `decisions/` and `commands/`. The built-in ones are such folders, carried in the binary.

mod install;
mod part;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use serde_json::Value;

pub use self::install::{Mode, Placing, Side};
use super::survey::Survey;
use crate::store::decision::draft;
use crate::store::{
    COMMANDS, DECISIONS, DOMAINS, Decision, Domain, Project, RULES, Rule, rules_file,
};
use crate::sys::fields::Fields;
use crate::sys::json::{self, Object};
use crate::sys::relative::parent;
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
    decisions: Vec<Decision>,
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
        let folder = project.cwd.join(typed.trim_end_matches(DESCRIPTOR));
        let is_built_in =
            BUILT_IN.get_dir(typed.trim().to_lowercase()).is_some() && is_plain(typed);
        let found = match is_built_in {
            true => None,
            false => Self::at(&folder)?,
        };
        let found = found.map_or_else(|| Self::named(typed, project), |pack| Ok(Some(pack)))?;
        found.with_context(|| {
            let names = BUILT_IN
                .dirs()
                .map(|folder| folder.path().display().to_string());
            format!(
                "\"{typed}\" is neither a pack nor a folder with a {DESCRIPTOR}. The packs are {}",
                names.collect::<Vec<_>>().join(", ")
            )
        })
    }

    /// A built-in pack, or else an installed one.
    fn named(name: &str, project: &Project) -> Result<Option<Self>> {
        let mut built_in = Self::built_in()?.into_iter();
        let installed = paths::inside(
            &project.root,
            format!("node_modules/{PACKAGE_PREFIX}{name}"),
        );
        match (
            built_in.find(|pack| pack.name.eq_ignore_ascii_case(name.trim())),
            installed,
        ) {
            (None, Ok(folder)) => Self::at(&folder),
            (pack, _) => Ok(pack),
        }
    }

    fn at(folder: &Path) -> Result<Option<Self>> {
        let pack =
            (folder.join(DESCRIPTOR).exists()).then(|| Self::in_folder(&paths::normalize(folder)));
        pack.transpose()
            .context("the pack is faulty, so none of it was added")
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        let read = |name: &str| {
            let file = paths::inside(folder, name).ok();
            Ok(text::read(&file.with_context(|| {
                format!("\"{name}\" leads out of the pack")
            })?)?)
        };
        let mut pack = Self::parse(folder, read)?;
        let files = |subfolder: &str, ending: &str| {
            let entries = std::fs::read_dir(folder.join(subfolder))
                .into_iter()
                .flatten();
            let names = entries
                .flatten()
                .flat_map(|entry| entry.file_name().into_string());
            let stems = names.filter_map(|name| Some(name.strip_suffix(ending)?.to_owned()));
            let with_text = |stem: String| {
                let name = format!("{subfolder}/{stem}{ending}");
                ensure!(is_plain(&stem), "\"{name}\" needs a plainer name");
                Ok((stem, read(&name)?.unwrap_or_default()))
            };
            let shown = stems.filter(|stem| !stem.starts_with('.'));
            BTreeSet::from_iter(shown)
                .into_iter()
                .map(with_text)
                .collect::<Result<Vec<_>>>()
        };
        pack.commands = files(COMMANDS, ".md")?;
        for (stem, text) in files(DECISIONS, ".json")? {
            let file = folder.join(DECISIONS).join(stem + ".json");
            pack.decisions.push(decision(&file, &text)?);
        }
        let mut keys = BTreeSet::new();
        for part in pack.parts() {
            ensure!(keys.insert(part.key()), "it has {} twice", part.key().name);
        }
        ensure!(
            !keys.is_empty(),
            "it has no domain, rule, decision or command"
        );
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
            Domain::validate(Fields::new(entry, &file, &problems));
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
            decisions: Vec::new(),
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
        match problems.take().into_iter().chain(faults).next() {
            Some(problem) => Err(problem.into()),
            None => Ok(pack),
        }
    }

    /// The folders whose manifests show the pack's subject in use.
    pub fn homes<'a>(&'a self, survey: &'a Survey) -> BTreeSet<&'a str> {
        let manifests = self
            .packages
            .iter()
            .flat_map(|package| survey.users_of(package));
        let by_file = self.files.iter().flat_map(|file| survey.folders_with(file));
        manifests.map(parent).chain(by_file).collect()
    }

    /// Whether `manifest` records that the pack was added.
    pub fn is_among(&self, manifest: &Object) -> bool {
        let added = manifest.get(ADDED).and_then(Value::as_array);
        added.is_some_and(|added| added.iter().any(|name| *name == *self.name))
    }
}

/// The decision in `text`, completed as one that is recorded by hand would be.
fn decision(file: &Path, text: &str) -> Result<Decision> {
    let problems = RefCell::default();
    let read = Decision::from_json(&json::parse(file, text)?, file, &problems);
    if let Some(problem) = problems.take().into_iter().next() {
        return Err(problem.into());
    }
    let decision = read.context("it is unusable").and_then(draft::completed);
    let decision = decision.with_context(|| file.display().to_string())?;
    ensure!(
        is_plain(&decision.id),
        "{}: \"{}\" cannot be an id",
        file.display(),
        decision.id
    );
    Ok(decision)
}

/// Safe as a file's name and inside a Markdown comment.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.len() <= 80
        && name
            .chars()
            .all(|own| own.is_alphanumeric() || "-_. ".contains(own))
}
