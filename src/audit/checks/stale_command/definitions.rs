//! The names that each task runner's file defines. The files are read, never run.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::sys::relative::join;
use crate::sys::relative::parent;
use crate::sys::words::{has_word, listed};

const MAX_INCLUDES: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Runner {
    Npm,
    Composer,
    Deno,
    Make,
    Just,
    Task,
}

#[derive(Debug, Default)]
pub struct Defined {
    pub names: BTreeSet<String>,
    /// It may define any other name too: it has a catch-all, or a part that could not be read.
    is_open: bool,
    /// Text that has the names of its namespaces and aliases.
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
            || has_word(&self.namespaces, first)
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
            _ => return None,
        })
    }

    pub fn has_subcommands(self) -> bool {
        matches!(self, Self::Npm | Self::Composer | Self::Deno)
    }

    pub fn file_names(self) -> &'static [&'static str] {
        match self {
            Self::Npm => &["package.json"],
            Self::Composer => &["composer.json"],
            Self::Deno => &["deno.json"],
            Self::Make => &["Makefile", "makefile", "GNUmakefile"],
            Self::Just => &["justfile", "Justfile", ".justfile"],
            Self::Task => &["Taskfile.yml", "Taskfile.yaml"],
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
                Self::Npm | Self::Composer => scripts(&text, "scripts", &mut defined),
                Self::Deno => scripts(&text, "tasks", &mut defined),
                Self::Make => targets(&text, &mut defined),
                Self::Just => recipes(&text, &mut defined),
                Self::Task => tasks(&text, &mut defined),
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

fn scripts<'a>(text: &'a str, key: &str, defined: &mut Defined) -> Vec<&'a str> {
    match serde_json::from_str::<Value>(text) {
        Ok(manifest) => {
            let scripts = manifest[key].as_object().into_iter().flatten();
            defined.names.extend(scripts.map(|(name, _)| name.clone()));
        }
        Err(_) => defined.is_open = true,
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

/// Any key may be a task or the namespace of an included file, and any listed word an alias.
fn tasks<'a>(text: &'a str, defined: &mut Defined) -> Vec<&'a str> {
    let mut section = "";
    for line in text.lines() {
        let key = line
            .trim()
            .split(": ")
            .next()
            .unwrap_or_default()
            .trim_end_matches(':');
        if line.starts_with(char::is_alphabetic) {
            section = key;
        } else if section == "includes"
            || key == "aliases"
            || key.starts_with("- ") && !key[2..].contains(' ')
        {
            defined.is_open |= key == "flatten";
            defined.namespaces.extend([line, "\n"]);
        } else if section == "tasks" {
            defined
                .names
                .insert(key.trim_matches(['"', '\'']).to_owned());
        }
    }
    Vec::new()
}
