//! The posteriors of one moment, on a fixed axis and zoomed in.

use crate::charts::trace::Trace;
use crate::charts::words;
use crate::figure::{Axis, Dash, Figure, Ink, Method, Scale, Series, Shape};
use crate::numerics::linear_grid;
use crate::numerics::text::{grouped, rounded};
use crate::scene::Scene;
use crate::simulation::{Framing, Moment};

const AVERAGE_POINTS: usize = 81;

/// n to this power, in symbols.
pub fn power_of_n(exponent: f64) -> String {
    match exponent {
        0.25 => "n^¼".into(),
        0.5 => "√n".into(),
        1.0 => "n".into(),
        2.0 => "n²".into(),
        _ => format!("n^{}", rounded(exponent, 3)),
    }
}

pub fn figures(scene: &Scene, framing: &Framing, moment: &Moment) -> Vec<Figure> {
    let (name, average) = (&framing.watched.axis, average(framing, moment));
    let y = Axis::spanning(
        if framing.watched.is_discrete {
            "probability"
        } else {
            "density"
        },
        Scale::Linear,
        [0.0, ceiling(framing, moment)],
    );
    let figure = |title: String, window: [f64; 2], prior: &[(f64, f64)]| {
        let mut series = curves(framing, moment, &average, prior);
        series.retain(|series| !scene.view.hide.iter().any(|key| key == series.key));
        Figure {
            title,
            x: Axis::spanning(name, Scale::Linear, window),
            y: y.clone(),
            series,
            ..Figure::default()
        }
    };
    let Some(zoom) = framing.zoom else {
        return vec![figure(name.clone(), framing.window, &framing.prior)];
    };
    let factor = match zoom.factor(moment.n) {
        factor @ ..10.0 => format!("{factor:.1}"),
        factor => grouped(factor.round() as u64),
    };
    let heading = match zoom.exponent {
        0.0 => "closer in, with no zoom".into(),
        exponent => format!("zoomed in by {} = {factor}", power_of_n(exponent)),
    };
    vec![
        figure(
            format!("{name} on a fixed axis"),
            framing.window,
            &framing.prior,
        ),
        figure(heading, zoom.window(moment.n), &moment.zoomed_prior),
    ]
}

/// A little above the highest peak, unless that is a spike at an edge that would flatten the rest.
fn ceiling(framing: &Framing, moment: &Moment) -> f64 {
    if framing.watched.is_discrete {
        return 1.04;
    }
    let peak = |density: &[(f64, f64)]| density.iter().map(|pair| pair.1).fold(0.0, f64::max);
    let mut peaks = Vec::from_iter(moment.posteriors.iter().map(|own| peak(&own.density)));
    peaks.sort_by(f64::total_cmp);
    1.04 * peaks[peaks.len() - 1].min(1.6 * peaks[peaks.len() / 2])
}

fn curves(
    framing: &Framing,
    moment: &Moment,
    average: &[(f64, f64)],
    prior: &[(f64, f64)],
) -> Vec<Series> {
    let drawn = |key, label: &str, density: &[(f64, f64)]| {
        Trace::of_pairs(key, label, density.iter().copied()).method(Method::Simulated)
    };
    let (own, others) = (&moment.posteriors[0], &moment.posteriors[1..]);
    let shape = if framing.watched.is_discrete {
        Shape::Bars
    } else {
        Shape::Line(Dash::Solid)
    };
    let mut traces = vec![
        drawn("posterior", "a posterior", &own.density).shape(shape),
        drawn(
            "average",
            &format!("average of {}", moment.posteriors.len()),
            average,
        )
        .line(Ink::Information, Dash::Long),
        drawn("prior", "prior", prior)
            .line(Ink::PacBayes, Dash::Short)
            .method(Method::Exact),
    ];
    if let Some(truth) = framing.watched.truth {
        let label = if framing.premises.has_likelihood() {
            words::target(&framing.premises)
        } else {
            "best"
        };
        let rule = Trace::of_pairs("truth", label, [(truth, 0.0)]).guide(Dash::Sparse);
        traces.push(rule.shape(Shape::Rule(Dash::Sparse)));
    }
    for (at, other) in others
        .iter()
        .enumerate()
        .filter(|_| !framing.watched.is_discrete)
    {
        let label = if at == 0 { "others" } else { "" };
        traces.push(drawn("earlier", label, &other.density).ink(Ink::Faint));
    }
    traces.into_iter().map(|trace| trace.series).collect()
}

/// The mean of the densities, on points that follow it in both windows.
fn average(framing: &Framing, moment: &Moment) -> Vec<(f64, f64)> {
    let densities = || {
        moment
            .posteriors
            .iter()
            .map(|posterior| &posterior.density[..])
    };
    let mut grid = Vec::from_iter(moment.posteriors[0].density.iter().map(|pair| pair.0));
    if let Some(zoom) = framing.zoom {
        let ends =
            densities().flat_map(|density| density.first().into_iter().chain(density.last()));
        let low = ends
            .clone()
            .map(|pair| pair.0)
            .fold(f64::INFINITY, f64::min);
        let high = ends.map(|pair| pair.0).fold(f64::NEG_INFINITY, f64::max);
        for [from, to] in [[low, high], zoom.window(moment.n)] {
            grid.extend(linear_grid(from, to, AVERAGE_POINTS));
        }
        grid.retain(|x| (low..=high).contains(x));
        grid.sort_by(f64::total_cmp);
    }
    let mean = |x| {
        densities()
            .map(|density| height_at(density, x))
            .sum::<f64>()
    };
    let count = moment.posteriors.len() as f64;
    grid.into_iter().map(|x| (x, mean(x) / count)).collect()
}

/// On the line through a density's points, and 0 beyond them.
fn height_at(density: &[(f64, f64)], x: f64) -> f64 {
    let next = density.partition_point(|pair| pair.0 < x);
    match (next.checked_sub(1).map(|at| density[at]), density.get(next)) {
        (_, Some(&(right, height))) if right == x => height,
        (Some((left, a)), Some(&(right, b))) => a + (b - a) * (x - left) / (right - left),
        _ => 0.0,
    }
}
