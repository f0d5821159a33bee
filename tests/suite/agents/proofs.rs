//! Precept in the real Codex and Copilot CLI. `scripts/prove agents` fetches them and runs these.

use precept::agent::Host;
use serde_json::json;

use super::project;
use crate::support::Sandbox;
use crate::support::client::offline;
use crate::support::client::others::{Agent, Step};
use crate::support::sandbox::BINARY;

const RULE: &str = "Change the schema, not the generated client.";

fn shell(line: &str) -> Step {
    Step::Shell(line.into())
}

fn installed(host: Host, sandbox: &Sandbox) -> Agent<'_> {
    let agent = Agent::new(host, sandbox);
    agent.run(BINARY, &["install", "--agent", host.id()]).ok();
    agent.approve_hooks();
    agent
}

/// A rule arrives, violating edits are stopped, and only a check that passes unlocks a commit.
fn assert_holds(agent: &Agent<'_>, sandbox: &Sandbox) {
    sandbox.write("check.sh", "test -e .git/passes");
    sandbox.write("gen/keep", "");
    sandbox.commit("Start");
    let steps = [
        Step::Create("src/cart.ts", "import 'redux'"),
        Step::Create("gen/api.ts", "x"),
        Step::Create("src/fine.ts", "x"),
        shell("sh check.sh"),
        shell("git commit --allow-empty -m early"),
        shell("touch .git/passes"),
        shell("sh check.sh"),
        shell("git commit --allow-empty -m checked"),
        shell("git tag v1"),
        Step::Mcp(
            "record_decision",
            json!({"decision": "Use NATS for queues"}),
        ),
    ];
    let requests = agent.converse("build the cart", steps);
    let last = requests.last().unwrap();
    assert_eq!(requests[0].matches(RULE).count(), 1, "{}", requests[0]);
    assert!(requests[0].contains("Use Zustand") && requests[0].contains("record-decision"));
    let exists = |file| sandbox.root.join(file).exists();
    let files = ["src/cart.ts", "gen/api.ts", "src/fine.ts"];
    assert_eq!(files.map(exists), [false, false, true], "{last}");
    assert_eq!(
        sandbox.git(&["log", "--format=%s"]),
        "checked\nStart\n",
        "{last}"
    );
    assert!(
        sandbox.git(&["tag"]).is_empty() && last.contains("precept allow TAG"),
        "{last}"
    );
    assert!(
        sandbox.run(&["decide:list"]).stdout.contains("NATS"),
        "{last}"
    );
}

fn install_work_and_uninstall(host: Host) {
    let sandbox = project();
    let agent = Agent::new(host, &sandbox);
    let doctor = || agent.run(BINARY, &["doctor", "--agent", host.id()]);
    for _ in 0..2 {
        agent.run(BINARY, &["install", "--agent", host.id()]).ok();
    }
    assert_eq!(
        doctor().stdout.contains("await approval"),
        host == Host::Codex
    );
    agent.approve_hooks();
    doctor().ok();
    assert_holds(&agent, &sandbox);

    agent.run(BINARY, &["uninstall"]).ok();
    assert!(!agent.converse("hello", [])[0].contains(RULE));
    assert!(doctor().code == 1 && !sandbox.home.join(".local/share/precept").exists());
}

/// The repository's own layout, with the launcher.
fn as_git_delivers_it(host: Host) {
    let sandbox = project();
    let agent = Agent::new(host, &sandbox);
    let plugin = sandbox.home.join("a plugin");
    let (plugin, repository) = (plugin.to_str().unwrap(), env!("CARGO_MANIFEST_DIR"));
    let copy = r#"mkdir -p "$2/libexec/linux-$(uname -m)"; cp "$3" "$2"/libexec/*/; cd "$1"
        cp -R .claude-plugin .codex-plugin .github bin hooks scripts skills "$2""#;
    agent
        .run("sh", &["-ec", copy, "sh", repository, plugin, BINARY])
        .ok();
    let add = if host == Host::Codex {
        "add"
    } else {
        "install"
    };
    agent
        .run(host.id(), &["plugin", "marketplace", "add", plugin])
        .ok();
    agent
        .run(host.id(), &["plugin", add, "precept@precept"])
        .ok();
    agent.approve_hooks();
    assert_holds(&agent, &sandbox);

    // `install` takes that marketplace's place.
    agent.run(BINARY, &["install", "--agent", host.id()]).ok();
    std::fs::remove_dir_all(plugin).unwrap();
    agent.approve_hooks();
    assert!(agent.converse("hello", [])[0].contains(RULE));
}

