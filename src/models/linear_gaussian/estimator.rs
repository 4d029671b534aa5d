//! The tempered posterior, its mean-field approximation, its mean and the MLE of any linear-Gaussian model.
//!
//! One observation is N(θ, A⁻¹), and the prior is N(0, Λ).
//!
//! ```text
//! P = nαA + Λ⁻¹        ρ̂ = N(nα·P⁻¹A·X̄, Q)        Q = P⁻¹, or diag(1/Pⱼⱼ) for mean-field
//! ```
//!
//! The mean of ρ̂ has the bias b = −P⁻¹Λ⁻¹θ₀, and between samples the covariance C = nα²·P⁻¹AP⁻¹.
//! Then ρ̄ = N(θ₀ + b, T) with T = C + Q, and
//!
//! ```text
//! sq_error   = ‖b‖² + tr T
//! kl         = ½·(bᵀAb + tr AT)
//! llr        = kl − α·tr P⁻¹A
//! hellinger2 = 1 − exp(−bᵀAG⁻¹b/8)/√det G,  G = I + TA/4
//! mi         = ½·log det(I + Q⁻¹C)
//! mi_one     = ½·log det T − ½·log det(T − C/n)
//! kl_prior   = mi + KL(ρ̄‖π)
//! ψ(t)       = ½·log det(I + tΛA) + ½·θ₀ᵀ(Λ + (tA)⁻¹)⁻¹θ₀,  ψ_D(t) = ψ(αt)
//! ψ_F(t)     = ψ(t) + ½·(Σⱼ log Mⱼⱼ − log det M) for mean-field,  M = tA + Λ⁻¹
//! ```
//!
//! `posterior-mean` has the same b and C, with Q = 0. In a wrong model C is multiplied by φ, and the formulas
//! for `kl` and `llr` give their excess, with α·φ in place of α in the second.

use super::forms::{Form, Shrinkage};
use super::mean_field::MeanField;

use super::spectrum::{Mode, Rotation, Spectrum};
use super::truth::Truth;
use crate::contract::facts::regular_mi_limit;

use crate::contract::{Estimator, Facts, Misspecification, Quantity, Setup};
use crate::numerics::special::{normal_between, two_sided_normal_quantile};

/// One observation has precision A, so K(θ) = ½(θ−θ₀)ᵀA(θ−θ₀) and Dₐ = aK. The prior is N(0, Λ).
pub struct LinearGaussian {
    pub(super) spectrum: Spectrum,
    pub(super) estimator: Estimator,
    pub(super) alpha: f64,
    pub(super) truth: Truth,
    /// A model may add to these.
    pub facts: Facts,
}

impl LinearGaussian {
    /// For the estimators `tempered`, `mean-field`, `mle` and `posterior-mean`.
    pub fn new(spectrum: Spectrum, setup: &Setup) -> Self {
        let (estimator, alpha, order) = (setup.estimator, setup.alpha(), setup.order());
        let least = spectrum
            .modes
            .iter()
            .map(|mode| mode.precision)
            .fold(f64::INFINITY, f64::min);
        let variances = spectrum
            .modes
            .iter()
            .map(|mode| mode.multiplicity as f64 / mode.precision);
        let (d, trace) = (spectrum.dimension(), variances.sum());
        let truth = Truth::new(setup.dispersion(), d, order);
        let mut facts = Facts::new(d)
            .with_inverse_fisher_trace(trace)
            .with_c_alpha(1.0 / alpha);
        let (slope, _) = truth.line(Quantity::ExcessRenyi);
        if slope > 0.0 {
            facts = facts
                .with_sq_error_per_renyi(2.0 / (slope * least))
                .with_kl_per_renyi(1.0 / slope);
        }
        if truth.is_wrong() {
            let wrong = Misspecification::dispersed(truth.dispersion, d, trace);
            facts = facts.with_misspecification(wrong.with_kl_floor(truth.kl_floor()));
        }
        let mut this = Self {
            spectrum,
            estimator,
            alpha,
            truth,
            facts,
        };
        let diagonal = this
            .spectrum
            .rotation
            .as_ref()
            .map(|rotation| &rotation.diagonal);
        this.facts.inverse_fisher_diagonal =
            Some(diagonal.map_or(trace, |entries| entries.iter().map(|x| x.recip()).sum()));
        let gain = alpha * truth.dispersion;
        this.facts.mi_limit = match this.mean_field_rotation() {
            Some(rotation) => {
                rotation.information_limit(this.spectrum.modes.iter().map(|m| m.precision), gain)
            }
            None => estimator.is_posterior().then(|| regular_mi_limit(d, gain)),
        };
        this
    }

    /// Those that are quadratic forms in the noise.
    pub(super) fn quantities(&self) -> Vec<Quantity> {
        let of_laws: &[Quantity] = match self.estimator.is_posterior() {
            true => &[Quantity::Mi, Quantity::KlPrior, Quantity::FreeEnergy],
            false => &[],
        };
        [self.truth.quantities(), of_laws].concat()
    }

