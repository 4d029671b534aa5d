//! Weighted draws from the posterior, with its normalising constant.
//!
//! The proposal is a Student law around the best Gaussian g. The same draws also estimate g's own
//! integrals, which are known, so subtracting those errors leaves only the part that is due to
//! the posterior's distance from g.

use super::density::{Energies, LogDensity};
use super::gaussian::{mirrored_normals, scaled_rows, squared_lengths};
use super::optimum::Optimum;
use super::student::{radii, usual_freedom};
use super::weighted::{Method, Weighted, moments, normalised, paired_error, summarise};
use crate::numerics::random::Generator;
use faer::{Col, Mat};

pub fn sample(
    target: &dyn LogDensity,
    guide: &Optimum,
    count: usize,
    random: &mut Generator,
) -> Weighted {
    sample_with_tails(target, guide, count, 1.0, random)
}

/// With lighter `tails`, from 1 down towards 0, where it is the guide. The variance that the
/// proposal adds to the weights is about proportional to them.
pub fn sample_with_tails(
    target: &dyn LogDensity,
    guide: &Optimum,
    count: usize,
    tails: f64,
    random: &mut Generator,
) -> Weighted {
    let (law, dimension) = (&guide.law, target.dimension() as f64);
    let freedom = usual_freedom(target.dimension()) / tails.sqrt();
    let points = student_points(count, target.dimension(), freedom, random);
    let squares = squared_lengths(points.as_ref());
    let draws = law.transform(points.as_ref());
    let energies = match target.row_wise() {
        Some(rows) => Energies {
            losses: rows.mirrored_losses(&law.mean, draws.as_ref()),
            penalties: rows.penalties(draws.as_ref()),
        },
        None => target.energies(draws.as_ref()),
    };
    let (losses, penalties) = (&energies.losses, &energies.penalties);

    let proposal = |square: f64| -0.5 * (freedom + dimension) * (square / freedom).ln_1p();
    let minus_proposal: Vec<f64> = squares.iter().map(|&square| -proposal(square)).collect();
    let (weights, log_total) = normalised(
        (0..count)
            .map(|s| minus_proposal[s] - losses[s] - penalties[s])
            .collect(),
    );
    let (controls, log_control) = normalised(
        (0..count)
            .map(|s| minus_proposal[s] - 0.5 * squares[s])
            .collect(),
    );
    let log_evidence = log_total - log_control + target.prior_log_scale() - law.log_scale();

    let corrections = Col::from_fn(count, |s| weights[s] - controls[s]);
    let average = |values: &[f64]| {
        let carried = (0..count).filter(|&s| weights[s] > 0.0);
        carried.map(|s| weights[s] * values[s]).sum::<f64>()
    };
    let loss = if target.row_wise().is_some() {
        let shifts = (0..count).map(|s| corrections[s] * (losses[s] - guide.loss));
        guide.loss + shifts.sum::<f64>()
    } else {
        // g(h) is not known exactly, but the energy is near ½‖z‖², whose average under g is.
        let square: f64 = (0..count).map(|s| controls[s] * squares[s]).sum();
        average(losses) - 0.5 * (square - dimension)
    };
    let (shift, second) = moments(points.as_ref(), corrections.as_ref());
    let second = second + Mat::<f64>::identity(shift.nrows(), shift.nrows());
    let summary = summarise(
        target,
        law,
        (shift, second),
        average(penalties),
        loss + log_evidence,
    );
    Weighted {
        log_evidence_error: paired_error(count, |s| corrections[s]),
        draws,
        weights,
        controls,
        summary,
        loss,
        log_evidence,
        method: Method::Importance,
        families: Vec::new(),
        converged: true,
    }
}

/// Antithetic rows from the standard Student law with this many degrees of freedom.
fn student_points(count: usize, columns: usize, freedom: f64, random: &mut Generator) -> Mat<f64> {
    let points = mirrored_normals(count, columns, random);
    let scales = radii(count.div_ceil(2), freedom, random);
    scaled_rows(
        points.as_ref(),
        Col::from_fn(count, |s| scales[s / 2]).as_ref(),
    )
}
