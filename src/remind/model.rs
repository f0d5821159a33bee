//! Turns the evidence for an item into the chance that it is needed.

/// A logistic model of `N` features.
#[derive(Debug, Clone, Copy)]
pub struct Model<const N: usize> {
    pub weights: [f32; N],
    pub bias: f32,
}

impl<const N: usize> Model<N> {
    pub fn log_odds(&self, features: &[f32; N]) -> f32 {
        let products = features.iter().zip(self.weights);
        self.bias + products.map(|(value, weight)| value * weight).sum::<f32>()
    }
}

pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
