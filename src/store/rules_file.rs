//! The parser of `rules.md` and `inject-rules.txt`.
//!
//! It keeps whatever might be a rule: text with no tag is a rule too. Only headings, rulers, HTML
//! comments and a title line are passed over.

use std::path::Path;

use super::rule::{Check, Key, Rule};
use crate::sys::problem::Problem;

const MAX_TAG_BYTES: usize = 80;

/// The rules in `source`, the text of `file`, and what is wrong with it.
pub fn parse(file: &Path, source: &str) -> (Vec<Rule>, Vec<Problem>) {
    let mut parser = Parser {
        file,
        rules: Vec::new(),
        problems: Vec::new(),
        open: Open::Nothing,
        indent: 0,
    };
    let mut in_fence = false;
    let mut in_comment = false;
    let last_comment_end = source
        .lines()
        .enumerate()
        .filter(|(_, line)| line.contains("-->"))
        .last();
    for (index, raw) in source.lines().enumerate() {
        let mut line = raw.trim();
        let closes = last_comment_end.is_some_and(|(last, _)| last >= index);
        if !in_fence && (in_comment || line.starts_with("<!--") && closes) {
            let after = line.split_once("-->").map(|(_, after)| after.trim());
            in_comment = after.is_none();
            line = after.unwrap_or_default();
            if line.is_empty() {
                continue;
            }
        }
        let fence = line.starts_with("```") && line.matches("```").count() == 1;
        // An unclosed fence must not swallow the rules after it.
        in_fence &= split_tag(raw).is_none();
        if in_fence || fence {
            parser.add_code(raw, index + 1);
            in_fence ^= fence;
        } else {
            parser.add_line(
                line,
                raw.chars()
                    .take_while(|space| space.is_whitespace())
                    .count(),
                index + 1,
            );
        }
    }
    parser.finish(source)
}

/// What a line with no key or tag continues.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Nothing,
    Text,
    Why,
}

struct Parser<'a> {
    file: &'a Path,
    rules: Vec<Rule>,
    problems: Vec<Problem>,
    open: Open,
    /// How far the latest rule is indented.
    indent: usize,
}

impl Parser<'_> {
    fn add_line(&mut self, line: &str, indent: usize, number: usize) {
        if line.starts_with("<<<<<<<") {
            self.report(
                number,
                "unresolved merge conflict; the rules of both sides apply",
            );
        }
        if is_decoration(line) {
            self.open = Open::Nothing;
            return;
        }
        let (bulleted, content) = strip_bullet(line);
        if let Some((tag, text)) = split_tag(content) {
            return self.start(Some(tag), text, indent, number);
        }
        let nested = indent > self.indent;
        if let Some((name, value)) = split_key(content).filter(|_| !self.rules.is_empty()) {
            if let Some(key) = Key::named(name) {
                return self.add_key(key, value, number);
            }
            let spelled = name.replace(['_', ' '], "-").to_lowercase();
            let distance = |known: &str| strsim::osa_distance(&known.to_lowercase(), &spelled);
            let distances = Key::ALL
                .iter()
                .map(|key| (distance(key.name()), key.name()));
            if let Some((off @ (1 | 2), known)) = distances.min_by_key(|near| near.0)
                && nested
                && off * 3 < known.len()
            {
                self.report(
                    number,
                    format!("\"{name}\" is not a key; did you mean \"{known}\"?"),
                );
            }
        }
        match self.rules.last_mut() {
            Some(rule) if self.open == Open::Why && !bulleted => append(&mut rule.why, content),
            Some(rule)
                if nested || self.open == Open::Text && (!bulleted || rule.tag.is_some()) =>
            {
                append(&mut rule.text, line);
            }
            _ => self.start(None, content, indent, number),
        }
    }

    fn add_code(&mut self, raw: &str, number: usize) {
        match self.rules.last_mut() {
            Some(rule) => rule.text.extend(["\n", raw.trim_end()]),
            None => self.start(None, raw, 0, number),
        }
    }

    fn start(&mut self, tag: Option<&str>, text: &str, indent: usize, line: usize) {
        // The why may share the rule's line.
        let inline = text.split_once('←').and_then(|(text, rest)| {
            let (_, why) = split_key(rest).filter(|(name, _)| name.eq_ignore_ascii_case("why"))?;
            Some((text.trim_end(), why))
        });
        let (text, why) = inline.unwrap_or((text, ""));
        let tag = tag.map(str::to_owned);
        self.rules.push(Rule {
            tag,
            text: text.into(),
            why: why.into(),
            file: self.file.into(),
            line,
            ..Rule::default()
        });
        self.open = if inline.is_some() {
            Open::Why
        } else {
            Open::Text
        };
        self.indent = indent;
    }

    fn add_key(&mut self, key: Key, value: &str, line: usize) {
        self.open = if key == Key::Why {
            Open::Why
        } else {
            Open::Nothing
        };
        if let Some(Err(message)) = self
            .rules
            .last_mut()
            .map(|rule| rule.set(key, unquoted(value, key), line))
        {
            self.report(line, message);
        }
    }

    fn report(&mut self, line: usize, message: impl std::fmt::Display) {
        self.problems
            .push(Problem::new(self.file, Some(line), message));
    }

    fn finish(mut self, source: &str) -> (Vec<Rule>, Vec<Problem>) {
        let first_line = source.lines().map(str::trim).find(|line| !line.is_empty());
        if let [first, second, ..] = self.rules.as_slice()
            && second.tag.is_some()
            && first_line == Some(&first.text)
            && !first.text.ends_with(['.', '!', '。'])
            && first.why.is_empty()
            && first.checks.is_empty()
        {
            self.rules.remove(0);
        }
        for rule in &self.rules {
            let triggered = rule.has(Key::Before) || rule.has(Key::After);
            let is_lifted =
                |check: &Check| check.command().is_some() || check.key() == Key::Protect;
            let faults = [
                (
                    triggered && rule.require.is_empty(),
                    "has Before or After but no Require",
                ),
                (
                    !triggered && !rule.require.is_empty(),
                    "has Require but no Before or After",
                ),
                (
                    !rule.except.is_empty() && !rule.checks.iter().any(is_lifted),
                    "has Except but no Forbid",
                ),
            ];
            for (_, fault) in faults.iter().filter(|(found, _)| *found) {
                let message = format!("{} {fault}, so that check does nothing", rule.label());
                self.problems
                    .push(Problem::new(self.file, Some(rule.line), message));
            }
        }
        (self.rules, self.problems)
    }
}

