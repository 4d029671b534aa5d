//! What the battery examines: a model with one of its estimators, and settings for it.

use crate::raw::{self, Example};
use mib_tui::{Estimator, InputError, MODELS, Model, Point, Quantity, Scenario, Value};
use std::fmt;

/// The quantities that models compute themselves. The theory derives the rest.
pub const PRIMITIVES: &[Quantity] = {
    use Quantity::*;
    &[
        SqError,
        Kl,
        Renyi,
        Hellinger2,
        Llr,
        Risk,
        TrainRisk,
        Mi,
        MiLower,
        MiUpper,
        KlPrior,
        FreeEnergy,
        SeparatedShare,
        SqErrorUnseparated,
        KlUnseparated,
        RenyiUnseparated,
        ExcessKl,
        ExcessLlr,
        ExcessRenyi,
        Coverage,
        MiOne,
    ]
};

#[derive(Clone)]
pub struct Subject {
    pub model: &'static dyn Model,
    pub estimator: Estimator,
    /// `name=value` pairs, separated by spaces. A later one overrides an earlier one.
    pub settings: String,
    pub n: u64,
}

impl Subject {
    /// Each estimator of each registered model, at its defaults.
    pub fn all() -> Vec<Self> {
        MODELS.iter().flat_map(|&model| Self::of(model)).collect()
    }

    pub fn of(model: &'static dyn Model) -> Vec<Self> {
        let subject = |&estimator| Self {
            model,
            estimator,
            settings: String::new(),
            n: 100,
        };
        model.estimators().iter().map(subject).collect()
    }

    pub fn at(&self, n: u64) -> Self {
        Self { n, ..self.clone() }
    }

    /// The model's examples that suit this estimator. It fails if there are none.
    pub fn examples(&self) -> Vec<Self> {
        let with = |&Example { settings, n, .. }: &Example| Self {
            settings: settings.into(),
            ..self.at(n)
        };
        let all = raw::examples(self.model.name()).map(with);
        let has_cover = |s: &Self| s.estimator != Estimator::NetMle || s.setting("cells").is_some();
        let accepted: Vec<_> = all
            .filter(|s| has_cover(s) && s.try_evaluate(0, 1).is_ok())
            .collect();
        assert!(
            !accepted.is_empty(),
            "{self} has no example in tests/battery/raw/"
        );
        accepted
    }

    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.settings
            .split_whitespace()
            .filter_map(|pair| pair.split_once('='))
    }

    /// The value that the settings give a parameter, if any.
    pub fn setting(&self, name: &str) -> Option<f64> {
        self.pairs()
            .rfind(|pair| pair.0 == name)
            .map(|pair| pair.1.parse().unwrap())
    }

    #[track_caller]
    pub fn get(&self, name: &str) -> f64 {
        self.setting(name)
            .unwrap_or_else(|| panic!("{self} does not set {name}"))
    }

    /// The Rényi order.
    pub fn order(&self) -> f64 {
        let alpha = self.get("alpha");
        self.setting("order")
            .unwrap_or(if alpha < 1.0 { alpha } else { 0.5 })
    }

    /// Replicates for a close comparison. A model with small batches is a slow one.
    pub fn ample_replicates(&self) -> u64 {
        (16 * self.model.batch_size() as u64).max(4000)
    }

    pub fn try_evaluate(&self, replicates: u64, seed: u64) -> Result<Point, InputError> {
        let mut scenario = Scenario::new(self.model);
        scenario.set_estimator(self.estimator).unwrap();
        scenario.set_replicates(replicates).unwrap();
        scenario.set_seed(seed);
        self.pairs()
            .for_each(|(name, value)| scenario.set(name, value).unwrap());
        scenario.evaluate(self.n)
    }

    pub fn evaluate(&self, replicates: u64, seed: u64) -> Point {
        self.try_evaluate(replicates, seed)
            .unwrap_or_else(|error| panic!("{self}: {error}"))
    }
}

/// The flags that reproduce it.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "--model {} --estimator {}",
            self.model.name(),
            self.estimator.name()
        )?;
        self.pairs()
            .try_for_each(|(name, value)| write!(f, " --set {name}={value}"))?;
        write!(f, " --n {}", self.n)
    }
}

pub fn finite(point: &Point, quantity: Quantity) -> Option<f64> {
    match point.exact(quantity)? {
        Value::Finite(value) => Some(value),
        _ => None,
    }
}

pub fn is_infinite(point: &Point, quantity: Quantity) -> bool {
    matches!(
        point.exact(quantity),
        Some(Value::Infinite(_) | Value::NegativeInfinite(_))
    )
}
