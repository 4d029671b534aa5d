use super::sample::Counts;
use super::*;
use crate::Scenario;
use crate::contract::setup_of;
use crate::inference::{self, Family, optimise};
use crate::numerics::cancel::Cancel;
use crate::numerics::special::{log_sum_exp, normal_density};
use crate::numerics::{assert_close, linear_grid};
use crate::theory::Point;
use Quantity::*;

fn model(pairs: &str) -> Logistic {
    Logistic::new(&setup_of(&LogisticModel, Estimator::Tempered, pairs)).unwrap()
}

fn simulate(estimator: Estimator, pairs: &str, n: u64, replicates: u64) -> Point {
    let mut scenario = Scenario::new(&LogisticModel);
    scenario.setup = setup_of(&LogisticModel, estimator, pairs);
    scenario.set_replicates(replicates).unwrap();
    scenario.evaluate(n).unwrap()
}

#[track_caller]
fn assert_agrees(point: &Point, quantity: Quantity, expected: f64) {
    let found = point.simulated(quantity).unwrap();
    assert!(
        (found.value - expected).abs() < 4.0 * found.se,
        "{quantity:?} {found:?} {expected}"
    );
}

fn chance(eta: f64) -> f64 {
    1.0 / (1.0 + (-eta).exp())
}

#[test]
fn the_synthetic_design_has_exactly_its_correlation() {
    let design = synthetic_design(30, 4, -0.7);
    let expected = Mat::from_fn(4, 4, |i, j| 30.0 * (-0.7_f64).powi(i.abs_diff(j) as i32));
    assert!((design.transpose() * &design - expected).norm_max() < 1e-11);
}

#[test]
fn the_tallies_are_multinomial_by_single_draws_and_by_rounds() {
    const SAMPLES: usize = 20_000;
    let population = model("d=1 rows=3 theta0=3").population;
    let cell = |k: usize| chance([-3.0, 3.0][k % 2] * population.design[(k / 2, 0)]) / 3.0;
    let random = &mut Streams::new(1, 0, 0).data;
    for n in [50, 100, 5_000, 1_000_000_000] {
        let (mut deviations, mut pearson) = ([0.0; 6], 0.0);
        for _ in 0..SAMPLES {
            let tallies = population.tallies(n, random).concat();
            assert_eq!(tallies.iter().sum::<u64>(), n);
            for (k, tally) in tallies.into_iter().enumerate() {
                let deviation = (tally as f64 - n as f64 * cell(k)) / (n as f64 * cell(k)).sqrt();
                deviations[k] += deviation / (SAMPLES as f64).sqrt();
                pearson += deviation * deviation / SAMPLES as f64;
            }
        }
        assert!(
            deviations.iter().all(|z| z.abs() < 4.0),
            "{n} {deviations:?}"
        );
        // Pearson's statistic for six cells has this variance, and a mean of 5.
        let variance = 10.0 + ((0..6).map(|k| 1.0 / cell(k)).sum::<f64>() - 46.0) / n as f64;
        assert!(
            (pearson - 5.0).abs() < 4.0 * (variance / SAMPLES as f64).sqrt(),
            "{n} {pearson}"
        );
    }
}

