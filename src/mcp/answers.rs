//! What each tool says.

use std::cmp::Reverse;

use anyhow::{Result, anyhow, bail};

use super::snapshot::Snapshot;
use crate::ledger;
use crate::ledger::report::Report;
use crate::remind::{Guidance, Key, Kind};
use crate::state::events::{self, Event};
use crate::store::decision::{Effect, NewDecision, id};
use crate::store::{Decision, Domain, Status, Store};
use crate::sys::text;

const MAX_MATCHES: usize = 5;
const MAX_SURFACED: usize = 7;
const MAX_KEYWORDS: usize = 5;
const MAX_PROBLEMS: usize = 3;
/// Claude Code warns of an answer over 10,000 tokens.
const MAX_LISTING_CHARS: usize = 24_000;
const MAX_DECISION_CHARS: usize = 4_000;
const NO_DECISIONS: &str = "This project has no decisions in effect.";

pub fn domains(store: &Store) -> String {
    let line = |domain: &Domain| {
        let tokens = Guidance::of_domain(domain).map_or(0, |guidance| guidance.tokens());
        let keywords = &domain.trigger.keywords;
        let mut line = format!("- {} ({tokens} tokens)", domain.name);
        if !domain.description.is_empty() {
            line += &format!(": {}", text::clip(&domain.description, 200));
        }
        if domain.is_standing() {
            line += " [always sent]";
        } else if !keywords.is_empty() {
            line += &format!(
                " [{}]",
                keywords[..keywords.len().min(MAX_KEYWORDS)].join(", ")
            );
        }
        line
    };
    let active: Vec<&Domain> = store
        .domains()
        .iter()
        .filter(|domain| domain.active)
        .collect();
    if active.is_empty() {
        return "This project has no rule domains.".into();
    }
    listing(active.into_iter().map(line))
}

pub fn rule_pack(snapshot: &Snapshot, name: &str) -> Result<String> {
    let store = &snapshot.store;
    let wanted = name.trim().to_lowercase();
    let Some(domain) = store
        .domains()
        .iter()
        .find(|domain| domain.name.to_lowercase() == wanted)
    else {
        bail!(
            "There is no domain named \"{}\".\n{}",
            text::clip(name, 80),
            domains(store)
        );
    };
    if !domain.active {
        bail!(
            "The domain {} is switched off in the manifest.",
            domain.name
        );
    }
    let rules = domain
        .text()
        .map_err(|problem| anyhow!(problem.describe(&store.project.root)))?;
    if rules.is_empty() {
        return Ok(format!("The domain {} has no rules yet.", domain.name));
    }
    snapshot.log(asked_for(&Key::new(Kind::Domain, &domain.name), 100, rules).into());
    Ok(rules.to_owned())
}

pub fn decisions_on(snapshot: &Snapshot, topic: &str) -> String {
    let store = &snapshot.store;
    if store.decisions().is_empty() {
        return NO_DECISIONS.into();
    }
    let named = topic
        .contains('_')
        .then(|| id::find(store.decisions(), topic).ok())
        .flatten();
    let ranked = match named {
        Some(_) => Vec::new(),
        None => snapshot.catalog().rank(topic),
    };
    let ranked = ranked
        .iter()
        .filter(|found| found.key.kind == Kind::Decision)
        .filter_map(|found| {
            Some((
                store
                    .decisions()
                    .iter()
                    .find(|own| own.id == found.key.id)?,
                found,
            ))
        });
    let (chosen, near): (Vec<_>, Vec<_>) = ranked
        .take(4 * MAX_MATCHES)
        .partition(|(_, found)| found.chosen);
    let chosen = chosen
        .iter()
        .take(MAX_MATCHES)
        .map(|(decision, found)| (*decision, found.strength));
    let (mut lines, mut events) = (Vec::new(), Vec::new());
    for (decision, strength) in named
        .map(|decision| (decision, 100))
        .into_iter()
        .chain(chosen)
    {
        let line = in_full(decision);
        events.extend(asked_for(
            &Key::new(Kind::Decision, &decision.id),
            strength,
            &line,
        ));
        lines.push(line);
    }
    snapshot.log(events);
    if lines.is_empty() {
        return titles(
            store,
            near.into_iter().map(|(decision, _)| decision).collect(),
        );
    }
    lines.join("\n")
}

