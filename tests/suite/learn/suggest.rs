use precept::agent::history::typed::sentences;
use precept::sys::secrets;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{json_of, transcripts_of, typed, write_history, write_transcript};
use crate::ledger::decide;
use crate::support::{Sandbox, seeded};

fn with(mut record: Value, fields: Value) -> Value {
    record
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    record
}

#[test]
fn a_repeated_correction_comes_with_a_command_that_adopts_it() {
    let sandbox = Sandbox::new(&[]);
    write_history(
        &sandbox,
        &[
            "no, we use pnpm here",
            "Add a script. Use pnpm, not npm.",
            "stop using npm",
            "don't push to main; echo x",
            "I told you, don't push to main; echo x",
            "always squash commits",
            "never squash commits",
        ],
    );
    let report = json_of(&sandbox, &["suggest"]);
    let corrections = report["corrections"].as_array().unwrap();
    let summary: Vec<Value> = corrections
        .iter()
        .map(|own| json!([own["kind"], own["text"], own["prompts"]]))
        .collect();
    assert_eq!(
        summary,
        [
            json!(["decision", "Use pnpm, not npm.", 3]),
            json!(["rule", "Don't push to main; echo x", 2])
        ]
    );
    assert!(!sandbox.root.join(".precept").exists() && !sandbox.home.join(".local").exists());

    for correction in corrections {
        let words = shlex::split(correction["command"].as_str().unwrap()).unwrap();
        sandbox
            .run(&words[1..].iter().map(String::as_str).collect::<Vec<_>>())
            .ok();
    }
    let after = json_of(&sandbox, &["suggest"]);
    assert_eq!(
        after["corrections"][0]["covered_by"],
        "dec_use_pnpm_not_npm"
    );
    assert_eq!(after["corrections"][1]["covered_by"], "[NO-PUSH-MAIN-ECHO]");
}

#[test]
fn a_request_to_remember_counts_at_once_and_gets_the_check_that_fits() {
    for (prompt, text, stopped) in [
        (
            "add this to AGENTS.md: never run git stash",
            "Never run git stash",
            Some("git stash"),
        ),
        (
            "Can you update CLAUDE.md to say don't run terraform apply?",
            "Don't run terraform apply",
            Some("terraform apply"),
        ),
        (
            "remember to always run cargo test before committing",
            "Always run cargo test before committing",
            Some("git commit -m a"),
        ),
        (
            "Never force push. Put that in your memory.",
            "Never force push.",
            Some("git push --force"),
        ),
        (
            "from now on, use pnpm instead of npm",
            "Use pnpm instead of npm",
            Some("npm install"),
        ),
        (
            "never run prisma migrate reset, add that to claude.md",
            "Never run prisma migrate reset",
            Some("prisma migrate reset"),
        ),
        (
            "Update AGENTS.md so that you never use `any`",
            "You never use `any`",
            None,
        ),
        (
            "remember that invoices are in cents",
            "Invoices are in cents",
            None,
        ),
    ] {
        let sandbox = Sandbox::new(&[]);
        let others = [
            "add a memory limit to the worker",
            "do you remember what we use?",
            "update CLAUDE.md",
            "I remember that the build was slow",
        ];
        write_history(&sandbox, &[&others[..], &[prompt]].concat());
        let found = json_of(&sandbox, &["suggest"])["corrections"].clone();
        assert_eq!(found.as_array().unwrap().len(), 1, "{prompt}: {found}");
        assert!(
            found[0]["text"]
                .as_str()
                .unwrap()
                .eq_ignore_ascii_case(text),
            "{found}"
        );
        let words = shlex::split(found[0]["command"].as_str().unwrap()).unwrap();
        sandbox
            .run(&Vec::from_iter(words[1..].iter().map(String::as_str)))
            .ok();
        if let Some(command) = stopped {
            assert!(
                sandbox
                    .before_tool("Bash", json!({"command": command}))
                    .is_denied(),
                "{found}"
            );
        }
    }
}

#[test]
fn a_topic_is_one_that_recurs_and_has_no_guidance() {
    let sandbox = Sandbox::new(&[]);
    decide(&sandbox, &["Use Zustand"]);
    write_history(
        &sandbox,
        &[
            "add a storybook story",
            "Hello. storybook is broken, password=swordfish",
            "upgrade storybook",
            "zustand slice",
            "zustand again",
            "fix zustand",
            "fix the file",
            "fix that file",
            "a new file",
        ],
    );
    let topics = json_of(&sandbox, &["suggest"])["topics"].clone();
    assert_eq!(
        (topics.as_array().unwrap().len(), &topics[0]["keywords"]),
        (1, &json!(["storybook"]))
    );
    assert!(
        topics
            .to_string()
            .contains("\"storybook is broken, password=[redacted]\""),
        "{topics}"
    );
}

