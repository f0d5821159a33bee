//! Which option an ADR chose, and which it turned down.
//!
//! The guard acts on rejected options, so one is listed only when the record leaves no doubt.

use once_cell::sync::Lazy;
use regex::Regex;

use crate::markdown::{CELL, Kind, Passage};
use crate::sys::text::one_line;
use crate::sys::words::listed;

const MAX_OPTIONS: usize = 30;
const MAX_NAME_CHARS: usize = 100;
/// How alike a reworded choice must be to the option that it means.
const LIKENESS: f64 = 0.5;

/// How a heading or an item starts when it discusses the options and is not one.
const REMARKS: &str = "pros cons good bad chosen rejected comparison summary conclusion why how where when none n tbd";

pub const FILLER: [&str; 8] = ["use", "using", "only", "plain", "the", "a", "an", "just"];

static CHOSEN: Lazy<Option<Regex>> = Lazy::new(|| {
    let lead = r"(?:chosen|selected) (?:option|alternative|solution)s?(?: is)?\s*:?\s*";
    // A "because" inside the option's quotes is part of its name.
    let option = r#"(?:"[^"]*"|'[^']*'|“[^”]*”)?.*?"#;
    let reason = r"[\s,.]+because\b[\s:,]*(.*)";
    Regex::new(&format!("(?i)^{lead}({option})(?:{reason})?$")).ok()
});
static NUMBERED: Lazy<Option<Regex>> = Lazy::new(|| {
    Regex::new(r"^(?:(?i:option|alternative|alt|approach|solution) #?([0-9]{1,2}|[A-Za-z])\b|\(?([0-9]{1,2}|[A-Z])[.):]\.?(?: |$))[\s.:)—–-]*").ok()
});
static MARKED: Lazy<Option<Regex>> = Lazy::new(|| {
    Regex::new(
        r"(?i)[(\[—–-]\s*(?:chosen|selected|accepted|adopted|preferred|recommended|this )|✅",
    )
    .ok()
});

/// The "Chosen option: X, because Y" line of MADR.
pub struct Choice {
    pub option: String,
    pub because: String,
}

impl Choice {
    pub fn stated_in(passage: &Passage) -> Option<Self> {
        let line = passage.plain();
        let parts = CHOSEN.as_ref()?.captures(&line)?;
        let part = |index| parts.get(index).map_or("", |part| part.as_str());
        // "(3). Reasons follow" is an option's number, and then another sentence.
        let option = match without_number(part(1)) {
            (Some(number), _) if part(1).starts_with('(') => format!("Option {number}"),
            _ => part(1).trim_end_matches([',', '.', ' ']).to_owned(),
        };
        (!option.is_empty()).then(|| Self {
            option: unquoted(&option).trim_end_matches(',').to_owned(),
            because: part(2).to_owned(),
        })
    }
}

pub struct Considered {
    /// The "2" of "Option 2: Redis".
    number: Option<String>,
    pub name: String,
    /// With what is said of it on its line.
    words: Vec<String>,
    marked_as_chosen: bool,
}

/// The options that a section lists, as its headings, or else its items, rows or bold leads.
pub fn listed_in(section: &[Passage]) -> Vec<Considered> {
    let level = |passage: &Passage| match passage.kind {
        Kind::Heading(level) => Some(level),
        _ => None,
    };
    let top = section.iter().filter_map(level).min();
    let before_headings = section
        .iter()
        .take_while(|passage| level(passage).is_none());
    let items: Vec<&Passage> = before_headings
        .filter(|passage| passage.is_top_item())
        .collect();
    let those =
        |test: &dyn Fn(&Passage) -> bool| section.iter().filter(|passage| test(passage)).collect();
    let leads: Vec<&Passage> = those(&|passage| {
        passage.kind == Kind::Paragraph && passage.depth == 0 && passage.bold_start.is_some()
    });
    let forms: [Vec<&Passage>; 4] = [
        if leads.is_empty() { items } else { Vec::new() },
        those(&|passage| top.is_some() && level(passage) == top),
        those(&|passage| passage.kind == Kind::Row && !passage.is_header),
        leads,
    ];
    let passages = forms.into_iter().find(|passages| !passages.is_empty());
    let passages = passages.into_iter().flatten().take(MAX_OPTIONS);
    let numbered = |(passage, place): (&Passage, usize)| {
        let mut option = considered(passage)?;
        // The markers of a list are not in its text.
        option.number = option
            .number
            .or(passage.is_top_item().then(|| place.to_string()));
        Some(option)
    };
    passages.zip(1..).filter_map(numbered).collect()
}

