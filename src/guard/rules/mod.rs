//! The checks of standing rules, one file each.
//!
//! A check that needs only the call is a `Judge`. `Before`, `After` and `Also-change` also need to
//! know what has happened so far, which `progress` keeps.

mod after;
mod also_change;
mod before;
pub mod commands;
mod forbid;
mod forbid_code;
mod forbid_read;
mod forbid_text;
mod forbid_tool;
mod freeze;
pub mod limit;
mod max_lines;
mod messages;
mod new_files;
mod output;
pub mod progress;
mod protect;
mod require;
mod require_text;

use std::path::Path;

use once_cell::sync::OnceCell;

use self::commands::Phrase;
use super::change::Change;
use super::line::Line;
use super::message::Message;
use super::violation::{self, Violation};
use crate::agent::action::{Action, MessageKind, ToolCall};
use crate::store::rule::{Audience, Check, Clause, Haystack, Key};
use crate::store::{Project, Rule};
use crate::sys::problem::Problem;
use crate::sys::{glob, paths};

/// One check. Each has a say on some of these, and none on the rest.
#[allow(unused_variables)]
trait Judge: Send + Sync {
    /// A quick look at a line's text, to spare a parse: false only if `line` would find nothing.
    fn may_stop(&self, rule: &Checked, line: &str) -> bool {
        false
    }

    fn line(&self, rule: &Checked, line: &Line) -> Vec<Violation> {
        Vec::new()
    }

    /// A call to any tool, for its name or for what it reads.
    fn call(&self, rule: &Checked, project: &Project, call: &ToolCall) -> Option<Violation> {
        None
    }

    fn message(&self, rule: &Checked, message: &Message) -> Option<Violation> {
        None
    }

    /// A change, for where it is made.
    fn path(&self, rule: &Checked, project: &Project, change: &Change) -> Option<Violation> {
        None
    }

    /// A change under the rule's `Paths`, for what it writes.
    fn text(&self, rule: &Checked, edited: &Edited) -> Vec<Violation> {
        Vec::new()
    }

    /// The changes of one call or diff, together.
    fn changes(&self, rule: &Checked, project: &Project, changes: &[&Change]) -> Option<Violation> {
        None
    }

    /// Every file of the project.
    fn tree(&self, rule: &Checked, files: &[String]) -> Option<Violation> {
        None
    }
}

fn judge_of(check: &Check) -> Option<Box<dyn Judge + '_>> {
    Some(match check {
        Check::Forbid(command) => Box::new(forbid::Forbid(command)),
        Check::ForbidText(pattern) => Box::new(forbid_text::ForbidText(pattern)),
        Check::Protect(globs) => Box::new(protect::Protect(globs)),
        Check::Limit(limit) => Box::new(limit),
        Check::ForbidTool(globs) => Box::new(forbid_tool::ForbidTool(globs)),
        Check::ForbidCode(pattern) => Box::new(forbid_code::ForbidCode(pattern)),
        Check::RequireText(pattern) => Box::new(require_text::RequireText(pattern)),
        Check::MaxLines(count) => Box::new(max_lines::MaxLines(*count)),
        Check::Freeze(globs) => Box::new(freeze::Freeze(globs)),
        Check::NewFiles(globs) => Box::new(new_files::NewFiles(globs)),
        Check::ForbidRead(globs) => Box::new(forbid_read::ForbidRead(globs)),
        Check::Subject(subject) => Box::new(subject),
        Check::RequireMessage(pattern) => Box::new(messages::RequireMessage(pattern)),
        Check::ForbidMessage(pattern) => Box::new(messages::ForbidMessage(pattern)),
        Check::Before(_) | Check::After(_) | Check::AlsoChange(_) => return None,
    })
}

/// A change that has new text, with what the checks of all rules work out from that text.
pub struct Edited<'c> {
    change: &'c Change,
    after: Haystack<'c>,
    /// The old and the new text without comments and strings.
    code: OnceCell<(String, String)>,
}

