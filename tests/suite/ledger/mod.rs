//! The ledger, the MCP server, the handoff and sync.

#[cfg(target_os = "linux")]
mod client;
mod decide;
mod handoff;
mod history;
mod mcp;
mod meaning;
mod sync;

use serde_json::Value;

use crate::support::Sandbox;

/// Records a decision and returns what `decide` reports.
#[track_caller]
pub fn decide(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox
        .run(&[&["decide", "--format", "json"], arguments].concat())
        .ok()
        .json()
}

#[track_caller]
pub fn shown(sandbox: &Sandbox, id: &str) -> Value {
    sandbox
        .run(&["decide:show", id, "--format", "json"])
        .ok()
        .json()
}

fn listed(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let list = sandbox
        .run(&[&["decide:list", "--format", "json"], arguments].concat())
        .ok()
        .json();
    let ids = list["decisions"].as_array().unwrap().iter();
    ids.map(|decision| decision["id"].as_str().unwrap().to_owned())
        .collect()
}
