//! What a singular model's losses say of their rates, in words.

use super::builder::ChartBuilder;
use super::trace::simulated;
use super::words;
use crate::contract::Quantity::{self, *};
use crate::numerics::text::{rounded, shortest, with_error};
use crate::simulation::Curve;
use crate::theory::{Observation, Point, Premises, Rate, RateFit};

/// A rate's name in a model that has no d to put in it.
pub fn rate_name(rate: Rate) -> String {
    match rate {
        Rate::Power(1.0) => "1/n".into(),
        Rate::LogOverN => "log n / n".into(),
        _ => rate.name(),
    }
}

fn fit_of(curve: &Curve, premises: &Premises, loss: Quantity) -> Option<RateFit> {
    let observe = |point: &Point| {
        let reading = simulated(point, loss)?;
        Some(Observation {
            n: point.n() as f64,
            value: reading.value,
            se: reading.se?,
        })
    };
    let rates = [premises.rates(loss), vec![Rate::Power(0.0)]].concat();
    RateFit::new(&Vec::from_iter(curve.points().filter_map(observe)), &rates)
}

/// What a loss does, as the rest of a sentence about it.
///
/// With Watanabe's multiplicity above 1, n × a divergence nears its limit only like 1/log n. It then
/// fits no rate closely, but its slope is far nearer to −1 than that of log n / n, 1/log n − 1.
fn behaviour(fit: &RateFit, last_n: f64) -> String {
    let is_nearly_fast = (fit.slope + 1.0).abs() < 1.0 / (fit.from * last_n).ln();
    match fit.compatible[..] {
        [(Rate::Power(0.0), level)] => format!("has stopped falling, at {}", rounded(level, 3)),
        [(Rate::InverseLog, _)] => "falls only like 1/log n".into(),
        [(rate, _)] => format!("falls like {}", rate_name(rate)),
        [] if is_nearly_fast => "falls nearly like 1/n".into(),
        [] => "follows none of these rates here".into(),
        [(first, _), (second, _), ..] => {
            format!("may follow {} or {}", rate_name(first), rate_name(second))
        }
    }
}

/// Notes the rate of the `loss`, and beside an error that of KL. False if none can be fitted yet.
pub fn conclude(
    builder: &mut ChartBuilder,
    curve: &Curve,
    premises: &Premises,
    loss: Quantity,
) -> bool {
    let (Some(fit), Some(last)) = (fit_of(curve, premises, loss), curve.points().last()) else {
        return false;
    };
    let does = |fit: &RateFit| behaviour(fit, last.n() as f64);
    let contrast = fit_of(curve, premises, Kl)
        .filter(|_| loss == SqError)
        .map_or(String::new(), |kl| format!(", while KL {}", does(&kl)));
    let subject = words::subject(loss);
    builder
        .notes
        .push(format!("{subject} {}{contrast}.", does(&fit)));
    builder.asides.push(format!(
        "On log axes its slope is {} from n = {}.",
        with_error(fit.slope, fit.slope_se).replace('-', "−"),
        shortest(fit.from)
    ));
    true
}

/// The learning coefficient at `point`, beside what a regular model would have.
pub fn coefficient(point: &Point) -> Option<String> {
    Some(format!(
        "At {} the learning coefficient is {}, against d/2 = {}.",
        words::size(point.n()),
        point.reading(LearningCoefficient)?.text(3),
        shortest(0.5 * point.premises.facts.dimension as f64)
    ))
}
