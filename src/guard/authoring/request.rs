//! The arguments of the commands that change rules. The command line runs them, and the guard tries
//! them on a copy first.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, Subcommand};

use super::{Revision, find, read};
use crate::store::rule::{Key, Value, code_span};
use crate::store::rules_file::{Entry, Example};
use crate::store::{Layer, Rule, Store};
use crate::sys::text::one_line;

/// A flag for each key.
#[derive(Debug, Default)]
pub struct Keys(pub Vec<(Key, String)>);

impl FromArgMatches for Keys {
    fn from_arg_matches(given: &ArgMatches) -> Result<Self, clap::Error> {
        let of = |key: &Key| {
            let values = given.get_many::<String>(key.name()).into_iter().flatten();
            values
                .map(|value| (*key, value.clone()))
                .collect::<Vec<_>>()
        };
        Ok(Self(Key::ALL.iter().flat_map(of).collect()))
    }

    fn update_from_arg_matches(&mut self, given: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(given).map(|keys| *self = keys)
    }
}

impl Args for Keys {
    fn augment_args(command: clap::Command) -> clap::Command {
        static FLAGS: std::sync::LazyLock<Vec<String>> =
            std::sync::LazyLock::new(|| Key::ALL.iter().map(|key| key.flag()).collect());
        command.args(Key::ALL.iter().zip(FLAGS.iter()).map(|(key, flag)| {
            let value = match key.value() {
                Value::Text => "TEXT",
                Value::Command => "CMD",
                Value::Regex => "REGEX",
                Value::Globs => "GLOBS",
                Value::Other(form) => form,
            };
            Arg::new(key.name())
                .long(flag.as_str())
                .value_name(value)
                .help(key.help())
                .help_heading("Keys")
                .action(ArgAction::Append)
                .allow_hyphen_values(matches!(key.value(), Value::Text | Value::Regex))
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl Keys {
    /// As they would be typed into the file. The shell has done the quoting of a regex.
    fn lines(&self) -> Result<String> {
        let mut lines = String::new();
        for (key, value) in &self.0 {
            let value = match key.value() {
                Value::Text => one_line(value),
                _ if value.contains(['\n', '\r']) => bail!("the value of {key} must be one line"),
                Value::Regex if !value.is_empty() && !value.starts_with('`') => code_span(value),
                _ => value.clone(),
            };
            writeln!(lines, "  {key}: {value}")?;
        }
        Ok(lines)
    }
}

#[derive(Debug, Args)]
pub struct Examples {
    /// What must be stopped: a command, a path, "PATH: TEXT", a line of text, a message or a tool's name
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true)]
    stops: Vec<String>,
    /// What must pass
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true)]
    passes: Vec<String>,
}

impl Examples {
    fn add_to(&self, entries: &mut [Entry]) -> Result<()> {
        let sides = [(&self.stops, true), (&self.passes, false)];
        for (texts, must_stop) in sides.into_iter().filter(|(texts, _)| !texts.is_empty()) {
            let [entry] = entries else {
                bail!(
                    "--stops and --passes go with one rule; give each rule Stops and Passes lines"
                );
            };
            let example = |text: &String| Example {
                text: text.clone(),
                must_stop,
            };
            entry.examples.extend(texts.iter().map(example));
        }
        for entry in entries.iter().filter(|entry| entry.rule.checks.is_empty()) {
            ensure!(
                entry.examples.is_empty(),
                "{} has no check to try the examples on",
                entry.rule.label()
            );
        }
        Ok(())
    }
}

/// Reads the file that `--from` names, or for `-`, standard input.
pub type Input<'a> = &'a dyn Fn(&str) -> Result<String>;

#[derive(Debug, Args)]
pub struct Add {
    /// The rule's tag, such as STASH-SAFETY; or the whole rule as "[TAG] text"
    #[arg(required_unless_present = "from", conflicts_with = "from")]
    tag: Option<String>,
    /// What the rule asks for
    text: Option<String>,
    /// Add all the rules in this file, written as in rules.md; - is standard input
    #[arg(long, value_name = "FILE")]
    pub from: Option<String>,
    /// Put a rule in the place of one that has its tag
    #[arg(long)]
    pub replace: bool,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    keys: Keys,
}

#[derive(Debug, Args)]
pub struct Target {
    /// Use your own store, which holds in every project
    #[arg(short, long)]
    global: bool,
    /// Show the result, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Target {
    /// The rule of that name, and the store that has it.
    fn find(&self, store: &Store, name: &str) -> Result<(Layer, Rule)> {
        let rules = match self.global {
            true => super::entries_of(&Layer::user()?)?
                .into_iter()
                .map(|entry| entry.rule)
                .collect(),
            false => super::in_force(store),
        };
        let rule = find(&rules, name)?;
        let layer = store.project.layer_of(&rule.file).with_context(|| {
            format!(
                "{} is read from that line itself; change it, or end it with <!-- precept: off -->",
                rule.label()
            )
        })?;
        ensure!(
            !layer.is_borrowed(),
            "{} is in {}, which is the main checkout's; change it there, or add a rule of that tag here",
            rule.label(),
            rule.file.display()
        );
        Ok((layer.clone(), rule.clone()))
    }
}

/// The rules that `--from` or the flags give.
fn given(
    from: Option<&str>,
    head: impl FnOnce() -> String,
    keys: &Keys,
    input: Input,
) -> Result<Vec<Entry>> {
    let Some(from) = from else {
        let entries = read(None, &format!("{}\n{}", head(), keys.lines()?))?;
        ensure!(
            entries.len() <= 1,
            "this would be read as {} rules; put it on one line",
            entries.len()
        );
        return Ok(entries);
    };
    ensure!(
        keys.0.is_empty(),
        "with --from, write each key under its rule, not as a flag"
    );
    let name = if from == "-" { "input" } else { from };
    let entries = read(Some(name), &input(from)?)?;
    ensure!(!entries.is_empty(), "there is no rule in {name}");
    Ok(entries)
}

fn head(tag: &str, text: Option<&str>) -> String {
    match text {
        Some(text) => format!(
            "[{}] {}",
            tag.trim().trim_matches(['[', ']']),
            one_line(text)
        ),
        None => one_line(tag),
    }
}

impl Add {
    pub fn layer(&self, store: &Store) -> Result<Layer> {
        match self.target.global {
            true => Layer::user(),
            false => Ok(store.project.writable_layer()),
        }
    }

