//! A page under docs/ that counts its own repeats: a lesson that is not reaching the model.

use aho_corasick::AhoCorasick;

use super::{Check, Found};
use crate::audit::Audit;
use crate::sys::finding::Severity;
use crate::sys::relative::is_document;
use crate::sys::text;
use crate::sys::text::head;
use crate::sys::words::listed;

pub const CHECK: Check = Check {
    name: "docs-recurrence",
    severity: Severity::Advice,
    run,
};

const MAX_PAGES: usize = 1000;
const COUNTS: [&str; 8] = [
    "the third time",
    "the fourth time",
    "the fifth time",
    "the sixth time",
    "the 3rd time",
    "the 4th time",
    "the 5th time",
    "the nth time",
];
/// "The third time the hook runs" tells how a thing works.
const NARRATING: &str = "the a an it you is around";

fn run(audit: &Audit<'_>, found: &mut Found) {
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(COUNTS);
    let Some(searcher) = searcher
        .ok()
        .filter(|_| audit.config.docs_recurrence && audit.main_document().is_some())
    else {
        return;
    };
    // What the log has archived has been captured already.
    for file in docs(audit)
        .filter(|file| !file.starts_with("docs/decisions/"))
        .take(MAX_PAGES)
    {
        let page = audit.tree.read(file).unwrap_or_default();
        let is_complaint = |hit: &aho_corasick::Match| {
            let rest = head(&page[hit.end()..], 20);
            let is_stated =
                page[..hit.start()].ends_with("is ") || page[..hit.start()].ends_with("for ");
            !rest.starts_with(char::is_alphabetic)
                && (is_stated
                    || !listed(
                        NARRATING,
                        rest.split_whitespace().next().unwrap_or_default(),
                    ))
        };
        if let Some(hit) = searcher.find_iter(&page).find(is_complaint) {
            let subject = &page[hit.range()];
            let message =
                format!("this page says \"{subject}\", so the lesson keeps being relearned");
            found
                .at(file, text::line_at(&page, hit.start()), subject, message)
                .remedy(
                    "Put it where every conversation sees it, with `precept log add` or \
                     `precept rule add`.",
                );
        }
    }
}

/// The pages under docs/.
pub(super) fn docs<'a>(audit: &'a Audit<'_>) -> impl Iterator<Item = &'a str> {
    let is_page = |file: &&str| file.starts_with("docs/") && is_document(file);
    audit.tree.files().filter(is_page)
}
