use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::agent::Host;
use crate::cli::Outcome;
use crate::cli::output::{self, BOLD, GOOD};
use crate::say;
use crate::setup::install::{self, Installed, VERSION, bundle, others};

#[derive(Args)]
pub struct Install {
    /// The agents to install it in
    #[arg(
        long = "agent",
        value_name = "AGENT",
        value_delimiter = ',',
        default_value = "claude"
    )]
    agents: Vec<Host>,
    /// Only write the plugin to this new folder, for `claude --plugin-dir`
    #[arg(long, value_name = "FOLDER", conflicts_with = "agents")]
    bundle_only: Option<PathBuf>,
}

impl Install {
    pub fn run(self) -> Result<Outcome> {
        match self.bundle_only {
            Some(folder) => {
                bundle::create(&folder)?;
                say!("Wrote Precept {VERSION} to {}.", folder.display());
            }
            None => report(&install::install(&self.agents)?),
        }
        Ok(Outcome::Clean)
    }
}

fn report(installed: &Installed) {
    let folder = installed.bundle.display();
    match installed.replaced.as_deref().filter(|old| *old != VERSION) {
        _ if installed.registered.is_empty() => say!("Wrote Precept {VERSION} to {folder}."),
        Some(old) => say!("{GOOD}Replaced{GOOD:#} Precept {old} with {VERSION} in {folder}."),
        None => say!("{GOOD}Installed{GOOD:#} Precept {VERSION} in {folder}."),
    }
    for host in &installed.registered {
        match host {
            Host::Claude => {
                say!("It loads in new conversations, and in open ones after /reload-plugins.")
            }
            Host::Codex => say!("Codex skips new and changed hooks. {}", others::APPROVE),
            Host::Copilot => say!("It loads in Copilot CLI's next conversation."),
        }
    }
    for (host, lines) in &installed.to_type {
        say!(
            "There is no `{}` on the PATH, so finish by typing these {}:\n",
            host.id(),
            place(*host)
        );
        print_commands(lines);
    }
    say!("Next, run `precept init` in a project.");
    if which::which_global("precept").is_err() {
        let programs = installed.bundle.join("bin");
        say!(
            "To use `precept` in your own shell, add {} to your PATH.",
            programs.display()
        );
    }
    if cfg!(debug_assertions) {
        output::warn(
            "this build is not optimised, so its hooks are slow: use `cargo run --release -- install`",
        );
    }
    for (host, id) in &installed.other_copies {
        let (program, verb) = (host.id(), install::uninstall_verb(*host));
        output::warn(format_args!(
            "{id} is enabled too, so each hook runs twice: run `{program} plugin {verb} {id}`"
        ));
    }
}

/// Where the user types `host`'s plugin commands.
pub fn place(host: Host) -> &'static str {
    match host {
        Host::Claude => "in Claude Code",
        Host::Codex => "in a shell that has Codex",
        Host::Copilot => "in a shell that has Copilot CLI",
    }
}

pub fn print_commands(lines: &[String]) {
    for line in lines {
        say!("  {BOLD}{line}{BOLD:#}");
    }
    say!("");
}
