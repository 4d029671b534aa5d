//! The information bracket of a regression.
//!
//! `mi` is bracketed with the help of a Gaussian π′ near the average posterior: the best, on the
//! variational fits of some pilot samples, of the prior, a large-sample approximation and the pilot's
//! moments.
//!
//! ```text
//! mi_upper = E KL(ρ̂‖π′)
//! mi_lower = E log T(S, θ̂) + 1 − E T(S′, θ̂)
//! ```
//!
//! T is the density ratio of a sample's variational fit to π′, kept between 0.001 and 64, and S′ is
//! a fresh sample. Both are bounds whatever the pilot chose, and replicates are independent, so the
//! standard errors are the ordinary ones.

use crate::contract::Sampling;
use crate::inference::{Bracket, EstimatedLaw, Gaussian, Optimum, RowWise, Summary};
use crate::numerics::random::Generator;
use faer::Mat;

const PILOT_REPLICATES: usize = 32;
/// With more coordinates than that, a few samples rescale the approximation instead of giving moments.
const FEW_REPLICATES: usize = 8;

/// `guide` draws a dataset and gives its Gaussian fit. `average` approximates ρ̄.
pub fn bracket(
    sampling: Sampling,
    prior: Gaussian,
    guide: impl Fn(&mut Generator) -> Optimum,
    average: impl FnOnce() -> Option<Gaussian>,
) -> Bracket {
    let mut streams = sampling.pilot();
    // Any π′ gives a valid bracket, so the pilot spares the tempered posterior's sampler.
    let replicate = |_| EstimatedLaw::variational(guide(&mut streams.data), &mut streams.posterior);
    let is_wide = prior.mean.nrows() > PILOT_REPLICATES;
    let count = if is_wide {
        FEW_REPLICATES
    } else {
        PILOT_REPLICATES
    };
    let pilot: Vec<EstimatedLaw> = (0..count)
        .take_while(|_| !sampling.cancel.is_raised())
        .map(replicate)
        .collect();
    match sampling.cancel.is_raised() {
        true => Bracket::around(prior),
        false if is_wide => Bracket::new(prior, average().map(|law| rescaled(law, &pilot)), &pilot),
        false => Bracket::new(prior, average(), &pilot),
    }
}

/// `law` with the multiples of its mean and of its covariance that are nearest to the pilot's fits.
fn rescaled(mut law: Gaussian, pilot: &[EstimatedLaw]) -> Gaussian {
    let average = |of: &dyn Fn(&Summary) -> f64| {
        pilot.iter().map(|fit| of(&fit.summary)).sum::<f64>() / pilot.len() as f64
    };
    let pull = &law.root * (law.root.transpose() * &law.mean);
    let square = pull.transpose() * &law.mean;
    // A mean within a standard deviation of 0 has no direction to speak of.
    if square > 1.0 {
        law.mean *= average(&|fit| pull.transpose() * &fit.mean) / square;
    }
    let half_square = average(&|fit| fit.cross_entropy(&law)) + law.log_scale();
    law.widened(2.0 * half_square / law.mean.nrows() as f64)
}

/// ρ̄ as n grows: the `fit` of the average sample, widened by nα²·H⁻¹VH⁻¹, which is how far the mean
/// varies between samples. H is the Hessian, and V the variance of one observation's gradient.
pub fn large_sample_average(
    average: RowWise,
    fit: &Gaussian,
    n: u64,
    alpha: f64,
    score_variance: &Mat<f64>,
) -> Option<Gaussian> {
    let inverse = Gaussian::new(fit.mean.clone(), average.hessian_root(fit))
        .summary()
        .covariance;
    let scatter = n as f64 * alpha.powi(2) * (&inverse * score_variance * &inverse);
    let Summary {
        mean, covariance, ..
    } = fit.summary();
    Gaussian::with_covariance(mean, (covariance + scatter).as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::random::Streams;

    #[test]
    fn rescaling_recovers_the_pilots_multiples() {
        let law = Gaussian::new(faer::col![3.0, -1.0], faer::mat![[2.0, 0.0], [0.7, 0.5]]);
        let mut usual = law.widened(3.0);
        usual.mean *= 1.5;
        let random = &mut Streams::new(1, 0, 0).posterior;
        let fit = EstimatedLaw::variational(Optimum::unsearched(usual.clone()), random);
        let gap = usual.summary().divergence_from(&rescaled(law, &[fit]));
        assert!(gap.abs() < 1e-12, "{gap}");
    }
}
