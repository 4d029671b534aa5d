//! Exact values against sums over every sample, the reference table and large-n limits.

use super::{Finite, Histogram};
use crate::contract::Estimator::{self, Erm, Gibbs};
use crate::contract::Quantity::{self, FreeEnergy, KlPrior, Mi, MiLower, MiUpper, Risk, TrainRisk};
use crate::contract::pictures::Fitted;
use crate::contract::{Batch, Experiment, Model, Sampling, Setup, setup_of};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;
use crate::numerics::{assert_close, special::normal_cdf};
use std::f64::consts::{PI, TAU};

fn build(model: &dyn Model, estimator: Estimator, pairs: &str) -> Box<dyn Experiment> {
    model.build(&setup_of(model, estimator, pairs)).unwrap()
}

fn exact(experiment: &dyn Experiment, n: u64, quantity: Quantity) -> f64 {
    experiment.exact(n).finite(quantity).unwrap()
}

/// Averages over every sequence of `n` observations. An observation is its chance and the loss
/// that it gives each predictor.
fn enumerate(observations: &[(f64, Vec<f64>)], n: u32, lambda: f64) -> [(Quantity, f64); 5] {
    let size = observations[0].1.len();
    let risk = |j: usize| {
        observations
            .iter()
            .map(|(p, loss)| p * loss[j])
            .sum::<f64>()
    };
    let entropy = |law: &[f64]| {
        -law.iter()
            .filter(|&&p| p > 0.0)
            .map(|p| p * p.ln())
            .sum::<f64>()
    };
    let (mut average, mut train, mut spread, mut free) = (vec![0.0; size], 0.0, 0.0, 0.0);
    for code in 0..observations.len().pow(n) {
        let pick = |i| &observations[code / observations.len().pow(i) % observations.len()];
        let chance: f64 = (0..n).map(|i| pick(i).0).product();
        let mistakes: Vec<f64> = (0..size)
            .map(|j| (0..n).map(|i| pick(i).1[j]).sum())
            .collect();
        let total: f64 = mistakes.iter().map(|k| (-lambda * k).exp()).sum();
        let law: Vec<f64> = mistakes
            .iter()
            .map(|k| (-lambda * k).exp() / total)
            .collect();
        (0..size).for_each(|j| average[j] += chance * law[j]);
        train += chance * (0..size).map(|j| law[j] * mistakes[j]).sum::<f64>() / f64::from(n);
        spread += chance * entropy(&law);
        free -= chance * (total / size as f64).ln();
    }
    [
        (Risk, (0..size).map(|j| average[j] * risk(j)).sum()),
        (TrainRisk, train),
        (KlPrior, (size as f64).ln() - spread),
        (FreeEnergy, free),
        (Mi, entropy(&average) - spread),
    ]
}

/// Estimators with the λ that stands for each in `enumerate`.
const RULES: [(Estimator, f64); 4] = [(Erm, 100.0), (Gibbs, 0.05), (Gibbs, 1.0), (Gibbs, 7.0)];

fn gibbs_setting(lambda: f64) -> String {
    format!("inverse_temp={}", lambda.min(50.0))
}

#[test]
fn finite_matches_the_reference_table() {
    let table = include_str!("../../../tests/reference/values.csv");
    let rows: Vec<Vec<&str>> = table
        .lines()
        .map(|line| line.split(',').collect())
        .collect();
    let primitive = |row: &&Vec<&str>| ["risk", "train_risk", "mi"].contains(&row[4]);
    let rows: Vec<_> = rows
        .iter()
        .filter(|row| row[0] == "finite")
        .filter(primitive)
        .collect();
    assert_eq!(rows.len(), 6);
    for row in rows {
        let (n, quantity) = (row[3].parse().unwrap(), row[4].parse::<Quantity>().unwrap());
        let value = exact(&*build(&Finite, Erm, row[2]), n, quantity);
        assert_close(value, row[5].parse().unwrap(), 1e-8);
    }
}

