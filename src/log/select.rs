//! Finds the entries that a person means, in the log or its archives.

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::archived::Archives;
use super::entry::{self, Entry};
use super::logbook::Logbook;
use super::parse::{Log, archive_entries};
use super::rewrite::Rewrite;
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

/// The archives and then the log, each with its entries.
pub(super) struct Shelf<'a>(Vec<(&'a Rewrite, Vec<Entry<'a>>)>);

impl Logbook<'_> {
    /// The files that can hold an entry of this log, with the log's own last. An archive that
    /// cannot be read is passed over here; the prompt hook tells the user of it.
    pub(super) fn files(&self) -> Vec<Rewrite> {
        let root = &self.project.root;
        let archives = Archives::of(root).files;
        let shared = archives.iter().filter(|_| !self.is_local());
        let archives = shared.flat_map(|name| Rewrite::of(root, name));
        archives.chain([self.file.clone()]).collect()
    }
}

impl<'a> Shelf<'a> {
    /// The live entries that `selector` names, with every copy of each. The archives are searched
    /// only when the log has no match.
    pub fn select(files: &'a [Rewrite], selector: &Selector) -> Result<Self> {
        let entries_of = |(index, file): (usize, &'a Rewrite)| match index + 1 == files.len() {
            true => (file, Log::parse(&file.new).entries),
            false => (file, archive_entries(&file.new).collect()),
        };
        let mut shelf = Self(files.iter().enumerate().map(entries_of).collect());
        let wanted = shelf.matches(selector)?;
        for (_, entries) in &mut shelf.0 {
            entries.retain(|entry| !entry.struck && wanted.contains(&entry.identity()));
        }
        Ok(shelf)
    }

    /// The last of them.
    pub fn entry(&self) -> Option<&Entry<'a>> {
        self.0.iter().flat_map(|(_, entries)| entries).last()
    }

    pub fn cited(&self) -> Vec<Cited> {
        let cite = |(file, entries): &(&Rewrite, Vec<Entry<'_>>)| -> Vec<Cited> {
            entries
                .iter()
                .map(|entry| Cited::of(&file.name, entry))
                .collect()
        };
        self.0.iter().flat_map(cite).collect()
    }

    /// Every file, after `edit` has been applied to its entries.
    pub fn edited(&self, edit: fn(&str, &[Entry<'_>]) -> Result<String>) -> Result<Vec<Rewrite>> {
        let apply = |(file, entries): &(&Rewrite, Vec<Entry<'_>>)| {
            let mut file = (*file).clone();
            file.edit(|text| edit(text, entries))?;
            Ok(file)
        };
        self.0.iter().map(apply).collect()
    }

    fn matches(&self, selector: &Selector) -> Result<FxHashSet<entry::Identity<'a>>> {
        let terms: Vec<String> = (selector.terms.iter())
            .map(|term| crate::sys::text::one_line(term).to_lowercase())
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
