//! Splits text into the words that the matcher compares.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lexicon;
use super::term::Term;

/// Longer runs are hashes and encoded data.
const MAX_WORD_BYTES: usize = 48;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    /// In lower case.
    pub text: String,
    pub stem: String,
    pub(super) term: Term,
    is_stop: bool,
}

impl Word {
    pub fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let stem = match text.chars().next().map(Script::of) {
            Some(Script::Cyrillic) => Stemmer::create(Algorithm::Russian)
                .stem(&text.replace('ё', "е"))
                .into_owned(),
            _ => Stemmer::create(Algorithm::English).stem(&text).into_owned(),
        };
        Self {
            term: Term::of(&stem),
            is_stop: lexicon::is_stop(&text),
            text,
            stem,
        }
    }

    pub fn is_stop(&self) -> bool {
        self.is_stop
    }

    /// Whether it can say something about a topic.
    fn is_content(&self) -> bool {
        !self.is_stop && self.text.len() > 1 && self.text.contains(char::is_alphabetic)
    }
}

/// The distinct words of some text. Each is stemmed once, however often it occurs.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    pub words: Vec<Word>,
    places: FxHashMap<String, usize>,
}

/// One piece of text, as places in a `Vocabulary`.
#[derive(Debug, Default)]
pub struct Split {
    /// In order, with camelCase and snake_case taken apart.
    pub words: Vec<usize>,
    /// The camelCase words, whole.
    pub compounds: Vec<usize>,
}

/// A word or a pair of words, with the places of its words in a `Vocabulary`.
#[derive(Debug, Clone)]
pub(super) struct Found {
    pub term: Term,
    places: (usize, Option<usize>),
}

#[derive(Default)]
pub(super) struct Terms {
    pub words: Vec<Found>,
    /// Each two neighbours on a line, once the other words are left out.
    pub pairs: Vec<Found>,
}

impl Vocabulary {
    /// The words of `text` that can say something about its topic.
    pub(super) fn terms(&mut self, text: &str) -> Terms {
        let mut terms = Terms::default();
        for line in text.lines() {
            let Split {
                mut words,
                compounds,
            } = self.split(line);
            words.retain(|place| self.words[*place].is_content());
            let term = |place: usize| self.words[place].term;
            terms.pairs.extend(words.windows(2).map(|pair| Found {
                term: term(pair[0]).then(term(pair[1])),
                places: (pair[0], Some(pair[1])),
            }));
            let singles = words.into_iter().chain(compounds);
            terms.words.extend(singles.map(|place| Found {
                term: term(place),
                places: (place, None),
            }));
        }
        terms
    }

    pub(super) fn spelling(&self, found: &Found) -> String {
        let text = |place: usize| self.words[place].text.as_str();
        match found.places {
            (first, Some(second)) => [text(first), text(second)].join(" "),
            (only, None) => text(only).to_owned(),
        }
    }

    pub fn place(&mut self, text: &str) -> usize {
        if let Some(place) = self.places.get(text) {
            return *place;
        }
        self.words.push(Word::new(text));
        self.places.insert(text.to_owned(), self.words.len() - 1);
        self.words.len() - 1
    }

    pub fn split(&mut self, text: &str) -> Split {
        let text: Cow<'_, str> = if text.is_ascii() {
            text.into()
        } else {
            text.nfkc().collect::<String>().into()
        };
        let mut split = Split::default();
        for (script, run) in runs(&text) {
            if script == Script::Unspaced {
                split.words.extend(pairs(run).map(|pair| self.place(pair)));
            } else if run.len() <= MAX_WORD_BYTES {
                let before = split.words.len();
                split.words.extend(humps(run).map(|hump| self.place(hump)));
                if split.words.len() > before + 1 {
                    split.compounds.push(self.place(run));
                }
            }
        }
        split
    }
}

/// Every word of `text`, in order.
pub fn words(text: &str) -> Vec<Word> {
    let mut vocabulary = Vocabulary::default();
    let split = vocabulary.split(text);
    split
        .words
        .iter()
        .map(|place| vocabulary.words[*place].clone())
        .collect()
}

