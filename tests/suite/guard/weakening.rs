//! A call that would loosen a `deny` or `ask` check goes to the user.

use serde_json::json;

use super::{DATES, MOMENT, RULES, bash, dates, edit, write};
use crate::support::{Answer, Sandbox};

const TEXT: &str = "[STASH] No stash.\n  Forbid: git stash\n\n[DEBUG] No debugging.\n  Forbid-text: debugger\n\n[MILD] Prefer rg.\n  Forbid: grep\n  Enforce: warn\n";

fn sandbox() -> Sandbox {
    Sandbox::new(&[(RULES, TEXT), (DATES, &dates(json!({"enforce": "ask"})))])
}

#[track_caller]
fn assert_asks(answer: &Answer, id: &str) {
    assert!(
        answer.permission.as_deref() == Some("ask") && answer.to_user.contains(id),
        "{answer:?}"
    );
}

#[test]
fn loosening_a_rule_asks_and_other_edits_do_not() {
    let sandbox = sandbox();
    for looser in [
        "",
        "Forbid: git stash drop",
        "Forbid: git stash\n  Except: git stash",
        "Forbid: git stash\n  Enforce: ask",
        "Forbid: git stash\n  Paths: old/**",
        "Forbid: git stash\n  Branches: x",
    ] {
        assert_asks(
            &edit(&sandbox, RULES, "Forbid: git stash", looser),
            "[STASH]",
        );
    }
    for (old, new) in [
        ("[STASH] No stash.", "[NO-STASH] Commit instead."),
        (
            "Forbid: git stash",
            "Forbid: git stash\n  Forbid: git reset",
        ),
        ("Forbid: grep", ""),
    ] {
        assert!(edit(&sandbox, RULES, old, new).is_silent(), "{new}");
    }
}

#[test]
fn loosening_a_strict_decision_asks() {
    let sandbox = sandbox();
    let changes = [
        json!({"enforce": "warn"}),
        json!({"status": "superseded"}),
        json!({"rejected": []}),
        json!({"paths": ["x/**"]}),
        json!({"constraints": ["src/ is exempt"]}),
        json!({"tags": ["rust"]}),
    ];
    for mut change in changes {
        change
            .as_object_mut()
            .unwrap()
            .entry("enforce")
            .or_insert(json!("ask"));
        assert_asks(&write(&sandbox, DATES, &dates(change)), "dec_dates");
    }
    assert!(
        write(
            &sandbox,
            DATES,
            &dates(json!({"enforce": "deny", "reason": "Smaller"}))
        )
        .is_silent()
    );
    sandbox.write(DATES, dates(json!({})));
    assert!(
        bash(
            &sandbox,
            "precept decide:remove dec_dates; rm .precept/decisions/*"
        )
        .is_silent()
    );
}

#[test]
fn the_shell_and_precepts_own_commands_ask_too() {
    let sandbox = sandbox();
    for command in [
        "rm -rf .precept",
        "mv .precept .old",
        "sed -i '/git stash/d' .precept/rules.md",
        "grep -v stash .precept/rules.md > /tmp/r; cp /tmp/r .precept/rules.md",
        ": > .precept/rules.md",
        "echo '{\"disable\": [\"guard\"]}' > .precept/manifest.json",
        "echo '{\"env\": {\"PRECEPT_DISABLE\": \"guard\"}}' > .claude/settings.local.json",
        "precept uninstall",
        "claude plugin disable precept@precept",
    ] {
        assert_asks(&bash(&sandbox, command), "[STASH]");
    }
    for command in [
        "precept decide:remove dat",
        "precept decide:supersede dec_dates",
        "precept decide:edit dates --enforce=off",
        "precept decide 'Use moment' --supersedes dates",
        "rm .precept/decisions/*.json",
    ] {
        assert_asks(&bash(&sandbox, command), "dec_dates");
    }
    for command in [
        "printf '\\n[NEW] More.\\n' >> .precept/rules.md",
        "cp .precept/rules.md /tmp/r",
        "precept decide:edit dates --reason Smaller",
        "precept decide:show dates",
        "echo '{\"disable\": [\"audit\"]}' > .precept/manifest.json",
    ] {
        assert!(bash(&sandbox, command).is_silent(), "{command}");
    }
}

