//! The uniform law on (0, θ), whose support moves with its parameter.
//!
//! A sample enters through its gap log(θ₀/max X), which is exponential with rate n. A parameter is
//! written x = log(θ/θ₀); LRₙ = x wherever the likelihood is positive.

mod mean;
mod mle;
mod pareto;
#[cfg(test)]
mod tests;

use super::conjugate::{positive_truth, prior_shape};
use crate::contract::pictures::{Divergences, Section};
use crate::contract::{
    Estimator, Experiment, Facts, InputError, Model, Parameter, Quantity, Setup, Value,
};
use crate::numerics::divergence::{hellinger2_of_renyi, ln_ratio};
use crate::numerics::linear_grid;
use crate::numerics::random::Generator;
use crate::numerics::text::shortest;
use rand::RngExt;
use rand_distr::Exp1;

const INFINITE_KL: Value =
    Value::Infinite("the estimate can fall below θ₀, and then rules out values that do occur");

const ONE_CAN_FIX_IT: Value = Value::Infinite(
    "one observation can be the largest, and then fixes the estimate to every digit",
);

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

    fn statement(&self) -> [Vec<String>; 2] {
        ["x ~ Uniform(0, θ)", "prior θ ~ Pareto"].map(|line| vec![line.into()])
    }

    fn support_moves(&self) -> bool {
        true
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
            positive_truth(1.0, "The true upper end of the draws."),
            prior_shape("prior_a", 2.0).described("shape", "The shape of the Pareto prior."),
            Parameter::real("prior_b", 0.5, 1e-9, 1e6)
                .described(
                    "scale",
                    "The least θ that the Pareto prior allows. It is below θ₀.",
                )
                .scaling(0.001, 100.0)
                .only_for(Estimator::WITH_PRIOR),
            Parameter::DELTA,
        ];
        PARAMETERS
    }

    fn validate(&self, setup: &Setup) -> Result<(), InputError> {
        let (scale, truth) = (setup.get("prior_b"), setup.get("theta0"));
        if setup.estimator() == Estimator::PosteriorMean
            && setup.get("prior_a") + setup.alpha() <= 1.0
        {
            return Err(InputError::new(
                "the Pareto posterior of one observation has no mean unless prior_a + alpha exceeds 1",
            ));
        }
        if setup.estimator().has_prior() && scale > truth * (1.0 - 1e-6) {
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
            Estimator::PosteriorMean => Box::new(mean::ParetoMean::new(setup)),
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

/// A loss at θ, or LRₙ where the likelihood is positive.
fn loss(loss: Quantity, x: f64, truth: f64, order: f64) -> f64 {
    match loss {
        Quantity::SqError => (truth * x.exp_m1()).powi(2),
        Quantity::Renyi => renyi(x, order),
        Quantity::Hellinger2 => hellinger2_of_renyi(x.abs()),
        Quantity::Kl if x < 0.0 => f64::INFINITY,
        _ => x,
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
