//! The models `gaussian`, `correlated` and `sequence`.

use super::boxed::BoxedMle;
use super::spectrum::Mode;
use super::{LOSSES, LinearGaussian, Spectrum};
use crate::contract::{Estimator, Experiment, InputError, Model, Parameter, Quantity, Role, Setup};
use crate::numerics::text::shortest;
use faer::Mat;

const SEARCHES: &[Estimator] = &[Estimator::Mle, Estimator::NetMle];

const fn dimension(default: u32, most: u32) -> Parameter {
    Parameter::count("d", default, 1, most).described("d", "The number of coordinates of θ.")
}

const PRIOR_VAR: Parameter = Parameter::real("prior_var", 1.0, 1e-9, 1e9)
    .described("σ²", "The variance of the prior, which is centred on 0.")
    .scaling(1e-4, 1e4)
    .only_for(Estimator::WITH_PRIOR);

const THETA0: Parameter = Parameter::real("theta0", 1.0, -1e6, 1e6)
    .described("θ₀", "The true value of each coordinate.")
    .stepping(-5.0, 5.0, 0.25);

const DISPERSION: Parameter = Parameter::dispersion(0.01, 100.0);

/// The mean of N(θ, v·I).
pub struct Gaussian;

impl Model for Gaussian {
    fn name(&self) -> &'static str {
        "gaussian"
    }

    fn title(&self) -> &'static str {
        "Gaussian mean"
    }

    fn about(&self) -> &'static str {
        "The mean of d independent Gaussian coordinates, under a Gaussian prior. The MLEs search a box."
    }

    fn statement(&self) -> [Vec<String>; 2] {
        ["x ~ N(θ, noise)", "prior θ ~ N(0, σ²)"].map(|line| vec![line.into()])
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[
            Estimator::Tempered,
            Estimator::Mle,
            Estimator::NetMle,
            Estimator::PosteriorMean,
        ]
    }

    fn parameters(&self) -> &'static [Parameter] {
        const {
            &[
                Parameter::ALPHA,
                Parameter::ORDER,
                dimension(5, 100_000).scaling(1.0, 10_000.0),
                PRIOR_VAR,
                Parameter::real("noise_var", 1.0, 1e-9, 1e9)
                    .described(
                        "noise",
                        "The variance v of each coordinate of an observation.",
                    )
                    .scaling(1e-3, 1e3),
                THETA0,
                Parameter::real("radius", 3.0, 1e-3, 1e6)
                    .described("radius", "The MLEs search Θ = [−radius, radius]ᵈ.")
                    .scaling(0.1, 100.0)
                    .only_for(SEARCHES),
                Parameter::count("cells", 16, 1, 100_000)
                    .described(
                        "cells",
                        "The number of boxes that tile Θ along each coordinate.",
                    )
                    .scaling(1.0, 10_000.0)
                    .with_role(Role::Cells)
                    .only_for(SEARCHES),
                DISPERSION,
                Parameter::DELTA,
            ]
        }
    }

    fn validate(&self, setup: &Setup) -> Result<(), InputError> {
        let (truth, radius) = (setup.get("theta0"), setup.get("radius"));
        if SEARCHES.contains(&setup.estimator) && truth.abs() > radius {
            let (truth, radius) = (shortest(truth), shortest(radius));
            return Err(InputError::new(format!(
                "theta0 = {truth} lies outside the box [-{radius}, {radius}]: raise radius or move theta0"
            )));
        }
        Ok(())
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let [d, noise_var, prior_var, truth] =
            ["d", "noise_var", "prior_var", "theta0"].map(|name| setup.get(name));
        let spectrum = Spectrum::isotropic(d as usize, 1.0 / noise_var, prior_var, truth);
        let mut experiment = LinearGaussian::new(spectrum, setup);
        if SEARCHES.contains(&setup.estimator) {
            return Ok(Box::new(BoxedMle::new(experiment, setup)));
        }
        let alpha = setup.alpha();
        experiment.facts.explicit_bound =
            (setup.estimator.is_posterior() && setup.order() == alpha).then(|| {
                noise_var * d * (4.0 + truth * truth / (2.0 * prior_var))
                    / (alpha * (1.0 - alpha).powi(2))
            });
        Ok(Box::new(experiment))
    }

    fn losses(&self, _: Estimator) -> &'static [Quantity] {
        LOSSES
    }

    fn starting_precision(&self) -> f64 {
        0.002
    }
}

/// The mean of N(θ, Σ) with Σᵢⱼ = corr^|i−j|.
pub struct Correlated;

