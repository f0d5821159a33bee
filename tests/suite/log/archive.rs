//! `log archive`, and what becomes of archived entries.

use super::{HEADING, refusal, with_log};
use crate::support::Sandbox;

const ARCHIVE: [&str; 5] = ["log", "archive", "--cutoff", "2026-04-01", "--apply"];
const Q1: &str = "docs/decisions/2026-Q1.md";
const KEPT: &str = "- 2026-04-02 — **ci** — kept.\n";
const APRIL: &str = "- 2026-04-01 — **ci** — on the cutoff.\n";
const MARCH: &str = "- 2026-03-01 — **webhooks** — Stripe retries a webhook for three days.\n  Why: wrapped.\n\n  ```\n  nested\n  ```\n";
const STRUCK: &str = "- ~~2026-02-01~~ — **webhooks** — webhooks go through Zapier.\n";

fn page(entries: &str, teasers: &str) -> String {
    format!(
        "# Shop\n\n- 2026-01-01 — **outside** — not in the log.\n\n### Decisions & Learnings\n\nAn intro line.  \n\n\
         ```\n- 2026-01-05 — **example** — fenced.\n```\n\n{KEPT}{entries}\
         - 2026-13-45 — **odd** — no real date.\n\
         - 2025-Q4 — 4 entries archived → docs/decisions/2025-Q4.md\n{teasers}\n## Commands\n\n- make test"
    )
}

#[test]
fn only_the_entries_move_and_line_endings_are_kept() {
    for ending in ["\n", "\r\n"] {
        let saved = |text: &str| text.replace('\n', ending);
        let before = saved(&page(&format!("{APRIL}{MARCH}{STRUCK}"), ""));
        let sandbox = Sandbox::new(&[("CLAUDE.md", &before)]);

        let preview = sandbox.run(&ARCHIVE[..4]).ok().stdout;
        assert!(preview.contains("-- 2026-04-01") && preview.contains("+- 2026-04-01"));
        assert!(sandbox.read("CLAUDE.md") == before && !sandbox.root.join("docs").exists());

        let teasers = "- 2026-Q2 — **archived** — 1 entry → docs/decisions/2026-Q2.md.\n\
                       - 2026-Q1 — **archived** — 2 entries → docs/decisions/2026-Q1.md.\n";
        for _ in 0..2 {
            sandbox.run(&ARCHIVE).ok();
            assert_eq!(sandbox.read("CLAUDE.md"), saved(&page("", teasers)));
            let archive = sandbox.read(Q1);
            assert!(archive.starts_with("# Archived Decisions & Learnings — 2026-Q1"));
            assert!(archive.ends_with(&saved(&format!("holds.\n\n{MARCH}{STRUCK}"))));
            assert!(
                sandbox
                    .read("docs/decisions/2026-Q2.md")
                    .ends_with(&saved(APRIL))
            );
        }
    }
}

#[test]
fn an_earlier_archive_is_added_to_and_teasers_go_under_historic() {
    let sandbox = with_log(&format!("{KEPT}{MARCH}\n## Historic\n\n---\n"));
    sandbox.write(Q1, "# Mine\n\nNo final newline");
    sandbox.run(&ARCHIVE).ok();
    assert_eq!(
        sandbox.read(Q1),
        format!("# Mine\n\nNo final newline\n\n{MARCH}")
    );
    let teaser = "- 2026-Q1 — **archived** — 1 entry → docs/decisions/2026-Q1.md.";
    assert_eq!(
        sandbox.read("CLAUDE.md"),
        format!("{HEADING}{KEPT}\n## Historic\n\n{teaser}\n\n---\n")
    );
}

#[test]
fn a_run_killed_between_its_writes_is_finished_by_the_next() {
    let before = format!("{HEADING}{KEPT}{MARCH}{STRUCK}");
    let sandbox = Sandbox::new(&[("CLAUDE.md", &before)]);
    sandbox.run(&ARCHIVE).ok();
    let finished = (sandbox.read("CLAUDE.md"), sandbox.read(Q1));
    for finish in [&ARCHIVE[..], &["log", "plan", "--apply"]] {
        sandbox.write(
            ".precept/manifest.json",
            r#"{"audit": {"recent_days": 99999}}"#,
        );
        sandbox.write("CLAUDE.md", &before);
        sandbox.write(".precept.tmp", "half a fi");
        sandbox.run(finish).ok();
        assert_eq!((sandbox.read("CLAUDE.md"), sandbox.read(Q1)), finished);
        assert!(!sandbox.root.join(".precept.tmp").exists());
    }

    sandbox.write(
        "CLAUDE.md",
        before.replace("- 2026-03-01", "- ~~2026-03-01~~"),
    );
    sandbox.run(&ARCHIVE).ok();
    assert_eq!(
        sandbox.read(Q1),
        finished.1.replace("- 2026-03-01", "- ~~2026-03-01~~")
    );
}

