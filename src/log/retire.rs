//! Finds the entries that a person means, in the log or its archives, and strikes or promotes them.

use anyhow::{Context, Result, bail, ensure};
use chrono::NaiveDate;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::add::{Added, Draft};
use super::edit;
use super::logbook::Logbook;
use super::rewrite::{Rewrite, Rewrites};
use crate::learnings::archives::Archives;
use crate::learnings::entry::{self, Entry};
use crate::learnings::{Log, archive_entries};
use crate::store::Decision;
use crate::sys::text;

const MAX_LISTED: usize = 10;
const LISTED_CHARS: usize = 100;

#[derive(Debug, Clone, Default)]
pub struct Selector {
    /// Each is a date, a tag, or words of the text. An entry must match them all.
    pub terms: Vec<String>,
    /// A line of the log's file.
    pub line: Option<usize>,
    /// Several entries may match.
    pub all: bool,
}

/// An entry as it is shown.
#[derive(Debug, Clone, Serialize)]
pub struct Cited {
    pub file: String,
    pub line: usize,
    pub date: String,
    pub tag: String,
    pub text: String,
}

impl Cited {
    pub fn of(file: &str, entry: &Entry<'_>) -> Self {
        Self {
            file: file.to_owned(),
            line: entry.line,
            date: entry.written_date.unwrap_or_default().to_owned(),
            tag: entry.topic().unwrap_or_default(),
            text: entry.text(),
        }
    }
}

impl std::fmt::Display for Cited {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            file,
            line,
            date,
            tag,
            text,
        } = self;
        write!(
            out,
            "{file}:{line}  {date}  {tag}  {}",
            text::clip(text, LISTED_CHARS)
        )
    }
}

/// The archives and then the log, each with its chosen entries.
struct Selection<'a>(Vec<(&'a Rewrite, Vec<Entry<'a>>)>);

impl Logbook<'_> {
    /// The files that can hold an entry of this log, with the log's own last. An archive that
    /// cannot be read is passed over here; the prompt hook tells the user of it.
    fn files(&self) -> Vec<Rewrite> {
        let root = &self.project.root;
        let archives = Archives::of(root).files;
        let shared = archives.iter().filter(|_| !self.is_local());
        let archives = shared.flat_map(|name| Rewrite::of(root, name));
        archives.chain([self.file.clone()]).collect()
    }
}

impl<'a> Selection<'a> {
    /// The live entries that `selector` names, with every copy of each. The archives are searched
    /// only when the log has no match.
    fn select(files: &'a [Rewrite], selector: &Selector) -> Result<Self> {
        let entries_of = |(index, file): (usize, &'a Rewrite)| match index + 1 == files.len() {
            true => (file, Log::parse(&file.new).entries),
            false => (file, archive_entries(&file.new).collect()),
        };
        let mut selection = Self(files.iter().enumerate().map(entries_of).collect());
        let wanted = selection.matches(selector)?;
        for (_, entries) in &mut selection.0 {
            entries.retain(|entry| !entry.struck && wanted.contains(&entry.identity()));
        }
        Ok(selection)
    }

    /// The last of them.
    fn entry(&self) -> Option<&Entry<'a>> {
        self.0.iter().flat_map(|(_, entries)| entries).last()
    }

    fn cited(&self) -> Vec<Cited> {
        let cite = |(file, entries): &(&Rewrite, Vec<Entry<'_>>)| -> Vec<Cited> {
            entries
                .iter()
                .map(|entry| Cited::of(&file.name, entry))
                .collect()
        };
        self.0.iter().flat_map(cite).collect()
    }

    /// Every file, after `edit` has been applied to its entries.
    fn edited(&self, edit: fn(&str, &[Entry<'_>]) -> Result<String>) -> Result<Vec<Rewrite>> {
        let apply = |(file, entries): &(&Rewrite, Vec<Entry<'_>>)| {
            let mut file = (*file).clone();
            file.edit(|text| edit(text, entries))?;
            Ok(file)
        };
        self.0.iter().map(apply).collect()
    }

    fn matches(&self, selector: &Selector) -> Result<FxHashSet<entry::Identity<'a>>> {
        let terms: Vec<String> = (selector.terms.iter())
            .map(|term| text::one_line(term).to_lowercase())
            .filter(|term| !term.is_empty())
            .collect();
        ensure!(
            !terms.is_empty() || selector.line.is_some(),
            "name the entry by its date, its tag, words of its text, or `--line`"
        );
        let every = || self.0.iter().flat_map(|(_, entries)| entries);
        let tags: FxHashSet<String> = every().filter_map(Entry::topic).collect();
        // A tag in use means that tag, so that `--all auth` leaves "oauth" and "author" alone.
        let fits = |entry: &Entry<'_>, term: &String| match tags.contains(term) {
            true => entry.topic().as_ref() == Some(term),
            false => entry.written_date == Some(term) || entry.text().to_lowercase().contains(term),
        };
        let is_meant = |entry: &Entry<'_>| {
            let lines = entry.line..entry.line + entry.source.lines().count();
            selector.line.is_none_or(|line| lines.contains(&line))
                && terms.iter().all(|term| fits(entry, term))
        };
        let (archives, log) = self.0.split_at(self.0.len().saturating_sub(1));
        let archives = if selector.line.is_some() {
            &[]
        } else {
            archives
        };
        let search = |files: &[(&Rewrite, Vec<Entry<'a>>)]| {
            let mut found = Vec::new();
            for (file, entries) in files {
                let meant = entries.iter().filter(|e| !e.struck && is_meant(e));
                found.extend(meant.map(|entry| (entry.identity(), Cited::of(&file.name, entry))));
            }
            found
        };
        let mut found = search(log);
        if found.is_empty() {
            found = search(archives);
        }
        let (wanted, cited): (FxHashSet<_>, Vec<_>) = found.into_iter().unzip();
        if wanted.is_empty() && every().any(|entry| entry.struck && is_meant(entry)) {
            bail!("that entry is struck already");
        }
        ensure!(
            !wanted.is_empty(),
            "no entry matches, in the log or its archives"
        );
        let listed: Vec<String> = cited
            .iter()
            .take(MAX_LISTED)
            .map(Cited::to_string)
            .collect();
        ensure!(
            wanted.len() == 1 || selector.all,
            "{} match; add a date or words of the one you mean\n  {}",
            entry::count(cited.len()),
            listed.join("\n  ")
        );
        Ok(wanted)
    }
}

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
        let chosen = Selection::select(&files, selector)?;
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

    /// Has `record` put the chosen entry in the ledger, then takes it out of the
    /// log. If that is cut short the entry is in both places, and a second run finishes the move.
    pub fn promote(
        self,
        selector: &Selector,
        record: impl FnOnce(Decision) -> Result<Decision>,
    ) -> Result<Decision> {
        ensure!(
            !self.is_local(),
            "the ledger is shared and {} is yours alone; use `precept decide` for what the team should see",
            self.name()
        );
        let files = self.files();
        let chosen = Selection::select(&files, selector)?;
        let entry = chosen.entry().context("no entry matches")?;
        let removal = Rewrites::of(chosen.edited(edit::remove)?);
        removal.check()?;

        let text = entry.text();
        let (what, why) = entry::split_why(&text);
        let draft = Decision {
            title: what.strip_suffix('.').unwrap_or(what).to_owned(),
            reason: why.unwrap_or_default().to_owned(),
            date: entry.date.map(|date| date.to_string()).unwrap_or_default(),
            tags: entry.topic().into_iter().collect(),
            ..Decision::default()
        };
        let decision = record(draft)?;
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
