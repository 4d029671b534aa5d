//! Which bounds hold for which loss, and by what factor.

use super::Premises;
use crate::model::Estimator;
use crate::model::Quantity::{self, *};

/// The bounds on `renyi`, tightest first.
const RENYI_BOUNDS: [Quantity; 7] = [
    BoundMi,
    BoundPacBayes,
    BoundLocalised,
    BoundOracle,
    BoundCover,
    BoundMle,
    BoundMleBest,
];

impl Premises {
    /// Each (bound, factor) such that `loss` ≤ factor × bound, wherever the bound has a value.
    pub fn bounds_on(&self, loss: Quantity) -> Vec<(Quantity, f64)> {
        let facts = &self.facts;
        let c_alpha = facts.c_alpha.filter(|_| self.rates_obstacle().is_none());
        let per_renyi = match loss {
            Renyi => Some(1.0),
            Kl => facts.kl_per_renyi.or(c_alpha.and_then(|c| c.finite())),
            SqError => facts.sq_error_per_renyi,
            _ => None,
        };
        let mut bounds: Vec<_> = per_renyi
            .into_iter()
            .flat_map(|f| RENYI_BOUNDS.map(|b| (b, f)))
            .collect();
        match loss {
            Kl => bounds.push((BoundRate, 1.0)),
            SqError => bounds.push((BoundGaussian, 1.0)),
            Hellinger2 => {
                bounds.push((BoundHellinger, 1.0));
                // H² ≤ Dₐ for a ≥ ½.
                let others = RENYI_BOUNDS[1..].iter().filter(|_| self.order >= 0.5);
                bounds.extend(others.map(|&bound| (bound, 1.0)));
            }
            GenGap => bounds.extend([BoundGen, BoundGenPacBayes, BoundGenFinite].map(|b| (b, 1.0))),
            Risk => bounds.push((BoundErm, 1.0)),
            // The ERM bound, less the least risk.
            ExcessRisk if self.estimator == Estimator::Erm => {
                bounds.push((BoundGenFinite, 1.0));
            }
            _ => {}
        }
        bounds
    }
}
