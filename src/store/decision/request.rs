//! The arguments of the commands that change decisions. The command line runs them, and the guard
//! tries them on a copy first.

use anyhow::Result;
use clap::{Args, Subcommand};

use super::{Changes, Decision, Details, Recorded, Status};
use crate::store::{Layer, Project};

#[derive(Args)]
pub struct Record {
    /// What was decided, in a sentence; with none, the decisions are listed
    #[arg(value_name = "TEXT")]
    pub text: Vec<String>,
    #[command(flatten)]
    pub details: Details,
    /// The decision that this one replaces
    #[arg(long, value_name = "ID", conflicts_with = "proposed")]
    pub supersedes: Option<String>,
    /// Keep it as a proposal, with no effect until it is accepted
    #[arg(long)]
    pub proposed: bool,
    /// Record it in your own store, for all your projects
    #[arg(short, long)]
    pub global: bool,
}

impl Record {
    pub fn layer(&self, project: &Project) -> Result<Layer> {
        if self.global {
            Layer::user()
        } else {
            Ok(project.writable_layer())
        }
    }

    pub fn draft(&self) -> Result<Decision> {
        let mut draft = Decision {
            title: self.text.join(" "),
            status: if self.proposed {
                Status::Proposed
            } else {
                Status::Active
            },
            ..Decision::default()
        };
        self.details.apply(&mut draft, false)?;
        Ok(draft)
    }

    pub fn apply(&self, changes: &mut Changes) -> Result<Recorded> {
        changes.record_in_place_of(self.draft()?, self.supersedes.as_deref())
    }
}

#[derive(Args)]
pub struct Edit {
    /// The decision's id, or the start of it
    pub id: String,
    /// New wording for the decision; its id stays
    #[arg(long, value_name = "TEXT", alias = "decision")]
    pub text: Option<String>,
    #[command(flatten)]
    pub details: Details,
    /// Add to the lists instead of replacing them
    #[arg(long)]
    pub add: bool,
}

impl Edit {
    pub fn apply(&self, changes: &mut Changes) -> Result<Decision> {
        changes.change(&self.id, |decision| {
            if let Some(text) = &self.text {
                decision.title.clone_from(text);
            }
            self.details.apply(decision, self.add)
        })
    }
}

#[derive(Args)]
pub struct Accept {
    /// Each decision's id, or the start of it
    #[arg(
        value_name = "ID",
        required_unless_present = "all",
        conflicts_with = "all"
    )]
    ids: Vec<String>,
    /// Every proposed decision
    #[arg(long)]
    all: bool,
}

impl Accept {
    pub fn apply(&self, changes: &mut Changes) -> Result<Vec<Decision>> {
        let proposed = changes.ids_where(|own| self.all && own.status == Status::Proposed);
        let ids = proposed.iter().chain(&self.ids);
        ids.map(|id| changes.accept(id)).collect()
    }
}

#[derive(Args)]
pub struct Supersede {
    /// The id of the decision to retire, or the start of it
    pub id: String,
    /// The decision that replaces it
    #[arg(long, value_name = "ID")]
    pub by: Option<String>,
}

#[derive(Args)]
pub struct Remove {
    /// The decision's id, or the start of it
    pub id: String,
}

#[derive(Subcommand)]
pub enum Request {
    Decide(Box<Record>),
    #[command(name = "decide:edit")]
    Edit(Box<Edit>),
    #[command(name = "decide:accept")]
    Accept(Accept),
    #[command(name = "decide:supersede")]
    Supersede(Supersede),
    #[command(name = "decide:remove")]
    Remove(Remove),
}

impl Request {
    /// `None` if `words`, which start with the program, are another command or would be refused.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        crate::sys::arguments::subcommand(words)
    }

    pub fn layer(&self, project: &Project) -> Result<Layer> {
        match self {
            Self::Decide(record) => record.layer(project),
            _ => Ok(project.writable_layer()),
        }
    }

    pub fn apply(&self, changes: &mut Changes) -> Result<()> {
        match self {
            Self::Decide(record) => record.apply(changes).map(drop),
            Self::Edit(edit) => edit.apply(changes).map(drop),
            Self::Accept(accept) => accept.apply(changes).map(drop),
            Self::Supersede(own) => changes.supersede(&own.id, own.by.as_deref()).map(drop),
            Self::Remove(own) => changes.remove(&own.id).map(drop),
        }
    }
}
