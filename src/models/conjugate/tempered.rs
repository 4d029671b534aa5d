//! The tempered posterior of a one-parameter model.

use super::coordinate::{Coordinate, LOSSES};
use super::coverage::covering;
use super::law::Law;
use super::mixture::Mixture;
use super::one_observation::Split;
use super::sampler::{
    CoordinateEstimator, CoordinateFit, CoordinateSampler, DatasetTerms, EstimateLaw,
};
use crate::contract::facts::regular_mi_limit;
use crate::contract::pictures::Pictures;
use crate::contract::{
    Experiment, Facts, Identity, PriorMass, Quantity, Sampler, Sampling, Value, Values,
};
use crate::numerics::quadrature::{NOT_CONVERGED, follows, integrate};
use Quantity::{
    Coverage, ExcessRenyi, FreeEnergy, Hellinger2, Kl, KlPrior, Llr, Mi, MiOne, Renyi, SqError,
};

pub(super) struct Tempered {
    pub coordinate: Coordinate,
    pub alpha: f64,
    pub prior: Law,
    pub prior_ln_mass: f64,
    /// What restricting the prior adds to its `ln_mass`.
    prior_ln_cut: f64,
}

impl Tempered {
    pub fn new(coordinate: Coordinate, alpha: f64, prior: (f64, f64)) -> Self {
        let prior = Law::new(coordinate.scale, prior, coordinate.domain);
        let prior_ln_mass = prior.ln_mass();
        let prior_ln_cut = prior_ln_mass - prior.whole_ln_mass();
        Self {
            coordinate,
            alpha,
            prior,
            prior_ln_mass,
            prior_ln_cut,
        }
    }

    fn updated(&self, n: f64, s: f64) -> (f64, f64) {
        self.coordinate
            .updated(self.prior.parameters, self.alpha, n, s)
    }

    /// The law ∝ likelihood^`power` × π.
    pub fn posterior(&self, power: f64, n: f64, s: f64) -> Law {
        self.coordinate
            .posterior(self.prior.parameters, power, n, s)
    }

    /// A wait moves the posterior's log rate by the data's share of it; its width is 1/√shape.
    fn sharpness(&self, n: f64, s: f64) -> f64 {
        let (shape, rate) = self.updated(n, s);
        shape.sqrt() * (1.0 - self.prior.parameters.1 / rate)
    }

    fn one_observations_information(&self, n: f64) -> Option<f64> {
        let mixture = self.mixture(n)?;
        if n == 1.0 {
            return Some(mixture.information());
        }
        let prior_waits = self.prior.parameters.1 * self.coordinate.scale.truth() / self.alpha;
        Split::new(&self.coordinate, n).of_posterior(
            &mixture,
            |s| self.posterior(self.alpha, n, s),
            |s| self.sharpness(n, s),
            1e-4 * prior_waits.min(1.0),
        )
    }

    fn coverage(&self, n: f64) -> Option<f64> {
        let (low, high) = self.covering(n)?;
        let rule = if low < high {
            self.coordinate.statistic(n).rule_between(low, high)?
        } else {
            Vec::new()
        };
        // Rounding can carry the chances' sum past 1.
        Some(integrate(&rule, |_| 1.0).min(1.0) + 0.0)
    }

    pub fn mixture(&self, n: f64) -> Option<Mixture> {
        let statistics = self
            .coordinate
            .statistic(n)
            .rule(|s| self.sharpness(n, s))?;
        // 1 − H² peaks at θ₀, and where nα is small it can be far narrower than any posterior.
        let affinity = |x: f64| -0.5 * self.coordinate.family.renyi(x, 0.5);
        let follows_affinity = |left: f64, right: f64| {
            follows(
                affinity(left),
                affinity(0f64.clamp(left, right)),
                affinity(right),
            )
        };
        Mixture::new(
            self.prior,
            &statistics,
            |s| self.posterior(self.alpha, n, s),
            follows_affinity,
        )
    }

