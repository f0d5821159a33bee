//! An instruction file that the agent does not load.

use super::{Check, Found};
use crate::agent::Host;
use crate::agent::instructions::{File, Loads, Obstacle};
use crate::audit::Audit;
use crate::sys::finding::Severity;
use crate::sys::relative::{file_name, parent, seen_from};
use crate::tree;

pub const CHECK: Check = Check {
    name: "never-loaded",
    severity: Severity::Warning,
    run,
};

const MAX_SIGNPOST_BYTES: usize = 400;

fn run(audit: &Audit<'_>, found: &mut Found) {
    let matters = |file: &&File| {
        file.bytes > 0 && !tree::is_aside(&file.name) && !file.name.contains("skills/")
    };
    for file in audit.instructions.own().filter(matters) {
        let Loads::Never(obstacle) = &file.loads else {
            continue;
        };
        // An AGENTS.md may well be meant for other agents alone.
        let (severity, remedy) = match obstacle {
            Obstacle::ShadowedBy(by)
                if Host::current() == Host::Claude && adds_to(audit, file, by) =>
            {
                (Severity::Advice, import_from(by, file))
            }
            Obstacle::OldClient(_) => (
                Severity::Warning,
                "Update the client, or put a CLAUDE.md beside it that holds `@AGENTS.md`.".into(),
            ),
            Obstacle::ShouldBe(right) => (Severity::Warning, format!("Rename it to {right}.")),
            Obstacle::NotText => (
                Severity::Warning,
                "Save it as UTF-8, or remove the import.".into(),
            ),
            Obstacle::TooLarge => (Severity::Warning, "Split it up.".into()),
            Obstacle::TooManyHops => (
                Severity::Warning,
                "Import it from a file that is nearer.".into(),
            ),
            _ => continue,
        };
        let message = format!("{} is never loaded: {obstacle}", file.name);
        found
            .at(&file.name, 1, file_name(&file.name), message)
            .severity(severity)
            .remedy(remedy);
    }
}

/// Whether `file` is more than a copy of one that loads, or a pointer to `rival`.
fn adds_to(audit: &Audit<'_>, file: &File, rival: &str) -> bool {
    let text = file.text.as_deref().unwrap_or_default();
    let mut loaded = audit
        .instructions
        .files
        .iter()
        .filter(|other| other.ever_loads());
    let is_signpost = text.len() <= MAX_SIGNPOST_BYTES && text.contains(file_name(rival));
    !is_signpost && !loaded.any(|other| other.text == file.text)
}

fn import_from(rival: &str, file: &File) -> String {
    let folder = |path| {
        parent(path)
            .trim_end_matches(".claude")
            .trim_end_matches('/')
    };
    let is_shared_neighbour = folder(rival) == folder(&file.name) && !rival.ends_with(".local.md");
    let how = match is_shared_neighbour {
        true => format!("add `@{}` to {rival}", seen_from(parent(rival), &file.name)),
        false => "put a CLAUDE.md beside it that holds `@AGENTS.md`".to_owned(),
    };
    format!(
        "If Claude should read it too (about {}), {how}.",
        crate::sys::text::count(file.tokens(), "token")
    )
}
