//! Renewing a saved brief without losing what people added to it.

use std::fmt::Write;

use super::markdown::TITLE;
use crate::markdown::{Kind, Outline};
use crate::store::Decision;

const NOTES: &str = "## Where things stand";

pub fn is_brief(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(TITLE)) && text.contains("\nWritten ")
        || text.starts_with(TITLE)
}

pub fn with_notes(brief: String, notes: Option<&str>) -> String {
    let notes = notes.map(|own| own.trim().trim_start_matches(NOTES).trim());
    match notes.filter(|own| !own.is_empty()) {
        Some(notes) => format!("{brief}\n{NOTES}\n\n{notes}\n"),
        None => brief,
    }
}

/// `new`, with each line of `old` that a brief would not have written, under the heading that it had.
pub fn renewed(old: &str, new: &str, decisions: &[Decision]) -> String {
    let mut old = sections(old);
    let mut page = String::new();
    for (heading, body) in sections(new) {
        let earlier = old.iter().position(|(own, _)| *own == heading);
        let earlier = earlier.map_or("", |place| old.remove(place).1);
        let added = match heading {
            NOTES => match earlier.trim().strip_prefix(body.trim()) {
                Some(rest) if rest.is_empty() || rest.starts_with('\n') => rest.trim().to_owned(),
                _ if earlier.is_empty() => String::new(),
                _ => format!("Earlier:\n\n{}", earlier.trim()),
            },
            _ => added(heading, earlier, body, decisions),
        };
        let _ = write!(page, "{heading}{}\n\n", body.trim_end());
        page.extend([&added, "\n\n"].into_iter().filter(|_| !added.is_empty()));
    }
    for (heading, body) in old {
        let added = added(heading, body, "", decisions);
        if !added.is_empty() || body.trim().is_empty() {
            let _ = write!(page, "{heading}\n\n{added}\n\n");
        }
    }
    page.trim_end().to_owned() + "\n"
}

/// Each second-level heading's line, and what follows it. The first has no heading.
fn sections(text: &str) -> Vec<(&str, &str)> {
    let passages = Outline::of(text).passages.into_iter();
    let headings =
        passages.filter(|own| own.kind == Kind::Heading(2) && own.depth == 0 && !own.is_quoted);
    let mut starts = Vec::from_iter(
        headings
            .map(|own| own.whole.start)
            .filter(|at| text[*at..].starts_with('#')),
    );
    starts.push(text.len());
    let section = |pair: &[usize]| {
        let whole = &text[pair[0]..pair[1]];
        let (heading, body) = whole.split_at(whole.find('\n').unwrap_or(whole.len()));
        (heading.trim_end(), body)
    };
    [("", &text[..starts[0]])]
        .into_iter()
        .chain(starts.windows(2).map(section))
        .collect()
}

fn added(heading: &str, old: &str, new: &str, decisions: &[Decision]) -> String {
    let is_generated = |line: &str| {
        !line.trim().is_empty() && new.lines().any(|own| own == line)
            || has_generated_form(heading, line, decisions)
    };
    let kept = Vec::from_iter(old.lines().filter(|line| !is_generated(line)));
    kept.join("\n").trim_matches('\n').to_owned()
}

/// See `Brief::markdown`.
fn has_generated_form(heading: &str, line: &str, decisions: &[Decision]) -> bool {
    let is_number = |text: &str| text.parse::<usize>().is_ok();
    let indented = line.strip_prefix("    ").unwrap_or_default();
    let words = Vec::from_iter(line.trim_start_matches("- ").split_whitespace());
    let counts_the_rest = matches!(words[..], ["and", number, "more"] | ["and", number, "more:", "`precept", _] if is_number(number));
    match heading {
        "" => match words[..] {
            ["Written", date] | ["Written", date, "on", "branch", _] => {
                date.starts_with(char::is_numeric)
            }
            _ => false,
        },
        "## Active areas" => ["- Topics of the last ", "- Folders changed lately: "]
            .iter()
            .any(|own| line.starts_with(own)),
        "## Decisions" => {
            let id = line
                .strip_suffix(')')
                .and_then(|own| own.rsplit_once(" ("))
                .map_or("", |(_, id)| id);
            let is_id = id.starts_with("dec_") || decisions.iter().any(|own| own.id == id);
            counts_the_rest || line.starts_with("- ") && is_id && !id.contains(' ')
        }
        "## Recent commits" => indented
            .split(' ')
            .next()
            .is_some_and(|id| id.len() >= 7 && id.chars().all(|own| own.is_ascii_hexdigit())),
        "## Last commit" => {
            let has_counts = matches!(words[..], [.., added, removed] if added.starts_with('+') && removed.strip_prefix('-').is_some_and(is_number));
            counts_the_rest || !indented.is_empty() && has_counts
        }
        "## Uncommitted work" => {
            let has_state = indented.get(..3).is_some_and(|own| {
                own.ends_with(' ')
                    && own.trim() != ""
                    && own.chars().all(|sign| " MTADRCU?".contains(sign))
            });
            counts_the_rest || line == "None." || has_state
        }
        "## Rule domains" => {
            let is_name = |name: &str| {
                !name.is_empty() && !name.contains(|own: char| own.is_uppercase() || own == ' ')
            };
            line.split(", ")
                .all(|own| is_name(own) || own.starts_with("and ") && own.ends_with(" more"))
        }
        _ => false,
    }
}
