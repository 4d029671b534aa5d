//! Bounded losses, with every predictor listed and scored on every observation.

use super::{Estimate, Example, Oracle, Replicate, average, centres, gibbs, kl, normalised};
use crate::subject::Subject;
use mib_tui::Quantity::{FreeEnergy, KlPrior, Risk, TrainRisk};
use mib_tui::{Estimator, Generator};
use rand::RngExt;
use std::f64::consts::TAU;

pub const EXAMPLES: &[Example] = &[
    Example {
        model: "finite",
        settings: "predictors=6 best_risk=0.3 spread=0.25 inverse_temp=0.7",
        n: 12,
        oracle: finite,
    },
    Example {
        model: "histogram",
        settings: "bins=4 signal=0.9 waves=1.5 inverse_temp=0.7",
        n: 14,
        oracle: histogram,
    },
];

fn finite(case: &Subject) -> Oracle {
    let last = case.get("predictors") - 1.0;
    let risk = |j: u32| case.get("best_risk") + case.get("spread") * f64::from(j) / last;
    let risks: Vec<f64> = (0..=last as u32).map(risk).collect();
    choose(case, risks.clone(), move |random| {
        risks.iter().map(|&r| random.random_bool(r)).collect()
    })
}

/// Bit b of a predictor's number is its label for bin b.
fn histogram(case: &Subject) -> Oracle {
    let (bins, signal, waves) = (case.get("bins"), case.get("signal"), case.get("waves"));
    let chance_of_one = move |x: f64| 0.5 + 0.5 * signal * (TAU * waves * x.sqrt()).cos();
    let says_one = move |predictor: u32, x: f64| predictor >> (x * bins) as u32 & 1 == 1;
    let (predictors, xs) = (0..1 << bins as u32, centres(0.0, 1.0, 1000 * bins as usize));
    let risk = |predictor| {
        let error = |&x: &f64| (f64::from(says_one(predictor, x)) - chance_of_one(x)).abs();
        xs.iter().map(error).sum::<f64>() / xs.len() as f64
    };
    choose(
        case,
        predictors.clone().map(risk).collect(),
        move |random| {
            let x = random.random();
            let y = random.random_bool(chance_of_one(x));
            predictors
                .clone()
                .map(|predictor| says_one(predictor, x) != y)
                .collect()
        },
    )
}

/// `errs` draws one observation, and says which predictors get it wrong.
fn choose(
    case: &Subject,
    risks: Vec<f64>,
    errs: impl Fn(&mut Generator) -> Vec<bool> + 'static,
) -> Oracle {
    let (case, prior) = (case.clone(), vec![1.0 / risks.len() as f64; risks.len()]);
    Box::new(move |random| {
        let mut mistakes = vec![0.0; risks.len()];
        for _ in 0..case.n {
            mistakes
                .iter_mut()
                .zip(errs(random))
                .for_each(|(sum, erred)| *sum += f64::from(erred));
        }
        let fewest = mistakes.iter().copied().fold(f64::INFINITY, f64::min);
        let (law, mut values) = match case.estimator {
            Estimator::Erm => (
                normalised(mistakes.iter().map(|&k| f64::from(k == fewest))).0,
                vec![],
            ),
            Estimator::Gibbs => {
                let (law, free_energy) = gibbs(&prior, &mistakes, case.get("inverse_temp"));
                (law, vec![(FreeEnergy, free_energy)])
            }
            _ => panic!("{case} has no oracle"),
        };
        values.extend([
            (Risk, average(&law, &risks)),
            (TrainRisk, average(&law, &mistakes) / case.n as f64),
            (KlPrior, kl(&law, &prior)),
        ]);
        Replicate {
            values,
            estimate: Estimate::Law(law),
            dataset: super::Dataset::default(),
        }
    })
}
