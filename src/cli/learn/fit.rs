//! `precept eval:fit`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::eval::figures;
use crate::cli::Outcome;
use crate::cli::output::FormatFlag;
use crate::learn::eval::{Bench, case};
use crate::learn::fit::{self, Sample};
use crate::remind::fulltext::FEATURES;
use crate::say;
use crate::store::{Project, Store};

#[derive(Args)]
pub struct Options {
    /// Two or more projects, each with a store and eval cases
    #[arg(required = true, num_args = 2.., value_name = "FOLDER")]
    projects: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatFlag,
}

impl Options {
    pub fn run(self) -> Result<Outcome> {
        let projects = self.projects.iter().map(|folder| {
            let root = fs_err::canonicalize(folder)?;
            let store = Store::open(Project::without_user_layer(&root, Some(&root), None));
            let (cases, problems) = case::load(&store);
            if let Some(problem) = problems.first() {
                bail!(problem.describe(&root));
            }
            let samples = fit::samples(&Bench::new(&store), &cases);
            ensure!(
                !samples.is_empty(),
                "{} has no guidance with eval cases",
                folder.display()
            );
            Ok(samples)
        });
        let fit = fit::run(&projects.collect::<Result<Vec<Vec<Sample>>>>()?);
        self.format.print(&fit, |fit| {
            say!("Each project, with weights fitted on the others:");
            for (folder, score) in self.projects.iter().zip(&fit.left_out) {
                say!("  {}  {}", figures(score), folder.display());
            }
            say!(
                "  {}  in all\n\nFitted on all of them:",
                figures(&fit.total)
            );
            for (name, weight) in FEATURES.iter().zip(fit.model.weights) {
                say!("  {weight:>6.2}  {name}");
            }
            say!("  {:>6.2}  bias", fit.model.bias);
        })?;
        Ok(Outcome::Clean)
    }
}
