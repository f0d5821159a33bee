//! Generated projects of three sizes and three further shapes, in Chuck's layout so that the peers can read them too.

use std::cell::Cell;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use precept::state::events::{Event, Kind, Logged, Subject};
use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

const STORE: &str = "tests/data/retrieval/trailmix-mobile/store";
const STORE_DECISIONS: usize = 31;
const RULES: &str = "[STASH] No git stash.\n  Why: worktrees share one stash.\n  Forbid: git stash\n  Except: git stash list\n\n\
    [REBASE] Rebase before pushing.\n  Before: git push\n  Require: git pull --rebase\n\n\
    [GENERATED] Change the schema, not the client.\n  Protect: src/generated/**\n\n\
    [ASK] Ask before deleting a branch.\n";
pub const SUBJECTS: [&str; 16] = [
    "invoices", "exports", "avatars", "webhooks", "reports", "search", "billing", "uploads",
    "sessions", "metrics", "emails", "queues", "routes", "themes", "imports", "audits",
];

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Size {
    Usual,
    Large,
    Huge,
    /// A 25 KB CLAUDE.md with rules in it, 10,000 files, and no store.
    Plain,
    /// As `Plain`, with 100 stored rules.
    Rules,
    /// As `Usual`, with 100 documents of 8 KB.
    Documents,
}

#[derive(Clone, Copy)]
pub struct Scale {
    pub decisions: usize,
    pub files: usize,
    pub commits: usize,
    pub instruction_kb: usize,
    pub transcript_mb: usize,
    pub events: usize,
    pub long_prompt_kb: usize,
}

pub struct Fixture {
    pub sandbox: Sandbox,
    pub scale: Scale,
    pub transcript: PathBuf,
    counter: Cell<usize>,
}

impl Fixture {
    pub fn new(size: Size) -> Self {
        let [
            decisions,
            files,
            commits,
            instruction_kb,
            transcript_mb,
            events,
            long_prompt_kb,
        ] = match size {
            Size::Plain | Size::Rules => [0, 10_000, 200, 25, 1, 0, 10],
            Size::Usual | Size::Documents => [STORE_DECISIONS, 300, 200, 7, 1, 10_000, 10],
            Size::Large => [1000, 10_000, 15_000, 70, 50, 100_000, 100],
            Size::Huge => [10_000, 100_000, 15_000, 700, 500, 1_000_000, 1000],
        };
        let scale = Scale {
            decisions,
            files,
            commits,
            instruction_kb,
            transcript_mb,
            events,
            long_prompt_kb,
        };
        let sandbox = Sandbox::new(&[]);
        let folder = sandbox
            .root
            .to_string_lossy()
            .replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let transcript = sandbox
            .home
            .join(".claude/projects")
            .join(folder)
            .join("long.jsonl");
        let fixture = Self {
            sandbox,
            scale,
            transcript,
            counter: Cell::new(0),
        };
        fixture.write_history();
        match size {
            Size::Plain | Size::Rules => {}
            _ => fixture.write_store(),
        }
        fixture.write_instructions();
        crate::shapes::write(&fixture, size);
        fixture.sandbox.commit("Add the store");
        fixture.add_remote();
        fixture.write_transcript();
        if events > 0 {
            fixture.write_events();
        }
        fixture
    }

    pub fn description(&self) -> String {
        let Scale {
            decisions,
            files,
            commits,
            instruction_kb,
            transcript_mb,
            events,
            ..
        } = self.scale;
        format!(
            "{decisions} decisions, {files} files, {commits} commits, a {instruction_kb} KB CLAUDE.md, a {transcript_mb} MB transcript, {events} events"
        )
    }

    pub fn next_number(&self) -> String {
        self.counter.replace(self.counter.get() + 1).to_string()
    }

