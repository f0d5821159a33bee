//! Cuts a sentence into phrases, and gives each its role by the cues before it.

use std::ops::Range;

use super::grammar::{Cue, Gap, Word};
use crate::sys::words::listed;

/// "Use gRPC over HTTP/2" prefers nothing to these.
const TRANSPORTS: &str = "http https tcp udp tls ssh stdio websocket";

/// After "is not", these ban the subject.
pub const PERMITTED: &str = "allowed permitted used";

/// What the words before a phrase make of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The start of a clause, where a verb may stand as well as a name.
    Opening,
    Picked,
    Means,
    Place,
    Plain,
    Purpose,
    Denied,
    /// After a word such as "no" or "avoid", which may or may not be about a thing.
    Shunned,
    Left,
    Rejected,
}

impl Role {
    pub fn refuses(self) -> bool {
        matches!(
            self,
            Self::Denied | Self::Shunned | Self::Left | Self::Rejected
        )
    }
}

/// A run of content words.
#[derive(Debug)]
pub struct Phrase {
    pub role: Role,
    pub words: Range<usize>,
}

pub fn phrases_of(words: &[Word<'_>]) -> Vec<Phrase> {
    let mut phrases: Vec<Phrase> = Vec::new();
    let (mut role, mut clause) = (Role::Opening, 0);
    // No content word has come since the last cue that set the role.
    let mut is_awaited = true;
    for (at, word) in words.iter().enumerate() {
        let ends_refusal =
            word.gap == Gap::Comma && role.refuses() && !continues_list(&words[at..]);
        if matches!(word.gap, Gap::Stop | Gap::Colon) && !(role.refuses() && is_awaited)
            || ends_refusal
        {
            let is_answer = word.gap == Gap::Colon;
            role = if is_answer {
                Role::Means
            } else {
                Role::Opening
            };
            (clause, is_awaited) = (at, true);
        }
        let Some(cue) = word.cue else {
            match phrases.last_mut() {
                Some(last) if last.words.end == at && word.gap == Gap::Space => last.words.end += 1,
                _ => {
                    let is_listed = is_awaited || word.gap == Gap::Comma;
                    role = match role {
                        Role::Opening if !is_awaited => Role::Plain,
                        _ if role.refuses() && !is_listed => Role::Purpose,
                        _ => role,
                    };
                    let words = at..at + 1;
                    phrases.push(Phrase { role, words });
                }
            }
            if bans_what_came_before(words, at) {
                phrases.pop();
                reject_subject(&mut phrases, clause);
            }
            is_awaited = false;
            continue;
        };
        if bans_what_came_before(words, at) {
            reject_subject(&mut phrases, clause);
        }
        let context = Context {
            clause: &words[clause..at],
            word,
            rest: &words[at + 1..],
        };
        let is_open = role.refuses() && is_awaited && word.gap == Gap::Space;
        if let Some(next) = context.role_after(cue, role, is_open) {
            (role, is_awaited) = (next, true);
        }
    }
    phrases
}

/// "not Jest, Mocha or Ava" goes on after its comma, and "No Redux, Zustand only" does not.
fn continues_list(rest: &[Word<'_>]) -> bool {
    let mut cues = rest.iter().filter_map(|word| word.cue);
    cues.find(|cue| *cue != Cue::Filler) == Some(Cue::And)
}

/// "Redux is banned", "Redux must not be used" and "Redux replaced by Zustand".
fn bans_what_came_before(words: &[Word<'_>], at: usize) -> bool {
    let said = |back: usize| at.checked_sub(back).and_then(|at| words[at].cue);
    match words[at].cue {
        Some(Cue::Banned) => said(1) == Some(Cue::Copula),
        Some(_) => listed("by with", &words[at].lower) && said(1) == Some(Cue::Replace),
        None => {
            listed(PERMITTED, &words[at].lower)
                && (1..=3).any(|back| matches!(said(back), Some(Cue::Not | Cue::No)))
        }
    }
}

fn reject_subject(phrases: &mut [Phrase], clause: usize) {
    let own = phrases.iter_mut().filter(|own| own.words.start >= clause);
    own.filter(|own| matches!(own.role, Role::Opening | Role::Plain))
        .for_each(|own| own.role = Role::Shunned);
}

/// A cue among the words around it.
struct Context<'w> {
    /// The words of its clause before it.
    clause: &'w [Word<'w>],
    word: &'w Word<'w>,
    rest: &'w [Word<'w>],
}

