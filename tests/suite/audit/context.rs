use super::*;

#[test]
fn a_nested_local_file_is_found_though_git_ignores_it() {
    let sandbox = Sandbox::new(&[
        (".gitignore", "*.local.md\nbuild/\n"),
        ("web/CLAUDE.local.md", "Mine."),
        ("build/CLAUDE.md", "Copied."),
    ]);
    let report = sandbox.run(&["context", "--format", "json"]).ok().json();
    let files: Vec<&Value> = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| &one["file"])
        .collect();
    assert_eq!(files, ["web/CLAUDE.local.md"]);
}

#[test]
fn the_tree_shows_imports_costs_and_occasions() {
    let sandbox = Sandbox::new(&[
        (
            "CLAUDE.md",
            "<!-- free of charge -->\n@docs/a.md @docs/c.md\n",
        ),
        ("docs/a.md", "@b.md\n"),
        ("docs/b.md", &"word ".repeat(400)),
        ("docs/c.md", "@../CLAUDE.md\n"),
        ("AGENTS.md", "Theirs.\n"),
        ("web/CLAUDE.md", "Web.\n"),
        (
            ".claude/rules/api.md",
            "---\npaths: api/**\n---\nValidate.\n",
        ),
        (".precept/rules.md", "[BRIEF] Be brief.\n"),
    ]);
    sandbox.write(
        sandbox.home.join(".claude/CLAUDE.md"),
        "Mine, everywhere.\n",
    );
    insta::assert_snapshot!(sandbox.run(&["context"]).ok().stdout, @r"
    Claude Code loads
      file                  size    tokens  when
      ~/.claude/CLAUDE.md   18 B    4       at the start
      CLAUDE.md             46 B    5       at the start
      ├─ docs/a.md          6 B     1       at the start
      │  └─ docs/b.md       2.0 KB  500     at the start
      └─ docs/c.md          14 B    3       at the start
      .claude/rules/api.md  32 B    2       on touching api/**
      web/CLAUDE.md         5 B     1       on touching a file in web/
      AGENTS.md             8 B     2       never: CLAUDE.md takes its place

    Every conversation starts with about 513 tokens of instructions.

    Precept adds
      what             tokens  when
      1 standing item  4       every prompt

    One prompt gets at most 2000 tokens of these; `precept list` names them.
    ");
    let report = sandbox.run(&["context", "--format", "json"]).ok().json();
    assert_eq!(report["files"][3]["hops"], 2);
    assert_eq!(report["files"][3]["tokens"], 500);
}

/// The files that load at the start, with this variable set.
fn starting(sandbox: &Sandbox, variable: &str, value: &str) -> Vec<String> {
    let mut command = sandbox.command(crate::support::sandbox::BINARY);
    command
        .args(["context", "--format", "json"])
        .env(variable, value);
    let report = Ran::of(&mut command, "").ok().json();
    let files = report["files"].as_array().unwrap().iter();
    files
        .filter(|file| file["loads"]["when"] == "at_start")
        .map(|file| file["file"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn each_agent_loads_its_own_files() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "a"),
        ("CLAUDE.local.md", "b"),
        ("AGENTS.md", "@docs/more.md"),
        ("docs/more.md", "c"),
        ("web/AGENTS.md", "d"),
        (".github/copilot-instructions.md", "e"),
        (".github/instructions/all.instructions.md", "f"),
        (
            ".github/instructions/ts.instructions.md",
            "---\napplyTo: \"*.ts\"\n---\ng",
        ),
    ]);
    let of = |agent| starting(&sandbox, "PRECEPT_AGENT", agent);
    assert_eq!(of("claude"), ["CLAUDE.md", "CLAUDE.local.md"]);
    assert_eq!(of("codex"), ["AGENTS.md"]);
    assert_eq!(
        of("copilot"),
        [
            ".github/copilot-instructions.md",
            "AGENTS.md",
            "docs/more.md",
            "CLAUDE.md",
            ".github/instructions/all.instructions.md"
        ]
    );
    sandbox.write("AGENTS.override.md", "h");
    assert_eq!(of("codex"), ["AGENTS.override.md"]);
}

#[test]
fn an_old_client_does_not_load_agents_md() {
    let sandbox = Sandbox::new(&[("AGENTS.md", "a")]);
    assert_eq!(
        starting(&sandbox, "AI_AGENT", "claude-code_2-1-240_agent"),
        NONE
    );
    assert_eq!(
        starting(&sandbox, "AI_AGENT", "claude-code_2-1-277_agent"),
        ["AGENTS.md"]
    );
}

#[test]
fn only_the_start_of_auto_memory_is_counted() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write(
        memory_folder(&sandbox).join("MEMORY.md"),
        "- a fact 12\n".repeat(300),
    );
    let report = sandbox.run(&["context", "--format", "json"]).ok().json();
    assert_eq!(report["tokens_at_start"], 600);
    assert_eq!(report["files"][0]["is_cut"], true);
    assert_eq!(
        starting(&sandbox, "CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
        NONE
    );
}
