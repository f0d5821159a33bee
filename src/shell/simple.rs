//! One stage of a pipeline: its words, its redirects and what it starts.

use std::mem::replace;
use std::path::PathBuf;

use super::syntax::{Body, Redirection, Stage};
use super::walk::{Flow, Walker};
use super::word::is_assignment;
use super::wrappers::{self, Inner};
use super::{Command, Redirect, START, Shown, output, programs};
use crate::sys::paths;
use crate::sys::words::head;

/// Each command gets a copy of what has been exported.
const MAX_EXPORTS: usize = 64;

impl<'t> Walker<'t, '_> {
    /// `pipeline_start` is the place of the first command in the stage's pipeline.
    pub(super) fn stage(
        &mut self,
        stage: &'t Stage,
        input: Option<String>,
        pipeline_start: usize,
    ) -> Flow {
        let first = self.shared.script.commands.len();
        let mut command = Command {
            line: stage.line,
            folder: self.shared.folder.clone(),
            input,
            environment: self.shared.exported.clone(),
            wrapper: self.shared.wrapper,
            fed_by: pipeline_start..first,
            ..Command::default()
        };
        if let Body::Simple(written) = &stage.body {
            let count = written
                .iter()
                .take_while(|word| is_assignment(word))
                .count();
            for setting in &written[..count] {
                let setting = self.word(setting);
                match count == written.len() {
                    true => self.assign(&setting),
                    false => command.environment.push(head(&setting.text).to_owned()),
                }
            }
            command.words = written[count..]
                .iter()
                .flat_map(|word| self.words(word))
                .collect();
        }
        for redirect in &stage.redirects {
            self.redirect(redirect, &mut command);
        }
        let mut redirects = std::mem::take(&mut command.redirects);
        let (line, folder) = (command.line, command.folder.clone());
        let mut flow = match &stage.body {
            Body::Simple(_) if command.words.is_empty() => Flow {
                output: command.input_file.is_none().then(String::new),
                exits: false,
            },
            Body::Simple(_) => self.run(command),
            body => self.compound(body, command.input),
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
    fn redirect(&mut self, redirect: &'t Redirection, command: &mut Command) {
        let target = self.word(redirect.target.get().map_or(&[], Vec::as_slice));
        match redirect.operator {
            "<<" | "<<-" => command.input = Some(target.text),
            "<<<" => command.input = Some(target.text + "\n"),
            "<" => (command.input, command.input_file) = (None, Some(target)),
            "<&" => {}
            ">&" if target
                .text
                .trim_end_matches('-')
                .bytes()
                .all(|byte| byte.is_ascii_digit()) => {}
            operator => {
                let is_output = redirect
                    .descriptor
                    .map_or(operator != "<>", |number| number == 1);
                command.redirects.push(Redirect {
                    target,
                    appends: operator.ends_with(">>") || operator == "<>",
                    text: is_output.then(String::new),
                });
            }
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
            command.folder = enter(command.folder.as_ref(), &folder);
        }
        let exits = matches!(command.program(), "exit" | "return");
        let mut flow = Flow {
            output: match command.program() {
                "pwd" => self.shared.working_folder(),
                _ => output::of(&command),
            },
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
            flow = self.pipeline(std::slice::from_ref(body), None);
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
                    shared.read(&text, launched.line);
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
            program @ ("cd" | "pushd") => {
                let target = arguments.find(|word| !matches!(&*word.text, "--" | "-P" | "-L"));
                let entered = match target.map_or("~", |word| &word.text) {
                    "-" => self.shared.last_folder.take(),
                    target => enter(command.folder.as_ref(), target),
                };
                if program == "pushd" {
                    self.shared.pushed_folders.push(command.folder.clone());
                }
                self.shared.last_folder = replace(&mut self.shared.folder, entered);
            }
            "popd" => self.shared.folder = self.shared.pushed_folders.pop().flatten(),
            "set" => {
                for word in arguments.map(|word| word.text.as_str()) {
                    self.pipefail |= word == "pipefail";
                    if word == "errexit" || (word.starts_with(['-', '+']) && word.contains('e')) {
                        self.exits_on_error = !word.starts_with('+');
                    }
                }
            }
            program @ ("export" | "local" | "declare" | "readonly") => {
                for setting in arguments.filter(|word| word.text.contains('=')) {
                    self.assign(setting);
                    if program == "export" && self.shared.exported.len() < MAX_EXPORTS {
                        self.shared.exported.push(head(&setting.text).to_owned());
                    }
                }
            }
            "read" | "unset" => arguments.for_each(|name| drop(self.variables.remove(&name.text))),
            _ => {}
        }
    }
}

fn enter(folder: Option<&PathBuf>, target: &str) -> Option<PathBuf> {
    const MAX_FOLDER_BYTES: usize = 4096;
    let path = paths::from_client(target);
    let entered = match path.strip_prefix(START) {
        Ok(inner) => inner.to_owned(),
        _ if path.has_root() || target.starts_with(['~', '$', '`']) => path,
        _ => folder?.join(path),
    };
    (entered.as_os_str().len() <= MAX_FOLDER_BYTES).then_some(entered)
}
