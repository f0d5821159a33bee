//! Prints findings, for `audit` and `check` alike.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::Result;
use clap::{Args, ValueEnum};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::output;
use crate::audit::checks;
use crate::say;
use crate::store::Project;
use crate::sys::finding::{Finding, Severity};
use crate::sys::{self, paths, text};

const SARIF_SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub takes no more.
const MAX_DESCRIPTION_CHARS: usize = 1000;
/// A longer line is minified or generated, and is named without being shown.
const MAX_SHOWN_LINE_BYTES: usize = 4000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// For code-scanning tools
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// The `--format` flag of a command that reports findings.
#[derive(Debug, Clone, Copy, Args)]
pub struct FindingsFlag {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

impl FindingsFlag {
    /// Prints `findings`. The JSON also gets the keys of `more`. Text quotes each file as `source`
    /// gives it, and is empty if there are no findings.
    pub fn print_with(
        self,
        project: &Project,
        findings: &[Finding],
        mut more: Value,
        source: impl Fn(&str) -> Option<String>,
    ) -> Result<()> {
        // Code hosts count paths from the top of the repository.
        let hosted = |file: &str| {
            let top = project.checkout.as_ref().map(|checkout| &checkout.root);
            top.and_then(|top| paths::relative(top, &project.root.join(file)))
                .unwrap_or_else(|| file.to_owned())
        };
        match self.format {
            Format::Text => print_text(findings, source),
            Format::Json => {
                more["findings"] = serde_json::to_value(findings)?;
                output::json(&more)?;
            }
            Format::Sarif => output::json(&sarif(findings, hosted, source))?,
            Format::Github => {
                for finding in findings {
                    output::line(annotation(finding, &hosted(&finding.file)));
                }
            }
        }
        Ok(())
    }
}

fn print_text(findings: &[Finding], source: impl Fn(&str) -> Option<String>) {
    let shown = |finding: &Finding| {
        let mut shown = finding.clone();
        let texts = [&mut shown.file, &mut shown.subject, &mut shown.message];
        for text in texts.into_iter().chain(&mut shown.remedy) {
            *text = text::printable(text);
        }
        shown
    };
    let findings = &findings.iter().map(shown).collect::<Vec<_>>();
    let renderer = Renderer::styled().term_width(120);
    let mut sources: FxHashMap<&str, Vec<String>> = FxHashMap::default();
    for group in with_one_cause(findings) {
        let lines = sources.entry(&group[0].file).or_insert_with(|| {
            let text = source(&group[0].file).unwrap_or_default();
            text.lines().map(text::printable).collect()
        });
        output::rendered(renderer.render(&[report(&group, lines)]) + "\n");
    }
    let tally = |severity| {
        let own = findings.iter().filter(|one| one.severity == severity);
        own.count()
    };
    let totals: Vec<String> = [
        (tally(Severity::Error), "error"),
        (tally(Severity::Warning), "warning"),
        (tally(Severity::Advice), "suggestion"),
    ]
    .into_iter()
    .filter(|(number, _)| *number > 0)
    .map(|(number, noun)| text::count(number, noun))
    .collect();
    if !totals.is_empty() {
        say!("{}", totals.join(", "));
    }
}

/// Findings that one remedy settles, such as those of a moved folder, are shown together.
fn with_one_cause(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    let mut places = FxHashMap::default();
    for finding in findings {
        let remedy = finding.remedy.as_ref().unwrap_or(&finding.message);
        let cause = (&finding.check, &finding.file, &finding.rule, remedy);
        let place = *places.entry(cause).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

fn report<'a>(group: &[&'a Finding], lines: &'a [String]) -> Group<'a> {
    let first = group[0];
    let level = match first.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Advice => Level::NOTE.with_name("suggestion"),
    };
    let alike = group.iter().all(|other| other.message == first.message);
    let title = match alike {
        true => first.message.clone(),
        false => format!("{} in {}", text::count(group.len(), "finding"), first.file),
    };
    let mut report = Group::with_title(level.primary_title(title).id(&first.check));
    for finding in group {
        let label = (!alike).then_some(finding.message.as_str());
        report = match quoted(finding, lines) {
            Some((line, span)) => report.element(
                Snippet::source(line)
                    .line_start(finding.line)
                    .path(&finding.file)
                    .annotation(AnnotationKind::Primary.span(span).label(label)),
            ),
            None => report
                .element(Origin::path(&finding.file).line(finding.line))
                .elements(label.map(|label| Level::NOTE.message(label))),
        };
    }
    let remedy = first.remedy.as_deref();
    report.elements(remedy.map(|remedy| Level::HELP.message(remedy)))
}

/// The finding's line and the place of its subject there.
fn quoted<'a>(finding: &Finding, lines: &'a [String]) -> Option<(&'a str, Range<usize>)> {
    let line = lines.get(finding.line.checked_sub(1)?)?;
    // Markup may come between the words of a subject, as in "**Rails** 8.0".
    let parts = [&finding.subject, finding.subject.rsplit(' ').next()?];
    let (start, part) = parts
        .into_iter()
        .find_map(|part| Some((line.find(part)?, part)))?;
    (!part.is_empty() && line.len() <= MAX_SHOWN_LINE_BYTES)
        .then(|| (line.as_str(), start..start + part.len()))
}

