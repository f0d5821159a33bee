//! `stats`, `decide:health` and `decide:audit`, on events that the hooks really logged.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::json_of;
use crate::ledger::decide;
use crate::support::sandbox::BINARY;
use crate::support::{Ran, Sandbox};

fn prompt_in(sandbox: &Sandbox, conversation: usize, prompt: &str) -> String {
    sandbox
        .hook(
            "UserPromptSubmit",
            json!({"prompt": prompt, "session_id": conversation.to_string()}),
        )
        .to_model
}

fn import(sandbox: &Sandbox, file: &str, package: &str) {
    sandbox.before_tool(
        "Write",
        json!({"file_path": file, "content": format!("import x from '{package}';\n")}),
    );
}

fn health_of(sandbox: &Sandbox, id: &str) -> Value {
    let all = json_of(sandbox, &["decide:health"]);
    all["decisions"]
        .as_array()
        .unwrap()
        .iter()
        .find(|own| own["id"] == id)
        .unwrap()
        .clone()
}

fn event_file(sandbox: &Sandbox) -> PathBuf {
    let files = ignore::WalkBuilder::new(&sandbox.home)
        .standard_filters(false)
        .build();
    files
        .map(|entry| entry.unwrap().into_path())
        .find(|path| path.extension().is_some_and(|own| own == "tsv"))
        .unwrap()
}

#[test]
fn with_no_history_each_command_says_so_and_json_stays_json() {
    let sandbox = Sandbox::new(&[]);
    decide(&sandbox, &["Use uv"]);
    for command in ["stats", "decide:health", "decide:audit", "suggest"] {
        assert!(
            sandbox
                .run(&[command])
                .ok()
                .stdout
                .contains("No history yet"),
            "{command}"
        );
        assert!(
            sandbox
                .run(&[command, "--format", "json"])
                .ok()
                .json()
                .is_object()
        );
    }
}

#[test]
fn tokens_are_those_really_sent_and_prompts_are_not_conversations() {
    let sandbox = Sandbox::new(&[(
        ".precept/domains/billing.md",
        &"- Round half to even.\n".repeat(40),
    )]);
    let sent: String = (0..4)
        .map(|_| prompt_in(&sandbox, 1, "fix the billing"))
        .collect();
    let stats = json_of(&sandbox, &["stats"]);
    let tokens = |key: &str| stats["tokens"][key].as_u64().unwrap() as usize;
    assert_eq!(
        (&stats["conversations"], &stats["prompts"]),
        (&json!(1), &json!(4))
    );
    assert!(tokens("sent").abs_diff(sent.len() / 4) < 15, "{stats}");
    assert_eq!(tokens("saved"), 3 * tokens("sent"));
    assert_eq!(
        (&stats["fired"][0]["id"], &stats["fired"][0]["sends"]),
        (&json!("billing"), &json!(1))
    );
    assert!(!sandbox.run(&["stats"]).stdout.contains("saved"));
}

#[test]
fn violations_are_counted_by_week_and_damage_is_passed_over() {
    let sandbox = Sandbox::new(&[(
        ".precept/rules.md",
        "[STASH] No stash.\n  Forbid: git stash\n",
    )]);
    sandbox.before_tool("Bash", json!({"command": "git stash"}));
    let file = event_file(&sandbox);
    let line = sandbox.read(&file);
    let (time, rest) = line.split_once('\t').unwrap();
    let days_ago = |days: i64| format!("{}\t{rest}", time.parse::<i64>().unwrap() - days * 86_400);
    let older = [days_ago(14), days_ago(14), days_ago(91)].concat();
    sandbox.write(
        &file,
        [
            older.as_bytes(),
            b"\xff torn\n",
            line.as_bytes(),
            &line.as_bytes()[..20],
        ]
        .concat(),
    );
    assert_eq!(
        json_of(&sandbox, &["stats"])["violations"][0]["by_week"],
        json!([2, 0, 1])
    );
    assert_eq!(
        json_of(&sandbox, &["stats", "--days", "7"])["violations"][0]["violations"],
        1
    );
}

#[test]
fn a_log_larger_than_one_piece_is_counted_exactly_from_any_worktree() {
    let sandbox = Sandbox::new(&[(".precept/rules.md", "[A] One.\n")]);
    sandbox.commit("Start");
    sandbox.git(&["worktree", "add", "-q", "../other"]);
    sandbox.prompt("hello");
    let file = event_file(&sandbox);
    sandbox.write(&file, sandbox.read(&file).repeat(30_000));
    let mut elsewhere = sandbox.command(BINARY);
    elsewhere
        .current_dir(sandbox.root.join("../other"))
        .args(["stats", "--format", "json"]);
    assert_eq!(Ran::of(&mut elsewhere, "").json()["prompts"], 30_000);
}

#[test]
fn only_calls_that_bear_on_a_decision_count_towards_its_hold_rate() {
    let sandbox = Sandbox::new(&[]);
    decide(&sandbox, &["Use Zustand", "--rejected", "Redux"]);
    prompt_in(&sandbox, 0, "add redux");
    import(&sandbox, "other.ts", "react");
    let health = || health_of(&sandbox, "dec_use_zustand");
    assert_eq!(
        (&health()["fires"], &health()["hold_rate"]),
        (&json!(1), &Value::Null)
    );

    (0..4).for_each(|number| import(&sandbox, &format!("{number}.ts"), "zustand"));
    import(&sandbox, "a.ts", "redux");
    assert_eq!(
        (&health()["hold_rate"], &health()["flags"]),
        (&json!(80), &json!(["drift"]))
    );

    import(&sandbox, "a.ts", "redux");
    // An override lasts until the turn ends.
    sandbox.prompt("go on");
    (0..2).for_each(|_| import(&sandbox, "b.ts", "redux"));
    assert_eq!(
        (&health()["overrides"], &health()["flags"]),
        (&json!(2), &json!(["weak", "overridden"]))
    );
}

#[test]
fn a_decision_is_silent_only_after_enough_conversations_since_its_date() {
    let decision = |title: &str, date: &str| json!({"decision": title, "date": date}).to_string();
    let sandbox = Sandbox::new(&[
        (
            ".precept/decisions/old.json",
            &decision("Use Kafka", "2020-01-01"),
        ),
        (
            ".precept/decisions/new.json",
            &decision("Use Helm", "2999-01-01"),
        ),
        (
            ".precept/decisions/used.json",
            &decision("Use Zustand", "2020-01-01"),
        ),
    ]);
    for conversation in 0..4 {
        prompt_in(&sandbox, conversation, "a zustand store");
        assert_eq!(
            sandbox.run(&["decide:audit"]).code,
            i32::from(conversation >= 2)
        );
    }
    let audit = json_of(&sandbox, &["decide:audit"]);
    assert_eq!(
        (&audit["silent"][0]["id"], &audit["too_new"][0]["id"]),
        (&json!("old"), &json!("new"))
    );
    assert_eq!(health_of(&sandbox, "used")["flags"], json!(["no-rejected"]));
}
