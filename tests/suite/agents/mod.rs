//! Codex and Copilot CLI as hosts, and doing no harm in any agent. The payloads are shaped as
//! those clients were recorded sending them; `proofs` runs the clients themselves.

mod codex;
mod copilot;
#[cfg(unix)]
mod harmless;
#[cfg(target_os = "linux")]
mod proofs;
mod properties;
mod records;
mod team;

use serde_json::Value;

use crate::support::sandbox::BINARY;
use crate::support::{Ran, Sandbox};

const RULES: &str = "\
[GEN] Change the schema, not the generated client.
  Protect: gen/**

[CHECK] Run the checks before committing.
  Before: git commit
  Require: sh check.sh

[TAG] Tags are the user's to make.
  Forbid: git tag
  Enforce: ask

[BUILD] Rebuild after a change to the schema.
  After: schema/**
  Require: sh build.sh
";
const ZUSTAND: &str =
    r#"{"id": "dec_z", "decision": "Use Zustand for client state", "rejected": ["Redux"]}"#;

fn project() -> Sandbox {
    Sandbox::new(&[
        (".precept/rules.md", RULES),
        (".precept/decisions/z.json", ZUSTAND),
        ("src/old.ts", "export const a = 1\n"),
    ])
}

fn patch(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}

/// The hook's reply to `usual` with `fields` laid over it, or null.
#[track_caller]
fn reply(sandbox: &Sandbox, env: &[(&str, &str)], mut usual: Value, fields: Value) -> Value {
    let fields = fields.as_object().unwrap().clone();
    usual.as_object_mut().unwrap().extend(fields);
    let mut command = sandbox.command(BINARY);
    command.arg("hook").envs(env.iter().copied());
    let ran = Ran::of(&mut command, usual.to_string()).ok();
    assert_eq!(ran.stderr, "");
    match ran.stdout.is_empty() {
        true => Value::Null,
        false => ran.json(),
    }
}

fn denial(reply: &Value) -> Option<&str> {
    let own = &reply["hookSpecificOutput"];
    let reason = own["permissionDecisionReason"].as_str();
    reason.filter(|_| own["permissionDecision"] == "deny")
}

/// `doctor`'s check called `name`.
fn diagnosis(sandbox: &Sandbox, arguments: &[&str], name: &str) -> Value {
    let arguments = [&["doctor", "--format", "json"], arguments].concat();
    let report = sandbox.run(&arguments).json();
    let mut checks = report["checks"].as_array().unwrap().iter();
    let found = checks.find(|check| check["name"] == name);
    found.cloned().unwrap_or_default()
}
