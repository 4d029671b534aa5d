use super::*;
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;

fn scenario(model: &str, settings: &str) -> Scenario {
    let mut scenario = Scenario::of(Catalogue::default().find(model).unwrap());
    for (key, value) in settings
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
    {
        scenario.assign(key, value).unwrap();
    }
    scenario
}

fn animation_from(scenario: &Scenario, from: u64) -> Animation {
    let (analysis, never) = (scenario.analysis().unwrap(), Cancel::default());
    let animation = Mutex::new(Animation::default());
    Study::new(scenario, &analysis, &never)
        .animate(from, &|footage| animation.lock().unwrap().insert(footage));
    animation.into_inner().unwrap()
}

fn moment_of(density: &[(f64, f64)], power: i32) -> f64 {
    let term = |(x, height): (f64, f64)| x.powi(power) * height;
    let strips = density.windows(2);
    strips
        .map(|pair| 0.5 * (pair[1].0 - pair[0].0) * (term(pair[0]) + term(pair[1])))
        .sum()
}

/// Up to `NEWEST` rows, the observations on show are the whole first dataset.
#[test]
fn a_posterior_is_that_of_the_observations_on_show() {
    type Mean = fn(&[f64]) -> f64;
    let mean: [(&str, Mean); 5] = [
        ("gaussian", |x| {
            0.5 * x.iter().sum::<f64>() / (1.0 + 0.5 * x.len() as f64)
        }),
        ("bernoulli", |x| {
            (1.0 + 0.5 * x.iter().sum::<f64>()) / (2.0 + 0.5 * x.len() as f64)
        }),
        ("poisson", |x| {
            (1.0 + 0.5 * x.iter().sum::<f64>()) / (1.0 + 0.5 * x.len() as f64)
        }),
        ("exponential", |x| {
            (2.0 + 0.5 * x.len() as f64) / (1.0 + 0.5 * x.iter().sum::<f64>())
        }),
        ("categorical", |x| {
            let firsts = x.iter().filter(|&&class| class == 1.0).count() as f64;
            (1.0 + 0.5 * firsts) / (5.0 + 0.5 * x.len() as f64)
        }),
    ];
    for (model, mean) in mean {
        let animation = animation_from(&scenario(model, "n=1..20"), 1);
        let rows = &animation.moments[&20].newest;
        for (&n, moment) in animation.moments.range(5..) {
            assert_eq!(moment.newest, rows[..n as usize], "{model}");
            let density = &moment.posteriors[0].density;
            let drawn = moment_of(density, 1) / moment_of(density, 0);
            crate::numerics::assert_close(drawn, mean(&moment.newest), 0.01);
        }
    }
}

/// Many datasets, grown in uneven steps, have the loss that the model gives for one draw of n rows.
#[test]
fn grown_datasets_have_the_models_own_loss_and_whole_densities() {
    let cases = [
        ("gaussian", "d=1"),
        ("gaussian", "d=2"),
        ("gaussian", "d=3 theta0=4"),
        ("gaussian", "d=40 dispersion=3 theta0=-2"),
        ("correlated", "estimator=mean-field"),
        ("sequence", "d=20"),
        ("linear", ""),
        ("bernoulli", "d=3 lower=0.2"),
        ("poisson", "dispersion=3"),
        ("exponential", "d=2"),
        ("categorical", "skew=1"),
        ("uniform", ""),
        ("finite", "spread=0.2"),
        ("histogram", "estimator=gibbs"),
        ("logistic", "d=2"),
        ("normal", ""),
        ("counts", ""),
    ];
    for (model, settings) in cases {
        let scenario = scenario(model, &format!("reps=400 {settings}"));
        let (analysis, never) = (scenario.analysis().unwrap(), Cancel::default());
        let study = Study::new(&scenario, &analysis, &never);
        let growth = study.growth().unwrap();
        let count = if scenario.model.batch_size() < 64 {
            150
        } else {
            3000
        };
        let empty = Datasets {
            study,
            growth,
            n: 0,
            summaries: vec![Vec::new(); count],
            newest: Vec::new(),
        };
        let moment = empty.after(&[1, 2, 7, 8, 40]).moment(None).unwrap();
        let mean = moment.mean_loss();
        let squares: f64 = moment
            .posteriors
            .iter()
            .map(|own| (own.loss - mean).powi(2))
            .sum();
        let watched = growth.watched();
        let expected = study
            .only(Some(&[watched.loss]))
            .cheapest_point(40)
            .reading(watched.loss)
            .unwrap();
        let se = (squares.sqrt() / count as f64).hypot(expected.se.unwrap_or(0.0));
        assert!(
            (mean - expected.value).abs() < 4.0 * se,
            "{model} {settings}: {mean} ± {se}, {expected:?}"
        );
        for posterior in moment.posteriors.iter().filter(|_| !watched.is_discrete) {
            let mass = moment_of(&posterior.density, 0);
            assert!((0.93..1.03).contains(&mass), "{model} {settings}: {mass}");
        }
    }
}

#[test]
fn a_start_in_the_middle_and_a_longer_range_change_no_dataset() {
    let short = animation_from(&scenario("gaussian", "n=10..1000"), 1);
    assert_eq!(
        short.moments,
        animation_from(&scenario("gaussian", "n=10..1000"), 300).moments
    );
    let long = animation_from(&scenario("gaussian", "n=10..1e9"), 1);
    assert_eq!(
        short.moments[&1000].posteriors,
        long.moments[&1000].posteriors
    );
    let tempered = animation_from(&scenario("gaussian", "n=10..1000 alpha=0.9"), 1);
    assert_eq!(short.moments[&1000].newest, tempered.moments[&1000].newest);
    assert_ne!(
        short.moments[&1000].posteriors,
        tempered.moments[&1000].posteriors
    );
}

#[test]
fn the_zoom_follows_the_models_own_rate() {
    for (model, exponent) in [("gaussian", 0.5), ("uniform", 1.0), ("sequence", 0.5)] {
        let animation = animation_from(&scenario(model, ""), 1);
        let zoom = animation.framing.unwrap().zoom.unwrap();
        assert_eq!(zoom.exponent, exponent);
        let zoomed = |n| zoom.factor(n) * animation.moments[&n].spread_about(zoom.centre);
        assert!(
            (0.5..2.0).contains(&(zoomed(1000) / zoomed(100_000))),
            "{model}"
        );
    }
}
