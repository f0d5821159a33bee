use serde_json::json;

use super::*;

#[test]
fn stale_claims_are_found_in_every_part_of_the_store() {
    let decision = "{\n  \"id\": \"dec_a\",\n  \"decision\": \"Queries live in `src/db.rs`\",\n  \"reason\": \"`src/orm.rs` is slow\"\n}";
    let sandbox = committed(&[
        (
            ".precept/rules.md",
            "[A] Read `src/a.rs`.\n  Forbid: npm run deploy\n\n[B] Lint.\n  Before: git push\n  Require: npm run lint\n",
        ),
        (
            ".precept/domains/api.md",
            "- Routes are in `src/routes.rs`.\n",
        ),
        (".precept/decisions/dec_a.json", decision),
        ("package.json", "{}"),
        ("src/main.rs", ""),
    ]);
    let place = |one: &Value| {
        format!("{}:{} {}", one["file"], one["line"], one["subject"]).replace('"', "")
    };
    let places: Vec<String> = findings(&sandbox).iter().map(place).collect();
    let expected = [
        ".precept/rules.md:1 src/a.rs",
        ".precept/decisions/dec_a.json:3 src/db.rs",
        ".precept/domains/api.md:1 src/routes.rs",
        ".precept/rules.md:6 npm run lint",
    ];
    assert_eq!(places, expected);
}

#[test]
fn missing_empty_bloated_and_overlapping_domains_are_reported() {
    let domain = |keywords: &[&str]| json!({"trigger": {"keywords": keywords}});
    let manifest = json!({"domains": {
        "lost": domain(&["a"]), "blank": domain(&["b"]), "big": domain(&["invoice", "tax"]), "pay": domain(&["Invoice", "card"]),
    }});
    let sandbox = Sandbox::new(&[
        (".chuck/manifest.json", &manifest.to_string()),
        (".chuck/domains/blank.md", "\n"),
        (".chuck/domains/big.md", &"word ".repeat(900)),
        (".chuck/domains/pay.md", "- Use cents.\n"),
    ]);
    assert_eq!(
        fields(&sandbox, "", "check"),
        [
            "broken-file",
            "empty-rule",
            "bloated-rule",
            "overlapping-rules"
        ]
    );
}

#[test]
fn conflicts_and_dead_scopes_are_reported() {
    let decision = |title, rejected| json!({"decision": title, "rejected": [rejected]}).to_string();
    let rules = "[A] No pulls.\n  Forbid: git pull\n\n[B] Rebase.\n  Before: git push\n  Require: git pull --rebase\n\n\
        [C] Keep.\n  Protect: gen/**\n\n[D] Secrets.\n  Protect: .env\n";
    let sandbox = Sandbox::new(&[
        (
            ".precept/decisions/tabs.json",
            &decision("Use tabs", "spaces"),
        ),
        (
            ".precept/decisions/spaces.json",
            &decision("Use spaces", "tabs"),
        ),
        (".precept/rules.md", rules),
        (".gitignore", ".env\n"),
    ]);
    assert_eq!(subjects(&sandbox, "conflicting-rules").len(), 2);
    assert_eq!(subjects(&sandbox, "dead-glob"), ["gen/**"]);
}

#[test]
fn a_domain_that_never_comes_up_is_dead() {
    let sandbox = Sandbox::new(&[
        (".precept/domains/billing.md", "- Use cents.\n"),
        (".precept/domains/kubernetes.md", "- Pin images.\n"),
    ]);
    for conversation in 0..5 {
        assert_eq!(subjects(&sandbox, "dead-rule"), NONE);
        let fields =
            json!({"session_id": conversation.to_string(), "prompt": "fix the billing page"});
        sandbox.hook("UserPromptSubmit", fields);
    }
    assert_eq!(subjects(&sandbox, "dead-rule"), ["kubernetes"]);
}

#[test]
fn a_rule_whose_sentence_is_gone_is_orphaned() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "Never stash your work.\n"),
        (
            ".precept/rules.md",
            "[A] No.\n  Source: CLAUDE.md \"Never stash\"\n  Forbid: git stash\n",
        ),
    ]);
    assert_eq!(findings(&sandbox).len(), 0);
    sandbox.write("CLAUDE.md", "Be brief.\n");
    assert_eq!(subjects(&sandbox, "orphaned-rule"), ["[A]"]);
}

#[test]
fn a_ban_is_matched_as_the_guard_matches_it() {
    let rules = "[A] No.\n  Forbid: git push --force\n[B] Yes.\n  Before: gh pr create\n  Require: git push -f\n";
    let sandbox = Sandbox::new(&[(".precept/rules.md", rules)]);
    assert_eq!(subjects(&sandbox, "conflicting-rules"), ["git push -f"]);
}
