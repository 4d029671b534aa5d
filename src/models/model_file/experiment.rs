//! What is known of a typed model without simulating it.

use super::losses::LOSSES;
use super::prior_mass::MassTable;
use super::problem::Problem;
use super::reference::Curvature;
use super::sampler::{FileSampler, Idle};
use super::sliders::name_in_file;
use crate::contract::pictures::Pictures;
use crate::contract::{
    Estimator, Experiment, Facts, Identity, Misspecification, Parameter, PriorMass, Quantity,
    Sampler, Sampling, Value, Values,
};
use crate::models::family::{DISCRETE_MI_UNKNOWN, MI_ONE_UNKNOWN, posterior_mi_limit};
use crate::numerics::random::Streams;
use crate::numerics::triangular::inverse_of_lower;
use Quantity::*;
use faer::Side;
use std::sync::{Arc, OnceLock};

/// Draws from the prior at which an excess loss is tested for divergence.
const PROBES: usize = 20;

pub struct FileExperiment {
    problem: Arc<Problem>,
    facts: Facts,
    /// What is infinite or unknown at every n.
    known: Values,
    prior_mass: OnceLock<Option<MassTable>>,
}

impl FileExperiment {
    pub fn new(problem: Problem, parameters: &'static [Parameter]) -> Self {
        let known = known_values(&problem);
        let mut facts = shape(&problem);
        if known.get(Kl).is_some() && problem.dimension() == 1 {
            facts = facts.with_rate(2.0, 1.0);
        }
        if problem.estimator.is_posterior() && problem.alpha < 1.0 {
            facts = facts.with_c_alpha(match known.get(Kl) {
                Some(_) => Value::Infinite("KL is infinite where the support is too small, but the Rényi divergence is not"),
                None => Value::Unknown("a supremum over all of Θ cannot be read from a formula"),
            });
        }
        if problem.estimator == Estimator::Tempered {
            facts = facts.with_simulated_through(Identity::DonskerVaradhan);
        }
        let (instance, has_table) = (problem.instance(), problem.truth.table.is_some());
        for parameter in parameters {
            let setting = instance
                .settings
                .iter()
                .find(|setting| name_in_file(parameter) == Some(&setting.name));
            let fitted = instance
                .terms
                .iter()
                .position(|term| name_in_file(parameter) == Some(term))
                .filter(|_| has_table);
            let value = fitted
                .map(|j| problem.reference.natural[j])
                .or(setting.and_then(|setting| setting.value));
            facts
                .resolved
                .extend(value.map(|value| (parameter.name, value)));
        }
        Self {
            problem: Arc::new(problem),
            facts,
            known,
            prior_mass: OnceLock::new(),
        }
    }

    /// The divergences that are simulated.
    fn losses(&self) -> Vec<Quantity> {
        let truth = &self.problem.truth;
        let losses: &[Quantity] = match &self.facts.misspecification {
            None => &LOSSES[..3],
            Some(_) if truth.is_rows => &[ExcessKl, ExcessRenyi],
            Some(wrong) if wrong.kl_floor.is_some() => &LOSSES[1..],
            Some(_) => &[Renyi, Hellinger2, ExcessKl, ExcessRenyi, KlFloor],
        };
        losses
            .iter()
            .copied()
            .filter(|&loss| self.known.get(loss).is_none())
            .collect()
    }
}

