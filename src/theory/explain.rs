//! A point in words: why a value is absent, what is assumed, and each bound with its numbers.

use super::assumptions::{Assessed, Assumption};
use super::bounds::Bound;
use super::datasets::NO_DATASET_TERMS;
use super::derived::{inputs_of, needs};
use super::point::Point;
use super::terms::Term;
use crate::contract::{Quantity, Value};
use crate::numerics::text::{rounded, shortest};

/// Why a quantity has no finite value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Absence {
    pub kind: AbsenceKind,
    pub why: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AbsenceKind {
    Infinite,
    NegativeInfinite,
    /// It has a value, which could not be computed.
    Unknown,
    /// It is not defined here, or the model has no way to it.
    NotApplicable,
}

impl Absence {
    /// A clause that says it of the quantity called `name`.
    pub fn of(self, name: &str) -> String {
        let verb = match self.kind {
            AbsenceKind::Infinite => "is infinite",
            AbsenceKind::NegativeInfinite => "is −∞",
            AbsenceKind::Unknown => "was not computed",
            AbsenceKind::NotApplicable => "does not apply",
        };
        format!("{name} {verb}: {}", self.why)
    }
}

impl Point {
    /// Why `quantity` has no finite value, if a reason is known.
    pub(crate) fn absence(&self, quantity: Quantity) -> Option<Absence> {
        let (kind, why) = match (self.exact(quantity), self.mixed.get(&quantity)) {
            (Some(Value::Infinite(why)), _) => (AbsenceKind::Infinite, why),
            (Some(Value::NegativeInfinite(why)), _) => (AbsenceKind::NegativeInfinite, why),
            (Some(Value::Unknown(why)), _) | (_, Some(&Term::Unknown(why))) => {
                (AbsenceKind::Unknown, why)
            }
            (None, None) => (AbsenceKind::NotApplicable, self.why_lacking(quantity)?),
            _ => return None,
        };
        Some(Absence { kind, why })
    }

    fn why_lacking(&self, quantity: Quantity) -> Option<&'static str> {
        use Quantity::*;
        let (premises, bound) = (&self.premises, Bound::of(quantity));
        if let Some(obstacle) = bound.and_then(|bound| bound.obstacle(premises)) {
            return Some(obstacle);
        }
        let has_no_density =
            premises.is_wrong() && premises.facts.misspecification.as_ref()?.kl_floor.is_none();
        // Until then, a value may only be waiting for the simulation.
        let (is_simulated, details) = (self.replicates() > 0, self.sample.details);
        match quantity {
            KlFloor | ExcessKl | ExcessLlr | ExcessRenyi | SafeAlpha if !premises.is_wrong() => {
                Some("the model is right")
            }
            FreeEnergyStep | LearningCoefficient if premises.tempered_obstacle().is_some() => {
                premises.tempered_obstacle()
            }
            FreeEnergyStep => (self.exact(FreeEnergy).is_none())
                .then_some("the free energy has no exact value in this model"),
            LearningCoefficient => self.absence(Kl).map(|_| "it needs a finite E KL"),
            PriorDimension => premises
                .wrongness()
                .or(Some("it needs a posterior, and the prior's mass near θ₀")),
            SafeAlpha => Some("the model's Hessian at θ* is singular or unknown"),
            _ if has_no_density
                && (matches!(quantity, KlFloor | Renyi | Hellinger2)
                    || [Kl, Llr].iter().any(|&q| needs(quantity, q))) =>
            {
                Some("the truth has no density, so only the excess losses are defined")
            }
            Coverage | Exceedance | ExceedanceMi if !premises.estimator.is_posterior() => {
                Some("the estimator is not a posterior")
            }
            Exceedance | ExceedanceMi if is_simulated && details.datasets => {
                Some(match self.mixed.contains_key(&Exceedance) {
                    true => "the average posterior is unknown",
                    false => NO_DATASET_TERMS,
                })
            }
            MiOne | BoundIndividual => self
                .given
                .lacks_mi_one
                .then_some(Bound::of(BoundIndividual)?.missing_reason),
            _ if quantity.quantile_level().is_some() => (details.drawn_loss.is_some()
                && self.simulated(quantity).is_none())
            .then_some("the model does not draw this loss, as where its average is infinite"),
            _ => bound
                .filter(|bound| is_simulated || bound.recipe.formula().is_none())
                .map(|bound| bound.missing_reason),
        }
    }

    /// Why `quantity` is infinite or could not be computed, if that is so.
    pub(crate) fn why_missing(&self, quantity: Quantity) -> Option<String> {
        let absence = self
            .absence(quantity)
            .filter(|absence| absence.kind != AbsenceKind::NotApplicable);
        Some(absence?.of(quantity.name()))
    }

    /// Whether `quantity` is made with `mi_upper`, for want of the information itself.
    pub(crate) fn rests_on_mi_upper(&self, quantity: Quantity) -> bool {
        self.information() == Quantity::MiUpper
            && inputs_of(quantity).is_some_and(|inputs| inputs.contains(&Quantity::Mi))
    }

    /// Whether `bound_excess`, though true, says nothing, since what it bounds is not positive.
    pub(crate) fn is_excess_bound_empty(&self) -> bool {
        self.reading(Quantity::ExcessRenyi)
            .is_some_and(|excess| excess.value <= 0.0)
    }

    /// The name of `quantity` on the screen.
    pub(crate) fn label(&self, quantity: Quantity) -> String {
        let qualifier = if self.rests_on_mi_upper(quantity) {
            " from above"
        } else {
            ""
        };
        format!("{}{qualifier}", quantity.label())
    }

    /// The assumptions that matter to this estimator.
    pub(crate) fn assumptions(&self) -> Vec<Assessed> {
        Assumption::assess_all(
            Assumption::relevant(&self.premises),
            &self.premises,
            &self.exact,
        )
    }

    /// The quantity that a formula's term stands for here, if it is one.
    fn quantity_called(&self, term: &str) -> Option<Quantity> {
        Some(match *Quantity::ALL.iter().find(|q| q.name() == term)? {
            Quantity::Mi => self.information(),
            Quantity::DPrior => self.premises.dimension_quantity(),
            other => other,
        })
    }

    /// `llr` is `kl` less the overfitting, and at α = 1 the two can cancel.
    fn is_llr_rounding(&self) -> bool {
        let both = self.reading(Quantity::Llr).zip(self.reading(Quantity::Kl));
        both.is_some_and(|(llr, kl)| kl.value.is_finite() && llr.value.abs() < 1e-13 * kl.value)
    }

    fn number_of(&self, term: &str) -> Option<String> {
        let (premises, mut named) = (&self.premises, self.given.named.iter());
        let value = match (term, self.quantity_called(term)) {
            (_, Some(Quantity::Llr)) if self.is_llr_rounding() => 0.0,
            (_, Some(quantity)) => self.reading(quantity)?.value,
            ("n", _) => return Some(shortest(self.n() as f64)),
            ("a", _) => return Some(rounded(premises.order, 6)),
            ("α", _) => return Some(rounded(premises.alpha, 6)),
            ("(1−a)", _) => 1.0 - premises.order,
            ("log(1/δ)", _) => -premises.delta.ln(),
            _ => named.find(|pair| pair.0 == term)?.1,
        };
        value.is_finite().then(|| rounded(value, 3))
    }
}

