//! The brief as Markdown.

use super::{Brief, Shown};
use crate::sys::text::count;

/// How every brief starts, which tells an old one from any other file.
pub(super) const TITLE: &str = "# Handoff: ";

impl Brief {
    pub fn markdown(&self) -> String {
        let history = &self.history;
        let branch = self
            .branch
            .as_ref()
            .map(|branch| format!(", on branch {branch}"));
        let mut page = format!(
            "{TITLE}{}\n\nWritten {}{}.\n",
            self.project,
            self.date,
            branch.unwrap_or_default()
        );
        let mut section = |heading: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                page += &format!("\n## {heading}\n\n{}\n", lines.join("\n"));
            }
        };
        section("Active areas", self.area_lines());
        section(
            "Decisions",
            lines(
                &self.decisions,
                |own| format!("- {} ({})", own.text, own.id),
                "- and {} more: `precept decide:list`",
            ),
        );
        // Indented as code, so that no subject or file name is read as Markdown.
        section(
            "Recent commits",
            history
                .commits
                .iter()
                .map(|commit| format!("    {commit}"))
                .collect(),
        );
        let mut stat = lines(
            &history.last_commit,
            |own| format!("    {} | +{} -{}", own.file, own.added, own.removed),
            "    and {} more",
        );
        if !stat.is_empty() {
            let files = count(
                history.last_commit.items.len() + history.last_commit.left_out,
                "file",
            );
            stat.push(format!(
                "    {files} changed, +{} -{}",
                history.lines_added, history.lines_removed
            ));
        }
        section("Last commit", stat);
        if let Some(changes) = &history.uncommitted {
            let listed = lines(changes, |line| format!("    {line}"), "    and {} more");
            section(
                "Uncommitted work",
                if listed.is_empty() {
                    vec!["None.".into()]
                } else {
                    listed
                },
            );
        }
        let domains = lines(&self.domains, String::clone, "and {} more").join(", ");
        section(
            "Rule domains",
            Some(domains)
                .filter(|own| !own.is_empty())
                .into_iter()
                .collect(),
        );
        page
    }

    fn area_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.areas.is_empty() {
            let areas: Vec<String> = self
                .areas
                .iter()
                .map(|area| format!("{} ({})", area.domain, area.fires))
                .collect();
            lines.push(format!(
                "- Topics of the last {}: {}",
                count(self.conversations, "conversation"),
                areas.join(", ")
            ));
        }
        if !self.history.folders.is_empty() {
            lines.push(format!(
                "- Folders changed lately: {}",
                self.history.folders.join(", ")
            ));
        }
        lines
    }
}

/// A line for each item, then `rest` with the number left out in place of its `{}`.
fn lines<T>(shown: &Shown<T>, line: impl Fn(&T) -> String, rest: &str) -> Vec<String> {
    let rest = (shown.left_out > 0).then(|| rest.replace("{}", &shown.left_out.to_string()));
    shown.items.iter().map(line).chain(rest).collect()
}
