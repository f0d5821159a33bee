//! The five levels, and what reaches the event log.

use precept::state::events::Kind;
use serde_json::json;

use super::{DATES, MOMENT, RULES, bash, dates, events, write};
use crate::support::{Answer, Ran, Sandbox};

fn at_level(level: &str) -> Sandbox {
    Sandbox::new(&[(DATES, &dates(json!({"enforce": level})))])
}

#[test]
fn confirm_denies_once_then_runs_the_retry_and_tells_the_user() {
    let sandbox = Sandbox::new(&[(DATES, &dates(json!({})))]);

    let (first, retry) = (
        write(&sandbox, "a.ts", MOMENT),
        write(&sandbox, "a.ts", MOMENT),
    );

    assert!(first.is_denied());
    for part in [
        "dec_dates",
        "a.ts:1",
        "moment.js",
        "Why: It tree-shakes",
        "Instead:",
        "Use date-fns",
        "same call again",
    ] {
        assert!(first.to_model.contains(part), "{part} in {first:?}");
    }
    assert_eq!(retry.permission, None);
    assert!(
        retry.to_user.contains("overridden on dec_dates"),
        "{retry:?}"
    );
    assert_eq!(
        events(&sandbox),
        [Kind::Violation, Kind::Override].map(|kind| (kind, "dec_dates".into()))
    );
}

#[test]
fn a_retry_is_made_by_the_same_agent_in_the_same_conversation() {
    let sandbox = at_level("confirm");
    let call = |more: serde_json::Value| {
        let mut fields = json!({"tool_name": "Write", "tool_input": {"file_path": sandbox.root.join("a.ts"), "content": MOMENT}});
        fields
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        sandbox.hook("PreToolUse", fields).is_denied()
    };
    assert!(call(json!({})));
    assert!(write(&sandbox, "b.ts", MOMENT).is_denied());
    assert!(bash(&sandbox, "pnpm add moment").is_denied());
    assert!(call(json!({"agent_id": "helper"})));
    assert!(call(json!({"session_id": "another"})));
    assert!(!call(json!({})) && !call(json!({"agent_id": "helper"})));
    assert!(!bash(&sandbox, "pnpm add moment@2").is_denied());
}

#[test]
fn confirm_only_warns_when_it_could_not_remember_a_denial() {
    let sandbox = at_level("confirm");
    sandbox.write(RULES, "[STASH] No stash.\n  Forbid: git stash\n");
    sandbox.write("not-a-folder", "");
    let call = |tool: &str, input: serde_json::Value| {
        let mut hook = sandbox.hook_command();
        hook.envs(
            ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"]
                .map(|name| (name, sandbox.root.join("not-a-folder"))),
        );
        Answer::of(Ran::of(
            &mut hook,
            sandbox.payload(
                "PreToolUse",
                json!({"tool_name": tool, "tool_input": input}),
            ),
        ))
    };

    let answer = call(
        "Write",
        json!({"file_path": sandbox.root.join("a.ts"), "content": MOMENT}),
    );

    assert_eq!(answer.permission, None);
    assert!(
        answer.to_model.contains("dec_dates") && answer.to_user.contains("could not save"),
        "{answer:?}"
    );
    assert!(call("Bash", json!({"command": "git stash"})).is_denied());
}

#[test]
fn deny_ask_warn_and_off_do_as_they_say() {
    let twice = |level| {
        let sandbox = at_level(level);
        write(&sandbox, "a.ts", MOMENT);
        write(&sandbox, "a.ts", MOMENT)
    };
    let (deny, ask, warn) = (twice("deny"), twice("ask"), twice("warn"));
    assert!(deny.is_denied() && !deny.to_model.contains("again"));
    assert!(ask.permission.as_deref() == Some("ask") && ask.to_user.contains("dec_dates"));
    assert!(
        warn.permission.is_none() && warn.to_model.contains("dec_dates") && warn.to_user.is_empty()
    );
    assert!(twice("off").is_silent());
}

#[test]
fn a_retry_that_another_rule_denies_is_no_override() {
    let sandbox = at_level("confirm");
    sandbox.write(RULES, "[STASH] No stash.\n  Forbid: git stash\n");

    let answers = [(); 2].map(|()| bash(&sandbox, "git stash && pnpm add moment"));

    assert!(answers[0].to_model.contains("dec_dates") && answers[0].to_model.contains("[STASH]"));
    assert!(answers[1].is_denied() && answers[1].to_user.is_empty());
    assert!(
        events(&sandbox)
            .iter()
            .all(|(kind, _)| *kind == Kind::Violation)
    );
}

#[test]
fn a_call_that_uses_the_chosen_option_is_silent_and_counted_as_held() {
    let sandbox = at_level("confirm");

    assert!(write(&sandbox, "a.ts", "import { format } from 'date-fns';\n").is_silent());
    assert!(bash(&sandbox, "pnpm add date-fns").is_silent());
    assert!(write(&sandbox, "b.ts", "// date-fns\nexport {};\n").is_silent());

    assert_eq!(
        events(&sandbox),
        [(); 2].map(|()| (Kind::Held, "dec_dates".into()))
    );
}
