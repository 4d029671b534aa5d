//! The replicates of a model file at one sample size.

use super::estimate::{Estimate, Law};
use super::fitter::Fitter;
use super::information::Information;
use super::lattice::average;
use super::losses::{LOSSES, Losses};
use super::problem::Problem;
use crate::contract::{Batch, Estimator, Quantity, Sampler, Sampling};
use crate::inference::Method;
use crate::language::{Observations, columns_of};
use crate::numerics::random::{Generator, Streams};
use Quantity::*;
use faer::Mat;
use rand::SeedableRng;
use rayon::prelude::*;

/// One dataset's own loss has no other replicates to average its noise away.
const SINGLE_EFFORT: usize = 16;
const MLE_PILOTS: usize = 16;
/// A posterior that took particles is worth averaging its losses with this much more effort.
const PARTICLE_EFFORT: usize = 9;
/// The datasets of a batch are fitted on all cores, as many at a time as hold this many observations.
const SHARED_ROWS: u64 = 2_000_000;

pub struct FileSampler<'a> {
    fitter: Fitter<'a>,
    information: Option<Information>,
    quantities: Vec<Quantity>,
    /// Whether some pilot dataset had no MLE.
    mle_escapes: bool,
}

/// One dataset with its estimate. Each use of random numbers has a stream of its own, so that
/// skipping one changes no other.
struct Replicate<'r> {
    data: &'r Observations,
    estimate: Estimate<'r>,
    seed: u64,
}

/// What a replicate's random numbers are for.
#[derive(Clone, Copy)]
enum Purpose {
    Losses,
    DrawnLoss,
    Floor,
    Information,
    LowerBound,
    OtherDataset,
    Evidence,
}

/// All that is recorded of one replicate.
struct Record {
    values: Vec<(Quantity, f64)>,
    drawn_loss: Option<f64>,
    dataset: Option<(f64, Option<f64>)>,
}

impl Replicate<'_> {
    fn stream(&self, purpose: Purpose) -> Generator {
        Generator::seed_from_u64(self.seed ^ purpose as u64)
    }
}

impl<'a> FileSampler<'a> {
    /// It records the `losses`, and whatever else the estimator has.
    pub fn new(problem: &'a Problem, sampling: Sampling, losses: &[Quantity]) -> Self {
        let (fitter, mut pilot) = (Fitter::new(problem, sampling), sampling.pilot());
        let information = problem
            .estimator
            .is_posterior()
            .then(|| Information::new(&fitter, sampling));
        let mut quantities = [
            losses,
            &[
                SqError,
                if problem.truth.is_wrong() {
                    ExcessLlr
                } else {
                    Llr
                },
                UnconvergedShare,
            ],
        ]
        .concat();
        if let Some(information) = &information {
            quantities.extend([information.quantity(), KlPrior, FreeEnergy, Coverage]);
            quantities.extend(information.has_lower().then_some(MiLower));
        }
        let escapes = |_| {
            !fitter
                .estimate(
                    Estimator::Mle,
                    &fitter.draw(&mut pilot.data),
                    &mut pilot.posterior,
                )
                .converged
        };
        let mle_escapes = problem.estimator == Estimator::Mle && (0..MLE_PILOTS).any(escapes);
        Self {
            fitter,
            information,
            quantities,
            mle_escapes,
        }
    }

    /// The losses averaged over the estimator's law.
    fn losses(&self, replicate: &Replicate, effort: usize) -> Losses {
        let (problem, random) = (
            self.fitter.problem(),
            &mut replicate.stream(Purpose::Losses),
        );
        let mean = |each: &[Losses], weights: &[f64]| {
            std::array::from_fn(|k| {
                average(
                    weights,
                    &Vec::from_iter(each.iter().map(|losses| losses[k])),
                )
            })
        };
        match &replicate.estimate.law {
            Law::Integrated(posterior) if !problem.truth.has_rows() => {
                let lattice = &posterior.rung.lattice;
                let at_nodes = || {
                    problem.losses(
                        &Vec::from_iter((0..lattice.indices.len()).map(|node| lattice.theta(node))),
                        1,
                        random,
                    )
                };
                mean(
                    posterior.rung.losses.get_or_init(at_nodes),
                    &posterior.masses.weights,
                )
            }
            Law::Gaussian(_, rule) if problem.dimension() == 1 && !problem.truth.has_rows() => {
                mean(
                    &problem.losses(&rows(&rule.points), 1, random),
                    &rule.weights,
                )
            }
            Law::Point(theta) => problem.losses(std::slice::from_ref(theta), 4 * effort, random)[0],
            law => {
                let is_costly = matches!(law, Law::Sampled(posterior) if posterior.method() != Method::Importance);
                let effort = if is_costly && problem.has_closed_gaps() {
                    effort.max(PARTICLE_EFFORT)
                } else {
                    effort
                };
                let thetas = rows(&law.draws(problem.loss_draws() * effort.isqrt(), random));
                mean(
                    &problem.losses(&thetas, effort.isqrt(), random),
                    &vec![1.0 / thetas.len() as f64; thetas.len()],
                )
            }
        }
    }

