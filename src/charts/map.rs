//! The map: a bound ÷ the loss, over n and a parameter.

use super::builder::ChartBuilder;
use super::panel::Panel;
use super::tightness::bounded_loss;
use super::words;
use crate::contract::{Parameter, Quantity, Value};
use crate::figure::{Axis, ERROR_BAR, HeatCell, HeatMap, Scale};
use crate::numerics::text::rounded;
use crate::scene::Scene;
use crate::simulation::{Study, Variant};
use crate::theory::{Point, Reading};

/// As many as an 80×24 terminal has lines for.
const MAP_ROWS: usize = 12;
/// A cell is coloured only if its 95% interval lies within this share of its value.
const KNOWN_WITHIN: f64 = 0.25;

pub fn scale_of(parameter: &Parameter) -> Scale {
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

/// The first bound on the `loss` that is not infinite. A refinement comes last, unless it `is_preferred`.
fn first_bound(point: &Point, loss: Quantity, is_preferred: bool) -> Option<Quantity> {
    let mut bounds = Vec::from_iter(
        point
            .premises
            .bounds_on(loss)
            .into_iter()
            .map(|bound| bound.0),
    );
    bounds.sort_by_key(|&bound| words::is_refinement(bound) != is_preferred);
    let usual = bounds
        .iter()
        .copied()
        .find(|&bound| !words::is_refinement(bound));
    let has_value = |&bound: &Quantity| match point.exact(bound) {
        Some(value) => matches!(value, Value::Finite(_)),
        None => Some(bound) == usual,
    };
    bounds.into_iter().find(has_value).or(usual)
}

fn cell(point: &Point, bound: Quantity, loss: Quantity) -> HeatCell {
    let inapplicable = format!("{} does not apply", bound.label());
    let bounds = point.premises.bounds_on(loss);
    let Some(&(_, factor)) = bounds.iter().find(|pair| pair.0 == bound) else {
        return HeatCell::Absent(inapplicable);
    };
    if loss == Quantity::ExcessRenyi && point.is_excess_bound_empty() {
        return HeatCell::Absent(
            "the bound is true but empty, since the excess Dₐ is not positive".into(),
        );
    }
    let why = |quantity| Some(words::missing(&[quantity], point.absence(quantity)?));
    match point
        .ratio(bound, loss)
        .map(|ratio| ratio.times(factor))
        .filter(|ratio| ratio.value > 0.0)
    {
        Some(Reading {
            value,
            se: Some(se),
        }) if ERROR_BAR * se > KNOWN_WITHIN * value => HeatCell::Noise { value, se },
        Some(Reading { value, se }) => HeatCell::Value { value, se },
        None if point
            .reading(bound)
            .is_some_and(|reading| reading.value.is_finite()) =>
        {
            HeatCell::Absent(why(loss).unwrap_or("the loss is too near 0".into()))
        }
        None => HeatCell::Absent(why(bound).unwrap_or(inapplicable)),
    }
}

/// `show` gets the map after each row.
pub fn map(scene: &Scene, study: &Study, show: &(dyn Fn(Panel) + Sync)) {
    let (premises, across) = (&study.analysis.premises, scene.across());
    let (loss, substitution) = bounded_loss(premises, scene.scenario.loss);
    let (sizes, ys) = (scene.scenario.sizes.values(), map_rows(scene));
    // For a point estimator only the refinement has the loss's own rate.
    let is_preferred = !scene.view.has_all_curves && !premises.estimator.is_posterior();
    let first = || first_bound(&study.exact(sizes[sizes.len() / 2]), loss, is_preferred);
    let Some(bound) = scene.view.bound.or_else(first) else {
        let why = format!("No bound applies to {} here.", loss.label());
        return show(
            ChartBuilder::empty("Bound ÷ loss", why).finish(scene, &premises.facts.resolved),
        );
    };
    let label = format!("{} ÷ {}", bound.label(), loss.label());
    let draw = |rows: &[Variant<f64>]| {
        let row = |row: &Variant<f64>| match &row.points {
            Ok(points) => points
                .iter()
                .map(|point| cell(point, bound, loss))
                .collect(),
            Err(error) => vec![HeatCell::Absent(error.to_string()); sizes.len()],
        };
        let mut cells: Vec<_> = rows.iter().flat_map(row).collect();
        cells.resize(sizes.len() * ys.len(), HeatCell::Pending);
        let title = format!("{label} over n and {}", across.symbol);
        let mut builder =
            ChartBuilder::new(title, ("n", Scale::Log), (across.symbol, scale_of(across)));
        let values = cells.iter().filter_map(|cell| match cell {
            HeatCell::Value { value, .. } => Some(*value),
            _ => None,
        });
        let ends = values
            .clone()
            .reduce(f64::min)
            .zip(values.clone().reduce(f64::max));
        builder.notes.extend(ends.map(|(least, most)| {
            let is_noisy = cells.iter().any(|cell| {
                matches!(cell, HeatCell::Value { value, se: Some(se) } if *value == least && least + 4.0 * se >= 1.0)
            });
            let remark = match least < 1.0 && is_noisy {
                true => "Below 1× is the simulation's noise",
                false => "1× would mean no slack",
            };
            let is_simulated = |cell: &HeatCell| matches!(cell, HeatCell::Value { se: Some(_), .. });
            let about = if cells.iter().any(is_simulated) { "≈" } else { "" };
            format!(
                "The bound is {about}{} to {} times the loss. {remark}.",
                rounded(least, 3),
                rounded(most, 3)
            )
        }));
        builder.notes.extend(substitution.clone());
        builder.notes.extend(
            scene
                .order_follows()
                .then(|| "The order a moves with α, but is ½ at α = 1.".into()),
        );
        builder.notes.extend(words::source(bound));
        builder.notes.extend(blank_cell_notes(&cells));
        let mut panel = builder.finish(scene, &premises.facts.resolved);
        let scale = Axis::spanning(&label, Scale::Log, values.chain([1.0]));
        let xs = sizes.iter().map(|&n| n as f64).collect();
        panel.figure.heat = Some(HeatMap {
            xs,
            ys: ys.clone(),
            cells,
            scale,
        });
        show(panel);
    };
    draw(&[]);
    study.across((across, &ys), &sizes, &[bound, loss], draw);
}

fn blank_cell_notes(cells: &[HeatCell]) -> impl Iterator<Item = String> {
    let has_noise = cells
        .iter()
        .any(|cell| matches!(cell, HeatCell::Noise { .. }));
    let noise = has_noise.then(|| {
        format!(
            "A cell that is not known to within {}% has no colour.",
            100.0 * KNOWN_WITHIN
        )
    });
    let absent = cells.iter().find_map(|cell| match cell {
        HeatCell::Absent(why) => Some(format!("Where a cell is empty, {why}.")),
        _ => None,
    });
    noise.into_iter().chain(absent)
}
