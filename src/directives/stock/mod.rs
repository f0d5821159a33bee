//! The stock forms. Each must account for its whole clause, so that a condition or a scope which it
//! does not know leaves the sentence alone.

mod bans;
mod code;
mod commands;
mod demands;
mod gates;
mod git;
mod messages;
mod wording;

use self::commands::Commands;
pub use self::demands::line_against;
pub use self::wording::is_directive;
use self::wording::{Clause, clauses};
use super::{Checks, Document, Sentence, Surroundings};

/// One sentence, and all that it is read against.
#[derive(Clone, Copy)]
struct Reading<'a> {
    document: &'a Document<'a>,
    sentence: &'a Sentence,
    surroundings: Surroundings<'a>,
    commands: &'a Commands,
}

pub fn read<'d>(document: &'d Document, surroundings: Surroundings) -> Vec<(&'d Sentence, Checks)> {
    let commands = Commands::of(document);
    let mut found = Vec::new();
    for sentence in &document.sentences {
        let reading = Reading {
            document,
            sentence,
            surroundings,
            commands: &commands,
        };
        let mut own = Vec::from_iter(gates::read(reading));
        if sentence.commands.is_empty() {
            for clause in clauses(document, sentence) {
                own.extend(read_clause(reading, &clause));
            }
        }
        if !own.is_empty() && !wording::is_doubtful_place(document, sentence) {
            found.extend(own.into_iter().map(|checks| (sentence, checks)));
        }
    }
    messages::drop_contradictions(&mut found);
    found
}

fn read_clause(reading: Reading, clause: &Clause) -> Vec<Checks> {
    let mut found = messages::read(reading, clause);
    if clause.is_unconditional {
        found.extend(git::read(reading, clause));
        found.extend(bans::read(reading, clause));
    }
    found
}
