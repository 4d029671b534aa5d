//! All that fixes a figure, which is also what its command says.

use super::paper::PaperOptions;
use crate::charts::{self, Ghost, MOST_GHOSTS, Named, Panel};
use crate::contract::{InputError, choose};
use crate::figure::FigureGrid;
use crate::numerics::cancel::Cancel;
use crate::scene::{Chart, CommandLine, Scene, View};
use crate::simulation::{split_pair, swept_values};

/// Past these, curves and panels can no longer be told apart.
const MOST_CURVES: usize = 8;
const MOST_PANELS: usize = 12;

/// What can be swept besides the parameters, and whether its values are whole numbers.
const SETTINGS: [(&str, bool); 7] = [
    ("estimator", false),
    ("seed", true),
    ("beta", false),
    ("cursor", true),
    ("datasets", true),
    ("shift", false),
    ("stretch", false),
];

#[derive(Clone, Debug)]
pub struct Recipe {
    pub scene: Scene,
    /// Each is NAME=VALUES.
    pub sweeps: Vec<String>,
    /// Whether the first sweep gives panels. The others give curves.
    pub has_panels: bool,
    /// Whether each panel has a y axis of its own.
    pub has_free_y: bool,
    /// The scene of each value of a sweep of the model. `scene` is the first.
    pub models: Vec<Scene>,
    pub ghosts: Vec<Scene>,
    pub paper: PaperOptions,
}

/// A recipe's scenes: for each panel, one for each of its curves.
pub struct Variations {
    pub scenes: Vec<Vec<Scene>>,
    panel_keys: Vec<&'static str>,
    curve_keys: Vec<&'static str>,
}

impl From<Scene> for Recipe {
    fn from(scene: Scene) -> Self {
        Self {
            scene,
            sweeps: Vec::new(),
            has_panels: false,
            has_free_y: false,
            models: Vec::new(),
            ghosts: Vec::new(),
            paper: PaperOptions::default(),
        }
    }
}

impl Recipe {
    /// The models that `sweep` lists, if it is a sweep of the model.
    pub fn swept_models(sweep: &str) -> Option<Vec<&str>> {
        let (name, values) = sweep.split_once('=')?;
        name.trim()
            .eq_ignore_ascii_case("model")
            .then(|| values.split(',').map(str::trim).collect())
    }

    pub fn command(&self) -> CommandLine {
        let of = |scene: &Scene| scene.command(Some("plot"));
        let mut command = match &self.models[..] {
            [] => of(&self.scene),
            models => CommandLine::for_any_model(&Vec::from_iter(models.iter().map(of))),
        };
        for sweep in &self.sweeps {
            command.add(["--sweep", sweep]);
        }
        command.add(self.has_panels.then_some("--panels"));
        command.add(self.has_free_y.then_some("--free-y"));
        for ghost in &self.ghosts {
            command.add_joined("ghost", ghost.command(Some("plot")).flags());
        }
        self.paper.add_flags(&mut command);
        command
    }

