use serde_json::json;

use crate::ledger::decide;
use crate::support::Sandbox;

#[test]
fn an_empty_project_gets_a_page_that_says_what_to_do() {
    let sandbox = Sandbox::without_git(&[("mine.html", "<p>mine</p>")]);
    for _ in 0..2 {
        sandbox.run(&["report"]).ok();
    }
    let page = sandbox.read("precept-report.html");
    assert!(page.contains("No history yet") && page.contains("No decisions yet"));
    assert_eq!(sandbox.run(&["report", "-o", "mine.html"]).code, 2);
    assert_eq!(sandbox.read("mine.html"), "<p>mine</p>");
}

#[test]
fn the_page_has_every_section_and_users_text_stays_text() {
    let markup = "</style><script src=\"//a\">";
    let sandbox = Sandbox::new(&[
        (
            ".precept/rules.md",
            "[STASH] No stash.\n  Forbid: git stash\n",
        ),
        ("CLAUDE.md", "The entry point is `src/gone.rs`.\n"),
        ("src/gone.rs", ""),
        ("src/kept.rs", ""),
    ]);
    sandbox.commit("Start");
    sandbox.git(&["rm", "-q", "src/gone.rs"]);
    sandbox.commit("Remove");
    decide(&sandbox, &["Use Redux"]);
    decide(
        &sandbox,
        &[
            &format!("Use Zustand {markup}"),
            "--reason",
            markup,
            "--supersedes",
            "use_redux",
        ],
    );
    sandbox.before_tool("Bash", json!({"command": "git stash"}));
    sandbox.run(&["report", "-o", "out/r.html"]).ok();
    let page = sandbox.read("out/r.html");
    for part in [
        "CLAUDE.md",
        "[STASH]",
        "<dt>Before</dt><dd>Use Redux",
        "stale-path",
        "&lt;script src=&quot;",
        "default-src 'none'",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("url(") && !page.contains("href"));
}

#[test]
fn the_page_shows_misfires_and_which_directives_are_checked() {
    let sandbox = Sandbox::new(&[
        (
            ".precept/rules.md",
            "[STASH] No stash here.\n  Forbid: git stash\n  Enforce: confirm\n",
        ),
        (
            "CLAUDE.md",
            "- Never run `terraform apply`.\n- Always write clear names.\n",
        ),
    ]);
    for command in [
        "git stash",
        "git stash",
        "git stash -u",
        "git stash -u",
        "terraform apply",
    ] {
        sandbox.before_tool("Bash", json!({"command": command}));
        sandbox.prompt("go on");
    }
    let report = sandbox
        .run(&["report", "-o", "r.html", "--format", "json"])
        .json();
    let rules = report["rules"].as_array().unwrap().iter();
    let rules = Vec::from_iter(
        rules.map(|own| json!([own["id"], own["stops"], own["overrides"], own["misfires"]])),
    );
    assert_eq!(
        rules,
        [
            json!(["[STASH]", 2, 2, true]),
            json!(["[CLAUDE.md:1]", 1, 0, false])
        ]
    );
    let page = sandbox.read("r.html");
    for part in [
        "No stash here.",
        "misfires",
        "1 of 2",
        "Always write clear names.",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("everything"));
}
