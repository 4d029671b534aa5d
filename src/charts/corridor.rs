//! A loss between its lower bound and its best upper one.

use super::builder::ChartBuilder;
use super::trace::{Trace, along_n, style_of};
use super::words;
use crate::contract::Quantity;
use crate::figure::{Dash, Shape};
use crate::numerics::log_grid;
use crate::numerics::text::rounded;
use crate::scene::Scene;
use crate::simulation::Curve;
use crate::theory::{LocalisedBound, Point, Reading};

/// On a linear axis, a curve this many times as high as the corridor would flatten it.
const TOWERING: f64 = 5.0;

/// Draws the lower bounds on `loss`, times `scale`. With all curves, it shades from the highest up to
/// the least of the `upper` bounds, which come with their factors.
pub fn add(
    builder: &mut ChartBuilder,
    scene: &Scene,
    curve: &Curve,
    (loss, upper): (Quantity, &[(Quantity, f64)]),
    scale: impl Fn(&Point) -> f64,
) {
    let Some(first) = curve.points().next() else {
        return;
    };
    let (lower, cursor) = (
        first.premises.lower_bounds_on(loss),
        curve.at(scene.cursor()),
    );
    for &bound in &lower {
        let read = |point: &Point| Some(point.reading(bound)?.times(scale(point)));
        let ratio = cursor.and_then(|point| point.ratio(bound, loss));
        let ratio = ratio.map_or(String::new(), |r| format!(" ({}×)", rounded(r.value, 2)));
        let trace = Trace::of_quantity(bound, along_n(curve.points(), read));
        let readout = cursor.and_then(read).map(|here| here.text(3) + &ratio);
        builder.add(trace.labelled("lower bound").readout(readout).extra());
    }
    let Some(point) = cursor.filter(|_| scene.view.has_all_curves) else {
        return;
    };
    let drawn = |bound: Quantity, reading: Option<Reading>| {
        let value = reading?.value * scale(point);
        let is_hidden = scene.view.hide.iter().any(|key| key == bound.name());
        (value.is_finite() && !is_hidden).then_some((bound, value))
    };
    let floors = lower
        .iter()
        .filter_map(|&bound| drawn(bound, point.reading(bound)));
    let Some((floor, least)) = floors.max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return;
    };
    let mut sentence = format!(
        "At {} this posterior cannot do better than {}",
        words::size(point.n()),
        rounded(least, 3)
    );
    let ceilings = upper
        .iter()
        .filter_map(|&(bound, _)| drawn(bound, point.bound_on(bound, loss)))
        .filter(|pair| pair.1 > least);
    if let Some((ceiling, most)) = ceilings.min_by(|a, b| a.1.total_cmp(&b.1)) {
        let name = point.label(ceiling);
        sentence += &format!(", nor worse than {} ({name})", rounded(most, 3));
        if !scene.view.has_quantiles {
            builder.band = Some([floor.name(), ceiling.name()]);
            sentence += ": the shaded corridor";
            // Whoever asks for times n gets the linear axis on which a logarithm is a straight climb.
            if scene.view.times_n.is_none() {
                builder.linear_up_to = builder.linear_up_to.min(TOWERING * most);
            }
        }
    }
    let place = builder.notes.len().min(1);
    builder.notes.insert(place, sentence + ".");
    builder.asides.extend(words::source(floor));
}

/// B(β) from its `pole` to `end`, where it is positive. `highest` is its peak, as (β, bound).
pub fn add_past_pole(
    builder: &mut ChartBuilder,
    bound: &LocalisedBound,
    [pole, end]: [f64; 2],
    highest: (f64, f64),
) {
    let value = |beta| Some((beta, bound.past_pole(beta)?)).filter(|pair| pair.1 > 0.0);
    let points = log_grid(pole, end, 90).into_iter().filter_map(value);
    let (ink, dash) = style_of(Quantity::LowerBoundRenyi);
    let about = "The same formula for β > 1−α, where it is a lower bound. Just past the pole it is negative, and says nothing.";
    builder.add(
        Trace::of_pairs("bound_past_pole", "lower bound", points)
            .line(ink, dash)
            .tagged()
            .about(about)
            .readout(rounded(highest.1, 3))
            .unframed(),
    );
    builder.add(
        Trace::of_pairs("pole", "pole", [(pole, highest.1)])
            .guide(Dash::Sparse)
            .shape(Shape::Rule(Dash::Sparse))
            .about("At β = 1−α the formula divides by 0.")
            .readout(rounded(pole, 6)),
    );
    builder.y_includes.push(highest.1 / 3.0);
}
