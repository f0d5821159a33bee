//! Has each event handled once when the plugin and settings files all register the hook.
//!
//! Claude Code runs them side by side with the same payload, and the first to arrive takes it.
//! The plugin alone pays one failed `open`: it joins in only once there is a record to join.

use serde::{Deserialize, Serialize};

use super::payload::Payload;
use crate::agent::instructions::Instructions;
use crate::setup::wiring::hooks::{self, ORIGIN_FLAG};
use crate::state::State;
use crate::state::memory::Record;
use crate::store::Store;
use crate::sys::{self, clock, paths};

const PLUGIN: &str = "plugin";
/// Longer than the hooks' timeout.
const MEMORY_SECONDS: i64 = 30;
const MAX_CLAIMS: usize = 64;

#[derive(Default, Serialize, Deserialize)]
struct Claims(Vec<Claim>);

#[derive(Serialize, Deserialize)]
struct Claim {
    payload: u64,
    time: i64,
    /// The registrations that have seen it.
    origins: Vec<String>,
}

impl Record for Claims {
    const NAME: &str = "claims";
}

impl Claims {
    fn take(&mut self, payload: u64, origin: &str, time: i64) -> bool {
        self.0.retain(|claim| time - claim.time < MEMORY_SECONDS);
        // A registration that sees a payload again is seeing a new event that looks the same.
        let rivals = |claim: &&mut Claim| {
            claim.payload == payload && !claim.origins.iter().any(|seen| seen == origin)
        };
        if let Some(claim) = self.0.iter_mut().find(rivals) {
            claim.origins.push(origin.to_owned());
            return false;
        }
        self.0.retain(|claim| claim.payload != payload);
        self.0.drain(..self.0.len().saturating_sub(MAX_CLAIMS));
        self.0.push(Claim {
            payload,
            time,
            origins: vec![origin.to_owned()],
        });
        true
    }
}

/// Whether this process is the one to handle `payload`, whose bytes are `input`.
pub fn is_ours(input: &[u8], payload: &Payload, store: &Store, state: &State) -> bool {
    let flag = std::env::args_os().nth(2);
    let scope = flag
        .as_ref()
        .and_then(|flag| flag.to_str()?.strip_prefix(ORIGIN_FLAG));
    let memory = state.memory(&payload.session_id, None);
    let root = &store.project.root;
    // At the start no settings hook has made the record yet, so the plugin looks for one.
    let expects_rival = || {
        payload.hook_event_name == "SessionStart"
            && !hooks::registered(paths::launch_folder().as_ref().unwrap_or(root)).is_empty()
    };
    let contested = scope.is_some() || !memory.read::<Claims>().0.is_empty() || expects_rival();
    if !contested || !(store.exists() || Instructions::exist_in(root)) {
        return true;
    }
    let (payload, now) = (sys::hash(input), clock::now().timestamp());
    memory
        .update(|claims: &mut Claims| claims.take(payload, scope.unwrap_or(PLUGIN), now))
        .outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_two_like_events_is_taken_once_whoever_comes_first() {
        let mut claims = Claims::default();
        let arrivals = ["plugin", "user", "user", "plugin"];
        let taken = arrivals.map(|origin| claims.take(7, origin, 100));
        assert_eq!(taken, [true, false, true, false]);
        assert!(claims.take(7, "project", 100 + MEMORY_SECONDS));
    }
}
