//! How much of a Gaussian prior lies near θ₀.

use super::LinearGaussian;
use super::spectrum::Mode;
use crate::contract::{PriorMass, Value};
use crate::numerics::special::x_minus_ln_1p;

impl LinearGaussian {
    /// Σ over modes of `term`(multiplicity, t·A·Λ, θ₀²/Λ), halved.
    fn over_modes(&self, t: f64, term: impl Fn(f64, f64, f64) -> f64) -> f64 {
        let term = |m: &Mode| {
            term(
                m.multiplicity as f64,
                t * m.precision * m.prior_var,
                m.truth.powi(2) / m.prior_var,
            )
        };
        0.5 * self.spectrum.modes.iter().map(term).sum::<f64>()
    }

    /// ψ(`to`) − ψ(`from`), as a sum of terms of one sign.
    fn psi_rise(&self, from: f64, to: f64) -> f64 {
        self.over_modes(1.0, |count, odds, distance| {
            let rise = (to - from) * odds / (1.0 + from * odds);
            count * rise.ln_1p() + distance * rise / (1.0 + to * odds)
        })
    }

    /// F(n+1) − F(n) in a right model, where F(n) = ψ(nα) − (α/2)·Σ odds/(1 + odds).
    pub(super) fn free_energy_step(&self, n: f64) -> f64 {
        self.over_modes(self.alpha, |count, odds, distance| {
            let (rise, next) = (odds / (1.0 + n * odds), (n + 1.0) * odds);
            let first_order = count * (1.0 - self.alpha + next) + distance;
            first_order * rise / (1.0 + next) - count * x_minus_ln_1p(rise)
        })
    }

    /// ψ_F(t) − ψ(t).
    fn family_excess(&self, t: f64) -> f64 {
        let prior_var = self.spectrum.modes[0].prior_var;
        self.mean_field_gap(|precision| (t * precision * prior_var).ln_1p())
    }

    /// ½(Σ f(Aⱼⱼ) − Σ f(eigenvalue)) for mean-field, and 0 otherwise.
    fn mean_field_gap(&self, f: impl Fn(f64) -> f64) -> f64 {
        let diagonal = self
            .mean_field_rotation()
            .into_iter()
            .flat_map(|r| &r.diagonal);
        diagonal
            .zip(&self.spectrum.modes)
            .map(|(&a, mode)| 0.5 * (f(a) - f(mode.precision)))
            .sum()
    }
}

impl PriorMass for LinearGaussian {
    fn psi(&self, t: f64) -> f64 {
        self.psi_rise(0.0, t)
    }

    fn psi_renyi(&self, t: f64) -> Option<f64> {
        Some(self.psi(self.alpha * t))
    }

    fn psi_sq_error(&self, t: f64) -> Option<f64> {
        let term = |mode: &Mode| {
            let odds = 2.0 * t * mode.prior_var;
            0.5 * mode.multiplicity as f64 * odds.ln_1p() + t * mode.truth.powi(2) / (1.0 + odds)
        };
        Some(self.spectrum.modes.iter().map(term).sum())
    }

    fn psi_family(&self, t: f64) -> f64 {
        self.psi(t) + self.family_excess(t)
    }

    fn psi_gap(&self, t: f64, s: f64) -> Option<f64> {
        Some(self.psi_rise(self.alpha * s, t) + self.family_excess(t))
    }

    fn local_dimension(&self, t: f64) -> f64 {
        self.over_modes(t, |count, odds, distance| {
            (count + distance / (1.0 + odds)) * odds / (1.0 + odds)
        })
    }

    fn dimension_limit(&self) -> Value {
        let doubling = if self.estimator.is_variational() {
            2f64.ln()
        } else {
            1.0
        };
        (0.5 * self.facts.dimension as f64 * doubling + self.mean_field_gap(f64::ln)).into()
    }

    fn search_range(&self) -> (f64, f64) {
        let scales = self
            .spectrum
            .modes
            .iter()
            .map(|m| (m.precision * m.prior_var).recip());
        scales.fold((f64::INFINITY, 0.0), |(low, high), t| {
            (low.min(t / 100.0), high.max(t * 1e6))
        })
    }
}
