//! A regression whose observations are drawn from a table's own rows, response included.
//!
//! The model is then wrong, and θ* is the table's MLE. A dataset is the number of times that each
//! row was drawn, so the cost stops growing with n.

mod growth;

use super::information::{bracket, large_sample_average};
use crate::contract::growth::Growth;
use crate::contract::pictures::{Fitted, Marginal, Pictures};
use crate::contract::{
    Batch, Dataset, Estimator, Experiment, Facts, Identity, Misspecification, Quantity, Sampler,
    Sampling, Setup, Value, Values,
};
use crate::inference::{
    Bracket, EstimatedLaw, Gaussian, Guide, Optimum, RowLoss, RowWise, optimise, sample_replicate,
};
use crate::models::family_of;
use crate::numerics::cancel::Cancel;
use crate::numerics::linear_grid;
use crate::numerics::random::{Generator, Streams};
use crate::numerics::special::normal_density;
use Quantity::*;
use faer::{Col, Mat, MatRef};
use rand::{RngExt, SeedableRng};
use rand_distr::Binomial;
use std::sync::Arc;

/// Up to this many observations a row, drawing each is quicker than drawing the counts.
const FEW: u64 = 8;
const GRID_POINTS: usize = 161;

/// The loss of some rows, from the response and the weight of each.
pub type Loss = Box<dyn Fn(Vec<(f64, f64)>) -> Box<dyn RowLoss> + Send + Sync>;

/// What the regression brings.
pub struct Regression {
    pub loss: Loss,
    /// Whether the loss is quadratic, so that the posterior is its own full-rank fit.
    pub is_gaussian: bool,
    pub mle: Col<f64>,
    pub prior_var: f64,
    pub resolved: Vec<(&'static str, f64)>,
}

pub struct Resampled {
    data: Arc<Dataset>,
    regression: Regression,
    prior_precisions: Vec<f64>,
    /// J and V at θ*.
    hessian: Mat<f64>,
    score_variance: Mat<f64>,
    estimator: Estimator,
    alpha: f64,
    order: f64,
}

/// Some of the table's rows, with their tempered loss.
struct Sample {
    design: Mat<f64>,
    loss: Box<dyn RowLoss>,
}

struct RowSampler<'a> {
    model: &'a Resampled,
    n: u64,
    cancel: Cancel,
    /// Each row once.
    table: Sample,
    bracket: Option<Bracket>,
}

impl Resampled {
    pub fn new(setup: &Setup, data: &Arc<Dataset>, regression: Regression) -> Self {
        let (rows, etas) = (data.response.len(), &data.design * &regression.mle);
        let loss = (regression.loss)(data.response.iter().map(|&y| (y, 1.0)).collect());
        let at_best = loss.smoothed(&Vec::from_iter(etas.iter().copied()), &vec![0.0; rows]);
        let gram = |weight: &dyn Fn(usize) -> f64| {
            data.design.transpose()
                * (Col::from_fn(rows, |row| weight(row) / rows as f64).as_diagonal() * &data.design)
        };
        Self {
            hessian: gram(&|row| at_best[row].curvature),
            score_variance: gram(&|row| at_best[row].slope.powi(2)),
            prior_precisions: vec![regression.prior_var.recip(); data.terms.len()],
            data: Arc::clone(data),
            regression,
            estimator: setup.estimator(),
            alpha: setup.alpha(),
            order: setup.order(),
        }
    }

    /// The rows whose weight is not 0.
    fn sample(&self, weights: &[f64]) -> Sample {
        let (design, seen) = (
            &self.data.design,
            Vec::from_iter((0..weights.len()).filter(|&row| weights[row] > 0.0)),
        );
        Sample {
            design: Mat::from_fn(seen.len(), design.ncols(), |i, j| design[(seen[i], j)]),
            loss: (self.regression.loss)(
                seen.iter()
                    .map(|&row| (self.data.response[row], weights[row]))
                    .collect(),
            ),
        }
    }

