//! The real client puts the guidance in its requests to the model.

use super::*;
use crate::support::client::{Client, Reply, Turn, offline};

#[test]
fn rules_the_digest_and_topics_arrive_without_repeats() {
    offline(|| {
        let sandbox = project();
        sandbox.write(".precept/commands/review.md", "REVIEW-STEPS");
        sandbox.write(".precept/decisions/broken.json", "{");
        let touch = Turn::new("*review it")
            .reply(Reply::bash("mkdir -p api/deep && cd api/deep"))
            .reply(Reply::write(sandbox.root.join("api/new.ts"), "export {};"));
        let session = Client::new(&sandbox).run([
            "let's add Redux".into(),
            "Redux again".into(),
            touch,
            "thanks".into(),
        ]);
        let first = &session.turn(0)[0];
        assert!(
            first.contains(STASH_WHY)
                && first.contains(ZUSTAND_WHY)
                && first.contains("Pin the runtime")
        );
        assert!(
            !session.turn(2)[1].contains("API-RULES") && session.turn(2)[2].contains("API-RULES")
        );
        let counts = [
            STASH_LINE,
            STASH_WHY,
            ZUSTAND_WHY,
            "REVIEW-STEPS",
            "GIT-RULES",
        ]
        .map(|mark| session.last().count(mark));
        assert_eq!(counts, [4, 1, 1, 1, 0]);
        assert_eq!(
            session.told_user().concat().matches("broken.json").count(),
            1
        );
    });
}

#[test]
fn an_archived_entry_arrives_when_its_topic_comes_up() {
    offline(|| {
        let entry = "- 2026-02-03 — **kafka** — one partition a tenant. Why: ordering.\n";
        let sandbox = Sandbox::new(&[("docs/decisions/2026-Q1.md", entry)]);
        let session = Client::new(&sandbox).run(["hello", "add a kafka topic"]);
        let copies = [0, 1].map(|turn| session.turn(turn)[0].count("one partition a tenant"));
        assert_eq!(copies, [0, 1]);
    });
}

#[test]
fn guidance_returns_after_manual_and_mid_turn_compaction() {
    offline(|| {
        let sandbox = project();
        let long = Turn::new("add expo")
            .reply(Reply::bash("true"))
            .reply(Reply::bash("true").input_tokens(390_000));
        let session = Client::new(&sandbox).run([
            "rebase".into(),
            "/compact".into(),
            "carry on".into(),
            long,
        ]);
        assert!(session.compacted(1) && session.compacted(3));
        let after_manual = &session.turn(2)[0];
        assert_eq!(
            [STASH_WHY, "GIT-RULES", "Pin the runtime"].map(|mark| after_manual.count(mark)),
            [1, 1, 1]
        );
        assert!(
            [STASH_WHY, "EXPO-RULES", "Pin the runtime"]
                .iter()
                .all(|mark| session.last().contains(mark))
        );
    });
}

#[test]
fn a_subagent_and_a_long_tool_run_get_the_rules() {
    offline(|| {
        let sandbox = project();
        set_manifest(&sandbox, json!({"refresh_after_tool_calls": 3}));
        let turn = Turn::new("look around")
            .reply(Reply::agent("Explore", "look"))
            .reply(Reply::bash("true"))
            .reply(Reply::bash("true"));
        let session = Client::new(&sandbox).run([turn]);
        let subagent = &session.subagent(0)[0];
        assert!(subagent.contains(STASH_WHY) && subagent.contains("Pin the runtime"));
        assert_eq!(
            session
                .turn(0)
                .iter()
                .map(|request| request.count(STASH_WHY))
                .collect::<Vec<_>>(),
            [1, 1, 1, 2]
        );
    });
}

#[test]
fn the_budget_tightens_as_the_real_transcript_fills() {
    offline(|| {
        let sandbox = project();
        sandbox.write(
            ".precept/domains/git.md",
            format!("GIT-RULES {}", "word ".repeat(900)),
        );
        let full = Turn::new("hello")
            .reply(Reply::bash("true").input_tokens(330_000))
            .reply(Reply::text("ok").input_tokens(330_000));
        let session = Client::new(&sandbox).run([full, "rebase".into()]);
        assert!(session.last().contains("Project rules (git), in part"));
    });
}

