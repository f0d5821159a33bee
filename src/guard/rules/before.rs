//! `Before`: a command that may run only once each `Require` has succeeded.

use super::Checked;
use super::commands::{Phrase, quoted};
use super::progress::Progress;
use crate::guard::line::Line;
use crate::guard::violation::Violation;
use crate::store::rule::Key;

impl Checked<'_> {
    /// Whether the line's text could hold a command that this rule gates.
    pub(super) fn may_gate(&self, line: &str) -> bool {
        self.before().iter().any(|phrase| phrase.may_be_in(line))
    }

    pub fn judge_before(&self, line: &Line, progress: &dyn Fn() -> Progress) -> Vec<Violation> {
        let mut violations = Vec::new();
        let mut has_run = false;
        for (index, command) in line.script.commands.iter().enumerate() {
            if let Some(phrase) = self.catches(self.before(), line, index) {
                let earlier = if has_run {
                    Progress::default()
                } else {
                    progress()
                };
                let is_met = |required: &&Phrase| {
                    let chain = line
                        .script
                        .succeeded_before(command)
                        .take_while(|&at| self.catches(self.before(), line, at).is_none());
                    earlier.has_met(self.key(line.project, required))
                        || chain
                            .into_iter()
                            .any(|at| required.ends_at(&line.script.commands, at))
                };
                let missing: Vec<&str> = self
                    .require()
                    .iter()
                    .filter(|required| !is_met(required))
                    .map(|required| required.typed.as_str())
                    .collect();
                if !missing.is_empty() {
                    let (gated, first) = (&phrase.typed, quoted(missing.iter().copied(), " and "));
                    let text = format!(
                        "`{gated}` may run only after {first} has succeeded since it last ran."
                    );
                    let remedy = format!(
                        "run `{} && {gated}`, or run {first} first, unpiped, so that its exit status shows",
                        missing.join(" && ")
                    );
                    violations.push(
                        self.broken(Key::Before, gated, text)
                            .at("", command.line)
                            .instead(remedy),
                    );
                }
                has_run = true;
            }
        }
        violations
    }
}
