//! One piece of guidance, in the words that the model gets: facts about the project, not commands.

use serde::{Deserialize, Serialize};

use crate::state::events::{self, Event, Subject};
use crate::store::{Decision, Domain, Rule};
use crate::sys::{self, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Rule,
    Command,
    Decision,
    Domain,
    Archive,
    Digest,
}

impl Kind {
    pub const COUNT: usize = Self::Digest as usize + 1;

    pub fn subject(self) -> Subject {
        match self {
            Self::Rule => Subject::Rule,
            Self::Command => Subject::Command,
            Self::Decision => Subject::Decision,
            Self::Domain => Subject::Domain,
            Self::Archive => Subject::Archive,
            Self::Digest => Subject::Digest,
        }
    }

    pub fn name(self) -> &'static str {
        self.subject().name()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub kind: Kind,
    pub id: String,
}

impl Key {
    pub fn new(kind: Kind, id: impl Into<String>) -> Self {
        Self {
            kind,
            id: id.into(),
        }
    }

    pub fn event(&self, kind: events::Kind) -> Event<'static> {
        Event::new(kind, self.kind.subject(), &self.id)
    }
}

/// One reason for a match.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Cause {
    /// From the prompt or the call.
    pub word: String,
    /// What it matched, such as "keyword" or "related to auth".
    pub via: String,
}

impl Cause {
    pub fn new(word: &str, via: &str) -> Self {
        Self {
            word: word.to_owned(),
            via: via.to_owned(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Guidance {
    pub key: Key,
    pub text: String,
    /// A hash of the text, so that an edit makes it new. An excerpt has one for each of its
    /// sections, the best first.
    pub(super) versions: Vec<u64>,
    /// What is sent if this does not fit.
    pub(super) shorter: Option<Box<Guidance>>,
}

impl Guidance {
    pub fn new(key: Key, text: String) -> Self {
        Self {
            key,
            versions: vec![sys::hash(&text)],
            text,
            shorter: None,
        }
    }

    pub fn of_rule(rule: &Rule, with_why: bool) -> Self {
        let mut text = match &rule.tag {
            Some(tag) => format!("[{tag}] {}", rule.text),
            None => format!("- {}", rule.text),
        };
        if !rule.paths.is_empty() {
            text.push_str(&format!(" (in {})", rule.paths.join(", ")));
        }
        if with_why && !rule.why.is_empty() {
            text.push_str(&format!("\n  Why: {}", rule.why));
        }
        Self::new(Key::new(Kind::Rule, rule.label()), text)
    }

    /// `None` if its file is empty or cannot be read.
    pub fn of_domain(domain: &Domain) -> Option<Self> {
        let rules = domain.text().ok().filter(|rules| !rules.is_empty())?;
        let text = format!("{}:\n{}", heading_of(domain), rules.replace("\n\n", "\n"));
        Some(Self::new(Key::new(Kind::Domain, &domain.name), text))
    }

    pub fn of_decision(decision: &Decision) -> Self {
        let mut text = String::new();
        let record = decision
            .source_file()
            .filter(|file| !decision.reason.contains(file));
        for (label, value) in [
            ("Team decision", decision.title.clone()),
            ("Rejected", decision.rejected.join(", ")),
            ("Why", decision.reason.clone()),
            ("Constraints", decision.constraints.join("; ")),
            ("In", decision.paths.join(", ")),
            ("Record", record.unwrap_or_default().to_owned()),
        ] {
            if !value.is_empty() {
                let stop = if value.ends_with(['.', '!', '?', '。', '*']) {
                    ""
                } else {
                    "."
                };
                text.push_str(&format!("{label}: {value}{stop} "));
            }
        }
        text.pop();
        Self::new(Key::new(Kind::Decision, &decision.id), text)
    }

    pub fn of_command(name: &str, body: &str) -> Self {
        Self::new(
            Key::new(Kind::Command, name),
            format!("The user's *{name} stands for:\n{}", body.trim()),
        )
    }

    pub fn tokens(&self) -> usize {
        text::tokens(&self.text)
    }
}

pub(super) fn heading_of(domain: &Domain) -> String {
    let owner = if domain.layer.is_users() {
        "The user's"
    } else {
        "Project"
    };
    format!("{owner} rules ({})", domain.name)
}
