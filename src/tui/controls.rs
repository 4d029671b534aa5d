//! Which rows the parameter pane has.

use super::control::{Control, Options, Owner, Rank};
use super::results::Results;
use crate::charts::bounded_loss;
use crate::contract::{Parameter, Quantity, Role, printable};
use crate::fit::temper::Method;
use crate::models::model_file::interned;
use crate::numerics::text::rounded;
use crate::scene::{BETA, Chart, DATASETS, SHIFT, STRETCH, Scene, ViewSettings};
use crate::simulation::{Effort, LARGEST_N, PRECISION, TARGET, TableStudy};
use crate::theory::Point;

/// A model has at most this many main parameters, and never these, nor one that has a
/// role other than tempering.
const MAIN_PARAMETERS: usize = 5;
const SELDOM_CHANGED: [&str; 5] = ["noise_var", "lower", "upper", "radius", "rows"];

/// The chart's own controls and the model's main parameters, then the rest.
pub fn controls(scene: &Scene, results: &Results) -> Vec<Control> {
    let own = chart_controls(scene, results.outline(scene), &results.table)
        .into_iter()
        .map(|control| Control {
            rank: Rank::Main,
            ..control
        });
    let mut controls: Vec<_> = own
        .chain(parameter_controls(scene, results.resolved(scene)))
        .chain(run_controls(scene))
        .collect();
    controls.sort_by_key(|control| control.rank != Rank::Main);
    controls
}

fn parameter_controls(scene: &Scene, resolved: &[(&str, f64)]) -> Vec<Control> {
    let scenario = &scene.scenario;
    let usual = scenario
        .parameters()
        .filter(|parameter| {
            matches!(
                parameter.role,
                None | Some(Role::Alpha | Role::InverseTemperature)
            )
        })
        .map(Parameter::name)
        .filter(|name| !SELDOM_CHANGED.contains(name));
    let main: Vec<_> = usual.take(MAIN_PARAMETERS).collect();
    let is_plotted = |parameter: &Parameter| {
        matches!(
            (parameter.role, scene.chart()),
            (Some(Role::Cells), Chart::Cover | Chart::Epsilon)
                | (Some(Role::Dispersion), Chart::Coverage)
                | (Some(Role::Delta), Chart::Datasets)
        )
    };
    let mut parameters: Vec<_> = scenario.parameters().collect();
    parameters.sort_by_key(|parameter| !is_plotted(parameter));
    // A slider that follows a formula stands where it is at the cursor.
    let here = scenario
        .at(scene.cursor())
        .unwrap_or_else(|_| scenario.clone());
    let control = |parameter: &Parameter| {
        let given = scenario.setup.explicit(parameter.name);
        let formula = scenario.formula_of(parameter);
        let slider = Control::slider(Owner::Scenario, parameter, here.value(parameter, resolved));
        let rank = match given {
            _ if main.contains(&parameter.name) || is_plotted(parameter) => Rank::Main,
            Some(_) if formula.is_some() => Rank::Changed,
            Some(value) if value != parameter.default || parameter.automatic.is_some() => {
                Rank::Changed
            }
            _ => Rank::Folded,
        };
        // A model file may call its own number beta, as a view does.
        let is_taken = ViewSettings::default()
            .settings()
            .iter()
            .any(|setting| setting.0 == parameter.name);
        Control {
            key: match is_taken {
                true => interned(&format!("model.{}", parameter.name)),
                false => parameter.name,
            },
            rank,
            is_automatic: parameter.automatic.is_some() && given.is_none(),
            shown: formula.map_or(slider.shown.clone(), String::from),
            ..slider
        }
    };
    parameters.into_iter().map(control).collect()
}

