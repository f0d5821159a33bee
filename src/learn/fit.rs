//! Fits the full-text matcher's weights to labelled turns, by logistic regression.

use rayon::prelude::*;
use serde::Serialize;

use super::eval::{Bench, Case, Score, Test};
use crate::remind::fulltext::{FEATURES, Features, Model, Work};
use crate::remind::topics::logistic;

/// The penalty on a weight, for a feature of variance 1.
const PENALTY: f32 = 100.0;
/// An item is sent at its best step, which depends on the weights. Each round finds it anew.
const ROUNDS: usize = 4;
const SWEEPS: usize = 20;
const MAX_SHIFT_TENTHS: usize = 22;
const SMOOTHING: usize = 7;

/// One item in one turn.
pub struct Sample {
    /// After the prompt, and after each call that brought something new.
    steps: Vec<Features>,
    is_needed: bool,
}

#[derive(Serialize)]
pub struct Fit {
    /// Fitted on all of the projects.
    pub model: Model,
    /// Each project's score with weights that were fitted on the others, and their sum.
    pub left_out: Vec<Score>,
    pub total: Score,
}

/// Acceptable items are left out, since they count neither way.
pub fn samples(bench: &Bench<'_>, cases: &[Case]) -> Vec<Sample> {
    let (texts, mut samples) = (&bench.catalog.texts, Vec::new());
    for case in cases {
        let Test::Prompt(case) = &case.test else {
            continue;
        };
        let needed = (bench.names).keys(&case.expected_domains, &case.expected_decisions);
        let acceptable = bench.names.keys(&case.acceptable, &case.acceptable);
        let mut work = Work::default();
        let steps = case.steps(&bench.store.project).into_iter();
        let steps = steps.filter_map(|step| work.add(&step, texts).then(|| work.features(texts)));
        let steps: Vec<Vec<Features>> = steps.collect();
        let keys = texts.keys.iter().enumerate();
        let counted = keys.filter(|(_, key)| !acceptable.contains(key));
        samples.extend(counted.map(|(item, key)| Sample {
            steps: steps.iter().map(|step| step[item]).collect(),
            is_needed: needed.contains(&key),
        }));
    }
    samples
}

pub fn run(projects: &[Vec<Sample>]) -> Fit {
    let without = |left_out: usize| {
        let others = projects.iter().enumerate().filter(|own| own.0 != left_out);
        fit(&Vec::from_iter(others.flat_map(|(_, samples)| samples)))
    };
    let scores = projects.par_iter().enumerate();
    let left_out: Vec<Score> = scores
        .map(|(place, own)| score(&without(place), own))
        .collect();
    let sum = |count: fn(&Score) -> usize| left_out.iter().map(count).sum();
    Fit {
        model: without(projects.len()),
        total: Score::new(
            sum(|own| own.hits),
            sum(|own| own.extra),
            sum(|own| own.missed),
        ),
        left_out,
    }
}

fn fit(samples: &[&Sample]) -> Model {
    let mut model = Model {
        weights: FEATURES.map(|_| 1.0),
        bias: -4.0,
    };
    for _ in 0..ROUNDS {
        let rows = samples.iter().map(|own| (own.best(&model), own.is_needed));
        regress(&rows.collect::<Vec<_>>(), &mut model);
    }
    // The bias then moves to where F1 is best, averaged over neighbours to smooth out chance.
    let shifted = |tenths: usize| Model {
        bias: model.bias + tenths as f32 / 10.0,
        ..model
    };
    let f1 = |tenths| {
        score(&shifted(tenths), samples.iter().copied())
            .f1
            .unwrap_or(0.0)
    };
    let curve: Vec<f64> = (0..=MAX_SHIFT_TENTHS).map(f1).collect();
    let sums = curve
        .windows(SMOOTHING)
        .map(|near| near.iter().sum::<f64>());
    let best = sums
        .enumerate()
        .max_by(|one, other| one.1.total_cmp(&other.1));
    shifted(best.map_or(0, |(first, _)| first + SMOOTHING / 2))
}

/// Newton's method, one weight at a time.
fn regress(rows: &[(Features, bool)], model: &mut Model) {
    let mut odds: Vec<f32> = rows.iter().map(|row| model.log_odds(&row.0)).collect();
    for place in (0..SWEEPS).flat_map(|_| 0..=FEATURES.len()) {
        let values = || {
            rows.iter()
                .map(|row| row.0.get(place).map_or(1.0, |own| *own))
        };
        let variance = values().map(|value| value * value).sum::<f32>() / rows.len() as f32;
        let (weight, penalty) = match model.weights.get_mut(place) {
            Some(weight) => (weight, PENALTY * variance),
            None => (&mut model.bias, 0.0),
        };
        let (mut slope, mut curve) = (penalty * *weight, penalty + f32::EPSILON);
        for ((value, odds), (_, is_needed)) in values().zip(&odds).zip(rows) {
            let chance = logistic(*odds);
            slope += (chance - f32::from(*is_needed)) * value;
            curve += chance * (1.0 - chance) * value * value;
        }
        // A full step overshoots where few samples are near the boundary.
        let most = 0.5 / variance.sqrt().max(f32::EPSILON);
        let step = (slope / curve).clamp(-most, most);
        *weight -= step;
        (odds.iter_mut().zip(values())).for_each(|(odds, value)| *odds -= step * value);
    }
}

fn score<'a>(model: &Model, samples: impl IntoIterator<Item = &'a Sample>) -> Score {
    let mut counts = [[0; 2]; 2];
    for sample in samples {
        let is_sent = model.log_odds(&sample.best(model)) >= 0.0;
        counts[usize::from(is_sent)][usize::from(sample.is_needed)] += 1;
    }
    let [[_, missed], [extra, hits]] = counts;
    Score::new(hits, extra, missed)
}

impl Sample {
    fn best(&self, model: &Model) -> Features {
        let steps = self.steps.iter();
        let best = steps.max_by(|one, other| model.log_odds(one).total_cmp(&model.log_odds(other)));
        best.copied().unwrap_or_default()
    }
}
