//! Exit 2 blocks in every agent, and in Copilot CLI so does any failure.

use serde_json::{Value, json};

use super::{diagnosis, project};
use crate::support::sandbox::BINARY;
use crate::support::{Answer, Ran, Sandbox};

const SETTINGS: &str = ".claude/settings.json";

fn commands(file: &str) -> Vec<String> {
    let file: Value = serde_json::from_str(file).unwrap();
    let events = file["hooks"].as_object().unwrap().values();
    let lines = events.map(|groups| groups[0]["hooks"][0]["command"].as_str().unwrap().into());
    lines.collect()
}

fn with_hook(line: &str) -> Sandbox {
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": line}]}]}});
    Sandbox::new(&[(SETTINGS, &hooks.to_string())])
}

#[test]
fn the_bare_program_answers_a_payload_and_ignores_anything_else() {
    let sandbox = project();
    let bare = |input: &str| Ran::of(&mut sandbox.command(BINARY), input);
    let prompt = sandbox.payload("UserPromptSubmit", json!({"prompt": "hi"}));
    assert!(Answer::of(bare(&prompt)).to_model.contains("[GEN]"));
    let cursor = json!({
        "hook_event_name": "preToolUse", "cursor_version": "3.0", "cwd": "", "tool_name": "Shell",
        "workspace_roots": [sandbox.root], "tool_input": {"command": "git commit"},
    });
    for input in [&format!("\u{feff}{cursor}"), "[1]", "{", "hello"] {
        assert!(Answer::of(bare(input)).is_silent(), "{input}");
    }
    assert!(bare("").stderr.contains("Usage"));
}

#[test]
fn no_hook_fails_without_the_program() {
    let sandbox = project();
    let folder = std::path::Path::new(BINARY).parent().unwrap();
    Ran::of(
        sandbox
            .command(BINARY)
            .arg("install-hook")
            .env("PATH", folder),
        "",
    )
    .ok();
    let portable = commands(include_str!("../../../hooks/portable.json"));
    let mut told = Vec::new();
    for line in [commands(&sandbox.read(SETTINGS)), portable].concat() {
        let mut shell = sandbox.command("/bin/sh");
        shell.args(["-c", &line]).env("PATH", &sandbox.home);
        let ran = Ran::of(shell.env("CLAUDE_PLUGIN_ROOT", &sandbox.home), "{}").ok();
        told.extend((!ran.stdout.is_empty()).then(|| ran.json()));
    }
    assert!(
        matches!(&told[..], [once] if once["systemMessage"].is_string()),
        "{told:?}"
    );
}

#[test]
fn a_shared_hook_that_can_fail_is_reported_and_replaced() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(&["install-hook"]).ok();
    sandbox.write(SETTINGS, sandbox.read(SETTINGS).replace("; exit 0", ""));
    assert!(
        diagnosis(&sandbox, &[], "hooks")["message"]
            .to_string()
            .contains("Copilot")
    );
    sandbox.run(&["install-hook"]).ok();
    assert_eq!(diagnosis(&sandbox, &[], "hooks")["status"], "ok");
}

#[test]
fn uninstall_takes_only_its_own_step_out_of_a_line() {
    for (line, rest) in [
        ("precept hook && ./notify 'a; b'", "./notify 'a; b'"),
        (
            "./lint \"$(a | b)\"; /opt/precept hook",
            "./lint \"$(a | b)\"",
        ),
        ("a; precept hook && b", "a; b"),
        ("a && X=1 precept hook 2>/dev/null; b", "a; b"),
        ("precept hook || ./alarm", "true || ./alarm"),
        ("tee log | precept hook", "tee log | precept hook"),
        ("echo 'x; precept hook'", "echo 'x; precept hook'"),
        ("./precept-audit hook", "./precept-audit hook"),
        ("cd \"$CLAUDE_PROJECT_DIR\" && precept hook || true", ""),
        ("/bin/renamed hook --settings=user; exit 0", ""),
    ] {
        let sandbox = with_hook(line);
        let ran = sandbox.run(&["uninstall"]).ok();
        assert_eq!(
            ran.stderr.contains("by hand"),
            line.starts_with("tee"),
            "{ran:?}"
        );
        let settings: Value = serde_json::from_str(&sandbox.read(SETTINGS)).unwrap();
        let left = settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str();
        assert_eq!(left.unwrap_or_default(), rest, "{line}");
    }
}

#[test]
fn the_server_is_known_under_any_name_of_the_binary() {
    let server = json!({"mcpServers": {"precept": {"command": "/opt/pc-1.2", "args": ["mcp"]}}});
    let sandbox = Sandbox::new(&[(".mcp.json", &server.to_string())]);
    sandbox.run(&["install-mcp", "--project"]).ok();
    assert!(!sandbox.read(".mcp.json").contains("pc-1.2"));
    sandbox.write(".mcp.json", server.to_string());
    sandbox.run(&["uninstall"]).ok();
    assert!(!sandbox.read(".mcp.json").contains("precept"));
}
