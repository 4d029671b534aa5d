use super::bootstrap::Bootstrap;
use super::search::Work;
use super::*;
use crate::contract::fitting::{FitSettings, Monitor, RowModel};
use crate::contract::{Dataset, Estimator, Model, Setup};
use crate::fit::leave_one_out::row_scores;
use crate::fit::{fit, row_model};
use crate::inference::{self, Family, normals};
use crate::models::regression::linear::LinearModel;
use crate::models::regression::logistic::{LogisticModel, Sample};
use crate::numerics::assert_close;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;
use crate::numerics::special::{log_sum_exp, normal_density};
use faer::Mat;

/// One predictor x and an intercept. The response is a function of x and a standard normal.
fn table(rows: usize, seed: u64, response: impl Fn(f64, f64) -> f64) -> Dataset {
    let draws = normals(rows, 2, &mut Streams::new(seed, 0, 0).data);
    Dataset {
        terms: vec!["x".into(), "intercept".into()],
        design: Mat::from_fn(rows, 2, |i, j| if j == 0 { draws[(i, 0)] } else { 1.0 }),
        response: (0..rows)
            .map(|i| response(draws[(i, 0)], draws[(i, 1)]))
            .collect(),
        response_name: "y".into(),
        lines: (2..rows + 2).collect(),
    }
}

fn setup(model: &dyn Model, pairs: &[(&str, &str)]) -> Setup {
    let mut setup = Setup::new(model.parameters(), Estimator::Tempered);
    pairs
        .iter()
        .for_each(|(name, value)| setup.set(name, value).unwrap());
    setup
}

/// The α of `Sandwich` and of `Coverage`.
fn for_spread(model: &dyn RowModel) -> [f64; 2] {
    let (mle, cancel) = (&model.mle().unwrap(), &Cancel::default());
    let work = Work {
        model,
        mle,
        seed: 1,
        cancel,
        progress: &|_| {},
    };
    let coverage = Bootstrap::new(&work).coverage().unwrap().alpha;
    [Tempering::new(model).unwrap().sandwich_alpha, coverage]
}

#[test]
fn the_choices_for_intervals_undo_the_dispersion() {
    let known = &[("noise_var", "1")][..];
    // With noise of sd |x|, J⁻¹V has the eigenvalues 3 and 1. Intervals then cover 95% on average
    // at α = 0.463.
    for (model, pairs, data, expected) in [
        (
            &LinearModel as &dyn Model,
            known,
            table(1_000, 1, |x, z| x + z),
            [1.0; 2],
        ),
        (
            &LinearModel,
            known,
            table(1_000, 2, |x, z| x + 2.0 * z),
            [0.25; 2],
        ),
        (
            &LinearModel,
            &[],
            table(1_000, 3, |x, z| x + 2.0 * z),
            [1.0; 2],
        ),
        (
            &LinearModel,
            &[],
            table(2_000, 4, |x, z| x + x * z),
            [0.5, 0.463],
        ),
        (
            &LogisticModel,
            &[],
            table(400, 5, |x, z| f64::from(x > 3.0 * z)),
            [1.0; 2],
        ),
    ] {
        let found = for_spread(&*rows_of(model, &setup(model, pairs), &data).unwrap());
        // The table's own noise is about 7%, and that of the resamples 5%.
        assert_close(found[0], expected[0], 0.15);
        assert_close(found[1], expected[1], 0.2);
    }
}

#[test]
fn intervals_at_the_coverage_alpha_cover_on_fresh_tables() {
    let fresh = |seed| table(100, seed, |x, z| x + 2.0 * z);
    let at = |alpha: f64| {
        setup(
            &LinearModel,
            &[("noise_var", "1"), ("alpha", &alpha.to_string())],
        )
    };
    let chosen = |seed| for_spread(&*rows_of(&LinearModel, &at(1.0), &fresh(seed)).unwrap())[1];
    let alphas = [0, 1, 2, 3, 4].map(chosen);
    let covered = |alpha: &dyn Fn(u64) -> f64| {
        let settings = FitSettings {
            wants_draws: false,
            level: 0.95,
            draws: 100,
            seed: 1,
        };
        let hits = (10..310).flat_map(|seed| {
            let terms = fit(
                &LinearModel,
                &at(alpha(seed)),
                &fresh(seed),
                settings,
                Monitor::silent(&Cancel::default()),
            )
            .unwrap()
            .terms;
            (terms.into_iter().zip([1.0, 0.0]))
                .filter(|(term, truth)| (term.interval.0..term.interval.1).contains(truth))
        });
        hits.count() as f64 / 600.0
    };
    assert_close(covered(&|_| 1.0), 0.673, 0.08);
    assert_close(covered(&|seed| alphas[seed as usize % 5]), 0.95, 0.03);
}

/// log p(yᵢ∣the other rows) for each row, by summing the posterior without it over a grid.
fn refitted_on_grid(alpha: f64, log_priors: &[f64], log_likelihoods: &[Vec<f64>]) -> Vec<f64> {
    let whole =
        |s: usize| log_priors[s] + alpha * log_likelihoods.iter().map(|row| row[s]).sum::<f64>();
    let whole = Vec::from_iter((0..log_priors.len()).map(whole));
    let score = |row: &Vec<f64>| {
        let total = |power: f64| {
            log_sum_exp(&Vec::from_iter(
                whole.iter().zip(row).map(|(all, own)| all + power * own),
            ))
        };
        total(1.0 - alpha) - total(-alpha)
    };
    log_likelihoods.iter().map(score).collect()
}