    /// The estimator along one mode.
    pub(super) fn shrinkage(&self, mode: Mode, n: f64) -> Shrinkage {
        let strength = if self.estimator.has_prior() {
            n * self.alpha
        } else {
            f64::INFINITY
        };
        let law = Shrinkage::new(mode, n / self.truth.dispersion, strength);
        Shrinkage {
            variance: if self.estimator.is_point() {
                0.0
            } else {
                law.variance
            },
            hellinger_precision: mode.precision / self.truth.blend(0.5),
            ..law
        }
    }

    /// An original coordinate, as if the others were known: its variance is mean-field's 1/Pⱼⱼ.
    pub(super) fn conditional(&self, j: usize, n: f64) -> Shrinkage {
        let precision = self.spectrum.coordinate_precision(j);
        self.shrinkage(
            Mode {
                precision,
                ..self.spectrum.direction(j)
            },
            n,
        )
    }

    pub(super) fn at(&self, n: u64) -> AtSize<'_> {
        let n = n as f64;
        let centres = self
            .spectrum
            .modes
            .iter()
            .map(|&mode| self.shrinkage(mode, n))
            .collect();
        let coordinates = self.mean_field_rotation().map_or(0, |r| r.diagonal.len());
        let widths = (0..coordinates).map(|j| self.conditional(j, n)).collect();
        AtSize {
            experiment: self,
            n,
            centres,
            widths,
        }
    }

    /// None unless the posterior is mean-field and that differs from the tempered one.
    pub(super) fn mean_field_rotation(&self) -> Option<&Rotation> {
        self.spectrum
            .rotation
            .as_ref()
            .filter(|_| self.estimator == Estimator::MeanField)
    }
}

/// The estimator at one sample size.
pub(super) struct AtSize<'a> {
    pub experiment: &'a LinearGaussian,
    n: f64,
    pub centres: Vec<Shrinkage>,
    /// Empty unless the posterior is mean-field.
    widths: Vec<Shrinkage>,
}

impl AtSize<'_> {
    /// Not for the `mi` and `hellinger2` of a [mean-field](Self::mean_field) posterior.
    pub fn form(&self, quantity: Quantity) -> Form {
        let is_tempered = self.widths.is_empty() || quantity == Quantity::FreeEnergy;
        let widths = if is_tempered {
            &self.centres
        } else {
            &self.widths
        };
        match quantity {
            Quantity::Renyi | Quantity::ExcessRenyi | Quantity::ExcessKl => self
                .form(Quantity::Kl)
                .along_line(self.experiment.truth.line(quantity)),
            Quantity::ExcessLlr => self.form(Quantity::Llr),
            _ => Form::new(quantity, &self.centres, widths),
        }
    }

    pub fn mean_field(&self) -> Option<MeanField<'_>> {
        let rotation = self.experiment.mean_field_rotation()?;
        Some(MeanField {
            rotation,
            centres: &self.centres,
            widths: &self.widths,
        })
    }

    /// ½ log det T − ½ log det(T − C/n), where T = C + Q is the covariance of ρ̄.
    pub fn one_observations_information(&self) -> Option<f64> {
        if let Some(mean_field) = self.mean_field() {
            return mean_field.one_observations_information(self.n);
        }
        let term = |centre: &Shrinkage| {
            let others = self.n * centre.variance / centre.spread().powi(2) + (self.n - 1.0);
            0.5 * centre.mode.multiplicity as f64 * others.recip().ln_1p()
        };
        Some(self.centres.iter().map(term).sum())
    }

    pub fn first_interval(&self) -> Interval {
        let (experiment, spectrum) = (self.experiment, &self.experiment.spectrum);
        let (mut bias, mut variance, mut loadings) = (0.0, 0.0, spectrum.loadings(0));
        for (j, weight) in &mut loadings {
            let law = experiment.shrinkage(spectrum.direction(*j), self.n);
            bias += *weight * law.bias();
            variance += *weight * *weight * law.variance;
            *weight *= law.spread();
        }
        let variance = self.widths.first().map_or(variance, |width| width.variance);
        Interval {
            bias,
            loadings,
            reach: two_sided_normal_quantile(0.05) * variance.sqrt(),
        }
    }

    pub fn exact(&self, quantity: Quantity) -> Option<f64> {
        let (modes, truth) = (&self.experiment.spectrum.modes, self.experiment.truth);
        match (quantity, self.mean_field()) {
            (Quantity::Mi, Some(mean_field)) => mean_field.information(),
            (Quantity::Hellinger2, Some(mean_field)) => mean_field
                .hellinger_exponent()
                .map(|exponent| truth.hellinger2(exponent)),
            (Quantity::Hellinger2, None) => {
                Some(truth.hellinger2(self.form(quantity).soft_mean(modes)))
            }
            _ => Some(self.form(quantity).mean(modes)),
        }
    }
}

/// The central 95% posterior interval of the first coordinate.
pub(super) struct Interval {
    /// Its centre lies `bias` + Σ weight·zⱼ from the truth, over these directions j and weights.
    pub bias: f64,
    pub loadings: Vec<(usize, f64)>,
    /// Half its length.
    pub reach: f64,
}

impl Interval {
    pub fn coverage(&self) -> f64 {
        let sd = self
            .loadings
            .iter()
            .map(|pair| pair.1 * pair.1)
            .sum::<f64>()
            .sqrt();
        normal_between(
            (-self.reach - self.bias) / sd,
            (self.reach - self.bias) / sd,
        )
    }
}
