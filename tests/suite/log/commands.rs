//! `log init`, `add`, `strike` and `promote`.

use serde_json::json;

use super::{HEADING, days_ago, refusal, utf16, with_log};
use crate::support::sandbox::BINARY;
use crate::support::{Ran, Sandbox};

const QUEUE: &str = "- 2026-05-02 — **queue** — jobs run on NATS. Why: replay.\n";
const CRON: &str = "- 2026-04-20 — **queue** — reports run on cron.\n";
const OAUTH: &str = "- 2026-04-01 — **oauth** — tokens never enter the queue.\n";

#[test]
fn init_appends_once_and_keeps_the_rest() {
    let sandbox = Sandbox::new(&[(".claude/CLAUDE.md", "# Shop\r\n\r\n- no final newline")]);
    sandbox.run(&["log", "init"]).ok();
    let text = sandbox.read(".claude/CLAUDE.md");
    assert!(text.starts_with("# Shop\r\n\r\n- no final newline\r\n\r\n## Decisions & Learnings"));
    assert!(text.ends_with("\r\n\r\n## Historic\r\n"));

    let again = sandbox.run(&["log", "init", "--format", "json"]).ok();
    assert_eq!(
        again.json(),
        json!({"file": ".claude/CLAUDE.md", "created": false})
    );
    assert_eq!(sandbox.read(".claude/CLAUDE.md"), text);
    assert!(!sandbox.root.join("CLAUDE.md").exists());
}

#[test]
fn a_fence_that_would_hide_the_log_is_named() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", "# Shop\n\n```sh\nmake\n")]);
    assert!(refusal(&sandbox, &["log", "init"]).contains("line 3 is never closed"));
}

#[test]
fn add_starts_a_log_without_git_and_never_doubles() {
    let sandbox = Sandbox::without_git(&[]);
    let add = [
        "log",
        "add",
        "Build Tools",
        "use `make`\n$(not)  run",
        "--why",
        "CI does",
        "--see",
        "docs/a.md",
    ];
    sandbox.run(&add).ok();
    assert!(
        sandbox
            .run(&add)
            .ok()
            .stdout
            .starts_with("Already in CLAUDE.md")
    );
    sandbox
        .run(&["log", "add", "--tag", "認証", "トークンを使う"])
        .ok();
    let today = days_ago(0);
    assert!(sandbox.read("CLAUDE.md").ends_with(&format!(
        "characters.\n\n- {today} — **認証** — トークンを使う\n\
         - {today} — **build-tools** — use `make` $(not) run. Why: CI does. [see → docs/a.md]\n\n## Historic\n"
    )));
}

#[test]
fn add_keeps_the_order_and_the_margin_of_the_log() {
    let new = "- 2026-04-25 — **a** — b\n";
    let indented = |line: &str| format!("  {line}");
    for (before, after) in [
        (format!("{QUEUE}{CRON}"), format!("{QUEUE}{new}{CRON}")),
        (
            format!("{OAUTH}{CRON}\n---\n"),
            format!("{OAUTH}{CRON}{new}\n---\n"),
        ),
        (QUEUE.trim_end().to_owned(), format!("{QUEUE}{new}")),
        (indented(CRON), indented(new) + &indented(CRON)),
        (
            "Intro.\n\n---\n".to_owned(),
            format!("Intro.\n\n{new}\n---\n"),
        ),
        (
            "### Recent\n### Historic\n".to_owned(),
            format!("### Recent\n\n{new}### Historic\n"),
        ),
    ] {
        let sandbox = with_log(&before);
        sandbox
            .run(&["log", "add", "a", "b", "--date", "2026-04-25"])
            .ok();
        assert_eq!(sandbox.read("CLAUDE.md"), format!("{HEADING}{after}"));
    }
}

