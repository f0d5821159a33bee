//! Strikes entries that no longer hold, and logs what does.

use anyhow::{Context, Result};
use chrono::NaiveDate;

use super::draft::Draft;
use super::edit;
use super::logbook::{Added, Logbook};
use super::select::{Cited, Selector, Shelf};

/// What to log in the place of the struck entries. With neither part, nothing is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reversal<'a> {
    pub instead: Option<&'a str>,
    pub why: Option<&'a str>,
}

impl Logbook<'_> {
    /// Strikes the chosen entries, in the log or the archives, and returns them.
    pub fn strike(
        self,
        selector: &Selector,
        Reversal { instead, why }: Reversal<'_>,
        today: NaiveDate,
    ) -> Result<(Vec<Cited>, Option<Added>)> {
        let files = self.files();
        let chosen = Shelf::select(&files, selector)?;
        let mut edited = chosen.edited(edit::strike)?;
        let mut follow_up = None;
        if let Some((entry, log)) = chosen.entry().zip(edited.last_mut())
            && instead.or(why).is_some()
        {
            let tag = entry.topic().context("that entry has no tag to log a new one under; strike it, then run `precept log add`")?;
            let reversed = format!(
                "reversed the entry of {}",
                entry.written_date.unwrap_or_default()
            );
            let draft = Draft::new(
                (today, today),
                &tag,
                instead.unwrap_or(&reversed),
                why,
                None,
            )?;
            follow_up = Some(self.add_to(log, &draft)?);
        }
        self.save(edited)?;
        Ok((chosen.cited(), follow_up))
    }
}
