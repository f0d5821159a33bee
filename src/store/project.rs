//! Which project a folder belongs to, and where its stores are.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::sys::git::{Checkout, Repository};
use crate::sys::paths;
use crate::sys::problem::Problem;

pub const STORE_NAME: &str = ".precept";
pub const CHUCK_STORE_NAME: &str = ".chuck";
pub const STORE_NAMES: [&str; 2] = [STORE_NAME, CHUCK_STORE_NAME];

/// One store folder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Layer {
    pub folder: PathBuf,
    /// The project that its paths must stay inside. `None` for the user's own store.
    pub boundary: Option<PathBuf>,
    /// Where its globs start: the folder that holds it, or that folder's like in this worktree.
    /// `None` for the user's own store.
    base: Option<PathBuf>,
}

impl Layer {
    /// The user's store, which need not exist yet.
    pub fn user() -> Result<Self> {
        let home = paths::home().context("there is no home folder")?;
        let folder = stores_in(&home)
            .next()
            .unwrap_or_else(|| home.join(STORE_NAME));
        Ok(Self::of_user(folder))
    }

    fn of_user(folder: PathBuf) -> Self {
        Self {
            folder,
            boundary: None,
            base: None,
        }
    }

    /// Whether it is the main checkout's, seen from a linked worktree.
    pub fn is_borrowed(&self) -> bool {
        self.base.is_some() && self.base.as_deref() != self.folder.parent()
    }

    pub fn is_users(&self) -> bool {
        self.boundary.is_none()
    }

    /// The place of `name` in this store, if it is safe to read and write.
    pub fn path(&self, name: impl AsRef<Path>) -> Result<PathBuf, Problem> {
        self.admit(self.folder.join(name))
    }