    fn draw(&self, n: u64, random: &mut Generator) -> Sample {
        let rows = self.data.response.len();
        let (mut weights, mut left) = (vec![0.0; rows], n);
        if n <= FEW * rows as u64 {
            (0..n).for_each(|_| weights[random.random_range(0..rows)] += self.alpha);
        } else {
            for (row, weight) in weights.iter_mut().enumerate() {
                let count = random.sample(
                    Binomial::new(left, 1.0 / (rows - row) as f64).expect("a chance is in [0, 1]"),
                );
                (*weight, left) = (self.alpha * count as f64, left - count);
            }
        }
        self.sample(&weights)
    }

    fn target<'a>(&'a self, sample: &'a Sample, cancel: &'a Cancel) -> RowWise<'a> {
        RowWise {
            design: sample.design.as_ref(),
            loss: &*sample.loss,
            prior_precisions: &self.prior_precisions,
            cancel,
        }
    }

    fn guide(&self, sample: &Sample, cancel: &Cancel) -> Optimum {
        optimise(&self.target(sample, cancel), family_of(self.estimator))
    }

    fn tempered(&self, target: RowWise, random: &mut Generator) -> EstimatedLaw {
        let guide = Guide::best(target);
        if self.regression.is_gaussian {
            return EstimatedLaw {
                log_evidence: Some(-guide.optimum.objective),
                ..EstimatedLaw::variational(guide.optimum, random)
            };
        }
        let posterior = sample_replicate(target, &guide, f64::INFINITY, random);
        EstimatedLaw::sampled(posterior, guide.optimum, random)
    }

    fn fit(&self, sample: &Sample, cancel: &Cancel, random: &mut Generator) -> EstimatedLaw {
        let target = self.target(sample, cancel);
        match self.estimator {
            Estimator::Tempered => self.tempered(target, random),
            Estimator::PosteriorMean => self.tempered(target, random).into_mean(&target),
            _ => EstimatedLaw::variational(self.guide(sample, cancel), random),
        }
    }

    fn average(&self, n: u64, cancel: &Cancel) -> Option<Gaussian> {
        let rows = self.data.response.len();
        let sample = self.sample(&vec![self.alpha * n as f64 / rows as f64; rows]);
        large_sample_average(
            self.target(&sample, cancel),
            &self.guide(&sample, cancel).law,
            n,
            self.alpha,
            &self.score_variance,
        )
    }
}

impl Experiment for Resampled {
    fn facts(&self) -> Facts {
        let wrong = Misspecification::of_matrices(&self.hessian, &self.score_variance);
        let mut facts = Facts::new(self.hessian.nrows());
        facts.mi_limit = wrong
            .mi_limit(self.alpha)
            .filter(|_| matches!(self.estimator, Estimator::Tempered | Estimator::FullRank));
        facts.resolved.clone_from(&self.regression.resolved);
        facts
            .simulated_through
            .extend((self.estimator == Estimator::Tempered).then_some(Identity::DonskerVaradhan));
        facts.with_misspecification(wrong)
    }

    fn exact(&self, _n: u64) -> Values {
        let mut values = super::simulated_information(self.estimator);
        if self.estimator == Estimator::Mle {
            for loss in [SqError, ExcessKl, ExcessRenyi] {
                values.set(loss, Value::Unknown("at every n some draws of the rows have no MLE; posterior-mean always exists"));
            }
        }
        values
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        let (n, cancel) = (sampling.n, sampling.cancel);
        let guide = |random: &mut Generator| self.guide(&self.draw(n, random), cancel);
        let bracket = || {
            bracket(
                sampling,
                Gaussian::independent(&self.prior_precisions),
                guide,
                || self.average(n, cancel),
            )
        };
        Box::new(RowSampler {
            model: self,
            n,
            cancel: cancel.clone(),
            table: self.sample(&vec![1.0; self.data.response.len()]),
            bracket: self.estimator.is_posterior().then(bracket),
        })
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        (self.estimator != Estimator::Mle).then_some(self)
    }
}

