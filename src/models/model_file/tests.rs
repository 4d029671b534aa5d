use super::model::FileModel;
use crate::contract::{Estimator, ModelRef, Quantity, Value};
use crate::models::Catalogue;
use crate::numerics::assert_close;
use crate::simulation::{Scenario, Sweep};
use crate::theory::Point;
use Quantity::*;
use std::path::Path;

/// An example or a built-in model by name, or a file whose lines are separated by semicolons.
fn model(text: &str) -> ModelRef {
    match text.contains('~') {
        true => {
            FileModel::of_text(Path::new("test.model"), &text.replace("; ", "\n"), None).unwrap()
        }
        false => Catalogue::default().find(text).unwrap(),
    }
}

pub(super) fn scenario(text: &str, pairs: &str) -> Scenario {
    let mut scenario = Scenario::of(model(text));
    for (key, value) in pairs
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
    {
        scenario.assign(key, value).unwrap();
    }
    scenario
}

#[track_caller]
pub(super) fn point(text: &str, pairs: &str, n: u64) -> Point {
    let (scenario, cancel) = (
        scenario(text, &format!("{pairs} n={n}")),
        Default::default(),
    );
    let analysis = scenario.analysis().unwrap();
    crate::simulation::Study::new(&scenario, &analysis, &cancel)
        .also(&[Coverage])
        .point(n, |_| {})
}

fn exact(point: &Point, quantity: Quantity) -> f64 {
    point
        .exact(quantity)
        .and_then(Value::finite)
        .unwrap_or_else(|| panic!("no exact {quantity:?}"))
}

#[track_caller]
pub(super) fn assert_agrees(point: &Point, quantity: Quantity, expected: f64, its_se: f64) {
    let found = point
        .simulated(quantity)
        .unwrap_or_else(|| panic!("no {quantity:?}"));
    assert!(
        (found.value - expected).abs() < 4.0 * found.se.hypot(its_se),
        "{quantity:?} {found:?} {expected}"
    );
}

#[test]
fn the_examples_match_the_reference_values() {
    let rows = include_str!("../../../tests/reference/typed.csv")
        .lines()
        .skip(1);
    let rows: Vec<Vec<&str>> = rows.map(|row| row.split(',').collect()).collect();
    for group in rows.chunk_by(|a, b| a[..3] == b[..3]) {
        let [file, settings, n, ..] = group[0][..] else {
            panic!("a row has six cells")
        };
        let point = point(
            file.trim_end_matches(".model"),
            &format!("{settings} reps=3000"),
            n.parse().unwrap(),
        );
        for row in group {
            assert_agrees(
                &point,
                row[3].parse().unwrap(),
                row[4].parse().unwrap(),
                row[5].parse().unwrap(),
            );
        }
        assert_eq!(point.unconverged(), 0, "{file}");
    }
}

/// Each built-in model that the language can express, with its settings and its typed twin. Under
/// the vague gamma prior, a sample of zeros carries much of the KL, so it must be common or never occur.
const TWINS: [(&str, &str, &str); 6] = [
    (
        "gaussian",
        "d=1 prior_var=4 noise_var=9 theta0=2",
        "param m ~ normal(0, 2) = 2; model y ~ normal(m, 3)",
    ),
    (
        "bernoulli",
        "prior_a=0.5 prior_b=2 theta0=0.3",
        "param p ~ beta(0.5, 2) = 0.3; model y ~ bernoulli(p)",
    ),
    (
        "poisson",
        "prior_a=2 prior_b=1 theta0=3 lower=1 upper=4",
        "param r ~ gamma(2, 1) in 1..4 = 3; model y ~ poisson(r)",
    ),
    (
        "poisson",
        "prior_a=0.001 prior_b=0.001 theta0=0.3",
        "param r ~ gamma(0.001, 0.001) = 0.3; model y ~ poisson(r)",
    ),
    (
        "exponential",
        "prior_a=2 prior_b=1 theta0=3",
        "param r ~ gamma(2, 1) = 3; model y ~ log_density(log(r) - r * y) in 0..",
    ),
    (
        "uniform",
        "prior_a=3 prior_b=0.5 theta0=1",
        "param t ~ log_density(log(3 / 8) - 4 * log(t)) in 0.5.. = 1; model y ~ uniform(0, t)",
    ),
];

