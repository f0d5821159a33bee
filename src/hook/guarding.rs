//! The guard's steps.

use std::path::Path;

use once_cell::unsync::Lazy;

use super::call::Call;
use super::claude;
use crate::agent::action::{Action, EditKind, Status, ToolCall};
use crate::guard::exceptions::{self, Attempt, Retries};
use crate::guard::unseen::{self, Moment, Tracker};
use crate::guard::{self, Progress, Rulebooks, Violation, levels};
use crate::state::events::{Event, Kind, Subject};
use crate::store::Enforce;
use crate::sys::{self, words::listed};

/// How the names of MCP tools that only look things up begin.
const LOOKUPS: &str = "get list search read find fetch query view describe resolve";

pub fn before_tool(hook: &mut Call<'_>) {
    let (store, tool) = (hook.store, hook.tool);
    let call = guard::Call::new(&store.project, tool);
    let question = exceptions::question(&call);
    question.iter().for_each(|own| hook.answer.ask(own));
    let books = Rulebooks::gather(store, Some(hook.state), call.folders());
    let guards = match call.can_break_decisions() || hides_writes(tool) {
        true => books.guards(),
        false => books.rule_guards(),
    };
    if !guards.exist() {
        return;
    }
    let tracker = tracker(hook);
    let memory = &tracker.memory;
    let mut written = Vec::new();
    if guards.may_gate(&call) || call.commits() {
        written = review(hook, &tracker, Moment::Command(&books));
        written.retain(|_| call.commits());
    }
    let mut verdict = guards.judge(&call, &|| memory.read());
    verdict.violations.extend(written);
    let is_new = |problem: &_| store.problems_so_far().all(|own| own != problem);
    hook.problems
        .extend(guards.problems().into_iter().filter(is_new));

    let touched = books.iter().map(|book| &book.store().project);
    let context = levels::Context {
        attempt: Attempt {
            agent: tracker.agent,
            is_subagent: hook.payload.agent_id.is_some(),
            call: &call,
        },
        projects: touched.chain([&store.project]).collect(),
        conversation: memory.clone(),
        user: hook.state.user_memory(),
        is_denied: hook.answer.is_denied(),
    };
    let ruling = levels::rule_on(&verdict.violations, &context);
    let answer = &mut hook.answer;
    if question.is_none() {
        answer.allowable.extend(ruling.allowable);
    }
    ruling.denial.into_iter().for_each(|own| answer.deny(own));
    ruling.question.into_iter().for_each(|own| answer.ask(own));
    ruling
        .for_model
        .into_iter()
        .for_each(|own| answer.tell_model(own));
    let notices = ruling.for_user.into_iter().chain(verdict.skipped);
    notices.for_each(|own| answer.tell_user(own));
    hook.events.extend(ruling.events);
    if answer.is_denied() {
        return;
    }
    let held = verdict.held.into_iter();
    hook.events
        .extend(held.map(|id| Event::new(Kind::Held, Subject::Decision, id)));
    tracker.accept(&verdict.violations);
    tracker.before_edit(&call);
    // Whatever the rules are here: a script may write into a package that has a store of its own.
    if hides_writes(tool) || is_shell(tool) && unseen::may_be_written_by(&call) {
        tracker.start(call_id(hook), &call, &books, &guards);
    }
}

/// Also serves PostToolUseFailure: a command that fails has still run.
pub fn after_tool(hook: &mut Call<'_>) {
    let (store, tool) = (hook.store, hook.tool);
    if matches!(tool.action, Action::Task(_)) {
        report_overrides(hook);
    }
    if !is_shell(tool) && !hides_writes(tool) && !matches!(tool.action, Action::Changes(_)) {
        return;
    }
    let call = guard::Call::finished(&store.project, tool);
    let books = Rulebooks::gather(store, Some(hook.state), call.folders());
    let (guards, tracker, id) = (books.rule_guards(), tracker(hook), call_id(hook));
    let (memory, outcome) = (&tracker.memory, Lazy::new(|| hook.outcome()));
    let steps = guards.steps(&books, &call, &memory.read());
    // An edit that fails has changed nothing.
    if !steps.is_empty() && (is_shell(tool) || outcome.status != Status::Failed) {
        memory.update(|progress: &mut Progress| {
            progress.note_call(tracker.agent, id, &steps, &outcome)
        });
    }
    tracker.end(id, || {
        outcome.status == Status::Unknown && !hook.payload.is_interrupt
    });
}

pub fn session_start(hook: &mut Call<'_>) {
    // With no store and no state, there is no instruction file either, and nothing may be created.
    if hook.store.exists() || hook.state.folder().is_some_and(Path::exists) {
        tracker(hook).start_turn();
    }
}

