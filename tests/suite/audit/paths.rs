use super::*;

#[test]
fn a_deleted_file_is_reported_though_the_committed_text_names_it() {
    let found = findings(&with_a_deleted_file());
    assert_eq!(found.len(), 1, "{found:#?}");
    let fields = ["check", "file", "subject"].map(|key| found[0][key].as_str().unwrap());
    assert_eq!(fields, ["stale-path", "CLAUDE.md", "src/parser.rs"]);
    assert_eq!(found[0]["line"], 3);
}

#[test]
fn examples_history_and_outside_paths_are_left_alone() {
    let text = "# App\n\
        - Name tests like `tests/test_foo.py`, e.g. `src/orders.rs`.\n\
        - We removed `src/old.rs`; ~~see `src/old.rs`~~.\n\
        - Never recreate `src/old.rs`.\n\
        - Logs go to `logs/app.log`; the key is in `.env` and `~/.app/key.json`.\n\
        - Branches are `feature/*`; the route is `/api/users`; Node.js serves it.\n\
        - `handlers/user.rs` and `user.rs` and `handlers/user` hold the handler.\n\
        - Create `src/plugin.rs` first.\n\
        - `src/` - Next.js app\n- `scripts/`: uses\n- `sql.js` - the database\n\n\
        ```sh\ncd /tmp/other && python scripts/run.py\n```\n\n```rust\n// src/sample.rs\n```\n\
        ## Roadmap\n- `src/billing.rs`\n";
    let sandbox = committed(&[
        ("src/old.rs", "fn old() {}\n"),
        ("src/handlers/user.rs", ""),
        ("scripts/keep.py", ""),
        (".gitignore", "logs/\n.env\n"),
    ]);
    remove(&sandbox, "src/old.rs");
    sandbox.write("CLAUDE.md", text);
    sandbox.commit("describe");
    assert_eq!(subjects(&sandbox, "stale"), NONE);
}

#[test]
fn plain_statements_are_judged_without_history() {
    let text = "The entry point is `src/app.py`. See [the guide](docs/guide.md#top).\n\n\
        ```sh\npython scripts/seed.py\n```\n";
    let sandbox = Sandbox::without_git(&[
        ("CLAUDE.md", text),
        ("src/lib.py", ""),
        ("scripts/x.py", ""),
    ]);
    assert_eq!(
        subjects(&sandbox, "stale"),
        ["src/app.py", "docs/guide.md", "scripts/seed.py"]
    );
}

#[test]
fn a_file_that_the_program_makes_is_not_missing() {
    let sandbox = committed(&[
        ("CLAUDE.md", "State is in `conf/state.json`.\n"),
        ("conf/main.py", "open(folder / 'state.json')\n"),
    ]);
    assert_eq!(subjects(&sandbox, "stale"), NONE);
}

#[test]
fn an_example_that_was_true_when_written_is_reported_in_any_language() {
    let text = "Follow a model such as `src/a.rs`.\n\n例えば `src/b.rs` を参照。\n";
    let sandbox = committed(&[
        ("CLAUDE.md", text),
        ("src/a.rs", "a"),
        ("src/b.rs", "b"),
        ("main.rs", ""),
    ]);
    remove(&sandbox, "src");
    assert_eq!(subjects(&sandbox, "stale"), ["src/a.rs", "src/b.rs"]);
}

#[test]
fn a_moved_folder_is_one_cause_and_the_fix_converges() {
    let text = "\u{feff}# App\r\n\r\n- `src/a.rs:3` and `./src/b.rs`\r\n- [code](src/)\r\n\r\nAgain, src/a.rs.\r\n";
    let sandbox = committed(&[
        ("CLAUDE.md", text),
        ("src/a.rs", "fn a() {}"),
        ("src/b.rs", "fn b() {}"),
    ]);
    rename(&sandbox, "src", "engine/src");
    assert_eq!(
        subjects(&sandbox, "stale"),
        ["src/a.rs", "./src/b.rs", "src/"]
    );
    let remedies = fields(&sandbox, "stale", "remedy");
    assert!(
        remedies
            .iter()
            .all(|one| one.starts_with("`src` moved to `engine/src`")),
        "{remedies:?}"
    );

    let ran = sandbox.run(&["audit", "--fix"]).ok();

    assert_eq!(ran.stdout.matches("Fixed").count(), 4, "{}", ran.stdout);
    assert_eq!(
        sandbox.read("CLAUDE.md"),
        text.replace("src/", "engine/src/")
    );
    assert!(
        !sandbox
            .run(&["audit", "--fix"])
            .ok()
            .stdout
            .contains("Fixed")
    );
}

