//! Fits the matchers' weights to labelled turns, by logistic regression.

use rayon::prelude::*;
use serde::Serialize;

use super::eval::{Bench, Case, Score, Test};
use crate::remind::fulltext::{self, Work};
use crate::remind::model::{Model, logistic};
use crate::remind::{Kind, keywords};

/// The penalty on a weight, for each sample and for a feature of variance 1.
const PENALTY: f32 = 0.006;
/// An item is sent at its best step, which depends on the weights. Each round finds it anew.
const ROUNDS: usize = 4;
const SWEEPS: usize = 20;
const MAX_SHIFT_TENTHS: usize = 22;
const SMOOTHING: usize = 7;

/// One item in one turn.
struct Sample<const N: usize> {
    /// At each step that had a word in common with the store.
    steps: Vec<[f32; N]>,
    is_needed: bool,
}

/// One project's, for each model.
#[derive(Default)]
pub struct Samples {
    texts: Vec<Sample<7>>,
    domains: Vec<Sample<10>>,
    decisions: Vec<Sample<10>>,
}

#[derive(Serialize)]
pub struct Fit {
    pub model: &'static str,
    /// Fitted on all of the projects. The last is the bias.
    pub weights: Vec<(&'static str, f32)>,
    /// Each project's score with weights that were fitted on the others, and their sum.
    pub left_out: Vec<Score>,
    pub total: Score,
}

impl Samples {
    /// Acceptable items are left out, since they count neither way. An item teaches the model of
    /// keywords if it has any, and otherwise that of whole texts.
    pub fn of(bench: &Bench<'_>, cases: &[Case]) -> Self {
        let (texts, mut samples) = (&bench.catalog.texts, Self::default());
        let documents = bench.documents();
        for case in cases {
            let Test::Prompt(case) = &case.test else {
                continue;
            };
            let needed = (bench.names).keys(&case.expected_domains, &case.expected_decisions);
            let acceptable = bench.names.keys(&case.acceptable, &case.acceptable);
            let (steps, mut work) = (case.steps(&bench.store.project), Work::default());
            let index = bench.catalog.keywords.iter();
            let scored = Vec::from_iter(index.flat_map(|own| own.score(&steps[0].request)));
            let steps = steps.iter();
            let steps = steps.flat_map(|step| work.add(step, texts).then(|| work.features(texts)));
            let steps = Vec::from_iter(steps);
            let keys = texts.keys.iter().enumerate();
            for (item, key) in keys.filter(|(_, key)| !acceptable.contains(key)) {
                let is_needed = needed.contains(&key);
                if documents.contains(&key) {
                    let steps = steps.iter().map(|step| step[item]).collect();
                    samples.texts.push(Sample { steps, is_needed });
                    continue;
                }
                let own = scored.iter().filter(|own| own.document == item);
                let steps = own.map(|own| own.features).collect();
                match key.kind {
                    Kind::Domain => samples.domains.push(Sample { steps, is_needed }),
                    _ => samples.decisions.push(Sample { steps, is_needed }),
                }
            }
        }
        samples
    }
}

/// Each model for which two or more projects have something that is needed.
pub fn run(projects: &[Samples]) -> Vec<Fit> {
    let fits = [
        judged("whole texts", fulltext::FEATURES, projects, |own| {
            &own.texts
        }),
        judged("keywords of domains", keywords::FEATURES, projects, |own| {
            &own.domains
        }),
        judged(
            "keywords of decisions",
            keywords::FEATURES,
            projects,
            |own| &own.decisions,
        ),
    ];
    fits.into_iter().flatten().collect()
}

fn judged<const N: usize>(
    model: &'static str,
    names: [&'static str; N],
    projects: &[Samples],
    part: fn(&Samples) -> &[Sample<N>],
) -> Option<Fit> {
    let projects = Vec::from_iter(projects.iter().map(part));
    let mut useful = projects
        .iter()
        .filter(|own| own.iter().any(|own| own.is_needed));
    useful.nth(1)?;
    let without = |left_out: usize| {
        let others = projects.iter().enumerate().filter(|own| own.0 != left_out);
        fit(&Vec::from_iter(others.flat_map(|(_, samples)| *samples)))
    };
    let scores = projects.par_iter().enumerate();
    let left_out: Vec<Score> = scores
        .map(|(place, own)| score(&without(place), *own))
        .collect();
    let sum = |count: fn(&Score) -> usize| left_out.iter().map(count).sum();
    let Model { weights, bias } = without(projects.len());
    Some(Fit {
        model,
        weights: names
            .into_iter()
            .zip(weights)
            .chain([("bias", bias)])
            .collect(),
        total: Score::new(
            sum(|own| own.hits),
            sum(|own| own.extra),
            sum(|own| own.missed),
        ),
        left_out,
    })
}

fn fit<const N: usize>(samples: &[&Sample<N>]) -> Model<N> {
    let mut model = Model {
        weights: [0.0; N],
        bias: -4.0,
    };
    for _ in 0..ROUNDS {
        let rows = samples
            .iter()
            .filter_map(|own| Some((own.best(&model)?, own.is_needed)));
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
fn regress<const N: usize>(rows: &[([f32; N], bool)], model: &mut Model<N>) {
    let mut odds: Vec<f32> = rows.iter().map(|row| model.log_odds(&row.0)).collect();
    for place in (0..SWEEPS).flat_map(|_| 0..=N) {
        let values = || {
            rows.iter()
                .map(|row| row.0.get(place).map_or(1.0, |own| *own))
        };
        let variance = values().map(|value| value * value).sum::<f32>() / rows.len().max(1) as f32;
        let (weight, penalty) = match model.weights.get_mut(place) {
            Some(weight) => (weight, PENALTY * variance * rows.len() as f32),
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

fn score<'a, const N: usize>(
    model: &Model<N>,
    samples: impl IntoIterator<Item = &'a Sample<N>>,
) -> Score {
    let mut counts = [[0; 2]; 2];
    for sample in samples {
        let is_sent = sample
            .best(model)
            .is_some_and(|best| model.log_odds(&best) >= 0.0);
        counts[usize::from(is_sent)][usize::from(sample.is_needed)] += 1;
    }
    let [[_, missed], [extra, hits]] = counts;
    Score::new(hits, extra, missed)
}

impl<const N: usize> Sample<N> {
    fn best(&self, model: &Model<N>) -> Option<[f32; N]> {
        let steps = self.steps.iter();
        let best = steps.max_by(|one, other| model.log_odds(one).total_cmp(&model.log_odds(other)));
        best.copied()
    }
}
