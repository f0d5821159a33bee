//! `precept decide`

use anyhow::{Result, bail};
use clap::{Args, Subcommand};

use super::{list, questions, show};
use crate::cli::output::{self, FormatFlag};
use crate::ledger::report::Report;
use crate::ledger::{self, Effect};
use crate::store::decision::request::Record;
use crate::store::decision::{Details, draft, id};
use crate::store::{Project, Store};
use crate::sys::text::for_shell;

#[derive(Args)]
pub struct Decide {
    #[command(flatten)]
    request: Record,
    #[command(flatten)]
    format: FormatFlag,
}

impl Decide {
    pub fn run(self) -> Result<()> {
        let Self {
            mut request,
            format,
        } = self;
        if request.text.is_empty()
            && request.details == Details::default()
            && request.supersedes.is_none()
        {
            return list::List::usual(format).run();
        }
        refuse_subcommand(&request.text)?;
        if output::is_interactive() {
            if request.text.concat().trim().is_empty() {
                request.text = vec![questions::ask("Decision", "")?];
            }
            if request.details.rejected.is_empty() || request.details.reason.is_none() {
                let known = draft::completed(request.draft()?)?;
                questions::complete(&mut request.details, &known)?;
            }
        }
        let project = Project::current()?;
        let layer = request.layer(&project)?;
        let (ledger, recorded) = ledger::add(&project, layer, |changes| request.apply(changes))?;
        let ledger = ledger.unlock();
        let verb = match recorded.effect {
            Effect::Created if request.proposed => "Proposed",
            Effect::Created => "Recorded",
            Effect::Extended => "Added to",
            Effect::Unchanged => "Already recorded as",
        };
        let report = Report::of_saved(&recorded.decision, recorded.replaced.as_ref(), &ledger);
        show::print(&ledger.store, verb, &[report], format)
    }
}

/// Fails if `text` is a command such as `list` or `show ID`, and not a decision.
pub fn refuse_subcommand(text: &[String]) -> Result<()> {
    let words = Vec::from_iter(text.iter().flat_map(|own| own.split_whitespace()));
    let [first, rest @ ..] = &words[..] else {
        return Ok(());
    };
    let command = match first.trim_start_matches(':').to_lowercase().as_str() {
        "help" => "decide --help".to_owned(),
        "add" | "new" | "create" | "record" if text.len() <= 2 && text[0] == *first => {
            bail!(
                "nothing was recorded: leave out \"{first}\", as in `precept decide \"Use Zustand for state\"`"
            )
        }
        name @ ("health" | "audit") => format!("decide:{name}"),
        "ls" => "decide:list".to_owned(),
        "rm" | "delete" => "decide:remove".to_owned(),
        name if super::Command::has_subcommand(&format!("decide:{name}")) => {
            format!("decide:{name}")
        }
        _ => return Ok(()),
    };
    // "Remove jQuery" and "Audit every write" are decisions.
    let store = Store::current()?;
    let is_id = |word: &&str| {
        word.starts_with("dec_") || text[0] == *first && id::find(store.decisions(), word).is_ok()
    };
    let is_bare_pair = text.len() == 2 && rest.len() == 1 && !first.starts_with(char::is_uppercase);
    if rest.iter().all(is_id) || is_bare_pair {
        let rest: String = rest
            .iter()
            .map(|word| format!(" {}", for_shell(word)))
            .collect();
        bail!(
            "nothing was recorded: the command is `precept {command}{rest}`. To record these words, quote them as a sentence"
        );
    }
    Ok(())
}
