//! `Before`: a command that may run only once each `Require` has succeeded.

use once_cell::unsync::Lazy;

use super::Checked;
use super::commands::{Phrase, quoted};
use super::progress::Progress;
use super::require::{requirement, requirement_at};
use crate::guard::changed::{self, Changed};
use crate::guard::violation::Violation;
use crate::shell::Command;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::glob;

impl Checked<'_> {
    /// Whether the line's text could hold a command that this rule gates.
    pub fn may_gate(&self, line: &str) -> bool {
        let mut gated = self.rule.commands(Key::Before);
        gated.any(|command| crate::shell::Phrase::may_be_run(&command.value, line))
    }

    pub fn judge_before(
        &self,
        changed: &Changed,
        progress: &dyn Fn() -> Progress,
    ) -> Vec<Violation> {
        let (line, progress) = (changed.line, Lazy::new(progress));
        let judge = |index| {
            let gated = &self.catches(self.before(), line, index)?.typed;
            let is_missing = |required: &&Phrase| !self.is_met(required, changed, index, &progress);
            let missing: Vec<&Phrase> = self.require().iter().filter(is_missing).collect();
            let first = requirement_at(line, index, missing.first()?);
            if !progress.is_due(first) && !self.has_changed(changed, index) {
                return None;
            }
            let names = quoted(missing.iter().map(|own| own.typed.as_str()), " and ");
            let runnable = |own: &&Phrase| runnable(line.project, &own.typed);
            let commands = Vec::from_iter(missing.iter().map(runnable)).join(" && ");
            let (why, first) = match progress.has_failed(first) {
                true => (". Its last run failed", "mend what made it fail, and "),
                false => (", with no edit of code since", ""),
            };
            let fault = format!("`{gated}` may run only after {names} has succeeded{why}.");
            let remedy = format!(
                "{first}run `{commands} && {gated}`, or run it first and with no filter on its output"
            );
            let violation = self.broken(Key::Before, gated, fault).instead(remedy);
            Some(violation.at("", line.script.commands[index].line))
        };
        (0..line.script.commands.len()).filter_map(judge).collect()
    }

    /// Whether it has succeeded by the command at `index`, earlier in the line or before it.
    fn is_met(
        &self,
        required: &Phrase,
        changed: &Changed,
        index: usize,
        progress: &Progress,
    ) -> bool {
        let (line, commands) = (changed.line, &changed.line.script.commands);
        let is_edited_since = |start: usize| {
            let made = || changed.made_by(start..index).map(|(_, change)| change);
            made().any(|change| self.depends_on(&change.path))
                || changed::has_code(line.project, made().map(|change| &*change.location))
        };
        let mut chain = line.script.succeeded_before(&commands[index]);
        match chain.find(|&at| line.is_judged(at) && required.is_done_by(commands, at)) {
            Some(at) => !is_edited_since(at + 1),
            None => {
                let in_project = requirement(&line.project.root, &required.typed);
                let has_passed = progress.has_passed(requirement_at(line, index, required))
                    || is_in_scratch(commands, index) && progress.has_passed(in_project);
                has_passed && !is_edited_since(0)
            }
        }
    }

    /// Whether `If-changed` is met: by what a commit holds, and for any other command by the branch.
    fn has_changed(&self, changed: &Changed, index: usize) -> bool {
        let is_named = |path: &str| glob::selects_path(&self.rule.if_changed, path);
        self.rule.if_changed.is_empty()
            || match changed.in_commit(index) {
                Some(files) => files.into_iter().any(is_named),
                None => changed.on_branch(index).any(is_named),
            }
    }
}

/// Whether a folder outside the project, where the command at `index` may act, is only a place to
/// work in, so that the project's successes count there. To git it is not, unless the line sets it up.
fn is_in_scratch(commands: &[Command], index: usize) -> bool {
    let sets_up = |command: &Command| {
        command.program() == "git"
            && matches!(command.arguments().subcommand(), Some("init" | "clone"))
    };
    commands[index].program() != "git" || commands[..index].iter().any(sets_up)
}

/// The required command in a form that can succeed: on a branch with no upstream, `git pull` must be
/// told what to pull.
fn runnable(project: &Project, required: &str) -> String {
    let source = || {
        let words: Vec<&str> = required.split(' ').collect();
        let is_bare = words.starts_with(&["git", "pull"])
            && words[2..].iter().all(|own| own.starts_with('-'));
        let checkout = project.checkout.as_ref().filter(|_| is_bare)?;
        checkout
            .run(["rev-parse", "--verify", "-q", "@{upstream}"])
            .err()?;
        let (name, _) = project.repository()?.default_branch()?;
        let (remote, branch) = name.split_once('/')?;
        Some(format!(
            "{required} {remote} {}",
            shlex::try_quote(branch).ok()?
        ))
    };
    source().unwrap_or_else(|| required.to_owned())
}