    /// The launcher of a plugin folder that has `binary` bundled.
    pub fn launcher_of(&self, binary: &Path) -> PathBuf {
        use std::env::consts::{ARCH, OS};
        let plugin = self.sandbox.home.join("plugin");
        let launcher = plugin.join("bin/precept");
        let bundled = plugin.join(format!("libexec/{OS}-{ARCH}/precept"));
        for (source, copy) in [(Path::new("bin/precept"), &launcher), (binary, &bundled)] {
            self.sandbox.write(copy, "");
            std::fs::copy(source, copy).unwrap();
        }
        launcher
    }

    fn add_remote(&self) {
        let remote = self.sandbox.home.join("remote.git");
        let remote = remote.to_str().unwrap();
        self.sandbox.git(&["clone", "-q", "--bare", ".", remote]);
        self.sandbox.git(&["remote", "add", "origin", remote]);
        self.sandbox.git(&["push", "-q", "-u", "origin", "main"]);
    }

    fn write_history(&self) {
        let mut stream = String::new();
        let put = |stream: &mut String, path: &str, content: &str| {
            writeln!(
                stream,
                "M 644 inline {path}\ndata {}\n{content}",
                content.len()
            )
            .unwrap();
        };
        for commit in 0..self.scale.commits {
            let time = 1_700_000_000 + commit * 600;
            writeln!(stream, "commit refs/heads/main\ncommitter Test <test@example.com> {time} +0000\ndata 4\nwork").unwrap();
            if commit == 0 {
                let manifest = json!({"scripts": {"test": "vitest"}, "dependencies": {"react": "^19.1.0", "zustand": "^5.0.0"}});
                put(&mut stream, "package.json", &manifest.to_string());
                put(
                    &mut stream,
                    "src/legacy/client.ts",
                    "export const client = 1;\n",
                );
                (0..self.scale.files)
                    .for_each(|file| put(&mut stream, &source_path(file), &source(file, 2)));
            } else if commit == 1 {
                stream.push_str("D src/legacy/client.ts\n");
            } else {
                put(
                    &mut stream,
                    &source_path(commit * 7 % self.scale.files),
                    &source(commit, 2),
                );
            }
        }
        Ran::of(
            self.sandbox.command("git").args(["fast-import", "--quiet"]),
            stream,
        )
        .ok();
        self.sandbox.git(&["config", "gc.auto", "0"]);
        self.sandbox.git(&["reset", "-q", "--hard"]);
    }

    fn write_store(&self) {
        self.sandbox.copy(STORE, ".chuck");
        self.sandbox.write(".chuck/rules.md", RULES);
        self.sandbox.write(".gitignore", ".chuck/sessions/\n");
        for number in STORE_DECISIONS..self.scale.decisions {
            let (id, subject) = (
                format!("dec_generated_{number}"),
                SUBJECTS[number % SUBJECTS.len()],
            );
            let [chosen, first, second, tag] = [1, 2, 3, 4].map(|salt| coined(number * 5 + salt));
            let decision = json!({
                "id": id, "decision": format!("Use {chosen} for {tag} {subject}"), "rejected": [first, format!("the {second} package")],
                "reason": format!("The {subject} were slow and hard to test with {first}"), "constraints": [],
                "tags": [subject, tag], "date": "2025-06-01", "status": "active",
            });
            self.sandbox.write(
                format!(".chuck/decisions/{id}.json"),
                serde_json::to_string_pretty(&decision).unwrap(),
            );
        }
    }

    fn write_instructions(&self) {
        let mut text = String::from(
            "# App\n\nRun `npm test`. We use React 19.1.\n\n## Layout\n\n- `src/legacy/client.ts` is the API client.\n",
        );
        let mut file = 0;
        while text.len() < (self.scale.instruction_kb - 1) << 10 {
            writeln!(
                text,
                "- `{}` loads the {} and keeps them in step with the server.",
                source_path(file),
                SUBJECTS[file % SUBJECTS.len()]
            )
            .unwrap();
            file += 1;
        }
        text.push_str("\n### Decisions & Learnings\n\n");
        for (day, subject) in SUBJECTS.iter().enumerate() {
            writeln!(
                text,
                "- 2026-01-{:02} — **{subject}** — batch the writes. Why: speed.",
                day + 1
            )
            .unwrap();
        }
        self.sandbox.write("CLAUDE.md", text);
    }

