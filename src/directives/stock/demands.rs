//! Whether a file asks for something that a rule from elsewhere forbids.

use super::commands::disapproves;
use super::wording::{mentions, split_outside_brackets};
use crate::directives::sentence::shape_of;
use crate::directives::{Document, Sentence};
use crate::shell::Phrase;
use crate::store::Rule;
use crate::store::rule::Key;

/// The first line that shows, with approval, a command or flag that the rule forbids, or tells the
/// agent to use code that it does.
pub fn line_against(document: &Document, rule: &Rule) -> Option<usize> {
    let phrases =
        |commands: Vec<String>| Vec::from_iter(commands.iter().map(|own| Phrase::new(own)));
    let (forbidden, excepted) = (
        phrases(rule.values(Key::Forbid)),
        phrases(rule.values(Key::Except)),
    );
    let is_forbidden = |code: &str| {
        let is_run = |phrase: &Phrase| phrase.may_be_in(code) && phrase.is_in(code);
        let is_flag = |phrase: &Phrase| {
            code.starts_with("--") && phrase.typed.split(' ').any(|word| word == code)
        };
        rule.matching.is_empty()
            && forbidden.iter().any(|own| is_run(own) || is_flag(own))
            && !excepted.iter().any(is_run)
    };
    let is_approved_above = |sentence: &Sentence| {
        !document
            .above(sentence)
            .take(1)
            .any(|own| disapproves(&own.shape))
    };
    let asks = |sentence: &&Sentence| {
        let clauses = split_outside_brackets(&sentence.shape);
        let mut approved = clauses
            .into_iter()
            .take_while(|clause| !disapproves(clause));
        let is_against = |clause: &str| {
            let is_order = mentions(clause, "use|always|must|prefer|with");
            let mut patterns = rule
                .checks
                .iter()
                .filter(|check| matches!(check.key(), Key::ForbidText | Key::ForbidCode));
            let code: Vec<&str> = sentence
                .code_in(clause)
                .filter(|code| is_order || !code.starts_with('-'))
                .collect();
            code.iter().any(|code| is_forbidden(code))
                || is_order
                    && patterns.any(|check| {
                        code.iter()
                            .any(|code| check.pattern().is_some_and(|own| own.is_match(code)))
                    })
        };
        approved.any(is_against) && is_approved_above(sentence)
    };
    let in_prose = document
        .sentences
        .iter()
        .find(asks)
        .map(|sentence| sentence.line);
    let in_block = |(place, passage)| {
        let lead = document.outline.enclosing(place).next();
        let lead = lead.and_then(|lead| document.sentences_of(lead).last());
        let lines = document.shell_lines(passage);
        let line = lines
            .iter()
            .find(|line| is_forbidden(line.command) && !disapproves(&shape_of(line.comment)))?;
        let offset = crate::sys::text::span_of(document.text, line.command).start;
        lead.is_none_or(|lead| !disapproves(&lead.shape))
            .then(|| crate::sys::text::line_at(document.text, offset))
    };
    in_prose.or_else(|| {
        document
            .outline
            .passages
            .iter()
            .enumerate()
            .find_map(in_block)
    })
}
