//! What a Markdown text says: its passages, the paths, drawings and commands in them, and how
//! firmly each is stated. Nothing here touches the disk, and the cost is linear in the text.

pub mod commands;
mod cues;
pub mod drawing;
pub mod paths;
pub mod versions;
pub mod wording;

use std::ops::Range;

use self::commands::Invocation;
use self::drawing::Drawing;
use self::paths::PathMention;
use self::wording::{Doubt, Wording};
use crate::markdown::{Outline, Passage};
use crate::sys::text::head;

/// How much of a heading or lead-in is searched for the folder that a passage is about.
const SURROUNDING_BYTES: usize = 400;
const MAX_ENCLOSING: usize = 8;

#[derive(Debug, Default)]
pub struct Reading {
    pub outline: Outline,
    pub paths: Vec<PathMention>,
    pub drawings: Vec<Drawing>,
    pub commands: Vec<Invocation>,
    /// For each passage, the doubt that its headings and lead-in cast on it.
    frames: Vec<Doubt>,
}

impl Reading {
    pub fn of(text: &str) -> Self {
        let outline = Outline::of(text);
        let mut reading = Self {
            frames: wording::frames(&outline),
            outline,
            ..Self::default()
        };
        reading.drawings = drawing::find(text, &reading);
        reading.commands = commands::find(text, &reading);
        reading.paths = paths::find(text, &reading);
        reading
    }

    pub fn passages(&self) -> impl Iterator<Item = (usize, &Passage)> {
        self.outline.passages.iter().enumerate()
    }

    /// The passages that are not code blocks.
    pub fn prose(&self) -> impl Iterator<Item = (usize, &Passage)> {
        self.passages().filter(|(_, passage)| !passage.is_code())
    }

    /// How the words around `span`, which lies in a passage of prose, treat it.
    pub fn wording(&self, passage: usize, span: &Range<usize>) -> Wording {
        let mut wording = Wording::around(&self.outline, passage, span);
        wording.doubt = wording.doubt.max(self.frames[passage]);
        wording
    }

    pub fn paths_in(&self, passage: usize) -> &[PathMention] {
        let start = |place| self.paths.partition_point(|one| one.passage < place);
        &self.paths[start(passage)..start(passage + 1)]
    }

    pub fn frame(&self, passage: usize) -> Doubt {
        self.frames[passage]
    }

    /// The headings and lead-ins above a passage, in lower case.
    pub fn surroundings(&self, text: &str, passage: usize) -> String {
        let passages = &self.outline.passages;
        let mut words = String::new();
        for place in self.outline.enclosing(passage).take(MAX_ENCLOSING) {
            let own = &text[passages[place].span.clone()];
            words.push_str(&head(own, SURROUNDING_BYTES).to_lowercase());
            words.push('\n');
        }
        words
    }
}
