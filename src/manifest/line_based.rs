//! Manifests with one dependency on a line.

use super::Parsed;
use super::facts::Facts;
use super::range::Dialect::{Exact, Minimum};
use crate::store::ecosystem::Ecosystem::{DotNet, Go, Swift};

fn numbered(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().zip(1..)
}

pub fn requirements(text: &str, facts: &mut Facts) -> Parsed {
    for (line, number) in numbered(text) {
        let line = line.trim();
        let egg = line.split_once("#egg=").filter(|_| !line.starts_with('#'));
        facts.requirement(egg.map_or(line, |(_, name)| name), number);
    }
    Ok(())
}

pub fn setup_cfg(text: &str, facts: &mut Facts) -> Parsed {
    let (mut in_extras, mut key) = (false, "");
    for (line, number) in numbered(text) {
        let mut value = line.trim();
        if line.starts_with('[') {
            (in_extras, key) = (line.contains("extras_require"), "");
        } else if let Some((name, rest)) = line
            .split_once('=')
            .filter(|_| !line.starts_with([' ', '\t', '#']))
        {
            (key, value) = (name.trim(), rest.trim());
        }
        if key == "commands" {
            facts.script(value, number);
        } else if key.ends_with("_requires") || key == "tests_require" || key == "deps" || in_extras
        {
            facts.requirement(value, number);
        }
    }
    Ok(())
}

pub fn go_mod(text: &str, facts: &mut Facts) -> Parsed {
    let mut block = "require";
    for (line, number) in numbered(text) {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        match code.split_whitespace().collect::<Vec<_>>()[..] {
            [directive, "("] => block = directive,
            _ if comment.contains("indirect") => {}
            ["module", name] => facts.own("name", name.trim_matches('"')),
            ["go", version] => facts.pin("go", version, Minimum),
            ["toolchain", version] => facts.pin("go", version.trim_start_matches("go"), Exact),
            ["tool", module] => facts.dependency(Go, module, number),
            ["require", module, version] => go_module(module, version, number, facts),
            [module, version] if block == "require" && module.contains('.') => {
                go_module(module, version, number, facts)
            }
            [module] if block == "tool" && module.contains('.') => {
                facts.dependency(Go, module, number)
            }
            _ => {}
        }
    }
    Ok(())
}

fn go_module(module: &str, version: &str, line: usize, facts: &mut Facts) {
    let is_major = |name: &str| {
        name.strip_prefix('v')
            .is_some_and(|rest| rest.parse::<u32>().is_ok())
    };
    let name = module.rsplit('/').find(|name| !is_major(name));
    facts.dependency(Go, module, line);
    facts.pin(name.unwrap_or(module), version, Exact);
}

/// `{:phoenix, "~> 1.7"},`, `elixir: "~> 1.15",` and the project's own version.
pub fn mix(text: &str, facts: &mut Facts) -> Parsed {
    for line in text.lines() {
        let mut parts = line.trim().split('"');
        let (Some(key), Some(version)) = (parts.next(), parts.next()) else {
            continue;
        };
        match key.trim_end() {
            "elixir:" => facts.pin("elixir", version, Exact),
            "version:" | "@version" => facts.own("version", version),
            key => {
                if let Some((name, _)) = key.strip_prefix("{:").and_then(|key| key.split_once(','))
                {
                    facts.pin(name, version, Exact);
                }
            }
        }
    }
    Ok(())
}

pub fn tool_versions(text: &str, facts: &mut Facts) -> Parsed {
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        if let [tool, version, ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
            facts.pin(tool, version, Exact);
        }
    }
    Ok(())
}

/// A file such as .nvmrc, which holds one tool's version.
pub fn version_of(tool: &str, text: &str, facts: &mut Facts) -> Parsed {
    let version = text.trim().trim_start_matches(tool).trim_start_matches('-');
    facts.pin(tool, version, Exact);
    Ok(())
}

pub fn cartfile(text: &str, facts: &mut Facts) -> Parsed {
    for (line, number) in numbered(text).filter(|(line, _)| line.starts_with("git")) {
        facts.dependency(Swift, line.split('"').nth(1).unwrap_or(""), number);
    }
    Ok(())
}

pub fn paket(text: &str, facts: &mut Facts) -> Parsed {
    for (line, number) in numbered(text) {
        if let ["nuget", name, ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
            facts.dependency(DotNet, name, number);
        }
    }
    Ok(())
}
