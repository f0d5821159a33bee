//! The format of `apply_patch`: `*** Add File:`, `*** Update File:` and `*** Delete File:` sections.

use super::{FilePatch, Hunk, Line};

pub const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";

pub fn parse(text: &str) -> Vec<FilePatch> {
    let mut files = Vec::new();
    for line in text.lines() {
        // Within an update, a line that starts with a space is the file's own, whatever it says.
        let is_in_update = matches!(files.last(), Some(FilePatch::Update { .. }));
        let marker = if is_in_update {
            line.trim_end()
        } else {
            line.trim()
        };
        if marker == END {
            break;
        }
        if let Some(file) = opening(marker) {
            files.push(file);
            continue;
        }
        match files.last_mut() {
            Some(FilePatch::Add { text, .. }) => {
                text.extend(line.strip_prefix('+').map(|line| format!("{line}\n")));
            }
            Some(FilePatch::Update {
                moved_to, hunks, ..
            }) => match marker.strip_prefix("*** Move to:") {
                Some(path) => *moved_to = Some(path.trim().to_owned()),
                None => extend(hunks, line),
            },
            _ => {}
        }
    }
    for file in &mut files {
        if let FilePatch::Update { hunks, .. } = file {
            hunks.iter_mut().for_each(Hunk::drop_trailing_blanks);
        }
    }
    files
}

fn opening(line: &str) -> Option<FilePatch> {
    let (verb, path) = line.strip_prefix("*** ")?.split_once(" File:")?;
    let path = path.trim().to_owned();
    match verb {
        "Add" => Some(FilePatch::Add {
            path,
            text: String::new(),
        }),
        "Delete" => Some(FilePatch::Delete { path }),
        "Update" => Some(FilePatch::Update {
            path,
            moved_to: None,
            hunks: Vec::new(),
        }),
        _ => None,
    }
}

fn extend(hunks: &mut Vec<Hunk>, line: &str) {
    let heading = line.strip_prefix("@@").map(str::trim);
    if heading.is_some() || hunks.is_empty() {
        hunks.push(Hunk {
            heading: heading.filter(|text| !text.is_empty()).map(str::to_owned),
            ..Hunk::default()
        });
    }
    if let Some(hunk) = hunks.last_mut() {
        hunk.ends_file |= line.trim_end() == "*** End of File";
        hunk.lines.extend(Line::parse(line));
    }
}
