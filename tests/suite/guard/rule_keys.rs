//! The checks on messages, code, files, reads and tools.

use precept::agent::action::ToolCall;
use precept::guard::{self, past};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{RULES, bash, store_of};
use crate::support::{Sandbox, seeded};

fn project(checks: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files);
    sandbox.write(RULES, format!("[R] A rule.\n{checks}\n"));
    sandbox.commit("chore: start");
    sandbox
}

fn stops(sandbox: &Sandbox, tool: &str, input: Value) -> bool {
    let store = store_of(sandbox);
    assert_eq!(store.problems(), []);
    let call = ToolCall::read(tool, input, &store.project);
    !guard::judge(&store, &call).violations.is_empty()
}

#[track_caller]
fn commands(sandbox: &Sandbox, stopped: &[&str], run: &[&str]) {
    for (lines, expected) in [(stopped, true), (run, false)] {
        for line in lines {
            assert_eq!(
                stops(sandbox, "Bash", json!({"command": line})),
                expected,
                "{line}"
            );
        }
    }
}

#[track_caller]
fn writes(sandbox: &Sandbox, stopped: &[(&str, &str)], run: &[(&str, &str)]) {
    for (files, expected) in [(stopped, true), (run, false)] {
        for (file, content) in files {
            let input = json!({"file_path": file, "content": content});
            assert_eq!(
                stops(sandbox, "Write", input),
                expected,
                "{file}: {content}"
            );
        }
    }
}

#[test]
fn a_subject_is_read_however_it_is_given_and_never_guessed() {
    let sandbox = project(
        "Subject: conventional",
        &[("bad.txt", "\nAdd cart\n"), ("good.txt", "fix: a\n")],
    );
    commands(
        &sandbox,
        &[
            "git add -A && git commit -am 'Add cart' -m 'fix: body'",
            "git commit --amend --message=feat:cart",
            "git commit -m 'Merge the helpers'",
            "git commit -m \"$(cat <<'E'\nAdd cart\n\nIt costs $5.\nE\n)\"",
            "git commit -m \"Add cart\n\n$(date)\"",
            "echo 'Add cart' | git commit -F -",
            "git commit -F bad.txt",
            "git commit -F - < bad.txt",
            "git commit -m \"$(cat bad.txt)\"",
            "cat > good.txt <<E\nAdd cart\nE\ngit commit -F good.txt; rm good.txt",
            "gh pr merge 3 --squash --subject 'Add cart'",
        ],
        &[
            "git commit -m 'feat(ui)!: add cart' -m Body",
            "git commit -F good.txt",
            "git commit --amend --no-edit",
            "git commit -m \"$MESSAGE\"",
            "git commit -F - <<E\n$TYPE: add cart\nE",
            "git commit -F missing.txt",
            "git log -1 --format=%s > bad.txt && git commit -F bad.txt",
            "./describe.sh && git commit -F bad.txt",
            "git commit --fixup HEAD -m 'More'",
            "git commit -m 'fixup! Add cart'",
            "git commit -m 'Revert \"feat: cart\"'",
            "git merge next -m 'Bring in next'",
            "git merge --no-commit next && git commit -m 'Bring in next'",
            "git commit --dry-run -m 'Add cart'",
            "gh pr create -t 'Add cart' -b x",
        ],
    );
    sandbox.write(".git/MERGE_HEAD", "");
    commands(&sandbox, &[], &["git commit -m 'Resolve the conflicts'"]);
}

#[test]
fn trailers_and_sign_offs_are_part_of_a_message() {
    let forbids = project("Forbid-message: (?i)^(co-authored|signed-off)-by", &[]);
    commands(
        &forbids,
        &[
            "git commit -m a -m 'Co-Authored-By: A'",
            "git commit --amend --no-edit --trailer Co-authored-by=A",
            "git commit -sm a",
            "git commit -m \"$(date)\n\nCo-authored-by: A\"",
            "git merge next -m 'Merge\n\nCo-authored-by: A'",
        ],
        &[
            "git commit -m 'drop the co-authored-by line'",
            "git merge -s ours next",
        ],
    );
    let requires = project(r"Require-message: ^Signed-off-by: .+@example\.com", &[]);
    commands(
        &requires,
        &["git commit -m a"],
        &[
            "git commit -s -m a",
            "git commit -m a -m \"$BODY\"",
            "git commit --amend",
        ],
    );
}

