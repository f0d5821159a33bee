//! `Forbid-code`: a regex that added code must not match, outside comments and strings.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checked, Edited, Judge, forbid_text};
use crate::guard::violation::Violation;
use crate::source::mask;
use crate::store::rule::{Haystack, Key, TextPattern};
use crate::sys::relative::is_document;

pub struct ForbidCode<'r>(pub &'r TextPattern);

impl Judge for ForbidCode<'_> {
    fn text(&self, rule: &Checked, edited: &Edited) -> Vec<Violation> {
        let (change, path) = (edited.change, edited.change.path.as_str());
        // A document that mentions the code holds none, unless `Paths` asks for its kind.
        let is_asked_for = || {
            let ending = path.rsplit('.').next().unwrap_or(path);
            let mut globs = rule.rule.paths.iter().filter(|glob| !glob.starts_with('!'));
            globs.any(|glob| glob.contains(ending))
        };
        if !self.0.may_match(&edited.after)
            || is_document(path) && !is_asked_for()
            || change.has_unknown_past()
        {
            return Vec::new();
        }
        let (before, after) = (change.before().unwrap_or(""), edited.after.text);
        let (old, new) = edited
            .code
            .get_or_init(|| (mask::code(path, before), mask::code(path, after)));
        let found = added(self.0, (before, old), (after, new));
        forbid_text::violations(rule, Key::ForbidCode, edited, found)
    }
}

/// The matches that the new side has more of than the old, each with its line. A side is its text,
/// and what the regex sees of that, byte for byte.
pub(super) fn added<'t>(
    pattern: &TextPattern,
    before: (&str, &str),
    after: (&'t str, &str),
) -> Vec<(usize, &'t str)> {
    let matches = |seen: &str| -> Vec<_> {
        let regex = pattern.for_text(&Haystack::new(seen)).into_iter();
        let found = regex.flat_map(|regex| regex.find_iter(seen.as_bytes()));
        // A match that starts with blank space starts at its first sign.
        let trimmed = |found: regex::bytes::Match| {
            let length = found.as_bytes().trim_ascii_start().len();
            let start = if length == 0 {
                found.start()
            } else {
                found.end() - length
            };
            let signs = found
                .as_bytes()
                .iter()
                .filter(|byte| !byte.is_ascii_whitespace());
            (start..found.end(), signs.copied().collect::<Vec<u8>>())
        };
        found.map(trimmed).collect()
    };
    let (mut line, mut counted) = (1, 0);
    let mut found = Vec::new();
    for (place, signs) in matches(after.1) {
        line += memchr::memchr_iter(b'\n', &after.0.as_bytes()[counted..place.start]).count();
        counted = place.start;
        found.push((line, after.0.get(place).unwrap_or(""), signs));
    }
    if found.is_empty() {
        return Vec::new();
    }
    let mut old: FxHashMap<Vec<u8>, usize> = FxHashMap::default();
    for (_, signs) in matches(before.1) {
        *old.entry(signs).or_default() += 1;
    }
    // Of several alike, those on lines that were there before are taken for the old ones.
    let had: FxHashSet<&str> = before.0.lines().map(str::trim).collect();
    let lines: Vec<&str> = after.0.lines().map(str::trim).collect();
    found.sort_by_key(|(line, ..)| lines.get(line - 1).is_none_or(|line| !had.contains(line)));
    found.retain(|(_, _, signs)| {
        let left = old.get_mut(signs).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_none()
    });
    found
        .into_iter()
        .map(|(line, text, _)| (line, text))
        .collect()
}
