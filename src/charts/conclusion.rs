//! What a simulated loss says of its rate, in words.

use super::builder::ChartBuilder;
use super::words;
use crate::contract::Quantity;
use crate::numerics::text::{rounded, shortest, with_error};
use crate::scene::Scene;
use crate::simulation::{Curve, Effort};
use crate::theory::{Observation, Point, Premises, Rate, RateFit};

/// Notes which rate the simulated points support, and how one sees it on these axes.
pub fn conclude(builder: &mut ChartBuilder, scene: &Scene, curve: &Curve, premises: &Premises) {
    let loss = premises.excess_if_misspecified(scene.scenario.loss);
    let observe = |point: &Point| {
        point.simulated(loss).map(|s| Observation {
            n: point.n() as f64,
            value: s.value,
            se: s.se,
        })
    };
    let observations: Vec<_> = curve.points().filter_map(observe).collect();
    let rates = premises.rates(loss);
    let Some(fit) = RateFit::new(&observations, &[&rates[..], &[Rate::Power(0.0)]].concat()) else {
        let why = match scene.scenario.effort {
            Effort::Replicates(0) => "Nothing is simulated, so no rate is fitted.",
            _ => "Cannot tell the rate yet: that takes three simulated points clear of 0.",
        };
        return builder.notes.push(why.into());
    };
    let is_error = matches!(loss, Quantity::SqError | Quantity::SqErrorUnseparated);
    let subject = if is_error { "The error" } else { "The loss" };
    let slope = with_error(fit.slope, fit.slope_se).replace('-', "−");
    let slope = format!("{slope} from n = {}", shortest(fit.from));
    if scene.scenario.is_moving() {
        let claim = with_moving_settings(curve, &observations, premises);
        let axes = if builder.subject.is_times_n {
            "before multiplying by n, "
        } else {
            ""
        };
        return builder
            .notes
            .push(format!("{subject} {claim}: {axes}log–log slope {slope}."));
    }
    let name = |rate: Rate| match rate {
        Rate::Power(1.0) if !premises.has_likelihood() => "1/n".into(),
        _ => rate.name(),
    };
    let claim = match fit.compatible[..] {
        [(Rate::Power(1.0), level)] if premises.has_likelihood() && builder.subject.is_times_n => {
            let is_drawn = !scene.view.hide.iter().any(|key| key == "rate_d_log_n");
            let contrast = if is_drawn {
                "while d log n / n climbs"
            } else {
                "with no log n"
            };
            builder
                .asides
                .push(format!("On log axes its slope is {slope}."));
            let explained = explain_level(premises, level).filter(|_| is_error);
            let (sum, reason) = explained.unzip();
            builder.asides.splice(..0, reason);
            let level = match sum {
                Some(sum) if sum.contains('=') => sum,
                sum => format!("{}, {contrast}", sum.unwrap_or(rounded(level, 2))),
            };
            return builder.notes.push(format!(
                "{subject} follows d/n: times n it levels off at {level}."
            ));
        }
        [(Rate::Power(1.0), _)] if premises.has_likelihood() => {
            format!("{subject} follows d/n, with no log n")
        }
        [(Rate::Power(0.0), level)] => {
            let effect = if builder.subject.is_times_n {
                ", so times n it climbs"
            } else {
                ""
            };
            return builder.notes.push(format!(
                "{subject} has stopped falling, at {}{effect}.",
                rounded(level, 3)
            ));
        }
        [(rate, _)] => format!("{subject} follows {}", name(rate)),
        [] => format!("{subject} follows none of these rates over this range"),
        [(first, _), (second, _), ..] => {
            format!("Cannot tell {} from {} yet", name(first), name(second))
        }
    };
    let axes = if builder.subject.is_times_n {
        "before multiplying by n, log–log "
    } else {
        ""
    };
    builder.notes.push(format!("{claim}: {axes}slope {slope}."));
}

/// The `level` of n × the squared error as a sum, with the reason, if it has reached its limit.
fn explain_level(premises: &Premises, level: f64) -> Option<(String, String)> {
    /// As near as two digits can tell.
    const NEAR: f64 = 0.05;
    let [centre, width] = premises.error_level()?;
    let limit = centre + width / premises.alpha;
    if (level / limit - 1.0).abs() > NEAR {
        return None;
    }
    let [limit, c, w] = [limit, centre, width].map(|x| rounded(x, 3));
    let draw = format!(
        "θ̂ is a draw from the posterior. So the level has {c} for where the posterior is centred, \
         as an efficient point estimate has, and {w}/α more for its width."
    );
    Some(match width {
        0.0 => (
            limit,
            "θ̂ is a point, so the posterior's width adds nothing to the level.".into(),
        ),
        _ if c == w => (format!("{limit} = {c} × (1 + 1/α)"), draw),
        _ => (format!("{limit} = {c} + {w}/α"), draw),
    })
}

/// Where d may move with n, a rate is d/n if the loss for each coordinate falls like 1/n.
fn with_moving_settings(
    curve: &Curve,
    observations: &[Observation],
    premises: &Premises,
) -> String {
    let per_coordinate = |whole: &Observation| {
        let d = curve.at(whole.n as u64)?.premises.facts.dimension as f64;
        Some(Observation {
            n: whole.n,
            value: whole.value / d,
            se: whole.se / d,
        })
    };
    let observations = Vec::from_iter(observations.iter().filter_map(per_coordinate));
    let fit = RateFit::new(&observations, &[Rate::Power(1.0), Rate::LogOverN]);
    match fit
        .as_ref()
        .filter(|_| premises.has_likelihood())
        .map(|fit| &fit.compatible[..])
    {
        Some(&[(rate, level)]) => format!(
            "settles near {}·{} as the settings move",
            rounded(level, 2),
            rate.name()
        ),
        Some([]) => "follows neither d/n nor d log n / n as the settings move".into(),
        _ => "is for settings that move with n".into(),
    }
}

pub fn simulation_warnings(curve: &Curve, loss: Quantity) -> impl Iterator<Item = String> {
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
        caveat.map(|(n, why)| format!("At {}, {why}.", words::size(n))),
        (unconverged > 0)
            .then(|| format!("Unconverged replicates, kept in the averages: {unconverged}.")),
        separated.map(|(n, share)| {
            format!(
                "At {}, {}% of samples are separated.",
                words::size(n),
                rounded(100.0 * share, 3)
            )
        }),
    ]
    .into_iter()
    .flatten()
}
