//! What a tool's edits would do to the files that they name.

use serde_json::Value;

use super::change::{Change, Content};
use crate::agent::action::{CellEdit, EditKind, FileEdit, Replacement};
use crate::patch::{self, Hunk};
use crate::source::embedded;
use crate::store::Project;
use crate::sys::text;

/// One change for each file, from what is on disk to what the last of its edits leaves.
pub fn of(project: &Project, edits: &[FileEdit]) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    for edit in edits {
        let fresh = Change::at(project, &edit.path);
        let earlier = changes
            .iter()
            .position(|own| own.location == fresh.location);
        let (mut change, so_far) = match earlier.map(|at| changes.remove(at)) {
            Some(change) => {
                let so_far = change.new.clone();
                (change, Some(so_far))
            }
            None => (fresh, None),
        };
        let current = |change: &Change| so_far.clone().unwrap_or_else(|| change.old().clone());
        change.is_move = false;
        match &edit.kind {
            EditKind::Write(text) => change.new = Content::text(text.clone()),
            EditKind::Delete => change.new = Content::Absent,
            EditKind::Unknown => change.new = Content::Unknown,
            EditKind::Cell(edit) => change = cell(project, change, edit),
            EditKind::Move(to) => {
                let arrived = Change::at(project, to);
                let (old, new) = (change.old().clone(), current(&change));
                let mut moved =
                    Change::between(&project.root, &arrived.path, old, new).renamed(true);
                (moved.location, moved.is_move) = (arrived.location, so_far.is_none());
                changes.retain(|own| own.location != moved.location);
                changes.push(moved);
                change.new = Content::Absent;
            }
            EditKind::Insert(new) => {
                let apply = |text: &str| Some(format!("{text}\n{new}"));
                let sides = || (String::new(), new.clone());
                change = edited(project, current(&change), change, apply, sides);
            }
            EditKind::Replace(all) => {
                let apply = |text: &str| all.iter().try_fold(text.to_owned(), replace);
                let side = |own: &Replacement| (format!("{}\n", own.old), format!("{}\n", own.new));
                let sides = || all.iter().map(side).unzip();
                change = edited(project, current(&change), change, apply, sides);
            }
            EditKind::Patch(hunks) => {
                let apply = |text: &str| patch::apply(text, hunks);
                let sides = || {
                    hunks
                        .iter()
                        .map(|own| (Hunk::before(own), own.after()))
                        .unzip()
                };
                change = edited(project, current(&change), change, apply, sides);
            }
        }
        changes.push(change);
    }
    changes
}

pub(super) fn replace(text: String, replacement: &Replacement) -> Option<String> {
    let Replacement { old, new, .. } = replacement;
    let count = if replacement.everywhere && !old.is_empty() {
        text.matches(old).count()
    } else {
        1
    };
    let fits = count.saturating_mul(new.len()) as u64 <= text::MAX_FILE_BYTES;
    (fits && text.contains(old)).then(|| text.replacen(old, new, count))
}

/// `change` once `apply` has edited `current`. `sides` are the edit's own old and new text.
fn edited(
    project: &Project,
    current: Content,
    mut change: Change,
    apply: impl FnOnce(&str) -> Option<String>,
    sides: impl FnOnce() -> (String, String),
) -> Change {
    change.new = Content::Unknown;
    if current == Content::Unknown {
        return change;
    }
    if let Some(text) = apply(current.as_text().unwrap_or("")) {
        change.new = Content::text(text);
        return change;
    }
    // A client matches more loosely than this, curly quotes for one; the sides still show what is new.
    let is_in_store = project
        .layers
        .iter()
        .any(|layer| change.location.starts_with(&layer.folder));
    if !change.is_in_project() || is_in_store {
        return change;
    }
    let (old, new) = sides();
    Change::between(
        &project.root,
        &change.path,
        Content::text(old),
        Content::text(new),
    )
}

/// A notebook is judged as the code of its cells.
fn cell(project: &Project, change: Change, edit: &CellEdit) -> Change {
    let notebook: Value = change
        .before()
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default();
    let cells = notebook["cells"]
        .as_array()
        .map(Vec::as_slice)
        .unwrap_or_default();
    let replaced = edit.replaced.as_deref().and_then(|id| {
        let numbered = || id.trim_start_matches("cell-").parse().ok();
        cells
            .iter()
            .position(|cell| cell["id"] == id)
            .or_else(numbered)
    });
    let code = |skipped: Option<usize>| {
        let kept = cells
            .iter()
            .enumerate()
            .filter(|(at, cell)| Some(*at) != skipped && cell["cell_type"] == "code");
        kept.map(|(_, cell)| embedded::cell_source(cell) + "\n")
            .collect::<String>()
    };
    let was_code = || Some(cells.get(replaced?)?["cell_type"].as_str()? == "code");
    let is_code = edit.is_code.or_else(was_code).unwrap_or(true);
    let added = edit.source.as_deref().filter(|_| is_code);
    // The new cell comes first, so that its lines are counted as they are shown.
    let new = format!("{}\n{}", added.unwrap_or(""), code(replaced));
    Change::between(
        &project.root,
        &change.path,
        Content::text(code(None)),
        Content::text(new),
    )
}
