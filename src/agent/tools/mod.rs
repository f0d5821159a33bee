//! Reads a tool's name and input as an `Action`. Hooks, transcripts and eval cases all hold such calls.
//!
//! Codex and Copilot CLI report their tools under Claude Code's names, so one table serves the three.

mod files;
mod github;

use serde::Deserialize;
use serde_json::Value;

use super::action::{Action, CellEdit, EditKind, FileEdit, ToolCall, resolve};
use crate::patch;
use crate::store::Project;
use crate::store::decision::NewDecision;

/// The argument in which Precept's MCP tools learn where the agent works. No schema has it.
pub const FOLDER_ARGUMENT: &str = "cwd";
const RECORDING_TOOL: &str = "record_decision";
const OWN_SERVERS: [&str; 2] = ["mcp__plugin_precept_precept__", "mcp__precept__"];

impl ToolCall {
    /// A call that was made in `project.cwd`.
    pub fn read(tool: &str, input: Value, project: &Project) -> Self {
        Self {
            tool: tool.to_owned(),
            action: action(tool, &input, project).unwrap_or_default(),
            input,
        }
    }

    /// What an `Action::RecordDecision` would record.
    pub fn new_decision(&self) -> Option<NewDecision> {
        NewDecision::deserialize(&self.input).ok()
    }

    /// The name of the skill that it loads.
    pub fn skill(&self) -> Option<&str> {
        text(&self.input, &["skill"]).filter(|_| self.tool == "Skill")
    }

    /// For a call to Precept's own server, its input with `folder` added. The server stays where
    /// the conversation started, while the agent may enter a worktree or a package.
    pub fn input_with_folder(&self, folder: &std::path::Path) -> Option<Value> {
        OWN_SERVERS.iter().find(|own| self.tool.starts_with(*own))?;
        let mut input = self.input.as_object()?.clone();
        input.insert(FOLDER_ARGUMENT.into(), folder.to_str()?.into());
        Some(input.into())
    }

    /// Whether the call returns before its command has ended.
    pub fn is_detached(&self) -> bool {
        self.tool == "Monitor" || self.input["run_in_background"] == true
    }
}

fn action(tool: &str, input: &Value, project: &Project) -> Option<Action> {
    let command = text(input, &["command"]);
    let patch = input.as_str().or(command);
    let patch = patch.or_else(|| text(input, &["patch", "input"]));
    if let Some(patch) = patch.filter(|patch| patch::is_codex(patch)) {
        let edits = FileEdit::of_patch(&project.cwd, patch::parse(patch, None));
        return Some(Action::Changes(edits));
    }
    let owned = |keys| text(input, keys).map(str::to_owned);
    match tool {
        "Agent" | "Task" | "spawn_agent" => owned(&["prompt", "message"]).map(Action::Task),
        "ExitPlanMode" => owned(&["plan"]).map(Action::Plan),
        "NotebookEdit" => cell(input, project),
        "Grep" => search(input, project),
        _ if tool.contains("precept") && tool.ends_with(RECORDING_TOOL) => {
            Some(Action::RecordDecision)
        }
        _ => github::message(tool, input, project)
            .map(Action::Message)
            .or_else(|| files::action(tool, input, project))
            .or_else(|| command.map(|line| Action::Shell { line: line.into() })),
    }
}

fn cell(input: &Value, project: &Project) -> Option<Action> {
    let mode = text(input, &["edit_mode"]).unwrap_or("replace");
    let field = |key| text(input, &[key]).unwrap_or("").to_owned();
    let cell = CellEdit {
        replaced: (mode != "insert").then(|| field("cell_id")),
        source: (mode != "delete").then(|| field("new_source")),
        is_code: text(input, &["cell_type"]).map(|kind| kind == "code"),
    };
    Some(Action::Changes(vec![FileEdit {
        path: resolve(&project.cwd, text(input, &["notebook_path", "file_path"])?),
        kind: EditKind::Cell(cell),
    }]))
}

fn search(input: &Value, project: &Project) -> Option<Action> {
    let mut places = files::paths(input, project);
    if let Some(glob) = text(input, &["glob"]) {
        if places.is_empty() {
            places.push(project.cwd.clone());
        }
        let folders = places.iter_mut().filter(|place| !place.is_file());
        folders.for_each(|folder| folder.push(glob));
    }
    Some(Action::Read(places))
}

/// The first of `keys` that holds text.
fn text<'a>(input: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| input.get(key)?.as_str())
}

/// The lower-case words of a tool's own name, without its MCP server's.
fn words(tool: &str) -> Vec<String> {
    crate::sys::words::split(tool.rsplit("__").next().unwrap_or(tool))
}
