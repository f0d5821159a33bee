//! Whether a scope of globs reaches a place.

use std::path::Path;

use crate::manifest::PACKAGES;
use crate::sys::glob;

/// Whether `path` is `folder` or beneath it.
pub fn is_within(path: &str, folder: &str) -> bool {
    Path::new(path).starts_with(folder)
}

/// Whether a command that runs in, or names, this place is inside a scope of globs.
pub fn is_in_scope(scope: &[String], place: &str) -> bool {
    let inner = format!("{place}/_");
    let is_excluded = |pattern: &String| {
        pattern
            .strip_prefix('!')
            .is_some_and(|pattern| glob::matches_path(pattern, &inner))
    };
    let is_reached = |pattern: &String| {
        let folder = glob::fixed_folder(pattern);
        !pattern.starts_with('!')
            && is_within(place, folder)
            && (!folder.is_empty() || pattern.starts_with('*'))
    };
    glob::selects_path(scope, place)
        || glob::selects_path(scope, &inner)
        || scope.iter().any(is_reached) && !scope.iter().any(is_excluded)
}

/// Whether the package in `folder` holds part of the scope: an install at the root serves `src/**`,
/// but not `web/**` when `web` has a manifest of its own.
pub fn package_holds(root: &Path, scope: &[String], folder: &str) -> bool {
    let is_package = |inner: &Path| {
        PACKAGES
            .iter()
            .any(|package| root.join(inner).join(package.file).exists())
    };
    let holds = |pattern: &String| {
        let mut between = Path::new(glob::fixed_folder(pattern))
            .ancestors()
            .take_while(|inner| *inner != Path::new(folder));
        !pattern.starts_with('!')
            && is_within(glob::fixed_folder(pattern), folder)
            && !between.any(is_package)
    };
    is_in_scope(scope, folder) || scope.iter().any(holds)
}

/// Whether a word names a folder that leads to the scope, as in `pnpm --filter web add`.
pub fn names_part_of(scope: &[String], word: &str) -> bool {
    let word = word.rsplit(['=', '/']).find(|part| !part.is_empty());
    let mut folders = scope
        .iter()
        .flat_map(|pattern| glob::fixed_folder(pattern).split('/'));
    folders.any(|folder| Some(folder) == word)
}
