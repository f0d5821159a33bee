//! Copilot CLI. It has Claude Code's names for events and tools, but fields of its own.

use serde::Deserialize;
use serde_json::Value;

use super::answer::Answer;
use super::payload::Payload;
use super::program;
use crate::agent::action::{Action, Outcome, Status, ToolCall};
use crate::agent::host::is_set;
use crate::agent::transcript::Transcript;

/// The reason for holding a turn comes back as a prompt. This tells it from the user's.
const FEEDBACK: &str = "Stop hook feedback:";

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolResult {
    result_type: String,
    text_result_for_llm: String,
}

/// An agent that was started from Copilot's shell has the variable too.
pub fn sent(payload: &Payload) -> bool {
    let is_anothers =
        || payload.turn_id.is_some() || payload.model.is_some() || is_set("CLAUDECODE");
    is_set("COPILOT_CLI") && (payload.timestamp.is_some() || !is_anothers())
}

pub fn translate(payload: &mut Payload) {
    // A subagent is a conversation of its own, with a first prompt, and it fires both kinds of stop.
    let parent = payload.parent_agent_id.take();
    let event = match (payload.hook_event_name.as_str(), parent.is_some()) {
        ("UserPromptSubmit", _) if payload.prompt.starts_with(FEEDBACK) => "",
        ("UserPromptSubmit", true) => "SubagentStart",
        ("Stop", true) => "",
        ("PreCompact", _) => "PostCompact",
        (same, _) => same,
    };
    payload.hook_event_name = event.to_owned();
    if let Some(parent) = parent {
        payload.session_id = parent;
    }
    payload.transcript_path = None;
    payload.tool_response = payload.tool_result.take();
    if payload.hook_event_name == "PostToolUse" {
        finish_slow_command(payload);
    }
}

/// A command that outlasts its call ends in a later one, which names only its shell.
fn finish_slow_command(payload: &mut Payload) -> Option<()> {
    let shell = payload.tool_input["shellId"].as_str();
    let shell = shell.filter(|_| payload.tool_name.starts_with("read_"))?;
    split_exit(&payload.response::<ToolResult>()?.text_result_for_llm)?;
    payload.tool_input = Transcript::of_copilot(&payload.session_id).copilot_command(shell)?;
    payload.tool_name = "Bash".into();
    Some(())
}

/// A failed command is a `success` too.
pub fn outcome(payload: &Payload, call: &ToolCall) -> Outcome {
    let result: ToolResult = payload.response().unwrap_or_default();
    let text = result.text_result_for_llm.as_str();
    let (output, code) = split_exit(text).map_or((text, None), |(own, code)| (own, Some(code)));
    let has_failed = payload.hook_event_name == "PostToolUseFailure"
        || !matches!(result.result_type.as_str(), "success" | "");
    let status = match call.action {
        _ if has_failed => Status::Failed,
        Action::Shell { .. } => Status::of_exit(code),
        _ => Status::Succeeded,
    };
    let output = [output, &payload.error].concat();
    Outcome { status, output }
}

/// A command's output and status, from text that ends as `<shellId: 1 completed with exit code 0>`.
fn split_exit(text: &str) -> Option<(&str, i64)> {
    let (output, last) = text.trim_end().strip_suffix('>')?.rsplit_once('<')?;
    let (_, code) = last.rsplit_once(" with exit code ")?;
    Some((output, code.parse().ok()?))
}

pub fn reply(mut answer: Answer, event: &str) -> Option<Value> {
    // With nobody to ask, Copilot denies the call, and the model reads the question.
    if !answer.questions.is_empty() && !answer.allowable.is_empty() {
        let way = program::way_past(&answer.allowable);
        answer.ask(format!(
            "If nobody can be asked here, the call is stopped. {way}"
        ));
    }
    // It shows no `systemMessage`, and words at the end of a turn would prolong it.
    if !answer.notices.is_empty() && !event.ends_with("Stop") {
        let notices = answer.notices.join("\n");
        answer.tell_model(format!("Pass this on to the user: {notices}"));
    }
    answer.keep_to_shared_channels(event);
    if let Some(first) = answer.unfinished.first_mut() {
        first.insert_str(0, &format!("{FEEDBACK}\n"));
    }
    let mut reply = answer.to_json(event)?;
    let fields = reply.as_object_mut()?;
    if event != "PreToolUse"
        && let Some(mut own) = fields.shift_remove("hookSpecificOutput")
    {
        fields.insert("additionalContext".into(), own["additionalContext"].take());
    }
    Some(reply)
}
