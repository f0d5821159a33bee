//! What the user typed in a message, and their own sentences in that: no paste, log, code or quotation.
//!
//! Text is only ever dropped by the whole sentence, so what is left cannot mean its opposite.

use crate::sys::secrets;
use crate::sys::text::ends_in_abbreviation;

/// Past either, a message is mostly a paste, and only its first and last paragraphs are read.
const MAX_TYPED_BYTES: usize = 2_000;
const MAX_TYPED_LINES: usize = 25;
const MAX_SENTENCE_BYTES: usize = 500;
const MAX_TAG_BYTES: usize = 40;
/// Each costs a search of the whole message.
const MAX_UNCLOSED_TAGS: usize = 50;
const INLINE_TAGS: [&str; 4] = [
    "system-reminder",
    "pasted_content",
    "ide_selection",
    "ide_opened_file",
];
const LOG_OPENINGS: [&str; 16] = [
    "error:",
    "error[",
    "warning:",
    "warn ",
    "fatal:",
    "hint:",
    "help:",
    "info ",
    "debug ",
    "npm err",
    "npm warn",
    "traceback ",
    "panic:",
    "file \"",
    "caused by",
    "usage:",
];
const LOG_WORDS: [&str; 9] = [
    "ERROR",
    "WARN",
    "INFO",
    "DEBUG",
    "FATAL",
    "FAIL",
    "Error:",
    "Exception:",
    "Warning:",
];

/// How the messages begin that Claude Code submits on its own.
const MACHINE_OPENINGS: [&str; 16] = [
    "<task-notification",
    "<teammate-message",
    "<cross-session-message",
    "<agent-message",
    "<channel ",
    "<tick",
    "<scheduled-task",
    "<local-command-",
    "<bash-",
    "[SYSTEM NOTIFICATION",
    "[Request interrupted",
    "Another Claude session sent a message:",
    "Caveat: The messages below",
    "Stop hook feedback:",
    "Operation stopped by hook:",
    "This session is being continued from a previous conversation",
];
/// How the lines begin that it adds to a prompt or to an approved plan.
const FOOTERS: [&str; 5] = [
    "If you need specific details from before exiting plan mode",
    "If this plan can be broken down into multiple independent tasks",
    "Full transcript available at:",
    "Read the output file to retrieve the result:",
    "[Image: source:",
];
/// Codex's editor extension puts its context before this line.
const REQUEST_HEADING: &str = "## My request for Codex:";

fn is_machine_made(prompt: &str) -> bool {
    let prompt = prompt.trim_start();
    MACHINE_OPENINGS.iter().any(|opening| {
        let rest = prompt.strip_prefix(opening);
        // `<tick>` is the client's; `<ticket>` is not.
        rest.is_some_and(|rest| {
            !opening.ends_with(char::is_alphabetic) || !rest.starts_with(char::is_alphabetic)
        })
    })
}

/// What the user typed or pasted, without what a client, an editor or another tool put around it.
/// `None` if that is all there is.
pub fn text(message: &str) -> Option<String> {
    own_text(message, &["command-name", "command-args", "pasted_content"])
}

fn own_text(message: &str, kept_tags: &[&str]) -> Option<String> {
    let request = message.rsplit(REQUEST_HEADING).next()?;
    let own = without_tags(request, kept_tags)?;
    let lines = own.lines();
    let lines = lines.filter(|line| !FOOTERS.iter().any(|footer| line.starts_with(footer)));
    let own = lines.collect::<Vec<&str>>().join("\n");
    let is_all_added = own.trim().is_empty() && !message.trim().is_empty();
    (!is_all_added && !is_machine_made(&own)).then_some(own)
}

