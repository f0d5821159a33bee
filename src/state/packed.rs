//! Lists that come out of a cache as a block of bytes, so that a hook decodes only what it uses.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Numbers(#[serde(with = "serde_bytes")] Vec<u8>);

impl Numbers {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u32> {
        self.chunks().iter().copied().map(u32::from_le_bytes)
    }

    pub fn get(&self, place: usize) -> Option<u32> {
        self.chunks().get(place).copied().map(u32::from_le_bytes)
    }

    /// The place of `number`, in a list that is in order.
    fn search(&self, number: u32) -> Option<usize> {
        self.chunks()
            .binary_search_by_key(&number, |own| u32::from_le_bytes(*own))
            .ok()
    }

    fn chunks(&self) -> &[[u8; 4]] {
        self.0.as_chunks().0
    }
}

impl FromIterator<u32> for Numbers {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        Self(numbers.into_iter().flat_map(u32::to_le_bytes).collect())
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct PackedList<T> {
    /// The items one after another, and where each ends.
    #[serde(with = "serde_bytes")]
    encoded: Vec<u8>,
    ends: Numbers,
    item: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> PackedList<T> {
    pub fn len(&self) -> usize {
        self.ends.iter().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, place: usize) -> Option<T> {
        let start = place.checked_sub(1).and_then(|last| self.ends.get(last));
        let span = start.unwrap_or(0) as usize..self.ends.get(place)? as usize;
        postcard::from_bytes(self.encoded.get(span)?).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        (0..self.len()).filter_map(|place| self.get(place))
    }
}

impl<T: Serialize> FromIterator<T> for PackedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut encoded = Vec::new();
        let ends = items.into_iter().map(|item| {
            // An item that cannot be encoded keeps its place, and reads as missing.
            let _ = postcard::to_io(&item, &mut encoded);
            encoded.len() as u32
        });
        Self {
            ends: ends.collect(),
            encoded,
            item: PhantomData,
        }
    }
}

impl<T: Serialize> Default for PackedList<T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

/// Values filed under hashes, any number under each.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Table<T: Serialize> {
    keys: Numbers,
    values: PackedList<Vec<T>>,
}

impl<T: Serialize + DeserializeOwned> Table<T> {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The values of `key`, in the order in which they were given.
    pub fn get(&self, key: impl Into<u32>) -> Vec<T> {
        let place = self.keys.search(key.into());
        place
            .and_then(|place| self.values.get(place))
            .unwrap_or_default()
    }

    pub fn contains(&self, key: impl Into<u32>) -> bool {
        self.keys.search(key.into()).is_some()
    }
}

impl<K: Into<u32>, T: Serialize + Clone> FromIterator<(K, T)> for Table<T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(pairs: I) -> Self {
        let mut pairs: Vec<(u32, T)> = pairs
            .into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect();
        pairs.sort_by_key(|(key, _)| *key);
        let groups = || pairs.chunk_by(|one, next| one.0 == next.0);
        let values = |group: &[(u32, T)]| group.iter().map(|(_, value)| value.clone()).collect();
        Self {
            keys: groups().map(|group| group[0].0).collect(),
            values: groups().map(values).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_comes_back_from_its_place() {
        let words = ["one", "", "three"].map(String::from);
        let bytes = postcard::to_stdvec(&PackedList::from_iter(words.clone())).unwrap();
        let list: PackedList<String> = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(list.iter().collect::<Vec<_>>(), words);
        assert_eq!(list.get(3), None);
    }
}
