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
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in csv::Reader::from_reader(&include_bytes!("reference/values.csv")[..]).deserialize() {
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
    assert_eq!(groups.len(), 22);
    for (key, rows) in groups {
        let point = scenario(&key.0, &key.1, &key.2).evaluate(key.3).unwrap();
        for (name, expected) in rows {
            let quantity: Quantity = name.parse().unwrap();
            match point.exact(quantity) {
                Some(Value::Finite(value)) => {
                    assert!(
                        (value / expected - 1.0).abs() < 1e-6,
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
