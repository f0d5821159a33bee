//! `precept eval`

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use crate::cli::Outcome;
use crate::cli::output::{BAD, DIM, FormatFlag, GOOD};
use crate::learn::eval::{Bench, CaseResult, Score, case};
use crate::say;
use crate::store::Store;
use crate::sys::text::{self, flat};

#[derive(Args)]
pub struct Options {
    /// Show every case, with what matched and why
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    score: Score,
    cases: Vec<CaseResult>,
}

impl Options {
    pub fn run(self, store: &Store) -> Result<Outcome> {
        let (cases, problems) = case::load(store);
        let mut results = Bench::new(store).run_all(&cases);
        results.extend(problems.iter().map(|problem| CaseResult {
            file: store.project.display(&problem.file),
            name: "a case that cannot be read".into(),
            faults: vec![problem.describe(&store.project.root)],
            ..CaseResult::default()
        }));
        let report = Report {
            score: Score::of(&results),
            cases: results,
        };
        self.format.print(&report, |report| {
            if report.cases.is_empty() {
                return say!("No eval cases yet. `precept eval:seed` writes some from the store.");
            }
            for result in report
                .cases
                .iter()
                .filter(|result| self.verbose || !result.passed)
            {
                self.print(result);
            }
            say!("{}", summary(&report.score));
        })?;
        Ok(Outcome::clean_if(report.score.failed == 0))
    }

    fn print(&self, result: &CaseResult) {
        let (style, verdict) = if result.passed {
            (GOOD, "pass")
        } else {
            (BAD, "FAIL")
        };
        let name = flat(&text::clip(&result.name, 80));
        say!(
            "{style}{verdict}{style:#} {name} {DIM}{}{DIM:#}",
            result.file
        );
        for fault in &result.faults {
            say!("     {}", flat(fault));
        }
        if !self.verbose {
            return;
        }
        for found in result
            .matches
            .iter()
            .filter(|found| found.chosen || result.missed.contains(&found.key))
        {
            let role = match found.chosen {
                false => "too weak",
                true if result.hits.contains(&found.key) => "expected",
                true if result.extra.contains(&found.key) => "extra",
                true => "accepted",
            };
            let causes: Vec<String> = found
                .causes
                .iter()
                .take(3)
                .map(|cause| format!("{} ({})", cause.word, cause.via))
                .collect();
            say!(
                "     {DIM}{role:<8} {:>3}% {}: {}{DIM:#}",
                found.strength,
                found.key.id,
                causes.join(", ")
            );
        }
        for objection in &result.objections {
            say!("     {DIM}{}{DIM:#}", flat(objection));
        }
    }
}

pub fn summary(score: &Score) -> String {
    format!(
        "{} passed, {} failed; {}",
        score.passed,
        score.failed,
        figures(score)
    )
}

pub fn figures(score: &Score) -> String {
    let figure = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
    let [precision, recall, f1] = [score.precision, score.recall, score.f1].map(figure);
    format!("precision {precision}, recall {recall}, F1 {f1}")
}
