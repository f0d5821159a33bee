//! Which commands of a line a rule's `Forbid` or `Before` catches.

use super::Checked;
use crate::guard::line::Line;
use crate::guard::places;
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
            .except()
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
}

pub(super) fn quoted<'a>(commands: impl Iterator<Item = &'a str>, separator: &str) -> String {
    commands
        .map(|command| format!("`{command}`"))
        .collect::<Vec<_>>()
        .join(separator)
}
