//! The Map view: what happens as one parameter moves.

use super::builder::{ChartBuilder, Panel, Trace};
use crate::figure::{Axis, Dash, ERROR_BAR, HeatCell, HeatMap, Ink, Scale};
use crate::model::{InputError, Parameter, Quantity, Value};
use crate::numerics::text::shortest;
use crate::scene::Scene;
use crate::study::{Scenario, Study};
use crate::theory::{Analysis, Point, Reading};
use rayon::prelude::*;

/// As many as an 80×24 terminal has lines for.
const MAP_ROWS: usize = 12;
/// A cell is coloured only if its 95% interval lies within this share of its value.
const KNOWN_WITHIN: f64 = 0.25;

fn scale_of(parameter: &Parameter) -> Scale {
    if parameter.slider.step.is_some() {
        Scale::Linear
    } else {
        Scale::Log
    }
}

/// The parameter's values on the map, from the bottom.
pub fn map_rows(scene: &Scene) -> Vec<f64> {
    scene.across().few_stops(MAP_ROWS)
}

fn varied(scene: &Scene, value: f64) -> Result<(Scenario, Analysis), InputError> {
    let mut scenario = scene.scenario.varied(scene.across(), value)?;
    scenario.effort = scenario.effort.coarse();
    scenario.analysis().map(|analysis| (scenario, analysis))
}

/// The chosen bound, or the first on the loss that is not infinite.
fn mapped_bound(scene: &Scene, point: &Point) -> Option<Quantity> {
    let bounds = point.premises.bounds_on(scene.scenario.loss);
    let has_value = |(at, bound): &(usize, Quantity)| match point.exact(*bound) {
        Some(value) => matches!(value, Value::Finite(_)),
        None => *at == 0,
    };
    let first = bounds
        .iter()
        .map(|bound| bound.0)
        .enumerate()
        .find(has_value);
    scene
        .view
        .bound
        .or(first.map(|first| first.1))
        .or(bounds.first().map(|bound| bound.0))
}

/// Bound ÷ loss over n and a parameter. `show` gets the map after each row.
pub fn map(scene: &Scene, study: &Study, show: &(dyn Fn(Panel) + Sync)) {
    let (loss, across) = (scene.scenario.loss, scene.across());
    let resolved = &study.analysis.premises.facts.resolved;
    let sizes = scene.scenario.sizes.values();
    let Some(bound) = mapped_bound(scene, &study.exact(sizes[sizes.len() / 2])) else {
        let why = format!(
            "No bound applies to {} here; try another loss.",
            loss.name()
        );
        return show(ChartBuilder::empty("Bound ÷ loss", why).finish(scene, resolved));
    };
    let (ys, label) = (
        map_rows(scene),
        format!("{} ÷ {}", bound.label(), loss.label()),
    );
    let mut cells = vec![HeatCell::Pending; sizes.len() * ys.len()];
    let draw = |cells: &[HeatCell]| {
        let title = format!("{label} over n and {}", across.symbol);
        let mut builder =
            ChartBuilder::new(title, ("n", Scale::Log), (across.symbol, scale_of(across)));
        let absent = cells.iter().find_map(|cell| {
            if let HeatCell::Absent(why) = cell {
                Some(why)
            } else {
                None
            }
        });
        builder.notes.push("1× is a bound with no slack.".into());
        builder.notes.extend(
            scene
                .order_follows()
                .then(|| "The order a follows α, but is ½ at α = 1.".into()),
        );
        builder
            .notes
            .extend(absent.map(|why| format!("Where a cell is empty, {why}.")));
        if cells
            .iter()
            .any(|cell| matches!(cell, HeatCell::Noise { .. }))
        {
            builder
                .notes
                .push("A cell that is not known to within 25% has no colour.".into());
        }
        let mut panel = builder.finish(scene, resolved);
        let values = cells.iter().filter_map(|cell| {
            if let HeatCell::Value { value, .. } = cell {
                Some(*value)
            } else {
                None
            }
        });
        let scale = Axis::spanning(&label, Scale::Log, values.chain([1.0]));
        let xs = sizes.iter().map(|&n| n as f64).collect();
        panel.figure.heat = Some(HeatMap {
            xs,
            ys: ys.clone(),
            cells: cells.into(),
            scale,
        });
        show(panel);
    };
    draw(&cells);
    for (row, &value) in ys
        .iter()
        .enumerate()
        .take_while(|_| !study.cancel.is_raised())
    {
        let built = varied(scene, value);
        let cell = |&n: &u64| {
            let (scenario, analysis) = built.as_ref().map_err(ToString::to_string)?;
            let inapplicable = || format!("{} does not apply", bound.name());
            let factor = analysis
                .premises
                .bounds_on(loss)
                .into_iter()
                .find(|pair| pair.0 == bound)
                .ok_or_else(inapplicable)?
                .1;
            let point = Study::new(scenario, analysis, study.cancel)
                .only(Some(&[bound, loss]))
                .cheapest_point(n);
            let ratio = point
                .ratio(bound, loss)
                .map(|ratio| ratio.times(factor))
                .filter(|ratio| ratio.value > 0.0);
            ratio.ok_or_else(|| match point.reading(bound) {
                Some(reading) if reading.value.is_finite() => point
                    .why_missing(loss)
                    .unwrap_or("the loss is too near 0".into()),
                _ => point.why_missing(bound).unwrap_or_else(inapplicable),
            })
        };
        cells[row * sizes.len()..]
            .par_iter_mut()
            .zip(&sizes)
            .for_each(|(slot, n)| {
                *slot = cell(n).map_or_else(HeatCell::Absent, |Reading { value, se }| match se {
                    Some(se) if ERROR_BAR * se > KNOWN_WITHIN * value => {
                        HeatCell::Noise { value, se }
                    }
                    _ => HeatCell::Value { value, se },
                });
            });
        draw(&cells);
    }
}

