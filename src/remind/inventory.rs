//! Everything in the store that can reach the model, with its cost and its occasion.

use serde::Serialize;

use super::catalog::Catalog;
use super::guidance::{Guidance, Kind};
use super::{archive, digest, triggers};
use crate::state::State;
use crate::store::rule::Remind;
use crate::store::{Domain, Part, Store};
use crate::sys::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Occasion {
    EveryPrompt,
    SessionStart,
    /// When its topic, path or branch comes up.
    OnTopic,
    /// When a prompt has `*name`.
    OnRequest,
    /// The settings switch it off, it is for another branch, or its file is unusable.
    Never,
}

impl Occasion {
    pub fn label(self) -> &'static str {
        match self {
            Self::EveryPrompt => "every prompt",
            Self::SessionStart => "session start",
            Self::OnTopic => "on topic",
            Self::OnRequest => "on request",
            Self::Never => "not sent",
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Listed {
    pub kind: Kind,
    pub id: String,
    pub summary: String,
    pub tokens: usize,
    pub sent: Occasion,
    /// Its keywords, tags, globs and branches.
    pub triggers: Vec<String>,
    pub file: Option<String>,
}

impl Listed {
    fn new(guidance: Guidance, summary: &str, sent: Occasion) -> Self {
        let (tokens, summary) = (guidance.tokens(), summary.to_owned());
        Self {
            kind: guidance.key.kind,
            id: guidance.key.id,
            summary,
            tokens,
            sent,
            triggers: Vec::new(),
            file: None,
        }
    }
}

pub fn inventory(store: &Store, state: &State) -> Vec<Listed> {
    let file = |path: &std::path::Path| Some(store.project.display(path));
    let mut all: Vec<Listed> = Vec::new();
    let branch = store.project.branch();
    for rule in store.rules() {
        let sent = match rule.reminding() {
            _ if !rule.covers_branch(|| branch.clone()) => Occasion::Never,
            Remind::Always => Occasion::EveryPrompt,
            Remind::Paths => Occasion::OnTopic,
            Remind::Never => Occasion::Never,
        };
        let triggers = [rule.paths.clone(), rule.branches.clone()].concat();
        all.push(Listed {
            triggers,
            file: file(&rule.file),
            ..Listed::new(Guidance::of_rule(rule, false), &rule.text, sent)
        });
    }
    all.extend(
        store
            .domains()
            .iter()
            .map(|domain| listed_domain(store, domain)),
    );
    for decision in store.active_decisions() {
        let triggers = [
            decision.tags.clone(),
            decision.aliases.clone(),
            decision.paths.clone(),
        ]
        .concat();
        let listed = Listed::new(
            Guidance::of_decision(decision),
            &decision.title,
            Occasion::OnTopic,
        );
        all.push(Listed {
            triggers,
            file: file(&decision.file),
            ..listed
        });
    }
    if store.active_decisions().next().is_some() {
        let digest = digest::digest(state, &Catalog::load(store, state), |_| true);
        all.extend(digest.map(|digest| {
            Listed::new(
                digest,
                "The titles of the active decisions",
                Occasion::SessionStart,
            )
        }));
    }
    for command in store.commands() {
        let body = text::read(&command.file).ok().flatten();
        let sent = if body.is_some() {
            Occasion::OnRequest
        } else {
            Occasion::Never
        };
        let body = body.unwrap_or_default();
        let listed = Listed::new(
            Guidance::of_command(&command.name, &body),
            first_line(&body),
            sent,
        );
        all.push(Listed {
            triggers: vec![format!("*{}", command.name)],
            file: file(&command.file),
            ..listed
        });
    }
    for archive::Entry {
        guidance,
        archived: entry,
    } in archive::entries(&store.project).0
    {
        let listed = Listed::new(guidance, &entry.text, Occasion::OnTopic);
        all.push(Listed {
            triggers: vec![entry.tag],
            file: Some(entry.file),
            ..listed
        });
    }
    if !store.settings.enables(Part::Remind) {
        all.iter_mut()
            .for_each(|listed| listed.sent = Occasion::Never);
    }
    all
}

fn listed_domain(store: &Store, domain: &Domain) -> Listed {
    let guidance = Guidance::of_domain(domain);
    let sent =
        match guidance.is_some() && triggers::sendable(store).any(|own| own.name == domain.name) {
            false => Occasion::Never,
            true if domain.is_standing() => Occasion::EveryPrompt,
            true => Occasion::OnTopic,
        };
    let summary = if domain.description.is_empty() {
        first_line(domain.text().unwrap_or_default())
    } else {
        &domain.description
    };
    let trigger = &domain.trigger;
    Listed {
        kind: Kind::Domain,
        id: domain.name.clone(),
        summary: summary.to_owned(),
        tokens: guidance.map_or(0, |guidance| guidance.tokens()),
        sent,
        triggers: [
            trigger.keywords.clone(),
            trigger.paths.clone(),
            trigger.branches.clone(),
        ]
        .concat(),
        file: domain.file().ok().map(|file| store.project.display(&file)),
    }
}

fn first_line(text: &str) -> &str {
    text.trim_start_matches(['#', '-', ' ', '\n'])
        .lines()
        .next()
        .unwrap_or_default()
}
