//! `precept check` as a gate in CI and in pre-commit.

use serde_json::json;

use super::check::found;
use super::{DATES, MOMENT, RULES, dates};
use crate::support::sandbox::BINARY;
use crate::support::{Ran, Sandbox};

const NOTES: &str = "[NOTES] No notes.\n  Forbid-text: FIXME\n";
const NOTHING: [&str; 0] = [];

/// On a branch `work`, which parts from `main` after these files.
fn branched(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files);
    sandbox.commit("start");
    sandbox.git(&["switch", "-qc", "work"]);
    sandbox
}

fn with_variables(sandbox: &Sandbox, arguments: &[&str], variables: &[(&str, &str)]) -> Ran {
    Ran::of(
        sandbox
            .command(BINARY)
            .args(arguments)
            .envs(variables.iter().copied()),
        "",
    )
}

#[test]
fn a_branch_is_judged_by_the_bases_rules_too() {
    let sandbox = branched(&[
        (RULES, NOTES),
        ("web/.precept/decisions/a.json", &dates(json!({}))),
        ("api/.precept/rules.md", "[CAP] One.\n  Limit: 1 jobs/*\n"),
        ("api/jobs/a", ""),
    ]);
    sandbox.git(&["rm", "-rq", "web/.precept", "api/.precept"]);
    sandbox.write(RULES, format!("{NOTES}  Enforce: warn\n"));
    sandbox.write("a.ts", format!("{MOMENT}// FIXME\n"));
    sandbox.write("web/a.ts", MOMENT);
    sandbox.write("api/jobs/b", "b");
    sandbox.commit("switch it all off");
    let findings = found(&sandbox, &["--since", "main"]);
    for wanted in [
        "[NOTES] a.ts:2",
        "dec_dates web/a.ts:1",
        "[CAP] api/jobs/b:1",
    ] {
        assert_eq!(
            findings.iter().filter(|own| *own == wanted).count(),
            1,
            "{findings:?}"
        );
    }
    assert!(!findings.contains(&"dec_dates a.ts:1".into()));
    assert_eq!(
        sandbox
            .run(&["check", "--since", "main", "--fail-on", "deny", "a.ts"])
            .code,
        1
    );
}

#[test]
fn a_rule_that_the_base_has_gained_applies_and_so_does_its_instruction_file() {
    let sandbox = branched(&[
        ("CLAUDE.md", "@docs/rules.md\n"),
        ("docs/rules.md", "- Use conventional commits.\n"),
    ]);
    sandbox.write("a.txt", "FIXME");
    sandbox.write("docs/rules.md", "");
    sandbox.commit("Did things");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.write(RULES, NOTES);
    sandbox.commit("feat: add a rule");
    sandbox.git(&["switch", "-q", "work"]);
    let findings = found(&sandbox, &["--since", "main"]);
    for wanted in ["[docs/rules.md:1] <commit>:1", "[NOTES] a.txt:1"] {
        assert!(findings.contains(&wanted.into()), "{findings:?}");
    }
}

#[test]
fn a_check_that_the_branch_weakens_is_a_warning() {
    let sourced = "[SAID] No.\n  Forbid: git tag\n  Source: docs/ways.md \"no tags\"\n";
    let rules = format!("{NOTES}\n{sourced}");
    let changes = [
        (
            RULES,
            format!("{NOTES}  Paths: src/**\n\n{sourced}"),
            "[NOTES] .precept/rules.md:1",
        ),
        (
            DATES,
            dates(json!({"enforce": "warn"})),
            "dec_dates .precept/decisions/dec_dates.json:1",
        ),
        (
            "web/.precept/rules.md",
            "[NOTES] Anything goes.\n".into(),
            "[NOTES] web/.precept/rules.md:1",
        ),
        (
            "CLAUDE.md",
            "Be kind.\n".into(),
            "[CLAUDE.md:1] CLAUDE.md:1",
        ),
        (
            "docs/ways.md",
            "Tag freely.\n".into(),
            "[SAID] docs/ways.md:1",
        ),
        (RULES, format!("[NEW] No.\n  Forbid: x\n\n{rules}"), ""),
        (
            "CLAUDE.md",
            "# Rules\n\n- Never run `git stash`.\n".into(),
            "",
        ),
    ];
    for (file, text, wanted) in changes {
        let sandbox = branched(&[
            (RULES, &rules),
            (DATES, &dates(json!({}))),
            ("CLAUDE.md", "- Never run `git stash`.\n"),
            ("docs/ways.md", "Make no tags.\n"),
        ]);
        sandbox.write(file, text);
        sandbox.commit("change");
        assert_eq!(found(&sandbox, &["--since", "main"]).join(", "), wanted);
        sandbox
            .run(&["check", "--since", "main", "--fail-on", "confirm"])
            .ok();
    }
}