#[test]
fn finite_matches_a_sum_over_every_sample() {
    for (best, spread) in [(0.2, 0.5), (0.0, 1.0), (0.7, 0.0)] {
        let observation = |code: usize| {
            let losses: Vec<f64> = (0..3).map(|j| (code >> j & 1) as f64).collect();
            let risk = |j: usize| best + spread * j as f64 / 2.0;
            (
                (0..3).map(|j| (1.0 - losses[j] - risk(j)).abs()).product(),
                losses,
            )
        };
        let observations: Vec<_> = (0..8).map(observation).collect();
        for (estimator, lambda) in RULES {
            let pairs = format!(
                "predictors=3 best_risk={best} spread={spread} {}",
                gibbs_setting(lambda)
            );
            let values = build(&Finite, estimator, &pairs).exact(4);
            for (quantity, expected) in enumerate(&observations, 4, lambda) {
                if quantity != FreeEnergy || estimator == Gibbs {
                    let value = values.finite(quantity).unwrap();
                    assert!(
                        (value - expected).abs() < 1e-11,
                        "{pairs} {quantity:?}: {value}"
                    );
                }
            }
        }
    }
}

#[test]
fn two_predictors_reach_their_normal_limits_at_the_largest_n() {
    let n = 1_000_000_000;
    let sd = (0.5 / n as f64).sqrt();
    let equal = build(&Finite, Erm, "predictors=2");
    assert_close(0.5 - exact(&*equal, n, TrainRisk), sd / TAU.sqrt(), 1e-8);
    let tie = 1.0 / (PI * n as f64).sqrt();
    assert_close(exact(&*equal, n, Mi), (1.0 - tie) * 2f64.ln(), 1e-10);

    let apart = build(&Finite, Erm, &format!("predictors=2 spread={sd}"));
    assert_close(exact(&*apart, n, Risk) - 0.5, sd * normal_cdf(-1.0), 1e-8);
}

#[test]
fn gibbs_on_two_predictors_matches_a_normal_integral_at_the_largest_n() {
    for lambda in [0.001, 0.03, 1.0] {
        let variance: f64 = 0.5e9;
        let entropy = |lead: i32| {
            let x = (lambda * f64::from(lead)).abs();
            let density =
                (-0.5 * f64::from(lead).powi(2) / variance).exp() / (TAU * variance).sqrt();
            density * ((-x).exp().ln_1p() + x / (1.0 + x.exp()))
        };
        let expected = 2f64.ln() - (-50_000..=50_000).map(entropy).sum::<f64>();
        let class = build(
            &Finite,
            Gibbs,
            &format!("predictors=2 inverse_temp={lambda}"),
        );
        assert_close(exact(&*class, 1_000_000_000, KlPrior), expected, 1e-9);
    }
}

#[test]
fn a_clear_winner_reveals_nothing() {
    let values = build(&Finite, Erm, "best_risk=0.1 spread=0.3").exact(1_000_000);
    let found = [Mi, Risk, TrainRisk].map(|quantity| values.finite(quantity));
    assert_eq!(found, [Some(0.0), Some(0.1), Some(0.1)]);
}

#[test]
fn a_perfect_fit_has_no_negative_training_risk() {
    assert_eq!(
        exact(
            &*build(&Finite, Gibbs, "predictors=110 best_risk=0"),
            1000,
            TrainRisk
        ),
        0.0
    );
    assert!((0.0..1e-14).contains(&exact(&*build(&Histogram, Erm, "bins=293"), 1, TrainRisk)));
}

#[test]
fn impossible_classes_are_refused_with_the_limit() {
    for (name, value, limit) in [
        ("best_risk", "0.9", "at most 1"),
        ("predictors", "129", "128"),
    ] {
        let mut setup = Setup::new(Finite.parameters(), Erm);
        setup.set("spread", "0.2").unwrap();
        setup.set(name, value).unwrap();
        assert!(
            Finite
                .validate(&setup)
                .unwrap_err()
                .to_string()
                .contains(limit)
        );
    }
}

