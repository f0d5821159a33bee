//! The project settings that offer the plugin to teammates and to cloud sessions.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Value, json};

use super::install::health::Check;
use super::install::registry::{self, Registry};
use super::install::{NAME, PLUGIN_ID};
use super::wiring::hooks;
use crate::agent::Host;
use crate::agent::settings::{self, Scope};
use crate::store::Project;
use crate::sys::git::Checkout;
use crate::sys::{json, paths};

const MARKETPLACES: &str = "extraKnownMarketplaces";
const PLUGINS: &str = "enabledPlugins";
/// Other fields, such as `headers`, can hold a credential.
const SOURCE_FIELDS: [&str; 6] = ["source", "repo", "url", "ref", "path", "sparsePaths"];

#[derive(Debug, Serialize)]
pub struct Team {
    pub file: String,
    /// `None` when no source is known that a teammate could reach.
    pub offer: Option<Offer>,
    pub changed: bool,
    /// The folder that this user's plugin came from, when that is why there is no offer.
    pub local_folder: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Offer {
    pub plugin: String,
    /// As in Claude Code's settings.
    pub source: Value,
}

impl Offer {
    /// What `marketplace add` takes.
    pub fn address(&self) -> &str {
        let mut fields = ["repo", "url", "path"].iter();
        fields
            .find_map(|key| self.source[key].as_str())
            .unwrap_or_default()
    }

    /// Its git repository, if it has one.
    pub fn repository(&self) -> Option<String> {
        match self.source["source"].as_str()? {
            "github" => Some(format!("https://github.com/{}", self.address())),
            "git" => Some(self.address().to_owned()),
            _ => None,
        }
    }

    /// `plugin` from `source`, if another machine can reach that.
    fn shareable(plugin: &str, source: &Value, root: &Path) -> Option<Self> {
        let mut fields = source.as_object()?.clone();
        fields.retain(|key, _| SOURCE_FIELDS.contains(&key.as_str()));
        match source["source"].as_str()? {
            "github" => {}
            "git" | "url" => fields["url"] = public_address(source["url"].as_str()?)?.into(),
            "directory" | "file" => {
                let path = paths::inside(root, source["path"].as_str()?).ok()?;
                fields["path"] = format!("./{}", paths::relative(root, &path)?).into();
            }
            _ => return None,
        }
        Some(Self {
            plugin: plugin.to_owned(),
            source: fields.into(),
        })
    }

