//! Which domains a layer has: those in its manifest, and the files that have no entry.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::listing::Listing;
use super::{DOMAINS, Domain, Manifest, domain, project, stem};
use crate::sys::fields::Fields;
use crate::sys::problem::Problem;

const ENTRY_KEYS: &str = "rules_file description trigger exclude_keywords priority state always_on";
const TRIGGER_KEYS: &str = "keywords fuzzy operator paths file_types git_branch";

pub(super) fn domains_of(manifest: &Manifest, problems: &RefCell<Vec<Problem>>) -> Vec<Domain> {
    let layer = &manifest.layer;
    let entries = manifest
        .object
        .as_ref()
        .and_then(|object| Fields::new(object, &manifest.file, problems).nested("domains"));
    let listed = entries.iter().flat_map(|entries| {
        entries.object.keys().filter_map(|name| {
            let entry = entries.nested(name)?;
            entry.report_strays(ENTRY_KEYS, &[(TRIGGER_KEYS, "the domain's \"trigger\"")]);
            if let Some(Value::Object(_)) = entry.object.get("trigger") {
                let trigger = entry.nested("trigger")?;
                trigger.report_strays(
                    TRIGGER_KEYS,
                    &[
                        (ENTRY_KEYS, "the domain, beside \"trigger\""),
                        ("branch branches", "\"git_branch\""),
                    ],
                );
            }
            Some(Domain::from_manifest(name, entry, layer))
        })
    });
    let mut domains: Vec<Domain> = listed.collect();
    // For Chuck, taking a domain out of the manifest is how one switches it off.
    if manifest.object.is_some() && layer.folder.ends_with(project::CHUCK_STORE_NAME) {
        return domains;
    }
    let listing = Listing::of(layer, DOMAINS, "md", None);
    problems.borrow_mut().extend(listing.problems);
    let files: FxHashSet<&str> = (domains.iter())
        .filter_map(|domain| domain.rules_file.rsplit('/').next())
        .collect();
    let mut unlisted = Vec::from_iter(listing.names.iter().map(|file| file.to_string_lossy()));
    unlisted.retain(|file| !files.contains(&**file));
    if unlisted.is_empty() {
        return domains;
    }
    let known: FxHashSet<String> = (files.iter().map(|file| file.to_lowercase()))
        .chain(
            domains
                .iter()
                .map(|domain| format!("{}.md", domain.name.to_lowercase())),
        )
        .collect();
    for file in unlisted {
        let name = stem(file.as_ref());
        if !known.contains(&file.to_lowercase()) && !name.eq_ignore_ascii_case("readme") {
            let name = if name.eq_ignore_ascii_case(domain::GLOBAL) {
                domain::GLOBAL
            } else {
                &name
            };
            domains.push(Domain::new(name, format!("{DOMAINS}/{file}"), layer));
        }
    }
    domains
}
