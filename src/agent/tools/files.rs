//! Tools that read or change files, known by the shape of their input and the verb in their name.

use std::path::PathBuf;

use serde_json::Value;

use super::{text, words};
use crate::agent::action::{Action, EditKind, FileEdit, Replacement, resolve};
use crate::patch;
use crate::store::Project;

const PATH: &[&str] = &["file_path", "filePath", "path", "paths", "file"];
/// An editor's server names a file from the top of the project, wherever the shell stands.
const PATH_FROM_ROOT: &[&str] = &["relative_path", "pathInProject"];
const CONTENT: &[&str] = &["content", "contents", "file_text", "text"];
const OLD: &[&str] = &[
    "old_string",
    "old_str",
    "oldString",
    "oldText",
    "old_text",
    "needle",
];
const NEW: &[&str] = &[
    "new_string",
    "new_str",
    "newString",
    "newText",
    "new_text",
    "repl",
];
const FRAGMENT: &[&str] = &["body", "insert_text"];
/// With one of these, a path is on another machine.
const REMOTE: &[&str] = &["repo", "repository", "project_id", "bucket", "host", "url"];

pub fn action(tool: &str, input: &Value, project: &Project) -> Option<Action> {
    if REMOTE.iter().any(|key| input.get(key).is_some()) {
        return None;
    }
    let mut words = words(tool);
    // A text editor tool takes its verb as `command`.
    words.extend(
        text(input, &["command"])
            .filter(|own| !own.contains(' '))
            .map(str::to_owned),
    );
    let says = |verbs: &[&str]| words.iter().any(|word| verbs.contains(&word.as_str()));
    let place = |keys| Some(resolve(&project.cwd, text(input, keys)?));
    if says(&["move", "rename"]) && says(&["file"]) {
        let path = place(&["source", "source_path", "from", "old_path", "path"])?;
        let to = place(&["destination", "destination_path", "to", "new_path"])?;
        let kind = EditKind::Move(to);
        return Some(Action::Changes(vec![FileEdit { path, kind }]));
    }
    let paths = paths(input, project);
    if paths.is_empty() || input["dryRun"] == true || input["dry_run"] == true {
        return None;
    }
    let owned = |keys| text(input, keys).map(str::to_owned);
    let kind = if let Some(replacements) = replacements(input) {
        EditKind::Replace(replacements)
    } else if let Some(hunks) = text(input, &["diff", "patch"]).and_then(hunks) {
        EditKind::Patch(hunks)
    } else if says(&["append", "insert", "replace"]) || input["mode"] == "append" {
        let fragment = owned(CONTENT)
            .or_else(|| owned(FRAGMENT))
            .or_else(|| owned(NEW));
        fragment.map_or(EditKind::Unknown, EditKind::Insert)
    } else if says(&["write", "create", "save", "edit", "update"]) {
        let is_for_file = words.len() == 1 || says(&["file"]);
        (owned(CONTENT).map(EditKind::Write)).or(is_for_file.then_some(EditKind::Unknown))?
    } else if says(&["delete", "remove"]) && says(&["file", "files"]) {
        EditKind::Delete
    } else if says(&["delete", "remove"]) && says(&["lines", "symbol"]) {
        EditKind::Unknown
    } else {
        let reads = says(&["read", "view"]) || says(&["get"]) && says(&["text", "contents"]);
        return reads.then_some(Action::Read(paths));
    };
    let edits = paths.into_iter().map(|path| FileEdit {
        path,
        kind: kind.clone(),
    });
    Some(Action::Changes(edits.collect()))
}

pub fn paths(input: &Value, project: &Project) -> Vec<PathBuf> {
    let from = |keys: &[&str], folder| {
        let value = keys.iter().find_map(|key| input.get(key))?;
        let names = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        let names = names.iter().filter_map(Value::as_str);
        Some(names.map(|name| resolve(folder, name)).collect())
    };
    from(PATH, &project.cwd)
        .or_else(|| from(PATH_FROM_ROOT, &project.root))
        .unwrap_or_default()
}

fn replacements(input: &Value) -> Option<Vec<Replacement>> {
    let one = |edit: &Value| {
        let field = |keys| Some(text(edit, keys)?.replace("\r\n", "\n"));
        Some(Replacement {
            old: field(OLD)?,
            new: field(NEW).unwrap_or_default(),
            everywhere: edit["replace_all"] == true || edit["replaceAll"] == true,
        })
    };
    match input["edits"].as_array() {
        Some(edits) => edits.iter().map(one).collect(),
        None => Some(vec![one(input)?]),
    }
}

/// The hunks of one file's diff, which need not name the file.
fn hunks(diff: &str) -> Option<Vec<patch::Hunk>> {
    let first = diff.find("@@")?;
    match patch::parse(&format!("--- f\n+++ f\n{}", &diff[first..]), None).pop()? {
        patch::FilePatch::Update { hunks, .. } => Some(hunks),
        _ => None,
    }
}
