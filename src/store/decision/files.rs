//! The decision files of every layer: listed and stamped first, read only when needed.

use std::cell::RefCell;
use std::ffi::OsString;

use rustc_hash::FxHashMap;

use crate::store::listing::Listing;
use crate::store::{DECISIONS, Decision, Fingerprint, Loaded, Store};
use crate::sys::problem::Problem;
use crate::sys::{json, parallel};

#[derive(Debug)]
pub(in crate::store) struct DecisionFiles {
    /// Each file's layer and name.
    files: Vec<(usize, OsString)>,
    pub fingerprint: Fingerprint,
    pub problems: Vec<Problem>,
}

impl Store {
    pub(in crate::store) fn decision_files(&self) -> &DecisionFiles {
        self.decision_files.get_or_init(|| {
            let (mut files, mut problems) = (Vec::new(), Vec::new());
            let mut fingerprint = Fingerprint::default();
            for (index, layer) in self.project.layers.iter().enumerate() {
                let listing = Listing::of(layer, DECISIONS, "json", Some(&mut fingerprint));
                fingerprint.add(format!("{}{}", layer.folder.display(), listing.names.len()));
                files.extend(listing.names.into_iter().map(|name| (index, name)));
                problems.extend(listing.problems);
            }
            DecisionFiles {
                files,
                fingerprint,
                problems,
            }
        })
    }

    pub(in crate::store) fn read_decision(
        &self,
        position: usize,
        problems: &RefCell<Vec<Problem>>,
    ) -> Option<Decision> {
        let (layer, name) = self.decision_files().files.get(position)?;
        let file = self.project.layers[*layer]
            .folder
            .join(DECISIONS)
            .join(name);
        let object = json::read(&file)
            .map_err(|problem| problems.borrow_mut().push(problem))
            .ok()??;
        Some(Decision {
            position,
            ..Decision::from_json(&object, &file, problems)?
        })
    }

    pub(in crate::store) fn load_decisions(&self) -> &Loaded<Decision> {
        self.decisions.get_or_init(|| {
            let files = &self.decision_files().files;
            let read = parallel::map(&Vec::from_iter(0..files.len()), |&position| {
                let problems = RefCell::default();
                (
                    self.read_decision(position, &problems),
                    problems.into_inner(),
                )
            });
            let mut problems = Vec::new();
            let mut owners: FxHashMap<String, usize> = FxHashMap::default();
            let mut decisions = Vec::with_capacity(files.len());
            for (position, (decision, faults)) in read.into_iter().enumerate() {
                problems.extend(faults);
                let Some(decision) = decision else {
                    continue;
                };
                let owner = *owners.entry(decision.id.clone()).or_insert(position);
                if owner == position {
                    decisions.push(decision);
                } else if files[owner].0 == files[position].0 {
                    let other = files[owner].1.display();
                    let message = format!(
                        "the id {} is already used by {other}, so this file is skipped",
                        decision.id
                    );
                    problems.push(Problem::new(&decision.file, None, message));
                }
            }
            (decisions, problems)
        })
    }
}
