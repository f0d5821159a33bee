//! Parses shell text within the limits, and keeps what one line's syntax trees share.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::chain::children;
use super::walk::Walker;
use super::{MAX_BYTES, MAX_COMMANDS, MAX_DEPTH, Script, heredocs};

/// Error recovery in the grammar can be slow on text that is not shell at all.
const PARSE_TIME: Duration = Duration::from_secs(2);

/// Text parsed or copied for one line, counting `sh -c` strings, loops and wrappers each time.
const WORK_BYTES: usize = 16 * MAX_BYTES;

pub fn script(text: &str, with_uncalled_functions: bool) -> Script {
    let mut shared = Shared {
        script: Script::default(),
        folder: Some(PathBuf::new()),
        known: None,
        exported: Vec::new(),
        wrapper: None,
        written: FxHashMap::default(),
        depth: 0,
        work: 0,
        deadline: Instant::now() + PARSE_TIME,
        with_uncalled_functions,
    };
    shared.read(&text.replace("\r\n", "\n"), 0, None);
    shared.script.last_success = shared.known;
    shared.script.ends_in = shared.folder;
    shared.script
}

/// What outlasts one syntax tree: a string given to `sh -c` has a tree of its own.
pub struct Shared {
    pub script: Script,
    pub folder: Option<PathBuf>,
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
    deadline: Instant,
    pub with_uncalled_functions: bool,
}

impl Shared {
    pub fn read(&mut self, text: &str, first_row: usize, input: Option<String>) {
        self.work += text.len();
        let lifted = (text.len() <= MAX_BYTES && !self.exhausted()).then(|| heredocs::lift(text));
        let Some((tree, (text, heredocs))) =
            lifted.and_then(|lifted| Some((self.parse(&lifted.0)?, lifted)))
        else {
            self.script.is_over_limit = true;
            return;
        };
        let statements = sound_statements(tree.root_node());

        Walker::walk(self, &text, &heredocs, first_row, &statements, input);
    }

    fn parse(&self, text: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_bash::LANGUAGE.into())
            .ok()?;
        let mut in_time = |_: &ParseState| match Instant::now() < self.deadline {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let options = ParseOptions::new().progress_callback(&mut in_time);
        let mut bytes = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut bytes, None, Some(options))
    }

    pub fn exhausted(&mut self) -> bool {
        let over = self.depth >= MAX_DEPTH
            || self.work > WORK_BYTES
            || self.script.commands.len() >= MAX_COMMANDS;
        self.script.is_over_limit |= over;
        over
    }
}

/// The shell runs each complete line before a syntax error, and nothing from that line on.
fn sound_statements(root: Node<'_>) -> Vec<Node<'_>> {
    let mut statements = children(root);
    if let Some(broken) = statements.iter().position(Node::has_error) {
        let row = statements[broken].start_position().row;
        statements.truncate(broken);
        statements.retain(|statement| statement.end_position().row < row);
    }
    statements
}
