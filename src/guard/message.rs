//! The message of a commit or a pull request, as far as it can be known before the call runs.

use std::path::Path;

use super::change::Content;
use super::line::Line;
use crate::agent::action::{self, MessageKind};
use crate::shell::effects::{self, Effect};
use crate::shell::{Command, Word};
use crate::sys::git;

/// An earlier command that bears on a message is looked for among this many.
const MAX_LOOK_BACK: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub kind: MessageKind,
    pub subject: Option<String>,
    /// The lines that are known, the subject among them.
    pub text: String,
    /// No other line can be in it.
    pub is_whole: bool,
    /// git adds a `Signed-off-by` line, with a name that is not known here.
    pub signs_off: bool,
    is_merge: bool,
}

impl Message {
    fn empty(kind: MessageKind) -> Self {
        Self {
            kind,
            subject: None,
            text: String::new(),
            is_whole: true,
            signs_off: false,
            is_merge: false,
        }
    }

    pub fn of_commit(text: &str, is_merge: bool) -> Self {
        let mut message = Self::empty(MessageKind::Commit);
        message.add(text.lines().map(Some));
        Self {
            is_merge,
            ..message
        }
    }

    /// One that a tool of the forge is given.
    pub fn of_tool(given: &action::Message) -> Self {
        let mut message = Self::empty(given.kind);
        for part in [&given.subject, &given.body] {
            match part {
                Some(text) => message.add(text.lines().map(Some)),
                None => message.add([None]),
            }
        }
        message
    }

    /// A quick look, to spare a parse: false only if the line writes no message.
    pub fn may_be_in(line: &str) -> bool {
        let has = |words: [&str; 2]| words.iter().all(|word| line.contains(word));
        [
            ["git", "commit"],
            ["git", "merge"],
            ["gh", "pr"],
            ["glab", "mr"],
        ]
        .into_iter()
        .any(has)
    }

    /// What the command at `index` writes.
    pub fn of_command(line: &Line, index: usize) -> Option<Self> {
        let command = &line.script.commands[index];
        let is_ours = matches!(command.program(), "git" | "gh" | "glab");
        let given = is_ours.then(|| command.arguments())?;
        if given.has("help") || command.is_dry_run() {
            return None;
        }
        let reader = Reader { line, index };
        match (command.program(), &given.leading()[..]) {
            ("git", ["commit", ..]) => Some(reader.commit(reader.ends_a_merge())),
            ("git", ["merge", ..]) => Some(reader.commit(true)),
            ("gh" | "glab", _) => reader.on_forge(),
            _ => None,
        }
    }

    /// A merge, a revert or a fixup, whose form is git's and not the project's.
    pub fn is_gits_own(&self) -> bool {
        let subject = self.subject.as_deref().unwrap_or("");
        self.kind == MessageKind::Commit && (self.is_merge || git::is_generated_subject(subject))
    }

    /// `None` stands for lines that are not known.
    fn add<'t>(&mut self, lines: impl IntoIterator<Item = Option<&'t str>>) {
        for line in lines {
            let Some(line) = line.map(str::trim_end) else {
                self.is_whole = false;
                continue;
            };
            if self.text.is_empty() && line.is_empty() {
                continue;
            }
            if self.text.is_empty() && self.is_whole {
                self.subject = Some(line.trim_start().to_owned());
            }
            self.text.extend([line, "\n"]);
        }
    }

    fn add_paragraph(&mut self, text: Option<&Word>) {
        self.add([Some("")]);
        match text {
            Some(text) => self.add(known_lines(text)),
            None => self.add([None]),
        }
    }
}

/// The lines of a word or a heredoc, in which an expansion of unknown value stays as it was written.
fn known_lines(word: &Word) -> impl Iterator<Item = Option<&str>> {
    let (mut depth, mut in_backticks) = (0usize, false);
    word.text.lines().map(move |line| {
        let starts_name = |next: char| next.is_ascii_alphabetic() || "_({".contains(next);
        let mut after_dollars = line.split('$').skip(1);
        let expands = after_dollars.any(|rest| word.unknown || rest.starts_with(starts_name))
            || word.unknown && line.contains('`');
        let is_known = !expands && depth == 0 && !in_backticks;
        if word.unknown && !is_known {
            depth = (depth + line.matches('(').count()).saturating_sub(line.matches(')').count());
            in_backticks ^= line.matches('`').count() % 2 == 1;
        }
        is_known.then_some(line)
    })
}

struct Reader<'l> {
    line: &'l Line<'l>,
    index: usize,
}

