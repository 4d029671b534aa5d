//! The Watch view as a file: all of it as a GIF, or the moment at the cursor.

use super::Recipe;
use crate::charts::{self, WATCH_SECONDS};
use crate::contract::InputError;
use crate::figure::{Figure, FigureGrid, Still};
use crate::numerics::cancel::Cancel;
use crate::scene::Scene;
use crate::simulation::{Animation, Study};

/// In hundredths of a second, which is how a GIF counts.
const FRAME: u16 = 5;
const LAST_FRAME: u16 = 400;

/// A recipe's datasets, grown to the end.
pub struct Recording<'a> {
    recipe: &'a Recipe,
    animation: Animation,
}

impl<'a> Recording<'a> {
    pub fn new(
        recipe: &'a Recipe,
        cancel: &Cancel,
        advance: &(dyn Fn(f64) + Sync),
    ) -> Result<Self, InputError> {
        recipe.variations()?;
        let scenario = &recipe.scene.scenario;
        let analysis = scenario.analysis()?;
        let study = Study::new(scenario, &analysis, cancel).watched_by(advance);
        let animation = study.animation();
        match animation.refusal {
            Some(why) => Err(InputError::new(format!("there is nothing to draw. {why}"))),
            None => Ok(Self { recipe, animation }),
        }
    }

    /// The moment at `n`, and the text that a bare figure leaves to its caption.
    pub fn still(&self, n: u64) -> Result<(Still, Vec<String>), InputError> {
        let mut scene: Scene = self.recipe.scene.clone();
        scene.view.cursor = n;
        let unfinished = || InputError::new("the datasets did not grow that far");
        let trace = charts::error_trace(&scene, &self.animation).ok_or_else(unfinished)?;
        let mut grid = FigureGrid::from(trace.figure);
        let caption = self.recipe.paper.apply(&mut grid)?;
        let trace = Figure {
            title: grid.title,
            subtitle: grid.subtitle,
            notes: grid.notes,
            ..grid.panels.swap_remove(0)
        };
        let still = charts::still(&scene, &self.animation, trace).ok_or_else(unfinished)?;
        Ok((still, caption))
    }

    /// The moments that a GIF shows, evenly in log n, each with its duration.
    pub fn frames(&self) -> Result<Vec<(Still, u16)>, InputError> {
        let end = self.recipe.scene.scenario.last_growth_size() as f64;
        let count = (100.0 * WATCH_SECONDS) as u16 / FRAME;
        let size = |frame: u16| {
            let reached = end.powf(f64::from(frame) / f64::from(count)) * (1.0 + 1e-12);
            let mut passed = self.animation.moments.range(..=reached as u64);
            passed.next_back().map_or(1, |(&n, _)| n)
        };
        let sizes = Vec::from_iter((0..=count).map(size));
        let frame = |run: &[u64]| {
            let is_last = run[0] as f64 == end;
            let duration = if is_last {
                LAST_FRAME
            } else {
                FRAME * run.len() as u16
            };
            Ok((self.still(run[0])?.0, duration))
        };
        sizes.chunk_by(|a, b| a == b).map(frame).collect()
    }
}
