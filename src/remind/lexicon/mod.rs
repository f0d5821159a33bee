//! What Precept knows about words, from the model-written lists beside this file.

use std::cmp::Ordering;

use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use super::words::{Script, Word};

pub const EVERYDAY: f32 = 0.4;
pub const COMMON: f32 = 0.7;
pub const RARE: f32 = 1.0;

const STOP_WORDS: &str = include_str!("stop.txt");

/// Stemming these takes most of a millisecond, so a hook relies on what the index copied.
static RARITIES: Lazy<FxHashMap<String, f32>> = Lazy::new(|| {
    let common = words_in(include_str!("common.txt")).map(|word| (word, COMMON));
    let everyday = words_in(include_str!("everyday.txt")).map(|word| (word, EVERYDAY));
    common
        .chain(everyday)
        .map(|(word, rarity)| (Word::new(word).stem, rarity))
        .collect()
});

pub fn is_stop(word: &str) -> bool {
    search(
        STOP_WORDS.split_once('\n').unwrap_or_default().1.as_bytes(),
        word.as_bytes(),
    ) || word.len() <= 6 && word.starts_with(|first| Script::of(first) == Script::Hiragana)
}

/// A binary search in the text itself: building a set would cost a hook more than its words do.
fn search(mut list: &[u8], word: &[u8]) -> bool {
    while !list.is_empty() {
        let (head, tail) = list.split_at(list.len() / 2);
        let start = head
            .iter()
            .rposition(u8::is_ascii_whitespace)
            .map_or(0, |gap| gap + 1);
        let end = head.len()
            + tail
                .iter()
                .take_while(|own| !own.is_ascii_whitespace())
                .count();
        list = match word.cmp(&list[start..end]) {
            Ordering::Equal => return true,
            Ordering::Less => &list[..start.saturating_sub(1)],
            Ordering::Greater => &list[list.len().min(end + 1)..],
        };
    }
    false
}

/// How much a stem says about a topic: `EVERYDAY`, `COMMON` or `RARE`.
pub fn rarity(stem: &str) -> f32 {
    // A number of three digits is likely an HTTP status.
    let number = stem.len() != 3 && stem.bytes().all(|byte| byte.is_ascii_digit());
    if number || stem.len() == 1 {
        EVERYDAY
    } else {
        RARITIES.get(stem).copied().unwrap_or(RARE)
    }
}

/// The stems of the words that are not rare.
pub(super) fn ordinary_stems<'a>() -> impl Iterator<Item = &'a str> {
    RARITIES.keys().map(String::as_str)
}

/// A subject: the names that guidance gives it, and the cues by which a prompt brings it up.
pub(super) struct Concept {
    pub names: Vec<&'static str>,
    /// Each with whether it often means something else.
    pub cues: Vec<(&'static str, bool)>,
}

pub(super) fn concepts() -> impl Iterator<Item = Concept> {
    lines(include_str!("concepts.txt")).filter_map(|line| {
        let (names, cues) = line.split_once(':')?;
        let cues = phrases(cues).map(|cue| (cue.trim_start_matches('~'), cue.starts_with('~')));
        Some(Concept {
            names: phrases(names).collect(),
            cues: cues.collect(),
        })
    })
}

/// Phrases which show that a prompt is not about the project.
pub(super) fn asides() -> impl Iterator<Item = &'static str> {
    lines(include_str!("asides.txt")).flat_map(phrases)
}

/// Phrases whose last word does not have its usual sense.
pub(super) fn idioms() -> impl Iterator<Item = &'static str> {
    lines(include_str!("idioms.txt")).flat_map(phrases)
}

/// Phrases in other languages, each with its English word.
pub(super) fn translations() -> impl Iterator<Item = (&'static str, &'static str)> {
    let entries = lines(include_str!("translations.txt")).filter_map(|line| line.split_once(':'));
    entries.flat_map(|(english, foreign)| phrases(foreign).map(move |phrase| (phrase, english)))
}

fn lines(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#'))
}

fn words_in(list: &str) -> impl Iterator<Item = &str> {
    lines(list).flat_map(str::split_ascii_whitespace)
}

fn phrases(line: &str) -> impl Iterator<Item = &str> {
    line.split(',')
        .map(str::trim)
        .filter(|phrase| !phrase.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stop_word_is_found_and_no_other() {
        for word in words_in(STOP_WORDS) {
            assert!(is_stop(word) && !is_stop(&format!("{word}q")), "{word}");
        }
    }
}
