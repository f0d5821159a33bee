//! Putting the plugin into an agent, and taking it out.

pub mod bundle;
mod client;
pub mod health;
pub mod others;
pub(super) mod registry;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::client::Client;
use self::registry::Registry;
use crate::agent::{Host, settings};
use crate::sys::{lock, paths};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The name of both the plugin and its marketplace.
pub const NAME: &str = "precept";
pub const PLUGIN_ID: &str = "precept@precept";

pub struct Installed {
    pub bundle: PathBuf,
    /// The version of the bundle that was there before.
    pub replaced: Option<String>,
    pub registered: Vec<Host>,
    /// The agents whose program is not on the PATH, with what the user must type instead.
    pub to_type: Vec<(Host, Vec<String>)>,
    /// Copies from other marketplaces, whose hooks would run as well.
    pub other_copies: Vec<(Host, String)>,
}

#[derive(Default)]
pub struct Uninstalled {
    pub unregistered: Vec<(Host, String)>,
    pub deleted: Vec<PathBuf>,
    /// What the user must type before the files can go.
    pub to_type: Vec<(Host, Vec<String>)>,
}

/// The arguments of one `plugin` command of an agent's program.
type Step<'a> = Vec<&'a str>;

/// Writes the bundle and registers it with `hosts`. Doing so again upgrades, also under open
/// conversations, and in every agent that has the bundle.
pub fn install(hosts: &[Host]) -> Result<Installed> {
    let bundle = bundle_folder()?;
    let folder = bundle
        .to_str()
        .context("the home folder's path is not valid Unicode")?;
    let mut targets = Vec::new();
    for host in Host::ALL {
        let registry = Registry::read(host).unwrap_or_default();
        let has_bundle = registry.follows(&bundle) && registry.copies.iter().any(|own| own.enabled);
        if hosts.contains(&host) || has_bundle {
            let client = Client::find(host);
            client.as_ref().map(Client::ensure_recent).transpose()?;
            targets.push((host, client, registry));
        }
    }
    let _lock = lock::folder(&bundle)?;
    let mut done = Installed {
        replaced: bundle::version(&bundle),
        bundle: bundle.clone(),
        registered: Vec::new(),
        to_type: Vec::new(),
        other_copies: Vec::new(),
    };
    bundle::replace(&bundle)?;
    for (host, client, registry) in targets {
        let mut steps = Vec::new();
        // Only Claude Code lets a marketplace take the place of another of its name.
        if host == Host::Claude || !registry.follows(&bundle) {
            if host != Host::Claude && registry.marketplace.is_some() {
                steps = removal(host, &registry);
            }
            steps.push(vec!["marketplace", "add", folder]);
        }
        steps.push(vec![
            if host == Host::Codex {
                "add"
            } else {
                "install"
            },
            PLUGIN_ID,
        ]);
        match client {
            Some(client) => {
                steps.extend((host == Host::Claude).then(|| vec!["update", PLUGIN_ID]));
                steps.iter().try_for_each(|step| client.plugin(step))?;
                done.registered.push(host);
            }
            None => done.to_type.push((host, typed(host, &steps))),
        }
        let others = registry
            .copies
            .into_iter()
            .filter(|own| own.enabled && own.id != PLUGIN_ID);
        done.other_copies.extend(others.map(|copy| (host, copy.id)));
    }
    Ok(done)
}

/// Unregisters the plugin from `hosts`, then deletes its programs unless another agent still has
/// them. Stores and history stay.
pub fn uninstall(hosts: &[Host]) -> Result<Uninstalled> {
    let mut done = Uninstalled::default();
    let mut is_in_use = false;
    for host in Host::ALL {
        let registry = match Registry::read(host) {
            // An agent that cannot read its own settings runs no plugin.
            Err(_) if host != Host::Claude || !hosts.contains(&host) => continue,
            read => read?,
        };
        if !hosts.contains(&host) {
            is_in_use |= !registry.is_empty();
            continue;
        }
        let client = Client::find(host);
        let mut left = Vec::new();
        let foreign = registry.copies.iter().filter(|copy| copy.id != PLUGIN_ID);
        for copy in foreign {
            let step = vec![uninstall_verb(host), &copy.id];
            match client.as_ref().filter(|_| copy.scope == "user") {
                Some(client) => {
                    client.plugin(&step)?;
                    done.unregistered.push((host, copy.id.clone()));
                }
                None => left.push(step),
            }
        }
        match &client {
            _ if registry.marketplace.is_none() => {}
            Some(client) => {
                (removal(host, &registry).iter()).try_for_each(|step| client.plugin(step))?;
                done.unregistered.push((host, PLUGIN_ID.into()));
            }
            None => left.extend(removal(host, &registry)),
        }
        if !left.is_empty() {
            done.to_type.push((host, typed(host, &left)));
        }
    }
    // A registered plugin with no files would fail on every prompt.
    if done.to_type.is_empty() && !is_in_use {
        let client_copies = settings::plugins_folder()?
            .join("cache")
            .join(NAME)
            .join(NAME);
        for folder in [bundle_folder()?, launcher_cache()?, client_copies] {
            if delete(&folder)? {
                done.deleted.push(folder);
            }
        }
    }
    Ok(done)
}

pub fn uninstall_verb(host: Host) -> &'static str {
    match host {
        Host::Codex => "remove",
        Host::Claude | Host::Copilot => "uninstall",
    }
}

/// Removes our own marketplace, and its plugin from every scope.
fn removal(host: Host, registry: &Registry) -> Vec<Step<'static>> {
    let marketplace = vec!["marketplace", "remove", NAME];
    let has_plugin = registry.copies.iter().any(|copy| copy.id == PLUGIN_ID);
    match host {
        Host::Codex | Host::Copilot if has_plugin => {
            vec![vec![uninstall_verb(host), PLUGIN_ID], marketplace]
        }
        _ => vec![marketplace],
    }
}

/// `steps` for the user to type: in Claude Code itself, or for the others in a shell.
fn typed(host: Host, steps: &[Step<'_>]) -> Vec<String> {
    let line = |step: &Step<'_>| match host {
        Host::Claude => format!("/plugin {}", step.join(" ")),
        _ => {
            let words = shlex::try_join(step.iter().copied());
            format!("{} plugin {}", host.id(), words.unwrap_or_default())
        }
    };
    steps.iter().map(line).collect()
}

pub fn bundle_folder() -> Result<PathBuf> {
    let data = paths::data_folder().context("there is no home folder to install into")?;
    Ok(data.join("plugin"))
}

/// Where `bin/precept` keeps what it fetched. Being a shell script, it follows XDG everywhere.
fn launcher_cache() -> Result<PathBuf> {
    use etcetera::BaseStrategy;
    let cache = etcetera::base_strategy::Xdg::new()?.cache_dir();
    Ok(cache.join(NAME).join("bin"))
}

/// Returns whether the folder was there. Its parent goes too, if that leaves it empty.
fn delete(folder: &Path) -> Result<bool> {
    match fs_err::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
        result => result.context("close any open conversation and try again")?,
    }
    if let Some(parent) = folder.parent() {
        let _ = std::fs::remove_dir(parent);
    }
    Ok(true)
}