#[test]
fn pull_requests_are_read_from_gh_and_from_the_forges_tools() {
    let sandbox = project(
        "Subject: ^[A-Z]+-\\d+\nForbid-message: Generated with\nFor: pr",
        &[],
    );
    commands(
        &sandbox,
        &[
            "gh pr create --body '- one' --title 'Add cart'",
            "gh -R a/b pr edit 3 --title=Cart",
            "gh pr create -t 'AB-1 Cart' --body-file - <<E\nGenerated with a tool\nE",
        ],
        &[
            "gh pr create --fill",
            "gh pr create -t 'AB-1 Cart' -b '-t x'",
            "git commit -m a",
        ],
    );
    let tool = "mcp__github__create_pull_request";
    assert!(stops(&sandbox, tool, json!({"repo": "a", "title": "Cart"})));
    assert!(!stops(
        &sandbox,
        tool,
        json!({"repo": "a", "title": "AB-1 Cart"})
    ));
}

#[test]
fn matching_narrows_a_command_or_a_tool() {
    let sandbox = project(
        "Forbid: psql\nForbid-tool: mcp__db\nMatching: (?i)drop table|PGHOST=prod",
        &[],
    );
    commands(
        &sandbox,
        &[
            "psql -c 'DROP TABLE a'",
            "echo 'drop table a' | psql",
            "PGHOST=prod psql",
        ],
        &["psql -c 'select 1'; echo drop table"],
    );
    assert!(stops(
        &sandbox,
        "mcp__db__query",
        json!({"sql": "DROP TABLE a"})
    ));
    assert!(!stops(
        &sandbox,
        "mcp__db__query",
        json!({"sql": "select 1"})
    ));
    assert!(!stops(
        &sandbox,
        "mcp__docs__search",
        json!({"query": "drop table"})
    ));
}

#[test]
fn forbidden_code_spans_lines_and_is_not_in_comments_or_strings() {
    let old = "try:\n    f()\nexcept A:\n    pass\n";
    let sandbox = project(
        "Forbid-code: except[^\\n]*:\\s+pass|\\bany\\b|eval\\(",
        &[("old.py", old)],
    );
    writes(
        &sandbox,
        &[
            ("a.py", "except A:  # why\n    pass\n"),
            ("old.py", &old.repeat(2)),
            ("a.ts", "const é = `${eval(a)}`"),
            ("a.c", "puts(\"it's\"); eval(a);"),
        ],
        &[
            ("a.py", "# eval(a)\nhint = 'eval(a)'\n\"\"\"\nany\n\"\"\"\n"),
            (
                "old.py",
                &format!("import a\n{}", old.replace("    ", "\t")),
            ),
            (
                "a.tsx",
                "/* any */ const a = <p title=\"any\">any é</p> // any",
            ),
            ("a.sql", "-- any\nselect 'any'"),
            ("README.md", "Never call eval(a)."),
        ],
    );
}

#[test]
fn a_match_of_several_lines_counts_only_when_it_is_new() {
    let old =
        "fn a() {\n    one();\n    x.unwrap();\n    y.unwrap();\n}\nfn b() {\n    two();\n}\n";
    let sandbox = project(
        r"Forbid-code: `^(pub )?fn .*\{\n((    .*)?\n)*?.*\.unwrap\(\)`",
        &[("a.rs", old), ("b.rs", "mod a {\n    x.unwrap();\n}\n")],
    );
    let store = store_of(&sandbox);
    let lines = |file: &str, content: &str| {
        let input = json!({"file_path": file, "content": content});
        let call = ToolCall::read("Write", input, &store.project);
        let found = guard::judge(&store, &call).violations;
        let found = found.iter().filter(|own| own.fault.contains("forbidden"));
        found.map(|own| own.line).collect::<Vec<_>>()
    };
    for (from, to, reported) in [
        ("one();", "one();\n    more();", &[][..]),
        ("fn a()", "pub fn c(d: D)", &[]),
        ("x.unwrap()", "x?", &[]),
        ("one();", "z.unwrap();", &[2]),
        ("two();", "two();\n    x.unwrap();", &[8]),
        ("two();", "z.unwrap(); // precept: allow R", &[]),
    ] {
        assert_eq!(lines("a.rs", &old.replace(from, to)), reported, "{to}");
    }
    assert_eq!(lines("b.rs", "fn a() {\n    x.unwrap();\n}\n"), [1]);
}

