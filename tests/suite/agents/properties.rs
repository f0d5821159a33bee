//! The patch reader and the payloads, on generated input.

use precept::agent::action::ToolCall;
use precept::hook::payload::Payload;
use precept::patch::{self, FilePatch};
use precept::store::Project;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::project;
use crate::support::sandbox::BINARY;
use crate::support::{Answer, Ran, seeded};

const LINES: &[&str] = &[
    "a",
    "b",
    "",
    "  a",
    "-- a",
    "++ b",
    "@@ a",
    "*** End Patch",
    "é\u{1f600}",
];
const PATCH_LINES: &[&str] = &[
    "*** Begin Patch",
    "*** End Patch",
    "*** Add File: a",
    "*** Update File: é",
    "*** Delete File:",
    "*** Move to: b",
    "*** End of File",
    "@@",
    "@@ a",
    "@@ -0,0 +1 @@",
    "@@ -99999999999999999999,2 +1 @@",
    "@@ -18446744073709551615 +1 @@",
    "diff --git é é",
    "--- a/f",
    "+++ \"b/\\303\"",
    "--- /dev/null",
    "rename from x",
    "\\ No newline",
    "+a",
    "-a",
    " a",
    "é",
    "",
];
const FIELDS: &[&str] = &[
    "session_id",
    "agent_id",
    "parent_agent_id",
    "turn_id",
    "timestamp",
    "model",
    "prompt",
    "source",
    "transcript_path",
    "tool_input",
    "tool_response",
    "tool_result",
    "tool_use_id",
    "command",
    "path",
    "file_path",
    "content",
    "edits",
    "old_str",
    "diff",
    "glob",
    "shellId",
    "text_result_for_llm",
];
const EVENTS: &[&str] = &[
    "SessionStart",
    "UserPromptSubmit",
    "SubagentStart",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "SubagentStop",
    "PreCompact",
    "PostCompact",
    "preToolUse",
];
const TOOLS: &[&str] = &[
    "Bash",
    "Write",
    "Edit",
    "Grep",
    "NotebookEdit",
    "apply_patch",
    "read_bash",
    "mcp__x__move_file",
    "",
];

fn text_of(lines: &'static [&str]) -> impl Strategy<Value = String> {
    let lines = prop::collection::vec(select(lines), 0..14);
    lines.prop_map(|lines| lines.iter().flat_map(|line| [line, "\n"]).collect())
}

fn object_of(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let fields = prop::collection::vec((select(FIELDS), value), 0..8);
    fields.prop_map(|fields| fields.into_iter().collect())
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
        text_of(PATCH_LINES).prop_map(|text| format!("*** Begin Patch\n{text}").into()),
    ];
    leaf.prop_recursive(2, 24, 6, |inner| {
        let list = prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from);
        prop_oneof![list, object_of(inner.clone()), object_of(inner)]
    })
}

/// What `patch` makes of `old`, which is its only file.
fn applied(old: &str, patch: &str) -> Option<String> {
    match &patch::parse(patch, None)[..] {
        [FilePatch::Update { hunks, .. }] => patch::apply(old, hunks),
        _ => None,
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_diff_turns_its_old_text_into_its_new(
        old in text_of(LINES), new in text_of(LINES), context in 0..4usize, end in select(&["\n", "\r\n"][..]),
    ) {
        prop_assume!(old != new);
        let diff = similar::TextDiff::from_lines(&old, &new);
        let diff = diff.unified_diff().context_radius(context).header("a/f", "b/f").to_string();
        prop_assert_eq!(applied(&old, &diff.replace('\n', end)), Some(new), "{}", diff);
    }

    #[test]
    fn a_codex_patch_turns_its_old_text_into_its_new(old in text_of(LINES), new in text_of(LINES)) {
        prop_assume!(old != new);
        let diff = similar::TextDiff::from_lines(&old, &new);
        let lines: String = diff.iter_all_changes().map(|line| format!("{}{line}", line.tag())).collect();
        let patch = format!("*** Begin Patch\n*** Update File: f\n@@\n{lines}*** End Patch\n");
        prop_assert_eq!(applied(&old, &patch), Some(new), "{}", patch);
    }

    #[test]
    fn a_damaged_patch_adds_no_line_of_its_own(
        text in text_of(PATCH_LINES), old in text_of(LINES), lead in select(&["", "*** Begin Patch\n"][..]),
    ) {
        for file in patch::parse(&format!("{lead}{text}"), None) {
            if let FilePatch::Update { hunks, .. } = file {
                for line in patch::apply(&old, &hunks).unwrap_or_default().lines() {
                    prop_assert!(old.lines().any(|own| own == line) || text.contains(&["+", line, "\n"].concat()));
                }
            }
        }
    }

    #[test]
    fn a_field_of_the_wrong_type_does_not_cost_the_event(mut fields in object_of(value()), tool in select(TOOLS)) {
        fields["hook_event_name"] = "PreToolUse".into();
        let payload = Payload::parse(fields.to_string().as_bytes()).unwrap();
        prop_assert_eq!(payload.hook_event_name, "PreToolUse");
        let folder = std::env::temp_dir();
        let project = Project::without_user_layer(&folder, None, None);
        let call = ToolCall::read(tool, fields, &project);
        prop_assert!(call.action.files().iter().all(|file| file.is_absolute()));
    }
}

#[test]
fn no_payload_makes_a_hook_fail() {
    let sandbox = project();
    let config = ProptestConfig {
        cases: seeded().cases / 2,
        ..seeded()
    };
    proptest!(config, |(mut fields in object_of(value()), event in select(EVENTS), tool in select(TOOLS), is_copilot: bool)| {
        (fields["hook_event_name"], fields["tool_name"]) = (json!(event), json!(tool));
        let mut command = sandbox.command(BINARY);
        command.arg("hook").envs(is_copilot.then_some(("COPILOT_CLI", "1")));
        let answer = Answer::of(Ran::of(&mut command, fields.to_string()));
        prop_assert!(answer.permission.is_none() || event == "PreToolUse");
    });
}
