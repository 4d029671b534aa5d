//! `mib-tui plot`: a chart as a file.

use super::flags::{ScenarioFlags, ViewFlags};
use super::model_sweep;
use super::output::note;
use super::progress::Progress;
use crate::charts::CHARTS_WITH_CURVES;
use crate::contract::InputError;
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;
use crate::render::FigureFormat;
use crate::report::{Export, Handout, PaperOptions, Recipe};
use crate::scene::{Chart, Document, Scene, Shell, Stop, View, guided_tour, is_bare_name};
use clap::Parser;
use std::path::{Path, PathBuf};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The file; its extension is svg, png, pdf, csv (the data), tex (pgfplots) or gif (--view watch)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The form of the figure, for a FILE such as - (standard output) [default: by its extension]
    #[arg(long)]
    format: Option<FigureFormat>,

    /// Replaces FILE if it exists
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    scenario: ScenarioFlags,

    #[command(flatten)]
    view: ViewFlags,

    /// Draws a curve for each value of a parameter, model, estimator, seed or view setting. May be repeated
    #[arg(long, value_name = "NAME=VALUES", help_heading = "Comparing")]
    sweep: Vec<String>,

    /// Gives each value of the first --sweep a small chart of its own, on shared axes
    #[arg(long, help_heading = "Comparing")]
    panels: bool,

    /// Gives each panel a y axis of its own
    #[arg(long, help_heading = "Comparing")]
    free_y: bool,

    /// Adds in grey the curves of a whole other scene, given by its flags in one word. May be repeated
    #[arg(
        long,
        value_name = "FLAGS",
        help_heading = "Comparing",
        allow_hyphen_values = true
    )]
    ghost: Vec<String>,

    /// With a tour in place of SCENARIO, or the word tour, -o FILE.pdf is a handout. This adds its answers
    #[arg(long)]
    answers: bool,

    #[command(flatten)]
    paper: PaperOptions,
}

#[derive(Debug, clap::Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct GhostArgs {
    #[command(flatten)]
    scenario: ScenarioFlags,

    #[command(flatten)]
    view: ViewFlags,
}

fn ghost(flags: &str, models: &Catalogue) -> Result<Scene, InputError> {
    let words = Shell::NATIVE
        .split(flags)
        .ok_or_else(|| InputError::new("a quote is never closed"))?;
    let args = GhostArgs::try_parse_from(words).map_err(|mistake| super::in_one_line(&mistake))?;
    let mut scene = args.scenario.scene(models)?;
    args.view.apply(&mut scene)?;
    scene.scenario.validate()?;
    Ok(scene)
}

/// Refuses a chart that the scene lacks, and says what the chart will not show.
fn check_chart(scene: &Scene) -> Result<(), InputError> {
    // A view's own name stands for whichever of its charts suits the estimator.
    let asked = scene.view.chart;
    if asked != scene.chart() && asked != Chart::first_of(asked.view()) {
        let charts = asked
            .view()
            .charts(&scene.scenario)
            .into_iter()
            .map(Chart::name);
        return Err(InputError::new(format!(
            "{} with {} has no chart '{}'; in that view it has {}",
            scene.scenario.model.name(),
            scene.scenario.setup.estimator().name(),
            asked.name(),
            Vec::from_iter(charts).join(", ")
        )));
    }
    let (varied, is_varying) = (scene.across().name, scene.chart().view() == View::Map);
    if let Some(asked) = scene
        .view
        .across
        .filter(|&asked| is_varying && asked != varied)
    {
        note(format_args!(
            "{asked} has no effect in this scenario, so the chart varies {varied}"
        ));
    }
    if !scene.scenario.curves.is_empty() && !CHARTS_WITH_CURVES.contains(&scene.chart()) {
        let charts = CHARTS_WITH_CURVES.map(Chart::name).join(", ");
        note(format_args!(
            "your curves are drawn only on these charts: {charts}"
        ));
    }
    Ok(())
}

/// The scenes of the tour that `file` names, if it names one.
fn tour(file: Option<&Path>, models: &Catalogue) -> Result<Option<Vec<Stop>>, InputError> {
    match file {
        Some(word) if is_bare_name(word) => {
            (word == "tour").then(|| guided_tour(models)).transpose()
        }
        Some(path) => {
            let document = Document::read(path)?;
            document
                .is_tour(models)
                .then(|| document.stops(models))
                .transpose()
        }
        None => Ok(None),
    }
}

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<()> {
    if let Some(stops) = tour(args.scenario.file.as_deref(), models)? {
        let has_scene_flags = args.scenario.has_settings() || args.view != ViewFlags::default();
        let compares =
            args.panels || args.free_y || !(args.sweep.is_empty() && args.ghost.is_empty());
        if has_scene_flags || compares {
            let advice = "a handout takes its scenes from the tour: put the settings in its [[scene]] tables";
            return Err(InputError::new(advice).into());
        }
        args.scenario.common.start_threads()?;
        let handout = Handout {
            stops: &stops,
            has_answers: args.answers,
            paper: &args.paper,
        };
        let export = Export::new(&args.output, args.format, args.force)?;
        let progress = Progress::new(1);
        let tour = args.scenario.file.as_deref().expect("it named the tour");
        return export.write_handout(&handout, tour, &|share| progress.update(share));
    }
    if args.answers {
        return Err(InputError::new(
            "--answers is for a tour's handout: mib-tui plot TOUR.toml -o handout.pdf",
        )
        .into());
    }
    let (scene, each_model) = match args
        .sweep
        .iter()
        .find_map(|sweep| Recipe::swept_models(sweep))
    {
        Some(names) => {
            args.scenario.common.start_threads()?;
            let scenes = model_sweep::scenes(&names, (&args.scenario, &args.view), models)?;
            (scenes[0].clone(), scenes)
        }
        None => (
            super::open_scene(&args.scenario, &args.view, models, |scene| scene)?,
            Vec::new(),
        ),
    };
    check_chart(&scene)?;
    each_model.iter().skip(1).try_for_each(check_chart)?;
    let ghosts = args
        .ghost
        .iter()
        .map(|flags| ghost(flags, models).map_err(|error| error.at("--ghost")));
    let recipe = Recipe {
        scene,
        sweeps: args.sweep.clone(),
        has_panels: args.panels,
        has_free_y: args.free_y,
        models: each_model,
        ghosts: ghosts.collect::<Result<_, _>>()?,
        paper: args.paper.clone(),
    };
    let scenes = recipe.variations()?.scenes.concat();
    let pairs = [&args.scenario.common.set[..], &args.sweep].concat();
    let scenarios = Vec::from_iter(scenes.iter().map(|scene| &scene.scenario));
    match &recipe.scene.scenario.source {
        // These charts are of the table itself, and no what-if.
        Some(table) if recipe.scene.chart().view() == View::Data => {
            table.notes.iter().for_each(note);
            super::note_idle_settings(&scenarios, &pairs);
        }
        _ => super::note_surprises(scenarios, &pairs),
    }

    let export = Export::new(&args.output, args.format, args.force)?;
    let progress = Progress::new(1);
    let caption = export.write(&recipe, &Cancel::default(), &|share| progress.update(share));
    drop(progress);
    for line in caption? {
        note(format_args!("for the caption: {line}"));
    }
    Ok(())
}
