//! One ADR, in MADR or Nygard form, as a decision.

use std::path::{Path, PathBuf};

use chrono::{Datelike, NaiveDate};
use once_cell::sync::Lazy;
use regex::Regex;

use super::document::{self, Document};
use super::labels::{self, Labels};
use super::links;
use super::options::{self, Choice};
use super::status::{Stage, Standing};
use crate::guard::{is_library, package_named_by};
use crate::markdown::{Kind, Passage};
use crate::setup::import::gist::{opening, running_text};
use crate::store::stance::Statement;
use crate::store::{Decision, Status};
use crate::sys::glob;

pub const NOT_A_RECORD: &str =
    "it has neither a decision nor a status under a heading that is known";
/// The longest record that is read.
const MAX_BYTES: usize = 1 << 20;
/// A decision is sent whole, so it carries the gist and points at the record for the rest.
const GIST_CHARS: usize = 300;
const FIRST_YEAR: i32 = 1970;
const TITLE_CHARS: usize = 160;
const MAX_TAGS: usize = 20;
const MAX_GLOBS: usize = 100;

static NUMBERING: Lazy<Option<Regex>> = Lazy::new(|| {
    Regex::new(r"(?i)^\[?(?:architectur(?:e|al) decision record\b[\s#0-9]*|(?:\w+-)*adr(?:[\s#_-]*(?:[a-z]+-)?[0-9]+|\s*[:—–-]\s)|[0-9]+(?:\s*[.:)—–-]\s|\])|0[0-9]+\b|[0-9]{8}\b)[\]\s.:—–-]*").ok()
});
static DATE: Lazy<Option<Regex>> = Lazy::new(|| {
    Regex::new(r"(?:^|[^0-9])((?:19|20)[0-9]{2})[-/.]?([0-9]{2})[-/.]?([0-9]{2})").ok()
});

pub struct Record {
    pub file: PathBuf,
    pub decision: Decision,
    /// Its status as it is written.
    pub status: Option<String>,
    /// See `Standing`.
    pub predecessors: Vec<String>,
    pub successors: Vec<String>,
    /// What the user should know of how it was read.
    pub notes: Vec<String>,
}

