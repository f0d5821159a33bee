//! The checks of standing rules, one file each.
//!
//! A check that needs only the call is a `Judge`. `Before`, `After` and `Also-change` also need to
//! know what has happened so far, which `progress` keeps.

mod after;
mod before;
pub mod commands;
mod forbid;
mod forbid_text;
pub mod limit;
pub mod progress;
mod protect;

use once_cell::sync::OnceCell;

use self::commands::Phrase;
use super::change::Change;
use super::line::Line;
use super::violation::{self, Violation};
use crate::store::rule::{Check, Clause, Haystack, Key};
use crate::store::{Project, Rule};
use crate::sys::problem::Problem;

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

    /// A change, for where it is made.
    fn path(&self, rule: &Checked, project: &Project, change: &Change) -> Option<Violation> {
        None
    }

    fn reads_text(&self) -> bool {
        false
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
        Check::ForbidTool(_)
        | Check::ForbidCode(_)
        | Check::RequireText(_)
        | Check::MaxLines(_)
        | Check::Freeze(_)
        | Check::NewFiles(_)
        | Check::ForbidRead(_)
        | Check::Subject(_)
        | Check::RequireMessage(_)
        | Check::ForbidMessage(_) => return None,
        Check::Before(_) | Check::After(_) | Check::AlsoChange(_) => return None,
    })
}

/// A change that has new text, with what the checks of all rules work out from that text.
pub struct Edited<'c> {
    change: &'c Change,
    after: Haystack<'c>,
}

impl<'c> Edited<'c> {
    pub fn of(change: &'c Change) -> Option<Self> {
        let after = Haystack::new(change.after()?.trim_start_matches('\u{feff}'));
        Some(Self { change, after })
    }
}

/// A rule whose checks are ready to run. Its commands are read when first needed.
pub struct Checked<'r> {
    pub rule: &'r Rule,
    except: OnceCell<Vec<Phrase>>,
    before: OnceCell<Vec<Phrase>>,
    require: OnceCell<Vec<Phrase>>,
}

fn phrases<'c>(commands: impl IntoIterator<Item = &'c Clause>) -> Vec<Phrase> {
    let read = |command: &Clause| Phrase::read(&command.value);
    commands.into_iter().flat_map(read).collect()
}

impl<'r> Checked<'r> {
    pub fn new(rule: &'r Rule) -> Self {
        Self {
            rule,
            except: OnceCell::new(),
            before: OnceCell::new(),
            require: OnceCell::new(),
        }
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

    /// Whether the line's text could hold a command that `judge_line` or `judge_before` stops.
    pub fn may_stop(&self, line: &str) -> bool {
        self.judges().any(|judge| judge.may_stop(self, line)) || self.may_gate(line)
    }

    /// What the line's commands break, apart from `Before` and from what they do to files.
    pub fn judge_line(&self, line: &Line) -> Vec<Violation> {
        self.judges()
            .flat_map(|judge| judge.line(self, line))
            .collect()
    }

    /// `Protect`, `Freeze` and `New-files`.
    pub fn judge_path(&self, project: &Project, change: &Change) -> Vec<Violation> {
        self.judges()
            .filter_map(|judge| judge.path(self, project, change))
            .collect()
    }

    pub fn reads_text_of(&self, path: &str) -> bool {
        // The rules file holds the very text that it forbids.
        let is_in_store = || {
            path.split('/')
                .any(|folder| folder == ".precept" || folder == ".chuck")
        };
        self.judges().any(|judge| judge.reads_text())
            && self.rule.covers_path(path)
            && !is_in_store()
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
