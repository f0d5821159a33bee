//! A command as a rule states it, and the questions that each kind of check asks of it.

use super::pattern::Pattern;
use super::{Command, Script};

/// How many commands may stand between two steps, as `sudo` does in `curl | sudo sh`.
const STEP_REACH: usize = 3;

/// One command, or several steps as in `curl | sh`.
#[derive(Debug, Clone)]
pub struct Phrase {
    pub typed: String,
    steps: Vec<Pattern>,
}

impl Phrase {
    pub fn new(typed: &str) -> Self {
        let words = shlex::split(&spaced(typed))
            .unwrap_or_else(|| typed.split_whitespace().map(str::to_owned).collect());
        let steps = words
            .split(|word| matches!(word.as_str(), "&&" | "|" | ";"))
            .filter(|words| !words.is_empty());
        Self {
            typed: typed.to_owned(),
            steps: steps.map(Pattern::new).collect(),
        }
    }

    /// It holds no command, and so matches none.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// A quick look, to spare a parse. `line` has had its quotes and backslashes removed.
    pub fn may_be_in(&self, line: &str) -> bool {
        !self.is_empty() && self.steps.iter().all(|step| step.may_be_in(line))
    }

    /// As `may_be_in` for a phrase that has yet to be read, and only for what `ends_at` would find.
    pub fn may_be_run(typed: &str, line: &str) -> bool {
        let mut words = typed.split(' ');
        let is_plain = |word: &&str| {
            word.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        match words.next().filter(is_plain).map(super::family) {
            Some("git") => {
                line.contains("git")
                    && words
                        .next()
                        .filter(is_plain)
                        .is_none_or(|verb| verb.starts_with('-') || line.contains(verb))
            }
            Some("python") => line.contains("py"),
            Some(program) => line.contains(program),
            None => Self::new(typed).may_be_in(line),
        }
    }

    /// Whether a line of shell runs it.
    pub fn is_in(&self, line: &str) -> bool {
        let commands = Script::parse(line).commands;
        (0..commands.len()).any(|index| self.ends_at(&commands, index))
    }

    /// For `Forbid` and `Before`: its last step is the command at `index`, with the others close before.
    pub fn ends_at(&self, commands: &[Command], index: usize) -> bool {
        self.follow(commands, index, Pattern::matches)
    }

    /// For `Require`: the command does this job in any spelling, and does not merely list or build it.
    pub fn is_done_by(&self, commands: &[Command], index: usize) -> bool {
        self.follow(commands, index, Pattern::is_done_by)
    }

    /// For `Except`: the whole command fits, by itself or with a wrapper that it runs under.
    ///
    /// An exception that only repeats the phrase that `caught` the command stands for that bare form:
    /// under `Forbid: npm install`, `Except: npm install` does not cover `npm install left-pad`.
    pub fn lifts(&self, caught: Option<&Self>, commands: &[Command], index: usize) -> bool {
        let Some(last) = self.steps.last() else {
            return false;
        };
        let is_bare = caught
            .and_then(|caught| caught.steps.last())
            .is_some_and(|caught| last.is_same_as(caught));
        let command = &commands[index];
        let mut wrappers = std::iter::successors(command.wrapper, |&at| commands[at].wrapper);
        if self.ends_at(commands, index) && last.covers(command, is_bare) {
            return true;
        }
        match last.unwrapped() {
            Some((outer, inner)) => {
                inner.matches(command)
                    && inner.covers(command, false)
                    && wrappers.any(|at| outer.matches(&commands[at]))
            }
            None => wrappers.any(|at| self.ends_at(commands, at) && !is_bare),
        }
    }

    /// For `Except` under `Protect`: it is the command at `index`, or prints what that one writes.
    pub fn is_source_of(&self, commands: &[Command], index: usize) -> bool {
        let mut sources = commands[index].fed_by.clone().chain([index]);
        sources.any(|at| self.lifts(None, commands, at))
    }

    fn follow(
        &self,
        commands: &[Command],
        index: usize,
        is_step: fn(&Pattern, &Command) -> bool,
    ) -> bool {
        let mut rest = &commands[..=index];
        let mut steps = self.steps.iter().rev().enumerate();
        !self.is_empty()
            && steps.all(|(place, step)| {
                let reach = if place == 0 { 1 } else { STEP_REACH };
                let mut near = rest.iter().rev().take(reach);
                let back = near.position(|command| is_step(step, command));
                back.inspect(|back| rest = &rest[..rest.len() - back - 1])
                    .is_some()
            })
    }
}

/// Sets the operators of `curl|sh` apart, where no quote could hold them.
fn spaced(typed: &str) -> String {
    match typed.contains(['"', '\'', '\\']) {
        true => typed.to_owned(),
        false => ["&&", "|", ";"]
            .iter()
            .fold(typed.to_owned(), |text, sign| {
                text.replace(sign, &format!(" {sign} "))
            }),
    }
}
