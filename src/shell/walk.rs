//! Walks a bash syntax tree in the order of execution.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::chain::{self, Joint, Stage, children};
use super::heredocs::Heredoc;
use super::reading::Shared;
use super::{Shown, Word};

const MAX_LOOP_VALUES: usize = 32;

/// What a statement leaves for the next stage of a pipeline.
#[derive(Default)]
pub(super) struct Flow {
    pub output: Option<String>,
    /// It ends the shell, as in `check || exit 1`.
    pub exits: bool,
}

pub(super) struct Walker<'t, 's> {
    pub text: &'t str,
    pub heredocs: &'t [Heredoc],
    pub variables: FxHashMap<String, String>,
    pub first_row: usize,
    pub shared: &'s mut Shared,
    /// Functions that have not been called yet. Each body is walked once.
    pub functions: Vec<(&'t str, Node<'t>)>,
    pub exits_on_error: bool,
    pub pipefail: bool,
}

impl<'t, 's> Walker<'t, 's> {
    pub(super) fn walk(
        shared: &'s mut Shared,
        text: &'t str,
        heredocs: &'t [Heredoc],
        first_row: usize,
        statements: &[Node<'t>],
        input: Option<String>,
    ) {
        let mut walker = Walker {
            text,
            heredocs,
            first_row,
            shared,
            variables: FxHashMap::default(),
            functions: Vec::new(),
            exits_on_error: false,
            pipefail: false,
        };
        walker.sequence(statements, input);
        while walker.shared.with_uncalled_functions
            && let Some((_, body)) = walker.functions.pop()
        {
            walker.statement(body, None);
        }
    }

    pub(super) fn source(&self, node: Node) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or("").trim_start()
    }

    /// Walks a node whose `cd` and success mean nothing to what follows.
    pub(super) fn subshell(&mut self, node: Node<'t>) -> Flow {
        let outer = (self.shared.folder.clone(), self.shared.known);
        let first = self.shared.script.commands.len();
        let flow = self.sequence(&children(node), None);
        self.shared.script.limit_shown(first, Shown::Hidden);
        (self.shared.folder, self.shared.known) = outer;
        flow
    }

    /// Walks shell text found inside a word or a heredoc.
    pub(super) fn nested(&mut self, text: &str, row: usize) {
        let outer = (self.shared.folder.clone(), self.shared.known);
        self.shared.depth += 1;
        self.shared.read(text, self.first_row + row, None);
        self.shared.depth -= 1;
        (self.shared.folder, self.shared.known) = outer;
    }

