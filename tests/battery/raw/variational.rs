//! The Gaussian on the plane that minimises its average energy minus its entropy.

use super::normalised;

/// The five-point Gauss–Hermite rule for a standard normal: nodes and weights.
const RULE: [(f64, f64); 5] = [
    (-2.856_970_013_872_806, 0.011_257_411_327_721),
    (-1.355_626_179_974_266, 0.222_075_922_005_613),
    (0.0, 0.533_333_333_333_333),
    (1.355_626_179_974_266, 0.222_075_922_005_613),
    (2.856_970_013_872_806, 0.011_257_411_327_721),
];

/// The law of `mean` + L·z, where L is lower triangular with entries `root` = [L₁₁, L₂₁, L₂₂].
pub struct Gaussian {
    mean: [f64; 2],
    root: [f64; 3],
}

impl Gaussian {
    fn at(&self, [u, v]: [f64; 2]) -> [f64; 2] {
        let [a, b, c] = self.root;
        [self.mean[0] + a * u, self.mean[1] + b * u + c * v]
    }

    /// Its weights on an even grid.
    pub fn on(&self, grid: &[Vec<f64>]) -> Vec<f64> {
        let density = |theta: &Vec<f64>| {
            let u = (theta[0] - self.mean[0]) / self.root[0];
            let v = (theta[1] - self.mean[1] - self.root[1] * u) / self.root[2];
            (-0.5 * (u * u + v * v)).exp()
        };
        normalised(grid.iter().map(density)).0
    }
}

/// Newton's method, with the energy's mean gradient and Hessian in z from Stein's identities. At
/// the minimum the gradient is 0, and the Hessian (or its diagonal) is that of the identity.
pub fn fit(energy: impl Fn([f64; 2]) -> f64, is_diagonal: bool) -> Gaussian {
    let mut law = Gaussian {
        mean: [0.0; 2],
        root: [0.5, 0.0, 0.5],
    };
    for _ in 0..200 {
        let mut sums = [0.0; 5];
        for ((u, first), (v, second)) in RULE.into_iter().flat_map(|a| RULE.map(|b| (a, b))) {
            let height = first * second * energy(law.at([u, v]));
            let factors = [u, v, u * u - 1.0, u * v, v * v - 1.0];
            sums.iter_mut()
                .zip(factors)
                .for_each(|(sum, factor)| *sum += height * factor);
        }
        let [gu, gv, huu, huv, hvv] = sums;
        let det = huu * hvv - huv * huv;
        let step = [(huv * gv - hvv * gu) / det, (huv * gu - huu * gv) / det];
        // The Cholesky factor of the inverse of the Hessian, or of its diagonal.
        let [p, q, r] = match is_diagonal {
            true => [huu.powf(-0.5), 0.0, hvv.powf(-0.5)],
            false => [
                (hvv / det).sqrt(),
                -huv / (hvv * det).sqrt(),
                hvv.powf(-0.5),
            ],
        };
        let [a, b, c] = law.root;
        law = Gaussian {
            mean: law.at(step),
            root: [a * p, b * p + c * q, c * r],
        };
        if [step[0], step[1], p - 1.0, q, r - 1.0]
            .iter()
            .all(|change| change.abs() < 1e-3)
        {
            return law;
        }
    }
    panic!("the oracle's variational fit did not converge")
}
