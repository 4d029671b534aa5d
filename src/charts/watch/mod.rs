//! The Watch view: one moment of a dozen datasets that grow.

mod caption;
mod laws;

use super::builder::ChartBuilder;
use super::panel::{Across, Panel};
use super::trace::Trace;
use super::words;
use crate::figure::{Dash, Figure, Gauge, Ink, Method, Scale, Shape, Still};
use crate::numerics::text::{grouped, rounded};
use crate::scene::Scene;
use crate::simulation::{Animation, Averages, Framing, GROWING_DATASETS, Moment};
use crate::theory::{Rate, Reading};
use laws::power_of_n;

/// From n = 1 to the end of the range, evenly in log n.
pub const WATCH_SECONDS: f64 = 15.0;
/// A trace this many times as high as d log n / n would hide its climb on a linear axis.
const TOWERING: f64 = 10.0;

/// The moment at the scene's cursor or, until that has arrived, the latest before it.
fn now<'a>(scene: &Scene, animation: &'a Animation) -> Option<(&'a Framing, &'a Moment)> {
    let (_, moment) = animation.moments.range(..=scene.cursor()).next_back()?;
    Some((animation.framing.as_ref()?, moment))
}

/// That moment, around its `trace`.
pub fn still(scene: &Scene, animation: &Animation, trace: Figure) -> Option<Still> {
    let (framing, moment) = now(scene, animation)?;
    let (rug, ticker) = match &framing.watched.observation {
        None => (moment.newest.clone(), String::new()),
        Some(name) => {
            let newest = Vec::from_iter(moment.newest.iter().rev().map(|&x| rounded(x, 2)));
            (Vec::new(), format!("newest {name}: {}", newest.join(" ")))
        }
    };
    Some(Still {
        size: format!("n = {}", grouped(moment.n)),
        laws: laws::figures(scene, framing, moment),
        rug,
        ticker,
        trace,
        gauges: gauges(animation, moment.n),
    })
}

/// The loss up to that moment, with the notes of the whole view.
pub fn error_trace(scene: &Scene, animation: &Animation) -> Option<Panel> {
    let (framing, now) = now(scene, animation)?;
    let (loss, exponent, last) = (framing.watched.loss, framing.loss_exponent(), &framing.last);
    let scaled = |n: u64, loss: f64| (n as f64, (n as f64).powf(exponent) * loss);
    let name = format!("{} × {}", power_of_n(exponent), words::loss_name(loss));
    let title = format!("{GROWING_DATASETS} datasets grow side by side");
    let mut builder = ChartBuilder::new(title, ("n", Scale::Log), (&name, Scale::Linear));
    builder.subject.across = Across::SampleSize;
    builder.x_includes = vec![1.0, last.n.max(2) as f64];

    let so_far = || animation.moments.range(..=now.n).map(|(_, moment)| moment);
    let here = scaled(now.n, now.mean_loss());
    let head = Trace::of_pairs("chosen", "", [here]).shape(Shape::Points);
    builder.add(head.method(Method::Simulated).unframed());
    let mean = so_far().map(|moment| scaled(moment.n, moment.mean_loss()));
    let about = "The loss of a draw from the posterior, averaged over the dozen datasets.";
    builder.add(
        Trace::of_pairs("simulated", format!("mean of {GROWING_DATASETS}"), mean)
            .method(Method::Simulated)
            .about(about)
            .readout(rounded(here.1, 3))
            .unframed(),
    );
    let unit = framing
        .premises
        .guide_unit(loss)
        .filter(|_| exponent == 1.0);
    if let Some(unit) = unit {
        let level = unit * framing.premises.facts.dimension as f64;
        let factor = Some(rounded(unit, 3)).filter(|text| text != "1");
        let factor = factor.map_or(String::new(), |text| text + "·");
        let ends = [1.0, last.n.max(2) as f64];
        let guides = [
            (
                Rate::Power(1.0),
                "rate_d_n",
                Ink::Information,
                Dash::Sparse,
                "What an efficient point estimate attains.",
            ),
            (
                Rate::LogOverN,
                "rate_d_log_n",
                Ink::PacBayes,
                Dash::Dotted,
                "The rate of classical PAC-Bayes: log n times as much.",
            ),
        ];
        for (rate, key, ink, dash, about) in guides {
            let pairs = ends.map(|n| (n, level * n * rate.at(n)));
            let guide = Trace::of_pairs(key, format!("{factor}{}", rate.name()), pairs);
            builder.add(
                guide
                    .line(ink, dash)
                    .method(Method::Guide)
                    .tagged()
                    .about(about),
            );
        }
        builder.linear_up_to = TOWERING * level * ends[1].ln().max(5.0);
    }
    for dataset in 0..now.posteriors.len() {
        let own = so_far().map(|moment| scaled(moment.n, moment.posteriors[dataset].loss));
        let label = if dataset == 0 { "each dataset" } else { "" };
        builder.add(
            Trace::of_pairs("earlier", label, own)
                .line(Ink::Faint, Dash::Solid)
                .method(Method::Simulated)
                .about("The same for one dataset.")
                .unframed(),
        );
    }

    // The axis is set by the averages over all datasets, so that the dozen's noise does not move it.
    let known = animation
        .averages
        .iter()
        .filter_map(|(&n, averages)| Some((n, averages.loss?.value)));
    let ends = [&framing.first, last].map(|moment| (moment.n, moment.mean_loss()));
    let heights = Vec::from_iter(known.chain(ends).map(|(n, loss)| 1.5 * scaled(n, loss).1));
    if heights
        .iter()
        .any(|&height| height.is_finite() && height > builder.linear_up_to)
    {
        builder.y.1 = Scale::Log;
    }
    builder.y_includes = [&heights[..], &[0.0]].concat();

    builder
        .notes
        .push(caption::caption(animation, framing, now));
    builder.notes.extend(caption::warnings(scene, framing, now));
    builder.asides.push(
        "Heights are rescaled to the posteriors' peak. The bars are in nats, and average over all \
         datasets and coordinates."
            .into(),
    );
    let mut panel = builder.finish(scene, &framing.premises.facts.resolved);
    panel.figure.x.min = 1.0;
    Some(panel)
}

