//! The places where a text gives a name and then a version.

use std::ops::Range;

use crate::audit::reading::Reading;
use crate::audit::reading::wording::Doubt;
use crate::manifest::range::Version;
use crate::sys::text::{head, span_of, tail};
use crate::sys::words::listed;

const REACH_BYTES: usize = 80;
const MAX_NAME_WORDS: usize = 3;
/// What may come between a name and its version.
const FILLER: [char; 13] = [
    ' ', '*', '`', ':', '=', '@', '(', '|', '"', '^', '~', '_', '≥',
];
/// After one of these the number is a bound or a turning point, not what is in use.
const COMPARING: &str = "since before after until below above under over than from pre post \
    between breaks broke broken bug fixed requires needs supports support incompatible compatible";
/// These may follow a version. Any other word makes a bare number a count: "Express 5 routes".
const JOINING: &str = "and with for on or is as in via app lts";
const UNITS: &str = "ms s sec seconds minutes hours days kb mb gb x times px rem";

#[derive(Debug)]
pub struct Claim<'a> {
    pub passage: usize,
    /// The words before the number, the longest run first: "Ruby on Rails", "on Rails", "Rails".
    pub names: Vec<&'a str>,
    /// The number as written, with any suffix such as `-SNAPSHOT`.
    pub span: Range<usize>,
    pub version: Version,
    /// "3.10+", ">= 3.10" or "3.10 or later".
    pub is_minimum: bool,
}

pub fn find<'a>(text: &'a str, reading: &Reading) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    for (place, passage) in reading.prose() {
        let is_part = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
        for word in text[passage.span.clone()].split(|letter| !is_part(letter)) {
            let word = word.trim_end_matches(['.', '-']);
            let span = span_of(text, word);
            // Struck text and comments are blank in the prose.
            let is_live = || reading.outline.prose.as_bytes()[span.start] != b' ';
            if let Some(version) = Version::parse(word).filter(|_| is_live()) {
                let before = tail(&text[passage.span.start..span.start], REACH_BYTES);
                let after = head(&text[span.end..passage.span.end], REACH_BYTES);
                let wording = reading.wording(place, &span);
                if wording.doubt == Doubt::None && !wording.is_change && is_version(word, after) {
                    claims.extend(claim(before, after, place, span, version));
                }
            }
        }
    }
    claims
}

fn is_version(word: &str, after: &str) -> bool {
    let next = after.strip_prefix(' ').unwrap_or_default();
    let next = next
        .split(|letter: char| !letter.is_alphabetic())
        .next()
        .unwrap_or_default();
    let number = word
        .trim_start_matches('v')
        .split('-')
        .next()
        .unwrap_or_default();
    let is_count = !word.contains(['.', 'v'])
        && (word.len() > 2 || next.starts_with(char::is_lowercase) && !listed(JOINING, next));
    let is_span = word
        .split_once('-')
        .is_some_and(|(_, rest)| Version::parse(rest).is_some());
    number
        .trim_end_matches(".x")
        .chars()
        .all(|letter| letter.is_ascii_digit() || letter == '.')
        && !is_count
        && !is_span
        && !listed(UNITS, &next.to_lowercase())
        && !after.starts_with(['%', '/', '–', '→'])
        && !after.trim_start().starts_with(['→', '='])
}

fn claim<'a>(
    before: &'a str,
    after: &str,
    passage: usize,
    span: Range<usize>,
    version: Version,
) -> Option<Claim<'a>> {
    let has_floor = before.trim_end().ends_with(['≥', '>']) || before.trim_end().ends_with(">=");
    let stem = before.trim_end_matches(|letter| FILLER.contains(&letter) || letter == '>');
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || " .-_/@".contains(letter);
    let run = stem.rsplit(|letter| !is_name(letter)).next()?;
    let words: Vec<&str> = run.split(' ').filter(|word| !word.is_empty()).collect();
    let starts = words
        .iter()
        .skip(words.len().saturating_sub(MAX_NAME_WORDS));
    let names: Vec<&str> = starts
        .map(|word| &run[span_of(run, word).start..])
        .collect();
    let is_comparison = |text: &str| {
        let mut words = text.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| listed(COMPARING, &word.to_lowercase()))
    };
    let later = after.trim_start_matches(['`', '*']).to_lowercase();
    let is_minimum = has_floor
        || [
            "+",
            " or later",
            " or newer",
            " or higher",
            " or above",
            " and later",
        ]
        .iter()
        .any(|mark| later.starts_with(mark));
    let is_bound = !is_minimum && is_comparison(before.rsplit(". ").next()?);
    (!names.is_empty() && !is_bound).then_some(Claim {
        passage,
        names,
        span,
        version,
        is_minimum,
    })
}
