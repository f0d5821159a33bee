use serde_json::{Value, json};

use super::decide;
use crate::support::Sandbox;
use crate::support::sandbox::{BINARY, Ran};

const RULES: &str = ".precept/rules.md";

/// Two clones of one bare repository.
fn team() -> (Sandbox, Sandbox) {
    let mine = Sandbox::new(&[
        ("code.rs", "one\n"),
        (RULES, "[A] One.\n\n[B] Two.\n\n[C] Three.\n"),
    ]);
    let remote = mine.home.join("remote.git");
    let remote = remote.to_str().unwrap();
    mine.git(&["init", "-q", "--bare", "-b", "main", remote]);
    mine.commit("Start");
    mine.git(&["remote", "add", "origin", remote]);
    mine.git(&["push", "-q", "-u", "origin", "main"]);
    let theirs = Sandbox::without_git(&[]);
    theirs.git(&["clone", "-q", remote, "."]);
    (mine, theirs)
}

fn reword(sandbox: &Sandbox, old: &str, new: &str) {
    sandbox.write(RULES, sandbox.read(RULES).replace(old, new));
}

fn push_all(sandbox: &Sandbox) {
    sandbox.commit("Their work");
    sandbox.git(&["push", "-q"]);
}

#[test]
fn only_store_files_are_committed_and_the_message_is_literal() {
    let (mine, _) = team();
    mine.write("code.rs", "staged\n");
    mine.git(&["add", "code.rs"]);
    for file in [
        "sessions/1.json",
        "decisions/notes.txt",
        "domains/[a] b.md",
        "evals/é.json",
        "packs.json",
        "set-aside.txt",
    ] {
        mine.write(format!(".precept/{file}"), "{}");
    }
    std::fs::remove_file(mine.root.join(RULES)).unwrap();
    let message = "# don't `touch x`; $(touch y)";
    let report = mine
        .run(&["sync", "-m", message, "--format", "json"])
        .ok()
        .json();
    assert_eq!(
        (
            report["committed"].as_array().unwrap().len(),
            report["pushed"].as_bool()
        ),
        (5, Some(true))
    );
    assert_eq!(
        mine.git(&["log", "-1", "--format=%s", "origin/main"])
            .trim(),
        message
    );
    assert_eq!(
        mine.git(&["status", "--porcelain"]),
        "M  code.rs\n?? .precept/decisions/\n?? .precept/sessions/\n"
    );
    assert!(mine.run(&["sync"]).ok().stdout.contains("no changes"));
}

#[test]
fn unrelated_commits_are_named_and_not_pushed_unasked() {
    let (mine, _) = team();
    mine.write("code.rs", "two\n");
    mine.commit("Half-done work");
    decide(&mine, &["Use uv"]);
    let ran = mine.run(&["sync"]);
    assert!(
        ran.code == 1 && ran.stdout.contains("Half-done work"),
        "{ran:?}"
    );
    assert_eq!(mine.git(&["log", "--format=%s", "origin/main"]), "Start\n");
    mine.run(&["sync", "--yes"]).ok();
    assert_eq!(mine.git(&["rev-list", "--count", "origin/main"]), "3\n");
}

#[test]
fn a_push_from_behind_is_refused_and_pulling_first_mends_it() {
    let (mine, theirs) = team();
    decide(&theirs, &["Use uv"]);
    theirs.run(&["sync"]).ok();
    decide(&mine, &["Use pnpm"]);
    let ran = mine.run(&["sync", "--push"]);
    assert!(
        ran.code == 2 && ran.stderr.contains("precept sync --pull --push"),
        "{ran:?}"
    );
    mine.run(&["sync", "--pull", "--push"]).ok();
    assert_eq!(mine.git(&["rev-list", "--merges", "origin/main"]), "");

    decide(&theirs, &["Use Vitest"]);
    theirs.write("code.rs", "unsaved\n");
    theirs.run(&["sync", "--pull", "--push"]).ok();
    mine.run(&["sync", "--pull"]).ok();
    assert_eq!(
        (
            super::listed(&mine, &[]).len(),
            theirs.read("code.rs").as_str()
        ),
        (3, "unsaved\n")
    );
}

