//! The matcher's numbers. `docs/reminding.md` says how they were fitted.

use super::document::Field;
use crate::remind::guidance::Kind;
use crate::remind::model::Model;

/// Shares of a full mention.
pub const STACK_FRAME: f32 = 0.4;
pub const STOP_WORD: f32 = 0.4;
pub const AMBIGUOUS_CUE: f32 = 0.7;
/// One word of a term whose other words are missing.
pub const PART_OF_TERM: f32 = 0.25;
/// The field weight at which a word is half as good as it can be.
pub const SATURATION: f32 = 1.2;
/// Past this many words, neither a prompt's length nor an aside in it counts against a match.
pub const LONG_PROMPT_WORDS: usize = 24;

pub fn field(field: Field, is_technical: bool) -> f32 {
    match field {
        Field::Name | Field::Keyword | Field::Alias => 3.0,
        Field::Tag => 2.0,
        Field::Rejected => 1.5,
        Field::Title if is_technical => 1.5,
        // Other words of a title are often the project's own nouns, which every prompt has.
        Field::Title => 0.7,
        Field::Choice => 0.7,
        Field::Description => 1.0,
        Field::Body => 0.0,
    }
}

/// How firmly guidance belongs to a concept, one of whose names or cues it has in `field`.
pub fn membership(kind: Kind, field: Field, is_name: bool, is_whole_entry: bool) -> f32 {
    match field {
        Field::Body if kind == Kind::Domain => 0.0,
        Field::Choice => 0.0,
        Field::Body => 0.15,
        Field::Rejected => 0.2,
        _ if !is_name => 0.4,
        Field::Name | Field::Tag | Field::Alias if is_whole_entry => 1.0,
        Field::Keyword if is_whole_entry => 0.65,
        _ => 0.5,
    }
}

/// What each number of `Features::values` measures.
pub const FEATURES: [&str; 10] = [
    "best word",
    "other words",
    "related terms",
    "text",
    "rejected option",
    "gap to the best",
    "gap to a rival",
    "linked decision",
    "aside",
    "length",
];

const DOMAIN: Model<10> = Model {
    weights: [6.2, 3.8, 2.3, 1.4, 0.0, -1.5, -2.7, 2.4, -2.3, 0.0],
    bias: -3.0,
};

const DECISION: Model<10> = Model {
    weights: [6.1, 6.2, 2.4, 3.5, 2.8, -2.3, -1.8, 0.0, -1.0, -0.3],
    bias: -2.5,
};

pub fn model(kind: Kind) -> Model<10> {
    if kind == Kind::Domain {
        DOMAIN
    } else {
        DECISION
    }
}

/// The evidence for one piece of guidance.
#[derive(Debug, Clone, Copy, Default)]
pub struct Features {
    pub best_word: f32,
    pub other_words: f32,
    pub concepts: f32,
    pub body: f32,
    pub rejected: f32,
    /// How far it is behind the best of its kind.
    pub gap: f32,
    /// How far it is behind another that its best word also points to.
    pub rival: f32,
    /// The evidence for a decision that is tagged with this domain's keyword.
    pub linked: f32,
    pub aside: f32,
    pub length: f32,
}

impl Features {
    /// A rough total, by which candidates are compared with each other.
    pub fn evidence(&self) -> f32 {
        self.best_word + 0.8 * self.other_words + 0.6 * self.concepts + 0.3 * self.rejected
    }

    pub fn values(&self) -> [f32; 10] {
        [
            self.best_word,
            self.other_words,
            self.concepts,
            self.body,
            self.rejected,
            self.gap,
            self.rival,
            self.linked,
            self.aside,
            self.length,
        ]
    }
}

/// How much a word or concept is worth to a document that has `share` of its kind's claim on it.
/// Two domains with one keyword are both wanted; two decisions with one tag seldom are.
pub fn exclusivity(kind: Kind, share: f32) -> f32 {
    let root = share.sqrt();
    if kind == Kind::Domain {
        root
    } else {
        root * root.sqrt()
    }
}
