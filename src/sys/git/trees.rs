//! The files that differ between two trees. Git's own diff parses every entry; this compares the
//! stored bytes, enters only the folders that differ, and passes over one that a partial clone lacks.

use std::cmp::Ordering;

use git2::{ObjectType, Odb, OdbObject};
use rustc_hash::FxHashMap;

use super::Id;

const MAX_DEPTH: usize = 64;
const MAX_KEPT_TREES: usize = 5000;
/// A crafted commit can repeat one folder without end.
const MAX_STEPS: usize = 2_000_000;
const ID_BYTES: usize = 20;

/// An id is `None` on the side that lacks the file.
pub struct Change {
    pub path: String,
    pub old: Option<Id>,
    pub new: Option<Id>,
    pub is_submodule: bool,
}

#[derive(Default)]
pub struct Differ {
    /// Going back in time, each old side is the new side of the next commit to touch that folder.
    kept: FxHashMap<Id, Vec<u8>>,
}

impl Differ {
    pub fn changes(&mut self, objects: &Odb, old: Option<Id>, new: Option<Id>) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut open = vec![(String::new(), old, new)];
        let mut steps = 0;
        while let Some((folder, old_id, new_id)) = open.pop().filter(|_| steps < MAX_STEPS) {
            let (Some(old), Some(new)) = (self.take(objects, old_id), self.take(objects, new_id))
            else {
                continue;
            };
            each_difference(&old, &new, |entry, old, new| {
                steps += 1;
                let path = format!("{folder}{}", String::from_utf8_lossy(entry.name));
                if !entry.is_folder() {
                    let is_submodule = entry.mode == b"160000";
                    changes.push(Change {
                        path,
                        old,
                        new,
                        is_submodule,
                    });
                } else if folder.matches('/').count() < MAX_DEPTH {
                    open.push((path + "/", old, new));
                }
            });
            if self.kept.len() == MAX_KEPT_TREES {
                self.kept.clear();
            }
            self.kept.extend(old_id.map(|id| (id, old)));
        }
        changes
    }

    /// A tree's bytes, which are none on a side that lacks the folder.
    fn take(&mut self, objects: &Odb, id: Option<Id>) -> Option<Vec<u8>> {
        let Some(id) = id else {
            return Some(Vec::new());
        };
        let read = || Some(objects.read(id).ok()?.data().to_vec());
        self.kept.remove(&id).or_else(read)
    }
}

/// The id of what `folder` has under `name`.
pub fn find(folder: OdbObject, name: &str) -> Option<Id> {
    let first = Entry::first(folder.data()).filter(|_| folder.kind() == ObjectType::Tree);
    let mut entries = std::iter::successors(first, |entry| Entry::first(entry.rest));
    Id::from_bytes(entries.find(|entry| entry.name == name.as_bytes())?.id).ok()
}

/// Stored as `mode name\0id`.
struct Entry<'a> {
    mode: &'a [u8],
    name: &'a [u8],
    id: &'a [u8],
    /// The entries that follow it.
    rest: &'a [u8],
}

impl<'a> Entry<'a> {
    fn first(tree: &'a [u8]) -> Option<Self> {
        let (head, rest) = tree.split_at(memchr::memchr(0, tree)?);
        let (mode, name) = head.split_at(head.iter().position(|byte| *byte == b' ')?);
        let (id, rest) = rest[1..].split_at_checked(ID_BYTES)?;
        Some(Self {
            mode,
            name: &name[1..],
            id,
            rest,
        })
    }

    fn is_folder(&self) -> bool {
        self.mode.ends_with(b"40000")
    }

    /// Git sorts a folder as if its name ended in a slash.
    fn order(&self, other: &Self) -> Ordering {
        let key = |entry: &Self| {
            entry
                .name
                .iter()
                .copied()
                .chain(entry.is_folder().then_some(b'/'))
        };
        key(self).cmp(key(other))
    }
}

fn each_difference(
    mut old: &[u8],
    mut new: &[u8],
    mut take: impl FnMut(&Entry, Option<Id>, Option<Id>),
) {
    loop {
        let mut one = Entry::first(old);
        if let Some(entry) = &one
            && let Some(rest) = new.strip_prefix(&old[..old.len() - entry.rest.len()])
        {
            (old, new) = (entry.rest, rest);
            continue;
        }
        let mut other = Entry::first(new);
        match one
            .as_ref()
            .zip(other.as_ref())
            .map(|(one, other)| one.order(other))
        {
            Some(Ordering::Less) => other = None,
            Some(Ordering::Greater) => one = None,
            _ => {}
        }
        let Some(entry) = one.as_ref().or(other.as_ref()) else {
            return;
        };
        let [was, is] = [&one, &other].map(|side| Id::from_bytes(side.as_ref()?.id).ok());
        if was != is {
            take(entry, was, is);
        }
        old = one.map_or(old, |entry| entry.rest);
        new = other.map_or(new, |entry| entry.rest);
    }
}
