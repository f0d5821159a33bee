//! What a finished tool call did, as far as capture cares: an edit, a commit, or a new entry.

use super::capture::Deed;
use super::lint::is_instruction_file;
use crate::agent::action::Action;
use crate::shell::effects;
use crate::shell::effects::Effect;
use crate::shell::{Command, Script};
use crate::store::Project;
use crate::sys::clock;

/// A commit made longer ago is not this call's. It allows for a test run later in the same line.
const FRESH_SECONDS: i64 = 10 * 60;

/// A quick look, to spare most calls the reading of any setting.
pub fn may_matter(action: &Action) -> bool {
    match action {
        Action::Shell { line } => {
            line.contains("commit") || line.contains("precept") || effects::are_possible(line)
        }
        Action::Changes(_) | Action::RecordDecision => true,
        _ => false,
    }
}

/// `succeeded` is whether a command line ran to its end with status 0.
pub fn of(action: &Action, project: &Project, succeeded: bool) -> Vec<Deed> {
    match action {
        Action::Shell { line } => of_line(line, project, succeeded),
        Action::Changes(edits) => edits
            .iter()
            .filter_map(|edit| change_to(project, &edit.path.to_string_lossy()))
            .collect(),
        Action::RecordDecision => vec![Deed::Log],
        _ => Vec::new(),
    }
}

fn of_line(line: &str, project: &Project, succeeded: bool) -> Vec<Deed> {
    let script = Script::parse(line);
    let certain: Vec<usize> = script.succeeded_with_line().filter(|_| succeeded).collect();
    let newest = std::cell::LazyCell::new(|| fresh_commit(project));
    let mut deeds = Vec::new();
    for (index, command) in script.commands.iter().enumerate() {
        deeds.extend(
            effects::of(command)
                .into_iter()
                .filter_map(|effect| match effect {
                    Effect::Write { path, .. } | Effect::Sed { path, .. } => {
                        change_to(project, path)
                    }
                    _ => None,
                }),
        );
        let arguments = command.arguments();
        match (command.program(), &arguments.leading()[..]) {
            _ if arguments.has("help h dry-run") => {}
            ("precept", ["decide", _, ..] | ["log", "add" | "strike" | "promote", ..]) => {
                deeds.push(Deed::Log)
            }
            ("git", ["commit", ..]) => {
                let made = match typed_message(command) {
                    Some(typed) if certain.contains(&index) => Some(typed),
                    Some(typed) => newest.clone().filter(|own| subject(own) == subject(&typed)),
                    None => newest.clone(),
                };
                deeds.extend(made.map(Deed::Commit));
            }
            _ => {}
        }
    }
    deeds
}

fn change_to(project: &Project, file: &str) -> Option<Deed> {
    match is_instruction_file(file) {
        true => Some(Deed::Log),
        false => project.relative(file).map(|_| Deed::Edit),
    }
}

/// The message, when the command spells it out.
fn typed_message(command: &Command) -> Option<String> {
    let arguments = command.arguments();
    if arguments.has("F file") {
        return command.input.clone();
    }
    let paragraphs: Vec<&str> = arguments.values("m message").collect();
    let is_unknown = |paragraph: &&str| {
        (command.words.iter()).any(|word| word.unknown && word.text.ends_with(paragraph))
    };
    (!paragraphs.is_empty() && !paragraphs.iter().any(is_unknown)).then(|| paragraphs.join("\n\n"))
}

/// The message of HEAD, if it has just been committed.
fn fresh_commit(project: &Project) -> Option<String> {
    let repository = project.repository()?;
    let commit = repository.commit(repository.head()?)?;
    let age = clock::now().timestamp().saturating_sub(commit.time);
    (age < FRESH_SECONDS).then_some(commit.message)
}

fn subject(message: &str) -> Option<&str> {
    message.trim().lines().next().map(str::trim)
}
