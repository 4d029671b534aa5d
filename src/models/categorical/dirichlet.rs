//! Averages under a Dirichlet posterior, class by class.

use super::Group;
use crate::contract::Quantity::{self, FreeEnergy, Hellinger2, Kl, KlPrior, Llr, SqError};
use crate::numerics::divergence::{deviance, exp_excess, ln_ratio};
use crate::numerics::optimise::golden_minimum;
use crate::numerics::quadrature::integrate;
use crate::numerics::stirling::{ln_width, ln_width_step, log_gap, root_gap, shape_divergence};

/// The order of the values in [`Update::terms`].
pub(super) const SUMS: [Quantity; 6] = [SqError, Kl, Hellinger2, Llr, KlPrior, FreeEnergy];

/// The posterior after n observations whose likelihood is raised to `power`.
pub(super) struct Update {
    classes: f64,
    power: f64,
    n: f64,
    prior: Reference,
    /// The sum of the posterior's shapes.
    total: f64,
    total_log_gap: f64,
    total_root_gap: f64,
    /// One class's share of the part of the free energy that no count affects.
    fixed_energy: f64,
    prior_width: f64,
}

/// A Dirichlet law that does not depend on the sample. A class's shape is `base` + `gain` × its chance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reference {
    base: f64,
    gain: f64,
    total: f64,
    /// One class's share of the term of KL(ρ̂‖this) that the total shapes give.
    shared: f64,
}

impl Reference {
    fn new(classes: f64, base: f64, gain: f64, posterior_total: f64) -> Self {
        let total = classes * base + gain;
        Self {
            base,
            gain,
            total,
            shared: shape_divergence(posterior_total, total) / classes,
        }
    }

    fn shape(&self, chance: f64) -> f64 {
        self.base + self.gain * chance
    }
}

/// How far [`ln_width`] moves from its `width` at `shape` when that gains `gain`, however little.
fn widening(shape: f64, width: f64, gain: f64) -> f64 {
    if gain > 0.01 * shape {
        ln_width(shape + gain) - width
    } else {
        ln_width_step(shape, gain)
    }
}

impl Update {
    pub fn new(classes: f64, prior: f64, power: f64, n: f64) -> Self {
        let total = classes * prior + power * n;
        Self {
            classes,
            power,
            n,
            prior: Reference::new(classes, prior, 0.0, total),
            total,
            total_log_gap: log_gap(total),
            total_root_gap: root_gap(total),
            fixed_energy: widening(classes * prior, ln_width(classes * prior), power * n) / classes,
            prior_width: ln_width(prior),
        }
    }

    /// The posterior's shape for a class seen k times.
    pub fn shape(&self, k: f64) -> f64 {
        self.prior.base + self.power * k
    }

    /// The part of the [`SUMS`] that belongs to a class seen k times.
    pub fn terms(&self, chance: f64, k: f64) -> [f64; 6] {
        let shape = self.shape(k);
        let others = (self.classes - 1.0) * self.prior.base + self.power * (self.n - k);
        let mean = shape / self.total;
        let [x, kl, llr] = self.at_mean(chance, k);
        let gap = log_gap(shape) - self.total_log_gap;
        let root_shortfall = -(self.total_root_gap - root_gap(shape)).exp_m1();
        [
            (mean - chance).powi(2) + mean * others / (self.total * (self.total + 1.0)),
            kl + chance * gap,
            0.5 * chance * (0.5 * x).exp_m1().powi(2) + (mean * chance).sqrt() * root_shortfall,
            llr + k / self.n * gap,
            self.divergence(&self.prior, chance, k),
            self.free_energy(chance, k),
        ]
    }

    /// At the posterior mean: log(mean/chance), and the class's part of K and of LRₙ. Each part has
    /// mean − chance added, which sums to 0.
    fn at_mean(&self, chance: f64, k: f64) -> [f64; 3] {
        let x = ln_ratio(self.shape(k) / self.total, chance);
        let kl = chance * exp_excess(x);
        [x, kl, kl - (k / self.n - chance) * x]
    }

    /// That class's part of −log π(exp(−power·n·LRₙ)).
    pub fn free_energy(&self, chance: f64, k: f64) -> f64 {
        let (shape, [_, _, llr]) = (self.shape(k), self.at_mean(chance, k));
        let prior_fall = deviance(self.prior.base, shape / self.total * self.prior.total);
        let own_widening = widening(self.prior.base, self.prior_width, self.power * k);
        self.power * self.n * llr + prior_fall + (self.fixed_energy - own_widening)
    }

    /// About how far one more count lowers it.
    pub fn log_gain(&self, chance: f64, k: f64) -> f64 {
        self.power * self.at_mean(chance, k)[0]
    }

    /// That class's part of KL(ρ̂‖`reference`).
    pub fn divergence(&self, reference: &Reference, chance: f64, k: f64) -> f64 {
        let (shape, other) = (self.shape(k), reference.shape(chance));
        deviance(other, shape / self.total * reference.total) + shape_divergence(shape, other)
            - reference.shared
    }

    /// A Dirichlet law close to ρ̄, fitted to its exact moments.
    ///
    /// Two lines are searched for the least E KL(ρ̂‖reference): from the prior to the posterior of
    /// the expected counts, and from that posterior to flatter laws with the same mean.
    pub fn reference(&self, groups: &[Group]) -> Reference {
        // For each group, E θ and log E θ − E log θ under ρ̄.
        let moments = |group: &Group| {
            let typical = self.shape(self.n * group.chance);
            let gap =
                |k: f64| exp_excess(ln_ratio(self.shape(k), typical)) + log_gap(self.shape(k));
            (
                typical / self.total,
                integrate(&group.counts, gap) - self.total_log_gap,
            )
        };
        let moments: Vec<(f64, f64)> = groups.iter().map(moments).collect();
        let cross_entropy = |reference: Reference| {
            let term = |(group, &(mean, gap)): (&Group, &(f64, f64))| {
                let shape = reference.shape(group.chance);
                group.size
                    * (deviance(shape, mean * reference.total) + shape * gap + ln_width(shape))
            };
            groups.iter().zip(&moments).map(term).sum::<f64>() - ln_width(reference.total)
        };
        let best = |flattens: bool| {
            let along = |ln_share: f64| {
                let share = ln_share.exp();
                let base = if flattens {
                    share * self.prior.base
                } else {
                    self.prior.base
                };
                Reference::new(self.classes, base, share * self.power * self.n, self.total)
            };
            let (ln_share, least) = golden_minimum(|x| cross_entropy(along(x)), -30.0, 0.0, 48);
            (along(ln_share), least)
        };
        let (from_prior, flatter) = (best(false), best(true));
        let (fitted, least) = if from_prior.1 < flatter.1 {
            from_prior
        } else {
            flatter
        };
        // The prior stays unless it is beaten by more than rounding.
        if least < cross_entropy(self.prior) - 1e-13 * self.classes {
            fitted
        } else {
            self.prior
        }
    }
}
