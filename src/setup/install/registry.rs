//! What Claude Code has on record about the plugin. This only reads.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::NAME;
use crate::agent::settings::{self, Scope};
use crate::sys::{json, paths};

/// One installation of the plugin.
#[derive(Debug)]
pub struct Copy {
    /// `precept@` and a marketplace's name.
    pub id: String,
    pub scope: String,
    /// The project that it is installed for, unless it is for all.
    pub project: Option<PathBuf>,
    /// The plugin's root, as recorded.
    pub folder: String,
    /// False only if the user's own settings switch it off.
    pub enabled: bool,
}

#[derive(Debug)]
pub struct Registry {
    pub copies: Vec<Copy>,
    /// Our own marketplace's record.
    pub marketplace: Option<Value>,
}

impl Registry {
    pub fn read() -> Result<Self> {
        let folder = settings::plugins_folder()?;
        let installed = object(&folder.join("installed_plugins.json"))?;
        let marketplaces = object(&folder.join("known_marketplaces.json"))?;
        let settings = object(&settings::file(Scope::User, &folder)?)?;

        let mut copies = Vec::new();
        for (id, records) in installed["plugins"].as_object().into_iter().flatten() {
            let Some((NAME, marketplace)) = id.split_once('@') else {
                continue;
            };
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
                    id: id.clone(),
                    scope: record["scope"].as_str().unwrap_or("user").into(),
                    project: record["projectPath"].as_str().map(paths::from_client),
                    folder: folder.as_str().unwrap_or_default().into(),
                    enabled: settings["enabledPlugins"][id] != false,
                });
            }
        }
        Ok(Self {
            copies,
            marketplace: marketplaces.get(NAME).cloned(),
        })
    }
}

fn object(path: &Path) -> Result<Value> {
    Ok(json::read(path)?.unwrap_or_default().into())
}
