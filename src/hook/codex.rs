//! Codex. Its events are Claude Code's, but they have no exit status, and it cannot ask the user.

use std::time::Duration;

use serde_json::Value;

use super::answer::Answer;
use super::payload::Payload;
use super::program;
use crate::agent::action::{Action, Outcome, Status, ToolCall};
use crate::agent::host::is_set;
use crate::agent::transcript::Transcript;

/// Codex writes its transcript on another thread, so a call's record may come after its hook starts.
const WAITS_MILLIS: [u64; 5] = [0, 2, 10, 40, 150];

/// Every event but SessionStart has a `turn_id`.
pub fn sent(payload: &Payload) -> bool {
    let file = payload.transcript_path.as_deref();
    let name = file.and_then(|file| file.file_name()?.to_str());
    let is_not_claudes =
        || !is_set("CLAUDECODE") && (is_set("PLUGIN_ROOT") || !is_set("CLAUDE_PROJECT_DIR"));
    payload.turn_id.is_some()
        || name.is_some_and(|name| name.starts_with("rollout-"))
        || payload.model.is_some() && is_not_claudes()
}

pub fn translate(payload: &mut Payload) {
    payload.prompt_id = payload.turn_id.take();
    if payload.hook_event_name == "Stop" {
        payload.context_window.context_window_size = transcript(payload).codex_window();
    }
}

/// A command fires PostToolUse whether or not it failed. Another tool does so only on success.
pub fn outcome(payload: &Payload, call: &ToolCall) -> Outcome {
    let status = match call.action {
        Action::Shell { .. } => Status::of_exit(exit_code(payload)),
        _ => Status::Succeeded,
    };
    let output = payload.response().unwrap_or_default();
    Outcome { status, output }
}

fn exit_code(payload: &Payload) -> Option<i64> {
    if payload.tool_use_id.is_empty() || !payload.transcript_path.as_ref()?.is_file() {
        return None;
    }
    let record = WAITS_MILLIS.into_iter().find_map(|millis| {
        std::thread::sleep(Duration::from_millis(millis));
        transcript(payload).codex_call(&payload.tool_use_id)
    });
    record?["exit_code"].as_i64()
}

fn transcript(payload: &Payload) -> Transcript {
    Transcript::open(payload.transcript_path.as_deref(), None)
}

/// Codex takes an answer with anything that it does not know for a failure, and runs the call.
pub fn reply(mut answer: Answer, event: &str) -> Option<Value> {
    let questions = std::mem::take(&mut answer.questions);
    if !questions.is_empty() && !answer.is_denied() {
        let way = program::way_past(&answer.allowable);
        answer.denials = questions;
        answer.deny(format!(
            "This needs the user's approval, which Codex cannot ask for, so the call was stopped. {way}"
        ));
    }
    answer.keep_to_shared_channels(event);
    answer.to_json(event)
}
