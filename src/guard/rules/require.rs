//! `Require`: whether a command that a rule asks for has succeeded.

use std::path::Path;

use super::Checked;
use super::commands::Phrase;
use super::output::{self, Shows};
use super::progress::{self, Step};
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
    pub fn steps_of_command<'o>(
        &self,
        line: &Line,
        index: usize,
        outcome: &dyn Fn() -> &'o Outcome,
    ) -> Vec<Step> {
        let is_it = |required: &&Phrase| required.is_done_by(&line.script.commands, index);
        let step = |required: &Phrase| {
            let requirement = requirement_at(line, index, required);
            let worktree = progress::worktree(line.project);
            Some(match has_succeeded(&line.script, index, outcome())? {
                true => Step::Passed {
                    requirement,
                    worktree,
                },
                false => Step::Failed { requirement },
            })
        };
        self.require()
            .iter()
            .filter(is_it)
            .filter_map(step)
            .collect()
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
        let owe = |requirement| Step::Owed {
            rule: self.id(),
            requirement,
            folder: location.parent().unwrap_or(&location).to_owned(),
            time,
        };
        for required in self.rule.require.iter().filter(|_| self.depends_on(path)) {
            let requirement = requirement(&project.root, &required.value);
            steps.push(Step::Edited { requirement, time });
            steps.extend(self.follows_edit(path).then(|| owe(requirement)));
        }
        steps.extend(
            self.calls_for_another(path)
                .then(|| owe(requirement(&project.root, ""))),
        );
        steps
    }

    /// It outlasts a move of the rule's line.
    pub(super) fn id(&self) -> u64 {
        sys::hash(self.rule.tag.as_ref().unwrap_or(&self.rule.text))
    }
}

/// Whether the command at `index` succeeded. `None` if neither the line's status nor its output tells.
fn has_succeeded(script: &Script, index: usize, outcome: &Outcome) -> Option<bool> {
    let command = &script.commands[index];
    let mut deciding = script.succeeded_with_line();
    let mut is_last = true;
    let sets_status = deciding.any(|at| {
        is_last &= at <= index || script.commands[at].wrapper.is_some();
        at == index
    });
    let shows = || output::shows(&outcome.output);
    match outcome.status {
        Status::Unknown => None,
        Status::Succeeded if sets_status => Some(true),
        // In `test && commit`, the failure may be the commit's.
        Status::Failed if sets_status => Some(!is_last && shows() == Shows::Success),
        status => match shows() {
            Shows::Success => Some(true),
            Shows::Failure => Some(false),
            Shows::Neither => {
                let has_run = command.is_piped || !outcome.output.trim().is_empty();
                let is_sure = status == Status::Succeeded && has_run;
                (is_sure && shows_end(script, index, &outcome.output)).then_some(true)
            }
        },
    }
}

/// Whether the end of the command's output was printed. It is through a `head` that it did not fill.
fn shows_end(script: &Script, index: usize, output: &str) -> bool {
    let mut filters = script.commands[index + 1..].iter();
    let first = filters.find(|next| next.fed_by.contains(&index) && !next.words.is_empty());
    let room = first.filter(|own| own.program() == "head" && own.shown == Shown::Whole);
    let room = room.and_then(|head| match &head.words[1..] {
        [] => Some(10),
        [count] => count.text.trim_start_matches(['-', 'n']).parse().ok(),
        [option, count] if option.text == "-n" => count.text.parse().ok(),
        _ => None,
    });
    // Clients trim blank lines off the ends, so the output must fall well short.
    script.commands[index].shown <= Shown::End
        || room.is_some_and(|room: usize| output.lines().count() + 3 < room)
}