/// The record in `source`, the text of `file`, or why there is none.
pub fn read(file: &Path, source: &str) -> Result<Record, &'static str> {
    if source.len() > MAX_BYTES {
        return Err("it is over the limit of 1 MiB");
    }
    let converted = document::as_markdown(&file.to_string_lossy(), source);
    let document = Document::parse(converted.as_deref().unwrap_or(source));
    let outcome = own_text(document.section(labels::DECISION));
    if outcome.is_empty() && document.field(labels::STATUS).is_empty() {
        return Err(NOT_A_RECORD);
    }
    let name = links::stem(file);
    let folder = file
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy();
    let title = document.title().unwrap_or_default();
    let remark = title
        .split(['(', '['])
        .skip(1)
        .filter_map(|own| own.split([')', ']']).next())
        .last();
    let standing = Standing::of(&document, [remark.unwrap_or_default(), &folder]);
    let status = match (standing.stage, &standing.said) {
        (Some(Stage::Refused), _) => return Err("the proposal was rejected"),
        (Some(Stage::Ended), _) => Status::Superseded,
        (Some(Stage::Accepted), _) | (None, None) => Status::Active,
        (Some(Stage::Open) | None, _) => Status::Proposed,
    };
    let mark = remark.filter(|own| Some(*own) == standing.said.as_deref());
    let title = mark.map_or(title.clone(), |own| {
        title
            .replace(&format!("[{own}]"), "")
            .replace(&format!("({own})"), "")
    });
    let subject = subject(title.trim(), &name).ok_or("it has no title")?;
    let choice = outcome
        .iter()
        .enumerate()
        .find_map(|(index, passage)| Some((Choice::stated_in(passage)?, &outcome[index + 1..])));
    let gist = match &choice {
        Some((choice, _)) => opening(&choice.option, GIST_CHARS),
        None => opening(&running_text(outcome.iter().copied()), GIST_CHARS),
    };
    let said = match choice {
        Some(_) => gist.clone(),
        None => format!("{} {}", affirmed(&subject), affirmed(&gist)),
    };
    let considered = options::listed_in(document.section(labels::CONSIDERED));
    let chosen = options::chosen(&considered, &said);
    let mut rejected = options::rejected(
        &options::listed_in(document.section(labels::ALTERNATIVES)),
        None,
        &said,
    );
    if chosen.is_some() {
        rejected.extend(options::rejected(&considered, chosen, &said));
    }
    let gist = match options::without_number(&gist).1 {
        "" => chosen.map_or("", |chosen| &chosen.name),
        _ if choice.is_none() => &gist,
        option => option,
    };
    let title = match choice.is_some() && !tells_choice(&subject, gist, &rejected) {
        true => format!("{}: {gist}", subject.trim_end_matches(['?', '.'])),
        false => subject,
    };
    let title = opening(&title, TITLE_CHARS);
    let says_more = !gist.is_empty() && !options::is_within(gist, &options::words(&title));
    let is_unclear = considered.len() > 1 && chosen.is_none() && rejected.is_empty();
    if rejected.is_empty() {
        rejected = Statement::of(&title).rejected();
    }
    let mut weighed = rejected.iter().map(String::as_str).chain(said.split(' '));
    let is_among_libraries = weighed.any(is_library);
    let package = |option: &str| package_named_by(option, document.prose(), is_among_libraries);
    // A title such as "Dates" leaves the choice to the first sentence.
    let picked = Statement::of(gist.split(". ").next().unwrap_or(gist))
        .choice()
        .and_then(package);
    let picked = picked.filter(|name| is_library(name) && !title.contains(name));
    let mut remind_only = Vec::new();
    for option in &mut rejected {
        match package(option) {
            Some(name) => *option = name,
            None => remind_only.push(option.clone()),
        }
    }
    let dates = [
        document.field(labels::DATE),
        document.field(labels::STATUS),
        vec![name],
    ];
    let globs = document
        .listed("files")
        .into_iter()
        .flat_map(|list| glob::split_list(&list));
    Ok(Record {
        file: file.to_owned(),
        decision: Decision {
            title,
            chosen: picked,
            remind_only,
            rejected,
            reason: reason(&document, choice.as_ref()),
            constraints: says_more.then(|| gist.to_owned()).into_iter().collect(),
            tags: tags(&document),
            paths: globs
                .filter(|own| glob::validate(own).is_ok())
                .take(MAX_GLOBS)
                .collect(),
            date: dates
                .iter()
                .flatten()
                .find_map(|text| date_in(text))
                .unwrap_or_default(),
            status,
            ..Decision::default()
        },
        status: standing.said,
        predecessors: standing.predecessors,
        successors: standing.successors,
        notes: Vec::from_iter(
            is_unclear.then(|| {
                "it is not clear which option was chosen, so none is marked rejected".into()
            }),
        ),
    })
}

/// The title without its number; or the file's name, if the title is still the template's.
fn subject(title: &str, name: &str) -> Option<String> {
    let is_filled_in = |title: &String| {
        let lower = title.to_lowercase();
        !title.is_empty()
            && !lower
                .trim_end_matches(" template")
                .ends_with("decision record")
    };
    let named = || {
        Some(
            unnumbered(
                name.trim_start_matches(|own: char| own.is_ascii_digit() || "-_".contains(own)),
            )
            .replace(['-', '_'], " "),
        )
    };
    Some(unnumbered(&options::unquoted(title)))
        .filter(is_filled_in)
        .or_else(named)
        .filter(|subject| subject.contains(char::is_alphabetic))
}

