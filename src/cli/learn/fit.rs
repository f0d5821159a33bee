//! `precept eval:fit`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::eval::figures;
use crate::cli::Outcome;
use crate::cli::output::FormatFlag;
use crate::learn::eval::{Bench, case};
use crate::learn::fit::{self, Samples};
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
            Ok(Samples::of(&Bench::new(&store), &cases))
        });
        let fits = fit::run(&projects.collect::<Result<Vec<Samples>>>()?);
        ensure!(
            !fits.is_empty(),
            "fewer than two of these have eval cases that expect guidance of the same sort"
        );
        self.format.print(&fits, |fits| {
            for fit in fits {
                say!(
                    "The model of {}. Each project, fitted on the others:",
                    fit.model
                );
                for (folder, score) in self.projects.iter().zip(&fit.left_out) {
                    say!("  {}  {}", figures(score), folder.display());
                }
                say!("  {}  in all\nFitted on all of them:", figures(&fit.total));
                for (name, weight) in &fit.weights {
                    say!("  {weight:>6.2}  {name}");
                }
            }
        })?;
        Ok(Outcome::Clean)
    }
}
