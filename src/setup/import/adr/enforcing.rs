//! Which of the options that records turned down the guard should stop.
//!
//! A record rejects ideas as well as things, and a thing for one purpose that the project uses for
//! another. So only a package or a tool is enforced, and only if the project does without it.

use super::Record;
use crate::guard;
use crate::store::stance::{Stance, content_words};
use crate::store::{Decision, Project, Status};
use crate::sys::text::count;

/// One file is a leftover; a manifest and the code that uses it are a dependency.
const FILES_TO_LIVE_ON: usize = 2;

/// Adds to each record's `remind_only` what the tree lives on or a decision chose, and says so.
pub fn spare_what_is_in_use(records: &mut [Record], known: &[Decision], project: &Project) {
    let own = records.iter().map(|record| &record.decision);
    let standing = own.clone().chain(known).filter(|own| own.is_active());
    let choices = standing.filter_map(|own| Some((own.title.clone(), Stance::of(own).choice?)));
    let choices = Vec::from_iter(
        choices.map(|(title, choice)| (title, Vec::from_iter(content_words(choice)))),
    );
    let (uses, _) = guard::uses_in_tree(project, &Vec::from_iter(own), None);
    for (place, record) in records.iter_mut().enumerate() {
        let decision = &mut record.decision;
        for (index, option) in decision.rejected.iter().enumerate() {
            if !decision.enforces(option) {
                continue;
            }
            let own = uses
                .iter()
                .filter(|own| (own.decision, own.option) == (place, index));
            let mut files = Vec::from_iter(own.map(|own| own.file.as_str()));
            files.dedup();
            let words = Vec::from_iter(content_words(option));
            let chooser = choices
                .iter()
                .find(|(title, choice)| *title != decision.title && *choice == words);
            let why = match (&files[..], chooser) {
                _ if files.len() >= FILES_TO_LIVE_ON => {
                    format!("the tree uses it in {}", count(files.len(), "file"))
                }
                (_, Some((title, _))) => format!("\"{title}\" chooses it"),
                ([file], None) => {
                    record.notes.push(format!("{file} still uses {option}"));
                    continue;
                }
                _ => continue,
            };
            record.notes.push(format!("{option} only reminds: {why}"));
            decision.remind_only.push(option.clone());
        }
        if decision.status == Status::Superseded {
            record.notes.clear();
        }
    }
}
