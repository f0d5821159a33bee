//! The dependencies and commands that manifests, CI files and container files hold.

mod automation;
mod build_scripts;
mod entries;
pub mod facts;
pub mod format;
pub mod installs;
mod listed;
mod structured;
mod xml;

use crate::manifest::facts::Facts;

/// Adds what a file holds to the facts, or returns `None` if it does not parse.
pub type Reader = fn(&str, &mut Facts) -> Option<()>;

/// The reader for a file, by its path from the project's root in lower case.
pub fn reader(path: &str) -> Option<Reader> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_requirements = name.contains("requirements") || folder.ends_with("requirements");
    Some(match (name, extension) {
        ("package.json" | "deno.json", _) => structured::package_json,
        ("composer.json", _) => structured::composer,
        ("cargo.toml", _) => structured::cargo,
        ("pyproject.toml" | "pipfile" | "pixi.toml", _) => structured::pyproject,
        ("pubspec.yaml" | "pubspec.yml", _) => structured::pubspec,
        ("environment.yml" | "environment.yaml", _) => structured::conda,
        ("pnpm-workspace.yaml", _) => structured::pnpm_catalog,
        (_, "toml") if name.ends_with("versions.toml") => structured::version_catalog,
        (_, "txt" | "in") if is_requirements => listed::requirements,
        ("setup.cfg" | "tox.ini", _) => listed::setup_cfg,
        ("go.mod", _) => listed::go_mod,
        ("cartfile" | "cartfile.private", _) => listed::cartfile,
        ("paket.dependencies", _) => listed::paket,
        ("pom.xml", _) => xml::maven,
        ("packages.config", _) | (_, "csproj" | "fsproj" | "vbproj" | "props" | "targets") => {
            xml::msbuild
        }
        ("setup.py", _) => build_scripts::setup_py,
        ("gemfile" | "gems.rb" | "podfile", _) | (_, "gemspec") => build_scripts::gems_and_pods,
        (_, "podspec") => build_scripts::podspec,
        ("package.swift", _) => build_scripts::swift_package,
        (_, "gradle" | "sbt") => build_scripts::gradle,
        (_, "kts") if name.ends_with(".gradle.kts") => build_scripts::gradle,
        (_, "css" | "scss" | "sass" | "less") => build_scripts::stylesheet,
        (_, "sh" | "bash" | "zsh") => automation::shell_script,
        ("makefile" | "gnumakefile" | "justfile", _) | (_, "mk" | "just") => automation::recipes,
        ("procfile", _) => automation::procfile,
        (_, "yml" | "yaml") if !name.contains("lock") => automation::pipeline,
        (_, "md" | "txt" | "dockerignore") => return None,
        _ if name
            .split('.')
            .any(|part| part == "dockerfile" || part == "containerfile") =>
        {
            automation::dockerfile
        }
        _ if folder.ends_with(".husky") => automation::shell_script,
        _ => return None,
    })
}

pub use automation::shell_script;
