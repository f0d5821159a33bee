//! Moves an entry to the ledger, where it is sent on demand and enforced.

use anyhow::{Context, Result, ensure};

use super::edit;
use super::entry;
use super::logbook::Logbook;
use super::rewrite::Rewrites;
use super::select::{Selector, Shelf};
use crate::ledger;
use crate::store::Decision;

impl Logbook<'_> {
    /// Records the chosen entry as a decision with the lists of `extras`, then takes it out of the
    /// log. If that is cut short the entry is in both places, and a second run finishes the move.
    pub fn promote(self, selector: &Selector, mut extras: Decision) -> Result<Decision> {
        ensure!(
            !self.is_local(),
            "the ledger is shared and {} is yours alone; use `precept decide` for what the team should see",
            self.name()
        );
        let files = self.files();
        let chosen = Shelf::select(&files, selector)?;
        let entry = chosen.entry().context("no entry matches")?;
        let removal = Rewrites::of(chosen.edited(edit::remove)?);
        removal.check()?;

        let text = entry.text();
        let (what, why) = entry::split_why(&text);
        extras.tags.splice(0..0, entry.topic());
        let draft = Decision {
            title: what.strip_suffix('.').unwrap_or(what).to_owned(),
            reason: why.unwrap_or_default().to_owned(),
            date: entry.date.map(|date| date.to_string()).unwrap_or_default(),
            ..extras
        };
        let decision = ledger::record(self.project, draft)?.decision;
        ensure!(
            decision.is_active(),
            "the ledger has this as {}, which is {}; strike the entry instead",
            decision.id,
            decision.status.name()
        );
        removal.write()?;
        Ok(decision)
    }
}
