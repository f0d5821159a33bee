//! `precept rule add`.

use super::{RULES, bash};
use crate::support::{Ran, Sandbox};

fn add(sandbox: &Sandbox, line: &str) -> Ran {
    let words = shlex::split(&format!("rule add {line}")).unwrap();
    sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn a_proved_rule_is_appended_in_the_files_own_form_and_enforced() {
    let sandbox = Sandbox::new(&[(RULES, "[OLD] Keep.\r\n")]);

    let ran = add(&sandbox, "STASH 'No stash.' --why 'It is shared.' --forbid 'git stash' --except 'git stash list' --stops 'cd a && git stash' --passes 'git stash list'").ok();

    assert!(
        ran.stdout.contains("stops   cd a && git stash")
            && ran.stdout.contains("passes  git stash list"),
        "{ran:?}"
    );
    assert_eq!(
        sandbox.read(RULES),
        "[OLD] Keep.\r\n\r\n[STASH] No stash.\r\n  Why: It is shared.\r\n  Forbid: `git stash`\r\n  Except: `git stash list`\r\n"
    );
    assert!(bash(&sandbox, "git stash").is_denied());
}

#[test]
fn every_kind_of_check_proves_itself_when_no_example_is_given() {
    let sandbox = Sandbox::new(&[]);
    let checks = [
        "--forbid 'git push --force' --branches release/*",
        "--before 'git push' --require 'git pull --rebase'",
        "--after '**/*.dart' --require 'dart format'",
        r"--forbid-text '\bconsole\.(log|debug)\s*\(' --paths 'src/**'",
        "--protect 'src/generated/**/*.{ts,js}'",
        "--limit '50 functions/*/index.ts'",
    ];
    for (number, check) in checks.iter().enumerate() {
        let report = add(
            &sandbox,
            &format!("'[R{number}] A rule.' {check} --format json"),
        )
        .ok()
        .json();
        let stopped: Vec<bool> = report["proofs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|proof| proof["stopped"] == true)
            .collect();
        assert_eq!(stopped, [true, false], "{report}");
    }
    assert_eq!(sandbox.read(RULES).matches("A rule.").count(), checks.len());
}

#[test]
fn a_failed_proof_or_a_bad_rule_writes_nothing() {
    let sandbox = Sandbox::new(&[(RULES, "[OLD] Keep.\n")]);
    for (line, code, said) in [
        (
            "A text --forbid 'git stash' --stops 'git status'",
            1,
            "must be stopped",
        ),
        ("A text --forbid git --passes 'git status'", 1, "must pass"),
        ("A text --forbid-text '.*'", 2, "every line"),
        (
            "A text --forbid 'git stash' --dry-run",
            0,
            "Nothing was written",
        ),
        ("A text --forbid-text '('", 2, "not a valid regex"),
        ("A text --before 'git push'", 2, "no Require"),
        ("A text --forbid 'a\n[B] b'", 2, "one line"),
        ("old text", 2, "already has the tag"),
        ("'Some words'", 2, "give a tag"),
    ] {
        let ran = add(&sandbox, line);
        assert!(
            ran.code == code && (ran.stdout.contains(said) || ran.stderr.contains(said)),
            "{line}: {ran:?}"
        );
    }
    assert_eq!(sandbox.read(RULES), "[OLD] Keep.\n");
}

#[test]
fn a_global_rule_goes_to_the_users_store() {
    let sandbox = Sandbox::new(&[]);
    add(&sandbox, "-g BRIEF 'Be brief.'").ok();
    assert_eq!(
        sandbox.read(sandbox.home.join(RULES)),
        "[BRIEF] Be brief.\n"
    );
    assert!(!sandbox.root.join(".precept").exists());
}
