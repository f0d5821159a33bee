//! The front matter of a file in `.claude/rules`, read as Claude Code reads it.

use yaml_rust2::{Yaml, YamlLoader};

use crate::sys::glob;

/// Real front matter is a few lines. These limits keep YAML's recursion shallow.
const MAX_BYTES: usize = 16 << 10;
const MAX_OPENERS_IN_A_LINE: usize = 100;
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
    pub fn of(text: &str) -> Self {
        let Some(yaml) = block(text).filter(|yaml| is_within_limits(yaml)) else {
            return Self::default();
        };
        let Some(keys) = parse(yaml).or_else(|| parse(&with_values_quoted(yaml))) else {
            return Self {
                invalid: yaml.lines().any(|line| line.starts_with("paths:")),
                ..Self::default()
            };
        };
        let mut globs = globs_in(&keys["paths"]);
        if globs.iter().all(|glob| glob == "**") {
            globs.clear();
        }
        let is_meant = |key: &&str| keys["paths"].is_badvalue() && is_narrow(&keys[*key]);
        Self {
            globs,
            ignored_key: FOREIGN_KEYS.into_iter().find(is_meant),
            invalid: false,
        }
    }
}

/// How many bytes the front matter takes, with its fences.
pub(super) fn length(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
        return 0;
    };
    let mut end = opening.len();
    for line in lines {
        end += line.len();
        if line.trim_end() == "---" {
            return end;
        }
    }
    0
}

fn block(text: &str) -> Option<&str> {
    let (_, rest) = text[..length(text)].split_once('\n')?;
    rest.trim_end().strip_suffix("---")
}

fn is_within_limits(yaml: &str) -> bool {
    let openers = |line: &str| ["[", "{", "- ", "? ", ": "].map(|mark| line.matches(mark).count());
    yaml.len() <= MAX_BYTES
        && yaml
            .lines()
            .all(|line| openers(line).iter().sum::<usize>() <= MAX_OPENERS_IN_A_LINE)
}

fn parse(yaml: &str) -> Option<Yaml> {
    // Aliases can multiply a few lines into gigabytes, and need an anchor.
    let anchored = yaml.split_whitespace().any(|word| {
        word.trim_start_matches(['[', '{'])
            .strip_prefix('&')
            .is_some_and(|name| name.starts_with(char::is_alphanumeric))
    });
    let documents = (!anchored).then(|| YamlLoader::load_from_str(yaml).ok())??;
    Some(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// Claude Code's second try, which lets `paths: **/*.ts` pass but not a list of such.
fn with_values_quoted(yaml: &str) -> String {
    let quoted = |line: &str| match line.split_once(": ") {
        Some((key, value)) if !key.starts_with([' ', '-']) && !value.trim().is_empty() => {
            let value = value.trim().trim_matches(['"', '\'']);
            format!("{key}: {}\n", serde_json::Value::from(value))
        }
        _ => format!("{line}\n"),
    };
    yaml.lines().map(quoted).collect()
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
        FrontMatter::of(&format!("---\n{yaml}\n---\nBody\n"))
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
