//! `precept improve`

use anyhow::{Result, ensure};
use clap::Args;
use dialoguer::Input;
use serde::Serialize;
use serde_json::Value;

use super::eval::summary;
use crate::cli::Outcome;
use crate::cli::output::{self, BOLD, DIM, Format, FormatFlag, GOOD};
use crate::learn::eval::{Bench, Score, case};
use crate::learn::improve::{Improver, Proposal};
use crate::say;
use crate::store::Store;
use crate::store::decision::draft;
use crate::sys::text::{count, flat};

#[derive(Args)]
pub struct Options {
    /// Apply what raises the eval score and breaks no passing case, without asking
    #[arg(long)]
    auto: bool,
    /// Apply the proposals with these ids, from an earlier run
    #[arg(long, value_name = "ID", num_args = 1.., value_delimiter = ',', conflicts_with = "auto")]
    apply: Vec<String>,
    /// Add these keywords to a domain, or aliases to a decision, except any that the evals speak against
    #[arg(long, value_name = "NAME=A,B", value_parser = named_terms, conflicts_with_all = ["auto", "apply"])]
    add: Vec<(String, Vec<String>)>,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Default, Serialize)]
struct Report {
    cases: usize,
    before: Score,
    after: Score,
    applied: Vec<Value>,
    /// Those that were not applied.
    proposals: Vec<Value>,
    decisions_without_aliases: Vec<String>,
}

enum Reply {
    Yes,
    No,
    Skip,
}

impl Options {
    pub fn run(self, store: &Store) -> Result<Outcome> {
        let (cases, problems) = case::load(store);
        for problem in problems {
            output::warn(problem.describe(&store.project.root));
        }
        let mut improver = if self.add.is_empty() {
            Improver::new(store, &cases)
        } else {
            Improver::of_terms(store, &cases, &self.add)?
        };
        let mut report = Report {
            cases: cases.len(),
            before: improver.score(),
            ..Report::default()
        };
        if self.apply.is_empty() {
            self.go_through(&mut improver, &mut report)?;
        } else {
            self.apply_named(improver, store, &mut report)?;
        }
        let saved = Store::open(store.project.clone());
        report.after = Score::of(&Bench::new(&saved).run_all(&cases));
        let bare = saved
            .active_decisions()
            .filter(|decision| decision.aliases.is_empty());
        report.decisions_without_aliases = bare.map(|decision| decision.id.clone()).collect();
        self.format.print(&report, |report| self.conclude(report))?;
        Ok(Outcome::Clean)
    }

    fn asks(&self) -> bool {
        !self.auto
            && self.add.is_empty()
            && self.format.format == Format::Text
            && output::is_interactive()
    }

    fn go_through(&self, improver: &mut Improver<'_>, report: &mut Report) -> Result<()> {
        while let Some(proposal) = improver.next() {
            self.show(&proposal);
            let reply = match self.asks() {
                true => ask()?,
                false if self.auto || !self.add.is_empty() => Reply::Yes,
                false => Reply::No,
            };
            let shown = serde_json::to_value(&proposal)?;
            match reply {
                Reply::Yes => {
                    improver.accept(proposal)?;
                    self.note_applied(shown, report);
                }
                Reply::No => report.proposals.push(shown),
                Reply::Skip => {
                    report.proposals.push(shown);
                    break;
                }
            }
        }
        Ok(())
    }

    fn apply_named(
        &self,
        improver: Improver<'_>,
        store: &Store,
        report: &mut Report,
    ) -> Result<()> {
        let named: Vec<Proposal> = improver
            .filter(|proposal| self.apply.contains(&proposal.id))
            .collect();
        for id in &self.apply {
            ensure!(
                named.iter().any(|proposal| proposal.id == *id),
                "there is no proposal {id} now, so nothing was applied; `precept improve` lists the current ones"
            );
        }
        for proposal in named {
            self.show(&proposal);
            proposal.change.save(store)?;
            self.note_applied(serde_json::to_value(&proposal)?, report);
        }
        Ok(())
    }

    fn note_applied(&self, shown: Value, report: &mut Report) {
        report.applied.push(shown);
        if self.format.format == Format::Text {
            say!("  {GOOD}Applied.{GOOD:#}");
        }
    }

    fn show(&self, proposal: &Proposal) {
        if self.format.format != Format::Text {
            return;
        }
        say!(
            "\n{BOLD}{}{BOLD:#} {DIM}[{}]{DIM:#}\n  {}",
            flat(&proposal.change.describe()),
            proposal.id,
            flat(&proposal.why)
        );
        if proposal.before.passed + proposal.before.failed > 0 {
            say!(
                "  before: {}\n  after:  {}",
                summary(&proposal.before),
                summary(&proposal.after)
            );
        }
    }

    fn conclude(&self, report: &Report) {
        let (applied, left) = (report.applied.len(), report.proposals.len());
        match (applied, left) {
            (0, 0) if !self.add.is_empty() => say!(
                "Nothing was added: the terms are there already, or would lower the eval score."
            ),
            (0, 0) => say!(
                "Nothing to propose from {}.",
                count(report.cases, "eval case")
            ),
            (0, _) => say!("\nNothing was changed."),
            _ => say!(
                "\nApplied {}.\n  before: {}\n  after:  {}",
                count(applied, "change"),
                summary(&report.before),
                summary(&report.after)
            ),
        }
        if left > 0 && !self.asks() {
            say!(
                "{} can be applied; to choose: precept improve --apply ID",
                count(left, "proposal")
            );
        }
        if report.cases == 0 {
            say!(
                "With no eval cases nothing can be measured, and --auto applies nothing. `precept eval:seed` writes some."
            );
        }
    }
}

fn named_terms(typed: &str) -> Result<(String, Vec<String>), String> {
    let (name, terms) = typed
        .split_once('=')
        .ok_or("give a name, \"=\" and a list, as in billing=refund,chargeback")?;
    Ok((name.trim().to_owned(), draft::split_list(terms)))
}

fn ask() -> Result<Reply> {
    loop {
        let typed: String = Input::new()
            .with_prompt("  Apply? y/n/skip (the rest)")
            .allow_empty(true)
            .interact_text()?;
        match typed.trim().to_lowercase().as_str() {
            "y" | "yes" => return Ok(Reply::Yes),
            "n" | "no" | "" => return Ok(Reply::No),
            "s" | "skip" | "q" => return Ok(Reply::Skip),
            _ => {}
        }
    }
}
