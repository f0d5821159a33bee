//! The commands that a text shows, with the place of each word.

use std::ops::Range;
use std::path::Path;

use super::Reading;
use super::wording::{self, Doubt};
use crate::shell::{self, Command, Script};
use crate::sys::text::{head, span_of};
use crate::sys::words::listed;

/// No sentence has these words, so they need no backticks to be a command.
const RUNS_SCRIPT: [&str; 4] = ["npm run ", "pnpm run ", "yarn run ", "bun run "];
/// Claude Code sets these to folders that a path counts from anyway.
const FOLDER_VARIABLES: &str = "CLAUDE_PROJECT_DIR CLAUDE_SKILL_DIR";
const MAX_LINE_BYTES: usize = 2000;
const MAX_FOLDER_BYTES: usize = 256;
const MAX_MOVES: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct Invocation {
    pub passage: usize,
    /// The program and its arguments, without quotes. One that the shell would compute is empty.
    pub words: Vec<Range<usize>>,
    /// Where each earlier line of the block leads, and then its own `cd` and options.
    pub moves: Vec<String>,
    pub doubt: Doubt,
    /// The comments on and above its line.
    pub comments: [Range<usize>; 2],
}

pub(super) fn find(text: &str, reading: &Reading) -> Vec<Invocation> {
    let mut found = Vec::new();
    let mut drawn = reading.drawings.iter().map(|one| one.passage).peekable();
    for (place, passage) in reading.passages() {
        let mut block = Block {
            text,
            found: &mut found,
            next: Invocation {
                passage: place,
                ..Invocation::default()
            },
        };
        let is_drawing = drawn.next_if_eq(&place).is_some();
        if passage.may_be_shell() && !is_drawing {
            block.read(&text[passage.span.clone()], reading.frame(place));
        }
        for span in passage
            .code
            .iter()
            .filter(|span| text[(*span).clone()].contains(' '))
        {
            block.read_line(&text[span.clone()], reading.wording(place, span).doubt);
        }
        let prose = reading.outline.words_of(place);
        for (at, opening) in RUNS_SCRIPT
            .iter()
            .flat_map(|words| prose.match_indices(words))
        {
            let rest = &prose[at + opening.len()..];
            let name = rest
                .split(|letter: char| !letter.is_ascii_graphic())
                .next()
                .unwrap_or_default();
            let name = name.trim_end_matches(|letter: char| !letter.is_alphanumeric());
            let span = passage.span.start + at..span_of(&reading.outline.prose, name).end;
            if !name.is_empty()
                && !prose[..at].ends_with(char::is_alphanumeric)
                && text.get(span.clone()).is_some()
            {
                block.read_line(&text[span.clone()], reading.wording(place, &span).doubt);
            }
        }
    }
    found
}

struct Block<'a> {
    text: &'a str,
    found: &'a mut Vec<Invocation>,
    /// What the next command inherits.
    next: Invocation,
}

