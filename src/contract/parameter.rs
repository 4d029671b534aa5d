//! One specification drives a parameter's slider, `--set`, scenario files and `models`.

use super::{Estimator, InputError};
use crate::numerics::text::{rounded, shortest};

/// A numerical setting of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) symbol: &'static str,
    pub(crate) about: &'static str,
    pub(crate) default: f64,
    /// What leaving it unset means, if it may be. `default` is then where its slider starts.
    pub(crate) automatic: Option<&'static str>,
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) whole: bool,
    pub(crate) slider: Slider,
    /// The estimators that it affects; empty for all.
    pub(crate) estimators: &'static [Estimator],
    /// Whether a table given with `--data` takes its place.
    pub(crate) synthetic_only: bool,
    pub(crate) role: Option<Role>,
    /// Whether reports and saved scenarios leave it out until it is set.
    pub(crate) is_unlisted: bool,
}

/// What a parameter means to the theory and the charts. Most mean something to their model alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// α, the power of the likelihood.
    Alpha,
    /// a, the order of the Rényi divergence.
    Order,
    /// λ, with which `gibbs` weighs a training risk.
    InverseTemperature,
    /// The number of boxes along each coordinate of a [`Cover`](super::Cover).
    Cells,
    /// δ, the chance that a dataset may break `bound_probable`.
    Delta,
    /// φ, the data's variance as a multiple of the model's.
    Dispersion,
}

impl Role {
    /// These three names have their role without being given it.
    const fn implied_by(name: &str) -> Option<Self> {
        match name.as_bytes() {
            b"alpha" => Some(Self::Alpha),
            b"order" => Some(Self::Order),
            b"inverse_temp" => Some(Self::InverseTemperature),
            _ => None,
        }
    }
}

/// The part of a parameter's range that arrow keys walk through. Typing reaches the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slider {
    pub low: f64,
    pub high: f64,
    /// None for steps of 1, 1.5, 2, 3, 5, 7, 10.
    pub step: Option<f64>,
}

impl Parameter {
    /// α, the power of the likelihood. Every model with a likelihood lists it first.
    pub const ALPHA: Self = Self::real("alpha", 0.5, 1e-6, 1.0)
        .described(
            "α",
            "The power of the likelihood. 1 is the ordinary posterior.",
        )
        .stepping(0.05, 1.0, 0.05)
        .only_for(Estimator::WITH_PRIOR);

    /// a, the order of the Rényi divergence. Every model with a likelihood lists it second.
    pub const ORDER: Self = Self::real("order", 0.5, 1e-12, 1.0 - 1e-12)
        .described("order", "The order a of the Rényi divergence.")
        .stepping(0.05, 0.95, 0.05)
        .optional("follows α, and is ½ when α = 1");

    /// δ, for the bound on a single dataset. It is 0.05 in a model that does not list it.
    pub const DELTA: Self = Self::real("delta", 0.05, 1e-12, 0.999)
        .described(
            "δ",
            "The chance that a dataset may break its own 1−δ bound.",
        )
        .scaling(0.001, 0.5)
        .only_for(Estimator::POSTERIORS)
        .with_role(Role::Delta)
        .unlisted();

    /// φ, from `min` to `max`. Any value but 1 makes the model wrong.
    pub(crate) const fn dispersion(min: f64, max: f64) -> Self {
        Self::real("dispersion", 1.0, min, max)
            .described(
                "φ",
                "The data's variance over the model's. Any value but 1 makes the model wrong.",
            )
            .scaling(min.max(0.1), max.min(20.0))
            .with_role(Role::Dispersion)
            .unlisted()
    }

    /// A real parameter from `min` to `max`, both included. Its slider is logarithmic if `min` > 0.
    pub const fn real(name: &'static str, default: f64, min: f64, max: f64) -> Self {
        let step = if min > 0.0 {
            None
        } else {
            Some((max - min) / 40.0)
        };
        Self {
            name,
            symbol: name,
            about: "",
            default,
            automatic: None,
            min,
            max,
            whole: false,
            slider: Slider {
                low: min,
                high: max,
                step,
            },
            estimators: &[],
            synthetic_only: false,
            role: Role::implied_by(name),
            is_unlisted: false,
        }
    }

    /// A whole-number parameter from `min` ≥ 1 to `max`.
    pub const fn count(name: &'static str, default: u32, min: u32, max: u32) -> Self {
        let mut parameter = Self::real(name, default as f64, min as f64, max as f64);
        parameter.whole = true;
        parameter
    }

