//! What manifests, lock files, task files, CI files and container files hold. They are read, never run.

mod automation;
mod build_scripts;
mod entries;
pub mod facts;
pub mod format;
pub mod installs;
mod line_based;
pub mod locks;
pub mod range;
mod structured;
pub mod tasks;
mod xml;

use self::facts::Facts;
use crate::store::ecosystem::Ecosystem::{
    self, Dart, Go, JavaScript, Jvm, Php, Python, Ruby, Rust, Swift,
};
use crate::sys::relative::{file_name, parent};

pub use automation::shell_script;

/// Why a file does not parse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: usize,
    pub message: String,
}

type Parsed = Result<(), SyntaxError>;

/// Adds what a file's text holds to the facts.
pub type Reader = fn(&str, &mut Facts) -> Parsed;

/// A manifest that makes its folder a package.
pub struct Package {
    pub file: &'static str,
    pub ecosystem: Option<Ecosystem>,
    /// The names of its lock files, with spaces between.
    locks: &'static str,
    read: Reader,
}

const NPM_LOCKS: &str = "package-lock.json pnpm-lock.yaml yarn.lock bun.lock";

#[rustfmt::skip]
pub const PACKAGES: &[Package] = &[
    package("package.json", Some(JavaScript), structured::package_json, NPM_LOCKS),
    package("pnpm-workspace.yaml", Some(JavaScript), structured::pnpm_catalog, NPM_LOCKS),
    package("deno.json", Some(JavaScript), structured::deno_json, ""),
    package("pyproject.toml", Some(Python), structured::pyproject, "uv.lock poetry.lock pdm.lock"),
    package("requirements.txt", Some(Python), line_based::requirements, ""),
    package("Pipfile", Some(Python), structured::pyproject, ""),
    package("setup.py", Some(Python), build_scripts::setup_py, ""),
    package("Cargo.toml", Some(Rust), structured::cargo, "Cargo.lock"),
    package("go.mod", Some(Go), line_based::go_mod, ""),
    package("Gemfile", Some(Ruby), build_scripts::gems_and_pods, "Gemfile.lock"),
    package("composer.json", Some(Php), structured::composer, "composer.lock"),
    package("pubspec.yaml", Some(Dart), structured::pubspec, ""),
    package("pom.xml", Some(Jvm), xml::maven, ""),
    package("build.gradle", Some(Jvm), build_scripts::gradle, ""),
    package("build.gradle.kts", Some(Jvm), build_scripts::gradle, ""),
    package("Package.swift", Some(Swift), build_scripts::swift_package, ""),
    package("mix.exs", None, line_based::mix, "mix.lock"),
];

const fn package(
    file: &'static str,
    ecosystem: Option<Ecosystem>,
    read: Reader,
    locks: &'static str,
) -> Package {
    Package {
        file,
        ecosystem,
        locks,
        read,
    }
}

impl Package {
    pub fn of(path: &str) -> Option<&'static Self> {
        let name = match file_name(path) {
            name if name.starts_with("requirements") && name.ends_with(".txt") => {
                "requirements.txt"
            }
            name => name,
        };
        PACKAGES
            .iter()
            .find(|own| own.file.eq_ignore_ascii_case(name))
    }
}

/// What the manifest at `path` declares, leaving its scripts unparsed. `None` for any other file.
pub fn read(path: &str, text: &str) -> Option<Result<Facts<'static>, SyntaxError>> {
    let read = manifest_reader(&path.to_lowercase())?;
    let mut facts = Facts::new(&|_| false);
    Some(read(text, &mut facts).map(|()| facts))
}

/// Whether the file declares dependencies or the versions of tools.
pub fn is_manifest(path: &str) -> bool {
    manifest_reader(&path.to_lowercase()).is_some()
}

fn name_and_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    (name, name.rsplit_once('.').map_or("", |(_, end)| end))
}

fn manifest_reader(path: &str) -> Option<Reader> {
    let (name, extension) = name_and_extension(path);
    let is_requirements =
        || name.contains("requirements") || parent(path).ends_with("requirements");
    Some(match (name, extension) {
        ("pixi.toml", _) => structured::pyproject,
        ("pubspec.yml", _) => structured::pubspec,
        ("environment.yml" | "environment.yaml", _) => structured::conda,
        ("rust-toolchain.toml", _) => structured::rust_toolchain,
        (_, "toml") if name.ends_with("versions.toml") => structured::version_catalog,
        (_, "txt" | "in") if is_requirements() => line_based::requirements,
        ("setup.cfg" | "tox.ini", _) => line_based::setup_cfg,
        ("cartfile" | "cartfile.private", _) => line_based::cartfile,
        ("paket.dependencies", _) => line_based::paket,
        (".tool-versions", _) => line_based::tool_versions,
        (".nvmrc" | ".node-version", _) => {
            |text, facts| line_based::version_of("node", text, facts)
        }
        (".python-version", _) => |text, facts| line_based::version_of("python", text, facts),
        (".ruby-version", _) => |text, facts| line_based::version_of("ruby", text, facts),
        ("packages.config", _) | (_, "csproj" | "fsproj" | "vbproj" | "props" | "targets") => {
            xml::msbuild
        }
        ("gems.rb" | "podfile", _) | (_, "gemspec" | "podspec") => build_scripts::gems_and_pods,
        (_, "gradle" | "sbt") => build_scripts::gradle,
        (_, "kts") if name.ends_with(".gradle.kts") => build_scripts::gradle,
        _ => Package::of(name)?.read,
    })
}

/// The reader for a manifest, or for a file of commands, by its path from the root in lower case.
fn reader(path: &str) -> Option<Reader> {
    let (name, extension) = name_and_extension(path);
    let is_container = |part| part == "dockerfile" || part == "containerfile";
    manifest_reader(path).or_else(|| {
        Some(match (name, extension) {
            (_, "css" | "scss" | "sass" | "less") => build_scripts::stylesheet,
            (_, "sh" | "bash" | "zsh") => automation::shell_script,
            ("makefile" | "gnumakefile" | "justfile", _) | (_, "mk" | "just") => {
                automation::recipes
            }
            ("procfile", _) => automation::procfile,
            (_, "yml" | "yaml") if !name.contains("lock") => automation::pipeline,
            (_, "md" | "txt" | "dockerignore") => return None,
            _ if name.split('.').any(is_container) => automation::dockerfile,
            _ if parent(path).ends_with(".husky") => automation::shell_script,
            _ => return None,
        })
    })
}
