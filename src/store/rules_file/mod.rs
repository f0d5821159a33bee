//! The parser of `rules.md` and `inject-rules.txt`.
//!
//! It keeps whatever might be a rule: text with no tag is a rule too. What looks like a check either
//! works or is reported, also after a Markdown formatter has joined, wrapped or unindented its lines.

mod faults;
mod marks;
mod typed;

use std::ops::RangeInclusive;
use std::path::Path;

use serde::Serialize;

pub(super) use self::marks::strip_bullet;
use self::marks::{inner_keys, is_decoration, is_heading, split_key, split_span, split_tag};
use super::rule::{Key, Rule, Value};
use crate::sys::problem::Problem;
use crate::sys::words::listed;

/// A heading that starts with one of these is a rule.
const COMMANDING: &str = "never always don't don’t do no use";

/// A rule with its place in the file.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub rule: Rule,
    pub last_line: usize,
    pub keys: Vec<(Key, RangeInclusive<usize>)>,
    pub examples: Vec<Example>,
}

/// What a `Stops` or `Passes` line gives. Only `rule add` and `rule try` have a use for it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Example {
    #[serde(rename = "example")]
    pub text: String,
    pub must_stop: bool,
}

/// The rules in `source`, the text of `file`, and what is wrong with it.
pub fn parse(file: &Path, source: &str) -> (Vec<Rule>, Vec<Problem>) {
    let (entries, problems) = entries(file, source);
    (
        entries.into_iter().map(|entry| entry.rule).collect(),
        problems,
    )
}

/// As `parse`, with the place of each rule.
pub fn entries(file: &Path, source: &str) -> (Vec<Entry>, Vec<Problem>) {
    let mut parser = Parser {
        file,
        entries: Vec::new(),
        problems: Vec::new(),
        open: Open::Nothing,
        indent: 0,
        heading: None,
        lines: 0..=0,
    };
    let (mut in_fence, mut in_comment) = (false, false);
    let last_comment_end = source
        .rfind("-->")
        .map_or(0, |at| crate::sys::text::line_at(source, at));
    let mut lines = source.lines().zip(1..).peekable();
    while let Some((raw, number)) = lines.next() {
        let mut line = raw.trim();
        parser.lines = number..=number;
        if !in_fence && (in_comment || line.starts_with("<!--") && last_comment_end >= number) {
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
            parser.add_code(raw);
            in_fence ^= fence;
            continue;
        }
        let mut line = std::borrow::Cow::Borrowed(line);
        while let Some((next, last)) = lines.next_if(|(next, _)| is_wrapped(&line, next.trim())) {
            line.to_mut().extend([" ", next.trim()]);
            parser.lines = number..=last;
        }
        let indent = raw
            .chars()
            .take_while(|space| space.is_whitespace())
            .count();
        parser.add_joined(&line, indent);
    }
    parser.finish()
}

/// A check in a file that holds none, such as a domain's.
pub fn stray_check(file: &Path, source: &str) -> Option<Problem> {
    let check = |(line, number): (&str, usize)| {
        let key = Key::named(split_key(strip_bullet(line.trim()).1)?.0)?;
        (key == Key::Protect || key.name().starts_with("Forbid")).then(|| {
            let fault = format!(
                "{key} is only text here; a check belongs under a rule in {}",
                super::RULES
            );
            Problem::new(file, Some(number), fault)
        })
    };
    let lines = source
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.contains("Forbid") || line.contains("Protect"));
    { lines }.find_map(check)
}

/// Whether a formatter has broken a key's line: before its value, or inside it.
fn is_wrapped(line: &str, next: &str) -> bool {
    if !next.contains('`') || !line.contains(':') {
        return false;
    }
    let own = || {
        split_key(strip_bullet(line).1).and_then(|(name, value)| Some((Key::named(name)?, value)))
    };
    let last = inner_keys(line).last().map(|(_, key, value)| (key, value));
    match last.or_else(own) {
        None | Some((Key::Why, _)) => false,
        Some((_, "")) => next.starts_with('`'),
        Some((_, value)) => {
            let starts_anew = split_key(next).is_some_and(|(name, _)| Key::named(name).is_some());
            value.starts_with('`')
                && split_span(value).is_none()
                && !starts_anew
                && split_tag(next).is_none()
        }
    }
}

/// What a line with no key or tag continues.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Nothing,
    Text,
    Why,
    /// The key had no value, so a list of them may follow. It counts them.
    List(Key, usize),
}

struct Parser<'a> {
    file: &'a Path,
    entries: Vec<Entry>,
    problems: Vec<Problem>,
    open: Open,
    /// How far the latest rule is indented.
    indent: usize,
    /// One that has come since the latest rule, and its line.
    heading: Option<(String, usize)>,
    /// Those that are being read.
    lines: RangeInclusive<usize>,
}