#[test]
fn a_file_is_followed_through_edits_renames_and_the_work_tree() {
    let code = "fn one() {}\nfn two() {}\nfn three() {}\n";
    let sandbox = committed(&[("CLAUDE.md", "See `src/a.rs`.\n"), ("src/a.rs", code)]);
    sandbox.git(&["mv", "src/a.rs", "src/b.rs"]);
    sandbox.write("src/b.rs", format!("{code}fn four() {{}}\n"));
    sandbox.commit("rename");
    assert_eq!(
        messages(&sandbox, "stale"),
        ["`src/a.rs` is now `src/b.rs`"]
    );
    std::fs::rename(sandbox.root.join("src/b.rs"), sandbox.root.join("src/c.rs")).unwrap();
    assert_eq!(
        messages(&sandbox, "stale"),
        ["`src/a.rs` is now `src/c.rs`"]
    );
}

#[test]
fn a_repair_counts_from_where_the_mention_does() {
    let text = "[Notes](../web/my%20notes.md)\n\n```sh\ncd web && node tools/seed.js\n```\n";
    let sandbox = committed(&[
        (".claude/CLAUDE.md", text),
        ("web/my notes.md", "Notes.\n"),
        ("web/tools/seed.js", "seed();\n"),
    ]);
    rename(&sandbox, "web/my notes.md", "docs/notes.md");
    rename(&sandbox, "web/tools/seed.js", "web/db/seed.js");
    sandbox.run(&["audit", "--fix"]).ok();
    let mended = "[Notes](../docs/notes.md)\n\n```sh\ncd web && node db/seed.js\n```\n";
    assert_eq!(sandbox.read(".claude/CLAUDE.md"), mended);
}

#[test]
fn an_uncertain_move_is_not_fixed() {
    let text = "See `src/a.rs`.\n";
    let sandbox = committed(&[("CLAUDE.md", text), ("src/a.rs", "fn same() {}\n")]);
    sandbox.write("one/a.rs", "fn same() {}\n");
    sandbox.write("two/a.rs", "fn same() {}\n");
    sandbox.git(&["add", "-A"]);
    remove(&sandbox, "src");
    assert_eq!(sandbox.run(&["audit", "--fix"]).code, 1);
    assert_eq!(sandbox.read("CLAUDE.md"), text);
}

#[test]
fn a_drawn_tree_reports_the_folder_and_not_its_files() {
    let text = "```\nshop/\n├── api/\n│   ├── a.py\n│   ├── b.py\n│   └── invented.py\n├── web/\n│   └── c.ts\n\
        └── next/   # planned\n```\n\n```\n~/.shop/\n├── api/\n└── d.py\n```\n";
    let sandbox = committed(&[
        ("CLAUDE.md", text),
        ("api/a.py", ""),
        ("api/b.py", ""),
        ("web/c.ts", ""),
    ]);
    remove(&sandbox, "web");
    assert_eq!(subjects(&sandbox, "stale"), ["invented.py", "web/"]);
}

#[test]
fn nested_files_count_from_their_own_folder() {
    let sandbox = committed(&[
        ("web/CLAUDE.md", "See `src/app.ts` and `src/old.ts`.\n"),
        ("web/src/app.ts", "app"),
        ("web/src/old.ts", "export const old = 1;"),
    ]);
    rename(&sandbox, "web/src/old.ts", "web/lib/old.ts");
    sandbox.run(&["audit", "--fix"]).ok();
    assert_eq!(
        sandbox.read("web/CLAUDE.md"),
        "See `src/app.ts` and `lib/old.ts`.\n"
    );
}

#[test]
fn imports_are_judged_as_the_client_resolves_them() {
    let text = "@docs/style.md @../docs/gone.md\nAsk @alice about @types/node and @~/mine.md.\n";
    let sandbox = committed(&[(".claude/CLAUDE.md", text), ("docs/style.md", "Tabs.\n")]);
    assert_eq!(
        subjects(&sandbox, "stale"),
        ["docs/style.md", "../docs/gone.md"]
    );
    sandbox.run(&["audit", "--fix"]);
    assert!(
        sandbox
            .read(".claude/CLAUDE.md")
            .starts_with("@../docs/style.md @../docs/gone.md")
    );
    assert_eq!(subjects(&sandbox, "stale-import"), ["../docs/gone.md"]);
}

