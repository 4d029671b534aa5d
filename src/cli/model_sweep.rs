//! `plot --sweep model=A,B`: the scene that the other flags give for each model.

use super::flags::{ScenarioFlags, ViewFlags};
use crate::contract::{InputError, ModelRef, Setup};
use crate::models::Catalogue;
use crate::scene::Scene;

/// Each `--set` reaches the models that have its parameter.
pub fn scenes(
    names: &[&str],
    (scenario, view): (&ScenarioFlags, &ViewFlags),
    catalogue: &Catalogue,
) -> Result<Vec<Scene>, InputError> {
    let models = names.iter().map(|name| catalogue.find(name));
    let models = models.collect::<Result<Vec<_>, _>>()?;
    let has = |model: &ModelRef, pair: &str| {
        let setup = Setup::new(model.parameters(), model.estimators()[0]);
        pair.split_once('=')
            .is_some_and(|(name, _)| setup.parameter(name.trim()).is_ok())
    };
    let scene_of = |name: &str, model: &ModelRef| {
        let mut flags = scenario.clone();
        flags.common.model = Some(name.into());
        // A name that no model has stays, to be refused.
        let is_kept = |pair: &String| has(model, pair) || !models.iter().any(|m| has(m, pair));
        flags.common.set.retain(is_kept);
        let mut scene = flags.scene(catalogue)?;
        view.apply(&mut scene)?;
        scene.scenario.validate().map(|()| scene)
    };
    let scenes = names.iter().zip(&models);
    let scenes = scenes.map(|(name, model)| scene_of(name, model).map_err(|error| error.at(name)));
    let mut scenes = scenes.collect::<Result<Vec<_>, _>>()?;
    share_a_loss(&mut scenes)?;
    refuse_unequal_settings(&scenes)?;
    Ok(scenes)
}

/// Models start on losses of their own, and one axis can show only one.
fn share_a_loss(scenes: &mut [Scene]) -> Result<(), InputError> {
    let first = &scenes[0].scenario;
    let all = || scenes.iter().map(|scene| &scene.scenario);
    if all().all(|scenario| scenario.loss == first.loss) {
        return Ok(());
    }
    let mut losses = std::iter::once(first.loss).chain(first.losses().iter().copied());
    let loss = losses
        .find(|loss| all().all(|scenario| scenario.losses().contains(loss)))
        .ok_or_else(|| InputError::new("these models have no loss in common"))?;
    for scene in scenes {
        scene.scenario.loss = loss;
    }
    Ok(())
}

/// A scenario file's setting that only some of the models accept would spoil the comparison.
fn refuse_unequal_settings(scenes: &[Scene]) -> Result<(), InputError> {
    let all = || scenes.iter().map(|scene| &scene.scenario);
    for (key, text) in all().flat_map(|scenario| scenario.changes()) {
        let differs = |own: &(&str, String)| own.0 == key && own.1 != text;
        if let Some(other) = all().find(|other| other.settings().iter().any(differs)) {
            return Err(InputError::new(format!(
                "{key} = {text} does not fit {}: give a value that suits every model",
                other.model.name()
            )));
        }
    }
    Ok(())
}
