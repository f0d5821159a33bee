//! Which `deny` and `ask` decisions a change would retire or loosen. The change is made on a copy,
//! and what the guard would watch for is compared.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Watch;
use crate::shell::Command;
use crate::store::decision::request::Request;
use crate::store::decision::{Changes, NewDecision, id};
use crate::store::{Decision, Enforce, Layer, Store};
use crate::sys::glob;

pub fn strict(store: &Store) -> impl Iterator<Item = &Decision> {
    let active = store.active_decisions();
    active.filter(|own| own.enforcement() >= Enforce::Ask && !own.rejected.is_empty())
}

/// If `after` took the place of the store's decisions.
pub fn by_decisions<'s>(store: &'s Store, after: &[Decision]) -> Vec<&'s Decision> {
    among(strict(store), store, after)
}

/// As `by_decisions`, for any of the store's decisions.
pub fn among<'s>(
    some: impl Iterator<Item = &'s Decision>,
    store: &Store,
    after: &[Decision],
) -> Vec<&'s Decision> {
    let before = store.decisions();
    // Only a decision that differs can narrow one that does not.
    let known = FxHashMap::from_iter(before.iter().map(|old| (&old.id, old)));
    let changed = after.iter().filter(|new| known.get(&new.id) != Some(new));
    let changed = Vec::from_iter(changed.cloned());
    let holds = |old: &Decision, new: &Decision| {
        new == old && Watch::among(old, &changed).reaches_as_far_as(&Watch::of(old))
            || new.is_active()
                && new.enforcement() >= old.enforcement()
                && glob::is_as_wide(&new.paths, &old.paths)
                && Watch::among(new, after).reaches_as_far_as(&Watch::among(old, before))
    };
    let is_kept = |old: &Decision| after.iter().any(|new| new.id == old.id && holds(old, new));
    some.filter(|old| !is_kept(old)).collect()
}

/// By one of Precept's own commands.
pub fn by_command<'s>(store: &'s Store, command: &Command) -> Vec<&'s Decision> {
    let words = || command.words.iter().map(|word| word.text.as_str());
    let is_about_decisions = words()
        .nth(1)
        .is_some_and(|name| name.starts_with("decide"));
    if !is_about_decisions || strict(store).next().is_none() {
        return Vec::new();
    }
    let request = Request::parse(words());
    let is_unknown = |text: &str| {
        let mut pairs = command
            .words
            .windows(2)
            .filter(|pair| pair[0].text != "--reason");
        pairs.any(|pair| pair[1].unknown && pair[1].text.contains(text))
    };
    let target = match &request {
        Some(Request::Decide(record)) => record.supersedes.as_deref(),
        Some(Request::Edit(edit)) => Some(edit.id.as_str()),
        Some(Request::Supersede(own)) => Some(own.id.as_str()),
        Some(Request::Remove(own)) => Some(own.id.as_str()),
        Some(Request::Accept(_)) => None,
        None => words()
            .nth(2)
            .filter(|_| words().nth(1) == Some("decide:edit")),
    };
    // What the shell has yet to expand could be anything.
    if let Some(typed) = target.filter(|_| is_unknown("")) {
        let named = id::find(store.decisions(), typed).ok();
        let is_named =
            |own: &&Decision| named.map_or(is_unknown(typed), |named| named.id == own.id);
        return strict(store).filter(is_named).collect();
    }
    let weakened = request.and_then(|request| {
        let layer = request.layer(&store.project).ok()?;
        Some(by_edit(store, layer, |changes| request.apply(changes)))
    });
    weakened.unwrap_or_default()
}

/// By the MCP tool.
pub fn by_recording<'s>(store: &'s Store, new: &NewDecision) -> Vec<&'s Decision> {
    by_edit(store, store.project.writable_layer(), |changes| {
        new.apply(changes)
    })
}

/// An edit that is refused changes nothing.
fn by_edit<T>(
    store: &Store,
    layer: Layer,
    edit: impl FnOnce(&mut Changes) -> Result<T>,
) -> Vec<&Decision> {
    let mut changes = Changes::to(store, layer);
    let applied = edit(&mut changes);
    applied.map_or(Vec::new(), |_| by_decisions(store, changes.decisions()))
}
