//! Puts one tool call before every rule and decision.

use std::borrow::Cow;
use std::path::Path;

use once_cell::sync::OnceCell;

use super::call::{Call, Made};
use super::change::Change;
use super::changed::Changed;
use super::line::Line;
use super::rejected::Watch;
use super::rejected::index::Index;
use super::rejected::outside;
use super::rejected::uses::{self, Usage};
use super::rulebook::{Area, Guards};
use super::rules::progress::Progress;
use super::rules::{Checked, Edited};
use super::violation::{Check, Violation, shown};
use super::{places, weakening};
use crate::agent::action::{Action, EditKind, FileEdit, ToolCall};
use crate::shell::{self, Command};
use crate::store::{Decision, Enforce, Project, Rule, Store};
use crate::sys;
use crate::sys::problem::Problem;
use crate::sys::text::MAX_FILE_BYTES;

#[derive(Debug, Default)]
pub struct Verdict {
    pub violations: Vec<Violation>,
    /// The ids of the decisions whose choice the call uses, with no violation.
    pub held: Vec<String>,
    /// Why part of the call was not judged.
    pub skipped: Option<String>,
}

/// Where the full text of a decision comes from, once it has been broken.
pub type Lookup<'a> = &'a (dyn Fn(&Watch) -> Option<Decision> + Sync);

/// The rules and decisions whose globs start at one folder.
pub struct Guard<'s> {
    pub(super) store: &'s Store,
    /// The store's project, with that folder as its root.
    pub(super) project: Cow<'s, Project>,
    pub(super) rules: Vec<Checked<'s>>,
    pub(super) index: Index,
    /// `None` if no other rulebook holds anywhere that is touched.
    pub(super) area: Option<Area<'s>>,
    /// No other guard of its rulebook starts nearer, so it is the one to watch over the stores' own files.
    pub(super) is_nearest: bool,
    /// The one that is checked out.
    pub(super) branch: OnceCell<Option<String>>,
}

impl Guards<'_> {
    /// `progress` is asked for only if a `Before` command is in the call.
    pub fn judge(&self, call: &Call, progress: &dyn Fn() -> Progress) -> Verdict {
        let mut whole = Verdict::default();
        for guard in &self.all {
            let verdict = guard.judge_call(call, progress);
            whole
                .violations
                .extend(self.named(guard, verdict.violations));
            whole.held.extend(verdict.held);
            whole.skipped = whole.skipped.or(verdict.skipped);
        }
        settle(whole)
    }

    /// With their files named from the conversation's root, and not from the guard's.
    pub(super) fn named(&self, guard: &Guard, mut violations: Vec<Violation>) -> Vec<Violation> {
        if guard.project.root != self.home.root {
            for violation in violations.iter_mut().filter(|own| !own.file.is_empty()) {
                violation.rename(self.home.display(&guard.project.root.join(&violation.file)));
            }
        }
        violations
    }
}

impl<'s> Guard<'s> {
    /// `root` is where the globs of `rules` start.
    pub(super) fn at(
        store: &'s Store,
        root: &Path,
        rules: impl IntoIterator<Item = &'s Rule>,
    ) -> Self {
        let is_on = |rule: &&Rule| !rule.checks.is_empty() && rule.enforcement() != Enforce::Off;
        Self {
            store,
            project: match root == store.project.root {
                true => Cow::Borrowed(&store.project),
                false => Cow::Owned(store.project.rooted_at(root)),
            },
            rules: rules.into_iter().filter(is_on).map(Checked::new).collect(),
            index: Index::default(),
            area: None,
            is_nearest: true,
            branch: OnceCell::new(),
        }
    }

    /// To try rules out: they hold on any branch, and even when they are off.
    pub fn with_rules(store: &'s Store, rules: impl IntoIterator<Item = &'s Rule>) -> Self {
        Self {
            rules: rules.into_iter().map(Checked::on_any_branch).collect(),
            ..Self::at(store, &store.project.root, [])
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.index.is_empty()
    }

    pub(super) fn covers(&self, path: &Path) -> bool {
        self.area.is_none_or(|area| area.covers(path))
    }

    /// The rules that hold on the branch that is checked out.
    pub(super) fn rules_here(&self) -> impl Iterator<Item = &Checked<'s>> + Clone {
        let branch = || self.branch.get_or_init(|| self.project.branch()).clone();
        self.rules.iter().filter(move |rule| rule.holds_on(branch))
    }