#[test]
fn a_skip_silences_a_check_or_one_subject() {
    let sandbox = Sandbox::new(&[("src/main.rs", "")]);
    let with = |skip: &str| {
        sandbox.write(
            "CLAUDE.md",
            format!("See `src/a.rs` and `src/b.rs`.\n\n{skip}\n"),
        );
        subjects(&sandbox, "stale")
    };
    assert_eq!(with("<!-- audit-skip: layout, stale-path -->"), NONE);
    assert_eq!(
        with("<!-- AUDIT-SKIP: stale-path src/a.rs -->"),
        ["src/b.rs"]
    );
    assert_eq!(with("<!-- audit-skip: stale-path:src/*.rs -->"), NONE);
    assert_eq!(with("```\n<!-- audit-skip: stale-path -->\n```").len(), 2);
}

#[test]
fn a_sentence_about_a_move_is_never_rewritten() {
    let sandbox = committed(&[("src/a/y.ts", "export const y = 1\n"), ("src/a/k.ts", "k")]);
    rename(&sandbox, "src/a/y.ts", "src/b/y.ts");
    for line in [
        "`src/a/y.ts` is now `src/b/y.ts`.",
        "| `src/a/y.ts` | `src/b/y.ts` |",
        "`src/a/y.ts` lives under `src/b/` these days.",
        "`src/a/y.ts` wurde nach `b/y.ts` verschoben.",
    ] {
        sandbox.write("CLAUDE.md", line);
        assert_eq!(subjects(&sandbox, "stale"), NONE, "{line}");
    }
    let line = "`src/a/y.ts` wurde verschoben.";
    sandbox.write("CLAUDE.md", line);
    sandbox.run(&["audit", "--fix"]);
    assert_eq!(sandbox.read("CLAUDE.md"), line);
}

#[test]
fn a_folder_needs_no_slash_but_a_branch_or_package_is_none() {
    let text = "The proxy is in `pkg/runner/proxy`. Errors are in `pkg/errors`.\n\n\
        Work in `docs/typo`, a branch. We like `pkg/other`.\n\n```sh\ncd web && ls\n```\n";
    let sandbox = committed(&[
        ("CLAUDE.md", text),
        (
            "pkg/runner/a.go",
            "import \"github.com/pkg/errors\"\nvar name = \"proxy\"",
        ),
        ("docs/a.md", ""),
        ("web/a.ts", "a"),
    ]);
    remove(&sandbox, "web");
    assert_eq!(subjects(&sandbox, "stale"), ["pkg/runner/proxy", "web"]);
}

#[test]
fn an_import_that_the_client_misreads_is_reported() {
    let sandbox = Sandbox::new(&[
        ("docs/a.md", "x"),
        ("docs/Team Notes.md", "x"),
        ("設計.md", "x"),
    ]);
    let with = |line: &str| {
        sandbox.write("CLAUDE.md", line);
        subjects(&sandbox, "stale")
    };
    assert_eq!(with("@docs/Team Notes.md"), ["docs/Team Notes.md"]);
    assert_eq!(with("@設計.md"), ["設計.md"]);
    for line in [
        "Follow (@docs/a.md).",
        "詳細は @docs/a.md。",
        "詳細は@docs/a.md",
    ] {
        assert_eq!(with(line), ["docs/a.md"], "{line}");
    }
    for line in [
        "@docs/Team\\ Notes.md",
        "(see @docs/a.md)",
        "`@docs/a.md`",
        "Ask @ann about docs/a.md",
        "@docs/a.md (@docs/a.md)",
    ] {
        assert_eq!(with(line), NONE, "{line}");
    }
}

#[test]
fn a_python_module_is_a_file_or_a_package() {
    let text = "```sh\npython -m tools.seed\npython -m tools.web\npython -m http.server\n```\n";
    let sandbox = committed(&[
        ("CLAUDE.md", text),
        ("tools/seed.py", "seed()"),
        ("tools/web/__main__.py", ""),
    ]);
    rename(&sandbox, "tools/seed.py", "tools/load.py");
    sandbox.run(&["audit", "--fix"]);
    assert_eq!(
        messages(&sandbox, "stale"),
        ["`tools.seed` is now `tools/load.py`"]
    );
}

#[test]
fn a_name_in_a_drawn_tree_may_start_with_a_plus() {
    let text = "```\nweb/\n├── a.ts\n├── b.ts\n└── +page.ts\n```\n";
    let sandbox = committed(&[
        ("CLAUDE.md", text),
        ("web/a.ts", ""),
        ("web/b.ts", ""),
        ("web/+page.ts", ""),
    ]);
    assert_eq!(subjects(&sandbox, "stale"), NONE);
}

#[test]
fn a_glob_of_ignored_files_passes() {
    let sandbox = committed(&[("CLAUDE.md", "Ship `app/*.jar`.\n"), ("app/a.jar", "a")]);
    sandbox.write(".gitignore", "app/*.jar\n");
    remove(&sandbox, "app");
    assert_eq!(subjects(&sandbox, "stale"), NONE);
}
