//! Where a deleted file or folder went.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Deletion, History};
use crate::sys::git::Id;
use crate::sys::relative::{extension, file_name, is_beneath};
use crate::tree::path_set::Entry;
use crate::tree::{Presence, Tree};

const MAX_HOPS: usize = 8;
/// How many files of a folder, and how many new files of a commit, are compared.
const SAMPLE: usize = 24;
/// The share of their lines that two files must have in common, as in git.
const LIKENESS: f64 = 0.5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    pub to: String,
    /// The content went there, and nowhere else.
    pub is_certain: bool,
}

pub fn trace(history: &History<'_>, tree: &Tree, gone: &Entry<Deletion>) -> Option<Move> {
    match gone.is_folder {
        true => trace_folder(history, tree, gone),
        false => trace_file(history, tree, gone),
    }
}

fn trace_file<'a>(
    history: &'a History<'_>,
    tree: &Tree,
    mut gone: &'a Entry<Deletion>,
) -> Option<Move> {
    let mut is_certain = true;
    for _ in 0..MAX_HOPS {
        let step = match gone.value {
            Some(commit) => committed_step(history, commit, &gone.path)?,
            None => uncommitted_step(history, tree, &gone.path)?,
        };
        is_certain &= step.is_certain;
        if tree.paths.get(&step.to).is_some() {
            return Some(Move { is_certain, ..step });
        }
        gone = history.deleted().get(&step.to)?;
    }
    None
}

fn committed_step(history: &History<'_>, commit: Id, path: &str) -> Option<Move> {
    let changes = history.changes_in(commit);
    let old = changes.iter().find(|change| change.path == path)?.old?;
    let has_same_name = |other: &str| file_name(other) == file_name(path);
    let mut added: Vec<(&str, Id)> = changes
        .iter()
        .filter(|change| change.old.is_none())
        .filter_map(|change| Some((change.path.as_str(), change.new?)))
        .filter(|(other, new)| {
            *new == old || has_same_name(other) || extension(other) == extension(path)
        })
        .collect();
    added.sort_by_cached_key(|(other, new)| {
        std::cmp::Reverse((*new == old, shared_ending(other, path)))
    });
    added.truncate(SAMPLE);
    if let [(to, new), rest @ ..] = added.as_slice()
        && *new == old
    {
        let rivals = |(other, new): &(&str, Id)| {
            *new == old && shared_ending(other, path) == shared_ending(to, path)
        };
        // Empty files are all alike.
        let is_blank = history
            .repository
            .text(old)
            .is_some_and(|text| text.trim().is_empty());
        return (has_same_name(to) || !is_blank).then(|| Move {
            to: (*to).to_owned(),
            is_certain: !rest.iter().any(rivals),
        });
    }
    let texts = added
        .iter()
        .map(|(to, new)| (*to, history.repository.text(*new)));
    choose(path, history.repository.text(old), texts)
}

fn uncommitted_step(history: &History<'_>, tree: &Tree, path: &str) -> Option<Move> {
    let is_new = |entry: &&Entry<Presence>| {
        entry.value == Presence::Uncommitted && extension(&entry.path) == extension(path)
    };
    let mut added: Vec<&str> = tree
        .paths
        .iter()
        .filter(is_new)
        .map(|new| &*new.path)
        .collect();
    added.sort_by_cached_key(|other| std::cmp::Reverse(shared_ending(other, path)));
    let texts = added.into_iter().take(SAMPLE).map(|to| (to, tree.read(to)));
    let old = history.text_at(history.head, path);
    choose(path, old.as_deref().map(str::to_owned), texts)
}

/// The new file that has the old one's content, or else its name.
fn choose<'a>(
    path: &str,
    old: Option<String>,
    added: impl Iterator<Item = (&'a str, Option<String>)>,
) -> Option<Move> {
    let (mut alike, mut namesake) = (Vec::new(), None);
    for (to, text) in added {
        if old
            .as_ref()
            .zip(text)
            .is_some_and(|(old, new)| are_alike(old, &new))
        {
            alike.push(to);
        } else if file_name(to) == file_name(path) {
            namesake = namesake.or(Some(to));
        }
    }
    let best = alike.first().copied().or(namesake)?;
    let rivals = |other: &&&str| shared_ending(other, path) == shared_ending(best, path);
    Some(Move {
        to: best.to_owned(),
        is_certain: alike.iter().filter(rivals).count() == 1,
    })
}

fn trace_folder(history: &History<'_>, tree: &Tree, gone: &Entry<Deletion>) -> Option<Move> {
    let went_with_it = |file: &&Entry<Deletion>| {
        !file.is_folder && file.value == gone.value && is_beneath(&file.path, &gone.path)
    };
    let files = history.deleted().iter().filter(went_with_it).take(SAMPLE);
    let mut votes: FxHashMap<String, usize> = FxHashMap::default();
    let (mut total, mut is_certain) = (0, true);
    for file in files {
        total += 1;
        if let Some(step) = trace_file(history, tree, file) {
            let folder = step.to.strip_suffix(&file.path[gone.path.len()..]);
            is_certain &= step.is_certain && folder.is_some();
            if let Some(folder) = folder {
                *votes.entry(folder.to_owned()).or_default() += 1;
            }
        }
    }
    is_certain &= votes.len() == 1;
    let (to, _) = votes.into_iter().find(|(_, count)| count * 2 > total)?;
    Some(Move { to, is_certain })
}

fn are_alike(old: &str, new: &str) -> bool {
    fn lines(text: &str) -> FxHashSet<&str> {
        text.lines()
            .map(str::trim)
            .filter(|line| line.len() > 2)
            .collect()
    }
    let (old, new) = (lines(old), lines(new));
    let shared = old.intersection(&new).count();
    shared > 0 && shared as f64 >= LIKENESS * old.len().max(new.len()) as f64
}

/// How many of their last names two paths share.
fn shared_ending(one: &str, other: &str) -> usize {
    let pairs = one.rsplit('/').zip(other.rsplit('/'));
    pairs.take_while(|(one, other)| one == other).count()
}
