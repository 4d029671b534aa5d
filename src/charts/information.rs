//! The Information view: what the estimate reveals, against what PAC-Bayes pays.

use super::builder::ChartBuilder;
use super::trace::{Trace, along_n, exact, simulated};
use crate::contract::Quantity::{self, *};
use crate::figure::{Dash, ERROR_BAR, Ink, Scale};
use crate::numerics::text::{rounded, shortest};
use crate::scene::Scene;
use crate::simulation::Curve;
use crate::theory::Point;

/// The information has levelled off if a tenfold n moves it by less than this share, or its noise.
const LEVEL: f64 = 0.03;

pub fn information(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let quantities = [Mi, MiUpper, MiLower, KlPrior, PriorMismatch, LogCover];
    let mut builder = nats(
        scene,
        curve,
        "What the estimate reveals, and what PAC-Bayes pays",
        &quantities,
    );
    let log_predictors = |point: &Point| Some(point.premises.facts.bounded_loss?.log_predictors);
    let here = curve.at(scene.cursor()).or(curve.points().next());
    if let Some(here) = here.and_then(log_predictors) {
        let pairs = curve
            .points()
            .filter_map(|point| Some((point.n() as f64, log_predictors(point)?)));
        let ceiling =
            Trace::of_pairs("log_predictors", "log M", pairs).line(Ink::Classical, Dash::Chain);
        let about = "The most that a choice among M predictors can reveal.";
        builder.add(ceiling.tagged().about(about).readout(rounded(here, 4)));
    }
    builder.y_includes.push(0.0);
    builder
}

pub fn information_alone(scene: &Scene, curve: &Curve) -> ChartBuilder {
    nats(
        scene,
        curve,
        "What the estimate reveals about the sample",
        &[Mi, MiUpper, MiLower, MiLimit],
    )
}

fn nats(scene: &Scene, curve: &Curve, title: &str, quantities: &[Quantity]) -> ChartBuilder {
    let mut builder = ChartBuilder::along_n(scene, title, ("nats", Scale::Linear));
    let cursor = curve.at(scene.cursor());
    for &quantity in quantities {
        let read = |point: &Point| point.reading(quantity);
        let trace = Trace::of_quantity(quantity, along_n(curve.points(), read));
        builder.add(
            trace
                .reading(cursor.and_then(read))
                .extra_if(quantity == PriorMismatch),
        );
    }
    let has_both = |point: &Point| exact(point, Mi).and(simulated(point, Mi));
    let about = "KL(ρ̂‖ρ̄) averaged over simulated datasets. The bar is a 95% interval.";
    let dots = Trace::simulated(along_n(curve.points(), has_both), about);
    builder.add(
        dots.ink(Ink::Information)
            .reading(cursor.and_then(has_both)),
    );
    builder
        .notes
        .extend(growth(curve, quantities.contains(&KlPrior)));
    builder.why_missing(curve.points(), quantities.iter().copied());
    builder
}

/// What the information, and the distance from the prior, do over the last tenfold of n.
fn growth(curve: &Curve, has_prior: bool) -> Option<String> {
    let information = curve.points().map(Point::information).max()?;
    let finite = |point: &Point, quantity| {
        point
            .reading(quantity)
            .filter(|reading| reading.value.is_finite())
    };
    let known: Vec<_> = curve
        .points()
        .filter(|point| finite(point, information).is_some())
        .collect();
    let last = known.last()?;
    let first = known.iter().rfind(|point| point.n() * 10 <= last.n())?;
    let change = |quantity: Quantity| {
        let (from, to) = (finite(first, quantity)?, finite(last, quantity)?);
        let noise = ERROR_BAR * from.se.unwrap_or(0.0).hypot(to.se.unwrap_or(0.0));
        let (label, gain) = (quantity.label(), to.value - from.value);
        Some(match gain.abs() <= (LEVEL * to.value).max(noise) {
            true => format!("{label} stays near {}", rounded(to.value, 3)),
            false => format!(
                "{label} {} by {}",
                if gain > 0.0 { "climbs" } else { "falls" },
                rounded(gain.abs(), 3)
            ),
        })
    };
    let prior = change(KlPrior)
        .filter(|_| has_prior)
        .map_or(String::new(), |prior| format!(", and {prior}"));
    let [from, to] = [first, last].map(|point| shortest(point.n() as f64));
    Some(format!(
        "From n = {from} to {to}, {}{prior}.",
        change(information)?
    ))
}
