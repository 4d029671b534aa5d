//! A model from outside the crate: log X ~ N(θ, 1), under a N(0, `prior_var`) prior.
//!
//! `cargo run --example log_normal -- --model log-normal` opens the explorer on it.

use mib_tui::Quantity::{Kl, KlPrior, Llr, Mi, Renyi, SqError};
use mib_tui::{
    Batch, Divergences, Estimator, Experiment, Facts, Fitted, InputError, Marginal, Model,
    Objective, Parameter, Pictures, PriorMass, Quantity, Sampler, Sampling, Section, Setup,
    Streams, Value, Values,
};
use rand_distr::{Distribution, StandardNormal};
use std::f64::consts::TAU;
use std::process::ExitCode;

fn main() -> ExitCode {
    mib_tui::run_command_line(std::env::args_os(), &[&LogNormal])
}

struct LogNormal;

const PARAMETERS: &[Parameter] = &[
    Parameter::ALPHA,
    Parameter::ORDER,
    Parameter::real("theta0", 1.0, -10.0, 10.0).described("θ₀", "The true mean of log X."),
    Parameter::real("prior_var", 1.0, 1e-3, 1e3).described("σ²", "The variance of the prior."),
];

impl Model for LogNormal {
    fn name(&self) -> &'static str {
        "log-normal"
    }

    fn title(&self) -> &'static str {
        "Log-normal"
    }

    fn about(&self) -> &'static str {
        "Positive data whose logarithm is Gaussian, with mean θ and variance 1."
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[Estimator::Tempered]
    }

    fn parameters(&self) -> &'static [Parameter] {
        PARAMETERS
    }

    fn losses(&self, _: Estimator) -> &'static [Quantity] {
        &[Renyi, Kl, SqError]
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let (theta0, prior_var) = (setup.get("theta0"), setup.get("prior_var"));
        Ok(Box::new(Tempered {
            alpha: setup.alpha(),
            order: setup.order(),
            theta0,
            prior_var,
        }))
    }
}

#[derive(Clone, Copy)]
struct Tempered {
    alpha: f64,
    order: f64,
    theta0: f64,
    prior_var: f64,
}

impl Experiment for Tempered {
    /// The Fisher information is 1. KL is (θ−θ₀)²/2, and Dₐ is a times that everywhere.
    fn facts(&self) -> Facts {
        Facts::new(1)
            .with_inverse_fisher_trace(1.0)
            .with_c_alpha(1.0 / self.alpha)
            .with_kl_per_renyi(1.0 / self.order)
            .with_sq_error_per_renyi(2.0 / self.order)
            .with_mi_limit(self.alpha.ln_1p() / 2.0)
    }

    /// Each value is quadratic in the noise, so its mean is the average over noise = ±1.
    fn exact(&self, n: u64) -> Values {
        let posterior = Posterior::new(*self, n);
        let pairs = posterior.given(-1.0).into_iter().zip(posterior.given(1.0));
        pairs.fold(Values::default(), |values, ((quantity, low), (_, high))| {
            values.with(quantity, f64::midpoint(low, high))
        })
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(Posterior::new(*self, sampling.n))
    }

    fn prior_mass(&self) -> Option<&dyn PriorMass> {
        Some(self)
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}

impl Pictures for Tempered {
    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let posterior = Posterior::new(*self, sampling.n);
        let (centre, spread) = (posterior.mean(0.0), posterior.average_variance());
        let at = move |step: i32| centre + f64::from(step) / 25.0 * spread.sqrt();
        let grid = move || (-120..=120).map(at);
        let heights = move |mean: f64, variance: f64| -> Vec<f64> {
            let density =
                |x: f64| (-(x - mean).powi(2) / (2.0 * variance)).exp() / (TAU * variance).sqrt();
            grid().map(density).collect()
        };
        let marginal = Marginal::new("θ", grid().collect(), move |streams| {
            let mean = posterior.mean(StandardNormal.sample(&mut streams.data));
            Fitted::Law(heights(mean, posterior.variance))
        });
        Some(
            marginal
                .with_truth(self.theta0)
                .with_prior(heights(0.0, self.prior_var))
                .with_average(heights(centre, spread)),
        )
    }

    fn objective(&self, n: u64, streams: &mut Streams) -> Option<Objective> {
        let (posterior, noise): (_, f64) = (
            Posterior::new(*self, n),
            StandardNormal.sample(&mut streams.data),
        );
        let (strength, prior_var) = (posterior.n * self.alpha, self.prior_var);
        let observed = self.theta0 + noise / posterior.n.sqrt();
        let surprise =
            (strength * prior_var).ln_1p() + observed.powi(2) / (prior_var + 1.0 / strength);
        let free_energy = (surprise - self.alpha * noise * noise) / 2.0;
        let terms = move |mean, sd: f64| {
            let law = (mean, sd * sd);
            (
                strength * posterior.llr(law, noise),
                divergence(law, (0.0, prior_var)),
            )
        };
        Some(Objective::new(
            posterior.mean(noise),
            posterior.variance.sqrt(),
            free_energy,
            terms,
        ))
    }

    fn section(&self) -> Option<Section<'_>> {
        let range = (self.theta0 - 4.0, self.theta0 + 4.0);
        let section = Section::new("θ", self.theta0, range, |theta, order| {
            let kl = (theta - self.theta0).powi(2) / 2.0;
            Divergences::new(kl, kl, order * kl)
        });
        Some(section.with_fisher(1.0))
    }
}

