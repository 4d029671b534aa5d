//! Settings from the whole of each range give a right value, an explained infinity or a refusal.
//!
//! Set `BATTERY_DRAWS` to try more of them than the usual few.

use crate::evidence::assert_none;
use crate::subject::{Subject, finite};
use mib_tui::Quantity::{self, *};
use mib_tui::{Estimator, Generator, Parameter, Point, Value, Verdict};
use rand::{RngExt, SeedableRng};
use std::panic::{AssertUnwindSafe, catch_unwind};

const USUAL_DRAWS: usize = 12;

/// Enough to look for NaN. The audit does not trust so few, and judges the exact values.
const FEW_REPLICATES: u64 = 4;

/// An end of the range, or a value inside it: evenly spread, just below the top, or even in its
/// order of magnitude.
fn draw(low: f64, high: f64, random: &mut Generator) -> f64 {
    let sign = if low < 0.0 && random.random() {
        -1.0
    } else {
        1.0
    };
    let smallest = if low > 0.0 { low } else { 1e-9 * high };
    match random.random_range(0..7) {
        0 => low,
        1 => high,
        2 => random.random_range(low..=high),
        3 => (high - (high - low) * 1e-12f64.powf(random.random())).max(low),
        _ => (sign * smallest * (high / smallest).powf(random.random())).clamp(low, high),
    }
}

/// One of the `examples`, at any n, with about half of its parameters drawn afresh.
fn vary(examples: &[Subject], random: &mut Generator) -> Subject {
    let example = &examples[random.random_range(0..examples.len())];
    let mut case = example.at(draw(1.0, 1e9, random).round() as u64);
    let setting = |parameter: &Parameter| {
        let (name, (low, high)) = (parameter.name(), parameter.range().into_inner());
        let value = if random.random() {
            draw(low, high, random)
        } else {
            example.setting(name)?
        };
        Some(format!(
            "{name}={:?} ",
            if parameter.is_whole() {
                value.round()
            } else {
                value
            }
        ))
    };
    case.settings = example
        .model
        .parameters()
        .iter()
        .filter_map(setting)
        .collect();
    case
}

fn violations(point: &Point) -> Vec<&'static str> {
    let violated = point
        .audit()
        .into_iter()
        .filter(|finding| finding.verdict == Verdict::Violated);
    violated
        .filter(|finding| finding.is_theorem)
        .map(|finding| finding.statement)
        .collect()
}

fn faults_of(point: &Point) -> Vec<String> {
    let mut faults: Vec<_> = violations(point)
        .iter()
        .map(|v| format!("{v} is violated"))
        .collect();
    for &quantity in Quantity::ALL {
        let allowed = match quantity {
            Hellinger2 | Risk | TrainRisk | SeparatedShare | Coverage => 0.0..=1.0 + 1e-12,
            SqError | Kl | Renyi | Mi | KlPrior | MiOne | KlFloor | ExcessKl => 0.0..=f64::MAX,
            LowerBoundRenyi | LowerBoundKl | LowerBoundSqError | PriorDimension => 0.0..=f64::MAX,
            _ => f64::MIN..=f64::MAX,
        };
        let (name, exact) = (quantity.name(), point.exact(quantity));
        let is_sound = match exact {
            Some(Value::Finite(value)) => allowed.contains(&value),
            // This is what a bare NaN or infinity turns into.
            Some(value) if value == Value::from(f64::NAN) => false,
            Some(Value::Infinite(why) | Value::Unknown(why)) => !why.is_empty(),
            _ => true,
        };
        if !is_sound {
            faults.push(format!("exact {name} is {exact:?}"));
        }
        // Only the estimates of information can stray outside the range of what they estimate.
        let is_in_range = |value: f64| match quantity {
            Mi | KlPrior => value.is_finite(),
            _ => allowed.contains(&value),
        };
        let simulated = point.simulated(quantity);
        if let Some(simulated) = simulated.filter(|s| !is_in_range(s.value) || s.se.is_nan()) {
            faults.push(format!("{name} is {simulated:?}"));
        }
    }
    faults
}

/// None if the settings are refused.
fn examine(case: &Subject) -> Option<Vec<String>> {
    let evaluate = || {
        case.try_evaluate(FEW_REPLICATES, 1)
            .map(|point| faults_of(&point))
    };
    let found = catch_unwind(AssertUnwindSafe(evaluate));
    let found = found
        .unwrap_or_else(|_| Ok(vec!["it panics".into()]))
        .ok()?;
    Some(
        found
            .iter()
            .map(|fault| format!("{case}: {fault}"))
            .collect(),
    )
}

