//! `doctor`'s checks of the plugin in Codex and Copilot CLI.

use std::path::Path;

use super::client::Client;
use super::health::Check;
use super::registry::{Copy, Registry};
use super::{VERSION, bundle};
use crate::agent::Host;
use crate::setup::team;

pub const APPROVE: &str = "Open /hooks in Codex and approve Precept's hooks.";

pub const HOSTS: [Host; 2] = [Host::Codex, Host::Copilot];

pub fn have_plugin() -> bool {
    let mut registries = HOSTS.into_iter().flat_map(Registry::read);
    registries.any(|registry| registry.copies.iter().any(|copy| copy.enabled))
}

/// Nothing if the plugin is not there, unless the user `asked` about this agent.
pub fn check(host: Host, root: &Path, asked: bool) -> Option<Check> {
    let (name, agent) = (host.id(), host.name());
    let install = format!("Run `precept install --agent {name}`.");
    let registry = match Registry::read(host) {
        Ok(registry) => registry,
        Err(error) => {
            return asked.then(|| Check::failed(name, format!("{error:#}"), "Repair that file."));
        }
    };
    let copy = registry.copies.iter().max_by_key(|copy| copy.enabled);
    let Some(Copy {
        id,
        enabled,
        source,
        ..
    }) = copy
    else {
        if asked && host == Host::Copilot && team::coverage(root).is_some() {
            let message = format!(
                "{agent} takes Precept from the project's settings, if you trust this folder."
            );
            return Some(Check::ok(name, message));
        }
        let message = format!("The plugin is not installed in {agent}.");
        return asked.then(|| Check::failed(name, message, &install));
    };
    let version = source["path"]
        .as_str()
        .map(|folder| (folder, bundle::version(folder.as_ref())));
    Some(match version {
        _ if !enabled => Check::warning(name, format!("{id} is disabled in {agent}."), &install),
        Some((folder, None)) => {
            let message = format!("{agent} has {id} from {folder}, where its files are missing.");
            Check::failed(name, message, &install)
        }
        _ if host == Host::Codex && awaits_approval(&registry, id, root) => {
            let message = "The hooks await approval in Codex, which skips them until then.";
            Check::failed(name, message.into(), APPROVE)
        }
        Some((_, Some(found))) if found != VERSION => {
            let message = format!("{agent} runs Precept {found}, but this command is {VERSION}.");
            Check::warning(name, message, &install)
        }
        _ => Check::ok(name, format!("{id} is installed and enabled in {agent}.")),
    })
}

/// An approval lapses when the plugin changes, and only Codex can tell whether it has.
fn awaits_approval(registry: &Registry, id: &str, root: &Path) -> bool {
    let listed = || Client::find(Host::Codex)?.codex_hooks(root).ok();
    !registry.has_approvals
        || listed().into_iter().flatten().any(|hook| {
            let is_trusted = matches!(hook["trustStatus"].as_str(), Some("trusted" | "managed"));
            hook["pluginId"] == id && !(is_trusted && hook["enabled"] == true)
        })
}