/// The posterior of one coefficient is integrated on a grid, for samples that get few draws.
#[test]
fn few_draws_around_a_rough_guide_give_the_posterior_of_a_large_sample() {
    let (model, never) = (model("d=1 theta0=5 prior_var=25"), &Cancel::default());
    let streams = &mut Streams::new(1, 0, 0);
    for n in [1_000, 3_000, 100_000] {
        let (mut error_ratio, mut divergence_gap, mut draws) = (0.0, 0.0, 0);
        for _ in 0..200 {
            let sample = model.draw(n, &mut streams.data);
            let fit = model.fit(&sample, never, &mut streams.posterior);
            let (mean, sd) = (fit.guide.mean[0], fit.guide.sd(0));
            let grid = linear_grid(mean - 10.0 * sd, mean + 10.0 * sd, 81);
            let losses = sample
                .target(&[0.04], never)
                .losses(Mat::from_fn(81, 1, |s, _| grid[s]).as_ref());
            let log_mass =
                |s: usize| (0.25 * sd * normal_density(grid[s], 0.0, 25.0)).ln() - losses[s];
            let log_evidence = log_sum_exp(&Vec::from_iter((0..81).map(log_mass)));
            let average = |f: &dyn Fn(usize) -> f64| {
                (0..81)
                    .map(|s| (log_mass(s) - log_evidence).exp() * f(s))
                    .sum::<f64>()
            };
            error_ratio += fit.summary.squared_error(&model.population.truth)
                / average(&|s| (grid[s] - 5.0).powi(2))
                / 200.0;
            divergence_gap += (fit.summary.divergence_from(&model.prior())
                + log_evidence
                + average(&|s| losses[s]))
                / 200.0;
            draws += fit.weighted.unwrap().weights.len();
        }
        assert!(
            draws < 200 * inference::EstimatedLaw::WEIGHTED_DRAWS,
            "{n} {draws}"
        );
        assert_close(error_ratio, 1.0, 0.005);
        assert!(divergence_gap.abs() < 0.002, "{n} {divergence_gap}");
    }
}

#[test]
fn the_divergences_match_their_definitions_at_every_order() {
    let population = model("d=2").population;
    let losses = |theta: [f64; 2], order| {
        population.losses(faer::mat![[theta[0], theta[1]]].as_ref(), order)
    };
    let (etas, true_etas) = (
        &population.design * faer::col![3.0, -1.0],
        &population.design * &population.truth,
    );
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        let both =
            |i: usize| [1.0, -1.0].map(|y| term(chance(y * etas[i]), chance(y * true_etas[i])));
        (0..40).flat_map(both).sum::<f64>() / 40.0
    };
    for a in [0.1, 0.5, 0.9] {
        let found = losses([3.0, -1.0], a);
        assert_close(
            found.renyi,
            sum(&|p, q| p.powf(a) * q.powf(1.0 - a)).ln() / (a - 1.0),
            1e-12,
        );
        assert_close(found.hellinger2, 1.0 - sum(&|p, q| (p * q).sqrt()), 1e-12);
    }
    let kl = sum(&|p, q| q * (q / p).ln());
    assert_close(losses([3.0, -1.0], 0.5).kl, kl, 1e-12);
    assert_close(losses([3.0, -1.0], 1e-12).renyi, 1e-12 * kl, 1e-9);
    assert_close(
        losses([3.0, -1.0], 1.0 - 1e-12).renyi,
        sum(&|p, q| p * (p / q).ln()),
        1e-9,
    );
    let nearby = losses([population.truth[0] + 1e-5, population.truth[1]], 0.5);
    assert_close(nearby.kl, 0.5e-10 * population.fisher()[(0, 0)], 1e-4);
}

/// Far out, P_θ is certain of each response, and only the true chance of that response counts.
#[test]
fn the_renyi_divergence_levels_off_where_chances_underflow() {
    let population = model("d=1").population;
    let far = Population::new(population.design.clone(), faer::col![1e9]);
    for a in [0.1, 0.5, 0.83] {
        let limit = |power: f64| {
            let terms = population
                .design
                .col(0)
                .iter()
                .map(|x| chance(x.abs()).powf(power));
            (terms.sum::<f64>() / 20.0).ln() / (a - 1.0)
        };
        assert_close(
            population.losses(faer::mat![[1e9]].as_ref(), a).renyi,
            limit(1.0 - a),
            1e-12,
        );
        assert_close(
            far.losses(faer::mat![[1.0]].as_ref(), a).renyi,
            limit(a),
            1e-12,
        );
    }
}

