//! Tidying a decision as typed, and refusing one that could not be used.

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::{Decision, has_item};
use crate::store::stance::Statement;
use crate::sys::glob;
use crate::sys::text::clean_line;

const MAX_LINE_CHARS: usize = 2_000;
const MAX_REASON_CHARS: usize = 50_000;
const MAX_ITEMS: usize = 200;

/// A new decision as it is stored. With no `rejected` list, the title gives one; a list of one
/// blank says that nothing is rejected.
pub fn completed(mut draft: Decision) -> Result<Decision> {
    if draft.rejected.is_empty() {
        draft.rejected = Statement::of(&clean_line(&draft.title)).rejected();
    }
    checked(draft)
}

pub fn checked(mut draft: Decision) -> Result<Decision> {
    draft.title = clean_line(&draft.title);
    ensure!(!draft.title.is_empty(), "the decision has no text");
    ensure!(
        draft.title.chars().count() <= MAX_LINE_CHARS,
        "the decision is over {MAX_LINE_CHARS} characters; state it in a sentence and put the rest in its reason"
    );
    let printable = |own: &char| !own.is_control() || matches!(own, '\n' | '\t');
    draft.reason = draft.reason.trim().chars().filter(printable).collect();
    ensure!(
        draft.reason.chars().count() <= MAX_REASON_CHARS,
        "the reason is over {MAX_REASON_CHARS} characters"
    );
    for (name, list) in [
        ("rejected", &mut draft.rejected),
        ("remind_only", &mut draft.remind_only),
        ("constraints", &mut draft.constraints),
        ("tags", &mut draft.tags),
        ("aliases", &mut draft.aliases),
        ("paths", &mut draft.paths),
    ]
    .into_iter()
    .chain(draft.exempt.as_mut().map(|list| ("exempt", list)))
    {
        let mut seen = FxHashSet::default();
        let items = list.iter().map(|item| clean_line(item));
        *list = items
            .filter(|item| !item.is_empty() && seen.insert(item.to_lowercase()))
            .collect();
        ensure!(
            list.len() <= MAX_ITEMS,
            "\"{name}\" has over {MAX_ITEMS} items"
        );
        ensure!(
            list.iter()
                .all(|item| item.chars().count() <= MAX_LINE_CHARS),
            "an item of \"{name}\" is over {MAX_LINE_CHARS} characters"
        );
    }
    for pattern in draft.exempt.iter().flatten().chain(&draft.paths) {
        glob::validate(pattern).map_err(anyhow::Error::msg)?;
    }
    draft.chosen = draft
        .chosen
        .map(|own| clean_line(&own))
        .filter(|own| !own.is_empty());
    draft
        .remind_only
        .retain(|option| has_item(&draft.rejected, option));
    Ok(draft)
}

/// The items of a typed list, split at commas outside brackets.
pub fn split_list(list: &str) -> Vec<String> {
    let mut depth: usize = 0;
    let items = list.split(|character| {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && matches!(character, ',' | '、' | '，')
    });
    items
        .map(clean_line)
        .filter(|item| !item.is_empty())
        .collect()
}
