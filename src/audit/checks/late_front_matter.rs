//! A skill, command or agent whose front matter is ignored, because something comes before it.

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Origin;
use crate::markdown::FrontMatter;
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "late-front-matter",
    severity: Severity::Warning,
    run,
};

pub(super) const REMEDY: &str = "Make `---` the first line of the file.";
/// A block further down is an example.
const MAX_LINES_BEFORE: usize = 6;

fn run(audit: &Audit<'_>, found: &mut Found) {
    for document in audit
        .documents
        .iter()
        .filter(|one| one.origin == Origin::OnDemand)
    {
        let is_loaded = !document.file.contains("/skills/") || document.file.ends_with("/SKILL.md");
        if let Some(line) = line_of(&document.text, "description").filter(|_| is_loaded) {
            let message = "this front matter is ignored, because it does not start the file";
            found
                .at(&document.file, line, "---", message.to_owned())
                .remedy(REMEDY);
        }
    }
}

/// Where front matter with `key` starts, if a title, a comment or a blank line comes first.
pub(super) fn line_of(text: &str, key: &str) -> Option<usize> {
    let mut rest = text;
    for line in 1..=MAX_LINES_BEFORE + 1 {
        if let (Some(matter), _) = FrontMatter::split(rest) {
            let has_key = matter.yaml().is_some_and(|keys| !keys[key].is_badvalue());
            return (line > 1 && has_key).then_some(line);
        }
        rest = rest
            .split_once('\n')
            .filter(|(first, _)| !first.starts_with("```"))?
            .1;
    }
    None
}
