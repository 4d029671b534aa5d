//! A tour as a PDF, with a page for each scene.

use super::animation::Recording;
use super::{PaperOptions, Recipe};
use crate::charts;
use crate::contract::InputError;
use crate::figure::FigureGrid;
use crate::numerics::cancel::Cancel;
use crate::render::{FigureFormat, HandoutPage, measure_svg, render, render_handout, render_still};
use crate::scene::{Chart, Stop};

pub struct Handout<'a> {
    pub stops: &'a [Stop],
    /// Without them, a scene that has an answer loses its chart's caption too.
    pub has_answers: bool,
    pub paper: &'a PaperOptions,
}

impl Handout<'_> {
    /// `advance` is told the share that is done.
    pub fn pdf(
        &self,
        command: &str,
        advance: &(dyn Fn(f64) + Sync),
    ) -> color_eyre::Result<Vec<u8>> {
        let count = self.stops.len();
        let page = |(at, stop): (usize, &Stop)| {
            let chart = if stop.scene.chart() == Chart::Audit {
                Err(
                    "This scene shows the audit, which is a table: `mib-tui check` writes it."
                        .into(),
                )
            } else {
                let advance = |share: f64| advance((at as f64 + share) / count as f64);
                let in_scene = |error: color_eyre::Report| match error.downcast::<InputError>() {
                    Ok(error) => error.at(format_args!("scene {}", at + 1)).into(),
                    Err(other) => other,
                };
                let svg = String::from_utf8(self.chart(stop, &advance).map_err(in_scene)?)?;
                let size = measure_svg(&svg)?;
                Ok((svg, size))
            };
            Ok(HandoutPage {
                number: format!("{}/{count}", at + 1),
                title: stop.title.clone(),
                text: stop.text.clone(),
                task: stop.suggestion.clone(),
                answer: if self.has_answers {
                    stop.answer.clone()
                } else {
                    String::new()
                },
                chart,
            })
        };
        let pages = self.stops.iter().enumerate().map(page);
        render_handout(
            &pages.collect::<color_eyre::Result<Vec<_>>>()?,
            self.paper.palette(),
            command,
        )
    }

    fn chart(&self, stop: &Stop, advance: &(dyn Fn(f64) + Sync)) -> color_eyre::Result<Vec<u8>> {
        let mut paper = self.paper.clone();
        let [x, y] = stop.limits.clone();
        (paper.xlim, paper.ylim) = (paper.xlim.or(x), paper.ylim.or(y));
        let (palette, size) = (paper.palette(), paper.size()?.or(Some(HandoutPage::CHART)));
        let recipe = Recipe {
            paper,
            ..stop.scene.clone().into()
        };
        recipe.variations()?;
        let (is_exercise, never) = (
            !stop.answer.is_empty() && !self.has_answers,
            Cancel::default(),
        );
        if stop.scene.chart() == Chart::Watch {
            let (mut still, _) =
                Recording::new(&recipe, &never, advance)?.still(stop.scene.cursor())?;
            if let Some(caption) = still.trace.notes.first_mut().filter(|_| is_exercise) {
                caption.clear();
            }
            return render_still(&still, palette, size, "", FigureFormat::Svg);
        }
        let mut panel = charts::finished(&stop.scene, &never, advance)?;
        if is_exercise {
            panel.conceal("");
            panel.figure.notes.retain(|note| !note.is_empty());
        }
        let mut grid = FigureGrid::from(panel.figure);
        grid.notes.extend(grid.reading_notes());
        recipe.paper.apply(&mut grid)?;
        render(&grid, palette, size, "", FigureFormat::Svg)
    }
}