#[test]
fn typed_twins_match_the_exact_values_of_built_in_models() {
    for (name, settings, twin) in TWINS {
        for (n, shared) in [(5, "alpha=0.8"), (100, "alpha=0.3 order=0.6")] {
            let built_in = point(name, &format!("{settings} {shared} reps=0"), n);
            let typed = point(twin, &format!("{shared} reps=1000"), n);
            for quantity in [SqError, Kl, Renyi, Hellinger2, Llr, KlPrior, Mi] {
                match built_in.exact(quantity) {
                    Some(Value::Finite(value)) => assert_agrees(&typed, quantity, value, 0.0),
                    other => assert!(
                        other.is_some_and(Value::is_infinite)
                            && typed.exact(quantity).is_some_and(Value::is_infinite)
                    ),
                }
            }
            assert_eq!(typed.unconverged(), 0, "{twin}");
        }
    }
}

#[test]
fn the_prior_mass_matches_closed_forms() {
    for (name, settings, twin) in [TWINS[0], TWINS[1], TWINS[2]] {
        for n in [3, 1_000_000] {
            let (built_in, typed) = (
                point(name, &format!("{settings} reps=0"), n),
                point(twin, "reps=0", n),
            );
            for quantity in [
                BoundOracle,
                BoundLocalised,
                DPrior,
                PriorDimension,
                LowerBoundRenyi,
                LowerBoundKl,
                LowerBoundSqError,
            ] {
                assert_close(exact(&typed, quantity), exact(&built_in, quantity), 1e-5);
            }
        }
    }
    // For large t, exp(−ψ) is Σ π·(2π/t)^(d/2)/√det J over the zeros of K.
    let tau = std::f64::consts::TAU;
    let density = |x: f64, sd: f64| crate::numerics::special::normal_density(x, 0.0, sd * sd);
    let folded = "param m ~ normal(0, 2) = 1.5; model y ~ normal(m^2, 1)";
    let cases = [
        (
            "normal",
            density(1.0, 2.0) * density(1.5_f64.ln(), 0.5) * tau / 1e9 * 1.5 / 2_f64.sqrt(),
        ),
        (folded, 2.0 * density(1.5, 2.0) * (tau / 1e9).sqrt() / 3.0),
    ];
    for (text, mass) in cases {
        let analysis = scenario(text, "").analysis().unwrap();
        assert_close(
            analysis.experiment.prior_mass().unwrap().psi(1e9),
            -mass.ln(),
            1e-6,
        );
    }
}

#[test]
fn the_other_estimators_match_their_built_in_twins() {
    let cases = [
        (0, "mean-field"),
        (0, "full-rank"),
        (0, "posterior-mean"),
        (4, "mle"),
        (4, "posterior-mean"),
        (5, "mle"),
    ];
    for (twin, estimator) in cases {
        let (name, settings, twin) = TWINS[twin];
        let own = if matches!(estimator, "mean-field" | "full-rank") {
            "tempered"
        } else {
            estimator
        };
        let built_in = point(name, &format!("{settings} estimator={own} reps=0"), 20);
        let typed = point(twin, &format!("estimator={estimator} reps=600"), 20);
        for quantity in [SqError, Renyi, Llr, Mi] {
            match built_in.exact(quantity).unwrap() {
                Value::Finite(value) => assert_agrees(&typed, quantity, value, 0.0),
                _ => assert!(typed.exact(quantity).unwrap().is_infinite()),
            }
        }
        assert_eq!(typed.unconverged(), 0, "{twin} {estimator}");
    }
}

