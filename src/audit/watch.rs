//! What an audit depended on, so that a few `stat` calls can tell whether it still holds.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::store::config::Config;
use crate::store::{Fingerprint, RULES, Store};
use crate::sys::clock::{self, DAY_SECONDS};

/// Past this many cited paths, a change shows at the next commit or on the next day.
const MAX_PRESENCES: usize = 500;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Watch {
    contents: BTreeSet<PathBuf>,
    presences: BTreeSet<PathBuf>,
}

impl Watch {
    pub fn of(contents: Vec<PathBuf>) -> Self {
        Self {
            contents: contents.into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn content(&mut self, path: PathBuf) {
        self.contents.insert(path);
    }

    pub fn presence(&mut self, path: PathBuf) {
        if self.presences.len() < MAX_PRESENCES {
            self.presences.insert(path);
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        for path in &self.contents {
            fingerprint.add_file(path);
        }
        for path in self.presences.iter().filter(|path| path.exists()) {
            fingerprint.add(path.as_os_str().as_encoded_bytes());
        }
        fingerprint
    }

    /// Whether a file was changed while the audit that began at `start` was reading.
    pub fn was_touched_since(&self, start: SystemTime) -> bool {
        let during = start..=clock::now().into();
        let mut times = self
            .contents
            .iter()
            .filter_map(|path| path.metadata().ok()?.modified().ok());
        times.any(|time| during.contains(&time))
    }
}

/// What every audit depends on: the commit, the store, the settings, the top folder and the day.
pub fn basis(store: &Store) -> Fingerprint {
    let project = &store.project;
    let mut fingerprint = store.fingerprint();
    fingerprint.add((clock::now().timestamp() / DAY_SECONDS).to_le_bytes());
    fingerprint.add(postcard::to_stdvec(&Config::load(store)).unwrap_or_default());
    fingerprint.add_file(&project.root);
    for layer in &project.layers {
        fingerprint.add_file(&layer.folder.join(RULES));
    }
    for command in store.commands() {
        fingerprint.add_file(&command.file);
    }
    if let Some(checkout) = &project.checkout {
        let head = checkout.git_dir.join("HEAD");
        let named = std::fs::read_to_string(&head).unwrap_or_default();
        let branch = named.trim().trim_start_matches("ref: ");
        fingerprint.add_file(&head);
        fingerprint.add_file(&checkout.git_dir.join("info/sparse-checkout"));
        for name in [branch, "packed-refs", "reftable/tables.list", "shallow"] {
            fingerprint.add_file(&checkout.common_dir.join(name));
        }
    }
    fingerprint
}
