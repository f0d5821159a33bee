//! What rules would have stopped: in the tree, in recent commits and in recent conversations.

use rayon::prelude::*;
use serde::Serialize;

use super::change::{Change, Content};
use super::line::Line;
use super::past;
use super::proof::{self, Proof};
use super::rules::{Checked, Edited};
use super::violation::{Violation, shown};
use crate::agent::history::{RanCommand, recent_commands};
use crate::shell::{Phrase, effects};
use crate::store::rule::{Audience, Check, Key};
use crate::store::rules_file::Entry;
use crate::store::{Project, Rule, Store};
use crate::sys::{glob, secrets, text};
use crate::tree;

const MAX_COMMITS: usize = 50;
const MAX_COMMANDS: usize = 2000;
const MAX_SHOWN: usize = 5;

#[derive(Debug, Serialize)]
pub struct Trial {
    pub tag: String,
    /// As the rules file has it.
    pub rule: String,
    pub proofs: Vec<Proof>,
    /// The files that `Protect`, `Freeze`, `New-files` and `Forbid-read` apply to, if it has those.
    pub covers: Option<Covered>,
    /// Each is `None` if the rule has no say there, or there is nothing to try it on.
    pub tree: Option<Tally>,
    pub commits: Option<Tally>,
    pub commands: Option<Tally>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Covered {
    pub files: usize,
    /// The first few.
    pub shown: Vec<String>,
}

/// Of files, commits or commands.
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub tried: usize,
    pub stopped: usize,
    /// The first few that are stopped, no two alike.
    pub shown: Vec<String>,
}

impl Tally {
    /// Each item is one that was tried, with what to show of it if it is stopped.
    fn of(items: impl IntoIterator<Item = Option<String>>) -> Option<Self> {
        let mut tally = Self::default();
        for item in items {
            tally.tried += 1;
            tally.stopped += usize::from(item.is_some());
            let item = item.filter(|_| tally.shown.len() < MAX_SHOWN);
            let item = item.map(|item| secrets::redact(&item));
            tally
                .shown
                .extend(item.filter(|item| !tally.shown.contains(item)));
        }
        (tally.tried > 0).then_some(tally)
    }
}

impl Trial {
    pub fn holds(&self) -> bool {
        self.proofs.iter().all(Proof::holds)
    }
}

/// One trial for each entry, in their order.
pub fn run(store: &Store, entries: &[Entry]) -> Vec<Trial> {
    let base = |entry: &Entry| store.project.base_of(&entry.rule.file);
    let groups = entries.chunk_by(|one, next| base(one) == base(next));
    let run = |group: &[Entry]| run_at(store, &store.project.rooted_at(base(&group[0])), group);
    groups.flat_map(run).collect()
}

/// `project` is rooted where the rules' globs start.
fn run_at(store: &Store, project: &Project, entries: &[Entry]) -> Vec<Trial> {
    let rules: Vec<Rule> = entries.iter().map(|entry| entry.rule.clone()).collect();
    let has_globs = |rule: &Rule| {
        Key::ALL
            .iter()
            .any(|key| !file_globs(rule, *key).is_empty())
    };
    let needs_files = |rule: &Rule| {
        has_globs(rule) || rule.has(Key::ForbidRead) || rule.checks.iter().any(judges_files)
    };
    let of_tree = || {
        let files = match rules.iter().any(needs_files) {
            true => tree::all_files(&project.root),
            false => Vec::new(),
        };
        (in_tree(project, &rules, &files), files)
    };
    let of_history = || {
        rayon::join(
            || in_commits(project, &rules),
            || in_commands(project, &rules),
        )
    };
    let ((tree, files), (commits, commands)) = rayon::join(of_tree, of_history);
    let tallies = tree.into_iter().zip(commits).zip(commands);
    let trial = |(entry, ((tree, commits), commands)): (&Entry, ((_, _), Option<Tally>))| Trial {
        tag: entry.rule.label(),
        rule: entry.rule.render(),
        proofs: proof::prove(store, &entry.rule, &entry.examples),
        notes: notes(&entry.rule, &files, commands.as_ref()),
        covers: covered(&entry.rule, &files),
        tree,
        commits,
        commands,
    };
    entries.iter().zip(tallies).map(trial).collect()
}

