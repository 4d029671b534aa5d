//! Everything that the explorer knows.

use super::control::Control;
use super::controls::controls;
use super::dialog::Dialog;
use super::drawn::{Drawn, Pane, Pinned};
use super::job::Lane;
use super::playback::Playback;
use super::results::Results;
use super::theme::Theme;
use super::tour::Tour;
use super::writes::Writes;
use crate::charts::Ghost;
use crate::charts::Panel;
use crate::contract::{InputError, ModelRef, printable};
use crate::figure::Axis;
use crate::models::Catalogue;
use crate::scene::{Chart, PRESETS, Scene, ViewSettings};
use crate::simulation::Scenario;
use crate::theory::Point;
use ratatui::layout::Size;
use std::collections::BTreeMap;
use std::time::Instant;

/// From this width the rates stand beside their twin on other axes.
const TWIN_WIDTH: u16 = 120;
/// From this size on, every view has a second chart beside the first.
const ROOMY: Size = Size::new(140, 30);

/// A row of the model pane.
#[derive(Clone)]
pub enum Entry {
    Model(ModelRef),
    Preset {
        name: &'static str,
        title: &'static str,
    },
    Tour,
}

pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub struct State {
    pub models: Catalogue,
    pub scene: Scene,
    pub results: Results,
    pub theme: Theme,
    /// Whether this frame leaves its charts to be drawn as images.
    pub has_pixels: bool,
    pub size: Size,
    pub focus: Pane,
    /// The selected row of the model pane.
    pub entry: usize,
    /// The key of the control that was last selected with each chart.
    pub selected: BTreeMap<Chart, &'static str>,
    /// The selected row of the map or the audit.
    pub row: usize,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    /// What is wrong with a model file. It stays in sight until it is mended.
    pub mistake: Option<InputError>,
    pub writes: Writes,
    pub tour: Option<Tour>,
    pub history: Vec<Scene>,
    /// Each model as it was left.
    pub visited: Vec<Scenario>,
    /// Whether the scene had all curves before a key changed that for the current chart.
    pub had_all_curves: Option<bool>,
    pub is_paused: bool,
    pub playback: Playback,
    /// When the next dataset is due, while they play.
    pub next_dataset: Option<Instant>,
    /// Until when the axes hold still after a change.
    pub steady_until: Option<Instant>,
    pub ghosts: Vec<Ghost>,
    pub locked_axes: Option<Pinned<[Axis; 2]>>,
    /// The control whose slider the mouse is holding.
    pub dragging: Option<&'static str>,
    /// What the last frame left behind.
    pub drawn: Drawn,
}

impl State {
    pub fn new(models: &Catalogue, scene: Scene, theme: Theme, size: Size) -> Self {
        let mut state = Self {
            models: models.clone(),
            scene,
            results: Results::default(),
            theme,
            has_pixels: false,
            size,
            focus: Pane::Parameters,
            entry: 0,
            selected: BTreeMap::new(),
            row: 0,
            dialog: None,
            notice: None,
            mistake: None,
            writes: Writes::default(),
            tour: None,
            history: Vec::new(),
            visited: Vec::new(),
            had_all_curves: None,
            is_paused: false,
            playback: Playback::default(),
            next_dataset: None,
            steady_until: None,
            ghosts: Vec::new(),
            locked_axes: None,
            dragging: None,
            drawn: Drawn::default(),
        };
        state.arrive();
        state
    }

    /// Points the selections at a scene that has just been opened.
    pub fn arrive(&mut self) {
        self.had_all_curves = None;
        let scenario = &self.scene.scenario;
        self.models.admit(&scenario.model);
        self.entry = self
            .models
            .iter()
            .position(|model| *model == scenario.model)
            .unwrap_or(0);
        if let Some(source) = scenario
            .source
            .as_ref()
            .filter(|source| !source.notes.is_empty())
        {
            self.inform(source.notes.join("; "));
        }
        if let Some(notice) = self
            .scene
            .scenario
            .model
            .file()
            .and_then(|file| file.notice.clone())
        {
            self.inform(notice);
        }
        self.focus_on_chart();
    }