    pub fn revision(&self, store: &Store, input: Input) -> Result<Revision> {
        let head = || head(self.tag.as_deref().unwrap_or(""), self.text.as_deref());
        let mut entries = given(self.from.as_deref(), head, &self.keys, input)?;
        let is_whole = |entry: &Entry| entry.rule.tag.is_some() && !entry.rule.text.is_empty();
        let faulty = entries.iter().find(|entry| !is_whole(entry));
        match faulty.filter(|_| self.from.is_some()) {
            Some(entry) => bail!(
                "line {}: give a tag and the rule's text, as in: [STASH] No git stash.",
                entry.rule.line
            ),
            None => ensure!(
                faulty.is_none() && !entries.is_empty(),
                "give a tag and the rule's text, as in: precept rule add STASH \"No git stash.\""
            ),
        }
        self.examples.add_to(&mut entries)?;
        Revision::adding(self.layer(store)?, entries, self.replace)
    }
}

#[derive(Debug, Args)]
pub struct Edit {
    /// The rule's tag
    pub tag: String,
    /// New wording for the rule
    #[arg(long, value_name = "TEXT")]
    text: Option<String>,
    /// Add to the keys that are given instead of replacing them
    #[arg(long)]
    add: bool,
    /// Remove this key
    #[arg(long, value_name = "KEY", value_parser = key)]
    unset: Vec<Key>,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    keys: Keys,
}

fn key(typed: &str) -> Result<Key, String> {
    Key::named(typed.trim_start_matches('-'))
        .ok_or_else(|| "it is not a key; --help lists them".into())
}

impl Edit {
    pub fn revision(&self, store: &Store) -> Result<Revision> {
        let (layer, old) = self.target.find(store, &self.tag)?;
        let is_asked = self.text.is_some() || !self.unset.is_empty() || !self.keys.0.is_empty();
        ensure!(
            is_asked,
            "say what to change: --text, --unset KEY, or a key such as --enforce warn"
        );
        let is_replaced = |key| !self.add && self.keys.0.iter().any(|(own, _)| *own == key);
        let mut kept = Rule {
            tag: old.tag.clone(),
            text: self.text.as_deref().map_or(old.text.clone(), one_line),
            ..Rule::default()
        };
        ensure!(!kept.text.is_empty(), "the rule would have no text");
        for (key, value) in old
            .entries()
            .filter(|(key, _)| !is_replaced(*key) && !self.unset.contains(key))
        {
            kept.set(key, &value, 0).map_err(anyhow::Error::msg)?;
        }
        let mut entries = given(None, || kept.render(), &self.keys, &|_| {
            bail!("there is no input")
        })?;
        self.examples.add_to(&mut entries)?;
        let entry = entries.pop().context("the rule would have no text")?;
        let named = Key::ALL
            .iter()
            .copied()
            .filter(|key| is_replaced(*key) || self.unset.contains(key));
        Revision::editing(layer, old, entry, named.collect())
    }
}

#[derive(Debug, Args)]
pub struct Remove {
    /// Each rule's tag, or for one with no tag, its place, such as rules.md:7
    #[arg(value_name = "TAG", required = true)]
    pub tags: Vec<String>,
    #[command(flatten)]
    pub target: Target,
}

impl Remove {
    /// One for each store that has some of the rules.
    pub fn revisions(&self, store: &Store) -> Result<Vec<Revision>> {
        let mut revisions: Vec<Revision> = Vec::new();
        for tag in &self.tags {
            let (layer, rule) = self.target.find(store, tag)?;
            match revisions.iter_mut().find(|own| own.layer == layer) {
                Some(revision) => revision.removed.push(rule),
                None => revisions.push(Revision::removing(layer, rule)),
            }
        }
        Ok(revisions)
    }
}

#[derive(Debug, Args)]
pub struct Try {
    /// The tags of stored rules [default: all]; or with keys, a new rule's tag and text
    #[arg(value_name = "TAG", conflicts_with = "from")]
    names: Vec<String>,
    /// Try all the rules in this file, written as in rules.md; - is standard input
    #[arg(long, value_name = "FILE")]
    pub from: Option<String>,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    keys: Keys,
}

impl Try {
    pub fn entries(&self, store: &Store, input: Input) -> Result<Vec<Entry>> {
        let mut entries = if self.from.is_some() || !self.keys.0.is_empty() {
            let head = || match &self.names[..] {
                [whole] if whole.contains(' ') => head(whole, None),
                [tag, text @ ..] => head(tag, Some(&text.join(" "))),
                [] => head("TRY", Some("")),
            };
            let mut entries = given(self.from.as_deref(), head, &self.keys, input)?;
            super::place(&store.project.writable_layer(), &mut entries)?;
            entries
        } else {
            let all = super::in_force(store);
            let named = self.names.iter().map(|name| find(&all, name));
            let mut rules = named.collect::<Result<Vec<_>>>()?;
            if self.names.is_empty() {
                rules.extend(all.iter().filter(|rule| !rule.checks.is_empty()));
            }
            let entry = |rule: &Rule| Entry {
                rule: rule.clone(),
                ..Entry::default()
            };
            rules.into_iter().map(entry).collect()
        };
        self.examples.add_to(&mut entries)?;
        Ok(entries)
    }
}

#[derive(Subcommand)]
pub enum Request {
    Add(Box<Add>),
    Edit(Box<Edit>),
    #[command(alias = "rm")]
    Remove(Remove),
}

impl Request {
    /// `None` if `words`, which start with `rule`, change no rule or would be refused.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let request: Self = crate::sys::arguments::subcommand(words)?;
        let target = match &request {
            Self::Add(add) => &add.target,
            Self::Edit(edit) => &edit.target,
            Self::Remove(remove) => &remove.target,
        };
        (!target.dry_run).then_some(request)
    }

    pub fn revisions(&self, store: &Store, input: Input) -> Result<Vec<Revision>> {
        match self {
            Self::Add(add) => Ok(vec![add.revision(store, input)?]),
            Self::Edit(edit) => Ok(vec![edit.revision(store)?]),
            Self::Remove(remove) => remove.revisions(store),
        }
    }
}
