//! Whether a mention says that something is there now. Examples, plans, prohibitions and history
//! all name things that are rightly absent.

use std::ops::Range;

use super::cues::{self, Cue, Words, plain_words};

use crate::markdown::{CODE, Kind, Outline};
use crate::sys::text::ends_in_abbreviation;
use crate::sys::text::{head, tail};
use crate::sys::words::listed;

/// How far a sentence is read on either side of a mention.
const REACH_BYTES: usize = 240;
/// A cue this many words away or nearer is about the mention itself.
const NEAR_WORDS: usize = 4;
const CROSSES: [char; 3] = ['❌', '✗', '🚫'];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// A plain statement.
    #[default]
    None,
    /// Plain in itself, but under a heading or lead-in that hedges.
    Framed,
    /// It may be an example, a plan or history. Only git can show that it was once true.
    Some,
    /// It says itself that the thing is gone, forbidden or yet to come.
    Strong,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Position {
    /// First in a list item, row or heading: what the rest describes.
    Leads,
    /// After a label, as in "Entry point: x".
    Labelled,
    /// In an English sentence, whose wording can be judged.
    InSentence,
    /// Among words that cannot be judged.
    #[default]
    Unclear,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Wording {
    pub doubt: Doubt,
    pub position: Position,
    /// The sentence tells of a change.
    pub is_change: bool,
    /// The passage is a log entry or a ticked task, which tells what was so on one day.
    pub is_record: bool,
    /// The sentence tells the reader what to use, which is often a library's name.
    pub is_advice: bool,
    /// The sentence has words, and none that shows it to be English.
    pub is_foreign: bool,
}

impl Wording {
    pub(super) fn around(outline: &Outline, place: usize, span: &Range<usize>) -> Self {
        let passage = &outline.passages[place];
        let opening = &outline.prose[passage.span.start..span.start];
        let before = last_sentence(tail(opening, REACH_BYTES));
        let after = first_sentence(head(
            &outline.prose[span.end..passage.span.end],
            REACH_BYTES,
        ));
        let (earlier, later) = (Words::of(before), Words::of(after));
        let position = position(&passage.kind, opening, before, &earlier);
        let whole = outline.words_of(place);
        let governs = |cue, lift| match earlier.since(cue, lift) {
            Some(distance) if distance < NEAR_WORDS => Doubt::Strong,
            Some(_) => Doubt::Some,
            None => Doubt::None,
        };
        let hedges = |cue| governs(cue, Cue::Presence).min(Doubt::Some);
        let mut doubt = governs(Cue::Gone, Cue::Toward)
            .max(governs(Cue::Change, Cue::Toward))
            .max(governs(Cue::Negation, Cue::Presence))
            .max(hedges(Cue::Hedge).max(hedges(Cue::Making)))
            .max(doubt_from_following(after, &later, position))
            .max(unspaced_doubt(before).max(unspaced_doubt(after)));
        // "Do not add files such as x" gives an example of what must not be there.
        let is_counterexample =
            governs(Cue::Negation, Cue::Presence) != Doubt::None && earlier.have(Cue::Hedge);
        if is_counterexample || whole.starts_with("[ ]") || before.contains(CROSSES) {
            doubt = Doubt::Strong;
        }
        let changes = |words: &Words| words.have(Cue::Gone) || words.have(Cue::Change);
        Self {
            doubt,
            position,
            is_change: changes(&earlier) || changes(&later),
            is_record: is_record(whole),
            is_foreign: [before, after]
                .iter()
                .any(|part| part.contains(char::is_alphabetic))
                && !earlier.have(Cue::English)
                && !later.have(Cue::English),
            is_advice: earlier.have(Cue::Advice),
        }
    }
}

fn position(kind: &Kind, opening: &str, before: &str, earlier: &Words) -> Position {
    let is_bare = opening.len() <= REACH_BYTES && !opening.contains(char::is_alphabetic);
    let label = before.trim_end_matches([' ', ',', CODE]);
    if is_bare && *kind != Kind::Paragraph {
        Position::Leads
    } else if label.ends_with([':', '|', '(', '—', '–', '-', '→', '：', '（']) {
        Position::Labelled
    } else if earlier.have(Cue::English) || is_bare {
        Position::InSentence
    } else {
        Position::Unclear
    }
}

fn doubt_from_following(after: &str, later: &Words, position: Position) -> Doubt {
    let near = later.first(NEAR_WORDS);
    let next = after.trim_start_matches([' ', CODE]).to_lowercase();
    let is_absent = ["does not exist", "doesn't exist", "do not exist", "not yet"]
        .iter()
        .any(|phrase| next.contains(phrase));
    let is_renamed = ["→", "->", "=>"].iter().any(|arrow| {
        let rest = next.strip_prefix(arrow);
        rest.is_some_and(|rest| rest.trim_start().starts_with(CODE))
    });
    let has_changed = near.have(Cue::Change) && near.have(Cue::Toward);
    if near.have(Cue::Gone) || is_absent || has_changed {
        return Doubt::Strong;
    }
    // What follows a leading name describes it, and may tell of any change at all.
    let aside = after.split_once('(').map_or("", |(_, aside)| aside);
    let has_caveat = match position {
        Position::Leads => near.have(Cue::Caveat) || Words::of(aside).have(Cue::Caveat),
        _ => later.have(Cue::Caveat),
    };
    let doubtful = has_caveat
        || later.have(Cue::Gone)
        || near.have(Cue::Change)
        || position != Position::Leads && later.have(Cue::Change);
    match doubtful || is_renamed {
        true => Doubt::Some,
        false => Doubt::None,
    }
}

fn unspaced_doubt(text: &str) -> Doubt {
    match !text.is_ascii() && cues::UNSPACED.iter().any(|cue| text.contains(cue)) {
        true => Doubt::Some,
        false => Doubt::None,
    }
}

/// The doubt that a comment casts on its command.
pub fn of_command_comment(comment: &str) -> Doubt {
    of_comment(comment, Cue::Hedge)
}

/// The doubt that a comment casts on its line of a drawn tree.
pub fn of_tree_comment(comment: &str) -> Doubt {
    of_comment(comment, Cue::Caveat)
}

fn of_comment(comment: &str, hedge: Cue) -> Doubt {
    let comment = head(comment, REACH_BYTES);
    let words = Words::of(comment);
    let condemns = plain_words(&comment.to_lowercase())
        .any(|word| listed("wrong bad incorrect future planned todo", word));
    if words.first(2).have(Cue::Gone) || condemns || comment.contains(CROSSES) {
        Doubt::Strong
    } else if words.have_any(&[Cue::Gone, hedge])
        || words.first(2).have_any(&[Cue::Change, Cue::Negation])
    {
        Doubt::Some
    } else {
        unspaced_doubt(comment).min(Doubt::Framed)
    }
}

/// For each passage, the doubt that it inherits.
pub(super) fn frames(outline: &Outline) -> Vec<Doubt> {
    let mut frames = Vec::with_capacity(outline.passages.len());
    let mut passed_on: Vec<Doubt> = Vec::with_capacity(outline.passages.len());
    for (place, passage) in outline.passages.iter().enumerate() {
        let above = [passage.heading, passage.lead_in].into_iter().flatten();
        let frame = above.map(|outer| passed_on[outer]).max();
        let frame = frame.unwrap_or(Doubt::None);
        let words = tail(outline.words_of(place), REACH_BYTES);
        let own = match passage.kind {
            // The title names the project.
            Kind::Heading(_) if place == 0 => Doubt::None,
            Kind::Heading(_) => of_heading(words),
            _ => of_lead_in(words),
        };
        frames.push(frame);
        passed_on.push(frame.max(own));
    }
    frames
}

fn of_heading(heading: &str) -> Doubt {
    let heading = heading.to_lowercase();
    let has = |list| plain_words(&heading).any(|word| listed(list, word));
    if heading.starts_with("decisions") {
        Doubt::None
    } else if has(cues::GONE_HEADINGS) {
        Doubt::Strong
    } else if has(cues::CHANGE_HEADINGS) {
        Doubt::Some
    } else if has(cues::HEDGED_HEADINGS) {
        Doubt::Framed
    } else {
        unspaced_doubt(&heading)
    }
}

fn of_lead_in(text: &str) -> Doubt {
    let sentence = last_sentence(text.trim_end());
    let words = Words::of(sentence);
    if words.have(Cue::Gone) && sentence.ends_with(':') {
        Doubt::Strong
    } else if words.have_any(&[Cue::Gone, Cue::Change])
        || words.have(Cue::Negation) && !words.have(Cue::Presence)
    {
        Doubt::Some
    } else if words.have_any(&[Cue::Hedge, Cue::Making]) {
        Doubt::Framed
    } else {
        unspaced_doubt(sentence)
    }
}

fn is_record(passage: &str) -> bool {
    let start = passage.trim_start().as_bytes();
    let is_dated = start.len() > 4 && start[..4].iter().all(u8::is_ascii_digit) && start[4] == b'-';
    is_dated || passage.starts_with("[x]") || passage.starts_with('✅')
}

/// Where each sentence of `text` but the first begins.
fn sentence_starts(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    text.match_indices(['.', '!', '?', '。'])
        .filter_map(|(at, stop)| {
            let end = at + stop.len();

            (stop == "。"
                || text[end..].starts_with([' ', '\n']) && !ends_in_abbreviation(&text[..end]))
            .then_some(end)
        })
}

pub(super) fn last_sentence(text: &str) -> &str {
    &text[sentence_starts(text).next_back().unwrap_or(0)..]
}

fn first_sentence(text: &str) -> &str {
    &text[..sentence_starts(text).next().unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::super::Reading;
    use super::*;

    fn doubt(text: &str) -> Doubt {
        let reading = Reading::of(text);
        let mention = reading.paths.iter().find(|one| one.path == "a/b.rs");
        mention.unwrap_or_else(|| panic!("{text}")).doubt
    }

    #[test]
    fn plain_statements_cast_no_doubt() {
        for text in [
            "The parser is in `a/b.rs`.",
            "Do not edit `a/b.rs` by hand.",
            "Do not modify these without care:\n- `a/b.rs`",
            "- `a/b.rs`: turns each of the rows into an example",
            "If you add a rule, see `a/b.rs` when in doubt.",
            "We moved the parser to `a/b.rs`.",
            "The cache was removed. See `a/b.rs`.",
            "- `a/b.rs`: parses input that is in a form that was agreed",
        ] {
            assert_eq!(doubt(text), Doubt::None, "{text}");
        }
    }

    #[test]
    fn examples_and_plans_cast_some() {
        for text in [
            "One module a file, e.g. `a/b.rs`.",
            "Create `a/b.rs` first.",
            "`a/b.rs` is generated.",
            "`a/b.rs` を作成する",
        ] {
            assert_eq!(doubt(text), Doubt::Some, "{text}");
        }
    }

    #[test]
    fn headings_and_lead_ins_frame_what_is_under_them() {
        assert_eq!(
            doubt("# P\n## Adding a rule\nThe rule is in `a/b.rs`."),
            Doubt::Framed
        );
        assert_eq!(doubt("For example:\n- `a/b.rs`"), Doubt::Framed);
    }

    #[test]
    fn history_and_prohibitions_cast_strong_doubt() {
        for text in [
            "We removed `a/b.rs`.",
            "`a/b.rs` was renamed to `c.rs`.",
            "`a/b.rs` no longer exists.",
            "Moved from `a/b.rs` to `c.rs`.",
            "Never import `a/b.rs`.",
            "Do not keep a list of all the users (e.g. `a/b.rs`).",
            "- [ ] Finish `a/b.rs`",
            "These were deleted:\n- `a/b.rs`",
            "# P\n## Changelog\n### 1.0\n- `a/b.rs`",
        ] {
            assert_eq!(doubt(text), Doubt::Strong, "{text}");
        }
    }
}
