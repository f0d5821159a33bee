//! Whether two decisions contradict each other: one chooses what the other rejects.

use rustc_hash::FxHashMap;

use super::Decision;
use super::stance::{Refusal, Stance, content_words};
use crate::sys::glob;

/// Bounds the work for one option when very many titles share its rarest word.
const MAX_CANDIDATES: usize = 50;
const MAX_SUBJECT_TERMS: usize = 140;

#[derive(Debug, Clone, PartialEq)]
pub struct Conflict<'a> {
    pub chooser: &'a Decision,
    pub objector: &'a Decision,
    /// What `objector` rejects, as it words it. `None` when the two only name different choices for
    /// one purpose.
    pub option: Option<String>,
    /// False when the two may be about different things, and so may both hold.
    pub certain: bool,
}

impl<'a> Conflict<'a> {
    /// The one that is not `decision`.
    pub fn other_than(&self, decision: &Decision) -> &'a Decision {
        if self.chooser.id == decision.id {
            self.objector
        } else {
            self.chooser
        }
    }

    pub fn describe(&self) -> String {
        let (chooser, objector) = (&self.chooser.id, &self.objector.id);
        match &self.option {
            Some(option) => format!("{chooser} chooses {option}, which {objector} rejects"),
            None => format!("{chooser} and {objector} make different choices for the same purpose"),
        }
    }
}

/// The active decisions among `others` that `decision` is or may be at odds with, the certain first.
pub fn with<'a>(decision: &'a Decision, others: &'a [Decision]) -> Vec<Conflict<'a>> {
    let stance = Stance::of(decision);
    // Looking for a shared word is cheaper than reading a title.
    let options = stance
        .rejected
        .iter()
        .flat_map(|own| own.words.iter().cloned());
    let words = Vec::from_iter(
        options
            .chain(stance.favoured.clone())
            .chain(purpose(&stance)),
    );
    let shares_a_word = |other: &&Decision| {
        let texts = other
            .rejected
            .iter()
            .chain(&other.chosen)
            .chain([&other.title]);
        let mut texts = texts.map(|own| own.to_lowercase().replace('’', "'"));
        texts.any(|text| words.iter().any(|word| text.contains(word)))
    };
    let mut conflicts: Vec<Conflict<'a>> = others
        .iter()
        .filter(|other| other.is_active() && other.id != decision.id)
        .filter(shares_a_word)
        .filter_map(|other| between(&stance, &Stance::of(other)))
        .collect();
    conflicts.sort_by_key(|conflict| !conflict.certain);
    conflicts
}

/// The certain conflicts among the active decisions, each pair once.
pub fn among(decisions: &[Decision]) -> Vec<Conflict<'_>> {
    let active = decisions.iter().filter(|decision| decision.is_active());
    let stances: Vec<Stance<'_>> = active.map(Stance::of).collect();
    let mut choosers: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, stance) in stances.iter().enumerate() {
        for word in &stance.favoured {
            choosers.entry(word).or_default().push(index);
        }
    }
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for (index, stance) in stances.iter().enumerate() {
        for option in &stance.rejected {
            let lists = option.words.iter().map(|word| choosers.get(word.as_str()));
            let rarest = lists.min_by_key(|list| list.map_or(0, Vec::len)).flatten();
            let others = rarest.into_iter().flatten().take(MAX_CANDIDATES);
            pairs.extend(others.map(|&other| (index.min(other), index.max(other))));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
        .into_iter()
        .filter(|(first, second)| first != second)
        .filter_map(|(first, second)| between(&stances[second], &stances[first]))
        .filter(|conflict| conflict.certain)
        .collect()
}

fn between<'a>(one: &Stance<'a>, other: &Stance<'a>) -> Option<Conflict<'a>> {
    if !glob::lists_meet(&one.decision.paths, &other.decision.paths) {
        return None;
    }
    let mutual = taken(one, other).is_some() && taken(other, one).is_some();
    let rejection = |chooser: &Stance<'a>, objector: &Stance<'a>| {
        let option = taken(chooser, objector)?;
        let is_offered = || {
            offered(chooser)
                .iter()
                .any(|word| option.words.contains(word))
        };
        (mutual || is_offered()).then(|| Conflict {
            chooser: chooser.decision,
            objector: objector.decision,
            option: Some(option.text.to_owned()),
            certain: mutual || share_subject(chooser, objector, option),
        })
    };
    let rivalry = || {
        are_rivals(one, other).then_some(Conflict {
            chooser: one.decision,
            objector: other.decision,
            option: None,
            certain: false,
        })
    };
    rejection(one, other)
        .or_else(|| rejection(other, one))
        .or_else(rivalry)
}

/// An option that `objector` rejects and `chooser` speaks for.
fn taken<'s, 'a>(chooser: &Stance<'a>, objector: &'s Stance<'a>) -> Option<&'s Refusal<'a>> {
    let mut options = objector.rejected.iter();
    options.find(|option| option.is_among(&chooser.favoured))
}

fn offered(stance: &Stance<'_>) -> Vec<String> {
    let words = stance
        .statement
        .offered()
        .chain(stance.decision.chosen.as_deref());
    words.flat_map(content_words).collect()
}

fn purpose(stance: &Stance<'_>) -> Vec<String> {
    stance.statement.purpose().flat_map(content_words).collect()
}

/// Whether the two are about one thing, or either speaks of `option` without any limit.
fn share_subject(chooser: &Stance<'_>, objector: &Stance<'_>, option: &Refusal<'_>) -> bool {
    let subject = |stance: &Stance<'_>| -> Vec<String> {
        let labels = stance.decision.tags.iter().chain(&stance.decision.aliases);
        let words = stance.statement.kept().chain(labels.map(String::as_str));
        words
            .take(MAX_SUBJECT_TERMS)
            .flat_map(content_words)
            .collect()
    };
    let is_unlimited = purpose(chooser).is_empty()
        && chooser
            .favoured
            .iter()
            .all(|word| option.words.contains(word));
    let is_banned = purpose(objector).is_empty() && objector.favoured.len() <= 1;
    let own = subject(chooser);
    is_unlimited || is_banned || subject(objector).iter().any(|word| own.contains(word))
}

