//! Draws from d + 1 classes, with a symmetric Dirichlet prior.
//!
//! The total count is fixed, so all but `renyi` and the posterior's information are sums over the
//! classes of a function of one binomial count, and are exact.

mod dirichlet;
mod growth;
mod renyi_mass;
mod sampler;
#[cfg(test)]
mod tests;

use super::conjugate::{one_class, prior_shape};
use crate::contract::facts::regular_mi_limit;
use crate::contract::growth::Growth;
use crate::contract::pictures::{Marginal, Pictures, Section};
use crate::contract::{
    Estimator, Experiment, Facts, InputError, Model, Parameter, PriorMass, Quantity, Sampler,
    Sampling, Setup, Value, Values,
};
use crate::numerics::counts::{Count, ln_poisson};
use crate::numerics::divergence::{deviance, ln_ratio};
use crate::numerics::quadrature::{NOT_CONVERGED, Node, integrate};
use Quantity::{Coverage, Hellinger2, Kl, Llr, Mi, MiOne, MiUpper, SqError};
use dirichlet::Update;

pub(super) struct Categorical;

impl Model for Categorical {
    fn name(&self) -> &'static str {
        "categorical"
    }

    fn title(&self) -> &'static str {
        "Categorical"
    }

    fn about(&self) -> &'static str {
        "Draws from d + 1 classes, with a Dirichlet prior. The posterior's information has no \
         exact value, so it is bracketed from above and below."
    }

    fn statement(&self) -> [Vec<String>; 2] {
        ["x ~ Categorical(θ)", "prior θ ~ Dirichlet"].map(|line| vec![line.into()])
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[
            Estimator::Tempered,
            Estimator::Mle,
            Estimator::PosteriorMean,
        ]
    }

    fn parameters(&self) -> &'static [Parameter] {
        const PARAMETERS: &[Parameter] = &[
            Parameter::ALPHA,
            Parameter::ORDER,
            Parameter::count("d", 4, 1, 500)
                .described(
                    "d",
                    "The number of free parameters: one less than the classes.",
                )
                .scaling(1.0, 100.0),
            Parameter::real("skew", 0.0, 0.0, 4.0)
                .described("skew", "Class j has a chance proportional to j^(−skew).")
                .stepping(0.0, 4.0, 0.25),
            prior_shape("prior_a", 1.0)
                .described("prior a", "The Dirichlet prior's weight on each class."),
            Parameter::DELTA,
        ];
        PARAMETERS
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let (d, prior) = (setup.count("d"), setup.get("prior_a"));
        let weights = (1..=d + 1).map(|class| (class as f64).powf(-setup.get("skew")));
        let total: f64 = weights.clone().sum();
        let chances: Vec<f64> = weights.map(|weight| weight / total).collect();
        Ok(Box::new(Classes {
            first_class: one_class(chances[0], (prior, d as f64 * prior), setup),
            chances,
            prior,
            alpha: setup.estimator().is_posterior().then(|| setup.alpha()),
            mean_alpha: (setup.estimator() == Estimator::PosteriorMean).then(|| setup.alpha()),
            order: setup.order(),
        }))
    }

    fn batch_size(&self) -> usize {
        512
    }
}

struct Classes {
    /// θ₀, in decreasing order.
    chances: Vec<f64>,
    /// The prior's shape on each class.
    prior: f64,
    /// None for a point estimate.
    alpha: Option<f64>,
    /// α, for the posterior mean.
    mean_alpha: Option<f64>,
    order: f64,
    /// The first class against the rest, which is what the pictures show.
    first_class: Box<dyn Experiment>,
}

/// Classes of equal chance, with a rule for the count of each.
struct Group {
    chance: f64,
    size: f64,
    counts: Vec<Node>,
}

/// The order of the values in [`Classes::point_terms`].
const POINT_SUMS: [Quantity; 4] = [SqError, Hellinger2, Llr, Kl];

