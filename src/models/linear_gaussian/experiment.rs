//! A linear-Gaussian model as an experiment.

use super::LinearGaussian;
use super::sampler::FormSampler;
use crate::contract::{
    Estimator, Experiment, Facts, Pictures, PriorMass, Quantity, Sampler, Sampling, Value, Values,
};

const ILL_CONDITIONED: Value = Value::Unknown("the design is too ill-conditioned to factorise");
const CONTINUOUS: Value =
    Value::Infinite("a continuous point estimate reveals infinitely many digits of the sample");

impl LinearGaussian {
    fn one_observations_information(&self, n: u64) -> Value {
        if n == 1 && self.estimator.is_point() {
            return CONTINUOUS;
        }
        self.at(n)
            .one_observations_information()
            .map_or(ILL_CONDITIONED, Value::from)
    }
}

impl Experiment for LinearGaussian {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn exact(&self, n: u64) -> Values {
        let at = self.at(n);
        let mut values = Values::default();
        for quantity in self.quantities() {
            values.set(
                quantity,
                at.exact(quantity).map_or(ILL_CONDITIONED, Value::from),
            );
        }
        if self.estimator.is_posterior() {
            values.set(Quantity::Coverage, at.first_interval().coverage());
        } else {
            values.set(Quantity::Mi, CONTINUOUS);
        }
        if self.estimator == Estimator::Tempered && !self.truth.is_wrong() {
            values.set(Quantity::FreeEnergyStep, self.free_energy_step(n as f64));
        }
        if at.mean_field().is_none() {
            values.set(Quantity::MiOne, self.one_observations_information(n));
        }
        values
    }

    fn exact_on_request(&self, n: u64, quantity: Quantity) -> Option<Value> {
        (quantity == Quantity::MiOne).then(|| self.one_observations_information(n))
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(FormSampler::new(self, sampling.n))
    }

    fn prior_mass(&self) -> Option<&dyn PriorMass> {
        Some(self)
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}
