//! Which rate a simulation supports.

use super::premises::Premises;
use crate::contract::{Estimator, Quantity};
use crate::numerics::text::rounded;

/// A curve may stray from its rate by this share, for terms of lower order.
const SLACK: f64 = 0.015;

/// A function of n, up to a constant factor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    /// n^(−exponent).
    Power(f64),
    LogOverN,
    InverseLog,
}

impl Rate {
    pub fn at(self, n: f64) -> f64 {
        match self {
            Self::Power(exponent) => n.powf(-exponent),
            Self::LogOverN => n.ln() / n,
            Self::InverseLog => n.ln().recip(),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Power(1.0) => "d/n".into(),
            Self::Power(0.0) => "a constant".into(),
            Self::Power(0.5) => "1/√n".into(),
            Self::Power(2.0) => "1/n²".into(),
            Self::Power(exponent) => format!("n^−{}", rounded(exponent, 3)),
            Self::LogOverN => "d log n / n".into(),
            Self::InverseLog => "1/log n".into(),
        }
    }
}

impl Premises {
    /// The u for which an efficient estimator's `loss` is u·d/n. None if the model is not regular.
    pub fn guide_unit(&self, loss: Quantity) -> Option<f64> {
        use Quantity::*;
        let (d, a) = (self.facts.dimension as f64, self.order);
        if let Some(wrong) = &self.facts.misspecification {
            let total = match loss {
                SqError => wrong.sandwich_trace,
                ExcessKl => wrong.trace_of(|ratio| 0.5 * ratio),
                ExcessRenyi => {
                    wrong.trace_of(|ratio| 0.5 * a * ratio * (1.0 - a * ratio) / (1.0 - a))
                }
                _ => None,
            };
            return Some(total? / d).filter(|&unit| unit > 0.0 && self.facts.rate.is_none());
        }
        let trace = self.facts.inverse_fisher_trace?;
        match loss {
            SqError | SqErrorUnseparated => Some(trace / d),
            Kl | KlUnseparated => Some(0.5),
            Renyi | RenyiUnseparated => Some(0.5 * a),
            Hellinger2 => Some(0.125),
            _ => None,
        }
    }

    /// The limit of n·`sq_error` as c + w/α, by Bernstein–von Mises: c for where the posterior is
    /// centred, and w for its width. None unless the model is regular and right.
    pub fn error_level(&self) -> Option<[f64; 2]> {
        let is_usual = !self.is_wrong() && self.facts.rate.is_none();
        let centre = self.facts.inverse_fisher_trace.filter(|_| is_usual)?;
        let width = match self.estimator {
            Estimator::Tempered | Estimator::FullRank => centre,
            Estimator::MeanField => self.facts.inverse_fisher_diagonal?,
            Estimator::Mle | Estimator::PosteriorMean => 0.0,
            _ => return None,
        };
        Some([centre, width])
    }

    /// The rates that the theory offers for `loss`.
    pub fn rates(&self, loss: Quantity) -> Vec<Rate> {
        if !self.has_likelihood() {
            return vec![Rate::Power(0.5), Rate::Power(1.0)];
        }
        if self.facts.is_singular && loss == Quantity::SqError {
            return vec![Rate::Power(1.0), Rate::Power(0.5), Rate::InverseLog];
        }
        let own = self.facts.rate.map(|rate| match loss {
            Quantity::SqError => Rate::Power(rate.exponent),
            _ => Rate::Power(rate.divergence_exponent),
        });
        let own = own.filter(|&rate| rate != Rate::Power(1.0));
        [Rate::Power(1.0), Rate::LogOverN]
            .into_iter()
            .chain(own)
            .collect()
    }
}

/// A simulated loss at one n.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub n: f64,
    pub value: f64,
    pub se: f64,
}

/// A straight line through the later observations on log axes, and the rates that they fit.
#[derive(Clone, Debug, PartialEq)]
pub struct RateFit {
    pub slope: f64,
    pub slope_se: f64,
    /// The smallest n that it uses.
    pub from: f64,
    /// Each rate that the observations do not rule out, with its constant.
    pub compatible: Vec<(Rate, f64)>,
}

