//! What would make the log smaller, in the order in which to do it.

use anyhow::Result;
use chrono::NaiveDate;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::add::detail_file;
use super::edit;
use super::logbook::Logbook;
use super::retire::Cited;
use super::rewrite::{Rewrite, Rewrites};
use crate::learnings::entry::{self, Entry, Identity};
use crate::learnings::pruning::{Topic, last_old_day};
use crate::learnings::{Log, Zone};
use crate::store::config::Config;
use crate::store::stance::{Force, Statement, content_words};
use crate::sys::finding::Finding;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Strike,
    Merge,
    Graduate,
    Split,
    Age,
    Archive,
}

#[derive(Debug, Serialize)]
pub struct Step {
    pub action: Action,
    /// It needs no judgement, so `Plan::changes` does it.
    pub mechanical: bool,
    pub reason: String,
    /// What to do, for a step that is not mechanical.
    pub remedy: Option<String>,
    pub entries: Vec<Cited>,
}

#[derive(Debug)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub changes: Rewrites,
}

struct Steps<'a> {
    file: &'a str,
    all: Vec<Step>,
}

impl Logbook<'_> {
    /// `findings` are the audit's: an entry that the tree contradicts is one to strike.
    pub fn plan(&self, config: &Config, today: NaiveDate, findings: &[Finding]) -> Result<Plan> {
        let log = self.log();
        let mut steps = Steps {
            file: self.name(),
            all: Vec::new(),
        };
        steps.add_stale(&log, findings);
        steps.add_reversed(&log);
        steps.add_rewording(&log, config, today);
        let repeats = edit::repeats(&log);
        steps.add_repeats(&log, &repeats);

        let mut file = self.file.clone();
        file.edit(|text| edit::remove(text, &repeats))?;
        let due = log.archive_due(config, today).map(|due| due.cutoff);
        let (gone, mut files) = self.plan_archive(&log, due, &mut file, &mut steps);

        let old_day = last_old_day(config, today);
        let aged = ageing(&log, old_day);
        let aged: Vec<_> = aged
            .iter()
            .filter(|entry| !gone.contains(&entry.identity()))
            .collect();
        let reason = format!("Recent is for the last {} days", config.recent_days);
        steps.mechanical(Action::Age, reason, &aged);
        file.edit(|text| {
            let log = Log::parse(text);
            edit::age(&log, &ageing(&log, old_day))
        })?;
        file.edit(|text| edit::fold_teasers(&Log::parse(text)))?;

        files.push(file);
        steps.all.sort_by_key(|step| step.action);
        Ok(Plan {
            steps: steps.all,
            changes: Rewrites::of(files),
        })
    }

    /// Takes out of `file` what is due by `cutoff` and what an interrupted run left behind. Returns
    /// those entries and their archives. If an archive is refused, the rest of the plan still stands.
    fn plan_archive<'a>(
        &self,
        log: &'a Log<'a>,
        cutoff: Option<NaiveDate>,
        file: &mut Rewrite,
        steps: &mut Steps<'_>,
    ) -> (FxHashSet<Identity<'a>>, Vec<Rewrite>) {
        if self.is_local() {
            return Default::default();
        }
        let due: Vec<_> = cutoff
            .into_iter()
            .flat_map(|cutoff| log.dated_up_to(cutoff))
            .collect();
        let mut doubled = self.already_archived(log);
        doubled.retain(|entry| entry.date > cutoff);
        let leaving: Vec<_> = due.iter().chain(&doubled).copied().collect();
        let gone: FxHashSet<_> = leaving.iter().map(|entry| entry.identity()).collect();
        match self.move_out(file, |entry| gone.contains(&entry.identity())) {
            Ok((_, archives)) => {
                let reason = "they are from quarters that are over".to_owned();
                steps.mechanical(Action::Archive, reason, &due);
                let reason = "an archive has them already".to_owned();
                steps.mechanical(Action::Archive, reason, &doubled);
                (gone, archives)
            }
            Err(refusal) => {
                let remedy = "Put that right, then run `precept log archive`.".to_owned();
                steps.push(
                    Action::Archive,
                    format!("{refusal:#}"),
                    Some(remedy),
                    &leaving,
                );
                Default::default()
            }
        }
    }
}