impl Pictures for Resampled {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let (n, cancel, best) = (sampling.n, sampling.cancel.clone(), self.regression.mle[0]);
        let average = self.average(n, &cancel)?;
        let (centre, reach) = (average.mean[0], 4.0 * average.sd(0));
        let grid = linear_grid(
            (centre - reach).min(best),
            (centre + reach).max(best),
            GRID_POINTS,
        );
        let (points, prior) = (
            grid.clone(),
            grid.iter()
                .map(|&x| normal_density(x, 0.0, self.regression.prior_var))
                .collect(),
        );
        let draw = move |streams: &mut Streams| {
            let fit = self.fit(
                &self.draw(n, &mut streams.data),
                &cancel,
                &mut streams.posterior,
            );
            match self.estimator.is_point() {
                true => Fitted::Point(fit.summary.mean[0]),
                false => Fitted::Law(points.iter().map(|&x| fit.first_density(x)).collect()),
            }
        };
        Some(
            Marginal::new(&self.data.terms[0], grid, draw)
                .with_truth(best)
                .with_prior(prior),
        )
    }
}

impl RowSampler<'_> {
    /// The excess KL and Rényi loss over the whole table, averaged over the rows of `draws`.
    fn excesses(&self, draws: MatRef<f64>) -> [f64; 2] {
        let (Sample { design, loss }, order, count) =
            (&self.table, self.model.order, draws.nrows());
        let best = &self.model.regression.mle;
        // θ* goes last.
        let mut etas = Mat::from_fn(count + 1, best.nrows(), |s, j| {
            if s < count { draws[(s, j)] } else { best[j] }
        }) * design.transpose();
        let (mut losses, mut kl, mut tilts) = (vec![0.0; count + 1], 0.0, vec![0.0; count]);
        for row in 0..design.nrows() {
            losses.fill(0.0);
            loss.add_losses(row, etas.col_as_slice_mut(row), &mut losses);
            kl += add_tilts(&losses[..count], losses[count], order, &mut tilts);
        }
        let rows = design.nrows() as f64;
        let renyi: f64 = tilts
            .iter()
            .map(|tilt| (tilt / rows).max(-1.0 + f64::EPSILON).ln_1p() / (order - 1.0))
            .sum();
        [kl / rows, renyi].map(|total| total / count as f64)
    }
}

/// Adds (p_θ/p*)ᵃ − 1 to each of `tilts`, and returns Σ log(p*/p_θ).
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn add_tilts(losses: &[f64], best: f64, order: f64, tilts: &mut [f64]) -> f64 {
    for (tilt, loss) in tilts.iter_mut().zip(losses) {
        *tilt += crate::numerics::branchless::exp_m1(order * (best - loss));
    }
    losses.iter().map(|loss| loss - best).sum()
}

