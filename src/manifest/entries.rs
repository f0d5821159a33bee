//! JSON, TOML and YAML, each read as a series of keys and values with their lines.

use jsonc_parser::ParseOptions;
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use toml::de::{DeTable, DeValue};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::{Parsed, SyntaxError};

/// Deeper values are passed over.
const MAX_DEPTH: usize = 24;
/// Stands in a path for an item of a list.
pub const ITEM: &str = "-";

pub struct Entry<'a> {
    pub path: &'a [&'a str],
    /// `None` for a table or a list.
    pub value: Option<&'a str>,
    pub line: usize,
}

pub type Visitor<'v> = &'v mut dyn FnMut(Entry<'_>);

/// Turns offsets into lines without counting from the top each time.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}

/// JSON that may have comments and trailing commas if `is_loose`.
pub fn json(text: &str, is_loose: bool, visit: Visitor) -> Parsed {
    let options = ParseOptions {
        allow_comments: is_loose,
        allow_trailing_commas: is_loose,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let lines = Lines::of(text);
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &options);
    let parsed = parsed.map_err(|error| SyntaxError {
        line: lines.at(error.range().start),
        message: error.kind().to_string(),
    })?;
    if let Some(root) = &parsed.value {
        json_value(root, &mut Vec::new(), 0, &lines, visit);
    }
    Ok(())
}

fn json_value<'a>(
    value: &'a Value,
    path: &mut Vec<&'a str>,
    offset: usize,
    lines: &Lines,
    visit: Visitor,
) {
    visit(Entry {
        path,
        value: value.as_string_lit().map(|text| &*text.value),
        line: lines.at(offset),
    });
    let keyed = (value.as_object().into_iter())
        .flat_map(|object| &object.properties)
        .map(|property| (property.name.as_str(), property.start(), &property.value));
    let items = (value.as_array().into_iter())
        .flat_map(|array| &array.elements)
        .map(|inner| (ITEM, inner.start(), inner));
    for (key, offset, inner) in keyed.chain(items) {
        path.push(key);
        json_value(inner, path, offset, lines, visit);
        path.pop();
    }
}

pub fn toml(text: &str, visit: Visitor) -> Parsed {
    let lines = Lines::of(text);
    let root = DeTable::parse(text).map_err(|error| SyntaxError {
        line: lines.at(error.span().map_or(0, |span| span.start)),
        message: error.message().to_owned(),
    })?;
    toml_value(
        &DeValue::Table(root.into_inner()),
        &mut Vec::new(),
        0,
        &lines,
        visit,
    );
    Ok(())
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
pub fn yaml(text: &str, visit: Visitor) -> Parsed {
    let mut parser = Parser::new_from_str(text);
    // For each open collection: whether it is a mapping, and the key whose value comes next.
    let mut open: Vec<(bool, Option<(String, usize)>)> = Vec::new();
    loop {
        let (event, mark) = parser.next_token().map_err(|error| SyntaxError {
            line: error.marker().line(),
            message: error.info().to_owned(),
        })?;
        let (value, style) = match &event {
            Event::StreamEnd => return Ok(()),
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