#[test]
fn a_star_stands_for_any_part_of_any_word() {
    for (forbid, stopped, runs) in [
        (
            "git push origin v*.*",
            "git push origin v0.2.0",
            "git push origin view",
        ),
        ("git tag v*.*-rc*", "git tag v1.2-rc3", "git tag v1.2"),
        (
            "git push --force*",
            "git push --force-with-lease",
            "git push",
        ),
        ("git filter-*", "git filter-repo", "git add filter-list"),
        (
            "*poly-rust",
            "target/release/poly-rust --live",
            "cat poly-rust",
        ),
        ("*deploy*", "./redeploy.sh", "deploy/check.sh"),
        (
            "./scripts/deploy-*",
            "bash scripts/deploy-prod.sh",
            "./scripts/test.sh",
        ),
        ("./scripts/*.sh", "sudo scripts/a.sh", "./tools/a.sh"),
        (
            "npm run deploy:*",
            "npm run deploy:prod",
            "npm run deployed",
        ),
    ] {
        let sandbox = project(&format!("Forbid: `{forbid}`"), &[]);
        commands(&sandbox, &[stopped], &[runs]);
        assert!(bash(&sandbox, stopped).is_denied(), "{stopped}");
    }
}

#[test]
fn forbidden_text_may_ask_for_a_line_break() {
    let sandbox = project(r"Forbid-text: a\n\s*b", &[]);
    writes(&sandbox, &[("a.txt", "a\r\n b")], &[("a.txt", "a b")]);
}

#[test]
fn required_text_binds_new_files_and_those_that_have_it() {
    let files = [
        ("old.go", "package a\n"),
        ("good.go", "// SPDX\n"),
        ("empty.go", ""),
    ];
    let sandbox = project("Paths: *.go\nRequire-text: SPDX", &files);
    writes(
        &sandbox,
        &[
            ("a.go", "package a\n"),
            ("good.go", "package a\n"),
            ("empty.go", "package a\n"),
        ],
        &[
            ("a.go", "// SPDX\n"),
            ("old.go", "package b\n"),
            ("a.md", "a"),
        ],
    );
    commands(
        &sandbox,
        &[],
        &["touch a.go", "mv old.go new.go", "rm good.go"],
    );
}

#[test]
fn a_file_may_not_grow_past_its_limit() {
    let sandbox = project("Max-lines: 3", &[("big", &"a\n".repeat(6))]);
    writes(
        &sandbox,
        &[("a", "a\na\na\na"), ("big", &"a\n".repeat(7))],
        &[("a", "a\na\na\n"), ("big", &"b\n".repeat(6))],
    );
}

#[test]
fn new_files_are_named_as_asked_and_shipped_ones_are_frozen() {
    let sandbox = project(
        "Paths: db/**\nNew-files: V*.sql\nFreeze: db/**",
        &[("db/V1.sql", "a\n")],
    );
    sandbox.git(&["switch", "-qc", "next"]);
    sandbox.write("db/V2.sql", "a\n");
    sandbox.commit("more");
    commands(
        &sandbox,
        &[
            "touch db/b.sql",
            "echo b >> db/V1.sql",
            "rm -r db",
            "git mv db/V1.sql db/V3.sql",
        ],
        &[
            "touch db/V3.sql b.sql",
            "echo b >> db/V2.sql",
            "rm db/V2.sql",
        ],
    );
    sandbox.write("db/V1.sql", "changed\n");
    writes(&sandbox, &[("db/V1.sql", "b\n")], &[("db/V1.sql", "a\n")]);
}

