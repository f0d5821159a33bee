//! The sentences of an instruction file that tell the agent what to do, and the checks that the
//! plainest of them ask for.

mod sentence;
mod stock;

use std::path::Path;

pub use self::sentence::{Document, Sentence};
use crate::store::rule::{Key, Rule, Source};

/// What the words of a file are read against.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The folder from which the file's paths count.
    pub folder: &'a Path,
    /// Whether a name in lower case is that of a well-known library.
    pub is_library: fn(&str) -> bool,
}

/// The keys and values of one rule.
type Checks = Vec<(Key, String)>;

impl Document<'_> {
    /// Whether a sentence directs the agent. This errs towards yes: a model sorts them.
    pub fn is_directive(&self, sentence: &Sentence) -> bool {
        stock::is_directive(self, sentence)
    }

    /// The line that asks for something which `rule` forbids.
    pub fn line_against(&self, rule: &Rule) -> Option<usize> {
        stock::line_against(self, rule)
    }

    /// A rule for each directive in a stock form. `name` is the file's, as people should see it.
    pub fn rules(&self, name: &str, surroundings: Surroundings) -> Vec<Rule> {
        let mut rules: Vec<Rule> = Vec::new();
        for (sentence, checks) in stock::read(self, surroundings) {
            let mut rule = Rule {
                text: sentence.text.clone(),
                source: Some(Source::at(name, sentence.line, &sentence.text)),
                line: sentence.line,
                ..Rule::default()
            };
            let mut checks = checks.iter();
            if checks.all(|(key, value)| rule.set(*key, value, 0).is_ok()) {
                rules.push(rule);
            }
        }
        rules
    }
}
