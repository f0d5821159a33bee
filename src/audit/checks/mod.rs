//! The audit's checks, one a file. Each has an entry in docs/audit-checks.md.

mod archive_due;
mod bloated_rule;
mod broken_file;
mod broken_manifest;
mod commands;
mod companion_size;
mod conflict_markers;
mod conflicting_rules;
mod dead_glob;
mod dead_rule;
mod docs_recurrence;
mod empty_log;
mod empty_rule;
mod file_size;
mod graduate;
mod home_path;
mod ignored_scope;
mod late_front_matter;
mod layout;
mod layout_drift;
mod log_size;
mod long_entry;
mod never_loaded;
mod orphaned_rule;
mod overlapping_rules;
mod secret;
mod stale_command;
mod stale_import;
mod stale_path;
mod stale_sequence;
mod stale_symbol;
mod stale_version;
mod unadopted;

use rustc_hash::FxHashMap;

pub use self::stale_path::has_common_cause;
use super::Audit;
use super::document::Document;
use super::fix::Edit;
use crate::sys::finding::{Finding, Severity};

pub struct Check {
    pub name: &'static str,
    /// Unless a finding says otherwise.
    severity: Severity,
    pub run: fn(&Audit<'_>, &mut Found),
}

/// In the order in which findings of one severity are reported.
pub const ALL: &[Check] = &[
    conflict_markers::CHECK,
    stale_import::CHECK,
    stale_path::CHECK,
    stale_command::CHECK,
    stale_symbol::CHECK,
    stale_version::CHECK,
    stale_sequence::CHECK,
    secret::CHECK,
    broken_file::CHECK,
    broken_manifest::CHECK,
    conflicting_rules::CHECK,
    orphaned_rule::CHECK,
    never_loaded::CHECK,
    ignored_scope::CHECK,
    late_front_matter::CHECK,
    dead_glob::CHECK,
    home_path::CHECK,
    file_size::CHECK,
    log_size::CHECK,
    long_entry::CHECK,
    archive_due::CHECK,
    graduate::CHECK,
    companion_size::CHECK,
    commands::CHECK,
    layout::CHECK,
    layout_drift::CHECK,
    unadopted::CHECK,
    empty_log::CHECK,
    docs_recurrence::CHECK,
    empty_rule::CHECK,
    bloated_rule::CHECK,
    overlapping_rules::CHECK,
    dead_rule::CHECK,
];

const MANUAL: &str = include_str!("../../../docs/audit-checks.md");

/// What the manual says of the check with this name.
pub fn description(name: &str) -> Option<&'static str> {
    let mut entries = MANUAL
        .split("\n### ")
        .filter_map(|entry| entry.split_once('\n'));
    let (_, text) = entries.find(|(own, _)| own.trim() == name)?;
    text.split("\n## ").next().map(str::trim)
}

/// Whether it is of something false or too large. The user is told of broken files directly.
pub fn is_told_at_start(finding: &Finding) -> bool {
    let sizes = [
        file_size::CHECK,
        companion_size::CHECK,
        log_size::CHECK,
        long_entry::CHECK,
        bloated_rule::CHECK,
    ];
    sizes.iter().any(|size| size.name == finding.check)
        || finding.severity == Severity::Error && finding.check != broken_file::CHECK.name
}

/// What one check has found: one finding for each subject in each file.
pub struct Found {
    check: &'static str,
    severity: Severity,
    reported: Vec<Reported>,
    places: FxHashMap<(String, String), usize>,
}

pub struct Reported {
    finding: Finding,
    edits: Vec<Edit>,
    /// It is of a file in which only what history proves is reported, and there is no proof yet.
    lacks_proof: bool,
}

impl Found {
    pub fn new(check: &Check) -> Self {
        Self {
            check: check.name,
            severity: check.severity,
            reported: Vec::new(),
            places: FxHashMap::default(),
        }
    }

    /// Reports `subject`, or returns its earlier finding.
    fn at(&mut self, file: &str, line: usize, subject: &str, message: String) -> &mut Reported {
        let next = self.reported.len();
        let key = (file.to_owned(), subject.to_owned());
        let place = *self.places.entry(key).or_insert(next);
        if place == next {
            let finding = Finding {
                check: self.check.to_owned(),
                file: file.to_owned(),
                line,
                subject: subject.to_owned(),
                message,
                severity: self.severity,
                rule: None,
                remedy: None,
            };
            let edits = Vec::new();
            self.reported.push(Reported {
                finding,
                edits,
                lacks_proof: false,
            });
        }
        &mut self.reported[place]
    }

    /// As `at`, for a subject at `offset` of the document's text.
    fn in_text(
        &mut self,
        document: &Document,
        offset: usize,
        subject: &str,
        message: String,
    ) -> &mut Reported {
        self.at(
            &document.file,
            document.line_of(offset, subject),
            subject,
            message,
        )
    }

    /// As `in_text`, for a statement that the project contradicts. `is_proven` if history shows that
    /// it was once true.
    fn stale(
        &mut self,
        document: &Document,
        offset: usize,
        subject: &str,
        message: String,
        is_proven: bool,
    ) -> &mut Reported {
        let (count, proven) = (self.reported.len(), Some(self.severity));
        let severity = if is_proven {
            proven
        } else {
            document.severity_without_proof()
        };
        self.in_text(document, offset, subject, message);
        let is_new = self.reported.len() > count;
        let reported = self.in_text(document, offset, subject, String::new());
        if is_new || is_proven {
            reported.lacks_proof = severity.is_none();
            reported.finding.severity = severity.unwrap_or(Severity::Advice);
        }
        reported
    }

    pub fn into_findings(mut self) -> impl Iterator<Item = (Finding, Vec<Edit>)> {
        let place = |one: &Reported| {
            let file = &one.finding.file;
            (file.matches('/').count(), file.clone(), one.finding.line)
        };
        self.reported.retain(|one| !one.lacks_proof);
        self.reported.sort_by_cached_key(place);
        self.reported
            .into_iter()
            .map(|one| (one.finding, one.edits))
    }
}

impl Reported {
    fn remedy(&mut self, remedy: impl Into<String>) -> &mut Self {
        self.finding.remedy.get_or_insert(remedy.into());
        self
    }

    fn severity(&mut self, severity: Severity) -> &mut Self {
        self.finding.severity = severity;
        self
    }

    fn rule(&mut self, rule: &str) -> &mut Self {
        self.finding.rule = Some(rule.to_owned());
        self
    }

    fn fix(&mut self, edit: Option<Edit>) {
        self.edits.extend(edit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_has_a_manual_entry_and_every_entry_a_check() {
        let entries = MANUAL
            .split("\n### ")
            .skip(1)
            .filter_map(|entry| entry.split_once('\n'));
        let mut described: Vec<&str> = entries
            .filter(|(_, text)| text.trim().len() > 40)
            .map(|(name, _)| name.trim())
            .collect();
        let mut names: Vec<&str> = ALL.iter().map(|check| check.name).collect();
        described.sort_unstable();
        names.sort_unstable();
        assert_eq!(described, names);
    }
}
