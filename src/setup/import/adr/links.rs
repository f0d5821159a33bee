//! Which record of a collection replaced which.

use std::path::Path;

use once_cell::sync::Lazy;
use regex::Regex;

use super::Record;
use crate::store::Status;

/// "ADR-0012" anywhere, or a bare number where a list of records starts or goes on.
static NUMBER: Lazy<Option<Regex>> = Lazy::new(|| {
    Regex::new(r"(?:\b(?i:adr)s?[\s#_-]*|\b[A-Z]{2,}-|(?:^|,|\band\b)[^\w(]*)([0-9]{1,4})(?:[^\w-]|-[a-zA-Z]|$)").ok()
});

/// Pairs of an old record and the one that replaced it, whichever of them says so.
pub fn successions(records: &[Record]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for (place, record) in records.iter().enumerate() {
        let named = |texts: &[String]| {
            Vec::from_iter(texts.iter().flat_map(|text| named_in(text, place, records)))
        };
        pairs.extend(named(&record.successors).first().map(|&new| (place, new)));
        pairs.extend(
            named(&record.predecessors)
                .into_iter()
                .map(|old| (old, place)),
        );
    }
    // A proposal replaces nothing yet.
    pairs.retain(|&(old, new)| {
        records[new].decision.status != Status::Proposed
            || records[old].decision.status == Status::Superseded
    });
    pairs
}

/// The other records that `text` names, by their files or else by their numbers.
fn named_in(text: &str, own: usize, records: &[Record]) -> Vec<usize> {
    let others = || (0..records.len()).filter(|place| *place != own);
    let lower = text.to_lowercase().replace("%20", " ");
    let is_linked = |place: &usize| {
        let stem = stem(&records[*place].file);
        stem.contains(char::is_alphabetic)
            && stem.contains(['-', '_', ' '])
            && lower.contains(&stem)
            || ["(", "/"]
                .iter()
                .any(|start| lower.contains(&format!("{start}{stem}.")))
    };
    let linked: Vec<usize> = others().filter(is_linked).collect();
    if !linked.is_empty() {
        return linked;
    }
    let numbers = NUMBER
        .iter()
        .flat_map(|pattern| pattern.captures_iter(text));
    let by_number = |wanted: u64| {
        let mut found =
            Vec::from_iter(others().filter(|place| number(&records[*place].file) == Some(wanted)));
        if found.len() > 1 {
            found.retain(|place| records[*place].file.parent() == records[own].file.parent());
        }
        (found.len() == 1).then(|| found[0])
    };
    numbers
        .filter_map(|found| by_number(found[1].parse().ok()?))
        .collect()
}

/// The first number in a file's name.
pub fn number(file: &Path) -> Option<u64> {
    let stem = stem(file);
    stem.split(|own: char| !own.is_ascii_digit())
        .find(|run| !run.is_empty())?
        .parse()
        .ok()
}

/// The name of a record's file, or of its folder if it has one to itself.
pub fn stem(file: &Path) -> String {
    let lower =
        |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().to_lowercase();
    match lower(file.file_stem()) {
        own if ["readme", "index", "_index"].contains(&own.as_str()) => {
            lower(file.parent().and_then(Path::file_name))
        }
        own => own,
    }
}
