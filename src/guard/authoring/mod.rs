//! Adding, changing and removing the rules of a rules file. Only the lines that are meant change.

pub mod request;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use crate::store::rule::Key;
use crate::store::rules_file::{self, Entry};
use crate::store::{Layer, RULES, Rule, Store};
use crate::sys::{files, text};

/// The rules that `source` states, as every hook will read them. Any fault is an error, which gives
/// its line if the source has a `name`.
fn read(name: Option<&str>, source: &str) -> Result<Vec<Entry>> {
    let (entries, problems) = rules_file::entries(Path::new(name.unwrap_or(RULES)), source);
    let faults = problems.iter().map(|problem| match name {
        Some(_) => problem.to_string(),
        None => problem.message.clone(),
    });
    let faults = faults.collect::<Vec<_>>().join("\n       ");
    ensure!(faults.is_empty(), faults.replace(", so it is ignored", ""));
    Ok(entries)
}

fn entries_of(layer: &Layer) -> Result<Vec<Entry>> {
    let file = layer.path(RULES)?;
    Ok(rules_file::entries(&file, &text::read(&file)?.unwrap_or_default()).0)
}

/// Makes new rules the layer's, if each `Source` is found from there.
fn place(layer: &Layer, entries: &mut [Entry]) -> Result<()> {
    let mut faults = Vec::new();
    for Entry { rule, .. } in entries {
        rule.file = layer.folder.join(RULES);
        if let Some(source) = rule.source.as_ref().filter(|_| rule.is_orphaned()) {
            faults.push(format!(
                "{} Source: \"{}\" is not in {}; copy a few words from there as they stand",
                rule.label(),
                source.phrase,
                source.file
            ));
        }
    }
    ensure!(faults.is_empty(), faults.join("\n       "));
    Ok(())
}

/// The stores' rules, and those that are read on sight from the instruction files of this folder.
pub fn in_force(store: &Store) -> Vec<Rule> {
    let on_sight = super::sight::rules_for(store, std::slice::from_ref(&store.project.cwd), None);
    [store.rules().to_vec(), on_sight].concat()
}

/// The rule with that tag, in any case and with or without its brackets.
pub fn find<'r>(rules: &'r [Rule], name: &str) -> Result<&'r Rule> {
    let plain = |name: &str| name.trim().trim_matches(['[', ']']).to_uppercase();
    let distance = |rule: &&Rule| strsim::osa_distance(&plain(&rule.label()), &plain(name));
    match rules.iter().min_by_key(distance) {
        Some(rule) if distance(&rule) == 0 => Ok(rule),
        Some(rule)
            if distance(&rule) * 3 <= name.len() || plain(&rule.label()).contains(&plain(name)) =>
        {
            bail!(
                "there is no rule \"{name}\"; did you mean {}?",
                rule.label()
            )
        }
        _ => bail!("there is no rule \"{name}\"; `precept rule list` shows them"),
    }
}

/// A change to the rules file of one store.
pub struct Revision {
    pub layer: Layer,
    /// The rules that it adds or changes, as they will be.
    pub entries: Vec<Entry>,
    pub removed: Vec<Rule>,
    /// The rule that the one entry is a change to.
    edited: Option<Rule>,
    /// The keys that the change names. Their old lines go, even those that could not be read.
    named: Vec<Key>,
    replaces: bool,
}

impl Revision {
    fn of(layer: Layer) -> Self {
        Self {
            layer,
            entries: Vec::new(),
            removed: Vec::new(),
            edited: None,
            named: Vec::new(),
            replaces: false,
        }
    }

    fn adding(layer: Layer, mut entries: Vec<Entry>, replaces: bool) -> Result<Self> {
        for (at, Entry { rule, .. }) in entries.iter().enumerate() {
            let is_twin = |other: &Entry| other.rule.name() == rule.name();
            ensure!(
                !entries[..at].iter().any(is_twin),
                "{} is given twice",
                rule.label()
            );
        }
        place(&layer, &mut entries)?;
        Ok(Self {
            entries,
            replaces,
            ..Self::of(layer)
        })
    }

    fn editing(layer: Layer, old: Rule, mut entry: Entry, named: Vec<Key>) -> Result<Self> {
        (entry.rule.file, entry.rule.line) = (old.file.clone(), old.line);
        if entry.rule.source != old.source {
            place(&layer, std::slice::from_mut(&mut entry))?;
        }
        Ok(Self {
            entries: vec![entry],
            edited: Some(old),
            named,
            ..Self::of(layer)
        })
    }

    pub fn removing(layer: Layer, rule: Rule) -> Self {
        Self {
            removed: vec![rule],
            ..Self::of(layer)
        }
    }

    /// Puts `rule` in the place of the one with its name, or else at the end.
    pub fn replacing(layer: Layer, rule: Rule) -> Self {
        Self {
            entries: vec![Entry {
                rule,
                ..Entry::default()
            }],
            replaces: true,
            ..Self::of(layer)
        }
    }

