//! What is timed. Cases that change the project come last.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::Options;
use crate::fixture::{self, Fixture};
use crate::measure::Spawn;

const PROMPT: &str =
    "the saved list is laggy, could we move the filters into Redux and add a test?";

pub enum Action {
    Spawn(Spawn),
    Mcp(Spawn, Value),
}

pub struct Case {
    pub name: String,
    pub action: Action,
    pub peer: Option<Spawn>,
}

pub fn all(fixture: &Fixture, options: &Options, python: &Path) -> Vec<Case> {
    let precept = |line: &str| Spawn::new(&options.binary, shlex::split(line).unwrap());
    let spawned = |name: &str, spawn: Spawn| Case {
        name: name.into(),
        action: Action::Spawn(spawn),
        peer: None,
    };
    let bare = Spawn::new(python, ["-c", "import json, sys; json.load(sys.stdin)"]);
    let mut cases = vec![spawned(
        "bare Python reading a payload",
        bare.fed(json!({"prompt": PROMPT}).to_string()),
    )];
    cases.extend(hooks(fixture, options, python));
    for line in [
        "list",
        "explain 'add Redux to the cart'",
        "context",
        "doctor",
        "demo",
        "completions bash",
        "init --dry-run",
        "import --dry-run",
        "check --all",
        "check --staged",
        "check --since HEAD~5",
        "check --command 'git stash'",
        "audit",
        "log plan",
        "log archive --cutoff 2026-01-08",
        "decide:list",
        "decide:show use_zustand",
        "decide:health",
        "decide:audit",
        "compact",
        "handoff",
        "adopt",
        "rule list",
        "rule show STASH",
        "allow STASH",
        "check src/invoices/part0/module0.ts",
        "stats",
        "report -o ../report.html",
        "eval:seed",
        "eval",
        "suggest",
        "improve",
    ] {
        cases.push(spawned(&format!("`{line}`"), precept(line)));
    }
    for (tool, arguments) in [
        ("list_domains", json!({})),
        ("get_rule_pack", json!({"domain": "ui"})),
        ("get_decisions", json!({"topic": "redux state"})),
        ("surface_decisions", json!({})),
        (
            "record_decision",
            json!({"decision": "Cache m{n} replies", "reason": "speed"}),
        ),
    ] {
        let action = Action::Mcp(
            precept("mcp"),
            json!({"name": tool, "arguments": arguments}),
        );
        cases.push(Case {
            name: format!("MCP `{tool}`"),
            action,
            peer: None,
        });
    }
    let decided = || precept("decide 'Choose d{n} here' --reason speed");
    let logged = || precept("log add t{n}x 'keep entry {n}. Why: timing.'");
    let superseded = precept("decide:supersede choose_d{n}_here").after(decided());
    for (name, spawn) in [
        ("decide", decided()),
        (
            "decide --rejected",
            precept("decide 'Choose r{n} here' --rejected redux{n}"),
        ),
        (
            "decide:edit",
            precept("decide:edit use_zustand --reason 'reason {n}'"),
        ),
        ("decide:supersede", superseded.clone()),
        (
            "decide:accept",
            precept("decide:accept choose_d{n}_here").after(superseded),
        ),
        (
            "decide:remove",
            precept("decide:remove choose_d{n}_here").after(decided()),
        ),
        (
            "log add",
            precept("log add speed 'entry {n}. Why: timing.'"),
        ),
        (
            "rule add",
            precept("rule add R{n} 'No t{n}.' --forbid t{n} --stops t{n} --passes ls"),
        ),
        ("rule edit", precept("rule edit ASK --why 'reason {n}'")),
        (
            "rule remove",
            precept("rule remove X{n}").after(precept("rule add X{n} 'No x{n}.' --forbid x{n}")),
        ),
        ("add git", precept("add git")),
        ("add git --update", precept("add git --update")),
        ("log init", precept("log init")),
        ("log strike", precept("log strike t{n}x").after(logged())),
        ("log promote", precept("log promote t{n}x").after(logged())),
        (
            "install-hook",
            precept("install-hook").after(precept("uninstall")),
        ),
        (
            "install-monitor",
            precept("install-monitor").after(precept("uninstall")),
        ),
        (
            "install-mcp",
            precept("install-mcp").after(precept("uninstall")),
        ),
        (
            "uninstall",
            precept("uninstall").after(precept("install-hook")),
        ),
        ("sync --push", precept("sync --push --yes").after(decided())),
        ("sync --pull", precept("sync --pull")),
    ] {
        cases.push(spawned(&format!("`{name}`"), spawn));
    }
    cases
}

