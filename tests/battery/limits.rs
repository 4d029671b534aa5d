//! What posteriors tend to as n grows, in every model that says it is regular.

use crate::evidence::{Evidence, Measurement, assert_none};
use crate::subject::{Subject, finite, is_infinite};
use mib_tui::Estimator::{MeanField, Mle, Tempered};
use mib_tui::Quantity::{
    ExcessKl, ExcessLlr, Kl, KlPrior, Llr, Mi, MiLimit, MiLower, MiOne, MiUpper, RateDN,
};

const SIZES: [u64; 2] = [1_000_000, 100_000_000];

/// The examples are within a few hundred over n of their limits.
const REMAINDER: f64 = 1e3 / SIZES[0] as f64;

pub fn check(subjects: &[Subject]) -> Vec<String> {
    let mut evidence = Evidence::default();
    for case in subjects.iter().flat_map(Subject::examples) {
        let known = case.at(SIZES[1]).evaluate(0, 1);
        let Some(limit) = finite(&known, MiLimit).filter(|_| !is_infinite(&known, Kl)) else {
            continue;
        };
        let [earlier, point] = SIZES.map(|n| case.at(n).evaluate(1000, 1));
        let (n, alpha) = (point.n() as f64, case.get("alpha"));
        let half_d = 0.5 * n * finite(&point, RateDN).unwrap();
        let what = |name: &str| format!("{}: {name}", case.at(point.n()));
        let mut tends_to = |name: &str, found: Vec<Measurement>, limit: f64| {
            if found.is_empty() && name != "mi" {
                evidence.fault(what(name) + " has no value");
            }
            for found in found {
                evidence.equal(what(name), found, Measurement::exact(limit), REMAINDER);
            }
        };
        let times_n = |quantity| {
            Measurement::each(&point, quantity)
                .map(|m| m.times(n))
                .collect()
        };
        let (phi, [kl, llr]) = case
            .setting("dispersion")
            .map_or((1.0, [Kl, Llr]), |phi| (phi, [ExcessKl, ExcessLlr]));
        tends_to("n·kl", times_n(kl), half_d * (1.0 / alpha + phi));
        tends_to("n·llr", times_n(llr), half_d * (1.0 / alpha - phi));
        tends_to("mi", Measurement::each(&point, Mi).collect(), limit);
        let both = Measurement::each(&point, KlPrior).zip(Measurement::each(&earlier, KlPrior));
        let growth = both.map(|(later, earlier)| later.minus(earlier)).collect();
        tends_to(
            "growth of kl_prior",
            growth,
            half_d * (n / earlier.n() as f64).ln(),
        );

        let limit = Measurement::exact(limit);
        for lower in Measurement::each(&point, MiLower) {
            evidence.at_most(what("mi_lower"), lower, limit, REMAINDER);
        }
        for upper in Measurement::each(&point, MiUpper) {
            evidence.at_most(what("mi_upper"), limit, upper, REMAINDER);
        }
        // A mean-field posterior is too narrow, and so reveals more.
        let usual = Measurement::exact(half_d * (alpha * phi).ln_1p());
        match case.estimator {
            MeanField => evidence.at_most(what("mi_limit"), usual, limit, 1e-9),
            _ => evidence.equal(what("mi_limit"), usual, limit, 1e-9),
        }
    }
    evidence.faults()
}

#[test]
fn regular_posteriors_reach_their_limits() {
    assert_none(check(&Subject::all()));
}

#[test]
fn one_observations_information_reaches_its_limit_without_cancellation() {
    let (n, mut compared) = (1_000_000_000, 0);
    for case in Subject::all().iter().flat_map(Subject::examples) {
        let point = case.at(n).evaluate(0, 1);
        let Some(mi_one) = finite(&point, MiOne) else {
            continue;
        };
        let gain = case.get("alpha") * case.setting("dispersion").unwrap_or(1.0);
        let share = match case.estimator {
            Tempered => gain / (1.0 + gain),
            Mle | mib_tui::Estimator::PosteriorMean => 1.0,
            _ => continue,
        };
        let limit = 0.5 * finite(&point, RateDN).unwrap() * share;
        assert!(
            (mi_one / limit - 1.0).abs() < 1e-6,
            "{case}: {mi_one} ≠ {limit}"
        );
        compared += 1;
    }
    assert!(compared > 30);
}
