//! `Before`, `After`, `If-changed` and `Also-change`, through the hooks.

use serde_json::{Value, json};

use super::rules::{assert_stops, with};
use super::{RULES, bash, edited, ran, ran_with, stop};
use crate::support::Sandbox;

const TESTS: &str = "Before: git commit; Require: cargo test";

fn may_commit(sandbox: &Sandbox) -> bool {
    bash(sandbox, "git commit -am x").is_silent()
}

fn report(sandbox: &Sandbox, event: &str, command: &str, more: Value) {
    let mut fields = json!({"tool_name": "Bash", "tool_input": {"command": command}});
    fields
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    sandbox.hook(event, fields);
}

#[test]
fn a_success_outlasts_its_use_and_ends_with_an_edit_of_code() {
    let sandbox = with(TESTS);
    sandbox.write(".gitignore", "target/\n");
    ran(&sandbox, "cargo test > test.out");
    ran(&sandbox, "git commit -m one");
    for file in [
        "README.md",
        "LICENSE",
        "message.txt",
        "target/a.rs",
        "../elsewhere.rs",
        ".claude/settings.local.json",
        ".git/MESSAGE",
    ] {
        edited(&sandbox, file, "x");
    }
    ran(&sandbox, "rm -rf target");
    assert!(may_commit(&sandbox));
    assert_stops(
        &sandbox,
        &[
            "echo x > a.rs && git commit",
            "cargo test && rm a.rs && git commit",
        ],
        &[
            "echo x > a.rs && cargo test && git commit",
            "git commit && echo x > a.rs",
            "echo x >> NEWS.md && git commit",
        ],
    );
    for edit in [
        &(|| edited(&sandbox, "Cargo.toml", "x")) as &dyn Fn(),
        &|| edited(&sandbox, "requirements.txt", "x"),
        &|| ran(&sandbox, "sed -i s/a/b/ src/a.rs"),
        &|| ran(&sandbox, "cargo test && touch b.rs"),
        &|| ran_with(&sandbox, "python3 fix.py", || sandbox.write("c.rs", "x")),
    ] {
        ran(&sandbox, "cargo test");
        assert!(may_commit(&sandbox));
        edit();
        assert!(!may_commit(&sandbox));
    }
}

#[test]
fn what_a_required_command_writes_ends_no_success() {
    let sandbox = with("Before: git commit; Require: cargo test; Require: cargo fmt");
    ran(&sandbox, "cargo test");
    ran_with(&sandbox, "cargo fmt", || sandbox.write("a.rs", "formatted"));
    ran_with(&sandbox, "cargo build", || ());
    assert!(may_commit(&sandbox));
}

#[test]
fn only_a_run_that_does_the_job_and_succeeds_counts() {
    let sandbox = with(TESTS);
    for response in [
        json!({"interrupted": true}),
        json!({"backgroundTaskId": "b"}),
        json!({"returnCodeInterpretation": "No matches found"}),
    ] {
        report(
            &sandbox,
            "PostToolUse",
            "cargo test",
            json!({"tool_response": response}),
        );
    }
    for command in [
        "cargo test; true",
        "cargo test &",
        "echo cargo test",
        "cargo test --no-run",
        "cd .. && cargo test",
    ] {
        ran(&sandbox, command);
    }
    assert!(!may_commit(&sandbox));
    ran(&sandbox, "cargo test");
    report(
        &sandbox,
        "PostToolUseFailure",
        "git commit",
        json!({"error": "Exit code 1"}),
    );
    let passed = "Exit code 1\ntest result: ok. 3 passed; 0 failed\nnothing to commit";
    report(
        &sandbox,
        "PostToolUseFailure",
        "cargo test && git commit",
        json!({"error": passed}),
    );
    assert!(may_commit(&sandbox));
    report(
        &sandbox,
        "PostToolUseFailure",
        "cargo test",
        json!({"error": "Exit code 101"}),
    );
    assert!(
        bash(&sandbox, "git commit")
            .to_model
            .contains("Its last run failed")
    );
}

