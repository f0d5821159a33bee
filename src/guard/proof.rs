//! Tries a rule's checks on examples, through the same code that hooks use.

use serde::Serialize;
use serde_json::json;

use super::Progress;
use super::change::{Change, Content};
use super::engine::Guard;
use super::line::Line;
use super::message::Message;
use super::rules::{Checked, Edited, limit};
use crate::agent::action::{MessageKind, ToolCall};
use crate::shell::Script;
use crate::shell::git::Branch;
use crate::source::mask;
use crate::store::rule::{Audience, Check, Key, Value};
use crate::store::rules_file::Example;
use crate::store::{Enforce, Project, Rule, Store};
use crate::sys::glob;

#[derive(Debug, Serialize)]
pub struct Proof {
    #[serde(flatten)]
    pub example: Example,
    pub stopped: bool,
}

impl Proof {
    pub fn holds(&self) -> bool {
        self.example.must_stop == self.stopped
    }
}

pub fn prove(store: &Store, rule: &Rule, examples: &[Example]) -> Vec<Proof> {
    let prove = |example: &Example| Proof {
        stopped: stops(store, rule, &example.text),
        example: example.clone(),
    };
    examples.iter().map(prove).collect()
}

/// Whether the rule stops a command, a path, `PATH: TEXT`, a text, a message or a call to a tool.
/// What names no branch or path is taken to be inside `Branches` and `Paths`, and `If-changed` to hold.
pub fn stops(store: &Store, rule: &Rule, example: &str) -> bool {
    let project = &store.project.rooted_at(store.project.base_of(&rule.file));
    let is_on_its_branch = is_on_its_branch(project, rule, example);
    let rule = &Rule {
        branches: Vec::new(),
        enforce: Some(Enforce::Deny),
        ..rule.clone()
    };
    let text = example.replace("\\n", "\n");
    if let Some((path, text)) = split_file(project, rule, &text) {
        return stops_path(project, rule, path) || stops_text(project, rule, path, text);
    }
    let takes_paths = rule
        .checks
        .iter()
        .map(Check::key)
        .any(|key| key == Key::Limit || key.value() == Value::Globs && key != Key::ForbidTool);
    let is_path = takes_paths
        && (!example.contains(char::is_whitespace) || project.root.join(example).exists());
    let commands = rule
        .checks
        .iter()
        .filter_map(Check::command)
        .chain(&rule.except);
    let programs = commands.filter_map(|command| command.value.split(' ').next());
    let programs: Vec<&str> = programs.chain(["git", "gh", "glab"]).collect();
    let script = Script::parse(example);
    let is_command = script
        .commands
        .iter()
        .any(|command| programs.contains(&command.program()));
    // A check that asks for something would find it missing from an example of any other kind.
    let is_text = !is_command && !is_path;
    let mut anywhere = Rule {
        paths: Vec::new(),
        if_changed: Vec::new(),
        ..rule.clone()
    };
    anywhere
        .checks
        .retain(|check| is_text || !matches!(check, Check::RequireText(_)));
    let as_command = || {
        // What a command does to files shows whether that is inside `Paths`.
        let is_about_files =
            takes_paths && rule.checks.iter().all(|check| check.command().is_none());
        let guard = Guard::with_rules(store, [if is_about_files { rule } else { &anywhere }]);
        let line = if example.contains("<<") {
            &text
        } else {
            example
        };
        let violations = guard.judge_command(line, &Progress::default).violations;
        violations
            .iter()
            .any(|violation| violation.id == rule.label())
    };
    let as_message = || {
        let mut message = Message::of_commit(&text, false);
        if !rule.is_for(Audience::Commit) {
            message.kind = MessageKind::PullRequest;
        }
        !Checked::new(rule).judge_message(&message).is_empty()
    };
    let as_tool = || {
        let (tool, input) = example.split_once(' ').unwrap_or((example, ""));
        let call = ToolCall::read(tool, json!({"given": input}), project);
        !Checked::new(rule).judge_call(project, &call).is_empty()
    };
    is_on_its_branch && as_command()
        || is_path && stops_path(project, rule, example.trim_start_matches("./"))
        || stops_text(project, &anywhere, &file_for(rule, &text), &text)
        || is_text && as_message()
        || as_tool()
}

fn is_on_its_branch(project: &Project, rule: &Rule, line: &str) -> bool {
    let line = Line::new(project, line);
    let last = line.script.commands.len().checked_sub(1);
    let is_covered = |branch| match branch {
        Branch::Named(name) => rule.covers_branch(|| Some(name)),
        _ => true,
    };
    rule.branches.is_empty()
        || last.is_none_or(|last| line.branches(last).into_iter().any(is_covered))
}

/// `src/a.ts: text`, where the rule judges files and what comes first is plainly a file's path.
fn split_file<'e>(project: &Project, rule: &Rule, example: &'e str) -> Option<(&'e str, &'e str)> {
    let (path, text) = example
        .split_once(": ")
        .or_else(|| example.split_once(":\n"))?;
    let is_file = path.contains('/')
        || path.contains('.')
            && (mask::is_known(path) || !rule.paths.is_empty() && rule.covers_path(path))
        || project.root.join(path).is_file();
    let judges_files = rule
        .checks
        .iter()
        .any(|check| check.reads_text() || check.judges_paths());
    (judges_files
        && is_file
        && !path.contains([' ', '\n', '"', '\'', '=', '<'])
        && !path.starts_with('/'))
    .then(|| (path.trim_start_matches("./"), text))
}

/// A file of the language that an example is in.
fn file_for(rule: &Rule, text: &str) -> String {
    let plain = rule.paths.iter().filter(|own| !own.starts_with('!'));
    let named = plain
        .map(|own| glob::example(own))
        .find(|path| mask::is_known(path));
    let usual = if text.contains("# ") || text.contains(":\n") {
        "example.py"
    } else {
        "example.ts"
    };
    named.unwrap_or_else(|| usual.into())
}

fn stops_text(project: &Project, rule: &Rule, path: &str, text: &str) -> bool {
    let change = Change::between(
        &project.root,
        path,
        Content::Absent,
        Content::text(text.to_owned()),
    );
    Edited::of(&change).is_some_and(|edited| !Checked::new(rule).judge_text(&edited).is_empty())
}

fn stops_path(project: &Project, rule: &Rule, path: &str) -> bool {
    let checked = Checked::new(rule);
    let home = path
        .strip_prefix("~/")
        .and_then(|rest| Some(crate::sys::paths::home()?.join(rest)));
    let place = home.unwrap_or_else(|| project.root.join(path));
    let change = Change::at(project, &place);
    let read = ToolCall::read("Read", json!({"file_path": place}), project);
    let is_counted = |check: &Check| match check {
        Check::Limit(limit) => limit::unit(limit, rule, path).is_some(),
        Check::After(globs) => glob::selects_path(globs, path) && rule.covers_path(path),
        Check::AlsoChange(globs) => {
            glob::selects_path(&rule.if_changed, path) && !glob::selects_path(globs, path)
        }
        _ => false,
    };
    !checked.judge_path(project, &change).is_empty()
        || rule.has(Key::ForbidRead) && !checked.judge_call(project, &read).is_empty()
        || rule.checks.iter().any(is_counted)
}
