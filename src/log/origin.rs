//! Where a changed entry came from: the one that it was edited out of, or the file that it left.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::archived::Archives;
use super::entry::{Entry, STRIKE};
use super::outline;
use super::parse::{Log, archive_entries};
use crate::agent::instructions::{AGENTS_FILES, CLAUDE_FILES, LOCAL_FILE};
use crate::store::Project;
use crate::sys::git::Repository;
use crate::sys::{paths, text};

const COMPARED_CHARS: usize = 300;
/// On a scale where unrelated sentences score about 0.4 and equal ones 1.
const ALIKE: f64 = 0.7;
const SAME_DATE_AND_TAG: f64 = 0.5;

/// Takes from `gone` the entry that was edited into `entry`, if one was.
pub fn take_former<'a>(
    entry: &Entry<'_>,
    gone: &mut [Option<&'a Entry<'a>>],
) -> Option<&'a Entry<'a>> {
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
pub fn wording(bullet: &str) -> String {
    crate::sys::text::one_line(
        &outline::after_marker(bullet)
            .unwrap_or_default()
            .replace(STRIKE, ""),
    )
}

/// The wording of each dated bullet anywhere in these files.
pub fn dated_bullets(old: &Log<'_>, others: &[String]) -> FxHashSet<String> {
    let texts = others.iter().map(String::as_str).chain([old.text]);
    texts
        .flat_map(archive_entries)
        .map(|entry| wording(entry.source))
        .collect()
}

/// The archives, the root's other instruction files, and `file` as it was last committed: an
/// entry that one edit cut, the next may paste.
pub fn earlier_homes(project: &Project, file: &Path) -> Vec<String> {
    let archives = Archives::of(&project.root).files;
    let usual = CLAUDE_FILES
        .into_iter()
        .chain(AGENTS_FILES)
        .chain([LOCAL_FILE]);
    let read = |name| text::read(&paths::inside(&project.root, name).ok()?).ok()?;
    let committed = || {
        let checkout = project.checkout.as_ref()?;
        let name = paths::relative(&paths::real(&checkout.root), &paths::real(file))?;
        let repository = Repository::open(checkout, &checkout.root)?;
        repository.text(repository.id_at(repository.head()?, &name)?)
    };
    let names = usual.chain(archives.iter().map(String::as_str));
    names.filter_map(read).chain(committed()).collect()
}
