//! Hookify's rule files become standing rules with checks, or domains. A rule whose meaning no check
//! can keep stays with hookify.

mod condition;
mod spellings;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use self::condition::{Condition, Unfit, is_command};
use super::gist;
use crate::markdown::{FrontMatter, Outline};
use crate::store::rule::{Audience, Key, Remind, code_span};
use crate::store::{Enforce, Rule, rules_file};
use crate::sys::files;
use crate::sys::words::listed;

const WHY_CHARS: usize = 400;
const TAG_CHARS: usize = 60;
const MAX_CONDITIONS: usize = 16;
const CANNOT_JOIN: &str = "a check cannot join its conditions";

pub enum Converted {
    Rule(Box<Rule>),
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
    // A pattern on lines of its own is not read, by hookify either.
    let is_missing = |own: &Condition| {
        own.pattern.is_empty() || listed("| |- > >-", own.pattern) && own.operator == "regex_match"
    };
    if conditions.len() > MAX_CONDITIONS || conditions.iter().any(is_missing) {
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
        // As with hookify, the model hears of it only when it is broken.
        remind: Some(Remind::Never),
        ..Rule::default()
    };
    let matcher = keys.get("tool_matcher").filter(|tools| *tools != "*");
    let tools = matcher.unwrap_or(match event.as_str() {
        "bash" => "Bash",
        "file" => "Edit|Write",
        _ => "Bash|Edit|Write|Read",
    });
    let tools: Vec<&str> = tools.split('|').collect();
    let is_on = |fields| conditions.iter().all(|own| listed(fields, own.field));
    match event.as_str() {
        "stop" => require_before_stopping(&mut rule, &conditions)?,
        other if !listed("bash file all", other) => {
            return Err(format!("no check answers to the event \"{other}\""));
        }
        "bash" | "all" if is_on("command") && tools.contains(&"Bash") => {
            forbid_commands(&mut rule, &conditions)?
        }
        "all"
            if matcher.is_some()
                && !is_on("content")
                && conditions.iter().all(Condition::matches_anything) =>
        {
            rule.text = format!(
                "{} {}.",
                verb(&rule, "Do not use", "Take care with"),
                quoted(&tools)
            );
            rule.set(Key::ForbidTool, &tools.join(", "), 0)?;
        }
        "file" | "all" if is_on("file_path new_text new_string content") => {
            guard_files(&mut rule, &conditions, &tools)?
        }
        _ => return Err("no check looks at these fields of these tools".into()),
    }
    // What the rules file would drop or read otherwise is no replacement.
    let (read, faults) = rules_file::parse(file, &rule.render());
    match (&read[..], faults.first()) {
        ([same], None) if same.render() == rule.render() => Ok(Converted::Rule(Box::new(rule))),
        (_, fault) => Err(
            fault.map_or("it cannot be written as a rule".into(), |fault| {
                fault.message.clone()
            }),
        ),
    }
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

/// A pattern that names programs is held to the commands that run them. Any other is searched for in
/// the whole line, as hookify does.
fn forbid_commands(rule: &mut Rule, conditions: &[Condition<'_>]) -> Result<(), Unfit> {
    let (exceptions, wanted): (Vec<_>, Vec<_>) =
        conditions.iter().partition(|own| own.is_negated());
    let [only] = wanted[..] else {
        return Err(CANNOT_JOIN.into());
    };
    let regex = only.full_regex()?;
    let opening = verb(rule, "Do not run", "Take care with");
    rule.text = format!(
        "{opening} a command that matches {}.",
        code_span(only.pattern)
    );
    let Some(commands) = only.commands() else {
        if !exceptions.is_empty() {
            return Err(CANNOT_JOIN.into());
        }
        // To hookify, `^` and `$` are the edges of the whole command, not of each line.
        let has_anchor = regex
            .replace("[^", "")
            .replace(r"\$", "")
            .contains(['^', '$']);
        let flags = if has_anchor { "(?-m)" } else { "" };
        rule.set(Key::ForbidTool, "Bash", 0)?;
        return match only.matches_anything() {
            true => Ok(()),
            false => rule.set(Key::Matching, &format!("{flags}{regex}"), 0),
        };
    };
    let is_exact = commands.iter().all(|command| command.is_exact);
    let forbidden = commands
        .iter()
        .map(|own| if is_exact { &own.text } else { &own.program });
    let forbidden = BTreeSet::from_iter(forbidden.map(String::as_str));
    match is_exact {
        true => {
            rule.text = format!(
                "{opening} {}.",
                quoted(&Vec::from_iter(forbidden.iter().copied()))
            )
        }
        false => rule.set(Key::Matching, &regex, 0)?,
    }
    for command in forbidden {
        rule.set(Key::Forbid, command, 0)?;
        for Condition { pattern: flag, .. } in &exceptions {
            if !flag.starts_with('-') || flag.trim_matches('-').is_empty() {
                return Err(format!("only a flag can be an exception, not `{flag}`"));
            }
            rule.set(Key::Except, &format!("{command} {flag}"), 0)?;
        }
    }
    Ok(())
}

fn guard_files(rule: &mut Rule, conditions: &[Condition<'_>], tools: &[&str]) -> Result<(), Unfit> {
    let conditions = conditions.iter().filter(|own| !own.matches_anything());
    let (on_path, on_text): (Vec<_>, Vec<_>) = conditions.partition(|own| own.field == "file_path");
    let wanted_paths = on_path.iter().filter(|own| !own.is_negated()).count();
    if wanted_paths > 1 || on_text.len() > 1 {
        return Err(CANNOT_JOIN.into());
    }
    let writes = tools.contains(&"Edit") && tools.contains(&"Write");
    let is_covered = |tool: &&str| {
        listed("Bash Read", tool) || writes && listed("Edit Write MultiEdit NotebookEdit", tool)
    };
    if let Some(tool) = tools.iter().find(|tool| !is_covered(tool)) {
        return Err(format!("no check holds the files of {tool} alone"));
    }
    let globs = on_path.iter().map(|own| own.globs());
    let mut globs = globs.collect::<Result<Vec<_>, _>>()?.concat();
    globs.sort_by_key(|glob| glob.starts_with('!'));
    // Hookify never saw what people commit.
    rule.audiences.push(Audience::Agent);
    if let Some(text) = on_text.first() {
        let spans_lines = [r"\n", r"\s\S", r"\S\s", "(?s"]
            .iter()
            .any(|mark| text.pattern.replace(r"[^\n", "").contains(mark));
        if !writes || spans_lines {
            return Err("a check of text sees one added line at a time".into());
        }
        let opening = verb(rule, "Do not add", "Take care with");
        rule.text = format!("{opening} text that matches {}.", code_span(text.pattern));
        rule.paths = globs;
        return rule.set(Key::ForbidText, &text.full_regex()?, 0);
    }
    if wanted_paths == 0 {
        globs.insert(0, "**".into());
    }
    let (keys, act): (&[Key], _) = match (writes, tools.contains(&"Read")) {
        (true, true) => (&[Key::Protect, Key::ForbidRead], "read or change"),
        (true, false) => (&[Key::Protect], "change"),
        (false, true) => (&[Key::ForbidRead], "read"),
        (false, false) => return Err("its tools take no path".into()),
    };
    rule.text = format!(
        "{} {act} {}.",
        verb(rule, "Do not", "Take care when you"),
        quoted(&globs)
    );
    keys.iter()
        .try_for_each(|key| rule.set(*key, &globs.join(", "), 0))
}

fn require_before_stopping(rule: &mut Rule, conditions: &[Condition<'_>]) -> Result<(), Unfit> {
    match conditions {
        [only] if only.field == "transcript" && only.is_negated() && is_command(only.pattern) => {
            rule.text = format!("Run {} after editing.", code_span(only.pattern));
            rule.set(Key::After, "**", 0)?;
            rule.set(Key::Require, only.pattern, 0)
        }
        _ => Err("at the end of a turn, a check can only require one command".into()),
    }
}

fn verb(rule: &Rule, firm: &'static str, mild: &'static str) -> &'static str {
    if rule.enforce.is_none() { firm } else { mild }
}

fn quoted(values: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 4;
    let quoted: Vec<String> = values
        .iter()
        .take(SHOWN)
        .map(|value| code_span(value.as_ref()))
        .collect();
    quoted.join(", ")
        + if values.len() > SHOWN {
            " and the like"
        } else {
            ""
        }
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
