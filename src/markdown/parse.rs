//! Builds an outline from the parser's events.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{CELL, CODE, FrontMatter, Kind, Outline, Passage};
use crate::sys::text::{one_line, span_of};

pub fn outline(text: &str) -> Outline {
    let mut builder = Builder {
        text,
        prose: vec![b' '; text.len()],
        ..Builder::default()
    };
    let body = FrontMatter::split(text).1.trim_start_matches('\u{feff}');
    let start = text.len() - body.len();
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (event, span) in Parser::new_ext(body, options).into_offset_iter() {
        builder.take(event, start + span.start..start + span.end);
    }
    Outline {
        passages: builder.passages,
        prose: String::from_utf8(builder.prose).unwrap_or_else(|_| " ".repeat(text.len())),
        html: builder.html,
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
    /// The passage that the next inline content starts; `None` while one is open.
    pending: Option<Passage>,
    lists: usize,
    quotes: usize,
    struck: usize,
    linked: usize,
    images: usize,
    /// Bold text is open, and nothing stands before it in its passage.
    starts_bold: bool,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(words) => {
                if !self.extend(&span).is_code() && self.struck == 0 {
                    self.prose[span.clone()].copy_from_slice(self.text[span].as_bytes());
                }
                self.write(&words);
            }
            Event::Code(words) => {
                let content = self.text[span.clone()].trim_matches('`').trim();
                let content = span_of(self.text, content);
                let counts = self.struck == 0 && self.linked == 0;
                self.extend(&span).code.extend(counts.then_some(content));
                self.prose[span].fill(CODE as u8);
                self.write(&words);
            }
            Event::Html(_) | Event::InlineHtml(_) => match self.html.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => self.html.push(span),
            },
            Event::SoftBreak | Event::HardBreak => {
                self.mark(span.start, b'\n');
                self.write("\n");
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, span: Range<usize>) {
        let opens_item = (self.pending.as_ref()).is_some_and(|next| next.kind == Kind::Item);
        match tag {
            Tag::Heading { level, .. } => {
                let level = level as usize;
                self.headings.retain(|(outer, _)| *outer < level);
                self.expect(Kind::Heading(level), span);
            }
            Tag::Paragraph if !opens_item => {
                self.expect(Kind::Paragraph, span);
            }
            Tag::Item => {
                self.expect(Kind::Item, span);
                if let Some(list) = self.containers.last_mut() {
                    list.item = None;
                }
            }
            Tag::TableHead | Tag::TableRow => {
                self.expect(Kind::Row, span).is_header = tag == Tag::TableHead;
            }
            Tag::List(_) | Tag::Table(_) => {
                self.lists += usize::from(matches!(tag, Tag::List(_)));
                self.containers.push(Container {
                    lead_in: self.introduction(),
                    group: span.start,
                    item: None,
                });
            }
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => info.split([' ', ',', '{']).next(),
                    CodeBlockKind::Indented => None,
                };
                let language = language.unwrap_or_default().to_lowercase();
                self.expect(Kind::Code(language), span);
            }
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::Strikethrough => self.struck += 1,
            Tag::Strong => self.starts_bold = self.open().is_none_or(|open| open.text.is_empty()),
            Tag::Link {
                link_type,
                ref dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                ref dest_url,
                ..
            } => {
                self.linked += 1;
                self.images += usize::from(matches!(tag, Tag::Image { .. }));
                let counts = self.struck == 0 && link_type == LinkType::Inline;
                let written = counts.then(|| self.text[span.clone()].rfind(&**dest_url));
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
                self.lists -= usize::from(tag != TagEnd::Table);
                self.containers.pop();
                self.pending = Some(Passage::default());
            }
            TagEnd::CodeBlock | TagEnd::Heading(_) => self.pending = Some(Passage::default()),
            TagEnd::TableCell => {
                self.mark(span.end, b'|');
                self.write(CELL.encode_utf8(&mut [0]));
            }
            TagEnd::TableHead if self.pending.is_none() => {
                if let Some(table) = self.containers.last_mut() {
                    table.lead_in = self.passages.len().checked_sub(1);
                }
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::Strikethrough => self.struck -= 1,
            TagEnd::Strong if std::mem::take(&mut self.starts_bold) => {
                if let Some(open) = self.open() {
                    open.bold_start = Some(one_line(&open.text));
                }
            }
            TagEnd::Link | TagEnd::Image => {
                self.linked -= 1;
                self.images -= usize::from(tag == TagEnd::Image);
                // A link's words name what it leads to; they are no claim of their own.
                self.prose[span].fill(CODE as u8);
            }
            _ => {}
        }
    }

    fn expect(&mut self, kind: Kind, whole: Range<usize>) -> &mut Passage {
        self.pending.insert(Passage {
            kind,
            whole,
            ..Passage::default()
        })
    }

    fn open(&mut self) -> Option<&mut Passage> {
        self.passages.last_mut().filter(|_| self.pending.is_none())
    }

    fn write(&mut self, words: &str) {
        if self.struck + self.images == 0
            && let Some(open) = self.open()
        {
            open.text.push_str(words);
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
        if let Some(passage) = self
            .pending
            .take()
            .or_else(|| self.passages.is_empty().then(Passage::default))
        {
            self.begin(passage, span);
        }
        let last = self.passages.len() - 1;
        let passage = &mut self.passages[last];
        passage.span = passage.span.start.min(span.start)..passage.span.end.max(span.end);
        passage.whole.end = passage.whole.end.max(span.end);
        passage
    }

    fn begin(&mut self, mut passage: Passage, span: &Range<usize>) {
        if passage.whole.is_empty() {
            passage.whole = span.clone();
        }
        let (counted, line) =
            (self.passages.last()).map_or((0, 1), |last| (last.whole.start, last.line));
        let between = self
            .text
            .get(counted..passage.whole.start)
            .unwrap_or_default();
        passage.line = line + between.matches('\n').count();
        let container = self.containers.last();
        passage.span = span.clone();
        passage.depth = self.lists;
        passage.is_quoted = self.quotes > 0;
        passage.heading = self.headings.last().map(|(_, place)| *place);
        passage.group = container.map_or(span.start, |open| open.group);
        passage.lead_in = match passage.kind {
            Kind::Code(_) => self.introduction(),
            _ => container.and_then(|open| open.item.or(open.lead_in)),
        };
        let place = self.passages.len();
        match (&passage.kind, self.containers.last_mut()) {
            (Kind::Heading(level), _) => self.headings.push((*level, place)),
            (Kind::Item, Some(list)) => list.item = Some(place),
            _ => {}
        }
        self.passages.push(passage);
    }
}