/// Every title that fits: `nearest`, and then the newest.
fn titles<'a>(store: &'a Store, nearest: Vec<&'a Decision>) -> String {
    let is_listed =
        |decision: &Decision| nearest.iter().any(|own| own.position == decision.position);
    let mut rest: Vec<&Decision> = store
        .active_decisions()
        .filter(|own| !is_listed(own))
        .collect();
    rest.sort_by_key(|decision| Reverse(&decision.date));
    let all = [nearest, rest].concat();
    if all.is_empty() {
        return NO_DECISIONS.into();
    }
    let lines = all
        .iter()
        .map(|decision| format!("- {}: {}", decision.id, text::clip(&decision.title, 120)));
    format!(
        "No decision matches those words. If one of these bears on the topic, call again with its id:\n{}",
        listing(lines)
    )
}

/// Weighed as Chuck does: by how much each has to say.
pub fn weightiest(store: &Store) -> String {
    let weight = |decision: &Decision| {
        let has = |list: &[String]| usize::from(!list.is_empty());
        2 * has(&decision.rejected)
            + 2 * usize::from(decision.reason.len() > 10)
            + has(&decision.tags)
            + has(&decision.constraints)
    };
    let mut active: Vec<&Decision> = store.active_decisions().collect();
    if active.is_empty() {
        return NO_DECISIONS.into();
    }
    active.sort_by_key(|decision| Reverse((weight(decision), &decision.date)));
    let mut lines: Vec<String> = active
        .iter()
        .take(MAX_SURFACED)
        .map(|decision| in_full(decision))
        .collect();
    if active.len() > MAX_SURFACED {
        lines.push(format!(
            "get_decisions finds the other {} by topic.",
            active.len() - MAX_SURFACED
        ));
    }
    lines.join("\n")
}

pub fn record(store: &Store, new: &NewDecision) -> Result<String> {
    let layer = store.project.writable_layer();
    let (ledger, recorded) = ledger::add(&store.project, layer, |changes| new.apply(changes))?;
    let saved = ledger.unlock();
    let decision = &recorded.decision;
    let verb = match recorded.effect {
        Effect::Created => "Recorded in",
        Effect::Extended => "Added to the same decision in",
        Effect::Unchanged => "Already recorded in",
    };
    let mut lines = vec![
        format!("{verb} {}:", store.project.display(&decision.file)),
        in_full(decision),
    ];
    let report = Report::of_saved(decision, recorded.replaced.as_ref(), &saved);
    let rows = report.reading.rows().into_iter();
    lines
        .extend(rows.map(|(label, value)| format!("  {label}: {}", value.replace('\n', "\n    "))));
    lines.extend(report.notes());
    Ok(lines.join("\n"))
}

/// A file that was skipped may be the one that the model is looking for.
pub fn with_problems(mut answer: String, store: &Store) -> String {
    for problem in store.problems_so_far().take(MAX_PROBLEMS) {
        answer += &format!("\nNote: {}", problem.describe(&store.project.root));
    }
    answer
}

fn in_full(decision: &Decision) -> String {
    let standing = match (decision.status, &decision.superseded_by) {
        (Status::Active, _) => String::new(),
        (Status::Superseded, Some(successor)) => {
            format!(", no longer in effect: superseded by {successor}")
        }
        (status, _) => format!(", {} and not in effect", status.name()),
    };
    let wording = Guidance::of_decision(decision).text;
    format!(
        "- {} ({}{standing})",
        text::clip(&wording, MAX_DECISION_CHARS),
        decision.id
    )
}

fn listing(mut lines: impl ExactSizeIterator<Item = String>) -> String {
    let mut text = String::new();
    while text.len() < MAX_LISTING_CHARS
        && let Some(line) = lines.next()
    {
        text.extend([line.as_str(), "\n"]);
    }
    if lines.len() > 0 {
        text += &format!("{} more are left out.", lines.len());
    }
    text.trim_end().to_owned()
}

fn asked_for(key: &Key, score: u32, sent: &str) -> [Event<'static>; 2] {
    [
        Event {
            score,
            ..key.event(events::Kind::Match)
        },
        Event {
            tokens: text::tokens(sent),
            ..key.event(events::Kind::Send)
        },
    ]
}
