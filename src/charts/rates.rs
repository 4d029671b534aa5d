//! The Rates view: a loss against n.

use super::builder::ChartBuilder;
use super::trace::{Trace, along_n, exact, simulated};
use super::{conclusion, corridor, singular, tightness, words};
use crate::contract::{Estimator, Quantity};
use crate::figure::{Dash, Ink, Method, Scale};
use crate::numerics::text::rounded;
use crate::scene::Scene;
use crate::simulation::{Curve, Variant};
use crate::theory::{Bound, Placement, Point, Premises, Rate, Reading};

/// On a linear axis, a curve this many times as high as d log n / n would hide its climb.
const TOWERING: f64 = 10.0;

/// Whether the theory offers just d/n and d log n / n, which differ most when multiplied by n.
fn has_usual_rates(premises: &Premises, loss: Quantity) -> bool {
    premises.rates(loss) == [Rate::Power(1.0), Rate::LogOverN] && loss != Quantity::SeparatedShare
}

/// Whether the scene's losses are multiplied by n. The `premises` may not have arrived yet.
pub fn is_times_n(scene: &Scene, premises: Option<&Premises>) -> bool {
    let suits = premises.is_none_or(|premises| has_usual_rates(premises, scene.scenario.loss));
    scene.view.times_n.unwrap_or(suits)
}

/// The frame of a chart of the scene's loss `beside` something, and the factor on a point.
fn loss_frame(
    scene: &Scene,
    premises: Option<&Premises>,
    beside: &str,
) -> (ChartBuilder, impl Fn(&Point) -> f64 + Copy + use<>) {
    let (chosen, times_n) = (scene.scenario.loss, is_times_n(scene, premises));
    let loss = premises.map_or(chosen, |premises| premises.excess_if_misspecified(chosen));
    let label = premises.map_or(loss.label(), |premises| words::loss_label(premises, loss));
    let (factor, manner) = if times_n {
        ("n × ", "times n")
    } else {
        ("", "log axes")
    };
    let title = format!("The {} {beside}, {manner}", words::loss_name(loss));
    let mut builder =
        ChartBuilder::along_n(scene, title, (&format!("{factor}{label}"), Scale::Log));
    (builder.subject.quantity, builder.subject.is_times_n) = (Some(loss), times_n);
    if times_n && premises.is_none_or(|premises| has_usual_rates(premises, loss)) {
        builder.y.1 = Scale::Linear;
        builder.y_includes.push(0.0);
    }
    (
        builder,
        move |point: &Point| if times_n { point.n() as f64 } else { 1.0 },
    )
}

pub fn rates(scene: &Scene, curve: &Curve) -> ChartBuilder {
    let premises = curve.points().last().map(|point| &*point.premises);
    let beside = if scene.view.has_all_curves {
        "and its bounds"
    } else {
        "and its rates"
    };
    let (mut builder, scale) = loss_frame(scene, premises, beside);
    let Some(premises) = premises else {
        return builder;
    };
    let (loss, cursor) = (
        premises.excess_if_misspecified(scene.scenario.loss),
        curve.at(scene.cursor()),
    );
    let trace = |read: &dyn Fn(&Point) -> Option<Reading>| {
        let scaled = |point: &Point| Some(read(point)?.times(scale(point)));
        (along_n(curve.points(), scaled), cursor.and_then(scaled))
    };

    let (points, here) = trace(&|point| simulated(point, loss));
    let label = words::loss_label(premises, loss);
    let has_exact = curve.points().any(|point| exact(point, loss).is_some());
    let dots = Trace::simulated(
        points,
        "The loss averaged over simulated datasets. The bar is a 95% interval.",
    );
    builder.add(dots.reading(here).tag(if has_exact { "" } else { label }));
    let (points, here) = trace(&|point| exact(point, loss));
    builder.add(
        Trace::of_quantity(loss, points)
            .labelled(label)
            .readout(here.map(|r| r.text(4)))
            .twin(true),
    );

    let mut bounds = premises.bounds_on(loss);
    let has_value = |bound| curve.points().any(|point| point.reading(bound).is_some());
    let is_about_loss = |bound| Bound::of(bound).is_some_and(|bound| bound.loss == loss);
    bounds.retain(|&(bound, _)| match words::placement(bound) {
        Placement::Baseline | Placement::Refinement => false,
        Placement::SupportingUnless(other) => !(is_about_loss(other) && has_value(other)),
        Placement::Main | Placement::Loose | Placement::Supporting => true,
    });
    for &(bound, _) in &bounds {
        let (points, here) = trace(&|point| point.bound_on(bound, loss));
        let ratio = cursor
            .and_then(|point| Some(point.ratio(bound, loss)?.value * point.factor(bound, loss)?));
        let ratio = ratio.map_or(String::new(), |ratio| format!(" ({}×)", rounded(ratio, 3)));
        builder.add(
            Trace::of_quantity(bound, points)
                .readout(here.map(|r| r.text(3) + &ratio))
                .extra(),
        );
    }

    let is_finite = |point: &Point| point.reading(loss).is_none_or(|r| r.value.is_finite());
    if curve.points().any(is_finite) {
        let is_singular = premises.facts.is_singular && !scene.scenario.is_moving();
        if !(is_singular && singular::conclude(&mut builder, curve, premises, loss)) {
            conclusion::conclude(&mut builder, scene, curve, premises);
        }
        add_guides(&mut builder, scene, curve, premises, scale);
    }
    let irregular = cursor.filter(|_| premises.facts.is_singular);
    builder
        .notes
        .extend(irregular.and_then(singular::coefficient));
    if let Some(why) = premises.facts.unidentified {
        let is_lead = loss == Quantity::SqError && !premises.facts.is_singular;
        builder
            .notes
            .insert(usize::from(!is_lead).min(builder.notes.len()), why.into());
    }
    corridor::add(&mut builder, scene, curve, (loss, &bounds), scale);
    if premises.is_wrong() {
        note_wrongness(&mut builder, curve, loss, scene.view.has_all_curves);
    }
    if scene.view.has_quantiles {
        for quantile in [Quantity::LossQ95, Quantity::LossQ50, Quantity::LossQ05] {
            let (points, here) = trace(&|point| point.reading(quantile));
            builder.add(Trace::of_quantity(quantile, points).reading(here));
        }
        builder.band = Some([Quantity::LossQ05.name(), Quantity::LossQ95.name()]);
        let is_known = |point: &Point| point.reading(Quantity::LossQ50).is_some();
        builder.notes.push(
            match curve.points().any(is_known) {
                true => "The band holds 90% of simulated datasets and draws. Not from Khribch and Alquier.",
                false => "The band needs the loss of single draws, and none has been simulated.",
            }
            .into(),
        );
    }
    builder.why_missing(curve.points(), [loss]);
    if scene.view.has_all_curves {
        builder.why_missing(curve.points(), bounds.iter().map(|bound| bound.0));
        builder
            .notes
            .extend(tightness::why_bounds_are_absent(premises, loss));
    }
    builder
        .notes
        .extend(conclusion::simulation_warnings(curve, loss));
    builder
}

