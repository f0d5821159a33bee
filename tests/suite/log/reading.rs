//! What counts as the log and as an entry, and which settings apply.

use chrono::NaiveDate;
use precept::learnings::{Log, Zone};
use precept::store::config::Config;

use super::{HEADING, days_ago, with_log};

fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

#[test]
fn the_heading_may_be_typed_in_many_ways() {
    for heading in [
        "# Decisions & Learnings",
        "## decisions and learnings  ",
        "### Decisions & Learnings (Recent — last 14 days)",
        "#### 7. 📝 **Decisions &amp; Learnings** ####",
        "##Decisions & Learnings",
        "Decisions & Learnings\n---",
        "\u{feff}##\tDECISIONS & LEARNINGS",
    ] {
        let text = format!("{heading}\n- 2026-01-02 — **a** — one\n");
        assert_eq!(Log::parse(&text).entries.len(), 1, "{heading}");
    }
    for text in [
        "## Decisions\n",
        "See Decisions & Learnings below.\n",
        "```\n## Decisions & Learnings\n```\n",
        "<!--\n## Decisions & Learnings\n-->\n",
        "# Archived Decisions & Learnings — 2026-Q1\n",
        "## Historic\n",
    ] {
        assert!(!Log::parse(text).exists(), "{text}");
    }
}

#[test]
fn the_log_ends_at_the_next_section_and_historic_counts() {
    let historic = "- 2025-01-02 — **old** — settled\n".repeat(100);
    let text = format!(
        "### Decisions & Learnings\n- 2026-01-02 — **a** — one\n#### Auth\n- 2026-01-03 — **b** — two\n- prose\n\
         ### Historic (older)\n{historic}- 2025-Q1 — 4 entries archived → docs/decisions/2025-Q1.md\n\
         - 2024-Q4 — **archived** — 1 entry → docs/decisions/2024-Q4.md.\n\
         ## Releases\n- 2026-01-04 — **v1** — shipped\n## Historical context\n- 2020-01-01 — **x** — y\n"
    );
    let log = Log::parse(&text);
    let in_zone = |zone| log.entries.iter().filter(|own| own.zone == zone).count();
    assert_eq!((in_zone(Zone::Recent), in_zone(Zone::Historic)), (2, 100));
    assert!(log.undated.is_empty());
    let counts: Vec<_> = log.teasers.iter().map(|teaser| teaser.count).collect();
    assert_eq!(counts, [Some(4), Some(1)]);
    assert_eq!(log.lines(), 108);
    let outside = text.find("shipped").unwrap();
    assert!(!log.sections.iter().any(|own| own.span.contains(&outside)));
}

#[test]
fn every_written_form_is_the_same_entry() {
    for (line, struck) in [
        ("- 2026-05-02 — **job-queue** — jobs run on NATS", false),
        ("* 2026-05-02 - job-queue - jobs run on NATS  ", false),
        ("+\t2026-05-02 – **Job Queue** – jobs run\n  on NATS", false),
        ("- **2026-05-02**—`job-queue`—jobs run\non NATS", false),
        ("  - 2026-05-02 -- **job-queue**: jobs run on NATS\r", false),
        ("- ~~2026-05-02~~ — **job-queue** — jobs run on NATS", true),
        ("- ~~2026-05-02 — **job-queue** — jobs run on NATS~~", true),
        ("- 2026-05-02 — ~~**job-queue** — jobs run on NATS~~", true),
        ("- 2026-05-02 — **job-queue** — ~~jobs run on NATS~~", true),
    ] {
        let text = format!("{HEADING}{line}\n");
        let log = Log::parse(&text);
        let entry = &log.entries[0];
        assert_eq!(
            (entry.date, entry.topic(), entry.text(), entry.struck),
            (
                Some(day("2026-05-02")),
                Some("job-queue".into()),
                "jobs run on NATS".into(),
                struck
            ),
            "{line}"
        );
    }
    let corrected = format!("{HEADING}- 2026-05-02 — **a** — ~~npm~~ pnpm installs everything\n");
    assert!(!Log::parse(&corrected).entries[0].struck);
}

#[test]
fn a_topic_graduates_once_its_newest_live_entry_is_two_weeks_old() {
    let text = format!(
        "{HEADING}- 2026-05-01 — **ci** — a\n- 2026-04-01 — **CI** — b\n- 2026-03-01 — ci — c\n\
         - 2026-03-01 — **db** — a\n- 2026-03-02 — **db** — graduated → see Conventions\n\
         - ~~2026-03-03~~ — **db** — c\n- 2026-03-04 — **db** — d\n"
    );
    let log = Log::parse(&text);
    let ready = |today| -> Vec<String> {
        let topics = log.ready_to_graduate(&Config::default(), day(today));
        topics.into_iter().map(|topic| topic.tag).collect()
    };
    assert!(ready("2026-05-14").is_empty());
    assert_eq!(ready("2026-05-15"), ["ci"]);
}

#[test]
fn an_archive_is_due_two_weeks_after_a_quarter_with_enough_entries() {
    let due = |entries: usize, today| {
        let text = format!("{HEADING}{}", "- 2026-03-31 — **a** — b\n".repeat(entries));
        let due = Log::parse(&text).archive_due(&Config::default(), day(today));
        due.map(|due| (due.cutoff, due.entries))
    };
    assert_eq!(due(5, "2026-04-13"), None);
    assert_eq!(due(5, "2026-04-14"), Some((day("2026-03-31"), 5)));
    assert_eq!(due(4, "2027-01-01"), None);
}

#[test]
fn the_repositorys_settings_lie_over_the_users() {
    let sandbox = with_log(&format!("- {} — **a** — b\n", days_ago(10)));
    let recent_days = || {
        let steps = sandbox
            .run(&["log", "plan", "--format", "json"])
            .ok()
            .json();
        steps["steps"][0]["reason"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    assert_eq!(recent_days(), "");
    let peer = ".claude/evolving-claude-md/config.json";
    for (days, file) in [
        (9, sandbox.home.join(peer)),
        (8, sandbox.home.join(".precept/manifest.json")),
        (7, sandbox.root.join(peer)),
        (6, sandbox.root.join(".precept/manifest.json")),
    ] {
        let settings = format!(r#"{{"recent_days": {days}, "topic_cluster": "many"}}"#);
        match file.ends_with("manifest.json") {
            true => sandbox.write(&file, format!(r#"{{"audit": {settings}}}"#)),
            false => sandbox.write(&file, super::utf16(&settings)),
        }
        assert!(recent_days().contains(&format!("{days} days")), "{file:?}");
    }
    sandbox.write(peer, "{");
    let ran = sandbox.run(&["log", "plan"]).ok();
    assert!(ran.stdout.contains("6 days") && ran.stderr.contains("config.json:1"));
    assert!(
        ran.stderr
            .contains("\"topic_cluster\" must be a whole number")
    );
}
