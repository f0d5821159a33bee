//! The steps that put guidance in front of the model.

use super::call::Call;
use crate::agent::action::Action;
use crate::remind::{
    self, Context, Guidance, Kind, Library, Reminded, Reminder, Start, Step, Task, Tasks,
    Transcript, budget,
};
use crate::sys::problem::Problem;
use crate::sys::text;

/// Kept free for the note that `devmode` adds.
const DEVMODE_UNITS: usize = 600;
const PLAN_LEAD: &str =
    "The user has not seen this plan yet. It names something that the team has rejected.";
const PLAN_REMEDY: &str = "Change the plan, or say in it that it departs from the decision and why. Then present it again: it will not be stopped twice.";

pub fn session_start(call: &mut Call<'_>) {
    let start = match call.payload.source.as_str() {
        "compact" => Start::Compacted,
        "resume" => Start::Resumed(call.payload.context_tokens),
        "fork" => parents_context(call).map_or(Start::Fresh, |own| Start::Forked(Box::new(own))),
        _ => Start::Fresh,
    };
    remind(call, |reminder| reminder.start(start));
}

pub fn subagent_start(call: &mut Call<'_>) {
    // Without its id, the subagent's record would be the conversation's.
    if call.payload.agent_id.is_some() && remind::has_guidance(call.store) {
        let task = call.conversation_memory().update(Tasks::take).outcome;
        remind(call, |reminder| {
            reminder.start(Start::Subagent(Box::new(task)))
        });
    }
}

pub fn prompt(call: &mut Call<'_>) {
    let prompt = &call.payload.prompt;
    remind(call, |reminder| reminder.prompt(prompt));
}

pub fn before_tool(call: &mut Call<'_>) {
    match &call.tool.action {
        Action::Task(text) if remind::has_guidance(call.store) => {
            let task = Task::of(&Library::new(call.store), text);
            call.conversation_memory()
                .update(|tasks: &mut Tasks| tasks.add(task));
        }
        // What a hook adds to a call arrives with its result, once the user has approved the plan.
        Action::Plan(_) if remind::has_guidance(call.store) => {
            let step = Step::of_call(&call.store.project, call.tool);
            let (sent, saved) = run(call, |reminder| reminder.plan(&step));
            let is_decision = |own: &Guidance| own.key.kind == Kind::Decision;
            if saved && sent.is_objection && sent.packed.sent.iter().any(is_decision) {
                call.answer.deny(format!(
                    "{PLAN_LEAD}\n\n{}\n\n{PLAN_REMEDY}",
                    sent.packed.text
                ));
            } else {
                tell(call, &sent);
            }
        }
        _ => {}
    }
}

pub fn after_tool(call: &mut Call<'_>) {
    let step = Step::of_call(&call.store.project, call.tool);
    let packages = remind::packages(call.store, &step.files);
    if !packages.is_empty() || remind::has_guidance(call.store) {
        let (reminded, _) = run(call, |reminder| reminder.tool_call(&step, &packages));
        tell(call, &reminded);
    }
}

/// The prompt's own payload has no window size, so the end of each turn notes it for the next.
pub fn stop(call: &mut Call<'_>) {
    if remind::has_guidance(call.store)
        && let Some(limit) = compacts_at(call)
    {
        call.agent_memory()
            .update(|context: &mut Context| context.compacts_at = Some(limit));
    }
}

/// Nothing that this event prints arrives. If SessionStart did not refill, the next prompt will.
pub fn after_compaction(call: &mut Call<'_>) {
    if remind::has_guidance(call.store) {
        call.agent_memory().update(|context: &mut Context| {
            if !std::mem::take(&mut context.refilled) {
                context.compacted();
            }
        });
    }
}

fn parents_context(call: &Call<'_>) -> Option<Context> {
    let payload = call.payload;
    let path = payload
        .transcript_path
        .as_ref()
        .filter(|_| remind::has_guidance(call.store))?;
    let parent = Transcript::forked_from(path, payload.context_tokens?)?;
    Some(call.state.memory(&parent, None).read())
}

fn compacts_at(call: &Call<'_>) -> Option<usize> {
    Some(budget::compacts_at(
        call.payload.context_window.context_window_size?,
        &call.store.project.root,
    ))
}

fn remind(call: &mut Call<'_>, moment: impl FnOnce(Reminder<'_>) -> Reminded) {
    if remind::has_guidance(call.store) {
        let (reminded, _) = run(call, moment);
        tell(call, &reminded);
    }
}

/// Also returns whether the next hook will know what was sent.
fn run(call: &mut Call<'_>, moment: impl FnOnce(Reminder<'_>) -> Reminded) -> (Reminded, bool) {
    let library = Library::with_state(call.store, call.state.clone());
    let devmode = call.store.settings.devmode;
    let room = call
        .answer
        .room()
        .saturating_sub(if devmode { DEVMODE_UNITS } else { 0 });
    let transcript = Transcript::open(
        call.payload.transcript_path.as_deref(),
        call.payload.agent_id.as_deref(),
    );
    let updated = call.agent_memory().update(|context: &mut Context| {
        context.compacts_at = context.compacts_at.or_else(|| compacts_at(call));
        moment(Reminder::new(&library, context, transcript, room))
    });
    let mut reminded = updated.outcome;
    call.problems.extend(rules_left_out(call, &reminded));
    call.problems.append(&mut reminded.problems);
    call.events.append(&mut reminded.events);
    (reminded, updated.saved)
}

fn tell(call: &mut Call<'_>, reminded: &Reminded) {
    if !reminded.packed.text.is_empty() {
        call.answer.tell_model(&reminded.packed.text);
    }
    if call.store.settings.devmode && call.payload.hook_event_name == "UserPromptSubmit" {
        call.answer.tell_model(devmode_note(call, reminded));
    }
}

/// The message has no count, which varies by prompt and would have it told again and again.
fn rules_left_out(call: &Call<'_>, reminded: &Reminded) -> Option<Problem> {
    let first = reminded
        .packed
        .left_out
        .iter()
        .find(|key| key.kind == Kind::Rule)?;
    let rule = call
        .store
        .rules()
        .iter()
        .find(|rule| rule.label() == first.id)?;
    let message = "some standing rules did not fit in the reminder, though their checks still run. Move some to domains, or raise token_budget";
    Some(Problem::new(&rule.file, None, message))
}

fn devmode_note(call: &Call<'_>, reminded: &Reminded) -> String {
    let names = |chosen: bool| {
        let matches = reminded
            .matches
            .iter()
            .filter(|found| found.chosen == chosen);
        let names: Vec<String> = matches
            .map(|found| format!("{} {}", found.key.id, found.strength))
            .collect();
        text::clip(&names.join(", "), DEVMODE_UNITS / 6).into_owned()
    };
    format!(
        "<!-- precept devmode: mode {}; matched [{}]; near misses [{}]; left out {}; tokens {} of {} -->",
        if call.store.settings.decisions_only {
            "decisions_only"
        } else {
            "smart"
        },
        names(true),
        names(false),
        reminded.packed.left_out.len(),
        reminded.packed.text.chars().count() / 4,
        reminded.budget,
    )
}
