//! The Bound view's charts: localisation, covers, and how tight each bound is.

use super::builder::{ChartBuilder, Trace, along_n};
use crate::figure::{Dash, Datum, Ink, Scale, Shape};
use crate::model::Quantity::{self, *};
use crate::numerics::linear_grid;
use crate::numerics::text::{rounded, shortest};
use crate::scene::Scene;
use crate::study::{Curve, Scenario, Study};
use crate::theory::{Point, Premises};
use rayon::prelude::*;

const ABOUT_BETA: &str =
    "The bound when information is measured against the prior drawn in by exp(−nβ·Dₐ).";

/// The loss that the theorems are about.
pub fn theorem_loss(premises: &Premises) -> Quantity {
    if premises.has_likelihood() {
        Renyi
    } else {
        GenGap
    }
}

pub fn tightness(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let premises = curve.points().next().map(|point| &point.premises);
    let own = scene.scenario.loss;
    let loss = premises
        .filter(|p| p.bounds_on(own).is_empty())
        .map_or(own, |p| theorem_loss(p));
    let label = format!("bound ÷ {}", loss.label());
    let mut builder =
        ChartBuilder::along_n(scene, format!("{label} against n"), (&label, Scale::Log));
    let bounds = premises.map_or(Vec::new(), |premises| premises.bounds_on(loss));
    for &(bound, factor) in &bounds {
        let ratio = |point: &Point| Some(point.ratio(bound, loss)?.times(factor));
        let readout = curve
            .at(scene.cursor())
            .and_then(ratio)
            .map(|ratio| ratio.text(3) + "×");
        builder.add(Trace::of_quantity(bound, along_n(curve.points(), ratio)).readout(readout));
    }
    builder.y_includes.push(1.0);
    builder.why_missing(
        curve.points(),
        bounds.iter().map(|bound| bound.0).rev().chain([loss]),
    );
    builder
}

fn exact_points(study: &Study) -> Vec<Point> {
    let sizes = study.scenario.sizes.fine_values().into_par_iter();
    sizes
        .filter(|_| !study.cancel.is_raised())
        .map(|n| study.exact(n))
        .collect()
}

/// Why this scenario has no B(β), if it has none.
pub fn localisation_obstacle(point: &Point) -> Option<String> {
    let missing = point
        .exact(BoundOracle)
        .is_none()
        .then_some("this model's prior mass has no formula");
    point
        .premises
        .rates_obstacle()
        .or(missing)
        .map(|why| format!("B(β) is not drawn: {why}."))
}

/// n·B(β) against n.
pub fn localisation(scene: &Scene, study: &Study) -> ChartBuilder {
    let (beta, cursor) = (scene.view.beta, scene.cursor());
    let mut builder = ChartBuilder::along_n(
        scene,
        format!("n × bound against n, at β = {}", shortest(beta)),
        ("n × bound", Scale::Linear),
    );
    let points = exact_points(study);
    let times_n = |point: &Point| {
        Some((
            point.n() as f64,
            point.n() as f64 * study.analysis.localised_bound(point.n())?.at(beta)?,
        ))
    };
    let pairs: Vec<_> = points.par_iter().filter_map(times_n).collect();
    let here = pairs
        .iter()
        .find(|pair| pair.0 == cursor as f64)
        .map(|pair| rounded(pair.1, 3));
    let chosen =
        Trace::of_pairs("bound_beta", "B(β)", pairs.clone()).line(Ink::Explicit, Dash::Solid);
    builder.add(chosen.tag("B(β)").about(ABOUT_BETA).readout(here));
    for quantity in [BoundOracle, BoundLocalised, BoundMi, Renyi] {
        let read = |point: &Point| Some(point.reading(quantity)?.times(point.n() as f64));
        let here = points
            .iter()
            .find(|point| point.n() == cursor)
            .and_then(read);
        builder.add(
            Trace::of_quantity(quantity, along_n(points.iter(), read))
                .readout(here.map(|r| r.text(3))),
        );
    }
    builder.y_includes.push(0.0);
    let last = pairs.last().copied();
    let earlier = last.and_then(|last| pairs.iter().rfind(|pair| pair.0 * 10.0 <= last.0));
    let growth = last
        .zip(earlier)
        .map(|(last, earlier)| (last.1 - earlier.1) / (last.0 / earlier.0).ln());
    let level = last.map_or(0.0, |last| last.1);
    builder.notes.push(match growth {
        _ if pairs.is_empty() => beta_obstacle(study, beta),
        Some(growth) if growth.abs() < 0.004 * level => {
            format!(
                "n·B(β) levels off at {}: the rate is d/n.",
                rounded(level, 3)
            )
        }
        Some(growth) if beta == 0.0 => {
            format!(
                "n·B(0) grows like {}·log n; β > 0 stops that.",
                rounded(growth, 2)
            )
        }
        Some(growth) => {
            format!(
                "n·B(β) still moves like {}·log n at this n.",
                rounded(growth, 2)
            )
        }
        None => "Widen the range of n to see how n·B(β) grows.".into(),
    });
    builder
}

fn beta_obstacle(study: &Study, beta: f64) -> String {
    let room = 1.0 - study.analysis.premises.alpha;
    match beta >= room - 1e-12 {
        true => format!("B(β) needs β < 1−α = {}.", rounded(room, 6)),
        false => "This model has a formula for B(0) only.".into(),
    }
}

