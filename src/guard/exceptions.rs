//! The two ways past a check: a retry of what `confirm` stopped, and `precept allow`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::call::Call;
use super::rulebook::{Rulebook, Rulebooks};
use super::violation::Violation;
use crate::state::State;
use crate::state::events::{Kind, Logged};
use crate::state::memory::Record;
use crate::store::{Project, Rule, Store};
use crate::sys::text;
use crate::sys::{self, clock, paths};

pub const ALLOWANCE_MINUTES: i64 = 10;
/// A stopped call can be retried in its own turn and in the next, where the user may agree to it.
const PROMPTS_TO_RETRY: u8 = 2;

/// What `confirm` has stopped and let through in one conversation. It holds hashes and ids.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Retries {
    /// For each agent, call and check, the prompts that may still come before it is forgotten.
    stopped: BTreeMap<u64, u8>,
    /// Each with its agent. They last until its turn ends.
    overrides: BTreeSet<(u64, u64)>,
    /// What subagents overrode, of which the main agent has not heard.
    unreported: BTreeSet<String>,
}

impl Record for Retries {
    const NAME: &str = "retries";
}

/// Who makes which call.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub agent: u64,
    pub is_subagent: bool,
    pub call: &'a Call<'a>,
}

impl Attempt<'_> {
    fn keys(self) -> impl Fn(&Violation) -> u64 {
        let (agent, call) = (self.agent, self.call.fingerprint());
        move |violation| {
            sys::hash(
                [agent, call, violation.key()]
                    .map(u64::to_le_bytes)
                    .as_flattened(),
            )
        }
    }
}

impl Retries {
    pub fn is_empty(&self) -> bool {
        self.stopped.is_empty() && self.overrides.is_empty() && self.unreported.is_empty()
    }

    /// The test for whether this attempt overrides a violation.
    pub(super) fn overridden(&self, attempt: Attempt) -> impl Fn(&Violation) -> bool {
        let (agent, key) = (attempt.agent, attempt.keys());
        move |violation| {
            self.overrides.contains(&(agent, violation.key()))
                || self.stopped.contains_key(&key(violation))
        }
    }

    pub(super) fn note_stop(&mut self, attempt: Attempt, violations: &[&Violation]) {
        let keys = violations.iter().copied().map(attempt.keys());
        self.stopped.extend(keys.map(|key| (key, PROMPTS_TO_RETRY)));
    }

    pub(super) fn note_override(&mut self, attempt: Attempt, violations: &[&Violation]) {
        let key = attempt.keys();
        for violation in violations {
            self.stopped.remove(&key(violation));
            self.overrides.insert((attempt.agent, violation.key()));
            if attempt.is_subagent {
                self.unreported.insert(violation.id.clone());
            }
        }
    }

    pub fn note_prompt(&mut self) {
        self.overrides.clear();
        self.stopped.retain(|_, left| {
            *left = left.saturating_sub(1);
            *left > 0
        });
    }

    pub fn end_turn(&mut self, agent: u64) {
        self.overrides.retain(|(own, _)| *own != agent);
    }

    pub fn has_report(&self) -> bool {
        !self.unreported.is_empty()
    }

    /// What the main agent is to be told of its subagents' overrides, once.
    pub fn take_report(&mut self) -> Option<String> {
        let ids = Vec::from_iter(std::mem::take(&mut self.unreported)).join(", ");
        (!ids.is_empty()).then(|| {
            format!("A subagent went against {ids} after Precept had stopped it once. Mention this in your reply to the user.")
        })
    }
}

/// What `precept allow` has granted, in all the user's projects: when each allowance runs out.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Allowed(BTreeMap<u64, i64>);

impl Record for Allowed {
    const NAME: &str = "allowed";
}

impl Allowed {
    pub fn grant(&mut self, project: &Project, id: &str) {
        let now = clock::now().timestamp();
        self.0.retain(|_, end| *end > now);
        self.0
            .insert(key(project, id), now + ALLOWANCE_MINUTES * 60);
    }

    pub(super) fn has(&self, projects: &[&Project], id: &str) -> bool {
        let now = clock::now().timestamp();
        let is_open =
            |project: &&Project| self.0.get(&key(project, id)).is_some_and(|end| *end > now);
        !self.0.is_empty() && projects.iter().any(is_open)
    }

    /// Uses the allowance up. False if another call has just done so.
    pub(super) fn take(&mut self, projects: &[&Project], id: &str) -> bool {
        let had = self.has(projects, id);
        for project in projects {
            self.0.remove(&key(project, id));
        }
        had
    }
}

/// An allowance holds in every work tree of its repository.
fn key(project: &Project, id: &str) -> u64 {
    let checkout = project.checkout.as_ref();
    let repository = paths::real(checkout.map_or(project.top(), |own| &own.common_dir));
    sys::hash(format!("{}\0{}", repository.display(), id.to_uppercase()))
}

/// The command that lets one call past this check.
pub fn allow_command(id: &str) -> String {
    format!(
        "precept allow {}",
        text::for_shell(id.trim_matches(['[', ']']))
    )
}

/// The question for the user, if the call runs `precept allow`.
pub fn question(call: &Call) -> Option<String> {
    let commands = call.commands("precept", "allow");
    let names = commands
        .iter()
        .flat_map(|own| own.arguments().leading().split_off(1));
    let names = sys::text::one_line(&Vec::from_iter(names).join(", "));
    (!commands.is_empty()).then(|| {
        format!("Precept: this lets the next call that breaks {names} run, within {ALLOWANCE_MINUTES} minutes. That is for you to decide.")
    })
}

/// The id of the check that `typed` names: one that holds here, or that has lately stopped a call
/// in some other folder.
pub fn find(store: &Store, state: &State, typed: &str) -> anyhow::Result<String> {
    let books = Rulebooks::gather(store, None, [store.project.cwd.clone()]);
    let rules = books.iter().flat_map(Rulebook::rules);
    let mut ids: Vec<String> = rules
        .filter(|rule| !rule.checks.is_empty())
        .map(Rule::label)
        .collect();
    ids.extend(store.active_decisions().map(|decision| decision.id.clone()));
    for file in state.event_files().iter().rev().take(2) {
        let log = std::fs::read_to_string(file).unwrap_or_default();
        let events = log
            .lines()
            .filter_map(Logged::parse)
            .map(|logged| logged.event);
        ids.extend(
            events
                .filter(|own| own.kind == Kind::Violation)
                .map(|own| own.id.into_owned()),
        );
    }
    let name = typed.trim().trim_matches(['[', ']']);
    if let Some(id) = ids.iter().find(|id| super::allow::names(name, id)) {
        return Ok(id.clone());
    }
    if let Ok(decision) = crate::store::decision::id::find(store.decisions(), name) {
        return Ok(decision.id.clone());
    }
    let likeness = |id: &String| {
        strsim::jaro_winkler(
            &name.to_lowercase(),
            &id.trim_matches(['[', ']']).to_lowercase(),
        )
    };
    let nearest = ids
        .iter()
        .filter(|id| likeness(id) > 0.8)
        .max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    let hint = nearest.map(|id| format!("; did you mean `{}`?", allow_command(id)));
    anyhow::bail!(
        "no rule with a check and no decision is called \"{name}\" here{}",
        hint.unwrap_or_default()
    )
}
