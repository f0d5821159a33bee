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
