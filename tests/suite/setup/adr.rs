use precept::setup::import::adr;
use proptest::prelude::*;
use serde_json::json;

use super::{decisions, snapshot, verdict};
use crate::support::{Sandbox, seeded};

const MADR: &str = "---\nstatus: accepted\ndate: 2024-03-01\n---\n# Client state\n\n## Context and Problem Statement\n\nThe cart is shared.\n\n## Considered Options\n\n* [Redux](https://example.com) - the usual one\n* Zustand\n  * with Immer\n* **MobX**: observable\n\n## Decision Outcome\n\nChosen option: \"Zustand\", because Node.js 22 builds it\nin seconds.\n\n### Consequences\n\n* Good, because small\n";

fn nygard(title: &str, status: &str, rest: &str) -> String {
    format!(
        "# {title}\n\nDate: 2019-05-13\n\n## Status\n\n{status}\n\n## Context\n\nJobs get lost.\n\n## Decision\n\nWe will queue jobs in NATS rather than Kafka.\n\n{rest}"
    )
}

#[test]
fn a_madr_record_becomes_a_decision_that_is_enforced() {
    let sandbox = Sandbox::new(&[("docs/decisions/0001-state.md", MADR)]);
    sandbox.run(&["import"]).ok();
    let decision = &decisions(&sandbox)["Client state: Zustand"];
    assert_eq!(decision["rejected"], json!(["Redux", "MobX"]));
    assert_eq!(
        decision["reason"],
        "Node.js 22 builds it in seconds. [see → docs/decisions/0001-state.md]"
    );
    assert_eq!(
        [&decision["date"], &decision["status"]],
        ["2024-03-01", "active"]
    );
    assert!(verdict(&sandbox, "npm install redux").is_some());
}

#[test]
fn a_folder_whose_only_record_cannot_be_read_is_not_passed_over() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write(
        "docs/adr/0001-state.md",
        [MADR.as_bytes(), b"caf\xe9\n"].concat(),
    );
    let ran = sandbox.run(&["import"]);
    assert!(
        ran.stdout.contains("0001-state.md") && ran.stdout.contains("UTF-8"),
        "{ran:?}"
    );
}

#[test]
fn a_because_inside_the_quoted_option_does_not_start_the_reason() {
    let record = "# Wording\n\n## Decision Outcome\n\nChosen option: \"Good, because\", because it is short.\n";
    let decision = adr::read("a.md".as_ref(), record).unwrap().decision;
    assert_eq!(decision.title, "Wording: Good, because");
    assert_eq!(decision.reason, "it is short.");
}

#[test]
fn nygard_records_keep_their_status_and_their_successors() {
    let sandbox = Sandbox::new(&[
        (".adr-dir", "notes/why\n"),
        (
            "notes/why/0001-queue.md",
            &nygard(
                "1. Job queue",
                "Superseded by [2. Job queue](0002-queue.md)",
                "",
            ),
        ),
        (
            "notes/why/0002-queue.md",
            &nygard(
                "2. Job queue",
                "Accepted\n\nSupersedes [1. Job queue](0001-queue.md)",
                "",
            ),
        ),
        (
            "notes/why/0003-maybe.md",
            &nygard("ADR-0003: Retries", "Proposed", ""),
        ),
        (
            "notes/why/0004-no.md",
            &nygard("ADR 4 — Cron", "Rejected", ""),
        ),
        ("notes/why/0005-old.rst", "Old\n===\n"),
        ("notes/why/README.md", "# Decisions\n"),
        (
            "notes/why/adr-template.md",
            &nygard("TITLE", "Accepted", ""),
        ),
    ]);
    let said = sandbox.run(&["import"]).ok().stdout;
    assert!(
        said.contains("0004-no.md (the proposal was rejected)") && said.contains("0005-old.rst"),
        "{said}"
    );
    let all = decisions(&sandbox);
    assert_eq!(
        all.keys().collect::<Vec<_>>(),
        ["Job queue", "Job queue (0001-queue)", "Retries"]
    );
    let (old, new) = (&all["Job queue (0001-queue)"], &all["Job queue"]);
    assert_eq!(
        [&old["superseded_by"], &new["supersedes"][0]],
        [&new["id"], &old["id"]]
    );
    assert_eq!(
        new["constraints"],
        json!(["We will queue jobs in NATS rather than Kafka."])
    );
    assert_eq!(all["Retries"]["status"], "proposed");

    sandbox.write(
        "notes/why/0003-maybe.md",
        nygard("3. Retries, renamed", "Accepted", ""),
    );
    let before = snapshot(&sandbox.root);
    assert!(
        sandbox
            .run(&["import"])
            .ok()
            .stdout
            .contains("precept decide:accept dec_retries")
    );
    assert_eq!(snapshot(&sandbox.root), before);
}

