//! The front matter of a file in `.claude/rules`, read as Claude Code reads it.

use yaml_rust2::Yaml;

use crate::markdown;
use crate::sys::glob;

/// What other editors call `paths`.
const FOREIGN_KEYS: [&str; 4] = ["globs", "applyTo", "path", "glob"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FrontMatter {
    /// Empty when the rule applies everywhere.
    pub globs: Vec<String>,
    /// A key that was meant to scope the rule, but that Claude Code ignores.
    pub ignored_key: Option<&'static str>,
    /// It has `paths` but is not YAML, so Claude Code ignores all of it.
    pub invalid: bool,
}

impl FrontMatter {
    /// `key` is the one that holds the globs.
    pub fn of(text: &str, key: &str) -> Self {
        let (Some(matter), _) = markdown::FrontMatter::split(text) else {
            return Self::default();
        };
        let Some(keys) = matter.yaml() else {
            return Self {
                invalid: matter.source.lines().any(|line| line.starts_with(key)),
                ..Self::default()
            };
        };
        let mut globs = globs_in(&keys[key]);
        if globs.iter().all(|glob| glob == "**") {
            globs.clear();
        }
        let is_meant = |other: &&str| keys[key].is_badvalue() && is_narrow(&keys[*other]);
        Self {
            globs,
            ignored_key: FOREIGN_KEYS.into_iter().find(is_meant),
            invalid: false,
        }
    }
}

fn globs_in(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(list) => glob::split_list(list),
        Yaml::Array(items) => items.iter().flat_map(globs_in).collect(),
        _ => Vec::new(),
    }
}

fn is_narrow(value: &Yaml) -> bool {
    let everything = |glob: &String| glob.chars().all(|letter| "*/".contains(letter));
    !globs_in(value).iter().all(everything)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(yaml: &str) -> FrontMatter {
        FrontMatter::of(&format!("---\n{yaml}\n---\nBody\n"), "paths")
    }

    #[test]
    fn globs_are_read_in_each_form_that_the_client_takes() {
        assert_eq!(
            read("paths: src/**, lib/*.rb").globs,
            ["src/**", "lib/*.rb"]
        );
        assert_eq!(read("paths: **/*.{ts,tsx}").globs, ["**/*.{ts,tsx}"]);
        assert_eq!(read("paths:\n  - \"*.ts\"").globs, ["*.ts"]);
        assert!(read("paths: [\"**\"]").globs.is_empty());
    }

    #[test]
    fn scoping_that_the_client_ignores_is_noted() {
        assert!(read("paths:\n  - **/*.ts").invalid);
        assert_eq!(read("globs: *.ts").ignored_key, Some("globs"));
        assert_eq!(read("globs: \"**/*\"").ignored_key, None);
    }
}
