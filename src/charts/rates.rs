//! The Rates view: a loss against n.

use super::builder::{ChartBuilder, Trace, along_n, exact, simulated};
use crate::figure::{Dash, Ink, Scale, Shape};
use crate::model::{Estimator, Quantity};
use crate::numerics::text::{rounded, shortest, with_error};
use crate::scene::Scene;
use crate::study::{Curve, Effort, Scenario, Study};
use crate::theory::{Observation, Point, Rate, RateFit, Reading};
use rayon::prelude::*;

/// The frame of a chart of the scene's loss, and the factor that ×n puts on a point.
fn loss_frame(
    scene: &Scene,
    suffix: &str,
) -> (ChartBuilder, impl Fn(&Point) -> f64 + Copy + use<>) {
    let times_n = scene.view.times_n;
    let label = format!(
        "{}{}",
        if times_n { "n × " } else { "" },
        scene.scenario.loss.label()
    );
    let builder = ChartBuilder::along_n(
        scene,
        format!("{label} against n{suffix}"),
        (&label, Scale::Log),
    );
    (
        builder,
        move |point: &Point| if times_n { point.n() as f64 } else { 1.0 },
    )
}

pub fn rates(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let (mut builder, scale) = loss_frame(scene, "");
    let Some(premises) = curve.points().next().map(|point| &point.premises) else {
        return builder;
    };
    let (loss, cursor) = (scene.scenario.loss, curve.at(scene.cursor()));
    let trace = |read: &dyn Fn(&Point) -> Option<Reading>| {
        let scaled = |point: &Point| Some(read(point)?.times(scale(point)));
        (along_n(curve.points(), scaled), cursor.and_then(scaled))
    };

    let (points, here) = trace(&|point| simulated(point, loss));
    let about = "The loss averaged over simulated datasets. The bar is a 95% interval.";
    let dots = Trace::new("simulated", "simulated", points)
        .shape(Shape::Points)
        .about(about);
    let has_exact = curve.points().any(|point| exact(point, loss).is_some());
    builder.add(
        dots.readout(here.map(|r| r.text(4)))
            .tag(if has_exact { "" } else { "risk" }),
    );
    let (points, here) = trace(&|point| exact(point, loss));
    builder.add(Trace::of_quantity(loss, points).readout(here.map(|r| r.text(4))));

    let mut bounds = premises.bounds_on(loss);
    // The Bound view has these too. Here they would only crowd their neighbours.
    let has_explicit = curve
        .points()
        .any(|point| point.reading(Quantity::BoundGaussian).is_some());
    let is_crowding = |bound| {
        bound == Quantity::BoundOracle
            || (bound == Quantity::BoundLocalised && has_explicit && loss == Quantity::SqError)
    };
    bounds.retain(|&(bound, _)| !is_crowding(bound));
    for &(bound, factor) in &bounds {
        let (points, here) = trace(&|point| Some(point.reading(bound)?.times(factor)));
        let ratio = cursor.and_then(|point| point.ratio(bound, loss));
        let ratio = ratio.map_or(String::new(), |ratio| {
            format!(" ({}×)", rounded(ratio.value * factor, 3))
        });
        builder.add(Trace::of_quantity(bound, points).readout(here.map(|r| r.text(3) + &ratio)));
    }

    let rates = premises.rates(loss);
    let anchor = cursor.into_iter().chain(curve.points()).find_map(|point| {
        let value = point.reading(loss)?.value;
        (point.n() > 1 && value > 0.0 && value.is_finite()).then_some((point.n() as f64, value))
    });
    for (&rate, (n, value)) in rates.iter().filter_map(|rate| Some(rate).zip(anchor)) {
        let height = |point: &Point| value * rate.at(point.n() as f64) / rate.at(n) * scale(point);
        let pairs = curve
            .points()
            .filter(|point| point.n() > 1)
            .map(|point| (point.n() as f64, height(point)));
        builder.add(guide(rate, premises.has_likelihood(), pairs));
    }

    let is_finite = |point: &Point| point.reading(loss).is_none_or(|r| r.value.is_finite());
    if curve.points().any(is_finite) {
        builder.notes.push(conclusion(scene, curve, &rates));
    }
    builder.why_missing(
        curve.points(),
        bounds.iter().map(|bound| bound.0).rev().chain([loss]),
    );
    if bounds.is_empty() {
        builder.notes.push(format!(
            "No bound applies to {} here, though one may to another loss.",
            loss.name()
        ));
    }
    builder.notes.extend(simulation_warnings(curve, loss));
    builder
}

fn guide(rate: Rate, has_likelihood: bool, pairs: impl Iterator<Item = (f64, f64)>) -> Trace {
    let (key, label, tag, dash) = match rate {
        Rate::Power(1.0) if has_likelihood => ("rate_d_n", rate.name(), "d/n", Dash::Sparse),
        Rate::Power(1.0) => ("rate_fast", "1/n".into(), "1/n", Dash::Sparse),
        Rate::LogOverN => ("rate_d_log_n", rate.name(), "log n", Dash::Dotted),
        Rate::Power(0.5) => ("rate_own", rate.name(), "1/√n", Dash::Chain),
        Rate::Power(2.0) => ("rate_own", rate.name(), "1/n²", Dash::Chain),
        Rate::Power(_) => ("rate_own", rate.name(), "power", Dash::Chain),
    };
    let about = "A rate, scaled to meet the loss at the cursor. Only its slope matters.";
    Trace::of_pairs(key, label, pairs)
        .guide(dash)
        .tag(tag)
        .about(about)
}

