//! One text that the audit reads: an instruction file, or a part of the store.

use std::path::Path;

use once_cell::unsync::OnceCell;
use rustc_hash::FxHashSet;

use super::reading::Reading;
use crate::agent::instructions::{File, Instructions, Loads, RULES_FOLDER, Scope};
use crate::store::{Decision, RULES, Store};
use crate::sys::relative::{extension, parent};
use crate::sys::words::listed;
use crate::sys::{paths, text};

const PROSE_EXTENSIONS: &str = "md mdc markdown txt";
/// An instruction file in one of these is about some other project.
const FOREIGN_FOLDERS: &str = "vendor third_party fixtures __fixtures__ testdata templates archive";
/// The keys of a rule whose values are patterns or things to avoid, not claims.
const PATTERN_KEYS: &str =
    "forbid except before after forbid-text protect limit paths branches enforce";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// An instruction file that every conversation loads.
    Start,
    /// One that loads when some file is touched.
    Later,
    /// One that Claude Code does not load, though other agents may.
    Dormant,
    Store,
}

#[derive(Debug)]
pub struct Document {
    /// From the project's root.
    pub file: String,
    pub text: String,
    pub origin: Origin,
    /// Whether teammates get it too.
    pub is_shared: bool,
    /// The folder that it is about, from which its paths may count.
    pub scope: String,
    /// The file as saved, where `text` is only drawn from it.
    saved: Option<String>,
    reading: OnceCell<Reading>,
    line_starts: OnceCell<Vec<usize>>,
}

impl Document {
    pub fn all(instructions: &Instructions, store: &Store) -> Vec<Self> {
        let mut documents: Vec<Self> = instructions.own().filter_map(Self::of_file).collect();
        documents.extend(Self::of_store(store));
        let mut seen = FxHashSet::default();
        documents.retain(|document| seen.insert(document.file.clone()));
        documents
    }

    pub fn new(file: String, text: String, origin: Origin) -> Self {
        Self {
            file,
            text,
            origin,
            is_shared: true,
            scope: String::new(),
            saved: None,
            reading: OnceCell::new(),
            line_starts: OnceCell::new(),
        }
    }

    fn of_file(file: &File) -> Option<Self> {
        let source = file.source.clone()?;
        let is_prose = extension(&source).is_none_or(|own| listed(PROSE_EXTENSIONS, own));
        let origin = match file.loads {
            Loads::AtStart => Origin::Start,
            Loads::Never(_) => Origin::Dormant,
            _ => Origin::Later,
        };
        if origin != Origin::Start && source.split('/').any(|name| listed(FOREIGN_FOLDERS, name)) {
            return None;
        }
        let folder = match source.split_once(RULES_FOLDER) {
            Some((folder, _)) => folder,
            None => parent(&source).trim_end_matches(".claude"),
        };
        Some(Self {
            is_shared: file.scope == Scope::Project,
            scope: folder.trim_end_matches('/').to_owned(),
            ..Self::new(
                source.clone(),
                file.text.clone().filter(|_| is_prose)?,
                origin,
            )
        })
    }

    fn of_store(store: &Store) -> Vec<Self> {
        let Some(layer) = store.project.own_layer() else {
            return Vec::new();
        };
        let named = |path: &Path| {
            let within = path.starts_with(&layer.folder) || !is_users(store, path);
            paths::relative(&store.project.root, path).filter(|_| within)
        };
        let read = |path: &Path| Some((named(path)?, text::read(path).ok()??));
        let domains = store.domains().iter().filter(|domain| domain.active);
        let files = domains
            .filter_map(|domain| domain.file().ok())
            .chain(store.commands().iter().map(|command| command.file.clone()));
        let mut documents: Vec<Self> = files
            .filter_map(|path| read(&path))
            .map(|(file, text)| Self::new(file, text, Origin::Store))
            .collect();
        if let Some((file, saved)) = layer.path(RULES).ok().and_then(|path| read(&path)) {
            documents.push(Self::drawn_from(file, claims_of_rules(&saved), saved));
        }
        for decision in store.active_decisions() {
            if let Some((file, saved)) = read(&decision.file) {
                documents.push(Self::drawn_from(file, claims_of_decision(decision), saved));
            }
        }
        documents
    }

    fn drawn_from(file: String, text: String, saved: String) -> Self {
        Self {
            saved: Some(saved),
            ..Self::new(file, text, Origin::Store)
        }
    }

    pub fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| Reading::of(&self.text))
    }

    /// The file's own text.
    pub fn saved(&self) -> &str {
        self.saved.as_deref().unwrap_or(&self.text)
    }

    /// Whether lines and columns of `text` are those of the file.
    pub fn is_verbatim(&self) -> bool {
        !self.file.ends_with(".json")
    }

    /// The line of `text`, counted from 1, and the byte within it at `offset`.
    pub fn place_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|start| *start <= offset);
        (line, offset - starts[line - 1])
    }

    /// The line of the file that holds `subject`, which is at `offset` of `text`.
    pub fn line_of(&self, offset: usize, subject: &str) -> usize {
        match self.is_verbatim() {
            true => self.place_of(offset).0,
            false => text::line_at(self.saved(), self.saved().find(subject).unwrap_or(0)),
        }
    }

    /// The text around `offset` on its line, up to a few hundred bytes each way.
    pub fn line_around(&self, offset: usize) -> &str {
        let before = crate::sys::text::tail(&self.text[..offset], 200);
        let after = crate::sys::text::head(&self.text[offset..], 200);
        let start = offset - before.rsplit('\n').next().map_or(0, str::len);
        &self.text[start..offset + after.split('\n').next().map_or(0, str::len)]
    }
}

fn is_users(store: &Store, path: &Path) -> bool {
    let mut layers = store.project.layers.iter();
    layers.any(|layer| layer.is_users() && path.starts_with(&layer.folder))
}

/// The rules file with its patterns blanked and each `Require` marked as code, line for line.
fn claims_of_rules(text: &str) -> String {
    let claim = |line: &str| {
        let (key, value) = line.split_once(':').unwrap_or_default();
        let name = key.trim().to_lowercase();
        match value.strip_prefix(' ') {
            Some(command) if name == "require" && !command.contains('`') => {
                format!("{}`{command}`\n", ".".repeat(key.len() + 1))
            }
            _ if listed(PATTERN_KEYS, &name) => "\n".to_owned(),
            _ => format!("{line}\n"),
        }
    };
    text.lines().map(claim).collect()
}

/// What was rejected, and why, tells of things that need not exist.
fn claims_of_decision(decision: &Decision) -> String {
    let claims = std::iter::once(&decision.title).chain(&decision.constraints);
    claims.map(|claim| format!("{claim}\n\n")).collect()
}