impl Block<'_> {
    fn read(&mut self, block: &str, frame: Doubt) {
        let has_prompts = block.lines().any(|line| line.starts_with("$ "));
        let (mut above, mut heredoc, mut continued) = (Doubt::None, None, false);
        for line in block.lines().map(str::trim) {
            if heredoc.is_some() {
                heredoc = heredoc.filter(|end| line != *end);
            } else if line.is_empty() {
                above = Doubt::None;
            } else if line.starts_with('#') {
                above = wording::of_command_comment(line);
                self.next.comments[0] = span_of(self.text, line);
            } else if !continued && (!has_prompts || line.starts_with("$ ")) {
                self.read_line(line, frame.max(above));
                heredoc = line.split_once("<<").and_then(|(_, rest)| {
                    let end = rest.split_whitespace().next()?;
                    Some(end.trim_matches(['-', '\'', '"']))
                });
            }
            continued = line.ends_with('\\');
        }
    }

    fn read_line(&mut self, line: &str, doubt: Doubt) {
        if line.len() > MAX_LINE_BYTES {
            return;
        }
        let line = line
            .strip_prefix("$ ")
            .or(line.strip_prefix("% "))
            .unwrap_or(line);
        let (line, comment) = line.split_at(line.find(" #").unwrap_or(line.len()));
        let tests_first =
            line.contains("[ -") || line.contains("test -f ") || line.contains("test -x ");
        self.next.doubt = match tests_first {
            true => Doubt::Strong,
            false => doubt.max(wording::of_command_comment(comment)),
        };
        self.next.comments[1] = span_of(self.text, comment);
        let (start, line) = (span_of(self.text, line).start, as_shell(line));
        let script = Script::parse(&line);
        let mut from = 0;
        // What a package manager starts is a script of the project, whatever its name.
        let is_program = |command: &&Command| {
            let launcher = command.launcher.as_deref().map(shell::family);
            !command.words.is_empty() && !launcher.is_some_and(|own| listed("pnpm yarn bun", own))
        };
        for command in script.commands.iter().filter(is_program) {
            let spans = spans_in(&line, from, command);
            from = spans[0].end;
            let mut invocation = self.next.clone();
            invocation.words = spans
                .iter()
                .map(|span| start + span.start..start + span.end)
                .collect();
            enter(&mut invocation.moves, command.folder.as_deref());
            self.found.push(invocation);
        }
        enter(&mut self.next.moves, script.ends_in.as_deref());
    }
}

/// `line` at the same length, with `<placeholders>` as variables and Windows paths with slashes.
fn as_shell(line: &str) -> String {
    let mut shell = line.trim_end_matches('\\').to_owned();
    for (at, mark) in line.match_indices(['<', '\\']) {
        let rest = &line[at + 1..];
        let end = rest.find('>').filter(|end| !rest[..*end].ends_with(' '));
        match end {
            _ if !rest.starts_with(char::is_alphanumeric) || shell.as_bytes()[at] == b'_' => {}
            _ if mark == "\\" => shell.replace_range(at..=at, "/"),
            Some(end) => {
                shell.replace_range(at..at + end + 2, &format!("${}", "_".repeat(end + 1)))
            }
            None => {}
        }
    }
    shell
}

/// Where each word of `command` is written, at `from` or later.
fn spans_in(line: &str, mut from: usize, command: &Command) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for word in &command.words {
        let is_folder = |first: &str| listed(FOLDER_VARIABLES, first.trim_matches(['$', '{', '}']));
        let written = match word.text.split_once('/') {
            Some((first, rest)) if is_folder(first) => rest,
            _ => &word.text,
        };
        let mut places = line[from..].match_indices(written).map(|(at, _)| from + at);
        // Inside a placeholder, the text as written may have no boundary.
        let is_masked = |at: usize| line[at..].starts_with('_') && line[..at].ends_with(['$', '_']);
        let place = places.find(|at| {
            !line[..*at].ends_with(char::is_alphanumeric)
                && !is_masked(*at)
                && !is_masked(at + written.len())
        });
        let span = place.map_or(from..from, |at| at..at + written.len());
        from = span.end;
        spans.push(span);
    }
    spans
}

fn enter(moves: &mut Vec<String>, folder: Option<&Path>) {
    // No folder of the project is called `~`.
    let folder = folder
        .map_or("~".into(), Path::to_string_lossy)
        .replace('\\', "/");
    if !folder.is_empty() {
        moves.push(head(&folder, MAX_FOLDER_BYTES).to_owned());
        moves.drain(..moves.len().saturating_sub(MAX_MOVES));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_keep_their_folder_and_lose_their_trimmings() {
        let text = "```sh\n# Set up\ncd web && CI=1 npm test -- 'a b' # all\ncat <<EOF\nmake no\nEOF\n```\n\
            Then `make lint; make docs`.\n```python\nmake = 1\n```";
        let shown = |one: Invocation| {
            let words: Vec<&str> = one.words.into_iter().map(|span| &text[span]).collect();
            format!("{}>{}", one.moves.join("/"), words.join("|"))
        };
        let commands: Vec<String> = Reading::of(text).commands.into_iter().map(shown).collect();
        assert_eq!(
            commands,
            [
                ">cd|web",
                "web>npm|test|--|a b",
                "web>cat",
                ">make|lint",
                ">make|docs"
            ]
        );
    }
}