#[test]
fn rejected_options_are_read_from_each_usual_form_and_never_include_the_choice() {
    for (section, rejected) in [
        (
            "## Alternatives Considered\n\n### Option A: Kafka\n\n- heavy\n\n### Option B: NATS (chosen)\n",
            &["Kafka"][..],
        ),
        (
            "## 4. Rejected alternatives\n\n| Option | Why not |\n|---|---|\n| `SQS` | cost |\n",
            &["SQS"],
        ),
        (
            "## Alternatives\n\n**RabbitMQ.** Too much to run.\n\n- a detail\n",
            &["RabbitMQ"],
        ),
        (
            "## Options\n\n1. Use NATS\n2. Use Redis (streams)\n",
            &["Redis"],
        ),
        ("## Options\n\n1. Something\n2. Another thing\n", &[]),
        ("```md\n## Alternatives\n- Kafka\n```\n", &[]),
    ] {
        let record = adr::read("a.md".as_ref(), &nygard("Job queue", "Accepted", section)).unwrap();
        assert_eq!(record.decision.rejected, rejected, "{section}");
    }
    let numbered = MADR.replace(": \"Zustand\", because", " `(2)`. Also,");
    let numbered = adr::read("a.md".as_ref(), &numbered).unwrap().decision;
    assert_eq!(
        (numbered.title.as_str(), numbered.rejected.len()),
        ("Client state: Zustand", 2)
    );
    let mixed = MADR.replace("\"Zustand\",", "a mix of \"Zustand\" and \"MobX\",");
    assert_eq!(
        adr::read("a.md".as_ref(), &mixed)
            .unwrap()
            .decision
            .rejected,
        ["Redux"]
    );
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_decision() {
    let clean = Sandbox::new(&[("adr/1.md", MADR)]);
    let saved = Sandbox::new(&[]);
    let text = format!("\u{feff}{}", MADR.replace('\n', "\r\n"));
    saved.write(
        "adr/1.md",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    saved.write("adr/2.md", b"# caf\xe9\n");
    clean.run(&["import", "adr"]).ok();
    assert!(saved.run(&["import", "adr"]).ok().stdout.contains("UTF-8"));
    assert_eq!(decisions(&saved), decisions(&clean));
}

#[test]
fn the_logs_own_files_are_not_records() {
    let sandbox = Sandbox::new(&[
        (
            "docs/decisions/2026-Q1.md",
            "# Archived Decisions & Learnings — 2026-Q1\n\n- 2026-01-02 — **a** — b.\n",
        ),
        (
            "docs/decisions/2026-05-02-queue.md",
            "# The queue\n\nA long story.\n",
        ),
    ]);
    assert!(
        sandbox
            .run(&["import"])
            .ok()
            .stdout
            .contains("nothing to import")
    );
    assert!(!sandbox.root.join(".precept").exists());
}

#[test]
fn records_that_supersede_each_other_and_an_oversized_one_do_not_stop_the_rest() {
    let sandbox = Sandbox::new(&[
        ("adr/1.md", &nygard("One", "Superseded by ADR-2", "")),
        ("adr/2.md", &nygard("Two", "Superseded by ADR-1", "")),
        (
            "adr/3.md",
            &nygard("Three", "Accepted", &"> ".repeat(1 << 20)),
        ),
    ]);
    assert!(sandbox.run(&["import"]).ok().stdout.contains("1 MiB"));
    assert_eq!(decisions(&sandbox).len(), 2);
}

fn status_under(file: &str, head: &str) -> Option<&'static str> {
    let text = format!("# Use NATS\n\n{head}\n\n## Context\n\nJobs.\n\n## Decision\n\nNATS.\n");
    Some(adr::read(file.as_ref(), &text).ok()?.decision.status.name())
}

#[test]
fn a_status_is_read_in_the_forms_that_people_write() {
    let (active, proposed, superseded) = (Some("active"), Some("proposed"), Some("superseded"));
    let mut wrong = Vec::new();
    for (head, expected) in [
        (
            "| Status | Date |\n|---|---|\n| Accepted | 2025-01-07 |",
            active,
        ),
        (
            "| Date | Status |\n|---|---|\n| 2025-01-07 | Superseded by ADR-2 |",
            superseded,
        ),
        (
            "| Date | Author | Status |\n|---|---|---|\n| 2025-01-07 | Sam | Rejected |",
            None,
        ),
        (
            "| Status | Superseded by |\n|---|---|\n| Draft | |",
            proposed,
        ),
        (
            "| Status | Accepted |\n|---|---|\n| Superseded by: | N/A |",
            active,
        ),
        ("| | |\n|---|---|\n| **Status** | Draft |", proposed),
        (
            "**Date:** 2025-01-07 · **Status:** Superseded by ADR-2",
            superseded,
        ),
        ("**Date**: 2025-01-07 **Status**: Proposed", proposed),
        (
            "**Status:** Accepted | **Review:** 2026-01-07 | **Owner:** Sam",
            active,
        ),
        ("* Status: accepted\n* Superseded by: none", active),
        ("* Status: ~~accepted~~ rejected", None),
        ("* Status: [proposed | rejected | accepted]", proposed),
        ("> **Superseded by [ADR-2](0002-b.md).**", superseded),
        (
            "> [!WARNING]\n> This ADR has been deprecated.\n\nStatus: Accepted",
            superseded,
        ),
        (
            "Deprecated endpoints need a queue.\n\nStatus: Accepted",
            active,
        ),
        (
            "![](https://example.com/badge/status-proposed-blue)",
            proposed,
        ),
        ("**Status**\n\nProposed", proposed),
        ("**Status** Proposed", proposed),
        ("Status - Proposed", proposed),
        (
            "<table><tr><td><b>Status</b></td>\n<td>Draft</td></tr></table>",
            proposed,
        ),
        ("## Status: Rejected", None),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted", active),
        ("## Status\n\n✅ ACCEPTED — 2026-04-24.", active),
        ("## Status\n\nAccepted\n\nSupersedes 3. Old", active),
        ("## Status\n\nAccepted\n\nSuperseded by 9. New", superseded),
        (
            "## Status\n\n- 2020-01-02: Proposed\n- 2020-02-03: Accepted",
            active,
        ),
        ("## Status\n\nProposed → Accepted", active),
        ("## Status\n\nPartly superseded by ADR-4", active),
        ("## Status\n\nNot yet accepted", proposed),
        (
            "## Status\n\nProposed, to be accepted once it is tried",
            proposed,
        ),
        ("## Status\n\nOn hold", proposed),
        ("## 状態\n\n承認済み (2026-03-03)", active),
        ("## Статус\n\nОтклонено", None),
        ("**Status:** Aceita", active),
        ("", active),
    ] {
        if status_under("adr/1.md", head) != expected {
            wrong.push((head, status_under("adr/1.md", head)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(
        status_under("adr/deprecated/1.md", "Status: Accepted"),
        superseded
    );
    assert_eq!(status_under("adr/proposed/1.md", ""), proposed);
}

#[test]
fn a_succession_is_linked_from_either_side_unless_it_is_partial_or_only_proposed() {
    let old = "## Alternatives\n\n- moment\n";
    for (old_status, new_status, is_linked) in [
        (
            "Accepted",
            "Accepted\n\nSupersedes [the old one](0001-old.md)",
            true,
        ),
        ("Accepted", "Accepted. Replaces ADR-0001 and ADR-0009", true),
        (
            "Accepted",
            "Accepted\n\n## Links\n\n* Supersedes 0001",
            true,
        ),
        (
            "Accepted",
            "Accepted\n\n## Supersedes\n\n- [Old](0001-old.md)",
            true,
        ),
        (
            "Accepted",
            "Accepted\n\n## Why\n\nIt is slow. This ADR supersedes [that](0001-old.md).",
            true,
        ),
        (
            "Accepted",
            "Accepted\n\n## Why\n\nThis replaces ADR-1 for batch jobs.",
            false,
        ),
        ("Deprecated, see ADR 2", "Accepted", true),
        (
            "Superseded. [This one](./0002-new.md) is newer.",
            "Accepted",
            true,
        ),
        ("Accepted", "Proposed\n\nSupersedes ADR-1", false),
        ("Accepted", "Accepted\n\nPartially supersedes ADR-1", false),
        (
            "Accepted",
            "Accepted. It replaces the 1 queue that we had.",
            false,
        ),
    ] {
        let sandbox = Sandbox::new(&[
            ("docs/adr/0001-old.md", &nygard("Old", old_status, old)),
            ("docs/adr/0002-new.md", &nygard("New", new_status, "")),
        ]);
        let said = sandbox.run(&["import"]).ok().stdout;
        let old = &decisions(&sandbox)["Old"];
        let got = [
            old["superseded_by"] == "dec_new",
            old["status"] == "superseded",
            said.contains("no longer rejected: moment"),
        ];
        assert_eq!(got, [is_linked; 3], "{old_status} / {new_status}");
    }
}

#[test]
fn only_a_package_that_the_tree_does_without_is_enforced() {
    let options = "## Alternatives\n\n- Use Unirest and Optional\n- Plain JavaScript + fetch()\n- Use the Bull library\n\
        - Event Sourcing\n- Monolith\n- Webhooks\n- TLS\n- Go\n- axios\n- lodash\n- Redis\n\nA monolith is too slow.\n";
    let sandbox = Sandbox::new(&[
        (
            "docs/adr/0001-queue.md",
            &nygard("Job queue", "Accepted", options),
        ),
        (
            "docs/adr/0002-cache.md",
            &nygard("Cache pages in Redis", "Accepted", ""),
        ),
        ("package.json", r#"{"dependencies": {"axios": "1"}}"#),
        ("a.js", "import 'axios'; import 'lodash'"),
    ]);
    let said = sandbox.run(&["import"]).ok().stdout;
    for part in [
        "stops Bull, lodash;",
        "axios only reminds: the tree uses it in 2 files",
        "a.js still uses lodash",
        "Redis only reminds",
    ] {
        assert!(said.contains(part), "{part}: {said}");
    }
    assert_eq!(
        decisions(&sandbox)["Job queue"]["source"],
        "docs/adr/0001-queue.md"
    );
    assert_eq!(
        decisions(&sandbox)["Job queue"]["rejected"]
            .as_array()
            .unwrap()
            .len(),
        11
    );
    assert!(verdict(&sandbox, "npm install bull").is_some());
    assert_eq!(
        verdict(
            &sandbox,
            "npm install axios redis @octokit/webhooks; go build"
        ),
        None
    );
}

#[test]
fn an_import_by_the_first_release_is_kept_and_its_bans_are_questioned() {
    let stored = json!({"id": "dec_q", "decision": "Job queue", "rejected": ["Use Unirest and Optional", "Use Bull"], "reason": "Why. [see → adr/1.md]"});
    let sandbox = Sandbox::new(&[
        (
            "adr/1.md",
            &nygard(
                "Job queue",
                "Accepted",
                "## Alternatives\n\n- Use Unirest and Optional\n- Use Bull\n",
            ),
        ),
        (".precept/decisions/q.json", &stored.to_string()),
    ]);
    let before = snapshot(&sandbox.root);
    let said = sandbox.run(&["import"]).ok().stdout;
    assert!(
        said.contains("decide:edit dec_q --add --remind-only 'Use Unirest and Optional'`"),
        "{said}"
    );
    assert_eq!(snapshot(&sandbox.root), before);
}

#[test]
fn archgate_asciidoc_and_restructured_text_records_are_found_and_read() {
    let sandbox = Sandbox::new(&[
        (
            ".archgate/adrs/ARCH-001-dates.md",
            "---\nid: ARCH-001\ntitle: Dates\nfiles:\n  - \"src/**\"\n---\n\n## Context\n\nDates.\n\n**Alternatives considered:**\n\n- **moment** — too large.\n\nSo:\n\n- small\n\n## Decision\n\nUse date-fns.\n",
        ),
        (
            "doc/ADR-2-logs.adoc",
            "= Logs\n\n:status: draft\n\n== Decision\n\nUse pino.\n\n== Alternatives\n\n* winston\n** slow\n",
        ),
        (
            "decisions/0003-tests/README.rst",
            "=====\nTests\n=====\n\nStatus\n======\n\nAccepted\n\nAlternatives\n============\n\n* nose\n",
        ),
    ]);
    sandbox.run(&["import"]).ok();
    let all = decisions(&sandbox);
    let read = ["Dates", "Logs", "Tests"].map(|title| {
        json!([
            all[title]["rejected"],
            all[title]["status"],
            all[title]["paths"]
        ])
    });
    assert_eq!(
        json!(read),
        json!([
            [["moment"], "active", ["src/**"]],
            [["winston"], "proposed", null],
            [["nose"], "active", null]
        ])
    );
}

#[test]
fn samples_are_passed_over_and_whatever_is_not_in_effect_is_named() {
    let sandbox = Sandbox::new(&[
        (
            "docs/adr/testing/0001-email-template.md",
            &nygard("Emails", "Accepted", ""),
        ),
        ("docs/adr/0002-b.md", &nygard("Retries", "Parked", "")),
        (
            "wiki/Decision-Record/2.md",
            &nygard("Retries", "Parked", ""),
        ),
        (
            "core/integration-tests/one/docs/adr/0001-a.md",
            &nygard("Sample", "Accepted", ""),
        ),
        ("web/adr/0001-jono.md", "# Jono\n\n## Tila\n\nHyväksytty\n"),
    ]);
    let said = sandbox.run(&["import"]).ok().stdout;
    assert_eq!(
        decisions(&sandbox).keys().collect::<Vec<_>>(),
        ["Emails", "Retries"]
    );
    for part in [
        "docs/adr/0002-b.md is \"Parked\"",
        "core/integration-tests/one/docs/adr (1 record",
        "web/adr/0001-jono.md",
        "2.md (it repeats docs/adr/0002-b.md)",
    ] {
        assert!(said.contains(part), "{part}: {said}");
    }
    sandbox
        .run(&["import", "core/integration-tests/one/docs/adr"])
        .ok();
    assert_eq!(decisions(&sandbox).len(), 3);
}

#[test]
fn a_common_word_is_a_package_beside_a_known_library() {
    let text = "+++\ntitle = \"[Draft] HTTP\"\n+++\n## Decision\n\nUse httpx.\n\n## Alternatives\n\n- Use requests\n- Custom\n\nA custom client sends requests.\n";
    let read = adr::read("a.md".as_ref(), text).unwrap().decision;
    assert_eq!(
        (
            read.title.as_str(),
            read.status.name(),
            read.chosen.as_deref()
        ),
        ("HTTP", "proposed", Some("httpx"))
    );
    assert_eq!(
        (read.rejected.len(), read.remind_only),
        (2, vec!["Custom".to_owned()])
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_record_gives_a_bounded_decision_or_a_reason(
        lines in prop::collection::vec(
            "(---|# |## (Decision|Status|Options|Alternatives|Context)\n|### |\\* |  - |\\| |\\|---\\|\n|\\*\\*|Chosen option: |Option 1: |Status: |Superseded by |```)?[a-cİß0-9é😀。\"*~.,:|( -]{0,12}(, because |\\PC{0,400})?\n?",
            0..30,
        )
    ) {
        if let Ok(record) = adr::read("a.md".as_ref(), &format!("# T\n{}", lines.concat())) {
            prop_assert!(record.decision.title.chars().count() <= 160);
            prop_assert!(record.decision.reason.chars().count() <= 300);
            prop_assert!(record.decision.rejected.iter().all(|name| !name.is_empty()));
        }
    }
}
