//! The Bound view's charts for the MLE, which the theorem reaches through a finite cover of Θ.

use super::builder::ChartBuilder;
use super::panel::Across;
use super::trace::{Trace, along_n};
use super::words;
use crate::contract::{Quantity::*, Role};
use crate::figure::{Dash, Datum, Ink, Scale, Shape};
use crate::numerics::log_grid;
use crate::numerics::text::shortest;
use crate::scene::Scene;
use crate::simulation::{Curve, Study};
use crate::theory::Point;

fn best_cells(point: &Point) -> String {
    match point.reading(BestCells) {
        Some(cells) => format!(
            "At {}, {} cells make the MLE bound least.",
            words::size(point.n()),
            shortest(cells.value)
        ),
        None => "Θ has no finite cover here: set lower and upper inside its edges.".into(),
    }
}

/// The loss and its bounds against the number of cells.
pub fn against_cells(scene: &Scene, study: &Study) -> ChartBuilder {
    let (n, setup) = (scene.cursor(), &scene.scenario.setup);
    let (title, point) = (
        format!(
            "Finer cells fit better and reveal more, at {}",
            words::size(n)
        ),
        study.exact(n),
    );
    let (Some(best), Some(cells)) = (point.reading(BestCells), setup.parameter_with(Role::Cells))
    else {
        return ChartBuilder::empty(&title, best_cells(&point));
    };
    let mut builder = ChartBuilder::new(title, ("cells", Scale::Log), ("E Dₐ", Scale::Log));
    (builder.subject.across, builder.cursor) =
        (Across::Parameter(cells.name), Some(setup.get(cells.name)));
    let stops = log_grid(1.0, (30.0 * best.value).clamp(100.0, cells.max), 40);
    let mut stops: Vec<_> = stops
        .into_iter()
        .map(f64::round)
        .chain(builder.cursor)
        .collect();
    stops.sort_by(f64::total_cmp);
    stops.dedup();
    let points = study.exact_across(cells, &stops, n);
    for quantity in [Renyi, BoundMi, BoundCover, BoundMle] {
        let line = points
            .iter()
            .filter_map(|(count, point)| Some(point.reading(quantity)?.at(*count)));
        builder.add(Trace::of_quantity(quantity, line).reading(point.reading(quantity)));
    }
    let least = point
        .reading(BoundMleBest)
        .map(|least| Datum::exact(best.value, least.value));
    let marker = Trace::of_quantity(BestCells, least)
        .shape(Shape::Marker)
        .ink(Ink::Localised);
    builder.add(marker.tag("").readout(shortest(best.value)));
    // The estimator on the cover has its own bound drawn, and not the MLE's.
    let covered = points
        .iter()
        .filter_map(|(count, point)| Some((*count, point.reading(BoundCover)?.value)));
    builder
        .notes
        .push(match covered.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((count, _)) => format!(
                "Of the covers drawn, {} cells make the cover bound least.",
                shortest(count)
            ),
            None => best_cells(&point),
        });
    builder.why_missing([&point].into_iter(), [BoundMi]);
    builder
}

pub fn best_epsilon(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let mut builder = ChartBuilder::along_n(
        scene,
        "The best radius of a cell, against n",
        ("ε", Scale::Log),
    );
    let cursor = curve.at(scene.cursor());
    for (quantity, ink, dash) in [
        (BestEpsilon, Ink::Localised, Dash::Solid),
        (Epsilon, Ink::Guide, Dash::Long),
    ] {
        let read = |point: &Point| point.reading(quantity);
        let trace = Trace::of_quantity(quantity, along_n(curve.points(), read));
        builder.add(trace.line(ink, dash).reading(cursor.and_then(read)));
    }
    builder.notes.extend(cursor.map(best_cells));
    builder
}
