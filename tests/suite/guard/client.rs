//! The guard in the real client.

use serde_json::json;

use super::{DATES, MOMENT, RULES, dates};
use crate::support::Sandbox;
use crate::support::client::{Client, Reply, Turn, offline};

const STOPPED: &str = "Precept stopped this call";

#[test]
fn the_reason_reaches_the_model_before_the_file_exists_and_a_retry_runs() {
    offline(|| {
        let sandbox = Sandbox::new(&[(DATES, &dates(json!({})))]);
        let file = sandbox.root.join("when.ts");
        let mut conversation = Client::new(&sandbox).start();

        let first = conversation.say(Turn::new("add a helper").reply(Reply::write(&file, MOMENT)));
        assert!(first.denied("Write") && !file.exists());
        assert!(first.last().contains(STOPPED) && first.last().contains("Why: It tree-shakes"));

        conversation.say(Turn::new("do it anyway").reply(Reply::write(&file, MOMENT)));
        assert!(file.exists());
        assert!(
            conversation
                .end()
                .told_user()
                .iter()
                .any(|line| line.contains("overridden on dec_dates"))
        );
    });
}

#[test]
fn an_mcp_tool_that_takes_a_command_is_stopped_too() {
    offline(|| {
        let sandbox = Sandbox::new(&[(RULES, "[STASH] No stash.\n  Forbid: git stash\n")]);
        let server = "mcp__plugin_precept_precept";
        let call = |command: &str| {
            Reply::call(
                &format!("{server}__get_decisions"),
                json!({"topic": "x", "command": command}),
            )
        };
        let turn = Turn::new("go on")
            .reply(call("git status"))
            .reply(call("git stash"));

        let session = Client::new(&sandbox).allow(server).run([turn]);

        assert!(!session.turn(0)[1].contains(STOPPED) && session.last().contains(STOPPED));
    });
}

#[test]
fn a_subagent_is_stopped_too_and_a_warning_arrives() {
    offline(|| {
        let sandbox = Sandbox::new(&[
            (RULES, "[KEEP] Keep it.\n  Protect: kept\n"),
            (DATES, &dates(json!({"enforce": "warn"}))),
            ("kept", ""),
        ]);
        let turn = Turn::new("delegate")
            .reply(Reply::agent("general-purpose", "tidy"))
            .subagent_reply(Reply::bash("rm kept"))
            .subagent_reply(Reply::text("done"))
            .reply(Reply::write(sandbox.root.join("a.ts"), MOMENT));

        let session = Client::new(&sandbox).approving().run([turn]);

        assert!(
            session.subagent(0)[1].contains("kept is protected")
                && sandbox.root.join("kept").exists()
        );
        assert!(
            session.last().contains("is a use of the rejected option")
                && sandbox.root.join("a.ts").exists()
        );
    });
}

#[test]
fn only_a_required_command_that_really_succeeded_opens_the_gate() {
    offline(|| {
        let sandbox = Sandbox::new(&[
            (
                RULES,
                "[GATE] Look first.\n  Before: mkdir\n  Require: ls wanted\n",
            ),
            ("taken", ""),
        ]);
        let turn = |commands: &[&str]| {
            commands.iter().fold(Turn::new("go"), |turn, command| {
                turn.reply(Reply::bash(command))
            })
        };
        let exists = |name| sandbox.root.join(name).exists();
        let mut conversation = Client::new(&sandbox).approving().start();

        conversation.say(turn(&[
            "ls wanted",
            "ls wanted && grep x taken",
            "ls wanted | cat",
            "mkdir early",
        ]));
        assert!(!exists("early"));

        sandbox.write("wanted", "");
        conversation.say(turn(&[
            "ls wanted",
            "mkdir met",
            "mkdir kept",
            "echo x > a.rs",
            "mkdir edited",
        ]));
        assert_eq!(["met", "kept", "edited"].map(exists), [true, true, false]);
        conversation.end();
    });
}

#[test]
fn an_after_rule_holds_the_turn_once() {
    offline(|| {
        let sandbox = Sandbox::new(&[(
            RULES,
            "[FORMAT] Format it.\n  After: *.dart\n  Require: dart format\n",
        )]);
        let turn =
            Turn::new("write").reply(Reply::write(sandbox.root.join("a.dart"), "void main() {}"));

        let session = Client::new(&sandbox).run([turn, "thanks".into()]);

        assert_eq!([0, 1].map(|turn| session.turn(turn).len()), [3, 1]);
        assert!(session.turn(0)[2].contains("`dart format` has not succeeded since"));
    });
}