pub fn check(subjects: &[Subject]) -> Vec<String> {
    let draws = std::env::var("BATTERY_DRAWS").map_or(USUAL_DRAWS, |text| text.parse().unwrap());
    let mut faults = Vec::new();
    for subject in subjects {
        let name = [subject.model.name(), subject.estimator.name()].concat();
        let mut random = Generator::seed_from_u64(crc32fast::hash(name.as_bytes()).into());
        let examples = subject.examples();
        let outcome = |_| examine(&vary(&examples, &mut random));
        let accepted: Vec<_> = (0..50 * draws).filter_map(outcome).take(draws).collect();
        assert_eq!(accepted.len(), draws, "{subject} refuses nearly everything");
        faults.extend(accepted.concat());
    }
    faults
}

#[test]
fn any_settings_give_sound_values_or_a_refusal() {
    assert_none(check(&Subject::all()));
}

#[test]
fn each_end_of_each_range_gives_sound_values_or_a_refusal() {
    let mut faults = Vec::new();
    for subject in Subject::all() {
        let ends = subject.model.parameters().iter().flat_map(|parameter| {
            let ends: [f64; 2] = parameter.range().into_inner().into();
            ends.map(|end| format!("{}={end:?}", parameter.name()))
        });
        let at_both_sizes = |settings: String| {
            [1, 1_000_000_000].map(|n| Subject {
                settings: settings.clone(),
                ..subject.at(n)
            })
        };
        let cases: Vec<_> = ends.flat_map(at_both_sizes).collect();
        let accepted: Vec<_> = cases.iter().filter_map(examine).collect();
        assert!(
            2 * accepted.len() > cases.len(),
            "{subject} refuses most ends"
        );
        faults.extend(accepted.concat());
    }
    assert_none(faults);
}

#[test]
fn no_simulation_violates_a_theorem() {
    let (mut faults, mut held) = (Vec::new(), 0);
    for example in Subject::all().iter().flat_map(Subject::examples) {
        for case in [1, example.n, 10_000].map(|n| example.at(n)) {
            let point = case.evaluate(400, 1);
            held += point
                .audit()
                .iter()
                .filter(|f| f.verdict == Verdict::Holds)
                .count();
            // An audit allows only for its own comparisons, so a violation must recur.
            let recurs = |v: &&str| violations(&case.evaluate(400, 2)).contains(v);
            let confirmed = violations(&point).into_iter().filter(recurs);
            faults.extend(confirmed.map(|statement| format!("{case}: {statement} is violated")));
        }
    }
    assert!(held > 0, "nothing was compared");
    assert_none(faults);
}

fn subject(model: &str, estimator: Estimator, settings: &str, n: u64) -> Subject {
    let is_it = |one: &Subject| (one.model.name(), one.estimator) == (model, estimator);
    let subject = Subject::all().into_iter().find(is_it).unwrap();
    Subject {
        settings: settings.into(),
        ..subject.at(n)
    }
}

#[test]
fn a_posterior_that_hardly_leaves_its_prior_keeps_its_bounds_in_order() {
    for settings in ["alpha=1e-6 prior_a=1e4", "alpha=1e-6 prior_a=1e4 d=30"] {
        let point = subject("categorical", Estimator::Tempered, settings, 1).evaluate(0, 1);
        assert_none(faults_of(&point));
        let [mi, pac_bayes, localised, oracle] =
            [BoundMi, BoundPacBayes, BoundLocalised, BoundOracle]
                .map(|q| finite(&point, q).unwrap());
        assert!(mi <= localised * (1.0 + 1e-9) && pac_bayes <= oracle * (1.0 + 1e-9));
    }
}

#[test]
fn a_rare_sample_that_was_never_met_is_noted() {
    for (model, estimator, settings, quantity) in [
        ("finite", Estimator::Gibbs, "inverse_temp=50", GenGap),
        ("finite", Estimator::Gibbs, "inverse_temp=50", TrainRisk),
        ("finite", Estimator::Gibbs, "inverse_temp=20", TrainRisk),
        ("gaussian", Estimator::NetMle, "noise_var=1e9", Mi),
    ] {
        let point = subject(model, estimator, settings, 1).evaluate(1024, 1);
        let caveat = point.simulated(quantity).unwrap().caveat;
        assert!(
            caveat.is_some_and(|why| why.contains("rare sample")),
            "{settings}: {caveat:?}"
        );
    }
}
