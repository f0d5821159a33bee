//! Which `deny` and `ask` rules a change would remove or loosen. The change is made on a copy of the
//! rules file, and the checks are compared.

use std::path::Path;

use anyhow::Context;

use crate::guard::authoring::request::Request;
use crate::guard::change::{Change, Content};
use crate::shell::{Command, Phrase, Word};
use crate::store::project::STORE_NAMES;
use crate::store::rule::{Audience, Check, Key};
use crate::store::{Enforce, RULES, Rule, Store, rules_file};
use crate::sys::glob::is_as_wide;
use crate::sys::{paths, text};

pub fn strict(store: &Store) -> impl Iterator<Item = &Rule> {
    let rules = store.rules().iter();
    rules.filter(|rule| !rule.checks.is_empty() && rule.enforcement() >= Enforce::Ask)
}

/// If `after` took the place of the store's rules.
pub fn by_rules<'s>(store: &'s Store, after: &[Rule]) -> Vec<&'s Rule> {
    strict(store).filter(|old| !is_kept(old, after)).collect()
}

/// By new text for a rules file, which need not exist yet.
pub fn by_change<'s>(store: &'s Store, change: &Change) -> Vec<&'s Rule> {
    let is_rules_file = |name: &&str| change.location.ends_with(Path::new(name).join(RULES));
    match STORE_NAMES.iter().any(is_rules_file) && !change.removes() {
        true => by_text(store, &change.location, change.new.as_text().unwrap_or("")),
        false => Vec::new(),
    }
}

fn by_text<'s>(store: &'s Store, file: &Path, text: &str) -> Vec<&'s Rule> {
    let project = &store.project;
    let after = rules_file::parse(file, text.trim_start_matches('\u{feff}')).0;
    // A nearer store hides what a farther one has under the same name.
    let holder = file
        .ancestors()
        .nth(2)
        .filter(|holder| holder.starts_with(project.top()));
    let is_farther = |rule: &Rule| {
        let is_users = project
            .layer_of(&rule.file)
            .is_some_and(|layer| layer.is_users());
        holder.is_some_and(|holder| is_users || holder.starts_with(project.base_of(&rule.file)))
    };
    let is_hidden =
        |rule: &Rule| after.iter().any(|new| new.name() == rule.name()) && is_farther(rule);
    let weakened = by_rules(store, &after).into_iter();
    weakened
        .filter(|rule| rule.file == file || is_hidden(rule))
        .collect()
}

/// By an edit that takes the phrase of its `Source` out of that file, after which a rule only warns.
pub fn by_losing_source<'s>(store: &'s Store, change: &Change) -> Vec<&'s Rule> {
    let name = change.location.extension().unwrap_or_default();
    let loses = |rule: &&Rule| {
        let (Some(source), Some(root)) = (&rule.source, rule.file.ancestors().nth(2)) else {
            return false;
        };
        let says = |text: Option<&str>| text.is_some_and(|text| source.place_in(text).is_some());
        Path::new(&source.file).extension().unwrap_or_default() == name
            && paths::real(&root.join(&source.file)) == paths::real(&change.location)
            && change.new != Content::Unknown
            && !says(change.new.as_text())
            && says(change.before())
    };
    strict(store).filter(loses).collect()
}

/// By `precept rule`. A request that is refused changes nothing.
pub fn by_command<'s>(store: &'s Store, command: &Command) -> Vec<&'s Rule> {
    let words = command.words.iter().skip(1).map(|word| word.text.as_str());
    let Some(request) = strict(store).next().and_then(|_| Request::parse(words)) else {
        return Vec::new();
    };
    // What the shell has yet to expand, or to write to a file, could be anything.
    let is_unknown = |text: &String| {
        command
            .words
            .iter()
            .any(|word| word.unknown && word.text == *text)
    };
    let is_guess =
        |pair: &[Word]| pair[1].unknown && !matches!(pair[0].text.as_str(), "--why" | "--text");
    match &request {
        Request::Remove(remove) if remove.tags.iter().any(is_unknown) => {
            return strict(store).collect();
        }
        Request::Edit(edit) if command.words.windows(2).any(is_guess) => {
            let named = crate::guard::authoring::find(store.rules(), &edit.tag).ok();
            return strict(store)
                .filter(|rule| named.map_or(is_unknown(&edit.tag), |named| named == *rule))
                .collect();
        }
        Request::Add(add)
            if add.replace
                && add
                    .from
                    .as_ref()
                    .is_some_and(|from| from != "-" || command.input.is_none()) =>
        {
            return strict(store).collect();
        }
        _ => {}
    }
    let input = |from: &str| match from {
        "-" => command.input.clone().context("the input is not known"),
        _ => {
            let folder = store
                .project
                .cwd
                .join(command.folder.clone().unwrap_or_default());
            text::read(&folder.join(from))?.context("there is no such file")
        }
    };
    let revisions = request.revisions(store, &input).unwrap_or_default();
    let previews = revisions
        .iter()
        .filter_map(|revision| Some((revision.file(), revision.preview().ok()?.1)));
    previews
        .flat_map(|(file, text)| by_text(store, &file, &text))
        .collect()
}

/// Whether each check of `old` is still made by some rule, as hard and as widely.
pub fn is_kept(old: &Rule, rules: &[Rule]) -> bool {
    old.checks.iter().all(|was| {
        let makes = |new: &&Rule| new.checks.iter().any(|is| is_as_strict(is, was));
        rules
            .iter()
            .filter(makes)
            .any(|new| holds_as_widely(new, old, was))
    })
}

fn is_as_strict(is: &Check, was: &Check) -> bool {
    is.key() == was.key()
        && match (is, was) {
            _ if is.value() == was.value() => true,
            (Check::Limit(is), Check::Limit(was)) => is.glob == was.glob && is.count <= was.count,
            (Check::MaxLines(is), Check::MaxLines(was)) => is <= was,
            (Check::Forbid(is) | Check::Before(is), _) => {
                Phrase::new(&is.value).is_in(&was.value())
            }
            // These two list what is allowed.
            (Check::NewFiles(is) | Check::AlsoChange(is), _) => {
                is.is_empty() || !was.globs().is_empty() && is_as_wide(was.globs(), is)
            }
            _ => !is.globs().is_empty() && is_as_wide(is.globs(), was.globs()),
        }
}

fn holds_as_widely(new: &Rule, old: &Rule, check: &Check) -> bool {
    let has_all = |key, all: &Rule, some: &Rule| {
        let all = all.values(key);
        some.values(key).iter().all(|value| all.contains(value))
    };
    let is_narrowed =
        !new.matching.is_empty() && (old.matching.is_empty() || !has_all(Key::Matching, new, old));
    let sees = |audience| !check.reads_messages() || new.is_for(audience) || !old.is_for(audience);
    new.enforcement() >= old.enforcement()
        && (new.source == old.source || !new.is_orphaned())
        && has_all(Key::Except, old, new)
        && (has_all(Key::Require, new, old) || !matches!(check.key(), Key::Before | Key::After))
        && !is_narrowed
        && sees(Audience::Commit)
        && sees(Audience::PullRequest)
        && (old.is_for(Audience::Agent) || !new.is_for(Audience::Agent))
        && is_as_wide(&new.paths, &old.paths)
        && is_as_wide(&new.branches, &old.branches)
        && is_as_wide(&new.if_changed, &old.if_changed)
}
