//! `precept rule`.

use serde_json::json;

use super::{RULES, bash};
use crate::support::sandbox::BINARY;
use crate::support::{Ran, Sandbox};

fn add(sandbox: &Sandbox, line: &str) -> Ran {
    rule(sandbox, &format!("add {line}"))
}

fn rule(sandbox: &Sandbox, line: &str) -> Ran {
    let words = shlex::split(&format!("rule {line}")).unwrap();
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
fn every_kind_of_check_is_tried_on_examples_and_never_on_itself() {
    let sandbox = Sandbox::new(&[("db/1.sql", "a")]);
    sandbox.commit("start");
    let checks = [
        (
            "--forbid psql --matching DROP --branches release/*",
            "psql -c DROP",
            "psql",
        ),
        (
            "--before 'git push' --require 'git pull'",
            "git push",
            "git pull && git push",
        ),
        (
            "--after '**/*.dart' --require 'dart format'",
            "a.dart",
            "a.md",
        ),
        (
            r"--forbid-text 'log\(' --paths 'src/**'",
            "log(1)",
            "test/a.ts: log(1)",
        ),
        (
            r"--forbid-code 'except:\s+pass'",
            r"except:\n  pass",
            "# except: pass",
        ),
        (
            "--require-text SPDX --paths '*.go'",
            "a.go: package a",
            "// SPDX",
        ),
        ("--max-lines 1", r"a\nb", "a"),
        ("--protect 'gen/**'", "rm gen/a.ts", "src/a.ts"),
        ("--freeze 'db/**'", "db/1.sql", "db/2.sql"),
        ("--new-files 'V*.sql' --paths 'db/**'", "db/a.sql", "a.sql"),
        ("--limit '50 functions/*'", "functions/a", "a"),
        ("--forbid-read .env", ".env", "cat .env.example"),
        (
            "--forbid-tool 'mcp__github__merge*'",
            "mcp__github__merge_pull_request",
            "Read",
        ),
        (
            "--subject conventional --forbid 'git stash'",
            "Add cart",
            "git status",
        ),
        (
            "--require-message '#\\d' --for pr",
            "Cart",
            r"Cart\n\nCloses #1",
        ),
        ("--forbid-message WIP", "git commit -m WIP", "fix: a"),
    ];
    for (number, (check, stops, passes)) in checks.iter().enumerate() {
        add(
            &sandbox,
            &format!("R{number} 'A rule.' {check} --stops '{stops}' --passes '{passes}'"),
        )
        .ok();
    }
    assert_eq!(sandbox.read(RULES).matches("A rule.").count(), checks.len());
    let report = add(&sandbox, "A text --forbid 'git tag' --format json")
        .ok()
        .json();
    assert_eq!(report["proofs"], json!([]));
}

#[test]
fn many_rules_are_added_at_once_or_not_at_all() {
    let old = "# Ours\n\n[A] Old.\n  Forbid: git tag\n\n<!-- kept -->\n[Z] Last.\n";
    let sandbox = Sandbox::new(&[(RULES, old), ("CLAUDE.md", "Never stash.\n")]);
    let from = |flags: &[&str], input: &str| {
        Ran::of(
            sandbox
                .command(BINARY)
                .args(["rule", "add", "--from", "-"])
                .args(flags),
            input,
        )
    };
    let good = "[A] New.\n  Source: CLAUDE.md \"never stash\"\n  Forbid: git stash\n  Stops: `git stash -u`\n\n[B] More.\n";
    for (more, code, said) in [
        (
            "  Forbid-text: (",
            2,
            "input:7: Forbid-text is not a valid regex",
        ),
        (
            "  Source: CLAUDE.md \"never rebase\"",
            2,
            "is not in CLAUDE.md",
        ),
        ("[b] Again.", 2, "given twice"),
        ("\nNo tag.", 2, "line 8"),
        ("  Forbid: rm\n  Passes: rm a", 1, "must pass"),
    ] {
        let ran = from(&["--replace"], &format!("{good}{more}\n"));
        assert!(
            ran.code == code && (ran.stdout.clone() + &ran.stderr).contains(said),
            "{ran:?}"
        );
    }
    assert!(from(&[], good).stderr.contains("--replace"));
    assert_eq!(sandbox.read(RULES), old);

    from(&["--replace"], good).ok();
    assert_eq!(
        sandbox.read(RULES),
        "# Ours\n\n[A] New.\n  Source: `CLAUDE.md \"never stash\"`\n  Forbid: `git stash`\n\n<!-- kept -->\n[Z] Last.\n\n[B] More.\n"
    );
}

#[test]
fn an_edit_changes_only_its_lines_and_a_removal_only_its_rule() {
    let old = "- **[A]** One.\r\n  - forbid: git stash\r\n  <!-- why -->\r\n  - Enforce: ask\r\n\r\n[B] Two. Forbid: `rm` Enforce: `warn`\r\n\r\nUntagged.\r\n";
    let sandbox = Sandbox::new(&[(RULES, old)]);
    for (line, said) in [
        ("edit C --enforce warn", "no rule \"C\""),
        ("edit A --forbid-text (", "not a valid regex"),
        ("edit A --unset forbid", "no check to enforce"),
        ("edit A", "say what to change"),
        ("remove A NONE", "no rule \"NONE\""),
    ] {
        let ran = rule(&sandbox, line);
        assert!(
            ran.code == 2 && ran.stderr.contains(said),
            "{line}: {ran:?}"
        );
    }
    assert_eq!(sandbox.read(RULES), old);

    rule(&sandbox, "edit a --text First. --enforce warn --paths src").ok();
    rule(&sandbox, "edit B --add --forbid mv --unset enforce").ok();
    rule(&sandbox, "remove rules.md:11").ok();
    let second = "[B] Two.\r\n  Forbid: `rm`\r\n  Forbid: `mv`\r\n";
    assert_eq!(
        sandbox.read(RULES),
        format!(
            "- **[A]** First.\r\n  - forbid: git stash\r\n  <!-- why -->\r\n  Enforce: `warn`\r\n  Paths: `src`\r\n\r\n{second}"
        )
    );
    assert_eq!(
        rule(&sandbox, "show b --format json").ok().json()["keys"],
        json!({"forbid": ["rm", "mv"]})
    );
    rule(&sandbox, "remove [A]").ok();
    assert_eq!(sandbox.read(RULES), second);
    assert!(
        rule(&sandbox, "list")
            .ok()
            .stdout
            .contains(".precept/rules.md:1")
    );
}

#[test]
fn a_trial_shows_what_would_have_been_stopped() {
    let sandbox = Sandbox::new(&[("a.ts", "ok\n")]);
    sandbox.commit("chore: start");
    sandbox.write("b.ts", "ok\ndebugger\n");
    sandbox.commit("Add b");
    let call = |line| {
        let part =
            json!({"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": line}});
        json!({"type": "assistant", "cwd": sandbox.root, "message": {"role": "assistant", "content": [part]}})
    };
    let folder = sandbox
        .root
        .to_string_lossy()
        .replace(|sign: char| !sign.is_ascii_alphanumeric(), "-");
    let transcript = format!("{}\n{}\n", call("git stash"), call("ls"));
    sandbox.write(
        sandbox
            .home
            .join(".claude/projects")
            .join(folder)
            .join("a.jsonl"),
        transcript,
    );

    let report = rule(
        &sandbox,
        "try --forbid-text debugger --forbid 'git stash' --protect gone --format json",
    )
    .ok()
    .json();

    for (place, shown) in [
        ("tree", "b.ts:2"),
        ("commits", "b.ts:2"),
        ("commands", "git stash"),
    ] {
        let tally = &report[0][place];
        assert!(
            tally["tried"] == 2
                && tally["stopped"] == 1
                && tally["shown"].to_string().contains(shown),
            "{report}"
        );
    }
    assert!(
        report[0]["notes"]
            .to_string()
            .contains("`gone` matches no file")
    );
    assert!(!sandbox.root.join(".precept").exists());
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
        ("A text --forbid=--no-verify", 2, "matches no command"),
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

#[test]
fn an_edit_can_mend_a_line_that_could_not_be_read() {
    let sandbox = Sandbox::new(&[(RULES, "[A] One.\n  Forbid: rm\n  Forbid-text: (\n")]);
    rule(&sandbox, "edit A --unset forbid-text").ok();
    assert_eq!(sandbox.read(RULES), "[A] One.\n  Forbid: rm\n");
}

#[test]
fn a_rule_that_is_read_on_sight_is_shown_and_tried_but_not_edited() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", "- Never run `git stash`.\n")]);
    assert!(rule(&sandbox, "list").ok().stdout.contains("[CLAUDE.md:1]"));
    rule(&sandbox, "try CLAUDE.md:1 --stops 'git stash -u'").ok();
    assert!(
        rule(&sandbox, "remove CLAUDE.md:1")
            .stderr
            .contains("precept: off")
    );
}