#[test]
fn a_broken_store_fails_but_not_the_users_own() {
    let sandbox = branched(&[(RULES, NOTES)]);
    sandbox.write(sandbox.home.join(DATES), "{");
    assert!(
        sandbox
            .run(&["check"])
            .ok()
            .stderr
            .contains("dec_dates.json")
    );
    for (file, text) in [
        (DATES, "{"),
        (".precept/manifest.json", "["),
        ("web/.precept/rules.md", "[A] No.\n  Forbid-text: (\n"),
    ] {
        sandbox.write(file, text);
        let ran = sandbox.run(&["check", "--fail-on", "deny"]);
        assert!(ran.code == 1 && ran.stdout.contains(file), "{ran:?}");
        std::fs::remove_file(sandbox.root.join(file)).unwrap();
    }
}

#[test]
fn nested_stores_are_followed_in_every_form() {
    let sandbox = branched(&[
        (RULES, NOTES),
        (
            "web/.precept/rules.md",
            "[CSS] No.\n  Paths: /src/**\n  Forbid-text: !important\n",
        ),
    ]);
    for file in ["src/a.css", "web/src/a.css"] {
        sandbox.write(file, "!important\nFIXME\n");
    }
    let wanted = [
        "[NOTES] src/a.css:2",
        "[CSS] web/src/a.css:1",
        "[NOTES] web/src/a.css:2",
    ];
    assert_eq!(found(&sandbox, &[]), wanted);
    sandbox.commit("add");
    for flags in [&["--all"][..], &["--since", "main"], &["src/a.css", "web"]] {
        assert_eq!(found(&sandbox, flags), wanted);
    }
    assert_eq!(found(&sandbox, &["--since", "main", "src"]), wanted[..1]);
    assert_eq!(sandbox.run(&["check", "missing.css"]).code, 2);
}

#[test]
fn the_pre_commit_hook_checks_a_commit_a_range_and_all_files() {
    let hooks = include_str!("../../../.pre-commit-hooks.yaml");
    let entry = hooks
        .lines()
        .find_map(|line| line.trim().strip_prefix("entry: precept "));
    let arguments: Vec<&str> = entry.unwrap().split(' ').chain(["old.txt"]).collect();
    let sandbox = branched(&[(RULES, NOTES), ("old.txt", "FIXME\n")]);
    let range = [
        ("PRE_COMMIT_FROM_REF", "main"),
        ("PRE_COMMIT_TO_REF", "HEAD"),
    ];
    let codes =
        || [&[][..], &range].map(|variables| with_variables(&sandbox, &arguments, variables).code);
    assert_eq!(codes(), [1, 0]);
    sandbox.write("old.txt", "FIXME\nfine\n");
    sandbox.git(&["add", "-A"]);
    assert_eq!(codes(), [0, 0]);
    sandbox.write("old.txt", "FIXME\nFIXME too\n");
    sandbox.git(&["add", "-A"]);
    assert_eq!(codes(), [1, 0]);
    sandbox.commit("add");
    assert_eq!(codes(), [1, 1]);
}

#[test]
fn a_merge_is_blamed_only_for_what_neither_side_had() {
    let sandbox = branched(&[
        (RULES, &format!("{NOTES}  Protect: gen/**\n")),
        ("a.txt", "a\n"),
    ]);
    sandbox.write("own.txt", "fine");
    sandbox.commit("own");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.write("theirs.txt", "FIXME\n");
    sandbox.write("gen/a", "x");
    sandbox.commit("theirs");
    sandbox.git(&["switch", "-q", "work"]);
    sandbox.git(&["merge", "-q", "--no-commit", "main"]);
    assert_eq!(found(&sandbox, &["--staged"]), NOTHING);
    sandbox.write("theirs.txt", "FIXME\nFIXME slipped in\n");
    assert_eq!(found(&sandbox, &[]), ["[NOTES] theirs.txt:2"]);
    sandbox.commit("merge");
    for base in ["main", "HEAD^"] {
        assert_eq!(
            found(&sandbox, &["--since", base]),
            ["[NOTES] theirs.txt:2"]
        );
    }
}

