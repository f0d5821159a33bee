//! The shell commands that the agent ran in a project's conversations.

use std::fs::File;
use std::path::PathBuf;

use memchr::memmem::Finder;
use rustc_hash::FxHashSet;

use super::{Transcripts, lines};
use crate::agent::action::{Action, ToolCall};
use crate::agent::transcript::record::Record;
use crate::store::Project;
use crate::sys::{self, paths};

/// Older transcripts are not opened once this much has been read.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct RanCommand {
    /// As it was typed: redact it before showing it.
    pub line: String,
    pub cwd: PathBuf,
    /// Counted from 0, the newest first.
    pub conversation: usize,
}

/// Up to `limit` commands of the project's recent conversations, the newest first.
pub fn recent_commands(project: &Project, limit: usize) -> Vec<RanCommand> {
    let Transcripts { places, files } = Transcripts::of(project);
    let marks = ["\"tool_use\"", "\"command\""].map(Finder::new);
    let (mut all, mut seen, mut bytes) = (Vec::<RanCommand>::new(), FxHashSet::default(), 0);
    for file in files {
        if all.len() >= limit || bytes > MAX_BYTES {
            break;
        }
        bytes += file.bytes;
        let conversation = all.last().map_or(0, |last| last.conversation + 1);
        let (mut own, mut is_ours) = (Vec::new(), None);
        let visit = |line: &[u8]| {
            let is_marked = marks.iter().all(|mark| mark.find(line).is_some());
            let Some(record) = is_marked.then(|| Record::parse(line)).flatten() else {
                return true;
            };
            let cwd = record.cwd.as_deref();
            if !*is_ours.get_or_insert_with(|| cwd.is_none_or(|cwd| places.hold(cwd))) {
                return false;
            }
            // A fork copies its parent's records.
            if record
                .uuid
                .as_ref()
                .is_some_and(|id| !seen.insert(sys::hash(id)))
            {
                return true;
            }
            for (tool, input) in record.tool_calls() {
                if let Action::Shell { line } = ToolCall::read(&tool, input, project).action {
                    let cwd = cwd.map_or_else(|| project.root.clone(), paths::from_client);
                    own.push(RanCommand {
                        line,
                        cwd,
                        conversation,
                    });
                }
            }
            true
        };
        let _ = File::open(&file.path).and_then(|file| lines::each(file, &|_| {}, visit));
        all.extend(own.into_iter().rev());
    }
    all.truncate(limit);
    all
}
