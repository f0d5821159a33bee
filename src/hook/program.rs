//! Says where this program is. Only Claude Code puts a plugin's `bin` on its shell's PATH.

use super::call::Call;
use crate::agent::action::Action;
use crate::guard::exceptions::allow_command;
use crate::setup::wiring::program::{NAME, Program};
use crate::sys::text;

/// Gives the path when a conversation with a store starts, and when a command has not found it.
pub fn point_out(call: &mut Call<'_>) {
    let is_due = match (call.payload.hook_event_name.as_str(), &call.tool.action) {
        ("SessionStart", _) => call.store.exists() && call.payload.source != "resume",
        ("PostToolUse", Action::Shell { line }) if line.contains(NAME) => {
            let is_complaint = |line: &str| line.contains(NAME) && line.contains("not found");
            call.outcome().output.lines().any(is_complaint)
        }
        _ => false,
    };
    if is_due && let Some(path) = path_if_needed() {
        let note = format!("`{NAME}` is not on the PATH. Run it as `{path}`.");
        call.answer.tell_model(note);
    }
}

/// How the user lets a call through when the agent cannot ask them. `ids` are the checks it breaks.
pub fn way_past(ids: &[String]) -> String {
    if ids.is_empty() {
        return "Tell the user, who can do it in a terminal of their own.".into();
    }
    let quoted = |id: &String| format!("`{}`", allow_command(id));
    let commands: Vec<String> = ids.iter().map(quoted).collect();
    let place = path_if_needed().map(|path| format!(" (`{NAME}` is at {path})"));
    format!(
        "Ask the user. If they agree, they run {} in this project, in a terminal of their own{}; then make the same call again.",
        commands.join(" and "),
        place.unwrap_or_default()
    )
}

fn path_if_needed() -> Option<String> {
    let program = Program::running().ok().filter(|own| !own.on_path)?;
    Some(text::for_shell(&program.path).into_owned())
}
