//! Which chart is made from what.

use super::draft::{Draft, Panel};
use super::{bound, divergences, information, map, posterior, rates};
use crate::model::InputError;
use crate::numerics::cancel::Cancel;
use crate::scene::{Chart, Look, Scene};
use crate::study::{Curve, Study};
use std::sync::Mutex;

/// The scene's chart, if it can be read off `curve`. This is instant.
pub fn from_curve(scene: &Scene, curve: &Curve) -> Option<Panel> {
    let first = curve.points().next();
    let draft = match scene.chart() {
        Chart::Rates => rates::rates(scene, curve),
        Chart::Information => information::information(scene, curve),
        Chart::Mi => information::information_alone(scene, curve),
        Chart::Tightness | Chart::Audit => bound::tightness(scene, curve),
        Chart::Epsilon => bound::best_epsilon(scene, curve),
        Chart::Bound => {
            let obstacle = bound::localisation_obstacle(first?)?;
            let mut draft = bound::tightness(scene, curve);
            draft.notes.insert(0, obstacle);
            draft
        }
        _ => return None,
    };
    Some(draft.finish(scene, first.map_or(&[], |point| &point.premises.facts.resolved)))
}

/// For a chart that needs computing of its own: the scene without the settings that it ignores.
pub fn to_compute(scene: &Scene) -> Option<Scene> {
    let (chart, given) = (scene.chart(), scene.look.clone());
    let common = Look { chart, cursor: scene.cursor(), hide: given.hide, ..Look::default() };
    let Look { beta, datasets, across, .. } = given;
    let look = match chart {
        Chart::Estimators => Look { times_n: given.times_n, ..common },
        Chart::Bound | Chart::Beta => Look { beta, ..common },
        Chart::Posterior => Look { beta, datasets, ..common },
        Chart::Ellipses | Chart::Objective => {
            Look { datasets, shift: given.shift, stretch: given.stretch, ..common }
        }
        Chart::Map => Look { chart, across, bound: given.bound, ..Look::default() },
        Chart::Profile => Look { across, quantity: given.quantity, ..common },
        Chart::Cover | Chart::Divergences | Chart::Ratio | Chart::Orders => common,
        _ => return None,
    };
    Some(Scene { scenario: scene.scenario.clone(), look })
}

/// Computes such a chart. `show` gets it whenever it has grown, and last of all when it is whole.
pub fn compute(scene: &Scene, study: &Study, show: &(dyn Fn(Panel) + Sync)) {
    let finish = |draft: Draft| show(draft.finish(scene, &study.case.premises.facts.resolved));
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
        chart => finish(divergences::divergence_chart(chart, study.case)),
    }
}

/// The scene's chart, with every simulation run to its end.
pub fn finished(scene: &Scene) -> Result<Panel, InputError> {
    if scene.chart() == Chart::Audit {
        return Err(InputError::new(
            "the audit is a table, not a chart: `mib-tui check` writes it",
        ));
    }
    let (case, never) = (scene.scenario.case()?, Cancel::default());
    let study = Study::new(&scene.scenario, &case, &never);
    let outline = Curve::from_iter([study.exact(scene.cursor())]);
    let panel = if from_curve(scene, &outline).is_some() {
        let curve = study.curve();
        let mut panel = from_curve(scene, &curve).unwrap_or_default();
        let target = scene.look.target.filter(|_| scene.chart() == Chart::Rates);
        panel.figure.notes.extend(target.map(|target| study.answer_target(target, &curve)));
        panel
    } else {
        let latest = Mutex::new(Panel::default());
        compute(scene, &study, &|panel| *latest.lock().expect("no holder panics") = panel);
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
