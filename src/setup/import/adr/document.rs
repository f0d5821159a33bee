//! Finding the parts of an architecture decision record, whichever template it follows.

use super::labels::{self, Labels};
use crate::markdown::{CELL, FrontMatter, Kind, Outline, Passage};
use crate::setup::import::gist::running_text;
use crate::sys::text::one_line;

/// Metadata stands near the top.
const HEADER_PASSAGES: usize = 24;
/// What stands between two fields on one line.
const SEPARATORS: [char; 3] = ['·', '•', '|'];

pub struct Document<'a> {
    source: &'a str,
    matter: FrontMatter<'a>,
    outline: Outline,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a str) -> Self {
        let source = source.trim_start();
        Self {
            source,
            matter: FrontMatter::split(source).0.unwrap_or_default(),
            outline: Outline::of(source),
        }
    }

    fn passages(&self) -> &[Passage] {
        &self.outline.passages
    }

    /// Its words, without code and links.
    pub fn prose(&self) -> &str {
        &self.outline.prose
    }

    pub fn title(&self) -> Option<String> {
        let is_part = |text: &String| {
            let parts = [labels::STATUS, labels::CONTEXT, labels::DECISION];
            parts.iter().any(|part| part.has(&label(text)))
        };
        let top = self
            .passages()
            .iter()
            .find(|own| own.kind == Kind::Heading(1));
        let first = self
            .passages()
            .first()
            .filter(|own| matches!(own.kind, Kind::Heading(_)));
        let headings = top.into_iter().chain(first).map(Passage::plain);
        self.listed("title")
            .into_iter()
            .chain(headings)
            .find(|title| !is_part(title))
    }

    /// What the front matter gives under `key`, as one value or a list.
    pub fn listed(&self, key: &str) -> Vec<String> {
        let items = self.matter.yaml().and_then(|yaml| {
            let items = yaml[key].as_vec()?.iter();
            let text = |item: &yaml_rust2::Yaml| {
                let number = || item.as_i64().map(|number| number.to_string());
                item.as_str().map(str::to_owned).or_else(number)
            };
            Some(items.filter_map(text).collect())
        });
        items.unwrap_or_else(|| Vec::from_iter(self.matter.keys().get(key).map(str::to_owned)))
    }

    /// What may be the value of a field, the likeliest first: in the front matter, after `Name:`,
    /// in a table's row or column, or under a heading of its own.
    pub fn field(&self, names: Labels) -> Vec<String> {
        let keys = self
            .matter
            .source
            .lines()
            .filter_map(|line| line.split_once(':'));
        let keys = keys.filter(|(key, _)| !key.starts_with([' ', '#']) && names.has(&label(key)));
        let mut values: Vec<String> = keys
            .map(|(key, _)| self.listed(&key.to_lowercase()).join(", "))
            .collect();
        let header = &self.passages()[..self.passages().len().min(HEADER_PASSAGES)];
        for (place, passage) in header.iter().enumerate().filter(|(_, own)| !own.is_code()) {
            if passage.kind != Kind::Row {
                // "**Status** Proposed"
                let bold = passage
                    .bold_start
                    .as_ref()
                    .filter(|own| names.has(&label(own)) && !own.ends_with(':'));
                let rest =
                    bold.and_then(|own| passage.text.lines().next()?.strip_prefix(own.as_str()));
                values
                    .extend(rest.map(|own| one_line(own.trim_start_matches([':', ' ', '-', '—']))));
                values.extend(
                    passage
                        .text
                        .lines()
                        .filter_map(|line| labelled(line, names)),
                );
                continue;
            }
            let cell =
                |row: &Passage, column: usize| row.text.split(CELL).nth(column).map(one_line);
            if let Some(column) = passage
                .text
                .split(CELL)
                .position(|cell| names.has(&label(cell)))
            {
                let below = header
                    .get(place + 1)
                    .filter(|next| passage.is_header && next.group == passage.group);
                let beside = cell(passage, column + 1);
                // In `| Status | Accepted |`, a header holds a value.
                let is_pair = passage.text.matches(CELL).count() == 2
                    && beside
                        .as_ref()
                        .is_some_and(|own| !labels::SUPERSEDED_BY.has(&label(own)));
                let mut cells = [below.and_then(|row| cell(row, column)), beside];
                cells.rotate_left(usize::from(is_pair));
                values.extend(cells.into_iter().flatten());
            }
        }
        for html in self
            .outline
            .html
            .iter()
            .map(|own| &self.source[own.clone()])
            .filter(|own| own.contains("<tr"))
        {
            let texts = html
                .split('<')
                .filter_map(|own| Some(own.split_once('>')?.1.trim()));
            let mut cells = texts
                .filter(|own| !own.is_empty())
                .skip_while(|own| !names.has(&label(own)));
            values.extend(cells.nth(1).map(one_line));
        }
        values.push(running_text(
            self.section(names)
                .iter()
                .filter(|own| !own.text.starts_with("[ ]")),
        ));
        values.retain(|value| !value.is_empty());
        values
    }

    /// What stands under a heading with one of `names`, or the list after such a line.
    pub fn section(&self, names: Labels) -> &[Passage] {
        let passages = self.passages();
        let is_short = |own: &Passage| own.depth == 0 && own.text.len() < 100;
        let titles = passages.iter().enumerate().filter(|(_, own)| is_short(own));
        let titles = Vec::from_iter(titles.map(|(place, own)| (place, label(&own.text))));
        let named = |is_wanted: fn(&Passage) -> bool| {
            names.iter().find_map(|name| {
                let found = titles
                    .iter()
                    .find(|(place, own)| own == name && is_wanted(&passages[*place]));
                Some(found?.0)
            })
        };
        if let Some(place) = named(|own| matches!(own.kind, Kind::Heading(_))) {
            return self.outline.section(place);
        }
        let Some(place) = named(|own| own.kind == Kind::Paragraph) else {
            return &[];
        };
        let rest = &passages[place + 1..];
        let listed = rest
            .iter()
            .take_while(|own| own.depth > 0 || own.kind == Kind::Row)
            .count();
        let is_paragraph = rest.first().is_some_and(|own| own.kind == Kind::Paragraph);
        &rest[..listed.max(usize::from(is_paragraph))]
    }

    /// What stands between the title and the first section.
    pub fn preamble(&self) -> &[Passage] {
        let is_heading = |own: &Passage| matches!(own.kind, Kind::Heading(_));
        let passages = self.passages();
        let rest = &passages[passages
            .iter()
            .take(2)
            .position(is_heading)
            .map_or(0, |at| at + 1)..];
        &rest[..rest
            .iter()
            .take(HEADER_PASSAGES)
            .take_while(|own| !is_heading(own))
            .count()]
    }

    /// Its text outside code blocks, as it was written.
    pub fn paragraphs(&self) -> impl Iterator<Item = &'a str> {
        self.passages().iter().map(|own| self.written(own))
    }

    /// The passage as it was written, with its links.
    pub fn written(&self, passage: &Passage) -> &'a str {
        if passage.is_code() {
            ""
        } else {
            &self.source[passage.span.clone()]
        }
    }
}

