//! Where the logarithm is real: the free energy as a running total, beside n × its step.

use super::builder::ChartBuilder;
use super::trace::{Trace, along_n};
use crate::contract::Quantity::*;
use crate::figure::{Dash, ERROR_BAR, Ink, Scale};
use crate::numerics::text::{rounded, shortest};
use crate::scene::Scene;
use crate::simulation::Curve;
use crate::theory::{Point, Reading};

/// A curve is level if a tenfold n moves it by less than this share, or its noise.
const LEVEL: f64 = 0.05;

fn total(point: &Point) -> Option<Reading> {
    point.reading(FreeEnergy).filter(|f| f.value.is_finite())
}

fn scaled_step(point: &Point) -> Option<Reading> {
    Some(point.reading(FreeEnergyStep)?.times(point.n() as f64))
}

fn coefficient(point: &Point) -> Option<Reading> {
    point.reading(LearningCoefficient)
}

pub fn regret(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let title = "The free energy: a running total, and its steps";
    let mut builder = ChartBuilder::along_n(scene, title, ("nats", Scale::Linear));
    let Some(last) = curve.points().last() else {
        return builder;
    };
    if let Some(why) = last.premises.tempered_obstacle() {
        return ChartBuilder::empty(title, format!("The steps do not apply: {why}."));
    }
    let cursor = curve.at(scene.cursor());
    let line = |quantity, read: fn(&Point) -> Option<Reading>| {
        Trace::of_quantity(quantity, along_n(curve.points(), read)).reading(cursor.and_then(read))
    };
    let has_step = curve.points().any(|point| scaled_step(point).is_some());
    let (sum, step) = (line(FreeEnergy, total), line(FreeEnergyStep, scaled_step));
    builder.add(sum.labelled("total").line(Ink::PacBayes, Dash::Long));
    builder.add(step.labelled("n × step"));
    let learning = line(LearningCoefficient, coefficient).line(Ink::Localised, Dash::Chain);
    builder.add(learning.extra_if(has_step));

    let half = |point: &Point| 0.5 * point.premises.facts.dimension as f64;
    let facts = &last.premises.facts;
    if facts.rate.is_none() {
        let pairs = curve.points().map(|point| (point.n() as f64, half(point)));
        let about = "Half the number of parameters: the level of n × the step in a regular model.";
        let guide = Trace::of_pairs("half_dimension", "d/2", pairs).guide(Dash::Sparse);
        let here = cursor.map(|point| shortest(half(point)));
        builder.add(guide.tagged().about(about).readout(here));
        builder.y_includes.extend(curve.points().map(half));
    }
    builder.y_includes.push(0.0);

    builder.notes.extend(match has_step {
        true => caption(curve, "n × its step", scaled_step),
        false => caption(curve, "the learning coefficient", coefficient),
    });
    builder.notes.push(format!(
        "At α = 1 the total is the regret of predicting each observation from those before it. {}",
        match facts.is_singular || facts.rate.is_some() {
            true => "BIC's penalty, (d/2)·log n, is not its growth in this model.",
            false => "Its (d/2)·log n is BIC's penalty.",
        }
    ));
    let aside = "At a = α < 1, PAC-Bayes is the total ÷ n(1−α): it pays for every past step. Not from Khribch and Alquier.";
    builder.asides.push(aside.into());
    if has_step {
        let is_asked = |point: &&Point| point.exact(FreeEnergyStep).is_some();
        builder.why_missing(curve.points().filter(is_asked), [FreeEnergyStep]);
    } else {
        let aside = "The step needs an exact total. The learning coefficient stands in for n × it.";
        builder.asides.push(aside.into());
    }
    builder.why_missing(curve.points(), [FreeEnergy]);
    builder
}

/// What the total and its `slope` against log n do over the last tenfold of n that has both.
fn caption(curve: &Curve, name: &str, slope: fn(&Point) -> Option<Reading>) -> Option<String> {
    let read = |point: &Point| Some((point.n(), total(point)?, slope(point)?));
    let known = Vec::from_iter(curve.points().filter_map(read));
    let &(last, total_after, after) = known.last()?;
    let &(first, total_before, before) = known.iter().rfind(|known| known.0 * 10 <= last)?;
    let noise = ERROR_BAR * before.se.unwrap_or(0.0).hypot(after.se.unwrap_or(0.0));
    let is_level = (after.value - before.value).abs() <= (LEVEL * after.value).max(noise);
    let gain = total_after.value - total_before.value;
    let [from, to] = [first, last].map(|n| shortest(n as f64));
    let verb = if gain < 0.0 { "falls" } else { "climbs" };
    let digits = if after.se.is_some() { 2 } else { 3 };
    let [gain_text, before, after] =
        [gain.abs(), before.value, after.value].map(|x| rounded(x, digits));
    let rest = match is_level {
        true if gain > 0.0 => {
            format!("while {name} stays near {after}: the log n belongs to the total")
        }
        _ => format!("and {name} goes from {before} to {after}"),
    };
    Some(format!(
        "From n = {from} to {to} the total {verb} by {gain_text}, {rest}."
    ))
}
