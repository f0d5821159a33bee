use serde_json::{Value, json};

use super::snapshot;
use crate::support::Sandbox;

const SETTINGS: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

fn working() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(&["init"]).ok();
    sandbox.run(&["install-hook"]).ok();
    sandbox.prompt("hello");
    sandbox
}

/// Each problem as `status name: message`. Each must come with its fix.
fn problems(sandbox: &Sandbox) -> String {
    let ran = sandbox.run(&["doctor", "--format", "json"]);
    let report = ran.json();
    let checks = report["checks"].as_array().unwrap();
    assert_eq!(
        ran.code,
        i32::from(checks.iter().any(|check| check["status"] == "failed"))
    );
    let line = |check: &Value| {
        assert!(check["remedy"].is_string(), "{check}");
        let [status, name, message] =
            ["status", "name", "message"].map(|key| check[key].as_str().unwrap());
        format!("{status} {name}: {message}\n")
    };
    checks
        .iter()
        .filter(|check| check["status"] != "ok")
        .map(line)
        .collect()
}

#[test]
fn a_working_set_up_has_no_problem() {
    assert_eq!(problems(&working()), "");
}

#[test]
fn each_step_from_nothing_is_named_in_turn() {
    let sandbox = Sandbox::new(&[]);
    let found = problems(&sandbox);
    assert!(
        found.contains("failed hooks: No hook is registered") && found.contains("warning store"),
        "{found}"
    );
    assert!(snapshot(&sandbox.home).is_empty());
    sandbox.run(&["init"]).ok();
    sandbox.run(&["install-monitor"]).ok();
    let found = problems(&sandbox);
    assert!(
        found.contains("has no hook for SessionStart") && found.contains("warning firing"),
        "{found}"
    );
}

#[test]
fn a_past_run_does_not_hide_that_the_hooks_are_gone() {
    let sandbox = working();
    sandbox.run(&["uninstall"]).ok();
    assert!(problems(&sandbox).contains("failed hooks: No hook is registered"));
}

#[test]
fn each_fault_is_found_and_placed() {
    let hook = |command: &str| {
        json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})
            .to_string()
    };
    let gone = std::env::temp_dir()
        .join("gone/precept")
        .display()
        .to_string()
        .replace('\\', "/");
    for (file, content, expected) in [
        (
            ".precept/decisions/a.json",
            "{\n<<<<<<< HEAD\n",
            "failed store: .precept/decisions/a.json:2",
        ),
        (
            ".precept/rules.md",
            "[A] a\n  Forbid-text: (\n",
            "failed store: .precept/rules.md:2",
        ),
        (
            ".precept/manifest.json",
            r#"{"disable": ["guard"]}"#,
            "warning disabled: Switched off: guard",
        ),
        (
            ".precept/decisions/git.json",
            &json!({"decision": "Rebase", "reason": "word ".repeat(3000)}).to_string(),
            "warning left-out: .precept/decisions/git.json takes",
        ),
        (".gitignore", ".precept/\n", "warning sharing"),
        (
            LOCAL,
            "{,}",
            "failed settings: .claude/settings.local.json:1",
        ),
        (
            LOCAL,
            r#"{"disableAllHooks": true}"#,
            "failed hooks: \"disableAllHooks\"",
        ),
        (
            LOCAL,
            &hook(&format!("{gone} hook")),
            "gone/precept, which is not there",
        ),
        (
            LOCAL,
            &hook("python3 chuck-hook.py"),
            "warning old-tools: Chuck's prompt hook",
        ),
        (
            LOCAL,
            r#"{"mcpServers": {"precept": {}}}"#,
            "warning mcp: Claude Code ignores",
        ),
    ] {
        let sandbox = working();
        sandbox.write(file, content);
        let found = problems(&sandbox);
        assert!(
            found.contains(expected) && found.lines().count() == 1,
            "{expected}: {found}"
        );
    }
}

#[test]
fn what_did_not_fit_a_prompt_is_reported() {
    let long = "word ".repeat(500);
    let sandbox = working();
    sandbox.write(".precept/domains/webhooks.md", &long);
    sandbox.write(".precept/domains/invoices.md", &long);
    sandbox.write(".precept/domains/refunds.md", &long);
    sandbox.write(".precept/domains/coupons.md", &long);
    sandbox.prompt("invoices, webhooks, refunds and coupons");
    assert!(problems(&sandbox).contains("there was no room for domain"));
}

#[test]
fn a_command_in_a_projects_settings_is_never_run() {
    let sandbox = working();
    let command = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "precept hook; touch ran"}]}]}});
    sandbox.write(SETTINGS, command.to_string());
    problems(&sandbox);
    assert!(!sandbox.root.join("ran").exists());
}
