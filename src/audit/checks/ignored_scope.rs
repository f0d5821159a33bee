//! A rule that is meant for some files but loads in every conversation.

use super::{Check, Found, late_front_matter};
use crate::audit::Audit;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "ignored-scope",
    severity: Severity::Warning,
    run,
};

fn run(audit: &Audit<'_>, found: &mut Found) {
    for file in audit.instructions.own() {
        let (Some(front_matter), Some(text)) = (&file.front_matter, &file.text) else {
            continue;
        };
        if let Some(line) = late_front_matter::line_of(text, "paths") {
            let message = "this rule always loads: its front matter does not start the file";
            found
                .at(&file.name, line, "---", message.to_owned())
                .remedy(late_front_matter::REMEDY);
        }
        let (key, reason, remedy) = match front_matter.ignored_key {
            Some(key) => (
                key,
                format!("Claude Code ignores `{key}:`"),
                "Rename the key to `paths:`.",
            ),
            None if front_matter.invalid => (
                "paths",
                "its front matter is not valid YAML".to_owned(),
                "Put each glob in quotes.",
            ),
            None => continue,
        };
        let line = text
            .lines()
            .position(|line| line.starts_with(key))
            .unwrap_or(0)
            + 1;
        found
            .at(
                &file.name,
                line,
                key,
                format!("this rule always loads: {reason}"),
            )
            .remedy(remedy);
    }
}
