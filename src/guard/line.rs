//! A shell line placed in a project: where each command runs, and what becomes of the files.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::change::{Change, Content};
use crate::shell::effects;
use crate::shell::effects::Effect;
use crate::shell::git::{self, Branch};
use crate::shell::{Command, Script, reads, sed};
use crate::store::Project;
use crate::sys::git::Checkout;
use crate::sys::{glob, paths};

/// One line is followed into this many files, and through this much text.
const MAX_FILES: usize = 5000;
const MAX_TEXT_BYTES: usize = 64 << 20;
/// A switch of branch is looked for among this many commands.
const MAX_LOOK_BACK: usize = 1000;

pub struct Line<'p> {
    pub project: &'p Project,
    pub script: Rc<Script>,
    start: PathBuf,
    /// For each command, whether it acts where other rules hold. Empty if none does.
    elsewhere: Vec<bool>,
}

impl<'p> Line<'p> {
    /// A line that is about to run in the project's working folder.
    pub fn new(project: &'p Project, text: &str) -> Self {
        Self {
            project,
            script: Rc::new(Script::parse(text)),
            start: project.cwd.clone(),
            elsewhere: Vec::new(),
        }
    }

    /// A line that has run. The client reports the folder in which it ended.
    pub fn ended(project: &'p Project, text: &str) -> Self {
        let mut line = Self::new(project, text);
        if let Some(moved) = line
            .script
            .ends_in
            .as_deref()
            .filter(|moved| moved.is_relative() && line.start.ends_with(moved))
        {
            let steps = moved.components().count();
            line.start = line
                .start
                .ancestors()
                .nth(steps)
                .unwrap_or(&line.start)
                .to_owned();
        }
        line
    }

