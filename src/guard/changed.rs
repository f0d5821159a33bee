//! Which files have changed by the time that a command runs: earlier in its line, in the work tree
//! or on the branch. Git is asked only when a rule needs to know.

use std::path::Path;

use once_cell::unsync::OnceCell;

use super::call::Made;
use super::line::Line;
use super::rules::Checked;
use crate::shell::Command;
use crate::store::Project;
use crate::sys::words::listed;
use crate::sys::{glob, paths, relative};
use crate::{manifest, tree};

const PAPERWORK: &str = "AUTHORS CHANGELOG CODEOWNERS COPYING LICENSE NOTICE README .gitignore";
/// Git is asked whether it ignores so many of one call's files. Any further one counts as code.
const MAX_IGNORED: usize = 20;
/// The `git add` of a commit is looked for among this many commands.
const MAX_LOOK_BACK: usize = 200;

/// Whether tests and builds may depend on the file: not on prose, pictures or an agent's own files.
pub fn is_code(project: &Project, file: &Path) -> bool {
    let is_tooling = |folder: &str| matches!(folder, ".git" | ".claude" | ".precept" | ".chuck");
    let path = project
        .rooted_at(project.top())
        .relative(&file.to_string_lossy());
    path.is_some_and(|path| {
        let name = relative::file_name(&path);
        let is_for_build = manifest::is_manifest(&path) || name == "CMakeLists.txt";
        let is_prose = relative::is_document(&path) && !is_for_build || listed(PAPERWORK, name);
        tree::search::is_code(&path) && !is_prose && !path.split('/').any(is_tooling)
    })
}

/// Whether any of the files is code that git does not ignore.
pub fn has_code<'f>(project: &Project, files: impl IntoIterator<Item = &'f Path>) -> bool {
    let is_ignored = |file: &Path| {
        let checkout = project.checkout.as_ref();
        // Only the closing slash tells git that what has been removed may have been a folder.
        checkout
            .is_some_and(|git| git.ignores(file) || !file.exists() && git.ignores(&file.join("")))
    };
    let code = files.into_iter().filter(|file| is_code(project, file));
    code.enumerate()
        .any(|(count, file)| count >= MAX_IGNORED || !is_ignored(file))
}

/// The files that git sees as changed, from the project's root.
pub struct Worktree<'p> {
    project: &'p Project,
    /// Each with whether it is staged.
    uncommitted: OnceCell<Vec<(String, bool)>>,
    committed: OnceCell<Vec<String>>,
}

impl<'p> Worktree<'p> {
    pub fn of(project: &'p Project) -> Self {
        Self {
            project,
            uncommitted: OnceCell::new(),
            committed: OnceCell::new(),
        }
    }

    /// The files that differ from the default branch, committed or not.
    pub fn on_branch(&self) -> impl Iterator<Item = &str> {
        let uncommitted = self.uncommitted().iter().map(|(path, _)| path);
        let committed = std::iter::once_with(|| self.committed()).flatten();
        uncommitted.chain(committed).map(String::as_str)
    }

    fn uncommitted(&self) -> &[(String, bool)] {
        self.uncommitted.get_or_init(|| {
            let status = "--no-optional-locks status --porcelain -z --no-renames -uall";
            let file = |entry: &str| {
                let path = self.local(entry.get(3..)?)?;
                Some((path, !entry.starts_with([' ', '?'])))
            };
            self.ask(status).split('\0').filter_map(file).collect()
        })
    }

    fn committed(&self) -> &[String] {
        self.committed.get_or_init(|| {
            let repository = self.project.repository();
            let Some((_, tip)) = repository.and_then(|own| own.default_branch()) else {
                return Vec::new();
            };
            let listed = self.ask(&format!(
                "diff --name-only -z --no-renames --no-relative {tip}...HEAD"
            ));
            let paths = listed.split_terminator('\0');
            paths.filter_map(|path| self.local(path)).collect()
        })
    }

    fn ask(&self, arguments: &str) -> String {
        let checkout = self.project.checkout.as_ref();
        let answer = checkout.and_then(|checkout| checkout.run(arguments.split(' ')).ok());
        answer.unwrap_or_default()
    }

    fn local(&self, from_top: &str) -> Option<String> {
        paths::relative(&self.project.root, &self.project.top().join(from_top))
    }
}

/// What has changed, as each command of a line that is about to run will find it.
pub struct Changed<'l> {
    pub line: &'l Line<'l>,
    pub worktree: Worktree<'l>,
    /// What the line itself changes, but for the writes of required commands.
    made: Vec<&'l Made>,
}

impl<'l> Changed<'l> {
    pub fn before(line: &'l Line<'l>, made: &'l [Made], rules: &[Checked]) -> Self {
        let counts =
            |(index, _): &&Made| !rules.iter().any(|rule| rule.requires_writer(line, *index));
        Self {
            line,
            worktree: Worktree::of(line.project),
            made: made.iter().filter(counts).collect(),
        }
    }

    /// The changes that these commands of the line make.
    pub fn made_by(&self, commands: std::ops::Range<usize>) -> impl Iterator<Item = &'l Made> {
        let made = self.made.iter().copied();
        made.filter(move |(index, _)| commands.contains(index))
    }

    /// The files that have changed on the branch by the command at `index`.
    pub fn on_branch(&self, index: usize) -> impl Iterator<Item = &str> {
        let made = self.made_by(0..index).map(|(_, change)| &*change.path);
        made.chain(std::iter::once_with(|| self.worktree.on_branch()).flatten())
    }

    /// The files that the command at `index` would commit. `None` if it is no commit.
    pub fn in_commit(&self, index: usize) -> Option<Vec<&str>> {
        let commands = &self.line.script.commands;
        let is_git = |command: &Command, verb| {
            command.program() == "git" && command.arguments().subcommand() == Some(verb)
        };
        is_git(&commands[index], "commit").then_some(())?;
        let earlier = commands[..index].iter().rev().take(MAX_LOOK_BACK);
        let adders = earlier.filter(|command| is_git(command, "add") || is_git(command, "rm"));
        let mut added: Vec<String> = Vec::new();
        for command in adders.chain([&commands[index]]) {
            let given = command.arguments();
            let named = &given.leading()[1..];
            if named.is_empty() && given.has("a all A u update") {
                added.push(String::new());
            }
            added.extend(named.iter().map(|word| {
                let place = self.line.resolve(command, word);
                let path = place.and_then(|own| self.line.project.relative(&own.to_string_lossy()));
                path.unwrap_or_default()
            }));
        }
        let is_added = |path: &str| {
            let names = |own: &String| {
                Path::new(path).starts_with(own)
                    || own.contains('*') && glob::matches_path(own, path)
            };
            added.iter().any(names)
        };
        let made = self
            .made_by(0..index)
            .map(|(_, change)| (&change.path, false));
        let on_disk = self
            .worktree
            .uncommitted()
            .iter()
            .map(|(path, is_staged)| (path, *is_staged));
        let files = on_disk
            .chain(made)
            .filter(|(path, is_staged)| *is_staged || is_added(path));
        Some(files.map(|(path, _)| path.as_str()).collect())
    }
}
