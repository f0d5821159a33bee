use super::*;

const LOG: &str = "# App\n\n## Decisions & Learnings\n\n";

fn checks(sandbox: &Sandbox) -> Vec<String> {
    fields(sandbox, "", "check")
}

#[test]
fn the_word_make_is_not_a_build_command() {
    let sandbox = Sandbox::new(&[
        ("Makefile", "test:\n"),
        ("CLAUDE.md", "Please make sure it works.\n"),
    ]);
    assert_eq!(checks(&sandbox), ["commands"]);
    sandbox.write("CLAUDE.md", "Test with `make test`.\n");
    assert_eq!(checks(&sandbox), NONE);
}

#[test]
fn layout_is_asked_for_and_then_kept_up() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", "Be brief.\n")]);
    for folder in ["api", "web", "cli", "core", "billing"] {
        (0..3).for_each(|number| sandbox.write(format!("{folder}/{number}.go"), ""));
    }
    (0..9).for_each(|number| sandbox.write(format!("shots/{number}.png"), ""));
    sandbox.commit("start");
    assert_eq!(checks(&sandbox), ["layout"]);
    sandbox.write(
        "CLAUDE.md",
        "## Layout\n`api/`, `web/`, `cli/` and `core/`.\n",
    );
    assert_eq!(subjects(&sandbox, "layout-drift"), ["billing/"]);
    sandbox.write(
        "CLAUDE.md",
        "Mind the structure of `api/`, `web/`, `cli/` and `core/`.\n",
    );
    assert_eq!(checks(&sandbox), NONE);
}

#[test]
fn advice_names_the_file_that_holds_the_instructions() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "@AGENTS.md\n"),
        ("AGENTS.md", "# App\n\nBe brief, and kind.\n"),
        ("Cargo.toml", ""),
    ]);
    assert_eq!(fields(&sandbox, "commands", "file"), ["AGENTS.md"]);
}

#[test]
fn sizes_follow_the_layers_of_settings() {
    let text = "word ".repeat(6000);
    let sandbox = Sandbox::new(&[("CLAUDE.md", &text), ("web/CLAUDE.md", &text)]);
    assert_eq!(checks(&sandbox), ["file-size", "companion-size"]);
    let users = sandbox.home.join(".claude/evolving-claude-md/config.json");
    sandbox.write(users, r#"{"file_warn_kb": 35}"#);
    assert_eq!(checks(&sandbox), NONE);
    sandbox.write(
        ".precept/manifest.json",
        r#"{"audit": {"file_warn_kb": 10, "nested": false, "lines_warn": "x"}}"#,
    );
    assert_eq!(checks(&sandbox), ["broken-file", "file-size"]);
}

#[test]
fn a_log_under_pressure_is_counted_with_its_historic_part() {
    let entry = |number| format!("- 2020-01-05 — **queue** — note {number}.\n");
    let historic: String = (0..100).map(entry).collect();
    let long = format!("- 2020-02-01 — **cache** — {}\n", "long ".repeat(200));
    let sandbox = Sandbox::new(&[(
        "CLAUDE.md",
        &format!("{LOG}{long}\n## Historic\n\n{historic}"),
    )]);
    assert_eq!(
        checks(&sandbox),
        ["log-size", "long-entry", "archive-due", "graduate"]
    );
    assert_eq!(
        messages(&sandbox, "log-size"),
        ["the log has 101 entries; the limit is 35"]
    );
}

#[test]
fn learnings_outside_the_log_are_noticed() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "# App\n\n## Gotchas\n- one\n- two\n- three\n"),
        (
            "docs/a.md",
            &"This is the third time the cache broke. ".repeat(20),
        ),
        ("docs/b.md", "The third time the hook runs, it stops.\n"),
    ]);
    assert_eq!(checks(&sandbox), ["unadopted", "docs-recurrence"]);
    sandbox.write(
        "CLAUDE.md",
        format!("{LOG}<!-- audit-skip: docs-recurrence -->\n"),
    );
    assert_eq!(checks(&sandbox), NONE);
    (0..20).for_each(|_| sandbox.commit("work"));
    assert_eq!(checks(&sandbox), ["empty-log"]);
}

#[test]
fn files_that_never_load_are_named_with_the_cure() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "Mine.\n"),
        ("AGENTS.md", "Theirs.\n"),
        (".claude.local.md", "Private.\n"),
        (".gitignore", "*.local.md\n"),
    ]);
    let remedies = fields(&sandbox, "never-loaded", "remedy");
    assert_eq!(
        remedies,
        [
            "Rename it to CLAUDE.local.md.",
            "If Claude should read it too (about 2 tokens), add `@AGENTS.md` to CLAUDE.md."
        ]
    );
    sandbox.write("CLAUDE.md", "@AGENTS.md\n");
    assert_eq!(subjects(&sandbox, "never-loaded"), [".claude.local.md"]);
}