    pub fn file(&self) -> PathBuf {
        self.layer.folder.join(RULES)
    }

    /// The file's text as it is, and as it would be.
    pub fn preview(&self) -> Result<(String, String)> {
        let old = text::read(&self.layer.path(RULES)?)?.unwrap_or_default();
        self.apply(&old).map(|new| (old, new))
    }

    pub fn save(&self) -> Result<()> {
        files::update(&self.layer.path(RULES)?, |old| {
            self.apply(old.unwrap_or(""))
        })
        .map(drop)
    }

    fn apply(&self, old: &str) -> Result<String> {
        let mut text = old.to_owned();
        let stored = |text: &str, rule: &Rule| {
            let mut entries = rules_file::entries(&self.file(), text).0.into_iter();
            entries.find(|entry| entry.rule.name() == rule.name())
        };
        for rule in &self.removed {
            while let Some(entry) = stored(&text, rule) {
                text = splice(&text, &entry, "");
            }
        }
        for Entry { rule, .. } in &self.entries {
            text = match (
                stored(&text, self.edited.as_ref().unwrap_or(rule)),
                &self.edited,
            ) {
                (Some(entry), Some(_)) => self.change_keys(&text, &entry, rule),
                (Some(entry), None) if self.replaces => splice(&text, &entry, &rule.render()),
                (Some(_), None) => bail!(
                    "{} already has the tag {}; pick another, or pass --replace",
                    self.file().display(),
                    rule.label()
                ),
                (None, Some(_)) => bail!("{} has just been removed", rule.label()),
                (None, None) => appended(text, rule),
            };
            let reads_back =
                stored(&text, rule).is_some_and(|entry| entry.rule.render() == rule.render());
            reads_back.then_some(()).ok_or_else(|| {
                anyhow!(
                    "{} would not be read back as it is given; look for an open comment in {}",
                    rule.label(),
                    self.file().display()
                )
            })?;
        }
        Ok(text)
    }

    /// Rewrites the lines of the keys that differ. Where that does not give `new`, as when several
    /// keys share a line, it rewrites the whole rule.
    fn change_keys(&self, text: &str, old: &Entry, new: &Rule) -> String {
        let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
        let (first, last) = (old.rule.line - 1, old.last_line - 1);
        if !lines[last].ends_with('\n') {
            lines[last].push('\n');
        }
        if old.rule.text != new.text {
            lines[first] = lines[first].replacen(&old.rule.text, &new.text, 1);
        }
        let mut more = String::new();
        for &key in Key::ALL
            .iter()
            .filter(|key| self.named.contains(key) || old.rule.values(**key) != new.values(**key))
        {
            let mut written = new.lines_of(key);
            let own = old.keys.iter().filter(|(own, _)| *own == key);
            for number in own.flat_map(|(_, numbers)| numbers.clone()) {
                lines[number - 1] = std::mem::take(&mut written);
            }
            more.push_str(&written);
        }
        lines[last].push_str(&more);
        let changed = lines.concat();
        let [before, after] = [text, &changed].map(|text| rules_file::parse(&self.file(), text).0);
        match before.len() == after.len() && after.iter().any(|rule| rule.render() == new.render())
        {
            true => changed,
            false => splice(text, old, &new.render()),
        }
    }
}

/// `text` with `new` in the place of a rule's lines. A rule that goes takes a blank line with it.
fn splice(text: &str, entry: &Entry, new: &str) -> String {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (mut before, mut after) = (&lines[..entry.rule.line - 1], &lines[entry.last_line..]);
    let is_blank = |line: &&str| line.trim().is_empty();
    if new.is_empty() && before.last().is_none_or(is_blank) {
        match after.first() {
            Some(next) if is_blank(next) => after = &after[1..],
            None => before = &before[..before.len().saturating_sub(1)],
            Some(_) => {}
        }
    }
    [before, &[new], after].concat().concat()
}

fn appended(mut text: String, rule: &Rule) -> String {
    while !text.is_empty() && !text.replace('\r', "").ends_with("\n\n") {
        text.push('\n');
    }
    text + &rule.render()
}

/// Appends the rules that the layer's file lacks, going by tag or else by text. Says which those were.
pub fn append(layer: &Layer, rules: &[Rule]) -> Result<Vec<bool>> {
    let (file, mut added) = (layer.path(RULES)?, Vec::new());
    if rules.is_empty() {
        return Ok(added);
    }
    files::update(&file, |old| {
        let mut text = old.unwrap_or("").to_owned();
        let mut names: Vec<String> = rules_file::parse(&file, &text)
            .0
            .iter()
            .map(Rule::name)
            .collect();
        for rule in rules {
            added.push(!names.contains(&rule.name()));
            if added.last() == Some(&true) {
                names.push(rule.name());
                text = appended(text, rule);
            }
        }
        Ok(text)
    })?;
    Ok(added)
}