    /// One loss at one draw from the estimator's law.
    fn drawn_loss(&self, replicate: &Replicate, loss: Quantity) -> f64 {
        let (problem, random) = (
            self.fitter.problem(),
            &mut replicate.stream(Purpose::DrawnLoss),
        );
        let theta = match &replicate.estimate.law {
            Law::Integrated(posterior) => {
                posterior.draw(&self.fitter.posterior(replicate.data), random)
            }
            law => law.draws(1, random),
        };
        match LOSSES.iter().position(|&known| known == loss) {
            Some(k) => problem.losses(&rows(&theta), SINGLE_EFFORT, random)[0][k],
            None => problem.squared_errors(
                &problem
                    .instance()
                    .prior
                    .naturals(&columns_of(theta.as_ref())),
            )[0],
        }
    }

    /// The wanted quantities of one replicate, and whether all of its fits converged.
    fn measure(&self, replicate: &Replicate, batch: &Batch) -> (Vec<(Quantity, f64)>, bool) {
        let (fitter, problem, Replicate { data, estimate, .. }) =
            (&self.fitter, self.fitter.problem(), replicate);
        let reference = Vec::from_iter(problem.reference.theta.iter().map(|&x| vec![x]));
        let reference_loss = fitter.posterior(data).losses(&reference)[0];
        let llr = (estimate.loss - reference_loss) / (fitter.pilots.n as f64 * problem.alpha);
        let (mut values, mut converged) = (
            vec![
                (SqError, estimate.law.squared_error(problem)),
                (Llr, llr),
                (ExcessLlr, llr),
            ],
            estimate.converged,
        );
        values.extend(estimate.kl_prior.map(|kl| (KlPrior, kl)));
        if LOSSES.iter().any(|&loss| batch.wants(loss)) {
            values.extend(LOSSES.into_iter().zip(self.losses(replicate, 1)));
        }
        if batch.wants(KlFloor) {
            values.extend(
                problem
                    .floor(&problem.fresh_inputs(1, &mut replicate.stream(Purpose::Floor)))
                    .map(|floor| (KlFloor, floor)),
            );
        }
        if let Some(information) = &self.information {
            if batch.wants(information.quantity()) {
                let (term, is_sound) = self.information_term(information, replicate);
                converged &= is_sound;
                values.push((information.quantity(), term));
            }
            if batch.wants(MiLower) {
                values.push((
                    MiLower,
                    information.lower_term(
                        fitter,
                        (estimate, data),
                        &mut replicate.stream(Purpose::OtherDataset),
                        &mut replicate.stream(Purpose::LowerBound),
                    ),
                ));
            }
        }
        if batch.wants(FreeEnergy) {
            let own = problem.estimator.is_variational().then(|| {
                fitter.estimate(
                    Estimator::Tempered,
                    data,
                    &mut replicate.stream(Purpose::Evidence),
                )
            });
            let tempered = own.as_ref().unwrap_or(estimate);
            converged &= tempered.converged;
            values.push((FreeEnergy, -tempered.log_evidence() - reference_loss));
        }
        if batch.wants(Coverage) {
            let below = fitter
                .refined(estimate, data)
                .as_ref()
                .unwrap_or(&estimate.law)
                .mass_below(problem);
            values.push((Coverage, f64::from((0.025..=0.975).contains(&below))));
        }
        (values, converged)
    }

