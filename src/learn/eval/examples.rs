//! Examples that are made from a rule's own checks. They prove nothing of what the rule was meant
//! to do, but a case made from one notices when the rule changes.

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::store::Rule;
use crate::store::rule::{Check, Key, Subject, TextPattern};
use crate::store::rules_file::Example;
use crate::sys::glob;

/// No sensible check is meant to stop it, and no sensible form is met by it.
const BYSTANDER: &str = "unrelated-file";
/// A longer example would not be worth its room.
const MAX_LINES: usize = 2000;

pub(super) fn of(rule: &Rule) -> Vec<Example> {
    let (mut stops, mut passes) = (Vec::new(), rule.values(Key::Except));
    for check in &rule.checks {
        let (stopped, passed) = of_check(rule, check);
        stops.extend(stopped);
        passes.extend(passed);
    }
    if passes.is_empty() && !stops.is_empty() {
        passes.push(BYSTANDER.into());
    }
    let example = |must_stop| move |text| Example { text, must_stop };
    stops
        .into_iter()
        .map(example(true))
        .chain(passes.into_iter().map(example(false)))
        .collect()
}

/// What it stops, and what it lets pass.
fn of_check(rule: &Rule, check: &Check) -> (Vec<String>, Option<String>) {
    let narrowed = |call: &str| {
        let words = rule.matching.first().map(sample).unwrap_or_default();
        let quoted = shlex::try_quote(&words).ok().filter(|_| !words.is_empty());
        quoted.map_or(call.to_owned(), |words| format!("{call} {words}"))
    };
    let plain = |globs: &[String]| {
        Vec::from_iter(globs.iter().filter(|own| !own.starts_with('!')).cloned())
    };
    let files = |globs| Vec::from_iter(plain(globs).iter().map(|own| scoped_file(rule, own)));
    match check {
        Check::Forbid(command) => {
            let mention = shlex::try_quote(&command.value)
                .ok()
                .filter(|_| rule.except.is_empty());
            (
                vec![narrowed(&command.value)],
                mention.map(|quoted| format!("echo {quoted}")),
            )
        }
        Check::Before(command) => {
            let required: String = rule
                .require
                .iter()
                .map(|own| format!("{} && ", own.value))
                .collect();
            (
                vec![narrowed(&command.value)],
                Some(required + &command.value),
            )
        }
        Check::ForbidTool(names) => (
            plain(names)
                .iter()
                .map(|name| narrowed(&glob::example(name)))
                .collect(),
            None,
        ),
        Check::ForbidText(pattern) | Check::ForbidCode(pattern) | Check::ForbidMessage(pattern) => {
            (vec![sample(pattern)], None)
        }
        Check::RequireText(pattern)
        | Check::RequireMessage(pattern)
        | Check::Subject(Subject::Matching(pattern)) => {
            (vec![BYSTANDER.into()], Some(sample(pattern)))
        }
        Check::Subject(Subject::Conventional) => (
            vec!["Close the socket".into()],
            Some("fix: close the socket".into()),
        ),
        Check::MaxLines(count) => (vec![r"a\n".repeat((*count).min(MAX_LINES) + 1)], None),
        Check::NewFiles(globs) => (vec![scoped_file(rule, BYSTANDER)], files(globs).pop()),
        Check::AlsoChange(_) => (files(&rule.if_changed), None),
        Check::After(_)
        | Check::Protect(_)
        | Check::Freeze(_)
        | Check::ForbidRead(_)
        | Check::Limit(_) => (files(check.globs()), None),
    }
}

fn sample(pattern: &TextPattern) -> String {
    let text = regex_syntax::parse(&pattern.value).map(|regex| matched_by(&regex));
    text.unwrap_or_default().replace('\n', r"\n")
}

/// A file that matches `pattern`, inside the rule's `Paths` if one can be found.
fn scoped_file(rule: &Rule, pattern: &str) -> String {
    let plain = glob::example(pattern);
    let folders = rule.paths.iter().map(|own| glob::example(own));
    let mut within = folders.flat_map(|place| [format!("{place}/{plain}"), place]);
    within
        .find(|path| rule.covers_path(path) && glob::matches_path(pattern, path))
        .unwrap_or_else(|| plain.clone())
}

/// A short text that the regex matches.
fn matched_by(regex: &Hir) -> String {
    const MAX_REPEATS: usize = 256;
    match regex.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |wanted: &char| {
                class
                    .iter()
                    .any(|range| (range.start()..=range.end()).contains(wanted))
            };
            "a0 A"
                .chars()
                .find(has)
                .or(class.iter().next().map(|range| range.start()))
                .into_iter()
                .collect()
        }
        HirKind::Class(Class::Bytes(class)) => class
            .iter()
            .next()
            .map(|range| char::from(range.start()))
            .into_iter()
            .collect(),
        HirKind::Repetition(repeated) => matched_by(&repeated.sub)
            .repeat(repeated.min.min(MAX_REPEATS as u32) as usize)
            .chars()
            .take(16 * MAX_REPEATS)
            .collect(),
        HirKind::Capture(group) => matched_by(&group.sub),
        HirKind::Concat(parts) => parts.iter().map(matched_by).collect(),
        HirKind::Alternation(choices) => choices.first().map(matched_by).unwrap_or_default(),
        HirKind::Empty | HirKind::Look(_) => String::new(),
    }
}
