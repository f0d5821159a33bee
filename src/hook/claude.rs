//! Claude Code's account of a finished call.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::payload::Payload;
use crate::agent::action::{Outcome, Status, ToolCall};
use crate::sys::{paths, text};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    stdout: String,
    stderr: String,
    interrupted: bool,
    background_task_id: Option<IgnoredAny>,
    return_code_interpretation: Option<IgnoredAny>,
}

/// PostToolUse alone does not mean success: it also fires when a command goes to the background, and
/// when the client excuses an exit of 1, as it does for grep.
pub fn outcome(payload: &Payload, call: &ToolCall) -> Outcome {
    if payload.hook_event_name == "PostToolUseFailure" {
        // The client puts the line's exit code before what the line printed.
        let status_line = payload.error.strip_prefix("Exit code ");
        let output = status_line.map_or(&*payload.error, |rest| {
            rest.trim_start_matches(char::is_numeric)
        });
        return Outcome {
            status: match payload.is_interrupt {
                true => Status::Unknown,
                false => Status::Failed,
            },
            output: output.trim_start().to_owned(),
        };
    }
    let response: Response = payload.response().unwrap_or_default();
    let is_detached = call.is_detached() || response.background_task_id.is_some();
    let status = if is_detached || response.interrupted {
        Status::Unknown
    } else if response.return_code_interpretation.is_some() {
        Status::Failed
    } else {
        Status::Succeeded
    };
    let mut output = response.stdout;
    if !response.stderr.is_empty() {
        output = format!("{output}\n{}", response.stderr);
    }
    Outcome { status, output }
}

/// The prompt that the client itself sends when a call that went to the background ends.
pub struct EndedTask<'p> {
    /// The id of that call.
    pub call: &'p str,
    notice: &'p str,
}

impl<'p> EndedTask<'p> {
    pub fn of(prompt: &'p str) -> Option<Self> {
        let notice = prompt.trim_start().strip_prefix("<task-notification>")?;
        let call = element(notice, "tool-use-id");
        Some(Self { call, notice })
    }

    pub fn outcome(&self) -> Outcome {
        let output = text::read(&paths::from_client(element(self.notice, "output-file")));
        match (element(self.notice, "status"), output) {
            ("completed", Ok(Some(output))) if self.notice.contains("(exit code 0)") => Outcome {
                status: Status::Succeeded,
                output,
            },
            ("failed", output) => Outcome {
                status: Status::Failed,
                output: output.ok().flatten().unwrap_or_default(),
            },
            _ => Outcome::default(),
        }
    }
}

fn element<'t>(text: &'t str, name: &str) -> &'t str {
    let rest = text.split_once(&format!("<{name}>"));
    rest.and_then(|(_, rest)| rest.split('<').next())
        .unwrap_or_default()
}