/// The words of `text` that can say something about its topic.
pub fn content_words(text: &str) -> Vec<Word> {
    words(text)
        .into_iter()
        .filter(|word| !word.is_stop())
        .collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    Gap,
    Spaced,
    Cyrillic,
    /// Mostly grammar.
    Hiragana,
    /// A run is one borrowed word.
    Katakana,
    /// Han, Hangul and Thai: no gap marks where a word or its ending stops.
    Unspaced,
}

impl Script {
    pub(super) fn of(character: char) -> Self {
        match character {
            'a'..='z' | 'A'..='Z' | '0'..='9' => Self::Spaced,
            '\0'..='\u{7f}' | '・' => Self::Gap,
            '\u{400}'..='\u{52f}' => Self::Cyrillic,
            '\u{3040}'..='\u{309f}' => Self::Hiragana,
            '\u{30a0}'..='\u{30ff}' => Self::Katakana,
            '\u{e00}'..='\u{e7f}' | '々' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' => {
                Self::Unspaced
            }
            _ if character.is_alphanumeric()
                || is_combining_mark(character) && character < '\u{fe00}' =>
            {
                Self::Spaced
            }
            _ => Self::Gap,
        }
    }
}

/// The stretches of `text` in one script, without the gaps.
fn runs(mut text: &str) -> impl Iterator<Item = (Script, &str)> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|character| Script::of(character) == Script::Gap);
        let script = Script::of(text.chars().next()?);
        let mut end = text
            .find(|character| Script::of(character) != script)
            .unwrap_or(text.len());
        // C++, C# and F# are not the letter.
        if end == 1 {
            end += ["++", "#"]
                .iter()
                .find(|mark| text[1..].starts_with(**mark))
                .map_or(0, |mark| mark.len());
        }
        let run;
        (run, text) = text.split_at(end);
        Some((script, run))
    })
}

/// Each two neighbouring characters, or the only one.
fn pairs(run: &str) -> impl Iterator<Item = &str> {
    let ends = run
        .char_indices()
        .map(|(start, _)| start)
        .skip(2)
        .chain([run.len()]);
    run.char_indices()
        .zip(ends)
        .map(|((start, _), end)| &run[start..end])
}

/// `parseHTTPResponse` as `parse`, `HTTP`, `Response`. `APIs` stays whole.
fn humps(mut run: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut previous = run.chars().next()?;
        let boundary = run.char_indices().skip(1).find(|(at, this)| {
            let rest = &run[at + this.len_utf8()..];
            let starts_word = rest.starts_with(char::is_lowercase) && rest != "s";
            let found = this.is_uppercase() && (previous.is_lowercase() || starts_word);
            previous = *this;
            found
        });
        let hump;
        (hump, run) = run.split_at(boundary.map_or(run.len(), |(at, _)| at));
        Some(hump)
    })
}

/// The line of `sentences` that has `word` in some form, or else the first.
pub fn sentence_with<'a>(sentences: &'a str, word: &str) -> &'a str {
    let Some((first, _)) = sentences.split_once('\n') else {
        return sentences;
    };
    let stem = Word::new(word).stem;
    let has = |sentence: &&str| words(sentence).iter().any(|own| own.stem == stem);
    sentences.lines().find(has).unwrap_or(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_splits_at_case_script_and_punctuation() {
        for (text, expected) in [
            (
                "parseHTTPResponse in rate_limit.rs",
                "parse http response in rate limit rs",
            ),
            ("APIs, K8S and C++", "apis k8s and c++"),
            (
                "状態管理にＲｅｄｕｘストア",
                "状態 態管 管理 に redux ストア",
            ),
            ("cafe\u{301} ✔️", "café"),
        ] {
            let texts: Vec<String> = words(text).into_iter().map(|word| word.text).collect();
            assert_eq!(texts.join(" "), expected);
        }
    }

    #[test]
    fn english_and_russian_endings_are_removed() {
        assert_eq!(Word::new("Migrations").stem, Word::new("migrate").stem);
        assert_eq!(Word::new("Миграцию").stem, Word::new("миграции").stem);
    }
}
