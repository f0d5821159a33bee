//! `Forbid-text`: a regex that added lines must not match.

use rustc_hash::FxHashMap;

use super::{Checked, Edited, Judge};
use crate::guard::allow::Allowances;
use crate::guard::violation::{Violation, shown};
use crate::store::rule::{Key, TextPattern};

pub struct ForbidText<'r>(pub &'r TextPattern);

impl Judge for ForbidText<'_> {
    fn reads_text(&self) -> bool {
        true
    }

    fn text(&self, rule: &Checked, edited: &Edited) -> Vec<Violation> {
        let (change, after) = (edited.change, edited.after.text);
        let Some(regex) = self
            .0
            .for_text(&edited.after)
            .filter(|_| !change.has_unknown_past())
        else {
            return Vec::new();
        };
        // A line that only moves or is indented anew is not added.
        let mut old: FxHashMap<&str, usize> = FxHashMap::default();
        for line in change.before().unwrap_or("").lines() {
            *old.entry(line.trim()).or_default() += 1;
        }
        let (allowances, id) = (Allowances::of(after), rule.rule.label());
        let judge = |(line, number): (&str, usize)| {
            let found = String::from_utf8_lossy(regex.find(line.as_bytes())?.as_bytes());
            if let Some(left) = old.get_mut(line.trim()).filter(|left| **left > 0) {
                *left -= 1;
                return None;
            }
            let fault = format!("`{}` is forbidden text.", shown(&found));
            (!allowances.exempts(number, &id)).then(|| {
                rule.broken(Key::ForbidText, &found, fault)
                    .at(&change.path, number)
                    .instead("do as the rule says, without that text")
            })
        };
        after.lines().zip(1..).filter_map(judge).collect()
    }
}
