//! The mass of a density in each cell of a square grid, also where its ridges are thinner than a cell.
//!
//! A square is judged at its centre and at those of its quarters. If the logarithms there differ
//! much, and a ridge between them could matter, each quarter is judged likewise.

/// The five logarithms of a square that needs no splitting are within this of each other.
const EVEN: f64 = 1.0;
/// A square is not split if it can hold at most this share of the fullest cell's mass.
const NEGLIGIBLE: f64 = 1e-4;
const MOST_SPLITS: i32 = 14;
const QUARTERS: [[f64; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];

pub struct CellMasses {
    /// Row by row from the bottom. They add up to 1, unless all are 0.
    pub shares: Vec<f64>,
    /// False if the work ran out before the thinnest ridge was resolved.
    pub is_resolved: bool,
}

struct Square {
    cell: usize,
    /// As shares of the window.
    centre: [f64; 2],
    log: f64,
}

/// For `side` × `side` cells of the unit square. `log_density` need not be normalised. It takes a
/// column for each coordinate, and about `budget` points in all.
pub fn cell_masses(
    side: usize,
    mut budget: usize,
    log_density: impl Fn([Vec<f64>; 2]) -> Vec<f64>,
) -> CellMasses {
    let logs_at = |points: &[[f64; 2]]| {
        let logs = log_density([0, 1].map(|j| points.iter().map(|point| point[j]).collect()));
        let defined = |log: f64| {
            if log < f64::INFINITY {
                log
            } else {
                f64::NEG_INFINITY
            }
        };
        Vec::from_iter(logs.into_iter().map(defined))
    };
    let centre_of =
        |cell: usize| [cell % side, cell / side].map(|k| (k as f64 + 0.5) / side as f64);
    let centres = Vec::from_iter((0..side * side).map(centre_of));
    let first = logs_at(&centres).into_iter().zip(centres).enumerate();
    let mut squares =
        Vec::from_iter(first.map(|(cell, (log, centre))| Square { cell, centre, log }));
    // Masses are in units of a cell at the height `top`.
    let (mut settled, mut top, mut is_resolved) = (vec![0.0; side * side], f64::MIN, true);
    for level in 0..=MOST_SPLITS {
        let (reach, area) = (0.5_f64.powi(level + 2) / side as f64, 0.25_f64.powi(level));
        let quarters = |square: &Square| {
            let [x, y] = square.centre;
            QUARTERS.map(|[right, up]| [x + right * reach, y + up * reach])
        };
        let points = Vec::from_iter(squares.iter().flat_map(quarters));
        let logs = logs_at(&points);
        budget = budget.saturating_sub(points.len());
        let higher = logs.iter().copied().fold(top, f64::max);
        settled
            .iter_mut()
            .for_each(|mass| *mass *= (top - higher).exp());
        top = higher;
        let mass =
            |four: &[f64]| 0.25 * area * four.iter().map(|log| (log - top).exp()).sum::<f64>();
        let mut estimates = settled.clone();
        for (square, four) in squares.iter().zip(logs.chunks(4)) {
            estimates[square.cell] += mass(four);
        }
        let floor = NEGLIGIBLE * estimates.iter().copied().fold(0.0, f64::max);
        let mut finer = Vec::new();
        for ((square, four), places) in squares.iter().zip(logs.chunks(4)).zip(points.chunks(4)) {
            let [high, low] =
                [f64::max, f64::min].map(|end| four.iter().copied().fold(square.log, end));
            // A ridge can rise above the five by about as much as they differ.
            let most = area * (2.0 * high - low - top).min(0.0).exp();
            if high - low > EVEN && most > floor {
                let cell = square.cell;
                let quarter = |(&centre, &log)| Square { cell, centre, log };
                finer.extend(places.iter().zip(four).map(quarter));
            } else {
                settled[square.cell] += mass(four);
            }
        }
        if finer.is_empty() || 4 * finer.len() > budget || level == MOST_SPLITS {
            (settled, is_resolved) = (estimates, finer.is_empty());
            break;
        }
        squares = finer;
    }
    let total = settled.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    CellMasses {
        shares: settled.iter().map(|mass| mass / total).collect(),
        is_resolved,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ridge_far_thinner_than_a_cell_gives_each_column_its_share() {
        let ridge = |[xs, ys]: [Vec<f64>; 2]| {
            let log = |(x, y): (&f64, f64)| -0.5 * ((y - 0.21 - 0.53 * x * x) / 3e-4).powi(2);
            xs.iter().zip(ys).map(log).collect()
        };
        let found = cell_masses(20, 1_000_000, ridge);
        assert!(found.is_resolved);
        for column in 0..20 {
            let share: f64 = found.shares[column..].iter().step_by(20).sum();
            assert!((20.0 * share - 1.0).abs() < 0.02, "{column}: {share}");
        }
        assert!(!cell_masses(20, 3_000, ridge).is_resolved);
    }
}
