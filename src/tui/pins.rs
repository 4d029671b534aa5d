//! What can be pinned on a chart: ghosts of its curves, and its axes.

use super::drawn::Pinned;
use super::state::State;
use crate::charts::{Ghost, MOST_GHOSTS};
use crate::figure::Limits;
use crate::report::Recipe;

impl State {
    /// Pins the curves as a ghost. Unless it is to be `another`, ghosts that are here go instead.
    pub fn pin_ghost(&mut self, another: bool) {
        let Some(panel) = self.main_panel() else {
            return;
        };
        self.ghosts.retain(|ghost| ghost.haunts(&panel));
        let scene = self.scene.clone();
        let ghost = Ghost { scene, panel };
        let text = match self.ghosts.len() {
            1.. if !another => {
                self.ghosts.clear();
                "The ghosts are gone."
            }
            MOST_GHOSTS => "There is no room for another ghost; g removes them.",
            _ if ghost.curves().next().is_none() => "This chart has no curve to pin.",
            _ => {
                self.ghosts.push(ghost);
                "These curves stay as a ghost. G adds another, and g removes them."
            }
        };
        self.inform(text);
    }

    pub fn lock_axes(&mut self) {
        if let Some(mut panel) = self.main_panel() {
            crate::charts::add_ghosts(&mut panel, &self.scene, &self.ghosts);
            let axes = Pinned::axes_of(&panel).item;
            let is_locked = Pinned::toggle(&mut self.locked_axes, &panel, axes);
            self.inform(match is_locked {
                true => "The axes are locked; a frees them.",
                false => "The axes are free.",
            });
        }
    }

    /// The main chart as it stands, for an export.
    pub fn recipe(&self) -> Recipe {
        let mut recipe = Recipe::from(self.scene.clone());
        // While a chart is being computed anew, the last frame knows what it is of.
        let last = self.drawn.charts[0].as_ref().map(|axes| axes.subject);
        let last = last.filter(|subject| subject.chart == self.scene.chart());
        let subject = self.main_panel().map(|panel| panel.subject).or(last);
        let ghosts = self
            .ghosts
            .iter()
            .filter(|ghost| Some(ghost.panel.subject) == subject);
        recipe.ghosts = ghosts.map(|ghost| ghost.scene.clone()).collect();
        if let Some(tour) = &self.tour {
            [recipe.paper.xlim, recipe.paper.ylim] = tour.limits(&self.scene);
        }
        if let Some(locked) = &self.locked_axes
            && Some(locked.subject) == subject
            && self.scene.chart() != crate::scene::Chart::Map
        {
            [recipe.paper.xlim, recipe.paper.ylim] =
                locked.item.each_ref().map(|axis| Some(Limits::of(axis)));
        }
        recipe
    }
}