fn judges_files(check: &Check) -> bool {
    check.reads_text() || check.judges_paths()
}

/// The globs of a key that are meant to match files that exist.
fn file_globs(rule: &Rule, key: Key) -> &[String] {
    match key {
        Key::Paths => &rule.paths,
        Key::IfChanged => &rule.if_changed,
        Key::Protect | Key::Freeze | Key::After | Key::AlsoChange | Key::Limit => rule.globs(key),
        _ => &[],
    }
}

fn covered(rule: &Rule, files: &[String]) -> Option<Covered> {
    let keys = [Key::Protect, Key::Freeze, Key::NewFiles, Key::ForbidRead];
    let keys: Vec<Key> = keys.into_iter().filter(|key| rule.has(*key)).collect();
    keys.first()?;
    let is_covered = |path: &&String| {
        let selects =
            |key: &Key| *key == Key::NewFiles || glob::selects_path(rule.globs(*key), path);
        rule.covers_path(path) && keys.iter().any(selects)
    };
    let covered = files.iter().filter(is_covered);
    Some(Covered {
        files: covered.clone().count(),
        shown: covered.take(MAX_SHOWN).cloned().collect(),
    })
}

/// Each file whose text a rule reads, as if it were written anew.
fn in_tree(project: &Project, rules: &[Rule], files: &[String]) -> Vec<Option<Tally>> {
    let checked: Vec<Checked> = rules.iter().map(Checked::on_any_branch).collect();
    let judge = |path: &String| {
        let content = match checked.iter().any(|rule| rule.reads_text_of(path)) {
            true => Content::read(&project.root.join(path)),
            false => Content::Unknown,
        };
        let change = Change::between(&project.root, path, Content::Absent, content);
        let edited = Edited::of(&change);
        let of_rule = |checked: &Checked| {
            checked.reads_text_of(path).then(|| {
                let found = edited
                    .as_ref()
                    .and_then(|edited| checked.judge_text(edited).into_iter().next());
                found.map(|found| format!("{path}:{}  {}", found.line, found.fault))
            })
        };
        checked
            .iter()
            .map(of_rule)
            .enumerate()
            .filter_map(|(at, tried)| Some((at, tried?)))
            .collect::<Vec<_>>()
    };
    by_rule(rules, files.par_iter().flat_map_iter(judge).collect())
}

/// Each item has the place of the rule that it was tried by.
fn by_rule(rules: &[Rule], items: Vec<(usize, Option<String>)>) -> Vec<Option<Tally>> {
    let mut lists = vec![Vec::new(); rules.len()];
    for (at, item) in items {
        lists[at].push(item);
    }
    lists.into_iter().map(Tally::of).collect()
}

fn in_commits(project: &Project, rules: &[Rule]) -> Vec<Option<Tally>> {
    let has_a_say = |rule: &Rule| {
        let sees_commits = rule.is_for(Audience::Commit);
        // A commit does not say whether an agent or a tool made its changes.
        !rule.is_for(Audience::Agent)
            && rule
                .checks
                .iter()
                .any(|check| judges_files(check) || check.reads_messages() && sees_commits)
    };
    let count = rules.iter().any(has_a_say).then_some(MAX_COMMITS);
    let commits = count.and_then(|count| past::commits(project, "HEAD", count).ok());
    let mut commits = commits.unwrap_or_default();
    past::read_changes(project, &mut commits, &Vec::from_iter(rules));
    let judge = |commit: &past::Commit| {
        let verdicts = past::judge_all(project, rules, commit)
            .into_iter()
            .zip(rules)
            .enumerate();
        let describe = |found: &Violation| match found.file.as_str() {
            "" => format!("{:.7}  {}", commit.id, shown(&commit.subject)),
            _ => format!("{:.7}  {}", commit.id, found.placed()),
        };
        let tried = verdicts.filter(|(_, (_, rule))| has_a_say(rule));
        tried
            .map(|(at, (found, _))| (at, found.first().map(describe)))
            .collect::<Vec<_>>()
    };
    by_rule(rules, commits.par_iter().flat_map_iter(judge).collect())
}

