//! Judges an edit to an instruction file by the faults that it adds to the log, or makes worse.

use std::fmt::Write;
use std::path::Path;

use chrono::NaiveDate;
use rustc_hash::FxHashSet;

use super::correction::{self, Fault, Reworded};
use super::edit::FORM;
use crate::agent::instructions::{AGENTS_FILES, CLAUDE_FILES, LOCAL_FILE};
use crate::learnings::archives::Archives;
use crate::learnings::entry::{self, Entry, STRIKE};
use crate::learnings::{Log, archive_entries};
use crate::markdown::blocks;
use crate::store::Project;
use crate::sys::git::Repository;
use crate::sys::{clock, paths, text};

const MAX_SHOWN: usize = 5;
const MAX_TAGS_SHOWN: usize = 25;
const MAX_LINE_CHARS: usize = 1000;
/// Pairs of entries compared in one edit, in the search for each one's former self.
const MAX_COMPARISONS: usize = 5000;

/// Whether a file of this name can hold a log. It looks at the name alone.
pub fn is_instruction_file(path: &str) -> bool {
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default();
    let is_rule = || {
        let mut folders = parts.clone().zip(parts.clone().skip(1));
        name.ends_with(".md") && folders.any(|pair| pair == ("rules", ".claude"))
    };
    let known = [CLAUDE_FILES[0], AGENTS_FILES[0], LOCAL_FILE];
    known.iter().any(|own| own.eq_ignore_ascii_case(name)) || is_rule()
}

/// Why `file` may not go from `old` to `new`, if it may not.
pub fn judge(project: &Project, file: &Path, old: &str, new: &str) -> Option<String> {
    let log = Log::parse(new);
    let objections = objections(old, &log, clock::today, || earlier_texts(project, file));
    if objections.is_empty() {
        return None;
    }
    let mut reason = format!(
        "This edit was not made: it breaks the form of the Decisions & Learnings log in {}, which is `{FORM}`",
        project.display(file)
    );
    for Objection {
        line,
        faults,
        corrected,
    } in objections.iter().take(MAX_SHOWN)
    {
        let faults: Vec<String> = faults.iter().map(Fault::to_string).collect();
        let (faults, corrected) = (faults.join("; "), text::clip(corrected, MAX_LINE_CHARS));
        let _ = write!(reason, "\n\nLine {line}: {faults}. Corrected:\n{corrected}");
    }
    reason.push('\n');
    if objections.len() > MAX_SHOWN {
        reason.push_str("\nMore entries after these have faults too.");
    }
    let mut faults = objections.iter().flat_map(|own| &own.faults);
    if faults.any(|fault| matches!(fault, Fault::TooLong(_))) {
        reason.push_str("\nReword a shortened line so that it stands alone, and write the full text to the file that it links.");
    }
    let tags = tags_of(&Log::parse(old));
    let _ = match tags.len() {
        0 => write!(reason, "\nNo tags are in use yet."),
        count => write!(
            reason,
            "\nTags in use: {}.",
            tags[..count.min(MAX_TAGS_SHOWN)].join(", ")
        ),
    };
    Some(reason)
}

#[derive(Debug, PartialEq, Eq)]
pub struct Objection {
    pub line: usize,
    pub faults: Vec<Fault>,
    pub corrected: String,
}

/// The first few entries of `new` that are worse than in `old`. `elsewhere` gives the texts from
/// which an entry may have been moved. Neither it nor `today` is called unless it is needed.
pub fn objections(
    old: &str,
    new: &Log<'_>,
    today: impl FnOnce() -> NaiveDate,
    elsewhere: impl FnOnce() -> Vec<String>,
) -> Vec<Objection> {
    if !new.exists() {
        return Vec::new();
    }
    let old = Log::parse(old);
    let mut changed = only_in(new, &old);
    changed.retain(|entry| !entry.struck && !is_note(entry));
    if changed.is_empty() {
        return Vec::new();
    }
    let today = today();
    let reach = (MAX_COMPARISONS / changed.len()).max(2);
    let mut gone: Vec<Option<&Entry<'_>>> = only_in(&old, new).into_iter().map(Some).collect();
    let moved = std::cell::LazyCell::new(|| dated_bullets(&old, &elsewhere()));
    let tags = std::cell::LazyCell::new(|| tags_of(&old));
    let mut objections = Vec::new();
    for (index, entry) in changed.iter().enumerate() {
        let reworded = correction::without_worded_date(entry);
        let read = reading(entry, reworded.as_ref());
        let mut faults = correction::faults_of(&read, today);
        if faults.is_empty() {
            continue;
        }
        let middle = index * gone.len() / changed.len();
        let nearby = middle.saturating_sub(reach)..gone.len().min(middle + reach);
        let former = take_former(entry, &mut gone[nearby]);
        if let Some(former) = former {
            let reworded = correction::without_worded_date(former);
            let before = correction::faults_of(&reading(former, reworded.as_ref()), today);
            faults.retain(|fault| !before.iter().any(|old| fault.is_excused_by(old)));
        }
        if faults.is_empty() || moved.contains(&wording(entry.source)) {
            continue;
        }
        let when = reworded.as_ref().map(|own| own.when.as_str());
        objections.push(Objection {
            line: entry.line,
            corrected: correction::corrected(&read, when, &faults, (former, &tags), today),
            faults,
        });
        if objections.len() > MAX_SHOWN {
            break;
        }
    }
    objections
}

