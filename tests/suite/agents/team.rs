use serde_json::{Value, json};

use super::{diagnosis, project};
use crate::support::Sandbox;

const SETTINGS: &str = ".claude/settings.json";

fn installed_from(source: Value) -> Sandbox {
    let sandbox = project();
    let plugins = sandbox.home.join(".claude/plugins");
    let installed = json!({"plugins": {"precept@ours": [{"scope": "user"}]}});
    sandbox.write(
        plugins.join("installed_plugins.json"),
        installed.to_string(),
    );
    let known = json!({"ours": {"source": source}});
    sandbox.write(plugins.join("known_marketplaces.json"), known.to_string());
    sandbox
}

fn settings(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read(SETTINGS)).unwrap()
}

#[test]
fn the_plugin_is_offered_from_the_users_source_and_other_settings_stay() {
    let source = json!({"source": "github", "repo": "team/tools", "ref": "v1"});
    let sandbox = installed_from(source.clone());
    let theirs =
        "{\r\n\t\"model\":   \"opus\",\r\n\t\"enabledPlugins\": {\"other@x\": false}\r\n}\r\n";
    sandbox.write(SETTINGS, format!("\u{feff}{theirs}"));
    sandbox.run(&["init", "--team", "--dry-run"]).ok();
    assert!(sandbox.read(SETTINGS).ends_with(theirs));

    let said = sandbox.run(&["init", "--team"]).ok().stdout;
    assert!(
        said.contains("pre-commit") && said.contains("precept check --since"),
        "{said}"
    );
    let text = sandbox.read(SETTINGS);
    let written: Value = serde_json::from_str(text.strip_prefix('\u{feff}').unwrap()).unwrap();
    assert_eq!(
        written["extraKnownMarketplaces"],
        json!({"ours": {"source": source}})
    );
    assert_eq!(
        written["enabledPlugins"],
        json!({"other@x": false, "precept@ours": true})
    );
    assert!(text.contains("\t\"model\":   \"opus\",\r\n"));
    assert!(
        sandbox
            .run(&["init", "--team"])
            .stdout
            .contains("already offers")
    );
    assert_eq!(sandbox.read(SETTINGS), text);
}

#[test]
fn no_credential_goes_into_the_shared_file() {
    let url = "https://me:hidden@example.com/m.json?token=hidden";
    let sandbox = installed_from(json!({"source": "url", "url": url, "headers": {"A": "hidden"}}));
    assert!(
        !sandbox
            .run(&["init", "--team"])
            .ok()
            .stdout
            .contains("hidden")
    );
    assert_eq!(
        settings(&sandbox)["extraKnownMarketplaces"]["ours"]["source"],
        json!({"source": "url", "url": "https://example.com/m.json"})
    );
}

#[test]
fn a_local_folder_is_not_shared_and_the_remedy_works() {
    let sandbox = installed_from(json!({"source": "directory", "path": "/my/plugin"}));
    let said = sandbox.run(&["init", "--team"]).ok().stdout;
    assert!(said.contains("local folder, /my/plugin") && said.contains("--team=OWNER/REPO"));
    for unreachable in [
        "--team=/my/plugin",
        "--team=file:///p",
        "--team=./../p",
        "--team=p",
    ] {
        assert_eq!(sandbox.run(&["init", unreachable]).code, 2, "{unreachable}");
    }
    assert!(!sandbox.root.join(SETTINGS).exists());
    sandbox
        .run(&["init", "--team=git@example.com:team/precept.git"])
        .ok();
    assert_eq!(
        settings(&sandbox)["enabledPlugins"]["precept@precept"],
        true
    );
}

#[test]
fn doctor_knows_a_plugin_that_only_the_project_enables() {
    let sandbox = project();
    sandbox
        .run(&["install", "--bundle-only", "tools/precept"])
        .ok();
    sandbox.run(&["init", "--team=./tools/precept"]).ok();
    assert_eq!(diagnosis(&sandbox, &[], "plugin")["status"], "warning");
    let known = json!({"precept": {"installLocation": sandbox.root.join("tools/precept")}});
    sandbox.write(
        sandbox.home.join(".claude/plugins/known_marketplaces.json"),
        known.to_string(),
    );
    assert_eq!(diagnosis(&sandbox, &[], "plugin")["status"], "ok");
}

#[test]
fn doctor_says_whether_teammates_are_covered() {
    let sandbox = project();
    sandbox.git(&["remote", "add", "origin", "../shared.git"]);
    let team = || diagnosis(&sandbox, &[], "team");
    assert_eq!(team()["remedy"], "Run `precept init --team`.");
    sandbox.run(&["init", "--team=team/precept"]).ok();
    assert_eq!(
        diagnosis(&sandbox, &["--agent", "copilot"], "copilot")["status"],
        "ok"
    );
    sandbox.write(".gitignore", ".claude/\n");
    assert!(team()["message"].to_string().contains("git ignores"));
    sandbox.write(".gitignore", "");
    sandbox.commit("Share it");
    assert!(
        team()["message"]
            .to_string()
            .contains("Teammates are covered: ")
    );
}
