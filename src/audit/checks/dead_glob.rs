//! A glob that scopes a rule to no file.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Check, Found};
use crate::agent::instructions::Loads;
use crate::audit::Audit;
use crate::store::MANIFEST;
use crate::store::rule::Key;
use crate::sys::finding::Severity;
use crate::sys::relative::{is_beneath, join};
use crate::sys::{glob, paths};
use crate::tree::Tree;

pub const CHECK: Check = Check {
    name: "dead-glob",
    severity: Severity::Warning,
    run,
};

const REMEDY: &str = "Correct the glob, or remove the rule.";

fn run(audit: &Audit<'_>, found: &mut Found) {
    if audit.tree.is_complete {
        check_claude_rules(audit, found);
        check_store(audit, found);
    }
}

fn check_claude_rules(audit: &Audit<'_>, found: &mut Found) {
    for file in audit.instructions.own() {
        let Loads::OnPaths { folder, globs } = &file.loads else {
            continue;
        };
        // Claude Code reads `src/**` as `src`, and cannot match a leading `./`.
        let is_dead = |glob: &&String| {
            glob.starts_with("./") || !may_match(&audit.tree, folder, glob.trim_end_matches("/**"))
        };
        let dead: Vec<&String> = globs.iter().filter(is_dead).collect();
        // Beside globs that work, one for a kind of file is only foresight.
        let matters = |glob: &&&String| dead.len() == globs.len() || !glob.starts_with('*');
        for glob in dead.iter().filter(matters) {
            let text = file.text.as_deref().unwrap_or_default();
            let line = text
                .lines()
                .position(|line| line.contains(*glob))
                .unwrap_or(0)
                + 1;
            let message = match glob.starts_with("./") {
                true => format!("`{glob}` matches no file, because of its leading `./`"),
                false => format!("`{glob}` matches no file"),
            };
            found.at(&file.name, line, glob, message).remedy(REMEDY);
        }
    }
}

/// A list is reported when it names a place and none of its globs matches. One that has only
/// kinds of file, as a pack's does, may be waiting for the first of them.
fn check_store(audit: &Audit<'_>, found: &mut Found) {
    let store = audit.store;
    let mut known: FxHashMap<String, bool> = FxHashMap::default();
    let mut check = |file: &Path, line: usize, owner: &str, globs: &[String]| {
        let mut matches = |glob: &String| {
            *known
                .entry(glob.clone())
                .or_insert_with(|| may_match(&audit.tree, "", glob))
        };
        let is_own = store
            .project
            .own_layer()
            .is_some_and(|layer| file.starts_with(&layer.folder));
        if let Some(file) = paths::relative(&store.project.root, file).filter(|_| is_own)
            && globs.iter().any(|glob| glob.contains('/'))
            && !globs.iter().any(&mut matches)
        {
            let subject = globs.join(", ");
            let message = format!("{owner} is scoped to `{subject}`, which matches no file");
            found
                .at(&file, line, &subject, message)
                .severity(Severity::Advice)
                .rule(owner)
                .remedy(REMEDY);
        }
    };
    for rule in store.rules() {
        for globs in [
            &rule.paths[..],
            rule.globs(Key::After),
            rule.globs(Key::Protect),
        ] {
            check(&rule.file, rule.line, &rule.label(), globs);
        }
    }
    for decision in store.active_decisions() {
        check(&decision.file, 1, &decision.id, &decision.paths);
    }
    for domain in store.domains().iter().filter(|domain| domain.active) {
        check(
            &domain.layer.folder.join(MANIFEST),
            1,
            &domain.name,
            &domain.trigger.paths,
        );
    }
}

/// Whether `pattern`, counted from `folder`, matches a file, or may match an ignored one.
fn may_match(tree: &Tree, folder: &str, pattern: &str) -> bool {
    let start = glob::fixed_folder(pattern);
    let Some(start) = join(folder, start).filter(|_| !pattern.starts_with('!')) else {
        return true;
    };
    let example = join(folder, &glob::example(pattern)).unwrap_or_default();
    let is_unknown = tree
        .opaque
        .iter()
        .any(|other| *other == start || is_beneath(&start, other));
    if is_unknown || tree.is_ignored(&example) {
        return true;
    }
    if pattern.trim_end_matches('/').contains('/') && !tree.may_have(&start) {
        return false;
    }
    let files = tree.files().filter(|file| is_beneath(file, folder));
    files
        .map(|file| file[folder.len()..].trim_start_matches('/'))
        .any(|file| glob::matches_path(pattern, file))
}