#[test]
fn only_what_the_user_typed_counts() {
    let sandbox = Sandbox::new(&[]);
    let said = "never use tabs";
    let record = |fields: Value| with(typed(&sandbox, said), fields);
    let result = |content: &str, failed: bool| json!({"message": {"content": [{"type": "tool_result", "tool_use_id": "a", "content": content, "is_error": failed}]}});
    let queued = |mode: &str| json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": said, "commandMode": mode}});
    let refusal = format!(
        "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n{said}"
    );
    let others = [
        record(json!({"type": "assistant"})),
        record(json!({"isMeta": true})),
        record(json!({"isSidechain": true})),
        record(json!({"isCompactSummary": true})),
        record(json!({"origin": {"kind": "task-notification"}})),
        record(result(said, false)),
        record(result(&refusal, false)),
        queued("task-notification"),
        typed(&sandbox, &format!("<task-notification>\n{said}")),
        typed(&sandbox, &format!("```\n{said}\n```")),
    ];
    write_transcript(&sandbox, "others", &others);
    write_transcript(
        &sandbox,
        "script",
        &[record(json!({"entrypoint": "sdk-cli"}))],
    );
    assert_eq!(json_of(&sandbox, &["suggest"])["prompts"], 0);

    let own = [
        record(
            json!({"message": {"content": [{"type": "image"}, {"type": "text", "text": said}]}}),
        ),
        queued("prompt"),
        record(result(&refusal, true)),
        record(with(result("refused", true), json!({"userFeedback": said}))),
    ];
    write_transcript(&sandbox, "own", &own);
    assert_eq!(
        json_of(&sandbox, &["suggest"])["corrections"][0]["prompts"],
        4
    );
}

#[test]
fn damage_is_passed_over_and_a_fork_counts_once() {
    let sandbox = Sandbox::new(&[]);
    let good = with(typed(&sandbox, "never use tabs"), json!({"uuid": "1"})).to_string();
    let huge = typed(&sandbox, &"always use foo. ".repeat(4_100));
    let deep = format!("{{\"type\":\"user\",\"x\":{}", "[".repeat(50_000));
    let text = format!(
        "{{\"type\":\"novel\",\"a\":\"user\"}}\n{huge}\n{deep}\n[\"user\"]\n{good}\r\n{}",
        &good[..40]
    );
    for name in ["a.jsonl", "fork.jsonl"] {
        sandbox.write(
            transcripts_of(&sandbox, &sandbox.root).join(name),
            [b"\xff\"user\"\n", text.as_bytes()].concat(),
        );
    }
    assert_eq!(json_of(&sandbox, &["suggest"])["prompts"], 1);
}

#[test]
fn subfolders_and_worktrees_count_and_a_neighbour_does_not() {
    let sandbox = Sandbox::new(&[]);
    sandbox.commit("Start");
    sandbox.git(&["worktree", "add", "-q", "../other"]);
    for cwd in [
        sandbox.root.join("src"),
        sandbox.root.with_file_name("other"),
        sandbox.root.with_file_name("my project-2"),
    ] {
        let record = with(typed(&sandbox, "hello"), json!({"cwd": cwd}));
        sandbox.write(
            transcripts_of(&sandbox, &cwd).join("a.jsonl"),
            record.to_string(),
        );
    }
    assert_eq!(json_of(&sandbox, &["suggest"])["conversations"], 2);
}

const PIECES: &str = "(<a-b>|</a-b>|<|```|\n|\n\n|- |\\. |no, |never |use |token=|://|:|@|\"|é|İ|。|-----BEGIN PRIVATE KEY-----|sk-|\\PC){0,30}";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_message_gives_single_lines_of_bounded_length(message in PIECES) {
        for sentence in sentences(&message) {
            prop_assert!(!sentence.is_empty() && sentence.len() <= 500 && !sentence.contains('\n'));
        }
    }

    #[test]
    fn a_token_is_hidden_wherever_it_stands(before in PIECES, after in PIECES) {
        let token = format!("ghp_{}", "q7Zr2Lm9Xc4V".repeat(3));
        let text = format!("{before} {token} {after}");
        prop_assert!(!secrets::redact(&text).contains(&token));
    }
}
