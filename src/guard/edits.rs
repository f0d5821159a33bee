//! What Write, Edit and NotebookEdit would do to a file.

use serde_json::Value;

use super::change::{Change, Content};
use crate::source::embedded;
use crate::store::Project;
use crate::sys::{paths, text};

/// The change that an editing tool's input describes. `None` for any other tool.
pub fn of(project: &Project, tool: &str, input: &Value) -> Option<Change> {
    let file = input["file_path"]
        .as_str()
        .or(input["notebook_path"].as_str())?;
    let mut change = Change::at(project, &project.cwd.join(paths::from_client(file)));
    match tool {
        "Write" => change.new = Content::text(input["content"].as_str()?.to_owned()),
        "Edit" => return Some(edited(project, change, std::slice::from_ref(input))),
        "MultiEdit" => return Some(edited(project, change, input["edits"].as_array()?)),
        "NotebookEdit" => return Some(cell(project, change, input)),
        _ => return None,
    }
    Some(change)
}

fn edited(project: &Project, mut change: Change, edits: &[Value]) -> Change {
    let field = |edit: &Value, name: &str| edit[name].as_str().unwrap_or("").replace("\r\n", "\n");
    let apply = |text: String, edit: &Value| {
        let (old, new) = (field(edit, "old_string"), field(edit, "new_string"));
        let count = if edit["replace_all"] == true && !old.is_empty() {
            text.matches(&old).count()
        } else {
            1
        };
        let fits = count.saturating_mul(new.len()) as u64 <= text::MAX_FILE_BYTES;
        (fits && text.contains(&old)).then(|| text.replacen(&old, &new, count))
    };
    if change.has_unknown_past() {
        return change;
    }
    if let Some(text) = edits
        .iter()
        .try_fold(change.before().unwrap_or("").to_owned(), apply)
    {
        change.new = Content::text(text);
        return change;
    }
    // The client matches more loosely than this, curly quotes for one; the two strings still show what is new.
    let side = |name| Content::text(edits.iter().map(|edit| field(edit, name) + "\n").collect());
    let is_in_store = project
        .layers
        .iter()
        .any(|layer| change.location.starts_with(&layer.folder));
    match change.is_in_project() && !is_in_store {
        true => Change::between(
            &project.root,
            &change.path,
            side("old_string"),
            side("new_string"),
        ),
        false => change,
    }
}

/// A notebook is judged as the code of its cells.
fn cell(project: &Project, change: Change, input: &Value) -> Change {
    let notebook: Value = change
        .before()
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default();
    let cells = notebook["cells"]
        .as_array()
        .map(Vec::as_slice)
        .unwrap_or_default();
    let id = input["cell_id"].as_str().unwrap_or("");
    let numbered = || id.trim_start_matches("cell-").parse().ok();
    let place = cells
        .iter()
        .position(|cell| cell["id"] == id)
        .or_else(numbered);
    let mode = input["edit_mode"].as_str().unwrap_or("replace");
    let replaced = place.filter(|_| mode != "insert");
    let code = |skipped: Option<usize>| {
        let kept = cells
            .iter()
            .enumerate()
            .filter(|(at, cell)| Some(*at) != skipped && cell["cell_type"] == "code");
        kept.map(|(_, cell)| embedded::cell_source(cell) + "\n")
            .collect::<String>()
    };
    let kind = input["cell_type"]
        .as_str()
        .or_else(|| cells.get(replaced?)?["cell_type"].as_str());
    let added = input["new_source"]
        .as_str()
        .filter(|_| mode != "delete" && kind.is_none_or(|kind| kind == "code"));
    // The new cell comes first, so that its lines are counted as they are shown.
    let new = format!("{}\n{}", added.unwrap_or(""), code(replaced));
    Change::between(
        &project.root,
        &change.path,
        Content::text(code(None)),
        Content::text(new),
    )
}