/// Whether a title such as "Use H2 as the database" says by itself what was chosen.
fn tells_choice(title: &str, choice: &str, rejected: &[String]) -> bool {
    let said = options::words(affirmed(title));
    let mut own = options::words(choice);
    own.retain(|word| !options::FILLER.contains(&word.as_str()));
    let is_distinctive = |word: &&String| {
        !rejected
            .iter()
            .any(|other| options::words(other).contains(word))
    };
    let distinctive: Vec<&String> = own.iter().filter(is_distinctive).collect();
    2 * distinctive
        .iter()
        .filter(|word| said.contains(word))
        .count()
        >= distinctive.len()
        && !rejected
            .iter()
            .any(|other| options::is_within(other, &said))
}

/// `choice` comes with the passages that follow it.
fn reason(document: &Document<'_>, choice: Option<&(Choice, &[&Passage])>) -> String {
    let because = choice.map(|(choice, following)| match choice.because.as_str() {
        "" => running_text(
            following
                .iter()
                .copied()
                .take_while(|passage| passage.is_top_item()),
        ),
        templates if templates.contains("comes out be") => String::new(),
        because => because.to_owned(),
    });
    let prose = |names: Labels| running_text(own_text(document.section(names)));
    let reasons = [
        because.unwrap_or_default(),
        prose(labels::RATIONALE),
        prose(labels::CONTEXT),
    ];
    opening(
        &reasons
            .into_iter()
            .find(|reason| !reason.is_empty())
            .unwrap_or_default(),
        GIST_CHARS,
    )
}

fn tags(document: &Document<'_>) -> Vec<String> {
    let listed = document
        .field(labels::TAGS)
        .into_iter()
        .next()
        .unwrap_or_default();
    let tags = listed
        .split([',', '[', ']', '"'])
        .map(str::trim)
        .filter(|tag| !tag.is_empty());
    tags.take(MAX_TAGS)
        .map(|tag| opening(tag, TITLE_CHARS))
        .collect()
}

/// A section's own paragraphs and items; or, if it has none, those under its subheadings.
fn own_text(section: &[Passage]) -> Vec<&Passage> {
    let is_prose =
        |own: &Passage| own.kind == Kind::Paragraph && own.depth == 0 || own.is_top_item();
    let passages = section.iter().skip_while(|passage| !is_prose(passage));
    let own = passages.take_while(|passage| !matches!(passage.kind, Kind::Heading(_)));
    let is_reference =
        |passage: &Passage| passage.text.to_lowercase().starts_with("technical story");
    own.filter(|passage| is_prose(passage) && !is_reference(passage))
        .collect()
}

/// "We use X" of "We use X instead of Y".
fn affirmed(text: &str) -> &str {
    let turns = [" instead of ", " rather than ", " over ", ", not ", " vs"];
    let end = turns.iter().filter_map(|turn| text.find(turn)).min();
    &text[..end.unwrap_or(text.len())]
}

fn unnumbered(title: &str) -> String {
    let number = NUMBERING
        .as_ref()
        .and_then(|numbering| numbering.find(title));
    title[number.map_or(0, |number| number.end())..].to_owned()
}

fn date_in(text: &str) -> Option<String> {
    let numeric = || {
        let (_, [year, month, day]) = DATE.as_ref()?.captures(text)?.extract();
        NaiveDate::from_ymd_opt(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?)
    };
    let worded = || {
        let words = options::words(text);
        let bare = |word: &String| match word.starts_with(|first: char| first.is_ascii_digit()) {
            true => word.trim_end_matches(char::is_alphabetic).to_owned(),
            false => word.clone(),
        };
        words.windows(3).find_map(|date| {
            let date = date.iter().map(bare).collect::<Vec<_>>().join(" ");
            let mut dates = ["%B %d %Y", "%d %B %Y", "%Y %B %d"]
                .into_iter()
                .flat_map(|form| NaiveDate::parse_from_str(&date, form));
            dates.find(|date| date.year() >= FIRST_YEAR)
        })
    };
    numeric().or_else(worded).map(|date| date.to_string())
}
