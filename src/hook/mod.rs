//! `precept hook`: one event in on stdin, at most one JSON reply out, and always exit 0.
//!
//! `dispatch` says which steps an event runs. The steps of each part live in a file of their own.

pub mod answer;
mod auditing;
pub mod call;
mod claude;
mod guarding;
mod logging;
mod once;
pub mod payload;
mod problems;
mod reminding;

use std::io::{Read, Write};

use serde_json::{Value, json};

use self::answer::Answer;
use self::call::Call;
use self::payload::Payload;
use crate::agent::action::ToolCall;
use crate::state::State;
use crate::store::{Part, Project, Store};
use crate::sys::paths;

pub const MAX_PAYLOAD_BYTES: u64 = 32 << 20;

/// Serves the event on stdin.
pub fn main() {
    let reply = std::panic::catch_unwind(|| {
        let skipped = |why: &str| {
            Some(json!({"systemMessage": format!("Precept skipped an event that is {why}.")}))
        };
        let mut input = Vec::new();
        std::io::stdin()
            .lock()
            .take(MAX_PAYLOAD_BYTES + 1)
            .read_to_end(&mut input)
            .ok()?;
        if input.len() as u64 > MAX_PAYLOAD_BYTES {
            // Closing the pipe early would make the client's write fail.
            let _ = std::io::copy(&mut std::io::stdin().lock(), &mut std::io::sink());
            return skipped(&format!(
                "over its limit of {} MiB",
                MAX_PAYLOAD_BYTES >> 20
            ));
        }
        let payload = match Payload::parse(&input) {
            Ok(payload) => payload,
            Err(error) if error.to_string().starts_with("recursion limit") => {
                return skipped("nested over its limit of 128 levels");
            }
            Err(_) => return None,
        };
        let cwd = payload
            .cwd
            .clone()
            .or_else(|| std::env::current_dir().ok())?;
        let store = Store::open(Project::find(&cwd, paths::launch_folder().as_deref()));
        let state = State::of(&store.project);
        once::is_ours(&input, &payload, &store, &state).then(|| respond(payload, &store, &state))?
    });
    if let Ok(Some(reply)) = reply {
        let _ = std::io::stdout().write_all(format!("{reply}\n").as_bytes());
    }
}

/// The reply to one event, if there is anything to say.
pub fn respond(mut payload: Payload, store: &Store, state: &State) -> Option<Value> {
    let input = payload.tool_input.take();
    let tool = ToolCall::read(&payload.tool_name, input, &store.project);
    let mut call = Call {
        payload: &payload,
        tool: &tool,
        store,
        state,
        answer: Answer::default(),
        events: Vec::new(),
        problems: Vec::new(),
    };
    dispatch(&mut call)?;
    problems::tell_once(&mut call);
    state.record(&payload.session_id, call.events);
    call.answer.to_json(&payload.hook_event_name)
}

/// Runs the event's steps. Reminding comes last, since it fits itself into the room that is left.
/// `None` for an event whose output nobody reads.
fn dispatch(call: &mut Call<'_>) -> Option<()> {
    match call.payload.hook_event_name.as_str() {
        "SessionStart" => {
            call.run(Part::Audit, auditing::session_start);
            call.run(Part::Remind, reminding::session_start);
            call.state.prune();
        }
        "UserPromptSubmit" => {
            call.run(Part::Audit, auditing::deliver_pending);
            call.run(Part::Remind, reminding::prompt);
        }
        "SubagentStart" => call.run(Part::Remind, reminding::subagent_start),
        "PreToolUse" => {
            call.run(Part::Lint, logging::lint);
            call.run(Part::Guard, guarding::before_tool);
        }
        "PostToolUse" => {
            call.run(Part::Guard, guarding::after_tool);
            logging::after_tool(call);
            call.run(Part::Audit, auditing::deliver_pending);
            call.run(Part::Remind, reminding::after_tool);
        }
        "PostToolUseFailure" => call.run(Part::Guard, guarding::after_tool),
        "Stop" => {
            call.run(Part::Guard, guarding::stop);
            logging::stop(call);
            call.run(Part::Remind, reminding::stop);
        }
        "PostCompact" => {
            call.run(Part::Audit, auditing::after_compaction);
            call.run(Part::Remind, reminding::after_compaction);
            return None;
        }
        _ => return None,
    }
    Some(())
}
