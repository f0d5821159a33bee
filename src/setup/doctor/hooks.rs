//! Whether Claude Code's settings let the hooks and the MCP server run.

use std::collections::BTreeSet;
use std::path::Path;

use crate::agent::settings;
use crate::setup::install::health::{self, Check};
use crate::setup::install::registry;
use crate::setup::wiring::{Scope, hooks, mcp, program};
use crate::store::Project;
use crate::sys::json;

pub fn checks(project: &Project) -> Vec<Check> {
    let parts = [broken_files, switched_off, registered, servers];
    parts.into_iter().flat_map(|part| part(project)).collect()
}

fn broken_files(project: &Project) -> Vec<Check> {
    let files = [settings::files(&project.root), mcp::files(&project.root)].concat();
    let problems = files.iter().filter_map(|file| json::read(file).err());
    let remedy = "Repair that file; until then Claude Code cannot use it either.";
    problems
        .map(|problem| Check::failed("settings", problem.describe(&project.root), remedy))
        .collect()
}

fn switched_off(project: &Project) -> Vec<Check> {
    let files: Vec<_> = settings::read_each(settings::files(&project.root)).collect();
    let strongest = |value: &dyn Fn(&json::Object) -> Option<bool>| {
        files
            .iter()
            .rev()
            .find_map(|(file, object)| Some((project.display(file), value(object)?)))
    };
    let mut checks = Vec::new();
    if let Some((file, true)) = strongest(&|object| object.get("disableAllHooks")?.as_bool()) {
        let message = format!("\"disableAllHooks\" in {file} switches every hook off.");
        checks.push(Check::failed("hooks", message, "Remove that key."));
    }
    let plugin = |object: &json::Object| {
        let ours = registry::ours(object.get("enabledPlugins")?);
        ours.filter_map(|(_, _, enabled)| enabled.as_bool()).max()
    };
    if let Some((file, false)) = strongest(&plugin).filter(|_| health::is_installed(&project.root))
    {
        let message = format!("{file} switches the plugin off for this project.");
        checks.push(Check::warning(
            "plugin",
            message,
            "Remove its entry from \"enabledPlugins\".",
        ));
    }
    checks
}

fn registered(project: &Project) -> Vec<Check> {
    let handlers = hooks::registered(&project.root);
    let covered: BTreeSet<&str> = handlers
        .iter()
        .map(|handler| handler.event.as_str())
        .collect();
    let events = hooks::plugin_events().unwrap_or_default();
    let lacking = events
        .keys()
        .map(String::as_str)
        .filter(|event| !covered.contains(event));
    let lacking = lacking.collect::<Vec<_>>().join(", ");
    let check = |file: &Path| {
        let shown = project.display(file);
        let is_users = settings::file(Scope::User, &project.root).is_ok_and(|own| own == file);
        let remedy = format!(
            "Run `precept install-hook{}`.",
            if is_users { " -g" } else { "" }
        );
        let own = || handlers.iter().filter(|handler| handler.file == file);
        match own().find_map(|handler| handler.invocation.missing_program()) {
            Some(program) => Check::failed(
                "hooks",
                format!("The hooks in {shown} run {program}, which is not there."),
                &remedy,
            ),
            None if !lacking.is_empty() && !health::is_installed(&project.root) => Check::warning(
                "hooks",
                format!("{shown} has no hook for {lacking}."),
                &remedy,
            ),
            None if !is_users && own().any(|handler| handler.can_fail) => Check::warning(
                "hooks",
                format!(
                    "The hooks in {shown} fail without `precept`, and Copilot CLI then denies every call."
                ),
                &remedy,
            ),
            None => Check::ok("hooks", format!("Registered in {shown}.")),
        }
    };
    let files: BTreeSet<&Path> = handlers
        .iter()
        .map(|handler| handler.file.as_path())
        .collect();
    files.into_iter().map(check).collect()
}

fn servers(project: &Project) -> Vec<Check> {
    let mut checks = Vec::new();
    for (file, invocation) in mcp::registered(&project.root) {
        let shown = project.display(&file);
        checks.push(match invocation.missing_program() {
            Some(program) => Check::failed(
                "mcp",
                format!("The server in {shown} runs {program}, which is not there."),
                if program == program::NAME {
                    "Put `precept` on your PATH."
                } else {
                    "Run `precept install-mcp`."
                },
            ),
            None => Check::ok("mcp", format!("Registered in {shown}.")),
        });
    }
    for (file, object) in settings::read_each(settings::files(&project.root)) {
        if object
            .get(mcp::SERVERS)
            .is_some_and(|servers| servers.get(program::NAME).is_some())
        {
            let message = format!(
                "Claude Code ignores \"{}\" in {}.",
                mcp::SERVERS,
                project.display(&file)
            );
            checks.push(Check::warning(
                "mcp",
                message,
                "Remove that entry, and run `precept install-mcp`.",
            ));
        }
    }
    checks
}
