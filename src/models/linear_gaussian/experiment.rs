//! A linear-Gaussian model as an experiment.

use super::LinearGaussian;
use super::sampler::FormSampler;
use crate::model::{
    Experiment, Facts, Pictures, PriorMass, Quantity, Sampler, Sampling, Value, Values,
};

impl Experiment for LinearGaussian {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn exact(&self, n: u64) -> Values {
        let at = self.at(n);
        let mut values = Values::default();
        for &quantity in self.quantities() {
            let failed = Value::Unknown("the design is too ill-conditioned to factorise");
            values.set(quantity, at.exact(quantity).map_or(failed, Value::from));
        }
        if !self.estimator.is_posterior() {
            let why = "a continuous point estimate reveals infinitely many digits of the sample";
            values.set(Quantity::Mi, Value::Infinite(why));
        }
        values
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
