//! One tool call, read once for all the guards: its shell line, its changes and the folders that it touches.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use once_cell::unsync::OnceCell;

use super::change::Change;
use super::edits;
use super::line::Line;
use crate::agent::action::{Action, ToolCall};
use crate::shell::{self, Command, effects, reads};
use crate::store::Project;
use crate::sys;

/// A change, and the place in the shell line of the command that makes it. 0 for a tool's own edit.
pub type Made = (usize, Change);

pub struct Call<'c> {
    pub tool: &'c ToolCall,
    /// The conversation's project.
    pub(super) home: &'c Project,
    has_run: bool,
    line: OnceCell<Line<'c>>,
    changes: OnceCell<Vec<Made>>,
    unquoted: OnceCell<String>,
}

impl<'c> Call<'c> {
    /// A call that is about to run.
    pub fn new(home: &'c Project, tool: &'c ToolCall) -> Self {
        Self {
            tool,
            home,
            has_run: false,
            line: OnceCell::new(),
            changes: OnceCell::new(),
            unquoted: OnceCell::new(),
        }
    }

    pub fn finished(home: &'c Project, tool: &'c ToolCall) -> Self {
        Self {
            has_run: true,
            ..Self::new(home, tool)
        }
    }

    /// Its shell line, or nothing.
    pub(super) fn text(&self) -> &'c str {
        match &self.tool.action {
            Action::Shell { line } => line,
            _ => "",
        }
    }

    /// The line for a quick look: `g"it"` and `\git` both run git.
    pub(super) fn unquoted(&self) -> &str {
        self.unquoted
            .get_or_init(|| self.text().replace(['"', '\'', '\\'], ""))
    }

    pub(super) fn line(&self) -> &Line<'c> {
        self.line.get_or_init(|| match self.has_run {
            true => Line::ended(self.home, self.text()),
            false => Line::new(self.home, self.text()),
        })
    }

    /// The line, if anything has needed it parsed.
    pub(super) fn parsed(&self) -> Option<&Line<'c>> {
        self.line.get()
    }

    /// The commands that are `program` with this subcommand, and are no dry run.
    pub(super) fn commands(&self, program: &str, subcommand: &str) -> Vec<&Command> {
        if !self.unquoted().contains(program) || !self.unquoted().contains(subcommand) {
            return Vec::new();
        }
        let is_it = |command: &&Command| {
            command.program() == program && !command.is_dry_run() && {
                let given = command.arguments();
                given.subcommand() == Some(subcommand) && !given.has("help")
            }
        };
        self.line().script.commands.iter().filter(is_it).collect()
    }

    pub fn commits(&self) -> bool {
        !self.commands("git", "commit").is_empty()
    }

    /// Only what is run or written can break a decision.
    pub fn can_break_decisions(&self) -> bool {
        use Action::{Changes, Message, RecordDecision, Shell};
        matches!(
            self.tool.action,
            Shell { .. } | Changes(_) | Message(_) | RecordDecision
        )
    }

    /// Its changes, with paths counted from the root of `project`.
    pub(super) fn changes(&self, project: &Project) -> Cow<'_, [Made]> {
        match project.root == self.home.root {
            true => Cow::Borrowed(self.changes.get_or_init(|| self.read_changes(self.home))),
            false => Cow::Owned(self.read_changes(project)),
        }
    }

    fn read_changes(&self, project: &Project) -> Vec<Made> {
        let of_edits = |all| edits::of(project, all).into_iter().map(|own| (0, own));
        match &self.tool.action {
            Action::Changes(all) => of_edits(all).collect(),
            Action::Message(message) => of_edits(&message.files).collect(),
            Action::Shell { line } if effects::are_possible(line) => {
                self.line().seen_from(project).changes()
            }
            _ => Vec::new(),
        }
    }

    /// The files and folders that it changes on disk, each with the place of the command that does so.
    pub(super) fn changed(&self) -> Vec<(usize, &Path)> {
        match &self.tool.action {
            Action::Changes(_) => {
                Vec::from_iter(self.tool.action.files().into_iter().map(|file| (0, file)))
            }
            Action::Shell { .. } => {
                let made = self.changes.get_or_init(|| self.read_changes(self.home));
                Vec::from_iter(made.iter().map(|(index, own)| (*index, &*own.location)))
            }
            _ => Vec::new(),
        }
    }

    /// The folders in which it acts, reads or writes.
    pub fn folders(&self) -> Vec<PathBuf> {
        let text = self.text();
        let mut paths: Vec<PathBuf> = match &self.tool.action {
            Action::Message(message) => message.files.iter().map(|own| own.path.clone()).collect(),
            Action::Read(paths) => paths.clone(),
            _ => Vec::from_iter(self.changed().into_iter().map(|(_, file)| file.to_owned())),
        };
        let mut folders = Vec::new();
        let reads_elsewhere = text.contains('/') && reads::are_possible(text);
        if reads_elsewhere || shell::may_change_folder(text) {
            let line = self.line();
            for command in &line.script.commands {
                folders.push(line.acts_in(command));
                let named = reads::of(command).into_iter();
                paths.extend(named.filter_map(|read| line.resolve(command, read)));
            }
        }
        if folders.is_empty() && (paths.is_empty() || !text.is_empty()) {
            folders.push(self.home.cwd.clone());
        }
        // A link in the project may lead to a file that is under other rules.
        let is_linked = |path: &&PathBuf| {
            let mut steps = path.ancestors().take_while(|step| *step != self.home.top());
            path.starts_with(self.home.top()) && steps.any(Path::is_symlink)
        };
        paths.extend(Vec::from_iter(
            paths
                .iter()
                .filter(is_linked)
                .map(|path| sys::paths::real(path)),
        ));
        let is_shell_or_search = !matches!(self.tool.action, Action::Changes(_));
        folders.extend(paths.into_iter().map(|mut path| {
            if !(is_shell_or_search && path.is_dir()) {
                path.pop();
            }
            path
        }));
        folders
    }

    /// The same for the same command or edit, whatever the model says of it.
    pub fn fingerprint(&self) -> u64 {
        sys::hash(match &self.tool.action {
            Action::Shell { line } => format!("{}\0{}", self.home.cwd.display(), line.trim()),
            Action::Other | Action::RecordDecision => {
                self.tool.tool.clone() + &self.tool.input_text()
            }
            action => format!("{action:?}"),
        })
    }
}
