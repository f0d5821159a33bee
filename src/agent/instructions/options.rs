//! What Claude Code's version and settings change about which files load.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::Value;

use super::Obstacle;
use crate::agent::{Host, settings};
use crate::sys::git::Checkout;
use crate::sys::json::Object;
use crate::sys::{glob, paths};

/// The built-in plugin that loads AGENTS.md, by both of its names.
const AGENTS_PLUGIN: [&str; 2] = ["agents-md@builtin", "cc-plugin-agents-md@builtin"];
const FIRST_TO_READ_AGENTS: [u32; 3] = [2, 1, 277];
/// Set for the client's hooks and commands, as `claude-code_2-1-358_agent`.
const VERSION_VARIABLE: &str = "AI_AGENT";

static VERSION: OnceLock<Option<Vec<u32>>> = OnceLock::new();

/// Outside a conversation, learns the version from the installed client. This starts it.
pub fn ask_for_version() {
    #[expect(clippy::disallowed_methods, reason = "not git")]
    let printed = || {
        let mut client = std::process::Command::new(Host::Claude.id());
        let output = client.arg("--version").output().ok()?;
        version_in(&String::from_utf8_lossy(&output.stdout))
    };
    VERSION.get_or_init(|| announced_version().or_else(printed));
}

fn announced_version() -> Option<Vec<u32>> {
    let agent = std::env::var(VERSION_VARIABLE).ok()?;
    version_in(agent.strip_prefix("claude-code")?)
}

fn version_in(text: &str) -> Option<Vec<u32>> {
    let numbers = text.split(|letter: char| !letter.is_ascii_digit());
    let version: Vec<u32> = numbers.flat_map(str::parse).take(3).collect();
    (version.len() == 3).then_some(version)
}

/// Empty for any other agent.
#[derive(Default)]
pub struct Options {
    /// Where the settings would be.
    pub files: Vec<PathBuf>,
    /// The content of those that exist, the weakest first.
    settings: Vec<Object>,
    /// `instructionFiles`, which a project cannot set.
    choice: String,
}

impl Options {
    /// For a conversation that starts in `launch`. Of the folders above, only the local settings at
    /// the top of the checkout count.
    pub fn read(launch: &Path, checkout: Option<&Checkout>) -> Self {
        if Host::current() != Host::Claude {
            return Self::default();
        }
        let top = checkout.map_or(launch, |checkout| &checkout.root);
        let mut files = settings::files_from(top, launch);
        files.retain(|file| top == launch || *file != top.join(".claude/settings.json"));
        let users = settings::file(settings::Scope::User, top).ok();
        let mut options = Self::default();
        for (file, object) in settings::read_each(files.clone()) {
            let chosen = |plugin| {
                let plugin = object.get("pluginConfigs")?.get(plugin)?;
                plugin["options"]["instructionFiles"].as_str()
            };
            if Some(file) == users {
                let choice = AGENTS_PLUGIN.into_iter().find_map(chosen);
                options.choice = choice.unwrap_or_default().to_owned();
            }
            options.settings.push(object);
        }
        Self { files, ..options }
    }

    /// The values of `key`, the strongest first.
    fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Value> {
        self.settings
            .iter()
            .rev()
            .filter_map(move |one| one.get(key))
    }

    /// What keeps a file that is not the organisation's from loading.
    pub fn obstacle_to(&self, path: &Path) -> Option<Obstacle> {
        let path = path.to_string_lossy().replace('\\', "/");
        let lists = self.values("claudeMdExcludes").filter_map(Value::as_array);
        let mut patterns = lists.flatten().filter_map(Value::as_str);
        match self.choice.as_str() {
            "managed-only" => Some(Obstacle::SwitchedOff),
            _ => (patterns.any(|pattern| glob::matches_name(pattern, &path)))
                .then_some(Obstacle::Excluded),
        }
    }

    /// What keeps every AGENTS.md from loading by its own name.
    pub fn obstacle_to_agents_files(&self) -> Option<Obstacle> {
        let version = VERSION.get_or_init(announced_version).as_deref();
        if let Some(old) = version.filter(|own| *own < &FIRST_TO_READ_AGENTS[..]) {
            let parts: Vec<String> = old.iter().map(u32::to_string).collect();
            return Some(Obstacle::OldClient(parts.join(".")));
        }
        let is_enabled = (self.values("enabledPlugins"))
            .find_map(|plugins| AGENTS_PLUGIN.iter().find_map(|id| plugins[id].as_bool()));
        (is_enabled == Some(false) || self.choice == "claude-md").then_some(Obstacle::SwitchedOff)
    }

    /// Whether an AGENTS.md loads even where there is a CLAUDE.md.
    pub fn loads_both(&self) -> bool {
        self.choice == "claude-md-and-agents-md"
    }

    /// Where the client keeps its own notes on the project at `project`, unless it keeps none.
    pub fn memory_folder(&self, project: &Path) -> Option<PathBuf> {
        let variable = std::env::var("CLAUDE_CODE_DISABLE_AUTO_MEMORY").unwrap_or_default();
        let is_off = match variable.as_str() {
            "1" | "true" => true,
            "0" | "false" => false,
            _ => self.values("autoMemoryEnabled").next() == Some(&Value::Bool(false)),
        };
        if is_off || Host::current() != Host::Claude {
            return None;
        }
        let Some(chosen) = self.values("autoMemoryDirectory").find_map(Value::as_str) else {
            return Some(crate::agent::history::folder_of(project)?.join("memory"));
        };
        match chosen.strip_prefix("~/") {
            Some(rest) => Some(paths::home()?.join(rest)),
            None => Some(paths::from_client(chosen)).filter(|path| path.is_absolute()),
        }
    }
}
