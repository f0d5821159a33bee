//! The changes that git has: staged, uncommitted, or in a range of commits.
//!
//! This runs the `git` program, which knows sparse indexes, partial clones and the temporary index of
//! `git commit -a`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::change::{Change, Content};
use crate::sys::git::{Checkout, Repository};
use crate::sys::text;

/// The new side of a diff.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Index,
    /// The work tree, with its untracked files.
    Disk,
    Commit(String),
}

/// Which files differ. Paths are from the top of the work tree.
pub struct Diff<'c> {
    pub checkout: &'c Checkout,
    /// A commit, or before the first one, the empty tree.
    pub from: String,
    pub to: Target,
    pairs: Vec<(Side, Side)>,
}

#[derive(Default)]
struct Side {
    path: String,
    /// Empty where there is no file, and for a file on disk.
    blob: String,
    is_file: bool,
}

impl<'c> Diff<'c> {
    pub fn from_head(checkout: &'c Checkout, to: Target) -> Result<Self> {
        let known = Repository::open(checkout, &checkout.root).and_then(|own| own.head());
        let from = match known {
            Some(head) => head.to_string(),
            None => match checkout.commit_id("HEAD")? {
                Some(head) => head,
                None => checkout.line(["hash-object", "-t", "tree", "--stdin"])?,
            },
        };
        Self::between(checkout, from, to)
    }

    /// What HEAD has added since it parted from a revision, or the same for a range `A..B`.
    /// Also gives the commit that the revision names.
    pub fn since(checkout: &'c Checkout, typed: &str) -> Result<(Self, String)> {
        let range = typed.split_once("...").or_else(|| typed.split_once(".."));
        let (from, to) = range.unwrap_or((typed, ""));
        let find = |revision: &str| {
            let found = checkout.commit_id(
                Some(revision)
                    .filter(|own| !own.is_empty())
                    .unwrap_or("HEAD"),
            )?;
            found.with_context(|| {
                format!("there is no commit \"{revision}\" here; in CI, fetch the whole history")
            })
        };
        let (from, to) = (find(from)?, find(to)?);
        let base = checkout.line(["merge-base", &from, &to]).ok().with_context(|| {
            format!("\"{typed}\" shares no history with what is checked out; in CI, fetch the whole history")
        })?;
        Ok((Self::between(checkout, base, Target::Commit(to))?, from))
    }

    pub fn between(checkout: &'c Checkout, from: String, to: Target) -> Result<Self> {
        let options = "diff --raw -z --find-renames --no-abbrev --no-relative --no-ext-diff --ignore-submodules=dirty";
        let sides = match &to {
            Target::Index => vec!["--cached", &from, "--"],
            Target::Disk => vec![&from, "--"],
            Target::Commit(to) => vec![&from, to, "--"],
        };
        let (listing, untracked) = std::thread::scope(|scope| {
            let others = || checkout.list(["ls-files", "-z", "--others", "--exclude-standard"]);
            let others = (to == Target::Disk).then(|| scope.spawn(others));
            let listing = checkout.run(options.split(' ').chain(sides));
            (listing, others.and_then(|thread| thread.join().ok()))
        });
        let mut pairs = pairs(&listing?);
        // Looking for renames gives a file in the work tree an id that git has not stored.
        for (_, new) in pairs
            .iter_mut()
            .filter(|(_, new)| new.is_file && to == Target::Disk)
        {
            new.blob.clear();
        }
        for path in untracked.transpose()?.unwrap_or_default() {
            let side = |is_file| Side {
                path: path.clone(),
                is_file,
                ..Side::default()
            };
            pairs.push((side(false), side(true)));
        }
        Ok(Self {
            checkout,
            from,
            to,
            pairs,
        })
    }

