//! Verdicts on the theory's claims.
//!
//! - Rounding is 1e-6 of the terms that make up the two sides, plus 1e-11 nats for each information,
//!   carried through the bound's formula. A row whose sides are reversed by less than that says so.
//! - Noise is z standard errors of the difference. Both sides come from the same datasets, so that
//!   error is paired, by the delta method.
//! - With m simulated rows in one audit, z is the two-sided normal quantile at 0.001/m (Bonferroni):
//!   3.3 for one row, 3.9 for ten and 4.9 for a thousand. That takes the means to be normal.

use super::assumptions::{Assessed, Assumption, Status};
use super::bounds::Bound;
use super::claims::{Claim, Kind, Setting, Side};
use super::estimate::{Estimate, ROUNDING};
use super::identities::RELATIONS;
use super::point::{Point, Reading};
use super::terms::{Term, Terms};
use crate::contract::Quantity;
use crate::numerics::special::two_sided_normal_quantile;

/// The chance that noise alone gives a wrong verdict anywhere in one audit.
const FAMILY_ERROR: f64 = 1e-3;

/// What the evidence says of one result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The evidence shows it, or for an identity agrees with it.
    Holds,
    /// The evidence shows the opposite.
    Violated,
    /// The two sides are too close for the simulation to tell.
    Unresolved,
    /// One of its assumptions fails.
    NotApplicable,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Violated => "violated",
            Self::Unresolved => "unresolved",
            Self::NotApplicable => "not applicable",
        }
    }
}

/// One result of the theory, checked at one point by one method.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The result's name, such as "main theorem".
    pub name: &'static str,
    /// Such as "renyi ≤ bound_mi".
    pub statement: &'static str,
    /// False for the conjecture, whose violation is expected.
    pub is_theorem: bool,
    /// The verdict.
    pub verdict: Verdict,
    /// None where a side has no value because an assumption fails.
    pub(crate) sides: Option<[Reading; 2]>,
    /// Right minus left, if either is simulated and both are finite.
    pub(crate) margin: Option<Reading>,
    pub(crate) assumptions: Vec<Assessed>,
    pub(crate) note: String,
    /// Whether the model computes one side from the other, so that the check cannot fail.
    pub(crate) is_by_construction: bool,
    /// Whether it bounds an excess that is not positive.
    pub(crate) is_empty: bool,
    /// Whether the user typed it.
    pub(crate) is_users: bool,
    pub(crate) is_identity: bool,
    pub(super) title: Option<&'static str>,
    pub(super) rounding: f64,
    pub(super) is_trustworthy: bool,
}

impl Finding {
    /// With no evidence yet.
    pub(super) fn open(claim: &Claim) -> Self {
        Self {
            name: claim.name,
            statement: claim.statement,
            is_theorem: claim.kind != Kind::Conjecture,
            verdict: Verdict::Unresolved,
            sides: None,
            margin: None,
            assumptions: Vec::new(),
            note: String::new(),
            is_by_construction: false,
            is_empty: false,
            is_users: false,
            is_identity: claim.kind == Kind::Identity,
            title: claim.title,
            rounding: 0.0,
            is_trustworthy: true,
        }
    }

    pub(crate) fn is_simulated(&self) -> bool {
        self.margin.is_some()
    }

    /// Its name for people to read.
    pub(crate) fn title(&self) -> &'static str {
        self.title.unwrap_or(self.name)
    }

    /// The verdict for people to read.
    pub(crate) fn verdict_text(&self) -> &'static str {
        match self.verdict {
            Verdict::Violated if !self.is_theorem => "refuted",
            Verdict::Holds if self.is_users => "not refuted",
            verdict if self.is_users => verdict.name(),
            _ if !self.is_theorem => "not refuted here",
            Verdict::Holds if self.is_empty => "true but empty",
            Verdict::Holds if self.is_by_construction => "by construction",
            verdict => verdict.name(),
        }
    }

    /// Right ÷ left.
    pub(crate) fn ratio(&self) -> Option<f64> {
        let [left, right] = self.sides?;
        Some(right.value / left.value).filter(|ratio| !ratio.is_nan() && left.value > 0.0)
    }

    /// Decides it, counting a simulated margin only beyond `threshold` standard errors.
    fn judge(&mut self, threshold: f64) {
        let Some([left, right]) = self
            .sides
            .filter(|_| self.verdict != Verdict::NotApplicable)
        else {
            return;
        };
        let margin = if left.value == right.value {
            0.0
        } else {
            right.value - left.value
        };
        let noise = threshold * self.margin.and_then(|margin| margin.se).unwrap_or(0.0);
        let excess = if self.is_identity {
            margin.abs()
        } else {
            -margin
        };
        self.verdict =
            if excess <= self.rounding - noise || (self.is_identity && excess <= self.rounding) {
                Verdict::Holds
            } else if excess > self.rounding + noise && self.is_trustworthy {
                Verdict::Violated
            } else if self.is_identity && self.is_trustworthy && excess.is_finite() {
                Verdict::Holds
            } else {
                Verdict::Unresolved
            };
    }
}

/// Decides `findings` together, allowing for how many simulated comparisons they make (Bonferroni).
pub fn judge_together<'a>(findings: impl IntoIterator<Item = &'a mut Finding>) {
    let findings: Vec<_> = findings.into_iter().collect();
    let comparisons = findings
        .iter()
        .filter(|finding| finding.is_simulated())
        .count()
        .max(1);
    let threshold = two_sided_normal_quantile(FAMILY_ERROR / comparisons as f64);
    findings
        .into_iter()
        .for_each(|finding| finding.judge(threshold));
}

