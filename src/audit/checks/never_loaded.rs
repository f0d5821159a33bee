//! An instruction file that Claude Code does not load.

use super::{Check, Found};
use crate::agent::instructions::{Loads, MAX_BYTES, MAX_IMPORT_HOPS, Obstacle};
use crate::audit::Audit;
use crate::sys::finding::Severity;
use crate::sys::relative::{file_name, parent};
use crate::sys::relative::{join, seen_from};
use crate::tree;

pub const CHECK: Check = Check {
    name: "never-loaded",
    severity: Severity::Warning,
    run,
};

const MAX_SIGNPOST_BYTES: usize = 400;

/// Whether `text` only sends other agents to `target`, so that Claude misses nothing.
fn is_signpost(text: &str, target: &str) -> bool {
    text.len() <= MAX_SIGNPOST_BYTES && text.contains(file_name(target))
}

fn run(audit: &Audit<'_>, found: &mut Found) {
    let loaded = || {
        audit
            .instructions
            .files
            .iter()
            .filter(|file| file.ever_loads())
    };
    for file in audit.instructions.own().filter(|file| {
        file.bytes > 0 && !tree::is_aside(&file.name) && !file.name.contains("skills/")
    }) {
        let Loads::Never(obstacle) = &file.loads else {
            continue;
        };
        let (reason, remedy) = match obstacle {
            Obstacle::Excluded => continue,
            Obstacle::ShadowedBy(_) if loaded().any(|other| other.text == file.text) => continue,
            Obstacle::ShadowedBy(by)
                if is_signpost(file.text.as_deref().unwrap_or_default(), by) =>
            {
                continue;
            }
            Obstacle::ShadowedBy(by)
                if parent(&file.name) != parent(by) && !parent(&file.name).is_empty() =>
            {
                (
                    format!("{by} takes the place of every AGENTS.md"),
                    "Put a CLAUDE.md beside it that holds `@AGENTS.md`.".to_owned(),
                )
            }
            Obstacle::ShadowedBy(by) => {
                let import = join("", &file.name).map(|path| seen_from(parent(by), &path));
                (
                    format!("{by} takes its place"),
                    format!("Add `@{}` to {by}.", import.unwrap_or_default()),
                )
            }
            Obstacle::ShouldBe(right) => (
                format!("Claude Code reads {right}"),
                format!("Rename it to {right}."),
            ),
            Obstacle::NotText => (
                "it is not UTF-8 text".to_owned(),
                "Save it as UTF-8, or remove the import.".to_owned(),
            ),
            Obstacle::TooLarge => (
                format!("it is over Claude Code's limit of {} MiB", MAX_BYTES >> 20),
                "Split it up.".to_owned(),
            ),
            Obstacle::TooManyHops => (
                format!("it is more than {MAX_IMPORT_HOPS} imports away"),
                "Import it from a file that is nearer.".to_owned(),
            ),
        };
        let message = format!("{} is never loaded: {reason}", file.name);
        found
            .at(&file.name, 1, file_name(&file.name), message)
            .remedy(remedy);
    }
}
