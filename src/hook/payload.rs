//! What an agent writes to a hook, under Claude Code's names. Older clients lack some fields, so each is optional.

use std::path::PathBuf;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::sys::paths;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    #[serde(deserialize_with = "or_default")]
    pub hook_event_name: String,
    #[serde(deserialize_with = "or_default")]
    pub session_id: String,
    #[serde(deserialize_with = "or_default")]
    pub agent_id: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub prompt_id: Option<String>,
    #[serde(deserialize_with = "client_path")]
    pub cwd: Option<PathBuf>,
    #[serde(deserialize_with = "client_path")]
    pub transcript_path: Option<PathBuf>,
    #[serde(deserialize_with = "or_default")]
    pub context_window: ContextWindow,
    /// Why SessionStart fired: startup, resume, clear, compact or fork.
    #[serde(deserialize_with = "or_default")]
    pub source: String,
    /// What the context holds on a resume.
    #[serde(deserialize_with = "or_default")]
    pub context_tokens: Option<usize>,
    #[serde(deserialize_with = "or_default")]
    pub prompt: String,
    #[serde(deserialize_with = "or_default")]
    pub tool_name: String,
    #[serde(deserialize_with = "or_default")]
    pub tool_use_id: String,
    pub tool_input: Value,
    /// Left unparsed: it can hold a whole file, and few calls need it.
    pub tool_response: Option<Box<RawValue>>,
    #[serde(deserialize_with = "or_default")]
    pub stop_hook_active: bool,
    /// What a failed call printed.
    #[serde(deserialize_with = "or_default")]
    pub error: String,
    #[serde(deserialize_with = "or_default")]
    pub is_interrupt: bool,
    /// The rest are for the other agents' adapters.
    #[serde(deserialize_with = "or_default")]
    pub(super) turn_id: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub(super) parent_agent_id: Option<String>,
    pub(super) tool_result: Option<Box<RawValue>>,
    pub(super) model: Option<IgnoredAny>,
    pub(super) timestamp: Option<IgnoredAny>,
    pub(super) cursor_version: Option<IgnoredAny>,
}

#[derive(Debug, Default, Deserialize)]
pub struct ContextWindow {
    pub context_window_size: Option<usize>,
}

impl Payload {
    pub fn parse(input: &[u8]) -> anyhow::Result<Self> {
        let input = String::from_utf8_lossy(input);
        let input = input.trim_start_matches('\u{feff}');
        let read = serde_json::from_str(input);
        if read.is_err() && input.contains(r"\ud") {
            return Ok(serde_json::from_str(&without_lone_surrogates(input)?)?);
        }
        Ok(read?)
    }

    /// What the tool returned, if it has the shape of `T`.
    pub fn response<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.tool_response.as_ref()?.get()).ok()
    }
}

/// JavaScript writes half an emoji as a lone surrogate, which no Rust string can hold.
fn without_lone_surrogates(json: &str) -> Result<String, regex::Error> {
    let escapes = r"(?-u)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w";
    Ok(regex::Regex::new(escapes)?
        .replace_all(json, "$1")
        .into_owned())
}

/// A field of an unexpected type must not cost the whole event.
fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(field)?).unwrap_or_default())
}

fn client_path<'de, D: Deserializer<'de>>(field: D) -> Result<Option<PathBuf>, D::Error> {
    let path: String = or_default(field)?;
    Ok((!path.is_empty()).then(|| paths::from_client(&path)))
}
