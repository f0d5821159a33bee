//! The right guidance at the right time.

mod budget;
#[cfg(target_os = "linux")]
mod client;
mod commands;
mod context;
mod matching;
mod stores;
pub mod work;

use serde_json::{Value, json};

use crate::support::Sandbox;

const RULES: &str = "[STASH] No git stash.\n  Why: worktrees share one stash.\n";
const STASH_LINE: &str = "[STASH] No git stash.";
const STASH_WHY: &str = "worktrees share one stash";
const ZUSTAND_WHY: &str = "Redux was too much boilerplate";

fn decision(title: &str, rejected: &[&str], tags: &[&str], reason: &str) -> String {
    json!({"decision": title, "rejected": rejected, "tags": tags, "reason": reason, "status": "active"}).to_string()
}

/// A project with one rule, two decisions and four domains, each of which says `NAME-RULES`.
fn project() -> Sandbox {
    let sandbox = Sandbox::new(&[
        (".precept/rules.md", RULES),
        ("api/index.ts", ""),
        (
            ".precept/decisions/dec_zustand.json",
            &decision(
                "Use Zustand for client state",
                &["Redux"],
                &["frontend"],
                ZUSTAND_WHY,
            ),
        ),
        (
            ".precept/decisions/dec_node.json",
            &decision(
                "Pin the runtime",
                &["nvm"],
                &["toolchain"],
                "Node.js 22 dropped it",
            ),
        ),
    ]);
    set_manifest(&sandbox, json!({}));
    sandbox
}

/// The usual manifest, with `more` laid over it and over its domains.
fn set_manifest(sandbox: &Sandbox, mut more: Value) {
    let mut domains = json!({
        "git": {"trigger": {"keywords": ["rebase", "commit", "pull request"]}},
        "expo": {"trigger": {"keywords": ["expo"]}},
        "state": {"trigger": {"keywords": ["state"]}},
        "api": {"trigger": {"paths": ["api/**"]}},
    });
    for (name, domain) in more["domains"].as_object().into_iter().flatten() {
        domains[name] = domain.clone();
    }
    for name in domains.as_object().unwrap().keys() {
        sandbox.write(
            format!(".precept/domains/{}.md", name.to_lowercase()),
            format!("- {}-RULES\n", name.to_uppercase()),
        );
    }
    more["domains"] = domains;
    sandbox.write(".precept/manifest.json", more.to_string());
}

/// What `prompt` brings as the first of a new conversation.
fn fresh(sandbox: &Sandbox, prompt: &str) -> String {
    sandbox.start("clear");
    sandbox.prompt(prompt).to_model
}

fn append_records(sandbox: &Sandbox, records: &[Value]) {
    let old = std::fs::read_to_string(sandbox.transcript()).unwrap_or_default();
    sandbox.write(
        sandbox.transcript(),
        records
            .iter()
            .fold(old, |text, record| format!("{text}{record}\n")),
    );
}

fn reply_with_fill(tokens: usize) -> Value {
    json!({"type": "assistant", "message": {"usage": {"input_tokens": 10, "cache_read_input_tokens": tokens - 10}}})
}
