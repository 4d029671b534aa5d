//! What decides which results apply to an experiment.

use crate::contract::{Estimator, Facts, Parameter, Quantity, Role, Setup};

/// The settings and facts that the theory reads. They do not depend on n.
#[derive(Clone, Debug)]
pub struct Premises {
    pub facts: Facts,
    /// For the user's formulas, which may name any parameter.
    pub(super) setup: Setup,
    pub estimator: Estimator,
    /// α; for a bounded loss, the inverse temperature.
    pub alpha: f64,
    pub order: f64,
    /// δ, the chance that a dataset may break its own bound.
    pub delta: f64,
    /// The boxes along each coordinate of the cover, if the estimator has one.
    pub cells: Option<f64>,
}

impl Premises {
    pub(super) fn new(facts: Facts, setup: &Setup) -> Self {
        let estimator = setup.estimator();
        let (alpha, order) = match setup.value_of(Role::Alpha) {
            Some(alpha) => (alpha, setup.order()),
            None => (setup.value_of(Role::InverseTemperature).unwrap_or(1.0), 0.5),
        };
        let has_cover = matches!(estimator, Estimator::Mle | Estimator::NetMle);
        let cells = setup.value_of(Role::Cells).filter(|_| has_cover);
        Self {
            facts,
            setup: setup.clone(),
            estimator,
            alpha,
            order,
            delta: setup
                .value_of(Role::Delta)
                .unwrap_or(Parameter::DELTA.default),
            cells,
        }
    }

    pub fn has_likelihood(&self) -> bool {
        self.facts.bounded_loss.is_none()
    }

    /// Whether the data do not come from the model.
    pub fn is_wrong(&self) -> bool {
        self.facts.misspecification.is_some()
    }

    /// What falls to 0 with n in place of `loss`: in a wrong model, its excess over θ*'s.
    pub fn excess_if_misspecified(&self, loss: Quantity) -> Quantity {
        if self.is_wrong() { loss.excess() } else { loss }
    }

    /// Why the oracle, localised and rate bounds do not apply, if they do not.
    pub fn rates_obstacle(&self) -> Option<&'static str> {
        self.wrongness().or(self.tempering_obstacle())
    }

    /// Why this is not the tempered posterior of a right model, if it is not.
    pub fn tempered_obstacle(&self) -> Option<&'static str> {
        let is_other = self.estimator != Estimator::Tempered || !self.has_likelihood();
        self.wrongness()
            .or(is_other.then_some("the estimator is not the tempered posterior"))
    }

    pub(super) fn wrongness(&self) -> Option<&'static str> {
        self.is_wrong().then_some("the model is wrong")
    }

    pub(super) fn tempering_obstacle(&self) -> Option<&'static str> {
        if !self.estimator.is_posterior() {
            Some("the estimator is not a posterior")
        } else if self.alpha == 1.0 {
            Some("α = 1")
        } else {
            (self.order != self.alpha).then_some("the order differs from α")
        }
    }

    /// The constant of Assumption 2, or of 2′.
    pub fn dimension_quantity(&self) -> Quantity {
        if self.estimator.is_variational() {
            Quantity::DVariational
        } else {
            Quantity::DPrior
        }
    }
}
