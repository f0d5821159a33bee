//! `Require-text`: a new file must match, and a file that matches must go on matching.

use super::{Checked, Edited, Judge};
use crate::guard::allow::Allowances;
use crate::guard::violation::Violation;
use crate::store::rule::{Key, TextPattern};

pub struct RequireText<'r>(pub &'r TextPattern);

impl Judge for RequireText<'_> {
    fn text(&self, rule: &Checked, edited: &Edited) -> Vec<Violation> {
        let (change, after) = (edited.change, edited.after.text);
        // A file that was only touched counts as new when it is first given text.
        if after.trim().is_empty() && change.creates() || self.0.is_in(&edited.after) {
            return Vec::new();
        }
        let before = change.before().unwrap_or("").trim_start_matches('\u{feff}');
        let is_new = before.trim().is_empty() && !after.trim().is_empty();
        let is_bound = !change.has_unknown_past() && (is_new || self.0.is_match(before));
        if !is_bound || Allowances::of(after).naming(&rule.rule.label()) > 0 {
            return Vec::new();
        }
        let fault = format!(
            "{} has no text that matches `{}`.",
            change.path, self.0.value
        );
        let violation = rule.broken(Key::RequireText, &self.0.value, fault);
        vec![
            violation
                .at(&change.path, 1)
                .instead("give the file that text"),
        ]
    }
}
