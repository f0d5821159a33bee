//! What the five levels make of a call's violations.

use super::exceptions::{self, Allowed, Attempt, Retries};
use super::violation::{Check, Violation};
use crate::agent::Host;
use crate::state::events::{Event, Kind};
use crate::state::memory::Memory;
use crate::store::{Enforce, Project};
use crate::sys::text;

/// A reason names this many faults against one rule, and a reply this many rules.
const MAX_FAULTS: usize = 4;
const MAX_REASONS: usize = 6;
const RETRY: &str = "If the user asked for this, or it is really needed, make the same call \
    again: it will run, and the user will be told.";

/// What to say, on each of a hook's channels.
#[derive(Debug, Default)]
pub struct Ruling {
    pub denial: Option<String>,
    pub question: Option<String>,
    /// The checks behind the question, if `precept allow` can lift them all.
    pub allowable: Vec<String>,
    pub for_model: Vec<String>,
    pub for_user: Vec<String>,
    pub events: Vec<Event<'static>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Denied,
    DeniedOnce,
    Asked,
    Overridden,
    Allowed,
    Warned,
}

/// What a ruling depends on, apart from the violations.
pub struct Context<'a> {
    pub attempt: Attempt<'a>,
    /// The conversation's project, and those that the call touches.
    pub projects: Vec<&'a Project>,
    pub conversation: Memory,
    pub user: Memory,
    /// Something else has already stopped the call.
    pub is_denied: bool,
}

struct Outcomes<'v>(Vec<(&'v Violation, Outcome)>);

impl<'v> Outcomes<'v> {
    fn of(violations: &'v [Violation], context: &Context) -> Self {
        let (allowed, retries): (Allowed, Retries) =
            (context.user.read(), context.conversation.read());
        let is_overridden = retries.overridden(context.attempt);
        let outcome = |violation: &Violation| match violation.enforce {
            Enforce::Off | Enforce::Warn => Outcome::Warned,
            _ if violation.check == Check::Weakens => Outcome::Asked,
            Enforce::Confirm if is_overridden(violation) => Outcome::Overridden,
            _ if allowed.has(&context.projects, &violation.id) => Outcome::Allowed,
            Enforce::Confirm => Outcome::DeniedOnce,
            Enforce::Ask => Outcome::Asked,
            Enforce::Deny => Outcome::Denied,
        };
        Self(violations.iter().map(|own| (own, outcome(own))).collect())
    }

    fn those(&self, wanted: &[Outcome]) -> Vec<&'v Violation> {
        let those = self.0.iter().filter(|(_, own)| wanted.contains(own));
        those.map(|(violation, _)| *violation).collect()
    }

    fn turn(&mut self, from: Outcome, to: Outcome) {
        for (_, outcome) in self.0.iter_mut().filter(|(_, own)| *own == from) {
            *outcome = to;
        }
    }
}