impl<'c> Edited<'c> {
    pub fn of(change: &'c Change) -> Option<Self> {
        let after = Haystack::new(change.after()?.trim_start_matches('\u{feff}'));
        let code = OnceCell::new();
        Some(Self {
            change,
            after,
            code,
        })
    }
}

/// A rule whose checks are ready to run. Its commands are read when first needed.
pub struct Checked<'r> {
    pub rule: &'r Rule,
    /// The rule's `Branches`, unless those are set aside.
    branches: &'r [String],
    except: OnceCell<Vec<Phrase>>,
    before: OnceCell<Vec<Phrase>>,
    require: OnceCell<Vec<Phrase>>,
}

fn phrases<'c>(commands: impl IntoIterator<Item = &'c Clause>) -> Vec<Phrase> {
    let read = |command: &Clause| Phrase::new(&command.value);
    commands.into_iter().map(read).collect()
}

impl<'r> Checked<'r> {
    pub fn new(rule: &'r Rule) -> Self {
        Self {
            rule,
            branches: &rule.branches,
            except: OnceCell::new(),
            before: OnceCell::new(),
            require: OnceCell::new(),
        }
    }

    pub fn on_any_branch(rule: &'r Rule) -> Self {
        Self {
            branches: &[],
            ..Self::new(rule)
        }
    }

    /// Whether it holds on the branch, which is looked up only if that matters.
    pub fn holds_on(&self, branch: impl FnOnce() -> Option<String>) -> bool {
        self.branches.is_empty() || self.rule.covers_branch(branch)
    }

    /// Whether it holds on a branch that the command at `index` acts on.
    pub fn holds_for(&self, line: &Line, index: usize) -> bool {
        self.branches.is_empty() || {
            let mut names = line.branch_names(index).into_iter();
            names.any(|name| self.holds_on(|| name))
        }
    }

    /// Whether an edit can end one of its successes, or leave something to be done.
    pub fn follows_edits(&self) -> bool {
        !self.rule.require.is_empty() || self.rule.has(Key::AlsoChange)
    }

