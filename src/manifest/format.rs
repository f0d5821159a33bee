//! How to read a file, going by its name and first line.

use std::borrow::Cow;

use super::Reader;
use crate::source::{Language, embedded};
use crate::sys::words::listed;

/// Other people's code and Precept's own files, where nobody decides anything.
const NOT_OURS: &str =
    "node_modules vendor third_party site-packages .venv pods .git .precept .chuck .yarn";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wrapping {
    Plain,
    Page,
    Template,
    Notebook,
}

#[derive(Clone, Copy)]
pub struct Format {
    pub language: Option<Language>,
    pub manifest: Option<Reader>,
    wrapping: Wrapping,
}

impl Format {
    /// `None` for a file that is not the project's own.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        let path = path.to_lowercase();
        let (name, extension) = super::name_and_extension(&path);
        if path.split('/').any(|folder| listed(NOT_OURS, folder)) || name.contains(".min.") {
            return None;
        }
        let shebang = text
            .lines()
            .next()
            .filter(|line| extension.is_empty() && line.starts_with("#!"))
            .unwrap_or("");
        let (language, wrapping) = match extension {
            "vue" | "svelte" | "astro" | "html" | "htm" => {
                (Some(Language::TypeScript), Wrapping::Page)
            }
            "erb" => (Some(Language::Ruby), Wrapping::Template),
            "ipynb" => (Some(Language::Python), Wrapping::Notebook),
            _ => (
                Language::of(name).or_else(|| Language::of_shebang(shebang)),
                Wrapping::Plain,
            ),
        };
        let script = shebang
            .contains("sh")
            .then_some(super::shell_script as Reader);
        Some(Self {
            language,
            manifest: super::reader(&path).or(script),
            wrapping,
        })
    }

    pub fn has_content(self) -> bool {
        self.language.is_some() || self.manifest.is_some()
    }

    /// A notebook's lines are counted through its code cells, not through its JSON.
    pub fn is_notebook(self) -> bool {
        self.wrapping == Wrapping::Notebook
    }

    /// The source code in a file, and the shell lines of a notebook.
    pub fn code(self, text: &str) -> (Cow<'_, str>, String) {
        match self.wrapping {
            Wrapping::Plain => (text.into(), String::new()),
            Wrapping::Page => (embedded::scripts(text).into(), String::new()),
            Wrapping::Template => (embedded::template_code(text).into(), String::new()),
            Wrapping::Notebook => {
                let cells = embedded::cells(text);
                let (python, shell) = embedded::split_magics(cells.as_deref().unwrap_or(text));
                (python.into(), shell)
            }
        }
    }
}
