//! Means and covariances that can be merged, so that memory does not grow with the replicates.

/// Sums run in this many independent lanes: they vectorise, and their order is fixed.
const LANES: usize = 8;

/// The first two joint moments of a few variables, and each one's range.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moments {
    count: u64,
    means: Vec<f64>,
    /// Σ (xᵢ − x̄ᵢ)(xⱼ − x̄ⱼ) for j ≤ i, row by row.
    products: Vec<f64>,
    ranges: Vec<(f64, f64)>,
}

impl Moments {
    /// The moments of consecutive columns of `rows` values each. Centres the columns in place.
    pub fn of_columns(columns: &mut [f64], rows: usize) -> Self {
        let mut moments = Self {
            count: rows as u64,
            ..Self::default()
        };
        for column in columns.chunks_exact_mut(rows) {
            let (mean, range) = centre(column);
            moments.means.push(mean);
            moments.ranges.push(range);
        }
        for (i, left) in columns.chunks_exact(rows).enumerate() {
            let earlier = columns.chunks_exact(rows).take(i + 1);
            moments
                .products
                .extend(earlier.map(|right| dot(left, right)));
        }
        moments
    }

    /// Adds the observations behind `other` (Chan, Golub and LeVeque's update).
    pub fn merge(&mut self, other: &Self) {
        if self.count == 0 {
            return self.clone_from(other);
        }
        let total = self.count + other.count;
        let share = other.count as f64 / total as f64;
        let weight = self.count as f64 * share;
        let shift = |i: usize| other.means[i] - self.means[i];
        let pairs = (0..self.means.len()).flat_map(|i| (0..=i).map(move |j| (i, j)));
        for (at, (i, j)) in pairs.enumerate() {
            self.products[at] += other.products[at] + weight * shift(i) * shift(j);
        }
        for (mean, other) in self.means.iter_mut().zip(&other.means) {
            *mean += share * (other - *mean);
        }
        for (range, other) in self.ranges.iter_mut().zip(&other.ranges) {
            *range = (range.0.min(other.0), range.1.max(other.1));
        }
        self.count = total;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mean(&self, i: usize) -> f64 {
        self.means[i]
    }

    /// The covariance of the means of variables `i` and `j`. Needs two observations.
    pub fn covariance_of_means(&self, i: usize, j: usize) -> f64 {
        let count = self.count as f64;
        self.product(i, j) / (count * (count - 1.0))
    }

    /// The share of variable `i`'s variance that its most extreme observation carries.
    pub fn largest_share(&self, i: usize) -> f64 {
        let (low, high) = self.ranges[i];
        if low == high {
            return 0.0;
        }
        let farthest = (high - self.means[i]).max(self.means[i] - low);
        farthest * farthest / self.product(i, i)
    }

    fn product(&self, i: usize, j: usize) -> f64 {
        let (row, column) = (i.max(j), i.min(j));
        self.products[row * (row + 1) / 2 + column]
    }
}

/// The mean and the population standard deviation.
pub fn mean_and_sd(mut values: Vec<f64>) -> (f64, f64) {
    let count = values.len();
    let moments = Moments::of_columns(&mut values, count);
    (
        moments.mean(0),
        (moments.covariance_of_means(0, 0) * (count - 1) as f64).sqrt(),
    )
}

/// A fold in several independent lanes, which vectorises.
#[inline(always)]
pub fn fold_lanes(values: &[f64], start: f64, step: impl Fn(f64, f64) -> f64) -> [f64; LANES] {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for block in blocks {
        lanes = std::array::from_fn(|lane| step(lanes[lane], block[lane]));
    }
    lanes[0] = rest.iter().copied().fold(lanes[0], step);
    lanes
}

/// Subtracts the mean, and returns it with the range. A constant column becomes exactly zero.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn centre(column: &mut [f64]) -> (f64, (f64, f64)) {
    let first = column[0];
    // Three loops vectorise far better than one.
    let sums = fold_lanes(column, 0.0, |sum, x| sum + (x - first));
    let lows = fold_lanes(column, first, |low, x| if x < low { x } else { low });
    let highs = fold_lanes(column, first, |high, x| if x > high { x } else { high });
    let mean = first + sums.iter().sum::<f64>() / column.len() as f64;
    column.iter_mut().for_each(|x| *x -= mean);
    let low = lows.into_iter().fold(first, f64::min);
    (mean, (low, highs.into_iter().fold(first, f64::max)))
}

/// Σ leftᵢ·rightᵢ over slices of one length.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let (left_blocks, left_rest) = left.as_chunks::<LANES>();
    let (right_blocks, right_rest) = right.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (x, y) in left_blocks.iter().zip(right_blocks) {
        (0..LANES).for_each(|lane| sums[lane] += x[lane] * y[lane]);
    }
    let rest: f64 = left_rest.iter().zip(right_rest).map(|(x, y)| x * y).sum();
    sums.iter().sum::<f64>() + rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;

    #[test]
    fn merging_gives_the_moments_of_the_whole_despite_a_large_offset() {
        let mut moments = Moments::default();
        for part in [0..11, 11..12, 12..100] {
            let x = part.clone().map(|i| 1e9 + f64::from(i));
            let y = part.clone().map(|i| -2.0 * f64::from(i));
            moments.merge(&Moments::of_columns(
                &mut x.chain(y).collect::<Vec<_>>(),
                part.len(),
            ));
        }
        let variance_of_mean = 101.0 / 12.0;
        assert_close(moments.mean(0), 1e9 + 49.5, 1e-15);
        assert_close(moments.covariance_of_means(0, 0), variance_of_mean, 1e-8);
        assert_close(
            moments.covariance_of_means(0, 1),
            -2.0 * variance_of_mean,
            1e-8,
        );
        assert_close(moments.largest_share(1), 49.5 * 49.5 / 83325.0, 1e-12);
    }

    #[test]
    fn a_constant_has_no_variance() {
        let moments = Moments::of_columns(&mut [0.1; 37], 37);
        assert_eq!(
            (moments.mean(0), moments.covariance_of_means(0, 0)),
            (0.1, 0.0)
        );
    }
}