    /// Checks everything that needs no simulation.
    pub fn variations(&self) -> Result<Variations, InputError> {
        let chart = self.scene.chart();
        let is_map = chart == Chart::Map;
        self.paper.check(is_map)?;
        let axes = self.sweeps.iter().map(|sweep| self.axis(sweep));
        let axes = axes.collect::<Result<Vec<_>, _>>()?;
        let (of_panels, of_curves) =
            axes.split_at_checked(self.has_panels.into())
                .ok_or_else(|| {
                    InputError::new("--panels needs a --sweep, whose values are the panels")
                })?;
        let count = |axes: &[SweptAxis]| {
            axes.iter()
                .fold(1, |count, axis| axis.1.len().saturating_mul(count))
        };
        let (panels, curves) = (count(of_panels), count(of_curves));
        let repeated =
            (1..axes.len()).find(|&at| axes[..at].iter().any(|axis| axis.0 == axes[at].0));
        let mistake = match repeated {
            Some(at) => format!("{} is swept twice; list its values once", axes[at].0),
            _ if chart == Chart::Watch && !(axes.is_empty() && self.ghosts.is_empty()) => {
                "Watch shows one scenario, and takes no --sweep or --ghost".into()
            }
            _ if is_map && !(of_curves.is_empty() && self.ghosts.is_empty()) => {
                "maps cannot lie over each other: give one --sweep, and --panels".into()
            }
            // One series of these would be a misleading part of the whole.
            _ if (chart == Chart::Datasets || chart.view() == View::Data)
                && !of_curves.is_empty() =>
            {
                format!(
                    "the chart '{}' cannot be overlaid: give one --sweep, and --panels",
                    chart.name()
                )
            }
            _ if self.has_free_y && !self.has_panels => "--free-y needs --panels".into(),
            _ if self.has_free_y && is_map => "maps share their rows, and take no --free-y".into(),
            _ if panels > MOST_PANELS => {
                format!("the sweep has {panels} panels, and the limit is {MOST_PANELS}")
            }
            _ if curves > MOST_CURVES => format!(
                "the sweep has {curves} curves in one chart, and the limit is {MOST_CURVES}; \
                 --panels takes {MOST_PANELS} values, and `mib-tui run` any number"
            ),
            _ if self.ghosts.len() > MOST_GHOSTS => format!("the limit is {MOST_GHOSTS} ghosts"),
            _ if !(self.ghosts.is_empty() || axes.is_empty()) => {
                "give --sweep or --ghost, not both".into()
            }
            _ => {
                let scenes = (0..panels * curves).map(|index| self.combination(&axes, index));
                let scenes = scenes.collect::<Result<Vec<_>, _>>()?;
                let scenes = scenes.chunks(curves).map(<[Scene]>::to_vec).collect();
                let keys = |axes: &[SweptAxis]| axes.iter().map(|axis| axis.0).collect();
                return Ok(Variations {
                    scenes,
                    panel_keys: keys(of_panels),
                    curve_keys: keys(of_curves),
                });
            }
        };
        Err(InputError::new(mistake))
    }

    fn axis(&self, sweep: &str) -> Result<SweptAxis, InputError> {
        if let Some(models) = Self::swept_models(sweep) {
            return Ok(("model", models.into_iter().map(String::from).collect()));
        }
        let (name, values) = split_pair("--sweep", sweep)?;
        let setting = choose("setting", name, &SETTINGS, |setting| setting.0);
        let (key, is_whole) = match (self.scene.scenario.setup.parameter(name), setting) {
            (Ok(parameter), _) => (parameter.name, parameter.is_whole()),
            (_, Ok(setting)) => setting,
            _ if name.eq_ignore_ascii_case("n") => {
                let advice =
                    "--n gives the sizes along a chart; for a chart at one n, sweep cursor";
                return Err(InputError::new(advice));
            }
            (Err(error), _) => return Err(error),
        };
        Ok((key, swept_values(values, is_whole)?))
    }

    /// The scene with this `index` among all, of which the first axis varies slowest.
    fn combination(&self, axes: &[SweptAxis], mut index: usize) -> Result<Scene, InputError> {
        let (mut base, mut changes) = (&self.scene, Vec::new());
        for (key, values) in axes.iter().rev() {
            let place = index % values.len();
            index /= values.len();
            match *key {
                "model" => base = &self.models[place],
                _ => changes.push((key, &values[place])),
            }
        }
        let mut changes = changes.into_iter().rev();
        changes
            .try_fold(base.clone(), |scene, (key, value)| {
                varied(&scene, key, value)
            })
            .and_then(|scene| scene.validate().map(|()| scene))
            .map_err(|error| match self.models.is_empty() {
                true => error,
                false => error.at(base.scenario.model.name()),
            })
    }

