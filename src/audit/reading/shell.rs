//! The commands that a text shows. They hold placeholders and prose that a shell would refuse, so
//! they are split into words, not parsed.

use std::ops::Range;

use super::Reading;
use super::wording::{self, Doubt};
use crate::markdown::Kind;
use crate::sys::text::span_of;
use crate::sys::words::listed;

const SHELLS: &str =
    "bash sh shell zsh fish console shell-session terminal powershell pwsh ps1 cmd";
const WRAPPERS: &str = "$ % sudo time env exec";
const MAX_LINE_BYTES: usize = 2000;
const MAX_FOLDER_BYTES: usize = 256;

#[derive(Debug, Clone)]
pub struct Invocation {
    pub passage: usize,
    /// The program and its arguments, without quotes.
    pub words: Vec<Range<usize>>,
    /// What each `cd` before it in the block named, in order.
    pub moves: Vec<String>,
    pub doubt: Doubt,
    /// The comments on and above its line.
    pub comments: [Range<usize>; 2],
}

pub(super) fn find(text: &str, reading: &Reading) -> Vec<Invocation> {
    let mut found = Vec::new();
    let mut drawn = reading.drawings.iter().map(|one| one.passage).peekable();
    for (place, passage) in reading.passages() {
        let mut script = Script {
            text,
            found: &mut found,
            next: Invocation {
                passage: place,
                words: Vec::new(),
                moves: Vec::new(),
                doubt: Doubt::None,
                comments: [0..0, 0..0],
            },
        };
        let is_drawing = drawn.next_if_eq(&place).is_some();
        if let Kind::Code(language) = &passage.kind
            && (language.is_empty() || listed(SHELLS, language))
            && !is_drawing
        {
            script.read_block(&text[passage.span.clone()], reading.frame(place));
        }
        for span in passage
            .code
            .iter()
            .filter(|span| text[(*span).clone()].contains(' '))
        {
            script.read_line(&text[span.clone()], reading.wording(place, span).doubt);
        }
    }
    found
}

struct Script<'a> {
    text: &'a str,
    found: &'a mut Vec<Invocation>,
    /// What the next command inherits.
    next: Invocation,
}

impl Script<'_> {
    fn read_block(&mut self, block: &str, frame: Doubt) {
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
        let (command, comment) = line.split_at(line.find(" #").unwrap_or(line.len()));
        self.next.doubt = doubt.max(wording::of_command_comment(comment));
        self.next.comments[1] = span_of(self.text, comment);
        let mut words = Vec::new();
        for word in split_words(command) {
            if !matches!(word, "&&" | "||" | "|" | "&") {
                words.push(word.trim_matches(['"', '\'', ';', '(', ')']));
            }
            if matches!(word, "&&" | "||" | "|" | "&") || word.ends_with(';') {
                self.finish(std::mem::take(&mut words));
            }
        }
        self.finish(words);
    }

    fn finish(&mut self, words: Vec<&str>) {
        let is_prefix = |word: &&&str| listed(WRAPPERS, word) || word.contains('=');
        let words = &words[words.iter().take_while(is_prefix).count()..];
        match words {
            [] => {}
            ["cd" | "pushd", folder, ..] => {
                let moves = &mut self.next.moves;
                moves.push(super::head(folder, MAX_FOLDER_BYTES).to_owned());
                moves.drain(..moves.len().saturating_sub(4));
            }
            _ => self.found.push(Invocation {
                words: words.iter().map(|word| span_of(self.text, word)).collect(),
                ..self.next.clone()
            }),
        }
    }
}

/// Splits at blanks outside quotes.
fn split_words(command: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    let separates = move |letter: char| {
        match (quote, letter) {
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
        quote.is_none() && letter.is_whitespace()
    };
    command.split(separates).filter(|word| !word.is_empty())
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
                "web>npm|test|--|a b",
                "web>cat|<<EOF",
                ">make|lint",
                ">make|docs"
            ]
        );
    }
}
