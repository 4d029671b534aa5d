//! Phrases that several charts share.

use crate::contract::Quantity::{self, *};
use crate::numerics::text::shortest;
use crate::theory::{Absence, AbsenceKind, Bound, Placement, Premises};

pub const EMPTY_BOUND: &str = "The bound is true but empty: the excess Dₐ is not positive.";

/// In a wrong model the error is about the best parameter θ*, since there is no true one.
pub fn loss_label(premises: &Premises, loss: Quantity) -> &'static str {
    match loss {
        SqError if premises.is_wrong() => "E‖θ̂−θ*‖²",
        _ => loss.label(),
    }
}

/// The name of the parameter that estimates close in on.
pub fn target(premises: &Premises) -> &'static str {
    if premises.is_wrong() {
        "best θ*"
    } else {
        "truth θ₀"
    }
}

/// Where a bound comes from, if that is not the talk.
pub fn source(bound: Quantity) -> Option<String> {
    Some(format!(
        "The {} is not from Khribch and Alquier: {}.",
        bound.label(),
        Bound::of(bound)?.source?
    ))
}

/// Where `quantity` is drawn. What is not a bound is drawn wherever it is asked for.
pub fn placement(quantity: Quantity) -> Placement {
    Bound::of(quantity).map_or(Placement::Main, |bound| bound.placement)
}

/// Whether `bound` is left to the Bound view, and kept from charts of the loss itself.
pub fn is_refinement(bound: Quantity) -> bool {
    placement(bound) == Placement::Refinement
}

/// A loss in words. Its label is its symbol.
pub fn loss_name(loss: Quantity) -> &'static str {
    match loss {
        SqError | SqErrorUnseparated => "squared error",
        Kl | KlUnseparated => "KL divergence",
        Renyi | RenyiUnseparated => "Rényi divergence",
        Hellinger2 => "Hellinger distance",
        SeparatedShare => "share of separated samples",
        other => other.label(),
    }
}

/// A quantity at the head of a sentence: in words, if it has any.
pub fn subject(quantity: Quantity) -> String {
    match loss_name(quantity) {
        name if name != quantity.label() || name.starts_with(|c: char| c.is_ascii_lowercase()) => {
            format!("The {name}")
        }
        symbol => symbol.into(),
    }
}

pub fn size(n: u64) -> String {
    format!("n = {}", shortest(n as f64))
}

/// "A, B and C".
pub fn listed(quantities: &[Quantity]) -> String {
    let labels: Vec<_> = quantities.iter().map(|quantity| quantity.label()).collect();
    match labels.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => labels.concat(),
    }
}

/// "A and B are infinite: why".
pub fn missing(quantities: &[Quantity], absence: Absence) -> String {
    let verbs = match absence.kind {
        AbsenceKind::Infinite => ["is infinite", "are infinite"],
        AbsenceKind::NegativeInfinite => ["is −∞", "are −∞"],
        AbsenceKind::Unknown => ["was not computed", "were not computed"],
        AbsenceKind::NotApplicable => ["does not apply", "do not apply"],
    };
    let (verb, why) = (verbs[usize::from(quantities.len() > 1)], absence.why);
    format!("{} {verb}: {why}", listed(quantities))
}