#[test]
fn the_commands_that_a_makefile_wraps_cover_it() {
    let sandbox = Sandbox::new(&[("Makefile", ""), ("CLAUDE.md", "Be brief.\n")]);
    assert_eq!(subjects(&sandbox, "commands"), ["Makefile"]);
    sandbox.write("CLAUDE.md", "Test with `cd api && pytest`.\n");
    assert_eq!(subjects(&sandbox, "commands"), NONE);
}

#[test]
fn an_agents_file_that_only_points_to_claude_md_is_left_alone() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "Be brief.\n"),
        ("AGENTS.md", "Read `./CLAUDE.md` first.\n"),
    ]);
    assert_eq!(subjects(&sandbox, "never-loaded"), NONE);
    sandbox.write(
        "AGENTS.md",
        format!("See CLAUDE.md.\n{}", "- A rule of its own.\n".repeat(30)),
    );
    assert_eq!(subjects(&sandbox, "never-loaded"), ["AGENTS.md"]);
}

#[test]
fn rule_scopes_that_do_not_work_are_reported() {
    let sandbox = Sandbox::new(&[
        ("src/deep/a.ts", ""),
        (
            ".claude/rules/a.md",
            "---\npaths: [\"*.ts\", \"*.vue\", \"deep/**\", \"api/**\"]\n---\n",
        ),
        (".claude/rules/b.md", "---\npaths: ./src/**\n---\n"),
        (".claude/rules/c.md", "---\nglobs: src/**\n---\n"),
    ]);
    assert_eq!(subjects(&sandbox, "dead-glob"), ["api/**", "./src/**"]);
    assert_eq!(subjects(&sandbox, "ignored-scope"), ["globs"]);
}

#[test]
fn private_things_are_reported_only_in_shared_files_and_never_repeated() {
    let key = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6");
    let text =
        format!("Token {key} for `/Users/maria/app`, not /home/user/app or src/home/page/x.\n");
    let sandbox = Sandbox::new(&[("CLAUDE.local.md", &text)]);
    assert_eq!(checks(&sandbox), NONE);
    sandbox.write("CLAUDE.md", &text);
    assert_eq!(checks(&sandbox), ["secret", "home-path"]);
    for format in ["text", "json", "sarif", "github"] {
        assert!(
            !sandbox
                .run(&["audit", "--format", format])
                .stdout
                .contains(&key[..12]),
            "{format}"
        );
    }
}

#[test]
fn front_matter_that_does_not_start_its_file_is_reported() {
    let sandbox = Sandbox::new(&[
        (".claude/rules/a.md", "\n---\npaths: src/**\n---\nText.\n"),
        (".claude/rules/b.md", "# B\n\n---\n\nText.\n\n---\n"),
        (
            ".claude/skills/c/SKILL.md",
            "# C\n\n---\ndescription: Ship\n---\n",
        ),
        (
            ".claude/commands/d.md",
            "Write:\n```\n---\ndescription: Ship\n---\n```\n",
        ),
    ]);
    assert_eq!(
        fields(&sandbox, "", "file"),
        [".claude/rules/a.md", ".claude/skills/c/SKILL.md"]
    );
}

#[test]
fn a_merge_conflict_in_a_store_is_named_once() {
    let conflict = "<<<<<<< HEAD\nUse npm.\n=======\nUse pnpm.\n>>>>>>> theirs\n";
    for (file, check) in [
        (".precept/domains/tools.md", "conflict-markers"),
        (".precept/commands/ship.md", "conflict-markers"),
        (".precept/rules.md", "broken-file"),
    ] {
        let sandbox = Sandbox::new(&[(file, conflict)]);
        assert_eq!(checks(&sandbox), [check], "{file}");
    }
}

#[test]
fn a_merge_conflict_and_a_broken_manifest_are_named() {
    let conflict = "<<<<<<< HEAD\nUse npm.\n=======\nUse pnpm.\n>>>>>>> theirs\n";
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", conflict),
        ("package.json", r#"{"scripts": {},}"#),
    ]);
    assert_eq!(checks(&sandbox), ["conflict-markers", "broken-manifest"]);
    sandbox.write(
        "CLAUDE.md",
        format!("A conflict looks like this:\n\n```\n{conflict}```\n"),
    );
    assert_eq!(checks(&sandbox), ["broken-manifest"]);
}
