//! No change to a log loses a byte that it did not mean to move, whatever surrounds the entries.

use chrono::NaiveDate;
use precept::learnings::{Entry, Log, Quarter, archive_entries};
use precept::log::{edit, lint};
use precept::markdown::blocks;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::seeded;

const NEW: &str = "- 2026-02-15 — **new** — an added entry";
const BLOCKS: [&str; 15] = [
    "\n",
    "- 2026-01-10 — **a** — one. Why: b.\n",
    "* 2026-03-31 - b - two\n  wrapped\n  - nested\n",
    "- ~~2026-02-01~~ — **日本語** — 三\n",
    "- 2026-05-01 — **c** — four\n\n  ```\n  - 2026-01-01 — **x** — y\n  ```\n",
    "- 2026-13-45 — **d** — no such day\n",
    "- undated\n",
    "- 2025-Q4 — **archived** — 4 entries → docs/decisions/2025-Q4.md.\n",
    "\nSome prose.  \n\n",
    "\n```\n- 2026-01-02 — **example** — fenced\n## Historic\n```\n",
    "<!-- - 2026-01-03 — **hidden** — comment -->\n",
    "\n---\n",
    "\n### Historic\n",
    "\n## Commands\n",
    "\n### Decisions & Learnings\n",
];
const SCRAPS: [&str; 40] = [
    "\n",
    "\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "\t",
    "- ",
    "\n- ",
    "\n- ",
    "* ",
    "—",
    " — ",
    " - ",
    "~~",
    "~",
    "**",
    "```",
    "<!--",
    "-->",
    "---",
    "===",
    "#",
    "\n## ",
    "Historic",
    "Decisions & Learnings",
    "2026-01-10",
    "\n- 2026-03-01 — ",
    "2026-Q1",
    " archived",
    "2026/1/",
    "yesterday",
    "Why:",
    "é",
    "語",
    "\u{feff}",
    "\u{a0}",
    "tag",
    "@",
];

fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

fn page(parts: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    let parts = prop::collection::vec(select(parts), 0..most);
    (parts, any::<bool>(), any::<bool>()).prop_map(|(parts, crlf, trimmed)| {
        let page = format!("# Shop\n\n### Decisions & Learnings\n{}", parts.concat());
        let page = if trimmed { page.trim_end() } else { &page };
        page.replace('\n', if crlf { "\r\n" } else { "\n" })
    })
}

/// Whether all the bytes of `part` occur in `whole`, in order.
fn survives(part: &str, whole: &str) -> bool {
    let mut rest = whole.bytes();
    part.bytes().all(|byte| rest.any(|other| other == byte))
}

/// `text` less `entries`, each with the blank line that parts it from a next bullet.
fn without(text: &str, entries: &[Entry<'_>]) -> String {
    let mut rest = text.to_owned();
    for Entry { span, .. } in entries.iter().rev() {
        let after = &text[span.end..];
        let spaced = |gap: &&str| {
            after.strip_prefix(gap).is_some_and(|next| {
                blocks::after_marker(next.split(['\n', '\r']).next().unwrap()).is_some()
            })
        };
        let gap = ["\r\n", "\n"].into_iter().find(spaced).map_or(0, str::len);
        rest.replace_range(span.start..span.end + gap, "");
    }
    rest
}

fn words<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Vec<String> {
    let mut words: Vec<_> = entries
        .into_iter()
        .map(|own| format!("{:?}", own.identity()))
        .collect();
    words.sort();
    words
}

/// Checks every change. One may be refused only if the page is not `tidy`.
fn check_changes(text: &str, tidy: bool) {
    let done =
        |result: anyhow::Result<String>| result.map_err(|error| assert!(!tidy, "{error}")).ok();
    let log = Log::parse(text);
    let all = words(log.entries.clone());
    let old: Vec<Entry<'_>> = log.dated_up_to(day("2026-03-31")).cloned().collect();
    let rest = without(text, &old);

    if let Some(added) = done(edit::add(&log, day("2026-02-15"), NEW)) {
        let (new, others) = Log::parse(&added)
            .entries
            .into_iter()
            .partition::<Vec<_>, _>(|e| e.source.trim() == NEW);
        assert!(survives(text, &added) && new.len() == 1 && words(others) == all);
        assert!(!tidy || added.len() <= text.len() + NEW.len() + 6);
    }
    if let Some(struck) = done(edit::strike(text, &old)) {
        let after = Log::parse(&struck);
        assert!(survives(text, &struck) && struck.replace('~', "") == text.replace('~', ""));
        assert_eq!(
            after
                .dated_up_to(day("2026-03-31"))
                .filter(|own| own.struck)
                .count(),
            old.len()
        );
    }
    if let Some(aged) = done(edit::age(&log, &old)) {
        assert!(survives(&rest, &aged) && words(Log::parse(&aged).entries) == all);
        assert!(
            !tidy
                || old
                    .iter()
                    .all(|entry| aged.contains(entry.source.trim_end()))
        );
    }
    let quarter = Quarter::of(day("2026-01-01"));
    if let Some((left, archive)) =
        done(edit::leave_teasers(&log, &old)).zip(done(edit::add_to_archive("", quarter, &old)))
    {
        assert!(survives(&rest, &left));
        assert_eq!(
            words(
                Log::parse(&left)
                    .entries
                    .into_iter()
                    .chain(archive_entries(&archive))
            ),
            all
        );
        assert!(
            !tidy
                || old
                    .iter()
                    .all(|entry| archive.contains(entry.source.trim_end()))
        );
        assert_eq!(
            words(archive_entries(
                &edit::add_to_archive(&archive, quarter, &old).unwrap()
            )),
            words(old.clone())
        );
    }
    if let Some(folded) = done(edit::fold_teasers(&log)) {
        let teased = |log: &Log<'_>| {
            log.teasers
                .iter()
                .filter_map(|own| own.count)
                .sum::<usize>()
        };
        let after = Log::parse(&folded);
        assert!(teased(&after) == teased(&log) && words(after.entries) == all);
    }
}

fn objections(old: &str, new: &str) -> Vec<lint::Objection> {
    lint::objections(old, &Log::parse(new), || day("2026-06-01"), Vec::new)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_change_to_a_tidy_page_is_made_and_loses_nothing(text in page(&BLOCKS, 16)) {
        check_changes(&text, true);
    }

    #[test]
    fn a_change_to_any_page_loses_nothing_or_is_refused(text in page(&SCRAPS, 50)) {
        check_changes(&text, false);
    }

    #[test]
    fn the_lint_passes_what_is_unchanged_and_each_line_that_it_corrects(
        text in page(&SCRAPS, 50),
        padding in 0..60_usize,
    ) {
        let text = text.replace("tag", &"tag ".repeat(padding));
        prop_assert_eq!(objections(&text, &text), []);
        for objection in objections("", &text) {
            let corrected = format!("## Decisions & Learnings\n{}\n", objection.corrected);
            prop_assert_eq!(objections("", &corrected), []);
        }
    }
}
