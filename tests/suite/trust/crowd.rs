//! Twelve agents in three worktrees, sharing one conversation id, some killed as they write.
//! `CROWD_SECONDS` makes the run longer.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use precept::state::events::{Kind, Logged};
use serde_json::json;

use super::*;
use crate::support::sandbox::BINARY;
use crate::support::{Answer, Ran};

const WORKERS: usize = 12;
const ARCHIVE: [&str; 5] = ["log", "archive", "--cutoff", "2025-12-31", "--apply"];

struct Agent<'a> {
    sandbox: &'a Sandbox,
    worktree: &'a Path,
    /// How long its last command took, so that kills fall across a command's whole life.
    usual: Duration,
}

impl Agent<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command(BINARY);
        command.args(arguments).current_dir(self.worktree);
        command
    }

    fn run(&mut self, arguments: &[&str], input: &str) -> Ran {
        let start = Instant::now();
        let ran = Ran::of(&mut self.command(arguments), input).ok();
        self.usual = start.elapsed();
        ran
    }

    fn kill(&self, arguments: &[&str], input: &str, step: usize) {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        std::thread::sleep(self.usual * (step % 10 + 1) as u32 / 10);
        child.kill().unwrap();
        child.wait().unwrap();
    }

    fn round(&mut self, name: &str, step: usize) {
        let prompt = |session: &str| {
            self.sandbox.payload(
                "UserPromptSubmit",
                json!({"prompt": "add Redux", "cwd": self.worktree, "session_id": session}),
            )
        };
        let (counted, killed) = (prompt("shared"), prompt("killed"));
        assert!(
            Answer::of(self.run(&["hook"], &counted))
                .to_model
                .contains(RULE)
        );
        self.kill(&["hook"], &killed, step);
        assert!(
            Answer::of(self.run(&["hook"], &killed))
                .to_model
                .contains(RULE)
        );
        let title = format!("Every agent picks its own {name}");
        // A killed command is run again, as a person would.
        for arguments in [
            &["decide", &title][..],
            &["log", "add", "crowd", name, "--date", "2025-03-04"],
            &ARCHIVE,
        ] {
            self.kill(arguments, "", step);
            self.run(arguments, "");
        }
    }
}

#[test]
fn nothing_is_lost_or_doubled() {
    let seconds = std::env::var("CROWD_SECONDS").map_or(2, |seconds| seconds.parse().unwrap());
    let sandbox = project();
    // The store stays untracked: all three worktrees read the main one's, and each writes its own.
    sandbox.git(&["add", "CLAUDE.md"]);
    sandbox.git(&["commit", "-q", "-m", "start"]);
    let worktrees: Vec<PathBuf> = ["my project", "second", "third"]
        .iter()
        .map(|name| sandbox.root.with_file_name(name))
        .collect();
    for worktree in &worktrees[1..] {
        sandbox.git(&["worktree", "add", "-q", worktree.to_str().unwrap()]);
    }
    let end = Instant::now() + Duration::from_secs(seconds);
    let work = |worker: usize| {
        let mut agent = Agent {
            sandbox: &sandbox,
            worktree: &worktrees[worker % 3],
            usual: Duration::ZERO,
        };
        let rounds = (0..).take_while(|round| *round < 2 || Instant::now() < end);
        let names = rounds.map(|round| (format!("w{worker}r{round}x"), worker + round * 3));
        names
            .inspect(|(name, step)| agent.round(name, *step))
            .map(|(name, _)| (name, 1))
            .collect::<Vec<_>>()
    };
    let expected: BTreeMap<String, usize> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..WORKERS)
            .map(|worker| scope.spawn(move || work(worker)))
            .collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap())
            .collect()
    });
    println!("{} rounds", expected.len());

    let census = |texts: &mut dyn Iterator<Item = String>| {
        let mut counts = BTreeMap::new();
        for name in texts
            .filter_map(|text| Some(text.rsplit(' ').next()?.to_owned()))
            .filter(|name| expected.contains_key(name))
        {
            *counts.entry(name).or_insert(0) += 1;
        }
        counts
    };
    let decisions = worktrees
        .iter()
        .flat_map(|worktree| files_in(worktree, ".precept/decisions"))
        .filter(|file| file.extension().unwrap() == "json");
    let mut titles = decisions.map(|file| {
        serde_json::from_str::<serde_json::Value>(&sandbox.read(file)).unwrap()["decision"]
            .as_str()
            .unwrap()
            .to_owned()
    });
    assert_eq!(census(&mut titles), expected);
    let logs: String = worktrees
        .iter()
        .flat_map(|worktree| {
            ["CLAUDE.md", "docs/decisions/2025-Q1.md"].map(|file| sandbox.read(worktree.join(file)))
        })
        .collect();
    assert_eq!(
        census(
            &mut logs
                .lines()
                .map(|line| line.trim_end_matches('.').to_owned())
        ),
        expected
    );

    let lines: String = files_in(&sandbox.home, "events")
        .into_iter()
        .map(|file| sandbox.read(file))
        .collect();
    let events: Vec<Logged<'_>> = lines
        .lines()
        .map(|line| Logged::parse(line).unwrap())
        .collect();
    let shared = events
        .iter()
        .filter(|logged| logged.conversation == precept::sys::hash("shared"));
    let count = |kind: Kind, id: &str| {
        shared
            .clone()
            .filter(|logged| logged.event.kind == kind && logged.event.id == id)
            .count()
    };
    assert_eq!(count(Kind::Prompt, ""), expected.len());
    assert_eq!(count(Kind::Match, "dec_zustand"), expected.len());
    assert!(count(Kind::Send, "dec_zustand") >= 1);
}
