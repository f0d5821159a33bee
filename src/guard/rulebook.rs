//! Which rules and decisions hold in the folders that a call or a diff touches.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::engine::Guard;
use super::rejected::index::Index;
use super::sight;
use crate::state::State;
use crate::store::{DECISIONS, Part, Project, Rule, Store};
use crate::sys::paths;
use crate::sys::problem::Problem;

/// All that holds in some folders: every store from there up to the top of the work tree, over the
/// user's, and the rules that its instruction files state.
pub struct Rulebook<'h> {
    home: &'h Store,
    /// `None` where the conversation's own stores apply.
    other: Option<Store>,
    /// Those of the touched folders in which it holds.
    folders: Vec<PathBuf>,
    /// Their globs start at `Project::top`.
    on_sight: Vec<Rule>,
}

impl Rulebook<'_> {
    pub fn store(&self) -> &Store {
        self.other.as_ref().unwrap_or(self.home)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.store().rules().iter().chain(&self.on_sight)
    }

    /// One guard for each folder at which globs start, the nearest first, with rules alone.
    fn guards(&self) -> Vec<Guard<'_>> {
        let (store, project) = (self.store(), &self.store().project);
        let mut bases: Vec<&Path> = Vec::new();
        let layers = project.layers.iter().map(|layer| &layer.folder);
        for file in layers.chain(self.on_sight.first().map(|rule| &rule.file)) {
            let base = project.base_of(file);
            bases.extend((!bases.contains(&base)).then_some(base));
        }
        let guard = |base: &&Path| {
            let is_own = |rule: &&Rule| bases.len() == 1 || project.base_of(&rule.file) == *base;
            Guard::at(store, base, self.rules().filter(is_own))
        };
        bases.iter().map(guard).collect()
    }

    /// Gives each guard its decisions, and returns what is wrong with their files. With a state,
    /// they are read only when they have changed since the last call.
    fn add_decisions(&self, guards: &mut [Guard], state: Option<&State>) -> Vec<Problem> {
        let (store, project) = (self.store(), &self.store().project);
        let mut layers = project.layers.iter();
        if !layers.any(|layer| layer.folder.join(DECISIONS).exists()) {
            return Vec::new();
        }
        let build = || {
            let index = |guard: &Guard| {
                let active = store.active_decisions();
                Index::of(active.filter(|own| project.base_of(&own.file) == guard.project.root))
            };
            let indexes: Vec<Index> = guards.iter().map(index).collect();
            let is_decision = |problem: &&Problem| {
                let folder = problem.file.parent();
                folder.is_some_and(|folder| folder.ends_with(DECISIONS))
            };
            let broken = store.problems_so_far().filter(is_decision);
            (indexes, broken.cloned().collect())
        };
        let (indexes, broken) = match state {
            Some(state) => state.for_folder(&project.root).cached(
                "guard",
                store.decisions_fingerprint(),
                build,
            ),
            None => build(),
        };
        for (guard, index) in guards.iter_mut().zip(indexes) {
            guard.index = index;
        }
        broken
    }
}

/// The rulebooks of a set of folders. Folders with the same stores share one.
pub struct Rulebooks<'h> {
    /// The store of the conversation, which also holds in a folder that no project claims.
    pub home: &'h Store,
    state: Option<&'h State>,
    books: Vec<Rulebook<'h>>,
    /// Each folder's place in `books`.
    places: FxHashMap<PathBuf, usize>,
    /// The project whose files are judged, if `home` is only a copy of its rules.
    original: Option<&'h Project>,
}

/// The folders in which one rulebook holds, among those of several.
#[derive(Clone, Copy)]
pub(super) struct Area<'b> {
    places: &'b FxHashMap<PathBuf, usize>,
    book: usize,
}

impl Area<'_> {
    pub fn covers(&self, path: &Path) -> bool {
        let nearest = path.ancestors().find_map(|folder| self.places.get(folder));
        nearest.is_none_or(|book| *book == self.book)
    }
}

/// The guards of every rulebook.
pub struct Guards<'b> {
    /// What the files of violations are named from.
    pub(super) home: &'b Project,
    pub(super) all: Vec<Guard<'b>>,
    broken_decisions: Vec<Problem>,
}

