//! A Markdown text as a flat list of passages that know what introduces them.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::span_of;

/// Stands in `Outline::prose` for each byte of inline code.
pub const CODE: char = '\u{1}';

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    /// With its level.
    Heading(usize),
    Paragraph,
    Item,
    Row,
    /// With its language, in lower case.
    Code(String),
}

#[derive(Debug, Clone)]
pub struct Passage {
    pub kind: Kind,
    pub span: Range<usize>,
    /// The heading that it stands under.
    pub heading: Option<usize>,
    /// The paragraph, outer list item or header row that introduces it.
    pub lead_in: Option<usize>,
    /// Shared by the items of a list and the rows of a table.
    pub group: usize,
    /// The content of inline code, outside links and struck text.
    pub code: Vec<Range<usize>>,
    /// The destinations of links and images.
    pub links: Vec<Range<usize>>,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub passages: Vec<Passage>,
    /// The text with code masked, and with link destinations, HTML and struck words blanked.
    /// Offsets are those of the text.
    pub prose: String,
    /// HTML outside code, where comments live.
    pub html: Vec<Range<usize>>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut builder = Builder {
            text,
            prose: vec![b' '; text.len()],
            ..Builder::default()
        };
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
            builder.take(event, span);
        }
        Self {
            passages: builder.passages,
            prose: String::from_utf8(builder.prose).unwrap_or_else(|_| " ".repeat(text.len())),
            html: builder.html,
        }
    }

    pub fn words_of(&self, passage: usize) -> &str {
        &self.prose[self.passages[passage].span.clone()]
    }
}

/// A list or table that is open.
struct Container {
    lead_in: Option<usize>,
    group: usize,
    /// The passage with which the present item began.
    item: Option<usize>,
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    prose: Vec<u8>,
    passages: Vec<Passage>,
    html: Vec<Range<usize>>,
    headings: Vec<(usize, usize)>,
    containers: Vec<Container>,
    /// The kind of the passage that the next inline content starts; `None` while one is open.
    pending: Option<Kind>,
    struck: usize,
    linked: usize,
    in_metadata: bool,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(_) if self.in_metadata => {}
            Event::Text(_) => {
                let is_prose = !matches!(self.extend(&span).kind, Kind::Code(_));
                if is_prose && self.struck == 0 {
                    self.prose[span.clone()].copy_from_slice(self.text[span].as_bytes());
                }
            }
            Event::Code(_) => {
                let content = self.text[span.clone()].trim_matches('`').trim();
                let content = span_of(self.text, content);
                let counts = self.struck == 0 && self.linked == 0;
                self.extend(&span).code.extend(counts.then_some(content));
                self.prose[span].fill(CODE as u8);
            }
            Event::Html(_) | Event::InlineHtml(_) => match self.html.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => self.html.push(span),
            },
            Event::SoftBreak | Event::HardBreak => self.mark(span.start, b'\n'),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, span: Range<usize>) {
        match tag {
            Tag::Heading { level, .. } => {
                let level = level as usize;
                self.headings.retain(|(outer, _)| *outer < level);
                self.pending = Some(Kind::Heading(level));
            }
            Tag::Paragraph if self.pending != Some(Kind::Item) => {
                self.pending = Some(Kind::Paragraph);
            }
            Tag::Item => {
                self.pending = Some(Kind::Item);
                if let Some(list) = self.containers.last_mut() {
                    list.item = None;
                }
            }
            Tag::TableHead | Tag::TableRow => self.pending = Some(Kind::Row),
            Tag::List(_) | Tag::Table(_) => self.containers.push(Container {
                lead_in: self.introduction(),
                group: span.start,
                item: None,
            }),
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => info.split([' ', ',', '{']).next(),
                    CodeBlockKind::Indented => None,
                };
                self.pending = Some(Kind::Code(language.unwrap_or_default().to_lowercase()));
            }
            Tag::Strikethrough => self.struck += 1,
            Tag::MetadataBlock(_) => self.in_metadata = true,
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            } => {
                self.linked += 1;
                let counts = self.struck == 0 && link_type == LinkType::Inline;
                let written = counts.then(|| self.text[span.clone()].rfind(&*dest_url));
                let start = written.flatten().map(|at| span.start + at);
                let destination = start.map(|start| start..start + dest_url.len());
                self.extend(&span).links.extend(destination);
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Range<usize>) {
        match tag {
            TagEnd::List(_) | TagEnd::Table => {
                self.containers.pop();
                self.pending = Some(Kind::Paragraph);
            }
            TagEnd::CodeBlock | TagEnd::Heading(_) => self.pending = Some(Kind::Paragraph),
            TagEnd::TableCell => self.mark(span.end, b'|'),
            TagEnd::TableHead if self.pending.is_none() => {
                if let Some(table) = self.containers.last_mut() {
                    table.lead_in = self.passages.len().checked_sub(1);
                }
            }
            TagEnd::Strikethrough => self.struck = self.struck.saturating_sub(1),
            TagEnd::MetadataBlock(_) => self.in_metadata = false,
            TagEnd::Link | TagEnd::Image => {
                self.linked = self.linked.saturating_sub(1);
                // A link's words name what it leads to; they are no claim of their own.
                self.prose[span].fill(CODE as u8);
            }
            _ => {}
        }
    }

    fn mark(&mut self, at: usize, byte: u8) {
        if let Some(blank) = self.prose.get_mut(at).filter(|own| **own == b' ') {
            *blank = byte;
        }
    }

    /// What introduces a list, table or code block that starts now.
    fn introduction(&self) -> Option<usize> {
        let last = self.passages.len().checked_sub(1);
        let paragraph = last.filter(|last| self.passages[*last].kind == Kind::Paragraph);
        match self.containers.last() {
            Some(outer) => outer.item.or(outer.lead_in),
            None => paragraph,
        }
    }

    /// The passage that holds `span`, begun if need be.
    fn extend(&mut self, span: &Range<usize>) -> &mut Passage {
        let first = self.passages.is_empty().then_some(Kind::Paragraph);
        if let Some(kind) = self.pending.take().or(first) {
            self.begin(kind, span);
        }
        let last = self.passages.len() - 1;
        let passage = &mut self.passages[last];
        passage.span = passage.span.start.min(span.start)..passage.span.end.max(span.end);
        passage
    }

    fn begin(&mut self, kind: Kind, span: &Range<usize>) {
        let place = self.passages.len();
        let container = self.containers.last();
        let lead_in = match kind {
            Kind::Code(_) => self.introduction(),
            _ => container.and_then(|open| open.item.or(open.lead_in)),
        };
        self.passages.push(Passage {
            kind: kind.clone(),
            span: span.clone(),
            heading: self.headings.last().map(|(_, place)| *place),
            lead_in,
            group: container.map_or(span.start, |open| open.group),
            code: Vec::new(),
            links: Vec::new(),
        });
        match (kind, self.containers.last_mut()) {
            (Kind::Heading(level), _) => self.headings.push((level, place)),
            (Kind::Item, Some(list)) => list.item = Some(place),
            _ => {}
        }
    }
}
