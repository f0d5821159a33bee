//! Judging what the guard does with a tool call, or with an example for one rule.

use super::case::{CallCase, ExampleCase, Expect, Test};
use super::{Bench, CaseResult};
use crate::agent::action::ToolCall;
use crate::guard::{Call, Guards, Progress, Rulebooks, proof};
use crate::store::Store;
use crate::store::decision::id;

/// The rules and decisions that hold wherever the calls act. Gathering them is most of the cost of a call.
pub(super) fn rulebooks<'s, 't>(
    store: &'s Store,
    tests: impl Iterator<Item = &'t Test>,
) -> Rulebooks<'s> {
    let folders = tests.flat_map(|test| match test {
        Test::Call(case) => Call::new(&store.project, &tool_call(store, case)).folders(),
        _ => Vec::new(),
    });
    Rulebooks::gather(store, None, folders)
}

fn tool_call(store: &Store, case: &CallCase) -> ToolCall {
    ToolCall::read(&case.tool_name, case.tool_input.clone(), &store.project)
}

/// As the first call of a conversation, so nothing that `Require` asks for has run.
pub(super) fn judge(store: &Store, guards: &Guards, case: &CallCase) -> CaseResult {
    let tool = tool_call(store, case);
    let call = Call::new(&store.project, &tool);
    let violations = guards.judge(&call, &Progress::default).violations;
    let named = |id: &str| case.by.as_ref().is_none_or(|by| same_name(by, id));
    let levels = violations
        .iter()
        .filter(|own| named(&own.id))
        .map(|own| own.enforce);
    let outcome = levels.max().map_or(Expect::Pass, Expect::at);
    let objections: Vec<String> = violations
        .iter()
        .map(|own| format!("{}: {}", own.id, own.placed()))
        .collect();
    let by = case
        .by
        .as_ref()
        .map(|by| format!(" by {by}"))
        .unwrap_or_default();
    let found = if objections.is_empty() {
        "nothing objects".into()
    } else {
        objections.join("; ")
    };
    let fault = (outcome != case.expect).then(|| {
        format!(
            "expected {}{by}, got {}: {found}",
            case.expect.name(),
            outcome.name()
        )
    });
    CaseResult {
        faults: fault.into_iter().collect(),
        objections,
        ..CaseResult::default()
    }
}

pub(super) fn judge_example(bench: &Bench<'_>, case: &ExampleCase) -> CaseResult {
    let rule = bench
        .store
        .rules()
        .iter()
        .find(|rule| same_name(&case.rule, &rule.label()));
    let fault = match rule {
        None => Some(format!("the store has no rule {}", case.rule)),
        Some(rule) => {
            let caught = proof::stops(bench.store, rule, &case.example);
            let outcome = if caught {
                Expect::at(rule.enforcement())
            } else {
                Expect::Pass
            };
            (outcome != case.expect)
                .then(|| format!("expected {}, got {}", case.expect.name(), outcome.name()))
        }
    };
    CaseResult {
        faults: fault.into_iter().collect(),
        ..CaseResult::default()
    }
}

/// A tag may be given without its brackets, and an id without its `dec_`.
fn same_name(typed: &str, name: &str) -> bool {
    let bare = |name: &str| id::bare(name.trim_matches(['[', ']']));
    bare(typed) == bare(name)
}
