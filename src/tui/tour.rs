//! A tour in progress, and what its scene does to the chart.

use crate::charts::Panel;
use crate::figure::Limits;
use crate::scene::{Scene, Stop};

pub struct Tour {
    pub stops: Vec<Stop>,
    pub at: usize,
    /// Whether the scene's answer has been asked for.
    pub is_revealed: bool,
}

impl Tour {
    pub fn stop(&self) -> &Stop {
        &self.stops[self.at]
    }

    pub fn hides_answer(&self) -> bool {
        !self.is_revealed && !self.stop().answer.is_empty()
    }

    /// The scene's limits, for as long as the `scene` on the screen plots what they were made for.
    pub fn limits(&self, scene: &Scene) -> [Option<Limits>; 2] {
        let plotted = |scene: &Scene| {
            let scenario = &scene.scenario;
            (
                scene.chart(),
                scene.view.times_n,
                scenario.loss,
                scenario.model.name(),
            )
        };
        let applies = plotted(scene) == plotted(&self.stop().scene);
        self.stop()
            .limits
            .clone()
            .map(|limits| limits.filter(|_| applies))
    }

    /// Fixes the `panel`'s axes, and hides the caption of an exercise.
    pub fn present(&self, panel: &mut Panel, scene: &Scene) {
        if self.hides_answer() {
            panel.conceal("Press A for the answer.");
        }
        let figure = &mut panel.figure;
        for (limits, axis) in self
            .limits(scene)
            .iter()
            .zip([&mut figure.x, &mut figure.y])
        {
            match limits.as_ref().map(|limits| limits.on(axis)) {
                Some(Ok(limited)) => *axis = limited,
                Some(Err(cause)) => {
                    let note = format!("The scene's limits are not used: {cause}.");
                    figure.notes.insert(figure.notes.len().min(1), note)
                }
                None => {}
            }
        }
    }
}