    /// The map and the audit have rows of their own to select; other charts are driven by parameters.
    pub fn focus_on_chart(&mut self) {
        let chart = self.scene.chart();
        self.focus = if matches!(chart, Chart::Map | Chart::Audit) {
            Pane::Chart
        } else {
            Pane::Parameters
        };
        let value = self
            .scene
            .scenario
            .value(self.scene.across(), &[])
            .unwrap_or(f64::NEG_INFINITY);
        let rows = crate::charts::map_rows(&self.scene);
        self.row = if chart == Chart::Map {
            rows.iter().rposition(|&row| row <= value).unwrap_or(0)
        } else {
            0
        };
    }

    /// It is the audit's last row, however many arrive.
    pub fn select_conjecture(&mut self) {
        self.row = usize::MAX;
    }

    pub fn inform(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Notice {
            text: printable(text.as_ref()),
            is_error: false,
        });
    }

    pub fn complain(&mut self, error: impl std::fmt::Display) {
        self.notice = Some(Notice {
            text: printable(&error.to_string()),
            is_error: true,
        });
    }

    pub fn entries(&self) -> Vec<Entry> {
        let presets = PRESETS
            .iter()
            .map(|&(name, title, _)| Entry::Preset { name, title });
        self.models
            .iter()
            .cloned()
            .map(Entry::Model)
            .chain(presets)
            .chain([Entry::Tour])
            .collect()
    }

    /// The point at the cursor, once it has arrived.
    pub fn point(&self) -> Option<&Point> {
        self.results.curve.at(self.scene.cursor())
    }

    /// The controls, and which is selected: until the user chooses, the first.
    pub fn controls(&self) -> (Vec<Control>, usize) {
        let controls = controls(&self.scene, &self.results);
        let chosen = self.selected.get(&self.scene.chart());
        let chosen = controls
            .iter()
            .position(|control| Some(&control.key) == chosen);
        let selected = chosen.unwrap_or(0);
        (controls, selected)
    }

    pub fn is_times_n(&self) -> bool {
        let premises = self
            .results
            .outline(&self.scene)
            .map(|point| &*point.premises);
        crate::charts::is_times_n(&self.scene, premises)
    }

    pub fn main_panel(&self) -> Option<Panel> {
        let mut panel = self.results.panel(Lane::MainChart, &self.scene)?;
        if let Some(tour) = &self.tour {
            tour.present(&mut panel, &self.scene);
        }
        Some(panel)
    }

    /// The charts of the current view that `v` steps through.
    pub fn charts(&self) -> Vec<Chart> {
        let current = self.scene.chart();
        let mut charts = current.view().charts(&self.scene.scenario);
        charts.retain(|chart| *chart == current || !self.results.dull_charts.contains(chart));
        charts
    }

    /// The scene of the second chart, if there is room for one.
    pub fn side_scene(&self) -> Option<Scene> {
        let (chart, scenario) = (self.scene.chart(), &self.scene.scenario);
        let is_roomy = match chart {
            Chart::Rates => self.size.width >= TWIN_WIDTH,
            _ => self.size.width >= ROOMY.width && self.size.height >= ROOMY.height,
        };
        if !is_roomy || self.tour.is_some() {
            return None;
        }
        let charts = self.charts();
        let view = self.scene.view.clone();
        let view = match chart {
            Chart::Audit => ViewSettings {
                chart: Chart::Tightness,
                ..view
            },
            Chart::Rates => ViewSettings {
                times_n: Some(!self.is_times_n()),
                ..view
            },
            _ => ViewSettings {
                chart: charts.into_iter().find(|&other| other != chart)?,
                ..view
            },
        };
        Some(Scene {
            scenario: scenario.clone(),
            view,
        })
    }

    /// Brings the results into line with the scene. Call it after every change.
    pub fn follow(&mut self) {
        self.playback.follow(&mut self.scene);
        let side = self.side_scene();
        self.results.follow(&self.scene, side.as_ref());
    }
}