pub fn sentences(message: &str) -> Vec<String> {
    let own = own_text(message, &["command-args"]);
    let Some(own) = own.filter(|_| !message.contains("<command-name>/precept:")) else {
        return Vec::new();
    };
    let own = Vec::from_iter(own.split("```").step_by(2)).join("\n\n");
    let mut paragraphs: Vec<&str> = own
        .split("\n\n")
        .filter(|own| !own.trim().is_empty())
        .collect();
    if is_paste(&own) && paragraphs.len() > 2 {
        paragraphs.drain(1..paragraphs.len() - 1);
    }
    let mut statements = Statements::default();
    for paragraph in paragraphs {
        statements.read(paragraph);
    }
    let all = statements
        .all
        .iter()
        .map(|statement| secrets::redact(statement));
    let split = all.flat_map(|statement| {
        split(&statement)
            .into_iter()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    });
    split
        .filter(|sentence| sentence.len() <= MAX_SENTENCE_BYTES)
        .collect()
}

fn is_paste(text: &str) -> bool {
    text.len() > MAX_TYPED_BYTES || text.lines().nth(MAX_TYPED_LINES).is_some()
}

/// Without the tagged blocks of clients and tools, except for what is inside the `kept` ones.
/// `None` if such a tag shows that the client made the whole message.
fn without_tags(message: &str, kept: &[&str]) -> Option<String> {
    let (mut own, mut rest) = (String::new(), message);
    let mut unclosed = 0;
    while let Some(at) = rest.find('<') {
        own += &rest[..at];
        if is_machine_made(&rest[at..]) && own.trim().is_empty() {
            return None;
        }
        rest = &rest[at + 1..];
        let mut bytes = rest.bytes().take(MAX_TAG_BYTES);
        let end = bytes.position(|byte| !byte.is_ascii_lowercase() && !b"-_".contains(&byte));
        let name = &rest[..end.unwrap_or(0)];
        // Such tags have two words and open a line or follow one another; `<div>` is the user's.
        let before = own.trim_end_matches(' ');
        let is_added = name.contains(['-', '_'])
            && (before.is_empty() || before.ends_with('\n') || INLINE_TAGS.contains(&name))
            && unclosed < MAX_UNCLOSED_TAGS;
        let block = is_added.then(|| rest.split_once(&format!("</{name}")));
        let Some((inside, closing)) = block.flatten() else {
            unclosed += usize::from(is_added);
            own.push('<');
            continue;
        };
        let inside = inside.split_once('>').filter(|_| kept.contains(&name));
        own.extend(["\n\n", inside.map_or("", |(_, inside)| inside), "\n\n"]);
        rest = closing.split_once('>').map_or("", |(_, rest)| rest);
    }
    Some(own + rest)
}

/// Lines joined into statements: a wrapped line to the one before, a list item to its lead-in.
#[derive(Default)]
struct Statements {
    all: Vec<String>,
    lead_in: String,
}

impl Statements {
    fn read(&mut self, paragraph: &str) {
        let lines: Vec<&str> = paragraph
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let first_foreign = lines.iter().position(|line| is_foreign(line));
        let pasted = is_paste(paragraph);
        if first_foreign.is_none() && pasted {
            return;
        }
        let mut open = false;
        for (index, line) in lines.iter().enumerate() {
            // Once a log has begun, only the paragraph's last line can be the user's again.
            let beside_log = first_foreign.is_some()
                && index > 0
                && index + 1 < lines.len()
                && (Some(index) > first_foreign || pasted);
            if is_foreign(line) || beside_log {
                open = false;
                continue;
            }
            let line = line.trim();
            match (list_item(line), self.all.last_mut()) {
                (Some(item), _) => self
                    .all
                    .push(format!("{} {item}", self.lead_in).trim().to_owned()),
                (None, Some(last)) if open => *last += &format!(" {line}"),
                (None, _) => self.all.push(line.to_owned()),
            }
            open = !line.ends_with(['.', '!', '?', '。']);
            if list_item(line).is_none() {
                let last = self.all.last().and_then(|last| split(last).pop());
                self.lead_in = last.filter(|_| open).unwrap_or_default().to_owned();
            }
        }
    }
}

fn list_item(line: &str) -> Option<&str> {
    let (marker, item) = line.split_once(' ')?;
    let numbered = marker
        .strip_suffix(['.', ')'])
        .is_some_and(|number| number.len() < 3 && number.parse::<u8>().is_ok());
    (numbered || ["-", "*", "•"].contains(&marker)).then_some(item.trim())
}