    /// A replicate's term of the information, and whether it can be trusted. Where ρ̄ is known only
    /// on lattices, a posterior that had to be sampled is put on one all the same.
    fn information_term(&self, information: &Information, replicate: &Replicate) -> (f64, bool) {
        let is_sampled = matches!(replicate.estimate.law, Law::Sampled(_));
        let rough = is_sampled
            .then(|| self.fitter.integrate(replicate.data, 0))
            .flatten()
            .map(Estimate::integrated);
        let estimate = rough.as_ref().unwrap_or(&replicate.estimate);
        let random = &mut replicate.stream(Purpose::Information);
        (
            information.term(&self.fitter, estimate, random),
            rough.is_none(),
        )
    }

    fn record(&self, data: &Observations, seed: u64, batch: &Batch) -> Record {
        let problem = self.fitter.problem();
        let random = &mut Generator::seed_from_u64(!seed);
        let estimate = self.fitter.estimate(problem.estimator, data, random);
        let replicate = Replicate {
            data,
            estimate,
            seed,
        };
        let (mut values, converged) = self.measure(&replicate, batch);
        values.push((UnconvergedShare, f64::from(!converged)));
        let dataset = |information: &Information| {
            let own = (information.quantity() == Mi)
                .then(|| self.information_term(information, &replicate).0);
            let [_, renyi, ..] = self.losses(&replicate, SINGLE_EFFORT);
            (renyi, own)
        };
        let information = self.information.as_ref();
        Record {
            values,
            drawn_loss: information
                .and(batch.drawn_loss())
                .map(|loss| self.drawn_loss(&replicate, loss)),
            dataset: information
                .filter(|_| batch.wants_datasets() && problem.truth.law().is_some())
                .map(dataset),
        }
    }
}

fn rows(draws: &Mat<f64>) -> Vec<Vec<f64>> {
    columns_of(draws.transpose())
}

impl Sampler for FileSampler<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        self.quantities.clone()
    }

    /// A value that overflows makes its quantity unknown.
    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let fitter = &self.fitter;
        // Sharing out a quick lattice would cost more than it saves.
        let is_shared = fitter.quadrature.is_none() || fitter.pilots.n >= 10_000;
        let together = if is_shared {
            (SHARED_ROWS / fitter.pilots.n).max(1)
        } else {
            1
        };
        let mut indices = batch.replicates().peekable();
        while indices.peek().is_some() {
            let draw = |index| {
                (
                    index,
                    fitter.draw(&mut streams.data),
                    rand::Rng::next_u64(&mut streams.posterior),
                )
            };
            let datasets = Vec::from_iter(indices.by_ref().take(together as usize).map(draw));
            let record = |(index, data, seed): &(usize, Observations, u64)| {
                (!batch.is_cancelled()).then(|| (*index, self.record(data, *seed, batch)))
            };
            let records: Vec<(usize, Record)> = datasets.par_iter().filter_map(record).collect();
            for (index, record) in records {
                for (quantity, value) in record.values {
                    batch.record(
                        index,
                        quantity,
                        if value.is_finite() { value } else { f64::NAN },
                    );
                }
                if let Some(loss) = record.drawn_loss {
                    batch.record_drawn_loss(index, loss);
                }
                if let Some((renyi, information)) = record.dataset {
                    batch.record_dataset(index, renyi, information);
                }
            }
        }
    }

    fn unreliable_error(&self, quantity: Quantity) -> Option<&'static str> {
        let problem = self.fitter.problem();
        let is_noisy = problem
            .reference
            .drawn_rows
            .is_some_and(|rows| 100 * self.fitter.pilots.n > rows as u64);
        match quantity {
            SqError | Kl | ExcessKl if self.mle_escapes => {
                Some("some samples have no MLE inside Θ, so the average may be infinite")
            }
            SqError | Coverage | ExcessKl | ExcessLlr | ExcessRenyi if is_noisy => Some(
                "θ* comes from a simulated average over the inputs, whose error matters at this n",
            ),
            _ => None,
        }
    }
}

/// Stands in past the largest n.
pub struct Idle;

impl Sampler for Idle {
    fn quantities(&self) -> Vec<Quantity> {
        Vec::new()
    }

    fn fill(&self, _: &mut Streams, _: &mut Batch) {}
}
