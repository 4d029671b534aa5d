//! Simulation-based calibration (Talts, Betancourt, Simpson, Vehtari and Gelman, 2018).
//!
//! If θ is drawn from the prior and a dataset from θ, then θ's rank in the posterior is uniform. That
//! is tried for each coordinate, and for the log-likelihood, which a sampler that ignores the data fails.
//!
//! A rank from m effective draws is noisy, which adds √5/m to the mean of the statistic for spread,
//! even for an exact sampler. Where that would show, two independent runs give the square its factors.

use super::search::all_modes;
use crate::inference::{
    Budget, InitialLaw, LogDensity, PosteriorSample, Route, normalised, sample,
};
use crate::language::{Instance, Posterior, matrix_of};
use crate::numerics::cancel::Cancel;
use crate::numerics::linear_grid;
use crate::numerics::moments::dot;
use crate::numerics::random::{Generator, Streams};
use rayon::prelude::*;
use std::ops::Range;

const ROWS: usize = 20;

/// Each model's name, and its statements.
const MODELS: [(&str, &str); 22] = [
    (
        "mirrored mixture",
        "param m ~ normal(0.5, 2); model y ~ mixture(0.5, normal(-m, 1), normal(m, 1))",
    ),
    (
        "two means",
        "param w ~ beta(2, 2); param m[2] ~ normal(0, 3); model y ~ mixture(w, normal(m[1], 1), normal(m[2], 1))",
    ),
    (
        "two means and a scale",
        "param w ~ beta(2, 2); param m[2] ~ normal(0, 3); param s ~ lognormal(0, 0.5); model y ~ mixture(w, normal(m[1], s), normal(m[2], s))",
    ),
    (
        "two rates",
        "param w ~ beta(1, 1); param r[2] ~ gamma(2, 0.3); model y ~ mixture(w, poisson(r[1]), poisson(r[2]))",
    ),
    (
        "logistic growth",
        "param k ~ lognormal(1, 0.5); param r ~ lognormal(0, 0.5); param c ~ normal(5, 2); input t ~ uniform(0, 10); model y ~ normal(k * inv_logit(r * (t - c)), 0.3)",
    ),
    (
        "Gompertz growth",
        "param k ~ lognormal(1, 0.5); param b ~ lognormal(1, 0.5); param r ~ lognormal(-1, 0.5); input t ~ uniform(0, 10); model y ~ normal(k * exp(-b * exp(-r * t)), 0.2)",
    ),
    (
        "two decays",
        "param a[2] ~ lognormal(0, 0.5); param r[2] ~ lognormal(-1, 1); input t ~ uniform(0, 8); model y ~ normal(dot(a, exp(-r * t)), 0.1)",
    ),
    (
        "Michaelis and Menten",
        "param v ~ lognormal(0, 1); param k ~ lognormal(0, 1.5); input x ~ uniform(0, 3); model y ~ normal(v * x / (k + x), 0.1)",
    ),
    (
        "Hill's dose curve",
        "param e ~ normal(0, 1); param c ~ normal(0, 1); param h ~ lognormal(0, 0.5); input x ~ uniform(-3, 3); model y ~ normal(e * inv_logit(h * (x - c)), 0.2)",
    ),
    (
        "lethal dose",
        "param c ~ normal(0, 2); param b ~ normal(0, 3); input x ~ uniform(-2, 2); model y ~ bernoulli_logit(b * (x - c))",
    ),
    (
        "change of slope",
        "param c ~ uniform(0, 10); param b ~ normal(0, 1); param a ~ normal(0, 1); input t ~ uniform(0, 10); model y ~ normal(a + b * max(t - c, 0), 0.5)",
    ),
    (
        "change of rate",
        "param c ~ uniform(0, 10); param a ~ normal(1, 0.5); param b ~ normal(0, 1); input t ~ uniform(0, 10); model y ~ poisson_log(a + b * tanh(10 * (t - c)))",
    ),
    (
        "Weibull survival",
        "param k ~ lognormal(0, 0.5); param a ~ normal(0, 1); param b ~ normal(0, 1); input x ~ normal(0, 1); model y ~ weibull(k, exp(a + b * x))",
    ),
    (
        "two hazards",
        "param w ~ beta(2, 2); param r[2] ~ lognormal(0, 1.5); model y ~ mixture(w, exponential(r[1]), exponential(r[2]))",
    ),
    (
        "product",
        "param a ~ normal(0, 1); param b ~ normal(0, 1); model y ~ normal(a * b, 0.3)",
    ),
    (
        "triple product",
        "param a[3] ~ normal(0, 1); model y ~ normal(a[1] * a[2] * a[3], 0.2)",
    ),
    (
        "ring",
        "param a[2] ~ normal(0, 1); model y ~ normal(dot(a, a), 0.3)",
    ),
    (
        "bump",
        "param h ~ normal(0, 1); param c ~ uniform(-3, 3); param s ~ lognormal(-1, 0.5); input x ~ uniform(-3, 3); model y ~ normal(h * exp(-(x - c)^2 / s^2), 0.4)",
    ),
    (
        "wave",
        "param w ~ uniform(0.5, 20); param a ~ normal(0, 1); input x ~ uniform(0, 10); model y ~ normal(a * sin(w * x), 0.5)",
    ),
    (
        "network",
        "param a[2] ~ normal(0, 1); param w[2] ~ normal(0, 1); param c[2] ~ normal(0, 1); input x ~ normal(0, 1); model y ~ normal(dot(a, tanh(w * x + c)), 0.5)",
    ),
    (
        "one edge",
        "param t ~ lognormal(0, 2); model y ~ uniform(0, t)",
    ),
    (
        "two edges",
        "param a ~ normal(0, 2); param w ~ lognormal(0, 1); model y ~ uniform(a, a + w)",
    ),
];