    /// Statements separated by `;`, `&` or new lines.
    fn sequence(&mut self, nodes: &[Node<'t>], mut input: Option<String>) -> Flow {
        let mut certain = self.shared.known;
        let mut whole = Flow {
            output: Some(String::new()),
            exits: false,
        };
        for (index, &node) in nodes.iter().enumerate() {
            if !node.is_named() || node.kind() == "comment" {
                continue;
            }
            self.shared.known = certain;
            let (flow, guarded) = self.and_or(node, input.take());
            if nodes.get(index + 1).is_some_and(|next| next.kind() == "&") {
                self.shared.known = certain;
            } else if guarded {
                certain = self.shared.known;
            }
            whole.output = whole
                .output
                .zip(flow.output)
                .map(|(sofar, more)| sofar + &more);
            whole.exits = flow.exits;
        }
        whole
    }

    pub(super) fn statement(&mut self, node: Node<'t>, input: Option<String>) -> Flow {
        self.and_or(node, input).0
    }

    /// Also says whether the shell goes on only if the statement succeeded.
    fn and_or(&mut self, node: Node<'t>, mut input: Option<String>) -> (Flow, bool) {
        if self.shared.exhausted() {
            return (Flow::default(), false);
        }
        self.shared.depth += 1;
        let start = self.shared.known;
        let stages = chain::stages(node);
        let (mut flow, mut guarded) = (Flow::default(), false);
        for (index, pipeline) in stages
            .chunk_by(|_, next| next.joint == Joint::Pipe)
            .enumerate()
        {
            let on_success = self.shared.known;
            let is_fallback = pipeline[0].joint == Joint::Or;
            if is_fallback {
                self.shared.known = start;
            }
            flow = self.pipeline(pipeline, input.take());
            if is_fallback {
                self.shared.known = if flow.exits { on_success } else { start };
            }
            guarded = if index == 0 {
                self.exits_on_error
            } else {
                is_fallback && flow.exits
            };
            if index > 0 {
                flow = Flow::default();
            }
        }
        self.shared.depth -= 1;
        (flow, guarded)
    }

    fn pipeline(&mut self, stages: &[Stage<'t>], input: Option<String>) -> Flow {
        let start = self.shared.known;
        let mut flow = Flow {
            output: input,
            exits: false,
        };
        let first = self.shared.script.commands.len();
        for stage in stages {
            if !self.pipefail {
                self.shared.known = start;
            }
            let next = self.shared.script.commands.len();
            flow = self.stage(stage, flow.output, first);
            self.shared.script.pipe(first..next);
        }
        flow
    }

    pub(super) fn compound(&mut self, node: Node<'t>, input: Option<String>) -> Flow {
        let start = self.shared.known;
        let parts = children(node);
        match node.kind() {
            "compound_statement" if !self.source(node).starts_with("((") => {
                return self.sequence(&parts, input);
            }
            "subshell" => {
                let outer = (self.shared.folder.clone(), self.exits_on_error);
                let output = self.sequence(&parts, input).output;
                (self.shared.folder, self.exits_on_error) = outer;
                return Flow {
                    output,
                    exits: false,
                };
            }
            "variable_assignment" => self.assign(node),
            "variable_assignments" | "declaration_command" => {
                for part in parts {
                    match part.kind() {
                        "variable_assignment" => {
                            self.assign(part);
                            if self.source(node).starts_with("export")
                                && self.shared.exported.len() < 64
                            {
                                let setting = crate::sys::words::head(self.source(part));
                                self.shared.exported.push(setting.replace(['"', '\''], ""));
                            }
                        }
                        _ => drop(self.word(part)),
                    }
                }
            }
            "function_definition" => {
                let name = node
                    .child_by_field_name("name")
                    .map(|name| self.source(name));
                self.functions
                    .extend(name.zip(node.child_by_field_name("body")));
            }
            "if_statement" | "elif_clause" | "while_statement" => {
                let body = parts
                    .iter()
                    .position(|part| matches!(part.kind(), "then" | "do_group"));
                let (condition, rest) = parts.split_at(body.unwrap_or(0));
                let is_other = |part: &Node| part.kind().ends_with("_clause");
                let (body, others) =
                    rest.split_at(rest.iter().take_while(|p| !is_other(p)).count());
                self.sequence(condition, None);
                self.sequence(body, None);
                self.shared.known = start;
                self.sequence(others, None);
            }
            "for_statement" => self.for_loop(node),
            "negated_command"
            | "do_group"
            | "else_clause"
            | "case_statement"
            | "case_item"
            | "c_style_for_statement" => drop(self.sequence(&parts, None)),
            "command_substitution" => drop(self.subshell(node)),
            _ => self.substitutions(node),
        }
        self.shared.known = start;
        Flow::default()
    }

    /// Walks the body once for each of a few literal values, or once with the variable unknown.
    fn for_loop(&mut self, node: Node<'t>) {
        let field = |name| node.child_by_field_name(name);
        let (Some(variable), Some(body)) = (field("variable"), field("body")) else {
            return;
        };
        let written: Vec<Node> = node
            .children_by_field_name("value", &mut node.walk())
            .collect();
        let values: Vec<Word> = written
            .into_iter()
            .flat_map(|value| self.words(value))
            .collect();
        let name = self.source(variable);
        let is_literal = (1..=MAX_LOOP_VALUES).contains(&values.len())
            && values.iter().all(|value| !value.unknown);
        self.variables.remove(name);
        if !is_literal {
            self.statement(body, None);
            return;
        }
        for value in values {
            self.shared.work += body.byte_range().len().max(256);
            self.variables.insert(name.to_owned(), value.text);
            self.statement(body, None);
        }
    }
}
