//! Keeps links working in text that moves to another file.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::sys::relative::{join, parent, seen_from};
use crate::sys::text::span_of;

/// The links, images and HTML addresses of one text, in its order.
pub struct Links<'a> {
    text: &'a str,
    all: Vec<Link>,
}

struct Link {
    /// The destination as written, or the `][label]` of a link that is defined elsewhere.
    span: Range<usize>,
    /// That definition's destination.
    defined: Option<String>,
}

impl<'a> Links<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut all, mut open) = (Vec::new(), Vec::new());
        let mut words_end = 0;
        for (event, span) in Parser::new_ext(text, Options::ENABLE_STRIKETHROUGH).into_offset_iter()
        {
            match event {
                Event::Start(
                    Tag::Link {
                        link_type,
                        dest_url,
                        ..
                    }
                    | Tag::Image {
                        link_type,
                        dest_url,
                        ..
                    },
                ) => {
                    open.push((link_type, dest_url));
                    words_end = span.start;
                    continue;
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    let close = text
                        .get(words_end..span.end)
                        .and_then(|rest| rest.find(']'));
                    all.extend(
                        open.pop()
                            .zip(close)
                            .and_then(|((kind, destination), close)| {
                                link(text, kind, &destination, words_end + close..span.end)
                            }),
                    );
                }
                Event::Html(_) | Event::InlineHtml(_) => all.extend(addresses(text, span.clone())),
                _ => {}
            }
            words_end = span.end;
        }
        Self { text, all }
    }

    /// The part of the text at `span`, as it must read when it leaves the file `from` for one in `folder`.
    pub fn moved(&self, span: Range<usize>, from: &str, folder: &str) -> String {
        let (mut new, mut copied) = (String::new(), span.start);
        let first = self
            .all
            .partition_point(|link| link.span.start < span.start);
        for link in self.all[first..]
            .iter()
            .take_while(|link| link.span.end <= span.end)
        {
            new.push_str(&self.text[copied..link.span.start]);
            new.push_str(&match &link.defined {
                Some(destination) if destination.contains([' ', '(', ')']) => {
                    format!("](<{}>)", rebased(destination, from, folder))
                }
                Some(destination) => format!("]({})", rebased(destination, from, folder)),
                None => rebased(&self.text[link.span.clone()], from, folder),
            });
            copied = link.span.end;
        }
        new + &self.text[copied..span.end]
    }
}

/// `tail` runs from the bracket that closes a link's words to its end.
fn link(text: &str, kind: LinkType, destination: &str, mut tail: Range<usize>) -> Option<Link> {
    if kind != LinkType::Inline {
        // The parser leaves the empty brackets of `[label][]` out of its span.
        if kind == LinkType::Collapsed && text[tail.end..].starts_with("[]") {
            tail.end += 2;
        }
        let defined = Some(destination.to_owned());
        return Some(Link {
            span: tail,
            defined,
        });
    }
    let inside = text[tail.clone()]
        .strip_prefix("](")?
        .strip_suffix(')')?
        .trim_start();
    let written = match inside.strip_prefix('<') {
        Some(rest) => rest.split('>').next()?,
        None => inside.split_whitespace().next()?,
    };
    let span = span_of(text, written);
    Some(Link {
        span,
        defined: None,
    })
}

fn addresses(text: &str, html: Range<usize>) -> impl Iterator<Item = Link> {
    let parts: Vec<&str> = text[html].split(['"', '\'']).collect();
    (2..parts.len()).filter_map(move |next| {
        let is_address = parts[next - 2].ends_with("href=") || parts[next - 2].ends_with("src=");
        let span = span_of(text, parts[next - 1]);
        is_address.then_some(Link {
            span,
            defined: None,
        })
    })
}

fn rebased(destination: &str, from: &str, folder: &str) -> String {
    let (path, place) =
        destination.split_at(destination.find(['#', '?']).unwrap_or(destination.len()));
    let has_scheme = path
        .split('/')
        .next()
        .is_some_and(|first| first.contains(':'));
    if destination.is_empty() || has_scheme || path.starts_with(['/', '~']) {
        return destination.to_owned();
    }
    // The text has these already escaped in `path`, but not in the file's own name.
    let from = from
        .replace(' ', "%20")
        .replace('(', "%28")
        .replace(')', "%29");
    let target = match path {
        "" => from,
        // A path that leaves the project keeps its steps.
        _ => join(parent(&from), path).unwrap_or_else(|| format!("{}/{path}", parent(&from))),
    };
    let target = seen_from(folder, target.trim_start_matches('/'));
    let slash = if path.ends_with('/') && !target.ends_with('/') {
        "/"
    } else {
        ""
    };
    format!("{target}{slash}{place}")
}
