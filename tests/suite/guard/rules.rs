//! Each check of a standing rule, through the hook.

use super::{RULES, bash, edit, write};
use crate::support::Sandbox;

pub(super) fn with(rule: &str) -> Sandbox {
    Sandbox::new(&[(
        RULES,
        &format!(
            "[HOUSE] Do it our way.\n  Why: it broke once.\n  {}\n",
            rule.replace("; ", "\n  ")
        ),
    )])
}

#[track_caller]
pub(super) fn assert_stops(sandbox: &Sandbox, stopped: &[&str], passed: &[&str]) {
    for command in stopped {
        assert!(bash(sandbox, command).is_denied(), "must stop: {command}");
    }
    for command in passed {
        assert!(bash(sandbox, command).is_silent(), "must pass: {command}");
    }
}

#[test]
fn except_lifts_forbid_for_that_command_alone() {
    let sandbox = with("Forbid: git stash; Except: git stash pop; Except: git stash list");
    assert_stops(
        &sandbox,
        &[
            "git stash",
            "git stash list && git stash",
            "git stash push -m pop",
            "git stash -m pop",
        ],
        &["git stash pop", "git -C a stash list | head"],
    );
    let reason = bash(&sandbox, "git stash").to_model;
    for part in [
        "[HOUSE] Do it our way.",
        "Why: it broke once.",
        "Instead:",
        "`git stash pop`",
    ] {
        assert!(reason.contains(part), "{reason}");
    }
}

#[test]
fn paths_and_branches_scope_a_command() {
    let sandbox = with("Forbid: terraform apply; Paths: infra/prod/**; Branches: main, release/*");
    let inside = [
        "cd infra/prod && terraform apply",
        "terraform -chdir=infra/prod apply",
    ];
    assert_stops(
        &sandbox,
        &inside,
        &[
            "terraform apply",
            "(cd infra/prod); cd infra/dev && terraform apply",
        ],
    );
    sandbox.git(&["checkout", "-q", "-b", "feature"]);
    assert_stops(&sandbox, &[], &inside);
    sandbox.git(&["checkout", "-q", "-b", "release/2"]);
    assert_stops(&sandbox, &inside, &[]);
}

#[test]
fn before_is_met_earlier_in_a_chain_only_when_failure_would_end_it() {
    assert_stops(
        &with("Before: git push; Require: git pull --rebase"),
        &[
            "git push",
            "git pull && git push",
            "git pull --rebase; git push",
            "git pull --rebase || git push",
            "git pull --rebase || true && git push",
            "git pull --rebase | tail && git push",
            "! git pull --rebase && git push",
            "git push && git pull --rebase",
            "if git pull --rebase; then :; else git push; fi",
        ],
        &[
            "git pull --rebase && git push && git push",
            "git pull -r origin main >/dev/null 2>&1 && make && git push | tail",
            "(cd a && git pull --rebase) && git push",
            "set -euo pipefail\ngit pull --rebase | tail\ngit push",
            "git pull --rebase || exit 1; git push",
            "if git pull --rebase; then git push; fi",
        ],
    );
}

#[test]
fn forbid_text_minds_added_lines_in_its_paths() {
    let sandbox = with(r"Paths: src/**/*.ts; Forbid-text: console\.log\(");
    sandbox.write("src/a.ts", "console.log(1);\nrun();\n");
    assert!(
        edit(&sandbox, "src/a.ts", "run();", "console.log(2);")
            .to_model
            .contains("src/a.ts:2")
    );
    assert!(edit(&sandbox, "src/a.ts", "run();", "console.log(1);").is_denied());
    assert!(
        write(
            &sandbox,
            "src/a.ts",
            "run();\nif (a) {\n  console.log(1);\n}\n"
        )
        .is_silent()
    );
    assert!(write(&sandbox, "tools/a.ts", "console.log(2);").is_silent());
    assert_stops(
        &sandbox,
        &["echo 'console.log(3)' >> src/a.ts"],
        &["grep 'console.log(' src/a.ts > found.txt"],
    );
}