#[test]
fn an_archived_entry_is_sent_on_its_topic_until_it_is_struck() {
    let sandbox = with_log(&format!("{MARCH}{STRUCK}"));
    sandbox.run(&ARCHIVE).ok();
    let ask = |session: &str| {
        let fields = serde_json::json!({"session_id": session, "prompt": "why do Stripe webhooks arrive twice?"});
        sandbox.hook("UserPromptSubmit", fields).to_model
    };
    let sent = ask("one");
    assert!(
        sent.contains("2026-03-01") && sent.contains("three days"),
        "{sent}"
    );
    assert!(!sent.contains("Zapier"));

    assert!(
        sandbox
            .run(&["log", "strike", "stripe"])
            .ok()
            .stdout
            .contains(Q1)
    );
    assert_eq!(ask("two"), "");
}

#[test]
fn entries_are_not_moved_to_where_they_would_be_lost() {
    let sandbox = with_log(MARCH);
    sandbox.write(".gitignore", "docs/\n");
    assert!(refusal(&sandbox, &ARCHIVE).contains("git ignores docs/decisions/2026-Q1.md"));

    sandbox.write(".gitignore", "");
    sandbox.write(Q1, "```\nnever closed\n");
    assert!(refusal(&sandbox, &ARCHIVE).contains("never closed"));

    sandbox.write(Q1, STRUCK);
    sandbox.commit("archive");
    sandbox.git(&["sparse-checkout", "set", "--sparse-index", "src"]);
    assert!(refusal(&sandbox, &ARCHIVE).contains("sparse checkout"));
}

#[test]
fn a_read_only_log_is_not_copied_to_an_archive() {
    let sandbox = with_log(MARCH);
    let file = sandbox.root.join("CLAUDE.md");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    assert!(refusal(&sandbox, &ARCHIVE).contains("read-only"));
    assert!(!sandbox.root.join("docs").exists());
}

#[cfg(unix)]
#[test]
fn an_archive_outside_the_project_is_neither_written_nor_read() {
    let sandbox = with_log(APRIL);
    sandbox.write(sandbox.home.join("decisions/2026-Q1.md"), MARCH);
    std::os::unix::fs::symlink(&sandbox.home, sandbox.root.join("docs")).unwrap();
    assert!(refusal(&sandbox, &ARCHIVE).contains("out of the project"));
    assert_eq!(
        sandbox
            .prompt("why do Stripe webhooks arrive twice?")
            .to_model,
        ""
    );
}

#[test]
fn no_log_or_a_bad_cutoff_is_an_error() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", "# Shop\n")]);
    assert!(refusal(&sandbox, &ARCHIVE).contains("precept log init"));
    assert!(refusal(&sandbox, &["log", "archive", "--cutoff", "2026-02-30"]).contains("real date"));
}

#[test]
fn an_entry_logged_again_after_its_archived_copy_was_struck_is_kept() {
    let sandbox = with_log(MARCH);
    let struck = MARCH.replace("2026-03-01", "~~2026-03-01~~");
    sandbox.write(Q1, &struck);
    sandbox.run(&ARCHIVE).ok();
    assert_eq!(sandbox.read(Q1), struck + MARCH);
}

#[test]
fn links_lead_where_they_led_and_an_interrupted_run_doubles_nothing() {
    let entry = "- 2026-02-01 — **queue** — see [the note](docs/queue.md).\n";
    let sandbox = with_log(entry);
    for _ in 0..2 {
        sandbox.write("CLAUDE.md", format!("{HEADING}{entry}"));
        sandbox.run(&ARCHIVE).ok();
        let archive = sandbox.read(Q1);
        assert!(
            archive
                .ends_with("holds.\n\n- 2026-02-01 — **queue** — see [the note](../queue.md).\n"),
            "{archive}"
        );
    }
}
