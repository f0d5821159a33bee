//! Keeps the on-sight rules of a work tree until a file that they depend on changes.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::vetting;
use crate::agent::Host;
use crate::agent::instructions::{AGENTS_FILES, CLAUDE_FILES, LOCAL_FILE};
use crate::state::State;
use crate::store::{Fingerprint, Part, RULES, Rule, Store, set_aside};
use crate::sys::{self, clock, paths};

/// The names by which a folder shows that it may have instructions of its own.
const SIGNS: [&str; 4] = [CLAUDE_FILES[0], AGENTS_FILES[0], LOCAL_FILE, ".claude"];
/// Folders that earlier calls touched stay in, since a commit at the top answers to their rules.
const REMEMBERED_FOLDERS: usize = 6;

#[derive(Default, Serialize, Deserialize)]
struct Kept {
    /// A file in each subfolder whose instructions were read, the latest first.
    nested: Vec<String>,
    consulted: Vec<PathBuf>,
    stamp: u64,
    rules: Vec<Rule>,
}

/// The rules that hold in these folders, which are absolute. Only a hook has a `state`.
pub fn rules_for(store: &Store, folders: &[PathBuf], state: Option<&State>) -> Vec<Rule> {
    if !store.settings.enables(Part::Instructions) {
        return Vec::new();
    }
    let project = &store.project;
    let mut nested = nested_files(project.top(), folders);
    let stores = project.layers.iter().map(|layer| &layer.folder);
    let place = format!(
        "{:?}{:?}",
        project.top(),
        stores.clone().collect::<Vec<_>>()
    );
    let name = format!("sight-{}-{:x}", Host::current().id(), sys::hash(place));
    let kept: Kept = state
        .and_then(|state| state.load(&name, 0))
        .unwrap_or_default();
    let has_all = nested.iter().all(|file| kept.nested.contains(file));
    if has_all && kept.stamp == fingerprint(&kept.consulted).value {
        return kept.rules;
    }
    let earlier = kept
        .nested
        .into_iter()
        .filter(|file| !nested.contains(file));
    nested.extend(earlier.take(REMEMBERED_FOLDERS).collect::<Vec<_>>());
    let mut instructions = super::resolve(project, nested.iter().map(String::as_str));
    // With no store and no instruction file, nothing may be created.
    if instructions.files.is_empty() && !store.exists() {
        return Vec::new();
    }
    let mut consulted = std::mem::take(&mut instructions.consulted);
    consulted.extend(stores.flat_map(|folder| [folder.join(RULES), folder.join(set_aside::FILE)]));
    let stamp = fingerprint(&consulted);
    let mut directives = super::read(store, &instructions);
    vetting::vet(project, &mut directives);
    let kept = Kept {
        nested,
        consulted,
        stamp: stamp.value,
        rules: super::rules(directives),
    };
    if let Some(state) = state.filter(|_| !stamp.unsettled) {
        state.save(&name, 0, &kept);
    }
    kept.rules
}

/// The day is part of it, so that the rules are held against new commits.
fn fingerprint(files: &[PathBuf]) -> Fingerprint {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add((clock::now().timestamp() / clock::DAY_SECONDS).to_le_bytes());
    files.iter().for_each(|file| fingerprint.add_file(file));
    fingerprint
}

fn nested_files(top: &Path, folders: &[PathBuf]) -> Vec<String> {
    let is_beneath = |folder: &&Path| folder.starts_with(top) && *folder != top;
    let mut chain: Vec<&Path> = folders
        .iter()
        .flat_map(|folder| folder.ancestors().take_while(is_beneath))
        .collect();
    chain.sort_unstable();
    chain.dedup();
    let sign_in = |folder: &Path| {
        SIGNS
            .iter()
            .map(|name| folder.join(name))
            .find(|path| path.exists())
    };
    let signs = chain.into_iter().filter_map(sign_in);
    signs
        .filter_map(|path| paths::relative(top, &path))
        .collect()
}