#[test]
fn a_new_allow_comment_asks_and_one_that_is_there_does_not() {
    let sandbox = sandbox();
    let allowed = format!("// precept: allow dec_dates\n{MOMENT}");
    assert_asks(&write(&sandbox, "a.ts", &allowed), "dec_dates");
    assert_asks(
        &write(&sandbox, "a.ts", "debugger; // precept: allow DEBUG"),
        "[DEBUG]",
    );
    sandbox.write("a.ts", &allowed);
    assert!(write(&sandbox, "a.ts", &format!("{allowed}moment();\n")).is_silent());
}

#[test]
fn the_users_own_rules_are_kept_as_well() {
    let sandbox = Sandbox::new(&[(RULES, "[OWN] Be kind.\n")]);
    sandbox.write(sandbox.home.join(RULES), TEXT);
    assert_asks(&bash(&sandbox, "rm ~/.precept/rules.md"), "[STASH]");
    assert_asks(
        &write(&sandbox, RULES, "[STASH] Stash freely.\n"),
        "[STASH]",
    );
    assert!(bash(&sandbox, "echo '[MORE] Be brief.' >> ~/.precept/rules.md").is_silent());
}

#[test]
fn a_rule_command_is_judged_by_what_it_would_leave() {
    let sandbox = sandbox();
    for command in [
        "precept rule remove stash",
        "precept rule rm \"$TAG\"",
        "precept rule edit STASH --enforce=warn --format json",
        "precept rule edit STASH --matching drop",
        "precept rule edit STASH --for agent",
        "precept rule edit STASH --forbid \"$NEW\"",
        "precept rule add STASH 'Stash freely.' --replace",
        "precept rule add --replace --from - <<E\n[STASH] No.\n  Forbid: git stash drop\nE",
    ] {
        assert_asks(&bash(&sandbox, command), "[STASH]");
    }
    for command in [
        "precept rule remove MILD",
        "precept rule remove STASH --dry-run",
        "precept rule edit STASH --add --forbid 'git reset' --text 'No.' --why \"$WHY\"",
        "precept rule edit STASH --forbid git",
        "precept rule add STASH 'Stash freely.'",
        "precept rule add --replace --from - <<E\n[STASH] No.\n  Forbid: git stash\n[NEW] More.\nE",
    ] {
        assert!(bash(&sandbox, command).is_silent(), "{command}");
    }
}

#[test]
fn loosening_any_key_asks_and_tightening_does_not() {
    for (was, looser, tighter) in [
        ("Max-lines: 9", "Max-lines: 10", "Max-lines: 8"),
        ("New-files: a, b", "New-files: a, b, c", "New-files: none"),
        ("Freeze: a, b", "Freeze: a", "Freeze: a, b, c"),
        ("Forbid-read: a", "Forbid-read: a, !b", "Forbid-read: b, a"),
        (
            "Subject: conventional",
            "Subject: conventional\nFor: pr",
            "Subject: conventional\nFor: pr, commit",
        ),
        (
            "Forbid: psql\nMatching: a",
            "Forbid: psql\nMatching: b",
            "Forbid: psql",
        ),
        (
            "Also-change: a",
            "Also-change: a\nIf-changed: b",
            "Also-change: a\nForbid: rm",
        ),
        (
            "Forbid: rm",
            "Forbid: rm\nSource: CLAUDE.md \"gone\"",
            "Forbid: rm\nRemind: never",
        ),
    ] {
        let sandbox = Sandbox::new(&[(RULES, &format!("[R] A rule.\n{was}\n"))]);
        assert_asks(&edit(&sandbox, RULES, was, looser), "[R]");
        assert!(edit(&sandbox, RULES, was, tighter).is_silent(), "{tighter}");
    }
}

#[test]
fn taking_away_a_rules_sentence_or_hiding_it_with_a_new_store_asks() {
    let rules = "[R] No.\n  Forbid: git stash\n  Source: CLAUDE.md \"never stash\"\n";
    let sandbox = Sandbox::new(&[(RULES, rules), ("CLAUDE.md", "Be kind. Never stash.\n")]);
    assert_asks(&edit(&sandbox, "CLAUDE.md", "Never stash.", ""), "[R]");
    assert!(edit(&sandbox, "CLAUDE.md", "Be kind.", "").is_silent());
    assert_asks(
        &write(&sandbox, "web/.precept/rules.md", "[R] Stash freely.\n"),
        "[R]",
    );
}
