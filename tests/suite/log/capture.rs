//! The two capture triggers.

use serde_json::json;

use super::HEADING;
use crate::support::{Answer, Sandbox};

pub const BOTH: &str = r#"{"capture_prompt": "session-end", "commit_mining": true}"#;
const GOTCHA: &str = "git commit -m 'Pin the linker' -m 'Turns out that gold drops the symbols.'";

pub fn project(settings: &str) -> Sandbox {
    Sandbox::new(&[
        ("CLAUDE.md", HEADING),
        (".claude/evolving-claude-md/config.json", settings),
    ])
}

fn bash(sandbox: &Sandbox, command: &str) -> Answer {
    sandbox.after_tool("Bash", json!({"command": command}))
}

fn write(sandbox: &Sandbox, file: &str) {
    sandbox.after_tool("Write", json!({"file_path": file, "content": ""}));
}

fn stop(sandbox: &Sandbox, again: bool) -> String {
    sandbox
        .hook("Stop", json!({"stop_hook_active": again}))
        .to_model
}

#[test]
fn both_are_off_by_default_and_need_a_project_that_has_instructions() {
    let bare = Sandbox::new(&[]);
    bare.write(
        bare.home.join(".claude/evolving-claude-md/config.json"),
        BOTH,
    );
    for sandbox in [project("{}"), bare] {
        write(&sandbox, "a.rs");
        assert!(bash(&sandbox, GOTCHA).is_silent());
        assert_eq!(stop(&sandbox, false), "");
        // Nothing is remembered. A project with instructions may have a cache of their rules.
        let mut state = precept::tree::files_under(&sandbox.home.join(".local"), "");
        assert!(state.all(|file| file.contains("/cache/")));
    }
}

#[test]
fn the_end_of_a_turn_asks_once_after_an_edit_and_a_commit() {
    let sandbox = project(r#"{"capture_prompt": "session-end"}"#);
    write(&sandbox, "a.rs");
    bash(
        &sandbox,
        "echo git commit; git commit --dry-run; git log --grep commit",
    );
    assert_eq!(stop(&sandbox, false), "");
    assert!(bash(&sandbox, GOTCHA).is_silent());
    assert_eq!(stop(&sandbox, true), "");
    let offer = stop(&sandbox, false);
    assert!(offer.contains("precept log add") && offer.contains("CLAUDE.local.md"));
    assert_eq!(stop(&sandbox, false), "");
}

#[test]
fn a_conversation_that_logged_something_is_not_asked() {
    let ways: [fn(&Sandbox); 5] = [
        |sandbox| write(sandbox, "CLAUDE.md"),
        |sandbox| {
            drop(bash(
                sandbox,
                "precept log --local add env 'the port is 5433'",
            ))
        },
        |sandbox| drop(bash(sandbox, "precept decide 'Use gold'")),
        |sandbox| drop(bash(sandbox, "echo '- note' >> CLAUDE.md")),
        |sandbox| {
            drop(sandbox.after_tool("mcp__plugin_precept_precept__record_decision", json!({})))
        },
    ];
    for log in ways {
        let sandbox = project(BOTH);
        write(&sandbox, "a.rs");
        log(&sandbox);
        assert!(bash(&sandbox, GOTCHA).is_silent());
        assert_eq!(stop(&sandbox, false), "");
    }
}

#[test]
fn a_commit_that_reads_like_a_gotcha_is_offered_once() {
    let sandbox = project(r#"{"commit_mining": true}"#);
    let heredoc = "git add -A && git commit -m \"$(cat <<'EOF'\nRetry uploads\n\nRoot cause: the proxy's\ntimeout.\nEOF\n)\"";
    for (command, said) in [
        (GOTCHA, "\"Pin the linker\" says \"turns out\""),
        (heredoc, "\"Retry uploads\" says \"root cause\""),
        (
            "git commit -F - <<EOF\nA gotcha in cron\nEOF",
            "says \"gotcha\"",
        ),
    ] {
        assert!(bash(&sandbox, command).to_model.contains(said), "{command}");
        assert!(bash(&sandbox, command).is_silent());
    }
    for command in [
        "git commit -m 'Fix the returns outline'",
        "git commit -m 'Revert \"turns out it works\"'",
        "echo 'git commit -m \"root cause\"' > notes.txt",
        "git commit -m 'The root cause, but there is nothing to commit' || true",
    ] {
        assert!(bash(&sandbox, command).is_silent(), "{command}");
    }
    write(&sandbox, "a.rs");
    assert_eq!(stop(&sandbox, false), "");
}

#[test]
fn a_message_that_the_command_does_not_show_is_read_from_git() {
    let sandbox = project(BOTH);
    sandbox.commit("Add a workaround for the proxy");
    assert!(
        bash(&sandbox, "git commit -F message.txt | tail -1")
            .to_model
            .contains("for the proxy")
    );
}