/// Says what a wrong model's `loss` is measured against, and where its bound has nothing to say.
fn note_wrongness(builder: &mut ChartBuilder, curve: &Curve, loss: Quantity, has_bounds: bool) {
    if curve.points().any(Point::is_excess_bound_empty) {
        // A loss that is not positive has no rate to conclude on.
        if loss == Quantity::ExcessRenyi
            && curve
                .points()
                .last()
                .is_some_and(Point::is_excess_bound_empty)
        {
            builder.notes.clear();
        }
        builder.notes.push(words::EMPTY_BOUND.into());
    }
    builder.notes.push(
        match loss {
            Quantity::SqError => {
                "The model is wrong, so the error is measured from its best parameter θ*."
            }
            Quantity::Hellinger2 => {
                "The model is wrong, so this distance from the truth cannot reach 0."
            }
            _ => "The model is wrong, so this is the excess over its best parameter θ*.",
        }
        .into(),
    );
    builder
        .asides
        .extend(words::source(Quantity::BoundExcess).filter(|_| has_bounds));
}

/// d/n and d log n / n at their true heights. A rate that has no constant is scaled, and says so.
fn add_guides(
    builder: &mut ChartBuilder,
    scene: &Scene,
    curve: &Curve,
    premises: &Premises,
    scale: impl Fn(&Point) -> f64,
) {
    let loss = premises.excess_if_misspecified(scene.scenario.loss);
    let line = |rate: Rate, factor: &dyn Fn(&Premises) -> f64| -> Vec<(f64, f64)> {
        let at = |point: &Point| {
            (
                point.n() as f64,
                factor(&point.premises) * rate.at(point.n() as f64) * scale(point),
            )
        };
        curve
            .points()
            .filter(|point| point.n() > 1)
            .map(at)
            .collect()
    };
    let anchor = curve
        .at(scene.cursor())
        .into_iter()
        .chain(curve.points())
        .find_map(|point| {
            let value = point.reading(loss)?.value;
            (point.n() > 1 && value > 0.0 && value.is_finite()).then_some((point.n() as f64, value))
        });
    let unit = |premises: &Premises| premises.guide_unit(loss).unwrap_or(1.0);
    let shown = rounded(unit(premises), 3);
    let is_moving = curve
        .points()
        .any(|point| rounded(unit(&point.premises), 3) != shown);
    let prefix = match &shown[..] {
        _ if is_moving => "u·".into(),
        "1" => String::new(),
        _ => shown + "·",
    };
    let has_constants = premises.has_likelihood() && !premises.facts.is_singular;
    for rate in premises.rates(loss) {
        let (key, ink, dash, about) = match rate {
            Rate::Power(1.0) if has_constants => (
                "rate_d_n",
                Ink::Information,
                Dash::Sparse,
                "The rate of the information bound, for d parameters and n observations.",
            ),
            Rate::LogOverN if has_constants => (
                "rate_d_log_n",
                Ink::PacBayes,
                Dash::Dotted,
                "The rate of classical PAC-Bayes: log n times as much.",
            ),
            _ => {
                let (key, dash) = match rate {
                    Rate::Power(1.0) => ("rate_fast", Dash::Sparse),
                    Rate::Power(_) => ("rate_own", Dash::Chain),
                    _ => ("rate_slow", Dash::Dotted),
                };
                let name = singular::rate_name(rate);
                let pairs = anchor.map(|(n, value)| line(rate, &|_| value / rate.at(n)));
                let guide =
                    Trace::of_pairs(key, format!("{name}, scaled"), pairs.unwrap_or_default());
                let about = "This rate has no known constant, so it is scaled to meet the loss at the cursor. Only its slope matters.";
                builder.add(guide.guide(dash).tagged().about(about));
                continue;
            }
        };
        let pairs = line(rate, &|own| unit(own) * own.facts.dimension as f64);
        if let (Rate::LogOverN, Some(end)) = (rate, pairs.last()) {
            builder.linear_up_to = TOWERING * end.1;
        }
        let guide = Trace::of_pairs(key, format!("{prefix}{}", rate.name()), pairs);
        builder.add(
            guide
                .line(ink, dash)
                .method(Method::Guide)
                .tagged()
                .about(about),
        );
    }
    if premises.guide_unit(loss).is_some() {
        let attainer = if premises.is_wrong() {
            "the MLE"
        } else {
            "an efficient estimator"
        };
        let (notes, remark) = match is_moving {
            true => (&mut builder.notes, ", where u moves with the settings"),
            false => (&mut builder.asides, ""),
        };
        let condition = if scene.scenario.is_moving() {
            " at a fixed d"
        } else {
            ""
        };
        notes.push(format!(
            "{prefix}d/n is what {attainer} attains{condition}{remark}."
        ));
    }
}

