//! What an agent has on record about the plugin. This only reads.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{NAME, bundle};
use crate::agent::Host;
use crate::agent::settings::{self, Scope};
use crate::sys::{json, paths, text};

/// One installation of the plugin.
#[derive(Debug, Default)]
pub struct Copy {
    /// `precept@` and a marketplace's name.
    pub id: String,
    pub scope: String,
    /// The project that it is installed for, unless it is for all.
    pub project: Option<PathBuf>,
    /// The plugin's root, if that is on record.
    pub folder: String,
    /// False only if the user's own settings switch it off.
    pub enabled: bool,
    /// Where its marketplace comes from, as Claude Code's settings would give it.
    pub source: Value,
}

#[derive(Debug, Default)]
pub struct Registry {
    pub copies: Vec<Copy>,
    /// Where our own marketplace comes from, if the agent knows one.
    pub marketplace: Option<Value>,
    /// Whether the user has ever approved a hook of the plugin in Codex.
    pub has_approvals: bool,
}

impl Registry {
    pub fn read(host: Host) -> Result<Self> {
        let folder = || host.folder().context("there is no home folder");
        match host {
            Host::Claude => Self::of_claude(),
            Host::Codex => Self::of_codex(&folder()?.join("config.toml")),
            Host::Copilot => Self::of_copilot(&folder()?.join("settings.json")),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.copies.is_empty() && self.marketplace.is_none()
    }

    /// Whether our own marketplace is `folder`.
    pub fn follows(&self, folder: &Path) -> bool {
        let path = self
            .marketplace
            .as_ref()
            .and_then(|own| own["path"].as_str());
        path.is_some_and(|path| paths::real(path.as_ref()) == paths::real(folder))
    }

    fn of_claude() -> Result<Self> {
        let folder = settings::plugins_folder()?;
        let installed = object(&folder.join("installed_plugins.json"))?;
        let marketplaces = object(&folder.join("known_marketplaces.json"))?;
        let settings = object(&settings::file(Scope::User, &folder)?)?;

        let mut copies = Vec::new();
        for (id, marketplace, records) in ours(&installed["plugins"]) {
            let source = &marketplaces[marketplace]["source"];
            for record in records.as_array().into_iter().flatten() {
                // The client runs a plugin that is a local marketplace's own root in place.
                let in_place = source["source"] == "directory"
                    && record["entryDeclarations"]["relativeSource"] == "./";
                let folder = if in_place {
                    &source["path"]
                } else {
                    &record["installPath"]
                };
                copies.push(Copy {
                    id: id.to_owned(),
                    scope: record["scope"].as_str().unwrap_or("user").into(),
                    project: record["projectPath"].as_str().map(paths::from_client),
                    folder: folder.as_str().unwrap_or_default().into(),
                    enabled: settings["enabledPlugins"][id] != false,
                    source: source.clone(),
                });
            }
        }
        Ok(Self {
            copies,
            marketplace: marketplaces.get(NAME).map(|own| own["source"].clone()),
            ..Self::default()
        })
    }

    fn of_codex(file: &Path) -> Result<Self> {
        let config: Value = toml::from_str(&text::read(file)?.unwrap_or_default())
            .with_context(|| format!("{} is not valid TOML", file.display()))?;
        let source = |name: &str| {
            let record = config["marketplaces"].get(name)?;
            Some(match record["source_type"] == "git" {
                true => json!({"source": "git", "url": record["source"]}),
                false => json!({"source": "directory", "path": record["source"]}),
            })
        };
        let mut approvals = config["hooks"]["state"].as_object().into_iter().flatten();
        Ok(Self {
            has_approvals: approvals.any(|(key, state)| {
                key.starts_with(&format!("{NAME}@")) && state["trusted_hash"].is_string()
            }),
            ..Self::listed(&config["plugins"], |own| own["enabled"] != false, source)
        })
    }

    fn of_copilot(file: &Path) -> Result<Self> {
        let text = text::read(file)?.unwrap_or_default();
        let uncommented =
            |line| Some(line).filter(|own: &&str| !own.trim_start().starts_with("//"));
        let lines: Vec<_> = text
            .lines()
            .map(|line| uncommented(line).unwrap_or(""))
            .collect();
        let settings = Value::from(json::parse(file, &lines.join("\n"))?);
        let source = |name: &str| {
            settings["extraKnownMarketplaces"][name]
                .get("source")
                .cloned()
        };
        Ok(Self::listed(
            &settings["enabledPlugins"],
            |own| own != false,
            source,
        ))
    }

    fn listed(
        plugins: &Value,
        is_enabled: fn(&Value) -> bool,
        source: impl Fn(&str) -> Option<Value>,
    ) -> Self {
        // An entry can outlive its marketplace, and then loads nothing.
        let known =
            ours(plugins).filter_map(|(id, name, record)| Some((id, source(name)?, record)));
        let copies = known.map(|(id, source, record)| Copy {
            id: id.to_owned(),
            scope: "user".into(),
            enabled: is_enabled(record),
            source,
            ..Copy::default()
        });
        Self {
            copies: copies.collect(),
            marketplace: source(NAME),
            ..Self::default()
        }
    }
}

/// The copies that Claude Code runs because the settings for `root` enable them. It keeps no record
/// of installing one that a project brings.
pub fn enabled_by_settings(root: &Path) -> Result<Vec<Copy>> {
    let folder = settings::plugins_folder()?;
    let marketplaces = object(&folder.join("known_marketplaces.json"))?;
    let copy = |(id, name, enabled): (&str, &str, &Value)| {
        let record = marketplaces.get(name).filter(|_| enabled == true)?;
        let in_place = record["installLocation"].as_str().map(paths::from_client);
        let cached = paths::children(&folder.join("cache").join(name).join(NAME)).max();
        let mut places = in_place.into_iter().chain(cached);
        Some(Copy {
            id: id.to_owned(),
            folder: places
                .find(|own| bundle::version(own).is_some())?
                .to_str()?
                .to_owned(),
            enabled: true,
            ..Copy::default()
        })
    };
    let files = settings::read_each(settings::files(root)).map(|(_, own)| Value::from(own));
    let files: Vec<Value> = files.collect();
    let entries = files.iter().flat_map(|own| ours(&own["enabledPlugins"]));
    Ok(entries.filter_map(copy).collect())
}

/// Precept's entries in a map by plugin id: the id, its marketplace and the value.
pub fn ours(plugins: &Value) -> impl Iterator<Item = (&str, &str, &Value)> {
    let entries = plugins.as_object().into_iter().flatten();
    entries.filter_map(|(id, value)| match id.split_once('@')? {
        (NAME, marketplace) => Some((id.as_str(), marketplace, value)),
        _ => None,
    })
}

fn object(path: &Path) -> Result<Value> {
    Ok(json::read(path)?.unwrap_or_default().into())
}