impl Model for Correlated {
    fn name(&self) -> &'static str {
        "correlated"
    }

    fn title(&self) -> &'static str {
        "Correlated mean"
    }

    fn about(&self) -> &'static str {
        "A Gaussian mean whose coordinates' noise is correlated, which mean-field cannot follow."
    }

    fn statement(&self) -> [Vec<String>; 2] {
        ["x ~ N(θ, Σ) with Σᵢⱼ = corr^|i−j|", "prior θ ~ N(0, σ²)"].map(|line| vec![line.into()])
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[
            Estimator::Tempered,
            Estimator::MeanField,
            Estimator::Mle,
            Estimator::PosteriorMean,
        ]
    }

    fn parameters(&self) -> &'static [Parameter] {
        const {
            &[
                Parameter::ALPHA,
                Parameter::ORDER,
                dimension(5, 500).scaling(1.0, 200.0),
                PRIOR_VAR,
                THETA0,
                Parameter::real("corr", 0.8, -0.999_999, 0.999_999)
                    .described("corr", "Coordinates i and j have correlation corr^|i−j|.")
                    .stepping(-0.99, 0.99, 0.05),
                DISPERSION,
                Parameter::DELTA,
            ]
        }
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let (d, corr) = (setup.count("d"), setup.get("corr"));
        // The innovations (xᵢ − corr·xᵢ₋₁)/√(1 − corr²) are white, so they are a root of Σ⁻¹.
        let scale = ((1.0 - corr) * (1.0 + corr)).powf(-0.5);
        let root = Mat::from_fn(d, d, |i, j| match (i, i.checked_sub(j)) {
            (0, Some(0)) => 1.0,
            (_, Some(0)) => scale,
            (_, Some(1)) => -corr * scale,
            _ => 0.0,
        });
        let truth = vec![setup.get("theta0"); d];
        let spectrum = Spectrum::from_root(root.as_ref(), &truth, setup.get("prior_var"))?;
        Ok(Box::new(LinearGaussian::new(spectrum, setup)))
    }

    fn losses(&self, _: Estimator) -> &'static [Quantity] {
        LOSSES
    }

    fn starting_precision(&self) -> f64 {
        0.002
    }
}

/// The Gaussian sequence model, with a truth and a prior of one smoothness.
pub struct Sequence;

impl Model for Sequence {
    fn name(&self) -> &'static str {
        "sequence"
    }

    fn title(&self) -> &'static str {
        "Smooth sequence"
    }

    fn about(&self) -> &'static str {
        "Many Gaussian means that shrink like j^(−s−½), as the coefficients of a smooth function do. \
         The rate is n^(−2s/(2s+1)) until n nears d^(2s+1)."
    }

    fn statement(&self) -> [Vec<String>; 2] {
        ["xⱼ ~ N(θⱼ, 1)", "prior θⱼ ~ N(0, σ²/j^(2s+1))"].map(|line| vec![line.into()])
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[
            Estimator::Tempered,
            Estimator::Mle,
            Estimator::PosteriorMean,
        ]
    }

    fn parameters(&self) -> &'static [Parameter] {
        const {
            &[
                Parameter::ALPHA,
                Parameter::ORDER,
                dimension(200, 100_000).scaling(1.0, 10_000.0),
                PRIOR_VAR.described("σ²", "Coordinate j has prior variance σ²·j^(−2s−1)."),
                THETA0.described("θ₀", "Coordinate j has true value θ₀·j^(−s−½)."),
                Parameter::real("smoothness", 1.0, 0.01, 8.0)
                    .described("s", "The smoothness of the truth and of the prior.")
                    .stepping(0.25, 4.0, 0.25),
                DISPERSION,
                Parameter::DELTA,
            ]
        }
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let [s, prior_var, truth] =
            ["smoothness", "prior_var", "theta0"].map(|name| setup.get(name));
        let mode = |j: usize| {
            let size = (j as f64).powf(-s - 0.5);
            Mode {
                precision: 1.0,
                prior_var: prior_var * size * size,
                multiplicity: 1,
                truth: truth * size,
            }
        };
        let spectrum = Spectrum::diagonal((1..=setup.count("d")).map(mode).collect());
        let mut experiment = LinearGaussian::new(spectrum, setup);
        if setup.estimator.has_prior() {
            let exponent = 2.0 * s / (2.0 * s + 1.0);
            experiment.facts = experiment.facts.with_rate(exponent, exponent);
            // The parametric limits lie beyond n = d^(2s+1), usually out of reach.
            experiment.facts.inverse_fisher_trace = None;
            experiment.facts.mi_limit = None;
        }
        Ok(Box::new(experiment))
    }

    fn losses(&self, _: Estimator) -> &'static [Quantity] {
        LOSSES
    }
}