    fn at(address: &str, root: &Path) -> Option<Self> {
        let is_short = address.split('/').count() == 2 && !address.contains(':');
        let source = match address.starts_with(['.', '/', '~']) {
            true => json!({"source": "directory", "path": address.strip_prefix("./")?}),
            false if is_short => json!({"source": "github", "repo": address}),
            false => json!({"source": "git", "url": address}),
        };
        Self::shareable(PLUGIN_ID, &source, root)
    }
}

/// Offers the plugin from `address`; else from the source that the project already names, the one
/// that this user installed from, or this program's own.
pub fn offer(project: &Project, address: Option<&str>, dry_run: bool) -> Result<Team> {
    let root = &project.root;
    let file = settings::file(Scope::Project, root)?;
    let old = Value::from(json::read(&file)?.unwrap_or_default());
    let registries = Host::ALL.into_iter().flat_map(Registry::read);
    let mut copies: Vec<_> = registries.flat_map(|registry| registry.copies).collect();
    copies.sort_by_key(|copy| !copy.enabled);
    let given = address.map(|address| {
        Offer::at(address, root).with_context(|| {
            format!("teammates cannot reach \"{address}\": give OWNER/REPO, a git address, or ./FOLDER in this project")
        })
    });
    let offer = (given.transpose()?)
        .or_else(|| offered(&old, root))
        .or_else(|| (copies.iter()).find_map(|own| Offer::shareable(&own.id, &own.source, root)))
        .or_else(|| Offer::at(env!("CARGO_PKG_REPOSITORY"), root));
    let mut changed = false;
    if let Some(offer) = &offer {
        let marketplace = offer.plugin.split_once('@').map_or(NAME, |(_, own)| own);
        let known = &old[MARKETPLACES][marketplace]["source"];
        let is_known = match address {
            Some(_) => *known == offer.source,
            None => Offer::shareable(&offer.plugin, known, root).is_some(),
        };
        changed = !is_known || old[PLUGINS][&offer.plugin] != true;
        let add = |object: &mut json::Object| {
            if !is_known {
                let entry =
                    settings::section(settings::section(object, MARKETPLACES)?, marketplace)?;
                entry.insert("source".into(), offer.source.clone());
            }
            settings::section(object, PLUGINS)?.insert(offer.plugin.clone(), true.into());
            Ok(())
        };
        if changed && !dry_run {
            json::update(&file, add)
                .with_context(|| format!("{} was left as it is", file.display()))?;
        }
    }
    let mut folders = copies
        .iter()
        .filter_map(|copy| copy.source["path"].as_str());
    Ok(Team {
        file: project.display(&file),
        local_folder: folders
            .next()
            .filter(|_| offer.is_none())
            .map(str::to_owned),
        offer,
        changed,
    })
}

/// Whether those who clone the project get its rules enforced. Nothing if it has no store to share.
pub fn check(project: &Project) -> Option<Check> {
    project.own_layer()?;
    let root = &project.root;
    let file = settings::file(Scope::Project, root).ok()?;
    let shown = project.display(&file);
    let covered = coverage(root)
        .map(|how| format!("{shown} {how}"))
        .ok_or_else(|| {
            format!("Teammates are not covered: {shown} does not offer them the plugin.")
        });
    let checkout = Checkout::around(root)?;
    let has_remote = || {
        checkout
            .run(["remote"])
            .is_ok_and(|names| !names.trim().is_empty())
    };
    Some(match covered {
        Ok(_) if checkout.ignores(&file) => {
            let message = format!("Teammates are not covered: git ignores {shown}.");
            Check::warning(
                "team",
                message,
                &format!("Run `git add --force {shown}`, and commit."),
            )
        }
        Ok(how) if checkout.tracks(&file) => {
            Check::ok("team", format!("Teammates are covered: {how}."))
        }
        Ok(how) => Check::ok(
            "team",
            format!("Teammates are covered once you commit it: {how}."),
        ),
        Err(why) if has_remote() => Check::warning("team", why, "Run `precept init --team`."),
        Err(why) => Check::ok(
            "team",
            format!("{why} Before you share the project, run `precept init --team`."),
        ),
    })
}

/// What the project's shared settings do for whoever clones it, if anything.
pub fn coverage(root: &Path) -> Option<String> {
    let file = settings::file(Scope::Project, root).ok()?;
    let settings = Value::from(json::read(&file).ok()??);
    match offered(&settings, root).filter(|offer| settings[PLUGINS][&offer.plugin] == true) {
        Some(offer) => Some(format!("offers them the plugin from {}", offer.address())),
        None => (hooks::registered(root).iter().any(|hook| hook.file == file))
            .then(|| "runs `precept` if it is on their PATH".into()),
    }
}

/// The plugin that `settings` list, enabled or not, if they also say where to get it.
fn offered(settings: &Value, root: &Path) -> Option<Offer> {
    registry::ours(&settings[PLUGINS]).find_map(|(id, marketplace, _)| {
        Offer::shareable(id, &settings[MARKETPLACES][marketplace]["source"], root)
    })
}

/// `address` without a password or token, unless it is on this machine's disk.
fn public_address(address: &str) -> Option<String> {
    let Some((scheme, rest)) = address.split_once("://") else {
        // As in git@host:path. One letter before the colon is a drive.
        return (address.find(':')? > 1).then(|| address.to_owned());
    };
    let rest = rest.split('?').next()?;
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    match scheme {
        "file" => None,
        "http" | "https" => Some(format!(
            "{scheme}://{}/{path}",
            authority.rsplit('@').next()?
        )),
        _ => Some(address.to_owned()),
    }
}
