//! Which commands of a line a rule's `Forbid` or `Before` catches.

use super::Checked;
use crate::guard::line::Line;
use crate::guard::places;
use crate::shell::Command;
pub use crate::shell::Phrase;
use crate::store::rule::Haystack;

impl Checked<'_> {
    /// The phrase that the command at `index` matches, if the rule's scope and `Matching` hold it and
    /// no `Except` lifts it.
    pub fn catches<'a>(
        &self,
        phrases: &'a [Phrase],
        line: &Line,
        index: usize,
    ) -> Option<&'a Phrase> {
        let commands = &line.script.commands;
        let is_caught = |phrase: &&Phrase| {
            phrase.ends_at(commands, index) && !self.is_lifted(Some(phrase), commands, index)
        };
        phrases.iter().find(is_caught).filter(|_| {
            self.is_matching(|| commands[index].spelled_out()) && self.is_in_scope(line, index)
        })
    }

    pub(super) fn is_lifted(
        &self,
        caught: Option<&Phrase>,
        commands: &[Command],
        index: usize,
    ) -> bool {
        self.except()
            .iter()
            .any(|except| except.lifts(caught, commands, index))
    }

    /// Whether an `Except` names what makes the change of the command at `index`, as it may a generator.
    pub fn lets_write(&self, line: &Line, index: usize) -> bool {
        let commands = &line.script.commands;
        self.except()
            .iter()
            .any(|except| except.is_source_of(commands, index))
    }

    /// `text` is all that a call says.
    pub(super) fn is_matching(&self, text: impl FnOnce() -> String) -> bool {
        self.rule.matching.is_empty() || {
            let text = text();
            let text = Haystack::new(&text);
            self.rule
                .matching
                .iter()
                .any(|pattern| pattern.is_in(&text))
        }
    }

    /// `advice`, and the commands that the rule allows.
    pub(super) fn remedy(&self, advice: &str) -> String {
        match quoted(
            self.except().iter().map(|except| except.typed.as_str()),
            ", ",
        ) {
            allowed if allowed.is_empty() => advice.to_owned(),
            allowed => format!("{advice}; it allows {allowed}"),
        }
    }

    /// Whether the rule holds where the command at `index` acts, and on its branch.
    pub(super) fn is_in_scope(&self, line: &Line, index: usize) -> bool {
        line.is_judged(index)
            && self.holds_for(line, index)
            && self.is_in_paths(line, &line.script.commands[index])
    }

    /// `Paths` holds a command that runs in its folders or names one of its files.
    fn is_in_paths(&self, line: &Line, command: &Command) -> bool {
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