impl Bound {
    /// Its formula in the talk's symbols.
    pub fn in_symbols(&self, point: &Point) -> String {
        let symbol = |term: &str| {
            Some(
                point
                    .quantity_called(term)
                    .map_or(term, |q| q.label())
                    .into(),
            )
        };
        self.written(symbol).unwrap_or_default()
    }

    /// Its formula with the numbers of `point`, if they are all finite.
    pub fn with_numbers(&self, point: &Point) -> Option<String> {
        self.written(|term| point.number_of(term))
    }

    fn written(&self, term_as: impl Fn(&str) -> Option<String>) -> Option<String> {
        let pieces = self.formula.split(['{', '}']).enumerate();
        pieces
            .map(|(place, piece)| {
                if place % 2 == 0 {
                    Some(piece.into())
                } else {
                    term_as(piece)
                }
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::{Estimator, setup_of};
    use crate::models::MODELS;
    use crate::theory::{Analysis, BOUNDS};

    fn point(model: &str, estimator: Estimator, settings: &str) -> Point {
        let model = *MODELS.iter().find(|one| one.name() == model).unwrap();
        Analysis::new(model, &setup_of(model, estimator, settings))
            .unwrap()
            .thorough(10)
    }

    #[test]
    fn every_bound_shows_its_numbers_or_says_why_not() {
        let points = [
            point("gaussian", Estimator::Tempered, ""),
            point("gaussian", Estimator::Mle, ""),
            point("gaussian", Estimator::NetMle, ""),
            point("finite", Estimator::Erm, ""),
            point("gaussian", Estimator::Tempered, "dispersion=2"),
        ];
        for bound in BOUNDS.iter() {
            assert!(
                points
                    .iter()
                    .any(|point| bound.with_numbers(point).is_some()),
                "{}",
                bound.formula
            );
            assert!(
                points
                    .iter()
                    .any(|point| point.absence(bound.quantity).is_some()),
                "{}",
                bound.formula
            );
        }
        let main = Bound::of(Quantity::BoundMi).unwrap();
        assert_eq!(main.in_symbols(&points[0]), "(a·E LRₙ + I(θ̂;S)/n)/(1−a)");
        assert_eq!(
            main.with_numbers(&points[0]).unwrap(),
            "(0.5·0.243 + 0.871/10)/0.5"
        );
    }

    #[test]
    fn a_bound_that_vanishes_has_a_reason() {
        let absence =
            point("gaussian", Estimator::Tempered, "alpha=1").absence(Quantity::BoundLocalised);
        assert_eq!(absence.unwrap().of("it"), "it does not apply: α = 1");
        let unbounded = point("poisson", Estimator::Tempered, "").premises;
        assert!(unbounded.bounds_on(Quantity::SqError).is_empty());
        assert!(unbounded.why_no_bound(Quantity::SqError).is_some());
        let bounded = point("poisson", Estimator::Tempered, "upper=9").premises;
        assert_eq!(bounded.why_no_bound(Quantity::SqError), None);
    }

    #[test]
    fn a_bound_on_the_upper_information_says_so() {
        let label = |model| point(model, Estimator::Erm, "").label(Quantity::BoundGen);
        assert_eq!(
            [label("finite"), label("histogram")],
            ["√(I/2n)", "√(I/2n) from above"]
        );
    }
}
