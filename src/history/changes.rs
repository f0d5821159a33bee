//! The files that differ between two commits. Git's own diff visits every file; this enters only
//! the folders that differ, and passes over one that a partial clone lacks.

use git2::{Commit, ObjectType, Oid, Repository, Tree, TreeEntry};
use rustc_hash::FxHashMap;

use crate::tree::subtree;

const MAX_DEPTH: usize = 64;
const MAX_SPARE_TREES: usize = 5000;
/// A crafted commit can repeat one folder without end.
const MAX_FOLDERS: usize = 200_000;

/// An id is `None` on the side that lacks the file.
pub struct Change {
    pub path: String,
    pub old: Option<Oid>,
    pub new: Option<Oid>,
}

pub struct Differ<'a> {
    repository: &'a Repository,
    /// Going back in time, each old side is the new side of some earlier commit.
    spare: FxHashMap<Oid, Tree<'a>>,
}

impl<'a> Differ<'a> {
    pub fn new(repository: &'a Repository) -> Self {
        Self {
            repository,
            spare: FxHashMap::default(),
        }
    }

    /// What `commit` changed beneath `prefix`.
    pub fn changes_in(&mut self, commit: &Commit<'a>, prefix: &str) -> Vec<Change> {
        let id = |commit: &Commit<'a>| match prefix {
            "" => Some(commit.tree_id()),
            _ => subtree(self.repository, commit, prefix).map(|tree| tree.id()),
        };
        let Some(new) = id(commit) else {
            return Vec::new();
        };
        let old = commit.parent(0).ok().and_then(|parent| id(&parent));
        self.changes_between(old, Some(new))
    }

    pub fn changes_between(&mut self, old: Option<Oid>, new: Option<Oid>) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut open = vec![(String::new(), old, new)];
        for _ in 0..MAX_FOLDERS {
            let Some((folder, old, new)) = open.pop() else {
                break;
            };
            let (Ok(old), Ok(new)) = (self.take(old), self.take(new)) else {
                continue;
            };
            each_difference(old.as_ref(), new.as_ref(), |entry, old, new| {
                let path = format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
                if entry.kind() != Some(ObjectType::Tree) {
                    changes.push(Change { path, old, new });
                } else if folder.matches('/').count() < MAX_DEPTH {
                    open.push((path + "/", old, new));
                }
            });
            if self.spare.len() == MAX_SPARE_TREES {
                self.spare.clear();
            }
            self.spare.extend(old.map(|tree| (tree.id(), tree)));
        }
        changes
    }

    fn take(&mut self, id: Option<Oid>) -> Result<Option<Tree<'a>>, git2::Error> {
        let find = |id| {
            self.spare
                .remove(&id)
                .map_or_else(|| self.repository.find_tree(id), Ok)
        };
        id.map(find).transpose()
    }
}

fn each_difference(
    old: Option<&Tree<'_>>,
    new: Option<&Tree<'_>>,
    mut take: impl FnMut(&TreeEntry<'_>, Option<Oid>, Option<Oid>),
) {
    let mut olds = old.into_iter().flatten().peekable();
    let mut news = new.into_iter().flatten().peekable();
    loop {
        let order = olds.peek().zip(news.peek()).map(|(old, new)| old.cmp(new));
        let (old, new) = match order {
            Some(std::cmp::Ordering::Less) => (olds.next(), None),
            Some(std::cmp::Ordering::Greater) => (None, news.next()),
            _ => (olds.next(), news.next()),
        };
        let Some(entry) = old.as_ref().or(new.as_ref()) else {
            return;
        };
        let [old, new] = [&old, &new].map(|side| side.as_ref().map(TreeEntry::id));
        if old != new {
            take(entry, old, new);
        }
    }
}
