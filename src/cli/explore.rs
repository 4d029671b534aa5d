//! `mib-tui` with no command, and `mib-tui tour`: the explorer.

use super::flags::{ScenarioFlags, ViewFlags};
use super::output::note;
use crate::models::Catalogue;
use crate::scene::{Document, Scene, Stop, ViewSettings, guided_tour, is_bare_name};
use crate::tui::{GraphicsChoice, Palette, Theme, explore};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub scenario: ScenarioFlags,

    #[command(flatten)]
    view: ViewFlags,

    /// Adds a claim of your own to the Audit view, such as 'kl <= d/n'. May be repeated
    #[arg(
        long,
        value_name = "LEFT<=RIGHT",
        allow_hyphen_values = true,
        help_heading = "View"
    )]
    claim: Vec<String>,

    #[command(flatten)]
    screen: ScreenFlags,
}

#[derive(Debug, clap::Args)]
pub struct TourArgs {
    /// A tour of your own: a TOML file of [[scene]] tables
    #[arg(value_name = "TOUR")]
    file: Option<PathBuf>,

    #[command(flatten)]
    screen: ScreenFlags,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Screen")]
struct ScreenFlags {
    /// The colours [default: dark or light, to suit the terminal's background; mono if NO_COLOR is set]
    #[arg(long)]
    theme: Option<Palette>,

    /// Draws with ASCII only, for terminals and fonts without Braille [default: if the locale is not UTF-8]
    #[arg(long)]
    ascii: bool,

    /// Draws charts as images of this protocol, or as text. auto asks the terminal
    #[arg(long, value_name = "KIND", default_value = "auto")]
    graphics: GraphicsChoice,
}

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    // A file opens as it was saved.
    let simplify = |mut scene: Scene| {
        match &args.scenario.file {
            Some(name) if is_bare_name(name) => scene.trim_preset(&name.to_string_lossy()),
            Some(_) => {}
            None if args.scenario.loss.is_some() => scene.view = ViewSettings::opening(),
            None => scene = Scene::opening(scene.scenario),
        }
        scene
    };
    let mut scene = super::open_scene(&args.scenario, &args.view, models, simplify)?;
    for text in &args.claim {
        scene
            .scenario
            .add_claim(text)
            .map_err(|error| error.at("--claim"))?;
    }
    args.screen.open(models, scene, Vec::new())
}

pub fn run_tour(args: &TourArgs, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    let stops = match &args.file {
        Some(path) => Document::read(path)?.stops(models)?,
        None => guided_tour(models)?,
    };
    for (number, stop) in (1..).zip(&stops) {
        stop.scene
            .validate()
            .map_err(|error| error.at(format_args!("scene {number}")))?;
    }
    args.screen.open(models, stops[0].scene.clone(), stops)
}

impl ScreenFlags {
    fn open(
        &self,
        models: &Catalogue,
        scene: Scene,
        tour: Vec<Stop>,
    ) -> color_eyre::Result<ExitCode> {
        let no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let palette = self.theme.unwrap_or(if no_colour {
            Palette::Mono
        } else {
            Palette::Dark
        });
        // The palette decides, so that a theme that is asked for wins over NO_COLOR.
        crossterm::style::force_color_output(true);
        let ascii = self.ascii || !locale_allows_unicode();
        let graphics = match self.graphics {
            GraphicsChoice::Auto if self.ascii => GraphicsChoice::Text,
            chosen => chosen,
        };
        let theme = Theme {
            palette,
            ascii,
            follows_ground: self.theme.is_none() && !no_colour,
        };
        let exit = explore(models, scene, tour, theme, graphics)?;
        for path in exit.abandoned {
            note(format_args!(
                "{} was not written: its simulation had not finished",
                path.display()
            ));
        }
        Ok(exit.code.into())
    }
}

/// With no locale at all, as in many containers, the terminal almost always speaks UTF-8.
fn locale_allows_unicode() -> bool {
    let given = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(given);
    locale.is_none_or(|locale| locale.to_lowercase().replace('-', "").contains("utf8"))
}