    fn averages(&self, n: f64) -> Option<[f64; 9]> {
        let (coordinate, mixture) = (&self.coordinate, self.mixture(n)?);
        let mut losses = [0.0; LOSSES.len()];
        for (x, mass) in mixture.masses() {
            losses
                .iter_mut()
                .zip(coordinate.losses(x))
                .for_each(|(sum, loss)| *sum += mass * loss);
        }
        let [sq_error, kl, renyi, hellinger2, excess_renyi] = losses;

        // llr = kl − Cov(s, η)/n. Centring η as well keeps rounding in E s out of it.
        let mean = coordinate.mean_statistic(n);
        let centre = coordinate
            .family
            .natural(self.posterior(self.alpha, n, mean).peak);
        let natural = mixture
            .rule
            .iter()
            .map(|node| coordinate.family.natural(node.at) - centre);
        let natural: Vec<f64> = natural.collect();
        let (mut covariance, mut free_energy) = (0.0, 0.0);
        for member in &mixture.members {
            let (s, posterior) = (member.statistic, &member.posterior);
            covariance += member.weight * (s - mean) * mixture.mean(posterior, |j| natural[j]);
            let h = |x: f64| n * self.alpha * coordinate.llr(x, n, s);
            free_energy += member.weight * mixture.free_energy(posterior, h);
        }
        let mi = mixture.information();
        let (llr, kl_prior) = (kl - covariance / n, mi + mixture.prior_mismatch());
        Some([
            sq_error,
            kl,
            renyi,
            hellinger2,
            llr,
            mi,
            kl_prior,
            free_energy,
            excess_renyi,
        ])
    }

    /// −log π(exp(−h)), from the posterior's density at its peak: it is exp(−h)·π over that mean.
    fn free_energy(&self, law: &Law, ln_mass: f64, n: f64, s: f64) -> f64 {
        let h = n * self.alpha * self.coordinate.llr(law.peak, n, s);
        h - self.prior.ln_height(law.peak) + (self.prior_ln_mass - ln_mass)
    }

    /// The numbers of a [`CoordinateFit`] in closed form, for a posterior that Θ leaves whole.
    fn whole_averages(&self, law: &Law, n: f64, s: f64) -> [f64; 5] {
        let (coordinate, family, prior) = (&self.coordinate, &self.coordinate.family, &self.prior);
        let typical = family.evidence(1.0, coordinate.mean_statistic(1.0));
        [
            coordinate.scale.sq_error(law.parameters),
            family.kl(law.peak) + law.whole_spread(typical),
            coordinate.llr(law.peak, n, s) + law.whole_spread(family.evidence(n, s)) / n,
            law.whole_shape_divergence(prior) - prior.ln_height(law.peak) + self.prior_ln_cut,
            self.free_energy(law, law.whole_ln_mass(), n, s),
        ]
    }

    /// The same by quadrature, for one that Θ cuts.
    fn cut_averages(&self, law: &Law, n: f64, s: f64) -> Option<[f64; 5]> {
        let (coordinate, family, (rule, ln_mass)) =
            (&self.coordinate, &self.coordinate.family, law.rule()?);
        let sq_error = integrate(&rule, |x| coordinate.scale.error(x).powi(2));
        let (kl, natural) = (
            integrate(&rule, |x| family.kl(x)),
            integrate(&rule, |x| family.natural(x)),
        );
        let llr = kl - (s - coordinate.mean_statistic(n)) / n * natural;
        let ln_ratio = integrate(&rule, |x| law.ln_height(x) - self.prior.ln_height(x));
        let kl_prior = ln_ratio - ln_mass + self.prior_ln_mass;
        if kl_prior > 1e-3 {
            return Some([
                sq_error,
                kl,
                llr,
                kl_prior,
                self.free_energy(law, ln_mass, n, s),
            ]);
        }
        // A posterior this close to the prior differs from it by less than two rules do.
        let pair = Mixture::of_one(self.prior, *law)?;
        let h = |x: f64| n * self.alpha * coordinate.llr(x, n, s);
        Some([
            sq_error,
            kl,
            llr,
            pair.prior_mismatch(),
            pair.free_energy(&pair.members[0].posterior, h),
        ])
    }
}

