//! What Codex writes only to its transcript: exit statuses, and how full the context is.

use serde_json::Value;

use super::{FAR_BYTES, NEAR_BYTES, Transcript, has};

impl Transcript {
    /// The record of the finished call `id`. It has an `exit_code` if it was a command.
    pub fn codex_call(&self, id: &str) -> Option<Value> {
        self.find_back(self.length, FAR_BYTES, |_, line| {
            let is_end = has(line, id) && has(line, "\"item_completed\"");
            let item = is_end.then(|| field(line, "/payload/item"))??;
            (item["id"] == id).then_some(item)
        })
    }

    pub fn codex_window(&self) -> Option<usize> {
        self.codex_count("/payload/info/model_context_window")
    }

    pub(super) fn codex_fill(&self) -> Option<usize> {
        self.codex_count("/payload/info/last_token_usage/total_tokens")
    }

    fn codex_count(&self, pointer: &str) -> Option<usize> {
        self.find_back(self.length, NEAR_BYTES, |_, line| {
            let count = has(line, "\"token_count\"").then(|| field(line, pointer))??;
            count.as_u64()?.try_into().ok()
        })
    }
}

pub(super) fn field(line: &[u8], pointer: &str) -> Option<Value> {
    let mut record: Value = serde_json::from_slice(line).ok()?;
    record.pointer_mut(pointer).map(Value::take)
}