fn considered(passage: &Passage) -> Option<Considered> {
    let first_cell = one_line(passage.text.split(CELL).next()?);
    let (number, whole) = without_number(&first_cell);
    let lead = passage
        .bold_start
        .as_deref()
        .map(|lead| without_number(lead).1);
    let name = lead.filter(|lead| !lead.is_empty()).unwrap_or(whole);
    let cuts = [": ", " - ", " — ", " – ", " (", ". ", "; "];
    let end = cuts.iter().filter_map(|cut| name.find(cut)).min();
    let name = name[..end.unwrap_or(name.len())].trim_end_matches([':', '.', ',', ' ']);
    let is_remark = words(name)
        .first()
        .is_none_or(|first| listed(REMARKS, first));
    (!is_remark && name.chars().count() <= MAX_NAME_CHARS).then(|| Considered {
        number,
        name: unquoted(name),
        words: words(whole),
        marked_as_chosen: MARKED
            .as_ref()
            .is_some_and(|mark| mark.is_match(&first_cell)),
    })
}

pub fn unquoted(text: &str) -> String {
    text.replace(['"', '“', '”'], "")
}

pub fn without_number(text: &str) -> (Option<String>, &str) {
    let Some(parts) = NUMBERED.as_ref().and_then(|pattern| pattern.captures(text)) else {
        return (None, text);
    };
    let number = parts.get(1).or(parts.get(2));
    (
        number.map(|number| number.as_str().to_lowercase()),
        &text[parts[0].len()..],
    )
}

/// Which of `options` the text `choice` means.
pub fn chosen<'a>(options: &'a [Considered], choice: &str) -> Option<&'a Considered> {
    let said = words(choice);
    let by_number = |option: &&Considered| {
        let number = option.number.as_ref();
        number.is_some()
            && said.windows(2).any(|pair| {
                ["option", "alternative"].contains(&pair[0].as_str()) && Some(&pair[1]) == number
            })
    };
    let by_name = || {
        let named = options
            .iter()
            .filter(|option| is_within(&option.name, &said));
        named.max_by_key(|option| option.name.len())
    };
    let by_likeness = || {
        let likeness = |option: &'a Considered| {
            (
                strsim::sorensen_dice(&option.name.to_lowercase(), &choice.to_lowercase()),
                option,
            )
        };
        let best = options
            .iter()
            .map(likeness)
            .max_by(|one, other| one.0.total_cmp(&other.0));
        best.filter(|(likeness, _)| *likeness >= LIKENESS)
            .map(|(_, option)| option)
    };
    // "mtime polling" of "Compare the times on each call (mtime polling)".
    let by_words = || {
        let mut holders = options
            .iter()
            .filter(|option| is_within(choice, &option.words));
        holders.next().filter(|_| holders.next().is_none())
    };
    let marked = || options.iter().find(|option| option.marked_as_chosen);
    options
        .iter()
        .find(by_number)
        .or_else(by_name)
        .or_else(marked)
        .or_else(by_words)
        .or_else(by_likeness)
}

/// The options other than `chosen`, without any that `choice` builds on.
pub fn rejected(options: &[Considered], chosen: Option<&Considered>, choice: &str) -> Vec<String> {
    let kept = words(&format!(
        "{choice} {}",
        chosen.map_or("", |chosen| &chosen.name)
    ));
    let said = words(choice);
    let is_kept = |option: &Considered| {
        option.marked_as_chosen
            || is_within(&option.name, &kept)
            || option.number.as_ref().is_some_and(|number| {
                said.iter().any(|word| word.starts_with("option")) && said.contains(number)
            })
    };
    let others = options.iter().filter(|option| !is_kept(option));
    others.map(|option| option.name.clone()).collect()
}

/// Whether `said` has every word of `name` that says anything.
pub fn is_within(name: &str, said: &[String]) -> bool {
    let mut own = words(name);
    own.retain(|word| !FILLER.contains(&word.as_str()));
    !own.is_empty() && own.iter().all(|word| said.contains(word))
}

pub fn words(text: &str) -> Vec<String> {
    let words = text.split(|own: char| !own.is_alphanumeric() && !"+#".contains(own));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