/// "Use A for P" and "Use B for P".
fn are_rivals(one: &Stance<'_>, other: &Stance<'_>) -> bool {
    let is_bare = |own: &Stance<'_>| !own.favoured.is_empty() && offered(own) == own.favoured;
    one.statement.purpose().next().is_some()
        && purpose(one) == purpose(other)
        && is_bare(one)
        && is_bare(other)
        && !one
            .favoured
            .iter()
            .any(|word| other.favoured.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `title | rejected | tags | paths`
    fn decision(line: &str) -> Decision {
        let parts: Vec<&str> = line.split('|').map(str::trim).collect();
        let list = |index: usize| {
            let items = parts
                .get(index)
                .into_iter()
                .flat_map(|list| list.split(','));
            items
                .filter(|item| !item.is_empty())
                .map(String::from)
                .collect()
        };
        Decision {
            id: line.to_owned(),
            title: parts[0].to_owned(),
            rejected: list(1),
            tags: list(2),
            paths: list(3),
            ..Decision::default()
        }
    }

    fn verdict(one: &str, other: &str) -> Option<bool> {
        let pair = [decision(one), decision(other)];
        let verdict = |index: usize| with(&pair[index], &pair).first().map(|found| found.certain);
        assert_eq!(verdict(0), verdict(1), "{one} / {other}");
        assert_eq!(among(&pair).len(), usize::from(verdict(0) == Some(true)));
        verdict(0)
    }

    #[test]
    fn choosing_what_another_rejects_is_a_conflict() {
        for (one, other) in [
            ("Use tabs (not spaces)", "Use spaces (not tabs)"),
            ("Use Zustand for client state | Redux", "Use Redux"),
            (
                "Use Zustand for state | Redux (boilerplate)",
                "Keep cart state in Redux Toolkit",
            ),
            (
                "Celery uses RabbitMQ as broker | Redis broker",
                "Celery uses Redis as broker",
            ),
            ("Never use moment.js", "Format dates with Moment"),
            ("Prefer pnpm over npm", "Switch from pnpm to npm"),
            (
                "Log with slog | zap | logging",
                "Use zap in the gateway | | logging",
            ),
            ("Используем Zustand | Redux", "Используем Redux | Zustand"),
            ("Use Vitest instead of Jest or Mocha", "Use Mocha"),
            ("Replace Jest with Vitest", "Use Jest"),
            (
                "Use tabs, not spaces | | | src/**",
                "Use spaces | | | src/api/**",
            ),
        ] {
            assert_eq!(verdict(one, other), Some(true), "{one} / {other}");
        }
    }

    #[test]
    fn different_subjects_or_a_shared_purpose_are_only_a_doubt() {
        for (one, other) in [
            (
                "Keep tokens in the keychain | MMKV | auth",
                "Persist local data in MMKV | | storage",
            ),
            ("Use Zustand for client state", "Use Jotai for client state"),
        ] {
            assert_eq!(verdict(one, other), Some(false), "{one} / {other}");
        }
    }

    #[test]
    fn decisions_that_can_both_hold_are_left_alone() {
        for (one, other) in [
            (
                "Use Zustand, not Redux",
                "Use Jotai in the editor, not Redux",
            ),
            ("Use lodash-es | lodash", "Use lodash-es in workers"),
            (
                "Use httpx | requests | http",
                "Set a timeout for requests | | http",
            ),
            ("Use RabbitMQ | Redis broker", "Cache pages in Redis"),
            (
                "Use tabs (not spaces) | | | **/*.go",
                "Use spaces (not tabs) | | | **/*.py",
            ),
            ("Use pnpm | npm | | web/**", "Use npm | pnpm | | legacy/**"),
            (
                "Use pnpm | npm | | !legacy/**",
                "Use npm | pnpm | | legacy/**",
            ),
            (
                "Use Redux Toolkit | Redux",
                "Use Redux Toolkit for the cart",
            ),
            ("Services talk over gRPC", "Use gRPC"),
            ("Read secrets from Vault", "Use Vault"),
        ] {
            assert_eq!(verdict(one, other), None, "{one} / {other}");
        }
    }
}