    /// The same line, with paths counted from another project's root. It is not parsed again.
    pub fn seen_from<'o>(&self, project: &'o Project) -> Line<'o> {
        Line {
            project,
            script: Rc::clone(&self.script),
            start: self.start.clone(),
            elsewhere: Vec::new(),
        }
    }

    /// The same line, of which only the commands that act in such a folder are to be judged.
    pub fn judged_in(mut self, is_ours: impl Fn(&Path) -> bool) -> Self {
        let commands = self.script.commands.iter();
        self.elsewhere = commands.map(|own| !is_ours(&self.acts_in(own))).collect();
        self
    }

    pub fn is_judged(&self, index: usize) -> bool {
        self.elsewhere.get(index) != Some(&true)
    }

    /// The commands that are to be judged, each with its place.
    pub fn judged(&self) -> impl Iterator<Item = (usize, &Command)> {
        let commands = self.script.commands.iter().enumerate();
        commands.filter(|(index, _)| self.is_judged(*index))
    }

    /// The absolute path that a word of the command names, if that can be known.
    pub fn resolve(&self, command: &Command, word: &str) -> Option<PathBuf> {
        let expand = |path: &Path| {
            let from_home = ["~", "$HOME", "${HOME}"]
                .iter()
                .find_map(|home| path.strip_prefix(home).ok());
            let from_root = [
                "$CLAUDE_PROJECT_DIR",
                "${CLAUDE_PROJECT_DIR}",
                "$(git rev-parse --show-toplevel)",
            ]
            .iter()
            .find_map(|root| path.strip_prefix(root).ok());
            match (from_home, from_root) {
                (Some(rest), _) => Some(paths::home()?.join(rest)),
                (_, Some(rest)) => Some(self.project.root.join(rest)),
                _ => (!path.to_string_lossy().starts_with(['$', '`', '<', '>']))
                    .then(|| path.to_owned()),
            }
        };
        let path = expand(&paths::from_client(word))?;
        let whole = if path.has_root() {
            path
        } else {
            self.start
                .join(expand(command.folder.as_ref()?)?)
                .join(path)
        };
        Some(paths::normalize(&whole))
    }

    /// The folder in which the command acts. Where that is unknown, the one in which the line starts.
    pub fn acts_in(&self, command: &Command) -> PathBuf {
        self.resolve(command, ".")
            .unwrap_or_else(|| self.start.clone())
    }

    /// Where the command acts, from the project's root. `None` if that is outside the project.
    pub fn folder(&self, command: &Command) -> Option<String> {
        self.project
            .relative(&self.acts_in(command).to_string_lossy())
    }

    /// The branches that the command at `index` acts on: those that it pushes to, or else the one
    /// that is checked out by then.
    /// `None` stands for a branch with no known name.
    pub fn branch_names(&self, index: usize) -> Vec<Option<String>> {
        let name = |branch| match branch {
            Branch::Named(name) => Some(name),
            Branch::Unknown => None,
            Branch::CheckedOut => {
                let folder = self.acts_in(&self.script.commands[index]);
                Checkout::around(&folder)
                    .or_else(|| self.project.checkout.clone())?
                    .branch()
            }
        };
        self.branches(index).into_iter().map(name).collect()
    }

    pub fn branches(&self, index: usize) -> Vec<Branch> {
        let pushed = git::push_destinations(&self.script.commands[index]);
        let current = |branch| match branch {
            Branch::CheckedOut => self.checked_out(index),
            other => other,
        };
        let branches = pushed.unwrap_or_else(|| vec![Branch::CheckedOut]);
        branches.into_iter().map(current).collect()
    }

    fn checked_out(&self, index: usize) -> Branch {
        let commands = &self.script.commands;
        let folder = self.acts_in(&commands[index]);
        let work_tree = |folder: &Path| {
            let top = folder.ancestors().find(|top| top.join(".git").exists());
            top.map(Path::to_owned)
        };
        let switched = |earlier: &Command| {
            if let Some((added, branch)) = git::new_worktree(earlier) {
                return folder
                    .starts_with(self.resolve(earlier, added)?)
                    .then_some(branch);
            }
            let is_path = |word: &str| {
                self.resolve(earlier, word)
                    .is_some_and(|path| path.exists())
            };
            git::switch(earlier, is_path)
                .filter(|_| work_tree(&self.acts_in(earlier)) == work_tree(&folder))
        };
        let mut earlier = commands[..index].iter().rev().take(MAX_LOOK_BACK);
        earlier.find_map(switched).unwrap_or(Branch::CheckedOut)
    }

    /// The files and folders whose text the command prints or searches.
    pub fn reads(&self, command: &Command) -> Vec<PathBuf> {
        let named = reads::of(command).into_iter();
        let paths = named.filter_map(|read| self.resolve(command, read.path));
        paths.flat_map(|path| self.expand(path)).collect()
    }

    /// The files that the line changes, each with the place of the last command to touch it.
    pub fn changes(&self) -> Vec<(usize, Change)> {
        let mut files = Files {
            project: self.project,
            changes: Vec::new(),
            places: FxHashMap::default(),
            command: 0,
            work: 0,
        };
        for (index, command) in self.script.commands.iter().enumerate() {
            files.command = index;
            let named = |word: &str| {
                self.resolve(command, word)
                    .map(|path| self.expand(path))
                    .unwrap_or_default()
            };
            for effect in effects::of(command) {
                match effect {
                    Effect::Write {
                        path,
                        text,
                        appends,
                    } => named(path)
                        .iter()
                        .for_each(|path| files.write(path, text, appends)),
                    Effect::Remove(path) => named(path)
                        .iter()
                        .for_each(|path| files.set(path, Content::Absent, false)),
                    Effect::Restore { revision: None, .. } => {}
                    Effect::Restore { path, .. } => named(path)
                        .iter()
                        .for_each(|path| files.set(path, Content::Unknown, false)),
                    Effect::Sed {
                        path,
                        scripts,
                        is_extended,
                    } => {
                        for path in named(path) {
                            let edited = files
                                .content(&path)
                                .as_text()
                                .and_then(|text| sed::apply(&scripts, is_extended, text));
                            files.set(&path, edited.map_or(Content::Unknown, Content::text), false);
                        }
                    }
                    Effect::Copy {
                        from,
                        to,
                        into_folder,
                        moves,
                    } => {
                        let Some(to) = self.resolve(command, to) else {
                            continue;
                        };
                        let sources = Some(named(from)).filter(|sources| !sources.is_empty());
                        for from in sources.unwrap_or_else(|| vec![PathBuf::from(from)]) {
                            let name = from.file_name().filter(|_| into_folder || to.is_dir());
                            files.copy(
                                &from,
                                &name.map_or(to.clone(), |name| to.join(name)),
                                moves,
                            );
                        }
                    }
                }
            }
        }
        files.changes
    }

    /// The files of the project that a pattern matches, or else the pattern itself, as the shell has it.
    fn expand(&self, path: PathBuf) -> Vec<PathBuf> {
        let pattern = paths::relative(&self.project.root, &path)
            .filter(|pattern| pattern.contains(['*', '?']));
        let Some(pattern) = pattern else {
            return vec![path];
        };
        let mut found = vec![self.project.root.clone()];
        for part in pattern.split('/') {
            let entries = found
                .iter()
                .filter(|folder| paths::inside(&self.project.root, folder).is_ok())
                .filter_map(|folder| folder.read_dir().ok());
            let matching = entries.flatten().flatten().filter(|entry| {
                let name = entry.file_name().to_string_lossy().into_owned();
                glob::matches_name(part, &name) && (part.starts_with('.') || !name.starts_with('.'))
            });
            found = matching.map(|entry| entry.path()).take(MAX_FILES).collect();
        }
        if found.is_empty() { vec![path] } else { found }
    }
}

