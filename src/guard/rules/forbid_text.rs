//! `Forbid-text`: a regex that added lines must not match.

use rustc_hash::FxHashMap;

use super::{Checked, Edited, Judge, forbid_code};
use crate::guard::allow::Allowances;
use crate::guard::violation::{Violation, shown};
use crate::store::rule::{Key, TextPattern};
use crate::sys::text;

/// How much of a long match's first line is shown, so that there is room for its last.
const MAX_START_BYTES: usize = 40;

pub struct ForbidText<'r>(pub &'r TextPattern);

/// A match that a change adds.
pub(super) struct Found<'t> {
    /// The line on which it starts.
    pub start: usize,
    /// The added line nearest its end.
    pub line: usize,
    pub text: &'t str,
}

impl Judge for ForbidText<'_> {
    fn text(&self, rule: &Checked, edited: &Edited) -> Vec<Violation> {
        let (change, after) = (edited.change, edited.after.text);
        let regex = self.0.for_text(&edited.after);
        let Some(regex) = regex.filter(|_| !change.has_unknown_past()) else {
            return Vec::new();
        };
        let before = change.before().unwrap_or("");
        if self.0.spans_lines() {
            let found = forbid_code::added(self.0, (before, before), (after, after));
            return violations(rule, Key::ForbidText, edited, found);
        }
        // A line that only moves or is indented anew is not added.
        let mut old: FxHashMap<&str, usize> = FxHashMap::default();
        for line in before.lines() {
            *old.entry(line.trim()).or_default() += 1;
        }
        let found = after.lines().zip(1..).filter_map(|(line, number)| {
            let found = line.get(regex.find(line.as_bytes())?.range())?;
            match old.get_mut(line.trim()).filter(|left| **left > 0) {
                Some(left) => *left -= 1,
                None => {
                    return Some(Found {
                        start: number,
                        line: number,
                        text: found,
                    });
                }
            }
            None
        });
        violations(rule, Key::ForbidText, edited, found.collect())
    }
}

/// One for each match that no comment exempts.
pub(super) fn violations(
    rule: &Checked,
    key: Key,
    edited: &Edited,
    found: Vec<Found>,
) -> Vec<Violation> {
    if found.is_empty() {
        return Vec::new();
    }
    let (allowances, id) = (Allowances::of(edited.after.text), rule.rule.label());
    let what = if key == Key::ForbidCode {
        "code"
    } else {
        "text"
    };
    let lines: Vec<&str> = edited.after.text.lines().collect();
    let violation = |Found { start, line, text }| {
        let found = &match text.lines().map(str::trim).collect::<Vec<_>>()[..] {
            [first, _, _, .., last] => {
                format!("{} … {last}", text::head(&shown(first), MAX_START_BYTES))
            }
            ref all => all.join(" "),
        };
        let fault = format!("`{}` is forbidden {what}.", shown(found));
        let mut violation = rule.broken(key, found, fault).at(&edited.change.path, line);
        violation.hide_secret(lines.get(start - 1).unwrap_or(&""));
        violation.instead(format!("do as the rule says, without that {what}"))
    };
    let found = found.into_iter().filter(|found| {
        !allowances.exempts(found.start, &id) && !allowances.exempts(found.line, &id)
    });
    found.map(violation).collect()
}
