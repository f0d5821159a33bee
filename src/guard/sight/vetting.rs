//! A reading that the project's own recent commits often break is a misreading, or a dead letter.

use super::{Directive, Standing};
use crate::guard::past;
use crate::store::rule::{Audience, Check};
use crate::store::{Project, Rule};

const COMMITS: usize = 40;
/// Fewer breaks than this are slips, however short the history.
const MIN_BREAKS: usize = 3;
/// Every commit has a message, but few touch any one kind of code.
const SHARE_OF_MESSAGES: usize = 3;
const SHARE_OF_CHANGES: usize = 10;

pub fn leave_out_broken(project: &Project, directives: &mut [Directive]) {
    let is_shown = |rule: &&Rule| {
        let is_command = |check: &Check| check.command().is_some();
        !rule.is_for(Audience::Agent) && !rule.checks.iter().all(is_command)
    };
    let rules = directives.iter().flat_map(|own| &own.rules);
    let rules: Vec<&Rule> = rules.filter(is_shown).collect();
    if rules.is_empty() {
        return;
    }
    let project = project.rooted_at(project.top());
    let mut commits = past::commits(&project, "HEAD", COMMITS).unwrap_or_default();
    past::read_changes(&project, &mut commits, &rules);
    for directive in directives {
        let mut note = None;
        directive.rules.retain(|rule| {
            let broken = commits.iter().filter(|commit| {
                is_shown(&rule) && !past::judge(&project, rule, commit).is_empty()
            });
            let breaks = broken.count();
            let is_of_messages = matches!(
                rule.checks[0],
                Check::Subject(_) | Check::RequireMessage(_) | Check::ForbidMessage(_)
            );
            let share = if is_of_messages {
                SHARE_OF_MESSAGES
            } else {
                SHARE_OF_CHANGES
            };
            let holds = breaks < MIN_BREAKS || breaks * share <= commits.len();
            if !holds {
                note = Some(format!(
                    "{breaks} of the last {} commits break it",
                    commits.len()
                ));
            }
            holds
        });
        if note.is_some() && directive.rules.is_empty() {
            directive.standing = Standing::Open;
        }
        directive.note = note;
    }
}
