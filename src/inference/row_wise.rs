//! Regressions: h(θ) = Σ lossᵢ(xᵢᵀθ) with a centred Gaussian prior.

use super::gaussian::{Gaussian, add_squares, scale_rows, scaled_rows, squared_lengths};
use crate::numerics::cancel::Cancel;
use crate::numerics::triangular::{TriangularFactor, times_lower_transposed};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure::*};
use faer::{Accum, Col, Mat, MatRef, Par, Side};
use rayon::prelude::*;

/// Draws × rows are worked through in tiles of this size, which stay in the cache.
const TILE_DRAWS: usize = 256;
const TILE_ROWS: usize = 48;
/// The rows of one product with a d × d matrix.
const BLOCK_ROWS: usize = 240;

/// A loss for each row, as a function of its linear predictor η. The optimisers need it convex.
pub trait RowLoss: Send + Sync {
    /// Adds the loss at each of `etas` to its total. It may overwrite `etas`.
    fn add_losses(&self, row: usize, etas: &mut [f64], totals: &mut [f64]);

    /// Adds the losses likewise, and replaces each η by the slope there.
    fn add_losses_with_slopes(&self, row: usize, etas: &mut [f64], totals: &mut [f64]);

    /// Each row's averages over its η ~ N(mean, variance). A variance may be zero.
    fn smoothed(&self, means: &[f64], variances: &[f64]) -> Vec<Smoothed>;
}

/// The averages of a loss and of its first two derivatives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Smoothed {
    pub value: f64,
    pub slope: f64,
    pub curvature: f64,
}

#[derive(Clone, Copy)]
pub struct RowWise<'a> {
    pub design: MatRef<'a, f64>,
    pub loss: &'a dyn RowLoss,
    /// One over each coefficient's prior variance; zeros for maximum likelihood.
    pub prior_precisions: &'a [f64],
    pub cancel: &'a Cancel,
}

