//! `precept rule add`: append a standing rule whose checks have been proved.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Serialize;

use crate::cli::Outcome;
use crate::cli::output::{BAD, DIM, FormatFlag, GOOD};
use crate::guard::authoring;
use crate::guard::proof::{self, Proof};
use crate::say;
use crate::store::{Enforce, Layer, RULES, Store};

#[derive(Args)]
pub struct Add {
    /// The rule's tag, such as STASH-SAFETY; or the whole rule as "[TAG] text"
    tag: String,
    /// What the rule asks for
    text: Option<String>,
    /// The reason, which the model is given when a call is stopped
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,
    /// A command that may not run
    #[arg(long, value_name = "CMD")]
    forbid: Vec<String>,
    /// A narrower command that still may
    #[arg(long, value_name = "CMD")]
    except: Vec<String>,
    /// A command that needs --require to have succeeded first
    #[arg(long, value_name = "CMD")]
    before: Vec<String>,
    /// Files whose editing needs --require before the turn ends
    #[arg(long, value_name = "GLOB")]
    after: Vec<String>,
    /// The command that --before or --after needs
    #[arg(long, value_name = "CMD")]
    require: Vec<String>,
    /// A regex that added lines may not match
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    forbid_text: Vec<String>,
    /// Files that may not be changed
    #[arg(long, value_name = "GLOB")]
    protect: Vec<String>,
    /// The most files that may match a glob, as in "50 api/*.ts"
    #[arg(long, value_name = "N GLOB")]
    limit: Vec<String>,
    /// The files that the rule is limited to
    #[arg(long, value_name = "GLOBS")]
    paths: Vec<String>,
    /// The branches that it is limited to
    #[arg(long, value_name = "GLOBS")]
    branches: Vec<String>,
    /// How hard it is enforced: off, warn, confirm, ask or deny (the default)
    #[arg(long, value_name = "LEVEL")]
    enforce: Option<Enforce>,
    /// A command, line of text or path that must be stopped [default: one made from each check]
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true)]
    stops: Vec<String>,
    /// One that must pass
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true)]
    passes: Vec<String>,
    /// Add it to your own store, for every project
    #[arg(short, long)]
    global: bool,
    /// Prove it, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Serialize)]
struct Report {
    rule: String,
    file: String,
    added: bool,
    proofs: Vec<Proof>,
}

impl Add {
    pub fn run(self) -> Result<Outcome> {
        let store = Store::current()?;
        let rule = authoring::read_back(&self.written()?)?;
        rule.tag.as_ref().context("give a tag and the rule's text, as in: precept rule add STASH-SAFETY \"No git stash.\"")?;
        ensure!(
            !rule.text.is_empty(),
            "the rule has no text; give it after the tag"
        );
        ensure!(
            !rule.checks.is_empty() || self.stops.is_empty() && self.passes.is_empty(),
            "the rule has no check to try the examples on"
        );
        let layer = if self.global {
            Layer::user()?
        } else {
            store.project.writable_layer()
        };
        let file = layer.path(RULES)?;
        let taken = format!(
            "{} already has the tag {}; edit it there, or pick another",
            store.project.display(&file),
            rule.label()
        );
        ensure!(
            !store
                .rules()
                .iter()
                .any(|own| own.file == file && own.label().eq_ignore_ascii_case(&rule.label())),
            "{taken}"
        );
        let proofs = proof::prove(&store, &rule, &self.stops, &self.passes);
        let holds = proofs.iter().all(Proof::holds);
        let added = holds && !self.dry_run;
        if added {
            ensure!(
                authoring::append(&layer, std::slice::from_ref(&rule))? == [true],
                "{taken}"
            );
        }
        let report = Report {
            rule: rule.render(),
            file: store.project.display(&file),
            added,
            proofs,
        };
        self.format.print(&report, print)?;
        Ok(Outcome::clean_if(holds))
    }

    /// The rule as it would be typed into the file.
    fn written(&self) -> Result<String> {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut written = match &self.text {
            Some(text) => format!(
                "[{}] {}\n",
                self.tag.trim().trim_matches(['[', ']']),
                one_line(text)
            ),
            None => one_line(&self.tag) + "\n",
        };
        let (why, enforce) = (
            self.why.as_deref().map(one_line),
            self.enforce.map(|level| level.to_string()),
        );
        for (key, values) in [
            ("Why", why.as_slice()),
            ("Forbid", &self.forbid),
            ("Except", &self.except),
            ("Before", &self.before),
            ("After", &self.after),
            ("Require", &self.require),
            ("Forbid-text", &self.forbid_text),
            ("Protect", &self.protect),
            ("Limit", &self.limit),
            ("Paths", &self.paths),
            ("Branches", &self.branches),
            ("Enforce", enforce.as_slice()),
        ] {
            for value in values {
                ensure!(
                    !value.contains(['\n', '\r']),
                    "the value of {key} must be one line"
                );
                writeln!(written, "  {key}: {value}")?;
            }
        }
        Ok(written)
    }
}

fn print(report: &Report) {
    say!("{}", report.rule);
    for proof in &report.proofs {
        let (style, outcome) = match (proof.holds(), proof.stopped) {
            (true, true) => (GOOD, "stops "),
            (true, false) => (GOOD, "passes"),
            (false, true) => (BAD, "stops, but must pass:"),
            (false, false) => (BAD, "passes, but must be stopped:"),
        };
        let origin = if proof.derived {
            "  (made from the check)"
        } else {
            ""
        };
        say!(
            "  {style}{outcome}{style:#}  {}{DIM}{origin}{DIM:#}",
            proof.example
        );
    }
    let gap = if report.proofs.is_empty() { "" } else { "\n" };
    match (report.added, report.proofs.iter().all(Proof::holds)) {
        (true, _) => say!("{gap}Added to {}.", report.file),
        (false, true) => say!("{gap}Nothing was written."),
        (false, false) => {
            say!("{gap}The check does not do what the examples ask, so nothing was written.")
        }
    }
}