fn run_controls(scene: &Scene) -> Vec<Control> {
    let scenario = &scene.scenario;
    let (estimator, loss) = (scenario.setup.estimator(), scenario.loss);
    let estimators = scenario
        .model
        .estimators()
        .iter()
        .map(|estimator| estimator.name());
    let losses = scenario.losses().iter().map(|loss| loss.name());
    let mut controls = vec![
        Control::names(
            Owner::Scenario,
            "estimator",
            estimator.about(),
            (estimator.name(), estimator.name()),
            estimators.collect(),
        ),
        Control::names(
            Owner::Scenario,
            "loss",
            loss.about(),
            (loss.name(), loss.label()),
            losses.collect(),
        ),
    ];
    let ((low, high), decades) = (scenario.sizes.ends(), || {
        (0..=LARGEST_N.ilog10()).map(|power| 10u64.pow(power))
    });
    controls.push(Control::size(
        Owner::LeastN,
        "n_from",
        "n from",
        "The smallest sample size.",
        low,
        decades().collect(),
    ));
    controls.push(Control::size(
        Owner::GreatestN,
        "n_to",
        "n to",
        "The largest sample size, up to 1e9.",
        high,
        decades().collect(),
    ));
    controls.push(match scenario.effort {
        Effort::Precision(precision) => {
            Control::slider(Owner::Scenario, &PRECISION, Some(precision))
        }
        Effort::Replicates(count) => {
            let about = "The number of datasets simulated at each n; 0 for exact values only.";
            Control::size(
                Owner::Scenario,
                "reps",
                "reps",
                about,
                count,
                [0].into_iter().chain(decades().skip(1)).collect(),
            )
        }
    });
    let about = "Fixes every random draw. Moving a parameter keeps the same random numbers.";
    controls.push(Control::new(
        Owner::Scenario,
        "seed",
        "seed",
        about,
        scenario.seed.to_string(),
        Options::Counter(scenario.seed),
    ));
    let about = "The sample size at which values are read out.";
    controls.push(Control::size(
        Owner::ViewSettings,
        "cursor",
        "at n",
        about,
        scene.cursor(),
        match scene.chart() {
            Chart::Watch => scenario.growth_stops(),
            _ => scenario.sizes.values(),
        },
    ));
    if scene.chart() == Chart::Rates {
        controls.push(Control::slider(
            Owner::ViewSettings,
            &TARGET,
            scene.view.target,
        ));
    }
    controls
}

fn chart_controls(scene: &Scene, point: Option<&Point>, table: &TableStudy) -> Vec<Control> {
    let view = &scene.view;
    let slider = |parameter, value| Control::slider(Owner::ViewSettings, parameter, Some(value));
    let datasets = || slider(&DATASETS, view.datasets as f64);
    let across = || {
        let names = scene.scenario.parameters().map(Parameter::name).collect();
        Control::names(
            Owner::ViewSettings,
            "across",
            "The parameter that varies.",
            (scene.across().name, scene.across().symbol),
            names,
        )
    };
    let choice = |key, about, current: Option<Quantity>, offered: Vec<Quantity>| {
        let has_value =
            |&quantity: &Quantity| point.is_some_and(|point| point.reading(quantity).is_some());
        let names = ["auto"]
            .into_iter()
            .chain(offered.into_iter().filter(has_value).map(Quantity::name));
        Control::names(
            Owner::ViewSettings,
            key,
            about,
            current.map_or(("auto", "auto"), |quantity| {
                (quantity.name(), quantity.label())
            }),
            names.collect(),
        )
    };
    match scene.chart() {
        // β moves nothing where only B(0) is known, or not even that.
        Chart::Bound | Chart::Beta
            if view.beta != 0.0
                || point.is_none_or(|point| point.reading(Quantity::BoundLocalised).is_some()) =>
        {
            // Small steps first: even a small β removes the logarithm, from a large enough n.
            let here = scene.scenario.at(scene.cursor());
            let room = 1.0 - here.as_ref().unwrap_or(&scene.scenario).setup.alpha();
            let shares = [
                0.0, 2e-6, 2e-5, 2e-4, 0.002, 0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9,
            ];
            let stops = shares
                .iter()
                .filter_map(|share| rounded(share * room, 3).parse().ok())
                .collect();
            vec![Control {
                options: Options::Slider {
                    stops,
                    value: view.beta,
                },
                ..slider(&BETA, view.beta)
            }]
        }
        Chart::Posterior | Chart::Ellipses | Chart::Plane => vec![datasets()],
        Chart::Objective => {
            vec![
                slider(&SHIFT, view.shift),
                slider(&STRETCH, view.stretch),
                datasets(),
            ]
        }
        Chart::Intervals => {
            let names: Vec<_> = table.terms().iter().map(|term| &term.name[..]).collect();
            let current = view
                .term
                .as_deref()
                .or(names.first().copied())
                .unwrap_or_default();
            let about = "The coefficient that is plotted.";
            vec![Control::names(
                Owner::ViewSettings,
                "term",
                about,
                (current, &printable(current)),
                names,
            )]
        }
        Chart::Choice => {
            let (name, about) = (
                view.method.name(),
                "The way of choosing α whose curve is plotted.",
            );
            vec![Control::names(
                Owner::ViewSettings,
                "method",
                about,
                (name, name),
                Method::ALL.map(Method::name).into(),
            )]
        }
        Chart::Map => {
            let bounds = point.iter().flat_map(|point| {
                point
                    .premises
                    .bounds_on(bounded_loss(&point.premises, scene.scenario.loss).0)
            });
            vec![
                across(),
                choice(
                    "bound",
                    "The bound that is mapped.",
                    view.bound,
                    bounds.map(|b| b.0).collect(),
                ),
            ]
        }
        Chart::Profile => {
            let about = "What is plotted; auto is the loss with its bounds.";
            vec![
                across(),
                choice("quantity", about, view.quantity, Quantity::ALL.into()),
            ]
        }
        _ => Vec::new(),
    }
}
