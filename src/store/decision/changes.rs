//! Changes to the decisions, made on a copy. The ledger saves them; the guard only compares.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Decision, Status, draft, id};
use crate::store::{DECISIONS, Layer, Project, Store};
use crate::sys::clock;
use crate::sys::text::for_shell;

pub struct Changes {
    project: Project,
    /// Where new decisions go.
    pub(super) layer: Layer,
    pub(super) decisions: Vec<Decision>,
    /// The id of each changed decision, and what it was at first. `None` for a new one.
    pub(super) touched: Vec<(String, Option<Decision>)>,
}

impl Changes {
    pub fn to(store: &Store, layer: Layer) -> Self {
        Self {
            project: store.project.clone(),
            layer,
            decisions: store.decisions().to_vec(),
            touched: Vec::new(),
        }
    }

    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }

    /// The decision that `typed` names. See `id::find`.
    pub fn find(&self, typed: &str) -> Result<&Decision> {
        id::find(&self.decisions, typed)
    }

    /// Each decision that changed since the last call, as it was and as it is.
    pub fn take(&mut self) -> Vec<(Option<Decision>, Option<&Decision>)> {
        let now = |id: &str| self.decisions.iter().rfind(|own| own.id == id);
        let touched = self.touched.drain(..);
        touched.map(|(id, old)| (old, now(&id))).collect()
    }

    /// Applies `edit` to the decision that `typed` names, and returns the result.
    pub fn change(
        &mut self,
        typed: &str,
        edit: impl FnOnce(&mut Decision) -> Result<()>,
    ) -> Result<Decision> {
        let old = self.find(typed)?;
        let mut new = old.clone();
        edit(&mut new)?;
        let tidy = if new.title == old.title {
            draft::checked
        } else {
            draft::completed
        };
        let new = tidy(new)?;
        self.amend(typed, |decision| *decision = new)
    }

    /// Without the limits: a file written by hand may be past them, and must still be able to retire.
    fn amend(&mut self, typed: &str, edit: impl FnOnce(&mut Decision)) -> Result<Decision> {
        let old = self.find(typed)?.clone();
        let mut new = old.clone();
        edit(&mut new);
        if new != old {
            new.file = self.in_this_checkout(&old.file);
            if let Some(own) = self.decisions.iter_mut().find(|own| own.id == old.id) {
                own.clone_from(&new);
            }
            self.touch(old);
        }
        Ok(new)
    }

    fn touch(&mut self, old: Decision) {
        if self.touched.iter().all(|(id, _)| *id != old.id) {
            self.touched.push((old.id.clone(), Some(old)));
        }
    }

    /// A linked worktree changes its own copy of a file that only the main checkout has.
    pub(super) fn in_this_checkout(&self, file: &Path) -> PathBuf {
        let borrowed = self.project.layer_of(file).filter(|own| own.is_borrowed());
        match borrowed
            .and_then(|own| own.folder.file_name())
            .zip(file.file_name())
        {
            Some((store, name)) => self
                .project
                .base_of(file)
                .join(store)
                .join(DECISIONS)
                .join(name),
            None => file.to_owned(),
        }
    }

    /// Puts a proposed decision into effect, or a superseded one back.
    pub fn accept(&mut self, typed: &str) -> Result<Decision> {
        let id = self.find(typed)?.id.clone();
        let accepted = self.amend(&id, |decision| {
            decision.status = Status::Active;
            (decision.superseded_by, decision.superseded_on) = (None, None);
        })?;
        self.unlink_successors(&id, None)?;
        Ok(accepted)
    }

    /// Retires a decision. With `by`, each of the two names the other.
    pub fn supersede(&mut self, typed: &str, by: Option<&str>) -> Result<Decision> {
        let id = self.find(typed)?.id.clone();
        let successor = by
            .map(|by| self.find(by))
            .transpose()?
            .map(|own| own.id.clone());
        if let Some(successor) = &successor {
            ensure!(*successor != id, "a decision cannot supersede itself");
            ensure!(
                !self.leads_to(successor, &id),
                "{successor} was itself superseded by {id}; to go back to it, run `precept decide:accept {successor}` first"
            );
            self.amend(successor, |decision| {
                if !decision.supersedes.contains(&id) {
                    decision.supersedes.push(id.clone());
                }
            })?;
            self.unlink_successors(&id, Some(successor))?;
        }
        self.amend(&id, |decision| {
            if decision.status != Status::Superseded {
                decision.superseded_on = Some(clock::today().to_string());
            }
            decision.status = Status::Superseded;
            decision.superseded_by = successor.or(decision.superseded_by.take());
        })
    }

    /// Deletes a decision, and joins the history on either side of it.
    pub fn remove(&mut self, typed: &str) -> Result<Decision> {
        let gone = self.find(typed)?.clone();
        let earlier = self.ids_where(|own| own.superseded_by.as_ref() == Some(&gone.id));
        ensure!(
            self.in_this_checkout(&gone.file) == gone.file,
            "{} is the main checkout's; remove it there, or retire it in this worktree with `precept decide:supersede {}`",
            gone.id,
            for_shell(&gone.id)
        );
        self.touch(gone.clone());
        self.decisions.retain(|own| own.id != gone.id);
        for id in &earlier {
            self.amend(id, |own| own.superseded_by.clone_from(&gone.superseded_by))?;
        }
        for id in self.ids_where(|own| own.supersedes.contains(&gone.id)) {
            self.amend(&id, |own| {
                own.supersedes.retain(|other| *other != gone.id);
                own.supersedes.extend(earlier.iter().cloned());
            })?;
        }
        Ok(gone)
    }

    fn unlink_successors(&mut self, id: &String, except: Option<&String>) -> Result<()> {
        for other in self.ids_where(|own| own.supersedes.contains(id) && Some(&own.id) != except) {
            self.amend(&other, |own| own.supersedes.retain(|earlier| earlier != id))?;
        }
        Ok(())
    }

    fn leads_to(&self, start: &str, end: &str) -> bool {
        let next = |id: &&str| {
            let decision = self.decisions.iter().find(|own| own.id == *id)?;
            decision
                .superseded_by
                .as_deref()
                .filter(|_| !decision.is_active())
        };
        // Files edited by hand may already form a ring.
        let mut chain = std::iter::successors(Some(start), next).take(self.decisions.len());
        chain.any(|id| id == end)
    }

    pub fn ids_where(&self, test: impl Fn(&Decision) -> bool) -> Vec<String> {
        let passing = self.decisions.iter().filter(|own| test(own));
        passing.map(|own| own.id.clone()).collect()
    }
}
