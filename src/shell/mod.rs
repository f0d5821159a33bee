//! What a shell line would run, found by parsing it. Nothing here executes anything.

mod arguments;
pub mod effects;
pub mod find;
pub mod git;
pub mod inline;
mod modes;
mod output;
mod pattern;
mod phrase;
mod programs;
mod reading;
pub mod reads;
pub mod sed;
mod simple;
mod syntax;
mod unseen;
mod walk;
mod word;
mod wrappers;

use std::cell::Cell;
use std::ops::Range;
use std::path::PathBuf;

pub use arguments::Arguments;
pub use pattern::may_omit_run;
pub use phrase::Phrase;
pub use programs::{family, has_subcommands, may_change_folder};
pub use word::Word;

/// A longer line is not judged.
pub const MAX_BYTES: usize = 2 << 20;
/// Subshells, substitutions, loops and `sh -c` strings are followed this deep.
pub const MAX_DEPTH: usize = 48;
/// The walk ends after this many commands.
pub const MAX_COMMANDS: usize = 50_000;

/// In a word, this stands for the folder in which the line starts.
pub const START: &str = "$PWD";

/// One simple command. A wrapper such as `sudo git push` yields two: itself and `git push`.
#[derive(Debug, Clone, Default)]
pub struct Command {
    /// The program and its arguments, unquoted. Empty for a bare redirect.
    pub words: Vec<Word>,
    /// The `NAME=value` settings that the line gives it: before it, on a wrapper, or exported.
    pub environment: Vec<String>,
    /// Counted from 1.
    pub line: usize,
    /// Where it acts, after `cd`, `git -C` and the like, relative to where the line starts.
    /// `None` after a `cd` to an unknown place.
    pub folder: Option<PathBuf>,
    /// Its standard input, when the line spells that out.
    pub input: Option<String>,
    /// The file that `<` feeds to it.
    pub input_file: Option<Word>,
    pub redirects: Vec<Redirect>,
    /// The commands whose output reaches it through a pipe or, for a bare redirect, is written.
    pub fed_by: Range<usize>,
    /// Its output goes into a pipe, which hides its exit status unless `pipefail` is set.
    pub is_piped: bool,
    pub shown: Shown,
    /// The place of the command that starts it.
    pub wrapper: Option<usize>,
    /// The program that starts it, such as `sudo` or `npx`.
    pub launcher: Option<String>,
    /// The latest command that must have succeeded for this one to run.
    pub after: Option<usize>,
}

/// How much of a command's output the line prints, from most to least.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    #[default]
    Whole,
    /// Its last lines, as through `tail`.
    End,
    /// Whatever a filter such as `grep` or `head` lets through.
    Part,
    /// It goes to a file or into a variable.
    Hidden,
}

/// Output sent to a file.
#[derive(Debug, Clone)]
pub struct Redirect {
    pub target: Word,
    pub appends: bool,
    /// What is written, when the line spells that out.
    pub text: Option<String>,
}

impl Command {
    pub fn new(words: Vec<Word>) -> Self {
        Self {
            words,
            ..Self::default()
        }
    }

    /// The program's name without its folder or Windows extension.
    pub fn program(&self) -> &str {
        self.words
            .first()
            .map_or("", |word| program_name(&word.text))
    }

    fn has_word(&self, text: &str) -> bool {
        self.words.iter().any(|word| word.text == text)
    }

    pub fn arguments(&self) -> Arguments<'_> {
        Arguments::read(self.program(), self.words.get(1..).unwrap_or_default())
    }

    /// The words joined by spaces, for a message.
    pub fn text(&self) -> String {
        let words: Vec<&str> = self.words.iter().map(|word| word.text.as_str()).collect();
        words.join(" ")
    }

    /// All that the line says of it: its variables and words on one line, and then its input.
    pub fn spelled_out(&self) -> String {
        let line = [&self.environment[..], &[self.text()]].concat().join(" ");
        match &self.input {
            Some(input) => format!("{line}\n{input}"),
            None => line,
        }
    }
}

/// The commands of one line or script, in the order in which they would start.
#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    /// One of the limits above left part of the text unread.
    is_over_limit: bool,
    /// The first line with a part that could not be read as shell.
    pub unreadable_line: Option<usize>,
    /// Set by whoever works out its changes, if that stops at a limit.
    pub writes_too_much: Cell<bool>,
    /// The folder in which the line leaves the shell, relative to where it starts.
    pub ends_in: Option<PathBuf>,
    last_success: Option<usize>,
}

impl Script {
    /// Reads a command line. A function's body counts where the function is called.
    pub fn parse(text: &str) -> Self {
        reading::script(text, false)
    }

    /// Reads a script file, where a function that nothing calls yet counts too.
    pub fn parse_file(text: &str) -> Self {
        reading::script(text, true)
    }

    /// Why part of the line went unread, for the user. Ask once its changes have been worked out.
    pub fn unread(&self) -> Option<String> {
        let why = match self.unreadable_line {
            _ if self.is_over_limit => "it is too long or too deeply nested".to_owned(),
            _ if self.writes_too_much.get() => {
                "it writes too many files, or too much text".to_owned()
            }
            line => format!("line {} of it could not be read as shell", line?),
        };
        Some(format!("Precept checked only part of a command: {why}."))
    }

    /// The commands that must have succeeded for `command` to start, latest first.
    pub fn succeeded_before(&self, command: &Command) -> impl Iterator<Item = usize> {
        self.chain(command.after)
    }

    /// The commands that have succeeded if the whole line exits with 0, latest first.
    pub fn succeeded_with_line(&self) -> impl Iterator<Item = usize> {
        self.chain(self.last_success)
    }

    /// Notes that these commands print into the pipeline stage that follows them.
    fn pipe(&mut self, sources: Range<usize>) {
        /// A longer pipeline keeps what is known of its start, so that the cost stays linear.
        const REACH: usize = 32;
        let (before, stage) = self.commands.split_at_mut(sources.end);
        let shown = stage.iter().map(output::passed_on).max();
        for source in before[sources.start..].iter_mut().rev().take(REACH) {
            source.is_piped = true;
            source.shown = source.shown.max(shown.unwrap_or(Shown::Part));
        }
    }

    /// Notes that no more than this is printed of the commands from `first` on.
    fn limit_shown(&mut self, first: usize, shown: Shown) {
        for command in &mut self.commands[first..] {
            command.shown = command.shown.max(shown);
        }
    }

    fn chain(&self, last: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(last, |&index| self.commands[index].after)
    }
}

fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    [".exe", ".cmd", ".bat"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(name)
}