impl Guards<'_> {
    /// Whether any store or instruction file applies, even with nothing to check.
    pub fn exist(&self) -> bool {
        !self.all.is_empty()
    }

    /// What is wrong with the stores and checks that have been used so far.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = self.broken_decisions.clone();
        for guard in &self.all {
            problems.extend(guard.store.problems_so_far().cloned());
            problems.extend(guard.problems());
        }
        problems.sort_by(|one, other| (&one.file, one.line).cmp(&(&other.file, other.line)));
        problems.dedup();
        problems
    }
}

impl<'h> Rulebooks<'h> {
    /// `folders` are absolute, and need not exist. `state` is where a hook keeps its caches.
    pub fn gather(
        home: &'h Store,
        state: Option<&'h State>,
        folders: impl IntoIterator<Item = PathBuf>,
    ) -> Self {
        let (mut books, mut places) = (Vec::<Rulebook>::new(), FxHashMap::default());
        let own = &home.project;
        for folder in folders {
            if places.contains_key(&folder) {
                continue;
            }
            let other = own.other_at(&folder);
            let project = other.as_ref().unwrap_or(own);
            let is_its = |book: &Rulebook| book.store().project.is_same(project);
            let place = books.iter().position(is_its).unwrap_or(books.len());
            if place == books.len() {
                books.push(Rulebook {
                    home,
                    other: other.map(Store::open),
                    folders: Vec::new(),
                    on_sight: Vec::new(),
                });
            }
            books[place].folders.push(folder.clone());
            places.insert(folder, place);
        }
        for book in &mut books {
            if let Some((store, state)) = book.other.as_ref().zip(state) {
                let state = state.for_folder(&store.project.root);
                store.load_rules_through(|files, read| state.cached("rules", files, read));
            }
            book.on_sight = sight::rules_for(book.store(), &book.folders, state);
        }
        Self {
            home,
            state,
            books,
            places,
            original: None,
        }
    }

    /// Has rules that were gathered from a copy of `original`'s work tree judge the files of that.
    pub(super) fn standing_for(mut self, original: &'h Project) -> Self {
        self.original = Some(original);
        let places = std::mem::take(&mut self.places).into_iter();
        self.places = places
            .map(|(folder, book)| (self.in_original(&folder), book))
            .collect();
        self
    }

    fn in_original(&self, folder: &Path) -> PathBuf {
        let inner = folder.strip_prefix(self.home.project.top()).ok();
        let moved = self
            .original
            .zip(inner)
            .map(|(own, inner)| paths::normalize(&own.top().join(inner)));
        moved.unwrap_or_else(|| folder.to_owned())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rulebook<'h>> {
        self.books.iter()
    }

    pub fn guards(&self) -> Guards<'_> {
        self.guards_with(true)
    }

    /// Without decisions, for a call that can break none.
    pub fn rule_guards(&self) -> Guards<'_> {
        self.guards_with(false)
    }

    fn guards_with(&self, decisions: bool) -> Guards<'_> {
        let (mut all, mut broken_decisions) = (Vec::new(), Vec::new());
        for (book, rulebook) in self.books.iter().enumerate() {
            // `disable` switches the hooks off. `precept check` runs because someone asked for it.
            if self.state.is_some() && !rulebook.store().settings.enables(Part::Guard) {
                continue;
            }
            let mut guards = rulebook.guards();
            if decisions {
                broken_decisions.extend(rulebook.add_decisions(&mut guards, self.state));
            }
            let places = &self.places;
            for (distance, guard) in guards.iter_mut().enumerate() {
                guard.area = (self.books.len() > 1).then_some(Area { places, book });
                guard.is_nearest = distance == 0;
                if let Some(original) = self.original {
                    let root = self.in_original(&guard.project.root);
                    guard.project = Cow::Owned(original.rooted_at(&root));
                }
            }
            all.extend(guards);
        }
        Guards {
            home: self.original.unwrap_or(&self.home.project),
            all,
            broken_decisions,
        }
    }
}
