//! The dependencies that each kind of manifest declares.

use serde_json::Value;

use super::maven;
use super::range::Dialect::{self, Compatible, Composer, Exact, Minimum};
use crate::sys::relative::file_name;
use crate::sys::words::listed;

/// A name, its requirement as written, and how to read that.
pub type Declared = (String, String, Dialect);

const NAMES: &str = "package.json composer.json Cargo.toml pyproject.toml go.mod Gemfile mix.exs \
    pom.xml build.gradle build.gradle.kts libs.versions.toml pubspec.yaml pnpm-workspace.yaml \
    .nvmrc .node-version .python-version .ruby-version .tool-versions rust-toolchain.toml";

pub fn is_one(path: &str) -> bool {
    let name = file_name(path);
    listed(NAMES, name) || name.starts_with("requirements") && name.ends_with(".txt")
}

/// A manifest that cannot be parsed declares nothing.
pub fn read(name: &str, text: &str) -> Vec<Declared> {
    let only = |tool: &str| vec![(tool.to_owned(), text.trim().replace("ruby-", ""), Exact)];
    let lines = |parse: fn(&str) -> Option<(&str, String)>, dialect| {
        let parsed = text.lines().filter_map(|line| parse(line.trim()));
        parsed
            .map(|(name, written)| (name.to_owned(), written, dialect))
            .collect()
    };
    match name {
        "package.json" => npm(&structured(name, text)),
        "composer.json" => tables(
            &structured(name, text),
            &["/require", "/require-dev"],
            Composer,
        ),
        "Cargo.toml" => cargo(&structured(name, text)),
        "pyproject.toml" => python(&structured(name, text)),
        "libs.versions.toml" => tables(&structured(name, text), &["/versions"], Exact),
        "rust-toolchain.toml" => {
            field(&structured(name, text), "/toolchain/channel", "rust", Exact).collect()
        }
        "pom.xml" => maven::pom(text),
        "build.gradle" | "build.gradle.kts" => maven::gradle(text),
        "go.mod" => text.lines().filter_map(go_line).collect(),
        "Gemfile" => lines(gem_line, Exact),
        "mix.exs" => lines(mix_line, Exact),
        "pubspec.yaml" | "pnpm-workspace.yaml" => lines(yaml_line, Exact),
        ".tool-versions" => lines(tool_line, Exact),
        ".nvmrc" | ".node-version" => only("node"),
        ".python-version" => only("python"),
        ".ruby-version" => only("ruby"),
        _ => lines(pip_line, Exact),
    }
}

/// The version that a manifest gives its own package.
pub fn own_version(name: &str, text: &str) -> Option<String> {
    if name == "pom.xml" {
        return maven::own_version(text);
    }
    let manifest = structured(name, text);
    let places = [
        "/version",
        "/package/version",
        "/workspace/package/version",
        "/project/version",
        "/tool/poetry/version",
    ];
    let version = places
        .into_iter()
        .find_map(|place| manifest.pointer(place)?.as_str());
    version.map(str::to_owned)
}

fn structured(name: &str, text: &str) -> Value {
    match name.rsplit('.').next() {
        Some("json") => serde_json::from_str(text).unwrap_or_default(),
        Some("toml") => toml::from_str(text).unwrap_or_default(),
        _ => Value::Null,
    }
}

fn field(
    manifest: &Value,
    place: &str,
    name: &str,
    dialect: Dialect,
) -> impl Iterator<Item = Declared> + use<> {
    let written = manifest.pointer(place).and_then(Value::as_str);
    written
        .map(|written| (name.to_owned(), written.to_owned(), dialect))
        .into_iter()
}

/// The entries of the tables at `places`: each a requirement, or a table that has a `version`.
fn tables(manifest: &Value, places: &[&str], dialect: Dialect) -> Vec<Declared> {
    let entries = places
        .iter()
        .filter_map(|place| manifest.pointer(place)?.as_object());
    let declared = |(name, entry): (&String, &Value)| {
        let written = entry.as_str().or_else(|| entry.get("version")?.as_str())?;
        // The catalogue or workspace that it points to is read on its own.
        let is_pointer = written.starts_with("catalog:") || written.starts_with("workspace:");
        (!is_pointer).then(|| (name.clone(), written.to_owned(), dialect))
    };
    entries.flatten().filter_map(declared).collect()
}

fn members<'a>(manifest: &'a Value, place: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    let table = manifest.pointer(place).and_then(Value::as_object);
    table.into_iter().flat_map(|table| table.values())
}