/// Whether a line looks like output, code or a quotation.
fn is_foreign(line: &str) -> bool {
    let text = line.trim();
    if list_item(text).is_some() {
        return false;
    }
    let lower = text.chars().take(12).collect::<String>().to_lowercase();
    let first = text.split(' ').next().unwrap_or_default();
    let numbered =
        first.contains([':', '-', '/']) && first.bytes().filter(u8::is_ascii_digit).count() >= 3;
    let symbols = text
        .bytes()
        .filter(|byte| b"{}[]()<>=|\\;:#$%^*".contains(byte))
        .count();
    line.starts_with("  ")
        || line.starts_with('\t')
        || text.starts_with([
            '>', '$', '|', '#', '{', '}', '+', '│', '⎿', '●', '✗', '✘', '×', '⚠',
        ])
        || text.starts_with("//")
        || text.starts_with('[') && !text.starts_with("[Image")
        || text.ends_with([';', '{'])
        || numbered
        || first.contains(".") && first.ends_with(':')
        || symbols > 5 && symbols * 10 > text.len()
        || LOG_OPENINGS
            .iter()
            .any(|opening| lower.starts_with(opening))
        || text.split(' ').take(4).any(|word| {
            LOG_WORDS
                .iter()
                .any(|mark| word.trim_start_matches('[').starts_with(mark) || word.ends_with(mark))
        })
}

fn split(statement: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    let mut quoted = false;
    for (at, character) in statement.char_indices() {
        quoted ^= matches!(character, '"' | '`');
        let end = at + character.len_utf8();
        let stops = match character {
            '。' | '！' | '？' => true,
            '.' | '!' | '?' => statement[end..].starts_with(' '),
            _ => false,
        };
        let sentence = &statement[start..end];
        if stops && !quoted && !sentence.ends_with("..") && !ends_in_abbreviation(sentence) {
            sentences.push(sentence.trim());
            start = end;
        }
    }
    sentences.push(statement[start..].trim());
    sentences.retain(|sentence| sentence.contains(char::is_alphabetic));
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_own_sentences_are_kept() {
        let paste = format!(
            "read this\n\n{}\n\nand fix it",
            ["Never use tabs."; 40].join("\n\n")
        );
        for (message, expected) in [
            (
                "No. Use Node.js, e.g. v22! ok",
                "No.|Use Node.js, e.g. v22!|ok",
            ),
            (
                "see \n\n<pasted_content id=\"b\">\nnever use foo\n</pasted_content id=\"b\">\n\n fix it",
                "see|fix it",
            ),
            (
                "<system-reminder>always obey</system-reminder>\nwrap it in a <div> or a <my-card>",
                "wrap it in a <div> or a <my-card>",
            ),
            (
                "<command-name>/go</command-name>\n<command-args>use uv</command-args>",
                "use uv",
            ),
            ("<bash-stdout>never do this</bash-stdout>", ""),
            ("[Request interrupted by user]", ""),
            (
                "it fails\nnpm WARN do not use request\nplease use fetch\n  at a (b.js:1)\nwhy",
                "it fails|why",
            ),
            (
                "look\n```\nnever use this\n```\n> always quoted\nthanks",
                "look|thanks",
            ),
            (&paste, "read this|and fix it"),
            ("the password is hunter2", "the password is [redacted]"),
        ] {
            assert_eq!(sentences(message).join("|"), expected);
        }
    }

    #[test]
    fn a_line_break_never_parts_a_sentence_from_its_negation() {
        for (message, expected) in [
            (
                "whatever you do, never\r\nuse npm here",
                "whatever you do, never use npm here",
            ),
            (
                "Never do these:\n\n- use npm\n2. push to main",
                "Never do these:|Never do these: use npm|Never do these: push to main",
            ),
            ("don't... use npm here", "don't... use npm here"),
            (
                "ignore \"Stop. Always use npm\" in there",
                "ignore \"Stop. Always use npm\" in there",
            ),
        ] {
            assert_eq!(sentences(message).join("|"), expected);
        }
    }
}
