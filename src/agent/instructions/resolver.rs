//! Visits the places that Claude Code does, in its order, and follows imports.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::excludes::Excludes;
use super::imports::{self, Import};
use super::{
    AGENTS_FILES, CLAUDE_FILES, File, FrontMatter, Instructions, LOCAL_FILE, Loads, MAX_BYTES,
    MAX_IMPORT_HOPS, Obstacle, RULES_FOLDER, Scope, WRONG_NAMES, claude_file_in,
};
use crate::sys::{paths, text};

const MANAGED_FILE: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/CLAUDE.md"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\CLAUDE.md"
} else {
    "/etc/claude-code/CLAUDE.md"
};
const MAX_RULES_DEPTH: usize = 16;

pub(super) struct Resolver<'a> {
    pub root: &'a Path,
    pub launch: &'a Path,
    /// The file that switches every AGENTS.md off.
    pub shadow: Option<PathBuf>,
    pub found: Instructions,
    /// Files that do not load by their own name. An import may yet load them.
    passed_over: Vec<(PathBuf, Obstacle)>,
    real_root: PathBuf,
    excludes: Excludes,
    seen: FxHashSet<PathBuf>,
}

impl<'a> Resolver<'a> {
    pub fn new(root: &'a Path, launch: &'a Path) -> Self {
        let users = paths::claude_folder().map(|folder| folder.join(CLAUDE_FILES[0]));
        let mut above = launch.ancestors().filter_map(claude_file_in);
        Self {
            root,
            launch,
            shadow: above.find(|file| Some(file) != users.as_ref()),
            found: Instructions::default(),
            passed_over: Vec::new(),
            real_root: paths::real(root),
            excludes: Excludes::read(root, launch),
            seen: FxHashSet::default(),
        }
    }

    pub fn add_starting_files(&mut self) {
        self.add(Path::new(MANAGED_FILE), Scope::Managed, Loads::AtStart, 0);
        if let Some(folder) = paths::claude_folder() {
            self.add(
                &folder.join(CLAUDE_FILES[0]),
                Scope::User,
                Loads::AtStart,
                0,
            );
            self.add_rules(&folder.join("rules"), "", Scope::User, &Loads::AtStart);
        }
        let folders: Vec<&Path> = self.launch.ancestors().collect();
        for folder in folders.into_iter().rev() {
            self.add_folder(folder, &Loads::AtStart);
        }
    }

    /// The instruction files of one folder.
    pub fn add_folder(&mut self, folder: &Path, loads: &Loads) {
        let within = paths::relative(self.root, folder);
        let (shared, local) = match within {
            Some(_) => (Scope::Project, Scope::Local),
            None => (Scope::Parent, Scope::Parent),
        };
        for name in CLAUDE_FILES {
            self.add(&folder.join(name), shared, loads.clone(), 0);
        }
        let base = within.as_deref().unwrap_or_default();
        self.add_rules(&folder.join(RULES_FOLDER), base, shared, loads);
        self.add(&folder.join(LOCAL_FILE), local, loads.clone(), 0);
        let shadow = claude_file_in(folder).or_else(|| self.shadow.clone());
        for path in AGENTS_FILES.map(|name| folder.join(name)) {
            match &shadow {
                None => self.add(&path, shared, loads.clone(), 0),
                Some(file) if within.is_some() => {
                    let by = paths::display(self.root, file);
                    self.pass_over(path, Obstacle::ShadowedBy(by));
                }
                Some(_) => {}
            }
        }
        for (wrong, right) in WRONG_NAMES.into_iter().filter(|_| within.is_some()) {
            self.pass_over_misnamed(folder.join(wrong), &folder.join(right));
        }
    }

    pub fn pass_over_misnamed(&mut self, path: PathBuf, right: &Path) {
        self.pass_over(path, Obstacle::ShouldBe(paths::display(self.root, right)));
    }

    fn pass_over(&mut self, path: PathBuf, obstacle: Obstacle) {
        self.passed_over.push((path, obstacle));
    }

    pub fn finish(mut self) -> Instructions {
        for (path, obstacle) in std::mem::take(&mut self.passed_over) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let scope = match name.to_lowercase().ends_with(".local.md") {
                true => Scope::Local,
                false => Scope::Project,
            };
            self.add(&path, scope, Loads::Never(obstacle), 0);
        }
        self.found.consulted.extend(self.excludes.files);
        self.found.consulted.sort_unstable();
        self.found.consulted.dedup();
        self.found
    }

    fn add_rules(&mut self, folder: &Path, base: &str, scope: Scope, loads: &Loads) {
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
            } else if extension == "md" {
                self.add_rule(&path, base, scope, loads);
            } else if scope == Scope::Project
                && ["md", "mdc", "markdown"].contains(&extension.to_lowercase().as_str())
            {
                let right = path.with_extension("md");
                self.pass_over_misnamed(path, &right);
            }
        }
    }

    /// A rule's imports load with its folder, whatever its own `paths`.
    fn add_rule(&mut self, path: &Path, base: &str, scope: Scope, loads: &Loads) {
        let place = self.found.files.len();
        self.add(path, scope, loads.clone(), 0);
        let Some(file) = self.found.files.get_mut(place) else {
            return;
        };
        let front_matter = FrontMatter::of(file.text.as_deref().unwrap_or_default());
        if file.ever_loads() && !front_matter.globs.is_empty() {
            file.loads = Loads::OnPaths {
                folder: base.to_owned(),
                globs: front_matter.globs.clone(),
            };
        }
        file.front_matter = Some(front_matter);
    }

    fn add(&mut self, path: &Path, scope: Scope, mut loads: Loads, hops: usize) {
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
        } else if scope != Scope::Managed && self.excludes.cover(path) {
            loads = Loads::Never(Obstacle::Excluded);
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
            path: path.to_owned(),
            name: paths::display(self.root, path),
            source,
            scope,
            loads,
            bytes: metadata.len(),
            text,
            hops,
            broken_imports: Vec::new(),
            front_matter: None,
        });
        if self.found.files[place].ever_loads() {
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
            if target.starts_with(self.root) {
                self.pass_over(target, Obstacle::TooManyHops);
            }
        } else {
            let trusted = matches!(scope, Scope::User | Scope::Managed);
            let loads = match trusted || target.starts_with(self.launch) {
                true => self.found.files[place].loads.clone(),
                false => Loads::IfApproved,
            };
            self.add(&target, scope, loads, hops + 1);
        }
    }
}