/// A posterior, from the model, the dataset's columns and its target.
type Sampler = fn(&Instance, &[Vec<f64>], &Posterior, &mut Generator) -> PosteriorSample;

fn fit_with<const DRAWS: usize>(
    instance: &Instance,
    columns: &[Vec<f64>],
    target: &Posterior,
    random: &mut Generator,
) -> PosteriorSample {
    let modes = all_modes(instance, target, columns, 1);
    sample(
        target,
        &modes.ends(),
        Budget::of_fit(DRAWS, &|_| {}),
        random,
    )
}

const AS_IN_FIT: Sampler = fit_with::<1_000>;
/// The fewest draws whose particles get every move that those of a default fit get.
const FULL_DRAWS: usize = 8_192;

/// As `run` treats a hard model, and with no mode to help.
const BY_PARTICLES: Sampler = |_, _, target, random| {
    sample(
        target,
        &[],
        Budget {
            route: Route::Particles,
            ..Budget::of_replicate(256)
        },
        random,
    )
};

struct Ranks {
    /// For each dataset, the share of the posterior below the truth in each coordinate and in h:
    /// by the first run and by the last.
    shares: Vec<Vec<[f64; 2]>>,
    failures: usize,
}

impl Ranks {
    /// The sampler is given the likelihood to this `power`, which is right only if it is 1.
    fn new(
        statements: &str,
        (datasets, runs): (Range<usize>, usize),
        sampler: Sampler,
        power: f64,
    ) -> Self {
        let program =
            crate::language::Program::parse("test.model", &statements.replace("; ", "\n")).unwrap();
        let instance = &program.instance(Default::default()).unwrap();
        let rank = |index: usize| {
            let mut streams = Streams::new(1, statements.len() as u64, index as u64);
            let truth = instance.prior.draws(1, &mut streams.data);
            let theta = Vec::from_iter(truth.row(0).iter().copied());
            let mut columns = instance.draw_inputs(ROWS, &mut streams.data);
            columns.push(
                instance
                    .model
                    .draw(&theta, &columns, ROWS, &mut streams.data),
            );
            let (data, cancel) = (instance.observe(&columns), Cancel::default());
            let target = instance.posterior(&data, power, &cancel);
            let run = |_| {
                let found = sampler(instance, &columns, &target, &mut streams.posterior);
                let (mut draws, weights) = (found.columns(), found.weights());
                draws.push(target.energies(matrix_of(&draws).as_ref()).losses);
                let truths = theta
                    .iter()
                    .copied()
                    .chain(target.energies(truth.as_ref()).losses);
                let below = |(values, truth): (&Vec<f64>, f64)| {
                    values
                        .iter()
                        .zip(&weights)
                        .filter(|pair| *pair.0 < truth)
                        .map(|pair| pair.1)
                        .sum::<f64>()
                };
                (
                    Vec::from_iter(draws.iter().zip(truths).map(below)),
                    found.converged,
                )
            };
            let (each, passes): (Vec<_>, Vec<bool>) = (0..runs).map(run).unzip();
            let pairs = each[0].iter().zip(&each[runs - 1]);
            (
                Vec::from_iter(pairs.map(|(&first, &last)| [first, last])),
                passes[0],
            )
        };
        let (shares, passes): (_, Vec<bool>) = datasets.into_par_iter().map(rank).unzip();
        Self {
            shares,
            failures: passes.iter().filter(|passed| !**passed).count(),
        }
    }

    /// For each statistic, the sums of the ranks' first two Legendre polynomials, which see a shift and
    /// a wrong spread. They are standard normal if the sampler is right.
    fn scores(&self) -> Vec<[f64; 2]> {
        let score = |j: usize| {
            let centred = || {
                self.shares
                    .iter()
                    .map(|shares| shares[j].map(|share| 2.0 * share - 1.0))
            };
            let shift: f64 = centred().map(|[u, _]| 3_f64.sqrt() * u).sum();
            let spread: f64 = centred()
                .map(|[u, v]| 5_f64.sqrt() * (1.5 * u * v - 0.5))
                .sum();
            [shift, spread].map(|sum| sum / (self.shares.len() as f64).sqrt())
        };
        (0..self.shares[0].len()).map(score).collect()
    }
}

