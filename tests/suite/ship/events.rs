//! The real client calls the plugin's hook for every event and tool that Precept handles.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::client::{Client, Reply, Request, Session, Turn, offline};

/// The names of an event's hook runs, such as `PreToolUse:Write`, all of which exited 0.
fn clean_runs<'a>(session: &'a Session, event: &str) -> Vec<&'a str> {
    let runs = session.hooks(event);
    assert!(runs.iter().all(|run| run["exit_code"] == 0), "{runs:?}");
    runs.iter()
        .map(|run| run["hook_name"].as_str().unwrap())
        .collect()
}

#[test]
fn every_tool_is_seen_before_and_after() {
    offline(|| {
        let sandbox = Sandbox::new(&[]);
        let file = sandbox.root.join("notes.txt");
        let work = Turn::new("take notes")
            .reply(Reply::write(&file, "one"))
            .reply(Reply::read(&file))
            .reply(Reply::edit(&file, "one", "two"))
            .reply(Reply::bash("true").and_call("Bash", json!({"command": "echo both"})));

        let session = Client::new(&sandbox).run([work]);

        for event in ["PreToolUse", "PostToolUse"] {
            let tools = ["Write", "Read", "Edit", "Bash", "Bash"];
            assert_eq!(
                clean_runs(&session, event),
                tools.map(|tool| format!("{event}:{tool}"))
            );
        }
        for event in ["SessionStart", "UserPromptSubmit", "Stop"] {
            assert_eq!(clean_runs(&session, event).len(), 1, "{event}");
        }
        assert_eq!(std::fs::read_to_string(file).unwrap(), "two");
        assert_eq!(session.told_user(), [""; 0], "no store, so nothing to say");
    });
}

#[test]
fn subagents_and_their_tools_are_seen() {
    offline(|| {
        let sandbox = Sandbox::new(&[]);
        let delegate = Turn::new("delegate")
            .reply(Reply::agent("general-purpose", "the inner task"))
            .subagent_reply(Reply::bash("echo inner-$((6 * 7))"))
            .subagent_reply(Reply::text("the inner report"));

        let session = Client::new(&sandbox).approving().run([delegate]);

        assert_eq!(clean_runs(&session, "SubagentStart").len(), 1);
        assert_eq!(
            clean_runs(&session, "PreToolUse"),
            ["PreToolUse:Agent", "PreToolUse:Bash"]
        );
        assert!(session.subagent(0)[1].contains("inner-42"));
        assert!(session.last().contains("the inner report"));
    });
}

#[test]
fn both_kinds_of_compaction_and_a_resume_are_seen() {
    offline(|| {
        let sandbox = Sandbox::new(&[]);
        let client = Client::new(&sandbox);
        let overflow = Turn::new("fill it")
            .reply(Reply::bash("true"))
            .reply(Reply::bash("true").input_tokens(390_000));

        let first = client.run(["hello".into(), "/compact".into(), overflow, "marker".into()]);
        let second = client.resume(&first).run(["carry on"]);

        assert_eq!(
            [0, 1, 2].map(|turn| first.compacted(turn)),
            [false, true, true]
        );
        let starts = ["startup", "compact", "compact"].map(|why| format!("SessionStart:{why}"));
        assert_eq!(clean_runs(&first, "SessionStart"), starts);
        assert_eq!(clean_runs(&second, "SessionStart"), ["SessionStart:resume"]);
        assert_eq!(second.id(), first.id());
        let resumed: &Request = second.turn(0)[0];
        assert_eq!(resumed.count("carry on"), 1);
        assert!(resumed.body["messages"].to_string().contains("marker"));
    });
}

#[test]
fn the_plugin_never_answers_a_permission_prompt_for_the_user() {
    offline(|| {
        let sandbox = Sandbox::new(&[]);
        std::fs::create_dir(sandbox.root.join("src")).unwrap();
        let file = sandbox.root.join("src/new.txt");
        let write = Turn::new("write").reply(Reply::write(&file, "text"));
        let client = Client::new(&sandbox)
            .in_folder("src")
            .permission_mode("default");

        let refused = client.run([write.clone()]);
        assert_eq!(refused.asked.len(), 1);
        assert!(refused.denied("Write") && !file.exists());

        let allowed = client.allow("Write").run([write]);
        assert!(allowed.asked.is_empty() && !allowed.denied("Write") && file.exists());
    });
}