/// Σ weight × terms, place by place.
fn weighted_sum<const N: usize>(terms: impl Iterator<Item = (f64, [f64; N])>) -> [f64; N] {
    terms.fold([0.0; N], |sums, (weight, terms)| {
        std::array::from_fn(|place| sums[place] + weight * terms[place])
    })
}

/// E Σ over the classes of `terms(chance, count)`.
fn expected<const N: usize>(groups: &[Group], terms: impl Fn(f64, f64) -> [f64; N]) -> [f64; N] {
    let terms = &terms;
    weighted_sum(groups.iter().flat_map(|group| {
        group
            .counts
            .iter()
            .map(move |k| (group.size * k.weight, terms(group.chance, k.at)))
    }))
}

impl Classes {
    fn dimension(&self) -> usize {
        self.chances.len() - 1
    }

    fn update(&self, power: f64, n: f64) -> Update {
        Update::new(self.chances.len() as f64, self.prior, power, n)
    }

    /// The point estimate of the chance of a class seen k times.
    fn point_estimate(&self, k: f64, n: f64) -> f64 {
        let classes = self.chances.len() as f64;
        self.mean_alpha.map_or(k / n, |alpha| {
            (self.prior + alpha * k) / (classes * self.prior + alpha * n)
        })
    }

    /// That class's part of its [`POINT_SUMS`]. The MLE's `kl` is infinite, and is left at 0.
    fn point_terms(&self, chance: f64, k: f64, n: f64) -> [f64; 4] {
        let share = self.point_estimate(k, n);
        let error = share - chance;
        let root_error = error / (share.sqrt() + chance.sqrt());
        let (llr, kl) = match self.mean_alpha {
            None => (-deviance(share, chance), 0.0),
            Some(_) => {
                let kl = deviance(chance, share);
                (kl - (k / n - chance) * ln_ratio(share, chance), kl)
            }
        };
        [error * error, 0.5 * root_error * root_error, llr, kl]
    }

    fn equal_chances(&self) -> impl Iterator<Item = &[f64]> {
        self.chances.chunk_by(|a, b| a == b)
    }

    fn groups(&self, n: f64) -> Option<Vec<Group>> {
        let group = |equal: &[f64]| {
            let counts = Count::Binomial {
                trials: n,
                chance: equal[0],
            }
            .rule()?;
            Some(Group {
                chance: equal[0],
                size: equal.len() as f64,
                counts,
            })
        };
        self.equal_chances().map(group).collect()
    }

    /// Σ over the classes of `terms(chance, count)`.
    fn sum<const N: usize>(
        &self,
        counts: &[f64],
        terms: impl Fn(f64, f64) -> [f64; N],
    ) -> [f64; N] {
        weighted_sum(
            self.chances
                .iter()
                .zip(counts)
                .map(|(&chance, &k)| (1.0, terms(chance, k))),
        )
    }

    /// `kl` and the free energy of the law ∝ exp(−t·K)·π, which is the posterior after t
    /// observations in exactly the true proportions.
    fn drawn_in(&self, t: f64) -> (f64, f64) {
        let update = self.update(t, 1.0);
        let [_, kl, _, _, _, free_energy] = self.sum(&self.chances, |p, k| update.terms(p, k));
        (kl, free_energy)
    }

