//! The changes that can be made to a log, each from old text to new. None touches the disk.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use chrono::NaiveDate;
use rustc_hash::{FxHashMap, FxHashSet};

use super::splice::{Splice, at_margin, blank_line, ends_in_text, margin};
use crate::learnings::entry::{self, Entry, MAX_BODY_CHARS, STRIKE};
use crate::learnings::{Log, Quarter, Section, Teaser, Zone, archive_entries};
use crate::markdown::blocks::{self, Kind};

pub const FORM: &str = "- YYYY-MM-DD — **topic-tag** — what. Why: reason.";

/// `text` with a log at its end, unless it has one to add to.
pub fn with_log(text: &str, recent_days: usize) -> Result<String> {
    let log = Log::parse(text);
    if section_for(&log, Zone::Recent).is_some() {
        return Ok(text.to_owned());
    }
    let mut section = format!(
        "## Decisions & Learnings (Recent — last {recent_days} days)\n\n\
         When a decision is made or reversed, or something takes time to find out, log it with \
         `precept log add TAG 'what' --why 'reason'` (add `--local` if it is true of one machine only). \
         An entry is `{FORM}`, within {MAX_BODY_CHARS} characters.\n\n"
    );
    let at = log.sections.first().map_or(text.len(), |s| s.span.start);
    if !log.exists() {
        section.push_str("## Historic\n");
    }
    let mut splice = Splice::of(text);
    if ends_in_text(&text[..at]) {
        splice.insert(at, "\n");
    }
    splice.insert(at, &section);
    splice.apply()
}

/// The log with `line` among its recent entries, in the order that they keep.
pub fn add(log: &Log<'_>, date: NaiveDate, line: &str) -> Result<String> {
    let section =
        section_for(log, Zone::Recent).context("there is no Decisions & Learnings section")?;
    let mut splice = Splice::of(log.text);
    place(&mut splice, log, section, vec![(Some(date), line)]);
    splice.apply()
}

/// `text` with the first paragraph of each of `entries` struck through.
pub fn strike(text: &str, entries: &[Entry<'_>]) -> Result<String> {
    let mut splice = Splice::of(text);
    for entry in entries.iter().filter(|entry| !entry.struck) {
        let (before, rest) = entry.source.split_at(blocks::content_start(entry.source));
        let (paragraph, after) = rest.split_at(blocks::paragraph_length(rest));
        let struck = format!("{before}{STRIKE}{paragraph}{STRIKE}{after}");
        splice.replace(entry.span.clone(), struck);
    }
    splice.apply()
}

pub fn remove(text: &str, entries: &[Entry<'_>]) -> Result<String> {
    let mut splice = Splice::of(text);
    for entry in entries {
        splice.remove(entry.span.clone());
    }
    splice.apply()
}

/// The log with `entries` moved under Historic, which is created if need be.
pub fn age(log: &Log<'_>, entries: &[Entry<'_>]) -> Result<String> {
    let mut splice = Splice::of(log.text);
    for entry in entries {
        splice.remove(entry.span.clone());
    }
    if let Some(historic) = section_for(log, Zone::Historic) {
        let moved = entries.iter().map(|entry| (entry.date, entry.source));
        place(&mut splice, log, historic, moved.collect());
    } else if let Some((recent, last)) = section_for(log, Zone::Recent).zip(log.sections.last())
        && !entries.is_empty()
    {
        let at = content_end(log, last);
        splice.insert(at, &format!("\n{} Historic\n\n", "#".repeat(recent.level)));
        for entry in entries {
            splice.insert(at, &at_margin(entry.source, ""));
        }
    }
    splice.apply()
}

/// The log without `entries`, and with a teaser for each of their quarters.
pub fn leave_teasers(log: &Log<'_>, entries: &[Entry<'_>]) -> Result<String> {
    let mut splice = Splice::of(log.text);
    let mut counts: BTreeMap<Quarter, usize> = BTreeMap::new();
    for entry in entries {
        splice.remove(entry.span.clone());
        let date = entry.date.context("an entry has no date")?;
        *counts.entry(Quarter::of(date)).or_default() += 1;
    }
    let teasers: Vec<String> = (counts.into_iter().rev())
        .map(|(quarter, count)| teaser(quarter, count))
        .collect();
    let section = section_for(log, Zone::Historic).or_else(|| section_for(log, Zone::Recent));
    if let Some(section) = section.filter(|_| !teasers.is_empty()) {
        append(
            &mut splice,
            log,
            section,
            teasers.iter().map(String::as_str),
        );
    }
    splice.apply()
}

