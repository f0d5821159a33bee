//! What each sort of shared term is worth.

use crate::remind::model::Model;

/// What each number of `Features` measures.
pub const FEATURES: [&str; 7] = [
    "prompt, in the text",
    "prompt, in the title",
    "actions, in the text",
    "actions, in the title",
    "written words, in the text",
    "pairs of words",
    "cited files",
];

pub type Features = [f32; 7];

/// As `precept eval:fit` printed it. `docs/reminding.md` says on what.
pub const MODEL: Model<7> = Model {
    weights: [27.39, 17.25, 16.36, 9.23, 11.41, 9.61, 1.44],
    bias: -4.76,
};