#[test]
fn both_mirrored_modes_are_found_by_every_estimator() {
    for estimator in ["tempered", "full-rank", "mle"] {
        let point = point("mirror", &format!("estimator={estimator} reps=200"), 600);
        assert_agrees(&point, SqError, 4.5, 0.01);
        assert!(
            point.premises.facts.unidentified.is_some()
                && point.simulated(Renyi).unwrap().value < 2e-3
        );
    }
    assert!(
        point("normal", "reps=0", 10)
            .premises
            .facts
            .unidentified
            .is_none()
    );
}

/// With one observation of a wave, the posterior has a narrow mode wherever the wave passes it.
#[test]
fn modes_that_only_one_dataset_has_are_found() {
    let text = "param w ~ uniform(0, 30) = 3; input x ~ uniform(0.9, 1); model y ~ normal(sin(w * x), 0.1)";
    let point = point(text, "alpha=1 reps=100", 1);
    assert!(point.simulated(SqError).unwrap().value > 150.0 && point.unconverged() == 0);
}

#[test]
fn a_regression_reaches_the_regular_limits() {
    for estimator in ["tempered", "mean-field", "full-rank"] {
        let text = "param b[3] ~ normal(0, 1) = 0.5; input x[3] ~ normal(0, 1); model y ~ normal(dot(b, x), 2)";
        let point = point(text, &format!("estimator={estimator} reps=160"), 1000);
        assert_agrees(&point, Kl, 4.5e-3, 0.0);
        assert_agrees(&point, SqError, 36e-3, 0.0);
        assert_agrees(&point, Llr, 1.5e-3, 0.0);
        let ([lower, upper], limit) = (
            [MiLower, MiUpper].map(|q| point.simulated(q).unwrap()),
            1.5 * 1.5_f64.ln(),
        );
        assert!(lower.value - 4.0 * lower.se < limit && limit < upper.value + 4.0 * upper.se);
        assert!(
            lower.value > 0.5 * limit && upper.value < 1.4 * limit,
            "{lower:?} {upper:?}"
        );
        assert_close(
            point.premises.facts.inverse_fisher_trace.unwrap(),
            12.0,
            0.03,
        );
        assert_eq!(point.unconverged(), 0);
    }
}

/// A parameter that the likelihood does not use adds its prior's error, and makes the method sampling.
#[test]
fn sampling_agrees_with_quadrature_on_two_modes() {
    let mirror = "param m ~ normal(0, 2) = 1.5; param s ~ lognormal(0, 0.3) = 1";
    let law = "model y ~ mixture(0.5, normal(-m, s), normal(m, s))";
    let integrated = point(&format!("{mirror}; {law}"), "reps=200", 20);
    let sampled = point(
        &format!("{mirror}; param idle ~ normal(0, 1) = 0; {law}"),
        "reps=200",
        20,
    );
    for (quantity, extra) in [
        (SqError, 1.0),
        (Renyi, 0.0),
        (Llr, 0.0),
        (KlPrior, 0.0),
        (FreeEnergy, 0.0),
    ] {
        assert_agrees(
            &sampled,
            quantity,
            integrated.simulated(quantity).unwrap().value + extra,
            0.0,
        );
    }
    let [mi, upper] =
        [(&integrated, Mi), (&sampled, MiUpper)].map(|(point, q)| point.simulated(q).unwrap());
    assert!(
        (mi.value - 4.0 * upper.se..2.0 * mi.value).contains(&upper.value),
        "{mi:?} {upper:?}"
    );
}

#[test]
fn a_typed_truth_matches_the_built_in_dispersion() {
    let typed = point(
        "param m ~ normal(0, 1) = 1; model y ~ normal(m, 1); truth y ~ normal(m, 2)",
        "alpha=1 order=0.2 reps=2000",
        30,
    );
    let built_in = point("gaussian", "d=1 dispersion=4 alpha=1 order=0.2 reps=0", 30);
    for quantity in [
        SqError,
        Kl,
        Renyi,
        ExcessKl,
        ExcessLlr,
        ExcessRenyi,
        Mi,
        Coverage,
    ] {
        assert_agrees(&typed, quantity, exact(&built_in, quantity), 0.0);
    }
    for quantity in [KlFloor, SafeAlpha, MiLimit] {
        assert_close(exact(&typed, quantity), exact(&built_in, quantity), 1e-5);
    }
}

