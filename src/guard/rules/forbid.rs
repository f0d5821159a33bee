//! `Forbid`: a command that may not run.

use super::{Checked, Judge};
use crate::guard::line::Line;
use crate::guard::violation::{Violation, shown};
use crate::shell::Phrase;
use crate::store::rule::{Clause, Key};

pub struct Forbid<'r>(pub &'r Clause);

impl Judge for Forbid<'_> {
    fn may_stop(&self, _: &Checked, line: &str) -> bool {
        Phrase::may_be_run(&self.0.value, line)
    }

    fn line(&self, rule: &Checked, line: &Line) -> Vec<Violation> {
        let phrases = [Phrase::new(&self.0.value)];
        let judge = |index| {
            let typed = &rule.catches(&phrases, line, index)?.typed;
            let narrowed = match rule.rule.matching.is_empty() {
                true => String::new(),
                false => format!(
                    " with `{}`",
                    shown(&rule.rule.values(Key::Matching).join("` or `"))
                ),
            };
            let fault = format!(
                "The command runs `{}`{narrowed}, which is forbidden.",
                shown(typed)
            );
            let violation = rule.broken(Key::Forbid, typed, fault);
            let violation = violation.instead(rule.remedy("do as the rule says"));
            Some(violation.at("", line.script.commands[index].line))
        };
        (0..line.script.commands.len()).filter_map(judge).collect()
    }
}