#[test]
fn a_piped_run_is_judged_by_its_output() {
    let sandbox = with(TESTS);
    let cases = [
        (
            "| tail -3",
            "test result: ok. 12 passed; 0 failed; 0 ignored",
            true,
        ),
        (
            "| tail -3",
            "test result: FAILED. 11 passed; 1 failed",
            false,
        ),
        ("| tail -3", "", true),
        ("| tail -3", "error[E0425]: cannot find value `x`", false),
        (
            "| tail -3",
            "test handles_an_error ... ok\n    Finished in 2s",
            true,
        ),
        ("| tail", " Tests  2 failed | 40 passed (42)", false),
        (
            "| tail",
            "src/a.py:3:1: F401 `os` imported but unused",
            false,
        ),
        (
            "| tail",
            "\u{1b}[32m✓\u{1b}[0m reports 3 errors\n 40 pass\n 0 fail",
            true,
        ),
        ("| tail", "Tests run: 9, Failures: 1, Errors: 0", false),
        ("| tail", "make: *** [test] Error 2", false),
        ("| grep result", "test result: ok. 1 passed; 0 failed", true),
        ("| tail", "00:02 +3 -1: Some tests failed.", false),
        (
            "| tail",
            "failed to connect, as expected\n3 passed in 0.1s",
            true,
        ),
        ("| grep warning", "", false),
        ("| head -2", "Compiling a\nCompiling b", false),
        ("| head -40", "Compiling a\nFinished", true),
        ("> /dev/null; echo done", "done", false),
        ("; echo \"exit code: $?\"", "exit code: 0", true),
        ("; echo \"exit code: $?\"", "exit code: 2", false),
    ];
    for (number, (filter, stdout, counts)) in cases.into_iter().enumerate() {
        let call = |command: &str| json!({"session_id": number.to_string(), "tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": stdout}});
        sandbox.hook("PostToolUse", call(&format!("cargo test 2>&1 {filter}")));
        assert_eq!(
            sandbox.hook("PreToolUse", call("git commit")).is_silent(),
            counts,
            "{filter} {stdout}"
        );
    }
}

#[test]
fn each_worktree_has_its_own_successes() {
    let sandbox = with(TESTS);
    sandbox.commit("start");
    sandbox.git(&["worktree", "add", "-q", "../wt"]);
    ran(&sandbox, "cargo test");
    edited(&sandbox, "../wt/a.rs", "x");
    assert_stops(
        &sandbox,
        &[
            "git -C ../wt commit",
            "cargo test && cd ../wt && git commit",
        ],
        &["git commit"],
    );
    ran(&sandbox, "(cd ../wt && cargo test)");
    edited(&sandbox, "a.rs", "x");
    assert_stops(&sandbox, &["git commit"], &["git -C ../wt commit"]);
}

#[test]
fn a_success_counts_in_a_scratch_folder_but_not_for_another_projects_commit() {
    let sandbox = with("Before: git commit; Before: npm publish; Require: cargo test");
    let scratch = [
        "cd ../out && npm publish",
        "cd ../new && git init && git commit",
    ];
    assert_stops(&sandbox, &scratch, &[]);
    ran(&sandbox, "cargo test");
    assert_stops(&sandbox, &["cd ../other && git commit"], &scratch);
}

#[test]
fn a_branch_with_no_upstream_is_told_a_pull_that_can_succeed() {
    let sandbox = with("Before: git push; Require: git pull --rebase");
    sandbox.commit("start");
    sandbox.git(&["clone", "-q", "--bare", ".", "../remote.git"]);
    sandbox.git(&["remote", "add", "origin", "../remote.git"]);
    sandbox.git(&["fetch", "-q"]);
    sandbox.git(&["switch", "-qc", "new"]);
    let remedy = "git pull --rebase origin main && git push";
    assert!(
        bash(&sandbox, "git push -u origin new")
            .to_model
            .contains(remedy)
    );
    assert!(bash(&sandbox, remedy).is_silent());
    sandbox.git(&["pull", "-q", "--rebase", "origin", "main"]);
}

