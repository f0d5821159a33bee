//! Finding the parts of an architecture decision record, whichever template it follows.

use crate::markdown::{FrontMatter, Keys};
use crate::setup::import::markdown::{self, Block, CELL, Kind};

/// Metadata stands near the top.
const HEADER_BLOCKS: usize = 24;

pub struct Document {
    keys: Keys,
    blocks: Vec<Block>,
}

impl Document {
    pub fn parse(source: &str) -> Self {
        let (matter, body) = FrontMatter::split(source.trim_start());
        Self {
            keys: matter.unwrap_or_default().keys(),
            blocks: markdown::blocks(body),
        }
    }

    pub fn title(&self) -> Option<String> {
        let heading = |top: bool| {
            let is_title = |block: &&Block| match block.kind {
                Kind::Heading(level) => level == 1 || !top,
                _ => false,
            };
            self.blocks.first().filter(is_title).map(Block::line)
        };
        let given = || self.keys.get("title").map(str::to_owned);
        let later = || {
            let is_top = |block: &&Block| block.kind == Kind::Heading(1);
            self.blocks.iter().find(is_top).map(Block::line)
        };
        given()
            .or_else(|| heading(true))
            .or_else(later)
            .or_else(|| heading(false))
    }

    /// The value of a field: in the front matter, on a `Name: value` line, in a table's row or
    /// under a heading of its own.
    pub fn field(&self, names: &[&str]) -> Option<String> {
        let given = names.iter().find_map(|name| self.keys.get(name));
        let labelled = || {
            let header = self.blocks.iter().take(HEADER_BLOCKS);
            let mut lines = header.flat_map(|block| block.text.lines());
            lines.find_map(|line| {
                let (name, value) = line.split_once([':', '：', CELL])?;
                let value = markdown::one_line(value);
                (names.contains(&label(name).as_str()) && !value.is_empty()).then_some(value)
            })
        };
        let headed = || {
            let section = self.section(names);
            (!section.is_empty()).then(|| markdown::running_text(section))
        };
        given.map(str::to_owned).or_else(labelled).or_else(headed)
    }

    /// What stands under a heading with one of `names`, trying them in order.
    pub fn section(&self, names: &[&str]) -> &[Block] {
        let named = |name: &&str| {
            self.blocks.iter().enumerate().find_map(|(index, block)| {
                let Kind::Heading(level) = block.kind else {
                    return None;
                };
                (label(&block.text) == *name).then_some((index + 1, level))
            })
        };
        let Some((start, level)) = names.iter().find_map(named) else {
            return &[];
        };
        let rest = &self.blocks[start..];
        let ends = |block: &Block| matches!(block.kind, Kind::Heading(next) if next <= level);
        &rest[..rest.iter().position(ends).unwrap_or(rest.len())]
    }
}

/// A heading or a field's name without its number, emoji, remark in brackets and case.
fn label(text: &str) -> String {
    let text = text.split(['(', '—']).next().unwrap_or_default();
    markdown::one_line(text.trim_matches(|edge: char| !edge.is_alphabetic())).to_lowercase()
}