#[test]
fn histogram_matches_a_sum_over_every_sample_and_brackets_its_information() {
    for bins in [1, 3] {
        let observation = |code: usize| {
            let (bin, label) = (code / 2, code % 2);
            let x = |i: u32| (bin as f64 + (f64::from(i) + 0.5) / 1e5) / bins as f64;
            let swing = (0..100_000)
                .map(|i| (TAU * 1.5 * x(i).sqrt()).cos())
                .sum::<f64>()
                / 1e5;
            let chance = 0.5 + 0.4 * swing * (2.0 * label as f64 - 1.0);
            let losses = (0..1 << bins).map(|labels| f64::from(labels >> bin & 1 != label));
            (chance / bins as f64, losses.collect())
        };
        let observations: Vec<_> = (0..2 * bins).map(observation).collect();
        for (estimator, lambda) in RULES {
            let pairs = format!("bins={bins} waves=1.5 {}", gibbs_setting(lambda));
            let experiment = build(&Histogram, estimator, &pairs);
            let [others @ .., (_, mi)] = enumerate(&observations, 5, lambda);
            for (quantity, expected) in others {
                if quantity != FreeEnergy || estimator == Gibbs {
                    assert_close(exact(&*experiment, 5, quantity), expected, 1e-7);
                }
            }
            let cancel = Cancel::default();
            let sampler = experiment.sampler(Sampling {
                n: 5,
                seed: 1,
                replicates: 1000,
                cancel: &cancel,
            });
            let mut batch = Batch::new(&[MiLower], &cancel);
            let lower = batch
                .simulate(&*sampler, Streams::new(1, 5, 0), 4000)
                .mean(0);
            let upper = exact(&*experiment, 5, MiUpper);
            // The contrast loses about 1/16. Fixing several counts loses up to signal² more.
            let floor = if bins == 1 { 0.85 } else { 0.85 * (1.0 - 0.64) };
            assert!(
                floor * mi < lower && lower < mi,
                "{pairs}: {lower} against {mi}"
            );
            assert!(
                mi < upper + 1e-8 && upper < 1.01 * mi,
                "{pairs}: {upper} against {mi}"
            );
        }
    }
}

#[test]
fn one_balanced_bin_overfits_by_the_mean_of_a_random_walk() {
    let (n, bin) = (1_000_000_000, build(&Histogram, Erm, "bins=1"));
    assert_close(
        0.5 - exact(&*bin, n, TrainRisk),
        1.0 / (TAU * n as f64).sqrt(),
        1e-8,
    );
}

#[test]
fn gibbs_on_one_balanced_bin_matches_a_normal_integral() {
    let (n, lambda) = (1_000_001, 0.002);
    let log_cosh = |step: i32| {
        let z = f64::from(step) / 100.0;
        (-0.5 * z * z).exp() / TAU.sqrt() * (0.5 * lambda * (n as f64).sqrt() * z).cosh().ln()
            / 100.0
    };
    let bin = build(&Histogram, Gibbs, &format!("bins=1 inverse_temp={lambda}"));
    let log_evidence = 0.5 * lambda * n as f64 - exact(&*bin, n, FreeEnergy);
    assert_close(log_evidence, (-1000..=1000).map(log_cosh).sum(), 1e-6);
}

#[test]
fn more_bins_lower_the_training_risk_while_the_risk_turns_up() {
    let at = |power: u32| build(&Histogram, Erm, &format!("bins={}", 1 << power)).exact(300);
    let curve = |q| -> Vec<f64> { (0..=10).map(|power| at(power).finite(q).unwrap()).collect() };
    assert!(curve(TrainRisk).is_sorted_by(|a, b| a > b));
    let risk = curve(Risk);
    let best = (0..risk.len())
        .min_by(|&a, &b| risk[a].total_cmp(&risk[b]))
        .unwrap();
    assert!(
        risk[..=best].is_sorted_by(|a, b| a > b) && risk[best..].is_sorted(),
        "{risk:?}"
    );
    assert!(risk[0].min(risk[10]) > risk[best] + 0.1);
}

#[test]
fn pictured_laws_pile_up_into_the_average() {
    let cases = [
        (&Finite as &dyn Model, "predictors=5 spread=0.3"),
        (&Histogram, "bins=5"),
    ];
    for (model, pairs) in cases {
        let (experiment, cancel) = (build(model, Gibbs, pairs), Cancel::default());
        let sampling = Sampling {
            n: 20,
            seed: 1,
            replicates: 1000,
            cancel: &cancel,
        };
        let marginal = experiment
            .pictures()
            .unwrap()
            .marginal(sampling, 0.0)
            .unwrap();
        let (mut streams, mut gaps) = (Streams::new(1, 20, 0), marginal.average.unwrap());
        for _ in 0..10_000 {
            let Fitted::Law(law) = (marginal.draw)(&mut streams) else {
                panic!("no law")
            };
            gaps.iter_mut()
                .zip(law)
                .for_each(|(gap, height)| *gap -= height / 1e4);
        }
        // A height in [0, 1] has a standard error of at most 0.005 here.
        assert!(gaps.iter().all(|gap| gap.abs() < 0.02), "{gaps:?}");
    }
}
