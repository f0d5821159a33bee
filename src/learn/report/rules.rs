//! What each rule says and how often it stopped a call, and which directives have a check.

use maud::{Markup, html};
use serde::Serialize;

use crate::guard::sight::{self, Directive, Standing};
use crate::learn::health;
use crate::learn::stats::grouped;
use crate::state::events::Subject;
use crate::state::usage::Usage;
use crate::store::{Rule, Store};
use crate::sys::secrets::redact;

#[derive(Serialize)]
pub struct RuleRecord {
    pub id: String,
    /// Empty for a rule that has stopped calls and is gone.
    pub text: String,
    pub checks: String,
    pub stops: u64,
    pub overrides: u64,
    /// So many of its stops were overridden that its check is probably too wide.
    pub misfires: bool,
}

/// The stored rules and those read on sight, the most overridden first.
pub fn records(store: &Store, directives: &[Directive], usage: &Usage) -> Vec<RuleRecord> {
    let on_sight = directives.iter().flat_map(|own| &own.rules);
    let known = store.rules().iter().chain(on_sight);
    let known = known.map(|rule: &Rule| (rule.label(), rule.text.clone(), sight::summary(rule)));
    let logged = usage.tallies.iter();
    let logged =
        logged.filter(|((subject, _), tally)| *subject == Subject::Rule && tally.violations > 0);
    let logged = logged.map(|((_, id), _)| (id.clone(), String::new(), String::new()));
    let mut records: Vec<RuleRecord> = Vec::new();
    for (id, text, checks) in known.chain(logged) {
        match records.iter_mut().find(|own| own.id == id) {
            Some(_) if checks.is_empty() => {}
            Some(earlier) => earlier.checks += &format!("; {checks}"),
            None => {
                let tally = usage.tally(Subject::Rule, &id);
                records.push(RuleRecord {
                    misfires: health::is_overridden(&tally),
                    stops: tally.violations,
                    overrides: tally.overrides,
                    id,
                    text,
                    checks,
                });
            }
        }
    }
    records.sort_by_key(|own| std::cmp::Reverse((own.overrides, own.stops)));
    records
}

pub fn is_checked(directive: &Directive) -> bool {
    matches!(directive.standing, Standing::Checked | Standing::OnSight)
}

pub fn rules(records: &[RuleRecord]) -> Markup {
    html! {
        @if records.is_empty() { p.muted { "No rules yet. " code { "precept rule add" } " writes one." } } @else {
            p.muted { "A rule that is often overridden is stopping honest work. " code { "precept rule edit" } " narrows it." }
            div.line.short.heading { span { "Rule" } span.number { "Stops" } span.number { "Overrides" } }
        }
        div.rows { @for own in records {
            div.line.short {
                span {
                    code { (own.id) } " " (redact(&own.text))
                    @if own.misfires { " " span.flag.warn { "misfires" } }
                    div.muted {
                        @if own.text.is_empty() && own.checks.is_empty() { "No longer in effect." }
                        @else if own.checks.is_empty() { "A reminder, with no check." }
                        @else { code { (redact(&own.checks)) } }
                    }
                }
                @for (label, count) in [("stops", own.stops), ("overrides", own.overrides)] {
                    span.number.muted[count == 0] data-label=(label) { (grouped(count)) }
                }
            }
        } }
    }
}

pub fn directives(directives: &[Directive]) -> Markup {
    let groups = [
        (Standing::Checked, "Checked by a rule"),
        (Standing::OnSight, "Checked on sight"),
        (Standing::Open, "Not checked"),
        (Standing::SetAside, "Left to the model's judgement"),
    ];
    html! {
        @if directives.is_empty() { p.muted { "The instruction files have no directives." } } @else {
            p.muted { code { "/precept:adopt" } " writes checks for those that have none." }
        }
        div.rows { @for (standing, title) in groups {
            @let group = Vec::from_iter(directives.iter().filter(|own| own.standing == standing));
            @if let Some(first) = group.first() {
                details open[is_checked(first)] {
                    summary.line.short { strong { (title) } span {} span.number { (group.len()) } }
                    ul.rows { @for own in group {
                        li.finding { code { (own.file) ":" (own.line) } " " (redact(&own.sentence)) " " span.muted { (own.checked_by.join(" ")) } }
                    } }
                }
            }
        } }
    }
}
