//! Reading JSON files, and editing them without disturbing the rest.

use std::path::Path;

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::{Map, Value};

use super::problem::Problem;
use super::{files, text};

pub type Object = Map<String, Value>;

/// The object in `source`, the text of `path`. A blank file is an empty object.
pub fn parse(path: &Path, source: &str) -> Result<Object, Problem> {
    if source.trim().is_empty() {
        return Ok(Object::new());
    }
    serde_json::from_str(source).map_err(|error| {
        match source.lines().position(|line| line.starts_with("<<<<<<<")) {
            Some(index) => Problem::new(path, Some(index + 1), "unresolved merge conflict"),
            None => Problem::new(
                path,
                Some(error.line()),
                format!("not a valid JSON object: {error}"),
            ),
        }
    })
}

/// The object in the file, or `None` when there is no such file.
pub fn read(path: &Path) -> Result<Option<Object>, Problem> {
    text::read(path)?
        .map(|source| parse(path, &source))
        .transpose()
}

/// Lets `change` edit the file's object (empty if there is no file) and rewrites only the values
/// that differ. A file that is not strict JSON is refused. Returns whether anything changed.
pub fn update(path: &Path, change: impl FnOnce(&mut Object) -> Result<()>) -> Result<bool> {
    files::update(path, |source| {
        let source = source.unwrap_or_default();
        let mut new = parse(path, source)?;
        change(&mut new)?;
        rewritten(source, &new)
    })
}

/// `source`, an object, with only the values changed in which `new` differs.
pub fn rewritten(source: &str, new: &Object) -> Result<String> {
    let old = parse(Path::new(""), source)?;
    if old.is_empty() {
        return Ok(serde_json::to_string_pretty(new)? + "\n");
    }
    let tree = CstRootNode::parse(source, &ParseOptions::default())?;
    patch_object(
        &tree.object_value().context("not a JSON object")?,
        &old,
        new,
    );
    Ok(tree.to_string())
}

fn patch_object(node: &CstObject, old: &Object, new: &Object) {
    for gone in old.keys().filter(|key| !new.contains_key(*key)) {
        while let Some(property) = node.get(gone) {
            property.remove();
        }
    }
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        // Of two properties with one name, readers take the last.
        let named = node.properties().into_iter().rfind(|property| {
            property
                .name()
                .and_then(|name| name.decoded_value().ok())
                .as_ref()
                == Some(key)
        });
        let Some(property) = named else {
            node.append(key, input(value));
            continue;
        };
        match (
            old.get(key),
            value,
            property.object_value(),
            property.array_value(),
        ) {
            (Some(Value::Object(old)), Value::Object(new), Some(node), _) => {
                patch_object(&node, old, new);
            }
            (Some(Value::Array(old)), Value::Array(new), _, Some(node)) => {
                patch_array(&node, old, new);
            }
            _ => property.set_value(input(value)),
        }
    }
}

/// Keeps the old elements that stand in order at the start of `new`, and appends the rest.
fn patch_array(node: &CstArray, old: &[Value], new: &[Value]) {
    let mut wanted = new.iter().peekable();
    for (element, value) in node.elements().into_iter().zip(old) {
        if wanted.next_if_eq(&value).is_none() {
            element.remove();
        }
    }
    for value in wanted {
        node.append(input(value));
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(object) => CstInputValue::Object(
            object
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_update_changes_only_the_bytes_meant() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, "{\r\n\t\"odd\":   1.50,\r\n\t\"tags\": [\"a\"]\r\n}").unwrap();
        update(&path, |object| {
            object["tags"] = json!(["a", "b \"q\" \\ \n"]);
            Ok(())
        })
        .unwrap();
        assert_eq!(
            std::fs::read_to_string(&path).unwrap(),
            "{\r\n\t\"odd\":   1.50,\r\n\t\"tags\": [\"a\", \"b \\\"q\\\" \\\\ \\n\"]\r\n}"
        );
    }
}