#[test]
fn the_best_parameter_of_a_wrong_model_is_found_past_kinks_and_over_inputs() {
    // The Laplace likelihood picks the median, log 2. There J = 2·density = 1 and V = 1.
    let median = scenario(
        "param m ~ normal(0, 1) = 0; model y ~ laplace(m, 1); truth y ~ exponential(1)",
        "",
    )
    .analysis()
    .unwrap();
    assert_close(
        median
            .experiment
            .pictures()
            .unwrap()
            .section()
            .unwrap()
            .truth,
        2_f64.ln(),
        1e-6,
    );
    assert_close(exact(&median.complete(10), SafeAlpha), 1.0, 1e-3);
    // Noise of sd |x| has V = E x⁴ = 3 and J = 1.
    let text = "param b ~ normal(0, 9) = 1; input x ~ normal(0, 1); model y ~ normal(b * x, 1); truth y ~ normal(b * x, abs(x))";
    let uneven = point(text, "alpha=1 order=0.1 reps=400", 500);
    assert_close(exact(&uneven, SafeAlpha), 1.0 / 3.0, 1e-5);
    assert_agrees(&uneven, ExcessKl, (1.0 + 3.0) / 1000.0, 0.0);
    let heavy = point(
        "param m ~ normal(0, 1) = 0; model y ~ normal(m, 1); truth y ~ student_t(5, m, 1)",
        "reps=0",
        10,
    );
    assert!(matches!(
        heavy.exact(ExcessRenyi),
        Some(Value::NegativeInfinite(_))
    ));
    let endless = scenario(
        "param m ~ normal(0, 1) = 0; model y ~ normal(m, 1); truth y ~ cauchy(m, 1)",
        "",
    );
    assert!(
        endless
            .analysis()
            .err()
            .unwrap()
            .to_string()
            .contains("KL is infinite")
    );
}

#[test]
fn an_edited_model_gives_new_numbers_and_a_new_run_identity() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.model");
    let load = |sd: u32| {
        std::fs::write(
            &path,
            format!("param m ~ normal(0, 1) = 1\nmodel y ~ normal(m, {sd})"),
        )
        .unwrap();
        let mut scenario = Scenario::of(Catalogue::default().find(path.to_str().unwrap()).unwrap());
        scenario.set_replicates(8).unwrap();
        let error = scenario
            .evaluate(10)
            .unwrap()
            .simulated(SqError)
            .unwrap()
            .value;
        (
            Sweep::new(scenario.clone(), &[]).unwrap().identity(),
            error,
            scenario,
        )
    };
    let (first, edited, again) = (load(1), load(2), load(1));
    assert!(first.0 != edited.0 && first.1 != edited.1 && first.2 != edited.2);
    assert_eq!(first, again);
    assert!(std::ptr::eq(
        first.2.model.parameters(),
        edited.2.model.parameters()
    ));
}

#[test]
fn a_files_names_never_take_the_products() {
    let text = "const n = 2; const N = 3; const value = 4; param alpha ~ normal(n, N) = 1; param beta ~ gamma(value, 1) = 2; model y ~ normal(alpha, beta)";
    let mut scenario = scenario(
        text,
        "alpha=0.25 model.alpha=-1 N=5 value=6 model.beta=7 model.n=8",
    );
    let stated = Vec::from_iter(
        scenario
            .stated_values()
            .into_iter()
            .map(|(name, value)| format!("{name}={value}")),
    );
    assert_eq!(
        stated[..6].join(" "),
        "alpha=0.25 model.n=8 N=5 model.value=6 model.alpha=-1 beta=7"
    );
    assert!(scenario.set("n", "9").is_err() && scenario.set("model.order", "0.5").is_err());
    assert_eq!(
        Sweep::new(scenario, &["N=1,2".into(), "n=10".into()])
            .unwrap()
            .points(),
        2
    );
}

