//! Saving changes to the decisions, the handoff brief, and team sync.

pub mod handoff;
pub mod report;
mod save;
pub mod sync;

use anyhow::Result;

use crate::store::decision::Changes;
pub use crate::store::decision::{Effect, Recorded};
use crate::store::{DECISIONS, Decision, Layer, Project, Store};
use crate::sys::lock::{self, FolderLock};

/// Applies an edit that may add to `layer`, whose folder is created only if the edit succeeds.
pub fn add<T>(
    project: &Project,
    layer: Layer,
    edit: impl Fn(&mut Changes) -> Result<T>,
) -> Result<(Ledger, T)> {
    if !layer.folder.join(DECISIONS).is_dir() {
        edit(&mut Changes::to(
            &Store::open(project.clone()),
            layer.clone(),
        ))?;
    }
    let mut ledger = Ledger::create(project, layer)?;
    let outcome = ledger.apply(edit)?;
    Ok((ledger, outcome))
}

/// Every decision, read under a lock that keeps other processes from changing any.
pub struct Ledger {
    /// As it was before any change made here.
    pub store: Store,
    changes: Changes,
    locks: Vec<FolderLock>,
}

impl Ledger {
    /// For changing what is there. It creates nothing.
    pub fn open(project: &Project) -> Result<Self> {
        Self::locked(project.clone(), project.writable_layer())
    }

    /// For adding to `layer`, whose folder is created.
    pub fn create(project: &Project, layer: Layer) -> Result<Self> {
        fs_err::create_dir_all(layer.path(DECISIONS)?)?;
        let mut project = project.clone();
        if layer.is_users() {
            project.layers.retain(Layer::is_users);
        }
        if !project.layers.iter().any(|own| own.folder == layer.folder) {
            project.layers.insert(0, layer.clone());
        }
        Self::locked(project, layer)
    }

    fn locked(project: Project, layer: Layer) -> Result<Self> {
        let folders = project.layers.iter().flat_map(|own| own.path(DECISIONS));
        let locks = folders
            .filter(|folder| folder.is_dir())
            .map(|folder| lock::folder(&folder))
            .collect::<Result<_>>()?;
        let store = Store::open(project);
        Ok(Self {
            changes: Changes::to(&store, layer),
            store,
            locks,
        })
    }

    /// Makes the changes and saves them. If `edit` fails, nothing is written.
    pub fn apply<T>(&mut self, edit: impl FnOnce(&mut Changes) -> Result<T>) -> Result<T> {
        let outcome = edit(&mut self.changes);
        let changed = self.changes.take();
        let outcome = outcome?;
        save::all(&self.store.project, &changed)?;
        Ok(outcome)
    }

    /// Lets other processes go on, once nothing more is to change.
    pub fn unlock(mut self) -> Self {
        self.locks.clear();
        self
    }

    pub fn decisions(&self) -> &[Decision] {
        self.changes.decisions()
    }

    pub fn record(&mut self, draft: Decision) -> Result<Recorded> {
        self.apply(|changes| changes.record(draft))
    }

    pub fn change(&mut self, typed: &str, edit: impl FnOnce(&mut Decision)) -> Result<Decision> {
        self.apply(|changes| {
            changes.change(typed, |decision| {
                edit(decision);
                Ok(())
            })
        })
    }

    pub fn supersede(&mut self, typed: &str, by: Option<&str>) -> Result<Decision> {
        self.apply(|changes| changes.supersede(typed, by))
    }
}
