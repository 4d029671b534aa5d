//! The tempered posterior, its mean-field approximation and the MLE of any linear-Gaussian model.

use super::forms::{Form, Shrinkage, hellinger_from_exponent};
use super::mean_field::MeanField;

use super::spectrum::{Mode, Rotation, Spectrum};
use crate::model::facts::regular_mi_limit;

use crate::model::{Estimator, Facts, Quantity, Setup};

/// One observation has precision A, so K(θ) = ½(θ−θ₀)ᵀA(θ−θ₀) and Dₐ = aK. The prior is N(0, Λ).
pub struct LinearGaussian {
    pub(super) spectrum: Spectrum,
    pub(super) estimator: Estimator,
    pub(super) alpha: f64,
    pub(super) order: f64,
    /// A model may add to these.
    pub facts: Facts,
}

impl LinearGaussian {
    /// For the estimators `tempered`, `mean-field` and `mle`.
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
        let facts = Facts::new(spectrum.dimension())
            .with_inverse_fisher_trace(variances.sum())
            .with_sq_error_per_renyi(2.0 / (order * least))
            .with_kl_per_renyi(1.0 / order)
            .with_c_alpha(1.0 / alpha);
        let mut this = Self {
            spectrum,
            estimator,
            alpha,
            order,
            facts,
        };
        this.facts.mi_limit = match this.mean_field_rotation() {
            Some(rotation) => {
                rotation.information_limit(this.spectrum.modes.iter().map(|m| m.precision), alpha)
            }
            None => estimator
                .is_posterior()
                .then(|| regular_mi_limit(this.facts.dimension, alpha)),
        };
        this
    }

    pub(super) fn quantities(&self) -> &'static [Quantity] {
        use Quantity::*;
        let all = &[SqError, Kl, Renyi, Hellinger2, Llr, Mi, KlPrior, FreeEnergy];
        if self.estimator.is_posterior() {
            all
        } else {
            &all[..5]
        }
    }

    /// The estimator along one mode.
    pub(super) fn shrinkage(&self, mode: Mode, n: f64) -> Shrinkage {
        let strength = if self.estimator.is_posterior() {
            n * self.alpha
        } else {
            f64::INFINITY
        };
        Shrinkage::new(mode, n, strength)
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
    experiment: &'a LinearGaussian,
    centres: Vec<Shrinkage>,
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
            Quantity::Renyi => self.form(Quantity::Kl).scaled(self.experiment.order),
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

    pub fn exact(&self, quantity: Quantity) -> Option<f64> {
        let modes = &self.experiment.spectrum.modes;
        match (quantity, self.mean_field()) {
            (Quantity::Mi, Some(mean_field)) => mean_field.information(),
            (Quantity::Hellinger2, Some(mean_field)) => {
                mean_field.hellinger_exponent().map(hellinger_from_exponent)
            }
            (Quantity::Hellinger2, None) => Some(hellinger_from_exponent(
                self.form(quantity).soft_mean(modes),
            )),
            _ => Some(self.form(quantity).mean(modes)),
        }
    }
}
