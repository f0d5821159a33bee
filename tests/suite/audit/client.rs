//! The audit and the resolver, against the real client.

use super::*;
use crate::support::client::{Client, Reply, Turn, offline};

#[test]
fn findings_reach_the_model_at_the_start_and_after_compaction() {
    offline(|| {
        let sandbox = with_a_deleted_file();
        // The tool call waits for the audit, should a busy machine have left it unfinished.
        let turn = |prompt| Turn::new(prompt).reply(Reply::bash("precept audit --background"));
        let session = Client::new(&sandbox).allow("Bash").run([
            turn("hello"),
            "/compact".into(),
            turn("carry on"),
        ]);
        for turn in [0, 2] {
            assert_eq!(
                session
                    .turn(turn)
                    .last()
                    .unwrap()
                    .count("`src/parser.rs` was deleted"),
                1,
                "turn {turn}"
            );
        }
    });
}

#[test]
fn a_slow_audit_says_so_and_its_findings_reach_the_model_later() {
    offline(|| {
        let sandbox = with_a_deleted_file();
        assert_eq!(sandbox.run(&["audit"]).code, 1);
        // The audit stalls on a pipe in its history's place, until the tool call opens the other end.
        let is_history =
            |file: &std::path::PathBuf| file.to_string_lossy().contains("/cache/history-");
        let pipe = hooks::state_files(&sandbox)
            .into_iter()
            .find(is_history)
            .unwrap();
        std::fs::remove_file(&pipe).unwrap();
        crate::support::Ran::of(sandbox.command("mkfifo").arg(&pipe), "").ok();
        let release = format!(
            "mv '{}' ~/pipe && : 3<>~/pipe && precept audit --background",
            pipe.display()
        );

        let session = Client::new(&sandbox)
            .approving()
            .run([Turn::new("hello").reply(Reply::bash(&release))]);

        let (first, finding) = (&session.turn(0)[0], "`src/parser.rs` was deleted");
        assert!(first.contains("still running") && !first.contains(finding));
        assert_eq!(session.last().count(finding), 1);
    });
}

fn assert_client_agrees(files: &[(&str, &str)]) {
    assert_client_agrees_in(&Sandbox::new(&[]), "", files);
}

/// Each file holds its own name, so the requests show which were loaded, and when.
fn assert_client_agrees_in(sandbox: &Sandbox, folder: &str, files: &[(&str, &str)]) {
    let launch = sandbox.root.join(folder);
    sandbox.write(launch.join("src/deep/a.ts"), "code");
    for (name, text) in files {
        sandbox.write(name, format!("{text}\nMARK[{name}]\n"));
    }
    let client = Client::without_plugin(sandbox).in_folder(folder);
    let mut command = client.command(crate::support::sandbox::BINARY);
    let context = Ran::of(command.args(["context", "--format", "json"]), "")
        .ok()
        .json();
    let session = client.run([Turn::new("look").reply(Reply::read(launch.join("src/deep/a.ts")))]);
    let top = if folder.contains("worktrees") {
        &launch
    } else {
        &sandbox.root
    };
    for (name, _) in files {
        let is_it = |file: &&Value| {
            let shown = file["file"].as_str().unwrap();
            let path = shown
                .strip_prefix("~/")
                .map_or(top.join(shown), |rest| sandbox.home.join(rest));
            path == sandbox.root.join(name)
        };
        let listed = context["files"].as_array().unwrap().iter().find(is_it);
        let predicted = match listed.and_then(|file| file["loads"]["when"].as_str()) {
            Some("at_start") => [true, true],
            Some("in_folder" | "on_paths") => [false, true],
            _ => [false, false],
        };
        let seen =
            [0, 1].map(|request| session.turn(0)[request].contains(&format!("MARK[{name}]")));
        assert_eq!(seen, predicted, "{name}");
    }
}

