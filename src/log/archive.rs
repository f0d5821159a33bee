//! Moves entries from the log to the archive of their quarter.
//!
//! The archives are written before the log. A run that is killed between the two leaves entries in
//! both places, never in neither, and the next run takes them out of the log without adding them
//! to an archive again.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use chrono::NaiveDate;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::logbook::Logbook;
use super::rewrite::{Rewrite, Rewrites};
use super::{edit, privacy};
use crate::learnings::archives::ARCHIVE_FOLDER;
use crate::learnings::{Entry, Log, Quarter, Zone, archive_entries};
use crate::markdown::links::Links;

/// The entries that go to one archive.
#[derive(Debug, Clone, Serialize)]
pub struct Move {
    pub file: String,
    pub entries: usize,
}

impl Logbook<'_> {
    /// The changes that archive every entry dated `cutoff` or earlier. Nothing is written yet.
    pub fn archive(&self, cutoff: NaiveDate) -> Result<(Vec<Move>, Rewrites)> {
        self.ensure_log()?;
        ensure!(
            !self.is_local(),
            "the archives are shared and {} is yours alone; delete what you no longer need",
            self.name()
        );
        let mut file = self.file.clone();
        let (moves, mut files) = self.move_out(&mut file, |entry| entry.date <= Some(cutoff))?;
        files.push(file);
        Ok((moves, Rewrites::of(files)))
    }

    /// Takes the dated entries that `is_due` out of `file`, and returns the archives that get them.
    pub(super) fn move_out(
        &self,
        file: &mut Rewrite,
        is_due: impl Fn(&Entry<'_>) -> bool,
    ) -> Result<(Vec<Move>, Vec<Rewrite>)> {
        let text = file.new.clone();
        let log = Log::parse(&text);
        let dated = log.entries.iter().filter(|entry| entry.date.is_some());
        let due: Vec<Entry<'_>> = dated.filter(|entry| is_due(entry)).cloned().collect();
        let (mut moves, mut archives) = (Vec::new(), Vec::new());
        let links = Links::of(&text);
        for (quarter, entries) in by_quarter(&due) {
            let moved: Vec<String> = entries
                .iter()
                .map(|entry| self.as_archived(entry, &links))
                .collect();
            let entries: Vec<Entry<'_>> = moved.iter().map(|bullet| read(bullet)).collect();
            let mut archive = Rewrite::of(&self.project.root, &quarter.file())?;
            if archive.old.is_none() {
                privacy::ensure_new_archive_is_kept(self.project, self.name(), &archive.name)?;
                archive.end_lines_as(file);
            }
            archive.edit(|text| edit::add_to_archive(text, quarter, &entries))?;
            moves.push(Move {
                file: archive.name.clone(),
                entries: entries.len(),
            });
            archives.push(archive);
        }
        file.edit(|_| edit::leave_teasers(&log, &due))?;
        Ok((moves, archives))
    }

    /// The entries of `log` that an archive holds too.
    pub(super) fn already_archived<'a>(&self, log: &'a Log<'a>) -> Vec<&'a Entry<'a>> {
        let (mut doubled, links) = (Vec::new(), Links::of(log.text));
        for (quarter, entries) in by_quarter(&log.entries) {
            let archive = self.archive_text(quarter);
            let held: FxHashSet<_> = archive_entries(&archive)
                .map(|copy| (copy.identity(), copy.struck))
                .collect();
            let is_held = |entry: &&Entry<'_>| {
                let moved = self.as_archived(entry, &links);
                [entry.struck, false]
                    .iter()
                    .any(|struck| held.contains(&(read(&moved).identity(), *struck)))
            };
            doubled.extend(entries.into_iter().filter(is_held));
        }
        doubled
    }

    /// The entry's lines, with links that lead from an archive to where they led from the log.
    fn as_archived(&self, entry: &Entry<'_>, links: &Links<'_>) -> String {
        links.moved(entry.span.clone(), self.name(), ARCHIVE_FOLDER)
    }

    /// Empty if there is none, or it cannot be read.
    pub(super) fn archive_text(&self, quarter: Quarter) -> String {
        let archive = Rewrite::of(&self.project.root, &quarter.file());
        archive.map(|archive| archive.new).unwrap_or_default()
    }
}

fn read(bullet: &str) -> Entry<'_> {
    Entry::read(bullet, 0..bullet.len(), 1, Zone::Historic)
}

fn by_quarter<'a>(entries: &'a [Entry<'a>]) -> BTreeMap<Quarter, Vec<&'a Entry<'a>>> {
    let mut quarters: BTreeMap<Quarter, Vec<&Entry<'_>>> = BTreeMap::new();
    for entry in entries {
        if let Some(date) = entry.date {
            quarters.entry(Quarter::of(date)).or_default().push(entry);
        }
    }
    quarters
}
