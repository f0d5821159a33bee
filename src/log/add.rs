//! Starts a log, and adds an entry from what somebody typed.

use anyhow::{Result, bail, ensure};
use chrono::NaiveDate;
use serde::Serialize;

use super::correction::{self, MAX_TAG_CHARS};
use super::edit;
use super::logbook::Logbook;
use super::privacy;
use super::rewrite::Rewrite;
use crate::agent::instructions::{self, CLAUDE_FILES, LOCAL_FILE};
use crate::learnings::archives::ARCHIVE_FOLDER;
use crate::learnings::entry::{self, Entry, MAX_BODY_CHARS};
use crate::learnings::{Log, Quarter, archive_entries};
use crate::store::config::Config;
use crate::sys::text::clean_line;

#[derive(Debug, Serialize)]
pub struct Added {
    /// Where the entry is, which for one that was there already may be an archive.
    pub file: String,
    pub entry: String,
    /// False when it was there already.
    pub added: bool,
}

impl Logbook<'_> {
    /// Adds the log's sections. Returns whether they were missing.
    pub fn init(self, config: &Config) -> Result<bool> {
        let file = self.with_log(config)?;
        let changed = file.is_change();
        self.save([file])?;
        Ok(changed)
    }

    /// Adds an entry, starting the log if there is none. The same entry twice is not doubled.
    pub fn add(self, draft: &Draft, config: &Config) -> Result<Added> {
        let mut file = self.with_log(config)?;
        let added = self.add_to(&mut file, draft)?;
        if added.added {
            self.save([file])?;
        }
        Ok(added)
    }

    pub(super) fn add_to(&self, file: &mut Rewrite, draft: &Draft) -> Result<Added> {
        let entry = draft.line();
        let mut holder = (Log::parse(&file.new).entries.iter())
            .any(|entry| draft.is_said_by(entry))
            .then(|| file.name.clone());
        if !self.is_local() {
            privacy::ensure_shareable(&entry)?;
            let quarter = Quarter::of(draft.date);
            if archive_entries(&self.archive_text(quarter)).any(|entry| draft.is_said_by(&entry)) {
                holder.get_or_insert(quarter.file());
            }
        }
        let added = holder.is_none();
        if added {
            file.edit(|text| edit::add(&Log::parse(text), draft.date, &entry))?;
        }
        let file = holder.unwrap_or_else(|| file.name.clone());
        Ok(Added { file, entry, added })
    }

    pub(super) fn with_log(&self, config: &Config) -> Result<Rewrite> {
        let mut file = self.file.clone();
        if file.new.is_empty() && [CLAUDE_FILES[0], LOCAL_FILE].contains(&self.name()) {
            file.new = instructions::preamble(&self.project.root);
        }
        file.edit(|text| edit::with_log(text, config.recent_days))?;
        Ok(file)
    }
}

#[derive(Debug, Clone)]
pub struct Draft {
    pub date: NaiveDate,
    pub tag: String,
    pub body: String,
}

impl Draft {
    /// An entry that the lint would pass, or the reason why there can be none.
    pub fn new(
        (date, today): (NaiveDate, NaiveDate),
        tag: &str,
        what: &str,
        why: Option<&str>,
        see: Option<&str>,
    ) -> Result<Self> {
        if let Some(fault) = correction::date_fault(date, today) {
            bail!("{fault}");
        }
        let tag = entry::kebab_case(&clean_line(tag));
        ensure!(
            tag.contains(char::is_alphanumeric) && tag.chars().count() <= MAX_TAG_CHARS,
            "the tag must be a word or two, such as `build`; it goes before the text"
        );
        let mut body = clean_line(what);
        ensure!(!body.is_empty(), "the entry has no text");
        if let Some(why) = why.map(clean_line).filter(|why| !why.is_empty()) {
            let why = why.strip_prefix("Why:").unwrap_or(&why).trim_start();
            body = format!("{} Why: {}", sentence(&body), sentence(why));
        }
        if let Some(see) = see.map(clean_line).filter(|see| !see.is_empty()) {
            body = format!("{body} [see → {see}]");
        }
        let chars = body.chars().count();
        ensure!(
            chars <= MAX_BODY_CHARS,
            "the entry is {chars} characters, over the limit of {MAX_BODY_CHARS}; \
             shorten it, and link the detail with `--see {}`",
            detail_file(date, &tag)
        );
        Ok(Self { date, tag, body })
    }

    pub fn line(&self) -> String {
        format!("- {} — **{}** — {}", self.date, self.tag, self.body)
    }

    /// Whether `entry` is this one, and still stands.
    fn is_said_by(&self, entry: &Entry<'_>) -> bool {
        entry.date == Some(self.date)
            && !entry.struck
            && entry.topic().as_ref() == Some(&self.tag)
            && entry.text() == self.body
    }
}

/// Where the detail of a long entry goes.
pub fn detail_file(date: NaiveDate, tag: &str) -> String {
    format!("{}/{date}-{tag}.md", ARCHIVE_FOLDER)
}

fn sentence(text: &str) -> String {
    let ended = text.ends_with(['.', '!', '?', '…', '。', '！', '？']);
    format!("{text}{}", if ended { "" } else { "." })
}
