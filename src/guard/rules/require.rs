//! `Require`: whether a command that a rule asks for has succeeded.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Checked;
use super::commands::Phrase;
use super::output::{self, Shows};
use super::progress::{self, Run, Step};
use crate::agent::action::{Outcome, Status};
use crate::guard::line::Line;
use crate::shell::{Script, Shown};
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::{self, glob};

/// What `Progress` calls a requirement. Rules that ask for the same command in one place share it.
pub(super) fn requirement(root: &Path, required: &str) -> u64 {
    sys::hash(format!("{}\0{required}", progress::place(root)))
}

/// As `requirement`, for the command at `index`. What runs outside the project counts only there.
pub(super) fn requirement_at(line: &Line, index: usize, required: &Phrase) -> u64 {
    let is_inside = line.folder(&line.script.commands[index]).is_some();
    requirement(&line.project.root, &required.typed) ^ u64::from(!is_inside)
}

impl Checked<'_> {
    /// Whether the line's text could hold a required command.
    pub fn may_require(&self, line: &str) -> bool {
        self.require().iter().any(|phrase| phrase.may_be_in(line))
    }

    pub fn is_required(&self, line: &Line, index: usize) -> bool {
        let mut required = self.require().iter();
        required.any(|phrase| phrase.is_done_by(&line.script.commands, index))
    }

    /// Whether what the command at `index` writes comes from a required command.
    pub fn requires_writer(&self, line: &Line, index: usize) -> bool {
        let mut sources = line.script.commands[index].fed_by.clone().chain([index]);
        !self.rule.require.is_empty() && sources.any(|at| self.is_required(line, at))
    }

    /// What the command at `index`, of a line that has run, means for this rule.
    pub fn steps_of_command(&self, line: &Line, index: usize) -> Vec<Step> {
        let is_it = |required: &&Phrase| required.is_done_by(&line.script.commands, index);
        let step = |required: &Phrase| {
            Step::Ran(Run {
                requirement: requirement_at(line, index, required),
                worktree: progress::worktree(line.project),
                visibility: Visibility::of(&line.script, index),
            })
        };
        self.require().iter().filter(is_it).map(step).collect()
    }

    /// Whether the rule names the file as one that its requirements depend on.
    pub fn depends_on(&self, path: &str) -> bool {
        let names = |globs: &[String]| !globs.is_empty() && glob::selects_path(globs, path);
        !path.is_empty() && (names(&self.rule.if_changed) || names(self.rule.globs(Key::After)))
    }

    /// What an edit of `path` means for this rule.
    pub fn steps_of_edit(&self, project: &Project, path: &str, time: i64) -> Vec<Step> {
        let mut steps = Vec::new();
        let location = project.root.join(path);
        let follow_up = |requirement| Step::FollowUp {
            rule: self.id(),
            requirement,
            folder: location.parent().unwrap_or(&location).to_owned(),
            time,
        };
        for required in self.rule.require.iter().filter(|_| self.depends_on(path)) {
            let requirement = requirement(&project.root, &required.value);
            steps.push(Step::Edited { requirement, time });
            steps.extend(self.follows_edit(path).then(|| follow_up(requirement)));
        }
        steps.extend(
            self.calls_for_another(path)
                .then(|| follow_up(requirement(&project.root, ""))),
        );
        steps
    }

    /// It outlasts a move of the rule's line.
    pub(super) fn id(&self) -> u64 {
        sys::hash(self.rule.tag.as_ref().unwrap_or(&self.rule.text))
    }
}

/// What a line's exit status and output can tell of one of its commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visibility {
    /// The line fails if the command does.
    sets_status: bool,
    /// No later command can make the line fail.
    is_last: bool,
    is_piped: bool,
    /// Output with fewer lines than this includes the end of the command's.
    whole_under: usize,
}

impl Visibility {
    fn of(script: &Script, index: usize) -> Self {
        let command = &script.commands[index];
        let mut is_last = true;
        let sets_status = script.succeeded_with_line().any(|at| {
            is_last &= at <= index || script.commands[at].wrapper.is_some();
            at == index
        });
        Self {
            sets_status,
            is_last,
            is_piped: command.is_piped,
            whole_under: match command.shown {
                Shown::Whole | Shown::End => usize::MAX,
                // Clients trim blank lines off the ends, so the output must fall well short.
                _ => lines_of_head(script, index).unwrap_or(0).saturating_sub(3),
            },
        }
    }

    /// Whether the command succeeded. `None` if that cannot be told.
    pub(super) fn has_succeeded(self, outcome: &Outcome) -> Option<bool> {
        let shows = || output::shows(&outcome.output);
        match outcome.status {
            Status::Unknown => None,
            Status::Succeeded if self.sets_status => Some(true),
            // In `test && commit`, the failure may be the commit's.
            Status::Failed if self.sets_status => Some(!self.is_last && shows() == Shows::Success),
            status => match shows() {
                Shows::Success => Some(true),
                Shows::Failure => Some(false),
                Shows::Neither => {
                    let has_run = self.is_piped || !outcome.output.trim().is_empty();
                    let has_end = outcome.output.lines().count() < self.whole_under;
                    (status == Status::Succeeded && has_run && has_end).then_some(true)
                }
            },
        }
    }
}

/// How many lines are printed, if the command's only filter is `head`.
fn lines_of_head(script: &Script, index: usize) -> Option<usize> {
    let mut later = script.commands[index + 1..].iter();
    let filter = later.find(|next| next.fed_by.contains(&index) && !next.words.is_empty())?;
    match &filter.words[1..] {
        _ if filter.program() != "head" || filter.shown != Shown::Whole => None,
        [] => Some(10),
        [count] => count.text.trim_start_matches(['-', 'n']).parse().ok(),
        [option, count] if option.text == "-n" => count.text.parse().ok(),
        _ => None,
    }
}