pub fn rule_on(violations: &[Violation], context: &Context) -> Ruling {
    let mut ruling = Ruling::default();
    if violations.is_empty() {
        return ruling;
    }
    let mut outcomes = Outcomes::of(violations, context);
    let (attempt, conversation) = (context.attempt, &context.conversation);
    let first = outcomes.those(&[Outcome::DeniedOnce]);
    let note_stop = |retries: &mut Retries| retries.note_stop(attempt, &first);
    // With no memory of a denial, its retry would be denied too, for ever.
    let is_forgetful = !first.is_empty() && !conversation.update(note_stop).saved;
    if is_forgetful {
        outcomes.turn(Outcome::DeniedOnce, Outcome::Warned);
    }
    let denied = |outcomes: &Outcomes<'_>| {
        !outcomes
            .those(&[Outcome::Denied, Outcome::DeniedOnce])
            .is_empty()
    };
    let allowed = outcomes.those(&[Outcome::Allowed]);
    if !allowed.is_empty() && !context.is_denied && !denied(&outcomes) {
        let groups = by_id(&allowed);
        let take = |own: &mut Allowed| {
            groups
                .iter()
                .all(|group| own.take(&context.projects, &group[0].id))
        };
        if !context.user.update(take).outcome {
            outcomes.turn(Outcome::Allowed, Outcome::Denied);
        }
    }
    if denied(&outcomes) {
        let all = outcomes.those(&[Outcome::Denied, Outcome::DeniedOnce]);
        let way_forward = way_forward(&outcomes.those(&[Outcome::Denied]));
        let reasons = reasons(&all);
        ruling.denial = Some(format!(
            "Precept stopped this call.\n\n{reasons}\n\n{way_forward}"
        ));
        ruling.events.extend(events(Kind::Violation, &all));
    }
    if context.is_denied || ruling.denial.is_some() {
        return ruling;
    }

    let asked = outcomes.those(&[Outcome::Asked]);
    ruling.question = (!asked.is_empty()).then(|| format!("Precept: {}", reasons(&asked)));
    if asked.iter().all(|own| own.check != Check::Weakens) {
        ruling.allowable = by_id(&asked)
            .iter()
            .map(|group| group[0].id.clone())
            .collect();
    }
    let mut told = outcomes.those(&[Outcome::Warned, Outcome::Asked]);
    told.retain(|violation| violation.check != Check::Weakens);
    if !told.is_empty() {
        let lead = "Precept found that this call goes against the project's guidance.";
        ruling
            .for_model
            .push(format!("{lead}\n\n{}", reasons(&told)));
    }
    let overridden = outcomes.those(&[Outcome::Overridden]);
    if !overridden.is_empty() {
        conversation.update(|retries: &mut Retries| retries.note_override(attempt, &overridden));
        let ids: Vec<&str> = by_id(&overridden)
            .iter()
            .map(|group| &*group[0].id)
            .collect();
        ruling.for_model.push(format!(
            "This call goes against {}, and ran because you insisted. Mention that, and why, in your reply.",
            ids.join(", ")
        ));
    }
    let unstopped = if is_forgetful { &first[..] } else { &[] };
    for (violations, what) in [
        (&overridden[..], "was overridden on"),
        (&allowed[..], "let one call through, as you allowed, on"),
        (unstopped, "could not save its state, so it only warned of"),
    ] {
        let line = |group: &Vec<&Violation>| {
            let one = group[0];
            format!(
                "Precept {what} {} ({}). {}",
                one.id,
                one.statement,
                one.placed()
            )
        };
        ruling
            .for_user
            .extend(by_id(violations).iter().take(MAX_REASONS).map(line));
    }
    let excepted = [overridden, allowed].concat();
    ruling
        .events
        .extend(events(Kind::Violation, &told).chain(events(Kind::Override, &excepted)));
    ruling
}

/// How a stopped call can still run. `firm` are the violations that no retry gets past.
fn way_forward(firm: &[&Violation]) -> String {
    let command =
        |group: &Vec<&Violation>| format!("`{}`", exceptions::allow_command(&group[0].id));
    let commands: Vec<String> = by_id(firm).iter().take(MAX_REASONS).map(command).collect();
    match commands.is_empty() {
        true => RETRY.to_owned(),
        false => format!(
            "A retry will not change this. If it cannot be done that way, or the user wants an \
             exception, {} lets the call run once. {}",
            commands.join(" and "),
            match Host::current() {
                Host::Codex => "Only the user can run that, in a terminal of their own.",
                _ => "The user is asked when you run that.",
            }
        ),
    }
}

fn by_id<'v>(violations: &[&'v Violation]) -> Vec<Vec<&'v Violation>> {
    let mut sorted = violations.to_vec();
    sorted.sort_by_key(|violation| (std::cmp::Reverse(violation.enforce), &violation.id));
    sorted
        .chunk_by(|one, next| one.id == next.id)
        .map(<[_]>::to_vec)
        .collect()
}

/// One event for each rule or decision, however many lines broke it.
pub fn events(
    kind: Kind,
    violations: &[&Violation],
) -> impl Iterator<Item = Event<'static>> + use<> {
    let events: Vec<Event> = by_id(violations)
        .iter()
        .map(|group| Event::new(kind, group[0].kind, &group[0].id))
        .collect();
    events.into_iter()
}

pub fn reasons(violations: &[&Violation]) -> String {
    let groups = by_id(violations);
    let reason = |group: &Vec<&Violation>| {
        let mut faults: Vec<String> = group.iter().map(|violation| violation.placed()).collect();
        faults.dedup();
        if faults.len() > MAX_FAULTS {
            let more = text::count(faults.len() - MAX_FAULTS, "other place");
            faults.truncate(MAX_FAULTS);
            faults.push(format!("The same in {more}."));
        }
        group[0].reason_with(&faults.join("\n"))
    };
    let mut parts: Vec<String> = groups.iter().take(MAX_REASONS).map(reason).collect();
    if groups.len() > MAX_REASONS {
        let others: Vec<&str> = groups[MAX_REASONS..]
            .iter()
            .map(|group| group[0].id.as_str())
            .collect();
        parts.push(format!("Also: {}.", text::clip(&others.join(", "), 1500)));
    }
    parts.join("\n\n")
}
