//! What has just happened, in a line. Each claim is checked against the curves that it is about.

use super::laws::power_of_n;
use crate::contract::Quantity;
use crate::figure::ERROR_BAR;
use crate::numerics::text::{grouped, rounded};
use crate::scene::Scene;
use crate::simulation::{Animation, Averages, Framing, Moment};
use crate::theory::Reading;

/// An average is level if a tenfold n moves it by less than this share, or than its noise.
const LEVEL: f64 = 0.04;
/// A dozen datasets give their own spread to within about this factor.
const SAME_SPREAD: f64 = 1.8;

#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Level,
    Climbing,
    Falling,
}

pub fn caption(animation: &Animation, framing: &Framing, now: &Moment) -> String {
    let progress = (now.n as f64).ln() / (framing.last.n as f64).ln();
    let said = match progress {
        _ if now.n == framing.last.n => ending(animation, framing),
        0.7.. => information(animation, now.n),
        0.42.. => zoomed(framing, now),
        0.17.. => narrowing(framing, now),
        _ => None,
    };
    let otherwise = match now.n {
        ..10 => "Each dataset gives a posterior: how likely each value is, given its data.",
        _ => "Each dataset's posterior follows its own data.",
    };
    said.or_else(|| narrowing(framing, now).filter(|_| progress > 0.17))
        .unwrap_or(otherwise.into())
}

fn narrowing(framing: &Framing, now: &Moment) -> Option<String> {
    let centre = framing.zoom?.centre;
    let has_narrowed = now.spread_about(centre) < 0.8 * framing.first.spread_about(centre);
    has_narrowed.then(|| "With more data the posteriors narrow, and leave the prior behind.".into())
}

fn zoomed(framing: &Framing, now: &Moment) -> Option<String> {
    let zoom = framing.zoom.filter(|zoom| zoom.exponent > 0.0)?;
    let spread = now.spread_about(zoom.centre) * zoom.factor(now.n) / zoom.reach;
    let peak = |density: &[(f64, f64)]| density.iter().map(|pair| pair.1).fold(0.0, f64::max);
    let prior = if peak(&now.zoomed_prior) < 0.25 * peak(&now.posteriors[0].density) {
        ", while the prior goes flat"
    } else {
        ""
    };
    (SAME_SPREAD.recip()..SAME_SPREAD)
        .contains(&spread)
        .then(|| format!("Zoomed in, they keep their spread about their average{prior}."))
}

/// How an average has moved over the last tenfold up to `n`, with its two ends.
fn trend(
    animation: &Animation,
    n: u64,
    read: impl Fn(u64, &Averages) -> Option<Reading>,
) -> Option<(Trend, [f64; 2])> {
    let (&high, to) = animation.averages.range(..=n).next_back()?;
    let (&low, from) = animation.averages.range(..=high / 10).next_back()?;
    let (from, to) = (read(low, from)?, read(high, to)?);
    // Half as much again as a 95% interval, since a caption that flickers would be no use.
    let noise = 1.5 * ERROR_BAR * from.se.unwrap_or(0.0).hypot(to.se.unwrap_or(0.0));
    let gain = Some(to.value - from.value).filter(|gain| (gain + noise).is_finite())?;
    let trend = if gain.abs() <= (LEVEL * to.value.abs()).max(noise) {
        Trend::Level
    } else if gain > 0.0 {
        Trend::Climbing
    } else {
        Trend::Falling
    };
    Some((trend, [from.value, to.value]))
}

fn information(animation: &Animation, n: u64) -> Option<String> {
    let (distance, _) = trend(animation, n, |_, averages| averages.kl_prior)?;
    let (information, _) = trend(animation, n, |_, averages| averages.information)?;
    let verb = |trend| match trend {
        Trend::Level => "has stopped",
        Trend::Climbing => "keeps climbing",
        Trend::Falling => "is falling",
    };
    Some(format!(
        "The distance from the prior {}. The information {}.",
        verb(distance),
        verb(information)
    ))
}

fn ending(animation: &Animation, framing: &Framing) -> Option<String> {
    let (exponent, last) = (framing.loss_exponent(), framing.last.n);
    let scaled =
        |n: u64, averages: &Averages| Some(averages.loss?.times((n as f64).powf(exponent)));
    let (loss, ends) = trend(animation, last, scaled)?;
    let [from, to] = ends.map(|end| rounded(end, 2));
    let subject = match framing.watched.loss {
        Quantity::SqError => format!("Times {}, the error", power_of_n(exponent)),
        _ => format!("Times {}, the gap", power_of_n(exponent)),
    };
    let information = trend(animation, last, |_, averages| averages.information);
    Some(match (loss, information) {
        (Trend::Level, Some((Trend::Level, _))) => {
            format!("{subject} stays near {to}. Like the information, it has no log n.")
        }
        (Trend::Level, _) => format!("{subject} stays near {to}."),
        _ => format!("{subject} went from {from} to {to} in the last tenfold of n."),
    })
}

/// Whatever is not drawn, or is not to be trusted.
pub fn warnings(scene: &Scene, framing: &Framing, now: &Moment) -> Vec<String> {
    let failed = now
        .posteriors
        .iter()
        .filter(|posterior| !posterior.converged)
        .count();
    let is_end = now.n == framing.last.n;
    let is_cut = framing.last.n < scene.scenario.sizes.ends().1;
    let unidentified = framing.premises.facts.unidentified.filter(|_| is_end);
    [
        (failed > 0).then(|| format!("{failed} of these posteriors did not converge.")),
        now.mean_loss()
            .is_infinite()
            .then(|| "The error is infinite at this n.".into()),
        unidentified.map(String::from),
        (is_end && is_cut).then(|| {
            format!(
                "The datasets keep every row, so they stop at n = {}.",
                grouped(now.n)
            )
        }),
    ]
    .into_iter()
    .flatten()
    .collect()
}
