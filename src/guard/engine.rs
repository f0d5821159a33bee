//! Puts one tool call, or a set of changes, before every rule and decision.

use once_cell::unsync::OnceCell;

use super::change::Change;
use super::line::Line;
use super::rejected::Watch;
use super::rejected::index::Index;
use super::rejected::outside;
use super::rejected::uses::{self, Bearing};
use super::rules::progress::Progress;
use super::rules::{Checked, Edited};
use super::violation::{Check, Violation, shown};
use super::{edits, places, weakening};
use crate::agent::action::{Action, EditKind, FileEdit, ToolCall};
use crate::shell;
use crate::shell::{Command, effects};
use crate::state::State;
use crate::store::{DECISIONS, Decision, Enforce, Project, Rule, Store};
use crate::sys::problem::Problem;
use crate::sys::text::MAX_FILE_BYTES;

#[derive(Debug, Default)]
pub struct Verdict {
    pub violations: Vec<Violation>,
    /// The ids of the decisions whose choice the call uses, with no violation.
    pub held: Vec<String>,
    /// Why part of the call was not judged, when a limit is the cause.
    pub skipped: Option<String>,
}

/// Where the full text of a decision comes from, once it has been broken.
pub type Lookup<'a> = &'a (dyn Fn(&Watch) -> Option<Decision> + Sync);

pub struct Guard<'s> {
    pub(super) store: &'s Store,
    pub(super) rules: Vec<Checked<'s>>,
    pub(super) index: Index,
    broken_decisions: Vec<Problem>,
}

impl<'s> Guard<'s> {
    /// Compiles every decision, and touches no state.
    pub fn new(store: &'s Store) -> Self {
        Self {
            index: Index::of(store.active_decisions()),
            ..Self::of_rules(store)
        }
    }

    /// Reads the decisions only when they have changed since the last call.
    pub fn cached(store: &'s Store, state: &State) -> Self {
        let fingerprint = store.decisions_fingerprint();
        let build = || {
            let index = Index::of(store.active_decisions());
            let is_decision = |problem: &&Problem| {
                problem
                    .file
                    .parent()
                    .is_some_and(|folder| folder.ends_with(DECISIONS))
            };
            (
                index,
                store
                    .problems_so_far()
                    .filter(is_decision)
                    .cloned()
                    .collect(),
            )
        };
        let has_decisions = store
            .project
            .layers
            .iter()
            .any(|layer| layer.folder.join(DECISIONS).exists());
        let (index, broken_decisions) = if has_decisions {
            state.cached("guard", fingerprint, build)
        } else {
            Default::default()
        };
        Self {
            index,
            broken_decisions,
            ..Self::of_rules(store)
        }
    }

    /// The standing rules that hold on this branch, and no decisions.
    pub fn of_rules(store: &'s Store) -> Self {
        let branch = OnceCell::new();
        let holds = |rule: &&Rule| {
            rule.enforcement() != Enforce::Off
                && rule.covers_branch(|| branch.get_or_init(|| store.project.branch()).clone())
        };
        Self::with_rules(store, store.rules().iter().filter(holds))
    }

    pub fn with_rules(store: &'s Store, rules: impl IntoIterator<Item = &'s Rule>) -> Self {
        let rules = rules
            .into_iter()
            .filter(|rule| !rule.checks.is_empty())
            .map(Checked::new)
            .collect();
        Self {
            store,
            rules,
            index: Index::default(),
            broken_decisions: Vec::new(),
        }
    }