#[test]
fn add_keeps_the_form_in_which_the_file_was_saved() {
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| utf16(&text.replace('\n', "\r\n")),
        |text| format!("# Mixed\n{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
    ];
    for saved in forms {
        let sandbox = Sandbox::new(&[]);
        sandbox.write("CLAUDE.md", saved(&format!("{HEADING}{CRON}")));
        sandbox
            .run(&[
                "log",
                "add",
                "queue",
                "jobs run on NATS",
                "--why",
                "replay",
                "--date",
                "2026-05-02",
            ])
            .ok();
        let bytes = std::fs::read(sandbox.root.join("CLAUDE.md")).unwrap();
        assert_eq!(bytes, saved(&format!("{HEADING}{QUEUE}{CRON}")));
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = with_log(QUEUE);
    let (long, home) = (
        "x".repeat(201),
        format!("the SDK is in {}/sdk", sandbox.home.display()),
    );
    let token = format!("deploy with ghp_{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");
    for (arguments, cause) in [
        (&["no tag"][..], "needs a tag"),
        (&["!!", "text"], "the tag must be"),
        (&["a", " \n"], "no text"),
        (&["a", &long], "201 characters"),
        (&["a", "b", "--date", "2026-02-30"], "real date"),
        (&["a", "b", "--date", "2126-01-01"], "in the future"),
        (&["a", &home], "--local"),
        (&["a", &token], "looks like"),
        (&["a", "b", "--file", "../CLAUDE.md"], "outside the project"),
    ] {
        let said = refusal(&sandbox, &[&["log", "add"], arguments].concat());
        assert!(said.contains(cause), "{said}");
    }
    sandbox.write("CLAUDE.md", b"## Decisions & Learnings\ncaf\xe9\n");
    assert!(
        refusal(&sandbox, &["log", "add", "a", "b"]).contains("CLAUDE.md:2: this is not UTF-8")
    );
    sandbox.write("CLAUDE.md", "x".repeat(9 << 20));
    assert!(refusal(&sandbox, &["log", "add", "a", "b"]).contains("limit of 8 MiB"));
}

#[test]
fn the_log_that_loads_here_is_the_one_changed() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", "@docs/notes.md\n"),
        ("docs/notes.md", HEADING),
        ("api/CLAUDE.md", HEADING),
        ("web/index.ts", ""),
    ]);
    for (folder, file) in [("api", "api/CLAUDE.md"), ("web", "docs/notes.md")] {
        let mut command = sandbox.command(BINARY);
        command.current_dir(sandbox.root.join(folder));
        Ran::of(command.args(["log", "add", folder, "text"]), "").ok();
        assert!(sandbox.read(file).contains(&format!("**{folder}**")));
    }
}

#[test]
fn a_local_entry_stays_out_of_git_the_archive_and_the_ledger() {
    let sandbox = Sandbox::new(&[("AGENTS.md", "# Shop\n")]);
    sandbox.commit("start");
    for text in ["the port is 5433", "the shell is fish"] {
        sandbox
            .run(&["log", "add", "env", text, "--local", "--date", "2020-01-01"])
            .ok();
    }
    let local = sandbox.read("CLAUDE.local.md");
    assert!(local.starts_with("@AGENTS.md\n\n## Decisions") && local.contains("5433"));
    assert_eq!(
        sandbox
            .read(".git/info/exclude")
            .matches("CLAUDE.local.md")
            .count(),
        1
    );
    assert!(refusal(&sandbox, &["log", "archive", "--local", "--apply"]).contains("yours alone"));
    assert!(refusal(&sandbox, &["log", "promote", "port", "--local"]).contains("yours alone"));
    sandbox.write(
        sandbox.home.join(".precept/manifest.json"),
        r#"{"audit": {"archive_min_entries": 1}}"#,
    );
    sandbox.run(&["log", "plan", "--local", "--apply"]).ok();
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");

    sandbox.git(&["add", "-f", "CLAUDE.local.md"]);
    assert!(refusal(&sandbox, &["log", "add", "a", "b", "--local"]).contains("git rm --cached"));
}

#[cfg(unix)]
#[test]
fn a_link_is_kept_inside_the_project_and_refused_outside() {
    let sandbox = Sandbox::new(&[("AGENTS.md", HEADING)]);
    let link = sandbox.root.join("CLAUDE.md");
    std::os::unix::fs::symlink("AGENTS.md", &link).unwrap();
    sandbox.run(&["log", "add", "a", "b"]).ok();
    assert!(link.is_symlink() && sandbox.read("AGENTS.md").contains("**a**"));

    sandbox.write(sandbox.home.join("notes.md"), HEADING);
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(sandbox.home.join("notes.md"), &link).unwrap();
    assert!(refusal(&sandbox, &["log", "add", "a", "b"]).contains("out of the project"));
}