#[test]
fn loosening_a_rule_is_put_to_the_user() {
    offline(|| {
        let rules = "[STASH] No stash.\n  Forbid: git stash\n";
        let sandbox = Sandbox::new(&[(RULES, rules)]);
        let file = sandbox.root.join(RULES);
        let turn = Turn::new("go").reply(Reply::read(&file)).reply(Reply::edit(
            &file,
            "Forbid: git stash",
            "",
        ));

        let session = Client::new(&sandbox).run([turn]);

        assert!(
            json!(session.asked)
                .to_string()
                .contains("removes or weakens [STASH]"),
            "{:?}",
            session.asked
        );
        assert_eq!(sandbox.read(RULES), rules);
    });
}

#[test]
fn a_subagent_in_its_own_worktree_is_held_once_and_the_main_agent_is_not() {
    offline(|| {
        let rules = "[FORMAT] Format it.\n  After: *.dart\n  Require: dart format\n";
        let sandbox = Sandbox::new(&[(RULES, rules)]);
        sandbox.commit("start");
        let task = json!({
            "subagent_type": "general-purpose", "description": "A task", "prompt": "write",
            "run_in_background": false, "isolation": "worktree",
        });
        let turn = Turn::new("delegate")
            .reply(Reply::call("Agent", task))
            .subagent_reply(Reply::bash("echo 'void main() {}' > a.dart"));

        let session = Client::new(&sandbox).approving().run([turn]);

        let held = "`dart format` has not succeeded since";
        let counts: Vec<usize> = session
            .subagent(0)
            .iter()
            .map(|own| own.count(held).min(1))
            .collect();
        assert_eq!(counts, [0, 0, 1]);
        assert!(session.turn(0).len() == 2 && !sandbox.root.join("a.dart").exists());
    });
}

#[test]
fn a_subagents_override_reaches_both_agents_to_be_mentioned() {
    offline(|| {
        let sandbox = Sandbox::new(&[(DATES, &dates(json!({})))]);
        let write = || Reply::write(sandbox.root.join("a.ts"), MOMENT);
        let turn = Turn::new("delegate")
            .reply(Reply::agent("general-purpose", "write"))
            .subagent_reply(write())
            .subagent_reply(write());

        let session = Client::new(&sandbox).approving().run([turn]);

        assert!(session.subagent(0)[2].contains("Mention that, and why, in your reply"));
        assert!(session.last().contains("A subagent went against dec_dates"));
    });
}

#[test]
fn what_a_script_wrote_stops_the_commit_and_holds_the_turn() {
    offline(|| {
        let sandbox = Sandbox::new(&[
            (DATES, &dates(json!({}))),
            ("scaffold.sh", "cp template a.ts\n"),
            ("template", MOMENT),
        ]);
        sandbox.commit("start");
        let turn = Turn::new("scaffold")
            .reply(Reply::bash("sh scaffold.sh"))
            .reply(Reply::bash("git add -A && git commit -m scaffold"));

        let session = Client::new(&sandbox).approving().run([turn]);

        let requests = session.turn(0);
        assert!(requests[2].contains(STOPPED) && requests[2].contains("a.ts:1"));
        assert!(requests.len() == 4 && requests[3].contains("the work is not finished"));
        assert_eq!(sandbox.git(&["log", "--format=%s"]), "start\n");
    });
}

#[test]
fn the_user_is_asked_about_allow_and_then_one_call_runs() {
    offline(|| {
        let sandbox = Sandbox::new(&[(RULES, "[DIRS] No folders.\n  Forbid: mkdir\n")]);
        let commands = ["mkdir a", "precept allow DIRS", "mkdir b", "mkdir c"];
        let turn = commands
            .iter()
            .fold(Turn::new("go"), |turn, own| turn.reply(Reply::bash(own)));

        let session = Client::new(&sandbox).allow("Bash").approving().run([turn]);

        assert!(session.turn(0)[1].contains("precept allow DIRS"));
        assert!(
            json!(session.asked)
                .to_string()
                .contains("That is for you to decide")
        );
        assert_eq!(
            ["a", "b", "c"].map(|name| sandbox.root.join(name).exists()),
            [false, true, false]
        );
    });
}

#[test]
fn a_required_command_in_the_background_counts_once_it_has_succeeded() {
    offline(|| {
        let rules = "[GATE] Look first.\n  Before: mkdir\n  Require: ls wanted\n";
        let outcomes = ["other", "wanted"].map(|file| {
            let sandbox = Sandbox::new(&[(RULES, rules), (file, "")]);
            let check = json!({"command": "sleep 0.2; ls wanted", "run_in_background": true});
            let turn = Turn::new("go")
                .reply(Reply::call("Bash", check))
                .reply(Reply::bash("sleep 1.9"))
                .reply(Reply::bash("sleep 1.8"))
                .reply(Reply::bash("mkdir made"));
            Client::new(&sandbox).approving().run([turn]);
            sandbox.root.join("made").exists()
        });
        assert_eq!(outcomes, [false, true]);
    });
}