/// The facts that follow from J and V.
fn shape(problem: &Problem) -> Facts {
    let (size, reference, truth) = (problem.dimension(), &problem.reference, &problem.truth);
    let (mut facts, mut wrong) = (Facts::new(size), Misspecification::default());
    if let Some(Curvature {
        hessian,
        score_variance,
    }) = &reference.curvature
    {
        let slopes = inverse_of_lower(problem.instance().prior.jacobian(&reference.theta).as_ref());
        let [natural_hessian, natural_variance] =
            [hessian, score_variance].map(|matrix| slopes.transpose() * matrix * &slopes);
        wrong = Misspecification::of_matrices(&natural_hessian, &natural_variance);
        if truth.is_wrong() {
            let has_limit = matches!(problem.estimator, Estimator::Tempered | Estimator::FullRank)
                && reference.twins.is_empty();
            facts.mi_limit = wrong.mi_limit(problem.alpha).filter(|_| has_limit);
        } else {
            let factor = natural_hessian.llt(Side::Lower).ok();
            facts.inverse_fisher_trace =
                factor.map(|factor| inverse_of_lower(factor.L()).squared_norm_l2());
            facts.inverse_fisher_diagonal =
                Some(crate::models::family::inverse_diagonal(&natural_hessian));
            // Mean-field's limit depends on J, and so is exact only where that is.
            let is_exact =
                problem.estimator != Estimator::MeanField || size == 1 || !truth.has_rows();
            facts.mi_limit =
                posterior_mi_limit(problem.estimator, problem.alpha, hessian).filter(|_| is_exact);
        }
    }
    facts.is_singular =
        reference.curvature.is_none() && !problem.instance().support_moves && !truth.is_wrong();
    facts.unidentified = if !reference.twins.is_empty() {
        Some("θ is not identified: another θ fits as well, so only the divergences must fall.")
    } else {
        (reference.curvature.is_none() && !problem.instance().support_moves).then_some(
            "The Fisher information is singular here, so the squared error need not fall like 1/n.",
        )
    };
    if !truth.is_wrong() {
        return facts;
    }
    let floor = truth
        .exact_inputs()
        .and_then(|inputs| problem.floor(&inputs));
    facts.with_misspecification(
        floor
            .into_iter()
            .fold(wrong, Misspecification::with_kl_floor),
    )
}

fn known_values(problem: &Problem) -> Values {
    let (instance, truth, mut values) = (problem.instance(), &problem.truth, Values::default());
    let random = &mut Streams::new(0, 0, 0).posterior;
    if instance.support_moves && truth.law().is_some() {
        let nearby = |s: usize| {
            let mut theta = problem.reference.theta.clone();
            theta[s / 2] += [1e-3, -1e-3][s % 2];
            theta
        };
        let losses = problem.losses(
            &Vec::from_iter((0..2 * problem.dimension()).map(nearby)),
            1,
            random,
        );
        if losses.iter().any(|[kl, ..]| kl.is_infinite()) {
            let infinite =
                Value::Infinite("the supports differ: θ̂ can rule out values that the truth gives");
            values.set(Kl, infinite);
            if truth.is_wrong() {
                values.set(ExcessKl, infinite);
            }
        }
    }
    if let Some(law) = truth.law().filter(|_| truth.is_wrong()) {
        let inputs = truth.inputs(1, random);
        let (best, law) = (
            instance.model.cases(&problem.reference.theta, &inputs),
            law.cases(&truth.theta, &inputs),
        );
        let diverges = |_| {
            instance
                .model
                .cases(&instance.prior.draw(random), &inputs)
                .at(0)
                .excess_diverges(&best.at(0), &law.at(0), problem.order)
        };
        if (0..PROBES).any(diverges) {
            values.set(
                ExcessRenyi,
                Value::NegativeInfinite(
                    "the truth's tails are too heavy for (p_θ/p*)ᵃ to have an average at every θ",
                ),
            );
        }
    }
    if problem.estimator.is_point() {
        let has_continuous_inputs = truth.table.is_none()
            && instance
                .input_laws
                .iter()
                .flatten()
                .any(|law| !law.is_discrete);
        let is_continuous = (!instance.model.is_discrete && !truth.is_rows)
            || (instance.model.uses_inputs() && has_continuous_inputs);
        values.set(
            Mi,
            match is_continuous {
                true => Value::Infinite(
                    "a point estimate from continuous data has no density given the sample",
                ),
                false => DISCRETE_MI_UNKNOWN,
            },
        );
    }
    values.with(MiOne, MI_ONE_UNKNOWN)
}

impl Experiment for FileExperiment {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn exact(&self, n: u64) -> Values {
        let too_many = Value::Unknown(
            "a model file's observations are drawn one by one, and this n is over the limit",
        );
        let skipped = self
            .losses()
            .into_iter()
            .chain([SqError])
            .filter(|_| n > Problem::largest_n(self.problem.instance()));
        skipped.fold(self.known.clone(), |values, loss| {
            values.with(loss, too_many)
        })
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        match sampling.n > Problem::largest_n(self.problem.instance()) {
            true => Box::new(Idle),
            false => Box::new(FileSampler::new(&self.problem, sampling, &self.losses())),
        }
    }

    /// A variational family would need a search of its own at every t.
    fn prior_mass(&self) -> Option<&dyn PriorMass> {
        let table = || {
            (self.problem.estimator == Estimator::Tempered)
                .then(|| MassTable::new(&self.problem))?
        };
        Some(self.prior_mass.get_or_init(table).as_ref()?)
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(&*self.problem)
    }
}
