//! One text that the audit reads.

use once_cell::unsync::OnceCell;

use super::reading::Reading;
use crate::sys::finding::Severity;
use crate::sys::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// An instruction file that every conversation loads.
    Start,
    /// One that loads when some file is touched.
    Later,
    /// One that this agent does not load, though others may.
    Dormant,
    Store,
    /// The commands of the hooks in a settings file.
    Hooks,
    /// The part of auto memory that every conversation loads.
    MemoryIndex,
    MemoryNote,
    /// A skill, command or agent.
    OnDemand,
    OtherAgent,
}

#[derive(Debug)]
pub struct Document {
    /// From the project's root.
    pub file: String,
    pub text: String,
    pub origin: Origin,
    /// Whether it is an instruction file or part of the store that teammates get too.
    pub is_shared: bool,
    /// The folder that it is about, from which its paths may count.
    pub scope: String,
    /// The file as saved, where `text` is only drawn from it.
    saved: Option<String>,
    reading: OnceCell<Reading>,
    line_starts: OnceCell<Vec<usize>>,
}

impl Document {
    pub fn new(file: String, text: String, origin: Origin) -> Self {
        Self {
            file,
            text,
            origin,
            is_shared: matches!(origin, Origin::Store),
            scope: String::new(),
            saved: None,
            reading: OnceCell::new(),
            line_starts: OnceCell::new(),
        }
    }

    pub fn drawn_from(file: String, text: String, saved: String, origin: Origin) -> Self {
        Self {
            saved: Some(saved),
            ..Self::new(file, text, origin)
        }
    }

    pub fn is_drawn(&self) -> bool {
        self.saved.is_some()
    }

    /// The severity of a fault that history does not prove; `None` if it is not reported. What does
    /// not always load is often general, or copied from another project.
    pub fn severity_without_proof(&self) -> Option<Severity> {
        match self.origin {
            Origin::Start | Origin::Store => Some(Severity::Error),
            // Some agent always loads it.
            Origin::Dormant if self.scope.is_empty() => Some(Severity::Error),
            Origin::Later | Origin::Dormant | Origin::Hooks | Origin::MemoryIndex => {
                Some(Severity::Warning)
            }
            Origin::OnDemand | Origin::OtherAgent | Origin::MemoryNote => None,
        }
    }

    /// Whether it lies outside the project, where git knows nothing of it.
    pub fn is_memory(&self) -> bool {
        matches!(self.origin, Origin::MemoryIndex | Origin::MemoryNote)
    }

    pub fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| Reading::of(&self.text))
    }

    /// The file's own text.
    pub fn saved(&self) -> &str {
        self.saved.as_deref().unwrap_or(&self.text)
    }

    /// Whether lines and columns of `text` are those of the file.
    pub fn is_verbatim(&self) -> bool {
        !self.file.ends_with(".json")
    }

    /// The line of `text`, counted from 1, and the byte within it at `offset`.
    pub fn place_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|start| *start <= offset);
        (line, offset - starts[line - 1])
    }

    /// The line of the file that holds `subject`, which is at `offset` of `text`.
    pub fn line_of(&self, offset: usize, subject: &str) -> usize {
        match self.is_verbatim() {
            true => self.place_of(offset).0,
            false => text::line_at(self.saved(), self.saved().find(subject).unwrap_or(0)),
        }
    }

    /// The text around `offset` on its line, up to a few hundred bytes each way.
    pub fn line_around(&self, offset: usize) -> &str {
        let before = text::tail(&self.text[..offset], 200);
        let after = text::head(&self.text[offset..], 200);
        let start = offset - before.rsplit('\n').next().map_or(0, str::len);
        &self.text[start..offset + after.split('\n').next().map_or(0, str::len)]
    }
}
