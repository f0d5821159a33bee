//! The audit: what the instruction files and the store say, held against what the project is.
//!
//! `sources` finds the texts, `reading` turns each into claims, and each check in `checks` holds
//! those against the tree and its history. `latest` and `briefing` carry the result into a
//! conversation.

pub mod briefing;
pub mod checks;
pub mod document;
pub mod fix;
pub mod latest;
pub mod reading;
mod skip;
mod sources;
mod watch;

use std::cell::RefCell;

use once_cell::unsync::OnceCell;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::document::{Document, Origin};
use self::fix::Edit;
use self::skip::Skips;
use self::watch::Watch;
use crate::history::History;
use crate::tree::Tree;

use crate::agent::instructions::{Instructions, memory};
use crate::audit::checks::Found;
use crate::learnings::Log;
use crate::state::State;
use crate::store::config::Config;
use crate::store::{Domain, Project, Store};
use crate::sys::finding::Finding;
use crate::sys::git::Repository;
use crate::sys::paths;
use crate::sys::problem::Problem;

#[derive(Debug, Default)]
pub struct Report {
    /// False statements first.
    pub findings: Vec<Finding>,
    /// What could not be judged here, such as history in a shallow clone.
    pub limits: Vec<String>,
    /// The repairs that are certain.
    pub edits: Vec<Edit>,
    /// How many files were read.
    pub files: usize,
    /// What each file that was read is.
    origins: FxHashMap<String, Origin>,
    problems: Vec<Problem>,
    watch: Watch,
}

/// What the checks look at.
pub struct Audit<'a> {
    pub store: &'a Store,
    pub state: &'a State,
    pub config: Config,
    pub tree: Tree,
    pub instructions: Instructions,
    pub documents: Vec<Document>,
    /// Every broken file: in the store, the settings or the instructions.
    pub problems: Vec<Problem>,
    repository: Option<&'a Repository>,
    history: OnceCell<Option<History<'a>>>,
    watch: RefCell<Watch>,
}

/// Whether the project has anything to audit.
pub fn applies(project: &Project) -> bool {
    let has_instructions = Instructions::exist_in(&project.root)
        || project.cwd != project.root && Instructions::exist_in(&project.cwd);
    let has_more = || {
        let folders = sources::ON_DEMAND_FOLDERS.map(|folder| project.root.join(folder));
        folders
            .into_iter()
            .chain(memory::index(&project.cwd))
            .any(|path| path.exists())
    };
    project.own_layer().is_some() || (has_instructions || has_more()) && !is_home(project)
}

/// The instruction files there are the user's, and the folders beneath it are no one project.
fn is_home(project: &Project) -> bool {
    paths::home().is_some_and(|home| paths::real(&home) == paths::real(&project.root))
}

/// Whether listing the folder could turn up an instruction file, at a fair price.
fn is_project(project: &Project) -> bool {
    applies(project) || project.checkout.is_some() && !is_home(project)
}

/// Runs every check.
pub fn run(store: &Store, state: &State) -> Report {
    let project = &store.project;
    if !is_project(project) {
        return Report::default();
    }
    let repository = project.repository();
    let audit = Audit::new(store, state, repository.as_ref());
    let skips = Skips::of(&audit.documents);
    let mut report = Report::default();
    for check in checks::ALL
        .iter()
        .filter(|check| !skips.silence_all(check.name))
    {
        let mut found = Found::new(check);
        (check.run)(&audit, &mut found);
        for (finding, edits) in found.into_findings() {
            if !skips.silence(&finding) {
                report.findings.push(finding);
                report.edits.extend(edits);
            }
        }
    }
    report.findings.sort_by_key(|finding| finding.severity);
    // What is read on demand is too much to watch, but a finding must go once it is mended.
    for finding in &report.findings {
        audit.depend_on_content(&finding.file);
    }
    let origins = audit
        .documents
        .iter()
        .map(|one| (one.file.clone(), one.origin));
    Report {
        limits: audit.limits(),
        files: audit.documents.len(),
        origins: origins.collect(),
        problems: audit.problems,
        watch: audit.watch.into_inner(),
        ..report
    }
}

/// The files of a conversation that starts in the project's working folder.
pub fn instructions(project: &Project) -> Instructions {
    let (root, launch) = (&project.root, &project.cwd);
    match is_project(project) {
        true => instructions_in(&Tree::of(project, project.repository().as_ref()), launch),
        false => Instructions::resolve(root, launch, []).with_memory(root, launch),
    }
}

/// The files that load in a conversation that starts in `launch`, nested ones included.
fn instructions_in(tree: &Tree, launch: &std::path::Path) -> Instructions {
    let listing = tree.paths.iter().map(|entry| entry.path.as_str());
    let private = tree.private_pages.iter().map(String::as_str);
    Instructions::resolve(&tree.root, launch, listing.chain(private))
        .with_memory(&tree.root, launch)
}