#[test]
fn strike_needs_one_match_and_can_log_what_holds_now() {
    let sandbox = with_log(&format!("{QUEUE}{CRON}  - nightly\n{OAUTH}"));
    let said = refusal(&sandbox, &["log", "strike", "queue"]);
    assert!(
        said.contains("2 entries match") && said.contains("CLAUDE.md:4"),
        "{said}"
    );
    assert!(refusal(&sandbox, &["log", "strike", "kafka"]).contains("no entry matches"));
    refusal(
        &sandbox,
        &["log", "strike", "cron", "--instead", &"x".repeat(300)],
    );

    sandbox
        .run(&[
            "log",
            "strike",
            "queue",
            "CRON",
            "--instead",
            "reports are jobs",
            "--why",
            "one system",
        ])
        .ok();

    let expected = format!(
        "{HEADING}- {} — **queue** — reports are jobs. Why: one system.\n{QUEUE}\
         - ~~2026-04-20 — **queue** — reports run on cron.~~\n  - nightly\n{OAUTH}",
        days_ago(0)
    );
    assert_eq!(sandbox.read("CLAUDE.md"), expected);
    assert!(refusal(&sandbox, &["log", "strike", "cron"]).contains("struck already"));

    let all = sandbox
        .run(&["log", "strike", "--all", "queue", "--format", "json"])
        .ok();
    assert_eq!(all.json()["struck"].as_array().unwrap().len(), 2);
    assert!(sandbox.read("CLAUDE.md").ends_with(OAUTH));
    sandbox.run(&["log", "strike", "--line", "7"]).ok();
    assert!(sandbox.read("CLAUDE.md").ends_with("queue.~~\n"));
}

#[test]
fn promote_moves_an_entry_to_the_ledger_once() {
    let sandbox = with_log(&format!("{QUEUE}{OAUTH}"));
    let promote = [
        "log",
        "promote",
        "nats",
        "--rejected",
        "Kafka, SQS",
        "--format",
        "json",
    ];
    let decision = sandbox.run(&promote).ok().json();
    assert_eq!(
        decision,
        json!({
            "id": "dec_jobs_run_on_nats", "decision": "jobs run on NATS", "rejected": ["Kafka", "SQS"],
            "reason": "replay.", "constraints": [], "tags": ["queue"], "date": "2026-05-02", "status": "active",
        })
    );
    assert_eq!(sandbox.read("CLAUDE.md"), format!("{HEADING}{OAUTH}"));
    assert!(
        sandbox
            .prompt("should jobs go to Kafka?")
            .to_model
            .contains("jobs run on NATS")
    );

    // As a run that was killed before its second write leaves it.
    sandbox.write("CLAUDE.md", format!("{HEADING}{QUEUE}{OAUTH}"));
    assert_eq!(sandbox.run(&promote).ok().json(), decision);
    assert_eq!(
        sandbox
            .root
            .join(".precept/decisions")
            .read_dir()
            .unwrap()
            .count(),
        1
    );
    assert_eq!(sandbox.read("CLAUDE.md"), format!("{HEADING}{OAUTH}"));
}

#[test]
fn a_generated_file_is_left_alone_and_the_refusal_names_a_way_that_works() {
    let generated = format!("<!-- Generated by Ruler -->\n\n{}", super::HEADING);
    let sandbox = Sandbox::new(&[("CLAUDE.md", &generated)]);
    let said = super::refusal(&sandbox, &["log", "add", "ci", "one"]);
    let other = ".claude/rules/learnings.md";
    assert!(
        said.contains("Generated by Ruler") && said.contains(other),
        "{said}"
    );
    sandbox
        .run(&["log", "add", "ci", "one", "--file", other])
        .ok();
    sandbox.run(&["log", "add", "ci", "two"]).ok();
    assert!(sandbox.read(other).contains("— two"));
    assert_eq!(sandbox.read("CLAUDE.md"), generated);
}

#[cfg(unix)]
#[test]
fn a_hard_link_and_the_owner_are_kept() {
    use std::os::unix::fs::{MetadataExt, chown};
    let sandbox =
        super::with_log("- 2026-01-01 — **old** — a long entry that is taken out again.\n");
    let file = sandbox.root.join("CLAUDE.md");
    // Only root can give a file away; for anyone else the owner stays their own.
    let _ = chown(&file, Some(1234), Some(1234));
    let owner = || file.metadata().map(|own| (own.uid(), own.gid())).unwrap();
    let before = owner();
    sandbox.run(&["log", "add", "ci", "one"]).ok();
    std::fs::hard_link(&file, sandbox.root.join("AGENTS.md")).unwrap();
    sandbox.run(&["log", "add", "ci", "two"]).ok();
    sandbox.run(&["log", "promote", "old"]).ok();
    let linked = sandbox.read("AGENTS.md");
    assert!(
        linked.contains("— two") && !linked.contains("again"),
        "{linked}"
    );
    assert_eq!((sandbox.read("CLAUDE.md"), owner()), (linked, before));
    assert!(!sandbox.root.join(".precept.tmp").exists());
}