fn hooks(fixture: &Fixture, options: &Options, python: &Path) -> Vec<Case> {
    let sandbox = &fixture.sandbox;
    let script = |folder: &Option<PathBuf>, name: &str| {
        folder
            .as_ref()
            .map(|folder| Spawn::new(python, [folder.join(name)]))
    };
    let (prompter, monitor) = (
        script(&options.chuck, "chuck-hook.py"),
        script(&options.chuck, "chuck-monitor.py"),
    );
    let (audit, lint) = (
        script(&options.evolving, "audit-claude-md.py"),
        script(&options.evolving, "lint-claude-md.py"),
    );
    let safety_net = options.safety_net.as_ref().map(|script| {
        Spawn::new(
            "node",
            [script.as_os_str(), "hook".as_ref(), "--coding-cli".as_ref()],
        )
    });
    let payload = |event: &str, mut fields: Value| {
        fields["transcript_path"] = json!(fixture.transcript);
        sandbox.payload(event, fields)
    };
    let hook = |input: String| Spawn::new(&options.binary, ["hook"]).fed(input);
    let case = |name: &str, input: String, expected: &'static str, peer: &Option<Spawn>| Case {
        name: format!("hook: {name}"),
        peer: peer.clone().map(|peer| peer.fed(input.clone())),
        action: Action::Spawn(hook(input).expecting(expected)),
    };
    let tool = |event: &str, name: &str, input: Value| {
        payload(
            event,
            json!({"tool_name": name, "tool_input": input, "tool_response": {"stdout": ""}}),
        )
    };
    let file = sandbox.root.join("src/new.ts");
    let write = |content: String| json!({"file_path": file, "content": content});
    let mention = |kilobytes: usize| {
        write(format!(
            "// Redux was rejected, as was moment.\n{}",
            fixture::source(1, kilobytes)
        ))
    };
    let long_prompt: String = (0..fixture.scale.long_prompt_kb * 16)
        .map(|line| {
            format!(
                "12:00:{line} worker {} finished the batch of queued rows\n",
                fixture::coined(line * 5)
            )
        })
        .collect();
    let entry = json!({"file_path": sandbox.root.join("CLAUDE.md"), "old_string": "### Decisions & Learnings\n\n", "new_string": "### Decisions & Learnings\n\n- 2026-02-30 — **cache** — keep it. Why: speed.\n"});
    let start = payload(
        "SessionStart",
        json!({"session_id": "s{n}", "source": "startup"}),
    );
    let first = payload(
        "UserPromptSubmit",
        json!({"session_id": "s{n}", "prompt": PROMPT}),
    );
    let known = payload("UserPromptSubmit", json!({"prompt": PROMPT}));
    let launched = Spawn::new(fixture.launcher_of(&options.binary), ["hook"]).fed(known.clone());
    let patch = "*** Begin Patch\n*** Add File: src/p{n}.ts\n+import 'redux';\n*** End Patch\n";
    let patch = payload(
        "PreToolUse",
        json!({"turn_id": "t", "tool_name": "apply_patch", "tool_input": {"command": patch}}),
    );
    let copilot = payload(
        "UserPromptSubmit",
        json!({"timestamp": "2027-01-01T00:00:00Z", "prompt": PROMPT}),
    );
    // "Audited before", whatever the first run had to leave for later.
    sandbox.run(&["audit"]);
    vec![
        Case {
            action: Action::Spawn(
                hook(first.clone())
                    .expecting("Zustand")
                    .after(hook(start.clone())),
            ),
            ..case("prompt that brings guidance", first, "", &prompter)
        },
        case(
            "prompt on a topic in context",
            known.clone(),
            "[STASH]",
            &prompter,
        ),
        Case {
            action: Action::Spawn(launched.expecting("[STASH]")),
            ..case("the same, through the launcher", known, "", &prompter)
        },
        case(
            &format!("prompt of {} KB", fixture.scale.long_prompt_kb),
            payload("UserPromptSubmit", json!({"prompt": long_prompt})),
            "[STASH]",
            &prompter,
        ),
        case("SessionStart", start, "decisions", &audit),
        case(
            "SessionStart after compaction",
            payload("SessionStart", json!({"source": "compact"})),
            "[STASH]",
            &audit,
        ),
        case(
            "PostCompact",
            payload("PostCompact", json!({"trigger": "auto"})),
            "",
            &audit,
        ),
        case(
            "SubagentStart",
            payload("SubagentStart", json!({"agent_id": "a{n}"})),
            "[STASH]",
            &None,
        ),
        case(
            "shell command that passes",
            tool(
                "PreToolUse",
                "Bash",
                json!({"command": "cd src && git status --short | head -5"}),
            ),
            "",
            &safety_net,
        ),
        case(
            "shell command that is stopped",
            tool(
                "PreToolUse",
                "Bash",
                json!({"command": "npm test && git stash -u"}),
            ),
            "deny",
            &None,
        ),
        case(
            "4 KB write that mentions a rejected name",
            tool("PreToolUse", "Write", mention(4)),
            "",
            &monitor,
        ),
        case(
            "50 KB write that mentions a rejected name",
            tool("PreToolUse", "Write", mention(50)),
            "",
            &monitor,
        ),
        case(
            "write that is stopped",
            tool(
                "PreToolUse",
                "Write",
                json!({"file_path": sandbox.root.join("src/n{n}.ts"), "content": "import 'redux';\n"}),
            ),
            "deny",
            &monitor,
        ),
        case(
            "edit to the log that is stopped",
            tool("PreToolUse", "Edit", entry),
            "deny",
            &lint,
        ),
        case(
            "after a write",
            tool("PostToolUse", "Write", mention(4)),
            "",
            &monitor,
        ),
        case(
            "after a shell command",
            tool(
                "PostToolUse",
                "Bash",
                json!({"command": "git pull --rebase"}),
            ),
            "",
            &None,
        ),
        case(
            "after a read",
            tool(
                "PostToolUse",
                "Read",
                json!({"file_path": sandbox.root.join(fixture::source_path(1))}),
            ),
            "",
            &None,
        ),
        case(
            "a call to a tool that no rule names",
            tool("PreToolUse", "WebSearch", json!({"query": "kites"})),
            "",
            &None,
        ),
        case(
            "a plan",
            tool("PreToolUse", "ExitPlanMode", json!({"plan": PROMPT})),
            "",
            &None,
        ),
        case("a patch in Codex that is stopped", patch, "deny", &None),
        Case {
            action: Action::Spawn(
                hook(copilot)
                    .with_variable("COPILOT_CLI")
                    .expecting("[STASH]"),
            ),
            ..case("a prompt in Copilot CLI", String::new(), "", &None)
        },
        case(
            "Stop",
            payload(
                "Stop",
                json!({"context_window": {"context_window_size": 200_000}}),
            ),
            "",
            &None,
        ),
    ]
}