/// The largest score of any model, or of all of them pooled in their first coordinate or in h; and
/// the share of the fits that failed their own checks.
fn calibrate((datasets, runs): (usize, usize), sampler: Sampler, power: f64) -> (f64, f64) {
    let largest = |ranks: &Ranks| {
        ranks
            .scores()
            .concat()
            .into_iter()
            .map(f64::abs)
            .fold(0.0, f64::max)
    };
    let mut pooled = Ranks {
        shares: Vec::new(),
        failures: 0,
    };
    let mut worst = 0.0_f64;
    for (name, statements) in MODELS {
        let ranks = Ranks::new(statements, (0..datasets, runs), sampler, power);
        println!(
            "| {name} | {:.1} | {} of {datasets} |",
            largest(&ranks),
            ranks.failures
        );
        let mut score = largest(&ranks);
        // Two runs of each dataset leave little noise but the datasets' own, which can be that odd. On
        // four times as many fresh ones a fault scores double.
        if score >= LIMIT && runs > 1 {
            let fresh = Ranks::new(statements, (datasets..5 * datasets, runs), sampler, power);
            score = largest(&fresh);
            println!(
                "| {name}, afresh | {score:.1} | {} of {} |",
                fresh.failures,
                4 * datasets
            );
        }
        worst = worst.max(score);
        pooled.shares.extend(
            ranks
                .shares
                .iter()
                .map(|shares| vec![shares[0], shares[shares.len() - 1]]),
        );
        pooled.failures += ranks.failures;
    }
    println!(
        "| all pooled | {:.1} | {} of {} |",
        largest(&pooled),
        pooled.failures,
        pooled.shares.len()
    );
    (
        worst.max(largest(&pooled)),
        pooled.failures as f64 / pooled.shares.len() as f64,
    )
}

/// The largest of about 170 standard normal scores passes this once in a hundred times.
const LIMIT: f64 = 4.0;

#[track_caller]
fn assert_calibrated(datasets: usize, runs: usize, sampler: Sampler) {
    let (worst, failed) = calibrate((datasets, runs), sampler, 1.0);
    assert!(worst < LIMIT && failed <= 0.01, "{worst} {failed}");
}

#[test]
fn the_truths_rank_is_uniform_among_particles() {
    assert_calibrated(16, 1, BY_PARTICLES);
}

#[test]
fn the_truths_rank_is_uniform_in_a_fit() {
    assert_calibrated(5, 1, AS_IN_FIT);
}

#[test]
fn calibration_catches_a_broken_sampler() {
    // As if the tempering had stopped halfway.
    assert!(calibrate((8, 1), BY_PARTICLES, 0.5).0 > LIMIT);
    // As if only one mode had been found.
    let one_mode: Sampler = |instance, columns, target, random| {
        let mut found = AS_IN_FIT(instance, columns, target, random);
        for part in &mut found.parts {
            let means = part.draws.draws.col_as_slice_mut(0);
            means.iter_mut().for_each(|mean| *mean = -mean.abs());
        }
        found
    };
    assert!(Ranks::new(MODELS[0].1, (0..48, 1), one_mode, 1.0).scores()[0][0] > LIMIT);
}

/// The posterior lies along the two branches of a·b = 1, and its means are by quadrature.
#[test]
fn particles_change_mode_and_their_standard_errors_are_not_too_small() {
    const SEEDS: u64 = 150;
    let text = "param a ~ normal(0.5, 1)\nparam b ~ normal(0, 1)\nmodel y ~ normal(a * b, 1)";
    let program = crate::language::Program::parse("test.model", text).unwrap();
    let instance = program.instance(Default::default()).unwrap();
    let (data, cancel) = (instance.observe(&[vec![1.0; ROWS]]), Cancel::default());
    let target = instance.posterior(&data, 1.0, &cancel);
    let axis = linear_grid(-7.0, 7.0, 401);
    let grid = faer::Mat::from_fn(401 * 401, 2, |s, j| axis[[s / 401, s % 401][j]]);
    let energies = target.energies(grid.as_ref());
    let masses = normalised(Vec::from_iter(
        (0..grid.nrows()).map(|s| -energies.total(s)),
    ))
    .0;
    let exact = dot(grid.col_as_slice(0), &masses);
    let error_and_score = |seed| {
        let budget = Budget::of_fit(FULL_DRAWS, &|_| {});
        let found = sample(
            &target,
            &[],
            budget,
            &mut Streams::new(seed, 0, 0).posterior,
        );
        let (mean, se) = found.mean_and_error(&found.columns()[0]);
        [mean - exact, (mean - exact) / se]
    };
    let runs: Vec<[f64; 2]> = (0..SEEDS).into_par_iter().map(error_and_score).collect();
    let rms = |k: usize| (runs.iter().map(|run| run[k].powi(2)).sum::<f64>() / SEEDS as f64).sqrt();
    // Chains that kept to their branches would give 0.05.
    assert!(rms(0) < 0.025, "{}", rms(0));
    assert!((0.5..1.0).contains(&rms(1)), "{}", rms(1));
}

#[test]
#[ignore = "the long run, which benches/calibration.py prints"]
fn long_calibration() {
    assert_calibrated(200, 1, fit_with::<FULL_DRAWS>);
    assert_calibrated(1_000, 2, BY_PARTICLES);
}
