//! What the output of a test, lint or build run says of it, for when a pipe hides the exit status.

use crate::sys::words::listed;

/// Only the end of a long output is read.
const MAX_LINES: usize = 2000;
const MAX_LINE_BYTES: usize = 400;

/// What tools count when something is wrong, and when all is well.
const FAULTS: &str = "fail failed failing failure failures error errors issue issues problem \
    problems offense offenses violation violations";
const PASSES: &str = "pass passed passing";
/// In capitals, these are a runner's own verdict.
const VERDICTS: &str = "FAIL FAILED FAILURE FAILURES ELIFECYCLE";
const FAILURES: [&str; 10] = [
    "error ts",
    "error[e",
    "npm err",
    "err_pnpm",
    ": *** ",
    "command not found",
    "task failed",
    "build failed",
    "would reformat",
    "would be reformatted",
];
/// Tests that pass print these too.
const COMPLAINTS: [&str; 15] = [
    "failed",
    ": not found",
    "no tests ran",
    "diff in ",
    "error:",
    "fatal:",
    "panic:",
    "panicked at",
    "traceback (most",
    "exception in",
    "issues found",
    "no such file",
    "permission denied",
    "timed out",
    "segmentation fault",
];
const SUCCESSES: [&str; 9] = [
    "result: ok",
    "checks passed",
    "tests passed",
    "no issues",
    "no errors",
    "build succe",
    "successfully",
    "built in ",
    "up to date",
];
/// What starts the line of one test.
const TICKS: &str = "✓ ✔ √ ok PASS (pass)";
const CROSSES: &str = "✗ ✘ × ✖ (fail) Killed Terminated";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shows {
    Success,
    Failure,
    Neither,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sign {
    Failure,
    /// A failure, unless something passes after it.
    Complaint,
    /// One test or package passed, which says nothing of the rest.
    Pass,
    Success,
}

pub fn shows(output: &str) -> Shows {
    let plain = anstream::adapter::strip_str(output).to_string();
    let last_first = plain.lines().rev().take(MAX_LINES);
    let signs: Vec<Sign> = last_first.filter_map(sign).collect();
    if signs.contains(&Sign::Failure) || signs.first() == Some(&Sign::Complaint) {
        Shows::Failure
    } else if signs.contains(&Sign::Success) {
        Shows::Success
    } else {
        Shows::Neither
    }
}

fn sign(line: &str) -> Option<Sign> {
    let line = crate::sys::text::head(line.trim(), MAX_LINE_BYTES);
    let lower = line.to_lowercase();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let first = line.split_whitespace().next()?;
    let mut words = line.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
    // A test's name may speak of errors, and of how many.
    let is_passed_test =
        listed(TICKS, first) || line.ends_with("... ok") || line.contains(" PASSED");
    let tally = Tally::of(&lower);
    if is_passed_test && !has(&SUCCESSES) {
        Some(Sign::Pass)
    } else if tally.is_bad || has(&FAILURES) || words.any(|word| listed(VERDICTS, word)) {
        Some(Sign::Failure)
    } else if tally.is_good || has(&SUCCESSES) || line == "OK" || line.starts_with("OK (") {
        Some(Sign::Success)
    } else {
        let is_complaint = has(&COMPLAINTS)
            || line.contains("ERROR")
            || listed(CROSSES, first)
            || lower.starts_with("not ok")
            || lower.starts_with("error ")
            || is_position(first) && !lower.contains("warning");
        is_complaint.then_some(Sign::Complaint)
    }
}

/// `src/a.py:3:1:`, which starts a linter's finding.
fn is_position(word: &str) -> bool {
    let parts: Vec<&str> = word.split(':').collect();
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    matches!(parts[..], [file, line, column, ""] if file.contains('.') && is_number(line) && is_number(column))
}

/// What the numbers of one line say: `3 failed`, `Failures: 0`, `exit code 1`.
#[derive(Default)]
struct Tally {
    is_bad: bool,
    is_good: bool,
}

impl Tally {
    fn of(line: &str) -> Self {
        let mut tally = Self::default();
        let spaced = line.replace('=', ": ");
        for clause in spaced.split([',', ';', '(', ')', '|']) {
            let words: Vec<&str> = clause.split_whitespace().collect();
            for (at, word) in words.iter().enumerate() {
                if let Ok(count) = word.trim_end_matches('.').parse::<u32>() {
                    tally.add(&words[..at], count, &words[at + 1..]);
                }
            }
        }
        // As in `3 problems (0 errors, 3 warnings)` and `2 errors (2 fixed, 0 remaining)`.
        tally.is_bad &= !line.contains("(0 errors") && !line.contains(" 0 remaining");
        tally
    }

    fn add(&mut self, before: &[&str], count: u32, after: &[&str]) {
        fn bare(word: &str) -> &str {
            word.trim_matches(|sign: char| !sign.is_alphanumeric() && sign != '_')
        }
        let label = before.last().copied().unwrap_or_default();
        let is_exit = before
            .iter()
            .rev()
            .take(3)
            .any(|word| bare(word).starts_with("exit"));
        let noun = match after {
            [] if is_exit => "error",
            // `error: 404` is a message, where `errors: 4` is a count.
            [] if label != "error:" && (label.ends_with(':') || before.len() == 2) => bare(label),
            [] => return,
            [unit, noun, ..] if listed("test tests file files", unit) => bare(noun),
            // `500 error` is a message too.
            [noun, ..] if count > 1 && listed("error issue problem failure", bare(noun)) => return,
            [noun, ..] => bare(noun),
        };
        if listed(FAULTS, noun) {
            self.is_bad |= count > 0;
            self.is_good |= count == 0;
        }
        self.is_good |= count > 0 && listed(PASSES, noun);
    }
}
