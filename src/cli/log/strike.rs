//! `precept log strike`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Target, Which};
use crate::cli::output::FormatFlag;
use crate::log::Reversal;
use crate::say;
use crate::sys::clock;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
    /// Strike every entry that matches
    #[arg(long)]
    all: bool,
    /// What holds now; it is logged under the same tag
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    instead: Option<String>,
    /// The reason for the change
    #[arg(long, visible_alias = "reason", allow_hyphen_values = true)]
    why: Option<String>,
    #[command(flatten)]
    format: FormatFlag,
}

pub(super) fn run(arguments: Arguments, target: &Target<'_>) -> Result<()> {
    let reversal = Reversal {
        instead: arguments.instead.as_deref(),
        why: arguments.why.as_deref(),
    };
    let selector = arguments.which.selector(arguments.all);
    let (struck, follow_up) = target.open()?.strike(&selector, reversal, clock::today())?;
    let report = json!({"struck": struck, "follow_up": follow_up});
    arguments.format.print(&report, |_| {
        for entry in &struck {
            say!("Struck {entry}");
        }
        follow_up.iter().for_each(super::add::describe);
    })
}
