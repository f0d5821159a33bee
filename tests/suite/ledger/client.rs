use std::path::Path;

use serde_json::{Value, json};

use super::{decide, shown};
use crate::support::Sandbox;
use crate::support::client::{Client, Reply, Turn, offline};

const SERVER: &str = "mcp__plugin_precept_precept";

#[test]
fn the_client_calls_every_tool_and_the_answers_reach_the_model() {
    offline(|| {
        let sandbox = Sandbox::new(&[(".precept/domains/billing.md", "- Round half to even.")]);
        decide(
            &sandbox,
            &[
                "Use uv",
                "--rejected",
                "Poetry",
                "--reason",
                "One lock file",
            ],
        );
        let title = "Don't use Redux; echo x";
        let calls = [
            ("list_domains", json!({}), "- billing ("),
            (
                "get_rule_pack",
                json!({"domain": "billing"}),
                "Round half to even",
            ),
            (
                "get_decisions",
                json!({"topic": "what's with poetry; echo x"}),
                "One lock file. (dec_use_uv)",
            ),
            (
                "record_decision",
                json!({"decision": title, "rejected": ["Redux"]}),
                "Recorded in .precept",
            ),
            (
                "surface_decisions",
                json!({}),
                "(dec_use_uv)\n- Team decision: Don't",
            ),
        ];
        let turn = calls
            .iter()
            .fold(Turn::new("go on"), |turn, (tool, input, _)| {
                turn.reply(Reply::call(&format!("{SERVER}__{tool}"), input.clone()))
            });
        let session = Client::new(&sandbox).allow(SERVER).run([turn]);
        let requests = session.turn(0);
        assert!(session.last().contains("Look one up before choosing"));
        for (step, (tool, _, answer)) in calls.iter().enumerate() {
            assert!(
                !requests[step].contains(answer) && requests[step + 1].contains(answer),
                "{tool}"
            );
        }
        assert_eq!(shown(&sandbox, "dont")["decision"], title);
    });
}

#[test]
fn the_slash_command_runs_with_no_permission_prompt() {
    offline(|| {
        let sandbox = Sandbox::new(&[]);
        let turn = Turn::new("/precept:decide we're going with Zustand; not Redux")
            .reply(Reply::call(
                "Skill",
                json!({"skill": "precept:record-decision"}),
            ))
            .reply(Reply::bash(
                "precept decide 'Use Zustand' --rejected 'Redux' --aliases 'global store'",
            ));
        let session = Client::new(&sandbox)
            .without_bash_allowed()
            .run([turn, "/precept:decisions".into()]);
        assert!(session.asked.is_empty(), "{:?}", session.asked);
        assert_eq!(shown(&sandbox, "use_z")["aliases"], json!(["global store"]));
        assert!(session.last().contains("active  Use Zustand"));
    });
}

fn record(input: Value) -> Reply {
    Reply::call(&format!("{SERVER}__record_decision"), input)
}

#[test]
fn retiring_a_strict_decision_is_put_to_the_user_though_the_server_is_allowed() {
    offline(|| {
        for approves in [false, true] {
            let sandbox = Sandbox::new(&[]);
            decide(&sandbox, &["Use Zustand, not Redux", "--enforce", "deny"]);
            decide(&sandbox, &["Use pip"]);
            let turn = Turn::new("go on")
                .reply(record(
                    json!({"decision": "Use uv", "supersedes": "use_pip"}),
                ))
                .reply(record(
                    json!({"decision": "Use Redux", "supersedes": "use_zustand"}),
                ));
            let client = Client::new(&sandbox).allow(SERVER);
            let session = if approves { client.approving() } else { client }.run([turn]);
            assert_eq!(session.asked.len(), 1, "{:?}", session.asked);
            assert!(
                session.asked[0]
                    .to_string()
                    .contains("dec_use_zustand_not_redux")
            );
            assert_eq!(shown(&sandbox, "use_pip")["status"], "superseded");
            assert_eq!(
                shown(&sandbox, "use_zustand")["status"] == "superseded",
                approves
            );
        }
    });
}

#[test]
fn in_a_worktree_a_decision_is_saved_there_and_holds_at_once() {
    offline(|| {
        let sandbox = Sandbox::new(&[(".precept/rules.md", "[A] Be brief.\n")]);
        sandbox.commit("Start");
        let tree = sandbox.root.join(".claude/worktrees/side");
        let turn = Turn::new("go on")
            .reply(Reply::call("EnterWorktree", json!({"name": "side"})))
            .reply(record(
                json!({"decision": "Use Zustand, not Redux", "reason": "Smaller"}),
            ))
            .reply(Reply::write(tree.join("a.ts"), "import 'redux'"))
            .reply(Reply::call(
                &format!("{SERVER}__surface_decisions"),
                json!({}),
            ))
            .reply(Reply::call("ExitWorktree", json!({"action": "keep"})))
            .reply(record(json!({"decision": "Use uv"})));
        let session = Client::new(&sandbox).allow(SERVER).approving().run([turn]);
        let saved = |root: &Path| {
            Vec::from_iter(
                std::fs::read_dir(root.join(".precept/decisions"))
                    .unwrap()
                    .map(|own| own.unwrap().file_name()),
            )
        };
        assert_eq!(saved(&tree), ["dec_use_zustand_not_redux.json"]);
        assert_eq!(saved(&sandbox.root), ["dec_use_uv.json"]);
        assert!(session.denied("Write") && !tree.join("a.ts").exists());
        assert!(!session.last().contains("no decisions in effect"));
    });
}

#[test]
fn a_subagent_in_its_own_worktree_records_there() {
    offline(|| {
        let sandbox = Sandbox::new(&[(".precept/rules.md", "[A] Be brief.\n")]);
        sandbox.commit("Start");
        let task = json!({"description": "Work", "prompt": "Pick a tool", "subagent_type": "general-purpose", "isolation": "worktree", "run_in_background": false});
        let turn = Turn::new("go on")
            .reply(Reply::call("Agent", task))
            .subagent_reply(record(json!({"decision": "Use uv"})));
        let session = Client::new(&sandbox).allow(SERVER).run([turn]);
        assert!(
            session
                .subagent(0)
                .last()
                .unwrap()
                .contains("Recorded in .precept")
        );
        assert!(!sandbox.root.join(".precept/decisions").exists());
    });
}
