//! One run of the hook: what came in, and what is to go out.

use super::answer::Answer;
use super::payload::Payload;
use super::{claude, codex, copilot};
use crate::agent::Host;
use crate::agent::action::{Outcome, ToolCall};
use crate::state::State;
use crate::state::events::Event;
use crate::state::memory::Memory;
use crate::store::{Part, Store};
use crate::sys::problem::Problem;

pub struct Call<'a> {
    pub payload: &'a Payload,
    /// `Action::Other` in an event that is not about a tool.
    pub tool: &'a ToolCall,
    pub store: &'a Store,
    pub state: &'a State,
    pub answer: Answer,
    /// For the event log.
    pub events: Vec<Event<'static>>,
    /// Broken files, beyond `Store::problems_so_far`. The user hears of each once.
    pub problems: Vec<Problem>,
}

impl Call<'_> {
    /// Runs `step` unless the settings switch its part off.
    pub fn run(&mut self, part: Part, step: fn(&mut Call<'_>)) {
        if self.store.settings.enables(part) {
            step(self);
        }
    }

    /// How the tool call went. It parses the tool's whole response, so ask only when it matters.
    pub fn outcome(&self) -> Outcome {
        match Host::current() {
            Host::Claude => claude::outcome(self.payload, self.tool),
            Host::Codex => codex::outcome(self.payload, self.tool),
            Host::Copilot => copilot::outcome(self.payload, self.tool),
        }
    }

    /// The memory of the agent that made this call.
    pub fn agent_memory(&self) -> Memory {
        self.state
            .memory(&self.payload.session_id, self.payload.agent_id.as_deref())
    }

    /// The memory that the conversation shares with its subagents.
    pub fn conversation_memory(&self) -> Memory {
        self.state.memory(&self.payload.session_id, None)
    }
}
