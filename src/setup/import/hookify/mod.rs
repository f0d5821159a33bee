//! Hookify's rule files become standing rules with checks, or domains.

mod condition;
mod spellings;

use std::path::Path;

use anyhow::Result;

use self::condition::{Condition, Unfit};
use super::gist;
use crate::markdown::{FrontMatter, Outline};
use crate::store::rule::{Check, Clause, Key};
use crate::store::{Enforce, Rule};
use crate::sys::files;

const WHY_CHARS: usize = 400;
const TAG_CHARS: usize = 60;
const MAX_CONDITIONS: usize = 16;

pub enum Converted {
    /// With the spellings of its pattern that the rule does not cover.
    Rule(Box<Rule>, Vec<String>),
    /// A rule about prompts.
    Domain {
        name: String,
        keywords: Vec<String>,
        text: String,
    },
}

pub fn is_rule_file(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("hookify.") && name.ends_with(".md")
}

pub fn is_enabled(source: &str) -> bool {
    let (matter, _) = FrontMatter::split(source.trim_start());
    matter.is_some_and(|matter| {
        !matter
            .keys()
            .get("enabled")
            .is_some_and(|flag| flag.eq_ignore_ascii_case("false"))
    })
}

/// Sets `enabled: false`, which hookify heeds at once.
pub fn switch_off(file: &Path) -> Result<()> {
    files::update(file, |source| {
        let source = source.unwrap_or_default();
        let (matter, body) =
            source.split_at(source.len() - FrontMatter::split(source.trim_start()).1.len());
        let mut lines: Vec<&str> = matter.split_inclusive('\n').collect();
        match lines.iter().position(|line| line.starts_with("enabled:")) {
            Some(index) => lines[index] = "enabled: false\n",
            None => lines.insert(lines.len().saturating_sub(1), "enabled: false\n"),
        }
        Ok(lines.concat() + body)
    })?;
    Ok(())
}

/// What the rule in `source`, the text of `file`, becomes; or why it has no counterpart.
pub fn convert(file: &Path, source: &str) -> Result<Converted, Unfit> {
    let (Some(matter), message) = FrontMatter::split(source.trim_start()) else {
        return Err("it has no front matter".into());
    };
    let keys = matter.keys();
    let event = keys.get("event").unwrap_or("all").to_lowercase();
    let mut conditions: Vec<Condition<'_>> = (keys.items.iter())
        .map(|item| Condition {
            field: item.get("field").unwrap_or_default(),
            operator: item.get("operator").unwrap_or("regex_match"),
            pattern: item.get("pattern").unwrap_or_default(),
        })
        .collect();
    if conditions.is_empty() {
        conditions.push(Condition {
            field: match event.as_str() {
                "bash" => "command",
                "prompt" => "prompt",
                _ => "content",
            },
            operator: "regex_match",
            pattern: keys.get("pattern").unwrap_or_default(),
        });
    }
    if conditions.len() > MAX_CONDITIONS || conditions.iter().any(|own| own.pattern.is_empty()) {
        return Err(format!(
            "it needs a pattern, in each of at most {MAX_CONDITIONS} conditions"
        ));
    }
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let name = slug(
        keys.get("name").unwrap_or(
            stem.trim_start_matches("hookify.")
                .trim_end_matches(".local"),
        ),
    );
    if let [only] = conditions.as_slice()
        && ["prompt", "user_prompt"].contains(&only.field)
    {
        return Ok(Converted::Domain {
            name,
            keywords: only.keywords()?,
            text: format!("{}\n", message.trim()),
        });
    }
    let blocks = keys
        .get("action")
        .is_some_and(|action| action.eq_ignore_ascii_case("block"));
    let mut rule = Rule {
        tag: Some(name.to_uppercase()),
        why: why(file, message),
        enforce: (!blocks).then_some(Enforce::Warn),
        ..Rule::default()
    };
    let uncovered = match event.as_str() {
        "stop" => require_before_stopping(&mut rule, &conditions)?,
        _ if conditions.iter().any(|own| own.field == "command") => {
            forbid_commands(&mut rule, &conditions)?
        }
        _ => guard_files(&mut rule, &conditions)?,
    };
    Ok(Converted::Rule(Box::new(rule), uncovered))
}

