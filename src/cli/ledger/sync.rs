//! `precept sync`

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use crate::cli::Outcome;
use crate::cli::output::{self, Format, FormatFlag};
use crate::ledger::sync::{Plan, Sync};
use crate::say;
use crate::store::Store;
use crate::sys::text::{count, flat};

const MAX_LISTED: usize = 20;

#[derive(Args)]
pub struct Options {
    /// Commit the store's changes and push them (the default)
    #[arg(long)]
    push: bool,
    /// Take the team's changes to the store
    #[arg(long)]
    pull: bool,
    /// The commit message
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    message: Option<String>,
    /// Go on even if that carries commits that change other files
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Default, Serialize)]
struct Report {
    committed: Vec<String>,
    pulled: Vec<String>,
    /// Commits on the remote that were not taken.
    behind: usize,
    pushed: bool,
    /// Commits that change other files, and that a push carries.
    unrelated: Vec<String>,
    /// The same, for a pull.
    unrelated_incoming: Vec<String>,
}

impl Options {
    pub fn run(self) -> Result<Outcome> {
        let store = Store::current()?;
        let sync = Sync::of(&store)?;
        let pushing = self.push || !self.pull;
        let plan = sync.plan(self.pull, pushing)?;
        let mut report = Report {
            behind: plan.incoming.len(),
            unrelated: plan.unrelated_outgoing(),
            unrelated_incoming: plan.unrelated_incoming(),
            ..Report::default()
        };
        let is_agreed = self.agree(&plan, &report)?;
        if is_agreed {
            // Uncommitted files can ride over a fast-forward, but not over a rebase.
            if pushing && plan.is_diverged {
                self.commit(&sync, &mut report)?;
            }
            if self.pull {
                self.take(&sync, &plan, &mut report)?;
            }
            if pushing && !plan.is_diverged {
                self.commit(&sync, &mut report)?;
            }
            if plan.sends {
                sync.push(&plan.destination)?;
                report.pushed = true;
                self.tell(&format!("Pushed to {}.", plan.destination), &[]);
            } else if pushing {
                self.tell(
                    &format!("The store has no changes for {}.", plan.destination),
                    &[],
                );
            }
        }
        self.format.print(&report, |_| {})?;
        Ok(Outcome::clean_if(is_agreed))
    }

    /// Asks before anything but the store is carried either way.
    fn agree(&self, plan: &Plan, report: &Report) -> Result<bool> {
        let source = plan.source.as_ref().unwrap_or(&plan.destination);
        let ways = [
            (format!("A pull from {source}"), &report.unrelated_incoming),
            (format!("A push to {}", plan.destination), &report.unrelated),
        ];
        for (way, commits) in ways.iter().filter(|(_, commits)| !commits.is_empty()) {
            let carried = count(commits.len(), "commit");
            self.tell(
                &format!("{way} also carries {carried} with changes outside the store:"),
                commits,
            );
        }
        let is_agreed = self.yes
            || ways.iter().all(|(_, commits)| commits.is_empty())
            || self.format.format == Format::Text && output::confirm("Carry those too?")?;
        if !is_agreed {
            let flags = [(self.pull, " --pull"), (self.push, " --push")]
                .map(|(is_set, flag)| if is_set { flag } else { "" });
            self.tell(
                &format!(
                    "Nothing was changed. To carry them all: precept sync{} --yes",
                    flags.concat()
                ),
                &[],
            );
        }
        Ok(is_agreed)
    }

    fn commit(&self, sync: &Sync<'_>, report: &mut Report) -> Result<()> {
        report.committed = sync.commit(self.message.as_deref())?;
        if !report.committed.is_empty() {
            let files = count(report.committed.len(), "file");
            self.tell(
                &format!("Committed {files} on {}:", sync.branch),
                &report.committed,
            );
        }
        Ok(())
    }

    fn take(&self, sync: &Sync<'_>, plan: &Plan, report: &mut Report) -> Result<()> {
        if plan.takes {
            (report.pulled, report.behind) = (sync.pull(plan)?, 0);
        }
        let told = match (&plan.source, report.pulled.len()) {
            (None, _) => format!(
                "There is no {} yet, so there is nothing to pull.",
                plan.destination
            ),
            (Some(source), 0) => format!("The store has everything on {source}."),
            (Some(source), number) => format!("Pulled {} from {source}:", count(number, "file")),
        };
        self.tell(&told, &report.pulled);
        Ok(())
    }

    /// Each step is told as it ends, so that an error in a later one does not hide it.
    fn tell(&self, what: &str, items: &[String]) {
        if self.format.format == Format::Text {
            say!("{what}");
            for item in items.iter().take(MAX_LISTED) {
                say!("  {}", flat(item));
            }
            if items.len() > MAX_LISTED {
                say!("  and {} more", items.len() - MAX_LISTED);
            }
        }
    }
}
