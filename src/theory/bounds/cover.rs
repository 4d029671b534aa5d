//! Bounds for the MLE through a finite cover of Θ.

use super::record::{Bound, BoundSide, BoundStyle, Placement, Recipe, Scope, Worksheet};
use crate::contract::Quantity::*;
use crate::contract::{Cover, Estimator, Value};
use crate::numerics::log_grid;
use crate::numerics::optimise::grid_minimum;
use crate::theory::assumptions::Assumption::*;
use crate::theory::claims::Claim;
use crate::theory::estimate::Estimate;

/// The finest cover that is considered.
const MOST_CELLS: f64 = 1e12;

const NO_COVER: &str = "Θ has no finite cover here";

pub const BOUNDS: &[Bound] = &[
    Bound {
        quantity: BoundCover,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::PacBayes,
        placement: Placement::Main,
        formula: "({a}·{min K} + {log_cover}/{n})/{(1−a)}",
        slack_note: "every cell as if equally likely",
        source: None,
        scope: Scope::Only(Estimator::NetMle),
        assumptions: &[WellSpecified, BoundedTheta],
        recipe: Recipe::Exact(on_centres),
        missing_reason: NO_COVER,
        claims: &[
            Claim::new("entropy of a cover", "mi ≤ log_cover", Mi, LogCover),
            Claim::new("cover bound", "bound_mi ≤ bound_cover", BoundMi, BoundCover),
        ],
    },
    Bound {
        quantity: BoundMle,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::Classical,
        placement: Placement::Loose,
        formula: "{Lε} + ({a}·{K} + {log_cover}/{n})/{(1−a)}",
        slack_note: "moving ε from the cover",
        source: None,
        scope: Scope::Only(Estimator::Mle),
        assumptions: &[WellSpecified, BoundedTheta],
        recipe: Recipe::Exact(on_chosen_cover),
        missing_reason: NO_COVER,
        claims: &[Claim::new(
            "MLE bound",
            "renyi ≤ bound_mle",
            Renyi,
            BoundMle,
        )],
    },
    Bound {
        quantity: BoundMleBest,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::Localised,
        placement: Placement::Main,
        formula: "the same at ε = {best_epsilon}",
        slack_note: "a log n, for the finer cover",
        source: None,
        scope: Scope::Only(Estimator::Mle),
        assumptions: &[WellSpecified, BoundedTheta],
        recipe: Recipe::Exact(on_best_cover),
        missing_reason: NO_COVER,
        claims: &[Claim::new(
            "best MLE bound",
            "renyi ≤ bound_mle_best",
            Renyi,
            BoundMleBest,
        )],
    },
];

/// Gives the size and the fineness of the chosen cover, which hold whatever the bounds assume.
pub fn describe(sheet: &mut Worksheet) {
    if let Some(cover) = chosen(sheet) {
        sheet.given.values.set(LogCover, cover.log_size);
        sheet.given.values.set(Epsilon, cover.epsilon);
    }
}

fn chosen(sheet: &Worksheet) -> Option<Cover> {
    sheet.experiment.cover(sheet.context.premises.cells?)
}

fn through_cover(sheet: &Worksheet, kl: f64, cover: &Cover) -> f64 {
    let [kl, log_size] = [kl, cover.log_size].map(Estimate::constant);
    sheet.context.renyi_bound(kl, log_size).value
}

fn mle_bound(sheet: &Worksheet, cover: &Cover) -> f64 {
    cover.mle_slack + through_cover(sheet, cover.mle_kl, cover)
}

fn on_centres(sheet: &mut Worksheet) -> Option<Value> {
    let cover = chosen(sheet)?;
    find_best(sheet);
    sheet.name("min K", cover.least_kl);
    Some(through_cover(sheet, cover.least_kl, &cover).into())
}

fn on_chosen_cover(sheet: &mut Worksheet) -> Option<Value> {
    let cover = chosen(sheet)?;
    sheet.name("Lε", cover.mle_slack);
    sheet.name("K", cover.mle_kl);
    Some(match cover.mle_slack.is_infinite() {
        true => Value::Infinite("the divergence is infinitely steep at an edge of Θ"),
        false => mle_bound(sheet, &cover).into(),
    })
}

fn on_best_cover(sheet: &mut Worksheet) -> Option<Value> {
    chosen(sheet)?;
    find_best(sheet).map(|best| mle_bound(sheet, &best).into())
}

/// The cover that makes `bound_mle` least. It gives its cells and its ε.
fn find_best(sheet: &mut Worksheet) -> Option<Cover> {
    let bound = |cells: f64| {
        let cover = sheet.experiment.cover(cells.round());
        cover.map_or(f64::INFINITY, |cover| mle_bound(sheet, &cover))
    };
    let found = grid_minimum(bound, &log_grid(1.0, MOST_CELLS, 100), 40)
        .0
        .round();
    // The bound is a step function of a real argument, which can stall the search nearby.
    let nearby = (-8..=8).map(|step| (found + f64::from(step)).clamp(1.0, MOST_CELLS));
    let cells = nearby.min_by(|a, b| bound(*a).total_cmp(&bound(*b)))?;
    let best = sheet
        .experiment
        .cover(cells)
        .filter(|cover| cover.mle_slack.is_finite())?;
    sheet.given.values.set(BestCells, cells);
    sheet.given.values.set(BestEpsilon, best.epsilon);
    Some(best)
}
