//! The store as last read, kept between calls for as long as no file of it changes.

use std::path::Path;

use anyhow::Result;
use once_cell::unsync::OnceCell;

use crate::remind::Catalog;
use crate::state::State;
use crate::state::events::Event;
use crate::store::{Fingerprint, Project, Store};
use crate::sys::paths;

const SESSION_VARIABLE: &str = "CLAUDE_CODE_SESSION_ID";

pub struct Snapshot {
    pub store: Store,
    fingerprint: Fingerprint,
    catalog: OnceCell<Catalog>,
}

impl Snapshot {
    /// `kept` if it still holds, which costs one `stat` a file; else a new one in its place.
    pub fn refresh<'k>(kept: &'k mut Option<Self>, folder: Option<&Path>) -> Result<&'k Self> {
        let store = Store::open(project_at(folder)?);
        let fingerprint = store.fingerprint();
        kept.take_if(|old| {
            !old.store.project.is_same(&store.project)
                || old.fingerprint.unsettled
                || old.fingerprint.value != fingerprint.value
        });
        Ok(kept.get_or_insert(Self {
            store,
            fingerprint,
            catalog: OnceCell::new(),
        }))
    }

    pub fn catalog(&self) -> &Catalog {
        self.catalog
            .get_or_init(|| Catalog::load(&self.store, &State::of(&self.store.project)))
    }

    /// What the model asks for counts in the statistics like what a hook sends.
    pub fn log(&self, events: Vec<Event<'_>>) {
        let session = std::env::var(SESSION_VARIABLE).unwrap_or_default();
        State::of(&self.store.project).record(&session, events);
    }
}

/// The project of the agent's folder. A folder that is unrelated to this conversation gets no store.
fn project_at(folder: Option<&Path>) -> Result<Project> {
    let started = Project::current()?;
    let Some(folder) = folder.filter(|own| own.is_absolute() && own.is_dir()) else {
        return Ok(started);
    };
    let found = Project::find(&paths::normalize(folder), Some(&started.cwd));
    let repository = |project: &Project| Some(paths::real(&project.checkout.as_ref()?.common_dir));
    let is_related = found.own_layer().is_some()
        || paths::real(&found.root).starts_with(paths::real(started.top()))
        || repository(&found).is_some_and(|own| Some(own) == repository(&started));
    Ok(if is_related { found } else { started })
}
