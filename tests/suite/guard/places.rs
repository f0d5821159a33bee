//! Which rules apply: what a call touches decides, not where the shell stands.

use std::path::Path;

use serde_json::json;

use super::rules::assert_stops;
use super::{DATES, MOMENT, RULES, bash, dates, write};
use crate::support::{Answer, Sandbox};

const HOUSE: &str =
    "[STASH] No stash.\n  Forbid: git stash\n\n[GEN] Generated.\n  Protect: /gen/**\n";

fn write_from(sandbox: &Sandbox, cwd: &Path, file: &Path, content: &str) -> Answer {
    let input = json!({"file_path": file, "content": content});
    sandbox.hook(
        "PreToolUse",
        json!({"cwd": cwd, "tool_name": "Write", "tool_input": input}),
    )
}

fn bash_from(sandbox: &Sandbox, cwd: &Path, command: &str) -> Answer {
    let input = json!({"command": command});
    sandbox.hook(
        "PreToolUse",
        json!({"cwd": cwd, "tool_name": "Bash", "tool_input": input}),
    )
}

#[test]
fn every_worktree_is_guarded_from_every_other() {
    let sandbox = Sandbox::new(&[
        (RULES, HOUSE),
        (DATES, &dates(json!({"enforce": "deny"}))),
        (".gitignore", ".claude/\n"),
    ]);
    sandbox.commit("start");
    let trees = [
        sandbox.root.clone(),
        sandbox.root.join(".claude/worktrees/a"),
        sandbox.root.with_file_name("beside"),
    ];
    for tree in &trees[1..] {
        sandbox.git(&["worktree", "add", "-q", tree.to_str().unwrap()]);
    }
    sandbox.write(
        RULES,
        format!("{HOUSE}\n[TAGS] Not committed.\n  Forbid: git tag\n"),
    );
    for (from, to) in trees
        .iter()
        .flat_map(|from| trees.iter().map(move |to| (from, to)))
    {
        let stops = |file, text| write_from(&sandbox, from, &to.join(file), text).is_denied();
        let line = |text: &str| bash_from(&sandbox, from, &text.replace('@', to.to_str().unwrap()));
        assert!(
            stops("gen/a.ts", "x") && stops("src/a.ts", MOMENT),
            "{from:?} {to:?}"
        );
        assert!(!stops("src/gen/a.ts", "x"));
        assert!(line("git -C '@' tag a").is_denied() && line("echo x > '@/gen/a'").is_denied());
    }
}

#[test]
fn a_package_adds_its_store_to_the_roots_and_the_nearer_name_wins() {
    let sandbox = Sandbox::new(&[
        (
            RULES,
            &format!("{HOUSE}\n[TEXT] No notes.\n  Forbid-text: FIXME\n"),
        ),
        (
            "web/.precept/rules.md",
            "[TEXT] No force.\n  Forbid-text: !important\n\n[NPM] Use pnpm.\n  Forbid: npm\n\n[DIST] Built.\n  Protect: /dist/**\n\n[KEY] Private.\n  Forbid-read: /key\n",
        ),
        (
            "web/.precept/decisions/a.json",
            &dates(json!({"enforce": "deny"})),
        ),
    ]);
    for cwd in [sandbox.root.clone(), sandbox.root.join("web")] {
        let stops =
            |file, text| write_from(&sandbox, &cwd, &sandbox.root.join(file), text).is_denied();
        assert!(stops("web/a.css", "!important") && !stops("a.css", "!important"));
        assert!(stops("a.css", "FIXME") && !stops("web/a.css", "FIXME"));
        assert!(stops("web/dist/a", "") && !stops("dist/a", ""));
        assert!(stops("gen/a", "") && !stops("web/gen/a", ""));
        assert!(stops("web/src/a.ts", MOMENT) && !stops("a.ts", MOMENT));
    }
    assert_stops(
        &sandbox,
        &[
            "cd web && npm i",
            "npm --prefix web i",
            "cd web && git stash",
            "rm -r web/dist",
            "cat web/key",
            "cd web && pnpm add moment",
            "cd web && echo x > \"$CLAUDE_PROJECT_DIR/gen/a\"",
        ],
        &[
            "npm i",
            "(cd web && ls) && npm i",
            "cat key",
            "echo FIXME > web/a",
        ],
    );
    let reason = write(&sandbox, "web/dist/a", "").to_model;
    assert!(reason.contains("web/dist/a is protected"), "{reason}");
}