#[test]
fn exact_leave_one_out_agrees_with_a_grid_over_the_noise_and_the_line() {
    let data = table(12, 6, |x, z| x + z);
    let axis = |k: usize| 0.2 * (k % 41) as f64 - 4.0;
    let grid = Vec::from_iter((0..41 * 41 * 41).map(|s| {
        (
            axis(s),
            axis(s / 41),
            (1.5 * axis(s / (41 * 41)) + 3.0).exp(),
        )
    }));
    let log_priors = Vec::from_iter(grid.iter().map(|(a, b, _)| -(a * a + b * b)));
    let row = |i: usize| {
        let density = |&(a, b, v): &(f64, f64, f64)| {
            normal_density(data.response[i], a * data.design[(i, 0)] + b, v)
                .ln()
                .max(-700.0)
        };
        Vec::from_iter(grid.iter().map(density))
    };
    let log_likelihoods = Vec::from_iter((0..12).map(row));
    let model = rows_of(
        &LinearModel,
        &setup(&LinearModel, &[("prior_var", "0.5")]),
        &data,
    )
    .unwrap();
    for alpha in [1.0, 0.6] {
        let expected = refitted_on_grid(alpha, &log_priors, &log_likelihoods);
        for (found, expected) in model.exact_row_scores(alpha).unwrap().iter().zip(expected) {
            assert_close(found.left_out, expected, 1e-3);
        }
    }
}

/// Without it the noise is far smaller than any that the whole posterior allows.
#[test]
fn a_gross_outlier_is_scored_by_a_real_refit() {
    let mut data = table(30, 7, |x, z| x + 1e-3 * z);
    let score = |data: &Dataset| {
        let model = rows_of(
            &LinearModel,
            &setup(&LinearModel, &[("prior_var", "1e6")]),
            data,
        )
        .unwrap();
        model.exact_row_scores(1.0).unwrap()[0].left_out
    };
    data.response[0] = data.design[(0, 0)] + 10.0;
    let nearer = score(&data);
    data.response[0] += 10.0;
    // Student's tail with 29 − 2 degrees of freedom.
    assert_close(score(&data) - nearer, -28.0 * 2_f64.ln(), 1e-3);
}

#[test]
fn sampled_leave_one_out_agrees_with_refitting_without_each_row() {
    let (data, cancel) = (
        table(25, 8, |x, z| f64::from(x > 1.5 * z)),
        Cancel::default(),
    );
    let model = rows_of(
        &LogisticModel,
        &setup(&LogisticModel, &[("prior_var", "4")]),
        &data,
    )
    .unwrap();
    let posterior = |sample: &Sample| {
        let target = sample.target(&[0.25; 2], &cancel);
        let guide = inference::optimise(&target, Family::FullRank);
        let found = inference::sample_log_concave(
            &target,
            &guide,
            4_000,
            &mut Streams::new(1, 0, 0).posterior,
        );
        (
            found.draws,
            Vec::from_iter(found.weights.iter().map(|weight| weight.ln())),
        )
    };
    for alpha in [1.0, 0.4] {
        let (draws, log_weights) = posterior(&Sample::of_table(&data, alpha).unwrap());
        for (row, found) in row_scores(
            &*model,
            &Vec::from_iter(0..model.rows()),
            alpha,
            draws.as_ref(),
            &log_weights,
            &cancel,
        )
        .iter()
        .enumerate()
        {
            let mut without = Sample::of_table(&data, alpha).unwrap();
            without.counts[row] = Default::default();
            let (draws, log_weights) = posterior(&without);
            let own = model.log_likelihoods(&[row], draws.as_ref());
            let expected = log_sum_exp(&Vec::from_iter(
                (0..draws.nrows()).map(|s| log_weights[s] + own[(s, 0)]),
            ));
            assert!(found.is_reliable);
            assert_close(found.left_out, expected, 0.03);
        }
    }
}

fn choices(data: &Dataset) -> Vec<Choice> {
    let setup = setup(&LinearModel, &[("noise_var", "1"), ("prior_var", "1")]);
    let model = rows_of(&LinearModel, &setup, data).unwrap();
    Tempering::new(&*model)
        .unwrap()
        .choices(&Method::ALL, 1, &Cancel::default(), &|_| {})
}

/// With variance 25 times the model's, only a posterior as wide as the prior predicts well.
#[test]
fn for_overdispersed_data_leave_one_out_tempers_far_harder_than_coverage() {
    let choices = choices(&table(200, 9, |x, z| x + 5.0 * z));
    let answer = |at: usize| choices[at].answer.as_ref().unwrap();
    let (low, high) = answer(3).range.unwrap();
    assert!(low <= answer(3).alpha && answer(3).alpha <= high && high < 0.005);
    assert_eq!(
        for_intervals(&choices),
        Some((Method::Coverage, answer(1).alpha))
    );
}

/// After m rows each coordinate has the variance 1/(αm + 1), and a squared error to match.
#[test]
fn safe_bayes_follows_the_expected_loss_of_a_right_model() {
    let answer = choices(&table(400, 10, |x, z| x + z))
        .swap_remove(2)
        .answer
        .unwrap();
    let loss = |alpha: f64| {
        let row = |m: f64| {
            (alpha * alpha * m + 0.5) / (alpha * m + 1.0).powi(2) + 1.0 / (alpha * m + 1.0)
        };
        (1..400).map(f64::from).map(row).sum::<f64>()
    };
    assert_eq!(answer.alpha, 1.0);
    for point in answer.curve.iter().filter(|point| point.alpha < 0.1) {
        assert_close(point.value, loss(1.0) - loss(point.alpha), 0.15);
    }
}

fn rows_of<'a>(
    model: &'a dyn Model,
    setup: &Setup,
    data: &'a Dataset,
) -> Result<Box<dyn RowModel + 'a>, crate::InputError> {
    row_model(model, setup, data, &Cancel::default())
}