impl Parser<'_> {
    /// Takes apart a line that holds several keys.
    fn add_joined(&mut self, mut line: &str, mut indent: usize) {
        let is_key = |(head, key, value): &(&str, Key, &str)| match key {
            Key::Why => {
                !head.ends_with(char::is_alphanumeric)
                    || line[head.len()..].trim_start().starts_with('←')
            }
            _ => split_span(value).is_some_and(|(_, after)| {
                after.trim().is_empty()
                    || split_key(after).is_some_and(|(name, _)| Key::named(name).is_some())
            }),
        };
        let rests: Vec<usize> = inner_keys(line)
            .filter(is_key)
            .map(|(head, ..)| line.len() - head.len())
            .collect();
        for rest in rests {
            let (head, tail) = line.split_at(line.len() - rest);
            self.add_line(head.trim(), indent);
            (line, indent) = (tail, self.indent + 1);
        }
        self.add_line(line.trim(), indent);
    }

    fn add_line(&mut self, line: &str, indent: usize) {
        if line.starts_with("<<<<<<<") {
            self.report("unresolved merge conflict; the rules of both sides apply");
        }
        let (bulleted, content) = strip_bullet(line);
        let (tagged, keyed) = (split_tag(content), split_key(content));
        let key = keyed.and_then(|(name, value)| Some((Key::named(name)?, value)));
        if let Open::List(listed, count) = self.open {
            if line.is_empty() {
                return;
            }
            if tagged.is_none()
                && key.is_none()
                && !is_heading(line)
                && (bulleted || indent > self.indent)
            {
                self.open = Open::List(listed, count + 1);
                return self.add_value(listed, content);
            }
            self.close_list();
        }
        if is_decoration(line) {
            self.open = Open::Nothing;
        } else if let Some((tag, text)) = tagged {
            self.start(Some(tag), text, indent);
        } else if is_heading(line) {
            self.add_heading(content);
        } else if let Some((key, value)) = key {
            self.add_key(key, value, content);
        } else if !keyed.is_some_and(|(name, value)| self.add_example(name, value)) {
            self.add_text(line, indent);
        }
    }

    fn add_heading(&mut self, text: &str) {
        let first = text.split(' ').next().unwrap_or("").to_lowercase();
        match listed(COMMANDING, &first) && text.contains(' ') {
            true => self.start(None, text, 0),
            false => {
                (self.open, self.heading) =
                    (Open::Nothing, Some((text.to_owned(), *self.lines.start())))
            }
        }
    }

    fn add_text(&mut self, line: &str, indent: usize) {
        let (bulleted, content) = strip_bullet(line);
        let (nested, open) = (indent > self.indent && self.heading.is_none(), self.open);
        if let Some(fault) = faults::in_text(content, nested, !self.entries.is_empty()) {
            self.report(fault);
        }
        match self.entries.last_mut().map(|entry| &mut entry.rule) {
            Some(rule) if open == Open::Why && !bulleted => append(&mut rule.why, content),
            Some(rule) if nested || open == Open::Text && (!bulleted || rule.tag.is_some()) => {
                append(&mut rule.text, line);
            }
            _ => return self.start(None, content, indent),
        }
        self.extend(Some(Key::Why).filter(|_| open == Open::Why && !bulleted));
    }

    fn add_code(&mut self, raw: &str) {
        self.close_list();
        let Some(entry) = self.entries.last_mut() else {
            return self.start(None, raw, 0);
        };
        entry.rule.text.extend(["\n", raw.trim_end()]);
        let key = split_key(raw).and_then(|(name, _)| Key::named(name));
        if let Some(key) = key.filter(|key| matches!(key.value(), Value::Command | Value::Globs)) {
            self.report(format!(
                "{key} is in a code block, so it is only text; remove the ``` lines around it"
            ));
        }
        self.extend(None);
    }

    fn start(&mut self, tag: Option<String>, text: &str, indent: usize) {
        if let Some(fault) = faults::key_in_sentence(text) {
            self.report(fault);
        }
        let rule = Rule {
            tag,
            text: text.into(),
            file: self.file.into(),
            line: *self.lines.start(),
            ..Rule::default()
        };
        self.entries.push(Entry {
            rule,
            ..Entry::default()
        });
        (self.open, self.indent, self.heading) = (Open::Text, indent, None);
        self.extend(None);
    }

    fn add_key(&mut self, key: Key, value: &str, whole: &str) {
        // A key with no rule above it belongs to its heading, or else is the rule.
        if self.heading.is_some() || self.entries.is_empty() {
            let own = (whole.to_owned(), *self.lines.start());
            let (text, line) = self.heading.take().unwrap_or(own);
            self.start(None, &text, 0);
            self.entries
                .last_mut()
                .into_iter()
                .for_each(|entry| entry.rule.line = line);
        }
        self.open = match (key, value) {
            (Key::Why, _) => Open::Why,
            (_, "" | "|" | ">") if value.is_empty() || key.value() != Value::Regex => {
                Open::List(key, 0)
            }
            _ => Open::Nothing,
        };
        match self.open {
            Open::List(..) => self.extend(Some(key)),
            _ => self.add_value(key, value),
        }
    }

    fn add_value(&mut self, key: Key, typed: &str) {
        let (values, mut faults) = typed::values(key, typed);
        if let Some(entry) = self.entries.last_mut() {
            let set = |value: &String| entry.rule.set(key, value, *self.lines.start()).err();
            faults.extend(values.iter().filter_map(set));
        }
        faults.iter().for_each(|fault| self.report(fault));
        self.extend(Some(key));
    }

    /// Whether the line is an example.
    fn add_example(&mut self, name: &str, value: &str) -> bool {
        let must_stop = name.eq_ignore_ascii_case("stops");
        let is_example = must_stop || name.eq_ignore_ascii_case("passes");
        let Some(entry) = self.entries.last_mut().filter(|_| is_example) else {
            return false;
        };
        // An example may hold backticks of its own.
        let whole = split_span(value)
            .filter(|(_, after)| after.is_empty())
            .map(|(inner, _)| inner);
        let text = whole.or_else(|| value.strip_prefix('`')?.strip_suffix('`'));
        let text = text.unwrap_or(value).to_owned();
        entry.examples.push(Example { text, must_stop });
        self.open = Open::Nothing;
        self.extend(None);
        true
    }

    fn close_list(&mut self) {
        if let Open::List(key, count) = self.open {
            let line = self.entries.last().map(|entry| entry.last_line);
            let fault = Problem::new(
                self.file,
                line,
                format!("{key} has no value, so it is ignored"),
            );
            self.problems.extend((count == 0).then_some(fault));
            self.open = Open::Nothing;
        }
    }

    /// Gives the lines that are being read to the latest rule.
    fn extend(&mut self, key: Option<Key>) {
        if let Some(entry) = self.entries.last_mut() {
            entry.last_line = *self.lines.end();
            entry.keys.extend(key.map(|key| (key, self.lines.clone())));
        }
    }

    fn report(&mut self, message: impl std::fmt::Display) {
        let problem = Problem::new(self.file, Some(*self.lines.start()), message);
        if self.problems.last() != Some(&problem) {
            self.problems.push(problem);
        }
    }

    fn finish(mut self) -> (Vec<Entry>, Vec<Problem>) {
        self.close_list();
        if let [first, ..] = self.entries.as_slice()
            && first.rule.tag.is_none()
            && first.keys.is_empty()
            && is_title(&first.rule.text)
        {
            self.entries.remove(0);
        }
        for Entry { rule, keys, .. } in &self.entries {
            let stated = |key| keys.iter().any(|(own, _)| *own == key);
            let problem = |fault| {
                Problem::new(
                    self.file,
                    Some(rule.line),
                    format!("{} {fault}", rule.label()),
                )
            };
            self.problems
                .extend(faults::among_keys(rule, stated).map(problem));
            let problem = |(line, fault)| Problem::new(self.file, Some(line), fault);
            self.problems.extend(
                rule.checks
                    .iter()
                    .filter_map(|check| faults::in_check(rule, check))
                    .map(problem),
            );
        }
        (self.entries, self.problems)
    }
}

/// Such as `HARD RULES` or `Standing rules (every turn):`.
fn is_title(text: &str) -> bool {
    let name = text.split(['(', '—', '–']).next().unwrap_or(text);
    let words: Vec<&str> = name.trim_end_matches([':', ' ']).split(' ').collect();
    let is_named = words.len() <= 2
        || text.ends_with(':')
        || words
            .iter()
            .all(|word| word.starts_with(char::is_uppercase));
    let is_sentence =
        |word: &&str| listed(COMMANDING, &word.to_lowercase()) || word.eq_ignore_ascii_case("the");
    is_named
        && words.len() <= 4
        && name
            .to_lowercase()
            .trim_end_matches([':', ' '])
            .ends_with("rules")
        && !words.iter().any(is_sentence)
}

fn append(text: &mut String, more: &str) {
    if !text.is_empty() {
        text.push(' ');
    }
    text.push_str(more);
}
