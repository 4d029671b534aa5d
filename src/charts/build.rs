//! Which chart is made from what.

use super::builder::ChartBuilder;
use super::panel::Panel;
use super::user_curves::{add_user_curves, at_sizes};
use super::{
    cover, coverage, datasets, divergences, information, localisation, map, plane, posterior,
    profile, rates, regret, table, tightness,
};
use crate::contract::{InputError, Quantity};
use crate::numerics::cancel::Cancel;
use crate::scene::{Chart, Scene, View, ViewSettings};
use crate::simulation::{Curve, Study, Variant};
use std::sync::Mutex;

/// The scene's chart, if it can be read off `curve`. This is instant.
pub fn from_curve(scene: &Scene, curve: &Curve) -> Option<Panel> {
    let first = curve.points().next();
    let mut builder = match scene.chart() {
        Chart::Rates => rates::rates(scene, curve),
        Chart::Information => information::information(scene, curve),
        Chart::Mi => information::information_alone(scene, curve),
        Chart::Regret => regret::regret(scene, curve),
        Chart::Tightness | Chart::Audit => tightness::tightness(scene, curve),
        Chart::Epsilon => cover::best_epsilon(scene, curve),
        Chart::Bound => {
            let obstacle = localisation::obstacle(first?)?;
            let mut builder = tightness::tightness(scene, curve);
            builder.asides.push(obstacle);
            builder
        }
        _ => return None,
    };
    add_user_curves(&mut builder, scene, at_sizes(curve.points()));
    curve
        .at(scene.cursor())
        .inspect(|point| builder.qualify_bounds(point));
    Some(builder.finish(
        scene,
        first.map_or(&[], |point| &point.premises.facts.resolved),
    ))
}

/// The costly quantities that the scene's curve must have too.
pub fn also_needed(scene: &Scene) -> &'static [Quantity] {
    use Quantity::*;
    match scene.chart() {
        Chart::Rates if scene.view.has_quantiles => &[LossQ05, LossQ50, LossQ95],
        Chart::Audit => &[Exceedance],
        _ => &[],
    }
}

/// The nearest chart with something in it, for a view whose first chart is `blank`. It says why.
pub fn stand_in(scene: &Scene, curve: &Curve, blank: &Panel) -> Option<Panel> {
    let view = scene.chart().view();
    let others: &[Chart] = match view {
        _ if scene.chart() != view.charts(&scene.scenario)[0] => &[],
        View::Data => &[],
        View::Bound | View::Map => &[Chart::Tightness, Chart::Rates],
        _ => &[Chart::Rates],
    };
    let panel = |&chart: &Chart| {
        let view = ViewSettings {
            chart,
            ..scene.view.clone()
        };
        from_curve(
            &Scene {
                view,
                ..scene.clone()
            },
            curve,
        )
    };
    let mut panel = others
        .iter()
        .filter_map(panel)
        .find(|panel| !panel.is_blank())?;
    panel.figure.title = format!("Instead: {}", panel.figure.title);
    let why = blank.figure.notes.first();
    if panel.figure.notes.first() != why {
        panel.figure.notes.retain(|note| Some(note) != why);
        panel.figure.notes.splice(..0, why.cloned());
    }
    Some(panel)
}

/// For a chart that needs computing of its own: the scene without the settings that it ignores.
pub fn to_compute(scene: &Scene) -> Option<Scene> {
    let (chart, given) = (scene.chart(), &scene.view);
    let mut view = ViewSettings {
        chart,
        cursor: scene.cursor(),
        hide: given.hide.clone(),
        has_all_curves: given.has_all_curves,
        ..ViewSettings::default()
    };
    match chart {
        Chart::Estimators => view.times_n = given.times_n,
        Chart::Bound | Chart::Beta => view.beta = given.beta,
        Chart::Posterior => (view.beta, view.datasets) = (given.beta, given.datasets),
        Chart::Plane => view.datasets = given.datasets,
        Chart::Ellipses | Chart::Objective => {
            (view.datasets, view.shift, view.stretch) = (given.datasets, given.shift, given.stretch)
        }
        Chart::Map => {
            view = ViewSettings {
                chart,
                across: given.across,
                bound: given.bound,
                has_all_curves: given.has_all_curves,
                ..ViewSettings::default()
            }
        }
        Chart::Profile => (view.across, view.quantity) = (given.across, given.quantity),
        Chart::Cover
        | Chart::Coverage
        | Chart::Datasets
        | Chart::Divergences
        | Chart::Ratio
        | Chart::Orders => {}
        _ => return None,
    }
    Some(Scene {
        scenario: scene.scenario.clone(),
        view,
    })
}

