//! What a shell line would run, found by parsing it. Nothing here executes anything.

mod arguments;
mod chain;
pub mod effects;
mod heredocs;
mod output;
pub mod pattern;
mod programs;
mod reading;
pub mod sed;
mod simple;
mod walk;
mod word;
mod wrappers;

use std::path::PathBuf;

pub use arguments::Arguments;
pub use programs::{family, has_subcommands};
pub use word::Word;

/// A longer line is not judged.
pub const MAX_BYTES: usize = 2 << 20;
/// Subshells, substitutions, loops and `sh -c` strings are followed this deep.
pub const MAX_DEPTH: usize = 48;
/// The walk ends after this many commands.
pub const MAX_COMMANDS: usize = 50_000;

/// One simple command. A wrapper such as `sudo git push` yields two: itself and `git push`.
#[derive(Debug, Clone, Default)]
pub struct Command {
    /// The program and its arguments, unquoted. Empty for a bare redirect.
    pub words: Vec<Word>,
    /// The `NAME=value` words before the program.
    pub environment: Vec<String>,
    /// Counted from 1.
    pub line: usize,
    /// Where it runs, relative to where the line starts; `None` after a `cd` to an unknown place.
    pub folder: Option<PathBuf>,
    /// Its standard input, when the line spells that out.
    pub input: Option<String>,
    pub redirects: Vec<Redirect>,
    /// The program that starts it, such as `sudo` or `npx`.
    pub launcher: Option<String>,
    /// The latest command that must have succeeded for this one to run.
    pub after: Option<usize>,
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

    pub fn arguments(&self) -> Arguments<'_> {
        Arguments::read(self.program(), self.words.get(1..).unwrap_or_default())
    }

    /// The words joined by spaces, for a message.
    pub fn text(&self) -> String {
        let words: Vec<&str> = self.words.iter().map(|word| word.text.as_str()).collect();
        words.join(" ")
    }
}

/// The commands of one line or script, in the order in which they would start.
#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    /// One of the limits above left part of the text unread.
    pub is_over_limit: bool,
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

    /// The commands that must have succeeded for `command` to start, latest first.
    pub fn succeeded_before(&self, command: &Command) -> impl Iterator<Item = usize> {
        self.chain(command.after)
    }

    /// The commands that have succeeded if the whole line exits with 0, latest first.
    pub fn succeeded_with_line(&self) -> impl Iterator<Item = usize> {
        self.chain(self.last_success)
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