    /// Gives it a label of up to seven characters for the screen, and a sentence for the help.
    #[must_use]
    pub const fn described(mut self, symbol: &'static str, about: &'static str) -> Self {
        (self.symbol, self.about) = (symbol, about);
        self
    }

    /// Gives it a slider in equal steps.
    #[must_use]
    pub const fn stepping(mut self, low: f64, high: f64, step: f64) -> Self {
        self.slider = Slider {
            low,
            high,
            step: Some(step),
        };
        self
    }

    /// Gives it a logarithmic slider.
    #[must_use]
    pub const fn scaling(mut self, low: f64, high: f64) -> Self {
        self.slider = Slider {
            low,
            high,
            step: None,
        };
        self
    }

    /// Leaves it unset by default, which has this `meaning`. See [`Setup::explicit`](super::Setup::explicit).
    #[must_use]
    pub const fn optional(mut self, meaning: &'static str) -> Self {
        self.automatic = Some(meaning);
        self
    }

    /// Says that it affects only these estimators. It is hidden for the others.
    #[must_use]
    pub const fn only_for(mut self, estimators: &'static [Estimator]) -> Self {
        self.estimators = estimators;
        self
    }

    /// Gives it a meaning beyond its own model.
    #[must_use]
    pub const fn with_role(mut self, role: Role) -> Self {
        self.role = Some(role);
        self
    }

    pub(crate) const fn unlisted(mut self) -> Self {
        self.is_unlisted = true;
        self
    }

    pub(crate) const fn synthetic_only(mut self) -> Self {
        self.synthetic_only = true;
        self
    }

    /// The name that `--set` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The values that it accepts.
    pub fn range(&self) -> std::ops::RangeInclusive<f64> {
        self.min..=self.max
    }

    /// Whether it takes whole numbers only.
    pub fn is_whole(&self) -> bool {
        self.whole
    }

    pub(crate) fn affects(&self, estimator: Estimator) -> bool {
        self.estimators.is_empty() || self.estimators.contains(&estimator)
    }

    pub(crate) fn range_text(&self) -> String {
        let kind = if self.whole {
            "a whole number"
        } else {
            "a number"
        };
        format!(
            "{kind} from {} to {}",
            shortest(self.min),
            shortest(self.max)
        )
    }

    /// Reads a typed value. "auto" unsets it.
    pub(crate) fn parse(&self, text: &str) -> Result<Option<f64>, InputError> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("auto") {
            return Ok(None);
        }
        let allowed = |x: &f64| self.range().contains(x) && (!self.whole || x.fract() == 0.0);
        let value = text.replace('−', "-").parse().ok().filter(allowed);
        // Adding 0 turns −0 into the 0 that a saved scenario would hold.
        value.map(|x| Some(x + 0.0)).ok_or_else(|| {
            let (name, range) = (self.name, self.range_text());
            InputError::new(format!("{name} must be {range}, not '{text:.40}'"))
        })
    }

    /// At most `most` of its slider's stops, evenly chosen.
    pub(crate) fn few_stops(&self, most: usize) -> Vec<f64> {
        let stops = self.stops();
        let stride = stops.len().div_ceil(most);
        // Counting from the default, or else from the top, tends to keep the round values.
        let anchor = stops
            .iter()
            .position(|&stop| stop == self.default)
            .unwrap_or(stops.len() - 1);
        stops
            .into_iter()
            .skip(anchor % stride)
            .step_by(stride)
            .collect()
    }

    /// The values at which its slider stops, in increasing order.
    pub(crate) fn stops(&self) -> Vec<f64> {
        let Slider { low, high, step } = self.slider;
        let candidates: Vec<f64> = match step {
            Some(step) => ((low / step).round() as i64..=(high / step).round() as i64)
                .map(|i| i as f64 * step)
                .collect(),
            None => (low.log10().floor() as i32..=high.log10().ceil() as i32)
                .flat_map(|power| {
                    let first: &[f64] = match (self.whole, power) {
                        (true, 0) => &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0],
                        _ => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
                    };
                    first.iter().map(move |digit| digit * 10f64.powi(power))
                })
                .collect(),
        };
        let tidy = candidates
            .into_iter()
            .filter_map(|x| rounded(x, 12).parse().ok());
        let inside = tidy.filter(|&x| low < x && x < high);
        [low].into_iter().chain(inside).chain([high]).collect()
    }
}
