//! `Forbid`: a command that may not run.

use super::commands::{Phrase, quoted};
use super::{Checked, Judge};
use crate::guard::line::Line;
use crate::guard::violation::{Violation, shown};
use crate::store::rule::{Clause, Key};

pub struct Forbid<'r>(pub &'r Clause);

impl Judge for Forbid<'_> {
    fn may_stop(&self, _: &Checked, line: &str) -> bool {
        Phrase::read(&self.0.value)
            .iter()
            .any(|phrase| phrase.may_be_in(line))
    }

    fn line(&self, rule: &Checked, line: &Line) -> Vec<Violation> {
        let phrases = Phrase::read(&self.0.value);
        let judge = |index| {
            let typed = &rule.catches(&phrases, line, index)?.typed;
            let allowed = quoted(
                rule.except().iter().map(|except| except.typed.as_str()),
                ", ",
            );
            let remedy = match allowed.is_empty() {
                true => "do as the rule says".to_owned(),
                false => format!("do as the rule says; it allows {allowed}"),
            };
            let fault = format!("The command runs `{}`, which is forbidden.", shown(typed));
            let violation = rule.broken(Key::Forbid, typed, fault).instead(remedy);
            Some(violation.at("", line.script.commands[index].line))
        };
        (0..line.script.commands.len()).filter_map(judge).collect()
    }
}
