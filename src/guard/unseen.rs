//! What scripts, generators and MCP tools write, which no call spells out.
//!
//! The hooks note when such a call runs. Before a commit and at the end of a turn, the files that
//! changed at those times go through the content checks. A file that changed at any other time is
//! someone else's work, and so is what was already wrong in a file before the turn's first such call.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::changed;
use super::diff::{Diff, Target};
use super::engine::Guard;
use super::rulebook::{Guards, Rulebooks};
use super::rules::progress::{self, Step};
use super::sweep::Checks;
use super::violation::{Check, Violation};
use crate::shell::{Command, effects};
use crate::state::State;
use crate::state::memory::{Memory, Record};
use crate::store::{Project, Store};
use crate::sys::git::Checkout;
use crate::sys::{self, files};

/// A call that is refused never ends, so only the latest are kept.
const MAX_UNFINISHED: usize = 16;
/// Beyond this many, runs are joined.
const MAX_RUNS: usize = 128;
/// The violations of at most so many uncommitted files are counted before a turn's first run.
const MAX_COUNTED: usize = 500;
const STILL_RUNNING: i64 = i64::MAX;

/// One conversation's. Times are those of `Memory::file_time`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Unseen {
    runs: Vec<Run>,
    /// Files that are to be checked whenever they last changed.
    files: BTreeSet<Written>,
    /// The `Violation::key` of all that has been let through, which is not raised a second time.
    accepted: BTreeSet<u64>,
    /// The work trees whose uncommitted violations have been counted in this turn. `None` until a turn starts.
    counted: Option<BTreeSet<PathBuf>>,
    /// How many of those there were, by work tree and `place`.
    earlier: BTreeMap<PathBuf, BTreeMap<u64, usize>>,
    /// The `place` of all that a turn has been held for.
    raised: BTreeSet<u64>,
}

impl Record for Unseen {
    const NAME: &str = "unseen";
}

/// One call, in one work tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Run {
    call: u64,
    agent: u64,
    top: PathBuf,
    start: i64,
    /// `None` until the call has ended.
    end: Option<i64>,
    /// It ran a `Require`, whose edits end no success.
    is_required: bool,
    /// The commit that was checked out, if the call goes on to make another.
    head: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Written {
    agent: u64,
    top: PathBuf,
    /// A hash of its path.
    file: u64,
    /// A turn has been held for it, so only a commit has to look again.
    is_raised: bool,
}

impl Run {
    fn is_open(&self, call: u64) -> bool {
        self.call == call && self.end.is_none_or(|end| end == STILL_RUNNING)
    }

    fn covers(&self, time: i64) -> bool {
        self.end
            .is_some_and(|end| (self.start..=end).contains(&time))
    }
}

fn changed_at(file: &Path) -> Option<i64> {
    Some(files::changed_at(&file.symlink_metadata().ok()?))
}

/// Stands for a violation's check, topic and file, which outlast a formatter.
fn place(violation: &Violation) -> u64 {
    violation.key() ^ sys::hash(&violation.file)
}

/// Whether a shell line may write what it does not spell out. What git brings from other commits or
/// from the stash is not the agent's writing.
pub fn may_be_written_by(call: &Call) -> bool {
    let is_own_work = |command: &Command| {
        !matches!(command.program(), "git" | "gh")
            || command.arguments().subcommand() == Some("apply")
            || !effects::of(command).is_empty()
    };
    let script = &call.line().script;
    (script.unseen_writers().any(is_own_work) || script.unread().is_some())
        && call.commands("git", "stash").is_empty()
}

/// The calls of one agent.
pub struct Tracker<'m> {
    pub home: &'m Store,
    pub state: &'m State,
    /// The conversation's.
    pub memory: Memory,
    pub agent: u64,
}

/// When the files are checked.
#[derive(Clone, Copy)]
pub enum Moment<'a> {
    /// Before a command in these rulebooks' work trees: what any agent wrote there.
    Command(&'a Rulebooks<'a>),
    /// What this agent wrote anywhere.
    EndOfTurn,
}