/// How often a rewound conversation holds the guidance that was rewound, and that which was kept.
fn copies_after_a_rewind(sandbox: &Sandbox) -> [usize; 2] {
    // The client writes its transcript a moment late, and a scripted model leaves it no time to.
    // So each turn is a run of its own, and the tool call takes a while.
    let first = Client::new(sandbox).run(["add expo"]);
    Client::new(sandbox).resume(&first).run(["rebase"]);
    let reply = first
        .events
        .iter()
        .find(|event| event["type"] == "assistant");
    let reply = reply.unwrap()["uuid"].as_str().unwrap();
    let again = Turn::new("rebase and add expo").reply(Reply::bash("sleep 1"));
    let rewound = Client::new(sandbox)
        .resume(&first)
        .arg(format!("--resume-session-at={reply}"))
        .run([again]);
    ["GIT-RULES", "EXPO-RULES"].map(|mark| rewound.last().count(mark))
}

#[test]
fn guidance_that_a_rewind_removed_is_sent_again() {
    offline(|| assert_eq!(copies_after_a_rewind(&project()), [1, 1]));
}

#[test]
fn a_rewind_is_seen_when_a_hook_speaks_before_the_next_prompt() {
    offline(|| {
        let sandbox = project();
        // The audit now has a glob to report at each start.
        std::fs::remove_dir_all(sandbox.root.join("api")).unwrap();
        assert_eq!(copies_after_a_rewind(&sandbox), [1, 1]);
    });
}

#[test]
fn a_task_and_a_commands_body_bring_their_topics() {
    offline(|| {
        let sandbox = project();
        sandbox.write(".claude/commands/app/ship.md", "Build it with expo.");
        let delegate = Turn::new("go on").reply(Reply::agent("Explore", "rebase the branch"));
        let session = Client::new(&sandbox).run([delegate, "/app:ship".into()]);
        assert!(session.subagent(0)[0].contains("GIT-RULES"));
        let copies = [0, 1].map(|turn| session.turn(turn)[0].count("EXPO-RULES"));
        assert_eq!(copies, [0, 1]);
    });
}

#[test]
fn a_plan_meets_the_decision_before_the_user_sees_it() {
    offline(|| {
        let sandbox = project();
        let client = Client::new(&sandbox).permission_mode("plan").approving();
        let mut conversation = client.start();
        let request = conversation.say("plan it").last().text.clone();
        let name = request
            .split("/plans/")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next();
        let file = sandbox.home.join(".claude/plans").join(name.unwrap());
        sandbox.write(file, "1. Keep the cart in Redux.");
        let present = || Reply::call("ExitPlanMode", json!({}));
        let session = conversation.say(Turn::new("show me").reply(present()).reply(present()));
        assert!(session.turn(1)[1].contains(ZUSTAND_WHY));
        assert_eq!(session.asked.len(), 1);
    });
}

#[test]
fn a_document_and_a_packages_rules_arrive_with_the_work() {
    offline(|| {
        let sandbox = work::handbook();
        sandbox.write("kiln/.precept/rules.md", "[KILN] Fire slowly.");
        sandbox.write("kiln/glaze.py", "");
        let turn = Turn::new("yes")
            .reply(Reply::call("Bash", work::release_call()))
            .reply(Reply::bash("cat kiln/glaze.py"));
        let session = Client::new(&sandbox).run([turn]);
        let seen = |mark| Vec::from_iter(session.turn(0).iter().map(|own| own.count(mark)));
        assert_eq!(seen(work::RELEASE_LINE), [0, 1, 1]);
        assert_eq!(seen("Fire slowly"), [0, 0, 1]);
    });
}

#[test]
fn a_fork_is_not_sent_what_it_inherited() {
    offline(|| {
        let sandbox = project();
        let first = Client::new(&sandbox)
            .run([Turn::new("add expo").reply(Reply::text("ok").input_tokens(4321))]);
        // The digest then lists its titles in another order.
        Client::new(&sandbox).run(["install nvm"]);
        let fork = Client::new(&sandbox).resume(&first).arg("--fork-session");
        let forked = fork.run(["rebase and add expo"]);
        let marks = ["The team's decisions", "EXPO-RULES", "GIT-RULES", STASH_WHY];
        assert_eq!(marks.map(|mark| forked.last().count(mark)), [1; 4]);
    });
}
