//! Reads the files that an agent looks for, and follows their imports.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::imports::{self, Import};
use super::options::Options;
use super::{
    COPILOT_RULES_FOLDER, File, FrontMatter, Instructions, Loads, MAX_BYTES, MAX_IMPORT_HOPS,
    Obstacle, Scope,
};
use crate::agent::Host;
use crate::sys::git::Checkout;
use crate::sys::{paths, text};

const MAX_RULES_DEPTH: usize = 16;

pub(super) struct Resolver<'a> {
    pub root: &'a Path,
    pub launch: &'a Path,
    pub checkout: Option<Checkout>,
    pub options: Options,
    pub found: Instructions,
    /// Files that do not load by their own name. An import may yet load them.
    passed_over: Vec<(PathBuf, Obstacle)>,
    real_root: PathBuf,
    seen: FxHashSet<PathBuf>,
}

impl<'a> Resolver<'a> {
    pub fn new(root: &'a Path, launch: &'a Path) -> Self {
        let checkout = Checkout::around(launch);
        Self {
            root,
            launch,
            options: Options::read(launch, checkout.as_ref()),
            checkout,
            found: Instructions::default(),
            passed_over: Vec::new(),
            real_root: paths::real(root),
            seen: FxHashSet::default(),
        }
    }

    pub fn pass_over_misnamed(&mut self, path: PathBuf, right: &Path) {
        self.pass_over(path, Obstacle::ShouldBe(paths::display(self.root, right)));
    }

    /// Notes a file that does not load, if it is the project's.
    pub fn pass_over(&mut self, path: PathBuf, obstacle: Obstacle) {
        if path.starts_with(self.root) {
            self.passed_over.push((path, obstacle));
        }
    }

    pub fn finish(mut self) -> Instructions {
        for (path, obstacle) in std::mem::take(&mut self.passed_over) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let scope = match name.to_lowercase().ends_with(".local.md") {
                true => Scope::Local,
                false => Scope::Project,
            };
            self.add(&path, scope, &Loads::Never(obstacle));
        }
        self.found.consulted.extend(self.options.files);
        self.found.consulted.sort_unstable();
        self.found.consulted.dedup();
        self.found
    }

    pub fn add_rules(&mut self, folder: &Path, base: &str, scope: Scope, loads: &Loads) {
        self.found.consulted.push(folder.to_owned());
        if !folder.is_dir() {
            return;
        }
        let root = (scope == Scope::Project).then(|| self.root.to_owned());
        let may_enter = move |path: &Path| {
            let leaves = |root: &PathBuf| paths::inside(root, path).is_err();
            !(path.is_dir() && root.as_ref().is_some_and(leaves))
        };
        if !may_enter(folder) {
            return;
        }
        let is_copilots = folder.ends_with(COPILOT_RULES_FOLDER);
        let ending = if is_copilots {
            ".instructions.md"
        } else {
            ".md"
        };
        let entries = ignore::WalkBuilder::new(folder)
            .standard_filters(false)
            .follow_links(true)
            .max_depth(Some(MAX_RULES_DEPTH))
            .filter_entry(move |entry| may_enter(entry.path()))
            .sort_by_file_name(Ord::cmp)
            .build();
        for path in entries.flatten().map(ignore::DirEntry::into_path) {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            if path.is_dir() {
                self.found.consulted.push(path);
            } else if path.to_string_lossy().ends_with(ending) {
                let key = if is_copilots { "applyTo" } else { "paths" };
                self.add_rule(&path, key, base, scope, loads);
            } else if !is_copilots
                && scope == Scope::Project
                && ["md", "mdc", "markdown"].contains(&extension.to_lowercase().as_str())
            {
                let right = path.with_extension("md");
                self.pass_over_misnamed(path, &right);
            }
        }
    }

    /// A rule's imports load with its folder, whatever its own `paths`.
    fn add_rule(&mut self, path: &Path, key: &str, base: &str, scope: Scope, loads: &Loads) {
        let place = self.found.files.len();
        self.add(path, scope, loads);
        let Some(file) = self.found.files.get_mut(place) else {
            return;
        };
        let front_matter = FrontMatter::of(file.text.as_deref().unwrap_or_default(), key);
        if file.ever_loads() && !front_matter.globs.is_empty() {
            file.loads = Loads::OnPaths {
                folder: base.to_owned(),
                globs: front_matter.globs.clone(),
            };
        }
        file.front_matter = Some(front_matter);
    }

    pub fn add(&mut self, path: &Path, scope: Scope, loads: &Loads) {
        self.add_imported(path, scope, loads.clone(), 0);
    }

    fn add_imported(&mut self, path: &Path, scope: Scope, mut loads: Loads, hops: usize) {
        self.found.consulted.push(path.to_owned());
        let Some(metadata) = path.metadata().ok().filter(std::fs::Metadata::is_file) else {
            return;
        };
        let real = paths::real(path);
        if !self.seen.insert(real.clone()) {
            return;
        }
        let source = paths::relative(&self.real_root, &real);
        if metadata.len() > MAX_BYTES {
            loads = Loads::Never(Obstacle::TooLarge);
        } else if scope != Scope::Managed
            && let Some(obstacle) = self.options.obstacle_to(path)
        {
            loads = Loads::Never(obstacle);
        }
        // A repository's links and imports do not lead a read out of it.
        let escapes = source.is_none() && matches!(scope, Scope::Project | Scope::Local);
        let text = match escapes || metadata.len() > MAX_BYTES {
            true => None,
            false => text::read(path).unwrap_or_else(|problem| {
                match hops {
                    0 => self.found.problems.push(problem),
                    _ => loads = Loads::Never(Obstacle::NotText),
                }
                None
            }),
        };
        let imports = imports::find(text.as_deref().unwrap_or_default());
        let place = self.found.files.len();
        self.found.files.push(File {
            source,
            text,
            hops,
            ..File::new(self.root, path, scope, loads, metadata.len())
        });
        if self.found.files[place].ever_loads() && Host::current() != Host::Codex {
            for import in imports {
                self.follow(import, place, &real);
            }
        }
    }

    fn follow(&mut self, import: Import, place: usize, importer: &Path) {
        let target = match import.target.strip_prefix("~/") {
            Some(rest) => paths::home().unwrap_or_default().join(rest),
            None => paths::normalize(&importer.with_file_name(&import.target)),
        };
        let target = match target.strip_prefix(&self.real_root) {
            Ok(rest) => self.root.join(rest),
            Err(_) => target,
        };
        let File { scope, hops, .. } = self.found.files[place];
        if !target.exists() {
            self.found.consulted.push(target);
            self.found.files[place].broken_imports.push(import);
        } else if hops == MAX_IMPORT_HOPS {
            self.pass_over(target, Obstacle::TooManyHops);
        } else {
            let trusted = matches!(scope, Scope::User | Scope::Managed);
            let loads = match trusted || target.starts_with(self.launch) {
                true => self.found.files[place].loads.clone(),
                false => Loads::IfApproved,
            };
            self.add_imported(&target, scope, loads, hops + 1);
        }
    }
}