#[derive(Default)]
pub struct Review {
    pub violations: Vec<Violation>,
    /// What the writes mean for `Progress`, each with the agent that made it.
    pub steps: Vec<(u64, Step)>,
    /// Why some of it could not be checked.
    pub skipped: Option<String>,
}

fn checkouts<'b>(books: &'b Rulebooks) -> BTreeMap<&'b Path, &'b Project> {
    let projects = books.iter().map(|book| &book.store().project);
    let in_git = projects.filter(|project| project.checkout.is_some());
    in_git.map(|project| (project.top(), project)).collect()
}

impl Guards<'_> {
    fn reads_content(&self) -> bool {
        let reads = |guard: &Guard| {
            !guard.index.is_empty() || guard.rules.iter().any(|rule| rule.reads_text())
        };
        self.all.iter().any(reads)
    }
}

impl Tracker<'_> {
    /// The user may have changed files since the last turn.
    pub fn start_turn(&self) {
        self.memory
            .update(|unseen: &mut Unseen| unseen.counted = Some(BTreeSet::new()));
    }

    /// Notes that the call with this `id`, which may write unseen, starts.
    pub fn start(&self, id: u64, call: &Call, books: &Rulebooks, guards: &Guards) {
        let checkouts = checkouts(books);
        let Some(start) = (!checkouts.is_empty())
            .then(|| self.memory.file_time())
            .flatten()
        else {
            return;
        };
        let (commits, is_required) = (call.commits(), guards.runs_required(call));
        let run = |(top, project): (&Path, &Project)| Run {
            call: id,
            agent: self.agent,
            top: top.to_owned(),
            start,
            end: None,
            is_required,
            head: commits
                .then(|| project.repository()?.head())
                .flatten()
                .map(|id| id.to_string()),
        };
        let uncounted = self.memory.update(|unseen: &mut Unseen| {
            let mut surplus = unseen.runs.iter().filter(|own| own.end.is_none()).count();
            unseen.runs.retain(|own| {
                surplus -= usize::from(own.end.is_none());
                own.end.is_some() || own.call != id && surplus < MAX_UNFINISHED
            });
            unseen.runs.extend(checkouts.clone().into_iter().map(run));
            let is_first = |project: &&Project| {
                unseen.counted.as_mut().is_some_and(|tops| {
                    !tops.contains(project.top())
                        && guards.reads_content()
                        && tops.insert(project.top().to_owned())
                })
            };
            Vec::from_iter(checkouts.into_values().filter(is_first))
        });
        for checkout in uncounted
            .outcome
            .into_iter()
            .filter_map(|own| own.checkout.as_ref())
        {
            let counts = self.count_earlier(checkout).unwrap_or_default();
            self.memory
                .update(|unseen: &mut Unseen| unseen.earlier.insert(checkout.root.clone(), counts));
        }
    }

    /// The uncommitted violations that no run has to answer for. A formatter would seem to write them.
    fn count_earlier(&self, checkout: &Checkout) -> Result<BTreeMap<u64, usize>> {
        let unseen: Unseen = self.memory.read();
        let diff = Diff::from_head(checkout, Target::Disk)?;
        let files = diff.paths().map(|path| checkout.root.join(path));
        let files = files.filter(|file| unseen.writer(&checkout.root, file).is_none());
        let files: BTreeSet<PathBuf> = files.take(MAX_COUNTED).collect();
        let books = self.books(&files);
        let mut counts = BTreeMap::new();
        for violation in judge(&books.guards(), &diff, &files)? {
            *counts.entry(place(&violation)).or_default() += 1;
        }
        Ok(counts)
    }

    fn books(&self, files: &BTreeSet<PathBuf>) -> Rulebooks<'_> {
        let folders = files
            .iter()
            .filter_map(|file| Some(file.parent()?.to_owned()));
        Rulebooks::gather(self.home, Some(self.state), folders)
    }

    /// Notes that it has ended, or that it `goes_on` in the background.
    pub fn end(&self, id: u64, goes_on: impl FnOnce() -> bool) {
        if !self
            .memory
            .read::<Unseen>()
            .runs
            .iter()
            .any(|run| run.is_open(id))
        {
            return;
        }
        let end = match goes_on() {
            true => STILL_RUNNING,
            false => self.memory.file_time().unwrap_or_default(),
        };
        self.memory.update(|unseen: &mut Unseen| {
            for run in unseen.runs.iter_mut().filter(|run| run.is_open(id)) {
                run.end = Some(end);
            }
            if unseen.runs.len() > MAX_RUNS {
                unseen.runs.dedup_by(|later, run| {
                    let is_alike = (run.agent, &run.top) == (later.agent, &later.top);
                    let joins = is_alike && run.end.is_some() && later.end.is_some();
                    if joins {
                        run.end = run.end.max(later.end);
                        run.is_required |= later.is_required;
                    }
                    joins
                });
            }
        });
    }

    /// Before an edit gives its files a new stamp, notes those that were written unseen.
    pub fn before_edit(&self, call: &Call) {
        let edited = call.changed();
        let Some(unseen) = edited.first().map(|_| self.memory.read::<Unseen>()) else {
            return;
        };
        let written = |(_, file): (usize, &Path)| {
            let mut runs = unseen
                .runs
                .iter()
                .filter(|run| file.starts_with(&run.top))
                .peekable();
            let time = runs.peek().and_then(|_| changed_at(file))?;
            let run = runs.find(|run| run.covers(time))?;
            Some(Written {
                agent: run.agent,
                top: run.top.clone(),
                file: sys::hash_path(file),
                is_raised: false,
            })
        };
        let files: Vec<Written> = edited.into_iter().filter_map(written).collect();
        if !files.is_empty() {
            self.memory
                .update(|unseen: &mut Unseen| unseen.files.extend(files));
        }
    }

    /// Notes violations that have been let through.
    pub fn accept(&self, violations: &[Violation]) {
        let is_content = |own: &&Violation| own.check == Check::Rejected || !own.file.is_empty();
        let keys: Vec<u64> = violations
            .iter()
            .filter(is_content)
            .map(Violation::key)
            .collect();
        if !keys.is_empty() {
            self.memory
                .update(|unseen: &mut Unseen| unseen.accepted.extend(keys));
        }
    }

    /// Checks what has been written. This asks git only if something may have been.
    pub fn review(&self, moment: Moment) -> Review {
        let mut unseen: Unseen = self.memory.read();
        let is_due = |agent: u64, top: &Path| match moment {
            Moment::Command(books) => checkouts(books).contains_key(top),
            Moment::EndOfTurn => agent == self.agent,
        };
        unseen
            .runs
            .retain(|run| run.end.is_some() && is_due(run.agent, &run.top));
        let ends_turn = matches!(moment, Moment::EndOfTurn);
        let waiting = unseen
            .files
            .iter()
            .filter(|file| is_due(file.agent, &file.top) && !(ends_turn && file.is_raised));
        let tops = unseen
            .runs
            .iter()
            .map(|run| &run.top)
            .chain(waiting.map(|file| &file.top));
        let tops: BTreeSet<PathBuf> = tops.cloned().collect();
        unseen
            .files
            .retain(|file| is_due(file.agent, &file.top) && tops.contains(&file.top));
        let mut review = Review::default();
        if tops.is_empty() {
            return review;
        }
        let now = self.memory.file_time().unwrap_or_default();
        let mut at_fault = Vec::new();
        // A work tree that has been removed leaves nothing to check.
        let exists = |top: &PathBuf| Checkout::around(top).filter(|checkout| checkout.root == *top);
        for checkout in tops.iter().filter_map(exists) {
            match self.check(&unseen, &checkout, &mut review) {
                Ok(files) => at_fault.extend(files),
                Err(error) => {
                    review.skipped = Some(format!(
                        "Precept could not check what commands wrote: {error:#}"
                    ));
                }
            }
        }
        let noted = self.memory.update(|all: &mut Unseen| {
            all.runs.retain_mut(|run| {
                let goes_on = run.end == Some(STILL_RUNNING) && !ends_turn;
                let was_checked = unseen.runs.contains(run);
                run.start = if was_checked { now } else { run.start };
                goes_on || !was_checked
            });
            all.files.retain(|file| !unseen.files.contains(file));
            let note = |file| Written {
                is_raised: ends_turn,
                ..file
            };
            all.files.extend(at_fault.into_iter().map(note));
            if ends_turn {
                review
                    .violations
                    .retain(|own| !all.raised.contains(&place(own)));
                all.raised.extend(review.violations.iter().map(place));
            }
        });
        // What cannot be remembered would hold every turn.
        review.violations.retain(|_| noted.saved || !ends_turn);
        review
    }

    /// Adds what was written in one work tree to `review`, and returns the files at fault.
    fn check(
        &self,
        unseen: &Unseen,
        checkout: &Checkout,
        review: &mut Review,
    ) -> Result<Vec<Written>> {
        let (top, home) = (&checkout.root, &self.home.project);
        let mut runs = unseen.runs.iter().filter(|run| run.top == *top);
        let diff = match runs.find_map(|run| run.head.clone()) {
            Some(head) => Diff::between(checkout, head, Target::Disk)?,
            None => Diff::from_head(checkout, Target::Disk)?,
        };
        let writer = |file: PathBuf| Some((unseen.writer(top, &file)?, file));
        let written = Vec::from_iter(diff.paths().map(|path| top.join(path)).filter_map(writer));
        let files = BTreeSet::from_iter(written.iter().map(|(_, file)| file.clone()));
        let books = self.books(&files);
        let Some(project) = books.iter().next().map(|book| &book.store().project) else {
            return Ok(Vec::new());
        };
        let (guards, worktree) = (books.guards(), progress::worktree(project));
        for ((agent, edited), file) in &written {
            if let Some(time) = *edited {
                let of_code =
                    changed::is_code(project, file).then_some(Step::CodeEdited { worktree, time });
                let steps = guards.steps_of_edit(file, time).chain(of_code);
                review.steps.extend(steps.map(|step| (*agent, step)));
            }
        }
        let mut found = judge(&guards, &diff, &files)?;
        let mut earlier = unseen.earlier.get(top).cloned().unwrap_or_default();
        found.retain(|violation| {
            let left = earlier.entry(place(violation)).or_default();
            let is_new = *left == 0;
            *left = left.saturating_sub(1);
            is_new && !unseen.accepted.contains(&violation.key())
        });
        let names = BTreeSet::from_iter(found.iter().map(|own| own.file.clone()));
        for mut violation in found {
            violation.fault += " A command or tool of this conversation wrote that.";
            review.violations.push(violation);
        }
        let at_fault = written
            .iter()
            .filter(|(_, file)| !names.is_empty() && names.contains(&home.display(file)));
        let note = |((agent, _), file): &(_, PathBuf)| Written {
            agent: *agent,
            top: top.clone(),
            file: sys::hash_path(file),
            is_raised: false,
        };
        Ok(at_fault.map(note).collect())
    }
}

impl Unseen {
    /// The agent that wrote the file unseen, and when, if that is an edit which has yet to be counted.
    fn writer(&self, top: &Path, file: &Path) -> Option<(u64, Option<i64>)> {
        let time = changed_at(file)?;
        let runs = self
            .runs
            .iter()
            .filter(|run| run.top == top && run.covers(time));
        match runs.max_by_key(|run| run.is_required) {
            Some(run) => Some((run.agent, (!run.is_required).then_some(time))),
            None => Some((
                self.files
                    .iter()
                    .find(|own| own.file == sys::hash_path(file))?
                    .agent,
                None,
            )),
        }
    }
}

fn judge(guards: &Guards, diff: &Diff, files: &BTreeSet<PathBuf>) -> Result<Vec<Violation>> {
    if !guards.reads_content() {
        return Ok(Vec::new());
    }
    let changes = diff.changes(|path| files.contains(&diff.checkout.root.join(path)))?;
    guards.judge_diff(diff, &changes, Checks::Content)
}