/// B(β) against β.
pub fn against_beta(scene: &Scene, study: &Study) -> ChartBuilder {
    let (n, beta) = (scene.cursor(), scene.view.beta);
    let (title, point) = (
        format!("B(β) against β, at n = {}", shortest(n as f64)),
        study.exact(n),
    );
    let Some(bound) = study.analysis.localised_bound(n) else {
        return ChartBuilder::empty(&title, localisation_obstacle(&point).unwrap_or_default());
    };
    let room = 1.0 - point.premises.alpha;
    let mut builder = ChartBuilder::new(
        title,
        ("β", Scale::Linear),
        ("bound on E Dₐ", Scale::Linear),
    );
    let chosen = bound.at(beta);
    let marker = Trace::of_pairs("chosen", "chosen β", chosen.map(|value| (beta, value)));
    builder.add(
        marker
            .shape(Shape::Marker)
            .ink(Ink::Explicit)
            .about(ABOUT_BETA)
            .readout(shortest(beta)),
    );
    let best = point
        .reading(BestBeta)
        .zip(point.reading(BoundLocalised))
        .map(|(x, y)| (x.value, y.value));
    let marker = Trace::of_pairs("best_beta", "best β", best)
        .shape(Shape::Rule(Dash::Dotted))
        .ink(Ink::Localised);
    builder.add(
        marker
            .about(BestBeta.about())
            .readout(best.map(|best| rounded(best.0, 3))),
    );
    // B falls steeply from β = 0, so the grid is densest there.
    let grid = linear_grid(0.0, 0.99, 70)
        .into_par_iter()
        .map(|share| room * share * share);
    let pairs: Vec<_> = grid
        .filter_map(|beta| Some((beta, bound.at(beta)?)))
        .collect();
    builder.add(
        Trace::of_pairs("bound_beta", "B(β)", pairs)
            .line(Ink::Explicit, Dash::Solid)
            .about(ABOUT_BETA)
            .unframed(),
    );
    for quantity in [BoundOracle, BoundMi, Renyi] {
        let level = point
            .reading(quantity)
            .map(|reading| [0.0, room].map(|x| reading.at(x)));
        builder.add(Trace::of_quantity(quantity, level.into_iter().flatten()));
    }
    builder
        .y_includes
        .extend([0.0, 1.3 * bound.at(0.0).unwrap_or_default()]);
    builder.notes.push(match chosen.zip(bound.refund(beta)) {
        Some((value, refund)) => {
            let [fit, refund, room, value] =
                [bound.fit, refund, room - beta, value].map(|x| rounded(x, 4));
            format!(
                "B({}) = ({fit} − {refund})/({}·{room}) = {value}.",
                shortest(beta),
                shortest(n as f64)
            )
        }
        None => beta_obstacle(study, beta),
    });
    builder
}

const NO_COVER: &str = "Θ is unbounded, so it has no finite cover: set lower and upper.";

/// The loss and its bounds against the number of cells.
pub fn against_cells(scene: &Scene, study: &Study) -> ChartBuilder {
    let (n, scenario) = (scene.cursor(), &scene.scenario);
    let (title, point) = (
        format!("The trade-off in cells, at n = {}", shortest(n as f64)),
        study.exact(n),
    );
    let (Some(best), Ok(cells)) = (point.reading(BestCells), scenario.setup.parameter("cells"))
    else {
        return ChartBuilder::empty(&title, NO_COVER);
    };
    let mut builder = ChartBuilder::new(title, ("cells", Scale::Log), ("E Dₐ", Scale::Log));
    let mut stops = crate::numerics::log_grid(1.0, (30.0 * best.value).clamp(100.0, cells.max), 40);
    stops.iter_mut().for_each(|stop| *stop = stop.round());
    stops.push(scenario.setup.get("cells"));
    stops.sort_by(f64::total_cmp);
    stops.dedup();
    let at = |&count: &f64| {
        let analysis = Scenario::varied(scenario, cells, count)
            .and_then(|varied| varied.analysis())
            .ok()?;
        Some((count, analysis.exact(n, |_| false)))
    };
    let points: Vec<_> = stops
        .par_iter()
        .filter(|_| !study.cancel.is_raised())
        .filter_map(at)
        .collect();
    for quantity in [Renyi, BoundMi, BoundCover, BoundMle] {
        let line = points
            .iter()
            .filter_map(|(count, point)| Some(point.reading(quantity)?.at(*count)));
        builder.add(
            Trace::of_quantity(quantity, line).readout(point.reading(quantity).map(|r| r.text(3))),
        );
    }
    let least = point
        .reading(BoundMleBest)
        .map(|least| Datum::exact(best.value, least.value));
    builder.add(
        Trace::of_quantity(BestCells, least)
            .shape(Shape::Marker)
            .ink(Ink::Localised)
            .readout(shortest(best.value)),
    );
    builder.cursor = Some(scenario.setup.get("cells"));
    builder.why_missing([&point].into_iter(), [BoundMi]);
    builder
}

pub fn best_epsilon(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let mut builder = ChartBuilder::along_n(scene, "The best ε against n", ("ε", Scale::Log));
    for (quantity, ink, dash) in [
        (BestEpsilon, Ink::Localised, Dash::Solid),
        (Epsilon, Ink::Guide, Dash::Long),
    ] {
        let readout = curve
            .at(scene.cursor())
            .and_then(|point| point.reading(quantity))
            .map(|r| r.text(3));
        let line = along_n(curve.points(), |point| point.reading(quantity));
        builder.add(
            Trace::of_quantity(quantity, line)
                .line(ink, dash)
                .readout(readout),
        );
    }
    builder.notes.extend(
        curve
            .at(scene.cursor())
            .map(|point| match point.reading(BestCells) {
                Some(cells) => {
                    let [n, cells] = [point.n() as f64, cells.value].map(shortest);
                    format!("At n = {n}, {cells} cells make the MLE bound least.")
                }
                None => NO_COVER.into(),
            }),
    );
    builder
}
