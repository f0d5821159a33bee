//! A decision as the model gives it to `record_decision`. It reads the fields' comments.

use anyhow::Result;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::{Changes, Decision, Details, Recorded, Status, draft};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDecision {
    /// What was chosen and for what, in one sentence: "Use Zustand for client state".
    pub decision: String,
    /// The options that the user turned down, each by its package or product name alone.
    #[serde(default, deserialize_with = "list")]
    pub rejected: Vec<String>,
    /// Why, as the user gave it. Leave it out rather than invent one.
    #[serde(default)]
    pub reason: Option<String>,
    /// Conditions under which it holds.
    #[serde(default, deserialize_with = "list")]
    pub constraints: Vec<String>,
    /// One to three topics.
    #[serde(default, deserialize_with = "list")]
    pub tags: Vec<String>,
    /// Three to eight other terms that a prompt on this subject would use: "global store", "selector".
    #[serde(default, deserialize_with = "list")]
    pub aliases: Vec<String>,
    /// Globs, if it holds for only part of the project.
    #[serde(default)]
    pub paths: Vec<String>,
    /// The name of what was chosen, if the sentence does not make that plain.
    #[serde(default)]
    pub chosen: Option<String>,
    /// Where the options are rejected: javascript, python, rust, go, jvm, ruby, dart, dotnet, php, swift, or all. Inferred if left out.
    #[serde(default, deserialize_with = "list")]
    pub ecosystems: Vec<String>,
    /// Globs, or "tests", where the user said that a rejected option may still be used.
    #[serde(default)]
    pub exempt: Vec<String>,
    /// The id of the decision that it replaces, if the user says that it does.
    #[serde(default)]
    pub supersedes: Option<String>,
    /// True if the user has not settled it. It then has no effect until accepted.
    #[serde(default)]
    pub proposed: bool,
    /// See `agent::tools::FOLDER_ARGUMENT`. The guard must read the call as the server will.
    #[serde(default, rename = "cwd")]
    #[schemars(skip)]
    _folder: IgnoredAny,
}

impl NewDecision {
    pub fn apply(&self, changes: &mut Changes) -> Result<Recorded> {
        let mut draft = Decision {
            title: self.decision.clone(),
            rejected: self.rejected.clone(),
            constraints: self.constraints.clone(),
            tags: self.tags.clone(),
            aliases: self.aliases.clone(),
            status: if self.proposed {
                Status::Proposed
            } else {
                Status::Active
            },
            ..Decision::default()
        };
        let details = Details {
            reason: self.reason.clone(),
            paths: self.paths.clone(),
            chosen: self.chosen.clone(),
            ecosystems: self.ecosystems.clone(),
            exempt: self.exempt.clone(),
            ..Details::default()
        };
        details.apply(&mut draft, false)?;
        let replaced = self.supersedes.as_deref();
        changes.record_in_place_of(draft, replaced.filter(|id| !id.trim().is_empty()))
    }
}

/// Models sometimes send "a, b" or null for a list.
fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a list of strings")]
    enum Given {
        Items(Vec<String>),
        Typed(Option<String>),
    }
    Ok(match Given::deserialize(deserializer)? {
        Given::Items(items) => items,
        Given::Typed(text) => draft::split_list(&text.unwrap_or_default()),
    })
}
