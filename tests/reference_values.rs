//! Exact values against a table computed independently with NumPy and SciPy.

use mib_tui::{MODELS, Quantity, Scenario, Value};
use std::collections::BTreeMap;

fn scenario(model: &str, estimator: &str, settings: &str) -> Scenario {
    let model = *MODELS.iter().find(|m| m.name() == model).expect(model);
    let mut scenario = Scenario::new(model);
    scenario
        .set_estimator(
            *model
                .estimators()
                .iter()
                .find(|e| e.name() == estimator)
                .unwrap(),
        )
        .unwrap();
    for (name, value) in settings
        .split(' ')
        .map(|pair| pair.split_once('=').unwrap())
    {
        scenario.set(name, value).unwrap();
    }
    scenario.set_replicates(4000).unwrap();
    scenario
}

#[test]
fn exact_and_simulated_values_match_the_reference_table() {
    assert_eq!(compare_with(include_bytes!("reference/values.csv")), 22);
}

#[test]
fn so_do_those_of_wrong_models_and_of_one_observation() {
    assert_eq!(compare_with(include_bytes!("reference/beyond.csv")), 22);
}

#[test]
fn so_do_the_lower_bounds_the_steps_and_the_learning_coefficients() {
    let rows = include_str!("reference/limits.csv").lines();
    let is_built_in = |row: &&str| !row.starts_with("square") && !row.starts_with("product");
    let table = Vec::from_iter(rows.filter(is_built_in)).join("\n");
    assert_eq!(compare_with(table.as_bytes()), 8);
}

/// Returns the number of points compared.
fn compare_with(table: &[u8]) -> usize {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in csv::Reader::from_reader(table).deserialize() {
        let (model, estimator, settings, n, quantity, value): (
            String,
            String,
            String,
            u64,
            String,
            f64,
        ) = row.unwrap();
        groups
            .entry((model, estimator, settings, n))
            .or_default()
            .push((quantity, value));
    }
    let points = groups.len();
    for (key, rows) in groups {
        let point = scenario(&key.0, &key.1, &key.2).evaluate(key.3).unwrap();
        for (name, expected) in rows {
            let quantity: Quantity = name.parse().unwrap();
            match point.exact(quantity) {
                Some(Value::Finite(value)) => {
                    // The table gives a step to five or six digits.
                    let digits = if quantity == Quantity::FreeEnergyStep {
                        1e-5
                    } else {
                        1e-6
                    };
                    assert!(
                        (value / expected - 1.0).abs() < digits,
                        "{key:?} {name}: {value} ≠ {expected}"
                    );
                }
                Some(Value::Infinite(_)) => assert_eq!(expected, f64::INFINITY, "{key:?} {name}"),
                other => panic!("{key:?} {name}: {other:?}"),
            }
            if let Some(simulated) = point.simulated(quantity) {
                // 4.5 standard errors: about 200 comparisons fail together once in 700 seeds.
                let allowed = 4.5 * simulated.se + 1e-6 * expected.abs();
                assert!(
                    (simulated.value - expected).abs() <= allowed,
                    "{key:?} {name}: {simulated:?}"
                );
            }
        }
    }
    points
}

fn exact(settings: &str, n: u64, quantity: Quantity) -> f64 {
    match scenario("gaussian", "tempered", settings)
        .evaluate(n)
        .unwrap()
        .exact(quantity)
    {
        Some(Value::Finite(value)) => value,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_default_bounds_exceed_the_risk_by_the_known_factors() {
    let ratio = |bound| exact("d=5", 1000, bound) / exact("d=5", 1000, Quantity::Renyi);
    assert_eq!(
        format!(
            "{:.2} {:.2}",
            ratio(Quantity::BoundMi),
            ratio(Quantity::BoundPacBayes)
        ),
        "1.21 8.97"
    );
}

#[test]
fn the_bounds_are_tight_under_a_narrow_prior_at_the_truth() {
    let expected = [
        (Quantity::Renyi, 2.49375e-5),
        (Quantity::BoundMi, 2.496849e-5),
        (Quantity::BoundPacBayes, 2.499979e-5),
    ];
    for (quantity, value) in expected {
        assert!((exact("d=1 theta0=0 prior_var=1e-4", 100, quantity) / value - 1.0).abs() < 2e-6);
    }
}

#[test]
fn the_posterior_mean_has_a_finite_bound_though_its_information_is_infinite() {
    let point = scenario("gaussian", "posterior-mean", "d=5")
        .evaluate(1000)
        .unwrap();
    assert!(matches!(
        point.exact(Quantity::Mi),
        Some(Value::Infinite(_))
    ));
    for (quantity, expected) in [
        (Quantity::SqError, 0.00499998008),
        (Quantity::Llr, -0.00249002992),
        (Quantity::BoundIndividual, 0.00251247175),
    ] {
        assert!(
            matches!(point.exact(quantity), Some(Value::Finite(x)) if (x / expected - 1.0).abs() < 1e-8)
        );
    }
}

/// The quantiles are those of a scaled noncentral χ².
#[test]
fn single_datasets_of_the_default_model_have_their_known_law() {
    use Quantity::{ExceedanceMi, LossQ05, LossQ50, LossQ95};
    let mut scenario = scenario("gaussian", "tempered", "d=5");
    scenario.set_replicates(50_000).unwrap();
    let [few, many] = [10, 1000].map(|n| scenario.evaluate(n).unwrap());
    for (point, quantity, expected) in [
        (&few, LossQ05, 0.303861),
        (&few, LossQ50, 1.15075),
        (&few, LossQ95, 2.91154),
        (&many, LossQ05, 0.00343185),
        (&many, LossQ50, 0.0130370),
        (&many, LossQ95, 0.0331672),
        (&many, ExceedanceMi, 0.230),
    ] {
        let found = point.simulated(quantity).unwrap();
        assert!(
            (found.value - expected).abs() < 4.0 * found.se && found.se < 0.02 * expected,
            "{quantity:?}: {found:?}"
        );
    }
}

/// SciPy's adaptive quadrature of E KL(θ̂ given X₁ ‖ θ̂), with atoms at the ends and the cells; for
/// the posterior, the trapezoid rule in the logarithms of θ, X₁ and the other waits.
#[test]
fn one_observations_information_is_right_with_atoms_and_few_waits() {
    for (model, estimator, settings, n, expected) in [
        ("exponential", "mle", "lower=1 upper=2", 2, 0.359425126),
        ("exponential", "mle", "lower=1 upper=2", 9, 0.0579351604),
        ("exponential", "mle", "lower=1 upper=2", 30, 0.0170713206),
        ("exponential", "tempered", "d=1", 2, 0.0414337769),
        ("exponential", "tempered", "d=1", 9, 0.0161856616),
        ("exponential", "tempered", "d=1", 30, 0.00538891619),
        ("gaussian", "mle", "d=1 radius=1.2", 3, 0.177761398),
        ("gaussian", "net-mle", "d=1 cells=4", 3, 0.117159702),
        ("bernoulli", "mle", "lower=0.2 upper=0.5", 20, 0.0241082509),
    ] {
        let found = scenario(model, estimator, settings)
            .evaluate(n)
            .unwrap()
            .exact(Quantity::MiOne);
        assert!(
            matches!(found, Some(Value::Finite(x)) if (x / expected - 1.0).abs() < 1e-6),
            "{model} {estimator} {n}: {found:?}"
        );
    }
}
