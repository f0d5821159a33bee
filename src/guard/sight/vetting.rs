//! Holds each reading against what the project really does.

use std::cell::LazyCell;

use super::{Directive, Standing};
use crate::guard::past;
use crate::store::rule::{Audience, Check, Key};
use crate::store::{Project, Rule};
use crate::sys::relative;

const COMMITS: usize = 40;
/// Fewer breaks than this are slips, however short the history.
const MIN_BREAKS: usize = 3;
/// Every commit has a message, but few touch any one kind of code.
const SHARE_OF_MESSAGES: usize = 3;
const SHARE_OF_CHANGES: usize = 10;

const LOCK_FILES: [(&str, &str); 4] = [
    ("npm", "package-lock.json"),
    ("pnpm", "pnpm-lock.yaml"),
    ("yarn", "yarn.lock"),
    ("bun", "bun.lock"),
];

pub fn vet(project: &Project, directives: &mut [Directive]) {
    spare_other_packages(project, directives);
    leave_out_broken(project, directives);
}

/// A subfolder that keeps the lock file of a banned package manager is built with that one.
fn spare_other_packages(project: &Project, directives: &mut [Directive]) {
    let tracked = LazyCell::new(|| {
        let names = LOCK_FILES.map(|(_, file)| format!("*/{file}"));
        let arguments = ["ls-files", "-z", "--"]
            .map(String::from)
            .into_iter()
            .chain(names);
        let checkout = project.checkout.as_ref();
        checkout
            .and_then(|own| own.list(arguments).ok())
            .unwrap_or_default()
    });
    for rule in directives.iter_mut().flat_map(|own| &mut own.rules) {
        let banned = rule.values(Key::Forbid);
        let is_banned = |manager: &str| {
            banned
                .iter()
                .any(|own| own.split(' ').next() == Some(manager))
        };
        let locks = LOCK_FILES.iter().filter(|(manager, _)| is_banned(manager));
        // A ban on one script or one library is no choice of manager.
        let is_choice = rule.matching.is_empty()
            && banned
                .iter()
                .any(|own| !own.contains(' ') || own.ends_with(" install"));
        let folders = locks.filter(|_| is_choice).flat_map(|(_, name)| {
            let files = tracked
                .iter()
                .filter(move |file| relative::file_name(file) == *name);
            files.map(|file| format!("!/{}", relative::parent(file)))
        });
        let folders: Vec<String> = folders.collect();
        rule.paths.extend(folders);
    }
}

/// A reading that recent commits often break is a misreading, or a dead letter.
fn leave_out_broken(project: &Project, directives: &mut [Directive]) {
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
