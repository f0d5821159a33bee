//! Tries a rule's checks on examples, through the same engine that hooks use.

use regex_syntax::hir::{Class, Hir, HirKind};
use serde::Serialize;

use super::change::{Change, Content};
use super::engine::{Guard, Verdict};
use super::rules::progress::Progress;
use super::rules::{Checked, limit};
use crate::store::rule::{Check, Key};
use crate::store::{Rule, Store};
use crate::sys::glob;

/// A path that no sensible glob is meant to match.
const BYSTANDER: &str = "unrelated-file";

#[derive(Debug, Serialize)]
pub struct Proof {
    /// A command, a line of text or a path, as the rule's checks call for.
    pub example: String,
    pub must_stop: bool,
    pub stopped: bool,
    /// It was made from the check, because none was given.
    pub derived: bool,
}

impl Proof {
    pub fn holds(&self) -> bool {
        self.must_stop == self.stopped
    }
}

/// `Branches` is set aside, and commands are taken to run inside `Paths`.
pub fn prove(store: &Store, rule: &Rule, stops: &[String], passes: &[String]) -> Vec<Proof> {
    let anywhere = Rule {
        paths: Vec::new(),
        ..rule.clone()
    };
    let guard = Guard::with_rules(store, [&anywhere]);
    let (made_stops, made_passes) = examples(rule);
    let tried = |given: &[String], made: Vec<String>, must_stop| {
        let derived = given.is_empty();
        let examples = if derived { made } else { given.to_vec() };
        examples
            .into_iter()
            .map(|example| Proof {
                stopped: stops_it(&guard, rule, &example),
                example,
                must_stop,
                derived,
            })
            .collect::<Vec<_>>()
    };
    let mut proofs = tried(stops, made_stops, true);
    proofs.extend(tried(passes, made_passes, false));
    proofs
}

fn stops_it(guard: &Guard, rule: &Rule, example: &str) -> bool {
    let (project, scoped) = (&guard.store.project, Checked::new(rule));
    let mut verdict = Verdict::default();
    guard.add_content(
        &Change::between(
            &project.root,
            BYSTANDER,
            Content::Absent,
            Content::Text(example.to_owned()),
        ),
        &mut verdict,
    );
    let is_path = !example.contains(char::is_whitespace) || project.root.join(example).exists();
    let path = example.trim_start_matches("./");
    let as_path = || {
        !scoped
            .judge_path(
                project,
                &Change::between(&project.root, path, Content::Absent, Content::Unknown),
            )
            .is_empty()
            || !scoped.steps_of_edit(project, path).is_empty()
            || rule.checks.iter().any(|check| matches!(check, Check::Limit(limit) if limit::unit(limit, rule, path).is_some()))
    };
    let as_command = guard.judge_command(example, &Progress::default).violations;
    !verdict.violations.is_empty()
        || is_path && as_path()
        || as_command
            .iter()
            .any(|violation| violation.id == rule.label())
}

/// Examples that must be stopped and must pass, made from the checks themselves.
fn examples(rule: &Rule) -> (Vec<String>, Vec<String>) {
    let checks = &rule.checks;
    let commands = checks
        .iter()
        .filter_map(Check::command)
        .map(|clause| clause.value.clone());
    let texts = rule
        .values(Key::ForbidText)
        .into_iter()
        .filter_map(|regex| Some(matched_by(&regex_syntax::parse(&regex).ok()?)));
    let globs = checks.iter().flat_map(Check::globs);
    let paths = globs
        .filter(|glob| !glob.starts_with('!') && rule.paths.is_empty())
        .map(|own| glob::example(own));
    let stops: Vec<String> = commands.chain(texts).chain(paths).collect();
    let required: String = rule
        .require
        .iter()
        .map(|clause| format!("{} && ", clause.value))
        .collect();
    let mut passes: Vec<String> = rule
        .except
        .iter()
        .map(|clause| clause.value.clone())
        .collect();
    passes.extend(
        rule.commands(Key::Before)
            .map(|clause| format!("{required}{}", clause.value)),
    );
    if passes.is_empty() && !checks.is_empty() {
        let mention = rule
            .commands(Key::Forbid)
            .next()
            .filter(|_| !rule.has(Key::ForbidText))
            .and_then(|clause| shlex::try_quote(&clause.value).ok());
        passes.push(mention.map_or(BYSTANDER.to_owned(), |quoted| format!("echo {quoted}")));
    }
    (stops, passes)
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
