//! "The latest migration is V27", when there is a V28.

use once_cell::unsync::Lazy;
use rustc_hash::FxHashMap;

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::wording::Doubt;
use crate::sys::finding::Severity;
use crate::sys::relative::{file_name, parent};
use crate::sys::text::{head, span_of};
use crate::sys::words::listed;

pub const CHECK: Check = Check {
    name: "stale-sequence",
    severity: Severity::Error,
    run,
};

const REACH_BYTES: usize = 80;
const MAX_WORDS_BETWEEN: usize = 6;

/// A file of a numbered series, such as `V27__add_users.sql` or `0042_index.py`.
#[derive(Clone, Copy)]
struct Numbered<'a> {
    prefix: &'a str,
    digits: &'a str,
    number: u64,
}

impl<'a> Numbered<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        let (prefix, rest) = name.split_at(name.find(|letter: char| letter.is_ascii_digit())?);
        let (digits, rest) = rest.split_at(
            rest.find(|letter: char| !letter.is_ascii_digit())
                .unwrap_or(rest.len()),
        );
        let is_whole = rest.is_empty()
            || rest.starts_with(['_', '-', '.'])
                && !rest[1..].starts_with(|next: char| next.is_ascii_digit());
        let number = digits.parse().ok()?;
        is_whole.then_some(Self {
            prefix,
            digits,
            number,
        })
    }
}

type Series<'a> = FxHashMap<&'a str, Vec<(Numbered<'a>, &'a str)>>;

fn run(audit: &Audit<'_>, found: &mut Found) {
    let series: Lazy<Series<'_>, _> = Lazy::new(|| {
        let mut series = Series::default();
        for entry in audit.tree.paths.iter() {
            if let Some(own) = Numbered::parse(file_name(&entry.path)) {
                series
                    .entry(own.prefix)
                    .or_default()
                    .push((own, &entry.path));
            }
        }
        series
    });
    for document in audit
        .documents
        .iter()
        .filter(|one| one.severity_without_proof().is_some())
    {
        for (is_next, written) in claims(document) {
            let Some(claim) = Numbered::parse(file_name(written)) else {
                continue;
            };
            let members = series.get(claim.prefix).map_or(&[][..], Vec::as_slice);
            let is_claimed = |(own, path): &&(Numbered<'_>, &str)| {
                own.digits == claim.digits && file_name(path).starts_with(file_name(written))
            };
            let highest = |folder: &str| {
                audit.depend_on_content(folder);
                let peers = members.iter().filter(|(_, path)| parent(path) == folder);
                peers.max_by_key(|(own, _)| own.number).copied()
            };
            // Several folders may have such a series; the claim need only hold in one.
            let tops = members
                .iter()
                .filter(is_claimed)
                .take(20)
                .filter_map(|(_, path)| highest(parent(path)));
            let Some((top, path)) = tops.min_by_key(|(top, _)| top.number) else {
                continue;
            };
            let message = match is_next {
                true => {
                    format!("`{written}` is given as the next, but the series has reached {path}")
                }
                false if top.number > claim.number => {
                    format!("`{written}` is given as the latest, but there is {path}")
                }
                false => continue,
            };
            found
                .stale(
                    document,
                    span_of(&document.text, written).start,
                    written,
                    message,
                    // A file with that number shows that it was once true.
                    !document.is_memory(),
                )
                .remedy("Say where the series is, and leave out the number.");
        }
    }
}

/// Each numbered name that is called the next (true) or the latest (false).
fn claims(document: &Document) -> Vec<(bool, &str)> {
    let (reading, text) = (document.reading(), &document.text);
    let mut claims = Vec::new();
    for (place, passage) in reading.prose() {
        let prose = &reading.outline.prose;
        for word in prose[passage.span.clone()].split(|letter: char| !letter.is_ascii_alphabetic())
        {
            if !(4..=7).contains(&word.len())
                || !listed(
                    "latest newest current highest last next",
                    &word.to_lowercase(),
                )
            {
                continue;
            }
            let span = span_of(prose, word);
            let wording = reading.wording(place, &span);
            let rest = head(&text[span.end..passage.span.end], REACH_BYTES);
            let clause = rest
                .split(". ")
                .next()
                .and_then(|rest| rest.split([';', ',']).next())
                .unwrap_or_default();
            let words = clause.split_whitespace().take(MAX_WORDS_BETWEEN + 1);
            let mut names = words.filter_map(|word| {
                let name = word.trim_matches(['`', '*', '(', ')', '.', ':']);
                let own = Numbered::parse(file_name(name))?;
                let is_marked = word.contains('`')
                    || own.prefix.starts_with(char::is_uppercase)
                    || own.digits.starts_with('0');
                (is_marked && own.prefix.len() + own.digits.len() > 1).then_some(name)
            });
            if wording.doubt != Doubt::Strong && !wording.is_change {
                claims.extend(
                    names
                        .next()
                        .map(|name| (word.eq_ignore_ascii_case("next"), name)),
                );
            }
        }
    }
    claims
}
