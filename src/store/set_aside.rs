//! The directives that were found to need judgement, so that `adopt` does not offer them again.

use anyhow::Result;

use super::{Layer, Store};
use crate::sys::{files, text};

/// One `FILE: sentence` a line.
pub const FILE: &str = "set-aside.txt";
const PREAMBLE: &str = "# Directives that no check can hold. `precept adopt` offers one again if you delete its line.\n";

#[derive(Default)]
pub struct SetAside(Vec<String>);

impl SetAside {
    pub fn of(store: &Store) -> Self {
        let layers = store.project.layers.iter();
        let texts = layers.filter_map(|layer| text::read(&layer.path(FILE).ok()?).ok()?);
        Self(
            texts
                .flat_map(|text| text.lines().map(text::one_line).collect::<Vec<_>>())
                .collect(),
        )
    }

    pub fn has(&self, file: &str, sentence: &str) -> bool {
        !self.0.is_empty() && self.0.contains(&entry(file, sentence))
    }
}

/// Adds each file's sentence to the list of one store.
pub fn add<'d>(layer: &Layer, directives: impl Iterator<Item = (&'d str, &'d str)>) -> Result<()> {
    let lines: String = directives
        .map(|(file, sentence)| entry(file, sentence) + "\n")
        .collect();
    if !lines.is_empty() {
        let extend =
            |old: Option<&str>| Ok(format!("{}\n{lines}", old.unwrap_or(PREAMBLE).trim_end()));
        files::update(&layer.path(FILE)?, extend)?;
    }
    Ok(())
}

fn entry(file: &str, sentence: &str) -> String {
    text::one_line(&format!("{file}: {sentence}"))
}
