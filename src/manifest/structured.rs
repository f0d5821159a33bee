//! Manifests in JSON, TOML and YAML.

use super::Parsed;
use super::entries::{self, Entry, ITEM};
use super::facts::Facts;
use super::range::Dialect::{Compatible, Composer, Exact, Minimum};
use crate::store::ecosystem::Ecosystem::{Dart, JavaScript, Jvm, Php, Python, Rust};

pub fn package_json(text: &str, facts: &mut Facts) -> Parsed {
    entries::json(text, false, &mut |entry| npm_entry(&entry, facts))
}

pub fn deno_json(text: &str, facts: &mut Facts) -> Parsed {
    entries::json(text, true, &mut |entry| npm_entry(&entry, facts))
}

pub fn pnpm_catalog(text: &str, facts: &mut Facts) -> Parsed {
    entries::yaml(text, &mut |entry| npm_entry(&entry, facts))
}

fn npm_entry(entry: &Entry, facts: &mut Facts) {
    let path = entry
        .path
        .strip_prefix(&["workspaces"])
        .unwrap_or(entry.path);
    if let ["optionalDependencies", name] | ["peerDependenciesMeta", name, "optional"] = path {
        facts.optional.push((*name).to_owned());
    }
    match (path, entry.value) {
        (
            [
                "dependencies"
                | "devDependencies"
                | "peerDependencies"
                | "optionalDependencies"
                | "imports"
                | "catalog",
                name,
            ]
            | ["catalogs", _, name],
            version,
        ) => {
            let version = version.unwrap_or("");
            if version.starts_with(['.', '/']) || version.starts_with("workspace:") {
                return;
            }
            facts.dependency(
                JavaScript,
                version.strip_prefix("npm:").unwrap_or(name),
                entry.line,
            );
            // The catalogue that it points to is read on its own.
            if !version.starts_with("catalog:") {
                facts.pin(name, version, Exact);
            }
        }
        (["engines" | "volta", name], Some(version)) => facts.pin(name, version, Exact),
        (["packageManager"], Some(manager)) => {
            let (name, version) = manager.split_once('@').unwrap_or((manager, ""));
            facts.tool(name, entry.line);
            facts.pin(name, version, Exact);
        }
        _ => script_or_own(entry, facts),
    }
}

/// What package.json, deno.json and composer.json have in common.
fn script_or_own(entry: &Entry, facts: &mut Facts) {
    match (entry.path, entry.value) {
        (["scripts" | "tasks", name], script) => {
            facts.scripts.push((*name).to_owned());
            facts.script(script.unwrap_or(""), entry.line);
        }
        (["scripts", _, ITEM] | ["tasks", _, "command"], Some(script)) => {
            facts.script(script, entry.line)
        }
        ([key], Some(value)) => facts.own(key, value),
        _ => {}
    }
}

pub fn composer(text: &str, facts: &mut Facts) -> Parsed {
    entries::json(text, false, &mut |entry| match entry.path {
        ["require" | "require-dev", name] => {
            facts.dependency(Php, name, entry.line);
            facts.pin(name, entry.value.unwrap_or(""), Composer);
        }
        _ => script_or_own(&entry, facts),
    })
}

pub fn rust_toolchain(text: &str, facts: &mut Facts) -> Parsed {
    entries::toml(text, &mut |entry| {
        if let (["toolchain", "channel"], Some(channel)) = (entry.path, entry.value) {
            facts.pin("rust", channel, Exact);
        }
    })
}

pub fn cargo(text: &str, facts: &mut Facts) -> Parsed {
    entries::toml(text, &mut |entry| {
        if let (["package", key] | ["workspace", "package", key], Some(value)) =
            (entry.path, entry.value)
        {
            return match *key {
                "rust-version" => facts.pin("rust", value, Minimum),
                _ => facts.own(key, value),
            };
        }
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
        if let ([name] | [name, "version"], Some(version)) = (inside, entry.value) {
            facts.pin(name, version, Compatible);
        }
        match (inside, entry.value) {
            ([name], _) => facts.dependency(Rust, name, entry.line),
            ([name, "optional"], _) => facts.optional.push((*name).to_owned()),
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

pub fn pyproject(text: &str, facts: &mut Facts) -> Parsed {
    let is_list = |key: &&str| {
        key.ends_with("dependencies")
            && !key.contains("constraint")
            && !key.contains("override")
            && !key.contains("exclude")
            || matches!(*key, "dependency-groups" | "requires")
    };
    entries::toml(text, &mut |entry| match (entry.path, entry.value) {
        ([lists @ .., ITEM], Some(requirement)) if lists.iter().rev().take(2).any(is_list) => {
            facts.requirement(requirement, entry.line);
            // Projects also keep their own tools in extras.
            if matches!(lists, [.., "optional-dependencies", extra] if !["dev", "test", "tests"].contains(extra))
            {
                let name = super::installs::package_name(Python, requirement);
                facts.optional.push(name.to_owned());
            }
        }
        ([.., "dependencies", name, "optional"], _) => facts.optional.push((*name).to_owned()),
        (["project", "requires-python"], Some(version)) => facts.pin("python", version, Exact),
        (["project", key] | ["tool", "poetry", key], Some(value)) => facts.own(key, value),
        ([.., "dependencies" | "dev-dependencies", name, "version"], Some(version)) => {
            facts.pin(name, version, Exact)
        }
        (
            [
                ..,
                "dependencies" | "dev-dependencies" | "pypi-dependencies",
                name,
            ]
            | ["packages" | "dev-packages", name],
            version,
        ) if *name != ITEM => {
            if *name != "python" {
                facts.dependency(Python, name, entry.line);
            }
            if let Some(version) = version {
                facts.pin(name, version, Exact);
            }
        }
        (["tool", name], _) => facts.tool(name, entry.line),
        _ => {}
    })
}

pub fn pubspec(text: &str, facts: &mut Facts) -> Parsed {
    entries::yaml(text, &mut |entry| match (entry.path, entry.value) {
        (["dependencies" | "dev_dependencies", name], version) => {
            facts.dependency(Dart, name, entry.line);
            if let Some(version) = version {
                facts.pin(name, version, Exact);
            }
        }
        (["environment", name], Some(version)) => {
            facts.pin(if *name == "sdk" { "dart" } else { name }, version, Exact)
        }
        ([name], Some(version)) if version.starts_with('^') => {
            facts.dependency(Dart, name, entry.line)
        }
        ([key], Some(value)) => facts.own(key, value),
        _ => {}
    })
}

pub fn conda(text: &str, facts: &mut Facts) -> Parsed {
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

pub fn version_catalog(text: &str, facts: &mut Facts) -> Parsed {
    let mut parts: Vec<(String, String, usize)> = Vec::new();
    entries::toml(text, &mut |entry| match (entry.path, entry.value) {
        (["versions", name], Some(version)) => facts.pin(name, version, Exact),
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