impl Steps<'_> {
    fn push(
        &mut self,
        action: Action,
        reason: String,
        remedy: Option<String>,
        entries: &[&Entry<'_>],
    ) {
        self.all.push(Step {
            action,
            mechanical: remedy.is_none(),
            reason,
            remedy,
            entries: entries
                .iter()
                .map(|entry| Cited::of(self.file, entry))
                .collect(),
        });
    }

    fn mechanical(&mut self, action: Action, reason: String, entries: &[&Entry<'_>]) {
        if !entries.is_empty() {
            self.push(action, reason, None, entries);
        }
    }

    fn add_repeats(&mut self, log: &Log<'_>, repeats: &[Entry<'_>]) {
        let reason = "each repeats an earlier entry word for word, and is dropped".to_owned();
        self.mechanical(Action::Merge, reason, &repeats.iter().collect::<Vec<_>>());
        for teasers in edit::repeated_teasers(log) {
            let reason = format!(
                "{} teasers for {} become one",
                teasers.len(),
                teasers[0].quarter
            );
            self.push(Action::Merge, reason, None, &[]);
        }
    }

    fn add_stale(&mut self, log: &Log<'_>, findings: &[Finding]) {
        let file = self.file;
        let is_stale = |own: &&Finding| own.file == file && own.check.starts_with("stale-");
        for finding in findings.iter().filter(is_stale) {
            let before = &log.entries[..log.entries.partition_point(|e| e.line <= finding.line)];
            if let Some(entry) = before.last()
                && entry.is_live()
                && finding.line < entry.line + entry.source.lines().count()
            {
                let remedy = "Correct it, or strike it with `precept log strike`.".to_owned();
                self.push(
                    Action::Strike,
                    finding.message.clone(),
                    Some(remedy),
                    &[entry],
                );
            }
        }
    }

    fn add_reversed(&mut self, log: &Log<'_>) {
        for topic in log.topics() {
            for (earlier, later) in reversed_entries(&topic) {
                let date = later.written_date.unwrap_or_default();
                let reason = format!(
                    "the entry of {date} seems to reverse it: \"{}\"",
                    later.text()
                );
                let remedy = "If it does, strike this one with `precept log strike`.".to_owned();
                self.push(Action::Strike, reason, Some(remedy), &[earlier]);
            }
        }
    }

    /// The steps that need somebody to write a sentence.
    fn add_rewording(&mut self, log: &Log<'_>, config: &Config, today: NaiveDate) {
        let settled = log.ready_to_graduate(config, today);
        let graduating: FxHashSet<&String> = settled.iter().map(|topic| &topic.tag).collect();
        for Topic { tag, entries } in log.bursts(config) {
            let graduates = |e: &&Entry<'_>| e.topic().is_some_and(|tag| graduating.contains(&tag));
            if !entries.iter().all(graduates) {
                let reason = format!("all are on {tag}, within two days");
                let remedy =
                    "Replace them with one entry that keeps each reason that still matters.";
                self.push(Action::Merge, reason, Some(remedy.to_owned()), &entries);
            }
        }
        for Topic { tag, entries } in &settled {
            let reason = format!("all are tagged {tag}, and none is recent");
            let remedy = format!(
                "State what holds in one line under Conventions or Gotchas, then run \
                 `precept log strike --all {tag} --instead 'graduated → see Conventions'`."
            );
            self.push(Action::Graduate, reason, Some(remedy), entries);
        }
        for entry in log.oversized(config).filter(|entry| !entry.struck) {
            let file = detail_file(
                entry.date.unwrap_or(today),
                entry.topic().as_deref().unwrap_or("notes"),
            );
            let reason = format!(
                "{} characters, over {}",
                entry.chars(),
                config.mega_entry_chars
            );
            let remedy = format!("Move the detail to {file}, and leave one line that links it.");
            self.push(Action::Split, reason, Some(remedy), &[entry]);
        }
    }
}

/// The old entries under Recent. Those under a subheading of the author's own stay there.
fn ageing<'a>(log: &Log<'a>, old_day: NaiveDate) -> Vec<Entry<'a>> {
    let recent = (log.sections.iter()).filter(|own| own.zone == Zone::Recent && !own.loose);
    let entries = recent.flat_map(|section| log.entries_in(section));
    let is_old = |entry: &&Entry<'_>| entry.date.is_some_and(|date| date <= old_day);
    entries.filter(is_old).cloned().collect()
}

/// Pairs of an entry and the later one that gives up something that it chose.
fn reversed_entries<'a>(topic: &Topic<'a>) -> Vec<(&'a Entry<'a>, &'a Entry<'a>)> {
    let mut pairs = Vec::new();
    let mut last_to_keep: FxHashMap<String, &Entry<'_>> = FxHashMap::default();
    let mut paired = FxHashSet::default();
    // Of two entries on one day, neither is known to be the later.
    for day in topic.entries.chunk_by(|one, other| one.date == other.date) {
        let mut kept = Vec::new();
        for &later in day {
            let text = later.text();
            let statement = Statement::of(entry::split_why(&text).0);
            let given_up = statement
                .refusals
                .iter()
                .filter(|own| own.force >= Force::InPart);
            let earlier = given_up.filter_map(|own| last_to_keep.remove(own.words.first()?));
            pairs.extend(
                earlier
                    .filter(|own| paired.insert(own.line))
                    .map(|own| (own, later)),
            );
            kept.extend(
                statement
                    .favoured()
                    .flat_map(content_words)
                    .map(|word| (word, later)),
            );
        }
        last_to_keep.extend(kept);
    }
    pairs
}
