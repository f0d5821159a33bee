//! Whether a sentence tells the model how things are done here, and what it is for and against.

use std::collections::BTreeMap;

use crate::remind::{lexicon, words};
use crate::store::Decision;
use crate::store::stance::Stance;

/// What a correction opens with. Each must be followed by punctuation or by one of `AFTER_OPENER`,
/// since the "no" of "no console.log in src" is the whole point.
const OPENERS: [&str; 16] = [
    "no",
    "nope",
    "wrong",
    "again",
    "stop",
    "wait",
    "actually",
    "remember",
    "ugh",
    "please",
    "i told you",
    "i said",
    "i already said",
    "as i said",
    "like i said",
    "for the last time",
];
const AFTER_OPENER: [&str; 10] = [
    "we ",
    "use ",
    "don't ",
    "dont ",
    "do not ",
    "never ",
    "always ",
    "to use ",
    "to always ",
    "to never ",
];
const COMMANDS: [&str; 11] = [
    "don't ",
    "dont ",
    "do not ",
    "never ",
    "always ",
    "stop ",
    "avoid ",
    "prefer ",
    "only use ",
    "remember to ",
    "no more ",
];
const CUSTOMS: [&str; 22] = [
    " we use ",
    " we're using ",
    " we are using ",
    " we don't ",
    " we dont ",
    " we do not ",
    " we never ",
    " we always ",
    " we only ",
    " we prefer ",
    " project uses ",
    " repo uses ",
    " i told you ",
    " i said ",
    " from now on ",
    " you keep ",
    " should always ",
    " should never ",
    " must always ",
    " must never ",
    " never use ",
    " don't use ",
];
const BANS: [&str; 6] = [
    " don't use ",
    " dont use ",
    " not use ",
    " never use ",
    " stop using ",
    " no use ",
];
const CONTRASTS: [&str; 4] = [" not ", " instead ", " rather than ", " here "];
/// What is said of the moment, and sets no custom.
const PASSING: [&str; 11] = [
    " don't know ",
    " don't worry ",
    " don't bother ",
    " never mind ",
    " don't think ",
    " don't understand ",
    " for now ",
    " this time ",
    " yet ",
    " don't have ",
    " don't need ",
];
/// Words of the scolding rather than of its subject.
const TONE: [&str; 14] = [
    "told", "said", "rememb", "repo", "project", "pleas", "alway", "never", "stop", "instead",
    "prefer", "avoid", "keep", "redact",
];

#[derive(Debug, Clone)]
pub struct Directive {
    /// The sentence without its "no, ".
    pub statement: String,
    /// Each stem, and whether the sentence is for it.
    pub sides: BTreeMap<String, bool>,
    pub rejected: Vec<String>,
    /// It picks a tool or a library, rather than a way of working.
    pub is_choice: bool,
}

impl Directive {
    /// If the user asked for it to be remembered, it `is_meant` as one and needs no "no, ".
    pub fn of(sentence: &str, is_meant: bool) -> Option<Self> {
        let sentence = sentence.replace('’', "'");
        let statement = without_openers(&sentence);
        let lower = statement.to_lowercase();
        let has = |phrases: &[&str]| has_any(statement, phrases);
        let opened =
            statement.len() < sentence.len() && !sentence.to_lowercase().starts_with("please");
        let directs = COMMANDS.iter().any(|command| lower.starts_with(command))
            || has(&CUSTOMS)
            || lower.starts_with("use ") && has(&CONTRASTS)
            || (opened || is_meant)
                && (has(&[" use ", " not ", " instead "]) || lower.starts_with("no "));
        if !directs || has(&PASSING) || sentence.ends_with('?') {
            return None;
        }
        Self::stated(statement)
    }

    /// Of a sentence that is known to be one.
    pub fn stated(statement: &str) -> Option<Self> {
        let has = |phrases: &[&str]| has_any(statement, phrases);
        let decision = Decision {
            title: statement.to_owned(),
            ..Decision::default()
        };
        let rejected: Vec<String> = Stance::of(&decision)
            .rejected
            .iter()
            .map(|option| trimmed(option.text))
            .filter(|own| !own.is_empty())
            .collect();
        let stems = |text: &str| {
            let stems = words::content_words(text).into_iter().map(|word| word.stem);
            stems
                .filter(|stem| !TONE.contains(&stem.as_str()))
                .collect::<Vec<String>>()
        };
        let against = stems(&rejected.join(" "));
        let mut sides: BTreeMap<String, bool> = stems(statement)
            .into_iter()
            .map(|stem| (stem.clone(), !against.contains(&stem)))
            .collect();
        // In backticks, even `any` is a subject.
        if let Some(code) = statement.split('`').nth(1).filter(|_| sides.is_empty()) {
            sides.insert(code.to_lowercase(), !has(&BANS));
        }
        let names_tool = has(&[" use ", " uses ", " using ", " prefer "]);
        let telling = sides.len() > 1
            || sides
                .keys()
                .any(|stem| names_tool || lexicon::rarity(stem) > lexicon::EVERYDAY);
        telling.then(|| Self {
            statement: capitalised(statement),
            is_choice: names_tool && sides.values().any(|is_for| *is_for) && !has(&BANS),
            sides,
            rejected,
        })
    }

