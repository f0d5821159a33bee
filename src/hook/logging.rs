//! The log's steps: the lint and the two capture triggers.

use super::call::Call;
use super::guarding::exited_well;
use crate::agent::instructions::Instructions;
use crate::guard::edits;
use crate::log::capture::Activity;
use crate::log::{deeds, lint};
use crate::store::config::Config;

pub fn lint(call: &mut Call<'_>) {
    let (payload, project) = (call.payload, &call.store.project);
    if payload.file().is_some_and(lint::is_instruction_file)
        && let Some(change) = edits::of(project, &payload.tool_name, &payload.tool_input)
        && !change.has_unknown_past()
        && let Some(new) = change.after()
        && let Some(reason) = lint::judge(
            project,
            &change.location,
            change.before().unwrap_or_default(),
            new,
        )
    {
        call.answer.deny(reason);
    }
}

pub fn after_tool(call: &mut Call<'_>) {
    let payload = call.payload;
    let tool = deeds::Tool {
        name: &payload.tool_name,
        file: payload.file(),
        command: payload.input("command"),
    };
    let Some(config) = tool.may_matter().then(|| capturing(call)).flatten() else {
        return;
    };
    let deeds = tool.deeds(&call.store.project, exited_well(payload));
    if deeds.is_empty() {
        return;
    }
    let noted = call
        .conversation_memory()
        .update(|activity: &mut Activity| {
            let offers = deeds
                .iter()
                .filter_map(|deed| activity.note(deed, config.commit_mining));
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
