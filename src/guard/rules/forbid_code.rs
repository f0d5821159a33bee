//! `Forbid-code`: a regex that added code must not match, outside comments and strings.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::forbid_text::{self, Found};
use super::{Checked, Edited, Judge};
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

/// A match, without the blank space at its ends.
struct Match {
    bytes: Range<usize>,
    /// The indexes of its first and last line.
    first: usize,
    last: usize,
}

fn matches(pattern: &TextPattern, seen: &str) -> Vec<Match> {
    let regex = pattern.for_text(&Haystack::new(seen)).into_iter();
    let breaks = |bytes: Range<usize>| memchr::memchr_iter(b'\n', &seen.as_bytes()[bytes]).count();
    let (mut first, mut counted) = (0, 0);
    let place = |found: regex::bytes::Match| {
        let text = found.as_bytes();
        let bytes = match text.trim_ascii().len() {
            0 => found.range(),
            length => {
                let start = found.end() - text.trim_ascii_start().len();
                start..start + length
            }
        };
        first += breaks(counted..bytes.start);
        counted = bytes.start;
        let last = first + breaks(bytes.clone());
        Match { bytes, first, last }
    };
    let found = regex.flat_map(|regex| regex.find_iter(seen.as_bytes()));
    found.map(place).collect()
}

/// What stays the same when a match is only indented or wrapped anew.
fn signs(text: &[u8]) -> Vec<u8> {
    let signs = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    signs.copied().collect()
}

/// Takes out of both lists the matches that have a like one in the other. One with no key stays.
fn cancel(
    (old, old_key): (&mut Vec<Match>, impl Fn(&Match) -> Option<Vec<u8>>),
    (new, new_key): (&mut Vec<Match>, impl Fn(&Match) -> Option<Vec<u8>>),
) {
    let mut alike: FxHashMap<_, Vec<Match>> = FxHashMap::default();
    for found in old.drain(..) {
        alike.entry(old_key(&found)).or_default().push(found);
    }
    new.retain(|found| {
        let twin = new_key(found).and_then(|key| alike.get_mut(&Some(key))?.pop());
        twin.is_none()
    });
    old.extend(alike.into_values().flatten());
}

/// The matches of the new side that the old one lacks. A side is its text, and what the regex sees
/// of that, byte for byte.
pub(super) fn added<'t>(
    pattern: &TextPattern,
    before: (&str, &str),
    after: (&'t str, &str),
) -> Vec<Found<'t>> {
    let mut new = matches(pattern, after.1);
    if new.is_empty() {
        return Vec::new();
    }
    let mut old = matches(pattern, before.1);
    let [old_lines, new_lines] =
        [before.1, after.1].map(|seen| seen.split('\n').collect::<Vec<_>>());
    let lines: Vec<&str> = after.0.split('\n').map(str::trim).collect();
    // How often the old and the new text have each line.
    let mut counts: FxHashMap<&str, [usize; 2]> = FxHashMap::default();
    for (side, text) in [before.0, after.0].into_iter().enumerate() {
        for line in text.split('\n') {
            counts.entry(line.trim()).or_default()[side] += 1;
        }
    }
    let count = |at: usize| lines.get(at).map_or([0, 1], |line| counts[line]);
    let is_added = |at: &usize| count(*at)[1] > count(*at)[0];

    // Of several alike, those that start on a line that was there before are taken for the old ones.
    new.sort_by_key(|found| count(found.first)[0] == 0);
    let whole = |seen: &str, found: &Match| Some(signs(&seen.as_bytes()[found.bytes.clone()]));
    cancel(
        (&mut old, |found| whole(before.1, found)),
        (&mut new, |found| whole(after.1, found)),
    );
    // A match of several lines is still the old one if it ends on the same line,
    let line = |lines: &[&str], found: &Match, at: usize| {
        (found.first < found.last).then(|| signs(lines[at].as_bytes()))
    };
    cancel(
        (&mut old, |found| line(&old_lines, found, found.last)),
        (&mut new, |found| line(&new_lines, found, found.last)),
    );
    // or starts on the same and now runs to another old line, as when one of two faults is mended.
    cancel(
        (&mut old, |found| line(&old_lines, found, found.first)),
        (&mut new, |found| {
            line(&new_lines, found, found.first).filter(|_| !is_added(&found.last))
        }),
    );
    let report = |Match { bytes, first, last }| Found {
        start: first + 1,
        line: (first..=last).rfind(is_added).unwrap_or(last) + 1,
        text: after.0.get(bytes).unwrap_or(""),
    };
    new.into_iter().map(report).collect()
}
