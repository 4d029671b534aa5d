//! A real model with one thing changed.

use mib_tui::{
    Batch, Estimator, Experiment, Facts, InputError, Model, Parameter, Quantity, Sampler, Sampling,
    Setup, Streams, Value, Values,
};

#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// It has no exact values, so that a run over many seeds does not repeat their work.
    SimulationOnly,
    /// One exact value is multiplied by this.
    Scaled(Quantity, f64),
    /// Exact and simulated values alike are for twice the sample size.
    DoubledSample,
    /// The batches are short and all the same, so the standard errors are too small.
    RepeatedBatches,
    /// This estimator has datasets of its own.
    OwnDatasets(Estimator),
    /// It has no exact values, and its sampler promises this quantity but never records it.
    Unrecorded(Quantity),
}

/// The model's own values after `change`. The bounds that need its prior or its cover are gone.
pub fn altered(model: &'static dyn Model, change: Change) -> &'static dyn Model {
    Box::leak(Box::new(AlteredModel { model, change }))
}

struct AlteredModel {
    model: &'static dyn Model,
    change: Change,
}

impl Model for AlteredModel {
    fn name(&self) -> &'static str {
        self.model.name()
    }

    fn title(&self) -> &'static str {
        self.model.title()
    }

    fn about(&self) -> &'static str {
        self.model.about()
    }

    fn estimators(&self) -> &'static [Estimator] {
        self.model.estimators()
    }

    fn parameters(&self) -> &'static [Parameter] {
        self.model.parameters()
    }

    fn validate(&self, setup: &Setup) -> Result<(), InputError> {
        self.model.validate(setup)
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let (experiment, estimator) = (self.model.build(setup)?, setup.estimator());
        Ok(Box::new(AlteredExperiment {
            experiment,
            estimator,
            change: self.change,
        }))
    }

    fn batch_size(&self) -> usize {
        match self.change {
            Change::RepeatedBatches => 100,
            _ => self.model.batch_size(),
        }
    }
}

struct AlteredExperiment {
    experiment: Box<dyn Experiment>,
    estimator: Estimator,
    change: Change,
}

impl Experiment for AlteredExperiment {
    fn facts(&self) -> Facts {
        self.experiment.facts()
    }

    fn exact(&self, n: u64) -> Values {
        match self.change {
            Change::SimulationOnly | Change::Unrecorded(_) => Values::default(),
            Change::DoubledSample => self.experiment.exact(2 * n),
            Change::Scaled(quantity, factor) => {
                let values = self.experiment.exact(n);
                match values.get(quantity) {
                    Some(Value::Finite(value)) => values.with(quantity, factor * value),
                    _ => values,
                }
            }
            _ => self.experiment.exact(n),
        }
    }

    fn sampler(&self, mut sampling: Sampling) -> Box<dyn Sampler + '_> {
        let fixed_data = match self.change {
            Change::RepeatedBatches => Some(sampling.pilot().data),
            Change::OwnDatasets(estimator) if estimator == self.estimator => {
                Some(sampling.pilot().data)
            }
            Change::DoubledSample => {
                sampling.n *= 2;
                None
            }
            _ => None,
        };
        Box::new(AlteredSampler {
            sampler: self.experiment.sampler(sampling),
            fixed_data,
            change: self.change,
        })
    }
}

struct AlteredSampler<'a> {
    sampler: Box<dyn Sampler + 'a>,
    /// The stream from which every batch draws its datasets, in place of its own.
    fixed_data: Option<mib_tui::Generator>,
    change: Change,
}

impl Sampler for AlteredSampler<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        let mut quantities = self.sampler.quantities();
        if let Change::Unrecorded(quantity) = self.change {
            quantities.push(quantity);
        }
        quantities
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        if let Some(data) = &self.fixed_data {
            streams.data = data.clone();
        }
        self.sampler.fill(streams, batch);
    }

    fn unreliable_error(&self, quantity: Quantity) -> Option<&'static str> {
        self.sampler.unreliable_error(quantity)
    }
}