#[test]
fn a_worktree_gets_its_own_files_and_the_repositorys_memory() {
    offline(|| {
        let sandbox = committed(&[("a.txt", "")]);
        sandbox.git(&["worktree", "add", "-q", ".claude/worktrees/x"]);
        let memory = memory_folder(&sandbox).join("MEMORY.md");
        assert_client_agrees_in(
            &sandbox,
            ".claude/worktrees/x",
            &[
                ("CLAUDE.md", ""),
                ("CLAUDE.local.md", ""),
                (".claude/rules/a.md", ""),
                (".claude/worktrees/x/CLAUDE.md", ""),
                (".claude/worktrees/x/.claude/rules/a.md", ""),
                (memory.to_str().unwrap(), ""),
            ],
        );
    });
}

#[test]
fn a_subfolder_has_its_own_settings() {
    offline(|| {
        let sandbox = committed(&[
            (
                ".claude/settings.json",
                r#"{"claudeMdExcludes": ["**/a.md"]}"#,
            ),
            (
                ".claude/settings.local.json",
                r#"{"claudeMdExcludes": ["**/b.md"]}"#,
            ),
            (
                "web/.claude/settings.json",
                r#"{"claudeMdExcludes": ["**/c.md"], "autoMemoryEnabled": false}"#,
            ),
        ]);
        let memory = memory_folder(&sandbox).join("MEMORY.md");
        assert_client_agrees_in(
            &sandbox,
            "web",
            &[
                (".claude/rules/a.md", ""),
                (".claude/rules/b.md", ""),
                (".claude/rules/c.md", ""),
                (memory.to_str().unwrap(), ""),
            ],
        );
    });
}

#[test]
fn settings_decide_whether_agents_md_loads() {
    offline(|| {
        let off = r#"{"enabledPlugins": {"agents-md@builtin": false}}"#;
        let sandbox = Sandbox::new(&[(".claude/settings.json", off)]);
        assert_client_agrees_in(&sandbox, "", &[("AGENTS.md", "")]);

        let both = r#"{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}"#;
        let sandbox = Sandbox::new(&[]);
        sandbox.write(sandbox.home.join(".claude/settings.json"), both);
        assert_client_agrees_in(&sandbox, "", &[("AGENTS.md", ""), ("CLAUDE.md", "")]);
    });
}

#[test]
fn the_resolver_agrees_with_the_client() {
    offline(|| {
        assert_client_agrees(&[
            (
                "CLAUDE.md",
                "See @a.md. (@no.md) `@no.md` @my\\ b.md#top\n\n<!-- @no.md -->\n\n@h1.md",
            ),
            ("a.md", ""),
            ("my b.md", ""),
            ("no.md", ""),
            ("h1.md", "@h2.md"),
            ("h2.md", "@h3.md"),
            ("h3.md", "@h4.md"),
            ("h4.md", "@h5.md"),
            ("h5.md", ""),
            ("AGENTS.md", ""),
            ("CLAUDE.local.md", ""),
            (".claude.local.md", ""),
            (".claude/CLAUDE.md", ""),
            (".claude/rules/globs.md", "---\nglobs: x/**\n---"),
            (".claude/rules/invalid.md", "---\npaths:\n  - **/*.ts\n---"),
            (
                ".claude/rules/deep/scoped.md",
                "---\npaths: **/*.{ts,tsx}\n---\n@../../../c.md",
            ),
            (".claude/rules/cursor.mdc", ""),
            ("c.md", ""),
            ("src/CLAUDE.md", ""),
            ("src/.claude/rules/nested.md", ""),
            ("src/deep/AGENTS.md", ""),
        ]);
        assert_client_agrees(&[
            ("AGENTS.md", ""),
            (".claude/AGENTS.md", ""),
            ("src/CLAUDE.md", ""),
            ("src/AGENTS.md", ""),
            ("src/deep/AGENTS.md", ""),
        ]);
    });
}
