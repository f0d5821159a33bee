//! Twelve processes on one log, some of them killed. `LOG_CROWD_ROUNDS` makes the run longer.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use precept::learnings::{Log, archive_entries};

use super::with_log;
use crate::support::Sandbox;
use crate::support::sandbox::BINARY;

const WORKERS: usize = 12;
const ARCHIVE: [&str; 5] = ["log", "archive", "--cutoff", "2025-09-30", "--apply"];
const ENDING: &str = "\n## Commands\n\n- make test\n";

/// How many times each entry's text occurs in the log and the archives together.
fn census(sandbox: &Sandbox) -> BTreeMap<String, usize> {
    let log = sandbox.read("CLAUDE.md");
    let mut texts: Vec<String> = Log::parse(&log)
        .entries
        .iter()
        .map(|own| own.text())
        .collect();
    let archived = texts.len();
    for quarter in 1..=3 {
        let archive = sandbox.read(format!("docs/decisions/2025-Q{quarter}.md"));
        texts.extend(archive_entries(&archive).map(|entry| entry.text()));
    }
    let teased: usize = Log::parse(&log)
        .teasers
        .iter()
        .filter_map(|own| own.count)
        .sum();
    assert_eq!(
        teased,
        texts.len() - archived,
        "the teasers count what was archived"
    );
    assert!(log.ends_with(ENDING) && Log::parse(&log).undated.is_empty());
    let mut counts = BTreeMap::new();
    for text in texts {
        *counts.entry(text).or_default() += 1;
    }
    counts
}

fn seeded() -> (Sandbox, BTreeMap<String, usize>) {
    let lines = (1..=12).map(|month| format!("- 2025-{month:02}-01 — **seed** — seed {month}\n"));
    let sandbox = with_log(&(lines.collect::<String>() + ENDING));
    (
        sandbox,
        (1..=12).map(|month| (format!("seed {month}"), 1)).collect(),
    )
}

fn kill_after(sandbox: &Sandbox, arguments: &[&str], delay: Duration) {
    let mut command = sandbox.command(BINARY);
    let mut child = command
        .args(arguments)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn twelve_archives_at_once_move_each_entry_once() {
    let (sandbox, expected) = seeded();
    std::thread::scope(|scope| {
        for _ in 0..WORKERS {
            scope.spawn(|| sandbox.run(&ARCHIVE).ok());
        }
    });
    assert_eq!(census(&sandbox), expected);
}

#[test]
fn no_entry_is_lost_or_doubled_when_writers_are_killed() {
    let rounds = std::env::var("LOG_CROWD_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    let (sandbox, mut expected) = seeded();
    let text = |worker: usize, round: usize| format!("worker {worker} round {round}");
    let work = |worker: usize| {
        let mut usual = Duration::from_millis(10);
        for round in 0..rounds {
            let turn = worker * 7 + round * 3;
            let (text, date) = (text(worker, round), format!("2025-{:02}-15", turn % 12 + 1));
            let add = ["log", "add", "crowd", &text, "--date", &date];
            // The kills are spread over the time that a command takes on this machine.
            let delay = usual * (turn % 10 + 1) as u32 / 10;
            kill_after(&sandbox, &add, delay);
            let start = Instant::now();
            sandbox.run(&add).ok();
            usual = start.elapsed();
            match turn % 4 {
                0 => drop(sandbox.run(&ARCHIVE).ok()),
                _ => kill_after(&sandbox, &ARCHIVE, delay),
            }
        }
    };
    std::thread::scope(|scope| {
        for worker in 0..WORKERS {
            scope.spawn(move || work(worker));
            expected.extend((0..rounds).map(|round| (text(worker, round), 1)));
        }
    });
    sandbox.run(&ARCHIVE).ok();
    assert_eq!(census(&sandbox), expected);
}

#[test]
fn a_log_of_700_kb_goes_through_every_command() {
    let lines = (0..7000).map(|number| {
        let (month, day, tag) = (number % 12 + 1, number % 28 + 1, number % 500);
        format!("- 2025-{month:02}-{day:02} — **area{tag}x** — choice {number} is what holds here. Why: it measured better.\n")
    });
    let sandbox = with_log(&(lines.collect::<String>() + ENDING));
    assert!(sandbox.read("CLAUDE.md").len() > 600_000);
    sandbox.run(&["log", "add", "big", "one more"]).ok();
    sandbox.run(&["log", "strike", "choice 6999 "]).ok();
    sandbox.run(&ARCHIVE).ok();
    let counts = census(&sandbox);
    assert!(counts.len() == 7001 && counts.values().all(|count| *count == 1));
    sandbox.run(&["log", "plan", "--apply"]).ok();
    assert!(sandbox.read("CLAUDE.md").len() < 1000);
}
