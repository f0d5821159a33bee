//! Calls that would remove, loosen or slip past a `deny` or `ask` check. The user decides on those.

mod rules;

use std::cell::RefCell;
use std::path::Path;

use super::allow::Allowances;
use super::change::{Change, Content};
use super::rejected::weakened;
use super::rulebook::Rulebook;
use super::violation::{Check, Violation};
use crate::agent::action::ToolCall;
use crate::manifest::format::Format;
use crate::shell::Command;
use crate::store::rule::Key;
use crate::store::{DECISIONS, Decision, Enforce, MANIFEST, PACKS, Part, Rule, Store};
use crate::sys::json;
use crate::sys::words::listed;

/// One question for each strict rule and decision that the tests pick.
fn questions(
    store: &Store,
    how: &str,
    rules: impl Fn(&Rule) -> bool,
    decisions: impl Fn(&Decision) -> bool,
) -> Vec<Violation> {
    let fault = |id: &str| format!("This call {how} {id}.");
    let of_rules = self::rules::strict(store)
        .filter(|rule| rules(rule))
        .map(|rule| Violation::of_rule(rule, Check::Weakens, "", fault(&rule.label())));
    let of_decisions = weakened::strict(store).filter(|decision| decisions(decision));
    let of_decisions = of_decisions
        .map(|decision| Violation::of_decision(decision, Check::Weakens, "", fault(&decision.id)));
    of_rules
        .chain(of_decisions)
        .map(|violation| Violation {
            enforce: Enforce::Ask,
            ..violation.instead("")
        })
        .collect()
}

fn switching_off(store: &Store) -> Vec<Violation> {
    questions(
        store,
        "could switch the guard off, and with it",
        |_| true,
        |_| true,
    )
}

pub fn in_change(store: &Store, change: &Change) -> Vec<Violation> {
    let mut found = in_store(store, change);
    found.extend(in_comments(store, change));
    let how = match change.new {
        Content::Unknown => "could remove or weaken",
        _ => "removes or weakens",
    };
    found.extend(about_rules(store, how, &rules::by_change(store, change)));
    let how = "takes away the sentence that is enforced by";
    found.extend(about_rules(
        store,
        how,
        &rules::by_losing_source(store, change),
    ));
    let is_settings = change
        .location
        .parent()
        .is_some_and(|folder| folder.ends_with(".claude"))
        && change
            .location
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("settings"));
    if is_settings && silences(change.new.as_text()) && !silences(change.before()) {
        found.extend(switching_off(store));
    }
    found
        .into_iter()
        .map(|violation| violation.at(&store.project.display(&change.location), 1))
        .collect()
}

/// Whether Claude Code's settings keep the guard from running.
fn silences(settings: Option<&str>) -> bool {
    let settings: serde_json::Value = settings
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default();
    let mut plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
    settings["disableAllHooks"] == true
        || settings["env"]["PRECEPT_DISABLE"]
            .to_string()
            .to_lowercase()
            .contains("guard")
        || plugins.any(|(name, enabled)| name.starts_with("precept@") && *enabled == false)
}

fn in_store(store: &Store, change: &Change) -> Vec<Violation> {
    let place = &change.location;
    let is_gone = |file: &Path| change.removes() && file.starts_with(place);
    let layers = &store.project.layers;
    let Some(layer) = layers
        .iter()
        .find(|layer| place.starts_with(&layer.folder) || is_gone(&layer.folder))
    else {
        return Vec::new();
    };
    // A file in a stronger store hides what a weaker one has under the same name.
    let outranks = |file: &Path| {
        layers
            .iter()
            .find(|other| file.starts_with(&other.folder) || other.folder == layer.folder)
            .is_some_and(|first| first.folder == layer.folder)
    };
    let text = change
        .new
        .as_text()
        .map(|text| text.trim_start_matches('\u{feff}'));
    let how = if change.new == Content::Unknown {
        "could remove or weaken"
    } else {
        "removes or weakens"
    };
    if change.removes() {
        questions(
            store,
            "removes",
            |rule| is_gone(&rule.file),
            |decision| is_gone(&decision.file),
        )
    } else if place.parent() == Some(&layer.folder.join(DECISIONS)) {
        let new = text.and_then(|text| {
            Decision::from_json(&json::parse(place, text).ok()?, place, &RefCell::default())
        });
        let is_replaced = |old: &Decision| {
            old.file == *place
                || outranks(&old.file) && new.as_ref().is_some_and(|new| new.id == old.id)
        };
        let kept = store.decisions().iter().filter(|old| !is_replaced(old));
        let after = Vec::from_iter(kept.chain(&new).cloned());
        about_decisions(store, how, &weakened::by_decisions(store, &after))
    } else if *place == layer.folder.join(MANIFEST)
        && text.is_none_or(|text| disables_guard(place, text))
    {
        switching_off(store)
    } else {
        Vec::new()
    }
}

fn disables_guard(file: &Path, manifest: &str) -> bool {
    let manifest = json::parse(file, manifest).unwrap_or_default();
    manifest
        .get("disable")
        .is_some_and(|parts| parts.to_string().to_lowercase().contains("guard"))
}

fn about_rules(store: &Store, how: &str, weakened: &[&Rule]) -> Vec<Violation> {
    if weakened.is_empty() {
        return Vec::new();
    }
    questions(store, how, |rule| weakened.contains(&rule), |_| false)
}

