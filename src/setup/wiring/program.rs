//! How a hook or an MCP entry names this program.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Scope;
use crate::sys::paths;

pub const NAME: &str = "precept";
/// Prefers the PATH, so that a shared settings file also works on a teammate's machine.
const LOOKUP: &str = "\"$(command -v precept || echo ";
const LOOKUP_END: &str = ")\"";

pub struct Program {
    pub path: String,
    /// Whether Claude Code finds a `precept` by that name alone.
    pub on_path: bool,
}

impl Program {
    pub fn running() -> Result<Self> {
        let running = std::env::current_exe().context("cannot find this program")?;
        let found = on_path();
        // A package manager's link outlives an upgrade; the file that it points at does not.
        let link = found
            .as_ref()
            .filter(|found| paths::real(found) == paths::real(&running));
        let path = dunce::simplified(link.unwrap_or(&running))
            .to_str()
            .context("this program's path is not valid Unicode")?;
        Ok(Self {
            path: match cfg!(windows) {
                true => path.replace('\\', "/"),
                false => path.to_owned(),
            },
            on_path: found.is_some(),
        })
    }

    /// The first word of a hook's command line.
    pub fn shell_word(&self, scope: Scope) -> Result<String> {
        let quoted = shlex::try_quote(&self.path)?;
        Ok(match scope {
            Scope::User => quoted.into_owned(),
            Scope::Project if self.on_path => NAME.to_owned(),
            Scope::Project => format!("{LOOKUP}{quoted}{LOOKUP_END}"),
        })
    }
}

/// A command that may run Precept.
pub struct Invocation {
    /// What it would run, in the order in which they are tried.
    programs: Vec<String>,
    pub arguments: Vec<String>,
}

impl Invocation {
    pub fn parse(line: &str) -> Option<Self> {
        let looked_up = line
            .strip_prefix(LOOKUP)
            .and_then(|rest| rest.rsplit_once(LOOKUP_END))
            .map(|(program, arguments)| format!("{program}{arguments}"));
        let words = shlex::split(looked_up.as_deref().unwrap_or(line))?.into_iter();
        let is_prefix = |word: &String| {
            let name = word.split_once('=').map(|(name, _)| name);
            matches!(word.as_str(), "exec" | "env") || name.is_some_and(|name| !name.contains('/'))
        };
        let mut words = words.skip_while(is_prefix);
        Some(Self {
            programs: (looked_up.iter().map(|_| NAME.to_owned()))
                .chain([words.next()?])
                .collect(),
            arguments: words.collect(),
        })
    }

    /// Whether the program is Precept: by its name, or by being this one.
    pub fn is_ours(&self) -> bool {
        self.programs.iter().any(|program| {
            let name = program.rsplit(['/', '\\']).next().unwrap_or_default();
            let is_running = |own: PathBuf| paths::real(&own) == paths::real(program.as_ref());
            name.trim_end_matches(".exe") == NAME || std::env::current_exe().is_ok_and(is_running)
        })
    }

    pub fn runs(&self, command: &str) -> bool {
        self.arguments.first().is_some_and(|first| first == command)
    }

    /// The program, if it is certain not to be there.
    pub fn missing_program(&self) -> Option<&str> {
        let is_missing = |program: &String| match program.as_str() {
            NAME => on_path().is_none(),
            path => Path::new(path).is_absolute() && !Path::new(path).is_file(),
        };
        let last = self.programs.last()?;
        self.programs.iter().all(is_missing).then_some(last)
    }
}

/// Whether this runs in the shell of a conversation that has the plugin loaded, as by `--plugin-dir`.
pub(super) fn is_in_plugins_shell() -> bool {
    std::env::var_os("CLAUDECODE").is_some() && all_on_path().any(|program| is_plugins(&program))
}

/// A plugin's `bin` is on the PATH of Claude Code's shell, but not on that of its hooks.
fn on_path() -> Option<PathBuf> {
    all_on_path().find(|program| !is_plugins(program))
}

fn all_on_path() -> impl Iterator<Item = PathBuf> {
    which::which_all_global(NAME).into_iter().flatten()
}

fn is_plugins(program: &Path) -> bool {
    let root = program.ancestors().nth(2);
    root.is_some_and(|root| root.join(".claude-plugin").is_dir())
}
