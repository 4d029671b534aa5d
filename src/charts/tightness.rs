//! How far each bound lies above the loss, and why some bounds are absent.

use super::builder::ChartBuilder;
use super::trace::{Trace, along_n};
use super::words;
use crate::contract::Quantity::{self, *};
use crate::figure::Scale;
use crate::numerics::text::rounded;
use crate::scene::Scene;
use crate::simulation::Curve;
use crate::theory::{Placement, Point, Premises, inputs_of};

/// The `chosen` loss if the bounds carry over to it. Otherwise the theorem's own, with the reason.
pub fn bounded_loss(premises: &Premises, chosen: Quantity) -> (Quantity, Option<String>) {
    let own = if premises.has_likelihood() {
        premises.excess_if_misspecified(Renyi)
    } else {
        GenGap
    };
    let chosen = premises.excess_if_misspecified(chosen);
    let is_unbounded = !premises.has_bound_on(chosen);
    match premises.why_no_bound(chosen).filter(|_| is_unbounded) {
        Some(why) => (
            own,
            Some(format!("Not shown for {}: {why}.", chosen.label())),
        ),
        None => (chosen, None),
    }
}

/// Why the theorem's bounds do not reach the `loss`, if they do not.
pub fn why_bounds_are_absent(premises: &Premises, loss: Quantity) -> Option<String> {
    let why = premises.why_no_bound(loss)?;
    Some(format!(
        "The theorem does not reach {}: {why}.",
        loss.label()
    ))
}

pub fn tightness(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let premises = curve.points().last().map(|point| &*point.premises);
    let chosen = scene.scenario.loss;
    let (loss, substitution) =
        premises.map_or((chosen, None), |premises| bounded_loss(premises, chosen));
    let label = format!("bound ÷ {}", loss.label());
    let mut builder = ChartBuilder::along_n(scene, "How tight each bound is", (&label, Scale::Log));
    builder.subject.quantity = Some(loss);
    let mut bounds = premises.map_or(Vec::new(), |premises| premises.bounds_on(loss));
    // The tightest comes first, so that it is among the few that are drawn.
    bounds.sort_by_key(|bound| !words::is_refinement(bound.0));
    // A point estimate has no divergence from the prior, so the bounds that pay it are not missed.
    let is_point =
        |premises: &Premises| premises.has_likelihood() && !premises.estimator.is_posterior();
    let is_missed = |&bound: &Quantity| {
        !(premises.is_some_and(is_point)
            && inputs_of(bound).is_some_and(|inputs| inputs.contains(&KlPrior)))
    };
    let mut at_cursor = Vec::new();
    for &(bound, _) in &bounds {
        let is_empty = |point: &Point| loss == ExcessRenyi && point.is_excess_bound_empty();
        let ratio = |point: &Point| {
            Some(
                point
                    .ratio(bound, loss)
                    .filter(|_| !is_empty(point))?
                    .times(point.factor(bound, loss)?),
            )
        };
        let here = curve.at(scene.cursor()).and_then(ratio);
        let trace = Trace::of_quantity(bound, along_n(curve.points(), ratio));
        // On a fixed cover it towers over the same bound on the best one.
        builder.add(
            trace
                .readout(here.map(|ratio| ratio.text(3) + "×"))
                .extra_if(words::placement(bound) == Placement::Loose),
        );
        let is_hidden = scene.view.hide.iter().any(|key| key == bound.name());
        at_cursor.extend(
            here.filter(|here| here.value > 0.0 && !is_hidden)
                .map(|here| (here.value, bound)),
        );
    }
    builder.keep_few();
    builder.y_includes.push(1.0);
    if let Some(sentence) = only_level_bound(curve, &bounds, loss) {
        builder.notes.push(sentence);
    } else if let Some((ratio, bound)) = at_cursor.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
        let (place, ratio) = (
            words::size(scene.cursor()),
            rounded(ratio, if ratio < 1.05 { 4 } else { 3 }),
        );
        builder.notes.push(format!(
            "{} is the tightest at {place}: {ratio} times the loss.",
            words::subject(bound)
        ));
    }
    if curve.points().any(Point::is_excess_bound_empty) && loss != Hellinger2 {
        builder.notes.push(words::EMPTY_BOUND.into());
    }
    builder.notes.extend(substitution);
    let has_value = |&bound: &Quantity| curve.points().any(|point| point.reading(bound).is_some());
    let sources = bounds.iter().map(|bound| bound.0).filter(has_value);
    builder.asides.extend(sources.filter_map(words::source));
    builder.why_missing(
        curve.points(),
        bounds
            .iter()
            .map(|bound| bound.0)
            .filter(is_missed)
            .chain([loss]),
    );
    builder
        .notes
        .extend(premises.and_then(|premises| why_bounds_are_absent(premises, loss)));
    builder
}

/// If a refinement alone keeps pace with the `loss` over the last tenfold of n, says so.
fn only_level_bound(curve: &Curve, bounds: &[(Quantity, f64)], loss: Quantity) -> Option<String> {
    const LEVEL: f64 = 1.03;
    let refinement = bounds.iter().find(|bound| words::is_refinement(bound.0))?;
    let &(bound, factor) = refinement;
    let points: Vec<_> = curve
        .points()
        .filter(|point| point.ratio(bound, loss).is_some())
        .collect();
    let last = points.last()?;
    let first = points.iter().rfind(|point| 10 * point.n() <= last.n())?;
    let is_level = |&&(bound, _): &&(Quantity, f64)| {
        let ends = first.ratio(bound, loss).zip(last.ratio(bound, loss));
        ends.is_some_and(|(from, to)| {
            to.value < LEVEL * from.value && from.value < LEVEL * to.value
        })
    };
    if !bounds.iter().filter(is_level).eq([refinement]) {
        return None;
    }
    let ratio = rounded(factor * last.ratio(bound, loss)?.value, 3);
    Some(format!(
        "Only the {} has the loss's own rate: it stays {ratio} times as large.",
        bound.label()
    ))
}
