//! Manifests with one dependency on a line.

use super::facts::Facts;
use crate::store::ecosystem::Ecosystem::{DotNet, Go, Python, Swift};

fn numbered(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().zip(1..)
}

pub fn requirements(text: &str, facts: &mut Facts) -> Option<()> {
    for (line, number) in numbered(text) {
        let line = line.trim();
        let egg = line.split_once("#egg=").filter(|_| !line.starts_with('#'));
        facts.dependency(Python, egg.map_or(line, |(_, name)| name), number);
    }
    Some(())
}

pub fn setup_cfg(text: &str, facts: &mut Facts) -> Option<()> {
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
            facts.dependency(Python, value, number);
        }
    }
    Some(())
}

pub fn go_mod(text: &str, facts: &mut Facts) -> Option<()> {
    let mut block = "require";
    for (line, number) in numbered(text) {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        match code.split_whitespace().collect::<Vec<_>>()[..] {
            [directive, "("] => block = directive,
            _ if comment.contains("indirect") => {}
            ["require", module, _] | ["tool", module] => facts.dependency(Go, module, number),
            [module, _] if block == "require" && module.contains('.') => {
                facts.dependency(Go, module, number)
            }
            [module] if block == "tool" && module.contains('.') => {
                facts.dependency(Go, module, number)
            }
            _ => {}
        }
    }
    Some(())
}

pub fn cartfile(text: &str, facts: &mut Facts) -> Option<()> {
    for (line, number) in numbered(text).filter(|(line, _)| line.starts_with("git")) {
        facts.dependency(Swift, line.split('"').nth(1).unwrap_or(""), number);
    }
    Some(())
}

pub fn paket(text: &str, facts: &mut Facts) -> Option<()> {
    for (line, number) in numbered(text) {
        if let ["nuget", name, ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
            facts.dependency(DotNet, name, number);
        }
    }
    Some(())
}