impl Sampler for RowSampler<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        let losses = [SqError, ExcessKl, ExcessRenyi, ExcessLlr, UnconvergedShare];
        match self.model.estimator {
            Estimator::Mle => vec![],
            Estimator::PosteriorMean => losses.into(),
            _ => [losses, [MiLower, MiUpper, KlPrior, FreeEnergy, Coverage]].concat(),
        }
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        /// The table is gone through for this many of a law's draws, evenly chosen.
        const DRAWS: usize = 7;
        let (model, best, cancel) = (self.model, &self.model.regression.mle, &self.cancel);
        for replicate in batch.replicates() {
            let sample = model.draw(self.n, &mut streams.data);
            let (fit, target) = (
                model.fit(&sample, cancel, &mut streams.posterior),
                model.target(&sample, cancel),
            );
            let (best_loss, own) = (
                target.losses(best.transpose().as_mat())[0],
                &mut Generator::from_rng(&mut streams.posterior),
            );
            let (draws, drawn) = (fit.some_draws(DRAWS, own), fit.some_draws(1, own));
            let mut values = vec![
                (SqError, fit.summary.squared_error(best)),
                (
                    ExcessLlr,
                    (fit.loss - best_loss) / (self.n as f64 * model.alpha),
                ),
            ];
            if batch.wants(ExcessKl) || batch.wants(ExcessRenyi) {
                values.extend(
                    [ExcessKl, ExcessRenyi]
                        .into_iter()
                        .zip(self.excesses(draws.as_ref())),
                );
            }
            let mut converged = fit.converged;
            if let Some(bracket) = &self.bracket {
                values.extend([
                    (MiUpper, bracket.upper(&fit)),
                    (KlPrior, fit.summary.divergence_from(&target.prior())),
                    (Coverage, f64::from(fit.covers(best[0]))),
                ]);
                if batch.wants(MiLower) {
                    values.push((
                        MiLower,
                        bracket.lower(
                            &fit,
                            &model
                                .guide(&model.draw(self.n, &mut streams.data_detail), cancel)
                                .law,
                        ),
                    ));
                }
                if batch.wants(FreeEnergy) {
                    let tempered = fit
                        .log_evidence
                        .is_none()
                        .then(|| model.tempered(target, own));
                    let tempered = tempered.as_ref().unwrap_or(&fit);
                    converged &= tempered.converged;
                    values.extend(
                        tempered
                            .log_evidence
                            .map(|log_evidence| (FreeEnergy, -log_evidence - best_loss)),
                    );
                }
                if let Some(loss) = batch.drawn_loss() {
                    let [kl, renyi] = self.excesses(drawn.as_ref());
                    let known = [
                        (SqError, (drawn.row(0).transpose() - best).squared_norm_l2()),
                        (ExcessKl, kl),
                        (ExcessRenyi, renyi),
                    ];
                    known
                        .into_iter()
                        .filter(|pair| pair.0 == loss)
                        .for_each(|pair| batch.record_drawn_loss(replicate, pair.1));
                }
            }
            values.push((UnconvergedShare, f64::from(!converged)));
            values
                .into_iter()
                .for_each(|(quantity, value)| batch.record(replicate, quantity, value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;
    use crate::models::Catalogue;
    use crate::numerics::assert_close;

    fn rows_of_anes(model: &str, response: &str, predictors: &[&str]) -> Scenario {
        let mut scenario = Scenario::of(Catalogue::default().find(model).unwrap());
        let predictors = predictors.iter().map(|&name| name.into()).collect();
        let options = crate::table::TableOptions {
            response: Some(response.into()),
            predictors,
            ..Default::default()
        };
        scenario
            .load_table(crate::table::ANES96.into(), options)
            .unwrap();
        for (key, value) in [
            ("truth", "rows"),
            ("alpha", "0.5"),
            ("order", "0.1"),
            ("reps", "200"),
        ] {
            scenario.assign(key, value).unwrap();
        }
        scenario
    }

    /// The robust standard errors are those of statsmodels (HC0) on the table's 944 rows.
    #[test]
    fn the_posterior_mean_varies_as_the_sandwich_says() {
        let cases = [
            (
                rows_of_anes("linear", "popul", &["age", "educ"]),
                [2.177_364_6, 22.132_474_9, 172.778_313],
            ),
            (
                rows_of_anes("logistic", "vote", &["PID", "age"]),
                [0.073_779_8, 0.006_920_3, 0.446_024],
            ),
        ];
        for (mut scenario, robust_sds) in cases {
            let (n, expected) = (
                1_000_000,
                944.0 * robust_sds.iter().map(|sd: &f64| sd * sd).sum::<f64>(),
            );
            let tempered = scenario.evaluate(n).unwrap();
            let wrong = tempered.premises.facts.misspecification.as_ref().unwrap();
            assert_close(wrong.sandwich_trace.unwrap(), expected, 1e-5);
            let agrees = |point: &crate::Point, quantity, value: f64| {
                let found = point.simulated(quantity).unwrap();
                assert!(
                    (found.value - value).abs() < 4.0 * found.se,
                    "{quantity:?} {found:?} {value}"
                );
            };
            agrees(
                &tempered,
                ExcessKl,
                0.5 * (3.0 / 0.5 + wrong.trace_of(|ratio| ratio).unwrap()) / n as f64,
            );
            agrees(&tempered, MiUpper, wrong.mi_limit(0.5).unwrap());
            assert!(
                tempered.simulated(Coverage).unwrap().value > 0.95
                    && tempered.simulated(Kl).is_none()
            );
            scenario.set_estimator(Estimator::PosteriorMean).unwrap();
            agrees(&scenario.evaluate(n).unwrap(), SqError, expected / n as f64);
        }
    }
}