#[test]
fn a_rules_file_under_another_name_is_reported() {
    let sandbox = Sandbox::new(&[(".precept/rules.txt", "[A] One.\n")]);
    assert!(
        sandbox
            .run(&["audit"])
            .stdout
            .contains("standing rules go in rules.md")
    );
}

#[test]
fn a_trial_ends_with_its_failed_examples_and_counts_what_paths_cover() {
    let sandbox = Sandbox::new(&[("gen/a.ts", "a"), ("db/old.sql", "a")]);
    sandbox.commit("start");
    sandbox.write("gen/b.ts", "b");
    sandbox.commit("generate");
    let rules = "[STASH] No stash.\n  Forbid: git stash\n  Stops: git tag\n  Stops: git stash\n\n\
        [GEN] Generate.\n  Protect: gen/**\n  For: agent\n\n[DB] Number.\n  Paths: db/**\n  New-files: V*.sql\n";
    sandbox.write("new.md", rules);

    let tried = rule(&sandbox, "try --from new.md").stdout;

    let summary = "1 of 2 examples failed:\n  [STASH] passes, but must be stopped:  git tag\n";
    assert!(
        tried.ends_with(summary) && !tried.contains("Forbid:"),
        "{tried}"
    );
    assert!(
        tried.contains("[GEN]\n  covers 2 files\n    gen/a.ts\n    gen/b.ts\n\n"),
        "{tried}"
    );
    assert!(tried.contains("[DB]\n  covers 1 file\n") && tried.contains("such as db/old.sql"));
    assert!(add(&sandbox, "--from new.md").stdout.starts_with(&tried));
}
