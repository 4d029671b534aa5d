//! Which chart is made from what.

use super::builder::{ChartBuilder, Panel};
use super::{bound, divergences, information, map, posterior, rates};
use crate::model::InputError;
use crate::numerics::cancel::Cancel;
use crate::scene::{Chart, Scene, ViewSettings};
use crate::study::{Curve, Study};
use std::sync::Mutex;

/// The scene's chart, if it can be read off `curve`. This is instant.
pub fn from_curve(scene: &Scene, curve: &Curve) -> Option<Panel> {
    let first = curve.points().next();
    let builder = match scene.chart() {
        Chart::Rates => rates::rates(scene, curve),
        Chart::Information => information::information(scene, curve),
        Chart::Mi => information::information_alone(scene, curve),
        Chart::Tightness | Chart::Audit => bound::tightness(scene, curve),
        Chart::Epsilon => bound::best_epsilon(scene, curve),
        Chart::Bound => {
            let obstacle = bound::localisation_obstacle(first?)?;
            let mut builder = bound::tightness(scene, curve);
            builder.notes.insert(0, obstacle);
            builder
        }
        _ => return None,
    };
    Some(builder.finish(
        scene,
        first.map_or(&[], |point| &point.premises.facts.resolved),
    ))
}

/// For a chart that needs computing of its own: the scene without the settings that it ignores.
pub fn to_compute(scene: &Scene) -> Option<Scene> {
    let (chart, given) = (scene.chart(), scene.view.clone());
    let common = ViewSettings {
        chart,
        cursor: scene.cursor(),
        hide: given.hide,
        ..ViewSettings::default()
    };
    let ViewSettings {
        beta,
        datasets,
        across,
        ..
    } = given;
    let view = match chart {
        Chart::Estimators => ViewSettings {
            times_n: given.times_n,
            ..common
        },
        Chart::Bound | Chart::Beta => ViewSettings { beta, ..common },
        Chart::Posterior => ViewSettings {
            beta,
            datasets,
            ..common
        },
        Chart::Ellipses | Chart::Objective => ViewSettings {
            datasets,
            shift: given.shift,
            stretch: given.stretch,
            ..common
        },
        Chart::Map => ViewSettings {
            chart,
            across,
            bound: given.bound,
            ..ViewSettings::default()
        },
        Chart::Profile => ViewSettings {
            across,
            quantity: given.quantity,
            ..common
        },
        Chart::Cover | Chart::Divergences | Chart::Ratio | Chart::Orders => common,
        _ => return None,
    };
    Some(Scene {
        scenario: scene.scenario.clone(),
        view,
    })
}

/// Computes such a chart. `show` gets it whenever it has grown, and last of all when it is whole.
pub fn compute(scene: &Scene, study: &Study, show: &(dyn Fn(Panel) + Sync)) {
    let finish = |builder: ChartBuilder| {
        show(builder.finish(scene, &study.analysis.premises.facts.resolved))
    };
    match scene.chart() {
        Chart::Estimators => rates::estimators(scene, study, &finish),
        Chart::Bound => finish(bound::localisation(scene, study)),
        Chart::Beta => finish(bound::against_beta(scene, study)),
        Chart::Cover => finish(bound::against_cells(scene, study)),
        Chart::Posterior => finish(posterior::pile(scene, study)),
        Chart::Ellipses => finish(posterior::ellipses(scene, study)),
        Chart::Objective => finish(posterior::objective(scene, study)),
        Chart::Map => map::map(scene, study, show),
        Chart::Profile => map::profile(scene, study, &finish),
        chart => finish(divergences::divergence_chart(chart, study.analysis)),
    }
}

/// The scene's chart, with every simulation run to its end.
pub fn finished(scene: &Scene) -> Result<Panel, InputError> {
    if scene.chart() == Chart::Audit {
        return Err(InputError::new(
            "the audit is a table, not a chart: `mib-tui check` writes it",
        ));
    }
    let (analysis, never) = (scene.scenario.analysis()?, Cancel::default());
    let study = Study::new(&scene.scenario, &analysis, &never);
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
    if panel.figure.series.is_empty() && panel.figure.heat.is_none() {
        return Err(InputError::new(format!(
            "there is nothing to draw. {}",
            panel.figure.notes.join(" ")
        )));
    }
    Ok(panel)
}
