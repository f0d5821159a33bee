use serde_json::json;

use super::decide;
use crate::support::Sandbox;

#[test]
fn the_brief_has_areas_decisions_commits_and_uncommitted_work() {
    let sandbox = Sandbox::new(&[
        (".precept/domains/billing.md", "- Round per line."),
        (".precept/domains/kubernetes.md", "- Set limits."),
        ("src/tax/rates.rs", "a\nb\n"),
    ]);
    decide(
        &sandbox,
        &[
            "Use cents",
            "--rejected",
            "float",
            "--reason",
            "Node.js 22 rounds",
        ],
    );
    sandbox.commit("Add rates");
    sandbox.write("src/tax/rates.rs", "a\nc\nd\n");
    sandbox.commit("Change a rate");
    sandbox.write("naïve note.txt", "");
    sandbox.hook(
        "UserPromptSubmit",
        json!({"prompt": "kubernetes", "session_id": "older"}),
    );
    sandbox.prompt("fix the billing");
    let brief = sandbox.run(&["compact", "-s", "1", "--plain"]).ok().stdout;
    for part in [
        "on branch main",
        "last 1 conversation: billing (1)\n",
        "src/tax/",
        "Use cents. Rejected: float. Why: Node.js 22 rounds.",
        "Add rates",
        "src/tax/rates.rs | +2 -1",
        "?? naïve note.txt",
    ] {
        assert!(brief.contains(part), "{part}\n{brief}");
    }
    assert!(sandbox.run(&["compact"]).stdout.contains("kubernetes (1)"));
}

#[test]
fn the_brief_is_bounded_and_says_what_it_left_out() {
    let sandbox = Sandbox::new(&[]);
    for number in 0..300 {
        let decision = json!({"decision": format!("Choice {number} {}", "long ".repeat(200)), "reason": "why ".repeat(500)});
        sandbox.write(
            format!(".precept/decisions/d{number}.json"),
            decision.to_string(),
        );
    }
    sandbox.commit(&"subject ".repeat(500));
    (0..100).for_each(|number| sandbox.write(format!("{number}.txt"), ""));
    let brief = sandbox.run(&["compact"]).ok().stdout;
    assert!(
        brief.len() < 10_000
            && brief.contains("more: `precept decide:list`")
            && brief.contains("and 85 more"),
        "{brief}"
    );
}

#[test]
fn it_works_without_git_commits_or_a_store() {
    for sandbox in [Sandbox::without_git(&[]), Sandbox::new(&[])] {
        assert_eq!(
            sandbox.run(&["compact", "--format", "json"]).ok().json()["commits"],
            json!([])
        );
    }
}

#[test]
fn only_an_earlier_brief_is_overwritten() {
    let sandbox = Sandbox::new(&[("README.md", "mine")]);
    for _ in 0..2 {
        sandbox.run(&["compact", "-o", "notes/handoff.md"]).ok();
    }
    assert_eq!(sandbox.run(&["compact", "-o", "README.md"]).code, 2);
    assert_eq!(sandbox.read("README.md"), "mine");
    sandbox.run(&["compact", "-o", "README.md", "--force"]).ok();
    assert!(
        sandbox
            .read("README.md")
            .starts_with("# Handoff: my project")
    );
}

#[test]
fn a_brief_is_renewed_and_keeps_whatever_was_added_to_it() {
    let sandbox = Sandbox::new(&[
        (".precept/domains/billing.md", "- Round."),
        (".gitignore", "H.md"),
    ]);
    decide(&sandbox, &["Use pip"]);
    sandbox.commit("First");
    sandbox.write("draft.txt", "");
    sandbox.run(&["compact", "-o", "H.md"]).ok();
    let fresh = sandbox.read("H.md");
    sandbox.run(&["compact", "-o", "H.md"]).ok();
    assert_eq!(sandbox.read("H.md"), fresh);

    let notes = [
        "Read me first.",
        "- ask about pip (tomorrow)",
        "    make test",
        "Loose words at the end.",
        "## Next\n\n```\n## Decisions\n\n\nNone.\n```",
    ];
    let edited = fresh
        .replace("main.\n", &format!("main.\n\n{}\n", notes[0]))
        .replace("(dec_use_pip)\n", &format!("(dec_use_pip)\n{}\n", notes[1]))
        .replace("draft.txt\n", &format!("draft.txt\n{}\n", notes[2]));
    sandbox.write(
        "H.md",
        format!("\u{feff}{edited}\n{}\n\n{}\n", notes[3], notes[4]).replace('\n', "\r\n"),
    );
    sandbox.run(&["decide:remove", "use_pip"]).ok();
    sandbox.commit("Second");
    sandbox.git(&["commit", "-q", "--allow-empty", "-m", "Third"]);
    for said in ["Half done", "All done", "All done"] {
        sandbox
            .run(&["compact", "-o", "H.md", "--notes", said])
            .ok();
    }
    let brief = sandbox.read("H.md");
    for part in notes.iter().chain(&[
        "Third",
        "First",
        "Written",
        "Half done",
        "All done",
        "\nbilling\n",
    ]) {
        assert_eq!(brief.matches(part).count(), 1, "{part}\n{brief}");
    }
    assert!(
        !brief.contains("Use pip") && !brief.contains("draft.txt"),
        "{brief}"
    );
    assert_eq!(
        sandbox
            .run(&["compact", "-o", "H.md", "--format", "json"])
            .code,
        2
    );
}

#[test]
fn handoff_writes_in_the_store_and_nowhere_else() {
    let sandbox = Sandbox::new(&[("main.py", "# Handoff: mine")]);
    assert!(
        sandbox
            .run(&["handoff", "--notes", "- Next: tests"])
            .ok()
            .stdout
            .ends_with("## Where things stand\n\n- Next: tests\n")
    );
    assert!(!sandbox.root.join(".precept").exists());
    sandbox
        .run(&["handoff", "--save", "--notes", "Half done"])
        .ok();
    assert!(sandbox.read(".precept/handoff.md").contains("Half done"));
    assert_eq!(sandbox.run(&["handoff", "-o", "main.py"]).code, 2);
    #[cfg(unix)]
    {
        let file = sandbox.root.join(".precept/handoff.md");
        std::fs::remove_file(&file).unwrap();
        std::os::unix::fs::symlink("../main.py", file).unwrap();
        assert_eq!(sandbox.run(&["handoff", "--save"]).code, 2);
    }
    assert_eq!(sandbox.read("main.py"), "# Handoff: mine");
}
