//! What a conversation loads, and what each part costs.

use serde::Serialize;

use crate::agent::instructions::{File, Loads, Scope};
use crate::audit;
use crate::remind::{Occasion, inventory};
use crate::state::State;
use crate::store::Store;

#[derive(Debug, Serialize)]
pub struct Context {
    /// In the order in which they load, each followed by its imports.
    pub files: Vec<Loaded>,
    /// The cost of the files that every conversation loads.
    pub tokens_at_start: usize,
    /// What Precept sends on each kind of occasion.
    pub precept: Vec<Added>,
}

#[derive(Debug, Serialize)]
pub struct Added {
    pub sent: Occasion,
    pub items: usize,
    pub tokens: usize,
}

#[derive(Debug, Serialize)]
pub struct Loaded {
    pub file: String,
    pub scope: Scope,
    pub loads: Loads,
    /// How many imports lead to it.
    pub hops: usize,
    pub bytes: u64,
    pub lines: Option<usize>,
    pub tokens: usize,
    /// The agent leaves out its end.
    pub is_cut: bool,
}

impl Context {
    /// For a conversation that starts in the store's working folder.
    pub fn of(store: &Store) -> Self {
        let instructions = audit::instructions(&store.project);
        let files: Vec<Loaded> = instructions.files.iter().map(Loaded::of).collect();
        let starting = files.iter().filter(|file| file.loads == Loads::AtStart);
        Self {
            tokens_at_start: starting.map(|file| file.tokens).sum(),
            files,
            precept: added(store),
        }
    }
}

fn added(store: &Store) -> Vec<Added> {
    let listed = inventory(store, &State::of(&store.project));
    let occasions = [
        Occasion::SessionStart,
        Occasion::EveryPrompt,
        Occasion::OnTopic,
        Occasion::OnRequest,
    ];
    let total = |sent: Occasion| {
        let own = listed.iter().filter(|item| item.sent == sent);
        Added {
            sent,
            items: own.clone().count(),
            tokens: own.map(|item| item.tokens).sum(),
        }
    };
    occasions
        .into_iter()
        .map(total)
        .filter(|added| added.items > 0)
        .collect()
}

impl Loaded {
    fn of(file: &File) -> Self {
        Self {
            file: file.name.clone(),
            scope: file.scope,
            loads: file.loads.clone(),
            hops: file.hops,
            bytes: file.bytes,
            lines: file.text.as_ref().map(|text| text.lines().count()),
            tokens: file.tokens(),
            is_cut: file.is_cut(),
        }
    }
}
