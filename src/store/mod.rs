//! The rules, domains, decisions and settings of a project, over those of its user.
//!
//! Opening a store reads the manifests alone. Everything else is read when first asked for, and
//! a broken file becomes a `Problem` while the rest still applies.

pub mod config;
pub mod conflict;
pub mod decision;
pub mod domain;
mod domain_files;
pub mod ecosystem;
pub mod enforce;
pub mod listing;
pub mod project;
pub mod rule;
pub mod rules_file;
pub mod set_aside;
pub mod settings;
pub mod stance;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use once_cell::sync::OnceCell;
use rustc_hash::FxHashSet;

use self::decision::files::DecisionFiles;
pub use self::decision::{Decision, Status};
pub use self::domain::Domain;
pub use self::enforce::Enforce;
pub use self::listing::Fingerprint;
use self::listing::Listing;
pub use self::project::{Layer, Project};
pub use self::rule::Rule;
pub use self::settings::{Part, Settings};
use crate::sys::fields::Fields;
use crate::sys::json::{self, Object};
use crate::sys::problem::Problem;
use crate::sys::{paths, text};

pub const MANIFEST: &str = "manifest.json";
pub const RULES: &str = "rules.md";
pub const DOMAINS: &str = "domains";
pub const DECISIONS: &str = "decisions";
pub const COMMANDS: &str = "commands";
/// A hash of each part of a pack as it was added, by which an update tells what has been edited.
pub const PACKS: &str = "packs.json";
pub const EVALS: &str = "evals";
const MIN_CACHED_RULES_BYTES: u64 = 256;

/// What could be read, and what was wrong with the rest.
type Loaded<T> = (Vec<T>, Vec<Problem>);

#[derive(Debug)]
pub struct Manifest {
    pub layer: Layer,
    pub file: PathBuf,
    /// `None` when the file is missing or broken.
    pub object: Option<Object>,
}

/// The text that `*name` in a prompt loads.
#[derive(Debug)]
pub struct StarCommand {
    pub name: String,
    pub file: PathBuf,
}

#[derive(Debug)]
pub struct Store {
    pub project: Project,
    pub settings: Settings,
    /// One for each layer, the strongest first.
    pub manifests: Vec<Manifest>,
    manifest_problems: Vec<Problem>,
    rules: OnceCell<Loaded<Rule>>,
    domains: OnceCell<Loaded<Domain>>,
    commands: OnceCell<Loaded<StarCommand>>,
    decision_files: OnceCell<DecisionFiles>,
    decisions: OnceCell<Loaded<Decision>>,
}

impl Store {
    /// The store of this process's working folder.
    pub fn current() -> anyhow::Result<Self> {
        Project::current().map(Self::open)
    }

    pub fn open(project: Project) -> Self {
        let problems = RefCell::new(Vec::new());
        let read = |layer: &Layer| {
            let object = layer.path(MANIFEST).and_then(|file| json::read(&file));
            let object = object
                .map_err(|problem| problems.borrow_mut().push(problem))
                .ok()
                .flatten();
            Manifest {
                layer: layer.clone(),
                file: layer.folder.join(MANIFEST),
                object,
            }
        };
        let manifests: Vec<Manifest> = project.layers.iter().map(read).collect();
        let mut settings = Settings::default();
        for manifest in manifests.iter().rev() {
            if let Some(object) = &manifest.object {
                settings.apply(Fields::new(object, &manifest.file, &problems));
            }
        }
        Self {
            project,
            settings,
            manifests,
            manifest_problems: problems.into_inner(),
            rules: OnceCell::new(),
            domains: OnceCell::new(),
            commands: OnceCell::new(),
            decision_files: OnceCell::new(),
            decisions: OnceCell::new(),
        }
    }

    /// The store of another folder that the conversation touches, if other rules apply there.
    pub fn at(&self, folder: &Path) -> Option<Self> {
        self.project.other_at(folder).map(Self::open)
    }

    /// This store as it would be with other domains and decisions, to try a change before making it.
    pub fn with(&self, domains: Vec<Domain>, decisions: Vec<Decision>) -> Self {
        Self {
            domains: OnceCell::with_value((domains, Vec::new())),
            decisions: OnceCell::with_value((decisions, Vec::new())),
            ..Self::open(self.project.clone())
        }
    }

    /// Whether the project or the user has a store at all.
    pub fn exists(&self) -> bool {
        !self.project.layers.is_empty()
    }

    /// The standing rules, the nearest store's first.
    pub fn rules(&self) -> &[Rule] {
        &self.load_rules().0
    }

    /// Every domain, switched off or not, in the manifest's order.
    pub fn domains(&self) -> &[Domain] {
        &self.load_domains().0
    }

    pub fn commands(&self) -> &[StarCommand] {
        &self.load_commands().0
    }

    /// The files of eval cases in the strongest layer.
    pub fn eval_files(&self) -> Loaded<PathBuf> {
        let Some(layer) = self.project.layers.first() else {
            return Loaded::default();
        };
        let listing = Listing::of(layer, EVALS, "json", None);
        let folder = layer.folder.join(EVALS);
        let files = listing.names.iter().map(|name| folder.join(name));
        (files.collect(), listing.problems)
    }

    /// Every decision, whatever its status. This reads every file: a hook keeps what it needs in
    /// a cache under `decisions_fingerprint`, and reads single files with `decision_at`.
    pub fn decisions(&self) -> &[Decision] {
        &self.load_decisions().0
    }

    pub fn active_decisions(&self) -> impl Iterator<Item = &Decision> {
        self.decisions()
            .iter()
            .filter(|decision| decision.is_active())
    }

    /// The decision with this `Decision::position`, read from its file.
    pub fn decision_at(&self, position: usize) -> Option<Decision> {
        self.read_decision(position, &RefCell::default())
    }

