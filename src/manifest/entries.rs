//! JSON, TOML and YAML, each read as a series of keys and values with their lines.

use serde_json::Value;
use toml::de::{DeTable, DeValue};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// Deeper values are passed over.
pub const MAX_DEPTH: usize = 24;
/// Stands in a path for an item of a list.
pub const ITEM: &str = "-";

pub struct Entry<'a> {
    pub path: &'a [&'a str],
    /// `None` for a table or a list.
    pub value: Option<&'a str>,
    pub line: usize,
}

pub type Visitor<'v> = &'v mut dyn FnMut(Entry<'_>);

/// Turns rising offsets into lines without counting from the top each time.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}

/// Each of these returns `None` when the text does not parse.
pub fn json(text: &str, visit: Visitor) -> Option<()> {
    use crate::source::{Language, lexer};
    let value: Value = serde_json::from_str(text).ok()?;
    let tokens = lexer::tokens(Language::TypeScript, text);
    let keys = tokens.windows(2).filter(|pair| pair[1].is(":"));
    json_value(
        &value,
        &mut Vec::new(),
        1,
        &mut keys.map(|pair| pair[0].line),
        visit,
    );
    Some(())
}

fn json_value<'a>(
    value: &'a Value,
    path: &mut Vec<&'a str>,
    line: usize,
    key_lines: &mut dyn Iterator<Item = usize>,
    visit: Visitor,
) {
    visit(Entry {
        path,
        value: value.as_str(),
        line,
    });
    let keyed = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, inner)| (Some(key.as_str()), inner));
    for (key, inner) in keyed.chain(
        value
            .as_array()
            .into_iter()
            .flatten()
            .map(|inner| (None, inner)),
    ) {
        let line = key.and_then(|_| key_lines.next()).unwrap_or(line);
        path.push(key.unwrap_or(ITEM));
        json_value(inner, path, line, key_lines, visit);
        path.pop();
    }
}

pub fn toml(text: &str, visit: Visitor) -> Option<()> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    toml_value(&root, &mut Vec::new(), 0, &Lines::of(text), visit);
    Some(())
}

fn toml_value<'a>(
    value: &'a DeValue,
    path: &mut Vec<&'a str>,
    offset: usize,
    lines: &Lines,
    visit: Visitor,
) {
    visit(Entry {
        path,
        value: value.as_str(),
        line: lines.at(offset),
    });
    let keyed = value
        .as_table()
        .into_iter()
        .flatten()
        .map(|(key, inner)| (key.get_ref().as_ref(), key.span(), inner));
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .map(|inner| (ITEM, inner.span(), inner));
    for (key, span, inner) in keyed.chain(items) {
        path.push(key);
        toml_value(inner.get_ref(), path, span.start, lines, visit);
        path.pop();
    }
}

/// Aliases are not expanded, so a small file cannot stand for a huge one.
pub fn yaml(text: &str, visit: Visitor) -> Option<()> {
    let mut parser = Parser::new_from_str(text);
    // For each open collection: whether it is a mapping, and the key whose value comes next.
    let mut open: Vec<(bool, Option<(String, usize)>)> = Vec::new();
    loop {
        let (event, mark) = parser.next_token().ok()?;
        let (value, style) = match &event {
            Event::StreamEnd => return Some(()),
            Event::Scalar(value, style, ..) => (Some(value.as_str()), Some(*style)),
            Event::Alias(_) | Event::MappingStart(..) | Event::SequenceStart(..) => (None, None),
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                open.last_mut().into_iter().for_each(|(_, key)| *key = None);
                continue;
            }
            _ => continue,
        };
        let opens = matches!(event, Event::MappingStart(..) | Event::SequenceStart(..));
        if let Some((true, key @ None)) = open.last_mut().filter(|_| !opens) {
            *key = Some((value.unwrap_or("").to_owned(), mark.line()));
            continue;
        }
        if open.len() <= MAX_DEPTH {
            let path: Vec<&str> = open
                .iter()
                .map(|(_, key)| key.as_ref().map_or(ITEM, |(key, _)| key))
                .collect();
            let is_block = matches!(style, Some(TScalarStyle::Literal | TScalarStyle::Folded));
            let key_line = open.last().and_then(|(_, key)| Some(key.as_ref()?.1));
            let line = key_line.map_or(mark.line(), |line| line + usize::from(is_block));
            visit(Entry {
                path: &path,
                value,
                line,
            });
        }
        match open.last_mut() {
            _ if opens => open.push((matches!(event, Event::MappingStart(..)), None)),
            Some((_, key)) => *key = None,
            None => {}
        }
    }
}