    fn exact_values(&self, n: f64, groups: &[Group]) -> Vec<(Quantity, f64)> {
        let Some(alpha) = self.alpha else {
            // Given their total, independent Poisson counts are multinomial.
            let surprise =
                |g: &Group| -g.size * integrate(&g.counts, |k| ln_poisson(k, n * g.chance));
            let entropy = groups.iter().map(surprise).sum::<f64>() + ln_poisson(n, n);
            // Either estimate gives the counts away, and given them X₁ is in a class with chance k/n.
            let [mi_one] = expected(groups, |chance, k| [deviance(k / n, chance)]);
            let sums = expected(groups, |chance, k| self.point_terms(chance, k, n));
            return POINT_SUMS
                .into_iter()
                .zip(sums)
                .chain([(Mi, entropy), (MiOne, mi_one)])
                .collect();
        };
        let update = self.update(alpha, n);
        let reference = update.reference(groups);
        let [mi_upper] = expected(groups, |chance, k| {
            [update.divergence(&reference, chance, k)]
        });
        let sums = expected(groups, |chance, k| update.terms(chance, k));
        dirichlet::SUMS
            .into_iter()
            .zip(sums)
            .chain([(MiUpper, mi_upper)])
            .collect()
    }
}

impl Experiment for Classes {
    fn facts(&self) -> Facts {
        // `sq_error` sums all d + 1 classes, so their variances take the place of J⁻¹'s diagonal.
        let variances = self.chances.iter().map(|chance| chance * (1.0 - chance));
        let mut facts = Facts::new(self.dimension()).with_inverse_fisher_trace(variances.sum());
        // ‖θ−θ₀‖² ≤ 2·TV², and Pinsker's inequality for Rényi divergences is Dₐ ≥ 2a·TV².
        facts.sq_error_per_renyi = Some(self.order.recip());
        facts.mi_limit = self
            .alpha
            .map(|alpha| regular_mi_limit(self.dimension(), alpha));
        facts.c_alpha = self
            .alpha
            .filter(|&alpha| alpha < 1.0)
            .map(|_| Value::Infinite("KL is unbounded as a class's chance nears 0 and Dₐ is not"));
        facts
    }

    fn exact(&self, n: u64) -> Values {
        let mut values = Values::default();
        match self.groups(n as f64) {
            Some(groups) => self
                .exact_values(n as f64, &groups)
                .into_iter()
                .for_each(|(q, x)| values.set(q, x)),
            None => POINT_SUMS
                .into_iter()
                .for_each(|q| values.set(q, Value::Unknown(NOT_CONVERGED))),
        }
        if self.alpha.or(self.mean_alpha).is_none() {
            values.set(
                Kl,
                Value::Infinite("a class can go unseen, and the MLE then rules it out"),
            );
        }
        values
    }

    fn exact_on_request(&self, n: u64, quantity: Quantity) -> Option<Value> {
        let is_first_class = quantity == Coverage || self.dimension() == 1;
        is_first_class.then(|| self.first_class.exact_on_request(n, quantity))?
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        sampler::new(self, sampling.n as f64)
    }

    fn prior_mass(&self) -> Option<&dyn PriorMass> {
        self.alpha.map(|_| self as &dyn PriorMass)
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}

impl PriorMass for Classes {
    fn psi(&self, t: f64) -> f64 {
        self.drawn_in(t).1
    }

    fn psi_renyi(&self, t: f64) -> Option<f64> {
        match self.dimension() {
            1 => self.first_class.prior_mass()?.psi_renyi(t),
            _ => self.renyi_energy(self.alpha?, t),
        }
    }

    fn local_dimension(&self, t: f64) -> f64 {
        t * self.drawn_in(t).0
    }

    fn dimension_limit(&self) -> Value {
        Value::Finite(0.5 * self.dimension() as f64)
    }
}

impl Pictures for Classes {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, localisation: f64) -> Option<Marginal<'_>> {
        let marginal = self
            .first_class
            .pictures()?
            .marginal(sampling, localisation)?;
        let localised_prior = marginal.localised_prior.filter(|_| self.dimension() == 1);
        Some(Marginal {
            axis: "θ₁".into(),
            localised_prior,
            ..marginal
        })
    }

    /// The other classes keep their proportions, so the divergences are those of two classes.
    fn section(&self) -> Option<Section<'_>> {
        Some(Section {
            axis: "θ₁".into(),
            ..self.first_class.pictures()?.section()?
        })
    }
}
