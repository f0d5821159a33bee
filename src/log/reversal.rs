//! Spots an entry that a later one on the same topic gives up.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{self, Entry};
use super::pressure::Topic;

/// Words that come right before the thing that is given up.
const CUES: [&str; 15] = [
    "switched from",
    "moved from",
    "migrated from",
    "away from",
    "moved off",
    "instead of",
    "no longer use",
    "no longer uses",
    "stopped using",
    "replaces",
    "replaced",
    "dropped",
    "removed",
    "reverted",
    "reverses",
];
const FILLERS: [&str; 9] = [
    "a", "an", "the", "our", "old", "all", "from", "for", "using",
];

/// Pairs of an entry and the later one that gives up something that it chose.
pub fn within<'a>(topic: &Topic<'a>) -> Vec<(&'a Entry<'a>, &'a Entry<'a>)> {
    let mut pairs = Vec::new();
    let mut last_to_name: FxHashMap<String, &Entry<'_>> = FxHashMap::default();
    let mut paired = FxHashSet::default();
    // Of two entries on one day, neither is known to be the later.
    for day in topic.entries.chunk_by(|one, other| one.date == other.date) {
        let statements: Vec<String> = day.iter().map(|entry| statement(entry)).collect();
        for (later, statement) in day.iter().zip(&statements) {
            let earlier = given_up(statement).filter_map(|word| last_to_name.remove(word));
            pairs.extend(
                earlier
                    .filter(|e| paired.insert(e.line))
                    .map(|earlier| (earlier, *later)),
            );
        }
        for (entry, statement) in day.iter().zip(&statements) {
            let dropped: FxHashSet<&str> = given_up(statement).collect();
            let chosen = statement.split(' ').filter(|word| !dropped.contains(word));
            last_to_name.extend(chosen.map(|word| (word.to_owned(), *entry)));
        }
    }
    pairs
}

/// The words before `Why:`, in lower case, each with a blank on both sides.
fn statement(entry: &Entry<'_>) -> String {
    let text = entry.text();
    format!(
        " {} ",
        entry::kebab_case(entry::split_why(&text).0).replace('-', " ")
    )
}

fn given_up(statement: &str) -> impl Iterator<Item = &str> {
    CUES.iter().filter_map(move |cue| {
        let (_, rest) = statement.split_once(&format!(" {cue} "))?;
        let mut words = rest.split_whitespace();
        // In "replaced by NATS", what follows is the new choice.
        let is_passive = rest.starts_with("by ") || rest.starts_with("with ");
        words
            .find(|word| !FILLERS.contains(word))
            .filter(|word| !is_passive && word.len() > 2)
    })
}
