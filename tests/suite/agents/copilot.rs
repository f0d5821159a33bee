use serde_json::{Value, json};

use super::{denial, patch, project, reply};
use crate::support::Sandbox;

const VARIABLE: [(&str, &str); 1] = [("COPILOT_CLI", "1")];

fn hook(sandbox: &Sandbox, event: &str, fields: Value) -> Value {
    let usual = json!({
        "hook_event_name": event, "session_id": "s", "timestamp": "2027-01-01T00:00:00Z",
        "cwd": sandbox.root,
    });
    reply(sandbox, &VARIABLE, usual, fields)
}

fn before(sandbox: &Sandbox, tool: &str, input: Value) -> Value {
    hook(
        sandbox,
        "PreToolUse",
        json!({"tool_name": tool, "tool_input": input}),
    )
}

fn after(sandbox: &Sandbox, tool: &str, input: Value, text: &str) {
    let result = json!({"result_type": "success", "text_result_for_llm": text});
    let call = json!({"tool_name": tool, "tool_input": input, "tool_result": result});
    hook(sandbox, "PostToolUse", call);
}

fn is_locked(sandbox: &Sandbox) -> bool {
    denial(&before(
        sandbox,
        "Bash",
        json!({"command": "git commit -m x"}),
    ))
    .is_some()
}

fn context(reply: &Value) -> &str {
    reply["additionalContext"].as_str().unwrap_or_default()
}

#[test]
fn context_is_at_the_top_level_for_the_conversation_and_its_subagents() {
    let sandbox = project();
    let start = hook(&sandbox, "SessionStart", json!({"source": "new"}));
    assert!(context(&start).contains("Use Zustand"), "{start}");
    let inner = json!({"session_id": "a", "agent_id": "a", "parent_agent_id": "s", "prompt": "go"});
    for fields in [json!({"prompt": "hi"}), inner] {
        let reply = hook(&sandbox, "UserPromptSubmit", fields);
        assert!(context(&reply).contains("[GEN]"), "{reply}");
    }
}

#[test]
fn claude_code_in_copilots_shell_is_still_claude_code() {
    let sandbox = project();
    let payload = sandbox.payload("UserPromptSubmit", json!({"prompt": "hi"}));
    let env = [VARIABLE[0], ("CLAUDECODE", "1")];
    let reply = reply(
        &sandbox,
        &env,
        serde_json::from_str(&payload).unwrap(),
        json!({}),
    );
    assert!(reply["hookSpecificOutput"]["additionalContext"].is_string());
}

#[test]
fn each_editing_tool_is_guarded() {
    let sandbox = project();
    let old = sandbox.root.join("src/old.ts");
    for (tool, input) in [
        (
            "Write",
            json!({"path": sandbox.root.join("a.ts"), "file_text": "import 'redux'"}),
        ),
        (
            "Edit",
            json!({"path": old, "old_str": "export", "new_str": "import 'redux'\nexport"}),
        ),
        ("Edit", patch("*** Add File: gen/a.ts\n+x").into()),
    ] {
        assert!(
            denial(&before(&sandbox, tool, input.clone())).is_some(),
            "{input}"
        );
    }
    let harmless = json!({"path": old, "old_str": "1", "new_str": "2"});
    assert_eq!(before(&sandbox, "Edit", harmless), Value::Null);
}

#[test]
fn only_the_last_line_says_how_a_command_ended() {
    let sandbox = project();
    let end = |code| format!("<shellId: 1 completed with exit code {code}>");
    for (text, stays_locked) in [
        (format!("{}\n{}", end(0), end(1)), true),
        (
            "<command started in background with shellId: 1>".into(),
            true,
        ),
        (format!("a < b\n{}", end(0)), false),
    ] {
        after(&sandbox, "Bash", json!({"command": "sh check.sh"}), &text);
        assert_eq!(is_locked(&sandbox), stays_locked, "{text}");
    }
}

#[test]
fn a_slow_command_counts_when_it_ends_unless_code_changed_meanwhile() {
    let start = |id, tool, input| {
        let data = json!({"toolCallId": id, "toolName": tool, "arguments": input});
        json!({"type": "tool.execution_start", "data": data})
    };
    for (between, stays_locked) in [("view", false), ("edit", true)] {
        let sandbox = project();
        let result = json!({"content": "<command started in background with shellId: 7>"});
        let records = [
            start(
                "a",
                "bash",
                json!({"command": "sh check.sh", "mode": "async"}),
            ),
            json!({"type": "tool.execution_complete", "data": {"toolCallId": "a", "result": result}}),
            start("b", between, json!({})),
            start("c", "read_bash", json!({"shellId": "7"})),
        ];
        let file = sandbox.home.join(".copilot/session-state/s/events.jsonl");
        sandbox.write(file, records.map(|record| format!("{record}\n")).concat());
        let end = "<shellId: 7 completed with exit code 0>";
        after(&sandbox, "read_bash", json!({"shellId": "7"}), end);
        assert_eq!(is_locked(&sandbox), stays_locked, "{between}");
    }
}

#[test]
fn a_question_names_the_way_past_it() {
    let reply = before(&project(), "Bash", json!({"command": "git tag v1"}));
    let own = &reply["hookSpecificOutput"];
    assert_eq!(own["permissionDecision"], "ask");
    assert!(
        own["permissionDecisionReason"]
            .to_string()
            .contains("precept allow TAG")
    );
}

#[test]
fn the_reason_for_holding_a_turn_is_not_taken_for_a_prompt() {
    let sandbox = project();
    let write = json!({"path": sandbox.root.join("schema/a.sql"), "file_text": "x"});
    before(&sandbox, "Write", write.clone());
    sandbox.write("schema/a.sql", "x");
    after(&sandbox, "Write", write, "Created");
    let held = hook(&sandbox, "Stop", json!({"stop_hook_active": false}));
    assert_eq!(held["decision"], "block");
    let echo = hook(
        &sandbox,
        "UserPromptSubmit",
        json!({"prompt": held["reason"]}),
    );
    assert_eq!(echo, Value::Null);
}

#[test]
fn a_broken_file_reaches_the_user_through_the_model() {
    let sandbox = Sandbox::new(&[(".precept/manifest.json", "{")]);
    let reply = hook(&sandbox, "SessionStart", json!({"source": "new"}));
    assert!(context(&reply).contains("manifest.json"), "{reply}");
}

#[test]
fn what_a_compaction_drops_is_sent_again() {
    let sandbox = project();
    let prompt = || hook(&sandbox, "UserPromptSubmit", json!({"prompt": "hi"}));
    hook(&sandbox, "SessionStart", json!({"source": "new"}));
    assert!(!context(&prompt()).contains("Use Zustand"));
    assert_eq!(
        hook(&sandbox, "PreCompact", json!({"trigger": "auto"})),
        Value::Null
    );
    assert!(context(&prompt()).contains("Use Zustand"));
}
