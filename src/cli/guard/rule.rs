//! `precept rule`: show, try and change standing rules.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::cli::Outcome;
use crate::cli::output::{self, BAD, DIM, Format, GOOD, WARN};
use crate::guard::authoring::{self, Revision, request};
use crate::guard::proof::Proof;
use crate::guard::trial::{self, Trial};
use crate::say;
use crate::store::rule::Key;
use crate::store::{Rule, Store};
use crate::sys::text;

const MAX_LISTED_CHARS: usize = 70;

#[derive(Args)]
pub struct Rules {
    #[command(subcommand)]
    command: Command,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
}

#[derive(Subcommand)]
enum Command {
    /// List the standing rules that hold here
    #[command(alias = "ls")]
    List,
    /// Show one rule, its place and the sentence that it enforces
    Show {
        /// The rule's tag
        tag: String,
    },
    /// Add rules, after trying them on your examples, the tree and recent history
    Add(Box<request::Add>),
    /// Change a rule's text or keys
    Edit(Box<request::Edit>),
    /// Remove rules
    #[command(alias = "rm")]
    Remove(request::Remove),
    /// Show what rules would have stopped, and write nothing
    Try(Box<request::Try>),
}

#[derive(Serialize)]
struct Saved<'a> {
    #[serde(flatten)]
    trial: &'a Trial,
    file: &'a str,
    added: bool,
}

impl Rules {
    pub fn run(self) -> Result<Outcome> {
        let store = Store::current()?;
        let format = output::FormatFlag {
            format: self.format,
        };
        match self.command {
            Command::List => {
                let all = authoring::in_force(&store);
                let rules: Vec<Value> = all.iter().map(|rule| described(&store, rule)).collect();
                format.print(&rules, |_| list(&store, &all))?;
                output::warn_of_problems(&store);
            }
            Command::Show { tag } => {
                let all = authoring::in_force(&store);
                let rule = authoring::find(&all, &tag)?;
                format.print(&described(&store, rule), |_| show(&store, rule))?;
                output::warn_of_problems(&store);
            }
            Command::Try(request) => {
                let trials = trial::run(&store, &request.entries(&store, &input)?);
                format.print(&trials, |trials| match trials.is_empty() {
                    true => say!("No rule here has a check to try."),
                    false => print(trials, request.from.is_some()),
                })?;
                output::warn_of_problems(&store);
                return Ok(Outcome::clean_if(trials.iter().all(Trial::holds)));
            }
            Command::Add(add) => {
                let revision = add.revision(&store, &input)?;
                return save(
                    &store,
                    &revision,
                    add.target.dry_run,
                    add.from.is_some(),
                    format,
                );
            }
            Command::Edit(edit) => {
                return save(
                    &store,
                    &edit.revision(&store)?,
                    edit.target.dry_run,
                    false,
                    format,
                );
            }
            Command::Remove(remove) => {
                let revisions = remove.revisions(&store)?;
                if !remove.target.dry_run {
                    revisions.iter().try_for_each(Revision::save)?;
                }
                let rules = || revisions.iter().flat_map(|revision| &revision.removed);
                let removed: Vec<Value> = rules().map(|rule| described(&store, rule)).collect();
                let done = if remove.target.dry_run {
                    "Would remove"
                } else {
                    "Removed"
                };
                format.print(&removed, |_| {
                    for rule in rules() {
                        say!(
                            "{done} from {}:\n{}",
                            store.project.display(&rule.file),
                            rule.render().trim_end()
                        );
                    }
                })?;
            }
        }
        Ok(Outcome::Clean)
    }
}

fn input(from: &str) -> Result<String> {
    if from != "-" {
        return text::read(Path::new(from))?.with_context(|| format!("there is no file {from}"));
    }
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(text::MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= text::MAX_FILE_BYTES,
        "the input is too long for a rules file"
    );
    Ok(text::decode(Path::new("input"), &bytes)?.0)
}

/// For rules that came `from_file`, the JSON is a list, however many there are.
fn save(
    store: &Store,
    revision: &Revision,
    dry_run: bool,
    from_file: bool,
    format: output::FormatFlag,
) -> Result<Outcome> {
    revision.preview()?;
    let trials = trial::run(store, &revision.entries);
    let holds = trials.iter().all(Trial::holds);
    let added = holds && !dry_run;
    if added {
        revision.save()?;
    }
    let file = &store.project.display(&revision.file());
    let saved: Vec<Saved> = trials
        .iter()
        .map(|trial| Saved { trial, file, added })
        .collect();
    let report = if from_file {
        json!(saved)
    } else {
        json!(saved.first())
    };
    format.print(&report, |_| {
        print(&trials, from_file);
        match (added, holds) {
            (true, _) => say!("\nSaved {} in {file}.", text::count(trials.len(), "rule")),
            (false, true) => say!("\nNothing was written."),
            (false, false) => {
                say!("\nA check does not do what its examples ask, so nothing was written.")
            }
        }
    })?;
    Ok(Outcome::clean_if(holds))
}