    pub(super) fn project(&self) -> &'s Project {
        &self.store.project
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.rules
            .iter()
            .flat_map(Checked::problems)
            .chain(self.broken_decisions.iter().cloned())
            .collect()
    }

    /// Judges a call to any tool. `progress` is asked for only if a `Before` command is in the call.
    pub fn judge(&self, call: &ToolCall, progress: &dyn Fn() -> Progress) -> Verdict {
        if self.rules.is_empty() && self.index.is_empty() {
            return Verdict::default();
        }
        let mut verdict = match &call.action {
            Action::Shell { line } => self.judge_command(line, progress),
            Action::Changes(edits) => self.judge_edits(edits),
            Action::Message(message) => self.judge_edits(&message.files),
            Action::RecordDecision => Verdict {
                violations: weakening::in_recording(self.store, call),
                ..Verdict::default()
            },
            _ => Verdict::default(),
        };
        let of_rule = |rule: &Checked| rule.judge_call(self.project(), call);
        verdict
            .violations
            .extend(self.rules.iter().flat_map(of_rule));
        verdict
    }

    fn judge_edits(&self, edits: &[FileEdit]) -> Verdict {
        let mut verdict = Verdict::default();
        let changes = edits::of(self.project(), edits);
        self.add_call_changes(&changes.iter().collect::<Vec<_>>(), &mut verdict);
        let limit = MAX_FILE_BYTES as usize;
        let is_too_long =
            |edit: &FileEdit| matches!(&edit.kind, EditKind::Write(text) if text.len() > limit);
        if edits.iter().any(is_too_long) {
            verdict.skipped = Some(over_limit("the content of a file", limit));
        }
        settle(verdict)
    }

    pub fn judge_command(&self, text: &str, progress: &dyn Fn() -> Progress) -> Verdict {
        let mut verdict = Verdict::default();
        if text.len() > shell::MAX_BYTES {
            return Verdict {
                skipped: Some(over_limit("a command", shell::MAX_BYTES)),
                ..verdict
            };
        }
        let plain = unquoted(text);
        let rules: Vec<&Checked> = self
            .rules
            .iter()
            .filter(|rule| rule.may_stop(&plain))
            .collect();
        let watches = self.index.bearing_on(&[text]);
        let changes_files = effects::are_possible(text);
        if rules.is_empty() && watches.is_empty() && !changes_files && !plain.contains("precept") {
            return verdict;
        }
        let line = Line::new(self.project(), text);
        verdict.violations.extend(rules.iter().flat_map(|rule| {
            [rule.judge_line(&line), rule.judge_before(&line, progress)].concat()
        }));
        for command in &line.script.commands {
            verdict
                .violations
                .extend(weakening::in_command(self.store, command));
            self.add_installs(&line, command, &watches, &mut verdict);
        }
        if changes_files {
            let changes = line.changes();
            self.add_call_changes(
                &changes.iter().map(|(_, change)| change).collect::<Vec<_>>(),
                &mut verdict,
            );
        }
        if line.script.is_over_limit {
            verdict.skipped = Some(
                "Precept checked only part of a command: it is too long or too deeply nested."
                    .into(),
            );
        }
        settle(verdict)
    }

    /// The rejected packages that a command installs, and the rejected tools that it runs.
    fn add_installs(
        &self,
        line: &Line,
        command: &Command,
        watches: &[&Watch],
        verdict: &mut Verdict,
    ) {
        if watches.is_empty() {
            return;
        }
        let Some(folder) = line.folder(command) else {
            return;
        };
        let holds = |watch: &&Watch| {
            places::package_holds(&self.project().root, &watch.paths, &folder)
                || command
                    .words
                    .iter()
                    .any(|word| places::names_part_of(&watch.paths, &word.text))
        };
        let bearings = outside::in_command(watches.iter().copied().filter(holds), command, &folder);
        add_bearings(bearings, "", &|watch| self.decision(watch), verdict);
    }

    fn add_call_changes(&self, changes: &[&Change], verdict: &mut Verdict) {
        for change in changes {
            self.add_change(change, verdict);
            verdict
                .violations
                .extend(weakening::in_change(self.store, change));
        }
        verdict.violations.extend(self.judge_limits(changes));
    }

    pub(super) fn judge_limits(&self, changes: &[&Change]) -> Vec<Violation> {
        self.rules
            .iter()
            .flat_map(|rule| rule.judge_limits(self.project(), changes))
            .collect()
    }

    pub(super) fn add_change(&self, change: &Change, verdict: &mut Verdict) {
        verdict.violations.extend(
            self.rules
                .iter()
                .flat_map(|rule| rule.judge_path(self.project(), change)),
        );
        self.add_content(change, verdict);
    }

    pub(super) fn add_content(&self, change: &Change, verdict: &mut Verdict) {
        if let Some(edited) = Edited::of(change) {
            verdict
                .violations
                .extend(self.rules.iter().flat_map(|rule| rule.judge_text(&edited)));
        }
        let bearings = uses::in_change(&self.index, &self.project().root, change);
        add_bearings(
            bearings,
            &change.path,
            &|watch| self.decision(watch),
            verdict,
        );
    }

    fn decision(&self, watch: &Watch) -> Option<Decision> {
        self.store.decision_at(watch.position)
    }
}

pub(super) fn add_bearings(
    bearings: Vec<Bearing>,
    file: &str,
    lookup: Lookup,
    verdict: &mut Verdict,
) {
    for bearing in bearings {
        if bearing.follows {
            verdict.held.push(bearing.watch.id.clone());
        }
        let Some(decision) = (!bearing.added.is_empty())
            .then(|| lookup(bearing.watch))
            .flatten()
        else {
            continue;
        };
        verdict.violations.extend(bearing.added.iter().map(|used| {
            let option = decision
                .rejected
                .get(used.option)
                .map_or("", String::as_str);
            let fault = format!(
                "`{}` is a use of the rejected option \"{}\".",
                shown(&used.subject),
                shown(option)
            );
            Violation::of_decision(&decision, Check::Rejected, &used.subject, fault)
                .at(file, used.line)
        }));
    }
}

fn settle(mut verdict: Verdict) -> Verdict {
    verdict.held.sort_unstable();
    verdict.held.dedup();
    verdict.held.retain(|id| {
        verdict
            .violations
            .iter()
            .all(|violation| violation.id != *id)
    });
    verdict
}

/// `g"it"` and `\git` both run git.
fn unquoted(line: &str) -> String {
    line.replace(['"', '\'', '\\'], "")
}

fn over_limit(what: &str, bytes: usize) -> String {
    format!(
        "Precept did not check {what} that is over its limit of {} MiB.",
        bytes >> 20
    )
}