/// A quantity, or the loss with its bounds, against a parameter. `show` gets it as it grows.
pub fn profile(scene: &Scene, study: &Study, show: &(dyn Fn(ChartBuilder) + Sync)) {
    let (n, loss, across) = (scene.cursor(), scene.scenario.loss, scene.across());
    let premises = &study.analysis.premises;
    let (quantities, label) = match scene.view.quantity {
        Some(quantity) => (vec![quantity], quantity.label()),
        None if !premises.has_likelihood() => (
            vec![
                Quantity::Risk,
                Quantity::TrainRisk,
                Quantity::GenGap,
                Quantity::BoundGen,
            ],
            "risk",
        ),
        None => (
            [loss]
                .into_iter()
                .chain(premises.bounds_on(loss).iter().map(|bound| bound.0))
                .collect(),
            loss.label(),
        ),
    };
    let with_bounds = scene.view.quantity.is_none() && premises.has_likelihood();
    let read = |point: &Point, quantity| {
        let bounds = point.premises.bounds_on(loss);
        let factor = if with_bounds && quantity != loss {
            bounds.iter().find(|b| b.0 == quantity)?.1
        } else {
            1.0
        };
        Some(point.reading(quantity)?.times(factor))
    };
    let (mut stops, current) = (
        across.few_stops(40),
        scene.scenario.value(across, &premises.facts.resolved),
    );
    stops.retain(|&alpha| !(scene.order_follows() && alpha == 1.0));
    let mut points: Vec<(f64, Point)> = Vec::new();
    let mut refusal = None;
    for group in stops.chunks(4).take_while(|_| !study.cancel.is_raised()) {
        let at = |&value: &f64| {
            let (scenario, analysis) = varied(scene, value)?;
            Ok((
                value,
                Study::new(&scenario, &analysis, study.cancel)
                    .only(Some(&quantities))
                    .cheapest_point(n),
            ))
        };
        for result in group
            .par_iter()
            .map(at)
            .collect::<Vec<Result<_, InputError>>>()
        {
            result.map_or_else(
                |error| refusal = refusal.take().or(Some(error)),
                |point| points.push(point),
            );
        }
        let is_positive =
            |(_, point): &(f64, Point)| read(point, quantities[0]).is_none_or(|r| r.value > 0.0);
        let y_scale = if premises.has_likelihood() && points.iter().all(is_positive) {
            Scale::Log
        } else {
            Scale::Linear
        };
        let title = format!(
            "{label} against {}, at n = {}",
            across.symbol,
            shortest(n as f64)
        );
        let mut builder =
            ChartBuilder::new(title, (across.symbol, scale_of(across)), (label, y_scale));
        let here = points.iter().find(|(value, _)| Some(*value) == current);
        for &quantity in &quantities {
            let line = points
                .iter()
                .filter_map(|(value, point)| Some(read(point, quantity)?.at(*value)));
            let trace = Trace::of_quantity(quantity, line).readout(
                here.and_then(|here| read(&here.1, quantity))
                    .map(|r| r.text(3)),
            );
            builder.add(if quantity == Quantity::GenGap {
                trace.line(Ink::Localised, Dash::Chain)
            } else {
                trace
            });
        }
        (builder.cursor, builder.x_includes) = (current, stops.clone());
        let is_unknown = |(_, point): &(f64, Point)| {
            point.reading(quantities[0]).is_none() && point.why_missing(quantities[0]).is_none()
        };
        if !points.is_empty() && points.iter().all(is_unknown) {
            builder
                .notes
                .push(format!("{} does not apply here.", quantities[0].name()));
        }
        builder.notes.extend(
            scene
                .order_follows()
                .then(|| "The order a follows α; set it to reach α = 1.".into()),
        );
        builder.why_missing(
            points.iter().map(|pair| &pair.1),
            quantities.iter().rev().copied(),
        );
        builder.notes.extend(
            refusal
                .as_ref()
                .map(|error| format!("Some values are refused: {error}.")),
        );
        show(builder);
    }
}