#[test]
fn moved_code_is_not_new_but_a_copy_or_another_use_is() {
    let (first, second) = (
        "export const a = moment(1);\n",
        "export const b = moment(2);\n",
    );
    let rest: String = (0..20)
        .map(|n| format!("export const v{n} = {n};\n"))
        .collect();
    let sandbox = branched(&[
        (DATES, &dates(json!({}))),
        ("old.ts", &format!("{MOMENT}{first}{second}{rest}")),
    ]);
    sandbox.write("new.ts", format!("{MOMENT}{second}"));
    assert_eq!(found(&sandbox, &[]).len(), 2);
    sandbox.write("old.ts", format!("{MOMENT}{first}{rest}"));
    assert_eq!(found(&sandbox, &[]), NOTHING);
    sandbox.write("new.ts", format!("{MOMENT}{second}moment(3);\n"));
    assert_eq!(found(&sandbox, &[]), ["dec_dates new.ts:3"]);
}

#[test]
fn no_format_prints_a_secret() {
    let rules = "[KEYS] No keys.\n  Forbid-text: sk-ant-api03-\\w{8}\n  Forbid-text: acme_[a-z0-9]{20}\n  Forbid-text: password = .+\n  Forbid-text: debugger\n  Forbid-message: ghp_\\w+\n";
    let sandbox = branched(&[(RULES, rules)]);
    let secrets = [
        "Ab3dE6gH9j".repeat(9),
        "qwertyuiopasdfghjk12".into(),
        "tr0ub4dor-horse".into(),
        "Zy8xW7vU6t".repeat(4),
    ];
    let [key, own, password, token] = &secrets;
    sandbox.write("a.py", format!("k = 'sk-ant-api03-{key}'\nacme_{own} debugger\npassword = '{password}'\ndebugger('ghp_{token}')\n"));
    sandbox.commit(&format!("Use ghp_{token}"));
    for format in ["text", "json", "sarif", "github"] {
        let ran = sandbox.run(&["check", "--since", "main", "--format", format]);
        assert!(ran.code == 1 && ran.stdout.contains("a.py"));
        assert!(
            secrets
                .iter()
                .all(|secret| !ran.stdout.contains(&secret[..8])),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn a_long_name_is_not_taken_for_a_secret() {
    let sandbox = branched(&[(RULES, "[MODEL] Old.\n  Forbid-text: claude-3[\\w-]+\n")]);
    sandbox.write("a.py", "model = 'claude-3-5-sonnet-20241022'\n");
    assert!(
        sandbox
            .run(&["check"])
            .stdout
            .contains("`claude-3-5-sonnet-20241022`")
    );
}

#[test]
fn a_detached_head_takes_its_branch_from_ci_or_says_that_it_has_none() {
    let sandbox = branched(&[(RULES, &format!("{NOTES}  Branches: release/*\n"))]);
    sandbox.git(&["switch", "-q", "--detach"]);
    sandbox.write("a.txt", "FIXME");
    sandbox.commit("add");
    let arguments = ["check", "--since", "main"];
    assert!(sandbox.run(&arguments).ok().stderr.contains("[NOTES]"));
    let in_ci = |branch| {
        with_variables(
            &sandbox,
            &arguments,
            &[("GITHUB_HEAD_REF", branch), ("GITHUB_REF_NAME", "1/merge")],
        )
        .code
    };
    assert_eq!(["release/2", "topic"].map(in_ci), [1, 0]);
    assert_eq!(
        found(&sandbox, &["--since", "main", "--branch", "release/2"]).len(),
        1
    );
    sandbox.git(&["update-ref", "refs/remotes/origin/release/2", "HEAD"]);
    assert_eq!(sandbox.run(&arguments).code, 1);
}

#[test]
fn a_rule_for_the_agent_alone_lets_a_regeneration_be_committed() {
    let sandbox = branched(&[(RULES, "[GEN] Generated.\n  Protect: gen/**\n  For: agent\n")]);
    sandbox.write("gen/a", "x");
    assert_eq!(found(&sandbox, &[]), NOTHING);
    assert!(super::write(&sandbox, "gen/a", "y").is_denied());
}

#[test]
fn a_repository_of_another_owner_is_named_as_the_cause() {
    let sandbox = branched(&[(RULES, NOTES)]);
    for arguments in [
        &["check"][..],
        &["check", "--staged"],
        &["check", "--since", "main"],
    ] {
        let ran = with_variables(
            &sandbox,
            arguments,
            &[("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")],
        );
        assert!(
            ran.code == 2 && ran.stderr.contains("safe.directory") && !ran.stderr.contains("usage"),
            "{ran:?}"
        );
    }
}
