//! What whoever records a decision should know: how it was read, and what it contradicts in the
//! ledger and in the tree.

use std::time::Duration;

use serde::Serialize;

use super::Ledger;
use crate::guard::{self, Reading};
use crate::store::stance::Stance;
use crate::store::{Decision, Store, conflict};
use crate::sys::text;
use crate::sys::text::for_shell;

const MAX_CONFLICTS: usize = 5;
const MAX_PLACES: usize = 3;
/// How long the count of uses may keep a person waiting.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Debug, Serialize)]
pub struct Conflict {
    /// The other decision.
    pub id: String,
    pub decision: String,
    pub message: String,
    pub certain: bool,
}

#[derive(Debug, Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    pub decision: &'a Decision,
    pub file: String,
    pub reading: Reading,
    /// What the title turns down and `rejected` lacks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unlisted: Vec<String>,
    /// What a decision that was just retired rejected, and none in effect does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    no_longer_rejected: Vec<String>,
    #[serde(flatten)]
    review: Option<Review>,
}

#[derive(Debug, Serialize)]
struct Review {
    conflicts: Vec<Conflict>,
    uses: Uses,
}

/// The uses of the rejected options that the tree already has.
#[derive(Debug, Serialize)]
pub struct Uses {
    pub count: usize,
    pub files: usize,
    /// The first few, as `file:line`.
    pub places: Vec<String>,
    /// False if the tree was too large to read in the time allowed.
    pub complete: bool,
}

impl Uses {
    fn of(decision: &Decision, store: &Store) -> Self {
        let (uses, complete) = guard::uses_in_tree(&store.project, &[decision], Some(PATIENCE));
        Self {
            count: uses.len(),
            files: uses.chunk_by(|one, next| one.file == next.file).count(),
            places: uses
                .iter()
                .take(MAX_PLACES)
                .map(|own| format!("{}:{}", own.file, own.line))
                .collect(),
            complete,
        }
    }

    fn note(&self) -> Option<String> {
        const ALL: &str = "`precept check --all`";
        if self.count == 0 {
            return (!self.complete).then(|| {
                format!(
                    "No rejected option is used in the part of this large tree that was \
                     read; {ALL} reads it all."
                )
            });
        }
        Some(format!(
            "The tree already has {}{} of the rejected options, in {} ({}{}).\n  Only new ones are stopped; {ALL} lists them all.",
            if self.complete { "" } else { "at least " },
            text::count(self.count, "use"),
            text::count(self.files, "file"),
            self.places.join(", "),
            if self.count > self.places.len() {
                ", …"
            } else {
                ""
            },
        ))
    }
}

impl<'a> Report<'a> {
    /// How `decision` is read among `others`.
    pub fn of(decision: &'a Decision, store: &Store, others: &[Decision]) -> Self {
        Self {
            decision,
            file: store.project.display(&decision.file),
            reading: Reading::of(decision, others),
            unlisted: Stance::of(decision).unlisted(),
            no_longer_rejected: Vec::new(),
            review: None,
        }
    }

    /// With what it contradicts if it is in effect, for which the whole tree is read.
    pub fn of_saved(decision: &'a Decision, retired: Option<&Decision>, ledger: &Ledger) -> Self {
        let all = ledger.decisions();
        let conflict = |conflict: conflict::Conflict<'_>| {
            let other = conflict.other_than(decision);
            Conflict {
                id: other.id.clone(),
                decision: other.title.clone(),
                message: conflict.describe(),
                certain: conflict.certain,
            }
        };
        Self {
            no_longer_rejected: retired
                .map(|own| no_longer_rejected(own, own.successor(all), all))
                .unwrap_or_default(),
            review: decision.is_active().then(|| Review {
                conflicts: conflict::with(decision, all)
                    .into_iter()
                    .map(conflict)
                    .collect(),
                uses: Uses::of(decision, &ledger.store),
            }),
            ..Self::of(decision, &ledger.store, all)
        }
    }

    /// The tree is read only if the edit changed what the decision rules out.
    pub fn of_edited(decision: &'a Decision, before: &Decision, ledger: &Ledger) -> Self {
        let reworded = Decision {
            reason: decision.reason.clone(),
            aliases: decision.aliases.clone(),
            project: decision.project.clone(),
            ..before.clone()
        };
        if *decision == reworded {
            return Self::of(decision, &ledger.store, ledger.decisions());
        }
        Self::of_saved(decision, None, ledger)
    }

    /// One paragraph for each thing to know.
    pub fn notes(&self) -> Vec<String> {
        let own = self.decision;
        let mut notes = Vec::new();
        if !self.unlisted.is_empty() && own.is_active() {
            let (options, how) = (self.unlisted.join(", "), rejecting(&own.id, &self.unlisted));
            notes.push(format!("The text also turns down {options}, which \"rejected\" lacks.\n  To guard against that too: {how}"));
        }
        if !self.no_longer_rejected.is_empty() {
            let heir = own
                .superseded_by
                .as_ref()
                .or(own.is_active().then_some(&own.id));
            let how = heir.map(|id| {
                format!(
                    "\n  To keep rejecting: {}",
                    rejecting(id, &self.no_longer_rejected)
                )
            });
            notes.push(format!(
                "No longer rejected: {}.{}",
                self.no_longer_rejected.join(", "),
                how.unwrap_or_default()
            ));
        }
        let Some(Review { conflicts, uses }) = &self.review else {
            return notes;
        };
        notes.extend(conflicts.iter().take(MAX_CONFLICTS).map(|conflict| {
            format!(
                "{} \"{}\": {}.\n  If this replaces it: precept decide:supersede {} --by {}",
                if conflict.certain {
                    "Conflicts with"
                } else {
                    "May conflict with"
                },
                text::clip(&conflict.decision, 120),
                conflict.message,
                for_shell(&conflict.id),
                for_shell(&own.id),
            )
        }));
        if conflicts.len() > MAX_CONFLICTS {
            notes.push(format!(
                "And with {} more.",
                conflicts.len() - MAX_CONFLICTS
            ));
        }
        notes.extend(uses.note());
        notes
    }
}

/// What `retired` rejected that no decision in effect rejects, and that its successor did not choose.
pub fn no_longer_rejected(
    retired: &Decision,
    successor: Option<&Decision>,
    all: &[Decision],
) -> Vec<String> {
    let successor = successor.map(Stance::of);
    let is_kept = |option: &String| {
        let mut active = all.iter().filter(|own| own.is_active());
        successor.as_ref().is_some_and(|own| own.favours(option))
            || active.any(|own| {
                (own.paths.is_empty() || own.paths == retired.paths)
                    && own
                        .rejected
                        .iter()
                        .any(|own| own.eq_ignore_ascii_case(option))
            })
    };
    retired
        .rejected
        .iter()
        .filter(|own| !is_kept(own))
        .cloned()
        .collect()
}

/// The command that adds `options` to what a decision rejects.
fn rejecting(id: &str, options: &[String]) -> String {
    let options = options.join(",");
    let options = for_shell(&options);
    format!(
        "precept decide:edit {} --add --rejected {options}",
        for_shell(id)
    )
}
