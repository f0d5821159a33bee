//! The log's steps: the lint and the two capture triggers.

use super::call::Call;
use crate::agent::action::Action;
use crate::agent::instructions::Instructions;
use crate::guard::edits;
use crate::log::capture::{self, Activity};
use crate::log::lint;
use crate::store::config::Config;

pub fn lint(call: &mut Call<'_>) {
    let (action, project) = (&call.tool.action, &call.store.project);
    let Action::Changes(edits) = action else {
        return;
    };
    let is_linted = |file: &std::path::Path| lint::is_instruction_file(&file.to_string_lossy());
    if !action.files().into_iter().any(is_linted) {
        return;
    }
    for change in edits::of(project, edits) {
        if is_linted(&change.location)
            && !change.has_unknown_past()
            && let Some(new) = change.after()
            && let old = change.before().unwrap_or_default()
            && let Some(reason) = lint::judge(project, &change.location, old, new)
        {
            call.answer.deny(reason);
        }
    }
}

pub fn after_tool(call: &mut Call<'_>) {
    let action = &call.tool.action;
    let Some(config) = capture::may_matter(action)
        .then(|| capturing(call))
        .flatten()
    else {
        return;
    };
    let events = capture::events(action, &call.store.project, call.outcome().succeeded());
    if events.is_empty() {
        return;
    }
    let noted = call
        .conversation_memory()
        .update(|activity: &mut Activity| {
            let offers = events
                .iter()
                .filter_map(|event| activity.note(event, config.commit_mining));
            offers.reduce(|first, _| first)
        });
    if let Some(offer) = noted.outcome {
        call.answer.tell_model(offer);
    }
}

pub fn stop(call: &mut Call<'_>) {
    let memory = call.conversation_memory();
    if !call.payload.stop_hook_active
        && memory.read::<Activity>().is_unlogged()
        && capturing(call).is_some_and(|config| config.capture_prompt)
    {
        let taken = memory.update(Activity::take_offer);
        // An offer that cannot be remembered would come back at the end of every turn.
        if let Some(offer) = taken.outcome.filter(|_| taken.saved) {
            call.answer.tell_model(offer);
        }
    }
}

/// The settings, if a trigger is on. The audit is what reports a fault in them.
fn capturing(call: &Call<'_>) -> Option<Config> {
    let (config, _) = Config::load(call.store);
    let is_in_use = || call.store.exists() || Instructions::exist_in(&call.store.project.root);
    ((config.capture_prompt || config.commit_mining) && is_in_use()).then_some(config)
}