/// The checks of one rulebook that another, such as a branch's, no longer makes as firmly. Those at
/// `confirm` count too, since no retry gets past them in CI. Each has the file that stated it.
pub fn between<'b>(old: &'b Rulebook, new: &Rulebook) -> Vec<(&'b Path, Violation)> {
    let is_on = |book: &Rulebook| book.store().settings.enables(Part::Guard);
    let remains = is_on(new) || !is_on(old);
    let as_enforced = |rule: &Rule| Rule {
        enforce: Some(rule.statement().1),
        ..rule.clone()
    };
    let rules = Vec::from_iter(new.rules().filter(|_| remains).map(as_enforced));
    let decisions = if remains {
        new.store().decisions()
    } else {
        &[]
    };
    let fault = "These changes remove or weaken it.";
    let of_rules = old
        .rules()
        .filter(|rule| !rule.checks.is_empty() && !rules::is_kept(&as_enforced(rule), &rules));
    let of_rules = of_rules.map(|own| {
        (
            &*own.file,
            Violation::of_rule(own, Check::Weakens, "", fault.into()),
        )
    });
    let rejecting = old
        .store()
        .active_decisions()
        .filter(|own| !own.rejected.is_empty());
    let of_decisions = weakened::among(rejecting, old.store(), decisions).into_iter();
    let of_decisions = of_decisions.map(|own| {
        (
            &*own.file,
            Violation::of_decision(own, Check::Weakens, "", fault.into()),
        )
    });
    let found = of_rules.chain(of_decisions);
    found
        .filter(|(_, own)| own.enforce >= Enforce::Confirm)
        .collect()
}

fn about_decisions(store: &Store, how: &str, weakened: &[&Decision]) -> Vec<Violation> {
    if weakened.is_empty() {
        return Vec::new();
    }
    questions(
        store,
        how,
        |_| false,
        |own| weakened.iter().any(|other| other.id == own.id),
    )
}

/// A call to Precept's own MCP tool.
pub fn in_recording(store: &Store, call: &ToolCall) -> Vec<Violation> {
    let weakened = call
        .new_decision()
        .map(|new| weakened::by_recording(store, &new));
    about_decisions(store, "retires or weakens", &weakened.unwrap_or_default())
}

fn in_comments(store: &Store, change: &Change) -> Vec<Violation> {
    let Some(text) = change.after() else {
        return Vec::new();
    };
    let now = Allowances::of(text);
    if now.is_empty() {
        return Vec::new();
    }
    let had = Allowances::of(change.before().unwrap_or(""));
    if now.is_like(&had) {
        return Vec::new();
    }
    let is_added = |id: &str| now.naming(id) > had.naming(id);
    let is_code = Format::of(&change.path, text).is_some_and(Format::has_content);
    questions(
        store,
        &format!("adds a comment that exempts a line of {} from", change.path),
        |rule| {
            [Key::ForbidText, Key::ForbidCode, Key::RequireText]
                .iter()
                .any(|key| rule.has(*key))
                && rule.covers_path(&change.path)
                && is_added(&rule.label())
        },
        |decision| is_code && is_added(&decision.id),
    )
}

/// Precept's own commands, and those that remove the plugin.
pub fn in_command(store: &Store, command: &Command) -> Vec<Violation> {
    if !listed("precept claude", command.program()) {
        return Vec::new();
    }
    let words: Vec<&str> = command
        .words
        .iter()
        .skip(1)
        .flat_map(|word| word.text.splitn(2, '='))
        .collect();
    let has = |flags: &str| words.iter().any(|word| listed(flags, word));
    match words[..] {
        ["uninstall" | "plugin" | "plugins", ..] if has("--help -h") => Vec::new(),
        [name, ..] if name.starts_with("decide") => about_decisions(
            store,
            "retires or weakens",
            &weakened::by_command(store, command),
        ),
        ["rule", ..] => about_rules(
            store,
            "removes or weakens",
            &rules::by_command(store, command),
        ),
        ["add", ..] if has("--update") && !has("--dry-run --help -h") => updating_packs(
            store,
            words.windows(2).any(|pair| pair == ["--prefer", "pack"]),
        ),
        ["uninstall", ..] if command.program() == "precept" => switching_off(store),
        ["plugin" | "plugins", "disable" | "uninstall" | "remove", ..]
            if words.iter().any(|word| word.starts_with("precept")) =>
        {
            switching_off(store)
        }
        _ => Vec::new(),
    }
}

/// An update may replace or remove whatever came from a pack. One that `overrules` the store may
/// replace anything else that the pack has a name for.
fn updating_packs(store: &Store, overrules: bool) -> Vec<Violation> {
    let layers = store.project.layers.iter();
    let records = layers.filter_map(|layer| json::read(&layer.path(PACKS).ok()?).ok()?);
    let packs: Vec<_> = records.flat_map(json::Object::into_values).collect();
    let has = |key: String| overrules || packs.iter().any(|parts| parts.get(&key).is_some());
    questions(
        store,
        "updates a pack, which could remove or weaken",
        |rule| has(format!("rule {}", rule.name())),
        |decision| has(format!("decision {}", decision.id)),
    )
}