#[test]
fn if_changed_spares_a_commit_or_a_push_of_other_files() {
    let sandbox =
        with("Before: git commit; Before: git push; If-changed: src/**; Require: cargo test");
    sandbox.commit("start");
    sandbox.git(&["switch", "-qc", "work"]);
    sandbox.write("docs/a.md", "x");
    assert_stops(
        &sandbox,
        &["touch src/a.rs && git add . && git commit"],
        &["git add -A && git commit", "git push"],
    );
    sandbox.write("src/a.rs", "x");
    assert_stops(
        &sandbox,
        &["git add -A && git commit", "git add src && git commit"],
        &["git add docs && git commit"],
    );
    sandbox.commit("code");
    assert_stops(&sandbox, &["git push"], &["git commit --allow-empty"]);
}

#[test]
fn also_change_is_checked_at_a_commit_at_the_end_of_the_turn_and_in_a_diff() {
    let sandbox = with("If-changed: src/**; Also-change: CHANGELOG.md");
    sandbox.commit("start");
    sandbox.git(&["switch", "-qc", "work"]);
    sandbox.write("src/users.rs", "x");
    assert!(stop(&sandbox, false).is_silent());
    edited(&sandbox, "src/a.rs", "x");
    assert_stops(
        &sandbox,
        &["git add -A && git commit"],
        &[
            "echo x >> CHANGELOG.md && git add -A && git commit",
            "git commit --dry-run",
        ],
    );
    assert!(
        stop(&sandbox, false)
            .to_model
            .contains("CHANGELOG.md has not")
    );
    assert!(stop(&sandbox, false).is_silent());
    assert_eq!(sandbox.run(&["check"]).code, 1);

    sandbox.write("CHANGELOG.md", "x");
    sandbox.commit("both");
    edited(&sandbox, "src/b.rs", "x");
    assert_stops(&sandbox, &[], &["git add -A && git commit"]);
    assert!(stop(&sandbox, false).is_silent());
    sandbox.run(&["check"]).ok();
    sandbox.run(&["check", "--since", "main"]).ok();
}

#[test]
fn after_holds_the_turn_once_until_the_command_has_succeeded() {
    let sandbox = with("After: **/*.dart; Require: dart format");
    edited(&sandbox, "README.md", "");
    sandbox.after_tool("Read", json!({"file_path": "a.dart"}));
    assert!(stop(&sandbox, false).is_silent());

    ran(&sandbox, "dart format .");
    edited(&sandbox, "lib/a.dart", "");
    let held = stop(&sandbox, true);
    assert!(
        held.blocks_stop
            && held.to_model.contains("[HOUSE]")
            && held.to_model.contains("`dart format`")
    );
    edited(&sandbox, "lib/a.dart", "again");
    let again = stop(&sandbox, true);
    assert!(!again.blocks_stop && again.to_user.contains("dart format"));
    assert!(stop(&sandbox, false).is_silent());

    edited(&sandbox, "lib/a.dart", "");
    ran(&sandbox, "echo x > b.dart && dart format .");
    assert!(stop(&sandbox, false).is_silent());
    ran(&sandbox, "dart format . && sed -i s/a/b/ b.dart");
    assert!(stop(&sandbox, false).blocks_stop);
    ran_with(&sandbox, "./generate.sh", || sandbox.write("c.dart", "x"));
    assert!(stop(&sandbox, false).blocks_stop);
}

#[test]
fn after_holds_the_agent_that_made_the_edit_in_the_store_of_the_file() {
    let sandbox = Sandbox::new(&[(
        &format!("app/{RULES}"),
        "[FORMAT] Format.\n  After: *.dart\n  Require: dart format\n",
    )]);
    let input = json!({"file_path": sandbox.root.join("app/a.dart"), "content": ""});
    sandbox.hook(
        "PostToolUse",
        json!({"agent_id": "a", "tool_name": "Write", "tool_input": input}),
    );
    let ends = |agent| {
        sandbox
            .hook("SubagentStop", json!({"agent_id": agent}))
            .blocks_stop
    };
    assert!(stop(&sandbox, false).is_silent());
    assert_eq!(["b", "a", "a"].map(ends), [false, true, false]);
}

#[test]
fn a_mild_after_rule_tells_the_user_and_lets_the_turn_end() {
    let sandbox = with("After: *.dart; Require: dart format; Enforce: warn");
    sandbox.after_tool("Write", json!({"file_path": "a.dart"}));
    let answer = stop(&sandbox, false);
    assert!(
        !answer.blocks_stop && answer.to_model.is_empty() && answer.to_user.contains("dart format")
    );
}