/// Everything that a sync which refuses must leave as it was.
fn state(sandbox: &Sandbox) -> [String; 3] {
    [
        sandbox.git(&["rev-parse", "HEAD"]),
        sandbox.git(&["status", "--porcelain"]),
        sandbox.read(RULES),
    ]
}

#[test]
fn a_teammates_code_comes_only_by_consent_and_git_pull_always_works() {
    for flags in [&["--pull"][..], &["--push"], &["--pull", "--push"]] {
        for consents in [false, true] {
            let (mine, theirs) = team();
            theirs.write("code.rs", "two\n");
            reword(&theirs, "One", "First");
            push_all(&theirs);
            decide(&mine, &["Use pnpm"]);
            let before = state(&mine);
            let yes = Vec::from_iter(consents.then_some("--yes"));
            let ran = mine.run(&[&["sync"], flags, &yes].concat());
            if consents && flags[0] == "--pull" {
                assert_eq!(
                    (ran.code, mine.read("code.rs"), mine.read(RULES)),
                    (0, "two\n".into(), theirs.read(RULES))
                );
            } else {
                assert!(
                    ran.code != 0 && format!("{ran:?}").contains("precept sync --pull"),
                    "{ran:?}"
                );
                assert_eq!(state(&mine), before);
            }
            theirs.git(&["pull", "-q", "--ff-only"]);
            reword(&theirs, "First", "Foremost");
            push_all(&theirs);
            mine.git(&["pull", "-q", "--rebase"]);
        }
    }
}

#[test]
fn what_two_people_added_is_merged_whether_or_not_it_was_committed() {
    let add = |sandbox: &Sandbox, name: &str, above: &str| {
        let rule = format!("{above}\n[{name}] No {name}.\n  Forbid: {name}\n  Enforce: ask\n");
        sandbox.write(RULES, sandbox.read(RULES) + &rule);
        sandbox.write(DOMAIN, sandbox.read(DOMAIN) + &format!("- {name}\n"));
        let manifest = json!({"domains": {"a": {"trigger": {"keywords": ["a", name]}}, name: {}}});
        sandbox.write(MANIFEST, serde_json::to_string_pretty(&manifest).unwrap());
    };
    const DOMAIN: &str = ".precept/domains/a.md";
    const MANIFEST: &str = ".precept/manifest.json";
    for (commits, code) in [(false, "staged"), (true, "clean"), (true, "unsaved")] {
        let (mine, theirs) = team();
        theirs.write(DOMAIN, "- a\n");
        theirs.write(
            MANIFEST,
            r#"{"domains": {"a": {"trigger": {"keywords": ["a"]}}}}"#,
        );
        push_all(&theirs);
        mine.run(&["sync", "--pull"]).ok();
        add(&theirs, "theirs", "");
        theirs.run(&["sync"]).ok();
        add(&mine, "mine", "  Forbid: three\n");
        if commits {
            mine.commit("Mine");
        }
        if code != "clean" {
            mine.write("code.rs", code);
        }
        if code == "staged" {
            mine.git(&["add", "code.rs"]);
        }
        let work = mine.git(&["status", "--porcelain", "code.rs"]);
        mine.run(&["sync", "--pull", "--push"]).ok();
        assert_eq!(mine.git(&["status", "--porcelain"]), work);
        theirs.run(&["sync", "--pull"]).ok();
        let rules = theirs.read(RULES);
        for part in [
            "Three.\n  Forbid: three\n\n[",
            "No mine.\n  Forbid: mine\n  Enforce: ask\n",
            "No theirs.\n  Forbid: theirs\n  Enforce: ask\n",
        ] {
            assert!(rules.contains(part), "{code}: {rules}");
        }
        assert_eq!(theirs.read(DOMAIN).lines().count(), 3);
        let manifest: Value = serde_json::from_str(&theirs.read(MANIFEST)).unwrap();
        assert_eq!(manifest["domains"].as_object().unwrap().len(), 3);
        assert_eq!(
            manifest["domains"]["a"]["trigger"]["keywords"]
                .as_array()
                .unwrap()
                .len(),
            3
        );
    }
}

