//! What one sentence chooses, what for, and what it turns down.

use std::ops::Range;

use super::grammar::{Cue, Gap, Word, content_words, words_of};
use super::phrases::{PERMITTED, Phrase, Role, phrases_of};
use crate::store::ecosystem::Ecosystem;
use crate::sys::words::listed;

/// A longer phrase is an idea, which the title itself already tells.
const MAX_OPTION_WORDS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// "Invoices are not **editable**"
    Denied,
    /// "Move sessions from **Redis** to Postgres"
    InPart,
    /// "Use Zustand, not **Redux**"
    Outright,
}

#[derive(Debug, Clone)]
pub struct Refusal<'a> {
    pub text: &'a str,
    pub force: Force,
    /// See `content_words`.
    pub words: Vec<String>,
    /// With what limits it: "Redis for sessions".
    qualified: &'a str,
}

impl<'a> Refusal<'a> {
    pub(super) fn new(text: &'a str, force: Force) -> Self {
        Self {
            text,
            force,
            words: content_words(text).collect(),
            qualified: text,
        }
    }

    pub fn is_among(&self, words: &[String]) -> bool {
        self.words.iter().all(|word| words.contains(word))
    }
}

#[derive(Debug)]
pub struct Statement<'a> {
    text: &'a str,
    words: Vec<Word<'a>>,
    phrases: Vec<Phrase>,
    pub refusals: Vec<Refusal<'a>>,
}

impl<'a> Statement<'a> {
    pub fn of(text: &'a str) -> Self {
        Self::rejecting(text, &[])
    }

