//! `mib-tui plot`: a chart as a file.

use super::flags::{ScenarioFlags, ViewFlags};
use crate::model::Model;
use crate::report::Export;
use std::path::PathBuf;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The file; its extension is svg, png, pdf, csv (the data) or tex (pgfplots)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Replaces FILE if it exists
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    scenario: ScenarioFlags,

    #[command(flatten)]
    view: ViewFlags,
}

pub fn run(args: &Args, models: &[&'static dyn Model]) -> color_eyre::Result<()> {
    let scene = super::open_scene(&args.scenario, &args.view, models)?;
    super::note_surprises(&scene.scenario, &args.scenario.common.set);
    Export::new(&args.output, args.force)?.write(&scene)
}
