//! `doctor` and `uninstall` read each agent's own records of the plugin.

use serde_json::json;

use super::{diagnosis, project};
use crate::support::sandbox::BINARY;
use crate::support::{Ran, Sandbox};

/// Runs `precept` with no agent's program on the PATH.
fn alone(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    Ran::of(sandbox.command(BINARY).args(arguments).env("PATH", ""), "")
}

#[test]
fn doctor_says_when_codex_has_not_approved_the_hooks() {
    let sandbox = project();
    assert!(diagnosis(&sandbox, &[], "codex").is_null());
    let asked = diagnosis(&sandbox, &["--agent", "codex"], "codex");
    assert_eq!(asked["remedy"], "Run `precept install --agent codex`.");

    let config = "[marketplaces.precept]\nsource_type = \"git\"\n[plugins.\"precept@precept\"]\nenabled = true\n";
    let file = sandbox.home.join(".codex/config.toml");
    sandbox.write(&file, config);
    let waiting = alone(&sandbox, &["doctor"]);
    assert!(
        waiting.code == 1 && waiting.stdout.contains("await approval"),
        "{waiting:?}"
    );
    let approval =
        "[hooks.state.\"precept@precept:hooks/portable.json:stop:0:0\"]\ntrusted_hash = \"x\"\n";
    sandbox.write(&file, [config, approval].concat());
    alone(&sandbox, &["doctor"]).ok();
}

#[test]
fn the_bundle_stays_while_any_agent_runs_it() {
    let sandbox = project();
    let said = alone(&sandbox, &["install", "--agent", "copilot"])
        .ok()
        .stdout;
    assert!(
        said.contains("copilot plugin install precept@precept"),
        "{said}"
    );
    let bundle = said.lines().next().unwrap().split_once(" to ").unwrap().1;
    let bundle = std::path::Path::new(bundle.trim_end_matches('.'));
    let settings = json!({
        "extraKnownMarketplaces": {"precept": {"source": {"source": "directory", "path": bundle}}},
        "enabledPlugins": {"precept@precept": true},
    });
    sandbox.write(
        sandbox.home.join(".copilot/settings.json"),
        format!("// mine\n{settings}"),
    );
    assert_eq!(diagnosis(&sandbox, &[], "copilot")["status"], "ok");

    alone(&sandbox, &["uninstall", "--agent", "claude"]).ok();
    let all = alone(&sandbox, &["uninstall"]);
    assert!(
        all.code == 1 && all.stdout.contains("copilot plugin marketplace remove"),
        "{all:?}"
    );
    assert!(bundle.exists());
}

#[test]
fn a_moved_plugin_folder_is_honoured() {
    let sandbox = project();
    let moved = sandbox.home.join("moved plugins");
    let copy = moved.join("cache/precept/precept/1");
    sandbox
        .run(&["install", "--bundle-only", copy.to_str().unwrap()])
        .ok();
    let installed = json!({"plugins": {"precept@precept": [{"installPath": copy}]}});
    sandbox.write(moved.join("installed_plugins.json"), installed.to_string());
    let known = json!({"precept": {"source": {"source": "github", "repo": "a/b"}}});
    sandbox.write(moved.join("known_marketplaces.json"), known.to_string());
    let run = |command| {
        let mut precept = sandbox.command(BINARY);
        precept.arg(command).env("PATH", "");
        Ran::of(precept.env("CLAUDE_CODE_PLUGIN_CACHE_DIR", &moved), "")
    };
    assert!(run("doctor").ok().stdout.contains("installed and enabled"));
    assert!(
        run("uninstall")
            .stdout
            .contains("/plugin marketplace remove")
            && copy.exists()
    );
}
