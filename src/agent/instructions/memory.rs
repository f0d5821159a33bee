//! Auto memory: the notes that Claude Code has the model keep on a project, outside it.

use std::path::{Path, PathBuf};

use super::options::Options;
use super::{File, Instructions, Loads, MAX_BYTES, Scope};
use crate::sys::git::Checkout;
use crate::sys::{paths, text};

const INDEX: &str = "MEMORY.md";
/// Only so much of the index loads.
const MAX_LINES: usize = 200;
const MAX_INDEX_BYTES: usize = 25_000;

/// The index of the memory of a conversation that starts in `launch`. It need not exist.
pub fn index(launch: &Path) -> Option<PathBuf> {
    let checkout = Checkout::around(launch);
    let shared = (checkout.as_ref()).map(|own| own.main_worktree().unwrap_or(&own.root));
    let options = Options::read(launch, checkout.as_ref());
    let folder = options.memory_folder(&paths::real(shared.unwrap_or(launch)))?;
    Some(folder.join(INDEX))
}

impl Instructions {
    /// Adds the index of the auto memory, which loads last.
    pub fn with_memory(mut self, root: &Path, launch: &Path) -> Self {
        let Some(path) = index(launch) else {
            return self;
        };
        let size = path.metadata().map(|metadata| metadata.len());
        if let Some(bytes) = size.ok().filter(|bytes| *bytes <= MAX_BYTES) {
            let mut file = File::new(root, &path, Scope::Memory, Loads::AtStart, bytes);
            file.text = text::read(&path).ok().flatten();
            let body = file.sent_text();
            let lines = body.split_inclusive('\n').take(MAX_LINES);
            file.limit = lines.map(str::len).sum::<usize>().min(MAX_INDEX_BYTES);
            let end = self
                .files
                .iter()
                .rposition(|own| own.loads == Loads::AtStart);
            self.files.insert(end.map_or(0, |last| last + 1), file);
        }
        self.consulted.push(path);
        self
    }
}