impl Context<'_> {
    /// The role of what follows, if the cue starts something. `is_open` says that a refusal has
    /// begun and has named nothing yet.
    fn role_after(&self, cue: Cue, role: Role, is_open: bool) -> Option<Role> {
        let has = |cue: Cue| self.clause.iter().any(|own| own.cue == Some(cue));
        let previous = self.clause.last().and_then(|own| own.cue);
        let content = self.clause.iter().filter(|own| own.cue.is_none()).count();
        let opens = content == 0 || self.word.gap == Gap::Comma || previous == Some(Cue::And);
        let next = self.rest.first();
        let names_next = self.rest.len() == 1 || next.is_some_and(|own| own.is_name);
        let word = self.word.lower.as_str();
        // "Do not switch to Vitest", "instead of moving to Vite"
        let mut before_move = self
            .clause
            .iter()
            .take_while(|own| own.cue != Some(Cue::Move));
        let stays = has(Cue::Move)
            && before_move.any(|own| matches!(own.cue, Some(Cue::Not | Cue::Contrast)));
        Some(match cue {
            Cue::Place if stays && listed("to from off", word) => Role::Purpose,
            Cue::Add => Role::Shunned,
            Cue::Use if is_open => Role::Rejected,
            Cue::Use | Cue::Prefer => Role::Picked,
            // "Never remove lodash"
            Cue::Ban | Cue::Replace if is_open && role == Role::Denied => Role::Purpose,
            Cue::Not | Cue::No if is_open && role != Role::Denied => role,
            Cue::Not => {
                let contrasts = (content > 0 && opens
                    || self.clause.is_empty() && word == "not" && names_next
                    || self.word.gap == Gap::Comma
                    || self.clause.last().is_some_and(|own| own.lower == "but"))
                    && (word == "not" || names_next)
                    && next.is_none_or(|own| !listed("just only", &own.lower));
                if contrasts {
                    Role::Rejected
                } else {
                    Role::Denied
                }
            }
            Cue::No | Cue::Ban if opens => Role::Shunned,
            Cue::No | Cue::Ban => Role::Denied,
            Cue::Replace => Role::Shunned,
            Cue::Contrast if word == "than" && self.clause.last()?.lower != "rather" => {
                Role::Denied
            }
            Cue::Contrast if listed("than opposed", word) || next?.lower == "of" => Role::Rejected,
            Cue::Over => {
                let carrier = next?.lower.split(['/', '2']).next()?.trim_end_matches('s');
                let is_carried = TRANSPORTS
                    .split(' ')
                    .any(|own| own.trim_end_matches('s') == carrier);
                let is_amount = next?.lower.starts_with(|own: char| own.is_ascii_digit());
                let compares = has(Cue::Prefer)
                    || (has(Cue::Use) || content == 1) && !is_carried && !is_amount;
                if compares {
                    Role::Rejected
                } else {
                    Role::Place
                }
            }
            Cue::Purpose if word == "of" && (is_open || previous == Some(Cue::Prefer)) => {
                return None;
            }
            Cue::Purpose if word == "of" && previous == Some(Cue::Use) => return None,
            Cue::Purpose | Cue::Reason => Role::Purpose,
            Cue::Place
                if word == "to"
                    && content > 0
                    && names_next
                    && self.clause.iter().any(|own| own.lower == "prefer") =>
            {
                Role::Rejected
            }
            Cue::Place if listed("from off", word) && has(Cue::Move) => {
                let is_whole = previous == Some(Cue::Move) || role == Role::Picked;
                let has_object = self
                    .clause
                    .windows(2)
                    .any(|pair| pair[0].cue == Some(Cue::Move) && pair[1].cue.is_none());
                if is_whole && !has_object {
                    Role::Rejected
                } else {
                    Role::Left
                }
            }
            Cue::Place | Cue::Means
                if listed("to with by", word) && (has(Cue::Move) || has(Cue::Replace)) =>
            {
                Role::Picked
            }
            Cue::Place | Cue::Means if role.refuses() && !is_open && word != "but" => Role::Purpose,
            Cue::Place if word == "to" && is_open => return None,
            Cue::Place | Cue::Means if role == Role::Purpose && has(Cue::Not) => role,
            Cue::Means => Role::Means,
            Cue::Copula if is_open => return None,
            Cue::Place | Cue::Copula => Role::Place,
            Cue::And if role.refuses() => role,
            Cue::And | Cue::Banned | Cue::Contrast | Cue::Move | Cue::Filler => return None,
        })
    }
}
