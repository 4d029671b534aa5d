//! The quantities that follow from a model's own.

use super::bounds::BOUNDS;
use super::estimate::Estimate;
use super::terms::{Context, Formula, Term, Terms};
use crate::contract::Quantity::{self, *};

/// Besides the bounds, for a model with a likelihood.
const WITH_LIKELIHOOD: &[(Quantity, Formula)] = &[
    (
        ConjectureLhs,
        Formula([Kl, Llr], |_, kl, llr| (kl - llr).abs()),
    ),
    (
        ConjectureRhs,
        Formula([Mi, Mi], |c, mi, _| c.root_bound(mi)),
    ),
];

/// For a tempered posterior in a right model, unless `kl` is infinite.
const LEARNING: (Quantity, Formula) = (
    LearningCoefficient,
    Formula([Kl, Llr], |c, kl, llr| {
        (kl + llr) * (0.5 * c.n * c.premises.alpha)
    }),
);

/// For a wrong model that gives only the excess.
const ABOVE_FLOOR: &[(Quantity, Formula)] = &[
    (
        Kl,
        Formula([ExcessKl, KlFloor], |_, excess, floor| excess + floor),
    ),
    (
        Llr,
        Formula([ExcessLlr, KlFloor], |_, excess, floor| excess + floor),
    ),
];

const WITH_BOUNDED_LOSS: &[(Quantity, Formula)] = &[
    (
        GenGap,
        Formula([Risk, TrainRisk], |_, risk, train| risk - train),
    ),
    (
        ExcessRisk,
        Formula([Risk, Risk], |c, risk, _| {
            let least = c
                .premises
                .facts
                .bounded_loss
                .map_or(0.0, |loss| loss.least_risk);
            risk - Estimate::constant(least)
        }),
    ),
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
    for &quantity in Quantity::ALL.iter().filter(|q| q.is_conditional()) {
        if let Some((total, share)) = finite_pair(terms, quantity, SeparatedShare) {
            let average = match share.value < 1.0 {
                true => Term::Finite(total.ratio(Estimate::constant(1.0) - share)),
                false => Term::Unknown("every sample was separated"),
            };
            terms.insert(quantity, average);
        }
    }
    for (output, formula) in ABOVE_FLOOR {
        if let Some(term) = formula.apply(context, terms) {
            terms.entry(*output).or_insert(term);
        }
    }
    let others = match context.premises.has_likelihood() {
        true => WITH_LIKELIHOOD,
        false => WITH_BOUNDED_LOSS,
    };
    let bounds = BOUNDS
        .iter()
        .filter(|bound| bound.obstacle(context.premises).is_none());
    let formulas = bounds.filter_map(|bound| Some((bound.quantity, bound.recipe.formula()?)));
    for (output, formula) in formulas.chain(others.iter().copied()) {
        let term = formula.apply(context, terms);
        terms.extend(term.map(|term| (output, term)));
    }
    if context.premises.tempered_obstacle().is_none()
        && let Some(term @ Term::Finite(_)) = LEARNING.1.apply(context, terms)
    {
        terms.insert(LEARNING.0, term);
    }
    if let [Some(Term::Infinite(_)), Some(Term::Infinite(_))] = [Kl, Llr].map(|q| terms.get(&q)) {
        terms.insert(ConjectureLhs, Term::Unknown("kl and llr are both infinite"));
    }
}

fn finite_pair(terms: &Terms, first: Quantity, second: Quantity) -> Option<(Estimate, Estimate)> {
    match (terms.get(&first)?, terms.get(&second)?) {
        (Term::Finite(a), Term::Finite(b)) => Some((a.clone(), b.clone())),
        _ => None,
    }
}

/// The quantities in the formula of `output`, if it has one.
pub fn inputs_of(output: Quantity) -> Option<[Quantity; 2]> {
    let bounds = BOUNDS
        .iter()
        .filter_map(|bound| Some((bound.quantity, bound.recipe.formula()?)));
    let others = WITH_LIKELIHOOD
        .iter()
        .chain(ABOVE_FLOOR)
        .chain(WITH_BOUNDED_LOSS)
        .chain([&LEARNING])
        .copied();
    let (_, Formula(inputs, _)) = bounds.chain(others).find(|pair| pair.0 == output)?;
    Some(inputs)
}

/// Whether simulating `output` needs the sampler to record `input`.
pub fn needs(output: Quantity, input: Quantity) -> bool {
    let through = |&q: &Quantity| needs(q, input) || (q == Mi && needs(MiUpper, input));
    output == input
        || match output {
            MiUpper => input == KlPrior,
            PriorMismatch => matches!(input, KlPrior | Mi),
            _ if output.is_exceedance() => matches!(input, Llr | KlPrior),
            _ if output.is_conditional() => input == SeparatedShare,
            _ => inputs_of(output).is_some_and(|inputs| inputs.iter().any(through)),
        }
}
