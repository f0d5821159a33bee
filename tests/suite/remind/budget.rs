use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::support::seeded;

#[test]
fn one_very_long_decision_is_named_and_the_rest_arrives() {
    let sandbox = project();
    sandbox.write(
        ".precept/decisions/dec_zustand.json",
        decision("Use Zustand", &["Redux"], &[], &"long ".repeat(3000)),
    );
    set_manifest(&sandbox, json!({"domains": {"GLOBAL": {}}}));
    sandbox.write(
        ".precept/domains/global.md",
        format!("{}GLOBAL-END", "word ".repeat(170)),
    );
    let sent = sandbox.prompt("add Redux and rebase").to_model;
    assert!(
        [STASH_WHY, "GLOBAL-END", "GIT-RULES", "decision dec_zustand"]
            .iter()
            .all(|mark| sent.contains(mark)),
        "{sent}"
    );
    assert!(!sent.contains("long long"));
}

#[test]
fn rules_past_any_budget_arrive_whole_and_the_user_is_told_once() {
    let sandbox = project();
    set_manifest(&sandbox, json!({"token_budget": 100_000}));
    sandbox.write(
        ".precept/rules.md",
        (0..700)
            .map(|number| format!("[R-{number}] {} end.\n", "🙂 rule".repeat(9)))
            .collect::<String>(),
    );
    let answer = sandbox.prompt("add Redux");
    let rules: Vec<&str> = answer
        .to_model
        .lines()
        .filter(|line| line.starts_with("[R-"))
        .collect();
    assert!(
        answer.to_model.encode_utf16().count() < 10_000
            && rules.len() > 80
            && rules.iter().all(|rule| rule.ends_with("end."))
    );
    assert!(
        answer.to_model.contains(ZUSTAND_WHY)
            && answer
                .to_model
                .contains(&format!("rule [R-{}]", rules.len()))
    );
    assert!(answer.to_user.contains(".precept/rules.md") && answer.to_user.contains("did not fit"));
    assert_eq!(sandbox.prompt("go on").to_user, "");
}

#[test]
fn the_budget_tightens_only_when_the_window_is_known_and_rules_are_cut_last() {
    let sandbox = project();
    sandbox.write(
        ".precept/domains/git.md",
        format!("GIT-RULES {}", "word ".repeat(900)),
    );
    let arrives = |fill: usize, window: Option<usize>| {
        sandbox.start("clear");
        append_records(
            &sandbox,
            &[
                reply_with_fill(fill),
                json!({"type": "api-request", "blob": "x".repeat(70_000)}),
            ],
        );
        sandbox.hook(
            "Stop",
            json!({"context_window": {"context_window_size": window}}),
        );
        let sent = sandbox.prompt("rebase").to_model;
        assert!(sent.contains(STASH_LINE));
        sent.contains("Project rules (git):")
    };
    assert!(arrives(194_000, None));
    assert!(arrives(90_000, Some(200_000)) && !arrives(110_000, Some(200_000)));
    assert!(arrives(200_000, Some(1_000_000)) && !arrives(230_000, Some(1_000_000)));
    append_records(
        &sandbox,
        &[
            json!({"type": "system", "subtype": "compact_boundary", "compactMetadata": {"postTokens": 3000}}),
        ],
    );
    assert!(fresh(&sandbox, "rebase").contains("Project rules (git):"));
    sandbox.write(".claude/settings.json", r#"{"autoCompactWindow": 1000000}"#);
    assert!(arrives(230_000, Some(1_000_000)));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_fill_is_found_behind_any_other_records(
        noise in prop::collection::vec((0..40_000_usize, "[ -~]{0,40}"), 0..6),
        cut in 0..60_usize,
    ) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.jsonl");
        let mut text = format!("{}\n{}\n", reply_with_fill(50), reply_with_fill(1234));
        for (length, line) in noise {
            text += &format!("{line}\n{}\n", json!({"type": "user", "parentUuid": line, "uuid": "u", "usage": "y".repeat(length)}));
        }
        text += &reply_with_fill(99).to_string()[..cut];
        std::fs::write(&path, text).unwrap();
        let transcript = precept::remind::Transcript::open(Some(&path), None);
        prop_assert_eq!(transcript.fill(), Some(1234));
        prop_assert!(transcript.abandoned_since(0).iter().all(|span| *span.end() < transcript.length));
    }
}