#[test]
fn an_allow_comment_covers_its_own_line_and_the_next() {
    let sandbox = with("Forbid-text: (?i)todo; Enforce: warn");
    let warns = |text: &str| !write(&sandbox, "a.ts", text).is_silent();
    assert!(!warns("TODO // precept: allow HOUSE"));
    assert!(!warns("/* precept: allow OTHER, [house] because */\nTODO"));
    assert!(warns("// precept: allow HOUSE\n\nTODO"));
    assert!(warns("TODO // precept: allow OTHER"));
    assert!(warns("TODO('precept: allow HOUSE')"));
}

#[test]
fn a_bad_regex_is_reported_with_its_line_and_the_rest_applies() {
    let sandbox = with(r"Forbid-text: (; Forbid-text: (\w{999}){999}; Forbid-text: TODO");
    let answer = write(&sandbox, "a.ts", "TODO");
    assert!(
        answer.is_denied()
            && answer.to_user.contains("rules.md:3")
            && answer.to_user.contains("rules.md:4"),
        "{answer:?}"
    );
}

#[test]
fn protect_stops_every_way_of_changing_a_file() {
    let sandbox = with("Protect: src/generated/**, *.lock");
    sandbox.write("src/generated/api.ts", "old\n");
    sandbox.write("node_modules/a/yarn.lock", "");
    assert!(write(&sandbox, "src/generated/new.ts", "x").is_denied());
    assert!(edit(&sandbox, "src/generated/api.ts", "old", "new").is_denied());
    assert_stops(
        &sandbox,
        &[
            "echo x > src/generated/api.ts",
            "make 2>> src/generated/log",
            "{ a; b; } > web/yarn.lock",
            "make | sudo tee -a src/generated/api.ts",
            "cd src && sed -i.bak 's/old/new/' generated/*.ts",
            "perl -pi -e 's/a/b/' src/generated/api.ts",
            "mv src/generated/api.ts src/api.ts",
            "cp /tmp/api.ts src/generated",
            "rm src/other/../generated/api.ts",
            "rm -rf src/generated",
            "rm -rf src",
            "git rm -r src/generated/",
            "for f in a.txt b.lock; do rm \"$f\"; done",
            "find src/generated -type f -delete",
            "find src/generated -name '*.ts' -exec sed -i s/old/new/ {} +",
            "dd if=/dev/zero of=a.lock",
        ],
        &[
            "cat src/generated/api.ts > copy.ts",
            "sed -n 1p src/generated/api.ts",
            "cp src/generated/api.ts src/api.ts",
            "grep -r x src/generated 2>&1 >/dev/null",
            "echo 'rm src/generated/api.ts'",
            "rm -rf node_modules src/other",
            "cd /tmp && rm -rf src/generated",
            "git rm --cached src/generated/api.ts",
        ],
    );
}

#[cfg(unix)]
#[test]
fn protect_sees_through_a_link() {
    let sandbox = with("Protect: generated/**");
    sandbox.write("generated/a.ts", "old");
    std::os::unix::fs::symlink("generated", sandbox.root.join("alias")).unwrap();
    assert!(write(&sandbox, "alias/a.ts", "new").is_denied());
    assert!(bash(&sandbox, "rm alias").is_silent());
}

#[test]
fn limit_stops_the_file_that_takes_the_count_past_it() {
    let sandbox = with("Limit: 2 functions/*/index.ts");
    sandbox.write("functions/a/index.ts", "");
    assert!(write(&sandbox, "functions/b/index.ts", "").is_silent());
    assert!(bash(&sandbox, "touch functions/{b,c}/index.ts").is_denied());
    sandbox.write("functions/b/index.ts", "");
    assert!(
        write(&sandbox, "functions/c/index.ts", "")
            .to_model
            .contains("to 3, past its limit of 2")
    );
    assert!(write(&sandbox, "functions/b/index.ts", "x").is_silent());
    assert!(write(&sandbox, "functions/c/util.ts", "").is_silent());
    assert_stops(
        &sandbox,
        &["cp -r functions/a functions/c"],
        &[
            "mv functions/a functions/c",
            "rm -r functions/a && touch functions/c/index.ts",
        ],
    );
}
