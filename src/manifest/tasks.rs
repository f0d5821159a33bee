//! The names that each task runner's file defines. The files are read, never run.

use std::collections::BTreeSet;

use super::build_scripts::argument;
use super::entries::{self, ITEM};
use crate::source::Language;
use crate::source::lexer::{self, Kind};
use crate::sys::relative::{file_name, join, parent};
use crate::sys::words::listed;

const MAX_INCLUDES: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Runner {
    Npm,
    Composer,
    Deno,
    Make,
    Just,
    Task,
    Rake,
    Gradle,
}

#[derive(Debug, Default)]
pub struct Defined {
    pub names: BTreeSet<String>,
    /// It may define any other name too: it has a catch-all, plugins, or a part that could not be read.
    pub is_open: bool,
    /// The names of the modules and included files whose tasks are not read, with spaces between.
    namespaces: String,
    /// Names and patterns that its variables may stand for.
    guessed: BTreeSet<String>,
}

impl Defined {
    pub fn may_have(&self, name: &str) -> bool {
        let fits = |own: &String| {
            let ends = own.split_once(['%', '*']);
            ends.is_some_and(|(start, end)| name.starts_with(start) && name.ends_with(end))
        };
        let first = name.split(':').next().unwrap_or(name);
        self.is_open
            || self.names.contains(name)
            || self.guessed.contains(name)
            || self.names.iter().chain(&self.guessed).any(fits)
            || listed(&self.namespaces, first)
    }
}

impl Runner {
    pub fn of(program: &str) -> Option<Self> {
        Some(match program {
            "npm" | "pnpm" | "yarn" | "bun" => Self::Npm,
            "composer" => Self::Composer,
            "deno" => Self::Deno,
            "make" => Self::Make,
            "just" => Self::Just,
            "task" => Self::Task,
            "rake" => Self::Rake,
            "gradle" | "gradlew" => Self::Gradle,
            _ => return None,
        })
    }

    pub fn has_subcommands(self) -> bool {
        matches!(self, Self::Npm | Self::Composer | Self::Deno)
    }

    /// Whether this runner's tasks are defined in the file at `path`.
    pub fn has_file(self, path: &str) -> bool {
        let name = file_name(path);
        match self {
            Self::Npm => name == "package.json",
            Self::Composer => name == "composer.json",
            Self::Deno => name == "deno.json",
            Self::Make => matches!(name, "Makefile" | "makefile" | "GNUmakefile"),
            Self::Just => matches!(name, "justfile" | "Justfile" | ".justfile"),
            Self::Task => matches!(name, "Taskfile.yml" | "Taskfile.yaml"),
            Self::Rake => name == "Rakefile" || name.ends_with(".rake"),
            Self::Gradle => name.ends_with(".gradle") || name.ends_with(".gradle.kts"),
        }
    }

    /// What `file` and the files that it includes define.
    pub fn read(self, file: &str, read: impl Fn(&str) -> Option<String>) -> Defined {
        let mut defined = Defined::default();
        let mut unread = vec![file.to_owned()];
        for _ in 0..MAX_INCLUDES {
            let Some(path) = unread.pop() else {
                return defined;
            };
            let Some(text) = read(&path) else {
                break;
            };
            let included = match self {
                Self::Npm | Self::Composer | Self::Deno => scripts(&path, &text, &mut defined),
                Self::Make => targets(&text, &mut defined),
                Self::Just => recipes(&text, &mut defined),
                Self::Task => tasks(&text, &mut defined),
                Self::Rake => rake_tasks(&text, &mut defined),
                Self::Gradle => gradle_tasks(&text, &mut defined),
            };
            unread.extend(
                included
                    .into_iter()
                    .map(|path| join(parent(file), path).unwrap_or_default()),
            );
        }
        defined.is_open = true;
        defined
    }
}

// Each of these adds a file's names, and returns the files that it includes.

fn scripts<'a>(path: &str, text: &'a str, defined: &mut Defined) -> Vec<&'a str> {
    match super::read(path, text) {
        Some(Ok(facts)) => defined.names.extend(facts.scripts),
        _ => defined.is_open = true,
    }
    Vec::new()
}

