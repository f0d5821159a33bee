//! The block between two `---` lines at the very start of a file.

use yaml_rust2::{Yaml, YamlLoader};

/// Real front matter is a few lines. These limits keep YAML's recursion shallow.
const MAX_YAML_BYTES: usize = 16 << 10;
const MAX_OPENERS_IN_A_LINE: usize = 100;

#[derive(Debug, Clone, Copy, Default)]
pub struct FrontMatter<'a> {
    /// The lines between the fences.
    pub source: &'a str,
}

/// The `key: value` lines of one mapping, with keys in lower case.
#[derive(Debug, Default)]
pub struct Keys {
    pairs: Vec<(String, String)>,
    /// The mappings in its lists.
    pub items: Vec<Keys>,
}

impl<'a> FrontMatter<'a> {
    /// The front matter of `text`, if it has any, and the rest.
    pub fn split(text: &'a str) -> (Option<Self>, &'a str) {
        let is_fence = |line: &str| line.trim_end() == "---";
        let mut lines = text.split_inclusive('\n');
        let opens = |line: &&str| is_fence(line.trim_start_matches('\u{feff}'));
        let Some(start) = lines.next().filter(opens).map(str::len) else {
            return (None, text);
        };
        let mut end = start;
        for line in lines {
            if is_fence(line) {
                let source = &text[start..end];
                return (Some(Self { source }), &text[end + line.len()..]);
            }
            end += line.len();
        }
        (None, text)
    }

    /// As Claude Code reads it; `None` if the client would ignore it all.
    pub fn yaml(self) -> Option<Yaml> {
        let openers = |line: &str| {
            let counts = ["[", "{", "- ", "? ", ": "].map(|mark| line.matches(mark).count());
            counts.iter().sum::<usize>()
        };
        let is_too_deep = |line| openers(line) > MAX_OPENERS_IN_A_LINE;
        if self.source.len() > MAX_YAML_BYTES || self.source.lines().any(is_too_deep) {
            return Some(Yaml::Null);
        }
        parse(self.source).or_else(|| parse(&with_values_quoted(self.source)))
    }

    /// As hookify and ADR tools read it: line by line, since a bare regex is often not valid YAML.
    pub fn keys(self) -> Keys {
        let mut top = Keys::default();
        for line in self.source.lines() {
            let item = line.trim_start().strip_prefix("- ");
            top.items.extend(item.map(|_| Keys::default()));
            let Some((key, value)) = item.unwrap_or(line).split_once(':') else {
                continue;
            };
            let nested = item.is_some() || line.starts_with([' ', '\t']);
            let pairs = match top.items.last_mut() {
                Some(keys) if nested => &mut keys.pairs,
                _ => &mut top.pairs,
            };
            pairs.push((key.trim().to_lowercase(), scalar(value.trim())));
        }
        top
    }
}

impl Keys {
    /// `None` when the value is empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.pairs.iter().find(|(own, _)| own == key)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }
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

fn scalar(value: &str) -> String {
    let quoted = |quote: char| {
        let (inner, after) = value.strip_prefix(quote)?.rsplit_once(quote)?;
        (after.is_empty() || after.trim_start().starts_with('#')).then_some(inner)
    };
    if let Some(inner) = quoted('"') {
        inner.replace(r"\\", r"\").replace("\\\"", "\"")
    } else if let Some(inner) = quoted('\'') {
        inner.replace("''", "'")
    } else {
        let uncommented = value.split_once(" # ").map_or(value, |(value, _)| value);
        uncommented.trim_end().to_owned()
    }
}
