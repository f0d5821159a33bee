//! Parses shell text within the limits, and keeps what one line's syntax trees share.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::walk::Walker;
use super::{MAX_BYTES, MAX_COMMANDS, MAX_DEPTH, START, Script, syntax};

/// Text parsed or copied for one line, counting `sh -c` strings, loops and wrappers each time.
const WORK_BYTES: usize = 16 * MAX_BYTES;

pub fn script(text: &str, with_uncalled_functions: bool) -> Script {
    let mut shared = Shared {
        folder: Some(PathBuf::new()),
        with_uncalled_functions,
        ..Shared::default()
    };
    shared.read(&text.replace("\r\n", "\n"), 1);
    shared.script.last_success = shared.known;
    shared.script.ends_in = shared.folder;
    shared.script
}

/// What outlasts one syntax tree: a string given to `sh -c` has a tree of its own.
#[derive(Default)]
pub struct Shared {
    pub script: Script,
    pub folder: Option<PathBuf>,
    /// Where `cd -` and `popd` lead.
    pub last_folder: Option<PathBuf>,
    pub pushed_folders: Vec<Option<PathBuf>>,
    /// The latest command known to have succeeded at this point.
    pub known: Option<usize>,
    /// The `NAME=value` settings that every command gets from here on.
    pub exported: Vec<String>,
    /// The command, such as `sh -c`, whose script is being read.
    pub wrapper: Option<usize>,
    /// The text of the files that the line has written, by name, in case it goes on to run one.
    pub written: FxHashMap<String, String>,
    pub depth: usize,
    pub work: usize,
    pub with_uncalled_functions: bool,
}

impl Shared {
    /// Walks `text`, which starts on `line`.
    pub fn read(&mut self, text: &str, line: usize) {
        self.work += text.len();
        if text.len() > MAX_BYTES || self.exhausted() {
            self.script.is_over_limit = true;
            return;
        }
        let parsed = syntax::parse(text, line, self.depth);
        self.script.is_over_limit |= parsed.is_too_deep;
        self.script.unreadable_line = self.script.unreadable_line.or(parsed.broken_line);
        Walker::walk(self, &parsed.statements);
    }

    /// What `$PWD` is at this point.
    pub fn working_folder(&self) -> Option<String> {
        let folder = self.folder.as_ref()?;
        Some(match folder.to_str()? {
            "" => START.to_owned(),
            whole if folder.has_root() || whole.starts_with(['~', '$']) => whole.to_owned(),
            inner => format!("{START}/{inner}"),
        })
    }

    pub fn exhausted(&mut self) -> bool {
        let over = self.depth >= MAX_DEPTH
            || self.work > WORK_BYTES
            || self.script.commands.len() >= MAX_COMMANDS;
        self.script.is_over_limit |= over;
        over
    }
}