fn targets<'a>(text: &'a str, defined: &mut Defined) -> Vec<&'a str> {
    let (mut included, mut values) = (Vec::new(), String::new());
    let (mut computes, mut continued) = (false, false);
    for whole in text.lines() {
        let line = whole.split('#').next().unwrap_or_default();
        let is_assignment = line
            .split_once('=')
            .is_some_and(|(name, _)| !name.trim_end_matches(':').contains(':'));
        let mut words = line.split_whitespace();
        if line.starts_with('\t') && !continued {
            continue;
        } else if continued || is_assignment {
            values.extend([line, "\n"]);
        } else if words
            .next()
            .is_some_and(|first| listed("include -include sinclude", first))
        {
            // Settings and compilers' dependency lists define no command.
            included.extend(words.filter(|path| !path.contains("env") && !path.contains(".d")));
        } else if let Some((names, _)) = line.split_once(':') {
            computes |= names.contains('$');
            values.extend([names, "\n"].into_iter().filter(|_| names.contains('$')));
            defined.is_open |= names.trim() == ".DEFAULT";
            defined
                .names
                .extend(names.split_whitespace().map(str::to_owned));
        }
        continued = whole.ends_with('\\');
    }
    defined.is_open |= text.contains("$(eval");
    if computes {
        // `$(TOOLS):` takes whole words from a variable, and `$(addprefix test-,$(X)):` their starts.
        let words = values.split(|letter: char| letter.is_whitespace() || ",=()".contains(letter));
        let name = |word: &str| match word.trim_end_matches(['$', '%']) {
            start if start.len() > 2 && start.ends_with(['-', '_']) => format!("{start}%"),
            whole => whole.replace(['%', '*'], ""),
        };
        defined.guessed.extend(words.map(name));
    }
    included
}

fn recipes<'a>(text: &'a str, defined: &mut Defined) -> Vec<&'a str> {
    let mut included = Vec::new();
    for line in text
        .lines()
        .filter(|line| !line.starts_with([' ', '\t', '#', '[']))
    {
        let mut words = line.split([' ', ':']).filter(|word| !word.is_empty());
        match (words.next(), words.next()) {
            (Some("import" | "import?"), Some(path)) => {
                included.push(path.trim_matches(['"', '\'']))
            }
            (Some("mod" | "mod?"), Some(name)) => defined.namespaces.extend([name, " "]),
            (Some("set"), Some("fallback")) => defined.is_open = true,
            (Some("alias"), Some(name)) | (Some(name), _) => {
                defined
                    .names
                    .insert(name.trim_start_matches('@').to_owned());
            }
            _ => {}
        }
    }
    included
}

fn tasks<'a>(text: &'a str, defined: &mut Defined) -> Vec<&'a str> {
    let parsed = entries::yaml(text, &mut |entry| match (entry.path, entry.value) {
        (&["tasks", name], _) | (["tasks", _, "aliases", ITEM], Some(name)) => {
            defined.names.insert(name.to_owned());
        }
        (&["includes", name], _) | (["includes", _, "aliases", ITEM], Some(name)) => {
            defined.namespaces.extend([name, " "]);
        }
        (["includes", _, "flatten"], _) => defined.is_open = true,
        _ => {}
    });
    defined.is_open |= parsed.is_err();
    Vec::new()
}

/// `task :name`, `task name: :other` and `task "name"`, inside `namespace :name do`. A namespace
/// is taken to end where the indentation says so.
fn rake_tasks<'a>(text: &'a str, defined: &mut Defined) -> Vec<&'a str> {
    let mut namespaces: Vec<(usize, &str)> = Vec::new();
    for line in text.lines() {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        let is_name = |letter: char| letter.is_alphanumeric() || "_:-".contains(letter);
        let mut words = code
            .split(|letter| !is_name(letter))
            .filter(|word| !word.is_empty());
        let Some(call) = words.next().filter(|_| !code.starts_with('#')) else {
            continue;
        };
        namespaces.retain(|(outer, _)| *outer < indent);
        let name = words.next().unwrap_or("");
        match call {
            "namespace" | "task" | "multitask" => {
                let is_literal =
                    name.contains(':') || code.contains(['"', '\'']) && !code.contains("#{");
                defined.is_open |= !is_literal;
                namespaces.push((indent, name.trim_matches(':')));
                if call != "namespace" {
                    let names: Vec<&str> = namespaces.iter().map(|(_, name)| *name).collect();
                    defined.names.insert(names.join(":"));
                }
            }
            // Libraries and file rules define tasks of their own.
            _ => {
                defined.is_open |= listed(
                    "require require_relative load import rule file directory",
                    call,
                ) || code.contains("Task")
                    || code.contains("_task")
            }
        }
    }
    Vec::new()
}

/// `task name`, `tasks.register("name")` and `val name by tasks.registering`. Plugins add the rest.
fn gradle_tasks<'a>(text: &'a str, defined: &mut Defined) -> Vec<&'a str> {
    defined.is_open = true;
    let tokens = lexer::tokens(Language::Groovy, text);
    for (at, token) in tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.is_name())
    {
        let name = match &tokens[at + 1..] {
            [name, ..] if token.is("task") && name.is_name() && name.line == token.line => {
                Some(*name)
            }
            _ if token.is("task") => argument(&tokens[at..]),
            [_, call, rest @ ..] if token.is("tasks") && listed("register create", call.text) => {
                let mut line = rest.iter().take_while(|next| next.line == call.line);
                line.find(|next| next.kind == Kind::Text).copied()
            }
            [by, tasks, _, call, ..]
                if by.is("by")
                    && tasks.is("tasks")
                    && listed("registering creating", call.text) =>
            {
                Some(*token)
            }
            _ => None,
        };
        defined.names.extend(name.map(|name| name.text.to_owned()));
    }
    Vec::new()
}
