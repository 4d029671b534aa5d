//! The bounds that are formulas in a model's own quantities. One table serves exact and
//! simulated inputs alike.

use super::Estimate;
use crate::model::Quantity::{self, *};
use crate::model::{BoundedLoss, Value};
use std::collections::BTreeMap;

/// What the formulas need besides quantities.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub n: f64,
    /// The Rényi order a.
    pub order: f64,
    pub bounded_loss: Option<BoundedLoss>,
}

impl Context {
    /// (a·`fit` + `complexity`/n)/(1−a), the shape of the main theorem.
    pub fn renyi_bound(&self, fit: Estimate, complexity: Estimate) -> Estimate {
        (fit * self.order + complexity / self.n) / (1.0 - self.order)
    }

    /// √(`complexity`/2n), the shape of the bounded-loss theorem.
    pub fn root_bound(&self, complexity: Estimate) -> Estimate {
        (complexity / (2.0 * self.n)).sqrt()
    }
}

#[derive(Clone, Debug)]
pub enum Term {
    Finite(Estimate),
    Infinite(&'static str),
    Unknown(&'static str),
}

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        match value {
            Value::Finite(value) => Self::Finite(Estimate::constant(value)),
            Value::Infinite(why) => Self::Infinite(why),
            Value::Unknown(why) => Self::Unknown(why),
        }
    }
}

pub type Terms = BTreeMap<Quantity, Term>;

struct Rule {
    output: Quantity,
    /// `Mi` stands for `MiUpper` where the information has no value of its own.
    inputs: [Quantity; 2],
    formula: fn(&Context, Estimate, Estimate) -> Estimate,
    for_bounded_loss: bool,
}

const fn rule(
    output: Quantity,
    inputs: [Quantity; 2],
    formula: fn(&Context, Estimate, Estimate) -> Estimate,
) -> Rule {
    let for_bounded_loss = matches!(output, GenGap | ExcessRisk | BoundGen | BoundGenPacBayes);
    Rule {
        output,
        inputs,
        formula,
        for_bounded_loss,
    }
}

const RULES: &[Rule] = &[
    rule(BoundMi, [Llr, Mi], Context::renyi_bound),
    rule(BoundPacBayes, [Llr, KlPrior], Context::renyi_bound),
    rule(BoundHellinger, [Llr, Mi], |c, llr, mi| {
        llr + mi * (2.0 / c.n)
    }),
    rule(ConjectureLhs, [Kl, Llr], |_, kl, llr| (kl - llr).abs()),
    rule(ConjectureRhs, [Mi, Mi], |c, mi, _| c.root_bound(mi)),
    rule(GenGap, [Risk, TrainRisk], |_, risk, train_risk| {
        risk - train_risk
    }),
    rule(ExcessRisk, [Risk, Risk], |c, risk, _| {
        risk - Estimate::constant(c.bounded_loss.map_or(0.0, |loss| loss.least_risk))
    }),
    rule(BoundGen, [Mi, Mi], |c, mi, _| c.root_bound(mi)),
    rule(BoundGenPacBayes, [KlPrior, KlPrior], |c, kl_prior, _| {
        c.root_bound(kl_prior)
    }),
];

/// Adds every quantity that follows from `terms`, which are all the model's own.
pub fn derive(context: &Context, terms: &mut Terms) {
    if let Some((upper, kl_prior)) = finite_pair(terms, MiUpper, KlPrior)
        && kl_prior.value < upper.value
    {
        terms.insert(MiUpper, Term::Finite(kl_prior));
    }
    if let Some((kl_prior, mi)) = finite_pair(terms, KlPrior, Mi) {
        terms.insert(PriorMismatch, Term::Finite(kl_prior - mi));
    }
    // Samplers record 0 on a separated sample, so these are averages over all samples so far.
    for &quantity in Quantity::ALL
        .iter()
        .filter(|quantity| quantity.is_conditional())
    {
        if let Some((total, share)) = finite_pair(terms, quantity, SeparatedShare) {
            let average = match share.value < 1.0 {
                true => Term::Finite(total.ratio(Estimate::constant(1.0) - share)),
                false => Term::Unknown("every sample was separated"),
            };
            terms.insert(quantity, average);
        }
    }
    let is_bounded = context.bounded_loss.is_some();
    for rule in RULES
        .iter()
        .filter(|rule| rule.for_bounded_loss == is_bounded)
    {
        let input = |quantity| match (quantity, terms.get(&quantity)) {
            (Mi, None | Some(Term::Unknown(_))) if terms.contains_key(&MiUpper) => {
                terms.get(&MiUpper)
            }
            (_, term) => term,
        };
        let output = match rule.inputs.map(input) {
            [Some(Term::Finite(a)), Some(Term::Finite(b))] => {
                Term::Finite((rule.formula)(context, a.clone(), b.clone()))
            }
            [Some(Term::Infinite(_)), Some(Term::Infinite(_))] if rule.output == ConjectureLhs => {
                Term::Unknown("kl and llr are both infinite")
            }
            [Some(Term::Infinite(why)), _] | [_, Some(Term::Infinite(why))] => Term::Infinite(why),
            [None, _] | [_, None] => continue,
            [Some(Term::Unknown(why)), _] | [_, Some(Term::Unknown(why))] => Term::Unknown(why),
        };
        terms.insert(rule.output, output);
    }
}

fn finite_pair(terms: &Terms, first: Quantity, second: Quantity) -> Option<(Estimate, Estimate)> {
    match (terms.get(&first)?, terms.get(&second)?) {
        (Term::Finite(a), Term::Finite(b)) => Some((a.clone(), b.clone())),
        _ => None,
    }
}

/// Whether simulating `output` needs the sampler to record `input`.
pub fn needs(output: Quantity, input: Quantity) -> bool {
    let through_rule = |rule: &Rule| {
        rule.inputs
            .iter()
            .any(|&q| q == input || (q == Mi && needs(MiUpper, input)))
    };
    output == input
        || match output {
            MiUpper => input == KlPrior,
            PriorMismatch => matches!(input, KlPrior | Mi),
            _ if output.is_conditional() => input == SeparatedShare,
            _ => RULES
                .iter()
                .filter(|rule| rule.output == output)
                .any(through_rule),
        }
}
