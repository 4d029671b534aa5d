//! The Information view: what the estimate reveals, against what PAC-Bayes pays.

use super::builder::{ChartBuilder, Trace, along_n, exact, simulated};
use crate::figure::{Dash, Ink, Scale, Shape};
use crate::model::Quantity::{self, *};
use crate::numerics::text::{rounded, shortest};
use crate::scene::Scene;
use crate::study::Curve;
use crate::theory::Point;

pub fn information(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let quantities = [Mi, MiUpper, MiLower, KlPrior, PriorMismatch, LogCover];
    let mut builder = nats(scene, curve, "Information against n", &quantities);
    if let Some(loss) = curve
        .points()
        .next()
        .and_then(|point| point.premises.facts.bounded_loss)
    {
        let pairs = curve
            .points()
            .map(|point| (point.n() as f64, loss.log_predictors));
        let ceiling =
            Trace::of_pairs("log_predictors", "log M", pairs).line(Ink::Classical, Dash::Chain);
        let about = "The most that a choice among M predictors can reveal.";
        builder.add(
            ceiling
                .tag("log M")
                .about(about)
                .readout(rounded(loss.log_predictors, 4)),
        );
    }
    builder.y_includes.push(0.0);
    builder
}

pub fn information_alone(scene: &Scene, curve: &Curve) -> ChartBuilder {
    nats(
        scene,
        curve,
        "I(θ̂;S) against n",
        &[Mi, MiUpper, MiLower, MiLimit],
    )
}

fn nats(scene: &Scene, curve: &Curve, title: &str, quantities: &[Quantity]) -> ChartBuilder {
    let mut builder = ChartBuilder::along_n(scene, title, ("nats", Scale::Linear));
    let cursor = curve.at(scene.cursor());
    for &quantity in quantities {
        let readout = cursor
            .and_then(|point| point.reading(quantity))
            .map(|reading| reading.text(4));
        let line = along_n(curve.points(), |point| point.reading(quantity));
        builder.add(Trace::of_quantity(quantity, line).readout(readout));
    }
    let has_both = |point: &Point| exact(point, Mi).and(simulated(point, Mi));
    let dots = Trace::new(
        "simulated",
        "simulated I",
        along_n(curve.points(), has_both),
    );
    let about = "KL(ρ̂‖ρ̄) averaged over simulated datasets. The bar is a 95% interval.";
    let readout = cursor.and_then(has_both).map(|reading| reading.text(4));
    builder.add(
        dots.shape(Shape::Points)
            .ink(Ink::Information)
            .about(about)
            .readout(readout),
    );
    builder.notes.extend(growth(curve));
    builder.why_missing(curve.points(), quantities.iter().copied());
    builder
}

/// How much the information and `kl_prior` gain over the last tenfold of n.
fn growth(curve: &Curve) -> Option<String> {
    let information = curve.points().map(Point::information).max()?;
    let known: Vec<_> = curve
        .points()
        .filter(|p| p.reading(information).is_some_and(|r| r.value.is_finite()))
        .collect();
    let last = known.last()?;
    let first = known.iter().rfind(|point| point.n() * 10 <= last.n())?;
    let gain = |quantity| {
        Some(last.reading(quantity)?.value - first.reading(quantity)?.value)
            .filter(|g| g.is_finite())
    };
    let sizes = format!(
        "From n = {} to {}",
        shortest(first.n() as f64),
        shortest(last.n() as f64)
    );
    let own = format!(
        "{sizes}, {} changes by {}",
        information.label(),
        rounded(gain(information)?, 2)
    );
    Some(match gain(KlPrior) {
        Some(prior) => format!(
            "{own} and the distance from the prior by {}.",
            rounded(prior, 3)
        ),
        None => own + ".",
    })
}