impl<'a> Audit<'a> {
    fn new(store: &'a Store, state: &'a State, repository: Option<&'a Repository>) -> Self {
        let tree = Tree::of(&store.project, repository);
        let instructions = instructions_in(&tree, &tree.root);
        let (config, mut problems) = Config::load(store);
        problems.extend(store.problems());
        problems.extend(instructions.problems.iter().cloned());
        let mut documents = sources::documents(&instructions, store, &tree);
        documents
            .par_iter_mut()
            .for_each(|document| _ = document.reading());
        Self {
            store,
            state,
            config,
            documents,
            watch: Watch::of(instructions.consulted.clone()).into(),
            tree,
            instructions,
            problems,
            repository,
            history: OnceCell::new(),
        }
    }

    /// `None` outside git and before the first commit. The first call reads the history.
    pub fn history(&self) -> Option<&History<'a>> {
        let read = || History::of(self.repository?, &self.tree, self.state);
        self.history.get_or_init(read).as_ref()
    }

    /// The text of a file of the project. A change to it makes the audit run again.
    pub fn read(&self, path: &str) -> Option<String> {
        self.depend_on_content(path);
        self.tree.read(path)
    }

    /// Has the audit run again once `path`, which `document` cites, appears or disappears.
    pub fn depend_on(&self, document: &Document, path: &str) {
        if document.severity_without_proof().is_some() {
            self.watch.borrow_mut().presence(self.tree.root.join(path));
        }
    }

    /// Has the audit run again once a file changes, or a folder gains or loses a file.
    pub fn depend_on_content(&self, path: &str) {
        let in_home = || Some(paths::home()?.join(path.strip_prefix("~/")?));
        let path = in_home().unwrap_or_else(|| self.tree.root.join(path));
        self.watch.borrow_mut().content(path);
    }

    /// Where new instructions belong: the first shared file that every conversation loads, or the
    /// AGENTS.md that it only leads to.
    pub fn main_document(&self) -> Option<&Document> {
        let mut shared = self.starting_documents().filter(|one| one.is_shared);
        let first = shared.next()?;
        let fuller =
            shared.find(|one| one.file.ends_with("AGENTS.md") && one.text.len() > first.text.len());
        Some(fuller.unwrap_or(first))
    }

    /// The files that teammates get.
    pub fn shared_documents(&self) -> impl Iterator<Item = &Document> {
        let is_shared = |one: &&Document| one.is_shared && !self.tree.is_ignored(&one.file);
        self.documents.iter().filter(is_shared)
    }

    /// Each Decisions & Learnings log, with its file.
    pub fn logs(&self) -> impl Iterator<Item = (&Document, Log<'_>)> {
        let logs = self
            .instruction_documents()
            .map(|one| (one, Log::parse(&one.text)));
        logs.filter(|(_, log)| log.exists())
    }

    /// The project's active domains, each with its file.
    pub fn own_domains(&self) -> impl Iterator<Item = (&'a Domain, String)> {
        let domains = self.store.domains().iter();
        domains
            .filter(|domain| domain.active && !domain.layer.is_users())
            .filter_map(|domain| Some((domain, self.store.project.display(&domain.file().ok()?))))
    }

    /// The instruction files that every conversation loads.
    pub fn starting_documents(&self) -> impl Iterator<Item = &Document> {
        let documents = self.documents.iter();
        documents.filter(|document| document.origin == Origin::Start)
    }

    /// The files that the agent looks for by name, and their imports.
    pub fn instruction_documents(&self) -> impl Iterator<Item = &Document> {
        self.documents
            .iter()
            .filter(|one| matches!(one.origin, Origin::Start | Origin::Later | Origin::Dormant))
    }

    fn limits(&self) -> Vec<String> {
        let unreadable = self.repository.is_none() && self.store.project.checkout.is_some();
        let limits = [
            (
                self.store.project.checkout.is_none(),
                "This is not a git repository, so deleted files and symbols were not traced.",
            ),
            (
                unreadable,
                "This repository's format cannot be read, so deleted files and symbols were not traced.",
            ),
            (
                self.repository.is_some_and(Repository::is_shallow),
                "This is a shallow clone, so older deletions were not traced.",
            ),
            (
                self.tree.is_sparse,
                "This is a sparse checkout, so symbols, commands and versions were not checked.",
            ),
            (
                !self.tree.is_complete,
                "Not every file could be listed, so paths and globs were not checked.",
            ),
        ];
        let that_hold = limits.into_iter().filter(|(holds, _)| *holds);
        that_hold.map(|(_, limit)| limit.to_owned()).collect()
    }
}
