use serde_json::{Value, json};

use super::{denial, patch, project, reply};
use crate::support::Sandbox;

const TRANSCRIPT: &str = "rollout-1.jsonl";

fn hook(sandbox: &Sandbox, event: &str, fields: Value) -> Value {
    let mut usual = json!({
        "session_id": "s", "transcript_path": sandbox.home.join(TRANSCRIPT), "cwd": sandbox.root,
        "hook_event_name": event, "model": "gpt", "permission_mode": "default",
    });
    if event != "SessionStart" {
        usual["turn_id"] = "t".into();
    }
    reply(sandbox, &[], usual, fields)
}

fn before(sandbox: &Sandbox, tool: &str, command: &str) -> Value {
    let call = json!({"tool_name": tool, "tool_input": {"command": command}, "tool_use_id": "c"});
    hook(sandbox, "PreToolUse", call)
}

/// Reports `command` as ended, where the transcript has the exit status of call `recorded`.
fn ran(sandbox: &Sandbox, command: &str, recorded: &str, code: i32, output: &str) -> Value {
    let item = json!({"type": "CommandExecution", "id": recorded, "exit_code": code});
    let record = json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}});
    sandbox.write(sandbox.home.join(TRANSCRIPT), format!("{record}\n"));
    let call = json!({
        "tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "c",
        "tool_response": output,
    });
    hook(sandbox, "PostToolUse", call)
}

fn context(reply: &Value) -> &str {
    let own = reply["hookSpecificOutput"]["additionalContext"].as_str();
    own.unwrap_or_default()
}

#[test]
fn each_kind_of_patch_is_guarded() {
    let sandbox = project();
    let update = "*** Update File: src/old.ts\n";
    for (body, is_denied) in [
        ("*** Add File: src/a.ts\n+import 'redux'", true),
        ("*** Add File: ok.ts\n+x\n*** Add File: gen/a.ts\n+x", true),
        (
            &format!("{update}@@\n export const a = 1\n+import 'redux'"),
            true,
        ),
        (&format!("{update}*** Move to: gen/old.ts"), true),
        (
            &format!("{update}@@\n-export const a = 1\n+// no redux here"),
            false,
        ),
    ] {
        let reply = before(&sandbox, "apply_patch", &patch(body));
        assert_eq!(denial(&reply).is_some(), is_denied, "{body}: {reply}");
    }
}

#[test]
fn only_a_recorded_success_unlocks_a_commit() {
    let sandbox = project();
    let is_locked = || denial(&before(&sandbox, "Bash", "git commit -m x")).is_some();
    for (recorded, code, stays_locked) in [("c", 1, true), ("cc", 0, true), ("c", 0, false)] {
        ran(&sandbox, "sh check.sh", recorded, code, "");
        assert_eq!(is_locked(), stays_locked, "{recorded} {code}");
    }
}

#[test]
fn a_question_becomes_a_denial_that_allow_lifts() {
    let sandbox = project();
    let asked = before(&sandbox, "Bash", "git tag v1");
    assert!(
        denial(&asked).unwrap().contains("`precept allow TAG`"),
        "{asked}"
    );
    assert!(denial(&before(&sandbox, "Bash", "precept allow TAG")).is_some());
    sandbox.run(&["allow", "TAG"]).ok();
    assert_eq!(denial(&before(&sandbox, "Bash", "git tag v1")), None);
}

#[test]
fn context_is_nested_and_fits_in_bytes() {
    let rule = |number| format!("[R{number}] {}\n\n", "Правило номер один. ".repeat(8));
    let rules: String = (0..50).map(rule).collect();
    let sandbox = Sandbox::new(&[
        (".precept/rules.md", &rules),
        (".precept/manifest.json", r#"{"token_budget": 9000}"#),
    ]);
    let reply = hook(&sandbox, "UserPromptSubmit", json!({"prompt": "hi"}));
    assert_eq!(reply["additionalContext"], Value::Null);
    let text = context(&reply);
    assert!(
        text.contains("[R0]") && text.len() < 10_000 && !text.ends_with('…'),
        "{text}"
    );
}

#[test]
fn the_audit_reads_the_file_that_codex_loads() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "Run `npm run gone`.\n"),
        ("AGENTS.md", "Run `npm run lost`.\n"),
        ("package.json", r#"{"scripts": {"test": "x"}}"#),
    ]);
    assert!(sandbox.start("startup").to_model.contains("npm run gone"));
    let reply = hook(&sandbox, "SessionStart", json!({"source": "startup"}));
    let told = context(&reply);
    assert!(
        told.contains("npm run lost") && !told.contains("CLAUDE.md"),
        "{told}"
    );
}

#[test]
fn the_model_learns_where_the_program_is() {
    let place = "`precept` is not on the PATH. Run it as";
    let start = |sandbox| hook(sandbox, "SessionStart", json!({"source": "startup"}));
    let (stored, empty) = (project(), Sandbox::new(&[]));
    assert!(context(&start(&stored)).contains(place));
    assert_eq!(start(&empty), Value::Null);
    let lost = ran(
        &empty,
        "precept init",
        "c",
        127,
        "bash: precept: command not found\n",
    );
    assert!(context(&lost).contains(place));
    assert!(!stored.start("startup").to_model.contains(place));
}

#[test]
fn a_nearly_full_context_gets_less() {
    let rule = |number| format!("[R{number}] {}\n\n", "Keep it simple. ".repeat(6));
    let rules: String = (0..50).map(rule).collect();
    let sent = |tokens: usize| {
        let sandbox = Sandbox::new(&[(".precept/rules.md", &rules)]);
        let info =
            json!({"last_token_usage": {"total_tokens": tokens}, "model_context_window": 100_000});
        let record = json!({"type": "event_msg", "payload": {"type": "token_count", "info": info}});
        sandbox.write(sandbox.home.join(TRANSCRIPT), format!("{record}\n"));
        hook(&sandbox, "Stop", json!({"stop_hook_active": false}));
        context(&hook(&sandbox, "UserPromptSubmit", json!({"prompt": "hi"}))).len()
    };
    assert!(sent(95_000) < sent(1_000));
}
