//! The places where a text says which version of something is in use.

use std::ops::Range;

use super::Reading;
use super::wording::{self, Doubt};
use crate::manifest::range::Version;
use crate::markdown::{CODE, Kind};
use crate::sys::text::{head, span_of, tail};
use crate::sys::words::listed;

const REACH_BYTES: usize = 120;
const MAX_NAME_WORDS: usize = 3;
/// What may come between a name and its version.
const FILLER: &str = " *`:=@(|\"^~_≥>";
/// After one of these the number is a bound or a turning point, not what is in use.
const COMPARING: &str = "since before after until below above under over than from pre post \
    between breaks broke broken bug fixed incompatible compatible";
/// These make a number a bound too, unless it is given as the least.
const REQUIRING: &str = "requires needs supports support";
/// Only after one of these does "in Go 1.22" tell what is in use.
const WRITTEN: &str = "written built implemented developed coded made";
/// Any other word after the number is a feature of that release, or what the number counts.
const MAY_FOLLOW: &str = "and with for on or is as in via using lts required installed minimum \
    app application project workspace monorepo module backend frontend server service cli \
    library package crate gem toolchain runtime codebase";
/// A heading or label with one of these lists what the project runs on.
const STACK: &str = "stack tech technology technologies requirements requirement require requires \
    required prerequisites version versions environment runtime language dependencies minimum \
    setup toolchain";
const OR_LATER: [&str; 6] = [
    "+",
    " or later",
    " or newer",
    " or higher",
    " or above",
    " and later",
];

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
    /// The name is written as a package's is: in backticks, as `name@1` or `name==1`.
    pub is_package: bool,
}

pub fn find<'a>(text: &'a str, reading: &Reading) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    for (place, passage) in reading.prose() {
        let is_part = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
        let words = text[passage.span.clone()].split(|letter| !is_part(letter));
        let spans = words.map(|word| span_of(text, word.trim_end_matches(['.', '-'])));
        claims.extend(spans.filter_map(|span| claim(text, reading, place, span)));
    }
    claims
}

fn claim<'a>(
    text: &'a str,
    reading: &Reading,
    place: usize,
    span: Range<usize>,
) -> Option<Claim<'a>> {
    let (passage, prose) = (&reading.outline.passages[place], &reading.outline.prose);
    // Struck text and comments are blank in the prose.
    let version =
        Version::parse(&text[span.clone()]).filter(|_| prose.as_bytes()[span.start] != b' ')?;
    let before = wording::last_sentence(tail(&text[passage.span.start..span.start], REACH_BYTES));
    let after = head(&text[span.end..passage.span.end], REACH_BYTES).trim_start_matches(['`', '*']);
    let wording = reading.wording(place, &span);
    // Of a path, "written" says that it is yet to be made.
    let is_plain = wording.doubt == Doubt::None
        || wording.doubt == Doubt::Some && before.to_lowercase().contains("written in");
    if !is_plain
        || wording.is_change
        || wording.is_record
        || !is_version(&text[span.clone()], after)
    {
        return None;
    }
    let stem = before.trim_end_matches(|letter| FILLER.contains(letter));
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || " .-_/@".contains(letter);
    let run = stem.rsplit(|letter| !is_name(letter)).next()?;
    let words: Vec<&str> = run.split_whitespace().collect();
    let starts = &words[words.len().saturating_sub(MAX_NAME_WORDS)..];
    let names: Vec<&str> = starts
        .iter()
        .map(|word| &run[span_of(run, word).start..])
        .collect();
    let joint = &before[stem.len()..];
    // `^4.0.17` is any 4.
    let major = text[span.clone()]
        .split('.')
        .next()
        .filter(|major| joint.contains('^') && *major != "0");
    let version = major.and_then(Version::parse).unwrap_or(version);
    let suffix = OR_LATER
        .iter()
        .find(|mark| after.to_lowercase().starts_with(**mark));
    let is_minimum = suffix.is_some() || joint.contains(['≥', '>']);

    let says = |list, text: &str| {
        let mut words = text.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| listed(list, &word.to_lowercase()))
    };
    let is_bound = says(COMPARING, before) || !is_minimum && says(REQUIRING, before);
    let is_release =
        says("in of", &starts.join(" ")) && !says(WRITTEN, before) && !says(STACK, before);
    let rest = after.get(suffix.map_or(0, |mark| mark.len())..)?;
    let next = rest
        .strip_prefix(' ')
        .and_then(|rest| rest.split(|letter: char| !letter.is_alphabetic()).next());
    let is_in_stack = || {
        let heading = passage.heading.into_iter().chain(passage.lead_in);
        says(STACK, before)
            || heading
                .map(|own| reading.outline.words_of(own))
                .any(|own| says(STACK, own))
    };
    // "Next.js 15 App Router" is an item of a list of tools.
    let is_feature = next.is_some_and(|word| {
        !word.is_empty()
            && !listed(MAY_FOLLOW, &word.to_lowercase())
            && (word.starts_with(char::is_lowercase) || !is_in_stack())
    });
    // "`slices.Sort` (Go 1.21+)" tells what that function needs.
    let name_start = span_of(text, names.last()?).start;
    let lead = prose
        .get(span_of(text, before).start..name_start)?
        .trim_end_matches(CODE);
    let is_aside = lead.contains(CODE) || lead.rfind('(') > lead.rfind(')');
    let is_listed = passage.kind != Kind::Paragraph
        && !lead.contains(char::is_alphabetic)
        && !rest.starts_with([':', ')']);
    let is_needed_by_feature =
        is_minimum && (is_aside && lead.contains(CODE) || !is_listed && !is_in_stack());
    (!is_bound && !is_release && !is_feature && !is_needed_by_feature).then(|| Claim {
        passage: place,
        is_package: joint.starts_with(['`', '@'])
            || joint.starts_with("==")
            || says("crate gem package", next.unwrap_or_default()),
        names,
        span,
        version,
        is_minimum,
    })
}

/// Whether `word` is no count, range, share or step of a change.
fn is_version(word: &str, after: &str) -> bool {
    let (number, suffix) = word
        .trim_start_matches('v')
        .split_once('-')
        .unwrap_or((word.trim_start_matches('v'), ""));
    number
        .trim_end_matches(".x")
        .chars()
        .all(|letter| letter.is_ascii_digit() || letter == '.')
        && (word.contains(['.', 'v']) || word.len() <= 2)
        && Version::parse(suffix).is_none()
        && !after.starts_with(['%', '/', '–'])
        && !after.trim_start().starts_with(['→', '='])
}
