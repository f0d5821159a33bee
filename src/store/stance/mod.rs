//! What a decision chose and what it rejected. The ledger, the guard, the matcher and the log all
//! ask here, so that one sentence has one meaning.

mod grammar;
mod phrases;
mod statement;

pub use self::grammar::{content_words, is_name_like};
pub use self::statement::{Force, Refusal, Statement};
use super::Decision;

/// Bounds every comparison of two decisions.
const MAX_OPTIONS: usize = 100;

/// A decision's title, read together with what its file states outright.
#[derive(Debug)]
pub struct Stance<'a> {
    pub decision: &'a Decision,
    pub statement: Statement<'a>,
    /// The file's `chosen`, or else what the title names.
    pub choice: Option<&'a str>,
    /// The `rejected` list, then whatever the title turns down.
    pub rejected: Vec<Refusal<'a>>,
    /// The content words that it speaks for.
    pub favoured: Vec<String>,
}

impl<'a> Stance<'a> {
    pub fn of(decision: &'a Decision) -> Self {
        let listed = decision.rejected.iter().take(MAX_OPTIONS);
        let mut rejected: Vec<Refusal<'a>> = listed
            .map(|option| Refusal::new(without_remark(option), Force::Outright))
            .collect();
        let statement = Statement::rejecting(&decision.title, &rejected);
        let stated = decision.chosen.as_deref();
        let favoured: Vec<String> = statement
            .favoured()
            .chain(stated)
            .flat_map(content_words)
            .collect();
        rejected.extend(statement.refusals.iter().cloned());
        // "Use Redux Toolkit", rejecting "Redux", is no objection to the word itself.
        rejected.retain(|option| !option.is_among(&favoured));
        Self {
            decision,
            choice: stated.or_else(|| statement.choice()),
            statement,
            rejected,
            favoured,
        }
    }

    /// The options that the title rules out and the `rejected` list lacks.
    pub fn unlisted(&self) -> Vec<String> {
        let listed = Vec::from_iter(
            self.decision
                .rejected
                .iter()
                .flat_map(|own| content_words(own)),
        );
        let mut options = self.statement.rejected();
        options.retain(|own| content_words(own).all(|word| !listed.contains(&word)));
        options
    }

    /// Whether it speaks for `option`, as another decision's `rejected` words it.
    pub fn favours(&self, option: &str) -> bool {
        Refusal::new(without_remark(option), Force::Outright).is_among(&self.favoured)
    }
}

/// "Redux" of "Redux (too much boilerplate)".
pub fn without_remark(option: &str) -> &str {
    let cuts = [" (", " - ", " — ", " – ", ": ", " because "].map(|mark| option.find(mark));
    &option[..cuts.into_iter().flatten().min().unwrap_or(option.len())]
}
