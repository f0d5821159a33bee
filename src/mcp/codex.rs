//! Codex starts a plugin's server in the plugin's own folder, and names the project with each call.

use percent_encoding::percent_decode_str;
use rmcp::ErrorData;

use crate::sys::json::Object;

/// A server that declares this gets it in each call's `_meta`.
pub const CAPABILITY: &str = "codex/sandbox-state-meta";

/// Moves to the conversation's folder, if `meta` names one.
pub fn enter_folder(meta: &Object) -> Result<(), ErrorData> {
    let Some(address) = meta
        .get(CAPABILITY)
        .and_then(|own| own["sandboxCwd"].as_str())
    else {
        return Ok(());
    };
    let scheme = if cfg!(windows) { "file:///" } else { "file://" };
    let folder = match address.strip_prefix(scheme) {
        Some(path) => percent_decode_str(path).decode_utf8_lossy(),
        None => address.into(),
    };
    std::env::set_current_dir(&*folder)
        .map_err(|error| ErrorData::internal_error(format!("cannot enter {folder}: {error}"), None))
}
