//! What a log is ready to lose: settled topics, bursts, long entries and finished quarters.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};

use super::{Entry, Log, Quarter};
use crate::store::config::Config;

const BURST_DAYS: i64 = 2;

/// Live entries on one tag or area, oldest first.
#[derive(Debug, Clone)]
pub struct Topic<'a> {
    pub tag: String,
    pub entries: Vec<&'a Entry<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ArchiveDue {
    /// For `log archive --cutoff`.
    pub cutoff: NaiveDate,
    pub entries: usize,
    /// The line of the first of them.
    pub line: usize,
}

/// The latest date that is no longer recent.
pub fn last_old_day(config: &Config, today: NaiveDate) -> NaiveDate {
    let age = Days::new(config.recent_days as u64);
    today.checked_sub_days(age).unwrap_or(NaiveDate::MIN)
}

/// The end of the last quarter that has no recent day.
pub fn usual_cutoff(config: &Config, today: NaiveDate) -> Option<NaiveDate> {
    Quarter::of(last_old_day(config, today).succ_opt()?).eve()
}

impl Log<'_> {
    /// The tags in use, the most used first.
    pub fn topics(&self) -> Vec<Topic<'_>> {
        self.grouped(|tag| tag)
    }

    /// Tags with `topic_cluster` live entries, none of them recent.
    pub fn ready_to_graduate(&self, config: &Config, today: NaiveDate) -> Vec<Topic<'_>> {
        let old = Some(last_old_day(config, today));
        let mut topics = self.topics();
        topics.retain(|topic| {
            topic.entries.len() >= config.topic_cluster
                && topic.entries.iter().all(|entry| entry.date <= old)
        });
        topics
    }

    /// Runs of `merge_cluster` or more live entries within two days on one area. A tag's area is
    /// its first word without a step number: `diff` and `diff-view` share one, as do `e2a` and `e3`.
    pub fn bursts(&self, config: &Config) -> Vec<Topic<'_>> {
        let mut bursts = Vec::new();
        for Topic { tag, entries } in self.grouped(area_of) {
            let mut rest = &entries[..];
            while let Some(first) = rest.first() {
                let within = rest.partition_point(|entry| {
                    let dates = entry.date.zip(first.date);
                    dates.is_some_and(|(date, first)| (date - first).num_days() <= BURST_DAYS)
                });
                let is_burst = within >= config.merge_cluster.max(2);
                if is_burst {
                    let (tag, entries) = (tag.clone(), rest[..within].to_vec());
                    bursts.push(Topic { tag, entries });
                }
                rest = &rest[if is_burst { within } else { 1 }..];
            }
        }
        bursts
    }

    /// Entries of more than `mega_entry_chars`.
    pub fn oversized(&self, config: &Config) -> impl Iterator<Item = &Entry<'_>> {
        let limit = config.mega_entry_chars;
        self.entries.iter().filter(move |e| e.chars() > limit)
    }

    /// `Some` once `archive_min_entries` entries belong to quarters that are over and not recent.
    pub fn archive_due(&self, config: &Config, today: NaiveDate) -> Option<ArchiveDue> {
        let cutoff = usual_cutoff(config, today)?;
        let mut due = self.dated_up_to(cutoff);
        let line = due.next()?.line;
        let entries = due.count() + 1;
        (entries >= config.archive_min_entries).then_some(ArchiveDue {
            cutoff,
            entries,
            line,
        })
    }

    /// The entries dated `last` or earlier.
    pub fn dated_up_to(&self, last: NaiveDate) -> impl Iterator<Item = &Entry<'_>> {
        let is_due = move |entry: &&Entry<'_>| entry.date.is_some_and(|date| date <= last);
        self.entries.iter().filter(is_due)
    }

    fn grouped(&self, name: impl Fn(String) -> String) -> Vec<Topic<'_>> {
        let mut groups: BTreeMap<String, Vec<&Entry<'_>>> = BTreeMap::new();
        for entry in &self.entries {
            if entry.is_live()
                && entry.date.is_some()
                && let Some(topic) = entry.topic()
            {
                groups.entry(name(topic)).or_default().push(entry);
            }
        }
        let mut topics = Vec::new();
        for (tag, mut entries) in groups {
            entries.sort_by_key(|entry| entry.date);
            topics.push(Topic { tag, entries });
        }
        topics.sort_by_key(|topic| std::cmp::Reverse(topic.entries.len()));
        topics
    }
}

fn area_of(tag: String) -> String {
    let word = tag.split('-').next().unwrap_or_default();
    // A step is `e2a` or `phase3`; the digits of `i18n`, `e2e` and `k8s` are part of the name.
    let unlettered = word.strip_suffix(['a', 'b', 'c', 'd']).unwrap_or(word);
    let stem = unlettered.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbered = !stem.is_empty() && stem.len() < unlettered.len();
    if numbered { stem } else { word }.to_owned()
}
