//! What one prompt or tool call shows of the work.

use std::path::{Path, PathBuf};

use super::prompt;
use crate::agent::action::{Action, EditKind, ToolCall};
use crate::agent::history::typed;
use crate::agent::slash_command;
use crate::patch::Line;
use crate::shell::{self, Script};
use crate::store::Project;
use crate::sys::{paths, text};

/// A pasted listing names more files than anyone is working on.
const MAX_FILES: usize = 20;
/// Of a path outside the project, the parts that can say something about it.
const OUTSIDE_PARTS: usize = 3;
/// The start of an edit shows its topic as well as the whole does.
const MAX_EDIT_BYTES: usize = 3000;

#[derive(Debug, Default)]
pub struct Step {
    /// What the user typed. `None` for a call, and for a message that the client made.
    pub typed: Option<String>,
    /// What is asked for, in prose: keywords are looked for here.
    pub request: String,
    /// The texts that are compared with the whole of each item.
    pub prompt: String,
    pub actions: String,
    pub written: String,
    pub read: String,
    /// The files that it touches or names, absolute.
    pub files: Vec<PathBuf>,
}

impl Step {
    pub fn of_prompt(project: &Project, prompt: &str) -> Self {
        let Some(typed) = typed::text(prompt) else {
            return Self::default();
        };
        let body = slash_command::typed_in(&typed)
            .and_then(|name| slash_command::body(project, name))
            .unwrap_or_default();
        Self {
            request: format!("{typed}\n{body}"),
            written: body,
            typed: Some(typed.clone()),
            ..Self::of_task(project, &typed)
        }
    }

    /// A task, as the subagent that gets it sees it.
    pub fn of_task(project: &Project, task: &str) -> Self {
        Self {
            request: task.to_owned(),
            prompt: without_root(project, task),
            files: named_files(project, task).take(MAX_FILES).collect(),
            ..Self::default()
        }
    }

    pub fn of_call(project: &Project, call: &ToolCall) -> Self {
        let files = call.action.files().into_iter().take(MAX_FILES);
        let mut step = Self {
            files: files.map(Path::to_owned).collect(),
            ..Self::default()
        };
        let names: String = (step.files.iter())
            .map(|file| short_name(project, file) + "\n")
            .collect();
        match &call.action {
            Action::Read(_) => step.read = names,
            Action::Changes(edits) => {
                step.actions = names;
                step.written = edits.iter().map(|edit| written(&edit.kind)).collect();
                if step.files.iter().any(|file| is_plan(file)) {
                    step.request.clone_from(&step.written);
                } else {
                    step.written = text::head(&step.written, MAX_EDIT_BYTES).to_owned();
                }
            }
            Action::Shell { line } => {
                step.files = command_files(project, line);
                let line = without_root(project, line);
                let (first, rest) = line.split_once('\n').unwrap_or((&line, ""));
                (step.actions, step.written) = (format!("{first}\n"), rest.to_owned());
            }
            Action::Task(task) => step.written = without_root(project, task),
            Action::Plan(plan) => (step.request, step.written) = (plan.clone(), plan.clone()),
            _ => {
                let body = call
                    .skill()
                    .and_then(|name| slash_command::body(project, name));
                step.request = body.unwrap_or_default();
                step.written = without_root(project, &call.input_text()) + "\n" + &step.request;
            }
        }
        step.actions += call.description().unwrap_or_default();
        step
    }

    pub fn is_empty(&self) -> bool {
        let texts = [&self.prompt, &self.actions, &self.written, &self.read];
        texts.iter().all(|text| text.is_empty())
    }
}

/// The client has the model write a plan there before it is presented.
fn is_plan(file: &Path) -> bool {
    paths::claude_folder().is_some_and(|folder| file.starts_with(folder.join("plans")))
}

fn named_files(project: &Project, text: &str) -> impl Iterator<Item = PathBuf> {
    let from_cwd = |path: &str| {
        project
            .cwd
            .join(paths::from_client(&path.replace('\\', "/")))
    };
    prompt::paths(text).map(move |path| paths::normalize(&from_cwd(path)))
}

/// The files that a shell line names, each from the folder in which its command acts.
fn command_files(project: &Project, line: &str) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = named_files(project, line).take(MAX_FILES).collect();
    if shell::may_change_folder(line) {
        let script = Script::parse(line);
        let elsewhere = script.commands.iter().flat_map(|command| {
            let folder = command.folder.as_deref().unwrap_or(Path::new(""));
            let named = (command.words.iter()).flat_map(|word| prompt::paths(&word.text));
            named.map(move |path| paths::normalize(&project.cwd.join(folder).join(path)))
        });
        for file in elsewhere.take(MAX_FILES) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
    }
    // A bare `*.sql` is more often a pattern to search for than the files of this folder.
    let is_glob_in_a_folder = |file: &Path| {
        file.to_string_lossy().contains('*')
            && (file.parent()).is_some_and(|folder| folder != project.cwd && folder.is_dir())
    };
    files.retain(|file| file.is_file() || is_glob_in_a_folder(file));
    files
}

/// The folders above a project are no sign of a topic.
fn without_root(project: &Project, text: &str) -> String {
    match project.root.parent() {
        Some(_) => text.replace(&*project.root.to_string_lossy(), ""),
        None => text.to_owned(),
    }
}

fn short_name(project: &Project, file: &Path) -> String {
    paths::relative(&project.root, file).unwrap_or_else(|| {
        let parts: Vec<_> = file.iter().map(|part| part.to_string_lossy()).collect();
        parts[parts.len().saturating_sub(OUTSIDE_PARTS)..].join("/")
    })
}

fn written(edit: &EditKind) -> String {
    let parts: Vec<&str> = match edit {
        EditKind::Write(text) | EditKind::Insert(text) => vec![text],
        EditKind::Replace(replacements) => replacements.iter().map(|own| &*own.new).collect(),
        EditKind::Cell(cell) => cell.source.as_deref().into_iter().collect(),
        EditKind::Patch(hunks) => (hunks.iter().flat_map(|hunk| &hunk.lines))
            .filter_map(|line| match line {
                Line::Added(text) => Some(text.as_str()),
                _ => None,
            })
            .collect(),
        EditKind::Delete | EditKind::Move(_) | EditKind::Unknown => Vec::new(),
    };
    parts.join("\n") + "\n"
}
