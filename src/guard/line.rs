//! A shell line placed in a project: where each command runs, and which files its words name.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::message::Message;
use crate::shell::git::{self, Branch};
use crate::shell::{self, Command, Script, find, reads};
use crate::store::Project;
use crate::sys::git::Checkout;
use crate::sys::{glob, paths};
use crate::tree::Walk;

/// One line is followed into this many files.
pub(super) const MAX_FILES: usize = 5000;
/// A switch of branch is looked for among this many commands.
const MAX_LOOK_BACK: usize = 1000;

pub struct Line<'p> {
    pub project: &'p Project,
    pub script: Rc<Script>,
    start: PathBuf,
    /// For each command, whether it acts where other rules hold. Empty if none does.
    elsewhere: Vec<bool>,
    messages: OnceCell<Vec<(usize, Message)>>,
}

impl<'p> Line<'p> {
    /// A line that is about to run in the project's working folder.
    pub fn new(project: &'p Project, text: &str) -> Self {
        Self {
            project,
            script: Rc::new(Script::parse(text)),
            start: project.cwd.clone(),
            elsewhere: Vec::new(),
            messages: OnceCell::new(),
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
            messages: OnceCell::new(),
        }
    }

    /// The same line, of which only the commands that act in such a folder are to be judged.
    pub fn judged_in(mut self, is_ours: impl Fn(&Path) -> bool) -> Self {
        let commands = self.script.commands.iter();
        self.elsewhere = commands.map(|own| !is_ours(&self.acts_in(own))).collect();
        self
    }

    /// What its commits and pull requests say, each with the place of its command.
    pub fn messages(&self) -> &[(usize, Message)] {
        let read = |index| Some((index, Message::of_command(self, index)?));
        self.messages
            .get_or_init(|| (0..self.script.commands.len()).filter_map(read).collect())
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
            if let Ok(rest) = path.strip_prefix(shell::START) {
                return Some(self.start.join(rest));
            }
            let from_root = ["$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}"]
                .iter()
                .find_map(|root| path.strip_prefix(root).ok());
            match (from_home, from_root) {
                (Some(rest), _) => Some(paths::home()?.join(rest)),
                (_, Some(rest)) => Some(
                    paths::launch_folder()
                        .unwrap_or_else(|| self.project.top().to_owned())
                        .join(rest),
                ),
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
        named.flat_map(|path| self.named(command, path)).collect()
    }

    /// The files that a word of the command stands for.
    pub(super) fn named(&self, command: &Command, word: &str) -> Vec<PathBuf> {
        if !word.ends_with(find::FOUND) {
            let path = self.resolve(command, word);
            return path.map(|path| self.expand(path)).unwrap_or_default();
        }
        let Some((finder, search)) = find::Search::behind(&self.script.commands, command) else {
            return Vec::new();
        };
        let root = &self.project.root;
        let mut found = Vec::new();
        for &written in &search.starts {
            let start = self.resolve(finder, written);
            let Some(start) = start.and_then(|start| paths::relative(root, &start)) else {
                continue;
            };
            let entries = Walk::beneath(root, &start).map(|(path, _)| path);
            let entries = entries.filter(|path| {
                let inner = path
                    .strip_prefix(&start)
                    .unwrap_or(path)
                    .trim_start_matches('/');
                search.finds(written, inner, &root.join(path))
            });
            found.extend(entries.take(MAX_FILES + 1).map(|path| root.join(path)));
        }
        found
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
