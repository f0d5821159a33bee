//! What Copilot CLI writes only to its transcript: the command behind a shell's id.

use std::path::Path;

use serde_json::Value;

use super::codex::field;
use super::{NEAR_BYTES, Transcript, has};
use crate::agent::Host;

const READING_TOOLS: [&str; 4] = ["view", "grep", "rg", "glob"];

impl Transcript {
    pub fn of_copilot(session: &str) -> Self {
        let file = Path::new("session-state")
            .join(session)
            .join("events.jsonl");
        let path = Host::Copilot.folder().map(|folder| folder.join(file));
        Self::open(path.as_deref(), None)
    }

    /// The input of the call that started `shell`, if the agent has only waited and read since.
    /// After anything else, its result may be about older code.
    pub fn copilot_command(&self, shell: &str) -> Option<Value> {
        let mentions = [">", ")", " "].map(|end| format!("shellId: {shell}{end}"));
        let mut calls = Vec::new();
        self.find_back(self.length, NEAR_BYTES, |_, line| {
            if has(line, "\"type\":\"tool.execution_complete\"") {
                if mentions.iter().any(|mention| has(line, mention)) {
                    calls.extend(field(line, "/data/toolCallId"));
                }
                return None;
            }
            let is_start = has(line, "\"type\":\"tool.execution_start\"");
            let mut call = is_start.then(|| field(line, "/data"))??;
            let tool = call["toolName"].as_str()?;
            if tool.starts_with("read_") || READING_TOOLS.contains(&tool) {
                return None;
            }
            let is_its = calls.contains(&call["toolCallId"]);
            Some(is_its.then(|| call["arguments"].take()))
        })?
    }
}
