//! Which agent Precept is serving.

use std::path::PathBuf;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::sys::{paths, text};

#[derive(
    Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    #[default]
    Claude,
    Codex,
    Copilot,
}

/// Names the host outright, for a process that a hook starts and for a user at a terminal.
pub const VARIABLE: &str = "PRECEPT_AGENT";

static CURRENT: OnceLock<Host> = OnceLock::new();

impl Host {
    pub const ALL: [Self; 3] = [Self::Claude, Self::Codex, Self::Copilot];

    /// In a hook, the agent that sent the event. In a command, the agent whose shell runs it, and
    /// Claude Code when there is none.
    pub fn current() -> Self {
        *CURRENT.get_or_init(Self::of_environment)
    }

    /// A hook calls this first: its payload is surer than variables, which a nested agent inherits.
    pub fn make_current(self) {
        let _ = CURRENT.set(self);
    }

    fn of_environment() -> Self {
        let named = std::env::var(VARIABLE).unwrap_or_default();
        match Self::ALL.into_iter().find(|host| host.id() == named) {
            Some(host) => host,
            None if is_set("CLAUDECODE") => Self::Claude,
            None if is_set("CODEX_THREAD_ID") => Self::Codex,
            None if is_set("COPILOT_CLI") => Self::Copilot,
            None => Self::Claude,
        }
    }

    /// Its folder for the user's settings, plugins and transcripts.
    pub fn folder(self) -> Option<PathBuf> {
        let (variable, name) = match self {
            Self::Claude => return paths::claude_folder(),
            Self::Codex => ("CODEX_HOME", ".codex"),
            Self::Copilot => ("COPILOT_HOME", ".copilot"),
        };
        paths::from_variable(variable).or_else(|| Some(paths::home()?.join(name)))
    }

    /// The length of `text` as its limit on a hook's context counts it.
    pub fn length(self, text: &str) -> usize {
        match self {
            Self::Claude => text::utf16_len(text),
            Self::Codex | Self::Copilot => text.len(),
        }
    }

    /// The name of its program.
    pub fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Copilot => "copilot",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Copilot => "Copilot CLI",
        }
    }
}

pub fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some()
}
