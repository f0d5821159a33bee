//! How many tokens one reminder may take, given how near the conversation is to compaction.

use std::path::Path;

use crate::agent::settings;

/// Claude Code compacts a larger window at this size, unless told otherwise.
const DEFAULT_COMPACT_WINDOW: usize = 400_000;
const COMPACT_WINDOWS: std::ops::RangeInclusive<usize> = 100_000..=1_000_000;
/// The room that it keeps free for the summary.
const COMPACT_BUFFER: usize = 33_000;
/// From this percentage of the way to compaction, this percentage of the budget.
const STEPS: [(usize, usize); 3] = [(85, 25), (60, 50), (30, 75)];

/// The share of `budget` that applies. When either figure is unknown, that is all of it.
pub fn tightened(budget: usize, fill: Option<usize>, compacts_at: Option<usize>) -> usize {
    let progress = fill
        .zip(compacts_at)
        .and_then(|(fill, limit)| fill.saturating_mul(100).checked_div(limit));
    let step = STEPS
        .iter()
        .find(|(from, _)| progress.is_some_and(|progress| progress >= *from));
    step.map_or(budget, |(_, share)| budget.saturating_mul(*share) / 100)
}

/// The fill at which a model with this context `window` is compacted, in the project at `root`.
pub fn compacts_at(window: usize, root: &Path) -> usize {
    let number = |name: &str| std::env::var(name).ok()?.trim().parse::<usize>().ok();
    let chosen = number("CLAUDE_CODE_AUTO_COMPACT_WINDOW")
        .or_else(|| usize::try_from(settings::value(root, "autoCompactWindow")?.as_u64()?).ok());
    let chosen =
        chosen.map(|chosen| chosen.clamp(*COMPACT_WINDOWS.start(), *COMPACT_WINDOWS.end()));
    let window = window.min(chosen.unwrap_or(DEFAULT_COMPACT_WINDOW));
    let percent =
        number("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE").filter(|percent| (1..100).contains(percent));
    window
        .saturating_sub(COMPACT_BUFFER)
        .min(window * percent.unwrap_or(100) / 100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_falls_in_three_steps() {
        let at = |fill| tightened(2000, Some(fill), Some(100));
        assert_eq!(
            [29, 30, 59, 60, 84, 85, 300].map(at),
            [2000, 1500, 1500, 1000, 1000, 500, 500]
        );
        assert_eq!(tightened(2000, Some(194_000), None), 2000);
    }
}
