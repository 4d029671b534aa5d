//! Linear regression on a fixed design, as a linear-Gaussian model.
//!
//! With m rows, one observation is y ~ N(Xθ, m·v·I), so its precision is XᵀX/(m·v) and n = m
//! carries the information of the table itself.

use super::least_squares::LeastSquares;
use super::resampled::{Loss, Regression, Resampled};
use super::{CORR, PRIOR_VAR, correlation_root, no_truth, theta0, what_if_prior_var};
use crate::contract::fitting::Fitting;
use crate::contract::{Estimator, Experiment, InputError, Model, Parameter, Quantity, Setup};
use crate::inference::Squares;
use crate::models::linear_gaussian::{LOSSES, LinearGaussian, Spectrum};

const NOISE_VAR: Parameter = Parameter::real("noise_var", 1.0, 1e-15, 1e15)
    .described("noise", "The variance of a response about its line.")
    .scaling(1e-3, 1e3)
    .optional("1, or the table's residual variance");

const PARAMETERS: &[Parameter] = &[
    Parameter::ALPHA,
    Parameter::ORDER,
    super::predictors(500).scaling(1.0, 200.0),
    CORR,
    super::THETA0,
    Parameter {
        min: 1e-15,
        max: 1e15,
        ..PRIOR_VAR
    },
    NOISE_VAR,
    Parameter::DELTA,
];

pub struct LinearModel;

impl Model for LinearModel {
    fn name(&self) -> &'static str {
        "linear"
    }

    fn title(&self) -> &'static str {
        "Linear regression"
    }

    fn about(&self) -> &'static str {
        "Linear regression on a fixed design, with Gaussian noise. n counts rows like the design's \
         own, and correlated predictors are what mean-field cannot follow."
    }

    fn statement(&self) -> [Vec<String>; 2] {
        ["y ~ N(θ·x, noise)", "prior θ ~ N(0, σ²)"].map(|line| vec![line.into()])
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
        PARAMETERS
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let (root, truth, prior_var, noise_var) = if let Some(data) = &setup.data {
            let table = LeastSquares::new(data);
            let fit = table.estimate().map_err(no_truth)?;
            let noise_var = setup
                .explicit("noise_var")
                .map_or_else(|| table.noise_var(), Ok)?;
            let root = fit.root.transpose() / (data.response.len() as f64).sqrt();
            let prior_var = setup
                .explicit("prior_var")
                .unwrap_or(what_if_prior_var(&fit.widened(noise_var)));
            if setup.resamples_rows {
                let loss: Loss = Box::new(move |rows| {
                    Box::new(Squares(
                        rows.into_iter()
                            .map(|(y, weight)| (y, weight / noise_var))
                            .collect(),
                    ))
                });
                let resolved = vec![("prior_var", prior_var), ("noise_var", noise_var)];
                let regression = Regression {
                    loss,
                    is_gaussian: true,
                    mle: fit.mean,
                    prior_var,
                    resolved,
                };
                return Ok(Box::new(Resampled::new(setup, data, regression)));
            }
            (root, fit.mean, prior_var, noise_var)
        } else {
            let root = correlation_root(setup.count("d"), setup.get("corr"));
            (
                root,
                theta0(setup),
                setup.get("prior_var"),
                setup.get("noise_var"),
            )
        };
        let truth: Vec<f64> = truth.iter().copied().collect();
        let spectrum = Spectrum::from_root((root / noise_var.sqrt()).as_ref(), &truth, prior_var)?;
        let mut experiment = LinearGaussian::new(spectrum, setup);
        experiment.facts.resolved = vec![("prior_var", prior_var), ("noise_var", noise_var)];
        Ok(Box::new(experiment))
    }

    fn losses(&self, _: Estimator) -> &'static [Quantity] {
        LOSSES
    }

    fn starting_precision(&self) -> f64 {
        0.002
    }

    fn takes_data(&self) -> bool {
        true
    }

    fn fitting(&self) -> Option<&dyn Fitting> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::{Dataset, setup_of};
    use crate::numerics::assert_close;

    fn squared_error(setup: &Setup, n: u64) -> f64 {
        LinearModel
            .build(setup)
            .unwrap()
            .exact(n)
            .finite(Quantity::SqError)
            .unwrap()
    }

    #[test]
    fn the_synthetic_design_has_the_stated_correlation() {
        // The inverse of the correlation matrix has the diagonal (1, 1 + corr², 1)/(1 − corr²).
        let setup = setup_of(&LinearModel, Estimator::Mle, "d=3 corr=0.6 noise_var=2");
        assert_close(squared_error(&setup, 10), 0.2 * 3.36 / 0.64, 1e-12);
    }

    #[test]
    fn as_many_observations_as_rows_carry_the_tables_own_information() {
        let mut setup = setup_of(&LinearModel, Estimator::Mle, "");
        setup.data = Some(std::sync::Arc::new(Dataset {
            terms: vec!["x".into(), "intercept".into()],
            design: faer::mat![[0.0, 1.0], [1.0, 1.0], [2.0, 1.0], [3.0, 1.0]],
            response: vec![1.0, 3.0, 2.0, 5.0],
            response_name: "y".into(),
            lines: vec![2, 3, 4, 5],
        }));
        // The line 1.1 + 1.1x leaves 2.7 over 2 degrees of freedom, and tr (XᵀX)⁻¹ = 0.9.
        assert_close(squared_error(&setup, 4), 1.35 * 0.9, 1e-12);
        let resolved = LinearModel.build(&setup).unwrap().facts().resolved;
        assert_eq!(resolved[0], ("prior_var", 1.8));
    }
}
