//! `Max-lines`: no edit may take a file past a length, or lengthen one that is past it.

use super::{Checked, Edited, Judge};
use crate::guard::violation::Violation;
use crate::store::rule::Key;

pub struct MaxLines(pub usize);

impl Judge for MaxLines {
    fn text(&self, rule: &Checked, edited: &Edited) -> Vec<Violation> {
        let (change, limit) = (edited.change, self.0);
        let (path, length) = (&change.path, edited.after.text.lines().count());
        let had = || change.before().map_or(0, |text| text.lines().count());
        if length <= limit || change.has_unknown_past() || length <= had() {
            return Vec::new();
        }
        let fault = format!("{path} comes to {length} lines, past its limit of {limit}.");
        let violation = rule.broken(Key::MaxLines, path, fault).at(path, limit + 1);
        vec![violation.instead("put the new code in another file, or split this one first")]
    }
}
