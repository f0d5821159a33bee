//! What a repository is built with, from its manifests and lock files, across its workspaces.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::manifest;
use crate::manifest::facts::FactKind;
use crate::store::ecosystem::Ecosystem;
use crate::store::{Layer, Project};
use crate::sys::relative::parent;
use crate::sys::text;
use crate::tree;
use crate::tree::Tree;

/// Paths count from the project's root.
#[derive(Debug, Default)]
pub struct Survey {
    /// The project's own files, without fixtures, samples and copied code.
    pub files: Vec<String>,
    /// Each dependency that is not optional, and each tool that a manifest sets up, with the manifests that name it.
    packages: BTreeMap<String, BTreeSet<String>>,
    /// The manifests that could not be read.
    pub unreadable: Vec<String>,
}

impl Survey {
    /// The user's store is for all projects, so it has no stack.
    pub fn for_layer(project: &Project, layer: &Layer) -> Self {
        match layer.is_users() {
            true => Self::default(),
            false => Self::of(project),
        }
    }

    fn of(project: &Project) -> Self {
        let tree = Tree::of(project, None);
        let own = tree
            .files()
            .filter(|file| !tree::is_aside(file) && !is_hidden(file));
        let mut survey = Self {
            files: own.map(str::to_owned).collect(),
            ..Self::default()
        };
        survey.files.sort_by_key(|file| file.matches('/').count());
        let manifests = survey
            .files
            .par_iter()
            .filter(|file| ecosystem_of(file).is_some());
        let read: Vec<_> = manifests
            .map(|file| (file, packages_in(project, file)))
            .collect();
        for (file, packages) in read {
            survey
                .unreadable
                .extend(packages.is_none().then(|| file.clone()));
            for package in packages.into_iter().flatten() {
                survey
                    .packages
                    .entry(package)
                    .or_default()
                    .insert(file.clone());
            }
        }
        survey
    }

    /// The manifests that name `package`.
    pub fn users_of(&self, package: &str) -> impl Iterator<Item = &str> {
        self.packages
            .get(package)
            .into_iter()
            .flatten()
            .map(String::as_str)
    }

    /// The folders that have a file at `path`, the shallowest first. The root is "".
    pub fn folders_with<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        self.files
            .iter()
            .filter_map(move |file| match file.strip_suffix(path)? {
                "" => Some(""),
                folder => folder.strip_suffix('/'),
            })
    }
}

/// `None` for a file that is not a manifest.
pub fn ecosystem_of(file: &str) -> Option<Ecosystem> {
    manifest::Package::of(file)?.ecosystem
}

/// A folder such as `.github` holds helpers, not the product.
fn is_hidden(file: &str) -> bool {
    parent(file)
        .split('/')
        .any(|folder| folder.starts_with('.'))
}

fn packages_in(project: &Project, file: &str) -> Option<Vec<String>> {
    let source = text::read_inside(&project.root, file)?;
    let facts = manifest::read(file, &source)?.ok()?;
    let mut optional = facts.optional;
    let names = facts.found.iter().filter_map(|fact| match &fact.kind {
        FactKind::Package(_, name) if optional.contains(name) => {
            optional.swap_remove(optional.iter().position(|own| own == name)?);
            None
        }
        FactKind::Package(_, name) => Some(name.to_lowercase()),
        FactKind::Run(tool) => Some(tool.program().to_lowercase()),
        _ => None,
    });
    Some(names.collect())
}