fn whole_message(finding: &Finding) -> String {
    match &finding.remedy {
        Some(remedy) => format!("{}\n{remedy}", finding.message),
        None => finding.message.clone(),
    }
}

fn sarif(
    findings: &[Finding],
    hosted: impl Fn(&str) -> String,
    source: impl Fn(&str) -> Option<String>,
) -> Value {
    let mut sources = FxHashMap::default();
    for Finding { file, .. } in findings {
        sources
            .entry(file.as_str())
            .or_insert_with(|| source(file).unwrap_or_default());
    }
    let line_length = |file: &str, line: usize| {
        sources[file]
            .lines()
            .nth(line - 1)
            .map_or(0, text::utf16_len)
    };
    let mut firsts: Vec<&Finding> = findings.iter().collect();
    firsts.sort_by_key(|one| (&one.check, one.severity));
    firsts.dedup_by_key(|one| &one.check);
    let level = |finding: &Finding| match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Advice => "note",
    };
    let rule = |first: &&Finding| {
        let unlisted = format!(
            "A change breaks a `{}` check of the project's rules.",
            first.check
        );
        let manual = text::one_line(checks::description(&first.check).unwrap_or(&unlisted));
        let summary = manual
            .split_inclusive(". ")
            .next()
            .unwrap_or_default()
            .trim();
        json!({
            "id": first.check,
            "name": first.check,
            "shortDescription": {"text": summary},
            "fullDescription": {"text": text::clip(&manual, MAX_DESCRIPTION_CHARS)},
            "help": {"text": manual},
            "defaultConfiguration": {"level": level(first)},
        })
    };
    let result = |finding: &Finding| {
        let Finding {
            check,
            file,
            subject,
            rule,
            ..
        } = finding;
        let (line, identity) = (
            finding.line.max(1),
            sys::hash(format!("{check}\0{file}\0{subject}\0{rule:?}")),
        );
        json!({
            "ruleId": check,
            "level": level(finding),
            "message": {"text": whole_message(finding)},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri(&hosted(file))},
                "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": line_length(file, line) + 1},
            }}],
            // With no line in it, an alert survives edits above it.
            "partialFingerprints": {"primaryLocationLineHash": format!("{identity:016x}")},
        })
    };
    json!({
        "$schema": SARIF_SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "precept",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": firsts.iter().map(rule).collect::<Vec<Value>>(),
            }},
            "results": findings.iter().map(result).collect::<Vec<Value>>(),
        }],
    })
}

fn uri(path: &str) -> String {
    let encoded = |byte: u8| match byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(encoded).collect()
}

/// A workflow command. Escaping keeps a file's text from starting another.
fn annotation(finding: &Finding, file: &str) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Advice => "notice",
    };
    format!(
        "::{level} file={},line={},title={}::{}",
        property(file),
        finding.line.max(1),
        property(&finding.check),
        data(&whole_message(finding))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding() -> Finding {
        Finding {
            check: "stale-path".into(),
            file: "my docs/a,b.md".into(),
            line: 2,
            subject: "src/é.rs".into(),
            message: "100% gone\n::error::forged".into(),
            severity: Severity::Error,
            rule: None,
            remedy: None,
        }
    }

    #[test]
    fn an_annotation_is_one_line_whatever_the_text() {
        assert_eq!(
            annotation(&finding(), "my docs/a,b.md"),
            "::error file=my docs/a%2Cb.md,line=2,title=stale-path::100%25 gone%0A::error::forged"
        );
    }

    #[test]
    fn sarif_locations_are_uris() {
        let log = sarif(&[finding()], |file| format!("app/{file}"), |_| None);
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], "app/my%20docs/a%2Cb.md");
    }

    #[test]
    fn text_underlines_the_subject() {
        let lines = ["# Title".to_owned(), "See src/é.rs now".to_owned()];
        let shown = Renderer::plain().render(&[report(&[&finding()], &lines)]);
        assert!(
            shown.contains("See src/é.rs now\n  |     ^^^^^^^^"),
            "{shown}"
        );
    }
}
