//! Putting the plugin into Claude Code, and taking it out.

pub mod bundle;
mod claude;
pub mod health;
mod registry;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::claude::Claude;
use self::registry::Registry;
use crate::agent::settings;
use crate::sys::{lock, paths};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The name of both the plugin and its marketplace.
pub const NAME: &str = "precept";
pub const PLUGIN_ID: &str = "precept@precept";

pub struct Installed {
    pub bundle: PathBuf,
    /// The version of the bundle that was there before.
    pub replaced: Option<String>,
    /// False when there is no `claude` program to register the bundle with.
    pub registered: bool,
    /// Copies from other marketplaces, whose hooks would run as well.
    pub other_copies: Vec<String>,
}

#[derive(Default)]
pub struct Uninstalled {
    pub unregistered: Vec<String>,
    pub deleted: Vec<PathBuf>,
    /// What the user must type in Claude Code before the files can go.
    pub to_type: Vec<String>,
}

/// Writes the bundle and registers it. Doing so again upgrades, also under open conversations.
pub fn install() -> Result<Installed> {
    let bundle = bundle_folder()?;
    let claude = Claude::find();
    claude.as_ref().map(Claude::ensure_recent).transpose()?;
    let _lock = lock::folder(&bundle)?;
    let replaced = bundle::version(&bundle);
    bundle::replace(&bundle)?;
    if let Some(claude) = &claude {
        claude.plugin(["marketplace".as_ref(), "add".as_ref(), bundle.as_os_str()])?;
        claude.plugin(["install", PLUGIN_ID])?;
        claude.plugin(["update", PLUGIN_ID])?;
    }
    let copies = Registry::read()
        .into_iter()
        .flat_map(|registry| registry.copies);
    let others = copies.filter(|copy| copy.enabled && copy.id != PLUGIN_ID);
    Ok(Installed {
        bundle,
        replaced,
        registered: claude.is_some(),
        other_copies: others.map(|copy| copy.id).collect(),
    })
}

/// Unregisters the plugin, then deletes its programs. Stores and history stay.
pub fn uninstall() -> Result<Uninstalled> {
    let registry = Registry::read()?;
    let mut done = Uninstalled::default();
    let claude = Claude::find();
    // Removing our own marketplace removes its plugin from every scope.
    for copy in registry.copies.iter().filter(|copy| copy.id != PLUGIN_ID) {
        match &claude {
            Some(claude) if copy.scope == "user" => {
                claude.plugin(["uninstall", &copy.id])?;
                done.unregistered.push(copy.id.clone());
            }
            _ => done.to_type.push(format!("/plugin uninstall {}", copy.id)),
        }
    }
    match (&registry.marketplace, &claude) {
        (None, _) => {}
        (Some(_), None) => done
            .to_type
            .push(format!("/plugin marketplace remove {NAME}")),
        (Some(_), Some(claude)) => {
            claude.plugin(["marketplace", "remove", NAME])?;
            done.unregistered.push(PLUGIN_ID.into());
        }
    }
    // A registered plugin with no files would fail on every prompt.
    if done.to_type.is_empty() {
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
        result => result.context("close any open Claude Code conversation and try again")?,
    }
    if let Some(parent) = folder.parent() {
        let _ = std::fs::remove_dir(parent);
    }
    Ok(true)
}