    /// Whether the two say the same. Two that take opposite sides on anything never do.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let weight = |sides: &BTreeMap<String, bool>| {
            sides.keys().map(|stem| lexicon::rarity(stem)).sum::<f32>()
        };
        let mut shared = 0.0;
        for (stem, side) in &self.sides {
            match other.sides.get(stem) {
                Some(theirs) if theirs != side => return false,
                Some(_) => shared += lexicon::rarity(stem),
                None => {}
            }
        }
        let (own, theirs) = (weight(&self.sides), weight(&other.sides));
        // "never push to main" and "always rebase on main" share a word but not their thrust.
        let needed = if self.is_negative() == other.is_negative() {
            0.6
        } else {
            0.99
        };
        shared >= needed * own.min(theirs) && shared >= 0.3 * own.max(theirs)
    }

    pub fn is_negative(&self) -> bool {
        !self.rejected.is_empty() && !self.is_choice
    }
}

fn has_any(statement: &str, phrases: &[&str]) -> bool {
    let words = statement
        .to_lowercase()
        .replace([',', '.', '!', '(', ')', ';', ':'], " ");
    let spaced = format!(" {words} ");
    phrases.iter().any(|phrase| spaced.contains(phrase))
}

fn without_openers(mut sentence: &str) -> &str {
    let strip = |sentence: &'_ str| {
        OPENERS.iter().find_map(|opener| {
            let rest = sentence
                .get(..opener.len())
                .filter(|start| start.eq_ignore_ascii_case(opener))
                .map(|_| &sentence[opener.len()..])?;
            let after = rest.trim_start_matches([' ', ',', ':', ';', '!', '.', '-', '—']);
            let gap = &rest[..rest.len() - after.len()];
            let leads_on = AFTER_OPENER.iter().any(|next| {
                after
                    .get(..next.len())
                    .is_some_and(|own| own.eq_ignore_ascii_case(next))
            });
            let set_apart =
                gap.contains([',', ';', '!', '-', '—']) || gap == ": " && *opener != "no";
            let ends =
                gap.ends_with(' ') && (set_apart || leads_on && !after.starts_with("use of"));
            ends.then_some(
                sentence.len()
                    - after
                        .strip_prefix("to ")
                        .filter(|_| leads_on)
                        .unwrap_or(after)
                        .len(),
            )
        })
    };
    while let Some(length) = strip(sentence) {
        sentence = &sentence[length..];
    }
    sentence
}

/// "npm" of "npm here".
fn trimmed(option: &str) -> String {
    let is_content = |word: &&str| !words::content_words(word).is_empty();
    option
        .split(' ')
        .skip_while(|word| !is_content(word))
        .take_while(is_content)
        .collect::<Vec<_>>()
        .join(" ")
}

fn capitalised(statement: &str) -> String {
    let first = statement.split(' ').next().unwrap_or_default();
    // "pnpm, not npm" opens with a name, whose case is its own.
    match statement.get(..1) {
        Some(letter)
            if words::content_words(first)
                .iter()
                .all(|word| lexicon::rarity(&word.stem) < lexicon::RARE) =>
        {
            letter.to_uppercase() + &statement[1..]
        }
        _ => statement.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opener_goes_but_a_negation_stays() {
        for (sentence, statement) in [
            ("no, we use pnpm here", "We use pnpm here"),
            ("No we use pnpm", "We use pnpm"),
            ("again, no console.log in src", "No console.log in src"),
            ("I told you to use uv", "Use uv"),
            ("stop using moment", "Stop using moment"),
            ("please don’t push to main", "Don't push to main"),
            ("no, no use of eval", "No use of eval"),
        ] {
            assert_eq!(
                Directive::of(sentence, false).expect(sentence).statement,
                statement
            );
        }
    }

    #[test]
    fn requests_questions_and_passing_remarks_are_not_directives() {
        for sentence in [
            "add a pnpm workspace",
            "should we use pnpm?",
            "never mind the linter",
            "don't commit yet",
            "no, thanks",
            "don't do that",
            "the worker never starts",
        ] {
            assert!(Directive::of(sentence, false).is_none(), "{sentence}");
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(7),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_statement_is_always_the_end_of_its_sentence(sentence in "((no|stop|use|never|we|to|npm|İ|é|\\PC)[ ,:—]{1,2}){0,8}") {
            if let Some(directive) = Directive::of(&sentence, false) {
                let rest: String = directive.statement.chars().skip(1).collect();
                proptest::prop_assert!(sentence.replace('’', "'").ends_with(&rest));
            }
        }
    }

    #[test]
    fn rewordings_agree_and_opposites_do_not() {
        let agree = |one, other| {
            Directive::of(one, false)
                .unwrap()
                .agrees_with(&Directive::of(other, false).unwrap())
        };
        assert!(agree("no, we use pnpm here", "use pnpm, not npm"));
        assert!(agree("stop using npm", "use pnpm instead of npm"));
        assert!(agree("don't push to main", "never push directly to main!"));
        assert!(!agree("always use npm", "never use npm"));
        assert!(!agree("use tabs, not spaces", "use spaces, not tabs"));
        assert!(!agree("always squash commits", "never squash commits"));
    }
}