/// One coefficient, two rows and six observations: every sample can be listed, and every
/// posterior integrated on a grid.
#[test]
fn simulation_matches_a_listing_of_every_sample() {
    const SETTINGS: &str = "d=1 rows=2 prior_var=9 alpha=0.8";
    let x = model(SETTINGS).population.design;
    let cell = |k: usize, theta: f64| 0.5 * chance([1.0, -1.0][k % 2] * x[(k / 2, 0)] * theta);
    let mut chances = std::collections::BTreeMap::new();
    for sequence in 0..1_usize << 12 {
        let (mut counts, mut chance) = ([0; 4], 1.0);
        for k in (0..6).map(|i| sequence >> (2 * i) & 3) {
            counts[k] += 1;
            chance *= cell(k, 1.0);
        }
        *chances.entry(counts).or_insert(0.0) += chance;
    }
    let (grid, step) = (linear_grid(-20.0, 20.0, 801), 0.05);
    let (mut average, mut sums) = (vec![0.0; grid.len()], [0.0; 5]);
    for (counts, chance) in chances {
        let term = |k: usize, theta| f64::from(counts[k]) * (cell(k, 1.0) / cell(k, theta)).ln();
        let llr = |theta: f64| (0..4).map(|k| term(k, theta)).sum::<f64>() / 6.0;
        let mass = |theta: f64| step * normal_density(theta, 0.0, 9.0) * (-4.8 * llr(theta)).exp();
        let evidence: f64 = grid.iter().map(|&theta| mass(theta)).sum();
        for (&theta, average) in grid.iter().zip(&mut average) {
            let mass = mass(theta) / evidence;
            let kl = (0..4)
                .map(|k| cell(k, 1.0) * (cell(k, 1.0) / cell(k, theta)).ln())
                .sum();
            let values = [
                (theta - 1.0).powi(2),
                kl,
                llr(theta),
                -evidence.ln(),
                mass.ln(),
            ];
            sums.iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += chance * mass * value);
            *average += chance * mass;
        }
    }
    let point = simulate(Estimator::Tempered, SETTINGS, 6, 3000);
    for (quantity, expected) in [SqError, Kl, Llr, FreeEnergy].into_iter().zip(sums) {
        assert_agrees(&point, quantity, expected);
    }
    let mi = sums[4] - average.iter().map(|mass| mass * mass.ln()).sum::<f64>();
    let [lower, upper] = [MiLower, MiUpper].map(|quantity| point.simulated(quantity).unwrap());
    assert!(lower.value - 4.0 * lower.se < mi && mi < upper.value + 4.0 * upper.se);
    assert!(
        lower.value > 0.5 * mi && upper.value < 1.5 * mi,
        "{lower:?} {mi} {upper:?}"
    );
}

#[test]
fn large_samples_reach_the_regular_limits() {
    for &estimator in Estimator::POSTERIORS {
        let point = simulate(estimator, "d=3 corr=0.8", 1_000_000_000, 400);
        assert_agrees(&point, Kl, 1.5e-9 * 3.0);
        assert_agrees(&point, Llr, 1.5e-9);
        let limit = point.exact(MiLimit).and_then(Value::finite).unwrap();
        assert_agrees(&point, MiUpper, limit);
        assert_agrees(&point, MiLower, limit);
        assert_eq!(point.unconverged(), 0);
    }
}

#[test]
fn the_mle_is_averaged_over_the_samples_that_have_one() {
    let large = simulate(Estimator::Mle, "d=3", 1_000_000, 400);
    assert!(matches!(large.exact(Kl), Some(Value::Infinite(_))));
    assert_agrees(&large, KlUnseparated, 1.5e-6);
    // With θ₀ = 0 the labels are coin tosses, and half of all samples of 2d are separated.
    assert_agrees(
        &simulate(Estimator::Mle, "d=4 theta0=0 rows=2000", 8, 800),
        SeparatedShare,
        0.5,
    );
}

fn separated_sample() -> Sample {
    let design = faer::mat![[-2.0, 1.0], [-1.0, 1.0], [1.0, 1.0], [2.0, 1.0]];
    Sample {
        design,
        counts: [0.0, 0.0, 1.0, 1.0]
            .map(|y| Counts {
                ones: y,
                zeros: 1.0 - y,
            })
            .into(),
    }
}

