//! What a conversation is told of an audit: what is false, and what is too large.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Report;
use super::checks;
use super::document::Origin;
use crate::state::memory::Record;
use crate::sys::clock::DAY_SECONDS;
use crate::sys::finding::{Finding, Severity};
use crate::sys::problem::Problem;
use crate::sys::{self, text};

pub const MAX_CHARS: usize = 1200;
const MAX_ITEM_CHARS: usize = 300;
/// More could not be told in many weeks.
const MAX_ITEMS: usize = 200;
const REPEAT_SECONDS: i64 = 7 * DAY_SECONDS;
const OPENING: &str = "Precept's audit of this project's instructions found:";
/// Room for `closing`.
const CLOSING_CHARS: usize = 110;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Briefing {
    /// False statements first.
    items: Vec<Item>,
    is_fixable: bool,
    /// Broken files, of which the user is told.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Item {
    /// Stands for advice, whatever its figures. `None` for an error, which is always told.
    advice: Option<u64>,
    /// How many findings it covers.
    findings: usize,
    line: String,
}

/// When each piece of advice was last given, and to which conversation.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Given(BTreeMap<u64, (i64, u64)>);

impl Record for Given {
    const NAME: &str = "advice";
}

impl Briefing {
    pub(super) fn of(report: Report) -> Self {
        let origin = |finding: &Finding| report.origins.get(&finding.file).copied();
        let is_told = |finding: &&Finding| {
            let is_unread = matches!(origin(finding), Some(Origin::Dormant | Origin::OtherAgent));
            checks::is_told_at_start(finding) && !is_unread
        };
        let mut findings: Vec<&Finding> = report.findings.iter().filter(is_told).collect();
        findings.sort_by_key(|one| {
            (
                one.severity,
                origin(one).is_some_and(|own| own != Origin::Start),
            )
        });
        let mut items: Vec<Item> = Vec::new();
        let mut places = FxHashMap::default();
        for finding in findings {
            let cause = (
                finding.severity,
                &finding.check,
                &finding.file,
                &finding.remedy,
            );
            let is_one_cause =
                finding.severity != Severity::Error || checks::has_common_cause(finding);
            match places.get(&cause).filter(|_| is_one_cause) {
                Some(&place) => Item::add(&mut items[place], finding),
                None if items.len() < MAX_ITEMS => {
                    places.insert(cause, items.len());
                    items.push(Item::of(finding));
                }
                None => items[MAX_ITEMS - 1].findings += 1,
            }
        }
        Self {
            items,
            is_fixable: !report.edits.is_empty(),
            problems: report.problems,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The text for `conversation`, if there is any. Advice that another conversation has had
    /// within the week is left out, and what is told now is noted in `given`.
    pub fn tell(&self, given: &mut Given, conversation: u64, now: i64) -> Option<String> {
        given
            .0
            .retain(|_, (time, _)| (0..REPEAT_SECONDS).contains(&(now - *time)));
        let (mut told, mut left_out) = (String::from(OPENING), 0);
        for item in &self.items {
            let had = item.advice.and_then(|advice| given.0.get(&advice));
            if had.is_some_and(|(_, whose)| *whose != conversation) {
                continue;
            }
            let line = item.shown();
            let length = text::utf16_len(&told) + text::utf16_len(&line) + CLOSING_CHARS;
            if left_out > 0 || length > MAX_CHARS {
                left_out += item.findings;
                continue;
            }
            told.push_str(&line);
            if let Some(advice) = item.advice {
                given.0.entry(advice).or_insert((now, conversation));
            }
        }
        (told != OPENING).then(|| told + &self.closing(left_out))
    }

    fn closing(&self, left_out: usize) -> String {
        let more = match left_out {
            0 => String::new(),
            _ => format!("{left_out} more not shown. "),
        };
        let fix = match self.is_fixable {
            true => ", and `precept audit --fix` updates the moved paths",
            false => "",
        };
        format!("\n{more}`precept audit` has the details{fix}.")
    }
}

impl Item {
    fn of(finding: &Finding) -> Self {
        let is_advice = finding.severity != Severity::Error;
        let remedy = finding.remedy.as_deref().filter(|_| is_advice);
        let line = format!(
            "{}:{}: {}. {}",
            finding.file,
            finding.line,
            finding.message,
            remedy.unwrap_or_default()
        );
        let line = line.trim_end().replace(char::is_control, " ");
        Self {
            advice: is_advice.then(|| identity(finding)),
            findings: 1,
            line: text::clip(&line, MAX_ITEM_CHARS).into_owned(),
        }
    }

    fn add(&mut self, finding: &Finding) {
        self.findings += 1;
        self.advice = self.advice.map(|own| own.wrapping_add(identity(finding)));
    }

    fn shown(&self) -> String {
        match self.findings - 1 {
            0 => format!("\n- {}", self.line),
            others => format!("\n- {} ({others} more like it)", self.line),
        }
    }
}

fn identity(finding: &Finding) -> u64 {
    let Finding {
        check,
        file,
        subject,
        severity,
        ..
    } = finding;
    sys::hash(format!("{check}\0{file}\0{subject}\0{severity:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn briefing(errors: usize) -> Briefing {
        let finding = |severity, number| Finding {
            check: "file-size".into(),
            file: "CLAUDE.md".into(),
            line: number,
            subject: format!("{severity:?}{number}"),
            message: format!("{severity:?} number {number} 😀"),
            severity,
            rule: None,
            remedy: None,
        };
        let errors = (0..errors).map(|number| finding(Severity::Error, number));
        Briefing::of(Report {
            findings: std::iter::once(finding(Severity::Advice, 0))
                .chain(errors)
                .collect(),
            ..Report::default()
        })
    }

    #[test]
    fn advice_returns_after_a_week_and_errors_every_time() {
        let (briefing, mut given) = (briefing(1), Given::default());
        let mut tell = |conversation, day| {
            let told = briefing
                .tell(&mut given, conversation, day * DAY_SECONDS)
                .unwrap();
            assert!(told.contains("Error"));
            told.contains("Advice")
        };
        assert_eq!(
            [tell(1, 0), tell(2, 1), tell(1, 2), tell(3, 6), tell(4, 7)],
            [true, false, true, false, true]
        );
    }

    #[test]
    fn what_does_not_fit_is_counted_and_is_not_marked_as_given() {
        let mut given = Given::default();
        let told = briefing(500).tell(&mut given, 1, 0).unwrap();
        assert!(text::utf16_len(&told) <= MAX_CHARS);
        let shown = told.matches("Error").count();
        assert!(
            told.contains(&format!("{} more not shown", 501 - shown)),
            "{told}"
        );
        assert!(given.0.is_empty());
    }
}
