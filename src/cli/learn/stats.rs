//! `precept stats`

use anyhow::Result;
use clap::Args;

use super::{NO_EVENTS, Period};
use crate::cli::Outcome;
use crate::cli::output::{self, BOLD, DIM, FormatFlag};
use crate::learn::stats::{Fired, Stats, Violated, grouped};
use crate::say;
use crate::store::Store;
use crate::sys::text::count;

const USUAL_ROWS: usize = 20;
const USUAL_WEEKS: usize = 6;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    period: Period,
    /// Show every row and every week
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: FormatFlag,
}

impl Options {
    pub fn run(self, store: &Store) -> Result<Outcome> {
        self.format
            .print(&Stats::of(&self.period.usage(store)), |stats| {
                let Some(since) = stats.since else {
                    return say!("{NO_EVENTS}");
                };
                say!(
                    "Since {since}: {}, {} prompts.",
                    count(stats.conversations, "conversation"),
                    grouped(stats.prompts)
                );
                tokens(stats);
                self.fired(stats);
                self.violations(stats);
            })?;
        Ok(Outcome::Clean)
    }

    fn fired(&self, stats: &Stats) {
        let row = |fired: &Fired| {
            let strength = fired.strength.map_or("-".into(), |mean| format!("{mean}%"));
            let counts = [fired.sends, fired.tokens, fired.left_out].map(grouped);
            [
                [
                    fired.id.clone(),
                    fired.kind.into(),
                    grouped(fired.fires),
                    strength,
                ]
                .as_slice(),
                &counts,
            ]
            .concat()
        };
        let header = [
            "",
            "kind",
            "fires",
            "strength",
            "sent",
            "tokens",
            "over budget",
        ];
        self.section("Fired", &header, stats.fired.iter().map(row));
    }

    fn violations(&self, stats: &Stats) {
        let skipped = if self.all {
            0
        } else {
            stats.weeks.len().saturating_sub(USUAL_WEEKS)
        };
        let mondays: Vec<String> = stats.weeks[skipped..]
            .iter()
            .map(|week| week.format("%b %d").to_string())
            .collect();
        let header: Vec<&str> = ["", "total", "overridden"]
            .into_iter()
            .chain(mondays.iter().map(String::as_str))
            .collect();
        let row = |violated: &Violated| {
            let counts = [violated.violations, violated.overrides]
                .into_iter()
                .chain(violated.by_week[skipped..].iter().copied());
            [violated.id.clone()]
                .into_iter()
                .chain(counts.map(grouped))
                .collect()
        };
        self.section(
            "Violations, by the week's Monday",
            &header,
            stats.violations.iter().map(row),
        );
    }

    fn section(
        &self,
        title: &str,
        header: &[&str],
        rows: impl ExactSizeIterator<Item = Vec<String>>,
    ) {
        let total = rows.len();
        let shown = if self.all { total } else { USUAL_ROWS };
        say!("\n{BOLD}{title}{BOLD:#}");
        if total == 0 {
            return say!("  None.");
        }
        output::table(header, rows.take(shown));
        if total > shown {
            say!("  {DIM}--all shows {} more.{DIM:#}", total - shown);
        }
    }
}

fn tokens(stats: &Stats) {
    let tokens = &stats.tokens;
    let kinds: Vec<String> = tokens
        .sent_by_kind
        .iter()
        .map(|(kind, sent)| format!("{kind} {}", grouped(sent)))
        .collect();
    say!(
        "\n{BOLD}Tokens sent{BOLD:#}\n  {} {DIM}{}{DIM:#}",
        grouped(tokens.sent),
        kinds.join(", ")
    );
}