impl RowWise<'_> {
    /// h at each row of `draws`.
    pub fn losses(&self, draws: MatRef<f64>) -> Vec<f64> {
        let tiles = self.by_tiles(draws, false);
        tiles.into_iter().flat_map(|(losses, _)| losses).collect()
    }

    /// The same for draws in pairs around `centre`, which need only half of the product.
    pub fn mirrored_losses(&self, centre: &Col<f64>, draws: MatRef<f64>) -> Vec<f64> {
        let middles = self.design * centre;
        let of_tile = |at: usize| {
            let count = TILE_DRAWS.min(draws.nrows() - at);
            let offsets = Mat::from_fn(count.div_ceil(2), draws.ncols(), |pair, j| {
                draws[(at + 2 * pair, j)] - centre[j]
            });
            let pairs = offsets.nrows();
            let (mut etas, mut losses) = (vec![0.0; 2 * pairs], vec![0.0; 2 * pairs]);
            self.for_each_block(offsets.as_ref(), |first, shifts| {
                for i in 0..shifts.ncols() {
                    let (middle, (above, below)) = (middles[first + i], etas.split_at_mut(pairs));
                    for ((above, below), shift) in
                        above.iter_mut().zip(below).zip(shifts.col_as_slice(i))
                    {
                        (*above, *below) = (middle + shift, middle - shift);
                    }
                    self.loss.add_losses(first + i, &mut etas, &mut losses);
                }
            });
            Vec::from_iter((0..count).map(|s| losses[s / 2 + s % 2 * pairs]))
        };
        each_tile(draws.nrows(), of_tile).concat()
    }

    /// h and its gradient at each row of `draws`.
    pub fn losses_and_gradients(&self, draws: MatRef<f64>) -> (Vec<f64>, Mat<f64>) {
        if draws.nrows() <= TILE_DRAWS {
            return self.tile(draws, true);
        }
        let mut whole = (Vec::new(), Mat::zeros(draws.nrows(), draws.ncols()));
        for (losses, gradients) in self.by_tiles(draws, true) {
            whole
                .1
                .subrows_mut(whole.0.len(), losses.len())
                .copy_from(gradients);
            whole.0.extend(losses);
        }
        whole
    }

    fn by_tiles(&self, draws: MatRef<f64>, gradients: bool) -> Vec<(Vec<f64>, Mat<f64>)> {
        let count = draws.nrows();
        each_tile(count, |at| {
            self.tile(draws.subrows(at, TILE_DRAWS.min(count - at)), gradients)
        })
    }

    fn tile(&self, draws: MatRef<f64>, with_gradients: bool) -> (Vec<f64>, Mat<f64>) {
        let count = draws.nrows();
        let mut losses = vec![0.0; count];
        let mut gradients = Mat::zeros(count, if with_gradients { draws.ncols() } else { 0 });
        self.for_each_block(draws, |first, etas| {
            for i in 0..etas.ncols() {
                let etas = etas.col_as_slice_mut(i);
                if with_gradients {
                    self.loss
                        .add_losses_with_slopes(first + i, etas, &mut losses);
                } else {
                    self.loss.add_losses(first + i, etas, &mut losses);
                }
            }
            if with_gradients {
                let block = self.design.subrows(first, etas.ncols());
                matmul(&mut gradients, Accum::Add, &*etas, block, 1.0, Par::Seq);
            }
        });
        (losses, gradients)
    }

    /// `work` gets the first of some rows of the design, and their linear predictors at `draws`.
    fn for_each_block(&self, draws: MatRef<f64>, mut work: impl FnMut(usize, &mut Mat<f64>)) {
        let mut etas = Mat::zeros(draws.nrows(), TILE_ROWS.min(self.design.nrows()));
        let blocks = self.blocks(TILE_ROWS);
        for (first, block) in blocks.take_while(|_| !self.cancel.is_raised()) {
            // Only the last block is shorter.
            etas.truncate(draws.nrows(), block.nrows());
            matmul(
                &mut etas,
                Accum::Replace,
                draws,
                block.transpose(),
                1.0,
                Par::Seq,
            );
            work(first, &mut etas);
        }
    }

    /// The design in parts that stay in the cache, each with its first row.
    fn blocks(&self, size: usize) -> impl Iterator<Item = (usize, MatRef<'_, f64>)> {
        let rows = self.design.nrows();
        let block = move |at: usize| (at, self.design.subrows(at, size.min(rows - at)));
        (0..rows).step_by(size).map(block)
    }

    /// A lower-triangular L with LLᵀ = the prior's precision + Xᵀ·diag(`weights`)·X.
    pub fn precision_root(&self, weights: &Col<f64>) -> Mat<f64> {
        let roots = Col::from_fn(weights.nrows(), |i| weights[i].sqrt());
        let size = self.design.ncols();
        let mut precision = Mat::zeros(size, size);
        let mut space = Mat::zeros(BLOCK_ROWS.min(roots.nrows()), size);
        for (first, block) in self.blocks(BLOCK_ROWS) {
            let mut scaled = space.subrows_mut(0, block.nrows());
            scale_rows(scaled.as_mut(), block, roots.subrows(first, block.nrows()));
            triangular::matmul(
                &mut precision,
                TriangularLower,
                Accum::Add,
                scaled.as_ref().transpose(),
                Rectangular,
                &scaled,
                Rectangular,
                1.0,
                Par::Seq,
            );
        }
        for (j, prior) in self.prior_precisions.iter().enumerate() {
            precision[(j, j)] += prior;
        }
        let keeps_digits = |root: &Mat<f64>| {
            (0..root.nrows()).all(|j| root[(j, j)].powi(2) > 1e-7 * precision[(j, j)])
        };
        let cholesky = precision
            .llt(Side::Lower)
            .ok()
            .map(|factor| factor.L().to_owned());
        cholesky.filter(keeps_digits).unwrap_or_else(|| {
            let ridge = self.prior_precisions.iter().map(|prior| prior.sqrt());
            let scaled = scaled_rows(self.design, roots.as_ref());
            TriangularFactor::of(scaled.as_ref()).with_ridge(ridge).0
        })
    }

    /// That root at the average curvatures under `law`: the energy's average Hessian.
    pub fn hessian_root(&self, law: &Gaussian) -> Mat<f64> {
        let rows = self.smoothed(&law.mean, &self.variances(law));
        self.precision_root(&Col::from_fn(rows.len(), |row| rows[row].curvature))
    }

    /// Each row's averages, when θ has this `mean` and gives the linear predictors these `variances`.
    pub fn smoothed(&self, mean: &Col<f64>, variances: &[f64]) -> Vec<Smoothed> {
        let means = self.design * mean.as_mat();
        self.loss.smoothed(means.col_as_slice(0), variances)
    }

    /// h at one θ.
    pub fn loss_at(&self, theta: &Col<f64>) -> f64 {
        let rows = self.smoothed(theta, &vec![0.0; self.design.nrows()]);
        rows.iter().map(|row| row.value).sum()
    }

    /// The variance of each row's linear predictor under `law`.
    pub fn variances(&self, law: &Gaussian) -> Vec<f64> {
        let of_block = |(_, block)| {
            squared_lengths(times_lower_transposed(block, law.spread.as_ref()).as_ref())
        };
        self.blocks(BLOCK_ROWS).flat_map(of_block).collect()
    }

    /// The same for a law with independent coordinates, without the product of matrices.
    pub fn independent_variances(&self, law: &Gaussian) -> Vec<f64> {
        let mut variances = vec![0.0; self.design.nrows()];
        add_squares(&mut variances, self.design, &|j| law.spread[(j, j)].powi(2));
        variances
    }

    /// The square root of the precision's diagonal, as a matrix.
    pub fn diagonal_precision_root(&self, weights: &Col<f64>) -> Mat<f64> {
        let mut root = Mat::zeros(self.design.ncols(), self.design.ncols());
        let weighted = scaled_rows(self.design, weights.as_ref());
        for (j, column) in self.design.col_iter().enumerate() {
            let data = column.transpose() * weighted.col(j);
            root[(j, j)] = (self.prior_precisions[j] + data).sqrt();
        }
        root
    }

    /// ½·θᵀΛ⁻¹θ at each row of `draws`: −log π, but for a constant.
    pub fn penalties(&self, draws: MatRef<f64>) -> Vec<f64> {
        let mut penalties = vec![0.0; draws.nrows()];
        add_squares(&mut penalties, draws, &|j| 0.5 * self.prior_precisions[j]);
        penalties
    }

    /// KL(`law`‖π).
    pub fn divergence_from_prior(&self, law: &Gaussian) -> f64 {
        let coordinate = |(j, precision): (usize, &f64)| {
            let variance: f64 = law.spread.col_as_slice(j).iter().map(|x| x * x).sum();
            precision * (law.mean[j].powi(2) + variance) - 1.0
                + (law.root[(j, j)].powi(2) / precision).ln()
        };
        0.5 * self
            .prior_precisions
            .iter()
            .enumerate()
            .map(coordinate)
            .sum::<f64>()
    }

    pub fn prior(&self) -> Gaussian {
        Gaussian::independent(self.prior_precisions)
    }
}

/// `work` gets the first draw of each tile. Their size is fixed, so threads do not change the result.
fn each_tile<T: Send>(draws: usize, work: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    if draws <= TILE_DRAWS {
        return vec![work(0)];
    }
    let starts = (0..draws).into_par_iter().step_by(TILE_DRAWS);
    starts.map(work).collect()
}