/// The teasers of each quarter that has several.
pub fn repeated_teasers<'a>(log: &'a Log<'_>) -> Vec<Vec<&'a Teaser>> {
    let mut groups: BTreeMap<Quarter, Vec<&Teaser>> = BTreeMap::new();
    for teaser in log.teasers.iter().filter(|teaser| teaser.count.is_some()) {
        groups.entry(teaser.quarter).or_default().push(teaser);
    }
    groups.into_values().filter(|own| own.len() > 1).collect()
}

/// The log with one teaser a quarter.
pub fn fold_teasers(log: &Log<'_>) -> Result<String> {
    let mut splice = Splice::of(log.text);
    for group in repeated_teasers(log) {
        let counts = group.iter().filter_map(|teaser| teaser.count);
        let folded = teaser(group[0].quarter, counts.fold(0, usize::saturating_add));
        let first = group[0].span.clone();
        splice.insert(first.start, &at_margin(&folded, margin(&log.text[first])));
        for teaser in group {
            splice.remove(teaser.span.clone());
        }
    }
    splice.apply()
}

/// The entries that repeat an earlier one word for word.
pub fn repeats<'a>(log: &Log<'a>) -> Vec<Entry<'a>> {
    let mut seen = FxHashSet::default();
    let is_repeat = |entry: &&Entry<'_>| !seen.insert(entry.source.trim().to_owned());
    log.entries.iter().filter(is_repeat).cloned().collect()
}

