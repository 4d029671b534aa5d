//! How often the posterior's 95% interval holds the best parameter, against α.

use super::builder::ChartBuilder;
use super::panel::Across;
use super::trace::Trace;
use super::words;
use crate::contract::Quantity::{Coverage, SafeAlpha};
use crate::contract::Role;
use crate::figure::{Dash, Datum, Ink, Scale, Shape};
use crate::numerics::text::rounded;
use crate::scene::Scene;
use crate::simulation::{Study, Variant};
use crate::theory::Point;

const PROMISED: f64 = 95.0;

/// `show` gets the chart as it grows.
pub fn coverage(scene: &Scene, study: &Study, show: &(dyn Fn(ChartBuilder) + Sync)) {
    let (n, current) = (scene.cursor(), study.analysis.premises.alpha);
    let Some(alpha) = scene.scenario.setup.parameter_with(Role::Alpha) else {
        return show(ChartBuilder::empty("Coverage", "This model has no α."));
    };
    let safe = study
        .only(Some(&[SafeAlpha]))
        .exact(n)
        .reading(SafeAlpha)
        .map(|safe| safe.value);
    let mut stops = alpha.stops();
    stops.extend(
        safe.into_iter()
            .chain([current])
            .filter(|value| alpha.range().contains(value)),
    );
    stops.sort_by(f64::total_cmp);
    stops.dedup();
    study.across((alpha, &stops), &[n], &[Coverage], |variants| {
        let mut builder = arrange(n, variants, current, safe);
        builder.subject.across = Across::Parameter(alpha.name);
        show(builder)
    });
}

fn arrange(n: u64, variants: &[Variant<f64>], current: f64, safe: Option<f64>) -> ChartBuilder {
    let title = format!("How often a 95% interval covers, at {}", words::size(n));
    let mut builder = ChartBuilder::new(
        title,
        ("α", Scale::Linear),
        ("% of datasets", Scale::Linear),
    );
    let points = || {
        variants
            .iter()
            .filter_map(|variant| Some((variant.change, variant.points().first()?)))
    };
    let percent = |point: &Point| Some(point.reading(Coverage)?.times(100.0));
    let at = |alpha: f64| percent(points().find(|point| point.0 == alpha)?.1);
    let line: Vec<_> = points()
        .filter_map(|(alpha, point)| Some(percent(point)?.at(alpha)))
        .collect();
    builder.why_missing(points().map(|point| point.1), [Coverage]);
    if line.is_empty() {
        if builder.notes.is_empty() {
            builder
                .notes
                .push("This model gives no coverage here.".into());
        }
        return builder;
    }
    builder.add(
        Trace::of_quantity(Coverage, line).readout(at(current).map(|here| here.text(3) + "%")),
    );
    let marker = Trace::new("chosen", "your α", at(current).map(|here| here.at(current)));
    builder.add(
        marker
            .shape(Shape::Marker)
            .ink(Ink::Explicit)
            .about("The coverage at the α that is set."),
    );
    let promise = Trace::of_pairs("promised", "95%", [(0.0, PROMISED), (1.0, PROMISED)]);
    builder.add(
        promise
            .guide(Dash::Sparse)
            .tagged()
            .about("What the interval promises."),
    );
    let reachable = safe.filter(|&safe| safe <= 1.0);
    let rule = Trace::of_quantity(
        SafeAlpha,
        reachable.map(|safe| Datum::exact(safe, PROMISED)),
    );
    builder.add(
        rule.tag("")
            .shape(Shape::Rule(Dash::Dotted))
            .ink(Ink::Localised)
            .readout(safe.map(|safe| rounded(safe, 3))),
    );
    (builder.cursor, builder.x_includes, builder.y_includes) =
        (Some(current), vec![0.0, 1.0], vec![90.0, 100.0]);

    let share = |alpha: f64| at(alpha).map(|share| share.text(2) + "%");
    let repair = reachable.filter(|&safe| safe < 1.0).and_then(|safe| {
        Some(format!(
            "; at the safe α = {}, {}",
            rounded(safe, 3),
            share(safe)?
        ))
    });
    let sentence = match share(1.0) {
        Some(untempered) => format!(
            "At α = 1 it covers {untempered} of the time{}.",
            repair.unwrap_or_default()
        ),
        None => "A smaller α widens the interval.".into(),
    };
    builder.notes.insert(0, sentence);
    builder.notes.push(match safe {
        Some(safe) if safe > 1.0 => format!(
            "The safe α is {}, so no tempering is needed. Not from Khribch and Alquier.",
            rounded(safe, 3)
        ),
        Some(_) => {
            "The model is wrong, so the target is its best parameter θ*. Not from Khribch and Alquier.".into()
        }
        None => "The model is right here. Not from Khribch and Alquier.".into(),
    });
    builder
}
