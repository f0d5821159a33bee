//! `precept log add`

use anyhow::{Result, bail};
use chrono::NaiveDate;
use clap::Args;

use super::Target;
use crate::cli::output::FormatFlag;
use crate::log::{Added, Draft};
use crate::say;
use crate::sys::clock;

#[derive(Args)]
#[command(allow_missing_positional = true)]
pub struct Arguments {
    /// The topic, such as `build`; reuse a tag that the log has
    #[arg(value_name = "TAG", conflicts_with = "tag")]
    topic: Option<String>,
    /// What was decided or learnt, in a sentence
    text: String,
    /// The topic, if it does not come before the text
    #[arg(long, short)]
    tag: Option<String>,
    /// The reason
    #[arg(long, visible_alias = "reason", allow_hyphen_values = true)]
    why: Option<String>,
    /// A file or link with the detail
    #[arg(long, value_name = "FILE")]
    see: Option<String>,
    /// The day it was decided [default: today]
    #[arg(long, value_parser = super::date)]
    date: Option<NaiveDate>,
    #[command(flatten)]
    format: FormatFlag,
}

pub(super) fn run(arguments: &Arguments, target: &Target<'_>) -> Result<()> {
    let Some(tag) = arguments.topic.as_ref().or(arguments.tag.as_ref()) else {
        bail!(
            "an entry needs a tag and a text, as in `precept log add build 'CI runs the wrapper'`"
        );
    };
    let today = clock::today();
    let draft = Draft::new(
        (arguments.date.unwrap_or(today), today),
        tag,
        &arguments.text,
        arguments.why.as_deref(),
        arguments.see.as_deref(),
    )?;
    let added = target.open()?.add(&draft, &target.config)?;
    arguments.format.print(&added, describe)
}

pub(super) fn describe(Added { file, entry, added }: &Added) {
    let verb = if *added { "Added to" } else { "Already in" };
    say!("{verb} {file}:\n{entry}");
}
