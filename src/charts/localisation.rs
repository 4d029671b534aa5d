//! The Bound view's charts of B(β), the bound with a localised prior.

use super::builder::ChartBuilder;
use super::tightness::bounded_loss;
use super::trace::{Trace, along_n};
use super::{corridor, words};
use crate::contract::Quantity::*;
use crate::figure::{Dash, Datum, Ink, Scale, Shape};
use crate::numerics::text::{rounded, shortest};
use crate::numerics::{linear_grid, log_grid};
use crate::scene::Scene;
use crate::simulation::Study;
use crate::theory::Point;

const ABOUT_BETA: &str =
    "The bound when information is measured against the prior drawn in by exp(−nβ·Dₐ).";
/// A curve is level if a tenfold n moves it by less than this share.
const LEVEL: f64 = 0.01;
/// It climbs like log n if its last two tenfolds add the same, within this share.
const STEADY: f64 = 0.1;

/// Why this scenario has no B(β), if it has none.
pub fn obstacle(point: &Point) -> Option<String> {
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

fn beta_obstacle(alpha: f64, beta: f64) -> String {
    match beta >= 1.0 - alpha - 1e-12 {
        true => format!(
            "As an upper bound, B(β) needs β < 1−α = {}.",
            rounded(1.0 - alpha, 6)
        ),
        false => "This model has a formula for B(0) only.".into(),
    }
}

/// How a curve against n ends.
#[derive(Debug, PartialEq)]
enum Trend {
    Level(f64),
    /// With the factor of log n.
    Logarithmic(f64),
    /// Anything else, with the points a tenfold apart that show it.
    Moving(Datum, Datum),
}

fn trend(curve: &[Datum]) -> Option<Trend> {
    let tenth = |of: Datum| curve.iter().rfind(|point| 10.0 * point.x <= of.x).copied();
    let growth = |from: Datum, to: Datum| (to.y - from.y) / (to.x / from.x).ln();
    let last = *curve.last()?;
    let middle = tenth(last)?;
    let late = growth(middle, last);
    let is_steady =
        tenth(middle).is_some_and(|first| (growth(first, middle) - late).abs() < STEADY * late);
    Some(match (last.y - middle.y).abs() < LEVEL * last.y {
        true => Trend::Level(last.y),
        false if is_steady => Trend::Logarithmic(late),
        false => Trend::Moving(middle, last),
    })
}

/// What the `chosen` curve does. Only if the `best` β's curve levels off is β said to stop a climb.
fn sentence(name: &str, rate: &str, chosen: &[Datum], best: &[Datum]) -> String {
    let remedy = match trend(best) {
        Some(Trend::Level(_)) => " With the best β it levels off.",
        Some(_) if trend(best) != trend(chosen) => " Even the best β is not level here.",
        _ => "",
    };
    match trend(chosen) {
        Some(Trend::Level(level)) => format!(
            "Times n, {name} levels off at {}: the rate is {rate}.",
            rounded(level, 3)
        ),
        Some(Trend::Logarithmic(factor)) => {
            format!(
                "Times n, {name} grows like {}·log n.{remedy}",
                rounded(factor, 2)
            )
        }
        Some(Trend::Moving(from, to)) => {
            let [from, to] = [from.y, to.y].map(|y| rounded(y, 3));
            format!("Times n, {name} goes from {from} to {to} in the last tenfold of n.{remedy}")
        }
        None => "Widen the range of n to see how n·B(β) grows.".into(),
    }
}

/// n·B(β) against n.
pub fn against_n(scene: &Scene, study: &Study) -> ChartBuilder {
    let (beta, curve) = (scene.view.beta, study.exact_curve());
    // B(β) is about the Rényi divergence, and reaches another loss through a factor.
    let premises = &study.analysis.premises;
    let carried = Some(bounded_loss(premises, scene.scenario.loss).0);
    let reaches = |loss| {
        curve
            .points()
            .all(|point| point.factor(BoundOracle, loss).is_some())
    };
    let loss = carried.filter(|&loss| reaches(loss)).unwrap_or(Renyi);
    let mut title = format!("Bounds on the {}, times n", words::loss_name(loss));
    if beta > 0.0 {
        title += &format!(", with B(β) at β = {}", shortest(beta));
    }
    let mut builder = ChartBuilder::along_n(
        scene,
        title,
        (&format!("n × {}", loss.label()), Scale::Linear),
    );
    builder.subject.quantity = Some(loss);
    let times_n = |(n, bound): (u64, f64)| {
        let factor = curve.at(n)?.factor(BoundOracle, loss)?;
        Some(Datum::exact(n as f64, n as f64 * factor * bound))
    };
    let chosen: Vec<_> = study
        .localised_along_n(beta)
        .into_iter()
        .filter_map(times_n)
        .collect();
    let here = chosen.iter().find(|point| point.x == scene.cursor() as f64);
    let (tag, name, ink) = match beta {
        0.0 => (BoundOracle.label(), "the oracle bound", Ink::Classical),
        _ => ("B(β)", "B(β)", Ink::Explicit),
    };
    let trace = Trace::new("bound_beta", tag, chosen.clone())
        .ink(ink)
        .tag(tag);
    builder.add(
        trace
            .about(ABOUT_BETA)
            .readout(here.map(|here| rounded(here.y, 3))),
    );
    let read = |quantity| {
        move |point: &Point| {
            let reading = if quantity == loss {
                point.reading(loss)
            } else {
                point.bound_on(quantity, loss)
            };
            Some(reading?.times(point.n() as f64))
        }
    };
    for quantity in [BoundOracle, BoundLocalised, BoundMi, loss] {
        let trace = Trace::of_quantity(quantity, along_n(curve.points(), read(quantity)));
        let is_repeat = quantity == BoundOracle && beta == 0.0;
        let trace = if is_repeat { trace.labelled("") } else { trace };
        // Beside a B(β) of its own, the best β's curve would be a fifth.
        let is_extra = is_repeat || (quantity == BoundLocalised && beta > 0.0);
        builder.add(
            trace
                .reading(curve.at(scene.cursor()).and_then(read(quantity)))
                .extra_if(is_extra),
        );
    }
    builder.y_includes.push(0.0);
    let best = along_n(curve.points(), read(BoundLocalised));
    let is_singular = study.analysis.premises.facts.is_singular;
    let rate = if is_singular { "1/n" } else { "d/n" };
    builder.notes.push(match chosen.is_empty() {
        true => beta_obstacle(study.analysis.premises.alpha, beta),
        false => sentence(name, rate, &chosen, &best),
    });
    if best.is_empty() && !chosen.is_empty() {
        builder
            .notes
            .push("This model has a formula for B(0) only, so β cannot move.".into());
    }
    builder
}

/// B(β) against β, on both sides of its pole.
pub fn against_beta(scene: &Scene, study: &Study) -> ChartBuilder {
    let (n, beta) = (scene.cursor(), scene.view.beta);
    let (title, point) = (
        format!("B(β) against β, at {}", words::size(n)),
        study.exact(n),
    );
    let Some(bound) = study.analysis.localised_bound(n) else {
        return ChartBuilder::empty(&title, obstacle(&point).unwrap_or_default());
    };
    let pole = 1.0 - point.premises.alpha;
    let chosen = bound.at(beta).or_else(|| bound.past_pole(beta));
    let highest = bound.best_past_pole().filter(|best| best.1 > 0.0);
    // The two branches differ tenfold or more, in β and in height.
    let scale = highest.map_or(Scale::Linear, |_| Scale::Log);
    let is_placed = |&(x, y): &(f64, f64)| scale.forward(x).and(scale.forward(y)).is_some();
    let mut builder = ChartBuilder::new(title, ("β", scale), ("bound on E Dₐ", scale));
    let place = chosen.map(|value| (beta, value)).filter(is_placed);
    builder.add(
        Trace::of_pairs("chosen", "chosen β", place)
            .shape(Shape::Marker)
            .ink(Ink::Explicit)
            .about(ABOUT_BETA)
            .readout(shortest(beta)),
    );
    let best = point
        .reading(BestBeta)
        .zip(point.reading(BoundLocalised))
        .map(|(x, y)| (x.value, y.value));
    let rule = Trace::of_pairs("best_beta", "best β", best.filter(is_placed))
        .shape(Shape::Rule(Dash::Dotted))
        .ink(Ink::Localised);
    builder.add(
        rule.about(BestBeta.about())
            .readout(best.map(|best| rounded(best.0, 3))),
    );
    let inner = [Some(beta), best.map(|best| best.0 / 3.0)].into_iter();
    let inner = inner.flatten().filter(|&beta| beta > 0.0);
    let ends = highest.map_or([0.0, pole], |(far, _)| {
        [inner.fold(0.02 * pole, f64::min), beta.max(5.0 * far)]
    });
    let betas = match highest {
        // Even in log β, and then ever nearer to the pole.
        Some(_) => Vec::from_iter(
            log_grid(ends[0] / (pole - ends[0]), 100.0, 70)
                .iter()
                .map(|odds| pole * odds / (1.0 + odds)),
        ),
        // B falls steeply from β = 0, so the grid is densest there.
        None => Vec::from_iter(
            linear_grid(0.0, 0.99, 70)
                .iter()
                .map(|share| pole * share * share),
        ),
    };
    let line = Trace::of_pairs("bound_beta", "B(β)", study.localised_along_beta(n, &betas));
    builder.add(line.ink(Ink::Explicit).about(ABOUT_BETA).unframed());
    if let Some(highest) = highest {
        corridor::add_past_pole(&mut builder, &bound, [pole, ends[1]], highest);
    }
    for quantity in [BoundOracle, BoundMi, Renyi] {
        let level = point
            .reading(quantity)
            .map(|reading| ends.map(|x| reading.at(x)));
        builder.add(
            Trace::of_quantity(quantity, level.into_iter().flatten()).extra_if(quantity == BoundMi),
        );
    }
    let oracle = bound.at(0.0).unwrap_or_default();
    builder.y_includes.extend([0.0, 1.3 * oracle]);
    builder.notes.push(match best {
        Some((best, least)) => format!(
            "The best β, {}, brings the bound to {}% of the oracle bound.",
            rounded(best, 2),
            rounded(100.0 * least / oracle, 2)
        ),
        None => beta_obstacle(point.premises.alpha, 0.0),
    });
    if let Some((_, floor)) = highest {
        builder.notes[0] += &format!(
            " Past the pole it is a lower bound: this posterior cannot do better than {}.",
            rounded(floor, 3)
        );
        builder.asides.extend(words::source(LowerBoundRenyi));
    }
    match chosen.zip(bound.refund(beta)) {
        Some((value, refund)) => {
            let [fit, refund, room, value] =
                [bound.fit, refund, pole - beta, value].map(|x| rounded(x, 4));
            let [beta, n] = [beta, n as f64].map(shortest);
            let remark = place.map_or(", which has no place on log axes", |_| "");
            builder.asides.push(format!(
                "B({beta}) = ({fit} − {refund})/({n}·{room}) = {value}{remark}."
            ));
        }
        None => builder
            .notes
            .extend(best.map(|_| beta_obstacle(point.premises.alpha, beta))),
    }
    builder
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(f: fn(f64) -> f64) -> Vec<Datum> {
        [1e2, 1e3, 1e4, 1e5].map(|n| Datum::exact(n, f(n))).into()
    }

    #[test]
    fn only_a_logarithm_is_called_one_and_only_a_level_curve_stops_it() {
        let (logarithm, level, power) = (
            curve(|n| 2.0 + 5.0 * n.ln()),
            curve(|_| 9.0),
            curve(f64::cbrt),
        );
        assert_eq!(
            sentence("B(0)", "d/n", &logarithm, &level),
            "Times n, B(0) grows like 5·log n. With the best β it levels off."
        );
        let said = sentence("B(0)", "d/n", &power, &curve(|n| n.cbrt() / 2.0));
        assert!(
            !said.contains("log n") && !said.contains("levels off"),
            "{said}"
        );
    }
}
