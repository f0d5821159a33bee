//! The guard's steps.

use super::call::Call;
use crate::agent::action::Action;
use crate::guard::{Guard, Progress, Violation, levels};
use crate::state::events::{Event, Kind, Subject};
use crate::store::Enforce;

pub fn before_tool(call: &mut Call<'_>) {
    if !call.store.exists() {
        return;
    }
    // Every call comes here, and only what is run or written can break a decision.
    let guard = match call.tool.action {
        Action::Shell { .. } | Action::Changes(_) | Action::Message(_) | Action::RecordDecision => {
            Guard::cached(call.store, call.state)
        }
        _ => Guard::of_rules(call.store),
    };
    let conversation = call.conversation_memory();
    let verdict = guard.judge(call.tool, &|| conversation.read());
    let known = |problem: &_| call.store.problems_so_far().any(|own| own == problem);
    call.problems.extend(
        guard
            .problems()
            .into_iter()
            .filter(|problem| !known(problem)),
    );
    let ruling = levels::rule_on(
        &verdict.violations,
        &call.agent_memory(),
        call.answer.is_denied(),
    );
    ruling
        .denial
        .into_iter()
        .for_each(|reason| call.answer.deny(reason));
    ruling
        .question
        .into_iter()
        .for_each(|reason| call.answer.ask(reason));
    ruling
        .warning
        .into_iter()
        .for_each(|warning| call.answer.tell_model(warning));
    ruling
        .notice
        .into_iter()
        .chain(verdict.skipped)
        .for_each(|notice| call.answer.tell_user(notice));
    call.events.extend(ruling.events);
    if !call.answer.is_denied() {
        call.events.extend(
            verdict
                .held
                .into_iter()
                .map(|id| Event::new(Kind::Held, Subject::Decision, id)),
        );
    }
}

/// Also serves PostToolUseFailure: a push that was refused has still run.
pub fn after_tool(call: &mut Call<'_>) {
    if !matches!(call.tool.action, Action::Shell { .. } | Action::Changes(_)) {
        return;
    }
    let steps = Guard::of_rules(call.store).steps(&call.tool.action, &|| call.outcome());
    if !steps.is_empty() {
        call.conversation_memory()
            .update(|progress: &mut Progress| progress.take(&steps));
    }
}

pub fn stop(call: &mut Call<'_>) {
    let (guard, memory) = (Guard::of_rules(call.store), call.conversation_memory());
    if call.payload.stop_hook_active
        || !guard.follows_edits()
        || !memory.read::<Progress>().owes_anything()
    {
        return;
    }
    let raised = memory.update(|progress: &mut Progress| {
        let unfinished = guard.unfinished(progress);
        progress.forgive();
        unfinished
    });
    // Words for the model at the end of a turn make it go on, so the milder levels speak to the user.
    let blocks = |violation: &&Violation| {
        raised.saved && matches!(violation.enforce, Enforce::Deny | Enforce::Confirm)
    };
    let (blocking, mild): (Vec<&Violation>, Vec<&Violation>) =
        raised.outcome.iter().partition(blocks);
    if !blocking.is_empty() {
        call.answer.block_stop(format!(
            "Precept: the work is not finished.\n\n{}",
            levels::reasons(&blocking)
        ));
    }
    for violation in mild {
        call.answer
            .tell_user(format!("Precept: {} {}", violation.id, violation.fault));
    }
    call.events.extend(levels::events(
        Kind::Violation,
        &raised.outcome.iter().collect::<Vec<_>>(),
    ));
}