/// Rules that came `from_file` go by their tags: whoever gave them has their lines.
fn print(trials: &[Trial], from_file: bool) {
    for (at, trial) in trials.iter().enumerate() {
        let head = if from_file { &trial.tag } else { &trial.rule };
        say!("{}{}", if at > 0 { "\n" } else { "" }, head.trim_end());
        for proof in &trial.proofs {
            say!("  {}", verdict(proof));
        }
        if let Some(covered) = &trial.covers {
            say!(
                "  {DIM}covers {}{DIM:#}",
                text::count(covered.files, "file")
            );
            covered.shown.iter().for_each(|item| say!("    {item}"));
        }
        for (tally, noun) in [
            (&trial.tree, "file"),
            (&trial.commits, "recent commit"),
            (&trial.commands, "recent command"),
        ] {
            let Some(tally) = tally else { continue };
            say!(
                "  {DIM}would stop {} of {}{DIM:#}",
                tally.stopped,
                text::count(tally.tried, noun)
            );
            tally.shown.iter().for_each(|item| say!("    {item}"));
        }
        trial
            .notes
            .iter()
            .for_each(|note| say!("  {WARN}note:{WARN:#} {note}"));
    }
    summarize(trials);
}

fn summarize(trials: &[Trial]) {
    let proofs = trials
        .iter()
        .flat_map(|trial| trial.proofs.iter().map(|proof| (&trial.tag, proof)));
    let failed: Vec<_> = proofs.clone().filter(|(_, proof)| !proof.holds()).collect();
    match (failed.len(), proofs.count()) {
        (_, 0) => {}
        (0, all) => say!("\n{} came out right.", text::count(all, "example")),
        (wrong, all) => say!(
            "\n{BAD}{wrong} of {} failed:{BAD:#}",
            text::count(all, "example")
        ),
    }
    for (tag, proof) in failed {
        say!("  {tag} {}", verdict(proof));
    }
}

fn verdict(proof: &Proof) -> String {
    let (style, outcome) = match (proof.holds(), proof.stopped) {
        (true, true) => (GOOD, "stops "),
        (true, false) => (GOOD, "passes"),
        (false, true) => (BAD, "stops, but must pass:"),
        (false, false) => (BAD, "passes, but must be stopped:"),
    };
    format!("{style}{outcome}{style:#}  {}", proof.example.text)
}

fn described(store: &Store, rule: &Rule) -> Value {
    let keys = Key::ALL.iter().map(|key| (key.flag(), rule.values(*key)));
    let keys: Map<String, Value> = keys
        .filter(|(_, values)| !values.is_empty())
        .map(|(key, values)| (key, json!(values)))
        .collect();
    json!({
        "tag": rule.label(),
        "text": rule.text,
        "file": store.project.display(&rule.file),
        "line": rule.line,
        "enforce": (!rule.checks.is_empty()).then(|| rule.statement().1.name()),
        "keys": keys,
        "quote": rule.quote(),
        "orphaned": rule.is_orphaned(),
    })
}

fn list(store: &Store, rules: &[Rule]) {
    if rules.is_empty() {
        return say!("There are no standing rules here. `precept rule add` writes one.");
    }
    let row = |rule: &Rule| {
        let keys = Key::ALL.iter().filter(|key| rule.has(**key));
        let level = match rule.checks.is_empty() {
            true => "-",
            false if rule.is_orphaned() => "orphaned",
            false => rule.enforcement().name(),
        };
        vec![
            rule.label(),
            level.to_owned(),
            keys.map(|key| key.name()).collect::<Vec<_>>().join(", "),
            format!("{}:{}", store.project.display(&rule.file), rule.line),
            text::clip(&text::one_line(&rule.text), MAX_LISTED_CHARS).into_owned(),
        ]
    };
    output::table(
        &["Tag", "Level", "Checks", "Place", "Text"],
        rules.iter().map(row),
    );
}

fn show(store: &Store, rule: &Rule) {
    say!(
        "{}\n{DIM}{}:{}{DIM:#}",
        rule.render(),
        store.project.display(&rule.file),
        rule.line
    );
    match (rule.quote(), &rule.source) {
        (Some(quote), _) => say!("{}:{} says: \"{}\"", quote.file, quote.line, quote.sentence),
        (None, Some(source)) => say!(
            "{WARN}It only warns:{WARN:#} {} no longer has that phrase.",
            source.file
        ),
        (None, None) => {}
    }
}