/// The disk, with the line's changes so far laid over it.
struct Files<'p> {
    project: &'p Project,
    changes: Vec<(usize, Change)>,
    places: FxHashMap<PathBuf, usize>,
    command: usize,
    work: usize,
}

impl Files<'_> {
    fn content(&mut self, path: &Path) -> Content {
        let content = match self.places.get(path) {
            _ if self.work > MAX_TEXT_BYTES || path.is_relative() => Content::Unknown,
            Some(&place) => self.changes[place].1.new.clone(),
            None => Change::at(self.project, path).old().clone(),
        };
        self.work += content.as_text().map_or(0, str::len);
        content
    }

    fn set(&mut self, path: &Path, content: Content, is_move: bool) {
        if path.starts_with("/dev") || self.changes.len() >= MAX_FILES {
            return;
        }
        let place = *self
            .places
            .entry(path.to_owned())
            .or_insert(self.changes.len());
        if place == self.changes.len() {
            self.changes.push((0, Change::at(self.project, path)));
        }
        let (command, change) = &mut self.changes[place];
        (*command, change.new, change.is_move) = (self.command, content, is_move);
    }

    fn write(&mut self, path: &Path, text: Option<&str>, appends: bool) {
        let content = match (
            text,
            if appends {
                self.content(path)
            } else {
                Content::Absent
            },
        ) {
            (Some(text), Content::Absent) => Content::text(text.to_owned()),
            (Some(text), Content::Text(old)) => Content::text(old + text),
            _ => Content::Unknown,
        };
        self.set(path, content, false);
    }

    fn copy(&mut self, from: &Path, to: &Path, moves: bool) {
        let root = &self.project.root;
        match paths::relative(root, from).filter(|_| from.is_dir()) {
            Some(folder) => {
                for file in crate::tree::files_under(root, &folder).take(MAX_FILES) {
                    let inner = Path::new(&file)
                        .strip_prefix(&folder)
                        .unwrap_or(Path::new(""));
                    self.set(&to.join(inner), Content::Unknown, moves);
                }
            }
            None => {
                let content =
                    Some(self.content(from)).filter(|content| *content != Content::Absent);
                // A file that the line has just written is new wherever it ends up.
                let is_move = moves && !self.places.contains_key(from);
                self.set(to, content.unwrap_or(Content::Unknown), is_move);
            }
        }
        if moves && from.has_root() {
            self.set(from, Content::Absent, false);
        }
    }
}