#[test]
fn one_tag_with_two_meanings_or_work_in_the_way_changes_nothing() {
    for (rule, code) in [("\n[D] Mine.\n", "one\n"), ("\n[E] Mine.\n", "unsaved\n")] {
        let (mine, theirs) = team();
        theirs.write(RULES, theirs.read(RULES) + "\n[D] Theirs.\n");
        theirs.write("code.rs", "two\n");
        push_all(&theirs);
        mine.write(RULES, mine.read(RULES) + rule);
        mine.write("code.rs", code);
        let before = state(&mine);
        assert_eq!(mine.run(&["sync", "--pull", "--push", "--yes"]).code, 2);
        assert_eq!(state(&mine), before);
    }
}

#[test]
fn a_worktree_pushes_its_own_branch_alone() {
    let (mine, _) = team();
    let tree = mine.home.join("tree");
    mine.git(&[
        "worktree",
        "add",
        "-q",
        "-b",
        "topic",
        tree.to_str().unwrap(),
    ]);
    decide(&mine, &["Use pip"]);
    mine.commit("Unpushed");
    for arguments in [&["decide", "Use uv"][..], &["sync", "--pull", "--push"]] {
        Ran::of(mine.command(BINARY).args(arguments).current_dir(&tree), "").ok();
    }
    assert_eq!(mine.git(&["log", "--format=%s", "origin/main"]), "Start\n");
    assert_eq!(
        mine.git(&["diff", "--name-only", "origin/main", "origin/topic"]),
        ".precept/decisions/dec_use_uv.json\n"
    );
}

#[test]
fn a_pull_merges_with_edits_made_here() {
    let (mine, theirs) = team();
    reword(&theirs, "One", "First");
    push_all(&theirs);
    reword(&mine, "Three", "Third");
    mine.run(&["sync", "--pull"]).ok();
    assert_eq!(mine.read(RULES), "[A] First.\n\n[B] Two.\n\n[C] Third.\n");
}

#[test]
fn a_pull_that_conflicts_changes_nothing() {
    let (mine, theirs) = team();
    reword(&theirs, "One", "First");
    decide(&theirs, &["Use uv"]);
    push_all(&theirs);
    reword(&mine, "One", "Mine");
    for _committed in [false, true] {
        let ran = mine.run(&["sync", "--pull"]);
        assert!(ran.code == 2 && ran.stderr.contains(RULES), "{ran:?}");
        assert!(mine.read(RULES).starts_with("[A] Mine.") && super::listed(&mine, &[]).is_empty());
        assert_eq!(mine.git(&["branch", "--show-current"]), "main\n");
        mine.commit("Mine");
    }
}

#[test]
fn a_branch_made_from_main_is_pushed_under_its_own_name() {
    let (mine, _) = team();
    mine.git(&["checkout", "-q", "-b", "topic", "origin/main"]);
    decide(&mine, &["Use uv"]);
    mine.run(&["sync"]).ok();
    assert_eq!(
        mine.git(&["rev-list", "--count", "origin/main..origin/topic"]),
        "1\n"
    );
}

#[test]
fn a_broken_file_or_a_secret_is_not_committed() {
    let (mine, _) = team();
    let token = format!("Deploy with ghp_{}", "q7Zr2Lm9Xc4V".repeat(3));
    for (file, content, cause) in [
        ("decisions/a.json", "{\"decision\":", "not a valid JSON"),
        ("domains/ci.md", &token, "GitHub token"),
    ] {
        mine.write(format!(".precept/{file}"), content);
        let ran = mine.run(&["sync"]);
        assert!(
            ran.code == 2
                && ran.stderr.contains(cause)
                && ran.stderr.contains(&format!("{file}:1")),
            "{ran:?}"
        );
        std::fs::remove_file(mine.root.join(".precept").join(file)).unwrap();
    }
    assert_eq!(mine.git(&["rev-list", "--count", "HEAD"]), "1\n");
}

#[test]
fn each_unfit_repository_gets_its_own_message() {
    let (detached, _) = team();
    detached.git(&["checkout", "-q", "--detach"]);
    for (sandbox, cause) in [
        (
            Sandbox::without_git(&[(RULES, "")]),
            "needs a git repository",
        ),
        (Sandbox::new(&[]), "no store"),
        (Sandbox::new(&[(RULES, "")]), "no remote"),
        (
            Sandbox::new(&[(RULES, ""), (".gitignore", ".precept/")]),
            "git ignores .precept",
        ),
        (detached, "no branch"),
    ] {
        let ran = sandbox.run(&["sync"]);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}
