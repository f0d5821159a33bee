//! What every command shares: its help, and its way of printing.

use clap::CommandFactory;
use precept::cli::Cli;

use crate::support::{Ran, Sandbox};

#[test]
fn help_and_the_manual_list_every_command() {
    let sandbox = Sandbox::without_git(&[]);
    let help = sandbox.run(&["--help"]).ok().stdout;
    assert_eq!(sandbox.run(&["help"]).ok().stdout, help);
    assert_eq!(sandbox.run(&[]).stderr, help);
    assert!(
        help.contains("\nDecisions:\n  decide ") && !help.contains("Commands:"),
        "{help}"
    );
    let manual = include_str!("../../../docs/commands.md");
    for command in Cli::command()
        .get_subcommands()
        .filter(|own| !own.is_hide_set())
    {
        let name = command.get_name();
        assert_eq!(help.matches(&format!("\n  {name} ")).count(), 1, "{name}");
        assert!(
            manual.contains(&format!("`{name}`")) || manual.contains(&format!("`{name} ")),
            "{name}"
        );
    }
}

#[test]
fn a_users_text_is_shown_and_never_steers_the_terminal() {
    let codes = "\x1b[2J\x1b[35m\x1b]0;x\x07\u{9b}2J\rx";
    let log = format!(
        "## Decisions & Learnings\n\n- 2026-01-01 — **a** — see `src/gone.rs` {}\n",
        codes.replace('\r', "")
    );
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", &log),
        ("src/a.rs", ""),
        (
            ".precept/rules.md",
            &format!("[A] No {codes} a.\n  Forbid: git stash\n"),
        ),
    ]);
    sandbox
        .run(&["decide", "Use Zustand", "--reason", codes])
        .ok();
    let coloured = |line: &str| {
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_precept"));
        command
            .args(line.split(' '))
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", "1");
        let ran = Ran::of(&mut command, "");
        ran.stdout + &ran.stderr
    };
    for line in [
        "list",
        "explain hi",
        "audit",
        "compact",
        "decide:show dec_use_zustand",
        "decide:list --format json",
        "log archive --cutoff 2026-02-01",
        "log strike a",
    ] {
        let shown = coloured(line);
        let raw = [
            "\x1b[2J", "\x1b[35m", "\x1b]", "\x07", "\u{9b}", "\r", "\u{fdd0}",
        ];
        assert!(
            !raw.iter().any(|code| shown.contains(code)),
            "{line}: {shown:?}"
        );
    }
    let listed = coloured("list");
    assert!(
        listed.contains("No \\u001b[2J") && listed.contains("\x1b[0m"),
        "{listed:?}"
    );
    let json = sandbox
        .run(&["list", "--format", "json"])
        .json()
        .to_string();
    assert!(
        json.contains("\\u001b[2J") && json.contains('\u{9b}'),
        "{json}"
    );
}
