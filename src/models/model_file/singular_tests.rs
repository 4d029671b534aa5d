//! Models whose K vanishes on more than a point, or more flatly than a parabola.

use super::tests::{assert_agrees, point, scenario};
use crate::contract::Quantity::{self, *};
use crate::contract::Value;
use crate::numerics::assert_close;
use crate::numerics::random::Streams;
use crate::simulation::Study;
use crate::theory::Verdict;
use rand::RngExt;
use std::f64::consts::TAU;

const LOWER_BOUNDS: [(Quantity, Quantity); 3] = [
    (LowerBoundRenyi, Renyi),
    (LowerBoundKl, Kl),
    (LowerBoundSqError, SqError),
];

/// The free energy is simulated here, so it has no steps.
fn compare_with_the_reference(example: &str) -> usize {
    let rows = include_str!("../../../tests/reference/limits.csv").lines();
    let rows = rows.map(|row| Vec::from_iter(row.split(',')));
    let rows = Vec::from_iter(rows.filter(|row| row[0] == example && row[4] != "free_energy_step"));
    for group in rows.chunk_by(|a, b| a[..4] == b[..4]) {
        let n: u64 = group[0][3].parse().unwrap();
        let replicates = if n > 10_000 { 48 } else { 800 };
        let point = point(example, &format!("{} reps={replicates}", group[0][2]), n);
        for row in group {
            let (quantity, expected) = (row[4].parse().unwrap(), row[5].parse().unwrap());
            match point.exact(quantity) {
                Some(Value::Finite(value)) => assert_close(value, expected, 1e-5),
                _ => {
                    assert_agrees(&point, quantity, expected, 0.0);
                    // An infinite standard error would agree with anything.
                    let found = point.simulated(quantity).unwrap();
                    assert!(found.se < 0.3 * expected, "{row:?} {found:?}");
                }
            }
        }
        assert_eq!(point.unconverged(), 0);
    }
    rows.len()
}

#[test]
fn square_matches_the_reference_values() {
    assert_eq!(compare_with_the_reference("square"), 20);
}

#[test]
fn product_matches_the_reference_values() {
    assert_eq!(compare_with_the_reference("product"), 22);
}

/// With y ~ normal(f(θ), 1), exp(−ψ(t)) tends to √(2π/t) × the prior density of f at its true value.
#[test]
fn the_prior_mass_is_right_along_a_ring_a_hyperbola_and_a_line() {
    let cases = [
        // a² + b² is exponential with the mean 2.
        ("0.6", "0.8", "a^2 + b^2", 0.5 * (-0.5_f64).exp()),
        // a·b has the density K₀(|x|)/π.
        ("2", "0.5", "a * b", 0.421_024_438_2 * 2.0 / TAU),
        ("0.3", "-0.3", "a + b", (2.0 * TAU).sqrt().recip()),
        ("0", "1", "a", TAU.sqrt().recip()),
    ];
    for (a, b, mean, density) in cases {
        let text = format!(
            "param a ~ normal(0, 1) = {a}; param b ~ normal(0, 1) = {b}; model y ~ normal({mean}, 1)"
        );
        let analysis = scenario(&text, "").analysis().unwrap();
        assert!(analysis.premises.facts.is_singular, "{mean}");
        let mass = analysis.experiment.prior_mass().expect(mean);
        for t in [1e6, 1e9] {
            assert_close(mass.psi(t), -(density * (TAU / t).sqrt()).ln(), 1e-5);
            assert_close(mass.local_dimension(t), 0.5, 1e-3);
        }
    }
}

#[test]
fn a_moving_support_has_its_bounds_unless_psi_is_infinite() {
    // The prior is Pareto's law with the index 2, from 0.5.
    let twin =
        "param top ~ log_density(log(0.5) - 3 * log(top)) in 0.5.. = 1; model y ~ uniform(0, top)";
    let settings = "theta0=1 prior_a=2 prior_b=0.5 reps=0";
    for n in [3, 100_000] {
        let (built_in, typed) = (point("uniform", settings, n), point(twin, "reps=0", n));
        for bound in [
            BoundOracle,
            BoundLocalised,
            LowerBoundRenyi,
            LowerBoundSqError,
        ] {
            let [found, expected] = [&typed, &built_in].map(|point| point.reading(bound).unwrap());
            assert_close(found.value, expected.value, 1e-4);
        }
    }
    let sliding = "param a ~ normal(0, 1) = 0.2; model y ~ uniform(a, a + 1)";
    let analysis = scenario(sliding, "").analysis().unwrap();
    assert!(analysis.experiment.prior_mass().is_none());
}

/// Set `BATTERY_DRAWS` to try more settings than the usual few.
#[test]
fn lower_bounds_stay_below_their_losses_at_random_settings() {
    let draws = std::env::var("BATTERY_DRAWS").map_or(2, |text| text.parse().unwrap());
    let random = &mut Streams::new(1, 1, 0).data;
    let models: [(&str, &[&str]); 5] = [
        ("square", &["a"]),
        ("product", &["a", "b"]),
        ("mirror", &["m"]),
        ("cauchy", &["mu"]),
        ("normal", &["mu"]),
    ];
    for (example, names) in (0..draws).flat_map(|_| models) {
        let mut settings = format!("reps=64 alpha={:.2}", random.random_range(0.05..0.95));
        for name in names {
            let scale = [0.0, 0.03, 2.0][random.random_range(0..3)];
            settings += &format!(" {name}={:.3}", scale * random.random_range(-1.0..1.0));
        }
        let n = 300_f64.powf(random.random()) as u64;
        let scenario = scenario(example, &settings);
        let (analysis, cancel) = (scenario.analysis().unwrap(), Default::default());
        let wanted = LOWER_BOUNDS.map(<[Quantity; 2]>::from).concat();
        let point =
            (Study::new(&scenario, &analysis, &cancel).only(Some(&wanted))).point(n, |_| {});
        let case = format!("{example} {settings} n={n}");
        for (bound, loss) in LOWER_BOUNDS {
            let (bound, loss) = (
                point.reading(bound).expect(&case),
                point.simulated(loss).unwrap(),
            );
            assert!(
                0.0 < bound.value && bound.value < loss.value + 3.0 * loss.se,
                "{case}"
            );
        }
        let is_violated =
            |finding: &crate::Finding| finding.is_theorem && finding.verdict == Verdict::Violated;
        assert!(!point.audit().iter().any(is_violated), "{case}");
    }
}
