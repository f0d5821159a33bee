//! Three-way merges of the store's files. Two people who each add a rule, a domain or a line at
//! the end of a file conflict for git, and not here.
//!
//! Versions come in the order base, ours, theirs. `None` is a conflict that a person must settle.

use std::path::Path;

use serde_json::Value;

use crate::store::{RULES, rules_file};
use crate::sys::git::Checkout;
use crate::sys::{json, text};

const MARKER_SIZE: usize = 40;

pub fn file(checkout: &Checkout, name: &str, versions: [&[u8]; 3]) -> Option<Vec<u8>> {
    let path = Path::new(name);
    let [base, ours, theirs] = versions.map(|bytes| text::decode(path, bytes).ok());
    let ((base, _), (ours, form), (theirs, _)) = (base?, ours?, theirs?);
    let texts = [base.as_str(), &ours, &theirs];
    let merged = match path.extension() {
        _ if ours == theirs => ours.clone(),
        Some(ending) if ending.eq_ignore_ascii_case("json") => json_text(texts)?,
        _ if path.ends_with(RULES) && !name.contains("/domains/") => rules(checkout, path, texts)?,
        _ => lines(checkout, texts)?,
    };
    Some(form.encode(&merged))
}

/// The side that changed. `None` if both did, differently.
fn changed<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    match () {
        () if ours == base || ours == theirs => Some(theirs),
        () if theirs == base => Some(ours),
        () => None,
    }
}

/// Git's merge, and where both sides only added lines at one place, theirs and then ours.
fn lines(checkout: &Checkout, [base, ours, theirs]: [&str; 3]) -> Option<String> {
    let scratch = tempfile::tempdir().ok()?;
    let mut merge = checkout.command();
    merge.args([
        "merge-file",
        "--stdout",
        "--quiet",
        "--diff3",
        &format!("--marker-size={MARKER_SIZE}"),
    ]);
    for (name, content) in [("theirs", theirs), ("base", base), ("ours", ours)] {
        let ending = if content.is_empty() || content.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        std::fs::write(scratch.path().join(name), [content, ending].concat()).ok()?;
        merge.arg(scratch.path().join(name));
    }
    // The status counts the conflicts, up to 127.
    let output = merge
        .output()
        .ok()
        .filter(|own| own.status.code().is_some_and(|code| code < 128))?;
    let is_marker = |line: &str, sign: &str| line.starts_with(&sign.repeat(MARKER_SIZE));
    let (mut merged, mut is_in_base) = (String::new(), false);
    for line in String::from_utf8(output.stdout).ok()?.split_inclusive('\n') {
        match () {
            () if is_in_base && !is_marker(line, "=") => return None,
            () if is_in_base || is_marker(line, "|") => is_in_base = !is_in_base,
            () if is_marker(line, "<") || is_marker(line, ">") => {}
            () => merged += line,
        }
    }
    Some(merged)
}

/// Rule by rule, so that a line which one side adds to a rule cannot end up under the other's.
fn rules(checkout: &Checkout, path: &Path, texts: [&str; 3]) -> Option<String> {
    let [base, ours, theirs] = texts.map(|own| blocks(path, own));
    let mut keys = Vec::from_iter(theirs.iter().map(|(key, _)| key));
    // Each of ours goes before the rule that follows it here, or else at the end.
    let mut place = keys.len();
    for (key, _) in ours.iter().rev() {
        match keys.iter().position(|own| *own == key) {
            Some(known) => place = known,
            None => keys.insert(place, key),
        }
    }
    let mut merged = String::new();
    for key in keys {
        let found = [&base, &ours, &theirs].map(|blocks| {
            blocks
                .iter()
                .find(|(own, _)| own == key)
                .map(|own| own.1.as_str())
        });
        let block = match (changed(found.map(|own| own.map(str::trim_end))), found) {
            (Some(None), _) => continue,
            (Some(Some(block)), _) => block.to_owned(),
            (None, [Some(base), Some(ours), Some(theirs)]) => {
                lines(checkout, [base, ours, theirs].map(str::trim_end))?
            }
            (None, _) => return None,
        };
        let spaced = found[2].or(found[1]).unwrap_or_default();
        merged.extend([block.trim_end(), &spaced[spaced.trim_end().len()..]]);
    }
    let faults = |text: &str| rules_file::parse(path, text).1.len();
    (faults(&merged) <= faults(texts[1]) + faults(texts[2]))
        .then(|| merged.trim_end().to_owned() + "\n")
}

/// Each rule's tag or text, with its lines and those after it. What precedes the first has no key.
fn blocks(path: &Path, text: &str) -> Vec<(String, String)> {
    let rules = rules_file::parse(path, text).0;
    let mut blocks = vec![(String::new(), String::new())];
    for (line, number) in text.trim_end().lines().chain([""]).zip(1..) {
        if let Some(rule) = rules.iter().find(|rule| rule.line == number) {
            let mut key = rule.tag.as_ref().unwrap_or(&rule.text).to_uppercase();
            while blocks.iter().any(|(own, _)| *own == key) {
                key.push('\n');
            }
            blocks.push((key, String::new()));
        }
        if let Some((_, block)) = blocks.last_mut().filter(|_| !text.trim().is_empty()) {
            block.extend([line, "\n"]);
        }
    }
    blocks
}

/// Key by key, in the layout that our file has.
fn json_text(texts: [&str; 3]) -> Option<String> {
    let parsed = texts.map(|own| serde_json::from_str::<Value>(own).ok());
    let [base, ours, theirs] = &parsed;
    match value([base.as_ref(), Some(ours.as_ref()?), Some(theirs.as_ref()?)])?? {
        Value::Object(object) => json::rewritten(texts[1], &object).ok(),
        other => Some(serde_json::to_string_pretty(&other).ok()? + "\n"),
    }
}

/// The inner `None` is a key that was removed.
fn value(versions: [Option<&Value>; 3]) -> Option<Option<Value>> {
    if let Some(side) = changed(versions) {
        return Some(side.cloned());
    }
    let [base, ours, theirs] = versions;
    match (ours?, theirs?) {
        (Value::Object(ours), Value::Object(theirs)) => {
            let mut merged = json::Object::new();
            for key in ours.keys().chain(theirs.keys()) {
                let own = [
                    base.and_then(|own| own.get(key)),
                    ours.get(key),
                    theirs.get(key),
                ];
                // Two people recorded one decision, on different days.
                let settled = if key == "date" {
                    own[2].or(own[1]).cloned()
                } else {
                    None
                };
                let merged_value = value(own).or(settled.map(Some))?;
                merged.extend(merged_value.map(|own| (key.clone(), own)));
            }
            Some(Some(merged.into()))
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            let was = |item: &Value| {
                base.and_then(Value::as_array)
                    .is_some_and(|own| own.contains(item))
            };
            let kept = theirs
                .iter()
                .filter(|item| ours.contains(item) || !was(item));
            let added = ours
                .iter()
                .filter(|item| !theirs.contains(item) && !was(item));
            Some(Some(kept.chain(added).cloned().collect()))
        }
        _ => None,
    }
}