#[test]
fn no_number_depends_on_what_else_is_wanted() {
    for (name, estimator) in [
        ("normal", Estimator::Tempered),
        ("counts", Estimator::Tempered),
        ("outliers", Estimator::FullRank),
    ] {
        let (mut scenario, cancel) = (scenario(name, "reps=20"), Default::default());
        scenario.set_estimator(estimator).unwrap();
        let (all, analysis) = (scenario.evaluate(10).unwrap(), scenario.analysis().unwrap());
        assert!(all.simulated(LossQ50).is_some());
        assert_eq!(all.simulated(Exceedance).is_none(), all.premises.is_wrong());
        for quantity in [SqError, Renyi, BoundMi, FreeEnergy] {
            let alone = crate::simulation::Study::new(&scenario, &analysis, &cancel)
                .only(Some(&[quantity]))
                .point(10, |_| {});
            assert_eq!(
                alone.simulated(quantity).unwrap().value,
                all.simulated(quantity).unwrap().value
            );
        }
    }
}

#[test]
fn the_pictures_are_densities_on_the_parameters_own_scale() {
    let texts = [
        "mirror",
        "counts",
        TWINS[1].2,
        "param s ~ gamma(2, 1) = 2; param m ~ normal(0, 1) = 0; model y ~ normal(m, s)",
    ];
    for (text, estimator) in texts
        .into_iter()
        .flat_map(|text| [(text, "tempered"), (text, "full-rank")])
    {
        let analysis = scenario(text, &format!("estimator={estimator}"))
            .analysis()
            .unwrap();
        let pictures = analysis.experiment.pictures().unwrap();
        let marginal = pictures
            .marginal(crate::models::probe::sampling(300), 0.0)
            .unwrap();
        let crate::contract::pictures::Fitted::Law(heights) =
            (marginal.draw)(&mut crate::Streams::new(1, 300, 0))
        else {
            panic!("a posterior is a law");
        };
        let slices = marginal.grid.windows(2).zip(heights.windows(2));
        assert_close(
            slices
                .map(|(x, y)| 0.5 * (x[1] - x[0]) * (y[0] + y[1]))
                .sum(),
            1.0,
            0.01,
        );
        let section = pictures.section().unwrap();
        assert_close(
            (section.at)(section.truth + 1e-3, 0.5).reverse_kl,
            0.5e-6 * section.fisher.unwrap(),
            0.01,
        );
    }
}

#[test]
fn a_loss_that_overflows_is_absent_and_not_lowered() {
    let wild = point(
        "param m ~ lognormal(400, 1) = 1e174; model y ~ normal(log(m), 1)",
        "reps=8",
        1,
    );
    assert!(wild.simulated(SqError).is_none() && wild.simulated(Renyi).is_some());
    assert!(wild.why_missing(SqError).unwrap().contains("overflowed"));
}

#[test]
fn a_saved_scenario_carries_its_model() {
    let folder = tempfile::tempdir().unwrap();
    let (path, saved) = (folder.path().join("mine"), folder.path().join("s.toml"));
    std::fs::write(
        &path,
        "# \"\"\" '''\r\nparam alpha ~ normal(0, 1) = 1\r\nmodel y ~ normal(alpha, 1)",
    )
    .unwrap();
    let mut scenario = Scenario::of(FileModel::read(&path).unwrap());
    scenario.set("model.alpha", "2").unwrap();
    std::fs::write(
        &saved,
        crate::scene::Scene::from(scenario.clone()).to_toml(folder.path()),
    )
    .unwrap();
    let opened = || {
        crate::scene::open(&saved, &Catalogue::default())
            .unwrap()
            .scenario
    };
    assert!(opened().model == scenario.model && opened().model.file().unwrap().notice.is_none());
    std::fs::remove_file(&path).unwrap();
    assert!(opened().model == scenario.model && opened().settings() == scenario.settings());
}