    /// `options` are known to be rejected, in whatever words the sentence mentions them.
    pub(super) fn rejecting(text: &'a str, options: &[Refusal<'_>]) -> Self {
        let words = words_of(text);
        let mut statement = Self {
            text,
            phrases: phrases_of(&words),
            words,
            refusals: Vec::new(),
        };
        let refused = statement.phrases.iter().filter(|own| own.role.refuses());
        statement.refusals = refused.map(|own| statement.refusal(own)).collect();
        options.iter().for_each(|option| statement.cut_out(option));
        statement
    }

    /// The phrase that names what was chosen.
    pub fn choice(&self) -> Option<&'a str> {
        let doubt = |phrase: &Phrase| {
            let has_name = self.words[phrase.words.clone()].iter().any(|w| w.is_name);
            let next = self.words.get(phrase.words.end);
            let is_subject = phrase.words.len() <= 1 + usize::from(has_name)
                && next.is_none_or(|next| {
                    next.gap != Gap::Space
                        || next
                            .cue
                            .is_some_and(|cue| cue != Cue::Place && cue != Cue::And)
                });
            let is_defined = next.is_some_and(|next| next.cue == Some(Cue::Copula));
            match phrase.role {
                Role::Picked => Some(0),
                // "in Go" says where the decision holds.
                Role::Place if Ecosystem::named(self.span(phrase.words.clone())).is_some() => None,
                Role::Means => Some(if has_name { 1 } else { 2 }),
                Role::Opening if is_subject && !is_defined => Some(3),
                Role::Place if has_name => Some(4),
                Role::Opening | Role::Plain if has_name || is_subject => Some(5),
                Role::Place => Some(6),
                _ => None,
            }
        };
        let rated = self
            .phrases
            .iter()
            .filter_map(|own| Some((doubt(own)?, own)));
        let (_, best) = rated.min_by_key(|(doubt, _)| *doubt)?;
        Some(self.span(best.words.clone()))
    }

    /// The whole of it, if it is a thing and no more: "the Jest library", "Use React Hook Form".
    pub fn only_phrase(&self) -> Option<&'a str> {
        let is_lead = |word: &Word<'_>| {
            matches!(word.cue, None | Some(Cue::Use | Cue::Filler)) && !listed("a an", &word.lower)
        };
        match &self.phrases[..] {
            [phrase] if self.words.iter().all(is_lead) => Some(self.span(phrase.words.clone())),
            _ => None,
        }
    }

    /// The options that it rules out, as a `rejected` list has them.
    pub fn rejected(&self) -> Vec<String> {
        let favoured: Vec<String> = self.favoured().flat_map(content_words).collect();
        // Beside a choice, "for state" is about the whole decision.
        let has_choice = self.choice().is_some();
        let options = self.refusals.iter().filter(|own| {
            own.force == Force::Outright
                && own.words.len() <= MAX_OPTION_WORDS
                && !own.is_among(&favoured)
        });
        options
            .map(|own| if has_choice { own.text } else { own.qualified }.replace('`', ""))
            .collect()
    }

    /// The words that it does not turn down.
    pub fn kept(&self) -> impl Iterator<Item = &'a str> {
        self.words_where(|role| !role.refuses()).map(|own| own.text)
    }

    /// The kept words that stand for things: those of the choice, and those written as names.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let chosen = self.choice().and_then(|own| own.split(' ').next());
        let kept = self.words_where(|role| !role.refuses());
        kept.filter(move |own| own.is_name || Some(own.text) == chosen)
            .map(|own| own.text)
    }

    /// The words after "for".
    pub fn purpose(&self) -> impl Iterator<Item = &'a str> {
        self.words_where(|role| role == Role::Purpose)
            .map(|own| own.text)
    }

    /// The kept words, but for those of the purpose.
    pub fn favoured(&self) -> impl Iterator<Item = &'a str> {
        self.words_where(|role| !role.refuses() && role != Role::Purpose)
            .map(|own| own.text)
    }

    /// The words that stand where a choice could.
    pub fn offered(&self) -> impl Iterator<Item = &'a str> {
        let count = |phrase: &Phrase| match phrase.role {
            Role::Picked | Role::Means | Role::Place => usize::MAX,
            Role::Opening => 1,
            _ => 0,
        };
        let phrases = self.phrases.iter();
        phrases
            .flat_map(move |own| self.words[own.words.clone()].iter().take(count(own)))
            .map(|own| own.text)
    }

    fn words_where(&self, test: fn(Role) -> bool) -> impl Iterator<Item = &Word<'a>> {
        let phrases = self.phrases.iter().filter(move |own| test(own.role));
        phrases.flat_map(|own| &self.words[own.words.clone()])
    }

    fn span(&self, words: Range<usize>) -> &'a str {
        &self.text[self.words[words.start].start..self.words[words.end - 1].end()]
    }

    fn refusal(&self, phrase: &Phrase) -> Refusal<'a> {
        let Range { start, end } = phrase.words;
        let rest = self.words[end..].iter();
        let rest = rest.take_while(|own| own.gap == Gap::Space && own.cue != Some(Cue::Reason));
        let rest: Vec<&Word<'_>> = rest.collect();
        let is_replaced = self.phrases.iter().any(|own| own.role == Role::Picked);
        let limit = rest
            .iter()
            .find(|own| own.cue != Some(Cue::Filler))
            .filter(|own| {
                matches!(
                    own.cue,
                    Some(Cue::Purpose | Cue::Place | Cue::Means | Cue::Over)
                )
            });
        // "No requests will be retried" is about what is done with them.
        let is_subject = rest
            .iter()
            .find(|own| own.cue != Some(Cue::Filler))
            .is_some_and(|own| own.cue == Some(Cue::Copula))
            && !rest.iter().any(|own| {
                own.cue == Some(Cue::Banned)
                    || own.cue == Some(Cue::Replace)
                    || listed(PERMITTED, &own.lower)
            });
        let force = match (phrase.role, limit) {
            (Role::Shunned, _) if is_subject => Force::Denied,
            (Role::Denied, _) => Force::Denied,
            (Role::Rejected, _) | (Role::Shunned, None) => Force::Outright,
            (Role::Shunned, Some(limit))
                if limit.lower != "from" && (is_replaced || self.words[start].is_name) =>
            {
                Force::Outright
            }
            _ => Force::InPart,
        };
        Refusal {
            qualified: self.span(start..end + limit.map_or(0, |_| rest.len())),
            ..Refusal::new(self.span(start..end), force)
        }
    }

    /// Takes a mention of `option` out of the phrases, unless it is part of a longer name, as
    /// "Redux" is in "Use Redux Toolkit".
    fn cut_out(&mut self, option: &Refusal<'_>) {
        let length = option.words.len();
        let mention = self.phrases.iter().enumerate().find_map(|(index, phrase)| {
            let Range { start, end } = phrase.words;
            let is_whole = |&at: &usize| {
                let after = self.words[at + length..end].first();
                let is_extended = after
                    .is_some_and(|own| own.is_name || phrase.role == Role::Picked)
                    || at > start && self.words[at - 1].is_name;
                let first = self.words[at].lower.as_bytes().first();
                first == option.words[0].as_bytes().first()
                    && !is_extended
                    && content_words(self.span(at..at + length)).eq(option.words.iter().cloned())
            };
            let mut starts = (start..end).filter(|at| length > 0 && at + length <= end);
            Some((index, starts.find(is_whole)?))
        });
        if let Some((index, at)) = mention {
            let Range { start, end } = self.phrases[index].words;
            let sides = [start..at, at + length..end].into_iter();
            let sides = sides.filter(|words| !words.is_empty()).map(|words| Phrase {
                role: Role::Plain,
                words,
            });
            self.phrases.splice(index..=index, sides);
        }
    }
}
