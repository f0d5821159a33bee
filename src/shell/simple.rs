//! One stage of a pipeline: its words, its redirects and what it starts.

use std::mem::replace;
use std::path::PathBuf;

use tree_sitter::Node;

use super::chain::{Stage, children};
use super::walk::{Flow, Walker};
use super::wrappers::{self, Inner};
use super::{Command, Redirect, Shown, Word, output, programs};
use crate::sys::paths;

impl<'t> Walker<'t, '_> {
    /// `pipeline_start` is the place of the first command in the stage's pipeline.
    pub(super) fn stage(
        &mut self,
        stage: &Stage<'t>,
        input: Option<String>,
        pipeline_start: usize,
    ) -> Flow {
        let first = self.shared.script.commands.len();
        let Some(place) = stage.body.or(stage.redirects.first().copied()) else {
            return Flow::default();
        };
        let mut command = Command {
            line: self.first_row + place.start_position().row + 1,
            folder: self.shared.folder.clone(),
            input,
            environment: self.shared.exported.clone(),
            wrapper: self.shared.wrapper,
            fed_by: pipeline_start..first,
            ..Command::default()
        };
        let simple = stage.body.filter(|body| body.kind() == "command");
        let mut subshell = None;
        for part in simple.map(children).unwrap_or_default() {
            match part.kind() {
                "variable_assignment" => {
                    self.substitutions(part);
                    command
                        .environment
                        .push(crate::sys::words::head(self.source(part)).replace(['"', '\''], ""));
                }
                "file_redirect" | "herestring_redirect" => self.redirect(part, &mut command),
                "subshell" => subshell = Some(part),
                "comment" => {}
                "command_name" => {
                    let name = part.child(0).unwrap_or(part);
                    command.words.extend(self.words(name));
                }
                _ => command.words.extend(self.words(part)),
            }
        }
        for &redirect in &stage.redirects {
            self.redirect(redirect, &mut command);
        }
        let mut redirects = std::mem::take(&mut command.redirects);
        let (line, folder) = (command.line, command.folder.clone());
        let mut flow = match (stage.body, subshell) {
            (None, _) => Flow {
                output: Some(String::new()),
                exits: false,
            },
            (_, Some(timed)) => self.compound(timed, command.input),
            (Some(_), _) if simple.is_some() => self.run(command),
            (Some(body), _) => self.compound(body, command.input),
        };
        if let Some(last) = redirects
            .iter_mut()
            .rfind(|redirect| redirect.text.is_some())
        {
            self.shared.script.limit_shown(first, Shown::Hidden);
            last.text = flow.output.replace(String::new());
            if let Some(text) = last
                .text
                .as_ref()
                .filter(|text| last.target.text.ends_with(".sh") || text.starts_with("#!/"))
            {
                self.shared.written.insert(
                    super::program_name(&last.target.text).to_owned(),
                    text.clone(),
                );
            }
        }
        if !redirects.is_empty() {
            let fed_by = pipeline_start..self.shared.script.commands.len();
            self.shared.script.commands.push(Command {
                fed_by,
                line,
                folder,
                redirects,
                ..Command::default()
            });
        }
        flow
    }

    /// Adds a redirect to the command. Those that take standard output get an empty `text`.
    fn redirect(&mut self, node: Node<'t>, command: &mut Command) {
        let field = |name| {
            node.children_by_field_name(name, &mut node.walk())
                .collect::<Vec<_>>()
        };

        let parts = children(node);
        if node.kind() == "herestring_redirect" {
            command.input = parts.last().map(|&text| self.word(text).text + "\n");
            return;
        }
        // The grammar reads the arguments after a redirect as further destinations.
        let mut words = field("destination")
            .into_iter()
            .flat_map(|word| self.words(word));
        let Some(target) = words.next() else { return };
        command.words.extend(words);
        let operator = parts
            .iter()
            .find(|part| !part.is_named())
            .map_or("", Node::kind);
        let is_descriptor = operator == ">&" && target.text.parse::<u8>().is_ok();
        if operator == "<" {
            command.input = self.heredoc(&target, node.start_position().row);
            command.input_file = command.input.is_none().then_some(target);
        } else if operator.contains('>') && !is_descriptor {
            let is_output = field("descriptor")
                .iter()
                .all(|&number| self.source(number) == "1");
            let text = is_output.then(String::new);
            command.redirects.push(Redirect {
                target,
                appends: operator.ends_with(">>"),
                text,
            });
        }
    }

    /// Records a simple command, then whatever it starts in turn.
    fn run(&mut self, mut command: Command) -> Flow {
        let sizes = command.words.iter().map(|word| word.text.len());
        self.shared.work += sizes.sum::<usize>() + command.input.as_ref().map_or(0, String::len);
        if command.words.is_empty() || self.shared.exhausted() {
            return Flow::default();
        }
        self.note_builtin(&command);
        for folder in programs::folders(&command) {
            command.folder = enter(command.folder.as_ref(), &Word::known(folder));
        }
        let exits = matches!(command.program(), "exit" | "return");
        let mut flow = Flow {
            output: output::of(&command),
            exits,
        };
        let mut inner = wrappers::inner(&command);
        let is_shell = |text: &String| {
            !text.starts_with("#!")
                || text
                    .lines()
                    .next()
                    .is_some_and(|first| first.ends_with("sh"))
        };
        inner.extend(
            self.shared
                .written
                .remove(command.program())
                .filter(is_shell)
                .map(Inner::Script),
        );
        let called = self
            .functions
            .iter()
            .rposition(|(name, _)| *name == command.words[0].text);
        let launched = Command {
            line: command.line,
            folder: command.folder.clone(),
            input: command.input.clone().filter(|_| !inner.is_empty()),
            launcher: Some(command.program().to_owned()),
            environment: (command.environment.iter().cloned())
                .chain(wrappers::settings(&command))
                .collect(),
            input_file: command.input_file.clone(),
            fed_by: command.fed_by.clone(),
            wrapper: Some(self.shared.script.commands.len()),
            ..Command::default()
        };
        command.after = self.shared.known.replace(self.shared.script.commands.len());
        self.shared.script.commands.push(command);
        self.shared.depth += 1;
        if let Some(index) = called {
            let (_, body) = self.functions.swap_remove(index);
            flow = self.statement(body, None);
        }
        for inner in inner {
            match inner {
                Inner::Words(words) => {
                    flow = self.run(Command {
                        words,
                        ..launched.clone()
                    })
                }
                Inner::Script(text) => {
                    let shared = &mut *self.shared;
                    let outer = (
                        replace(&mut shared.folder, launched.folder.clone()),
                        replace(&mut shared.exported, launched.environment.clone()),
                        replace(&mut shared.wrapper, launched.wrapper),
                    );
                    shared.read(&text, launched.line - 1, None);
                    (shared.folder, shared.exported, shared.wrapper) = outer;
                }
            }
        }
        self.shared.depth -= 1;
        flow
    }

    fn note_builtin(&mut self, command: &Command) {
        let mut arguments = command.words[1..].iter();
        match command.program() {
            "cd" | "pushd" => {
                let target = arguments.find(|word| !matches!(&*word.text, "--" | "-P" | "-L"));
                let target = target.filter(|word| word.text != "-");
                self.shared.folder = target.and_then(|word| enter(command.folder.as_ref(), word));
            }
            "popd" => self.shared.folder = None,
            "set" => {
                for word in arguments.map(|word| word.text.as_str()) {
                    self.pipefail |= word == "pipefail";
                    if word == "errexit" || (word.starts_with(['-', '+']) && word.contains('e')) {
                        self.exits_on_error = !word.starts_with('+');
                    }
                }
            }
            "read" => arguments.for_each(|name| drop(self.variables.remove(&name.text))),
            _ => {}
        }
    }
}

fn enter(folder: Option<&PathBuf>, target: &Word) -> Option<PathBuf> {
    const MAX_FOLDER_BYTES: usize = 4096;
    let path = paths::from_client(&target.text);
    let entered = if path.has_root() || target.text.starts_with(['~', '$', '`']) {
        path
    } else {
        folder?.join(path)
    };
    (entered.as_os_str().len() <= MAX_FOLDER_BYTES).then_some(entered)
}
