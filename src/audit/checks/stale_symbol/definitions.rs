//! Which names the project itself defined. A library's names come and go too, but the project never
//! defined those.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::mentions::Mention;
use crate::audit::Audit;
use crate::audit::reading::paths::is_program;
use crate::audit::reading::wording::{Doubt, Position};
use crate::history::History;
use crate::manifest;
use crate::sys::git::Id;
use crate::sys::relative::file_name;
use crate::sys::text::{head, tail};
use crate::sys::words::listed;
use crate::tree::search;

const CACHE: &str = "definitions";
/// How many old files are searched.
const MAX_OLD_FILES: usize = 20_000;
const DEFINERS: &str = "class struct enum interface type trait fn def defp defmodule func function \
    fun const let var val module record object protocol static #define macro_rules!";
const MODIFIERS: &str = "public private protected internal static async override func pub readonly";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Definition {
    Declared,
    /// A field, a key or a whole string, which may be a library's option too.
    Listed,
}

/// For a commit and a name, its surest definition there and the file that held it.
type Known = BTreeMap<(String, String), Option<(Definition, String)>>;

/// For each mention of a name that is gone, the file that defined it when the text was written.
pub fn old_files(audit: &Audit<'_>, mentions: &[Mention<'_>]) -> Vec<Option<String>> {
    let Some(history) = audit.history() else {
        return vec![None; mentions.len()];
    };
    let written_in = |Mention {
                          document,
                          span,
                          wording,
                          ..
                      }: &Mention<'_>| {
        let words = match wording.doubt {
            Doubt::None | Doubt::Framed => &document.text[span.clone()],
            _ => document.line_around(span.start),
        };
        history.first_saying(&document.file, words)
    };
    let asked: Vec<_> = mentions
        .iter()
        .map(|one| Some((written_in(one)?, one.name)))
        .collect();
    let key = |(commit, name): (Id, &str)| (commit.to_string(), name.to_owned());
    // Reading old files is most of an audit's work, and what they hold never changes.
    let mut known: Known = audit.state.load(CACHE, 0).unwrap_or_default();
    let new: Vec<_> = asked
        .iter()
        .flatten()
        .copied()
        .filter(|one| !known.contains_key(&key(*one)))
        .collect();
    if !new.is_empty() {
        let mut found = search_old_files(history, &new);
        known.extend(
            new.into_iter()
                .collect::<FxHashSet<_>>()
                .into_iter()
                .map(|one| (key(one), found.remove(&one))),
        );
        audit.state.save(CACHE, 0, &known);
    }
    let file = |(Mention { wording, .. }, asked): (&Mention<'_>, Option<_>)| {
        let (definition, file) = known.get(&key(asked?))?.clone()?;
        let is_described =
            matches!(wording.position, Position::Leads | Position::Labelled) && !wording.is_advice;
        // A project goes on being known by an old name.
        let is_projects = manifest::is_manifest(&file) && !file.contains('/');
        match definition {
            Definition::Declared => (!is_projects).then_some(file),
            Definition::Listed => is_described.then_some(file),
        }
    };
    mentions.iter().zip(asked).map(file).collect()
}

/// Since no file holds these names now, only the files that have changed since are read.
fn search_old_files<'a>(
    history: &History<'_>,
    asked: &[(Id, &'a str)],
) -> FxHashMap<(Id, &'a str), (Definition, String)> {
    let mut found: FxHashMap<_, (Definition, String)> = FxHashMap::default();
    let names = FxHashSet::from_iter(asked.iter().map(|(_, name)| *name));
    let Some(finder) = search::Finder::of(&names) else {
        return found;
    };
    let defined_in = |text: String| {
        let hits = finder.find(text.as_bytes());
        hits.filter_map(|(name, span)| Some((name, definition_at(&text, span)?)))
            .collect()
    };
    let (repository, dirty) = (history.repository, history.repository.changed_on_disk());
    let mut by_content: FxHashMap<Id, Vec<(&str, Definition)>> = FxHashMap::default();
    for commit in FxHashSet::from_iter(asked.iter().map(|(commit, _)| *commit)) {
        let changed = history
            .changes_since(commit)
            .into_iter()
            .filter_map(|change| Some((change.old?, change.path)));
        let edited = dirty
            .iter()
            .filter_map(|path| Some((repository.id_at(commit, path)?, path.clone())));
        for (content, path) in changed.chain(edited).filter(|(_, path)| may_define(path)) {
            if by_content.len() == MAX_OLD_FILES {
                return found;
            }
            let read = || repository.text(content).map(defined_in).unwrap_or_default();
            for (name, definition) in by_content.entry(content).or_insert_with(read) {
                let best = found
                    .entry((commit, *name))
                    .or_insert_with(|| (*definition, path.clone()));
                if *definition < best.0 {
                    *best = (*definition, path.clone());
                }
            }
        }
    }
    found
}

/// Source code, a manifest, or a file that declares the variables that the project reads.
fn may_define(path: &str) -> bool {
    let is_environment = [".env", "Dockerfile"]
        .iter()
        .any(|start| file_name(path).starts_with(start));
    (is_program(path) || is_environment || manifest::is_manifest(path)) && search::is_code(path)
}

pub fn definition_at(code: &str, span: Range<usize>) -> Option<Definition> {
    let joins = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let before = tail(&code[..span.start], 120)
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let (name, after) = (&code[span.clone()], head(&code[span.end..], 40));
    if before.ends_with(joins) || after.starts_with(joins) {
        return None;
    }
    let mut words = before.split_whitespace();
    let (first, last) = (
        words.clone().next().unwrap_or_default(),
        words.next_back().unwrap_or_default(),
    );
    let context = before.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| context.contains(word));
    let rest = after.split('\n').next().unwrap_or_default().trim();
    let leads = before
        .split_whitespace()
        .all(|word| listed(MODIFIERS, word));
    let is_declared = if name.starts_with('-') {
        // A library's option, a test of the arguments, or a branch of a shell's `case`.
        let is_branch = rest.starts_with([')', '|']) && !before.trim().contains(' ');
        has(&[
            "option",
            "add_argument",
            "flag",
            "argv",
            "args.includes",
            "case ",
        ]) || is_branch
    } else if !name.contains(char::is_lowercase)
        && (has(&["env"]) || first == "ARG" || before.is_empty() && rest.starts_with('='))
    {
        true
    } else {
        let is_method = after.starts_with('(')
            && !before.contains(['=', '.'])
            && (listed(MODIFIERS, first) || leads && rest.ends_with(") {"));
        let is_package =
            ["name = \"", "\"name\": \""].contains(&before.trim_start()) && after.starts_with('"');
        listed(DEFINERS, last) && first != "import" || is_method || is_package
    };
    let is_field =
        leads && (rest.starts_with(": ") || rest.starts_with("?:") || rest.starts_with("= "));
    let is_string = before.ends_with(['"', '\''])
        && after.starts_with(['"', '\''])
        && (!name.contains('-') || after.starts_with("\":"));
    match is_declared {
        true => Some(Definition::Declared),
        false => (is_field || is_string).then_some(Definition::Listed),
    }
}