impl CoordinateEstimator for Tempered {
    fn coordinate(&self) -> &Coordinate {
        &self.coordinate
    }

    fn quantities(&self, _n: f64) -> Vec<Quantity> {
        let is_finite = self
            .coordinate
            .endless_excess(self.coordinate.domain)
            .is_none();
        let always = [
            SqError, Kl, Renyi, Hellinger2, Llr, KlPrior, FreeEnergy, Coverage,
        ];
        always
            .into_iter()
            .chain(is_finite.then_some(ExcessRenyi))
            .collect()
    }

    fn covering(&self, n: f64) -> Option<(f64, f64)> {
        Some(covering(
            &self.coordinate,
            self.prior.parameters,
            self.alpha,
            n,
        ))
    }

    fn dataset_terms(&self, n: f64) -> Option<DatasetTerms> {
        let (coordinate, mixture) = (&self.coordinate, self.mixture(n)?);
        let renyi = Vec::from_iter(
            mixture
                .rule
                .iter()
                .map(|node| coordinate.renyi(node.at, coordinate.order)),
        );
        Some(Box::new(move |law| {
            let law = mixture.sampled(law);
            (
                mixture.mean(&law, |node| renyi[node]),
                mixture.divergence([(1.0, &law)].into_iter()),
            )
        }))
    }

    fn unreliable_error(&self, quantity: Quantity, n: f64) -> Option<&'static str> {
        self.coordinate
            .posterior_heavy_tail(quantity, self.prior.parameters, self.alpha, n)
    }

    fn sq_error(&self, n: f64, s: f64) -> f64 {
        let Coordinate { scale, range, .. } = self.coordinate;
        if range == scale.full_range() {
            scale.sq_error(self.updated(n, s))
        } else {
            self.outcome(n, s).sq_error
        }
    }

    fn outcome(&self, n: f64, s: f64) -> CoordinateFit {
        let law = self.posterior(self.alpha, n, s);
        let averages = if law.is_whole() {
            Some(self.whole_averages(&law, n, s))
        } else {
            self.cut_averages(&law, n, s)
        };
        let [sq_error, kl, llr, kl_prior, free_energy] = averages.unwrap_or([f64::NAN; 5]);
        CoordinateFit {
            statistic: s,
            sq_error,
            kl,
            llr,
            kl_prior,
            free_energy,
            estimate: EstimateLaw::Law(law),
        }
    }
}

impl Experiment for Tempered {
    fn facts(&self) -> Facts {
        let Coordinate {
            domain: (low, high),
            copies,
            ..
        } = self.coordinate;
        let mut facts = self
            .coordinate
            .facts()
            .with_exact_through(Identity::PriorMismatch);
        facts.c_alpha = (self.alpha < 1.0).then(|| self.coordinate.kl_per_renyi(self.alpha));
        facts.mi_limit = (low < 0.0 && 0.0 < high)
            .then(|| regular_mi_limit(copies, self.alpha * self.coordinate.dispersion));
        facts
    }

    fn exact(&self, n: u64) -> Values {
        let names = [
            SqError,
            Kl,
            Renyi,
            Hellinger2,
            Llr,
            Mi,
            KlPrior,
            FreeEnergy,
            ExcessRenyi,
        ];
        let values = self.coordinate.totals(names, self.averages(n as f64));
        let endless = self.coordinate.endless_excess(self.coordinate.domain);
        endless
            .into_iter()
            .fold(values, |values, value| values.with(ExcessRenyi, value))
    }

    fn exact_on_request(&self, n: u64, quantity: Quantity) -> Option<Value> {
        let value = match quantity {
            MiOne => self
                .one_observations_information(n as f64)
                .map(|one| self.coordinate.copies as f64 * one),
            Coverage => self.coverage(n as f64),
            _ => return None,
        };
        Some(value.map_or(Value::Unknown(NOT_CONVERGED), Value::from))
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(CoordinateSampler::new(self, sampling.n))
    }

    fn prior_mass(&self) -> Option<&dyn PriorMass> {
        Some(self)
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}
