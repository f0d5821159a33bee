//! What a hook says back, on the channels that Claude Code really delivers.

use serde_json::{Value, json};

use crate::agent::Host;
use crate::sys::json::Object;
use crate::sys::text;

/// By `Host::length`. Longer text is replaced with a file path and a preview.
const MAX_LENGTH: usize = 10_000;
const SEPARATOR: &str = "\n\n";

/// There is no way to say `allow`: that would skip the user's own permission prompt.
#[derive(Debug, Default)]
pub struct Answer {
    context: Vec<String>,
    pub(super) notices: Vec<String>,
    pub(super) denials: Vec<String>,
    pub(super) questions: Vec<String>,
    pub(super) unfinished: Vec<String>,
    /// What `precept allow` takes to lift the questions, for an agent that cannot put them.
    pub allowable: Vec<String>,
    /// What the tool is to get in place of its input. The user is asked as they would have been.
    pub(super) input: Option<Value>,
}

impl Answer {
    /// Adds to the model's context. On Stop this forces another model request.
    pub fn tell_model(&mut self, text: impl Into<String>) {
        self.context.push(text.into());
    }

    pub fn tell_user(&mut self, text: impl Into<String>) {
        self.notices.push(text.into());
    }

    /// Stops a tool call. The model reads the reason.
    pub fn deny(&mut self, reason: impl Into<String>) {
        self.denials.push(reason.into());
    }

    /// Leaves a tool call to the user, unless it is also denied. Only the user reads the reason.
    pub fn ask(&mut self, reason: impl Into<String>) {
        self.questions.push(reason.into());
    }

    /// Keeps the turn from ending. The model reads the reason.
    pub fn block_stop(&mut self, reason: impl Into<String>) {
        self.unfinished.push(reason.into());
    }

    pub fn is_denied(&self) -> bool {
        !self.denials.is_empty()
    }

    /// What `tell_model` can still take, by `Host::length`.
    pub fn room(&self) -> usize {
        let used: usize = self
            .context
            .iter()
            .map(|part| Host::current().length(part) + SEPARATOR.len())
            .sum();
        (MAX_LENGTH - 1).saturating_sub(used)
    }

    /// Leaves what the other agents understand too. They take no context at the end of a turn.
    pub(super) fn keep_to_shared_channels(&mut self, event: &str) {
        self.input = None;
        if event.ends_with("Stop") {
            self.unfinished.append(&mut self.context);
        }
    }

    /// The reply to `event`, or `None` when there is nothing to say.
    pub fn to_json(&self, event: &str) -> Option<Value> {
        let (mut reply, mut specific) = (Object::new(), Object::new());
        let verdict = joined(&self.denials).map(|reason| ("deny", reason));
        if let Some((decision, reason)) =
            verdict.or_else(|| Some(("ask", joined(&self.questions)?)))
        {
            specific.insert("permissionDecision".into(), json!(decision));
            specific.insert("permissionDecisionReason".into(), reason);
        }
        specific.extend(joined(&self.context).map(|context| ("additionalContext".into(), context)));
        specific.extend(
            self.input
                .clone()
                .map(|input| ("updatedInput".into(), input)),
        );
        if !specific.is_empty() {
            specific.insert("hookEventName".into(), json!(event));
            reply.insert("hookSpecificOutput".into(), specific.into());
        }
        if let Some(reason) = joined(&self.unfinished) {
            reply.extend([
                ("decision".into(), json!("block")),
                ("reason".into(), reason),
            ]);
        }
        reply.extend(joined(&self.notices).map(|notice| ("systemMessage".into(), notice)));
        (!reply.is_empty()).then(|| reply.into())
    }
}

fn joined(parts: &[String]) -> Option<Value> {
    // The client shows some of these in the user's terminal.
    let whole = text::printable(&parts.join(SEPARATOR));
    // Callers budget their text, so this cut is a last resort. No text is longer than its bytes.
    let kept = match Host::current().length(&whole) < MAX_LENGTH {
        true => whole,
        false => format!("{}…", text::head(&whole, MAX_LENGTH - 4)),
    };
    (!kept.is_empty()).then(|| kept.into())
}