#[test]
fn a_separated_sample_has_a_finite_posterior_which_smc_finds() {
    let (sample, cancel) = (separated_sample(), Cancel::default());
    assert!(sample.mle(&cancel).is_none());
    let target = sample.target(&[1e-4; 2], &cancel);
    let axis = linear_grid(-500.0, 500.0, 801);
    let grid = Mat::from_fn(801 * 801, 2, |s, j| {
        axis[if j == 0 { s / 801 } else { s % 801 }]
    });
    let energies = target
        .losses(grid.as_ref())
        .into_iter()
        .zip(target.penalties(grid.as_ref()));
    let logs: Vec<f64> = energies.map(|(loss, penalty)| -loss - penalty).collect();
    let total = log_sum_exp(&logs);
    let slope: f64 = logs
        .iter()
        .zip(grid.col(0).iter())
        .map(|(l, x)| (l - total).exp() * x)
        .sum();

    let guide = optimise(&target, Family::FullRank);
    let found =
        inference::sample_log_concave(&target, &guide, 4000, &mut Streams::new(1, 0, 0).posterior);
    assert!(
        matches!(found.method, inference::Method::Sequential { .. })
            && found.converged
            && guide.converged
    );
    let log_evidence = total + (1.25_f64.powi(2) * 1e-4 / std::f64::consts::TAU).ln();
    assert!(
        (found.log_evidence - log_evidence).abs() < 0.05,
        "{}",
        found.log_evidence
    );
    assert_close(found.summary.mean[0], slope, 0.04);
}

#[test]
fn a_wide_posterior_of_independent_skewed_coordinates_matches_their_integrals() {
    const SIZE: usize = 48;
    const SEEDS: usize = 100;
    let (precisions, cancel) = ([1.0 / 16.0; SIZE], Cancel::default());
    let sample = Sample {
        design: Mat::identity(SIZE, SIZE),
        counts: vec![
            Counts {
                ones: 1.0,
                zeros: 0.0
            };
            SIZE
        ],
    };
    let target = sample.target(&precisions, &cancel);
    let guide = inference::Guide::best(target);
    let mut columns = vec![0.0; 3 * SEEDS];
    for seed in 0..SEEDS {
        let random = &mut Streams::new(seed as u64, 0, 0).posterior;
        let found = inference::sample_replicate(target, &guide, f64::INFINITY, random);
        assert!(matches!(found.method, inference::Method::Sequential { .. }));
        columns[seed] = found.summary.mean.sum();
        columns[SEEDS + seed] = found.summary.squared_error(&faer::Col::zeros(SIZE));
        columns[2 * SEEDS + seed] = found.log_evidence;
    }
    // By symmetry each coordinate has the evidence ½, and the prior's second moment.
    let grid = linear_grid(-40.0, 40.0, 801).into_iter();
    let mean: f64 = grid
        .map(|x| 0.2 * x * chance(x) * normal_density(x, 0.0, 16.0))
        .sum();
    let moments = crate::numerics::moments::Moments::of_columns(&mut columns, SEEDS);
    for (k, each) in [mean, 16.0, 0.5_f64.ln()].into_iter().enumerate() {
        let (found, se) = (moments.mean(k), moments.covariance_of_means(k, k).sqrt());
        let expected = SIZE as f64 * each;
        assert!(
            (found - expected).abs() < 4.0 * se,
            "{found} ± {se}, not {expected}"
        );
    }
}

#[test]
fn mirrored_draws_have_the_losses_of_any_draws() {
    let (model, random) = (model("d=7"), &mut Streams::new(1, 0, 0).data);
    let (sample, cancel) = (model.draw(500, random), Cancel::default());
    let target = sample.target(&model.prior_precisions, &cancel);
    let law = optimise(&target, Family::FullRank).law;
    for count in [1, 32, 301] {
        let draws = law.draws(count, random);
        let mirrored = target.mirrored_losses(&law.mean, draws.as_ref());
        assert_eq!(mirrored.len(), count);
        for (found, expected) in mirrored.into_iter().zip(target.losses(draws.as_ref())) {
            assert_close(found, expected, 1e-12);
        }
    }
}

