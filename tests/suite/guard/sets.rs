//! The model-labelled sets in `tests/data/guard`.

use std::collections::BTreeSet;
use std::path::Path;

use precept::guard;
use serde_json::{Value, json};

use super::store_of;
use crate::support::Sandbox;

fn judge(store: &precept::store::Store, tool: &str, input: &serde_json::Value) -> guard::Verdict {
    let call = precept::agent::action::ToolCall::read(tool, input.clone(), &store.project);
    guard::judge(store, &call)
}

fn data(name: &str) -> String {
    fs_err::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/data/guard")
            .join(name),
    )
    .unwrap()
}

fn cases(name: &str) -> Vec<Value> {
    data(name)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
fn assert_none(mistakes: &[String], cases: usize) {
    assert!(
        cases > 0 && mistakes.is_empty(),
        "{} of {cases} wrong:\n{}",
        mistakes.len(),
        mistakes.join("\n")
    );
}

#[test]
fn calls_break_the_decisions_that_they_are_labelled_with() {
    let sandbox = Sandbox::without_git(&[]);
    sandbox.copy("tests/data/guard/decisions", ".precept/decisions");
    let (store, cases) = (store_of(&sandbox), cases("decision-cases.jsonl"));
    let mut mistakes = Vec::new();
    for case in &cases {
        let before = case["tool_input"]["file_path"]
            .as_str()
            .zip(case["before"].as_str());
        before.inspect(|(file, text)| sandbox.write(file, text));
        let verdict = judge(
            &store,
            case["tool_name"].as_str().unwrap(),
            &case["tool_input"],
        );
        let found: BTreeSet<&str> = verdict
            .violations
            .iter()
            .map(|violation| violation.id.as_str())
            .collect();
        if json!(found) != case["violates"] {
            mistakes.push(format!("{}: {found:?}", case["name"]));
        }
        before.inspect(|(file, _)| std::fs::remove_file(sandbox.root.join(file)).unwrap());
    }
    assert_none(&mistakes, cases.len());
}

fn is_forbidden(sandbox: &Sandbox, forbid: &str, command: &str) -> bool {
    sandbox.write(
        ".precept/rules.md",
        format!("[HOUSE] Not here.\n  Forbid: {forbid}\n"),
    );
    !judge(&store_of(sandbox), "Bash", &json!({"command": command}))
        .violations
        .is_empty()
}

#[test]
fn commands_are_forbidden_as_they_are_labelled() {
    let (sandbox, cases) = (Sandbox::without_git(&[]), cases("command-cases.jsonl"));
    let is_wrong = |case: &&Value| {
        is_forbidden(
            &sandbox,
            case["forbid"].as_str().unwrap(),
            case["command"].as_str().unwrap(),
        ) != case["violates"]
    };
    assert_none(
        &cases
            .iter()
            .filter(is_wrong)
            .map(Value::to_string)
            .collect::<Vec<_>>(),
        cases.len(),
    );
}

/// A case file's sections: each one's heading, and its cases as whether to stop, the target and the body.
fn sections(text: &str) -> impl Iterator<Item = (&str, Vec<(bool, &str, &str)>)> {
    text.split("\n=== ").skip(1).map(|section| {
        let mut parts = section.split("\n--- ");
        let heading = parts.next().unwrap().trim();
        let cases = parts.map(|case| {
            let (head, body) = case.split_once('\n').unwrap_or((case, ""));
            let (label, target) = head.split_once(' ').unwrap_or((head, ""));
            assert!(label == "stop" || label == "pass", "{head}");
            (label == "stop", target, body.trim_end())
        });
        (heading, cases.collect())
    })
}

#[test]
fn shell_forms_are_forbidden_as_they_are_labelled() {
    let (sandbox, text) = (Sandbox::without_git(&[]), data("commands.cases"));
    let (mut mistakes, mut count) = (Vec::new(), 0);
    for (forbid, cases) in sections(&text) {
        for (must_stop, first, rest) in cases {
            let command = format!("{first}\n{rest}");
            count += 1;
            if is_forbidden(&sandbox, forbid, command.trim_end()) != must_stop {
                mistakes.push(format!(
                    "{forbid}: must_stop={must_stop}: {}",
                    command.trim_end()
                ));
            }
        }
    }
    assert_none(&mistakes, count);
}

#[test]
fn options_as_people_type_them_are_caught_in_every_ecosystem() {
    let (mut mistakes, mut count) = (Vec::new(), 0);
    let files = [
        "javascript",
        "python",
        "rust",
        "go",
        "jvm",
        "ruby",
        "dart",
        "dotnet",
        "php",
        "swift",
        "general",
    ];
    for text in files.map(|name| data(&format!("{name}.cases"))) {
        for (heading, cases) in sections(&text) {
            let fields: Vec<&str> = heading.split(" | ").collect();
            let list = |at: usize| {
                fields
                    .get(at)
                    .map_or(Vec::new(), |items| items.split("; ").collect())
            };
            let decision = json!({"id": "dec_it", "decision": fields[0], "rejected": list(1), "tags": list(2), "constraints": list(3)});
            let sandbox =
                Sandbox::without_git(&[(".precept/decisions/dec_it.json", &decision.to_string())]);
            let store = store_of(&sandbox);
            for (must_stop, target, body) in cases {
                let verdict = match (target.strip_prefix("$ "), body.split_once("\n>>>\n")) {
                    (Some(command), _) => judge(
                        &store,
                        "Bash",
                        &json!({"command": format!("{command}\n{body}")}),
                    ),
                    (None, sides) => {
                        sides.inspect(|(before, _)| sandbox.write(target, format!("{before}\n")));
                        let content = format!("{}\n", sides.map_or(body, |(_, after)| after));
                        let verdict = judge(
                            &store,
                            "Write",
                            &json!({"file_path": target, "content": content}),
                        );
                        let _ = std::fs::remove_file(sandbox.root.join(target));
                        verdict
                    }
                };
                count += 1;
                if verdict.violations.is_empty() == must_stop {
                    let found: Vec<&str> = verdict
                        .violations
                        .iter()
                        .map(|violation| violation.subject.as_str())
                        .collect();
                    mistakes.push(format!(
                        "{}: {target} {found:?}\n    {}",
                        fields[1],
                        body.replace('\n', "⏎")
                    ));
                }
            }
        }
    }
    assert_none(&mistakes, count);
}
