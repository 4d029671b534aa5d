//! `mib-tui plot`: a chart as a file.

use super::flags::{ScenarioFlags, ViewFlags};
use super::output::note;
use crate::model::InputError;
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;
use crate::render::FigureFormat;
use crate::report::Export;
use crate::scene::{Chart, View};
use std::path::PathBuf;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The file; its extension is svg, png, pdf, csv (the data) or tex (pgfplots)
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
}

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<()> {
    let scene = super::open_scene(&args.scenario, &args.view, models, |scene| scene)?;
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
        ))
        .into());
    }
    super::note_surprises([&scene.scenario], &args.scenario.common.set);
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
    let export = Export::new(&args.output, args.format, args.force)?;
    export.write(&scene, &Cancel::default(), &|_| {})
}
