//! The files that describe the plugin agree with each other.

use serde_json::Value;

use super::{VERSION, release_targets, repository_file};
use crate::support::Sandbox;

fn json(name: &str) -> Value {
    serde_json::from_str(&repository_file(name)).unwrap()
}

#[test]
fn there_is_one_version() {
    for folder in [".claude-plugin", ".codex-plugin", ".github/plugin"] {
        assert_eq!(json(&format!("{folder}/plugin.json"))["version"], VERSION);
    }
    let listing = &json(".claude-plugin/marketplace.json")["plugins"][0];
    assert_eq!(listing["version"], Value::Null, "plugin.json's would win");
    assert!(repository_file("bin/precept").contains(&format!("\nversion={VERSION}\n")));
    let printed = Sandbox::without_git(&[]).run(&["--version"]).ok().stdout;
    assert_eq!(printed, format!("precept {VERSION}\n"));
}

#[test]
fn every_event_runs_the_one_quoted_command() {
    let hooks = json("hooks/hooks.json");
    let hooks = hooks["hooks"].as_object().unwrap();
    let events =
        "SessionStart UserPromptSubmit SubagentStart PreToolUse PostToolUse Stop PostCompact";
    for event in events.split(' ') {
        assert!(hooks.contains_key(event), "{event}");
    }
    for groups in hooks.values() {
        let command = &groups[0]["hooks"][0]["command"];
        assert_eq!(command, r#""${CLAUDE_PLUGIN_ROOT}/bin/precept" hook"#);
    }
}

#[test]
fn each_launcher_has_the_line_endings_that_its_shell_needs() {
    assert!(!repository_file("bin/precept").contains('\r'));
    let batch = repository_file("bin/precept.cmd");
    assert_eq!(batch.matches("\r\n").count(), batch.lines().count());
}

#[test]
fn a_release_covers_five_platforms_and_linux_is_static() {
    let targets = release_targets();
    let count = |suffix| {
        targets
            .iter()
            .filter(|target| target.ends_with(suffix))
            .count()
    };
    assert_eq!(
        ["linux-musl", "apple-darwin", "windows-msvc"].map(count),
        [2, 2, 1]
    );
}