    /// The call's line, in which the commands of other rulebooks' folders are left to those.
    pub(super) fn line(&self, call: &Call) -> Line<'_> {
        let line = call.line().seen_from(&self.project);
        match self.area {
            Some(area) => line.judged_in(|folder| area.covers(folder)),
            None => line,
        }
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.rules.iter().flat_map(Checked::problems).collect()
    }

    pub fn judge(&self, call: &ToolCall, progress: &dyn Fn() -> Progress) -> Verdict {
        settle(self.judge_call(&Call::new(&self.project, call), progress))
    }

    pub fn judge_command(&self, text: &str, progress: &dyn Fn() -> Progress) -> Verdict {
        self.judge(&ToolCall::shell(text), progress)
    }

    fn judge_call(&self, call: &Call, progress: &dyn Fn() -> Progress) -> Verdict {
        let mut verdict = Verdict::default();
        // An empty store may still be edited so as to hide the rules of one above it.
        let may_hide = self.is_nearest && self.project.layers.len() > 1;
        if self.is_empty() && !may_hide {
            return verdict;
        }
        let branch = match &call.tool.action {
            Action::Message(message) => message.branch.as_ref(),
            _ => None,
        };
        let on_named = |rule: &&Checked| rule.holds_on(|| branch.cloned());
        let rules: Vec<&Checked> = match branch {
            Some(_) => self.rules.iter().filter(on_named).collect(),
            None => self.rules_here().collect(),
        };
        let of_rule = |rule: &&Checked| rule.judge_call(&self.project, call.tool);
        verdict.violations.extend(rules.iter().flat_map(of_rule));
        match &call.tool.action {
            Action::Shell { line } if line.len() > shell::MAX_BYTES => {
                verdict.skipped = Some(over_limit("a command", shell::MAX_BYTES));
            }
            Action::Shell { .. } => self.add_line(call, progress, &mut verdict),
            Action::Changes(edits) => self.add_edits(call, edits, &rules, &mut verdict),
            Action::Message(message) => self.add_edits(call, &message.files, &rules, &mut verdict),
            Action::RecordDecision if self.is_nearest => verdict
                .violations
                .extend(weakening::in_recording(self.store, call.tool)),
            _ => {}
        }
        verdict
    }

    fn add_edits(
        &self,
        call: &Call,
        edits: &[FileEdit],
        rules: &[&Checked],
        verdict: &mut Verdict,
    ) {
        self.add_changes(&call.changes(&self.project), rules, None, verdict);
        let limit = MAX_FILE_BYTES as usize;
        let is_too_long =
            |edit: &FileEdit| matches!(&edit.kind, EditKind::Write(text) if text.len() > limit);
        if edits.iter().any(is_too_long) {
            verdict.skipped = Some(over_limit("the content of a file", limit));
        }
    }

    fn add_line(&self, call: &Call, progress: &dyn Fn() -> Progress, verdict: &mut Verdict) {
        let may_stop = |rule: &&Checked| rule.may_stop(call.unquoted());
        let rules: Vec<&Checked> = self.rules.iter().filter(may_stop).collect();
        let watches = self.index.named_in(&[call.text()]);
        let changes = call.changes(&self.project);
        let may_weaken = self.is_nearest && call.unquoted().contains("precept");
        if !(rules.is_empty() && watches.is_empty() && changes.is_empty()) || may_weaken {
            let line = self.line(call);
            let changed = Changed::before(&line, &changes, &self.rules);
            for rule in rules {
                verdict.violations.extend(rule.judge_line(&line));
                verdict
                    .violations
                    .extend(rule.judge_before(&changed, progress));
                verdict.violations.extend(rule.judge_commit(&changed));
            }
            for (_, command) in line.judged() {
                if may_weaken {
                    let questions = weakening::in_command(self.store, command);
                    verdict.violations.extend(questions);
                }
                self.add_installs(&line, command, &watches, verdict);
            }
            let all: Vec<&Checked> = self.rules.iter().collect();
            self.add_changes(&changes, &all, Some(&line), verdict);
        }
        let unread = call.parsed().and_then(|line| line.script.unread());
        verdict.skipped = unread.or(verdict.skipped.take());
    }

    /// The rejected packages that a command installs, and the rejected tools that it runs.
    fn add_installs(
        &self,
        line: &Line,
        command: &Command,
        watches: &[&Watch],
        verdict: &mut Verdict,
    ) {
        let Some(folder) = watches.first().and_then(|_| line.folder(command)) else {
            return;
        };
        let holds = |watch: &&Watch| {
            places::package_holds(&self.project.root, &watch.paths, &folder)
                || command
                    .words
                    .iter()
                    .any(|word| places::names_part_of(&watch.paths, &word.text))
        };
        let usages = outside::in_command(watches.iter().copied().filter(holds), command, &folder);
        add_usages(usages, "", &|watch| self.decision(watch), verdict);
    }

    /// `line` is the one that makes the changes, whose commands may each be on another branch.
    fn add_changes(
        &self,
        changes: &[Made],
        rules: &[&Checked],
        line: Option<&Line>,
        verdict: &mut Verdict,
    ) {
        let own = changes.iter().filter(|(_, own)| self.covers(&own.location));
        for (index, change) in own.clone() {
            let holds = |rule: &&Checked| line.is_none_or(|line| rule.holds_for(line, *index));
            let rules = rules.iter().copied().filter(holds);
            for rule in rules.clone() {
                let found = rule.judge_path(&self.project, change);
                if !found.is_empty() && !line.is_some_and(|line| rule.lets_write(line, *index)) {
                    verdict.violations.extend(found);
                }
            }
            self.add_content_by(rules, change, verdict);
            if self.is_nearest {
                let questions = weakening::in_change(self.store, change);
                verdict.violations.extend(questions);
            }
        }
        let changes: Vec<&Change> = own.map(|(_, change)| change).collect();
        for rule in self.rules_here().filter(|_| !changes.is_empty()) {
            let found = rule.judge_limits(&self.project, &changes);
            verdict.violations.extend(found);
        }
    }

    pub(super) fn add_content(&self, change: &Change, verdict: &mut Verdict) {
        self.add_content_by(self.rules_here(), change, verdict);
    }

    fn add_content_by<'r>(
        &self,
        rules: impl Iterator<Item = &'r Checked<'r>>,
        change: &Change,
        verdict: &mut Verdict,
    ) {
        if let Some(edited) = Edited::of(change) {
            let found = rules.flat_map(|rule| rule.judge_text(&edited));
            verdict.violations.extend(found);
        }
        let usages = uses::in_change(&self.index, &self.project.root, change);
        add_usages(usages, &change.path, &|watch| self.decision(watch), verdict);
    }

    fn decision(&self, watch: &Watch) -> Option<Decision> {
        self.store.decision_at(watch.position)
    }
}

pub(super) fn add_usages(usages: Vec<Usage>, file: &str, lookup: Lookup, verdict: &mut Verdict) {
    for usage in usages {
        if usage.uses_choice {
            verdict.held.push(usage.watch.id.clone());
        }
        let Some(decision) = usage.added.first().and_then(|_| lookup(usage.watch)) else {
            continue;
        };
        verdict.violations.extend(usage.added.iter().map(|used| {
            let option = decision.rejected.get(used.option);
            let option = shown(option.map_or("", String::as_str));
            let subject = shown(&used.subject);
            let fault = format!("`{subject}` is a use of the rejected option \"{option}\".");
            Violation {
                topic: sys::hash(option),
                ..Violation::of_decision(&decision, Check::Rejected, &subject, fault)
                    .at(file, used.line)
            }
        }));
    }
}

fn settle(mut verdict: Verdict) -> Verdict {
    verdict.held.sort_unstable();
    verdict.held.dedup();
    let violations = &verdict.violations;
    verdict
        .held
        .retain(|id| violations.iter().all(|violation| violation.id != *id));
    verdict
}

fn over_limit(what: &str, bytes: usize) -> String {
    format!(
        "Precept did not check {what} that is over its limit of {} MiB.",
        bytes >> 20
    )
}