    /// A file that is renamed has both its paths here.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.pairs.iter().flat_map(|(old, new)| {
            let left = (old.path != new.path).then_some(old.path.as_str());
            left.into_iter().chain([new.path.as_str()])
        })
    }

    /// Reads both sides of the wanted files.
    pub fn changes(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Change>> {
        let pairs = self
            .pairs
            .iter()
            .filter(|(old, new)| is_wanted(&old.path) || is_wanted(&new.path));
        self.read(pairs.map(|(old, new)| (old, new)).collect(), is_wanted)
    }

    fn read(
        &self,
        pairs: Vec<(&Side, &Side)>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        let top = &self.checkout.root;
        let sides = pairs.iter().flat_map(|(old, new)| [old, new]);
        let stored = sides.filter(|side| side.is_file && !side.blob.is_empty());
        let blobs = blobs(self.checkout, stored.map(|side| side.blob.as_str()))?;
        let content = |side: &Side| match blobs.get(&side.blob) {
            Some(content) => content.clone(),
            None if side.is_file && !top.join(&side.path).is_symlink() => {
                Content::read(&top.join(&side.path))
            }
            None if side.blob.is_empty() && !side.is_file => Content::Absent,
            None => Content::Unknown,
        };
        let mut changes = Vec::new();
        for (old, new) in pairs {
            let is_renamed = old.path != new.path;
            if is_renamed && is_wanted(&old.path) {
                changes.push(Change::between(
                    top,
                    &old.path,
                    content(old),
                    Content::Absent,
                ));
            }
            if is_wanted(&new.path) {
                changes.push(
                    Change::between(top, &new.path, content(old), content(new)).renamed(is_renamed),
                );
            }
        }
        Ok(changes)
    }

    /// The changes that would take the diff back, to files that it has not created.
    pub fn undone(&self) -> Result<Vec<Change>> {
        let pairs = self.pairs.iter().filter(|(old, _)| old.is_file);
        self.read(pairs.map(|(old, new)| (new, old)).collect(), |_| true)
    }

    /// The same diff from the other side of a merge: one that is under way, or in a range, the latest
    /// that brings the default branch into another.
    pub fn other_sides(&self) -> Result<Vec<Self>> {
        let sides = match &self.to {
            Target::Commit(to) => Vec::from_iter(self.merged_default(to)),
            _ => {
                let heads = text::read(&self.checkout.git_dir.join("MERGE_HEAD"))
                    .ok()
                    .flatten();
                let heads = heads.unwrap_or_default();
                let is_id = |head: &&str| head.bytes().all(|digit| digit.is_ascii_hexdigit());
                heads
                    .split_whitespace()
                    .filter(is_id)
                    .map(str::to_owned)
                    .collect()
            }
        };
        let diff = |side| Self::between(self.checkout, side, self.to.clone());
        sides.into_iter().map(diff).collect()
    }

    fn merged_default(&self, to: &str) -> Option<String> {
        let repository = Repository::open(self.checkout, &self.checkout.root)?;
        let (_, tip) = repository.default_branch()?;
        let range = format!("{}..{to}", self.from);
        let merges = self
            .checkout
            .run([
                "rev-list",
                "--first-parent",
                "--merges",
                "--parents",
                &range,
            ])
            .ok()?;
        let is_in_default = |id: &str| id.parse().is_ok_and(|id| repository.leads_to(id, tip));
        merges
            .lines()
            .find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
                [merge, _, other] if is_in_default(other) && !is_in_default(merge) => {
                    Some(other.to_owned())
                }
                _ => None,
            })
    }
}

/// Reads `:mode mode blob blob status NUL path NUL [path NUL]`.
fn pairs(listing: &str) -> Vec<(Side, Side)> {
    let mut fields = listing.split('\0');
    let mut next = || {
        let header: Vec<&str> = fields.next()?.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old_blob, new_blob, status] = header[..] else {
            return None;
        };
        let old_path = fields.next()?;
        let new_path = if status.starts_with(['R', 'C']) {
            fields.next()?
        } else {
            old_path
        };
        let side = |path: &str, mode: &str, blob: &str| Side {
            path: path.to_owned(),
            blob: if mode == "000000" {
                String::new()
            } else {
                blob.to_owned()
            },
            is_file: mode.starts_with("100"),
        };
        Some((
            side(old_path, old_mode, old_blob),
            side(new_path, new_mode, new_blob),
        ))
    };
    std::iter::from_fn(&mut next).collect()
}

/// The content of the files with these ids.
pub(super) fn blobs<'a>(
    checkout: &Checkout,
    ids: impl Iterator<Item = &'a str>,
) -> Result<FxHashMap<String, Content>> {
    let stored = ids.filter(|id| id.bytes().any(|digit| digit != b'0'));
    let wanted: String = stored.flat_map(|id| [id, "\n"]).collect();
    let mut blobs = FxHashMap::default();
    if wanted.is_empty() {
        return Ok(blobs);
    }
    let mut git = checkout
        .command()
        .args(["cat-file", "--batch"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot run git")?;
    let (mut input, output) = git
        .stdin
        .take()
        .zip(git.stdout.take())
        .context("cannot talk to git")?;
    let asking = std::thread::spawn(move || input.write_all(wanted.as_bytes()));
    let (mut output, mut header) = (BufReader::new(output), String::new());
    while output.read_line(&mut header)? > 0 {
        let [id, _, size] = header.split_whitespace().collect::<Vec<_>>()[..] else {
            anyhow::bail!("git cannot read a file: {}", header.trim())
        };
        let (size, mut bytes) = (size.parse::<u64>()?, Vec::new());
        let kept = output
            .by_ref()
            .take(size.min(text::MAX_FILE_BYTES + 1))
            .read_to_end(&mut bytes)?;
        std::io::copy(
            &mut output.by_ref().take(size + 1 - kept as u64),
            &mut std::io::sink(),
        )?;
        blobs.insert(id.to_owned(), Content::of(&bytes));
        header.clear();
    }
    ensure!(
        git.wait()?.success() && asking.join().is_ok(),
        "git could not read the changed files"
    );
    Ok(blobs)
}
