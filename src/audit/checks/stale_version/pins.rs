//! The versions that a project's manifests and lock files give its tools and dependencies.

use rustc_hash::FxHashMap;

use crate::audit::Audit;
use crate::manifest::range::{Requirement, Version};
use crate::manifest::{self, locks};
use crate::sys::words;
use crate::tree;

const MAX_MANIFESTS: usize = 2000;
/// What people write, and what the package is called. Both are in the form that `key` gives.
const ALIASES: [(&str, &str); 18] = [
    ("nodejs", "node"),
    ("golang", "go"),
    ("jdk", "java"),
    ("nextjs", "next"),
    ("nuxtjs", "nuxt"),
    ("vuejs", "vue"),
    ("reactjs", "react"),
    ("expressjs", "express"),
    ("tailwind", "tailwindcss"),
    ("exposdk", "expo"),
    ("angular", "angularcore"),
    ("nestjs", "nestjscore"),
    ("sveltekit", "sveltejskit"),
    ("laravel", "laravelframework"),
    ("rubyonrails", "rails"),
    ("springbootstarterparent", "springboot"),
    ("orgspringframeworkboot", "springboot"),
    ("msrv", "rust"),
];

/// One manifest's word on one dependency.
#[derive(Debug, Clone)]
pub struct Pin {
    pub name: String,
    /// As the manifest has it.
    pub written: String,
    /// `None` when it is not a range of versions, such as a path or a variable.
    pub requirement: Option<Requirement>,
    pub file: String,
}

#[derive(Debug, Default)]
pub struct Pins {
    by_key: FxHashMap<String, Vec<Pin>>,
    /// The project's own packages, the nearest to the root first.
    pub own: Vec<Own>,
}

#[derive(Debug)]
pub struct Own {
    pub file: String,
    pub name: Option<String>,
    pub version: String,
}

impl Pins {
    pub fn of(audit: &Audit<'_>) -> Self {
        let mut files: Vec<&str> = audit
            .tree
            .files()
            .filter(|file| manifest::is_manifest(file))
            .collect();
        files.sort_by_key(|file| (tree::is_aside(file), file.matches('/').count()));
        let mut pins = Self::default();
        for file in files.into_iter().take(MAX_MANIFESTS) {
            pins.add(file, &audit.read(file).unwrap_or_default());
        }
        pins
    }

    pub fn add(&mut self, file: &str, text: &str) {
        let Some(Ok(facts)) = manifest::read(file, text) else {
            return;
        };
        for pin in facts.pins {
            self.by_key.entry(key(&pin.name)).or_default().push(Pin {
                requirement: pin.requirement(),
                name: pin.name,
                written: pin.written,
                file: file.to_owned(),
            });
        }
        let is_own = |version: &String| Version::parse(version).is_some() && !tree::is_aside(file);
        if let Some(version) = facts.own_version.filter(is_own) {
            self.own.push(Own {
                file: file.to_owned(),
                name: facts.own_name,
                version,
            });
        }
    }

    pub fn named(&self, key: &str) -> &[Pin] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }
}

/// The lock files of a project, each read when first needed.
#[derive(Debug, Default)]
pub struct Locks(FxHashMap<String, Option<String>>);

impl Locks {
    /// The versions that the nearest lock file gives `pin`, and that file.
    pub fn of(&mut self, audit: &Audit<'_>, pin: &Pin) -> Option<(String, Vec<Version>)> {
        let file =
            locks::candidates(&pin.file).find(|file| audit.tree.paths.get(file).is_some())?;
        let text = self
            .0
            .entry(file.clone())
            .or_insert_with(|| audit.read(&file));
        let versions = locks::versions(text.as_deref()?, &pin.name);
        (!versions.is_empty()).then_some((file, versions))
    }
}

/// A name without case or punctuation, so that "Spring Boot" is `spring-boot`.
pub fn key(name: &str) -> String {
    let key = words::squeeze(name);
    let alias = ALIASES.iter().find(|(written, _)| *written == key);
    alias.map_or(key, |(_, package)| (*package).to_owned())
}