#[test]
fn a_posterior_too_sharp_to_sample_ends_and_is_counted_as_unconverged() {
    let point = simulate(Estimator::Tempered, "d=20 prior_var=1e6", 40, 2);
    assert_eq!(point.unconverged(), 2);
    let mut simulated = point
        .audit()
        .into_iter()
        .filter(|finding| finding.is_simulated());
    assert!(
        simulated
            .next()
            .unwrap()
            .note
            .contains("2 replicates did not converge")
    );
}

/// At the optimum, Stein's identities make the average gradient of the energy zero, and its
/// covariance with each coordinate 1. The Laplace approximation is far from both.
#[test]
fn the_variational_fits_are_stationary() {
    let (sample, cancel) = (separated_sample(), Cancel::default());
    let target = sample.target(&[0.1; 2], &cancel);
    let departure = |family| {
        let law = optimise(&target, family).law;
        let draws = law.draws(100_000, &mut Streams::new(1, 0, 0).posterior);
        let gradients = target.losses_and_gradients(draws.as_ref()).1 + 0.1 * &draws;
        let errors = (0..2).flat_map(|j| {
            let mean = gradients.col(j).sum() / 1e5;
            [
                mean,
                gradients.col(j).transpose() * draws.col(j) / 1e5 - mean * law.mean[j] - 1.0,
            ]
        });
        errors.fold(0.0, |worst, error| error.abs().max(worst))
    };
    assert!(departure(Family::MeanField) < 0.03 && departure(Family::FullRank) < 0.03);
    assert!(departure(Family::Mode) > 0.3);
}

#[test]
fn the_pictures_agree_with_each_other() {
    let (model, cancel) = (model(""), Cancel::default());
    let sampling = Sampling {
        n: 200,
        seed: 1,
        replicates: 1000,
        cancel: &cancel,
    };
    let marginal = model.marginal(sampling, 0.0).unwrap();
    let crate::contract::pictures::Fitted::Law(heights) =
        (marginal.draw)(&mut Streams::new(1, 200, 0))
    else {
        panic!("a posterior is a law");
    };
    let step = marginal.grid[1] - marginal.grid[0];
    assert_close(step * heights.iter().sum::<f64>(), 1.0, 0.02);
    let mean: f64 = marginal
        .grid
        .iter()
        .zip(heights)
        .map(|(x, height)| step * x * height)
        .sum();
    let ellipses = model
        .plane(sampling, &mut Streams::new(1, 200, 0))
        .unwrap()
        .ellipses;
    assert!((mean - ellipses[0].mean[0]).abs() < 0.02);
    assert!(ellipses[1].variances[0] < ellipses[2].variances[0] && ellipses[1].covariance == 0.0);
    let section = model.section().unwrap();
    let near = (section.at)(section.truth + 1e-3, 0.5);
    assert_close(near.reverse_kl, 0.5e-6 * section.fisher.unwrap(), 1e-3);
}

/// The middle of a grid over the section misses θ₀ by a rounding error, where the ratio is noise.
#[test]
fn the_ratio_of_the_divergences_has_no_spike_at_the_truth() {
    let model = model("d=2 alpha=0.3");
    let section = model.section().unwrap();
    let grid = linear_grid(section.range.0, section.range.1, 201);
    for at in [grid[99], grid[101]] {
        assert_close(section.ratio(at, 0.3).unwrap(), 1.0 / 0.3, 0.01);
    }
    for at in [grid[100], section.truth.next_up(), section.truth + 1e-9] {
        assert_eq!(section.ratio(at, 0.3), None);
    }
}

#[test]
fn large_samples_give_the_regular_coverage_quantiles_and_posterior_mean() {
    let point = simulate(Estimator::Tempered, "d=1 alpha=1", 1_000_000, 600);
    assert_agrees(&point, Coverage, 0.95);
    // D_½ at a draw is (1 + 1/α)·χ²/(4n), and the median of χ² is 0.4549.
    assert_agrees(&point, LossQ50, 0.5e-6 * 0.454_936);
    assert_eq!(point.simulated(Exceedance).unwrap().value, 0.0);
    let mean = simulate(Estimator::PosteriorMean, "d=3", 1_000_000, 300);
    assert_agrees(&mean, Kl, 1.5e-6);
    assert_agrees(&mean, Llr, -1.5e-6);
}