#[test]
fn a_forbidden_file_is_not_read_by_any_tool() {
    let files = [(".env", "A=1"), (".env.example", "A="), ("keys/a.pem", "a")];
    let sandbox = project("Forbid-read: .env, keys/**, ~/.ssh/**\nExcept: wc", &files);
    commands(
        &sandbox,
        &[
            "cat .env",
            "grep A .env*",
            "cd keys && head a.pem",
            "rg a keys",
            "grep -rn A=",
            "rg -i --hidden a=",
            "git show HEAD:.env",
        ],
        &[
            "cat .env.example",
            "ls -l .env",
            "grep .env .gitignore",
            "rg A= .",
            "grep -rn absent .",
            "grep -r --exclude=.env A= src",
            "grep -rl A= .",
        ],
    );
    assert!(bash(&sandbox, "cat ~/.ssh/config").is_denied());
    for (tool, input, expected) in [
        ("Read", json!({"file_path": ".env"}), true),
        ("Grep", json!({"pattern": "A", "glob": ".env*"}), true),
        ("Grep", json!({"pattern": "A", "path": "keys"}), true),
        ("Grep", json!({"pattern": "A", "glob": "*"}), false),
        (
            "Grep",
            json!({"pattern": "A=", "output_mode": "content"}),
            true,
        ),
        (
            "Grep",
            json!({"pattern": "B=", "output_mode": "content"}),
            false,
        ),
    ] {
        assert_eq!(stops(&sandbox, tool, input.clone()), expected, "{input}");
    }
}

#[test]
fn a_stop_quotes_its_source_and_an_orphaned_rule_only_warns() {
    let text = "# P\n\n- Be brief. Keep your **hands**\n  off the stash. Thanks.\n";
    let sandbox = project(
        "Forbid: git stash\nSource: CLAUDE.md \"hands off the stash\"",
        &[("CLAUDE.md", text)],
    );
    let said = bash(&sandbox, "git stash").to_model;
    assert!(
        said.contains("CLAUDE.md:3 says: \"Keep your **hands** off the stash.\""),
        "{said}"
    );
    sandbox.write("CLAUDE.md", "- Stash freely.\n");
    let answer = bash(&sandbox, "git stash");
    assert!(
        answer.permission.is_none() && answer.to_model.contains("no longer says"),
        "{answer:?}"
    );
}

#[test]
fn a_past_commit_is_judged_by_its_message_and_its_changes() {
    let sandbox = project(
        "Subject: conventional\nForbid-text: TODO",
        &[("old.txt", "TODO\n")],
    );
    sandbox.git(&["mv", "old.txt", "moved.txt"]);
    sandbox.commit("chore: move");
    sandbox.write("a.txt", "TODO\n");
    sandbox.commit("Add a");
    let store = store_of(&sandbox);
    let (project, rule) = (&store.project, &store.rules()[0]);
    let mut commits = past::commits(project, "HEAD", 10).unwrap();
    past::read_changes(project, &mut commits, &[rule]);
    let counts = commits
        .iter()
        .map(|commit| past::judge(project, rule, commit).len());
    assert_eq!(counts.collect::<Vec<_>>(), [2, 0, 0]);
}

#[test]
fn every_way_of_giving_a_message_has_the_same_verdict() {
    let sandbox = project(
        "Subject: conventional\nForbid-message: ^WIP\nRequire-message: #\\d",
        &[],
    );
    let texts = (
        "(fix: |Add )[a-zé\"(]{1,6}( #1)?",
        "(WIP|#2|- a|[a-z`']{0,5})(\n[a-z#]{1,3})?",
    );
    proptest!(seeded(), |((subject, body) in texts)| {
        let expected = subject.starts_with("Add") || body.starts_with("WIP")
            || !subject.contains("#1") && !body.contains("#2");
        let quoted = |text: &str| format!("'{}'", text.replace('\'', "'\\''"));
        let whole = format!("{subject}\n\n{body}");
        for line in [
            format!("git commit -m {} -m {}", quoted(&subject), quoted(&body)),
            format!("git commit --message={}", quoted(&whole)),
            format!("git commit -qF - <<'END'\n{whole}\nEND"),
            format!("git commit -m \"$(cat <<'END'\n{whole}\nEND\n)\""),
            format!("cat > m <<'END'\n{whole}\nEND\ngit commit --file m"),
        ] {
            prop_assert_eq!(stops(&sandbox, "Bash", json!({"command": line})), expected, "{}", line);
        }
    });
}