/// What is inside the backticks, if the value is one code span.
fn unquoted(value: &str, key: Key) -> &str {
    let fence = &value[..value.len() - value.trim_start_matches('`').len()];
    let inner = value[fence.len()..].strip_suffix(fence);
    match inner.filter(|inner| key != Key::Why && !inner.contains(fence)) {
        Some(inner) => (inner
            .strip_prefix(' ')
            .and_then(|rest| rest.strip_suffix(' ')))
        .unwrap_or(inner),
        None => value,
    }
}

fn append(text: &mut String, more: &str) {
    if !text.is_empty() {
        text.push(' ');
    }
    text.push_str(more);
}

/// A blank line, a heading, a ruler or a conflict marker.
fn is_decoration(line: &str) -> bool {
    let heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let marker = ["<<<<<<<", "|||||||", ">>>>>>>", "==="]
        .iter()
        .any(|marker| line.starts_with(marker));
    marker
        || heading && split_tag(strip_bullet(line).1).is_none()
        || !line.chars().any(char::is_alphanumeric)
}

/// Whether the line is a list item or heading, and the line without that mark.
pub(super) fn strip_bullet(line: &str) -> (bool, &str) {
    let unnumbered = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let rest = match unnumbered.len() < line.len() {
        true => unnumbered.strip_prefix(['.', ')']),
        false => line
            .strip_prefix(['-', '*', '+', '•', '#'])
            .map(|rest| rest.trim_start_matches('#')),
    };
    match rest.filter(|rest| rest.starts_with(char::is_whitespace)) {
        Some(rest) => (true, rest.trim_start()),
        None => (false, line),
    }
}

/// `[TAG] text` or `**[TAG]** text`, but not a link or a check box.
fn split_tag(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line
        .trim_start_matches("**")
        .strip_prefix('[')?
        .split_once(']')?;
    let shouted = tag.chars().any(char::is_uppercase) && !tag.chars().any(char::is_lowercase);
    let fits = |character: char| {
        character.is_alphanumeric() || "-_./:+&".contains(character) || character == ' ' && shouted
    };
    let valid = (1..=MAX_TAG_BYTES).contains(&tag.len()) && tag != "x" && tag.chars().all(fits);
    let rest = if line.starts_with("**") {
        rest.trim_start_matches("**")
    } else {
        rest
    };
    (valid && !rest.starts_with('(')).then(|| (tag.trim(), rest.trim_start_matches(':').trim()))
}

/// `Name: value`, with or without an arrow before it and bold around the name.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '：'])?;
    let name = name.trim_start_matches(['←', '→', '<', '-', '>', ' ', '\t']);
    let value = if name.starts_with("**") && !name.ends_with("**") {
        value.strip_prefix("**")?
    } else {
        value
    };
    let name = name.trim_matches('*').trim();
    (name.len() <= Key::RequireMessage.name().len() + 2).then(|| (name, value.trim()))
}