/// The archive of `quarter` with `entries` in it. One that is there already, as it is after an
/// interrupted run, is not added again; if it has been struck since, its copy follows suit.
pub fn add_to_archive(archive: &str, quarter: Quarter, entries: &[Entry<'_>]) -> Result<String> {
    let mut splice = Splice::of(archive);
    let mut copies: FxHashMap<_, Vec<Entry<'_>>> = FxHashMap::default();
    for copy in archive_entries(archive) {
        copies
            .entry((copy.identity(), copy.struck))
            .or_default()
            .push(copy);
    }
    let mut fresh = Vec::new();
    for entry in entries {
        let mut take = |struck| copies.get_mut(&(entry.identity(), struck))?.pop();
        match take(entry.struck).or_else(|| take(false)) {
            Some(copy) if entry.struck && !copy.struck => {
                splice.insert(
                    copy.span.start,
                    &at_margin(entry.source, margin(copy.source)),
                );
                splice.remove(copy.span);
            }
            Some(_) => {}
            None => fresh.push(at_margin(entry.source, "")),
        }
    }
    let ends_in_list = (blocks::of(archive).last())
        .is_some_and(|block| block.kind == Kind::Bullet && block.span.end == archive.len());
    if archive.trim().is_empty() {
        let title = format!("# Archived Decisions & Learnings — {quarter}");
        let intro = "Moved out of the log. Strike an entry that no longer holds.";
        splice.insert(archive.len(), &format!("{title}\n\n{intro}\n\n"));
    } else if !fresh.is_empty() && !ends_in_list && ends_in_text(archive) {
        splice.insert(archive.len(), "\n");
    }
    for entry in fresh {
        splice.insert(archive.len(), &entry);
    }
    splice.apply()
}

fn teaser(quarter: Quarter, count: usize) -> String {
    let (entries, file) = (entry::count(count), quarter.file());
    format!("- {quarter} — **archived** — {entries} → {file}.")
}

/// The section of `zone` that takes new bullets: the first with entries, else the innermost.
fn section_for<'a>(log: &'a Log<'_>, zone: Zone) -> Option<&'a Section> {
    let own = (log.sections.iter()).filter(move |section| section.zone == zone && !section.loose);
    (own.clone()
        .find(|section| !log.entries_in(section).is_empty()))
    .or_else(|| own.min_by_key(|section| std::cmp::Reverse(section.level)))
}

/// Merges `bullets` into `section` by date: newest first, unless the log runs the other way.
fn place(
    splice: &mut Splice<'_>,
    log: &Log<'_>,
    section: &Section,
    mut bullets: Vec<(Option<NaiveDate>, &str)>,
) {
    let present = log.entries_in(section);
    let ascending = [present, &log.entries].into_iter().find_map(is_ascending) == Some(true);
    match ascending {
        true => bullets.sort_by_key(|(date, _)| *date),
        false => bullets.sort_by_key(|(date, _)| std::cmp::Reverse(*date)),
    }
    let Some(last) = present.last() else {
        let bullets = bullets.into_iter().map(|(_, bullet)| bullet);
        return match log
            .teasers
            .iter()
            .find(|t| section.span.contains(&t.span.start))
        {
            Some(teaser) => bullets.for_each(|bullet| {
                let margin = margin(&log.text[teaser.span.clone()]);
                splice.insert(teaser.span.start, &at_margin(bullet, margin));
            }),
            None => append(splice, log, section, bullets),
        };
    };
    let mut following = present.iter().peekable();
    for (date, bullet) in bullets {
        let precedes = |entry: &&Entry<'_>| (entry.date <= date) == ascending;
        while following.next_if(precedes).is_some() {}
        let (at, neighbour) = match following.peek() {
            Some(next) => (next.span.start, next.source),
            None => (last.span.end, last.source),
        };
        splice.insert(at, &at_margin(bullet, margin(neighbour)));
    }
}

/// Whether more neighbours rise than fall. `None` if they give no sign.
fn is_ascending(entries: &[Entry<'_>]) -> Option<bool> {
    let step = |pair: &[Entry<'_>]| Some(pair[1].date?.cmp(&pair[0].date?) as i64);
    let trend: i64 = entries.windows(2).filter_map(step).sum();
    (trend != 0).then_some(trend > 0)
}

/// Puts `bullets` after the last bullet of `section`, or else after its prose.
fn append<'a>(
    splice: &mut Splice<'_>,
    log: &Log<'_>,
    section: &Section,
    bullets: impl ExactSizeIterator<Item = &'a str>,
) {
    if bullets.len() == 0 {
        return;
    }
    let spans = (log.entries.iter().chain(&log.undated).map(|e| &e.span))
        .chain(log.teasers.iter().map(|teaser| &teaser.span));
    let last = (spans.filter(|span| section.span.contains(&span.start))).max_by_key(|s| s.end);
    let mut at = last.map_or_else(|| content_end(log, section), |span| span.end);
    let margin = last.map_or("", |span| margin(&log.text[span.clone()]));
    if last.is_none() {
        // A list that was emptied left a blank line on each side of its place.
        let gap = blank_line(&log.text[at..]);
        match blank_line(&log.text[at + gap..]) {
            0 => splice.insert(at, "\n"),
            _ => at += gap,
        }
    }
    for bullet in bullets {
        splice.insert(at, &at_margin(bullet, margin));
    }
}

/// Where `section` ends, before the blank lines and the rule that part it from the next.
fn content_end(log: &Log<'_>, section: &Section) -> usize {
    let body = &log.text[section.body_start..section.span.end];
    let mut end = section.span.end;
    for line in body.split_inclusive('\n').rev() {
        if !line.trim().is_empty() && !blocks::is_rule(line.trim_end()) {
            break;
        }
        end -= line.len();
    }
    end
}
