//! Rules on one topic: an entry in the manifest and its Markdown file.

use std::path::{Component, Path, PathBuf};

use once_cell::sync::OnceCell;

use super::project::Layer;
use crate::sys::fields::Fields;
use crate::sys::problem::Problem;
use crate::sys::relative;
use crate::sys::{paths, text};

/// The domain that goes with every prompt.
pub const GLOBAL: &str = "GLOBAL";
const DEFAULT_PRIORITY: i64 = 5;
/// A shorter text has too few words to show its subject.
const MIN_DOCUMENT_BYTES: usize = 300;

#[derive(Debug, Clone, Default)]
pub struct Trigger {
    pub keywords: Vec<String>,
    /// Whether typos and related words count.
    pub fuzzy: bool,
    /// `operator` is `AND`.
    pub needs_all: bool,
    /// Globs from `paths` and `file_types`. Touching a matching file sends the domain.
    pub paths: Vec<String>,
    /// Globs from `git_branch`. On a matching branch the domain is sent.
    pub branches: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Domain {
    pub name: String,
    pub description: String,
    pub trigger: Trigger,
    pub exclude_keywords: Vec<String>,
    /// Lower goes first.
    pub priority: i64,
    pub active: bool,
    pub always_on: bool,
    pub layer: Layer,
    /// As the manifest gives it, or as found in `domains/`.
    pub rules_file: String,
    text: OnceCell<Result<String, Problem>>,
}

impl Domain {
    /// A domain with no manifest entry: its name is its keyword.
    pub fn new(name: &str, rules_file: String, layer: &Layer) -> Self {
        Self {
            name: name.to_owned(),
            description: String::new(),
            trigger: Trigger {
                fuzzy: true,
                ..Trigger::default()
            },
            exclude_keywords: Vec::new(),
            priority: DEFAULT_PRIORITY,
            active: true,
            always_on: false,
            layer: layer.clone(),
            rules_file,
            text: OnceCell::new(),
        }
    }

    /// Reports what is wrong with an entry of a manifest.
    pub fn validate(entry: Fields<'_>) {
        Self::from_manifest("", entry, &Layer::default());
    }

    pub(super) fn from_manifest(name: &str, entry: Fields<'_>, layer: &Layer) -> Self {
        let rules_file = match entry.text("rules_file") {
            Some(file) => file.replace('\\', "/"),
            None => ["domains/", &name.to_lowercase(), ".md"].concat(),
        };
        let plain = Self::new(name, rules_file, layer);
        Self {
            description: entry.text("description").unwrap_or_default().to_owned(),
            trigger: entry
                .nested("trigger")
                .map_or(plain.trigger.clone(), read_trigger),
            exclude_keywords: entry.list("exclude_keywords"),
            priority: entry
                .get("priority", "a whole number", serde_json::Value::as_i64)
                .unwrap_or(DEFAULT_PRIORITY),
            active: entry
                .text("state")
                .is_none_or(|state| state.eq_ignore_ascii_case("active")),
            always_on: entry.flag("always_on").unwrap_or(false),
            ..plain
        }
    }

    pub fn is_global(&self) -> bool {
        self.name == GLOBAL
    }

    /// Whether it is sent whatever the prompt is about.
    pub fn is_standing(&self) -> bool {
        self.is_global() || self.always_on
    }

    /// Whether it is known by its text alone: the manifest describes it, and gives it no trigger.
    pub fn is_document(&self) -> bool {
        let Trigger {
            keywords,
            paths,
            branches,
            ..
        } = &self.trigger;
        [keywords, paths, branches].iter().all(|own| own.is_empty())
            && !self.description.is_empty()
            && self
                .text()
                .is_ok_and(|text| text.len() >= MIN_DOCUMENT_BYTES)
    }

    /// Where `rules_file` points, unchecked: in the store, or else a document in the project.
    pub(super) fn location(&self) -> PathBuf {
        let in_store = self.layer.folder.join(&self.rules_file);
        if self.rules_file.starts_with("domains/") {
            return in_store;
        }
        // Outside the store, a manifest may name only documents: never `.env` or a key.
        let is_document = relative::is_document(&self.rules_file);
        let beside = self
            .layer
            .folder
            .parent()
            .map(|root| root.join(&self.rules_file));
        beside
            .filter(|beside| is_document && !in_store.exists() && beside.exists())
            .unwrap_or(in_store)
    }

    /// The rules file, if it is safe to read.
    pub fn file(&self) -> Result<PathBuf, Problem> {
        let written = paths::from_client(&self.rules_file);
        let downward =
            |step: Component<'_>| matches!(step, Component::Normal(_) | Component::CurDir);
        if !self.layer.is_users() && !written.components().all(downward) {
            return Err(self.problem(
                "is refused: give a path from the store or the project's root, without \"..\"",
            ));
        }
        self.layer.admit(self.location())
    }

    /// The rules, trimmed. Read on first use.
    pub fn text(&self) -> Result<&str, &Problem> {
        let read = || {
            let text = text::read(&self.file()?)?.ok_or_else(|| self.problem("does not exist"))?;
            Ok(text.trim().to_owned())
        };
        self.text.get_or_init(read).as_deref()
    }

    fn problem(&self, fault: &str) -> Problem {
        let manifest = self.layer.folder.join(Path::new(super::MANIFEST));
        let message = format!(
            "domain {}: rules_file \"{}\" {fault}",
            self.name, self.rules_file
        );
        Problem::new(&manifest, None, message)
    }
}

fn read_trigger(trigger: Fields<'_>) -> Trigger {
    let globs = |key: &str| trigger.globs(key).into_iter();
    let by_type = globs("file_types").map(|kind| match kind.contains(['*', '/']) {
        true => vec![kind],
        // "ts" and ".ts" are extensions, "Dockerfile" and "package.json" names.
        false
            if kind.starts_with(char::is_uppercase)
                || kind.find('.').is_some_and(|dot| dot > 0) =>
        {
            vec![format!("*.{kind}"), kind]
        }
        false => vec![format!("*.{}", kind.trim_start_matches('.'))],
    });
    let needs_all = trigger.get("operator", "OR or AND", |value| {
        match value.as_str()?.trim().to_uppercase().as_str() {
            "AND" => Some(true),
            "OR" => Some(false),
            _ => None,
        }
    });
    Trigger {
        keywords: trigger.list("keywords"),
        fuzzy: trigger.flag("fuzzy").unwrap_or(true),
        needs_all: needs_all.unwrap_or(false),
        paths: globs("paths").chain(by_type.flatten()).collect(),
        branches: globs("git_branch").collect(),
    }
}