fn reading<'a>(entry: &Entry<'a>, reworded: Option<&'a Reworded>) -> Entry<'a> {
    match reworded {
        Some(Reworded { bullet, .. }) => {
            Entry::read(bullet, 0..bullet.len(), entry.line, entry.zone)
        }
        None => entry.clone(),
    }
}

/// The bullets of `log` that `other` lacks, in order.
fn only_in<'a>(log: &'a Log<'a>, other: &Log<'_>) -> Vec<&'a Entry<'a>> {
    let others = other.entries.iter().chain(&other.undated);
    let known: FxHashSet<&str> = others.map(|entry| entry.source.trim()).collect();
    let all = log.entries.iter().chain(&log.undated);
    let mut own: Vec<_> = all.filter(|e| !known.contains(e.source.trim())).collect();
    own.sort_by_key(|entry| entry.line);
    own
}

/// A bullet that is about the log rather than in it: "(none yet)", or a link to its archives.
fn is_note(entry: &Entry<'_>) -> bool {
    if entry.written_date.is_some() || entry.tag.is_some() || entry.chars() > entry::MAX_BODY_CHARS
    {
        return false;
    }
    let words = entry::kebab_case(entry.body);
    let vacant = [
        "none",
        "none-yet",
        "nothing-yet",
        "no-entries",
        "no-entries-yet",
        "empty",
        "",
    ];
    vacant.contains(&words.as_str())
        || (words.contains("docs-decisions")
            && (words.contains("archiv") || words.contains("older")))
}

fn tags_of(log: &Log<'_>) -> Vec<String> {
    let tags = log.topics().into_iter().map(|topic| topic.tag);
    tags.filter(|tag| tag.chars().count() <= correction::MAX_TAG_CHARS)
        .collect()
}

const COMPARED_CHARS: usize = 300;
/// On a scale where unrelated sentences score about 0.4 and equal ones 1.
const ALIKE: f64 = 0.7;
const SAME_DATE_AND_TAG: f64 = 0.5;

/// Takes from `gone` the entry that was edited into `entry`, if one was.
fn take_former<'a>(entry: &Entry<'_>, gone: &mut [Option<&'a Entry<'a>>]) -> Option<&'a Entry<'a>> {
    let start = text::clip(entry.body, COMPARED_CHARS);
    let likeness = |old: &Entry<'_>| {
        let same_head = old.written_date.is_some()
            && (old.written_date, old.topic()) == (entry.written_date, entry.topic());
        strsim::sorensen_dice(&start, &text::clip(old.body, COMPARED_CHARS))
            + if same_head { SAME_DATE_AND_TAG } else { 0.0 }
    };
    let scored = gone
        .iter_mut()
        .filter_map(|old| Some((likeness((*old)?), old)));
    let (score, best) = scored.max_by(|one, other| one.0.total_cmp(&other.0))?;
    best.take_if(|_| score >= ALIKE)
}

/// A bullet's words, whatever its marker, wrapping or striking.
fn wording(bullet: &str) -> String {
    text::one_line(
        &blocks::after_marker(bullet)
            .unwrap_or_default()
            .replace(STRIKE, ""),
    )
}

/// The wording of each dated bullet anywhere in these files.
fn dated_bullets(old: &Log<'_>, others: &[String]) -> FxHashSet<String> {
    let texts = others.iter().map(String::as_str).chain([old.text]);
    texts
        .flat_map(archive_entries)
        .map(|entry| wording(entry.source))
        .collect()
}

/// The archives, the root's other instruction files, and `file` as it was last committed: an
/// entry that one edit cut, the next may paste.
fn earlier_texts(project: &Project, file: &Path) -> Vec<String> {
    let archives = Archives::of(&project.root).files;
    let usual = CLAUDE_FILES
        .into_iter()
        .chain(AGENTS_FILES)
        .chain([LOCAL_FILE]);
    let read = |name| text::read_inside(&project.root, name);
    let committed = || {
        let checkout = project.checkout.as_ref()?;
        let name = paths::relative(&paths::real(&checkout.root), &paths::real(file))?;
        let repository = Repository::open(checkout, &checkout.root)?;
        repository.text(repository.id_at(repository.head()?, &name)?)
    };
    let names = usual.chain(archives.iter().map(String::as_str));
    names.filter_map(read).chain(committed()).collect()
}
