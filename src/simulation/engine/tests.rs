use super::*;
use crate::models::MODELS;
use crate::theory::Simulated;

/// A scenario of `model` with these `key=value` settings, separated by spaces.
fn scenario(model: &str, settings: &str) -> Scenario {
    let mut scenario = Scenario::new(*MODELS.iter().find(|m| m.name() == model).unwrap());
    for (key, text) in settings
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
    {
        scenario.assign(key, text).unwrap();
    }
    scenario
}

fn loss(model: &str, settings: &str, n: u64) -> Simulated {
    let scenario = scenario(model, settings);
    scenario
        .evaluate(n)
        .unwrap()
        .simulated(scenario.loss)
        .unwrap()
}

#[test]
fn an_ordinary_loss_stops_soon_after_its_precision() {
    let found = loss("gaussian", "precision=0.002", 100);
    assert!(
        (0.0015..=0.002).contains(&(found.se / found.value)),
        "{found:?}"
    );
    assert_eq!(found.caveat, None);
}

#[test]
fn equal_replicates_stop_by_the_rule_of_three_and_say_so() {
    let found = loss("gaussian", "estimator=net-mle precision=1e-4", 1_000_000);
    assert!((30_000..45_000).contains(&found.replicates), "{found:?}");
    assert!(found.se == 0.0 && found.caveat.unwrap().contains("equal"));
    let none = loss(
        "logistic",
        "estimator=mle loss=separated_share d=1 precision=0.01",
        1000,
    );
    assert!(
        none.value == 0.0 && (300..450).contains(&none.replicates),
        "{none:?}"
    );
    assert!(none.caveat.is_some());
}

#[test]
fn replicates_that_differ_only_by_rounding_count_as_equal() {
    let point = scenario("finite", "predictors=5 reps=2000")
        .evaluate(739_319_547)
        .unwrap();
    let found = point.simulated(Quantity::Mi).unwrap();
    assert!(
        found.se > 0.0 && found.caveat.unwrap().contains("equal"),
        "{found:?}"
    );
}

#[test]
fn a_loss_lost_in_its_noise_stops_long_before_the_cap() {
    let found = loss("finite", "predictors=2 spread=0.4 precision=0.02", 1000);
    assert!(found.value.abs() < 4.0 * found.se, "{found:?}");
    assert!((62_000..250_000).contains(&found.replicates), "{found:?}");
}

#[test]
fn an_infinite_variance_claims_no_precision() {
    let found = loss("exponential", "estimator=mle loss=kl precision=0.01", 2);
    assert!(
        found.se.is_infinite() && (64..=96).contains(&(found.replicates / 1024)),
        "{found:?}"
    );
}

#[test]
fn an_average_over_few_unseparated_samples_is_not_trusted() {
    let mut singles = 0;
    for seed in 0..12 {
        let settings = format!("estimator=mle d=4 theta0=0 reps=32 seed={seed}");
        let point = scenario("logistic", &settings).evaluate(5).unwrap();
        let Some(found) = point.simulated(Quantity::KlUnseparated) else {
            continue;
        };
        let is_single = point.simulated(Quantity::SeparatedShare).unwrap().value > 30.5 / 32.0;
        assert_eq!(
            (found.caveat.is_some(), found.se.is_infinite()),
            (true, is_single)
        );
        singles += usize::from(is_single);
    }
    assert!(singles > 0);
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    for (model, effort) in [("gaussian", "precision=5e-4"), ("histogram", "reps=1001")] {
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| loss(model, &format!("seed=42 {effort}"), 100))
        });
        assert!(one == two && two == seven, "{one:?} {two:?} {seven:?}");
    }
}

/// Without cancellation each of these would run for days.
#[test]
fn a_cancelled_study_returns_without_replicates() {
    let cancel = Cancel::default();
    cancel.raise();
    for model in MODELS {
        for scenario in scenario(model.name(), "reps=1e12").with_each_estimator() {
            let analysis = scenario.analysis().unwrap();
            let study = Study::new(&scenario, &analysis, &cancel);
            let mut simulation = study.simulation(study.exact(100));
            simulation.step();
            assert_eq!(
                simulation.point.replicates() + study.point(100, |_| {}).replicates(),
                0
            );
        }
    }
}
