//! Guidance that the history calls for and the store lacks.

mod corrections;
mod directive;
mod topics;

use chrono::NaiveDate;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::corrections::{Correction, Proposal, corrections};
pub use self::topics::{Topic, topics};
use crate::agent::history::Prompt;

const MAX_EVIDENCE: usize = 3;

#[derive(Debug, Clone, Serialize)]
pub struct Quote {
    pub date: Option<NaiveDate>,
    /// A whole sentence.
    pub text: String,
}

/// How often something was typed, and some of the times.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Evidence {
    pub prompts: usize,
    pub conversations: usize,
    #[serde(rename = "evidence")]
    pub quotes: Vec<Quote>,
}

impl Evidence {
    pub fn of<'a>(sentences: impl IntoIterator<Item = (&'a Prompt, &'a str)>) -> Self {
        let (mut prompts, mut conversations) = (FxHashSet::default(), FxHashSet::default());
        let mut quotes: Vec<Quote> = Vec::new();
        for (prompt, sentence) in sentences {
            prompts.insert(std::ptr::from_ref(prompt));
            conversations.insert(prompt.conversation);
            if quotes.len() < MAX_EVIDENCE && quotes.iter().all(|quote| quote.text != sentence) {
                quotes.push(Quote {
                    date: prompt.date,
                    text: sentence.to_owned(),
                });
            }
        }
        Self {
            prompts: prompts.len(),
            conversations: conversations.len(),
            quotes,
        }
    }
}