impl Reader<'_> {
    fn command(&self) -> &Command {
        &self.line.script.commands[self.index]
    }

    /// The latest first.
    fn earlier(&self) -> impl Iterator<Item = &Command> {
        let commands = &self.line.script.commands[..self.index];
        commands.iter().rev().take(MAX_LOOK_BACK)
    }

    fn commit(&self, is_merge: bool) -> Message {
        let given = self.command().arguments();
        let mut message = Message::empty(MessageKind::Commit);
        let inline = given.values("m message").map(|text| self.inline(text));
        let parts: Vec<_> = inline
            .chain(given.values("F file").map(|path| self.file(path)))
            .collect();
        // The subject then comes from another commit, or from an editor.
        if parts.is_empty() || given.has("fixup squash") {
            message.add([None]);
        }
        for part in &parts {
            message.add_paragraph(part.as_ref());
        }
        for trailer in given.values("trailer") {
            let (name, value) = trailer.split_once([':', '=']).unwrap_or((trailer, ""));
            let text = format!("{}: {}", name.trim(), value.trim());
            let unknown = self.is_unknown(trailer);
            message.add(known_lines(&Word { text, unknown }));
        }
        Message {
            signs_off: given.has("signoff") || !is_merge && given.has("s"),
            is_merge,
            ..message
        }
    }

    /// `gh pr` and `glab mr`. Their options are read here, since a body may well start with a dash.
    fn on_forge(&self) -> Option<Message> {
        let words = &self.command().words;
        let is_group = |pair: &&[Word]| matches!(pair[0].text.as_str(), "pr" | "mr");
        let kind = match words.windows(2).find(is_group)?[1].text.as_str() {
            "create" | "new" | "edit" | "update" => MessageKind::PullRequest,
            "merge" => MessageKind::Commit,
            _ => return None,
        };
        let is_gitlab = self.command().program() == "glab";
        let (mut title, mut body) = (None, None);
        let mut words = words.iter().map(|word| word.text.as_str());
        while let Some(word) = words.next() {
            let joined = word.split_once('=');
            let mut value = || joined.map(|(_, value)| value).or_else(|| words.next());
            match (joined.map_or(word, |(name, _)| name), is_gitlab) {
                ("-t" | "--title" | "--subject", _) => title = self.inline(value()?),
                ("-b" | "--body", false) | ("-d" | "--description", true) => {
                    body = self.inline(value()?);
                }
                ("-F" | "--body-file", false) => body = self.file(value()?),
                _ => {}
            }
        }
        let mut message = Message::empty(kind);
        message.add_paragraph(title.as_ref());
        message.add_paragraph(body.as_ref());
        Some(message)
    }

    /// Whether `value`, which is a part of one of the command's words, has an unknown expansion.
    fn is_unknown(&self, value: &str) -> bool {
        let mut words = self.command().words.iter();
        words.any(|word| word.unknown && word.text.ends_with(value))
    }

    fn inline(&self, value: &str) -> Option<Word> {
        let unknown = self.is_unknown(value);
        let printed = value
            .strip_prefix("$(cat ")
            .or_else(|| value.strip_prefix("$(<"))
            .and_then(|rest| rest.strip_suffix(')'))
            .filter(|path| unknown && !path.contains(['$', '|', ';', '&', '<', '\n']));
        match printed {
            Some(path) => self.file(path.trim().trim_matches(['"', '\''])),
            None => Some(Word {
                text: value.to_owned(),
                unknown,
            }),
        }
    }

    /// What a file will hold by the time that the command reads it.
    fn file(&self, path: &str) -> Option<Word> {
        let command = self.command();
        let path = match (path, &command.input, &command.input_file) {
            ("-" | "/dev/stdin", Some(input), _) => return Some(Word::known(input)),
            ("-" | "/dev/stdin", None, file) => &file.as_ref()?.text,
            _ => path,
        };
        let place = self.line.resolve(command, path)?;
        let name = place.file_name()?.to_string_lossy();
        let mut appended = String::new();
        for earlier in self.earlier() {
            let written = effects::of(earlier)
                .into_iter()
                .find_map(|effect| match effect {
                    Effect::Write {
                        path,
                        text,
                        appends,
                    } if self.line.resolve(earlier, path).as_ref() == Some(&place) => {
                        Some((text.map(str::to_owned), appends))
                    }
                    _ => None,
                });
            match written {
                Some((text, true)) => appended.insert_str(0, &text?),
                Some((text, false)) => return Some(Word::known(text? + &appended)),
                None if may_write(earlier, &name) => return None,
                None => {}
            }
        }
        Some(Word::known(
            Content::read(&place).as_text()?.to_owned() + &appended,
        ))
    }

    /// Whether a commit here concludes a merge or a revert.
    fn ends_a_merge(&self) -> bool {
        let last = self.earlier().find_map(|earlier| {
            let given = (earlier.program() == "git").then(|| earlier.arguments())?;
            match given.subcommand()? {
                "merge" => Some(given.has("no-commit")),
                "revert" => Some(given.has("n no-commit")),
                "commit" => Some(false),
                _ => None,
            }
        });
        last.unwrap_or_else(|| {
            let folder = self.line.acts_in(self.command());
            crate::sys::git::Checkout::around(&folder).is_some_and(|checkout| {
                let is_there = |name: &&str| checkout.git_dir.join(name).exists();
                ["MERGE_HEAD", "REVERT_HEAD"].iter().any(is_there)
            })
        })
    }
}

/// A script of the project, or a command that names the file and does more than print it.
fn may_write(command: &Command, name: &str) -> bool {
    let is_script = |word: &Word| {
        let ending = Path::new(&word.text).extension().unwrap_or_default();
        word.text.starts_with("./")
            || ["sh", "py", "js", "mjs", "rb"]
                .iter()
                .any(|own| ending == *own)
    };
    !matches!(command.program(), "cat" | "git")
        && (command.spelled_out().contains(name) || command.words.iter().take(2).any(is_script))
}
