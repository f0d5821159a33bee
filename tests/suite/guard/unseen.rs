//! What scripts, generators and MCP tools write.

use std::time::Duration;

use serde_json::json;

use super::{DATES, MOMENT, RULES, bash, dates, edited, ran_with, stop, write};
use crate::support::{Answer, Ran, Sandbox};

fn project(level: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[
        (DATES, &dates(json!({"enforce": level}))),
        (RULES, "[GEN] Generated.\n  Protect: gen/**\n"),
        ("old.ts", MOMENT),
        (".gitignore", "dist/\n"),
    ]);
    sandbox.commit("start");
    sandbox
}

fn scaffold(sandbox: &Sandbox, file: &str) {
    ran_with(sandbox, "./scaffold.sh", || sandbox.write(file, MOMENT));
}

/// On a system that stamps files by a coarse clock, this takes two ticks.
fn by_hand(sandbox: &Sandbox, file: &str) {
    std::thread::sleep(Duration::from_millis(20));
    sandbox.write(file, MOMENT);
    std::thread::sleep(Duration::from_millis(20));
}

fn commit(sandbox: &Sandbox) -> Answer {
    bash(sandbox, "git add -A && git commit -m x")
}

#[test]
fn a_scripts_write_holds_the_turn_once_and_every_commit_until_it_is_mended() {
    let sandbox = project("deny");
    scaffold(&sandbox, "a.ts");
    edited(&sandbox, "a.ts", &format!("{MOMENT}// more\n"));
    assert!(stop(&sandbox, false).to_model.contains("a.ts:1"));
    assert!(stop(&sandbox, false).is_silent());
    assert!(commit(&sandbox).is_denied() && commit(&sandbox).is_denied());
    edited(&sandbox, "a.ts", "");
    assert!(commit(&sandbox).is_silent());
}

#[test]
fn a_retry_of_the_commit_overrides_confirm_for_good() {
    let sandbox = project("confirm");
    scaffold(&sandbox, "a.ts");
    assert!(commit(&sandbox).is_denied());
    assert!(commit(&sandbox).to_user.contains("overridden"));
    assert!(stop(&sandbox, false).is_silent() && commit(&sandbox).is_silent());
}

#[test]
fn other_peoples_changes_and_old_uses_are_not_blamed() {
    let sandbox = project("deny");
    by_hand(&sandbox, "before.ts");
    ran_with(&sandbox, "npm run generate", || {
        sandbox.write("gen/a.ts", "x");
        sandbox.write("dist/a.js", MOMENT);
        std::fs::rename(sandbox.root.join("old.ts"), sandbox.root.join("moved.ts")).unwrap();
    });
    by_hand(&sandbox, "after.ts");
    for command in ["cat a.ts | grep x", "git stash pop", "git merge other"] {
        ran_with(&sandbox, command, || {
            sandbox.write("during.ts", format!("{MOMENT}// {command}"))
        });
    }
    assert!(commit(&sandbox).is_silent() && stop(&sandbox, false).is_silent());
}

#[test]
fn what_was_overridden_is_not_raised_when_a_formatter_rewrites_it() {
    let sandbox = project("confirm");
    write(&sandbox, "a.ts", MOMENT);
    edited(&sandbox, "a.ts", MOMENT);
    scaffold(&sandbox, "a.ts");
    assert!(stop(&sandbox, false).is_silent());
}

#[test]
fn an_mcp_tool_and_a_line_that_commits_its_own_work_are_checked_too() {
    let sandbox = project("deny");
    let call = json!({"tool_name": "mcp__shadcn__add_component", "tool_input": {"name": "a"}});
    sandbox.hook("PreToolUse", call.clone());
    sandbox.write("a.ts", MOMENT);
    sandbox.hook("PostToolUse", call);
    assert!(stop(&sandbox, false).blocks_stop);
    std::fs::remove_file(sandbox.root.join("a.ts")).unwrap();

    ran_with(&sandbox, "./scaffold.sh && git commit -am x", || {
        sandbox.write("b.ts", MOMENT);
        sandbox.commit("x");
    });
    assert!(stop(&sandbox, false).to_model.contains("b.ts:1"));
}

#[test]
fn a_download_under_its_own_name_is_checked() {
    let sandbox = project("deny");
    ran_with(&sandbox, "curl -sO example.com/a.ts", || {
        sandbox.write("a.ts", MOMENT)
    });
    assert!(commit(&sandbox).is_denied());
}

#[test]
fn a_write_in_another_worktree_is_found_there() {
    let sandbox = project("deny");
    sandbox.git(&["worktree", "add", "-q", "../wt"]);
    ran_with(&sandbox, "(cd ../wt && ./scaffold.sh)", || {
        sandbox.write("../wt/a.ts", MOMENT)
    });
    assert!(commit(&sandbox).is_silent());
    assert!(bash(&sandbox, "git -C ../wt commit -am x").is_denied());
}

#[test]
fn a_formatter_is_not_blamed_for_what_the_user_had_left_in_a_file() {
    let sandbox = project("deny");
    by_hand(&sandbox, "a.ts");
    sandbox.prompt("format it");
    let formatted = MOMENT.replace('\'', "\"");
    ran_with(&sandbox, "npx prettier --write .", || {
        sandbox.write("a.ts", &formatted)
    });
    assert!(stop(&sandbox, false).is_silent());
    sandbox.prompt("run the codemod");
    ran_with(&sandbox, "./codemod", || {
        sandbox.write("a.ts", format!("{formatted}moment();\n"))
    });
    let held = stop(&sandbox, false).to_model;
    assert!(
        held.contains("a.ts:2") && !held.contains("a.ts:1"),
        "{held}"
    );
}

#[test]
fn a_script_at_the_root_is_held_to_the_store_of_the_package_that_it_writes_into() {
    let sandbox = Sandbox::new(&[
        (RULES, "[STASH] No.\n  Forbid: git stash\n"),
        (&format!("web/{DATES}"), &dates(json!({}))),
    ]);
    scaffold(&sandbox, "a.ts");
    assert!(commit(&sandbox).is_silent());
    scaffold(&sandbox, "web/a.ts");
    assert!(commit(&sandbox).to_model.contains("web/a.ts:1"));
}

#[cfg(unix)]
#[test]
fn git_is_asked_only_when_something_may_have_been_written() {
    let sandbox = project("deny");
    // With no git to run, any attempt is reported.
    let tried = |event| {
        let mut hook = sandbox.hook_command();
        let ran = Ran::of(hook.env("PATH", ""), sandbox.payload(event, json!({})));
        Answer::of(ran).to_user.contains("could not check")
    };
    edited(&sandbox, "a.ts", "");
    ran_with(&sandbox, "git status && ls | head && echo x > b.txt", || ());
    assert!(!tried("Stop"));
    scaffold(&sandbox, "a.ts");
    assert!(stop(&sandbox, false).blocks_stop && !tried("Stop"));
    ran_with(&sandbox, "npm test", || ());
    assert!(tried("Stop"));
}