    fn write_transcript(&self) {
        self.sandbox.write(&self.transcript, "");
        let mut file = std::io::BufWriter::new(std::fs::File::create(&self.transcript).unwrap());
        let output = source(0, 16);
        for turn in 0..(self.scale.transcript_mb << 20) / (output.len() + 1500) {
            let record = |step: usize, kind: &str, message: serde_json::Value| {
                let place = turn * 3 + step;
                json!({"parentUuid": format!("u{place}"), "type": kind, "message": message, "uuid": format!("u{}", place + 1), "sessionId": format!("s{}", turn / 20), "cwd": self.sandbox.root})
            };
            let prompt = format!(
                "the {} page is slow after the {} change",
                SUBJECTS[turn % SUBJECTS.len()],
                coined(turn % 900)
            );
            for record in [
                record(0, "user", json!({"role": "user", "content": prompt})),
                record(
                    1,
                    "user",
                    json!({"role": "user", "content": [{"type": "tool_result", "content": output}]}),
                ),
                record(
                    2,
                    "assistant",
                    json!({"role": "assistant", "content": [], "usage": {"input_tokens": 40_000}}),
                ),
            ] {
                writeln!(file, "{record}").unwrap();
            }
        }
    }

    fn write_events(&self) {
        self.sandbox.prompt("hello");
        let mut files = ignore::WalkBuilder::new(&self.sandbox.home)
            .standard_filters(false)
            .build()
            .flatten();
        let folder = files
            .find(|entry| entry.file_name() == "events")
            .unwrap()
            .into_path();
        const DAYS: usize = 50;
        for day in 1..=DAYS {
            let (time, mut lines) = (
                chrono::Utc::now() - chrono::Duration::days(day as i64),
                String::new(),
            );
            for number in 0..self.scale.events / DAYS {
                let id = format!("dec_generated_{}", number % self.scale.decisions);
                let event = match number % 4 {
                    0 => Event::new(Kind::Prompt, Subject::None, ""),
                    step => Event::new(
                        [Kind::Match, Kind::Send, Kind::Held][step - 1],
                        Subject::Decision,
                        id,
                    ),
                };
                let event = Event {
                    score: 70,
                    tokens: 40,
                    ..event
                };
                Logged {
                    time: time.timestamp(),
                    conversation: (day * 1000 + number / 100) as u64,
                    event,
                }
                .write(&mut lines);
            }
            self.sandbox
                .write(folder.join(format!("{}.tsv", time.date_naive())), lines);
        }
    }
}

pub fn source_path(number: usize) -> String {
    format!(
        "src/{}/part{}/module{number}.ts",
        SUBJECTS[number % SUBJECTS.len()],
        number / 400
    )
}

/// About `kilobytes` of TypeScript that breaks no decision.
pub fn source(seed: usize, kilobytes: usize) -> String {
    let mut text = String::from("import { create } from 'zustand';\n");
    while text.len() < kilobytes << 10 {
        let name = format!("load{seed}x{}", text.len());
        writeln!(text, "\n// Loads one page of rows.\nexport async function {name}(page: number): Promise<Row[]> {{\n  const reply = await fetch(`/rows?page=${{page}}`);\n  return (await reply.json()).filter((row: Row) => row.kind !== \"draft\");\n}}").unwrap();
    }
    text
}

/// A made-up name, different for each number.
pub fn coined(mut number: usize) -> String {
    const SYLLABLES: [&str; 16] = [
        "ba", "ko", "zi", "mu", "re", "vo", "ta", "ni", "lu", "xe", "fo", "gra", "pli", "dro",
        "sku", "wen",
    ];
    let mut name = String::new();
    for _ in 0..4 {
        name.push_str(SYLLABLES[number % SYLLABLES.len()]);
        number /= SYLLABLES.len();
    }
    name
}