    /// Changes whenever any decision does. It costs one `stat` a file.
    pub fn decisions_fingerprint(&self) -> Fingerprint {
        self.decision_files().fingerprint
    }

    /// Changes whenever a decision, a manifest or a domain does.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = self.decisions_fingerprint();
        for manifest in &self.manifests {
            fingerprint.add(serde_json::to_vec(&manifest.object).unwrap_or_default());
        }
        for domain in self.domains() {
            fingerprint.add_file(&domain.location());
        }
        fingerprint
    }

    /// Everything wrong with the store. This reads every file.
    pub fn problems(&self) -> Vec<Problem> {
        self.rules();
        self.decisions();
        self.domains();
        let commands = self
            .commands()
            .iter()
            .filter_map(|command| text::read(&command.file).err());
        let texts = self.domain_problems().chain(commands);
        let files = self
            .project
            .layers
            .iter()
            .flat_map(|layer| paths::children(&layer.folder));
        let is_misnamed = |file: &PathBuf| {
            let name = stem(file).to_lowercase();
            (name == "rules" || name == "rule") && !file.with_file_name(RULES).exists()
        };
        let fault = |file: PathBuf| {
            Problem::new(
                &file,
                None,
                format!("it is not read; standing rules go in {RULES}"),
            )
        };
        let misnamed = files.filter(is_misnamed).map(fault);
        self.problems_so_far()
            .cloned()
            .chain(texts)
            .chain(misnamed)
            .collect()
    }

    /// What is wrong inside the files that `fingerprint` covers. This reads each of them.
    pub fn guidance_problems(&self) -> Vec<Problem> {
        let of_decisions = self.load_decisions().1.iter().cloned();
        self.domain_problems().chain(of_decisions).collect()
    }

    fn domain_problems(&self) -> impl Iterator<Item = Problem> {
        let active = self.domains().iter().filter(|domain| domain.active);
        active.filter_map(|domain| match domain.text() {
            Ok(text) => rules_file::stray_check(&domain.location(), text),
            Err(problem) => Some(problem.clone()),
        })
    }

    /// What is wrong with the parts that have been read.
    pub fn problems_so_far(&self) -> impl Iterator<Item = &Problem> {
        let parts = [
            self.rules.get().map(|loaded| &loaded.1),
            self.domains.get().map(|loaded| &loaded.1),
            self.commands.get().map(|loaded| &loaded.1),
            self.decision_files.get().map(|listed| &listed.problems),
            self.decisions.get().map(|loaded| &loaded.1),
        ];
        self.manifest_problems
            .iter()
            .chain(parts.into_iter().flatten().flatten())
    }

    /// What `load` finds in each layer, without what a stronger layer has under the same name.
    fn layered<T>(
        &self,
        name: impl Fn(&T) -> String,
        load: impl Fn(&Manifest, &RefCell<Vec<Problem>>) -> Vec<T>,
    ) -> Loaded<T> {
        let problems = RefCell::default();
        let mut items: Vec<T> = Vec::new();
        for manifest in &self.manifests {
            let taken: FxHashSet<String> = items.iter().map(&name).collect();
            let own = load(manifest, &problems).into_iter();
            items.extend(own.filter(|item| taken.is_empty() || !taken.contains(&name(item))));
        }
        (items, problems.into_inner())
    }

    fn load_rules(&self) -> &Loaded<Rule> {
        self.rules.get_or_init(|| self.read_rules())
    }

    /// Has the rules come from a cache, if their files are long enough for that to be quicker.
    pub fn load_rules_through(
        &self,
        cache: impl FnOnce(Fingerprint, &dyn Fn() -> Loaded<Rule>) -> Loaded<Rule>,
    ) {
        let files = || {
            self.project
                .layers
                .iter()
                .map(|layer| layer.folder.join(RULES))
        };
        let bytes: u64 = files()
            .filter_map(|file| Some(file.metadata().ok()?.len()))
            .sum();
        if bytes >= MIN_CACHED_RULES_BYTES {
            let mut fingerprint = Fingerprint::default();
            files().for_each(|file| fingerprint.add_file(&file));
            self.rules
                .get_or_init(|| cache(fingerprint, &|| self.read_rules()));
        }
    }

    fn read_rules(&self) -> Loaded<Rule> {
        self.layered(Rule::name, |manifest, problems| {
            let parsed = manifest.layer.path(RULES).and_then(|file| {
                Ok(rules_file::parse(
                    &file,
                    &text::read(&file)?.unwrap_or_default(),
                ))
            });
            let (rules, faults) = parsed.unwrap_or_else(|problem| (Vec::new(), vec![problem]));
            problems.borrow_mut().extend(faults);
            rules
        })
    }

    fn load_domains(&self) -> &Loaded<Domain> {
        self.domains.get_or_init(|| {
            self.layered(
                |domain: &Domain| domain.name.to_lowercase(),
                domain_files::domains_of,
            )
        })
    }

    fn load_commands(&self) -> &Loaded<StarCommand> {
        let load = |manifest: &Manifest, problems: &RefCell<Vec<Problem>>| {
            let listing = Listing::of(&manifest.layer, COMMANDS, "md", None);
            problems.borrow_mut().extend(listing.problems);
            let folder = manifest.layer.folder.join(COMMANDS);
            listing
                .names
                .iter()
                .map(|name| StarCommand {
                    name: stem(name),
                    file: folder.join(name),
                })
                .collect()
        };
        self.commands
            .get_or_init(|| self.layered(|command: &StarCommand| command.name.to_lowercase(), load))
    }
}

fn stem(file: impl AsRef<Path>) -> String {
    file.as_ref()
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
