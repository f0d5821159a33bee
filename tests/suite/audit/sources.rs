//! What instructs the model besides the files that always load.

use super::*;

#[test]
fn skills_and_other_agents_rules_report_only_what_history_proves() {
    let text = "Run `scripts/ship.sh` and `npm run ship`. See `scripts/sample_config.py` and `npm run other`.\n";
    let files = [
        ".claude/skills/ship/SKILL.md",
        ".claude/commands/ship.md",
        ".claude/agents/ship.md",
        ".cursor/rules/ship.mdc",
        ".cursorrules",
        ".github/copilot-instructions.md",
    ];
    for file in files {
        let sandbox = committed(&[
            (file, text),
            ("scripts/ship.sh", "ls\n"),
            ("package.json", r#"{"scripts": {"ship": "x"}}"#),
        ]);
        assert_eq!(subjects(&sandbox, ""), NONE, "{file}");
        sandbox.write("package.json", "{}");
        rename(&sandbox, "scripts/ship.sh", "scripts/release.sh");
        assert_eq!(
            subjects(&sandbox, ""),
            ["scripts/ship.sh", "npm run ship"],
            "{file}"
        );
        let is_told = hooks::told(&sandbox, "one", "startup").contains("release.sh");
        assert_eq!(is_told, file.starts_with(".claude"), "{file}");
    }
}

#[test]
fn a_nested_file_needs_proof_for_an_error() {
    let sandbox = committed(&[
        ("web/CLAUDE.md", "See `src/old.ts` and `src/never.ts`.\n"),
        ("web/src/old.ts", "a"),
        ("web/src/app.ts", "b"),
    ]);
    remove(&sandbox, "web/src/old.ts");
    assert_eq!(fields(&sandbox, "stale", "severity"), ["error", "warning"]);
}

#[test]
fn a_hook_whose_script_is_gone_is_reported() {
    let hook = |command: &str| serde_json::json!({"type": "command", "command": command});
    let hooks = [
        hook(r#""$CLAUDE_PROJECT_DIR"/.claude/hooks/fmt.sh"#),
        hook("python3 ${CLAUDE_PROJECT_DIR}/lint.py"),
        hook("[ -x tools/mine.sh ] && tools/mine.sh"),
        hook("~/bin/notify.sh"),
    ];
    let settings = format!(
        "{:#}",
        serde_json::json!({"hooks": {"Stop": [{"hooks": hooks}]}})
    );
    let sandbox = committed(&[
        (".claude/settings.json", &settings),
        (".claude/hooks/fmt.sh", "fmt"),
        ("lint.py", "lint"),
        ("tools/mine.sh", "mine"),
    ]);
    assert_eq!(subjects(&sandbox, ""), NONE);
    sandbox.git(&[
        "rm",
        "-q",
        ".claude/hooks/fmt.sh",
        "lint.py",
        "tools/mine.sh",
    ]);
    assert_eq!(subjects(&sandbox, ""), [".claude/hooks/fmt.sh", "lint.py"]);
    assert_eq!(findings(&sandbox)[0]["line"], 8);
}

#[test]
fn auto_memory_is_audited_and_never_rewritten() {
    let sandbox = committed(&[("src/a.rs", "fn a() {}"), ("src/b.rs", "fn b() {}")]);
    let folder = memory_folder(&sandbox);
    let index = "- [Parser](parser.md): it is in `src/a.rs`\n";
    sandbox.write(folder.join("MEMORY.md"), index);
    sandbox.write(
        folder.join("parser.md"),
        format!(
            "See `{}/src/b.rs` and `src/elsewhere.rs`.\n",
            sandbox.root.display()
        ),
    );
    assert_eq!(subjects(&sandbox, ""), NONE);
    rename(&sandbox, "src", "lib");
    assert_eq!(subjects(&sandbox, ""), ["src/a.rs", "src/b.rs"]);
    assert!(
        hooks::told(&sandbox, "one", "startup")
            .contains("MEMORY.md:1: `src/a.rs` is now `lib/a.rs`")
    );
    sandbox.run(&["audit", "--fix"]);
    assert_eq!(sandbox.read(folder.join("MEMORY.md")), index);
}