fn npm(manifest: &Value) -> Vec<Declared> {
    let places = [
        "/dependencies",
        "/devDependencies",
        "/peerDependencies",
        "/engines",
        "/volta",
        "/catalog",
        "/workspaces/catalog",
    ];
    let mut declared = tables(manifest, &places, Exact);
    let manager = manifest["packageManager"]
        .as_str()
        .and_then(|own| own.split_once('@'));
    declared.extend(manager.map(|(name, written)| (name.to_owned(), written.to_owned(), Exact)));
    declared
}

fn cargo(manifest: &Value) -> Vec<Declared> {
    let places = ["/dependencies", "/dev-dependencies", "/build-dependencies"];
    let sections = [manifest, &manifest["workspace"]]
        .into_iter()
        .chain(members(manifest, "/target"));
    let mut declared = Vec::new();
    for section in sections {
        declared.extend(tables(section, &places, Compatible));
        declared.extend(field(section, "/package/rust-version", "rust", Minimum));
    }
    declared
}

fn python(manifest: &Value) -> Vec<Declared> {
    let lists = members(manifest, "/project/optional-dependencies")
        .chain(members(manifest, "/dependency-groups"))
        .chain(manifest.pointer("/project/dependencies"));
    let lines = lists
        .filter_map(Value::as_array)
        .flatten()
        .filter_map(Value::as_str);
    let mut declared: Vec<Declared> = lines
        .filter_map(pip_line)
        .map(|(name, written)| (name.to_owned(), written, Exact))
        .collect();
    declared.extend(field(manifest, "/project/requires-python", "python", Exact));
    for group in members(manifest, "/tool/poetry/group").chain(manifest.pointer("/tool/poetry")) {
        declared.extend(tables(
            group,
            &["/dependencies", "/dev-dependencies"],
            Exact,
        ));
    }
    declared
}

/// `name[extra]>=1.2 ; marker  # comment`
fn pip_line(line: &str) -> Option<(&str, String)> {
    let line = line.split([';', '#', '\\']).next()?;
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    let (name, rest) = line.split_at(line.find(|letter| !is_name(letter)).unwrap_or(line.len()));
    let written = rest.rsplit(']').next()?.trim_matches([' ', '(', ')']);
    name.starts_with(char::is_alphabetic)
        .then(|| (name, written.to_owned()))
}

fn go_line(line: &str) -> Option<Declared> {
    let mut words = line
        .split_whitespace()
        .skip_while(|word| *word == "require");
    match (words.next()?, words.next()?) {
        ("go", written) => Some(("go".to_owned(), written.to_owned(), Minimum)),
        ("toolchain", written) => Some(("go".to_owned(), written.replace("go", ""), Exact)),
        (module, written) if written.starts_with('v') && !line.contains("// indirect") => {
            let is_major = |name: &&str| {
                name.strip_prefix('v')
                    .is_some_and(|rest| rest.parse::<u32>().is_ok())
            };
            let name = module.rsplit('/').find(|name| !is_major(name))?;
            Some((name.to_owned(), written.to_owned(), Exact))
        }
        _ => None,
    }
}

pub(super) fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

/// `gem "rails", "~> 8.0", ">= 8.0.1"` or `ruby "3.4.1"`
fn gem_line(line: &str) -> Option<(&str, String)> {
    let mut strings = quoted(line.split(':').next()?);
    let name = match line.split([' ', '(']).next()? {
        "gem" => strings.next()?,
        "ruby" if !line.contains("file") => "ruby",
        _ => return None,
    };
    Some((name, strings.collect::<Vec<_>>().join(", ")))
}

/// `{:phoenix, "~> 1.7"},` or `elixir: "~> 1.15",`
fn mix_line(line: &str) -> Option<(&str, String)> {
    let (name, rest) = match line.strip_prefix("{:") {
        Some(rest) => rest.split_once(',')?,
        None => ("elixir", line.strip_prefix("elixir:")?),
    };
    Some((name, quoted(rest).next()?.to_owned()))
}

/// `  name: ^1.2.3`
fn yaml_line(line: &str) -> Option<(&str, String)> {
    let (name, written) = line.split(" #").next()?.split_once(": ")?;
    let name = if name == "sdk" {
        "dart"
    } else {
        name.trim_matches(['"', '\''])
    };
    let written = written.trim_matches([' ', '"', '\'']);
    (name != "version" && written.contains('.')).then(|| (name, written.to_owned()))
}

fn tool_line(line: &str) -> Option<(&str, String)> {
    let mut words = line.split_whitespace();
    Some((words.next()?, words.next()?.to_owned()))
}
