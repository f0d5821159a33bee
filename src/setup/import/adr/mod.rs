//! Architecture decision records become decisions that point back at their files.

mod document;
mod enforcing;
pub mod find;
mod labels;
mod links;
mod options;
mod record;
mod status;

use anyhow::Result;
use rustc_hash::FxHashSet;

pub use self::record::{NOT_A_RECORD, Record, read};
use crate::guard::Reading;
use crate::ledger::report::no_longer_rejected;
use crate::setup::item::Kind;
use crate::setup::writer::Writer;
use crate::store::{Decision, Status};
use crate::sys::text::for_shell;

/// Adds the records of each collection, and links the superseded ones.
pub fn import(writer: &mut Writer<'_>, collections: Vec<Vec<Record>>) -> Result<()> {
    let (mut records, mut successions) = (Vec::new(), Vec::new());
    for mut collection in collections {
        // A guide or a wiki may hold the records again.
        collection.retain(|own| {
            let mut earlier = records.iter();
            let original = earlier.find(|other: &&Record| other.decision == own.decision);
            let note =
                original.map(|other| format!("it repeats {}", writer.project.display(&other.file)));
            note.map(|note| writer.skip(&own.file, note)).is_none()
        });
        let start = records.len();
        let pairs = links::successions(&collection).into_iter();
        successions.extend(pairs.map(|(old, new)| (start + old, start + new)));
        records.extend(collection);
    }
    if records.is_empty() {
        return Ok(());
    }
    for &(old, _) in &successions {
        records[old].decision.status = Status::Superseded;
    }
    tell_titles_apart(&mut records);
    enforcing::spare_what_is_in_use(&mut records, writer.decisions(), writer.project);
    let drafts = Vec::from_iter(records.iter().map(|record| record.decision.clone()));
    for &(old, new) in &successions {
        let lapsed = no_longer_rejected(&drafts[old], Some(&drafts[new]), &drafts).join(", ");
        let note = format!("no longer rejected: {lapsed}");
        if !lapsed.is_empty() && !records[old].notes.contains(&note) {
            records[old].notes.push(note);
        }
    }
    let ids = records.iter().map(|record| add(writer, record));
    let ids: Vec<Option<String>> = ids.collect::<Result<_>>()?;
    for (old, new) in successions {
        if let (Some(old), Some(new)) = (&ids[old], &ids[new]) {
            writer.link_successor(old, new)?;
        }
    }
    Ok(())
}

/// Of the records on one subject, the latest that stands keeps the plain title.
fn tell_titles_apart(records: &mut [Record]) {
    let mut latest = Vec::from_iter(records.iter_mut().rev());
    latest.sort_by_key(|record| !record.decision.is_active());
    let mut seen = FxHashSet::default();
    for record in latest {
        if !seen.insert(record.decision.title.to_lowercase()) {
            record.decision.title += &format!(" ({})", links::stem(&record.file));
        }
    }
}

/// Returns the decision's id, unless this is a dry run.
fn add(writer: &mut Writer<'_>, record: &Record) -> Result<Option<String>> {
    let source = writer.project.display(&record.file);
    let mut known = writer.decisions().iter();
    if let Some(known) = known
        .find(|own| own.source_file() == Some(&source))
        .cloned()
    {
        writer.keep(
            Kind::Decision,
            &known.title,
            &known.file,
            advice(&known, &record.decision),
        );
        return Ok(Some(known.id));
    }
    let draft = Decision {
        reason: format!("{} [see → {source}]", record.decision.reason),
        source: Some(source.clone()),
        ..record.decision.clone()
    };
    let standing = match (draft.status, &record.status) {
        (Status::Proposed, Some(said)) => {
            Some(format!("proposed: the status of {source} is \"{said}\""))
        }
        (Status::Superseded, _) => Some("as superseded".to_owned()),
        _ => Some(guarded(&draft).join(", "))
            .filter(|own| !own.is_empty())
            .map(|own| format!("stops {own}")),
    };
    let notes = Vec::from_iter(standing.into_iter().chain(record.notes.iter().cloned()));
    writer.add_decision(
        draft,
        Some(notes.join("; ").as_str()).filter(|own| !own.is_empty()),
    )
}

fn guarded(decision: &Decision) -> Vec<String> {
    let options = Reading::of(decision, &[]).options.into_iter();
    options
        .filter(|own| !own.watched_as.is_empty())
        .map(|own| own.option)
        .collect()
}

/// What to run so that a decision from an earlier import follows its record.
fn advice(known: &Decision, read: &Decision) -> Option<String> {
    let id = for_shell(&known.id);
    let command = match read.status {
        status if status == known.status => None,
        Status::Active => Some("accept"),
        Status::Superseded => Some("supersede"),
        Status::Proposed => None,
    };
    if let Some(command) = command {
        let status = read.status.name();
        return Some(format!(
            "the record is {status}; to follow it, run `precept decide:{command} {id}`"
        ));
    }
    // Imports that stored no `source` enforced every option.
    let mut unfit = guarded(known);
    let fit = guarded(read);
    unfit.retain(|option| {
        known.source.is_none() && known.is_active() && !fit.iter().any(|own| option.ends_with(own))
    });
    let options = shlex::try_quote(&unfit.join(",")).ok()?.into_owned();
    (!unfit.is_empty()).then(|| {
        format!("it stops what is no package, or is in use; run `precept decide:edit {id} --add --remind-only {options}`")
    })
}