/// An average at `n`, on the straight line in log n between the sizes at which it is known.
fn between(
    animation: &Animation,
    n: u64,
    read: fn(&Averages) -> Option<Reading>,
) -> Option<Reading> {
    let (&low, below) = animation.averages.range(..=n).next_back()?;
    let (&high, above) = animation.averages.range(n..).next()?;
    let (below, above) = (read(below)?, read(above)?);
    if low == high {
        return Some(below);
    }
    let share = (n as f64 / low as f64).ln() / (high as f64 / low as f64).ln();
    Some(Reading {
        value: below.value + share * (above.value - below.value),
        se: below.se.zip(above.se).map(|(a, b)| a.max(b)),
    })
}

fn gauges(animation: &Animation, n: u64) -> Vec<Gauge> {
    let known = animation.averages.values();
    let is_upper = known.clone().any(|averages| averages.is_upper);
    let values = known.flat_map(|averages| [averages.kl_prior, averages.information]);
    let values = values.flatten().map(|reading| reading.value);
    let longest = values
        .filter(|value| value.is_finite())
        .fold(f64::MIN_POSITIVE, f64::max);
    let gauge = |label, ink, read| {
        let reading = between(animation, n, read);
        let text = reading.map_or("…".into(), |Reading { value, se }| {
            let digits = match value.abs() {
                ..1.0 => format!("{value:.2}"),
                ..100.0 => format!("{value:.1}"),
                _ => rounded(value, 3),
            };
            format!("{}{digits}", if se.is_some() { "≈" } else { "" })
        });
        Gauge {
            label,
            text,
            share: reading.map_or(0.0, |reading| (reading.value / longest).clamp(0.0, 1.0)),
            ink,
        }
    };
    let information = if is_upper {
        "information, at most"
    } else {
        "information"
    };
    vec![
        gauge("distance from the prior", Ink::PacBayes, |averages| {
            averages.kl_prior
        }),
        gauge(information, Ink::Information, |averages| {
            averages.information
        }),
    ]
}
