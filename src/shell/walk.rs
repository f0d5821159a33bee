//! Walks a bash syntax tree in the order of execution.

use rustc_hash::FxHashMap;

use super::reading::Shared;
use super::syntax::{Body, Joint, Loop, Stage, Statement};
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
    pub variables: FxHashMap<String, String>,
    pub shared: &'s mut Shared,
    /// Functions that have not been called yet. Each body is walked once.
    pub functions: Vec<(&'t str, &'t Stage)>,
    pub exits_on_error: bool,
    pub pipefail: bool,
}

impl<'t, 's> Walker<'t, 's> {
    pub(super) fn walk(shared: &'s mut Shared, statements: &'t [Statement]) {
        let mut walker = Walker {
            shared,
            variables: FxHashMap::default(),
            functions: Vec::new(),
            exits_on_error: false,
            pipefail: false,
        };
        walker.sequence(statements, None);
        while walker.shared.with_uncalled_functions
            && let Some((_, body)) = walker.functions.pop()
        {
            walker.pipeline(std::slice::from_ref(body), None);
        }
    }

    /// Walks a list whose output is kept, and whose `cd` and success mean nothing to what follows.
    pub(super) fn substitution(&mut self, list: &'t [Statement]) -> Flow {
        let outer = (self.shared.folder.clone(), self.shared.known);
        let first = self.shared.script.commands.len();
        let flow = self.sequence(list, None);
        self.shared.script.limit_shown(first, Shown::Hidden);
        (self.shared.folder, self.shared.known) = outer;
        flow
    }

    /// Statements separated by `;`, `&` or new lines.
    fn sequence(&mut self, list: &'t [Statement], mut input: Option<String>) -> Flow {
        let mut certain = self.shared.known;
        let mut whole = Flow {
            output: Some(String::new()),
            exits: false,
        };
        for statement in list {
            self.shared.known = certain;
            let (flow, guarded) = self.and_or(&statement.stages, input.take());
            if statement.is_in_background {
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

    /// Also says whether the shell goes on only if the statement succeeded.
    fn and_or(&mut self, stages: &'t [Stage], mut input: Option<String>) -> (Flow, bool) {
        if self.shared.exhausted() {
            return (Flow::default(), false);
        }
        self.shared.depth += 1;
        let start = self.shared.known;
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

    pub(super) fn pipeline(&mut self, stages: &'t [Stage], input: Option<String>) -> Flow {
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
        if stages[0].is_negated {
            self.shared.known = start;
        }
        flow
    }

    pub(super) fn compound(&mut self, body: &'t Body, input: Option<String>) -> Flow {
        let start = self.shared.known;
        match body {
            Body::Group(list) => return self.sequence(list, input),
            Body::Subshell(list) => {
                let outer = (self.shared.folder.clone(), self.exits_on_error);
                let output = self.sequence(list, input).output;
                (self.shared.folder, self.exits_on_error) = outer;
                return Flow {
                    output,
                    exits: false,
                };
            }
            Body::Function(name, body) => self.functions.push((name, body)),
            Body::Arms(arms) => {
                for (condition, body) in arms {
                    self.shared.known = start;
                    self.sequence(condition, None);
                    self.sequence(body, None);
                }
            }
            Body::For(each) => self.for_loop(each),
            Body::Test(words) | Body::Simple(words) => {
                words.iter().for_each(|word| drop(self.word(word)))
            }
        }
        self.shared.known = start;
        Flow::default()
    }

    /// Walks the body once for each of a few literal values, or once with the variable unknown.
    fn for_loop(&mut self, each: &'t Loop) {
        let values: Vec<Word> = each
            .values
            .iter()
            .flat_map(|value| self.words(value))
            .collect();
        let is_literal = (1..=MAX_LOOP_VALUES).contains(&values.len())
            && values.iter().all(|value| !value.unknown);
        self.variables.remove(&each.variable);
        if !is_literal {
            self.sequence(&each.body, None);
            return;
        }
        let start = self.shared.known;
        for value in values {
            self.shared.work += each.bytes.max(256);
            self.shared.known = start;
            self.variables.insert(each.variable.clone(), value.text);
            self.sequence(&each.body, None);
        }
    }
}
