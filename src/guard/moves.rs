//! Code that a diff takes out of one file and puts into another, which adds no use.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::change::Change;
use super::violation::Violation;
use crate::store::Project;

/// The trimmed lines of each change's new text, under the name that violations give its file.
struct Texts<'c>(FxHashMap<String, Vec<&'c str>>);

impl<'c> Texts<'c> {
    fn of(home: &Project, changes: &'c [Change], violations: &[Violation]) -> Self {
        let wanted: BTreeSet<&str> = violations.iter().map(|own| own.file.as_str()).collect();
        let lines = |change: &'c Change| {
            let name =
                Some(home.display(&change.location)).filter(|name| wanted.contains(&**name))?;
            Some((name, change.new.as_text()?.lines().map(str::trim).collect()))
        };
        Self(changes.iter().filter_map(lines).collect())
    }

    fn line(&self, violation: &Violation) -> Option<&'c str> {
        let lines = self
            .0
            .get(&violation.file)
            .filter(|_| violation.is_in_text())?;
        lines.get(violation.line.checked_sub(1)?).copied()
    }
}

/// Takes the moved lines out of `added`. `removed` is what undoing the diff would add.
pub fn excuse(
    home: &Project,
    added: (&mut Vec<Violation>, &[Change]),
    removed: (&[Violation], &[Change]),
) {
    let ((added, changes), (removed, undone)) = (added, removed);
    let (new, old) = (
        Texts::of(home, changes, added),
        Texts::of(home, undone, removed),
    );
    let mut gone: FxHashMap<(u64, &str), usize> = FxHashMap::default();
    for violation in removed {
        if let Some(line) = old.line(violation) {
            *gone.entry((violation.key(), line)).or_default() += 1;
        }
    }
    let mut moved_into: BTreeSet<(u64, String)> = BTreeSet::new();
    added.retain(|violation| {
        let left = new
            .line(violation)
            .and_then(|line| gone.get_mut(&(violation.key(), line)));
        let Some(left) = left.filter(|left| **left > 0) else {
            return true;
        };
        *left -= 1;
        moved_into.insert((violation.key(), violation.file.clone()));
        false
    });
    // Where only some of a file's uses move, both files need the import.
    added.retain(|violation| {
        let is_import = |line: &&str| {
            let words = line.split(|sign: char| !sign.is_alphanumeric());
            words
                .take(12)
                .any(|word| matches!(word, "import" | "use" | "using" | "require"))
        };
        let is_moved_into = moved_into.contains(&(violation.key(), violation.file.clone()));
        !(is_moved_into && new.line(violation).filter(is_import).is_some())
    });
}
