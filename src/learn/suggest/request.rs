//! Requests to remember something: "add this to AGENTS.md: never ...", "from now on, ...".

use super::directive::Directive;
use crate::sys::words::{has_word, listed};

/// Where the user asks for it to be kept.
const PLACES: [&str; 8] = [
    "claude.md",
    "agents.md",
    "claude.local.md",
    "memory",
    "your instructions",
    "the instructions",
    "a rule",
    "the rules",
];
const VERBS: &str = "add put write note save record update document store keep make";
/// What follows these is meant to last.
const LEADS: [&str; 12] = [
    "remember",
    "make sure to remember",
    "don't forget",
    "do not forget",
    "memorize",
    "memorise",
    "keep in mind",
    "make a note",
    "from now on",
    "going forward",
    "for future reference",
    "new rule",
];
/// What may stand before a request.
const COURTESIES: &str = "please pls ok okay and also so but then yes yeah yep no can could would you let's lets just now";

#[derive(Debug, PartialEq)]
pub enum Request<'a> {
    /// With what is to be remembered.
    States(&'a str),
    /// "Add that to CLAUDE.md": the other sentences of the prompt say what.
    Refers,
}

impl<'a> Request<'a> {
    pub fn of(sentence: &'a str) -> Option<Self> {
        let lower = sentence.to_ascii_lowercase();
        let words = lower.split_inclusive(' ');
        let courtesies =
            words.take_while(|word| listed(COURTESIES, word.trim_end_matches([' ', ','])));
        let start: usize = courtesies.map(str::len).sum();
        let asked = &lower[start..];
        if sentence.ends_with('?') && !has_word(&lower[..start], "you") {
            return None;
        }
        let lead = LEADS.iter().find(|lead| {
            let rest = asked.strip_prefix(**lead);
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        });
        let Some(end) = lead
            .map(|lead| start + lead.len())
            .or_else(|| place_end(&lower))
        else {
            let is_lasting = lower.trim_end_matches(['.', '!']).ends_with("from now on");
            let is_for_later = ["in future", "in the future"]
                .iter()
                .any(|own| asked.starts_with(own));
            let states = is_lasting.then_some(Self::States(&sentence[start..]));
            return states.or(is_for_later.then_some(Self::Refers));
        };
        let rest = &lower[end..];
        let opening = rest.find(": ").map(|at| at + 2).or_else(|| {
            let links = [" that ", " so that ", " to say ", " saying ", " - ", " \""].into_iter();
            let mut links = links.chain(lead.map(|_| [" to ", ", ", " "]).into_iter().flatten());
            links.find(|link| rest.starts_with(link)).map(str::len)
        });
        let stated = opening.map(|opening| sentence[end + opening..].trim_matches([' ', '"', '?']));
        let is_pointer = |text: &&str| {
            let first = text.split([' ', '.', '!']).next().unwrap_or_default();
            !text.contains(' ') || listed("this that it these of for and so when what how", first)
        };
        // "Never push to main, add that to CLAUDE.md".
        let before = lower[..end].rfind(", ").filter(|comma| *comma > start);
        let before = before.map(|comma| &sentence[start..comma]);
        let before = before.filter(|text| Directive::of(text, true).is_some());
        let stated = stated.filter(|text| !is_pointer(text)).or(before);
        Some(stated.map_or(Self::Refers, Self::States))
    }
}

/// Where the place ends in "add ... to CLAUDE.md". "Add a memory limit" names no place.
fn place_end(lower: &str) -> Option<usize> {
    PLACES.iter().find_map(|place| {
        let (before, after) = lower.split_once(place)?;
        let words: Vec<&str> = before.split([' ', ',']).collect();
        let next = after
            .strip_prefix(' ')
            .and_then(|after| after.split(' ').next());
        let is_whole = place.ends_with(".md")
            || !after.starts_with(char::is_alphanumeric)
                && next.is_none_or(|next| listed("that and - saying please", next))
                && words
                    .iter()
                    .any(|word| listed("to into your", word) || *place == "a rule");
        let is_asked = words.iter().any(|word| listed(VERBS, word));
        (is_asked && is_whole).then_some(before.len() + place.len())
    })
}
