//! Turns what an item has in common with the work into a strength.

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

/// A logistic model.
#[derive(Debug, Clone, Copy, Default, serde::Serialize)]
pub struct Model {
    pub weights: Features,
    pub bias: f32,
}

impl Model {
    /// As `precept eval:fit` printed it. `docs/reminding.md` says on what.
    pub const SHIPPED: Self = Self {
        weights: [28.29, 17.19, 16.59, 9.25, 11.53, 9.5, 1.46],
        bias: -4.7,
    };

    pub fn log_odds(&self, features: &Features) -> f32 {
        let products = features.iter().zip(self.weights);
        self.bias + products.map(|(value, weight)| value * weight).sum::<f32>()
    }
}