/// Which rate the simulated points support, in a sentence.
fn conclusion(scene: &Scene, curve: &Curve, rates: &[Rate]) -> String {
    let loss = scene.scenario.loss;
    let observe = |point: &Point| {
        point.simulated(loss).map(|s| Observation {
            n: point.n() as f64,
            value: s.value,
            se: s.se,
        })
    };
    let observations: Vec<_> = curve.points().filter_map(observe).collect();
    if scene.scenario.effort == Effort::Replicates(0) {
        return "Nothing is simulated, so no rate is fitted.".into();
    }
    let candidates = [rates, &[Rate::Power(0.0)]].concat();
    let Some(fit) = RateFit::new(&observations, &candidates) else {
        return "Cannot tell the rate yet: that takes three simulated points clear of 0.".into();
    };
    let slope = with_error(fit.slope, fit.slope_se).replace('-', "−");
    let slope = format!("Slope {slope} from n = {}", shortest(fit.from));
    let has_likelihood = rates.contains(&Rate::LogOverN);
    let name = |rate: Rate| {
        if rate == Rate::Power(1.0) && !has_likelihood {
            "1/n".into()
        } else {
            rate.name()
        }
    };
    match fit.compatible[..] {
        [(Rate::Power(1.0), level)] if has_likelihood => {
            format!(
                "{slope}: it follows d/n. n·loss levels off at {}, with no log n.",
                rounded(level, 3)
            )
        }
        [(Rate::Power(0.0), level)] => {
            format!(
                "{slope}: the loss has stopped falling, at {}.",
                rounded(level, 3)
            )
        }
        [(rate, _)] => format!("{slope}: it follows {}.", name(rate)),
        [] => {
            let names: Vec<_> = rates.iter().map(|&rate| name(rate)).collect();
            format!(
                "{slope}: over this range it follows neither {}.",
                names.join(" nor ")
            )
        }
        [(first, _), (second, _), ..] => {
            format!(
                "{slope}: cannot tell {} from {} yet.",
                name(first),
                name(second)
            )
        }
    }
}

fn simulation_warnings(curve: &Curve, loss: Quantity) -> impl Iterator<Item = String> {
    let caveat = curve
        .points()
        .find_map(|point| Some((point.n(), point.simulated(loss)?.caveat?)));
    let unconverged: u64 = curve.points().map(Point::unconverged).sum();
    let separated = curve
        .points()
        .filter_map(|point| Some((point.n(), point.simulated(Quantity::SeparatedShare)?.value)));
    let separated = separated
        .filter(|(_, share)| *share > 0.0)
        .max_by(|a, b| a.1.total_cmp(&b.1));
    [
        caveat.map(|(n, why)| format!("At n = {}, {why}.", shortest(n as f64))),
        (unconverged > 0)
            .then(|| format!("Unconverged replicates, kept in the averages: {unconverged}.")),
        separated.map(|(n, share)| {
            format!(
                "At n = {}, {}% of samples are separated.",
                shortest(n as f64),
                rounded(100.0 * share, 3)
            )
        }),
    ]
    .into_iter()
    .flatten()
}

fn tag_of(estimator: Estimator) -> &'static str {
    match estimator {
        Estimator::Tempered => "post.",
        Estimator::MeanField => "MF",
        Estimator::FullRank => "FR",
        Estimator::NetMle => "net",
        _ => estimator.name(),
    }
}

/// The loss of every estimator. `show` gets the chart each time it has grown.
pub fn estimators(scene: &Scene, study: &Study, show: &(dyn Fn(ChartBuilder) + Sync)) {
    let loss = scene.scenario.loss;
    let coarse = Scenario {
        effort: scene.scenario.effort.coarse(),
        ..scene.scenario.clone()
    };
    let others: Vec<_> = coarse.with_each_estimator().collect();
    let cases: Vec<_> = others.iter().map(Scenario::analysis).collect();
    let mut curves = vec![Vec::<Point>::new(); others.len()];
    let draw = |curves: &[Vec<Point>]| {
        let (mut builder, scale) = loss_frame(scene, ", by estimator");
        let styles = [
            (Ink::Risk, Dash::Solid),
            (Ink::PacBayes, Dash::Long),
            (Ink::Information, Dash::Short),
            (Ink::Localised, Dash::Chain),
        ];
        for (((other, analysis), points), (ink, dash)) in others
            .iter()
            .zip(&cases)
            .zip(curves)
            .zip(styles.into_iter().cycle())
        {
            let estimator = other.setup.estimator();
            let read = |point: &Point| Some(point.reading(loss)?.times(scale(point)));
            let here = points
                .iter()
                .find(|point| point.n() == scene.cursor())
                .and_then(read);
            let trace = Trace::new(
                estimator.name(),
                estimator.name(),
                along_n(points.iter(), read),
            );
            builder.add(
                trace
                    .line(ink, dash)
                    .tag(tag_of(estimator))
                    .about(estimator.about())
                    .readout(here.map(|r| r.text(3))),
            );
            let why_missing = analysis
                .as_ref()
                .err()
                .map(ToString::to_string)
                .or(points.iter().find_map(|p| p.why_missing(loss)));
            builder.notes.extend(
                why_missing.map(|why_missing| format!("{}: {why_missing}.", estimator.name())),
            );
        }
        builder
    };
    for n in coarse.sizes.values() {
        curves
            .par_iter_mut()
            .zip(&others)
            .zip(&cases)
            .for_each(|((points, other), analysis)| {
                let point = |analysis| {
                    Study::new(other, analysis, study.cancel)
                        .only(Some(&[loss]))
                        .cheapest_point(n)
                };
                points.extend(analysis.as_ref().ok().map(point));
            });
        if study.cancel.is_raised() {
            return;
        }
        show(draw(&curves));
    }
}
