//! The profile: a quantity, or the loss with its bounds, against a parameter.

use super::builder::ChartBuilder;
use super::map::scale_of;
use super::panel::Across;
use super::tightness::why_bounds_are_absent;
use super::trace::Trace;
use super::user_curves::add_user_curves;
use super::words;
use crate::contract::Quantity::{self, *};
use crate::figure::{Dash, Datum, ERROR_BAR, Ink, Scale};
use crate::numerics::text::rounded;
use crate::scene::Scene;
use crate::simulation::{Study, Variant};
use crate::theory::{Point, Premises};

const MOST_STOPS: usize = 40;

/// `show` gets the chart as it grows.
pub fn profile(scene: &Scene, study: &Study, show: &(dyn Fn(ChartBuilder) + Sync)) {
    let premises = &study.analysis.at(scene.cursor()).premises;
    let loss = premises.excess_if_misspecified(scene.scenario.loss);
    let bounds = premises.bounds_on(loss).into_iter().map(|bound| bound.0);
    let quantities = match scene.view.quantity {
        Some(quantity) => vec![quantity],
        None if !premises.has_likelihood() => vec![Risk, TrainRisk, GenGap, BoundGen],
        None => [loss]
            .into_iter()
            .chain(bounds.filter(|&bound| !words::is_refinement(bound)))
            .collect(),
    };
    let mut stops = scene.across().few_stops(MOST_STOPS);
    // There the order would jump back to ½.
    stops.retain(|&alpha| !(scene.order_follows() && alpha == 1.0));
    let wanted = Vec::from_iter(
        quantities
            .iter()
            .copied()
            .chain(scene.scenario.curve_quantities()),
    );
    study.across(
        (scene.across(), &stops),
        &[scene.cursor()],
        &wanted,
        |variants| {
            let mut builder = arrange(scene, premises, &quantities, variants);
            builder.x_includes.clone_from(&stops);
            show(builder);
        },
    );
}

fn arrange(
    scene: &Scene,
    premises: &Premises,
    quantities: &[Quantity],
    variants: &[Variant<f64>],
) -> ChartBuilder {
    let (first, across) = (quantities[0], scene.across());
    let has_bounds = scene.view.quantity.is_none() && premises.has_likelihood();
    let read = |point: &Point, quantity| {
        let factor = match has_bounds && quantity != first {
            true => {
                point
                    .premises
                    .bounds_on(first)
                    .iter()
                    .find(|bound| bound.0 == quantity)?
                    .1
            }
            false => 1.0,
        };
        Some(point.reading(quantity)?.times(factor))
    };
    let points = || {
        variants
            .iter()
            .filter_map(|variant| Some((variant.change, variant.points().first()?)))
    };
    let line = |quantity| -> Vec<Datum> {
        points()
            .filter_map(|(x, point)| Some(read(point, quantity)?.at(x)))
            .collect()
    };
    let own = line(first);
    let is_log = premises.has_likelihood() && own.iter().all(|point| point.y > 0.0);
    let moved = if scene.order_follows() {
        "α = a"
    } else {
        across.symbol
    };
    let title = format!(
        "{} against {moved}, at {}",
        words::subject(first),
        words::size(scene.cursor())
    );
    let x = (
        if scene.order_follows() {
            "α = a"
        } else {
            across.symbol
        },
        scale_of(across),
    );
    let mut builder = ChartBuilder::new(
        title,
        x,
        (
            first.label(),
            if is_log { Scale::Log } else { Scale::Linear },
        ),
    );
    (builder.subject.across, builder.subject.quantity) =
        (Across::Parameter(across.name), Some(first));
    builder.cursor = scene.scenario.value(across, &premises.facts.resolved);
    let here = points().find(|(value, _)| Some(*value) == builder.cursor);
    for &quantity in quantities {
        let trace = Trace::of_quantity(quantity, line(quantity))
            .reading(here.and_then(|here| read(here.1, quantity)));
        builder.add(match quantity {
            GenGap if quantity != first => trace.line(Ink::Localised, Dash::Chain),
            _ if words::placement(quantity).is_supporting() => trace.extra_if(has_bounds),
            _ => trace,
        });
    }
    points()
        .next()
        .inspect(|first| builder.qualify_bounds(first.1));
    builder.notes.extend(course(&own, first, across.symbol));
    if own.is_empty()
        && points().next().is_some()
        && points().all(|(_, point)| point.absence(first).is_none())
    {
        builder
            .notes
            .push(format!("{} does not apply here.", first.label()));
    }
    if scene.order_follows() {
        builder
            .notes
            .push("The Rényi order a moves with α here. Set the order to hold it still.".into());
    }
    builder.why_missing(points().map(|pair| pair.1), quantities.iter().copied());
    if has_bounds && quantities.len() == 1 {
        builder.notes.extend(why_bounds_are_absent(premises, first));
    }
    add_user_curves(&mut builder, scene, points());
    let refusal = variants
        .iter()
        .find_map(|variant| variant.points.as_ref().err());
    builder
        .notes
        .extend(refusal.map(|error| format!("Some values are refused: {error}.")));
    builder
}

/// Where the `line` has a valley that is deeper than its noise, or else where it starts and ends.
fn course(line: &[Datum], quantity: Quantity, symbol: &str) -> Option<String> {
    let finite = || line.iter().filter(|point| point.y.is_finite());
    let (start, end) = (finite().next()?, finite().next_back()?);
    let least = finite().min_by(|a, b| a.y.total_cmp(&b.y))?;
    let reach = |point: &Datum| ERROR_BAR * point.se.unwrap_or(0.0) + 0.01 * point.y.abs();
    let is_valley = [start, end]
        .iter()
        .all(|side| side.y - reach(side) > least.y + reach(least));
    let level = rounded(start.y, 3);
    if finite().all(|point| rounded(point.y, 3) == level) {
        return Some(format!("{} stays at {level}.", words::subject(quantity)));
    }
    let [start, end, least] = [start, end, least].map(|point| {
        format!(
            "{} at {symbol} = {}",
            rounded(point.y, 3),
            rounded(point.x, 4)
        )
    });
    Some(match is_valley {
        true => format!(
            "{} dips to {least}, and rises again.",
            words::subject(quantity)
        ),
        false => format!("{} runs from {start} to {end}.", words::subject(quantity)),
    })
}