/// Computes such a chart. `show` gets it whenever it has grown, and last of all when it is whole.
pub fn compute(scene: &Scene, study: &Study, show: &(dyn Fn(Panel) + Sync)) {
    // A chart at one n is that of the numbers which moving settings have there.
    let is_at_cursor = !matches!(
        scene.chart(),
        Chart::Estimators | Chart::Bound | Chart::Map | Chart::Profile
    );
    if is_at_cursor
        && scene.scenario.is_moving()
        && let Ok(scenario) = scene.scenario.at(scene.cursor())
    {
        let fixed = Scene {
            scenario,
            view: scene.view.clone(),
        };
        return compute(
            &fixed,
            &study.narrowed(&fixed.scenario, scene.cursor()),
            show,
        );
    }
    let premises = &study.analysis.at(scene.cursor()).premises;
    let finish = |builder: ChartBuilder| show(builder.finish(scene, &premises.facts.resolved));
    match scene.chart() {
        Chart::Estimators => study.each_estimator(|all| {
            let mut builder = rates::estimators(scene, premises, all);
            let own = all.iter().filter(|one| one.change == premises.estimator);
            add_user_curves(&mut builder, scene, at_sizes(own.flat_map(Variant::points)));
            finish(builder)
        }),
        Chart::Bound => finish(localisation::against_n(scene, study)),
        Chart::Beta => finish(localisation::against_beta(scene, study)),
        Chart::Cover => finish(cover::against_cells(scene, study)),
        Chart::Coverage => coverage::coverage(scene, study, &finish),
        Chart::Datasets => finish(datasets::datasets(scene, study)),
        Chart::Posterior => finish(posterior::pile(scene, study)),
        Chart::Ellipses => finish(posterior::ellipses(scene, study)),
        Chart::Plane => finish(plane::plane(scene, study)),
        Chart::Objective => finish(posterior::objective(scene, study)),
        Chart::Map => map::map(scene, study, show),
        Chart::Profile => profile::profile(scene, study, &finish),
        chart @ (Chart::Divergences | Chart::Ratio | Chart::Orders) => {
            finish(divergences::divergence_chart(chart, study.analysis))
        }
        // These are read off the curve along n, the growing datasets, or the user's table.
        Chart::Rates
        | Chart::Watch
        | Chart::Information
        | Chart::Mi
        | Chart::Regret
        | Chart::Tightness
        | Chart::Audit
        | Chart::Epsilon
        | Chart::Intervals
        | Chart::Choice => {}
    }
}

/// The scene's chart, with every simulation run to its end unless it is cancelled. It tells
/// `progress` the share that is done.
pub fn finished(
    scene: &Scene,
    cancel: &Cancel,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Panel, InputError> {
    if scene.chart() == Chart::Audit {
        return Err(InputError::new(
            "the audit is a table, not a chart: `mib-tui check` writes it",
        ));
    }
    let panel = match scene.chart().view() {
        View::Data => {
            table::from_table(scene, &scene.scenario.study_table(cancel, progress, |_| {}))
        }
        _ => simulated_to_the_end(scene, cancel, progress)?,
    };
    if panel.figure.series.is_empty() && panel.figure.heat.is_none() {
        return Err(InputError::new(format!(
            "there is nothing to draw. {}",
            panel.figure.notes.join(" ")
        )));
    }
    Ok(panel)
}

fn simulated_to_the_end(
    scene: &Scene,
    cancel: &Cancel,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Panel, InputError> {
    let analysis = scene.scenario.analysis()?;
    let study = Study::new(&scene.scenario, &analysis, cancel)
        .also(also_needed(scene))
        .watched_by(progress);
    let outline = Curve::from_iter([study.exact(scene.cursor())]);
    let panel = if from_curve(scene, &outline).is_some() {
        let curve = study.curve();
        let mut panel = from_curve(scene, &curve).unwrap_or_default();
        let target = scene.view.target.filter(|_| scene.chart() == Chart::Rates);
        panel
            .figure
            .notes
            .extend(target.map(|target| study.answer_target(target, &curve)));
        panel
    } else {
        let latest = Mutex::new(Panel::default());
        compute(scene, &study, &|panel| {
            *latest.lock().expect("no holder panics") = panel
        });
        latest.into_inner().expect("no holder panics")
    };
    Ok(panel)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::MODELS;
    use crate::simulation::{Effort, Scenario};

    #[test]
    fn a_chart_of_many_points_tells_its_progress_to_the_end() {
        for chart in [
            Chart::Rates,
            Chart::Estimators,
            Chart::Map,
            Chart::Profile,
            Chart::Coverage,
        ] {
            let mut scene = Scene::from(Scenario::new(MODELS[0]));
            (scene.scenario.effort, scene.view.chart) = (Effort::Replicates(4), chart);
            let shares = Mutex::new(Vec::new());
            finished(&scene, &Cancel::default(), &|share| {
                shares.lock().unwrap().push(share)
            })
            .unwrap();
            let shares = shares.into_inner().unwrap();
            assert!(
                shares.len() > 8 && shares.is_sorted(),
                "{chart:?} {shares:?}"
            );
            assert_eq!(shares.last(), Some(&1.0), "{chart:?}");
        }
    }
}
