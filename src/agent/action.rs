//! What a tool call does, in terms that are the same for every agent and every tool.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::patch::{FilePatch, Hunk};
use crate::sys::paths;

#[derive(Debug, Default)]
pub struct ToolCall {
    /// The agent's name for the tool. Only `Forbid-tool` has a use for it.
    pub tool: String,
    pub action: Action,
    pub(super) input: Value,
}

#[derive(Debug, Default, PartialEq)]
pub enum Action {
    Shell {
        line: String,
    },
    /// In the order in which they are made. A file can be among them twice.
    Changes(Vec<FileEdit>),
    /// Absolute paths. A search gives its folder, or its folder joined with its glob.
    Read(Vec<PathBuf>),
    /// A commit or a pull request that is made on the forge, with no local git.
    Message(Message),
    /// What a subagent is asked to do.
    Task(String),
    /// A plan that is put to the user.
    Plan(String),
    /// A call to Precept's own MCP tool that records a decision.
    RecordDecision,
    #[default]
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FileEdit {
    /// Absolute.
    pub path: PathBuf,
    pub kind: EditKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum EditKind {
    Write(String),
    Replace(Vec<Replacement>),
    Patch(Vec<Hunk>),
    /// Text that goes somewhere in the file: at its end, or at a line or symbol.
    Insert(String),
    Cell(CellEdit),
    Delete,
    /// To this absolute path.
    Move(PathBuf),
    /// The call does not spell the new text out.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CellEdit {
    /// The id of the notebook's cell that is replaced or deleted. `None` when one is inserted.
    pub replaced: Option<String>,
    /// `None` when the cell is deleted.
    pub source: Option<String>,
    /// `None` when the cell stays of the kind that it was.
    pub is_code: Option<bool>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub kind: MessageKind,
    /// `None` when only the body of a pull request is changed.
    pub subject: Option<String>,
    /// `None` when only the title of a pull request is changed.
    pub body: Option<String>,
    /// The branch that gets the commit, or that the pull request comes from.
    pub branch: Option<String>,
    /// What the commit changes, as if in this checkout. The files on disk stay as they are.
    pub files: Vec<FileEdit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MessageKind {
    Commit,
    PullRequest,
}

/// How a finished call went.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub status: Status,
    /// What a command printed, on both streams.
    pub output: String,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Succeeded,
    Failed,
    /// It went to the background or was interrupted, or the agent does not say.
    #[default]
    Unknown,
}

impl ToolCall {
    pub fn shell(line: &str) -> Self {
        Self {
            tool: "Bash".into(),
            action: Action::Shell { line: line.into() },
            input: serde_json::json!({"command": line}),
        }
    }

    /// The regex of a search that prints the lines that it finds, in files of any name.
    pub fn searched_for(&self) -> Option<String> {
        let is_filtered = ["glob", "type"]
            .iter()
            .any(|key| self.input.get(key).is_some());
        let case = if self.input["-i"] == true { "(?i)" } else { "" };
        let pattern = self.input["pattern"].as_str()?;
        (self.input["output_mode"] == "content" && !is_filtered).then(|| format!("{case}{pattern}"))
    }

    /// What the model says that the call is for.
    pub fn description(&self) -> Option<&str> {
        self.input["description"].as_str()
    }

    /// Every value in the tool's input, one a line. Of a shell call, only the command.
    pub fn input_text(&self) -> String {
        fn gather(value: &Value, lines: &mut Vec<String>) {
            match value {
                Value::Object(fields) => fields.values().for_each(|own| gather(own, lines)),
                Value::Array(items) => items.iter().for_each(|own| gather(own, lines)),
                Value::String(text) => lines.push(text.clone()),
                Value::Null => {}
                other => lines.push(other.to_string()),
            }
        }
        if let Action::Shell { line } = &self.action {
            return line.clone();
        }
        let mut lines = Vec::new();
        gather(&self.input, &mut lines);
        lines.join("\n")
    }
}

impl Action {
    /// The files on disk that it reads or changes. A shell line's are for `shell` to find.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Changes(edits) => edits.iter().flat_map(FileEdit::paths).collect(),
            Self::Read(paths) => paths.iter().map(PathBuf::as_path).collect(),
            _ => Vec::new(),
        }
    }
}

impl FileEdit {
    /// The edits of a patch that is applied in `folder`.
    pub fn of_patch(folder: &Path, files: Vec<FilePatch>) -> Vec<Self> {
        let mut edits = Vec::new();
        let mut add = |path: &str, kind| {
            let path = resolve(folder, path);
            edits.push(Self { path, kind });
        };
        for file in files {
            match file {
                FilePatch::Add { path, text } => add(&path, EditKind::Write(text)),
                FilePatch::Delete { path } => add(&path, EditKind::Delete),
                FilePatch::Opaque { path } => add(&path, EditKind::Unknown),
                FilePatch::Update {
                    path,
                    moved_to,
                    hunks,
                } => {
                    if let Some(to) = &moved_to {
                        add(&path, EditKind::Move(resolve(folder, to)));
                    }
                    if moved_to.is_none() || !hunks.is_empty() {
                        add(&moved_to.unwrap_or(path), EditKind::Patch(hunks));
                    }
                }
            }
        }
        edits
    }

    /// Its file, and where that moves to.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let destination = match &self.kind {
            EditKind::Move(to) => Some(to.as_path()),
            _ => None,
        };
        std::iter::once(self.path.as_path()).chain(destination)
    }
}

impl Status {
    pub fn of_exit(code: Option<i64>) -> Self {
        match code {
            Some(0) => Self::Succeeded,
            Some(_) => Self::Failed,
            None => Self::Unknown,
        }
    }
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.status == Status::Succeeded
    }
}

/// The absolute path of a file that an agent names from `folder`.
pub(super) fn resolve(folder: &Path, file: &str) -> PathBuf {
    paths::normalize(&folder.join(paths::from_client(file)))
}
