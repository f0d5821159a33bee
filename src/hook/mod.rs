//! `precept hook`: one event in on stdin, at most one JSON reply out, and always exit 0.
//!
//! `dispatch` says which steps an event runs. The steps of each part live in a file of their own.

mod adopting;
pub mod answer;
mod auditing;
pub mod call;
mod claude;
mod codex;
mod copilot;
mod guarding;
mod logging;
mod once;
pub mod payload;
mod problems;
mod program;
mod reminding;

use std::io::{Read, Write};

use serde_json::{Value, json};

use self::answer::Answer;
use self::call::Call;
use self::payload::Payload;
use crate::agent::Host;
use crate::agent::action::ToolCall;
use crate::state::State;
use crate::store::{Part, Project, Store};
use crate::sys::paths;

pub const MAX_PAYLOAD_BYTES: u64 = 32 << 20;

/// Serves the event on stdin. Returns false if stdin was empty.
pub fn main() -> bool {
    let mut input = Vec::new();
    let mut stdin = std::io::stdin().lock().take(MAX_PAYLOAD_BYTES + 1);
    let _ = stdin.read_to_end(&mut input);
    if stdin.limit() == 0 {
        // Closing the pipe early would make the client's write fail.
        let _ = std::io::copy(stdin.get_mut(), &mut std::io::sink());
    }
    if let Ok(Some(reply)) = std::panic::catch_unwind(|| serve(&input)) {
        let _ = std::io::stdout().write_all(format!("{reply}\n").as_bytes());
    }
    !input.is_empty()
}

fn serve(input: &[u8]) -> Option<Value> {
    let skipped = |why: &str| {
        Some(json!({"systemMessage": format!("Precept skipped an event that is {why}.")}))
    };
    if input.len() as u64 > MAX_PAYLOAD_BYTES {
        let limit = MAX_PAYLOAD_BYTES >> 20;
        return skipped(&format!("over its limit of {limit} MiB"));
    }
    let mut payload = match Payload::parse(input) {
        Ok(payload) => payload,
        Err(error) if error.to_string().starts_with("recursion limit") => {
            return skipped("nested over its limit of 128 levels");
        }
        Err(_) => return None,
    };
    let host = adapt(&mut payload)?;
    host.make_current();
    let here = || std::env::current_dir().ok();
    // Codex starts a hook in the conversation's folder, and sets no variable for it.
    let launch = match host {
        Host::Codex => here(),
        _ => paths::launch_folder(),
    };
    let cwd = payload.cwd.clone().or_else(here)?;
    // The process is about to end, and freeing a large store takes time.
    let store = std::mem::ManuallyDrop::new(Store::open(Project::find(&cwd, launch.as_deref())));
    let state = State::of(&store.project);
    store.load_rules_through(|files, read| state.cached("rules", files, read));
    // The process is about to end, and freeing a large store piece by piece takes time.
    let store = std::mem::ManuallyDrop::new(store);
    once::is_ours(input, &payload, &store, &state).then(|| respond(payload, &store, &state))?
}

/// Finds which agent sent `payload`, and puts it in Claude Code's terms. `None` for Cursor, which
/// runs Claude Code's hooks but is not known to deliver their answers.
fn adapt(payload: &mut Payload) -> Option<Host> {
    if payload.cursor_version.is_some() {
        None
    } else if copilot::sent(payload) {
        copilot::translate(payload);
        Some(Host::Copilot)
    } else if codex::sent(payload) {
        codex::translate(payload);
        Some(Host::Codex)
    } else {
        Some(Host::Claude)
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
    let host = Host::current();
    if host != Host::Claude {
        program::point_out(&mut call);
    }
    dispatch(&mut call)?;
    problems::tell_once(&mut call);
    state.record(&payload.session_id, call.events);
    let event = &payload.hook_event_name;
    match host {
        Host::Claude => call.answer.to_json(event),
        Host::Codex => codex::reply(call.answer, event),
        Host::Copilot => copilot::reply(call.answer, event),
    }
}

/// Runs the event's steps. Reminding comes last, since it fits itself into the room that is left.
/// `None` for an event whose output nobody reads.
fn dispatch(call: &mut Call<'_>) -> Option<()> {
    match call.payload.hook_event_name.as_str() {
        "SessionStart" => {
            call.run(Part::Audit, auditing::session_start);
            call.run(Part::Instructions, adopting::session_start);
            call.run(Part::Guard, guarding::session_start);
            call.run(Part::Remind, reminding::session_start);
            call.state.prune();
        }
        "UserPromptSubmit" => {
            call.run(Part::Guard, guarding::prompt);
            call.run(Part::Audit, auditing::deliver_pending);
            call.run(Part::Remind, reminding::prompt);
        }
        "SubagentStart" => call.run(Part::Remind, reminding::subagent_start),
        "PreToolUse" => {
            call.answer.input = call.tool.input_with_folder(&call.store.project.cwd);
            call.run(Part::Lint, logging::lint);
            call.run(Part::Guard, guarding::before_tool);
            call.run(Part::Remind, reminding::before_tool);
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
        "SubagentStop" => call.run(Part::Guard, guarding::stop),
        "PostCompact" => {
            call.run(Part::Audit, auditing::after_compaction);
            call.run(Part::Remind, reminding::after_compaction);
            return None;
        }
        _ => return None,
    }
    Some(())
}