/// The value after `Name:`, where that starts the line or follows another field.
fn labelled(line: &str, names: Labels) -> Option<String> {
    let line = line.replacen(" - ", ": ", 1);
    line.split(SEPARATORS).find_map(|part| {
        part.match_indices([':', '：']).find_map(|(at, colon)| {
            let name = part[..at]
                .rsplit(|own: char| own.is_ascii_digit() || ",;".contains(own))
                .next()?;
            names
                .has(&label(name))
                .then(|| one_line(&part[at + colon.len()..]))
        })
    })
}

/// A heading or a field's name without its number, emoji, remark in brackets and case.
fn label(text: &str) -> String {
    let text = text
        .split(['(', '（', '—'])
        .next()
        .unwrap_or_default()
        .replace(['-', '_'], " ");
    one_line(text.trim_matches(|edge: char| !edge.is_alphabetic())).to_lowercase()
}

/// AsciiDoc, reStructuredText and TOML front matter, with their headings, lists and fields in Markdown's form.
pub fn as_markdown(name: &str, source: &str) -> Option<String> {
    if let Some((matter, body)) = source
        .strip_prefix("+++")
        .and_then(|own| own.split_once("\n+++"))
    {
        return Some(format!("---{}\n---{body}", matter.replace(" = ", ": ")));
    }
    let is_asciidoc = name.ends_with(".adoc");
    if !is_asciidoc && !name.ends_with(".rst") {
        return None;
    }
    let mut underlines: Vec<char> = Vec::new();
    let mut lines: Vec<String> = Vec::new();
    for line in source.lines() {
        let mark = line.chars().next().filter(|mark| "=-~^*#".contains(*mark));
        let marks = line.chars().take_while(|own| Some(*own) == mark).count();
        let rest = &line[marks..];
        match mark {
            Some('=') if is_asciidoc && rest.starts_with(' ') => {
                lines.push("#".repeat(marks) + rest)
            }
            Some('*') if is_asciidoc && rest.starts_with(' ') => {
                lines.push("  ".repeat(marks - 1) + "*" + rest)
            }
            Some(mark) if marks > 2 && rest.trim().is_empty() => {
                if let Some(title) = lines
                    .last_mut()
                    .filter(|own| !is_asciidoc && !own.is_empty())
                {
                    // The first heading is the title, whichever underline it has.
                    let mark = if underlines.is_empty() { ' ' } else { mark };
                    underlines.extend((!underlines.contains(&mark)).then_some(mark));
                    let level = 1 + underlines.iter().take_while(|own| **own != mark).count();
                    *title = format!("{} {}", "#".repeat(level), title.trim());
                }
                lines.push(String::new());
            }
            _ if line.starts_with(".. ") || line.starts_with("//") => {}
            _ => lines.push(line.to_owned()),
        }
    }
    Some(lines.join("\n"))
}