impl PriorMass for Tempered {
    fn psi(&self, t: f64) -> f64 {
        let spread = t * self.prior_var;
        (spread.ln_1p() + t * self.theta0.powi(2) / (1.0 + spread)) / 2.0
    }

    fn psi_renyi(&self, t: f64) -> Option<f64> {
        Some(self.psi(self.alpha * t))
    }

    fn dimension_limit(&self) -> Value {
        Value::Finite(0.5)
    }
}

/// N(`weight`·ȳ, `variance`), where ȳ is the mean of log X.
#[derive(Clone, Copy)]
struct Posterior {
    model: Tempered,
    n: f64,
    weight: f64,
    variance: f64,
}

impl Posterior {
    fn new(model: Tempered, n: u64) -> Self {
        let n = n as f64;
        let variance = 1.0 / (n * model.alpha + 1.0 / model.prior_var);
        Self {
            model,
            n,
            weight: n * model.alpha * variance,
            variance,
        }
    }

    /// Its mean for the dataset with ȳ = θ₀ + `noise`/√n.
    fn mean(&self, noise: f64) -> f64 {
        self.weight * (self.model.theta0 + noise / self.n.sqrt())
    }

    /// The variance of the average posterior.
    fn average_variance(&self) -> f64 {
        self.variance + self.weight * self.weight / self.n
    }

    /// That dataset's LRₙ, averaged over a Gaussian law.
    fn llr(&self, (mean, variance): (f64, f64), noise: f64) -> f64 {
        let error = mean - self.model.theta0;
        (error * error + variance) / 2.0 - error * noise / self.n.sqrt()
    }

    /// Each quantity, averaged over that dataset's posterior.
    fn given(&self, noise: f64) -> [(Quantity, f64); 6] {
        let law = (self.mean(noise), self.variance);
        let sq_error = (law.0 - self.model.theta0).powi(2) + self.variance;
        [
            (SqError, sq_error),
            (Kl, sq_error / 2.0),
            (Renyi, self.model.order * sq_error / 2.0),
            (Llr, self.llr(law, noise)),
            // The information is the mean KL divergence to the average posterior.
            (
                Mi,
                divergence(law, (self.mean(0.0), self.average_variance())),
            ),
            (KlPrior, divergence(law, (0.0, self.model.prior_var))),
        ]
    }
}

/// KL between two Gaussian laws, each a mean and a variance.
fn divergence((mean, variance): (f64, f64), (centre, spread): (f64, f64)) -> f64 {
    ((variance + (mean - centre).powi(2)) / spread - 1.0 + (spread / variance).ln()) / 2.0
}

impl Sampler for Posterior {
    fn quantities(&self) -> Vec<Quantity> {
        self.given(0.0).map(|(quantity, _)| quantity).into()
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        for replicate in batch.replicates() {
            for (quantity, value) in self.given(StandardNormal.sample(&mut streams.data)) {
                batch.record(replicate, quantity, value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use mib_tui::Scenario;

    /// At the defaults and n = 2, the posterior is N(ȳ/2, ½) and ȳ is N(1, ½).
    #[test]
    fn the_bounds_match_values_derived_by_hand() {
        let point = Scenario::new(&LogNormal).evaluate(2).unwrap();
        let (mi, half_ln2) = (1.25f64.ln() / 2.0, 2f64.ln() / 2.0);
        for (quantity, expected) in [
            (Renyi, 7.0 / 32.0),
            (Mi, mi),
            (Quantity::BoundMi, 3.0 / 16.0 + mi),
            (Quantity::BoundPacBayes, 1.0 / 8.0 + half_ln2),
            (Quantity::BoundOracle, 1.0 / 4.0 + half_ln2),
            (Quantity::BoundRate, 8.0),
        ] {
            let Some(Value::Finite(value)) = point.exact(quantity) else {
                panic!("{quantity:?}")
            };
            assert!(
                (value / expected - 1.0).abs() < 1e-9,
                "{quantity:?}: {value} ≠ {expected}"
            );
        }
        let simulated = point.simulated(Quantity::BoundMi).unwrap();
        assert!((simulated.value - (3.0 / 16.0 + mi)).abs() < 4.0 * simulated.se);
    }

    #[test]
    fn the_commands_know_it() {
        let folder = tempfile::tempdir().unwrap();
        for (command, text) in [
            ("run", "bound_localised"),
            ("check", "holds"),
            ("plot", "bound_mi"),
            ("plot --view=posterior", "average"),
            ("plot --view=objective", "objective"),
            ("plot --view=divergences", "renyi"),
        ] {
            let file = folder.path().join(command).with_extension("csv");
            let flags = ["--model=log-normal", "-o", file.to_str().unwrap()];
            let words = ["mib-tui"]
                .into_iter()
                .chain(command.split(' '))
                .chain(flags);
            assert_eq!(
                mib_tui::run_command_line(words, &[&LogNormal]),
                ExitCode::SUCCESS
            );
            let written = std::fs::read_to_string(file).unwrap();
            assert!(
                written.contains("log-normal") && written.contains(text),
                "{written}"
            );
        }
    }
}
