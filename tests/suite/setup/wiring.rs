use serde_json::{Value, json};

use super::json_in;
use crate::support::sandbox::BINARY;
use crate::support::{Ran, Sandbox};

const SETTINGS: &str = ".claude/settings.json";
const THEIRS: &str = "{\r\n\t\"model\":   \"opus\",\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}\r\n\t\t]\r\n\t}\r\n}\r\n";

fn events(settings: &Value) -> Vec<&String> {
    settings["hooks"].as_object().unwrap().keys().collect()
}

#[test]
fn install_hook_registers_what_the_plugin_does_and_only_once() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(&["install-hook"]).ok();
    let first = sandbox.read(SETTINGS);
    assert!(sandbox.run(&["install-hook"]).stdout.contains("already"));
    sandbox.run(&["install-monitor"]).ok();
    assert_eq!(sandbox.read(SETTINGS), first);

    let plugin: Value = serde_json::from_str(include_str!("../../../hooks/hooks.json")).unwrap();
    let ours = json_in(&sandbox, SETTINGS);
    assert_eq!(events(&ours), events(&plugin));
    let matcher = "/hooks/PreToolUse/0/matcher";
    assert_eq!(ours.pointer(matcher), plugin.pointer(matcher));
}

#[test]
fn install_monitor_registers_the_guard_for_the_user() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(&["install-monitor", "-g"]).ok();
    let settings = json_in(&sandbox, sandbox.home.join(SETTINGS));
    assert!(settings["hooks"]["PreToolUse"].is_array());
    assert!(settings["hooks"]["UserPromptSubmit"].is_null());
    assert!(!sandbox.root.join(".claude").exists());
}

#[test]
fn a_shared_file_has_no_path_of_this_machine_when_the_program_is_on_the_path() {
    let sandbox = Sandbox::new(&[]);
    let folder = std::path::Path::new(BINARY).parent().unwrap();
    let mut command = sandbox.command(BINARY);
    Ran::of(command.arg("install-hook").env("PATH", folder), "").ok();
    assert_eq!(
        json_in(&sandbox, SETTINGS)["hooks"]["Stop"][0]["hooks"][0]["command"],
        "precept hook --settings=project; exit 0"
    );
}

#[test]
fn a_hook_that_names_a_moved_program_is_replaced() {
    let old = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "/gone/precept hook"}]}]}});
    let sandbox = Sandbox::new(&[(SETTINGS, &old.to_string())]);
    sandbox.run(&["install-hook"]).ok();
    assert!(!sandbox.read(SETTINGS).contains("/gone/"));
}

#[test]
fn uninstall_leaves_another_tools_settings_byte_for_byte() {
    let sandbox = Sandbox::new(&[(SETTINGS, THEIRS)]);
    let account = sandbox.home.join(".claude.json");
    sandbox.write(&account, r#"{"mcpServers": {"theirs": {"command": "x"}}}"#);
    sandbox.run(&["install-hook"]).ok();
    sandbox.run(&["install-mcp"]).ok();
    sandbox.run(&["install-mcp", "--project"]).ok();
    assert!(sandbox.read(SETTINGS).contains("say done"));
    assert_eq!(
        json_in(&sandbox, &account)["mcpServers"]["precept"]["args"],
        json!(["mcp"])
    );

    sandbox.run(&["uninstall"]).ok();
    assert_eq!(sandbox.read(SETTINGS), THEIRS);
    assert_eq!(
        json_in(&sandbox, &account),
        json!({"mcpServers": {"theirs": {"command": "x"}}})
    );
    assert_eq!(json_in(&sandbox, ".mcp.json"), json!({"mcpServers": {}}));
    assert!(!sandbox.home.join(SETTINGS).exists());
}

#[test]
fn settings_that_cannot_be_understood_are_refused_unchanged() {
    for broken in [
        "{\"model\": \"opus\",}",
        "{\"hooks\": []}",
        "{\"hooks\": {\"Stop\": 1}}",
        "[]",
    ] {
        let sandbox = Sandbox::new(&[(SETTINGS, broken)]);
        let ran = sandbox.run(&["install-hook"]);
        assert!(
            ran.code == 2 && ran.stderr.contains("settings.json"),
            "{ran:?}"
        );
        assert_eq!(sandbox.read(SETTINGS), broken);
    }
}

#[test]
fn another_server_of_the_same_name_is_not_overwritten() {
    let theirs = r#"{"mcpServers": {"precept": {"command": "node", "args": ["x.js"]}}}"#;
    let sandbox = Sandbox::new(&[(".mcp.json", theirs)]);
    assert_eq!(sandbox.run(&["install-mcp", "--project"]).code, 2);
    sandbox.run(&["uninstall"]).ok();
    assert_eq!(sandbox.read(".mcp.json"), theirs);
}

#[cfg(unix)]
#[test]
fn a_linked_claude_folder_does_not_lead_a_write_out_of_the_project() {
    let sandbox = Sandbox::new(&[]);
    std::os::unix::fs::symlink(&sandbox.home, sandbox.root.join(".claude")).unwrap();
    assert_eq!(sandbox.run(&["install-hook"]).code, 2);
    assert!(!sandbox.home.join("settings.json").exists());
}

#[test]
fn a_settings_hook_creates_nothing_where_there_is_nothing_to_do() {
    let sandbox = Sandbox::new(&[]);
    let payload = sandbox.payload("SessionStart", json!({"source": "startup"}));
    let ran = Ran::of(sandbox.hook_command().arg("--settings=user"), payload).ok();
    assert_eq!(ran.stdout, "");
    assert_eq!(std::fs::read_dir(&sandbox.home).unwrap().count(), 0);
}
