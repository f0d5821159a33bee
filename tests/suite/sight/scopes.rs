use super::{call, judge};
use crate::support::Sandbox;

const NO_STASH: &str = "Never run `git stash`.\n";

#[test]
fn a_rule_holds_where_its_file_loads() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "@docs/git.md\n"),
        ("docs/git.md", NO_STASH),
        ("AGENTS.md", "Never run `make all`.\n"),
        (
            "web/CLAUDE.md",
            "Never use `any`. Do not edit `dist/`. Never run `npm publish`.\n",
        ),
        (
            ".claude/rules/api.md",
            "---\npaths: [\"api/**\"]\n---\nNever use `print()`.\n",
        ),
    ]);
    judge(
        &sandbox,
        &[
            "git stash",
            "web/src/a.ts <- let a: any;",
            "web/dist/a.js <- 1",
            "cd web && npm publish",
            "api/a.py <- print(1)",
        ],
        &[
            "make all",
            "cli/a.ts <- let a: any;",
            "dist/a.js <- 1",
            "npm publish",
            "cli/a.py <- print(1)",
            "api/a.rb <- print(1)",
        ],
    );
}

#[test]
fn the_users_own_file_holds_in_every_project() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write(sandbox.home.join(".claude/CLAUDE.md"), NO_STASH);
    judge(&sandbox, &["git stash"], &["git status"]);
}

#[test]
fn an_edit_to_the_file_counts_on_the_next_call() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", NO_STASH)]);
    for _ in 0..3 {
        judge(&sandbox, &["git stash"], &["git clean -f"]);
    }
    sandbox.write("CLAUDE.md", "Never run `git clean`.\n");
    judge(&sandbox, &["git clean -f"], &["git stash"]);
}

#[test]
fn the_file_may_be_saved_in_any_usual_form() {
    let utf16: Vec<u8> = format!("\u{feff}{NO_STASH}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        utf16,
        b"\xef\xbb\xbf# A\r\n\r\n* Never run `git stash`.\r\n".to_vec(),
    ] {
        let sandbox = Sandbox::new(&[]);
        sandbox.write("CLAUDE.md", bytes);
        judge(&sandbox, &["git stash"], &[]);
    }
}

#[test]
fn it_can_be_switched_off() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", NO_STASH),
        (".precept/manifest.json", r#"{"disable": ["instructions"]}"#),
    ]);
    judge(&sandbox, &[], &["git stash"]);
}

#[test]
fn a_stored_rule_that_quotes_the_sentence_takes_its_place() {
    let rule =
        "[STASH] No stash.\n  Source: CLAUDE.md \"run git stash\"\n  Forbid: git stash drop\n";
    let sandbox = Sandbox::new(&[("CLAUDE.md", NO_STASH), (".precept/rules.md", rule)]);
    judge(&sandbox, &["git stash drop"], &["git stash"]);
}

#[test]
fn a_rule_that_recent_commits_often_break_is_left_alone() {
    let sandbox = Sandbox::new(&[(
        "CLAUDE.md",
        "Use Conventional Commits.\n\nNever use `any`.\n",
    )]);
    for number in 0..5 {
        sandbox.write(format!("{number}.ts"), "let a: number;\n");
        sandbox.commit("Add a file");
    }
    judge(
        &sandbox,
        &["a.ts <- let a: any;"],
        &["git commit -m 'Add another'"],
    );
    assert!(
        sandbox
            .run(&["adopt"])
            .stdout
            .contains("5 of the last 5 commits break it")
    );
}

#[test]
fn a_package_with_the_banned_managers_lock_file_keeps_using_it() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "Use Bun, not pnpm.\n"),
        ("site/pnpm-lock.yaml", ""),
        ("api/a.ts", ""),
    ]);
    sandbox.commit("Start");
    judge(
        &sandbox,
        &["pnpm lint", "cd api && pnpm install"],
        &["cd site && pnpm lint"],
    );
}

#[test]
fn check_list_and_doctor_use_what_was_read() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", "Never use `any`.\n")]);
    sandbox.commit("Start");
    sandbox.write("a.ts", "let a: any;\n");
    let check = sandbox.run(&["check"]);
    assert!(
        check.code == 1 && check.stdout.contains("CLAUDE.md:1"),
        "{check:#?}"
    );
    assert!(
        sandbox
            .run(&["list"])
            .ok()
            .stdout
            .contains("Never use `any`.")
    );
    assert!(sandbox.run(&["doctor"]).stdout.contains("1 read on sight"));
}

#[test]
fn with_no_instruction_file_nothing_is_said_or_created() {
    let sandbox = Sandbox::new(&[]);
    let before = std::fs::read_dir(&sandbox.home).unwrap().count();
    assert!(call(&sandbox, "git stash").is_silent() && sandbox.start("startup").is_silent());
    assert_eq!(std::fs::read_dir(&sandbox.home).unwrap().count(), before);
}
