//! Finds which of thousands of names a text has, at a cost that depends on the text alone.

use memchr::memmem;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::state::packed::Table;

/// The lengths of the word starts that are looked up. A name is filed under the longest that it fills.
const LENGTHS: [usize; 4] = [6, 4, 3, 2];
/// A name may follow one of these inside a word, as in `pymongo`.
const PREFIXES: [&[u8]; 3] = [b"py", b"go", b"lib"];
const FILTER_BYTES_A_NAME: usize = 4;

/// Squeezed names, each with the number of its owner.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Needles {
    /// A bit for each key, which turns nearly every word away without a search.
    #[serde(with = "serde_bytes")]
    filter: Vec<u8>,
    /// Under the hashes of their starts.
    names: Table<(String, u32)>,
}

impl Needles {
    pub fn of(names: Vec<(String, u32)>) -> Self {
        let key = |(name, _): &(String, u32)| key_of(starts(name.as_bytes()).next().unwrap_or(b""));
        let mut filter = vec![0; (names.len() * FILTER_BYTES_A_NAME).next_power_of_two()];
        for name in &names {
            let (slot, bit) = bit_of(key(name), filter.len());
            filter[slot] |= bit;
        }
        Self {
            filter,
            names: names.into_iter().map(|name| (key(&name), name)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The owners of the names in `texts`, in order. A name is never missed where it starts a word.
    pub fn owners_in(&self, texts: &[&str]) -> Vec<u32> {
        if self.is_empty() {
            return Vec::new();
        }
        let (squeezed, places) = squeezed_words(texts);
        // A name that is too short to have a start is always looked for.
        let mut keys = FxHashSet::from_iter([key_of(b"")]);
        let mut note = |word: &[u8]| {
            for key in starts(word).map(key_of) {
                let (slot, bit) = bit_of(key, self.filter.len());
                if self.filter[slot] & bit != 0 {
                    keys.insert(key);
                }
            }
        };
        for word in places.iter().map(|&place| &squeezed[place as usize..]) {
            note(word);
            PREFIXES
                .iter()
                .filter_map(|prefix| word.strip_prefix(*prefix))
                .for_each(&mut note);
        }
        let mut owners: Vec<u32> = keys
            .into_iter()
            .flat_map(|key| self.names.get(key))
            .filter(|(name, _)| memmem::find(&squeezed, name.as_bytes()).is_some())
            .map(|(_, owner)| owner)
            .collect();
        owners.sort_unstable();
        owners.dedup();
        owners
    }
}

/// The texts in lower case with only their letters and digits, and where each word starts in that.
fn squeezed_words(texts: &[&str]) -> (Vec<u8>, Vec<u32>) {
    let size: usize = texts.iter().map(|text| text.len()).sum();
    let (mut squeezed, mut places) = (Vec::with_capacity(size), Vec::with_capacity(size / 4));
    for text in texts {
        let mut is_inside_word = false;
        for byte in text.bytes() {
            let is_kept = byte.is_ascii_alphanumeric();
            if is_kept {
                if !is_inside_word || byte.is_ascii_uppercase() {
                    places.push(squeezed.len() as u32);
                }
                squeezed.push(byte.to_ascii_lowercase());
            }
            is_inside_word = is_kept;
        }
    }
    (squeezed, places)
}

fn starts(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    LENGTHS.iter().filter_map(|&length| word.get(..length))
}

fn key_of(start: &[u8]) -> u32 {
    let packed = start
        .iter()
        .fold(0, |packed: u64, &byte| packed << 8 | u64::from(byte));
    (packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// `slots` is a power of two.
fn bit_of(key: u32, slots: usize) -> (usize, u8) {
    ((key >> 3) as usize & (slots - 1), 1 << (key & 7))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_across_punctuation_and_only_from_the_start_of_a_word() {
        let names = [
            "dayjs",
            "moq",
            "mongo",
            "uv",
            "",
            "got",
            "daylight",
            "dayjsplugin",
        ];
        let needles = Needles::of(names.map(String::from).into_iter().zip(0..).collect());
        let texts = ["import Day.js; forgot(AutoMoq)", "pymongo uv"];
        assert_eq!(needles.owners_in(&texts), [0, 1, 2, 3, 4]);
    }
}
