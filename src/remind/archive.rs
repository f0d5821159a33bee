//! Archived log entries as guidance, so that archiving does not mean forgetting.

use super::guidance::{Guidance, Key, Kind};
use crate::learnings::archives::{ArchivedEntry, Archives};
use crate::store::Project;
use crate::sys::{self, problem::Problem};

pub struct Entry {
    pub guidance: Guidance,
    pub archived: ArchivedEntry,
}

pub fn entries(project: &Project) -> (Vec<Entry>, Vec<Problem>) {
    let (entries, problems) = Archives::of(&project.root).entries();
    let entry = |archived: ArchivedEntry| {
        let ArchivedEntry {
            date,
            tag,
            text,
            file,
            ..
        } = &archived;
        let key = Key::new(
            Kind::Archive,
            format!("{date}-{tag}-{:04x}", sys::hash(text) as u16),
        );
        Entry {
            guidance: Guidance::new(
                key,
                format!("Logged on {date} (archived in {file}): {text}"),
            ),
            archived,
        }
    };
    (entries.into_iter().map(entry).collect(), problems)
}