    /// Runs every simulation to its end. `advance` is told the share that is done.
    pub fn figure_grid(
        &self,
        cancel: &Cancel,
        advance: &(dyn Fn(f64) + Sync),
    ) -> Result<FigureGrid, InputError> {
        let Variations {
            scenes,
            panel_keys,
            curve_keys,
        } = self.variations()?;
        let total = scenes.iter().flatten().chain(&self.ghosts).count() as f64;
        let (mut done, mut subject) = (0.0, None);
        let mut finished = |scene: &Scene, name: &str| -> Result<Panel, InputError> {
            let named = |error: InputError| {
                if name.is_empty() {
                    error
                } else {
                    error.at(name)
                }
            };
            let panel = charts::finished(scene, cancel, &|share| advance((done + share) / total));
            let panel = panel.map_err(named)?;
            done += 1.0;
            advance(done / total);
            match *subject.get_or_insert(panel.subject) == panel.subject {
                true => Ok(panel),
                false => Err(named(InputError::new(
                    "its chart has other axes than the first; give all the same --view, --loss and times_n",
                ))),
            }
        };
        let every_key = [&panel_keys[..], &curve_keys].concat();
        let (mut panels, mut summaries): (Vec<Named>, Vec<_>) = Default::default();
        for scenes in &scenes {
            let mut curves: Vec<Named> = Vec::new();
            for scene in scenes {
                let mut panel = finished(scene, &charts::values_of(scene, &every_key))?;
                let ghosts = self.ghosts.iter().map(|earlier| {
                    let (scene, panel) = (earlier.clone(), finished(earlier, "--ghost")?);
                    Ok::<_, InputError>(Ghost { scene, panel })
                });
                // Asides on every curve would bury the chart. The answer to a target comes after them.
                if !every_key.is_empty() && scene.view.target.is_none() {
                    let notes = &mut panel.figure.notes;
                    notes.truncate(notes.len() - panel.asides);
                }
                charts::add_ghosts(&mut panel, scene, &ghosts.collect::<Result<Vec<_>, _>>()?);
                summaries.push((
                    charts::values_of(scene, &["model"]),
                    panel.figure.subtitle.clone(),
                ));
                curves.push((charts::values_of(scene, &curve_keys), panel.figure));
            }
            let figure = match curve_keys.is_empty() {
                true => curves.swap_remove(0).1,
                false => charts::overlaid(&curves, &charts::names_of(&self.scene, &curve_keys)),
            };
            panels.push((charts::values_of(&scenes[0], &panel_keys), figure));
        }
        let varied = charts::names_of(&self.scene, &panel_keys);
        let mut grid = match self.has_panels {
            true => charts::side_by_side(&panels, &varied, self.has_free_y)?,
            false => panels.swap_remove(0).1.into(),
        };
        // Models differ in their parameters and defaults too, which no legend says.
        let settings = self.models.iter().filter_map(|scene| {
            let name = charts::values_of(scene, &["model"]);
            let own = summaries.iter().filter(|summary| summary.0 == name);
            let own = charts::common_clauses(own.map(|summary| &summary.1[..]));
            charts::own_clauses(&name, &own, &grid.subtitle)
        });
        grid.notes.splice(..0, Vec::from_iter(settings));
        Ok(grid)
    }
}

/// A setting's key, and its values.
type SweptAxis = (&'static str, Vec<String>);

fn varied(base: &Scene, key: &str, value: &str) -> Result<Scene, InputError> {
    let Scene {
        mut scenario,
        mut view,
    } = base.clone();
    let is_of_view = SETTINGS.iter().any(|setting| setting.0 == key);
    match matches!(key, "estimator" | "seed")
        || !is_of_view
        || scenario.setup.parameter(key).is_ok()
    {
        true => scenario.assign(key, value)?,
        false => view.assign(key, value, &scenario)?,
    }
    // Another estimator may start on another loss.
    if scenario.losses().contains(&base.scenario.loss) {
        scenario.loss = base.scenario.loss;
    }
    Ok(Scene { scenario, view })
}
