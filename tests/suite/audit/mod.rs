mod advice;
mod bad_input;
#[cfg(target_os = "linux")]
mod client;
mod clones;
mod commands;
mod context;
mod fuzz;
mod hooks;
mod output;
mod paths;
mod sources;
mod store;
mod symbols;
mod versions;

use serde_json::Value;

use crate::support::{Ran, Sandbox};

fn findings_of(ran: &Ran) -> Vec<Value> {
    let findings = ran.json()["findings"].as_array().unwrap().clone();
    assert_eq!(ran.code, i32::from(!findings.is_empty()), "{ran:#?}");
    findings
}

fn findings(sandbox: &Sandbox) -> Vec<Value> {
    findings_of(&sandbox.run(&["audit", "--format", "json"]))
}

/// One field of each finding whose check starts with `check`.
fn fields(sandbox: &Sandbox, check: &str, field: &str) -> Vec<String> {
    let own = findings(sandbox)
        .into_iter()
        .filter(|one| one["check"].as_str().unwrap().starts_with(check));
    own.map(|one| one[field].as_str().unwrap().to_owned())
        .collect()
}

fn subjects(sandbox: &Sandbox, check: &str) -> Vec<String> {
    fields(sandbox, check, "subject")
}

fn messages(sandbox: &Sandbox, check: &str) -> Vec<String> {
    fields(sandbox, check, "message")
}

fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files);
    sandbox.commit("start");
    sandbox
}

fn remove(sandbox: &Sandbox, path: &str) {
    sandbox.git(&["rm", "-rq", path]);
    sandbox.commit("remove");
}

fn rename(sandbox: &Sandbox, from: &str, to: &str) {
    std::fs::create_dir_all(sandbox.root.join(to).parent().unwrap()).unwrap();
    sandbox.git(&["mv", from, to]);
    sandbox.commit("move");
}

/// A project whose CLAUDE.md cites `src/parser.rs`, which has been deleted.
fn with_a_deleted_file() -> Sandbox {
    let sandbox = committed(&[
        ("CLAUDE.md", "# App\n\nParsing is in `src/parser.rs`.\n"),
        ("src/parser.rs", "fn parse() {}\n"),
        ("src/main.rs", "fn main() {}\n"),
    ]);
    remove(&sandbox, "src/parser.rs");
    sandbox
}

/// Where Claude Code keeps the project's auto memory.
fn memory_folder(sandbox: &Sandbox) -> std::path::PathBuf {
    let root = sandbox.root.to_str().unwrap();
    let name = root.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    sandbox
        .home
        .join(".claude/projects")
        .join(name)
        .join("memory")
}

const NONE: [&str; 0] = [];
