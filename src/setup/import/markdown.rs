//! A Markdown document as a flat list of plain-text blocks. Code blocks and HTML are dropped.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub use crate::sys::text::one_line;

/// Separates the cells of a table's row.
pub const CELL: char = '\t';

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heading(usize),
    Paragraph,
    /// A list item, or a further paragraph of one. The outermost have depth 1.
    Item {
        depth: usize,
        first: bool,
    },
    Row {
        header: bool,
    },
}

#[derive(Debug)]
pub struct Block {
    pub kind: Kind,
    /// Its lines are kept apart.
    pub text: String,
    /// The bold text that it starts with.
    pub lead: Option<String>,
}

impl Block {
    pub fn is_top_item(&self) -> bool {
        self.kind
            == Kind::Item {
                depth: 1,
                first: true,
            }
    }

    pub fn is_prose(&self) -> bool {
        self.kind == Kind::Paragraph || self.is_top_item()
    }

    pub fn line(&self) -> String {
        one_line(&self.text)
    }
}

pub fn blocks(source: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open = empty(Kind::Paragraph);
    let (mut depth, mut hidden, mut leading) = (0, 0, false);
    let continuing = |depth| match depth {
        0 => Kind::Paragraph,
        _ => Kind::Item {
            depth,
            first: false,
        },
    };
    for event in Parser::new_ext(
        source,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    ) {
        let mut next = None;
        match event {
            Event::Start(Tag::Heading { level, .. }) => next = Some(Kind::Heading(level as usize)),
            Event::Start(Tag::TableHead) => next = Some(Kind::Row { header: true }),
            Event::Start(Tag::TableRow) => next = Some(Kind::Row { header: false }),
            Event::Start(Tag::Item) => {
                depth += 1;
                next = Some(Kind::Item { depth, first: true });
            }
            Event::End(TagEnd::Item) => {
                depth -= 1;
                next = Some(continuing(depth));
            }
            Event::End(TagEnd::Heading(_) | TagEnd::Paragraph | TagEnd::Table) => {
                next = Some(continuing(depth));
            }
            Event::End(TagEnd::TableCell) => open.text.push(CELL),
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. } | Tag::Strikethrough) => hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image | TagEnd::Strikethrough) => hidden -= 1,
            Event::Start(Tag::Strong) => leading = open.text.is_empty(),
            Event::End(TagEnd::Strong) if leading => {
                open.lead = Some(one_line(&open.text));
                leading = false;
            }
            Event::Text(text) | Event::Code(text) if hidden == 0 => open.text.push_str(&text),
            Event::SoftBreak | Event::HardBreak => open.text.push('\n'),
            _ => {}
        }
        if let Some(kind) = next {
            let closed = std::mem::replace(&mut open, empty(kind));
            blocks.extend(Some(closed).filter(|block| !block.text.trim().is_empty()));
        }
    }
    blocks
}

fn empty(kind: Kind) -> Block {
    Block {
        kind,
        text: String::new(),
        lead: None,
    }
}

/// `blocks` as running text, with a stop between those that lack one.
pub fn running_text<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let mut text = String::new();
    for block in blocks {
        if !text.is_empty() {
            let ended = text.ends_with(['.', '!', '?', ':', ';', ',', '。']);
            text.push_str(if ended { " " } else { "; " });
        }
        text.push_str(&block.line());
    }
    text
}

/// The whole sentences of `text` that fit in `limit` characters, or else its clipped start.
pub fn opening(text: &str, limit: usize) -> String {
    let Some((cut, _)) = text.char_indices().nth(limit) else {
        return text.to_owned();
    };
    let ends = [". ", "。", "; "].map(|stop| text[..cut].rfind(stop).map(|at| at + stop.len()));
    match ends
        .into_iter()
        .flatten()
        .max()
        .filter(|end| *end > cut / 4)
    {
        Some(end) => text[..end].trim_end_matches([' ', ';']).to_owned(),
        None => crate::sys::text::clip(text, limit).into_owned(),
    }
}