/// An estimator looks the same in every chart.
pub fn estimator_trace(
    estimator: Estimator,
    trace: impl FnOnce(&'static str, &'static str) -> Trace,
) -> Trace {
    let (ink, dash) = match estimator {
        Estimator::Tempered | Estimator::Erm => (Ink::Risk, Dash::Solid),
        Estimator::MeanField | Estimator::Gibbs => (Ink::Explicit, Dash::Long),
        Estimator::FullRank => (Ink::Localised, Dash::Short),
        Estimator::Mle => (Ink::Classical, Dash::Chain),
        Estimator::PosteriorMean => (Ink::Individual, Dash::Short),
        _ => (Ink::Guide, Dash::Dotted),
    };
    trace(estimator.name(), estimator.title())
        .line(ink, dash)
        .about(estimator.about())
}

/// The loss of every estimator.
pub fn estimators(
    scene: &Scene,
    premises: &Premises,
    variants: &[Variant<Estimator>],
) -> ChartBuilder {
    let loss = premises.excess_if_misspecified(scene.scenario.loss);
    let (mut builder, scale) = loss_frame(scene, Some(premises), "by estimator");
    let read = |point: &Point| Some(point.reading(loss)?.times(scale(point)));
    let mut at_cursor = Vec::new();
    for variant in variants {
        let (name, points) = (variant.change.title(), variant.points());
        let here = points
            .iter()
            .find(|point| point.n() == scene.cursor())
            .and_then(read);
        let trace = estimator_trace(variant.change, |key, title| {
            Trace::new(key, title, along_n(points.iter(), read))
        });
        // A fixed cover stops improving, and would take the axis from the others.
        let is_extra = variant.change == Estimator::NetMle && premises.estimator != variant.change;
        builder.add(trace.tagged().reading(here).extra_if(is_extra));
        if is_extra && !scene.view.has_all_curves {
            continue;
        }
        at_cursor.extend(
            here.map(|here| (here.value, name))
                .filter(|here| here.0 > 0.0 && here.0.is_finite()),
        );
        let missing = points.iter().find_map(|point| point.absence(loss));
        let refusal = variant.points.as_ref().err().map(ToString::to_string);
        let why = refusal.or(missing.map(|missing| words::missing(&[loss], missing)));
        builder
            .notes
            .extend(why.map(|why| format!("For {name}: {why}.")));
    }
    builder.keep_few();
    at_cursor.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let [(least, best), .., (most, worst)] = at_cursor[..] {
        builder.linear_up_to = 5.0 * TOWERING * least;
        let (place, ratio) = (words::size(scene.cursor()), rounded(most / least, 2));
        let sentence = match &ratio[..] {
            "1" => format!("At {place} the estimators differ by under 5%."),
            _ => format!("At {place} {worst} has {ratio} times the loss of {best}."),
        };
        builder.notes.insert(0, sentence);
    }
    builder
}
