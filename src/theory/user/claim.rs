//! A comparison that the user typed. The audit judges it like any other.

use super::checked_name;
use super::evaluation::{Evaluated, Inputs};
use crate::contract::Quantity::{self, ConjectureLhs, ConjectureRhs};
use crate::contract::{InputError, printable};
use crate::language::UserFormula;
use crate::models::model_file::interned;
use crate::theory::audit::{Finding, Verdict, judge_together};
use crate::theory::claims::{Claim, Kind};
use crate::theory::point::{Point, Reading};
use crate::theory::terms::Terms;
use std::ops::Range;

/// Longer spellings first. Neither rounding nor noise can tell < from ≤.
const RELATIONS: [&str; 9] = ["<=", ">=", "==", "=<", "=>", "≤", "≥", "<", ">"];

#[derive(Clone, Debug, PartialEq)]
pub struct UserClaim {
    /// As it was typed.
    text: String,
    name: Option<String>,
    /// The smaller side first.
    sides: [UserFormula; 2],
    is_identity: bool,
}

/// The place of the first relation in `text` from `start` on.
fn relation_in(text: &str, start: usize) -> Option<Range<usize>> {
    text[start..].char_indices().find_map(|(at, _)| {
        let at = start + at;
        let relation = RELATIONS
            .iter()
            .find(|sign| text[at..].starts_with(**sign))?;
        Some(at..at + relation.len())
    })
}

impl UserClaim {
    /// Whether `text` is meant as a claim and not as a curve, whose name may hold a < too.
    pub fn is_meant_by(text: &str) -> bool {
        relation_in(text, 0).is_some_and(|relation| {
            let rest = RELATIONS
                .iter()
                .fold(text[relation.end..].to_owned(), |rest, sign| {
                    rest.replace(sign, "")
                });
            !rest.contains('=')
        })
    }

    /// Reads `LEFT <= RIGHT`, with `>=` or `==` in its place, and perhaps `NAME:` before it.
    pub fn parse(text: &str, known: &[&'static str]) -> Result<Self, InputError> {
        let text = printable(text.trim());
        let name = text.rsplit_once(':').map(|pair| pair.0);
        let start = name.map_or(0, |name| name.len() + 1);
        let Some(relation) = relation_in(&text, start) else {
            let place = text[start..]
                .find('=')
                .map_or(text.len()..text.len(), |at| start + at..start + at + 1);
            let advice = "a claim compares two formulas with <=, >= or ==, as in kl <= d/n";
            return Err(UserFormula::mistake(&text, place, advice));
        };
        if let Some(second) = relation_in(&text, relation.end) {
            let advice = "a claim makes one comparison: give each its own";
            return Err(UserFormula::mistake(&text, second, advice));
        }
        let mut sides = [
            UserFormula::parse(&text, start..relation.start, known)?,
            UserFormula::parse(&text, relation.end..text.len(), known)?,
        ];
        let sign = &text[relation];
        if sign.contains(['>', '≥']) {
            sides.reverse();
        }
        Ok(Self {
            name: name.map(checked_name).transpose()?,
            sides,
            is_identity: sign == "==",
            text,
        })
    }

    /// What [`parse`](Self::parse) reads.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// With the smaller side on the left.
    pub fn statement(&self) -> String {
        let sign = if self.is_identity { '=' } else { '≤' };
        format!("{} {sign} {}", self.sides[0].text(), self.sides[1].text())
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.sides.iter().flat_map(UserFormula::names).copied()
    }

    pub fn quantities(&self) -> impl Iterator<Item = Quantity> {
        self.sides.iter().flat_map(UserFormula::quantities)
    }
}

impl Point {
    /// The verdict on exact values, and the one on the simulation, where each has one. With
    /// neither, one finding says why the claim does not apply.
    pub(crate) fn audit_claim(&self, claim: &UserClaim) -> Vec<Finding> {
        let exact = self.weigh(claim, Inputs::Exact);
        let simulated = self.weigh(claim, Inputs::Simulated);
        let mut findings = match (exact.sides, simulated.is_simulated()) {
            (None, _) => vec![simulated],
            (Some(_), true) => vec![exact, simulated],
            (Some(_), false) => vec![exact],
        };
        judge_together(&mut findings);
        findings
    }

    fn weigh(&self, user: &UserClaim, by: Inputs) -> Finding {
        let statement = interned(&user.statement());
        let name = user.name.as_deref().map_or(statement, interned);
        let kind = if user.is_identity {
            Kind::Identity
        } else {
            Kind::Inequality
        };
        // Its sides take the places of the built-in conjecture's.
        let claim = Claim::new(name, statement, ConjectureLhs, ConjectureRhs).of_kind(kind);
        let sides = user.sides.each_ref().map(|side| self.evaluate(side, by));
        let mut finding = match sides {
            [Ok(left), Ok(right)] => self.weigh_sides(&claim, [left, right]),
            [Err(why), _] | [_, Err(why)] => Finding {
                verdict: Verdict::NotApplicable,
                note: why,
                ..Finding::open(&claim)
            },
        };
        finding.is_theorem = false;
        finding.is_users = true;
        finding
    }

    fn weigh_sides(&self, claim: &Claim, [left, right]: [Evaluated; 2]) -> Finding {
        let terms = Terms::from([(ConjectureLhs, left.term()), (ConjectureRhs, right.term())]);
        let mut finding = self
            .compare(claim, &[], &self.setting(), &terms)
            .expect("both sides have a term");
        let reading = |side: &Evaluated| Reading {
            value: side.estimate.value,
            se: self.summarise(side).map(|simulated| simulated.se),
        };
        finding.sides = Some([reading(&left), reading(&right)]);
        if let Some(why) = right.why_infinite.or(left.why_infinite) {
            let [left, right] = [left, right].map(|side| side.estimate.value);
            let is_vacuous = left == right || (left < right && claim.kind != Kind::Identity);
            let lead = if is_vacuous {
                "vacuous, since a side is infinite"
            } else {
                "a side is infinite"
            };
            finding.note = format!("{lead}: {why}");
            return finding;
        }
        for quantiles in [left.unpaired, right.unpaired].into_iter().flatten() {
            let paired = finding.margin.and_then(|margin| margin.se);
            finding.margin = Some(Reading {
                value: right.estimate.value - left.estimate.value,
                se: Some(paired.unwrap_or(0.0) + quantiles.se),
            });
            if let Some(doubt) = self
                .unconverged_note()
                .or(quantiles.caveat.map(String::from))
            {
                finding.is_trustworthy = false;
                finding.note = doubt;
            }
        }
        finding
    }
}
