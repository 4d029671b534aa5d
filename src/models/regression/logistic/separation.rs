//! Whether a hyperplane separates the classes, so that the likelihood has no single maximum.
//!
//! Let aᵢ be the rows, negated for response 0. By Stiemke's lemma, either some θ ≠ 0 has every
//! aᵢᵀθ ≥ 0, or some weights λᵢ ≥ 1 have Σ λᵢaᵢ = 0. Non-negative least squares finds the shortest
//! such sum. With the columns made orthonormal, its length is 0 in the second case and at least 1
//! in the first, where it is itself a separating θ. That gap makes the test safe from rounding.

use super::sample::Sample;
use crate::numerics::cancel::Cancel;
use crate::numerics::triangular::TriangularFactor;
use faer::{Col, Mat};

/// A row this little on the wrong side of a unit θ, in orthonormal columns, is on the hyperplane.
const ON_THE_PLANE: f64 = 1e-12;

impl Sample {
    /// A θ ≠ 0 with xᵀθ ≥ 0 wherever the response is 1, and ≤ 0 wherever it is 0, if there is one.
    pub fn separating_direction(&self, cancel: &Cancel) -> Option<Col<f64>> {
        let dimension = self.design.ncols();
        let signed = self.counts.iter().enumerate().flat_map(|(row, counts)| {
            let sides = [(counts.ones, 1.0), (counts.zeros, -1.0)];
            sides
                .into_iter()
                .filter(|side| side.0 > 0.0)
                .map(move |side| (row, side.1))
        });
        let signed: Vec<(usize, f64)> = signed.collect();
        let entry = |j: usize, i: usize| signed[i].1 * self.design[(signed[i].0, j)];
        let mut points = Mat::from_fn(dimension, signed.len(), entry);
        let triangle = TriangularFactor::of(points.transpose());
        if let Some(last) = triangle.first_dependent(dimension) {
            // Every row lies on one hyperplane.
            let others = triangle.regress(last);
            let entry = |j: usize| {
                if j < last {
                    -others[j]
                } else {
                    f64::from(j == last)
                }
            };
            return Some(Col::from_fn(dimension, entry));
        }
        triangle.0.solve_lower_triangular_in_place(points.as_mut());
        let mut direction = shortest_sum(&points, cancel)?;
        triangle
            .0
            .transpose()
            .solve_upper_triangular_in_place(direction.as_mut());
        Some(direction)
    }
}

/// The shortest Σ λᵢaᵢ with every λᵢ ≥ 1, by Lawson and Hanson's method. None if it is zero.
fn shortest_sum(points: &Mat<f64>, cancel: &Cancel) -> Option<Col<f64>> {
    let base = points * Col::<f64>::ones(points.ncols());
    let (mut sum, mut raised) = (base.clone(), Vec::new());
    loop {
        let length = sum.norm_l2();
        if length < 0.5 {
            return None;
        }
        let margins = points.transpose() * &sum;
        let worst = (0..margins.nrows()).min_by(|&i, &j| margins[i].total_cmp(&margins[j]))?;
        if margins[worst] >= -ON_THE_PLANE * length || cancel.is_raised() {
            return Some(sum);
        }
        raised.push((worst, 0.0));
        settle(points, &base, &mut raised);
        let next = raised
            .iter()
            .fold(base.clone(), |sum, &(i, extra)| sum + extra * points.col(i));
        // Each round shortens the sum, unless only rounding errors are left.
        if next.norm_l2().partial_cmp(&length) != Some(std::cmp::Ordering::Less) {
            return Some(sum);
        }
        sum = next;
    }
}

/// Gives the `raised` points the extra weights that shorten the sum most, letting go of each
/// point whose weight reaches zero on the way.
fn settle(points: &Mat<f64>, base: &Col<f64>, raised: &mut Vec<(usize, f64)>) {
    loop {
        let count = raised.len();
        let entry = |j: usize, k: usize| raised.get(k).map_or(-base[j], |&(i, _)| points[(j, i)]);
        let best = TriangularFactor::from_fn(points.nrows(), count + 1, entry).regress(count);
        let reach = |k: usize| (k, raised[k].1 / (raised[k].1 - best[k]));
        let blocked = (0..count).filter(|&k| best[k] < 0.0).map(reach);
        let first = blocked.min_by(|a, b| a.1.total_cmp(&b.1));
        let share = first.map_or(1.0, |(_, share)| share);
        for (k, (_, extra)) in raised.iter_mut().enumerate() {
            *extra += share * (best[k] - *extra);
        }
        let Some((k, _)) = first else { return };
        raised.remove(k);
    }
}

#[cfg(test)]
mod tests {
    use super::super::sample::Counts;
    use super::*;
    use crate::inference::normals;
    use crate::numerics::random::Streams;
    use rand::RngExt;

    fn labelled(design: Mat<f64>, labels: impl IntoIterator<Item = f64>) -> Sample {
        let counts = labels
            .into_iter()
            .map(|y| Counts {
                ones: y,
                zeros: 1.0 - y,
            })
            .collect();
        Sample { design, counts }
    }

    #[test]
    fn ties_separate_and_the_least_overlap_does_not() {
        let separated = |x: [f64; 4]| {
            let design = Mat::from_fn(4, 2, |i, j| if j == 0 { x[i] } else { 1.0 });
            labelled(design, [0.0, 0.0, 1.0, 1.0])
                .separating_direction(&Cancel::default())
                .is_some()
        };
        assert!(separated([-2.0, -1.0, 1.0, 2.0]));
        assert!(separated([-1.0, 0.0, 0.0, 1.0]));
        assert!(separated([1999.0, 2000.0, 2000.0, 2001.0]));
        assert!(!separated([-1.0, 1e-6, 0.0, 1.0]));
        assert!(!separated([-1e9, 1e8, 0.0, 1e9]));
    }

    /// Cover's theorem: 2·Σ_{k<d} C(n−1, k) of the labellings of n points in general position
    /// can be separated.
    #[test]
    fn it_counts_the_separable_labellings_as_covers_theorem_does() {
        let design = normals(9, 4, &mut Streams::new(1, 1, 0).data);
        let labels = |bits: u32| (0..9).map(move |i| f64::from(bits >> i & 1));
        let direction =
            |bits| labelled(design.clone(), labels(bits)).separating_direction(&Cancel::default());
        assert_eq!(
            (0..512).filter_map(direction).count(),
            2 * (1 + 8 + 28 + 56)
        );
    }

    #[test]
    fn the_direction_separates() {
        let random = &mut Streams::new(2, 1, 0).data;
        let mut separated = 0;
        for _ in 0..100 {
            let design = normals(40, 20, random);
            let labels: Vec<f64> = (0..40)
                .map(|_| f64::from(random.random::<bool>()))
                .collect();
            let sample = labelled(design, labels.clone());
            if let Some(direction) = sample.separating_direction(&Cancel::default()) {
                let etas = &sample.design * direction;
                assert!((0..40).all(|i| etas[i] * (2.0 * labels[i] - 1.0) > -1e-9));
                separated += 1;
            }
        }
        assert!(
            (30..=70).contains(&separated),
            "half should be, at n = 2d: {separated}"
        );
    }
}
