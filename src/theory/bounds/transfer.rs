//! Which bounds hold for which loss, and by what factor.

use super::BOUNDS;
use super::record::{Bound, BoundSide};
use crate::contract::Estimator;
use crate::contract::Quantity::{self, *};
use crate::theory::assumptions::Assumption;
use crate::theory::premises::Premises;

impl Premises {
    /// Each (bound, factor) such that `loss` ≤ factor × bound, wherever the bound has a value.
    pub fn bounds_on(&self, loss: Quantity) -> Vec<(Quantity, f64)> {
        self.bounds_in_scope(BoundSide::Upper)
            .filter_map(|bound| Some((bound.quantity, self.factor(bound, loss)?)))
            .collect()
    }

    /// Each bound that `loss` cannot go below. None carries over from another loss.
    pub fn lower_bounds_on(&self, loss: Quantity) -> Vec<Quantity> {
        self.bounds_in_scope(BoundSide::Lower)
            .filter(|bound| bound.loss == loss)
            .map(|bound| bound.quantity)
            .collect()
    }

    /// Whether an upper bound reaches `loss` without Assumption 1. Those that assume it are finite
    /// only where the others carry over too.
    pub fn has_bound_on(&self, loss: Quantity) -> bool {
        self.bounds_in_scope(BoundSide::Upper)
            .filter(|bound| !bound.assumptions.contains(&Assumption::Comparable))
            .any(|bound| self.factor(bound, loss).is_some())
    }

    fn bounds_in_scope(&self, side: BoundSide) -> impl Iterator<Item = &'static Bound> {
        let all = BOUNDS.iter().copied();
        all.filter(move |bound| bound.side == side && bound.is_in_scope(self))
    }

    fn factor(&self, bound: &Bound, loss: Quantity) -> Option<f64> {
        match (bound.quantity, loss) {
            // It is the mean of a bound on single datasets, and adds nothing to PAC-Bayes on average.
            (BoundProbable, _) => None,
            _ if bound.loss == loss => Some(1.0),
            // `BoundHellinger` is the main theorem's own form for it.
            (BoundMi, Hellinger2) => None,
            // The ERM bound, less the least risk.
            (BoundGenFinite, ExcessRisk) if self.estimator == Estimator::Erm => Some(1.0),
            (_, Kl) if self.is_wrong() => None,
            (_, Hellinger2) if bound.loss == Renyi => self.per_renyi(loss).ok(),
            (_, Hellinger2 | Renyi) => None,
            _ if bound.loss == self.excess_if_misspecified(Renyi) => self.per_renyi(loss).ok(),
            _ => None,
        }
    }

    /// A constant with `loss` ≤ constant × Dₐ on all of Θ, or why none is known.
    fn per_renyi(&self, loss: Quantity) -> Result<f64, &'static str> {
        let facts = &self.facts;
        let c_alpha = facts.c_alpha.filter(|_| self.rates_obstacle().is_none());
        const NO_MULTIPLE: &str = "the bound is on the excess Dₐ, and no multiple of that is known to exceed this loss here";
        match loss {
            Renyi | ExcessRenyi => Ok(1.0),
            ExcessKl => facts.kl_per_renyi.ok_or(NO_MULTIPLE),
            SqError if self.is_wrong() => facts.sq_error_per_renyi.ok_or(NO_MULTIPLE),
            Kl if self.is_wrong() => Err(NO_MULTIPLE),
            Kl => (facts.kl_per_renyi.or(c_alpha.and_then(|c| c.finite())))
                .ok_or("the bounds are on E Dₐ, and no multiple of Dₐ is known to exceed KL on all of Θ"),
            SqError => facts.sq_error_per_renyi.ok_or(
                "the bounds are on E Dₐ, and no multiple of Dₐ is known to exceed the squared error on all of Θ",
            ),
            Hellinger2 if self.order >= 0.5 => Ok(1.0),
            Hellinger2 => Err("the other bounds are on E Dₐ, which exceeds E H² only if a ≥ ½"),
            _ => Err("the theory bounds no such average"),
        }
    }

    /// Why the main bounds do not carry over to `loss`, if they do not.
    pub fn why_no_bound(&self, loss: Quantity) -> Option<&'static str> {
        if self.has_likelihood() {
            return self.per_renyi(loss).err();
        }
        let is_unbounded = self.bounds_on(loss).is_empty();
        is_unbounded
            .then_some("the bounds are on the generalisation gap, and reach the risk only for erm")
    }
}