/// With no store: the audit and the rules on sight follow AGENTS.md, and a skill finds the program.
fn with_only_an_instruction_file(host: Host) {
    let sandbox = Sandbox::new(&[
        (
            "AGENTS.md",
            "- Run `npm run lost` to build.\n- Never run `git stash`.\n",
        ),
        ("package.json", r#"{"scripts": {"test": "x"}}"#),
    ]);
    let steps = [shell("git stash"), shell("precept init")];
    let requests = installed(host, &sandbox).converse("tidy up", steps);
    let last = requests.last().unwrap();
    assert!(last.contains("is not defined in package.json"), "{last}");
    assert!(requests[1].contains("AGENTS.md:2"), "{last}");
    assert!(
        last.contains("plugin/bin/precept") || last.contains("0/bin/precept"),
        "{last}"
    );
}

fn an_unfinished_turn_is_held(host: Host) {
    let sandbox = project();
    sandbox.write("schema/keep", "");
    let requests = installed(host, &sandbox).converse("go", [Step::Create("schema/a.sql", "x")]);
    assert_eq!(requests.len(), 3);
    assert!(requests[2].contains("sh build.sh") && requests[2].contains("not finished"));
}

fn a_slow_check_counts(host: Host) {
    let sandbox = project();
    sandbox.write("check.sh", "sleep 2");
    let script = r#"const run = await tools.exec_command({cmd: "sh check.sh", yield_time_ms: 250});
        text(await tools.write_stdin({session_id: run.session_id, chars: "", yield_time_ms: 60000}))"#;
    let start = json!({"command": "sh check.sh", "description": "Check", "mode": "async"});
    let mut steps = match host {
        Host::Codex => vec![Step::Own(script, json!(null))],
        _ => vec![
            Step::Own("bash", start),
            Step::Own("read_bash", json!({"shellId": "0", "delay": 60})),
        ],
    };
    steps.push(shell("git commit --allow-empty -m checked"));
    let requests = installed(host, &sandbox).converse("go", steps);
    assert_eq!(
        sandbox.git(&["log", "--all", "--format=%s"]),
        "checked\n",
        "{}",
        requests.last().unwrap()
    );
}

macro_rules! in_both {
    ($($proof:ident),*) => {$(
        mod $proof {
            #[test]
            #[ignore = "needs the client: run scripts/prove"]
            fn codex() {
                super::offline(|| super::$proof(super::Host::Codex));
            }

            #[test]
            #[ignore = "needs the client: run scripts/prove"]
            fn copilot() {
                super::offline(|| super::$proof(super::Host::Copilot));
            }
        }
    )*};
}

in_both!(
    install_work_and_uninstall,
    as_git_delivers_it,
    with_only_an_instruction_file,
    an_unfinished_turn_is_held,
    a_slow_check_counts
);

#[test]
#[ignore = "needs the client: run scripts/prove"]
fn codex_wants_approval_again_after_an_upgrade_and_doctor_says_so() {
    offline(|| {
        let sandbox = project();
        let agent = installed(Host::Codex, &sandbox);
        let config = sandbox.home.join(".codex/config.toml");
        sandbox.write(
            &config,
            sandbox.read(&config).replace("sha256:", "sha256:0"),
        );
        assert!(!agent.converse("hello", [])[0].contains(RULE));
        assert!(
            agent
                .run(BINARY, &["doctor"])
                .stdout
                .contains("await approval")
        );
    });
}

#[test]
#[ignore = "needs the client: run scripts/prove"]
fn shared_hooks_serve_copilot_once_and_spare_a_teammate_without_the_program() {
    offline(|| {
        let sandbox = project();
        let agent = Agent::new(Host::Copilot, &sandbox);
        sandbox.run(&["install-hook"]).ok();
        let settings = sandbox.read(".claude/settings.json");
        sandbox.write(
            ".claude/settings.json",
            settings.replace(BINARY, "/gone/precept"),
        );
        agent.converse("go", [shell("touch ran")]);
        assert!(sandbox.root.join("ran").exists());

        sandbox.write(".claude/settings.json", settings);
        assert!(agent.converse("hello", [])[0].contains(RULE));
        agent.run(BINARY, &["install", "--agent", "copilot"]).ok();
        assert_holds(&agent, &sandbox);
    });
}

#[test]
#[ignore = "needs the client: run scripts/prove"]
fn a_copilot_subagent_is_reminded_and_guarded() {
    offline(|| {
        let sandbox = project();
        sandbox.write("gen/keep", "");
        let task = json!({"agent_type": "general-purpose", "name": "a", "description": "a", "prompt": "the inner task", "mode": "sync"});
        let steps = [Step::Own("task", task), Step::Create("gen/api.ts", "x")];
        let requests = installed(Host::Copilot, &sandbox).converse("the outer task", steps);
        assert!(requests[1].contains(RULE) && !requests[1].contains("the outer task"));
        assert!(!sandbox.root.join("gen/api.ts").exists());
    });
}

#[test]
#[ignore = "needs the client: run scripts/prove"]
fn init_team_covers_a_copilot_teammate_who_installed_nothing() {
    offline(|| {
        let sandbox = project();
        sandbox
            .run(&["install", "--bundle-only", "tools/precept"])
            .ok();
        sandbox.run(&["init", "--team=./tools/precept"]).ok();
        assert!(Agent::new(Host::Copilot, &sandbox).converse("hello", [])[0].contains(RULE));
    });
}

#[test]
#[ignore = "needs the clients: run scripts/prove"]
fn context_lists_what_each_client_sends() {
    offline(|| {
        let names = [
            "AGENTS.md",
            "CLAUDE.md",
            "CLAUDE.local.md",
            "GEMINI.md",
            "imported.md",
            "web/AGENTS.md",
            ".claude/CLAUDE.md",
            ".claude/rules/a.md",
            ".github/copilot-instructions.md",
            ".github/instructions/a.instructions.md",
        ];
        for host in [Host::Codex, Host::Copilot] {
            let sandbox = Sandbox::new(&[]);
            names
                .iter()
                .for_each(|name| sandbox.write(name, format!("MARK[{name}]\n")));
            sandbox.write("AGENTS.md", "MARK[AGENTS.md] @imported.md\n");
            sandbox.commit("Start");
            let agent = Agent::new(host, &sandbox);
            let mut command = agent.command(BINARY);
            command
                .args(["context", "--format", "json"])
                .env("PRECEPT_AGENT", host.id());
            let context = crate::support::Ran::of(&mut command, "").ok().json();
            let request = &agent.converse("hello", [])[0];
            for name in names {
                let mut files = context["files"].as_array().unwrap().iter();
                let is_listed =
                    files.any(|file| file["file"] == name && file["loads"]["when"] == "at_start");
                assert_eq!(
                    request.contains(&format!("MARK[{name}]")),
                    is_listed,
                    "{host:?}: {name}"
                );
            }
        }
    });
}
