//! Manifests in JSON, TOML and YAML.

use super::entries::{self, ITEM};
use super::facts::Facts;
use crate::store::ecosystem::Ecosystem::{Dart, JavaScript, Jvm, Php, Python, Rust};

pub fn package_json(text: &str, facts: &mut Facts) -> Option<()> {
    entries::json(text, &mut |entry| match (entry.path, entry.value) {
        (
            [
                "dependencies"
                | "devDependencies"
                | "peerDependencies"
                | "optionalDependencies"
                | "imports",
                name,
            ],
            version,
        ) => {
            let alias = version.and_then(|version| version.strip_prefix("npm:"));
            if !version.is_some_and(|version| {
                version.starts_with(['.', '/']) || version.starts_with("workspace:")
            }) {
                facts.dependency(JavaScript, alias.unwrap_or(name), entry.line);
            }
        }
        (["scripts" | "tasks", _], Some(script)) => facts.script(script, entry.line),
        (["packageManager"], Some(manager)) => {
            facts.tool(manager.split('@').next().unwrap_or(""), entry.line)
        }
        _ => {}
    })
}

pub fn pnpm_catalog(text: &str, facts: &mut Facts) -> Option<()> {
    entries::yaml(text, &mut |entry| {
        if let ["catalog", name] | ["catalogs", _, name] = entry.path {
            facts.dependency(JavaScript, name, entry.line);
        }
    })
}

pub fn composer(text: &str, facts: &mut Facts) -> Option<()> {
    entries::json(text, &mut |entry| match (entry.path, entry.value) {
        (["require" | "require-dev", name], _) => facts.dependency(Php, name, entry.line),
        (["scripts", _] | ["scripts", _, ITEM], Some(script)) => facts.script(script, entry.line),
        _ => {}
    })
}

pub fn cargo(text: &str, facts: &mut Facts) -> Option<()> {
    entries::toml(text, &mut |entry| {
        let table = entry
            .path
            .iter()
            .position(|key| key.ends_with("dependencies"));
        let inside = match (table, entry.path) {
            (
                _,
                ["package" | "patch" | "lints" | "profile", ..] | ["workspace", "metadata", ..],
            ) => return,
            (Some(table), path) => &path[table + 1..],
            // Lines appended to a manifest that is not there to be read.
            (None, [_]) if entry.value.is_some() => entry.path,
            (None, [name, "version"]) => &[*name][..],
            (None, ["features", _, ITEM]) => &entry.path[..0],
            _ => return,
        };
        match (inside, entry.value) {
            ([name], _) => facts.dependency(Rust, name, entry.line),
            ([_, "package"], Some(name)) => facts.dependency(Rust, name, entry.line),
            ([_, "features", ITEM], Some(feature)) => facts.feature(feature, entry.line),
            ([], Some(enabled)) => enabled
                .split('/')
                .skip(1)
                .for_each(|feature| facts.feature(feature, entry.line)),
            _ => {}
        }
    })
}

pub fn pyproject(text: &str, facts: &mut Facts) -> Option<()> {
    let is_list = |key: &&str| {
        key.ends_with("dependencies")
            && !key.contains("constraint")
            && !key.contains("override")
            && !key.contains("exclude")
            || matches!(*key, "dependency-groups" | "requires")
    };
    entries::toml(text, &mut |entry| match (entry.path, entry.value) {
        ([lists @ .., ITEM], Some(requirement)) if lists.iter().rev().take(2).any(is_list) => {
            facts.dependency(Python, requirement, entry.line);
        }
        (
            [
                ..,
                "dependencies" | "dev-dependencies" | "pypi-dependencies",
                name,
            ]
            | ["packages" | "dev-packages", name],
            _,
        ) if *name != ITEM && *name != "python" => {
            facts.dependency(Python, name, entry.line);
        }
        (["tool", name], _) => facts.tool(name, entry.line),
        _ => {}
    })
}

pub fn pubspec(text: &str, facts: &mut Facts) -> Option<()> {
    entries::yaml(text, &mut |entry| match (entry.path, entry.value) {
        (["dependencies" | "dev_dependencies", name], _) => {
            facts.dependency(Dart, name, entry.line)
        }
        ([name], Some(version)) if version.starts_with('^') => {
            facts.dependency(Dart, name, entry.line)
        }
        _ => {}
    })
}

pub fn conda(text: &str, facts: &mut Facts) -> Option<()> {
    entries::yaml(text, &mut |entry| {
        if let (["dependencies", .., ITEM], Some(requirement)) = (entry.path, entry.value) {
            facts.dependency(
                Python,
                requirement.rsplit("::").next().unwrap_or(""),
                entry.line,
            );
        }
    })
}

pub fn version_catalog(text: &str, facts: &mut Facts) -> Option<()> {
    let mut parts: Vec<(String, String, usize)> = Vec::new();
    entries::toml(text, &mut |entry| match (entry.path, entry.value) {
        (["libraries" | "plugins", _] | [.., "module" | "id"], Some(name)) => {
            facts.dependency(Jvm, name, entry.line)
        }
        (["libraries", alias, key @ ("group" | "name")], Some(part)) => {
            match parts.pop_if(|(own, ..)| own == alias) {
                Some((_, other, line)) if *key == "name" => {
                    facts.dependency(Jvm, &format!("{other}:{part}"), line)
                }
                Some((_, other, line)) => facts.dependency(Jvm, &format!("{part}:{other}"), line),
                None => parts.push(((*alias).to_owned(), part.to_owned(), entry.line)),
            }
        }
        _ => {}
    })
}
