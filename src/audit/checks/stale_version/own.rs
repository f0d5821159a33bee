//! The version that a text gives the project itself.

use super::pins::{Own, Pins, key};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::versions::Claim;
use crate::manifest::{self, range::Version};
use crate::sys::relative::{file_name, parent};
use crate::sys::text::tail;
use crate::sys::words::listed;

/// "Current version" is the project's. "API version" is not, and a bare "Version" may be the page's.
const OF_THE_PROJECT: &str = "current project package app latest";

/// What the manifest has instead, and whether history shows that the claim was once true.
pub fn fault(
    audit: &Audit<'_>,
    document: &Document,
    claim: &Claim<'_>,
    pins: &Pins,
) -> Option<(String, bool)> {
    let agrees =
        |version: &str| Version::parse(version).is_some_and(|own| own.agrees_with(&claim.version));
    let is_here = |own: &Own| parent(&own.file) == document.scope;
    let has_own_here = pins.own.iter().any(is_here);
    let holds = pins
        .own
        .iter()
        .any(|own| agrees(&own.version) && (is_here(own) || !has_own_here));
    if claim.is_minimum || claim.version.parts() < 2 || holds {
        return None;
    }
    let written = &document.text[claim.span.clone()];
    let before = tail(&document.text[..claim.span.start], 60).to_lowercase();
    let line = before
        .rsplit(['\n', '|'])
        .find(|part| part.contains(char::is_alphabetic))?;
    let label: Vec<&str> = line
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    // "Version", "Versión", "Versão", "Versione".
    let is_labelled = label
        .iter()
        .rev()
        .take(2)
        .any(|word| word.starts_with("vers"));
    let is_named = |own: &Own| {
        own.name.as_ref().is_some_and(|name| {
            claim
                .names
                .iter()
                .any(|said| key(said) == key(file_name(name)))
        })
    };
    let is_stated = matches!(label[..], [first, "version"] | [first, "version", "is"] | ["the", first, "version", "is"] if listed(OF_THE_PROJECT, first));
    // A page's own footer gives its date too.
    let passage = &document.reading().outline.passages[claim.passage];
    let is_footer = ["updated", "document"]
        .iter()
        .any(|word| passage.text.to_lowercase().contains(word));
    // Further down, the name and a number may head the notes of an old release.
    let is_title = claim.passage < 2 && claim.version.parts() == 3;
    let was_true = |own: &Own| {
        let history = audit.history()?;
        let commit = history.first_saying(&document.file, written)?;
        let then = manifest::read(&own.file, &history.text_at(commit, &own.file)?)?.ok()?;
        agrees(&then.own_version?).then_some(())
    };
    let mut candidates = pins
        .own
        .iter()
        .filter(|own| is_named(own) || is_labelled && !is_footer && claim.version.parts() == 3);
    candidates.find_map(|own| {
        let is_proven = (is_here(own) || is_named(own) || !has_own_here)
            && claim.version.parts() == 3
            && was_true(own).is_some();
        // Many a private package never changes its first number.
        let is_kept_up = !listed("0.0.0 0.0.1 0.1.0 1.0.0", &own.version);
        let is_plain = is_here(own) && is_kept_up && (is_stated || is_named(own) && is_title);
        (!agrees(&own.version) && (is_proven || is_plain))
            .then(|| (format!("{} has {}", own.file, own.version), is_proven))
    })
}