impl Point {
    pub(super) fn setting(&self) -> Setting<'_> {
        Setting {
            premises: &self.premises,
            n: self.n() as f64,
            has_mi: self.information() == Quantity::Mi,
            c_alpha: self.exact(Quantity::CAlpha).and_then(|c| c.finite()),
        }
    }

    /// Checks every result that applies: on exact values where both sides have one, and again on
    /// the simulation.
    pub fn audit(&self) -> Vec<Finding> {
        let setting = self.setting();
        let bounds = Quantity::ALL
            .iter()
            .filter_map(|&quantity| Bound::of(quantity));
        let claims = bounds
            .filter(|bound| bound.is_in_scope(&self.premises))
            .flat_map(|bound| bound.claims.iter().map(|&claim| (claim, bound.assumptions)))
            .chain(RELATIONS.iter().copied());
        let mut findings = Vec::new();
        for (claim, assumptions) in claims.filter(|(claim, _)| (claim.is_made)(&setting)) {
            let [exact, simulated] = [&self.exact, &self.mixed]
                .map(|terms| self.compare(&claim, assumptions, &setting, terms));
            let is_new = |finding: &Finding| finding.is_simulated() || exact.is_none();
            let simulated = simulated.filter(is_new);
            findings.extend(exact.into_iter().chain(simulated));
        }
        judge_together(&mut findings);
        findings
    }

    pub(super) fn compare(
        &self,
        claim: &Claim,
        assumptions: &[Assumption],
        setting: &Setting,
        terms: &Terms,
    ) -> Option<Finding> {
        let assumptions = Assumption::assess_all(assumptions, &self.premises, &self.exact);
        let sides = claim.sides(setting);
        let failed = assumptions
            .iter()
            .find(|assumption| assumption.status == Status::Fails);
        let mut finding = Finding::open(claim);
        if let Some(failed) = failed {
            (finding.verdict, finding.note) = (Verdict::NotApplicable, failed.to_string());
        }
        finding.assumptions = assumptions;
        let is_applicable = finding.verdict != Verdict::NotApplicable;
        let [Some(left), Some(right)] = sides.each_ref().map(|side| total(side, terms)) else {
            return (!is_applicable).then_some(finding);
        };
        let right = right.map(|sum| sum + Estimate::constant((claim.allowance)(setting)));
        let reading = |side: &Result<Estimate, (f64, &str)>| match side {
            Ok(estimate) => Reading {
                value: estimate.value,
                se: estimate
                    .is_simulated()
                    .then(|| self.sample.summarise(estimate).se),
            },
            Err((infinity, _)) => Reading {
                value: *infinity,
                se: None,
            },
        };
        finding.sides = Some([reading(&left), reading(&right)]);
        finding.is_empty =
            sides[0] == [(1.0, Quantity::ExcessRenyi)] && reading(&left).value <= 0.0;
        match (left, right) {
            (Ok(left), Ok(right)) => {
                let larger = left.value.abs().max(right.value.abs());
                let margin = right - left;
                finding.rounding = ROUNDING * margin.magnitude;
                let is_reversed = -margin.value > ROUNDING * larger;
                if is_reversed && -margin.value <= finding.rounding && is_applicable {
                    finding.note =
                        "the sides differ by less than the rounding of their terms".into();
                }
                if margin.is_simulated() {
                    let summary = self.sample.summarise(&margin);
                    finding.margin = Some(Reading {
                        value: summary.value,
                        se: Some(summary.se),
                    });
                    let doubt = self.unconverged_note().or(summary.caveat.map(String::from));
                    finding.is_trustworthy = doubt.is_none();
                    finding.note = doubt.unwrap_or(finding.note);
                }
            }
            (_, Err((_, why))) if is_applicable => {
                finding.note = format!("it says nothing, since {why}")
            }
            (Err((_, why)), _) if is_applicable => finding.note = why.into(),
            _ => {}
        }
        if finding.is_empty {
            let empty =
                "true but empty: the excess Dₐ is not positive, so it no longer measures closeness";
            finding.note = [empty, &finding.note]
                .join("; ")
                .trim_end_matches("; ")
                .into();
        }
        let facts = &self.premises.facts;
        let used = if finding.is_simulated() {
            &facts.simulated_through
        } else {
            &facts.exact_through
        };
        if claim
            .follows_from
            .is_some_and(|identity| used.contains(&identity))
        {
            finding.is_by_construction = true;
            finding.note = "by construction: the model computes one side from the other".into();
        }
        Some(finding)
    }
}

/// A side's value, or its infinity with the reason. None if it has no value.
fn total(side: &Side, terms: &Terms) -> Option<Result<Estimate, (f64, &'static str)>> {
    let mut sum = Ok(Estimate::constant(0.0));
    for &(factor, quantity) in side {
        sum = match terms.get(&quantity)? {
            // The bounds are on the gap's size.
            Term::Finite(gap) if quantity == Quantity::GenGap => Ok(gap.clone().abs()),
            Term::Finite(estimate) => sum.map(|sum| sum + estimate.clone() * factor),
            Term::Infinite(why) if factor > 0.0 => Err((f64::INFINITY, *why)),
            Term::NegativeInfinite(why) if side.len() == 1 => Err((f64::NEG_INFINITY, *why)),
            _ => return None,
        };
    }
    Some(sum)
}
