use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::*;
use crate::support::Answer;

const UNFINISHED: &str = "still running";

/// What a new conversation is told, at once or, on a busy machine, a little later.
pub(super) fn told(sandbox: &Sandbox, session: &str, source: &str) -> String {
    let start = sandbox.hook(
        "SessionStart",
        json!({"session_id": session, "source": source}),
    );
    if !start.to_model.contains(UNFINISHED) {
        return start.to_model;
    }
    sandbox.run(&["audit", "--background"]).ok();
    sandbox
        .hook(
            "UserPromptSubmit",
            json!({"session_id": session, "prompt": "hi"}),
        )
        .to_model
}

pub(super) fn state_files(sandbox: &Sandbox) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(&sandbox.home)
        .standard_filters(false)
        .build();
    entries
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.is_file())
        .collect()
}

#[test]
fn nothing_to_audit_is_silent_and_leaves_no_file() {
    let sandbox = committed(&[("src/main.rs", "")]);
    assert!(sandbox.start("startup").is_silent());
    assert!(sandbox.hook("PostCompact", json!({})).is_silent());
    assert_eq!(state_files(&sandbox).len(), 0);
}

#[test]
fn each_kind_of_change_shows_in_the_next_conversation() {
    let sandbox = committed(&[
        (
            "CLAUDE.md",
            "See `src/a.rs`. Run `npm run dev`. Call `load_user`.\n",
        ),
        ("src/a.rs", ""),
        ("src/b.rs", "fn load_user() {}"),
        ("package.json", r#"{"scripts": {"dev": "x"}}"#),
    ]);
    let settled = |session: &str| {
        std::thread::sleep(Duration::from_millis(30));
        told(&sandbox, session, "startup")
    };
    assert_eq!(settled("healthy"), "");
    std::fs::remove_file(sandbox.root.join("src/a.rs")).unwrap();
    assert!(settled("deleted").contains("src/a.rs"));
    sandbox.write("package.json", "{}");
    assert!(settled("manifest").contains("npm run dev"));
    sandbox.write("src/b.rs", "");
    sandbox.commit("rename");
    assert!(settled("commit").contains("load_user"));
    sandbox.write("CLAUDE.md", "Use npm.\n");
    assert_eq!(settled("mended"), "");
}

#[test]
fn errors_are_told_every_time_size_once_and_advice_never() {
    let sandbox = with_a_deleted_file();
    sandbox.write("Cargo.toml", "");
    sandbox.write(".claude/rules/long.md", "word ".repeat(6000));
    sandbox.write("AGENTS.md", "For other agents. See `src/other.rs`.\n");
    let first = told(&sandbox, "one", "startup");
    assert!(
        first.find("src/parser.rs").unwrap() < first.find("the limit is").unwrap(),
        "{first}"
    );
    assert!(
        !first.contains("build or test") && !first.contains("AGENTS.md"),
        "{first}"
    );
    let second = told(&sandbox, "two", "startup");
    assert!(
        second.contains("src/parser.rs") && !second.contains("the limit is"),
        "{second}"
    );
    assert_eq!(told(&sandbox, "one", "compact"), first);
}

#[test]
fn a_compaction_that_session_start_missed_is_made_up_once() {
    let sandbox = with_a_deleted_file();
    assert!(sandbox.hook("PostCompact", json!({})).is_silent());
    sandbox.run(&["audit", "--background"]).ok();
    assert!(sandbox.prompt("go on").to_model.contains("src/parser.rs"));
    assert!(sandbox.prompt("go on").is_silent());

    told(&sandbox, crate::support::sandbox::SESSION, "compact");
    sandbox.hook("PostCompact", json!({}));
    assert!(sandbox.prompt("go on").is_silent());
}

#[cfg(unix)]
#[test]
fn a_slow_audit_says_so_and_arrives_with_a_later_tool_result() {
    let sandbox = with_a_deleted_file();
    // Reading the repository stalls on a pipe until its other end is opened.
    let pipe = sandbox.root.join(".git/objects/info/alternates");
    Ran::of(sandbox.command("mkfifo").arg(&pipe), "").ok();
    let after_tool = || sandbox.after_tool("Read", json!({"file_path": "src/main.rs"}));
    let (start, meanwhile) = (sandbox.start("startup"), after_tool());
    let aside = sandbox.home.join("pipe");
    std::fs::rename(&pipe, &aside).unwrap();
    let _other_end = std::fs::File::options()
        .read(true)
        .write(true)
        .open(aside)
        .unwrap();
    assert!(start.to_model.contains(UNFINISHED) && meanwhile.is_silent());

    let mut answers = (0..600).map(|_| {
        std::thread::sleep(Duration::from_millis(50));
        after_tool()
    });
    let arrived = answers.find(|answer| !answer.is_silent()).unwrap();
    assert!(arrived.to_model.contains("src/parser.rs"), "{arrived:?}");
    assert!(sandbox.prompt("go on").is_silent());
}

#[test]
fn a_corrupt_cache_is_rebuilt() {
    let sandbox = with_a_deleted_file();
    let first = told(&sandbox, "one", "startup");
    for file in state_files(&sandbox) {
        std::fs::write(file, b"\xff\x00 not what was written").unwrap();
    }
    assert_eq!(told(&sandbox, "two", "startup"), first);
}

#[test]
fn with_nowhere_to_write_it_is_still_not_passed_off_as_clean() {
    let sandbox = with_a_deleted_file();
    std::fs::remove_dir_all(&sandbox.home).unwrap();
    std::fs::write(
        &sandbox.home,
        "a file, so that nothing can be made beneath it",
    )
    .unwrap();
    let Answer { to_model, .. } = sandbox.start("startup");
    assert!(
        to_model.contains("src/parser.rs") || to_model.contains("did not finish"),
        "{to_model}"
    );
    assert_eq!(subjects(&sandbox, "stale"), ["src/parser.rs"]);
}

#[test]
fn it_can_be_switched_off() {
    let sandbox = with_a_deleted_file();
    sandbox.write(".precept/manifest.json", r#"{"disable": ["audit"]}"#);
    assert!(sandbox.start("startup").is_silent());
}

#[test]
fn a_conversation_waits_for_the_audit_that_is_running() {
    let sandbox = with_a_deleted_file();
    sandbox.run(&["audit", "--background"]).ok();
    let is_lock = |file: &PathBuf| file.to_string_lossy().contains("audit-claude-lock");
    let lock =
        std::fs::File::open(state_files(&sandbox).into_iter().find(is_lock).unwrap()).unwrap();
    lock.lock().unwrap();
    sandbox.write("CLAUDE.md", "Now see `src/lexer.rs`.\n");
    assert!(sandbox.start("startup").to_model.contains(UNFINISHED));
    assert!(sandbox.prompt("go on").is_silent());
    drop(lock);
    sandbox.run(&["audit", "--background"]).ok();
    assert!(sandbox.prompt("go on").to_model.contains("src/lexer.rs"));
}
