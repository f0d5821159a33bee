//! `Forbid` with `Except`, and `Before` with `Require`.

use super::Checked;
use super::progress::Progress;
use crate::guard::line::Line;
use crate::guard::places;
use crate::guard::violation::{Check, Violation, shown};
use crate::shell::Command;
use crate::shell::pattern::Pattern;

/// A command as a rule states it. It may have several steps, as in `curl | sh`.
pub struct Phrase {
    pub typed: String,
    steps: Vec<Pattern>,
}

impl Phrase {
    /// People also write a list on one line: `git stash, git reset --hard`.
    pub fn read(typed: &str) -> Vec<Self> {
        let is_quoted = typed.contains(['"', '\'']);
        let items: Vec<&str> = if is_quoted {
            vec![typed]
        } else {
            typed.split(", ").collect()
        };
        let read = |item: &str| {
            let typed = item.trim().trim_matches('`').trim_start_matches("$ ");
            let typed = typed
                .strip_prefix('"')
                .and_then(|inner| inner.strip_suffix('"'))
                .unwrap_or(typed);
            let words = shlex::split(typed)
                .unwrap_or_else(|| typed.split_whitespace().map(str::to_owned).collect());
            let steps = words
                .split(|word| matches!(word.as_str(), "&&" | "|" | ";"))
                .filter(|words| !words.is_empty());
            Self {
                typed: typed.to_owned(),
                steps: steps.map(Pattern::new).collect(),
            }
        };
        items
            .into_iter()
            .map(read)
            .filter(|phrase| !phrase.steps.is_empty())
            .collect()
    }

    pub fn may_be_in(&self, line: &str) -> bool {
        self.steps.iter().all(|step| line.contains(step.needle()))
    }

    /// Whether its last step is the command at `index`, with its other steps close before.
    pub fn ends_at(&self, commands: &[Command], index: usize) -> bool {
        const WRAPPERS_BETWEEN: usize = 3;
        let mut rest = &commands[..=index];
        self.steps.iter().rev().enumerate().all(|(place, step)| {
            let reach = if place == 0 { 1 } else { WRAPPERS_BETWEEN };
            let back = rest
                .iter()
                .rev()
                .take(reach)
                .position(|command| step.matches(command));
            back.inspect(|back| rest = &rest[..rest.len() - back - 1])
                .is_some()
        })
    }
}

impl Checked<'_> {
    /// Whether the line's text could hold a command that this rule forbids or gates.
    pub fn may_stop(&self, line: &str) -> bool {
        self.forbid
            .iter()
            .chain(&self.before)
            .any(|phrase| phrase.may_be_in(line))
    }

    /// The phrase that the command at `index` matches, if the rule's scope holds it and no `Except` lifts it.
    pub(super) fn catches<'a>(
        &self,
        phrases: &'a [Phrase],
        line: &Line,
        index: usize,
    ) -> Option<&'a Phrase> {
        let commands = &line.script.commands;
        let phrase = phrases
            .iter()
            .find(|phrase| phrase.ends_at(commands, index))?;
        let is_lifted = self
            .except
            .iter()
            .any(|except| except.ends_at(commands, index));
        (!is_lifted && self.is_in_scope(line, &commands[index])).then_some(phrase)
    }

    /// `Paths` holds a command that runs in its folders or names one of its files.
    fn is_in_scope(&self, line: &Line, command: &Command) -> bool {
        let named = command.words.iter().skip(1).filter_map(|word| {
            let path = word
                .text
                .rsplit('=')
                .next()
                .filter(|path| !path.starts_with('-'))?;
            line.project
                .relative(&line.resolve(command, path)?.to_string_lossy())
        });
        self.rule.paths.is_empty()
            || line
                .folder(command)
                .into_iter()
                .chain(named)
                .any(|place| places::is_in_scope(&self.rule.paths, &place))
    }

    pub fn judge_line(&self, line: &Line, progress: &dyn Fn() -> Progress) -> Vec<Violation> {
        let mut violations = Vec::new();
        let mut has_run = false;
        for (index, command) in line.script.commands.iter().enumerate() {
            let fault = |check, phrase: &Phrase, fault: String| {
                Violation::of_rule(self.rule, check, &phrase.typed, fault).at("", command.line)
            };
            if let Some(phrase) = self.catches(&self.forbid, line, index) {
                let allowed = quoted(self.except.iter().map(|except| except.typed.as_str()), ", ");
                let remedy = if allowed.is_empty() {
                    "do as the rule says".to_owned()
                } else {
                    format!("do as the rule says; it allows {allowed}")
                };
                violations.push(
                    fault(
                        Check::Forbid,
                        phrase,
                        format!(
                            "The command runs `{}`, which is forbidden.",
                            shown(&phrase.typed)
                        ),
                    )
                    .instead(remedy),
                );
            }
            if let Some(phrase) = self.catches(&self.before, line, index) {
                let earlier = if has_run {
                    Progress::default()
                } else {
                    progress()
                };
                let is_met = |required: &&Phrase| {
                    let chain = line
                        .script
                        .succeeded_before(command)
                        .take_while(|&at| self.catches(&self.before, line, at).is_none());
                    earlier.has_met(self.key(line.project, required))
                        || chain
                            .into_iter()
                            .any(|at| required.ends_at(&line.script.commands, at))
                };
                let missing: Vec<&str> = self
                    .require
                    .iter()
                    .filter(|required| !is_met(required))
                    .map(|required| required.typed.as_str())
                    .collect();
                if !missing.is_empty() {
                    let (gated, first) = (&phrase.typed, quoted(missing.iter().copied(), " and "));
                    let text = format!(
                        "`{gated}` may run only after {first} has succeeded since it last ran."
                    );
                    let remedy = format!(
                        "run `{} && {gated}`, or run {first} first, unpiped, so that its exit status shows",
                        missing.join(" && ")
                    );
                    violations.push(fault(Check::Before, phrase, text).instead(remedy));
                }
                has_run = true;
            }
        }
        violations
    }
}

pub(super) fn quoted<'a>(commands: impl Iterator<Item = &'a str>, separator: &str) -> String {
    commands
        .map(|command| format!("`{command}`"))
        .collect::<Vec<_>>()
        .join(separator)
}
