//! `precept check`.

use serde_json::json;

use super::{DATES, MOMENT, RULES, dates};
use crate::support::Sandbox;

const TEXT: &str = "[STASH] No stash.\n  Forbid: git stash\n\n[GEN] Generated.\n  Protect: gen/**\n\n[CAP] One job.\n  Limit: 1 jobs/*.ts\n\n[TODO] No notes.\n  Forbid-text: FIXME\n  Enforce: warn\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new(&[
        (RULES, TEXT),
        (DATES, &dates(json!({}))),
        ("old.ts", MOMENT),
        ("gen/a.ts", "a\n"),
        ("jobs/a.ts", "b\n"),
    ]);
    sandbox.commit("start");
    sandbox
}

/// Each finding as `rule file:line`.
#[track_caller]
pub(super) fn found(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let ran = sandbox.run(&[&["check", "--format", "json"], arguments].concat());
    let findings = ran.json()["findings"].as_array().unwrap().clone();
    assert_eq!(ran.code, i32::from(!findings.is_empty()), "{ran:?}");
    findings
        .iter()
        .map(|one| format!("{} {}:{}", one["rule"], one["file"], one["line"]).replace('"', ""))
        .collect()
}

#[test]
fn staged_reads_the_index_and_the_default_reads_the_work_tree() {
    let sandbox = sandbox();
    sandbox.write("new é.ts", format!("\n{MOMENT}"));
    sandbox.write("gen/a.ts", "changed\n");
    sandbox.write("jobs/b.ts", "c\n");
    sandbox.git(&["mv", "old.ts", "moved.ts"]);
    sandbox.git(&["add", "-A"]);
    sandbox.write("new é.ts", "");
    sandbox.write("loose.ts", MOMENT);

    assert_eq!(
        found(&sandbox, &["--staged"]),
        [
            "[GEN] gen/a.ts:1",
            "[CAP] jobs/b.ts:1",
            "dec_dates new é.ts:2"
        ]
    );
    assert_eq!(
        found(&sandbox, &[]),
        [
            "[GEN] gen/a.ts:1",
            "[CAP] jobs/b.ts:1",
            "dec_dates loose.ts:1"
        ]
    );
}

#[test]
fn since_reads_what_this_branch_added() {
    let sandbox = sandbox();
    sandbox.git(&["checkout", "-q", "-b", "work"]);
    sandbox.write("new.ts", MOMENT.replace("moment from", "other from"));
    sandbox.commit("add");
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.write("old.ts", "");
    sandbox.commit("clean up");
    assert_eq!(
        found(&sandbox, &["--since", "main..work"]),
        ["dec_dates new.ts:1"]
    );
    sandbox.git(&["checkout", "-q", "work"]);
    assert_eq!(
        found(&sandbox, &["--since", "main"]),
        ["dec_dates new.ts:1"]
    );

    let unknown = sandbox.run(&["check", "--since=--output=x"]);
    assert!(
        unknown.code == 2 && unknown.stderr.contains("there is no commit"),
        "{unknown:?}"
    );
}

#[test]
fn all_reads_old_uses_and_counts_but_not_protected_files() {
    let sandbox = sandbox();
    sandbox.write("jobs/b.ts", "// FIXME\n");
    assert_eq!(
        found(&sandbox, &["--all"]),
        [
            "[CAP] jobs/b.ts:1",
            "[TODO] jobs/b.ts:1",
            "dec_dates old.ts:1"
        ]
    );
}

#[test]
fn a_command_is_judged_and_not_run() {
    let sandbox = sandbox();
    assert_eq!(
        found(&sandbox, &["--command", "touch ran\ngit stash"]),
        ["[STASH] <command>:2"]
    );
    assert_eq!(found(&sandbox, &["--command", "git status"]), [""; 0]);
    assert!(!sandbox.root.join("ran").exists());
}

#[test]
fn every_format_carries_the_id() {
    let sandbox = sandbox();
    let printed = |format| sandbox.run(&["check", "--all", "--format", format]);
    let text = printed("text").stdout;
    assert!(
        text.contains("dec_dates")
            && text.contains(MOMENT.trim())
            && text.contains("It tree-shakes"),
        "{text}"
    );
    assert!(
        printed("github")
            .stdout
            .starts_with("::error file=old.ts,line=1")
    );
    assert!(printed("github").stdout.contains("dec_dates"));
    assert!(
        printed("sarif").json()["runs"][0]["results"][0]
            .to_string()
            .contains("dec_dates")
    );
}

#[test]
fn fail_on_lets_warnings_through() {
    let sandbox = sandbox();
    sandbox.write("a.txt", "FIXME\n");
    assert_eq!(sandbox.run(&["check"]).code, 1);
    assert!(
        sandbox
            .run(&["check", "--fail-on", "confirm"])
            .ok()
            .stdout
            .contains("[TODO]")
    );
}

#[test]
fn no_history_a_store_in_a_subfolder_and_no_git_all_work() {
    let fresh = Sandbox::new(&[
        ("app/.precept/decisions/a.json", &dates(json!({}))),
        ("app/a.ts", MOMENT),
        ("other/b.ts", MOMENT),
    ]);
    fresh.git(&["add", "-A"]);
    for flags in [&["check"][..], &["check", "--staged"]] {
        let ran = crate::support::Ran::of(
            fresh
                .command(crate::support::sandbox::BINARY)
                .args(flags)
                .current_dir(fresh.root.join("app")),
            "",
        );
        assert!(
            ran.code == 1 && ran.stdout.contains("a.ts") && !ran.stdout.contains("b.ts"),
            "{ran:?}"
        );
    }
    let plain = Sandbox::without_git(&[(DATES, &dates(json!({}))), ("a.ts", MOMENT)]);
    assert_eq!(found(&plain, &["--all"]), ["dec_dates a.ts:1"]);
    assert_eq!(plain.run(&["check"]).code, 2);
}
