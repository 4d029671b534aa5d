//! A claim at one setting of the search.

use crate::contract::Quantity;
use crate::numerics::cancel::Cancel;
use crate::simulation::{Effort, Scenario, Sizes, Study};
use crate::theory::{Analysis, Finding, UserClaim, Verdict};

/// A simulated margin this many standard errors below 0 is tried again on a fresh seed.
const SUSPECT: f64 = 2.5;
/// There it must reach this many, which noise alone does less than once in a million times.
const CONFIRMED: f64 = 5.0;
/// The second simulation is at least this much longer, and at most that.
const CONFIRMING_LENGTH: [f64; 2] = [2.0, 16.0];

/// A scenario with one n, and what it says of the claim.
#[derive(Clone, Debug)]
pub struct Case {
    pub scenario: Scenario,
    pub summary: String,
    pub finding: Finding,
}

impl Case {
    pub fn n(&self) -> u64 {
        self.scenario.sizes.ends().0
    }

    /// `scenario` has no moving settings left in `fixed`, of which `analysis` is.
    pub(super) fn new(
        scenario: Scenario,
        fixed: &Scenario,
        analysis: &Analysis,
        claim: &UserClaim,
        cancel: &Cancel,
    ) -> Self {
        let wanted: Vec<Quantity> = claim.quantities().collect();
        let point = Study::new(fixed, analysis, cancel)
            .only(Some(&wanted))
            .point(scenario.sizes.ends().0, |_| {});
        Self {
            scenario,
            summary: fixed.summary(&analysis.premises.facts.resolved),
            finding: point.audit_claim(claim).swap_remove(0),
        }
    }

    pub(super) fn is_infinite(&self) -> bool {
        let mut sides = self.finding.sides.iter().flatten();
        sides.any(|side| side.value.is_infinite())
    }

    /// The margin as a share of the sides, from −1 to 1. Noise counts against a close call.
    pub(super) fn slack(&self) -> Option<f64> {
        let [left, right] = self.finding.sides?.map(|side| side.value);
        let noise = self
            .finding
            .margin
            .and_then(|margin| margin.se)
            .unwrap_or(0.0);
        let margin = if self.finding.is_identity {
            -(right - left).abs()
        } else {
            right - left
        };
        Some((margin + 2.0 * noise) / (left.abs() + right.abs())).filter(|slack| slack.is_finite())
    }

    /// How many standard errors the simulated margin lies on the wrong side of 0.
    fn excess(&self) -> Option<f64> {
        let margin = self.finding.margin?;
        let excess = if self.finding.is_identity {
            margin.value.abs()
        } else {
            -margin.value
        };
        Some(excess / margin.se?)
    }

    /// For a simulation that looks like a violation, the longer one that is to confirm it.
    pub(super) fn second_trial(&self) -> Option<Scenario> {
        let is_open = matches!(
            self.finding.verdict,
            Verdict::Violated | Verdict::Unresolved
        );
        let excess = self
            .excess()
            .filter(|&excess| excess > SUSPECT && is_open)?;
        let [least, most] = CONFIRMING_LENGTH;
        let length = (1.5 * CONFIRMED / excess).powi(2).clamp(least, most).ceil() as u64;
        Some(Scenario {
            effort: Effort::Replicates(length * self.scenario.effort.expected_replicates().max(2)),
            seed: self.scenario.seed.wrapping_add(1),
            ..self.scenario.clone()
        })
    }

    /// Whether it is a counterexample, if its seed was not used to find it.
    pub(super) fn refutes(&self) -> bool {
        self.finding.verdict == Verdict::Violated
            && self.excess().is_none_or(|excess| excess > CONFIRMED)
    }
}

/// `scenario` at this size alone.
pub(super) fn narrowed(scenario: &Scenario, n: u64, effort: Effort) -> Scenario {
    Scenario {
        sizes: Sizes::List(vec![n]),
        effort,
        ..scenario.clone()
    }
}
