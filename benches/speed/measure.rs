//! Clocks and memory. A case and its baselines take turns, so that a busy moment slows them alike.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wait4::Wait4;

use crate::fixture::Fixture;
use crate::sandbox::Ran;

const WARM_UPS: usize = 2;
const ROUNDS: std::ops::Range<usize> = 5..200;
const TIME_A_CASE: Duration = Duration::from_millis(1500);
/// A peer is timed in one round of this many, being so much slower.
const PEER_PERIOD: usize = 10;
const PROBE_FLAG: &str = "--memory-probe";
const MEGABYTE: f64 = (1 << 20) as f64;

/// A process to run. `{n}` in an argument or the input becomes a number that is new on each run.
#[derive(Clone)]
pub struct Spawn {
    program: OsString,
    arguments: Vec<OsString>,
    input: String,
    variable: Option<&'static str>,
    /// What its output must have, so that a case cannot be fast by doing nothing.
    expected: &'static str,
    /// Run before each run, off the clock.
    preparation: Option<Box<Spawn>>,
}

/// Medians, in seconds.
pub struct Timing {
    pub own: f64,
    pub floor: f64,
    pub peer: Option<f64>,
}

impl Spawn {
    pub fn new(
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let program = program.into();
        let program = which::which(&program).map_or(program, PathBuf::into_os_string);
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self {
            program,
            arguments,
            input: String::new(),
            variable: None,
            expected: "",
            preparation: None,
        }
    }

    pub fn fed(self, input: String) -> Self {
        Self { input, ..self }
    }

    /// With this variable set to 1.
    pub fn with_variable(self, name: &'static str) -> Self {
        let variable = Some(name);
        Self { variable, ..self }
    }

    pub fn expecting(self, expected: &'static str) -> Self {
        Self { expected, ..self }
    }

    pub fn after(self, preparation: Self) -> Self {
        Self {
            preparation: Some(Box::new(preparation)),
            ..self
        }
    }

    fn command(&self, fixture: &Fixture, number: &str) -> Command {
        let mut command = fixture.sandbox.command(&self.program);
        command.args(
            self.arguments
                .iter()
                .map(|argument| argument.to_string_lossy().replace("{n}", number)),
        );
        command.envs(self.variable.map(|name| (name, "1")));
        command.env("CLAUDE_PROJECT_DIR", &fixture.sandbox.root);
        command
    }

    fn run(&self, fixture: &Fixture, number: &str) -> (f64, Ran) {
        if let Some(preparation) = &self.preparation {
            preparation.run(fixture, number);
        }
        let (mut command, input) = (
            self.command(fixture, number),
            self.input.replace("{n}", number),
        );
        let start = Instant::now();
        let ran = Ran::of(&mut command, input);
        let seconds = start.elapsed().as_secs_f64();
        assert!(
            matches!(ran.code, 0 | 1) && ran.stdout.contains(self.expected),
            "{:?}: {ran:#?}",
            self.arguments
        );
        (seconds, ran)
    }

    fn time(&self, fixture: &Fixture) -> f64 {
        self.run(fixture, &fixture.next_number()).0
    }
}

pub fn spawns(fixture: &Fixture, own: &Spawn, floor: &Spawn, peer: Option<&Spawn>) -> Timing {
    rounds(fixture, || own.time(fixture), floor, peer)
}

fn rounds(
    fixture: &Fixture,
    mut own: impl FnMut() -> f64,
    floor: &Spawn,
    peer: Option<&Spawn>,
) -> Timing {
    for _ in 0..WARM_UPS {
        own();
    }
    let (mut owns, mut floors, mut peers) = (Vec::new(), Vec::new(), Vec::new());
    while owns.len() < ROUNDS.start
        || owns.len() < ROUNDS.end && owns.iter().sum::<f64>() < TIME_A_CASE.as_secs_f64()
    {
        let due = owns.len() % PEER_PERIOD == 0 || peers.len() < ROUNDS.start;
        peers.extend(peer.filter(|_| due).map(|peer| peer.time(fixture)));
        // The first process after a large one starts with cold caches.
        floor.time(fixture);
        floors.push(floor.time(fixture));
        owns.push(own());
    }
    Timing {
        own: median(owns),
        floor: median(floors),
        peer: peer.map(|_| median(peers)),
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// One call to a running server, and that server's peak memory.
pub fn mcp(fixture: &Fixture, server: &Spawn, call: &Value, floor: &Spawn) -> (Timing, f64) {
    let mut child = probed(server)
        .command(fixture, "")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()),
    );
    let mut ask = |method: &str, params: &Value| {
        let number = fixture.next_number();
        let request = json!({"jsonrpc": "2.0", "id": number, "method": method, "params": params});
        let (request, mut reply) = (
            format!("{request}\n").replace("{n}", &number),
            String::new(),
        );
        let start = Instant::now();
        input.write_all(request.as_bytes()).unwrap();
        output.read_line(&mut reply).unwrap();
        let seconds = start.elapsed().as_secs_f64();
        assert!(
            reply.contains("\"result\"") && !reply.contains("\"isError\":true"),
            "{reply}"
        );
        if method == "initialize" {
            writeln!(
                input,
                "{}",
                json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
            )
            .unwrap();
        }
        seconds
    };
    ask(
        "initialize",
        &json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "0"}}),
    );
    let timing = rounds(fixture, || ask("tools/call", call), floor, None);
    drop(input);
    (
        timing,
        reported_peak(&String::from_utf8_lossy(
            &child.wait_with_output().unwrap().stderr,
        )),
    )
}

pub fn peak_megabytes(fixture: &Fixture, spawn: &Spawn) -> f64 {
    reported_peak(&probed(spawn).run(fixture, &fixture.next_number()).1.stderr)
}

/// A child's peak starts from its parent's size, so a fresh, small copy of this program starts it.
fn probed(spawn: &Spawn) -> Spawn {
    let arguments = [PROBE_FLAG.into(), spawn.program.clone()]
        .into_iter()
        .chain(spawn.arguments.clone())
        .collect();
    Spawn {
        program: std::env::current_exe().unwrap().into(),
        arguments,
        ..spawn.clone()
    }
}

fn reported_peak(stderr: &str) -> f64 {
    stderr.lines().last().unwrap().parse::<f64>().unwrap() / MEGABYTE
}

/// Whether this process was started by `probed`, and has done that job.
pub fn serve_as_memory_probe() -> bool {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let [flag, program, rest @ ..] = arguments.as_slice() else {
        return false;
    };
    if flag == PROBE_FLAG {
        let usage = Command::new(program)
            .args(rest)
            .spawn()
            .and_then(|mut child| child.wait4())
            .unwrap();
        eprintln!("\n{}", usage.rusage.maxrss);
    }
    flag == PROBE_FLAG
}

/// The interpreter itself: a version manager's shim would slow the peers unfairly.
pub fn python() -> PathBuf {
    let ran = Ran::of(
        Command::new("python3").args(["-c", "import sys; print(sys.executable)"]),
        "",
    );
    ran.ok().stdout.trim().into()
}
