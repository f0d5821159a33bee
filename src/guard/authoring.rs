//! Adding rules to a rules file.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::store::{Layer, RULES, Rule, rules_file};
use crate::sys::files;

/// The one rule that `text` states, as every hook will read it.
pub fn read_back(text: &str) -> Result<Rule> {
    let (mut rules, problems) = rules_file::parse(Path::new(RULES), text);
    if let Some(problem) = problems.first() {
        bail!("{}", problem.message.trim_end_matches(", so it is ignored"));
    }
    ensure!(
        rules.len() == 1,
        "this would be read as {} rules; put it on one line",
        rules.len()
    );
    Ok(rules.remove(0))
}

/// Appends the rules that the layer's file lacks, going by tag or else by text. Says which those were.
pub fn append(layer: &Layer, rules: &[Rule]) -> Result<Vec<bool>> {
    let file = layer.path(RULES)?;
    let name = |rule: &Rule| {
        rule.tag
            .as_ref()
            .unwrap_or(&rule.text)
            .split_whitespace()
            .collect::<String>()
            .to_uppercase()
    };
    let mut added = Vec::new();
    if rules.is_empty() {
        return Ok(added);
    }
    files::update(&file, |old| {
        let mut text = old.unwrap_or("").to_owned();
        let mut names: Vec<String> = rules_file::parse(&file, &text).0.iter().map(name).collect();
        for rule in rules {
            added.push(!names.contains(&name(rule)));
            if added.last() == Some(&true) {
                names.push(name(rule));
                while !text.is_empty() && !text.replace('\r', "").ends_with("\n\n") {
                    text.push('\n');
                }
                text.push_str(&rule.render());
            }
        }
        Ok(text)
    })?;
    Ok(added)
}
