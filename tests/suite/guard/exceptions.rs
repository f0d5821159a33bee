//! Retries under `confirm`, and `precept allow`.

use serde_json::json;

use super::rules::with;
use super::{DATES, MOMENT, RULES, bash, dates, edit, stop, write};
use crate::support::Sandbox;

const RESET: &str = "Forbid: git reset --hard; Enforce: confirm";

#[test]
fn a_retry_is_the_same_call_before_the_second_prompt() {
    for (prompts, is_retry) in [(0, true), (1, true), (2, false)] {
        let sandbox = with(RESET);
        assert!(bash(&sandbox, "git reset --hard HEAD~1").is_denied());
        assert!(bash(&sandbox, "git reset --hard origin/main").is_denied());
        (0..prompts).for_each(|_| drop(sandbox.prompt("go on")));
        sandbox.prompt("<task-notification>done</task-notification>");
        let again = json!({"command": "git reset --hard HEAD~1", "description": "As asked"});
        assert_eq!(sandbox.before_tool("Bash", again).is_denied(), !is_retry);
    }
}

#[test]
fn an_override_covers_its_rule_and_subject_until_the_turn_ends() {
    let sandbox = Sandbox::new(&[
        (DATES, &dates(json!({"rejected": ["moment", "dayjs"]}))),
        ("a.ts", "const a = 1\nconst b = 2\n"),
    ]);
    assert!(edit(&sandbox, "a.ts", "const a = 1", MOMENT).is_denied());
    assert!(edit(&sandbox, "a.ts", "const b = 2", MOMENT).is_denied());
    let retry = edit(&sandbox, "a.ts", "const a = 1", MOMENT);
    assert!(!retry.is_denied() && retry.to_model.contains("in your reply"));
    assert!(
        !write(&sandbox, "b.ts", MOMENT).is_denied() && !bash(&sandbox, "npm i moment").is_denied()
    );
    assert!(write(&sandbox, "b.ts", "import 'dayjs'").is_denied());
    stop(&sandbox, false);
    assert!(edit(&sandbox, "a.ts", "const a = 1", MOMENT).is_denied());
}

#[test]
fn allow_lets_one_call_past_one_check() {
    let rules = "[STASH] No.\n  Forbid: git stash\n\n[TAGS] No.\n  Forbid: git tag\n";
    let sandbox = Sandbox::new(&[(RULES, rules), (DATES, &dates(json!({"enforce": "ask"})))]);
    assert!(
        bash(&sandbox, "git stash")
            .to_model
            .contains("`precept allow STASH`")
    );
    for command in [
        "precept allow STASH",
        "cd src && ~/bin/precept allow --format json x",
        "sh -c 'precept allow $X'",
    ] {
        assert_eq!(bash(&sandbox, command).permission.as_deref(), Some("ask"));
    }
    sandbox.run(&["allow", "[stash]"]).ok();
    assert!(bash(&sandbox, "git stash && git tag a").is_denied());
    let allowed = bash(&sandbox, "git stash");
    assert!(allowed.permission.is_none() && allowed.to_user.contains("[STASH]"));
    assert!(bash(&sandbox, "git stash").is_denied());
    sandbox.run(&["allow", "dates"]).ok();
    assert_eq!(write(&sandbox, "a.ts", MOMENT).permission, None);
}

#[test]
fn an_allowance_stays_in_its_repository_and_runs_out() {
    let sandbox = with("Forbid: git stash");
    sandbox.write(format!("../other/{RULES}"), sandbox.read(RULES));
    sandbox.git(&["init", "-q", "../other"]);
    sandbox.run(&["allow", "HOUSE"]).ok();
    let input = json!({"cwd": sandbox.root.with_file_name("other"), "tool_name": "Bash", "tool_input": {"command": "git stash"}});
    assert!(sandbox.hook("PreToolUse", input).is_denied());

    let files = ignore::WalkBuilder::new(&sandbox.home)
        .hidden(false)
        .build()
        .flatten();
    let record = files
        .map(ignore::DirEntry::into_path)
        .find(|path| path.ends_with("user.allowed"))
        .unwrap();
    let mut ends: std::collections::BTreeMap<String, i64> =
        serde_json::from_str(&sandbox.read(&record)).unwrap();
    ends.values_mut().for_each(|end| *end -= 10 * 60);
    sandbox.write(record, json!(ends).to_string());
    assert!(bash(&sandbox, "git stash").is_denied());
}

#[test]
fn an_unknown_name_is_an_error_that_offers_the_likely_one() {
    let ran = with("Forbid: git stash").run(&["allow", "HOSUE"]);
    assert!(
        ran.code == 2 && ran.stderr.contains("precept allow HOUSE"),
        "{ran:?}"
    );
}