pub fn prompt(hook: &mut Call<'_>) {
    let tracker = tracker(hook);
    let memory = &tracker.memory;
    report_overrides(hook);
    // The client also sends a prompt when a task in the background ends.
    if let Some(task) = claude::EndedTask::of(&hook.payload.prompt) {
        let id = sys::hash(task.call);
        if memory.read::<Progress>().waits_for(id) {
            let outcome = task.outcome();
            memory.update(|progress: &mut Progress| progress.note_end(id, &outcome));
        }
        tracker.end(id, || false);
        return;
    }
    session_start(hook);
    if !memory.read::<Retries>().is_empty() {
        memory.update(Retries::note_prompt);
    }
}

/// The end of the main agent's turn, or of a subagent's.
pub fn stop(hook: &mut Call<'_>) {
    let tracker = tracker(hook);
    let (memory, agent) = (&tracker.memory, tracker.agent);
    let written = review(hook, &tracker, Moment::EndOfTurn);
    let (mut due, mut mild) = (written, Vec::new());
    if memory.read::<Progress>().concerns(agent) {
        let is_held = hook.payload.stop_hook_active;
        let follow_ups = memory.update(|progress: &mut Progress| progress.collect(agent, is_held));
        let (new, again) = follow_ups.outcome;
        // A follow-up that cannot be removed from memory would hold every turn.
        let first = if follow_ups.saved {
            &mut due
        } else {
            &mut mild
        };
        first.extend(guard::unfinished(hook.store, hook.state, &new));
        mild.extend(guard::unfinished(hook.store, hook.state, &again));
    }
    // Words for the model at the end of a turn make it go on, so the milder levels speak to the user.
    let holds =
        |violation: &Violation| matches!(violation.enforce, Enforce::Deny | Enforce::Confirm);
    mild.extend(due.extract_if(.., |violation| !holds(violation)));
    let (due, mild): (Vec<&Violation>, Vec<&Violation>) =
        (due.iter().collect(), mild.iter().collect());
    if !due.is_empty() {
        let reasons = levels::reasons(&due);
        hook.answer.block_stop(format!(
            "Precept: the work is not finished.\n\n{reasons}\n\nThis is said once. If you leave it, say so in your reply."
        ));
    } else if !memory.read::<Retries>().is_empty() {
        memory.update(|retries: &mut Retries| retries.end_turn(agent));
    }
    if !mild.is_empty() {
        hook.answer
            .tell_user(format!("Precept: {}", levels::reasons(&mild)));
    }
    hook.events
        .extend(levels::events(Kind::Violation, &[due, mild].concat()));
}

/// Checks what was written unseen, and counts it as edits.
fn review(hook: &mut Call<'_>, tracker: &Tracker, moment: Moment) -> Vec<Violation> {
    let review = tracker.review(moment);
    if !review.steps.is_empty() {
        tracker.memory.update(|progress: &mut Progress| {
            for (agent, step) in &review.steps {
                progress.note_edit(*agent, step);
            }
        });
    }
    review
        .skipped
        .into_iter()
        .for_each(|why| hook.answer.tell_user(why));
    review.violations
}

/// The user reads only the main agent's replies.
fn report_overrides(hook: &mut Call<'_>) {
    let memory = hook.conversation_memory();
    if hook.payload.agent_id.is_none()
        && memory.read::<Retries>().has_report()
        && let Some(report) = memory.update(Retries::take_report).outcome
    {
        hook.answer.tell_model(report);
    }
}

fn is_shell(tool: &ToolCall) -> bool {
    matches!(tool.action, Action::Shell { .. })
}

/// Whether a tool other than the shell may write what its input does not show.
fn hides_writes(tool: &ToolCall) -> bool {
    match &tool.action {
        Action::Changes(edits) => edits.iter().any(|edit| edit.kind == EditKind::Unknown),
        Action::Other => tool.tool.strip_prefix("mcp__").is_some_and(|name| {
            let own = name.rsplit("__").next().unwrap_or(name);
            !listed(LOOKUPS, own.split(['_', '-']).next().unwrap_or(own))
        }),
        _ => false,
    }
}

fn tracker<'h>(hook: &Call<'h>) -> Tracker<'h> {
    Tracker {
        home: hook.store,
        state: hook.state,
        memory: hook.conversation_memory(),
        agent: sys::hash(hook.payload.agent_id.as_deref().unwrap_or_default()),
    }
}

/// The same before and after a call, even from a client that gives calls no id.
fn call_id(hook: &Call<'_>) -> u64 {
    sys::hash(match &hook.tool.action {
        Action::Shell { line } if hook.payload.tool_use_id.is_empty() => line,
        _ => &hook.payload.tool_use_id,
    })
}
