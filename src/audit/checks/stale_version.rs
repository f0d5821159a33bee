//! A version that the manifests and lock files contradict.

use once_cell::unsync::Lazy;
use rustc_hash::FxHashSet;

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::versions;
use crate::audit::versions::claims;
use crate::audit::versions::claims::Claim;
use crate::audit::versions::{Locks, Pin, Pins};
use crate::manifest::{self, range::Version};
use crate::sys::finding::Severity;
use crate::sys::relative::parent;
use crate::sys::words::{has_word, listed};
use crate::tree;

pub const CHECK: Check = Check {
    name: "stale-version",
    severity: Severity::Error,
    run,
};

const REMEDY: &str = "Correct the version, or leave it to the manifest.";
const RUNTIMES: &str = "node python go ruby java rust php elixir dart";
/// A runtime is named for many reasons. Near one of these words, it is the project's own.
const ABOUT_THE_PROJECT: &str = "stack tech technology technologies requirements require requires \
    required prerequisites version versions environment runtime language built written uses use \
    using minimum target targets overview dependencies backend setup project toolchain";

fn run(audit: &Audit<'_>, found: &mut Found) {
    if audit.tree.is_sparse {
        return;
    }
    let pins = Lazy::new(|| Pins::of(audit));
    let mut locks = Locks::default();
    for document in &audit.documents {
        let mut faults = Vec::new();
        // A passage that has the right version as well is comparing the two.
        let mut right = FxHashSet::default();
        for claim in claims::find(&document.text, document.reading()) {
            let written = &document.text[claim.span.clone()];
            let Some((name, key)) = dependency(&claim, written, &pins) else {
                if let Some(truth) = own_version_fault(audit, document, &claim, &pins) {
                    let message =
                        format!("the text gives the project's version as {written}, but {truth}");
                    found
                        .in_text(document, claim.span.start, written, message)
                        .remedy(REMEDY);
                }
                continue;
            };
            if listed(RUNTIMES, &key) && !is_about_the_project(document, &claim) {
                continue;
            }
            match contradiction(audit, &claim, &key, &pins, &mut locks) {
                Some(_) if quotes_the_manifest(document, &claim, pins.named(&key)) => {}
                Some(truth) => faults.push((claim, format!("{name} {written}"), key, truth)),
                None => drop(right.insert((claim.passage, key))),
            }
        }
        for (claim, subject, key, truth) in faults {
            if !right.contains(&(claim.passage, key)) {
                let message = format!("the text says {subject}, but {truth}");
                found
                    .in_text(document, claim.span.start, &subject, message)
                    .remedy(REMEDY);
            }
        }
    }
}

/// The name in the claim that the project depends on, and its key.
fn dependency<'a>(claim: &Claim<'a>, written: &str, pins: &Pins) -> Option<(&'a str, String)> {
    claim.names.iter().find_map(|name| {
        let name = name.strip_suffix(" version").unwrap_or(name);
        let key = versions::key(name);
        // "the next 3" is English.
        let is_name = claim.version.parts() > 1
            || written.starts_with('v')
            || name.starts_with(char::is_uppercase);
        (is_name && key != "version" && !pins.named(&key).is_empty()).then_some((name, key))
    })
}

fn is_about_the_project(document: &Document, claim: &Claim<'_>) -> bool {
    let passage = &document.reading().outline.passages[claim.passage];
    let nearby = document
        .reading()
        .surroundings(&document.text, claim.passage)
        + &document.line_around(claim.span.start).to_lowercase();
    passage.span.len() < 80
        || ABOUT_THE_PROJECT
            .split(' ')
            .any(|word| has_word(&nearby, word))
}

/// What the project has instead, if none of its manifests bears the claim out.
fn contradiction(
    audit: &Audit<'_>,
    claim: &Claim<'_>,
    key: &str,
    pins: &Pins,
    locks: &mut Locks,
) -> Option<String> {
    let is_runtime = listed(RUNTIMES, key);
    let mut truth = None;
    for pin in pins.named(key) {
        let requirement = pin.requirement.as_ref()?;
        if is_named_by(pin, &claim.version) {
            return None;
        }
        let locked = locks.of(audit, pin).filter(|_| !is_runtime);
        let is_allowed = |version: &&Version| requirement.allows(version);
        let installed = locked
            .as_ref()
            .and_then(|(file, all)| Some((file, all.iter().find(is_allowed).or(all.first())?)));
        let holds = match (&locked, claim.is_minimum) {
            // "Node 18+" promises that 18 will do, which only a stated minimum can deny.
            (_, true) if is_runtime && requirement.is_open => !requirement
                .bases
                .iter()
                .all(|base| claim.version.is_below(base)),
            (_, true) if is_runtime => continue,
            (_, true) => {
                requirement.is_open
                    || requirement.allows(&claim.version)
                    || requirement
                        .bases
                        .iter()
                        .any(|base| claim.version.is_below(base))
            }
            (Some((_, all)), false) => all
                .iter()
                .any(|version| version.agrees_with(&claim.version)),
            (None, false) => requirement.allows(&claim.version),
        };
        if holds {
            return None;
        }
        if truth.is_none() && !tree::is_aside(&pin.file) {
            truth = Some(match installed {
                Some((file, version)) => format!("{file} has {version}"),
                None => format!("{} has {}", pin.file, pin.written),
            });
        }
    }
    truth
}

/// A line that gives the manifest's version too is telling the two apart.
fn quotes_the_manifest(document: &Document, claim: &Claim<'_>, pins: &[Pin]) -> bool {
    let requirements = pins.iter().filter_map(|pin| pin.requirement.as_ref());
    let mut bases = requirements
        .flat_map(|own| &own.bases)
        .filter(|base| base.parts() > 2);
    bases.any(|base| has_word(document.line_around(claim.span.start), &base.to_string()))
}

fn is_named_by(pin: &Pin, version: &Version) -> bool {
    let mut bases = pin
        .requirement
        .iter()
        .flat_map(|requirement| &requirement.bases);
    bases.any(|base| base.agrees_with(version))
}

/// "version 1.2.0", where that was the project's own version when it was written.
fn own_version_fault(
    audit: &Audit<'_>,
    document: &Document,
    claim: &Claim<'_>,
    pins: &Pins,
) -> Option<String> {
    let is_labelled =
        claim.names.last()?.eq_ignore_ascii_case("version") && claim.version.parts() == 3;
    let wording = document.reading().wording(claim.passage, &claim.span);
    if !is_labelled || wording.is_record {
        return None;
    }
    let agrees =
        |version: &str| Version::parse(version).is_some_and(|own| own.agrees_with(&claim.version));
    let history = audit.history()?;
    let commit = history.first_saying(&document.file, &document.text[claim.span.clone()])?;
    let mut own = pins
        .files
        .iter()
        .filter(|file| parent(file) == document.scope);
    own.find_map(|file| {
        let then = manifest::read(file, &history.text_at(commit, file)?)?
            .ok()?
            .own_version?;
        let now = manifest::read(file, &audit.read(file)?)?
            .ok()?
            .own_version?;
        (agrees(&then) && !agrees(&now) && Version::parse(&now).is_some())
            .then(|| format!("{file} has {now}"))
    })
}
