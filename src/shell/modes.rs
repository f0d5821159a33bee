//! Runs that do less than the command's name says: dry runs, listings and requests for help.

use super::arguments::Flag;
use super::{Arguments, Command, family, programs};
use crate::sys::words::listed;

const DRY_RUNS: &str = "dry-run dryrun dry dry_run what-if whatif WhatIf simulate just-print";

/// Flags with which a tool lists, builds or skips its work, by program. The first row is for any.
const IDLE: &[(&str, &str)] = &[
    (
        "",
        "help version list list-all list-tests listTests no-run collect-only showConfig \
        show-config print-config",
    ),
    ("pytest", "co fixtures markers setup-plan"),
    ("go", "c n"),
    ("make", "q question"),
    ("task just", "l summary show"),
    ("tox nox", "l notest install-only"),
    ("mvn", "DskipTests Dmaven.test.skip"),
    ("tsc", "init v"),
];

impl Command {
    /// It only says what it would do.
    pub fn is_dry_run(&self) -> bool {
        is_dry_run(family(self.program()), &self.arguments())
    }
}

pub(super) fn is_dry_run(program: &str, given: &Arguments) -> bool {
    let is_dry = |flag: &Flag| {
        let is_named = listed(DRY_RUNS, flag.name)
            || programs::same_option(program, given.subcommand(), "dry-run", flag.name);
        is_named && !matches!(flag.value, Some("false" | "none" | "0"))
    };
    // npm keeps the flags before `--` for itself, and runs the script all the same.
    let is_swallowed = program == "npm" && given.subcommand() == Some("run");
    let own = given.options.iter().filter(|_| !is_swallowed).any(is_dry);
    let passed_on = passed_on(program, given).any(|flag| is_dry(&flag));
    (own || passed_on) && !given.has("no-dry-run")
}

/// Whether `given` has a flag, which `wanted` lacks, that keeps it from doing its job.
pub(super) fn is_idle(program: &str, wanted: &Arguments, given: &Arguments) -> bool {
    let is_idle = |flag: Flag| {
        let mut rows = IDLE
            .iter()
            .filter(|(programs, _)| programs.is_empty() || listed(programs, program));
        let is_help = flag.name == "h" && given.operands.iter().all(|next| !next.may_be_value);
        (is_help || rows.any(|(_, flags)| listed(flags, flag.name)))
            && flag.value != Some("false")
            && !wanted.has(flag.name)
    };
    let skips_task = program == "gradle"
        && (given.values("x exclude-task")).any(|task| wanted.leading().contains(&task));
    let lists = listed("vitest", program) && given.subcommand() == Some("list");
    let mut flags = (given.options.iter().copied()).chain(passed_on(program, given));
    skips_task || lists || flags.any(is_idle)
}

/// The long flags after `--`, where a runner hands them to the program that it starts.
fn passed_on<'a>(program: &str, given: &Arguments<'a>) -> impl Iterator<Item = Flag<'a>> {
    let hands_on = listed("npm pnpm yarn bun cargo turbo task", program);
    let operands = given.operands.iter().filter(move |_| hands_on);
    operands.filter_map(|operand| {
        let name = operand.text.strip_prefix("--")?;
        Some(Flag { name, value: None })
    })
}