impl RateFit {
    /// Fits the later half of `observations`, since a rate is about large n. None with fewer than
    /// three of them that are clear of 0 and have a finite error.
    pub fn new(observations: &[Observation], rates: &[Rate]) -> Option<Self> {
        let first = (observations.len() / 2).min(observations.len().checked_sub(3)?);
        let is_usable = |o: &&Observation| o.n > 1.0 && o.value > 3.0 * o.se && o.value.is_finite();
        let used: Vec<_> = observations[first..].iter().filter(is_usable).collect();
        if used.len() < 3 {
            return None;
        }
        let mean = |f: &dyn Fn(&Observation) -> f64, slack: f64| {
            let (sum, weights) = used.iter().fold((0.0, 0.0), |(sum, weights), o| {
                let weight = 1.0 / ((o.se / o.value).powi(2) + slack * slack);
                (sum + weight * f(o), weights + weight)
            });
            (sum / weights, weights)
        };
        // The tiny slack gives a point with no spread a finite weight.
        let weighted = |f: &dyn Fn(&Observation) -> f64| mean(f, 1e-6);
        let (centre, weights) = weighted(&|o| o.n.ln());
        let spread = weighted(&|o| (o.n.ln() - centre).powi(2)).0;
        let slope = weighted(&|o| (o.n.ln() - centre) * o.value.ln()).0 / spread;
        let level = |&rate: &Rate| {
            let log_level = |o: &Observation| (o.value / rate.at(o.n)).ln();
            let (level, weights) = mean(&log_level, SLACK);
            let misfit = weights * mean(&|o| (log_level(o) - level).powi(2), SLACK).0;
            (misfit <= chi_square_limit(used.len() - 1)).then_some((rate, level.exp()))
        };
        let compatible = rates.iter().filter_map(level).collect();
        Some(Self {
            slope,
            slope_se: (weights * spread).powf(-0.5),
            from: used[0].n,
            compatible,
        })
    }
}

/// The 99.9% point of χ², by Wilson and Hilferty's approximation.
fn chi_square_limit(freedom: usize) -> f64 {
    let variance = 2.0 / (9.0 * freedom as f64);
    freedom as f64 * (1.0 - variance + 3.09 * variance.sqrt()).powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::{assert_close, log_grid};

    const RATES: [Rate; 2] = [Rate::Power(1.0), Rate::LogOverN];

    fn fit(rate: Rate, relative_error: f64) -> RateFit {
        let observe = |n| Observation {
            n,
            value: 7.0 * rate.at(n),
            se: 7.0 * rate.at(n) * relative_error,
        };
        let observations: Vec<_> = log_grid(10.0, 1e5, 9).into_iter().map(observe).collect();
        RateFit::new(&observations, &RATES).unwrap()
    }

    #[test]
    fn precise_observations_single_out_their_own_rate() {
        for rate in RATES {
            let [(found, level)] = fit(rate, 0.01).compatible[..] else {
                panic!("not one rate")
            };
            assert_eq!(found, rate);
            assert_close(level, 7.0, 1e-12);
        }
        let root = fit(Rate::Power(0.5), 0.01);
        assert!(root.compatible.is_empty());
        assert_close(root.slope, -0.5, 1e-12);
        assert_close(root.slope_se, 0.01 / (2.5f64.sqrt() * 10f64.ln()), 1e-6);
    }

    #[test]
    fn the_guides_unit_is_what_the_mle_attains() {
        use crate::contract::{Estimator, setup_of};
        use crate::models::{MODELS, probe};
        use crate::theory::Analysis;
        let n = 1_000_000;
        for &model in MODELS
            .iter()
            .filter(|model| model.estimators().contains(&Estimator::Mle))
        {
            let setup = setup_of(model, Estimator::Mle, "order=0.3");
            let analysis = Analysis::new(model, &setup).unwrap();
            let (experiment, premises) = (&*analysis.experiment, &analysis.premises);
            let recorded = experiment.sampler(probe::sampling(n)).quantities();
            let losses = model
                .losses(Estimator::Mle)
                .iter()
                .filter(|loss| recorded.contains(loss));
            let units = losses.filter_map(|&loss| Some((loss, premises.guide_unit(loss)?)));
            let units: Vec<_> = units.collect();
            assert_eq!(units.is_empty(), model.name() == "uniform");
            for (loss, unit) in units {
                let moments = probe::simulate(experiment, n, &[loss], 2000);
                let gap = moments.mean(0) - unit * premises.facts.dimension as f64 / n as f64;
                let se = moments.covariance_of_means(0, 0).sqrt();
                assert!(gap.abs() < 4.5 * se, "{} {loss:?}", model.name());
            }
        }
    }

    #[test]
    fn noisy_observations_leave_both_rates_open() {
        assert_eq!(fit(Rate::Power(1.0), 0.2).compatible.len(), 2);
    }
}
