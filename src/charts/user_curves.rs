//! The user's own curves, on whichever chart has a place for them.

use super::builder::ChartBuilder;
use super::overlay::{DASHES, tag_for};
use super::panel::Across;
use super::trace::Trace;
use crate::contract::Quantity;
use crate::figure::{Datum, Ink, Method, Shape};
use crate::numerics::text::{rounded, shortest};
use crate::scene::{Chart, Scene};
use crate::simulation::USER_SERIES;
use crate::table::CurveRow;
use crate::theory::{CurveSource, Point, Reading, UserCurve};

/// The charts that draw them.
pub const CHARTS_WITH_CURVES: [Chart; 6] = [
    Chart::Rates,
    Chart::Estimators,
    Chart::Tightness,
    Chart::Information,
    Chart::Mi,
    Chart::Profile,
];

/// A curve at one point, and its ratio to the chart's loss.
fn read(
    curve: &UserCurve,
    point: &Point,
    loss: Option<Quantity>,
) -> Result<(Reading, Option<Reading>), String> {
    match &curve.source {
        CurveSource::Formula(formula) => {
            let ratio = loss.and_then(|loss| point.formula_ratio(formula, loss));
            Ok((point.formula_reading(formula)?, ratio))
        }
        CurveSource::File { rows, .. } => {
            let row = rows.iter().find(|row| row.n == point.n());
            let own = reading_of(row.ok_or("its file has none of these n")?);
            let loss = loss.and_then(|loss| point.reading(loss));
            Ok((own, loss.and_then(|loss| independent_ratio(own, loss))))
        }
    }
}

fn reading_of(row: &CurveRow) -> Reading {
    Reading {
        value: row.value,
        se: row.se,
    }
}

/// A file's values come from other datasets than ours.
fn independent_ratio(above: Reading, below: Reading) -> Option<Reading> {
    let value = above.value / below.value;
    let [own, other] = [above.se, below.se].map(|se| se.unwrap_or(0.0));
    let se = above
        .se
        .or(below.se)
        .map(|_| own.hypot(value * other) / below.value.abs());
    (value.is_finite() && below.value.is_finite()).then_some(Reading { value, se })
}

/// Each point with its n, for a chart along n.
pub fn at_sizes<'a>(
    points: impl Iterator<Item = &'a Point> + Clone,
) -> impl Iterator<Item = (f64, &'a Point)> + Clone {
    points.map(|point| (point.n() as f64, point))
}

/// Adds the scene's curves at `points`, each of which has its place along x.
pub fn add_user_curves<'a>(
    builder: &mut ChartBuilder,
    scene: &Scene,
    points: impl Iterator<Item = (f64, &'a Point)> + Clone,
) {
    let subject = builder.subject;
    let is_ratio = scene.chart() == Chart::Tightness;
    if !CHARTS_WITH_CURVES.contains(&scene.chart()) {
        return;
    }
    let scale = |n: f64| if subject.is_times_n { n } else { 1.0 };
    for (place, curve) in scene.scenario.curves.iter().enumerate() {
        let name = &curve.name;
        let plotted = |x: f64, point: &Point| {
            let (value, ratio) = read(curve, point, subject.quantity).ok()?;
            let readout = match ratio {
                _ if is_ratio => ratio?.text(3) + "×",
                Some(ratio) => format!(
                    "{} ({}×)",
                    value.times(scale(x)).text(3),
                    rounded(ratio.value, 3)
                ),
                None => value.times(scale(x)).text(3),
            };
            Some((
                if is_ratio {
                    ratio?
                } else {
                    value.times(scale(x))
                }
                .at(x),
                readout,
            ))
        };
        let here = points.clone().find(|(x, _)| Some(*x) == builder.cursor);
        let mut readout = here.and_then(|(x, point)| Some(plotted(x, point)?.1));
        let data: Vec<Datum> = match &curve.source {
            CurveSource::File { .. } if subject.across != Across::SampleSize => {
                builder
                    .notes
                    .push(format!("{name} is not drawn: its file runs along n only."));
                continue;
            }
            CurveSource::File { rows, .. } if !is_ratio => {
                let scaled = |row: &CurveRow| reading_of(row).times(scale(row.n as f64));
                let distance = |row: &&CurveRow| (row.n as f64 / scene.cursor() as f64).ln().abs();
                let nearest = rows
                    .iter()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)));
                readout = readout.or(nearest.map(|row| {
                    format!("{} at n = {}", scaled(row).text(3), shortest(row.n as f64))
                }));
                rows.iter()
                    .map(|row| scaled(row).at(row.n as f64))
                    .collect()
            }
            _ => points
                .clone()
                .filter_map(|(x, point)| Some(plotted(x, point)?.0))
                .collect(),
        };
        let key = USER_SERIES[place];
        if !scene.view.hide.iter().any(|hidden| hidden == key) {
            // Between these sizes, a point has only the quick exact values.
            let sizes = scene.scenario.sizes.values();
            let whole = points
                .clone()
                .map(|pair| pair.1)
                .filter(|point| sizes.contains(&point.n()));
            builder.notes.extend(gap(curve, &data, whole));
        }
        // One point makes no line.
        let shape = if data.len() == 1 {
            Shape::Points
        } else {
            Shape::Line(DASHES[place])
        };
        let trace = Trace::new(key, name, data)
            .ink(Ink::User(place as u8))
            .shape(shape)
            .tag(&tag_for(name))
            .readout(readout);
        builder.add(match curve.source {
            CurveSource::Formula(_) => {
                trace.about("Your own formula. In brackets is its ratio to the loss.")
            }
            CurveSource::File { .. } => trace
                .method(Method::Simulated)
                .about("Your own values, read from a file."),
        });
    }
}

/// Why some or all of a curve is not drawn, if that is so.
fn gap<'a>(
    curve: &UserCurve,
    data: &[Datum],
    points: impl Iterator<Item = &'a Point> + Clone,
) -> Option<String> {
    let is_drawn = data.iter().any(|datum| datum.y.is_finite());
    let place = if is_drawn { " at some points" } else { "" };
    let name = &curve.name;
    if data.iter().any(|datum| datum.y.is_infinite()) {
        let why = curve.formula().and_then(|formula| {
            points
                .clone()
                .find_map(|point| point.exact_formula(formula)?.1)
        });
        return Some(format!(
            "{name} is infinite{place}{}.",
            why.map_or(String::new(), |why| format!(": {why}"))
        ));
    }
    // A point may be waiting for its simulation.
    let has_simulated = points.clone().any(|point| point.replicates() > 0);
    let mut judged = points.filter(|point| point.replicates() > 0 || !has_simulated);
    let why = judged.find_map(|point| read(curve, point, None).err())?;
    (curve.formula().is_some() || !is_drawn).then(|| format!("{name} is not drawn{place}: {why}."))
}
