//! One decision, as `decisions/*.json` holds it, and the ways in which decisions change.

mod changes;
mod details;
pub mod draft;
pub(super) mod files;
pub mod id;
mod record;
pub mod request;
mod tool_input;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use self::changes::Changes;
pub use self::details::Details;
pub use self::record::{Effect, Recorded};
pub use self::tool_input::NewDecision;
use super::ecosystem::Ecosystem;
use super::enforce::Enforce;
use crate::sys::fields::Fields;
use crate::sys::json::Object;
use crate::sys::problem::Problem;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Active,
    Superseded,
    Proposed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Superseded => "superseded",
            Self::Proposed => "proposed",
        }
    }
}

/// Serialises to the file's format.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Decision {
    pub id: String,
    #[serde(rename = "decision")]
    pub title: String,
    /// What was chosen, where the title is not to be read for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<String>,
    pub rejected: Vec<String>,
    /// Those of `rejected` that the guard leaves alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remind_only: Vec<String>,
    pub reason: String,
    pub constraints: Vec<String>,
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// Empty for all of them. `None` leaves them to be inferred.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ecosystems: Option<Vec<Ecosystem>>,
    /// Globs, or `tests`. `None` leaves them to be read from the constraints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exempt: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enforce: Option<Enforce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// The record that it was imported from, as a path from the project's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    pub date: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub superseded_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub superseded_on: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supersedes: Vec<String>,
    #[serde(skip)]
    pub file: PathBuf,
    /// What `Store::decision_at` takes. It holds for as long as the store's fingerprint does.
    #[serde(skip)]
    pub position: usize,
}

impl Decision {
    /// The decision in `object`, the content of `file`. `None`, with a problem, if it is unusable.
    pub fn from_json(
        object: &Object,
        file: &Path,
        problems: &RefCell<Vec<Problem>>,
    ) -> Option<Self> {
        let fields = Fields::new(object, file, problems);
        let text = |key: &str| fields.text(key).map(str::to_owned);
        let is_stated = |key: &str| object.get(key).is_some_and(|value| !value.is_null());
        fields.report_strays(
            "id decision chosen rejected remind_only reason constraints tags aliases paths ecosystems \
            exempt enforce project source date status superseded_by superseded_on supersedes",
            &[
                ("forbid forbidden banned deny avoid instead_of", "\"rejected\""),
                ("level enforcement severity", "\"enforce\""),
                ("files globs scope", "\"paths\""),
            ],
        );
        let Some(title) = text("decision") else {
            fields.report("there is no \"decision\" text, so the file is skipped");
            return None;
        };
        let status = match text("status")
            .map(|status| status.to_lowercase())
            .as_deref()
        {
            None | Some("active") => Status::Active,
            Some("superseded") => Status::Superseded,
            Some("proposed") => Status::Proposed,
            Some(other) => {
                fields.report(format_args!(
                    "\"status\" is \"{other}\", not active, superseded or proposed, so the file is skipped"
                ));
                return None;
            }
        };
        Some(Self {
            id: text("id").or_else(|| Some(file.file_stem()?.to_string_lossy().into_owned()))?,
            title,
            chosen: text("chosen"),
            rejected: fields.list("rejected"),
            remind_only: fields.list("remind_only"),
            reason: text("reason").unwrap_or_default(),
            constraints: fields.list("constraints"),
            tags: fields.list("tags"),
            aliases: fields.list("aliases"),
            paths: fields.globs("paths"),
            ecosystems: is_stated("ecosystems")
                .then(|| Ecosystem::parse_all(&fields.list("ecosystems")))
                .and_then(|parsed| {
                    let report =
                        |fault| fields.report(format_args!("{fault}; \"ecosystems\" is ignored"));
                    parsed.map_err(report).ok()
                }),
            exempt: is_stated("exempt").then(|| fields.globs("exempt")),
            enforce: fields.get("enforce", Enforce::CHOICES, |value| {
                value.as_str()?.parse().ok()
            }),
            project: text("project"),
            // Files written by hand have used this key for other things.
            source: object
                .get("source")
                .and_then(|own| Some(own.as_str()?.to_owned())),
            date: text("date").unwrap_or_default(),
            status,
            superseded_by: text("superseded_by"),
            superseded_on: text("superseded_on"),
            supersedes: fields.list("supersedes"),
            file: file.to_owned(),
            position: 0,
        })
    }

    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    pub fn successor<'a>(&self, all: &'a [Self]) -> Option<&'a Self> {
        let id = self.superseded_by.as_ref()?;
        all.iter().find(|own| own.id == *id)
    }

    /// The record that it points at: its `source`, or a `[see → PATH]` in its reason.
    pub fn source_file(&self) -> Option<&str> {
        let pointer = || self.reason.rsplit_once("[see → ")?.1.strip_suffix(']');
        self.source.as_deref().or_else(pointer)
    }

    /// Whether the guard looks for this item of `rejected`.
    pub fn enforces(&self, option: &str) -> bool {
        !has_item(&self.remind_only, option)
    }

    pub fn enforcement(&self) -> Enforce {
        self.enforce.unwrap_or(Enforce::Confirm)
    }
}

fn has_item(list: &[String], item: &str) -> bool {
    list.iter().any(|own| own.eq_ignore_ascii_case(item))
}