fn in_commands(project: &Project, rules: &[Rule]) -> Vec<Option<Tally>> {
    let has_a_say = |rule: &Rule| {
        let judges_commands = |check: &Check| {
            check.command().is_some()
                || check.reads_messages()
                || matches!(check.key(), Key::Protect | Key::ForbidRead)
        };
        rule.checks.iter().any(judges_commands)
    };
    let checked = rules.iter().map(Checked::on_any_branch).enumerate();
    let checked: Vec<_> = checked.filter(|(_, rule)| has_a_say(rule.rule)).collect();
    let commands = checked
        .first()
        .map_or(Vec::new(), |_| recent_commands(project, MAX_COMMANDS));
    let judge = |ran: &RanCommand| {
        let project = Project {
            cwd: ran.cwd.clone(),
            ..project.clone()
        };
        let plain = ran.line.replace(['"', '\'', '\\'], "");
        let (line, changes) = (std::cell::OnceCell::new(), std::cell::OnceCell::new());
        let line = || line.get_or_init(|| Line::new(&project, &ran.line));
        let stopped_at = |rule: &Checked| {
            let commands = || &line().script.commands;
            let gates = rule
                .rule
                .commands(Key::Before)
                .map(|own| Phrase::new(&own.value))
                .collect::<Vec<_>>();
            let by_words = rule.may_stop(&plain).then(|| {
                let broken = rule.judge_line(line()).into_iter().next();
                let gated =
                    || (0..commands().len()).find(|at| rule.catches(&gates, line(), *at).is_some());
                let row = broken
                    .map(|found| found.line)
                    .or_else(|| gated().map(|at| commands()[at].line));
                ran.line.lines().nth(row?.saturating_sub(1)).map(shown)
            });
            by_words.flatten().or_else(|| {
                let may_write = rule.rule.has(Key::Protect) && effects::are_possible(&ran.line);
                let changes = may_write.then(|| changes.get_or_init(|| line().changes()))?;
                let is_stopped = |(at, change): &&(usize, Change)| {
                    !rule.judge_path(&project, change).is_empty() && !rule.lets_write(line(), *at)
                };
                changes.iter().find(is_stopped).map(|_| shown(&ran.line))
            })
        };
        checked
            .iter()
            .map(|(at, rule)| (*at, stopped_at(rule)))
            .collect::<Vec<_>>()
    };
    by_rule(rules, commands.par_iter().flat_map_iter(judge).collect())
}

/// What the tallies do not show, and may be a slip.
fn notes(rule: &Rule, files: &[String], commands: Option<&Tally>) -> Vec<String> {
    let mut notes = Vec::new();
    for key in Key::ALL {
        let plain = file_globs(rule, *key)
            .iter()
            .filter(|own| !own.starts_with(['!', '~']));
        let unmatched = plain.filter(|own| !files.iter().any(|file| glob::matches_path(own, file)));
        notes.extend(
            unmatched.map(|own| format!("{key}: `{own}` matches no file that git sees now.")),
        );
    }
    let names = rule.globs(Key::NewFiles);
    let is_unfit = |path: &&String| rule.covers_path(path) && !glob::selects_path(names, path);
    if let Some(path) = names.first().and_then(|_| files.iter().find(is_unfit)) {
        let count = text::count(files.iter().filter(is_unfit).count(), "existing file");
        notes.push(format!(
            "New-files does not fit {count}, such as {path}. Only new ones are stopped."
        ));
    }
    if commands.is_some_and(|tally| tally.stopped > 0) {
        if rule.has(Key::Before) {
            let required = text::one_line(&rule.values(Key::Require).join("` and `"));
            notes.push(format!(
                "A command that Before gates is counted even if `{required}` had succeeded."
            ));
        }
        if !rule.branches.is_empty() {
            notes.push("Commands are counted on every branch.".into());
        }
    }
    if rule.is_orphaned() {
        notes.push("Its Source is gone, so it only warns.".into());
    }
    notes
}