#[test]
fn a_message_a_read_and_a_tool_are_stopped_with_the_sentence_quoted() {
    offline(|| {
        let rules = "[FORM] Name the type.\n  Subject: conventional\n  Source: CLAUDE.md \"tidy history\"\n\n\
            [ENV] Ask instead.\n  Forbid-read: .env\n\n[WEB] Stay here.\n  Forbid-tool: WebSearch\n";
        let files = [
            (RULES, rules),
            ("CLAUDE.md", "# P\n\nWe like a tidy history.\n"),
            (".env", "HIDDEN=1"),
        ];
        let sandbox = Sandbox::new(&files);
        let turn = Turn::new("go on")
            .reply(Reply::bash("git commit --allow-empty -m 'Add cart'"))
            .reply(Reply::read(sandbox.root.join(".env")))
            .reply(Reply::call("WebSearch", json!({"query": "cart"})));

        let session = Client::new(&sandbox).approving().run([turn]);

        let last = session.last();
        assert!(
            ["[FORM]", "[ENV]", "[WEB]"]
                .iter()
                .all(|tag| last.contains(&format!("Rule {tag}")))
        );
        assert!(last.contains("CLAUDE.md:3 says") && !last.contains("HIDDEN"));
        assert_eq!(sandbox.git(&["log", "--all", "--oneline"]), "");
    });
}

#[test]
fn an_inline_script_is_stopped_and_the_user_hears_of_an_unread_line() {
    offline(|| {
        let sandbox = Sandbox::new(&[(RULES, "[KEEP] Keep it.\n  Protect: kept\n"), ("kept", "a")]);
        let bash = |command: &str| Reply::call("Bash", json!({"command": command}));
        let turn = Turn::new("go on")
            .reply(bash(
                "echo a$|cat; python3 -c \"open('kept', 'w').write('b')\"",
            ))
            .reply(bash("touch other\necho 'never closed"));

        let session = Client::new(&sandbox).allow("Bash").run([turn]);

        assert!(session.turn(0)[1].contains(STOPPED) && sandbox.read("kept") == "a");
        assert!(
            session
                .told_user()
                .iter()
                .any(|line| line.contains("only part of a command"))
        );
    });
}

#[test]
fn the_checks_of_code_files_and_commits_each_stop_a_call() {
    offline(|| {
        let checks = [
            ("CODE", "Forbid-code: debugger"),
            ("HEADER", "Paths: *.go\n  Require-text: SPDX"),
            ("SHORT", "Paths: *.txt\n  Max-lines: 1"),
            ("NAMES", "Paths: db/**\n  New-files: V*.sql"),
            ("SHIPPED", "Freeze: db/**"),
            ("LIVE", "Forbid: mkdir\n  Matching: live"),
            ("DRAFT", "Forbid-message: WIP"),
            ("NOTED", "If-changed: api/**\n  Also-change: CHANGELOG.md"),
        ];
        let rules = checks.map(|(tag, keys)| format!("[{tag}] A rule.\n  {keys}\n"));
        let sandbox = Sandbox::new(&[(RULES, &rules.join("\n")), ("db/V1.sql", "a")]);
        sandbox.commit("start");
        let write = |path, text| Reply::write(sandbox.root.join(path), text);
        let turn = Turn::new("go on")
            .reply(write("a.ts", "debugger;\n"))
            .reply(write("a.go", "package a\n"))
            .reply(write("a.txt", "a\nb\n"))
            .reply(write("db/a.sql", "a"))
            .reply(Reply::bash("echo b > db/V1.sql"))
            .reply(Reply::bash("mkdir live"))
            .reply(Reply::bash("git commit --allow-empty -m WIP"))
            .reply(Reply::bash("mkdir api && echo a > api/a.ts"))
            .reply(Reply::bash("git add api && git commit -m api"));

        let session = Client::new(&sandbox).approving().run([turn]);

        for ((tag, _), request) in checks.iter().zip([1, 2, 3, 4, 5, 6, 7, 9]) {
            let stops = |at: usize| session.turn(0)[at].contains(&format!("Rule [{tag}]"));
            assert!(stops(request) && !stops(request - 1), "{tag}");
        }
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "?? api/\n");
        assert_eq!(sandbox.git(&["log", "--format=%s"]), "start\n");
    });
}
