//! Guidance that the history calls for and the store lacks.

mod check;
mod corrections;
mod directive;
mod request;
mod topics;

use chrono::NaiveDate;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::corrections::Correction;
pub use self::topics::Topic;
use crate::agent::history::{History, Prompt};
use crate::remind::Catalog;
use crate::store::Store;

const MAX_EVIDENCE: usize = 3;
const MAX_CORRECTIONS: usize = 20;

#[derive(Serialize)]
pub struct Suggestions {
    pub prompts: usize,
    pub conversations: usize,
    pub older_prompts_left_out: bool,
    pub scripted_runs_left_out: usize,
    pub corrections: Vec<Correction>,
    pub topics: Vec<Topic>,
}

impl Suggestions {
    pub fn of(store: &Store, history: &History) -> Self {
        let corrections = corrections::all(store, history);
        let settled = corrections
            .iter()
            .flat_map(|own| own.rejected.iter().chain([&own.text]));
        let settled = Vec::from_iter(settled.map(String::as_str)).join("\n");
        Self {
            prompts: history.prompts.len(),
            conversations: history.conversations,
            older_prompts_left_out: history.truncated,
            scripted_runs_left_out: history.scripted_runs,
            topics: topics::topics(store, &Catalog::build(store), history, &settled),
            corrections,
        }
    }
}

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
