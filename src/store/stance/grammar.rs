//! The words of a title, and the English that gives it its shape.

/// Only this much of a title or an option is read.
const MAX_WORDS: usize = 40;

/// What a word does in a sentence, when it is not part of a name or a topic.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Use,
    Prefer,
    /// "Log **with** slog"
    Means,
    /// A weaker lead to a choice: "Persist **in** MMKV"
    Place,
    Copula,
    /// "**for** logging"
    Purpose,
    Reason,
    Not,
    No,
    /// "Never **install** moment"
    Add,
    Ban,
    Replace,
    Move,
    /// "Redux is **banned**"
    Banned,
    /// "**instead** of", "rather **than**"
    Contrast,
    Over,
    And,
    Filler,
}

fn cue_of(word: &str) -> Option<Cue> {
    Some(match word {
        "use" | "uses" | "using" | "adopt" | "adopted" => Cue::Use,
        "prefer" | "choose" | "chose" | "pick" | "picked" | "favor" | "favour" => Cue::Prefer,
        "with" | "through" | "via" => Cue::Means,
        "in" | "on" | "to" | "as" | "by" | "from" | "off" | "but" => Cue::Place,
        "is" | "are" | "was" | "were" | "be" => Cue::Copula,
        "for" | "per" | "of" | "when" | "where" | "that" | "which" | "if" | "unless" | "except"
        | "until" | "outside" | "inside" => Cue::Purpose,
        "because" | "since" => Cue::Reason,
        "not" | "never" | "don't" | "dont" | "won't" | "cannot" | "without" | "stop"
        | "stopped" => Cue::Not,
        "no" => Cue::No,
        "avoid" | "ban" | "forbid" | "disallow" | "deprecate" | "retire" | "drop" | "dropped"
        | "remove" | "removed" | "reverted" | "reverses" => Cue::Ban,
        "replace" | "replaces" | "replaced" | "replacing" => Cue::Replace,
        "switch" | "switched" | "switching" | "migrate" | "migrated" | "migrating" | "move"
        | "moved" | "moving" | "away" => Cue::Move,
        "banned" | "avoided" | "forbidden" | "prohibited" | "disallowed" | "deprecated" => {
            Cue::Banned
        }
        "instead" | "than" => Cue::Contrast,
        "over" => Cue::Over,
        "and" | "or" | "nor" | "vs" | "versus" => Cue::And,
        "a" | "an" | "the" | "we" | "we're" | "our" | "it" | "this" | "do" | "will" | "must"
        | "should" | "all" | "any" | "always" | "only" | "just" | "rather" | "going" | "longer"
        | "more" | "anymore" | "anywhere" | "please" | "old" | "own" | "native" | "plain"
        | "standard" | "built-in" | "package" | "library" | "crate" => Cue::Filler,
        _ => return None,
    })
}

/// A few words are cues only after certain others.
fn cue_after(previous: Option<&Word<'_>>, word: &str, lower: &str) -> Option<Cue> {
    let Some(previous) = previous else {
        return cue_of(lower);
    };
    match (previous.lower.as_str(), lower) {
        ("in", "place") | ("as", "opposed") => Some(Cue::Contrast),
        (_, "add" | "install" | "import") if previous.cue == Some(Cue::Not) => Some(Cue::Add),
        // "React Native", "Testing Library"
        (_, "native" | "library") if previous.cue.is_none() && is_name_like(word) => None,
        _ => cue_of(lower),
    }
}

/// The punctuation before a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Space,
    /// Also an opening bracket or a dash.
    Comma,
    Colon,
    /// The word starts a clause.
    Stop,
}

#[derive(Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
    pub lower: String,
    pub cue: Option<Cue>,
    pub gap: Gap,
    /// It is written as a name is: `Redux`, `date-fns`, `i18next`, or in backticks.
    pub is_name: bool,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// `date-fns`, `C++`, `@scope/name` and `unwrap()` are one word each.
pub fn words_of(text: &str) -> Vec<Word<'_>> {
    let is_inner = |sign: char| sign.is_alphanumeric() || "+#".contains(sign);
    let pieces = text
        .split(|sign: char| sign.is_whitespace() || ",;()—".contains(sign))
        .map(|piece| piece.trim_end_matches(|sign| !is_inner(sign)))
        .map(|piece| piece.trim_start_matches(|sign| !is_inner(sign) && !"@.".contains(sign)))
        .filter(|piece| !piece.is_empty());
    let mut words: Vec<Word<'_>> = Vec::new();
    for piece in pieces.take(MAX_WORDS) {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        let brackets = 2 * usize::from(text[start + piece.len()..].starts_with("()"));
        let own = &text[start..start + piece.len() + brackets];
        let before = &text[words.last().map_or(0, Word::end)..start];
        let gap = match () {
            () if words.is_empty() || before.contains([';', ')', '.', '!']) => Gap::Stop,
            () if before.contains(':') => Gap::Colon,
            () if before.contains([',', '(', '—', '–']) || before.contains(" - ") => Gap::Comma,
            () => Gap::Space,
        };
        let lower = own.to_lowercase().replace('’', "'");
        let is_quoted = before.ends_with('`');
        // A clause's first letter is a capital whatever the word.
        let telling = own.char_indices().nth(usize::from(gap == Gap::Stop));
        words.push(Word {
            text: own,
            start,
            cue: cue_after(words.last().filter(|_| gap == Gap::Space), own, &lower)
                .filter(|_| !is_quoted),
            lower,
            gap,
            is_name: is_quoted || telling.is_some_and(|(at, _)| is_name_like(&own[at..])),
        });
    }
    words
}

pub fn is_name_like(word: &str) -> bool {
    word.contains(|sign: char| {
        sign.is_uppercase() || sign.is_ascii_digit() || "-_./(".contains(sign)
    })
}

/// The words that say something, with one spelling for "Day.js" and "dayjs", or "tab" and "tabs".
pub fn content_words(text: &str) -> impl Iterator<Item = String> {
    let words = words_of(text).into_iter().filter(|word| word.cue.is_none());
    words.map(|Word { lower, .. }| {
        let stem = [".js", "js", "s"]
            .iter()
            .find_map(|ending| lower.strip_suffix(ending).filter(|stem| stem.len() > 2));
        stem.unwrap_or(&lower).to_owned()
    })
}