/// The start of a long message, and where the rest is.
fn why(file: &Path, message: &str) -> String {
    let text = gist::running_text(&Outline::of(message).passages);
    let text = text
        .trim_start_matches(|emoji: char| !emoji.is_alphanumeric() && !emoji.is_ascii_graphic());
    match gist::opening(text, WHY_CHARS) {
        whole if whole == text && !message.contains("```") => whole,
        start => format!(
            "{start} [see → {}]",
            file.file_name().unwrap_or_default().display()
        ),
    }
}

fn forbid_commands(rule: &mut Rule, conditions: &[Condition<'_>]) -> Result<Vec<String>, Unfit> {
    let (exceptions, wanted): (Vec<_>, Vec<_>) =
        conditions.iter().partition(|own| own.is_negated());
    let ([only], true) = (
        wanted.as_slice(),
        conditions.iter().all(|own| own.field == "command"),
    ) else {
        return Err("a check cannot join its conditions".into());
    };
    let (commands, uncovered) = only.commands()?;
    for exception in exceptions {
        if !exception.pattern.starts_with('-') {
            return Err(format!(
                "only a flag can be an exception, not `{}`",
                exception.pattern
            ));
        }
        rule.except.extend(
            commands
                .iter()
                .map(|command| clause(format!("{command} {}", exception.pattern))),
        );
    }
    rule.text = format!(
        "{} {}.",
        verb(rule, "Do not run", "Take care with"),
        listed(&commands)
    );
    rule.checks = commands
        .into_iter()
        .map(clause)
        .map(Check::Forbid)
        .collect();
    Ok(uncovered)
}

fn guard_files(rule: &mut Rule, conditions: &[Condition<'_>]) -> Result<Vec<String>, Unfit> {
    let (on_path, on_text): (Vec<_>, Vec<_>) =
        conditions.iter().partition(|own| own.field == "file_path");
    if on_path.iter().filter(|own| !own.is_negated()).count() > 1 || on_text.len() > 1 {
        return Err("a check cannot join its conditions".into());
    }
    let globs = on_path
        .iter()
        .map(|own| own.globs())
        .collect::<Result<Vec<_>, _>>()?
        .concat();
    match on_text.first() {
        Some(text) if ["new_text", "new_string", "content"].contains(&text.field) => {
            rule.text = format!(
                "{} text that matches `{}`.",
                verb(rule, "Do not add", "Take care with"),
                text.pattern
            );
            rule.set(Key::ForbidText, &text.text_regex()?, 0)?;
            rule.paths = globs;
        }
        Some(other) => return Err(format!("no check looks at \"{}\"", other.field)),
        None => {
            rule.text = format!(
                "{} {}.",
                verb(rule, "Do not change", "Take care in changing"),
                listed(&globs)
            );
            rule.checks.push(Check::Protect(globs));
        }
    }
    Ok(Vec::new())
}

fn require_before_stopping(
    rule: &mut Rule,
    conditions: &[Condition<'_>],
) -> Result<Vec<String>, Unfit> {
    match conditions {
        [only] if only.field == "transcript" && only.is_negated() => {
            let (commands, _) = only.commands()?;
            rule.text = format!("Run {} after editing.", listed(&commands));
            rule.checks.push(Check::After(vec!["**".into()]));
            rule.require = commands.into_iter().map(clause).collect();
            Ok(Vec::new())
        }
        _ => Err("at the end of a turn, a check can only require one command".into()),
    }
}

fn verb(rule: &Rule, firm: &'static str, mild: &'static str) -> &'static str {
    if rule.enforce.is_none() { firm } else { mild }
}

fn listed(values: &[String]) -> String {
    const SHOWN: usize = 4;
    let quoted: Vec<String> = values
        .iter()
        .take(SHOWN)
        .map(|value| format!("`{value}`"))
        .collect();
    quoted.join(", ")
        + if values.len() > SHOWN {
            " and the like"
        } else {
            ""
        }
}

fn clause(value: String) -> Clause {
    Clause { value, line: 0 }
}

fn slug(name: &str) -> String {
    let words = name
        .split(|own: char| !own.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_lowercase();
    while slug.len() > TAG_CHARS {
        slug.pop();
    }
    if slug.is_empty() {
        "hookify".into()
    } else {
        slug
    }
}
