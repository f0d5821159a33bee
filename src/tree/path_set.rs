//! A set of paths that can be searched by their ending.

use rustc_hash::FxHashMap;

use crate::sys::relative::{extension, file_name, parent};

/// Paths and the folders above them, each with a value.
#[derive(Debug)]
pub struct PathSet<T> {
    entries: Vec<Entry<T>>,
    places: FxHashMap<String, usize>,
    /// By the last name, and by the last two, in lower case and without an extension.
    endings: FxHashMap<String, Vec<usize>>,
}

#[derive(Debug)]
pub struct Entry<T> {
    pub path: String,
    pub is_folder: bool,
    pub value: T,
}

impl<T> Default for PathSet<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            places: FxHashMap::default(),
            endings: FxHashMap::default(),
        }
    }
}

impl<T: Copy> PathSet<T> {
    /// Adds `path` and its folders. What is there already keeps its value.
    pub fn insert(&mut self, mut path: &str, mut is_folder: bool, value: T) {
        while !path.is_empty() && !self.places.contains_key(path) {
            let place = self.entries.len();
            self.places.insert(path.to_owned(), place);
            let (short, long) = (key(file_name(path)), key(last_two(path)));
            if long != short {
                self.endings.entry(long).or_default().push(place);
            }
            self.endings.entry(short).or_default().push(place);
            self.entries.push(Entry {
                path: path.to_owned(),
                is_folder,
                value,
            });
            (path, is_folder) = (parent(path), true);
        }
    }

    pub fn get(&self, path: &str) -> Option<&Entry<T>> {
        self.places.get(path).map(|place| &self.entries[*place])
    }

    /// In the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.entries.iter()
    }

    /// The paths whose last names are exactly `ending`.
    pub fn ending_with<'a>(&'a self, ending: &str) -> impl Iterator<Item = &'a Entry<T>> {
        self.near(ending)
            .filter(move |entry| ends_with_names(&entry.path, ending))
    }

    /// As `ending_with`, but in any case, and as an import would name it: with no extension, or
    /// with `.js` for `.ts`.
    pub fn resembling<'a>(&'a self, ending: &str) -> impl Iterator<Item = &'a Entry<T>> {
        let (wanted, own) = (key(ending), extension(ending));
        self.near(ending).filter(move |entry| {
            let fits = match (own, extension(&entry.path)) {
                (None, _) | (Some("js"), Some("ts" | "tsx")) => true,
                (Some(own), other) => other.is_some_and(|other| own.eq_ignore_ascii_case(other)),
            };
            fits && ends_with_names(&key(&entry.path), &wanted)
        })
    }

    fn near<'a>(&'a self, ending: &str) -> impl Iterator<Item = &'a Entry<T>> + use<'a, T> {
        let places = self.endings.get(&key(last_two(ending)));
        places
            .into_iter()
            .flatten()
            .map(|place| &self.entries[*place])
    }
}

fn key(path: &str) -> String {
    let end = extension(path).map_or(0, |extension| extension.len() + 1);
    path[..path.len() - end].to_lowercase()
}

fn last_two(path: &str) -> &str {
    let second = path.rmatch_indices('/').nth(1);
    second.map_or(path, |(slash, _)| &path[slash + 1..])
}

fn ends_with_names(path: &str, ending: &str) -> bool {
    let start = path.strip_suffix(ending);
    start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
}
