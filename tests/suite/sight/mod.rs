//! The rules that people already have in CLAUDE.md.

mod adopt;
#[cfg(target_os = "linux")]
mod client;
mod forms;
mod scopes;

use serde_json::json;

use crate::support::{Answer, Sandbox};

/// Makes the call as the first of a conversation. `PATH <- TEXT` is a write, and anything else a command.
#[track_caller]
fn call(sandbox: &Sandbox, call: &str) -> Answer {
    let (tool, input) = match call.split_once(" <- ") {
        Some((file, text)) => (
            "Write",
            json!({"file_path": sandbox.root.join(file), "content": text}),
        ),
        None => ("Bash", json!({"command": call})),
    };
    let session = format!("{:?}", std::time::SystemTime::now());
    sandbox.hook(
        "PreToolUse",
        json!({"tool_name": tool, "tool_input": input, "session_id": session}),
    )
}

#[track_caller]
fn judge(sandbox: &Sandbox, stops: &[&str], runs: &[&str]) {
    for (calls, is_stopped) in [(stops, true), (runs, false)] {
        for own in calls {
            let answer = call(sandbox, own);
            assert_eq!(answer.is_denied(), is_stopped, "{own}: {answer:#?}");
        }
    }
}