    fn judges(&self) -> impl Iterator<Item = Box<dyn Judge + 'r>> {
        self.rule.checks.iter().filter_map(judge_of)
    }

    fn except(&self) -> &[Phrase] {
        self.except.get_or_init(|| phrases(&self.rule.except))
    }

    fn before(&self) -> &[Phrase] {
        self.before
            .get_or_init(|| phrases(self.rule.commands(Key::Before)))
    }

    fn require(&self) -> &[Phrase] {
        self.require.get_or_init(|| phrases(&self.rule.require))
    }

    fn broken(&self, key: Key, subject: &str, fault: String) -> Violation {
        Violation::of_rule(self.rule, violation::Check::Rule(key), subject, fault)
    }

    pub fn reads_messages(&self) -> bool {
        self.rule.checks.iter().any(Check::reads_messages)
    }

    /// Whether the line's text could hold a command that `judge_line` or `judge_before` stops.
    pub fn may_stop(&self, line: &str) -> bool {
        self.judges().any(|judge| judge.may_stop(self, line))
            || self.reads_messages() && Message::may_be_in(line)
            || self.may_gate(line)
            || self.may_commit(line)
    }

    /// What the line's commands break, apart from `Before` and from what they do to files.
    pub fn judge_line(&self, line: &Line) -> Vec<Violation> {
        let mut violations: Vec<_> = self
            .judges()
            .flat_map(|judge| judge.line(self, line))
            .collect();
        let commands = &line.script.commands;
        let messages = self.reads_messages().then(|| line.messages());
        for (index, message) in messages.into_iter().flatten() {
            if !self.is_lifted(None, commands, *index) && self.is_in_scope(line, *index) {
                let found = self.judge_message(message).into_iter();
                violations.extend(found.map(|violation| violation.at("", commands[*index].line)));
            }
        }
        violations
    }

    /// `Forbid-tool`, and what a tool other than the shell reads or says.
    pub fn judge_call(&self, project: &Project, call: &ToolCall) -> Vec<Violation> {
        let judge = |judge: Box<dyn Judge + '_>| judge.call(self, project, call);
        let mut violations: Vec<_> = self.judges().filter_map(judge).collect();
        if let Action::Message(given) = &call.action {
            violations.extend(self.judge_message(&Message::of_tool(given)));
        }
        violations
    }

    /// `Subject`, `Require-message` and `Forbid-message`.
    pub fn judge_message(&self, message: &Message) -> Vec<Violation> {
        let is_for_it = self.rule.is_for(match message.kind {
            MessageKind::Commit => Audience::Commit,
            MessageKind::PullRequest => Audience::PullRequest,
        });
        let judges = self.judges().filter(|_| is_for_it);
        judges
            .filter_map(|judge| judge.message(self, message))
            .collect()
    }

    /// `Protect`, `Freeze` and `New-files`.
    pub fn judge_path(&self, project: &Project, change: &Change) -> Vec<Violation> {
        self.judges()
            .filter_map(|judge| judge.path(self, project, change))
            .collect()
    }

    /// `Paths` covers the file, and it is not a store's: the rules file holds the very text that it forbids.
    fn covers_file(&self, path: &str) -> bool {
        let is_store = |folder| folder == ".precept" || folder == ".chuck";
        self.rule.covers_path(path) && !path.split('/').any(is_store)
    }

    /// The name under which `globs` select the file at `place`: from the project's root, through a
    /// link or not, or from `~`.
    fn named_by(
        &self,
        globs: &[String],
        project: &Project,
        place: &Path,
        linked: impl FnOnce() -> Option<String>,
    ) -> Option<String> {
        let selects =
            |path: &String| glob::selects_path(globs, path) && self.rule.covers_path(path);
        let from_home = || {
            let is_from_home = |own: &&String| own.trim_start_matches('!').starts_with("~/");
            let globs: Vec<String> = globs.iter().filter(is_from_home).cloned().collect();
            globs.iter().find(|own| !own.starts_with('!'))?;
            let path = format!("~/{}", paths::relative(&paths::home()?, place)?);
            glob::selects_path(&globs, &path).then_some(path)
        };
        (paths::relative(&project.root, place).filter(selects))
            .or_else(|| linked().filter(selects))
            .or_else(from_home)
    }

    pub fn reads_text(&self) -> bool {
        self.rule.checks.iter().any(Check::reads_text)
    }

    pub fn reads_text_of(&self, path: &str) -> bool {
        self.reads_text() && self.covers_file(path)
    }

    /// `Forbid-text`, `Forbid-code`, `Require-text` and `Max-lines`.
    pub fn judge_text(&self, edited: &Edited) -> Vec<Violation> {
        if !self.reads_text_of(&edited.change.path) {
            return Vec::new();
        }
        self.judges()
            .flat_map(|judge| judge.text(self, edited))
            .collect()
    }

    /// The limits that these changes, made together, would pass.
    pub fn judge_limits(&self, project: &Project, changes: &[&Change]) -> Vec<Violation> {
        self.judges()
            .filter_map(|judge| judge.changes(self, project, changes))
            .collect()
    }

    /// The limits that the tree is already past.
    pub fn judge_counts(&self, files: &[String]) -> Vec<Violation> {
        self.judges()
            .filter_map(|judge| judge.tree(self, files))
            .collect()
    }

    /// Regexes whose syntax is sound but that proved too large to compile.
    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        let of_checks = self
            .rule
            .checks
            .iter()
            .filter_map(|check| Some((check.key(), check.pattern()?)));
        let of_matching = self.rule.matching.iter().map(|own| (Key::Matching, own));
        let failed = of_checks
            .chain(of_matching)
            .filter(|(_, pattern)| pattern.proved_too_large());
        failed.map(|(key, pattern)| {
            let message = format!("{key} is too large to compile, so it is ignored");
            Problem::new(&self.rule.file, Some(pattern.line), message)
        })
    }
}