#[test]
fn another_repository_has_its_own_rules_and_a_plain_folder_the_conversations() {
    let sandbox = Sandbox::new(&[
        (RULES, HOUSE),
        (
            "../other/.precept/rules.md",
            "[TAGS] No.\n  Forbid: git tag\n",
        ),
    ]);
    for folder in ["../other", "../bare", "vendor/lib"] {
        sandbox.git(&["init", "-q", folder]);
    }
    assert_stops(
        &sandbox,
        &[
            "git -C ../other tag a",
            "cd .. && git stash",
            "cd vendor/lib && git stash",
            "cd \"$X\" && git stash",
        ],
        &[
            "git -C ../other stash",
            "git -C ../bare stash",
            "git tag a",
            "echo x > ../gen/a",
        ],
    );
}

#[test]
fn an_agent_that_starts_above_a_repository_is_held_to_its_rules() {
    let sandbox = Sandbox::without_git(&[("api/.precept/rules.md", HOUSE)]);
    sandbox.git(&["init", "-q", "api"]);
    assert!(write(&sandbox, "api/gen/a", "").is_denied());
    assert_stops(&sandbox, &["cd api && git stash"], &["git stash"]);
    sandbox.run(&["allow", "STASH"]).ok();
    assert!(!bash(&sandbox, "cd api && git stash").is_denied());
}

#[test]
fn branches_means_the_branch_that_the_command_acts_on() {
    let rules = "[MAIN] Not on main.\n  Forbid: git commit\n  Forbid: git push\n  Protect: *.rs\n  Branches: main\n";
    let sandbox = Sandbox::new(&[(RULES, rules)]);
    sandbox.commit("start");
    sandbox.git(&["worktree", "add", "-q", "../wt", "-b", "wt"]);
    assert_stops(
        &sandbox,
        &[
            "git commit",
            "git push",
            "git commit && git switch -c f",
            "git -C ../wt push origin HEAD:main",
            "git push -u origin \"$(git branch --show-current)\"",
            "touch a.rs",
        ],
        &[
            "git checkout -b f && git commit",
            "git -C ../wt commit",
            "cd ../wt && git commit && git push",
            "git push origin wt",
            "git switch -c f && git push origin $(git rev-parse --abbrev-ref HEAD)",
            "git switch -c f && touch a.rs",
        ],
    );
    assert!(write(&sandbox, "../wt/a.rs", "").is_silent());
    sandbox.git(&["switch", "-qc", "other"]);
    assert_stops(
        &sandbox,
        &["git checkout main && git commit", "git push origin main"],
        &["git commit"],
    );
}

#[test]
fn an_instruction_file_holds_with_no_store_and_nothing_is_created() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "- Never run `git stash`.\n"),
        ("web/CLAUDE.md", "- Do not edit `dist/`.\n"),
        ("web/dist/a.js", ""),
    ]);
    sandbox.commit("start");
    assert!(bash(&sandbox, "git stash").to_model.contains("CLAUDE.md:1"));
    assert!(write(&sandbox, "web/dist/a.js", "x").is_denied());
    assert_eq!(sandbox.run(&["check", "--command", "git stash"]).code, 1);
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn an_instruction_file_holds_in_an_added_folder_that_is_no_repository() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "- Never run `git stash`.\n"),
        ("../notes/a.txt", ""),
    ]);
    assert!(bash_from(&sandbox, &sandbox.root.with_file_name("notes"), "git stash").is_denied());
}

#[cfg(unix)]
#[test]
fn a_link_into_another_repository_does_not_get_past_its_rules() {
    let sandbox = Sandbox::new(&[("../shared/.precept/rules.md", HOUSE)]);
    sandbox.git(&["init", "-q", "../shared"]);
    std::os::unix::fs::symlink("../shared", sandbox.root.join("link")).unwrap();
    assert!(write(&sandbox, "link/gen/a", "").is_denied());
    assert!(bash(&sandbox, "echo x > link/gen/a").is_denied());
    assert!(write(&sandbox, "link/src/a", "").is_silent());
}