    pub(super) fn admit(&self, path: PathBuf) -> Result<PathBuf, Problem> {
        match &self.boundary {
            Some(boundary) => paths::inside(boundary, path),
            None => Ok(path),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Project {
    /// What globs and reported paths start from: the nearest folder with a store, else the top
    /// of the work tree, else where Claude Code started.
    pub root: PathBuf,
    pub cwd: PathBuf,
    pub checkout: Option<Checkout>,
    /// The stores that exist, the strongest first: each from `cwd` up to the top of the work tree,
    /// then the user's. In a linked worktree, the main checkout's follows each.
    pub layers: Vec<Layer>,
}

impl Project {
    /// The project of this process's working folder.
    pub fn current() -> Result<Self> {
        let cwd = std::env::current_dir().context("cannot read the working folder")?;
        Ok(Self::find(&cwd, paths::launch_folder().as_deref()))
    }

    /// The project of `cwd`, in a conversation that started in `launch`.
    pub fn find(cwd: &Path, launch: Option<&Path>) -> Self {
        let home = paths::home();
        let mut project = Self::without_user_layer(cwd, launch, home.as_deref());
        // A `cd` into a submodule or out of the tree does not leave the rules behind.
        if let Some(launch) = launch.filter(|launch| project.layers.is_empty() && *launch != cwd) {
            let launched = Self::without_user_layer(launch, Some(launch), home.as_deref());
            if !launched.layers.is_empty() || project.checkout.is_none() {
                project = Self {
                    cwd: cwd.to_owned(),
                    ..launched
                };
            }
        }
        let users = home.iter().flat_map(|home| stores_in(home));
        project.layers.extend(users.map(Layer::of_user));
        project
    }

    /// The project of another folder that this conversation touches, which need not exist yet.
    /// `None` if no repository and no store claims it.
    pub fn at(&self, folder: &Path) -> Option<Self> {
        let (home, top) = (paths::home(), self.top());
        let folder = match folder.starts_with(top) {
            true => Cow::Borrowed(folder),
            false => Cow::Owned(paths::real(folder)),
        };
        let launch = paths::launch_folder().filter(|launch| folder.starts_with(launch));
        let find = |folder: &Path| {
            let limit = launch.as_deref().or(folder.starts_with(top).then_some(top));
            Self::without_user_layer(folder, limit, home.as_deref())
        };
        let mut project = find(&folder);
        // A submodule or clone with no store is one more folder of the project around it.
        let is_within = |root: &Path| {
            let mut bounds = launch.as_deref().into_iter().chain([top]);
            bounds.any(|bound| root.starts_with(bound) && root != bound)
        };
        let mut outer = project.clone();
        while outer.layers.is_empty() && outer.checkout.is_some() && is_within(&outer.root) {
            outer = find(outer.root.parent()?);
        }
        if !outer.layers.is_empty() {
            project = outer;
        }
        if project.layers.is_empty() && project.checkout.is_none() {
            return None;
        }
        let users = self.layers.iter().filter(|layer| layer.is_users());
        project.layers.extend(users.cloned());
        project.cwd.clone_from(&self.cwd);
        Some(project)
    }

    /// The project of `cwd` as a teammate would see it: nothing in `home` counts.
    pub fn without_user_layer(cwd: &Path, launch: Option<&Path>, home: Option<&Path>) -> Self {
        let checkout = Checkout::around(cwd);
        let top = match &checkout {
            Some(checkout) => Some(checkout.root.as_path()),
            None => launch.map(|launch| if cwd.starts_with(launch) { launch } else { cwd }),
        };
        let is_home =
            |folder: &Path| home.is_some_and(|home| paths::real(home) == paths::real(folder));
        let within_reach = |folder: &&Path| match top {
            Some(top) => folder.starts_with(top),
            None => home.is_none_or(|home| !home.starts_with(folder)),
        };
        let main = checkout.as_ref().and_then(Checkout::main_worktree);
        let mut layers = Vec::new();
        for base in cwd.ancestors().take_while(within_reach) {
            let boundary = top.unwrap_or(base);
            let in_main = main.zip(base.strip_prefix(boundary).ok());
            let in_main = in_main.map(|(main, inner)| (paths::normalize(&main.join(inner)), main));
            for (holder, boundary) in [(base.to_owned(), boundary)].into_iter().chain(in_main) {
                let stores = stores_in(&holder).filter(|_| !is_home(&holder));
                layers.extend(stores.map(|folder| Layer {
                    folder,
                    boundary: Some(boundary.to_owned()),
                    base: Some(base.to_owned()),
                }));
            }
        }
        let nearest = layers.first().and_then(|layer| layer.base.as_deref());
        Self {
            root: nearest.or(top).unwrap_or(cwd).to_owned(),
            cwd: cwd.to_owned(),
            checkout,
            layers,
        }
    }

    /// As `at`, but `None` too where this project's own stores apply.
    pub fn other_at(&self, folder: &Path) -> Option<Self> {
        let top = self.top();
        // Most folders lie on the way down from `cwd`, with no store or repository between.
        let is_plain =
            |step: &Path| stores_in(step).next().is_none() && !step.join(".git").exists();
        let is_linked = self
            .checkout
            .as_ref()
            .is_some_and(|own| own.git_dir != own.common_dir);
        let is_known = self.cwd.starts_with(top)
            && folder.starts_with(&self.cwd)
            && (folder.ancestors().take_while(|step| *step != self.cwd))
                .all(|step| !is_linked && is_plain(step));
        (!is_known)
            .then(|| self.at(folder))?
            .filter(|project| !project.is_same(self))
    }

    /// Whether the same stores apply in both.
    pub fn is_same(&self, other: &Self) -> bool {
        self.root == other.root && self.layers == other.layers
    }

    /// The top of the work tree, or outside git, the outermost folder with a store.
    pub fn top(&self) -> &Path {
        match &self.checkout {
            Some(checkout) => &checkout.root,
            None => self.outermost_base(),
        }
    }

    fn outermost_base(&self) -> &Path {
        let mut bases = self.layers.iter().filter_map(|layer| layer.base.as_deref());
        bases.next_back().unwrap_or(&self.root)
    }

    /// Where the globs written in `file` start. For a file in no store, that is `top`.
    pub fn base_of(&self, file: &Path) -> &Path {
        match self.layer_of(file) {
            Some(layer) => layer.base.as_deref().unwrap_or(self.outermost_base()),
            None => self.top(),
        }
    }

    /// The store that `file` is in.
    pub fn layer_of(&self, file: &Path) -> Option<&Layer> {
        let mut layers = self.layers.iter();
        layers.find(|layer| file.starts_with(&layer.folder))
    }

    /// `path`, which is absolute, as the globs written in `file` see it.
    pub fn path_for(&self, file: &Path, path: &Path) -> Option<String> {
        beneath(self.base_of(file), path)
    }

    /// The same stores, with paths counted from `root`.
    pub fn rooted_at(&self, root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            ..self.clone()
        }
    }

    /// The project's commits, with paths from its root. Opening them is too slow for most hooks.
    pub fn repository(&self) -> Option<Repository> {
        Repository::open(self.checkout.as_ref()?, &self.root)
    }

    /// The nearest store of the project, if it has one.
    pub fn own_layer(&self) -> Option<&Layer> {
        self.layers.first().filter(|layer| !layer.is_users())
    }

    /// Where new rules and decisions go: the nearest store in this checkout, which may be a new one.
    pub fn writable_layer(&self) -> Layer {
        let nearest = self.own_layer();
        if let Some(own) = nearest.filter(|layer| !layer.is_borrowed()) {
            return own.clone();
        }
        let name = nearest.and_then(|layer| layer.folder.file_name());
        let new = || self.root.join(name.unwrap_or(STORE_NAME.as_ref()));
        Layer {
            folder: stores_in(&self.root).next().unwrap_or_else(new),
            boundary: Some(self.root.clone()),
            base: Some(self.root.clone()),
        }
    }

    /// A file that a tool call names (absolute, or from `cwd`) as globs see it: from the root, with
    /// forward slashes. `None` if it is outside the project.
    pub fn relative(&self, file: &str) -> Option<String> {
        let path = paths::normalize(&self.cwd.join(paths::from_client(file)));
        beneath(&self.root, &path)
    }

    pub fn branch(&self) -> Option<String> {
        self.checkout.as_ref()?.branch()
    }

    /// `path` as it is shown to people.
    pub fn display(&self, path: &Path) -> String {
        paths::display(&self.root, path)
    }
}

/// `path` from `root`, also when a symlink leads to either.
fn beneath(root: &Path, path: &Path) -> Option<String> {
    paths::relative(root, path).or_else(|| paths::relative(&paths::real(root), &paths::real(path)))
}

fn stores_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    STORE_NAMES
        .into_iter()
        .map(|name| folder.join(name))
        .filter(|path| path.is_dir())
}
