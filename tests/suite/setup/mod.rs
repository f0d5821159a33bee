mod adr;
mod doctor;
mod hookify;
mod import;
mod init;
mod manuals;
mod native;
mod packs;
mod permissions;
mod wiring;

#[cfg(target_os = "linux")]
mod client;
#[cfg(target_os = "linux")]
mod wiring_client;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Sandbox;

/// Every file beneath `folder`, but git's own, with its bytes.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build();
    let files = walk
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file());
    files
        .map(|path| (path.clone(), std::fs::read(path).unwrap()))
        .collect()
}

fn json_in(sandbox: &Sandbox, file: impl AsRef<Path>) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

/// The project's decisions, by title.
fn decisions(sandbox: &Sandbox) -> BTreeMap<String, Value> {
    let files = std::fs::read_dir(sandbox.root.join(".precept/decisions"))
        .into_iter()
        .flatten();
    let decisions = files.map(|entry| json_in(sandbox, entry.unwrap().path()));
    decisions
        .map(|decision| (decision["decision"].as_str().unwrap().to_owned(), decision))
        .collect()
}

/// What the guard answers to a shell command, or to `FILE <- TEXT`: `None` if it runs in silence.
fn verdict(sandbox: &Sandbox, call: &str) -> Option<String> {
    let answer = match call.split_once(" <- ") {
        Some((file, content)) => sandbox.before_tool(
            "Write",
            serde_json::json!({"file_path": file, "content": content}),
        ),
        None => sandbox.before_tool("Bash", serde_json::json!({"command": call})),
    };
    let level = answer.permission.as_deref().unwrap_or("warn");
    (!answer.is_silent()).then(|| format!("{level}: {}{}", answer.to_model, answer.to_user))
}
