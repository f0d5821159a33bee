//! The stores and instruction files of a commit, written to a temporary folder so that they can be opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashSet;
use tempfile::TempDir;

use super::change::Content;
use super::diff::{self, Diff, Target};
use super::rulebook::Rulebooks;
use super::violation::Violation;
use super::weakening;
use crate::store::project::STORE_NAMES;
use crate::store::{Enforce, Project, Store};
use crate::sys::git::Checkout;
use crate::sys::paths;
use crate::sys::relative::file_name;

const INSTRUCTIONS: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];
/// One document may import the next this many times.
const MAX_HOPS: usize = 5;

pub struct Snapshot {
    folder: TempDir,
    /// From the top of the work tree.
    files: Vec<(String, Content)>,
}

/// The folder that holds the store which `path` is in.
fn holder(path: &str) -> Option<&Path> {
    let is_store = |folder: &&Path| STORE_NAMES.iter().any(|name| folder.ends_with(name));
    Path::new(path).ancestors().skip(1).find(is_store)?.parent()
}

/// Whether a rule could come from this file.
pub fn may_hold_rules(path: &str) -> bool {
    holder(path).is_some() || path.ends_with(".md")
}

impl Snapshot {
    pub fn of(checkout: &Checkout, commit: &str) -> Result<Self> {
        let listing = checkout.run(["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let entries = listing.split_terminator('\0').filter_map(|entry| {
            let (header, path) = entry.split_once('\t')?;
            let id = header
                .rsplit(' ')
                .next()
                .filter(|_| header.starts_with("100"))?;
            may_hold_rules(path).then_some((path, id))
        });
        let is_read = |(path, _): &(&str, &str)| {
            holder(path).is_some()
                || INSTRUCTIONS.contains(&file_name(path))
                || path.contains(".claude/rules/")
        };
        let (mut wanted, mut rest): (Vec<_>, Vec<_>) = entries.partition(is_read);
        let mut snapshot = Self {
            folder: tempfile::tempdir()?,
            files: Vec::new(),
        };
        for _ in 0..MAX_HOPS {
            let blobs = diff::blobs(checkout, wanted.iter().map(|(_, id)| *id))?;
            let read = wanted
                .iter()
                .map(|(path, id)| ((*path).to_owned(), blobs[*id].clone()));
            snapshot.files.extend(read);
            // An import or a `Source` names a further document.
            let texts = blobs.values().filter_map(Content::as_text);
            let words = texts.flat_map(|text| {
                text.split(|sign: char| sign.is_whitespace() || "`\"@/()".contains(sign))
            });
            let named: FxHashSet<&str> = words
                .map(|word| word.trim_end_matches(['.', ',']))
                .collect();
            (wanted, rest) = rest
                .into_iter()
                .partition(|(path, _)| named.contains(file_name(path)));
        }
        let top = snapshot.top();
        fs_err::write(
            top.join(".git"),
            format!("gitdir: {}\n", checkout.git_dir.display()),
        )?;
        for (path, content) in &snapshot.files {
            if let (Ok(file), Some(text)) = (paths::inside(&top, path), content.as_text()) {
                fs_err::create_dir_all(file.parent().unwrap_or(&top))?;
                fs_err::write(file, text)?;
            }
        }
        Ok(snapshot)
    }

    pub fn top(&self) -> PathBuf {
        paths::real(self.folder.path())
    }

    /// Whether the work tree at `top` has all of its files as they are here.
    pub fn is_like(&self, top: &Path) -> bool {
        let mut files = self.files.iter();
        files.all(|(path, content)| Content::read(&top.join(path)) == *content)
    }

    /// The checks that the diff, which starts from this snapshot, removes or loosens. They are only
    /// warnings, or no rule could ever be retired.
    pub fn weakened_by(&self, diff: &Diff, project: &Project) -> Result<Vec<Violation>> {
        let states_rules =
            |path: &&str| holder(path).is_some() || self.files.iter().any(|(own, _)| own == path);
        let changed: Vec<&str> = diff.paths().filter(states_rules).collect();
        let (Target::Commit(to), Some(_)) = (&diff.to, changed.first()) else {
            return Ok(Vec::new());
        };
        let after = Self::of(diff.checkout, to)?;
        let folder = |path| Some((holder(path).or(Path::new(path).parent())?, path));
        let folders: BTreeMap<&Path, &str> =
            changed.iter().copied().rev().filter_map(folder).collect();
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for (folder, path) in folders {
            let stores = [self, &after].map(|own| own.store(folder));
            let [old, new] = stores
                .each_ref()
                .map(|own| Rulebooks::gather(own, None, [own.project.cwd.clone()]));
            let pairs = old.iter().zip(new.iter());
            for (file, violation) in pairs.flat_map(|(old, new)| weakening::between(old, new)) {
                let own =
                    paths::relative(&self.top(), file).filter(|own| changed.contains(&&**own));
                let place = project.display(&project.top().join(own.as_deref().unwrap_or(path)));
                if seen.insert((file.to_owned(), violation.id.clone())) {
                    found.push(Violation {
                        enforce: Enforce::Warn,
                        ..violation.at(&place, 1)
                    });
                }
            }
        }
        Ok(found)
    }

    /// The stores of a folder, given from the top of the work tree. The user's own is not among them.
    pub fn store(&self, folder: &Path) -> Store {
        let folder = paths::normalize(&self.top().join(folder));
        Store::open(Project::without_user_layer(&folder, None, None))
    }
}
