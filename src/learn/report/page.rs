//! The page's frame, and its sections on tokens and findings. Maud escapes every value.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Report, charts, decisions, rules};
use crate::agent::instructions::Loads;
use crate::learn::stats::grouped;
use crate::remind::Occasion;
use crate::sys::finding::{Finding, Severity};
use crate::sys::secrets;
use crate::sys::text::count;

/// Tells an earlier report from any other file.
pub const GENERATOR: &str = "precept report";
/// No script runs and nothing is fetched, whatever the page holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

impl Report<'_> {
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="generator" content=(GENERATOR);
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.project) " · Precept" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body { main {
                    (self.summary())
                    section { h2 { "Rules" } (rules::rules(&self.rules)) }
                    section { h2 { "Directives in the instruction files" } (rules::directives(&self.directives)) }
                    section { h2 { "Violations by week" } (charts::violations(&self.stats)) }
                    section { h2 { "Decisions" } (decisions::all(self)) }
                    section { h2 { "Where the context's tokens go" } (self.tokens()) }
                    section { h2 { "Audit findings" } (self.audit()) }
                } }
            }
        };
        page.into_string() + "\n"
    }

    fn summary(&self) -> Markup {
        let stats = &self.stats;
        let violations: u64 = stats.violations.iter().map(|own| own.violations).sum();
        let overrides: u64 = stats.violations.iter().map(|own| own.overrides).sum();
        let checked = self.directives.iter().filter(|own| rules::is_checked(own));
        let tiles = [
            (
                grouped(self.context.tokens_at_start),
                "tokens of instruction files in every conversation",
            ),
            (
                format!("{} of {}", checked.count(), self.directives.len()),
                "directives checked",
            ),
            (grouped(violations), "violations caught"),
            (grouped(overrides), "of them overridden"),
            (grouped(self.findings.len()), "audit findings"),
        ];
        html! {
            header {
                h1 { (self.project) }
                p.muted {
                    "Precept report of " (self.date) ". "
                    @if let Some(since) = stats.since {
                        (count(stats.conversations, "conversation")) " and " (grouped(stats.prompts)) " prompts since " (since.to_string()) "."
                    } @else {
                        "No history yet: it builds up as you use Claude Code in this project."
                    }
                }
                div.tiles { @for (figure, label) in tiles { div.tile { strong { (figure) } span.muted { (label) } } } }
            }
        }
    }

    fn tokens(&self) -> Markup {
        let (mut always, mut later) = (Vec::new(), Vec::new());
        for file in &self.context.files {
            match file.loads {
                Loads::AtStart => always.push((file.file.clone(), file.tokens as u64)),
                Loads::Never(_) => {}
                _ => later.push((file.file.clone(), file.tokens as u64)),
            }
        }
        for added in &self.context.precept {
            let row = (
                format!(
                    "Precept, {} ({})",
                    added.sent.label(),
                    count(added.items, "item")
                ),
                added.tokens as u64,
            );
            match added.sent {
                Occasion::SessionStart | Occasion::EveryPrompt => always.push(row),
                _ => later.push(row),
            }
        }
        let tokens = &self.stats.tokens;
        let sent = tokens
            .sent_by_kind
            .iter()
            .map(|(kind, tokens)| ((*kind).to_owned(), *tokens));
        html! {
            @if always.is_empty() && later.is_empty() {
                p.muted { "No instruction file or guidance yet. " code { "precept init" } " starts a store." }
            }
            div.columns {
                (charts::bars("Always in context", always))
                (charts::bars("Only when needed", later))
                (charts::bars("Sent by Precept so far", sent.collect()))
            }
        }
    }

    fn audit(&self) -> Markup {
        html! {
            @if self.findings.is_empty() { p.muted { "The audit found nothing." } }
            ul.rows { @for own in &self.findings { (finding(own)) } }
            @for limit in &self.limits { p.muted { (limit) } }
        }
    }
}

fn finding(finding: &Finding) -> Markup {
    let tone = match finding.severity {
        Severity::Error => "bad",
        Severity::Warning => "warn",
        Severity::Advice => "calm",
    };
    html! {
        li.finding {
            div { span.flag.(tone) { (finding.check) } " " code { (finding.file) ":" (finding.line) } }
            // A report gets passed around.
            div { (secrets::redact(&finding.message)) }
            @if let Some(remedy) = &finding.remedy { div.muted { (secrets::redact(remedy)) } }
        }
    }
}
