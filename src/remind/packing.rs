//! Fits items into the budget, the standing rules first, and names what is left out.

use super::guidance::{Guidance, Key, Kind};
use crate::agent::Host;
use crate::state::events::{self, Event};
use crate::sys::text;

const RULES_HEADING: &str = "Standing rules in this project:";
/// units (see `Host::length`) kept free for naming what is left out.
const NOTE_UNITS: usize = 700;
const NOTE_NAME_UNITS: usize = 500;
const MAX_NAME_CHARS: usize = 100;

/// A standing rule's line, and the same with its why if that is due.
pub struct RuleOffer {
    pub line: Guidance,
    pub explained: Option<Guidance>,
}

/// What there is to send. Each list is in order of importance.
#[derive(Default)]
pub struct Offer {
    pub rules: Vec<RuleOffer>,
    /// GLOBAL and the `always_on` domains.
    pub standing: Vec<Guidance>,
    /// It has a limit of its own, so it costs room but no budget.
    pub digest: Option<Guidance>,
    pub topical: Vec<Guidance>,
}

#[derive(Debug, Default)]
pub struct Packed {
    pub text: String,
    pub sent: Vec<Guidance>,
    pub left_out: Vec<Key>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    characters: usize,
    units: usize,
}

impl Size {
    /// With the line breaks before it.
    fn of(text: &str) -> Self {
        Self {
            characters: text.chars().count() + 1,
            units: Host::current().length(text) + 2,
        }
    }

    /// Takes `size` from this, if it has that much.
    fn take(&mut self, size: Self) -> bool {
        let left = self
            .characters
            .checked_sub(size.characters)
            .zip(self.units.checked_sub(size.units));
        left.map(|(characters, units)| *self = Self { characters, units })
            .is_some()
    }
}

impl Offer {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
            && self.standing.is_empty()
            && self.digest.is_none()
            && self.topical.is_empty()
    }

    /// As much as fits in `budget` tokens and `room` units (see `Host::length`).
    pub fn pack(self, budget: usize, room: usize) -> Packed {
        let mut free = Size {
            characters: budget.saturating_mul(4),
            units: room.saturating_sub(NOTE_UNITS),
        };
        let mut packed = Packed::default();
        let mut early = vec![false; self.topical.len()];
        // Rules that no reply could hold must not shut out everything else for good.
        if self
            .rules
            .iter()
            .map(|rule| Size::of(&rule.line.text).units)
            .sum::<usize>()
            > free.units
        {
            let mut quarter = Size {
                characters: free.characters / 4,
                units: free.units / 4,
            };
            for (guidance, fits) in self.topical.iter().zip(&mut early) {
                *fits =
                    quarter.take(Size::of(&guidance.text)) && free.take(Size::of(&guidance.text));
            }
        }
        let headed = self.rules.is_empty() || free.take(Size::of(RULES_HEADING));
        let mut rules = self.rules;
        rules.retain(|rule| {
            packed.admit(&rule.line, headed && free.take(Size::of(&rule.line.text)))
        });
        let mut others = self.standing;
        others.retain(|guidance| packed.admit(guidance, free.take(Size::of(&guidance.text))));
        for RuleOffer { line, explained } in rules {
            let explained = explained
                .filter(|explained| free.take(Size::of(&explained.text[line.text.len()..])));
            packed.sent.push(explained.unwrap_or(line));
        }
        others.extend(self.digest.filter(|digest| {
            packed.admit(
                digest,
                free.take(Size {
                    characters: 0,
                    ..Size::of(&digest.text)
                }),
            )
        }));
        let topical = self.topical.into_iter().zip(early);
        others.extend(topical.filter_map(|(mut guidance, early)| {
            let mut fits = early || free.take(Size::of(&guidance.text));
            if !fits && let Some(shorter) = guidance.shorter.take() {
                guidance = *shorter;
                fits = free.take(Size::of(&guidance.text));
            }
            packed.admit(&guidance, fits).then_some(guidance)
        }));
        packed.sent.extend(others);
        packed.write();
        packed
    }
}

impl Packed {
    /// For the event log, where the standing rules are one item.
    pub fn events(&self) -> Vec<Event<'static>> {
        let (rules, others): (Vec<&Guidance>, Vec<&Guidance>) = self
            .sent
            .iter()
            .partition(|guidance| guidance.key.kind == Kind::Rule);
        let all_rules = Key::new(Kind::Rule, "");
        let rules = Some((&all_rules, rules.iter().map(|rule| rule.tokens()).sum()))
            .filter(|(_, tokens)| *tokens > 0);
        let sent = rules.into_iter().chain(
            others
                .iter()
                .map(|guidance| (&guidance.key, guidance.tokens())),
        );
        let mut left_out: Vec<&Key> = self
            .left_out
            .iter()
            .map(|key| {
                if key.kind == Kind::Rule {
                    &all_rules
                } else {
                    key
                }
            })
            .collect();
        left_out.dedup();
        sent.map(|(key, tokens)| Event {
            tokens,
            ..key.event(events::Kind::Send)
        })
        .chain(left_out.iter().map(|key| key.event(events::Kind::LeftOut)))
        .collect()
    }

    fn admit(&mut self, guidance: &Guidance, fits: bool) -> bool {
        if !fits {
            self.left_out.push(guidance.key.clone());
        }
        fits
    }

    fn write(&mut self) {
        let mut previous: Option<Kind> = None;
        for guidance in &self.sent {
            let kind = guidance.key.kind;
            self.text.push_str(match previous.replace(kind) {
                None if kind == Kind::Rule => RULES_HEADING,
                None => "",
                Some(before) if before == kind && matches!(kind, Kind::Rule | Kind::Decision) => "",
                Some(_) => "\n",
            });
            if !self.text.is_empty() {
                self.text.push('\n');
            }
            self.text.push_str(&guidance.text);
        }
        if !self.left_out.is_empty() {
            let gap = if self.text.is_empty() { "" } else { "\n\n" };
            self.text.push_str(&format!(
                "{gap}Left out for lack of room (`precept list` shows where each is): {}.",
                self.left_out_names()
            ));
        }
    }

    /// The standing rules come last: there can be hundreds, and they are all in one file.
    fn left_out_names(&self) -> String {
        let mut keys: Vec<&Key> = self.left_out.iter().collect();
        keys.sort_by_key(|key| key.kind == Kind::Rule);
        let mut names: Vec<String> = Vec::new();
        let mut units = 0;
        for key in &keys {
            let name = format!(
                "{} {}",
                key.kind.name(),
                text::clip(&key.id, MAX_NAME_CHARS)
            );
            units += Host::current().length(&name) + 2;
            if units > NOTE_NAME_UNITS {
                names.push(format!("and {} more", keys.len() - names.len()));
                break;
            }
            names.push(name.trim_end().to_owned());
        }
        names.join(", ")
    }
}
