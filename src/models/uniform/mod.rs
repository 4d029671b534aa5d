//! The uniform law on (0, θ), whose support moves with its parameter.
//!
//! A sample enters through its gap log(θ₀/max X), which is exponential with rate n. A parameter is
//! written x = log(θ/θ₀); LRₙ = x wherever the likelihood is positive.

mod mle;
mod pareto;
#[cfg(test)]
mod tests;

use super::conjugate::{positive_truth, prior_shape};
use crate::model::pictures::{Divergences, Section};
use crate::model::{Estimator, Experiment, Facts, InputError, Model, Parameter, Setup, Value};
use crate::numerics::divergence::ln_ratio;
use crate::numerics::linear_grid;
use crate::numerics::random::Generator;
use crate::numerics::text::shortest;
use rand::RngExt;
use rand_distr::Exp1;

const INFINITE_KL: Value =
    Value::Infinite("the estimate can fall below θ₀, and then rules out values that do occur");

pub(super) struct Uniform;

impl Model for Uniform {
    fn name(&self) -> &'static str {
        "uniform"
    }

    fn title(&self) -> &'static str {
        "Uniform on (0, θ)"
    }

    fn about(&self) -> &'static str {
        "Uniform draws below an unknown θ, with a Pareto prior. The model is not regular: KL is \
         infinite and the squared error falls like 1/n², yet the theorem holds."
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[Estimator::Tempered, Estimator::Mle]
    }

    fn parameters(&self) -> &'static [Parameter] {
        const PARAMETERS: &[Parameter] = &[
            Parameter::ALPHA,
            Parameter::ORDER,
            positive_truth(1.0, "The true upper end of the draws."),
            prior_shape("prior_a", 2.0).described("shape", "The shape of the Pareto prior."),
            Parameter::real("prior_b", 0.5, 1e-9, 1e6)
                .described(
                    "scale",
                    "The least θ that the Pareto prior allows. It is below θ₀.",
                )
                .scaling(0.001, 100.0)
                .only_for(Estimator::POSTERIORS),
        ];
        PARAMETERS
    }

    fn validate(&self, setup: &Setup) -> Result<(), InputError> {
        let (scale, truth) = (setup.get("prior_b"), setup.get("theta0"));
        if setup.estimator().is_posterior() && scale > truth * (1.0 - 1e-6) {
            let (scale, truth) = (shortest(scale), shortest(truth));
            return Err(InputError::new(format!(
                "prior_b ({scale}) must be below theta0 ({truth}) by at least one part in a \
                 million: the prior has no mass under prior_b"
            )));
        }
        Ok(())
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        self.validate(setup)?;
        Ok(match setup.estimator() {
            Estimator::Mle => Box::new(mle::Maximum {
                truth: setup.get("theta0"),
            }),
            _ => Box::new(pareto::Pareto::new(setup)),
        })
    }
}

fn facts() -> Facts {
    Facts::new(1).with_rate(2.0, 1.0)
}

fn draw_gap(n: f64, data: &mut Generator) -> f64 {
    data.sample::<f64, _>(Exp1) / n
}

/// Dₐ(P_θ‖P₀).
fn renyi(x: f64, order: f64) -> f64 {
    if x > 0.0 {
        order / (1.0 - order) * x
    } else {
        x.abs()
    }
}

/// Values of θ whose x runs from `low` to `high`.
fn grid(truth: f64, low: f64, high: f64) -> Vec<f64> {
    linear_grid(truth * low.exp(), truth * high.exp(), 240)
}

fn section(truth: f64) -> Section<'static> {
    Section {
        axis: "θ".into(),
        truth,
        range: (0.25 * truth, 3.0 * truth),
        fisher: None,
        at: Box::new(move |theta, order| {
            let x = ln_ratio(theta, truth);
            let if_nested = |x: f64| if x >= 0.0 { x.abs() } else { f64::INFINITY };
            Divergences {
                kl: if_nested(x),
                reverse_kl: if_nested(-x),
                renyi: renyi(x, order),
            }
        }),
    }
}
