//! Adding a decision to the others.

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{Changes, Decision, Status, draft, has_item, id};
use crate::store::DECISIONS;
use crate::sys::clock;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Created,
    /// It was there already, and gained what was new.
    Extended,
    Unchanged,
}

#[derive(Debug, Clone)]
pub struct Recorded {
    pub decision: Decision,
    pub effect: Effect,
    /// The decision that it took the place of.
    pub replaced: Option<Decision>,
}

impl Changes {
    /// Records `draft`, and retires the decision that `replaced` names.
    pub fn record_in_place_of(
        &mut self,
        draft: Decision,
        replaced: Option<&str>,
    ) -> Result<Recorded> {
        let Some(typed) = replaced else {
            return self.record(draft);
        };
        ensure!(
            draft.is_active(),
            "a proposal cannot replace a decision; accept it first"
        );
        let old = self.find(typed)?.id.clone();
        let mut recorded = self.record(draft)?;
        let new = recorded.decision.id.clone();
        if old != new {
            recorded.replaced = Some(self.supersede(&old, Some(&new))?);
            recorded.decision = self.find(&new)?.clone();
        }
        Ok(recorded)
    }

    /// Adds `draft` under a new id, dated today unless it has a date. A decision that is already
    /// there, by title and paths, is not doubled, so a caller may safely run twice.
    pub fn record(&mut self, draft: Decision) -> Result<Recorded> {
        let draft = draft::completed(draft)?;
        let Some(known) = self.twin_of(&draft).cloned() else {
            return Ok(Recorded {
                decision: self.add(draft)?,
                effect: Effect::Created,
                replaced: None,
            });
        };
        // What was only mined must not alter what somebody stated.
        let decision = if draft.is_active() && known.status != Status::Superseded {
            self.change(&known.id, |decision| {
                extend(decision, draft);
                Ok(())
            })?
        } else {
            known.clone()
        };
        let effect = if decision == known {
            Effect::Unchanged
        } else {
            Effect::Extended
        };
        Ok(Recorded {
            decision,
            effect,
            replaced: None,
        })
    }

    fn twin_of(&self, draft: &Decision) -> Option<&Decision> {
        let key = |title: &str| title.trim_end_matches('.').to_lowercase();
        let title = key(&draft.title);
        let same_life = |known: &Decision| match (draft.status, known.status) {
            (Status::Proposed, _) | (Status::Superseded, Status::Superseded) => true,
            (Status::Superseded, _) | (_, Status::Superseded) => known.date == draft.date,
            _ => true,
        };
        self.decisions.iter().find(|known| {
            known.paths == draft.paths
                && key(&known.title) == title
                && self
                    .in_this_checkout(&known.file)
                    .starts_with(&self.layer.folder)
                && same_life(known)
        })
    }

    fn add(&mut self, mut decision: Decision) -> Result<Decision> {
        if decision.date.is_empty() {
            decision.date = clock::today().to_string();
        }
        let folder = self.layer.path(DECISIONS)?;
        let file = |id: &str| folder.join(format!("{id}.json"));
        // A file that could not be read, or a link that leads nowhere, holds its name too.
        let is_free = |id: &String| {
            self.decisions
                .iter()
                .all(|own| !own.id.eq_ignore_ascii_case(id))
                && file(id).symlink_metadata().is_err()
        };
        decision.id = id::candidates(&decision.title)
            .find(is_free)
            .context("no id is free")?;
        decision.file = file(&decision.id);
        self.touched.push((decision.id.clone(), None));
        self.decisions.push(decision.clone());
        Ok(decision)
    }
}

fn extend(known: &mut Decision, draft: Decision) {
    known.status = Status::Active;
    known.enforce = draft.enforce.or(known.enforce);
    known.project = known.project.take().or(draft.project);
    known.chosen = draft.chosen.or(known.chosen.take());
    known.ecosystems = draft.ecosystems.or(known.ecosystems.take());
    known.exempt = draft.exempt.or(known.exempt.take());
    known.source = known.source.take().or(draft.source);
    // An import must not spare what somebody rejected, while saying it again enforces it.
    let is_enforced =
        |option: &str| has_item(&draft.rejected, option) && !has_item(&draft.remind_only, option);
    known.remind_only.retain(|option| !is_enforced(option));
    let added = draft
        .remind_only
        .iter()
        .filter(|own| !has_item(&known.rejected, own));
    known.remind_only.extend(added.cloned());
    known.rejected.extend(draft.rejected);
    known.constraints.extend(draft.constraints);
    known.tags.extend(draft.tags);
    known.aliases.extend(draft.aliases);
    if draft.reason.contains(&known.reason) {
        known.reason = draft.reason;
    } else if !known.reason.contains(&draft.reason) {
        known.reason = format!("{}; {}", known.reason.trim_end_matches('.'), draft.reason);
    }
}
