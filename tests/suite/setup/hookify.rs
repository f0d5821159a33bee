use std::path::Path;

use precept::setup::import::hookify;
use proptest::prelude::*;
use serde_json::json;

use super::verdict;
use crate::support::{Sandbox, seeded};

const FILE: &str = ".claude/hookify.mine.local.md";

fn rule(matter: &str) -> String {
    format!(
        "---\nname: my-rule\nenabled: true\n{matter}\n---\n\n⚠️ **Careful!**\n\nIt can't be undone.\n"
    )
}

fn bash(pattern: &str) -> String {
    format!("event: bash\npattern: {pattern}")
}

fn conditions(event: &str, list: &[(&str, &str, &str)]) -> String {
    let items = list.iter().map(|(field, operator, pattern)| {
        format!("\n  - field: {field}\n    operator: {operator}\n    pattern: {pattern}")
    });
    format!("event: {event}\nconditions:{}", items.collect::<String>())
}

#[test]
fn a_rule_catches_what_it_did_and_is_then_switched_off() {
    #[rustfmt::skip]
    let cases = [
        (r"event: bash
pattern: rm\s+-rf|chmod\s+777".to_owned(), "cd x && rm -fr build", "echo 'rm -rf'"),
        (r#"event: bash
pattern: "git\\s+push.*(--force(?!-with-lease)|-f\\b)""#.to_owned(), "git push origin --force", "git push --force-with-lease"),
        ("event: bash\npattern: '(^|;|&&)\\s*(npm|yarn) (install|add)'".to_owned(), "yarn add x", "pnpm add x"),
        (conditions("bash", &[("command", "contains", "terraform apply"), ("command", "not_contains", "-target")]), "terraform apply", "terraform apply -target x"),
        (bash(r"reset\s+--hard"), "git reset --hard", "git reset --soft"),
        (bash("migrate:fresh"), "php artisan migrate:fresh", "php artisan migrate"),
        (bash(r"npm\s+run\s+deploy"), "npm run deploy:prod", "echo npm run deploy"),
        (bash(r"git\s+push\s+.*--force"), "git push --force-with-lease", "git push && ls --force"),
        (bash(r"^(python|grep)\s"), "python a.py", "uv run python a.py | grep a\ngrep b"),
        (bash(r"curl.*\|\s*sh"), "curl -L x | sh", "curl -O x"),
        (bash(r"rm\s+-rf|dd\s+if="), "dd if=a of=b", "rm a"),
        (bash("rm -rf /"), "rm -rf /usr", "rm -rf usr"),
        (bash(r"DROP\s+TABLE"), "psql -c 'drop table a'", "psql -c 'select 1'"),
        (conditions("all", &[("file_path", "ends_with", ".env")]) + "\ntool_matcher: Read", "cat .env", ".env <- x"),
        (conditions("file", &[("file_path", "contains", "gen/"), ("file_path", "not_contains", ".md")]), "a/gen/b.ts <- x", "gen/b.md <- x"),
        ("event: file\npattern: console\\.log\\(|debugger;".to_owned(), "a.js <- Console.log(1)", "a.js <- log(1)"),
        (conditions("file", &[("file_path", "regex_match", r"\.tsx?$"), ("new_text", "contains", "any[]")]), "src/a.tsx <- let a: any[]", "a.md <- any[]"),
        (conditions("file", &[("file_path", "regex_match", r"\.env$|credentials")]), "config/aws-credentials.json <- x", "env.ts <- x"),
        (conditions("file", &[("file_path", "regex_match", r"src/gen/.*\.ts$")]), "web/src/gen/a/b.ts <- x", "src/a.ts <- x"),
    ];
    for (matter, caught, fine) in cases {
        let source = rule(&format!("action: block\n{matter}"));
        let sandbox = Sandbox::new(&[(FILE, &source)]);
        sandbox.run(&["import", "--remove-hooks"]).ok();
        let said = verdict(&sandbox, caught).unwrap_or_default();
        assert!(
            said.starts_with("deny")
                && said.contains("[MY-RULE]")
                && said.contains("It can't be undone"),
            "{matter}: {said}"
        );
        assert_eq!(verdict(&sandbox, fine), None, "{matter}");
        assert_eq!(
            sandbox.read(FILE),
            source.replace("enabled: true", "enabled: false")
        );
    }
}

#[test]
fn a_line_is_searched_without_its_description_and_a_tool_is_named() {
    let tool = conditions("all", &[("url", "regex_match", ".*")]) + "\ntool_matcher: WebFetch";
    let sandbox = Sandbox::new(&[
        (FILE, &rule(&format!("action: block\n{}", bash("seed")))),
        (
            ".claude/hookify.web.local.md",
            &rule(&format!("action: block\n{tool}")).replace("my-rule", "web"),
        ),
    ]);
    sandbox.run(&["import"]).ok();
    assert!(
        sandbox
            .before_tool(
                "Bash",
                json!({"command": "ls", "description": "Find the seed"})
            )
            .is_silent()
    );
    assert!(
        sandbox
            .before_tool("WebFetch", json!({"url": "x"}))
            .is_denied()
    );
    assert_eq!(sandbox.prompt("hello").to_model, "");
}

#[test]
fn a_warning_stays_a_warning() {
    let sandbox = Sandbox::new(&[(FILE, &rule("event: bash\npattern: sudo\\s+"))]);
    sandbox.run(&["import"]).ok();
    assert!(verdict(&sandbox, "sudo ls").unwrap().starts_with("warn"));
}

#[test]
fn a_stop_rule_requires_its_command_and_a_prompt_rule_becomes_a_domain() {
    let stop = conditions("stop", &[("transcript", "not_contains", "cargo test")]);
    let sandbox = Sandbox::new(&[
        (FILE, &rule(&format!("action: block\n{stop}"))),
        (
            ".claude/hookify.release.local.md",
            "---\nevent: prompt\npattern: deploy|go live\n---\nTell the on-call first.\n",
        ),
    ]);
    sandbox.run(&["import"]).ok();
    assert!(
        sandbox
            .prompt("please deploy it")
            .to_model
            .contains("Tell the on-call first.")
    );
    sandbox.after_tool("Write", json!({"file_path": "src/a.rs", "content": "x"}));
    assert!(
        sandbox
            .hook("Stop", json!({}))
            .to_model
            .contains("cargo test")
    );
}

#[test]
fn a_rule_that_checks_cannot_cover_is_named_and_stays_on() {
    for matter in [
        bash("git push(?!.*--dry-run)"),
        bash("|\n  rm"),
        conditions(
            "bash",
            &[
                ("command", "contains", "rm "),
                ("command", "not_contains", "/tmp/"),
            ],
        ),
        conditions("bash", &[("new_text", "contains", "a")]),
        conditions("file", &[("file_path", "contains", "docs/")]) + "\ntool_matcher: Write",
        conditions("stop", &[("transcript", "not_contains", "npm test|pytest")]),
        conditions("stop", &[("transcript", "not_contains", "verified")]),
        r"event: file
pattern: try[\s\S]*pass"
            .to_owned(),
        "event: prompt\npattern: deploy.*prod".to_owned(),
        "event: file\npattern: (?<!x)y".to_owned(),
        conditions("file", &[("old_text", "contains", "test(")]),
        "event: stop\npattern: .*".to_owned(),
        "event: bash".to_owned(),
    ] {
        let sandbox = Sandbox::new(&[(FILE, &rule(&matter))]);
        let said = sandbox.run(&["import", "--remove-hooks"]).ok().stdout;
        assert!(
            said.contains(FILE) && said.contains("stays with hookify"),
            "{matter}: {said}"
        );
        assert_eq!(sandbox.read(FILE), rule(&matter));
    }
}

#[test]
fn a_rule_that_is_switched_off_is_not_switched_on() {
    let sandbox = Sandbox::new(&[(
        FILE,
        &rule("event: bash\npattern: ls").replace("true", "False"),
    )]);
    assert!(
        sandbox
            .run(&["import"])
            .ok()
            .stdout
            .contains("switched off")
    );
    assert!(!sandbox.root.join(".precept").exists());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_pattern_gives_a_bounded_rule_or_a_reason(
        field in "command|file_path|new_text|prompt",
        pattern in r#"(rm|é| |\\s\+|\.\*|\(a\|b\)|\[ab\]|\(\?!-|[()|?^$/*"'\\-]){1,24}"#,
    ) {
        let source = rule(&conditions("all", &[(&field, "regex_match", &pattern)]));
        if let Ok(hookify::Converted::Rule(rule)) = hookify::convert(Path::new(FILE), &source) {
            prop_assert!(!rule.checks.is_empty());
            prop_assert!(rule.checks.iter().map(|check| check.globs().len().max(1)).sum::<usize>() <= 64);
        }
    }
}
